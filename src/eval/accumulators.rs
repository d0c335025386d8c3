//! The NNUE's accumulators: the hidden layer's sums along the line being searched.
//!
//! A move only records what it changes. The sums are brought up to date when a score is wanted,
//! which for many moves is never.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use shakmaty::{Color, Role, Square};

use super::Network;
use super::inputs::View;
use super::kernels::{Block, combine, combine_many};
use crate::board::{Arrangement, Board, Move, Piece};
use crate::cpu::{Cpu, Level, dispatch, enter};

/// One for each value of a `u8`, so that indexing needs no check.
const PLIES: usize = 256;

type PieceSquare = (Piece, Square);

/// The pieces that a move lifts and sets down.
#[derive(Clone, Copy)]
struct Change {
    removed: PieceSquare,
    added: PieceSquare,
    /// The victim, or the rook in castling.
    also_removed: Option<PieceSquare>,
    /// The rook in castling.
    also_added: Option<PieceSquare>,
}

impl Change {
    #[inline(always)]
    fn of(board: &Board, mv: Move) -> Self {
        let (us, piece) = (board.turn(), board.mover(mv));
        let removed = (piece, mv.from());
        if mv.is_castle() {
            let (rook, (king_to, rook_to)) = (Piece::new(us, Role::Rook), mv.castling_targets(us));
            let (also_removed, also_added) = (Some((rook, mv.to())), Some((rook, rook_to)));
            return Self { removed, added: (piece, king_to), also_removed, also_added };
        }
        let added = (mv.promotion().map_or(piece, |role| Piece::new(us, role)), mv.to());
        let also_removed =
            board.piece_at(mv.victim_square()).map(|piece| (piece, mv.victim_square()));
        Self { removed, added, also_removed, also_added: None }
    }
}

#[derive(Clone, Copy)]
struct PlyUpdate {
    /// What led here from the ply before.
    change: Change,
    views: [View; 2],
    up_to_date: [bool; 2],
}

/// Evaluates the positions of one line of play.
pub struct Evaluator {
    network: Arc<Network>,
    plies: Box<[PlyUpdate; PLIES]>,
    top: u8,
    /// For each side, a row of sums for each ply.
    sums: [Vec<Block>; 2],
    /// The Finny table: for each view, the sums of its last refresh, from which the next starts.
    finny_sums: Vec<Block>,
    /// For each view, the pieces in `finny_sums`.
    finny_pieces: Vec<Arrangement>,
}

impl Evaluator {
    /// An evaluator that needs a [`reset`](Self::reset) before its first use.
    pub fn new(network: Arc<Network>) -> Self {
        let views = 4 * network.shape().king_buckets.count();
        let nobody = (Piece::WhiteKing, Square::A1);
        let change =
            Change { removed: nobody, added: nobody, also_removed: None, also_added: None };
        let ply = PlyUpdate { change, views: Default::default(), up_to_date: [false; 2] };
        Self {
            plies: Box::new([ply; PLIES]),
            top: 0,
            sums: [(); 2].map(|()| vec![Block::zeroed(); PLIES * network.blocks()]),
            finny_sums: network.hidden_biases().repeat(views),
            finny_pieces: vec![Arrangement::EMPTY; views],
            network,
        }
    }

    /// The network in use.
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// Starts a new line at `board`.
    #[inline(always)]
    pub fn reset(&mut self, cpu: impl Cpu, board: &Board) {
        self.top = 0;
        for side in Color::ALL {
            let view = View::new(&self.network.shape().king_buckets, side, board.king(side));
            self.plies[0].views[side as usize] = view;
            self.refresh(cpu, board, side as usize);
        }
    }

    /// Extends the line, to at most 255 plies, by a move from `board`. A pass needs no call.
    #[inline(always)]
    pub fn push(&mut self, board: &Board, mv: Move) {
        let (change, mut views) = (Change::of(board, mv), self.plies[usize::from(self.top)].views);
        let ((piece, square), us) = (change.added, board.turn());
        if piece.role() == Role::King {
            views[us as usize] = View::new(&self.network.shape().king_buckets, us, square);
        }
        self.top += 1;
        self.plies[usize::from(self.top)] = PlyUpdate { change, views, up_to_date: [false; 2] };
    }

    /// Takes back the last move.
    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The mover's score on `board`, which must be the position at the end of the line.
    #[inline(always)]
    pub fn evaluate(&mut self, cpu: impl Cpu, board: &Board) -> i32 {
        enter!(cpu, {
            for side in 0..2 {
                self.catch_up(cpu, board, side);
            }
            let (blocks, us) = (self.network.blocks(), board.turn() as usize);
            let start = usize::from(self.top) * blocks;
            let neurons =
                [&self.sums[us][start..][..blocks], &self.sums[us ^ 1][start..][..blocks]];
            let score = self.network.output(cpu, neurons, board.occupied().count());
            self.network.refine(cpu, board, score)
        })
    }

    /// [`evaluate`](Self::evaluate), for callers that hold no token.
    pub fn evaluate_on(&mut self, level: Level, board: &Board) -> i32 {
        dispatch!(level, cpu => self.evaluate(cpu, board))
    }

    #[inline(always)]
    fn catch_up(&mut self, cpu: impl Cpu, board: &Board, side: usize) {
        let view = self.plies[usize::from(self.top)].views[side];
        let mut known = self.top;
        while !self.plies[usize::from(known)].up_to_date[side] {
            known -= 1;
            if self.plies[usize::from(known)].views[side] != view {
                return self.refresh(cpu, board, side);
            }
        }
        for parent in known..self.top {
            self.replay(cpu, usize::from(parent + 1), side);
        }
    }

    /// Computes the sums at `ply` from those just before.
    #[inline(always)]
    fn replay(&mut self, cpu: impl Cpu, ply: usize, side: usize) {
        let (network, blocks) = (&*self.network, self.network.blocks());
        let PlyUpdate { change, views, up_to_date } = &mut self.plies[ply];
        let view = views[side];
        let (parent, child) = self.sums[side][(ply - 1) * blocks..].split_at_mut(blocks);
        let (parent, child) = (&*parent, &mut child[..blocks]);
        let (added, removed) = (network.row(view, change.added), network.row(view, change.removed));
        match (change.also_removed, change.also_added) {
            (None, _) => combine(cpu, child, parent, [added], [removed]),
            (Some(victim), None) => {
                combine(cpu, child, parent, [added], [removed, network.row(view, victim)])
            }
            (Some(from), Some(to)) => {
                combine(
                    cpu,
                    child,
                    parent,
                    [added, network.row(view, to)],
                    [removed, network.row(view, from)],
                );
            }
        }
        up_to_date[side] = true;
    }

    /// Computes the sums at the end of the line, when the king has changed its side's view.
    #[inline(always)]
    fn refresh(&mut self, cpu: impl Cpu, board: &Board, side: usize) {
        enter!(cpu, {
            let (network, blocks, top) =
                (&*self.network, self.network.blocks(), usize::from(self.top));
            let view = self.plies[top].views[side];
            let sums = &mut self.finny_sums[view.index() * blocks..][..blocks];
            let (mut added, mut removed) = (ArrayVec::<_, 64>::new(), ArrayVec::<_, 64>::new());
            let (before, now) = (&mut self.finny_pieces[view.index()], board.arrangement());
            for piece in now.beyond(before) {
                added.push(network.row(view, piece));
            }
            for piece in before.beyond(&now) {
                removed.push(network.row(view, piece));
            }
            *before = now;
            combine_many(cpu, sums, &mut self.sums[side][top * blocks..], &added, &removed);
            self.plies[top].up_to_date[side] = true;
        })
    }
}
