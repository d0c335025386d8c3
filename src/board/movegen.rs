//! The legal move generator.
//!
//! It works on whole sets of targets, cut down by check and pin masks, and hands each set to a
//! [`Sink`]. Listing, counting and checking one move are three sinks on the same generator.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Rank, Role, Square};

use super::moves::kind;
use super::{Board, Move, attacks};
use crate::cpu::{Cpu, enter};

/// More than the moves of a king and 23 queens, each with the board to itself.
pub const MAX_MOVES: usize = 640;

/// The moves of one position.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Takes moves a set at a time.
trait Sink {
    /// One man's moves.
    fn piece(&mut self, from: Square, targets: Bitboard, kind: u16);
    /// Pawns' moves that all advance the square index by `step`.
    fn pawns(&mut self, targets: Bitboard, step: i32, kind: u16);
}

struct Each<F>(F);

impl<F: FnMut(Move)> Sink for Each<F> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, kind: u16) {
        for to in targets {
            self.0(Move::new(from, to, kind));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: i32, kind: u16) {
        for to in targets {
            self.0(Move::new(Square::new((to as i32 - step) as u32 & 63), to, kind));
        }
    }
}

struct Count(usize);

impl Sink for Count {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard, _: u16) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, _: i32, _: u16) {
        self.0 += targets.count();
    }
}

/// Notes whether any move has the wanted kind. The generator has already fixed its squares.
struct Find {
    kind: u16,
    found: bool,
}

impl Sink for Find {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard, kind: u16) {
        self.found |= targets.any() & (kind == self.kind);
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, _: i32, kind: u16) {
        self.found |= targets.any() & (kind == self.kind);
    }
}

/// Which moves to generate. It is constant in most uses, and then costs nothing.
#[derive(Clone, Copy)]
struct Wanted {
    noisy: bool,
    quiet: bool,
    from: Bitboard,
    to: Bitboard,
}

const ALL: Wanted = Wanted { noisy: true, quiet: true, from: Bitboard::FULL, to: Bitboard::FULL };

impl Board {
    /// Every legal move.
    #[inline(always)]
    pub fn legal_moves(&self, cpu: impl Cpu) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_move(cpu, |mv| moves.push(mv));
        moves
    }

    /// Visits every legal move.
    #[inline(always)]
    pub fn for_each_move(&self, cpu: impl Cpu, visit: impl FnMut(Move)) {
        self.generate(cpu, ALL, &mut Each(visit));
    }

    /// Visits the legal captures and promotions.
    #[inline(always)]
    pub fn for_each_noisy(&self, cpu: impl Cpu, visit: impl FnMut(Move)) {
        self.generate(cpu, Wanted { quiet: false, ..ALL }, &mut Each(visit));
    }

    /// Visits the legal moves that neither capture nor promote.
    #[inline(always)]
    pub fn for_each_quiet(&self, cpu: impl Cpu, visit: impl FnMut(Move)) {
        self.generate(cpu, Wanted { noisy: false, ..ALL }, &mut Each(visit));
    }

    /// The number of legal moves.
    #[inline(always)]
    pub fn count_moves(&self, cpu: impl Cpu) -> usize {
        let mut count = Count(0);
        self.generate(cpu, ALL, &mut count);
        count.0
    }

    /// Whether `mv`, which may be any sixteen bits, is legal here.
    #[inline(always)]
    pub fn is_legal(&self, cpu: impl Cpu, mv: Move) -> bool {
        enter!(cpu, {
            let mut find = Find { kind: mv.kind(), found: false };
            self.generate(
                cpu,
                Wanted { from: mv.from().into(), to: mv.to().into(), ..ALL },
                &mut find,
            );
            find.found
        })
    }

    #[inline(always)]
    fn generate<C: Cpu>(&self, cpu: C, wanted: Wanted, sink: &mut impl Sink) {
        match self.turn {
            Color::White => Generator::<C, true>::new(cpu, self, wanted).run(sink),
            Color::Black => Generator::<C, false>::new(cpu, self, wanted).run(sink),
        }
    }
}

/// The generator, compiled once for each colour so that pawn directions are constants.
struct Generator<'a, C, const WHITE: bool> {
    cpu: C,
    board: &'a Board,
    wanted: Wanted,
    king: Square,
    movers: Bitboard,
    theirs: Bitboard,
    occupied: Bitboard,
}

impl<'a, C: Cpu, const WHITE: bool> Generator<'a, C, WHITE> {
    const US: Color = Color::from_white(WHITE);
    const THEM: Color = Self::US.other();
    const FORWARD: i32 = if WHITE { 8 } else { -8 };

    #[inline(always)]
    fn new(cpu: C, board: &'a Board, wanted: Wanted) -> Self {
        Self {
            cpu,
            board,
            wanted,
            king: board.king(Self::US),
            movers: board.by_color(Self::US) & wanted.from,
            theirs: board.by_color(Self::THEM),
            occupied: board.occupied(),
        }
    }

    #[inline(always)]
    fn run(&self, sink: &mut impl Sink) {
        let checkers = self.board.checkers;
        if !checkers.more_than_one() {
            // In check, every man but the king must capture the checker or block it.
            let answers = match checkers.first() {
                Some(checker) => attacks::between(self.king, checker) | checker,
                None => Bitboard::FULL,
            };
            self.pawn_moves(sink, answers & self.wanted.to);
            self.piece_moves(sink, answers & self.wanted.to);
        }
        if self.wanted.from.contains(self.king) {
            self.king_moves(sink);
            if self.wanted.quiet && checkers.is_empty() {
                self.castling(sink);
            }
        }
    }

    #[inline(always)]
    fn emit(&self, sink: &mut impl Sink, from: Square, targets: Bitboard) {
        if self.wanted.noisy {
            sink.piece(from, targets & self.theirs, kind::CAPTURE);
        }
        if self.wanted.quiet {
            sink.piece(from, targets & !self.occupied, kind::QUIET);
        }
    }

    #[inline(always)]
    fn piece_moves(&self, sink: &mut impl Sink, allowed: Bitboard) {
        let (board, cpu, occupied) = (self.board, self.cpu, self.occupied);
        let free = self.movers & !board.pinned;
        for from in free & board.by_role(Role::Knight) {
            self.emit(sink, from, attacks::knight(from) & allowed);
        }
        for from in free & board.diagonal_sliders() {
            self.emit(sink, from, attacks::bishop(cpu, from, occupied) & allowed);
        }
        for from in free & board.straight_sliders() {
            self.emit(sink, from, attacks::rook(cpu, from, occupied) & allowed);
        }

        // A pinned slider can move only if it moves the way that it is pinned.
        let sliding_pins = (board.diagonal_sliders() & attacks::diagonal_rays(self.king))
            | (board.straight_sliders() & attacks::straight_rays(self.king));
        for from in self.movers & board.pinned & sliding_pins {
            let reach = attacks::bishop(cpu, from, occupied) | attacks::rook(cpu, from, occupied);
            self.emit(sink, from, reach & attacks::line(self.king, from) & allowed);
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, sink: &mut impl Sink, allowed: Bitboard) {
        let pawns = self.movers & self.board.by_role(Role::Pawn);
        if pawns.is_empty() {
            return;
        }
        self.pawn_set(sink, pawns, allowed);
        if self.wanted.noisy
            && let Some(to) = self.board.ep_square
        {
            for from in self.board.en_passant_capturers(self.cpu, Self::US, to) & self.movers {
                sink.piece(from, self.wanted.to & to, kind::EN_PASSANT);
            }
        }
    }

    #[inline(always)]
    fn pawn_set(&self, sink: &mut impl Sink, pawns: Bitboard, allowed: Bitboard) {
        let last_rank = Bitboard::from_rank(Self::THEM.backrank());
        // A pinned pawn can go only along the line to its king.
        let free = pawns & !self.board.pinned;
        let pushers = free | (pawns & self.king.file());
        let stepped = pushers.shift(Self::FORWARD) & !self.occupied;
        if self.wanted.quiet {
            let on_third_rank = stepped & Self::US.relative_rank(Rank::Third);
            let doubled = on_third_rank.shift(Self::FORWARD) & !self.occupied;
            sink.pawns(stepped & allowed & !last_rank, Self::FORWARD, kind::QUIET);
            sink.pawns(doubled & allowed, 2 * Self::FORWARD, kind::DOUBLE_STEP);
        }
        if self.wanted.noisy {
            let diagonals = attacks::diagonal_rays(self.king);
            let (pinned_west, pinned_east) = attacks::pawns_by_side(Self::US, pawns & diagonals);
            let (west, east) = attacks::pawns_by_side(Self::US, free);
            let (west, east) = (west | (pinned_west & diagonals), east | (pinned_east & diagonals));
            let (west, east) = (west & self.theirs & allowed, east & self.theirs & allowed);
            sink.pawns(west & !last_rank, Self::FORWARD - 1, kind::CAPTURE);
            sink.pawns(east & !last_rank, Self::FORWARD + 1, kind::CAPTURE);
            if ((stepped | west | east) & last_rank).any() {
                for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
                    let promotion = kind::promotion_to(role);
                    sink.pawns(stepped & allowed & last_rank, Self::FORWARD, promotion);
                    sink.pawns(west & last_rank, Self::FORWARD - 1, promotion | kind::CAPTURE);
                    sink.pawns(east & last_rank, Self::FORWARD + 1, promotion | kind::CAPTURE);
                }
            }
        }
    }

    #[inline(always)]
    fn king_moves(&self, sink: &mut impl Sink) {
        let captures = if self.wanted.noisy { self.theirs } else { Bitboard::EMPTY };
        let steps = if self.wanted.quiet { !self.occupied } else { Bitboard::EMPTY };
        let targets = attacks::king(self.king) & (captures | steps) & self.wanted.to;
        if targets.any() {
            // The king does not shield the square behind it.
            self.emit(sink, self.king, self.unattacked(targets, self.occupied ^ self.king));
        }
    }

    #[inline(always)]
    fn castling(&self, sink: &mut impl Sink) {
        for rook in self.board.castling_rooks & Self::US.backrank() & self.wanted.to {
            let mv = Move::new(self.king, rook, kind::CASTLE);
            let (king_to, rook_to) = mv.castling_targets(Self::US);
            let king_path = attacks::between(self.king, king_to) | king_to;
            let rook_path = attacks::between(rook, rook_to) | rook_to;
            // Without the rook, because in Chess960 it may be all that shields the king's target.
            let others = self.occupied ^ self.king ^ rook;
            if others.is_disjoint(king_path | rook_path)
                && self.unattacked(king_path, others) == king_path
            {
                sink.piece(self.king, rook.into(), kind::CASTLE);
            }
        }
    }

    /// Those of `squares` that the opponent does not attack.
    #[inline(always)]
    fn unattacked(&self, squares: Bitboard, occupied: Bitboard) -> Bitboard {
        let (board, cpu) = (self.board, self.cpu);
        let guarded = attacks::pawns(Self::THEM, board.pieces(Self::THEM, Role::Pawn))
            | attacks::king(board.king(Self::THEM));
        let mut safe = squares & !guarded;
        for square in safe {
            let attackers = (attacks::knight(square) & board.by_role(Role::Knight))
                | (attacks::bishop(cpu, square, occupied) & board.diagonal_sliders())
                | (attacks::rook(cpu, square, occupied) & board.straight_sliders());
            safe ^= Bitboard(u64::from(attackers.intersects(self.theirs)) << square as u32);
        }
        safe
    }
}
