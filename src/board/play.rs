//! Playing a move on a [`Board`]: its layout, its squares and its keys.

use std::mem::MaybeUninit;

use shakmaty::{Role, Square};

use super::{Board, Layout, Move, Piece, keys};
use crate::cpu::Cpu;

impl Board {
    /// The position after `mv`, which must be legal.
    #[inline(always)]
    #[must_use]
    pub fn play(&self, cpu: impl Cpu, mv: Move) -> Self {
        *self.play_into(cpu, mv, &mut MaybeUninit::uninit())
    }

    /// [`play`](Self::play), written straight to where the position is wanted.
    #[inline(always)]
    pub fn play_into<'n>(
        &self,
        cpu: impl Cpu,
        mv: Move,
        place: &'n mut MaybeUninit<Self>,
    ) -> &'n Self {
        let (us, to, piece) = (self.turn, mv.to(), self.mover(mv));
        let next = place.write(*self);
        self.layout.make_on(cpu, mv, &mut next.layout);
        next.key ^= self.turn_key(&next.layout);
        next.remove(piece, mv.from());
        if mv.is_castle() {
            let (rook, (king_to, rook_to)) = (Piece::new(us, Role::Rook), mv.castling_targets(us));
            next.remove(rook, to);
            next.put(rook, rook_to);
            next.put(piece, king_to);
        } else {
            if let Some(victim) = self.piece_at(mv.victim_square()) {
                next.remove(victim, mv.victim_square());
            }
            next.put(mv.promotion().map_or(piece, |role| Piece::new(us, role)), to);
        }
        next
    }

    /// The position after passing, which needs the mover not to be in check.
    #[inline(always)]
    #[must_use]
    pub fn pass(&self) -> Self {
        let mut next = *self;
        next.layout.hand_over();
        next.key ^= self.turn_key(&next.layout);
        next
    }

    /// The TT key after `mv`, if it is an ordinary move. Cheap, and good enough to prefetch by.
    #[inline(always)]
    pub fn likely_tt_key_after(&self, mv: Move) -> u64 {
        let piece = self.piece_at(mv.from()).unwrap_or(Piece::WhiteKing);
        let victim = self.piece_at(mv.to()).map_or(0, |victim| keys::piece(victim, mv.to()));
        let reversible = !mv.is_capture() & (piece.role() != Role::Pawn);
        let clock = keys::halfmove_clock(u32::from(reversible) * (self.halfmove_clock() + 1));
        let moved = keys::piece(piece, mv.from()) ^ keys::piece(piece, mv.to());
        self.key ^ keys::TURN ^ moved ^ victim ^ clock
    }

    /// How the key of the `next` turn differs, apart from the pieces.
    #[inline(always)]
    fn turn_key(&self, next: &Layout) -> u64 {
        keys::TURN
            ^ keys::castling(self.castling_rooks ^ next.castling_rooks)
            ^ keys::en_passant(self.ep_square)
            ^ keys::en_passant(next.ep_square)
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.squares[square as usize] = Some(piece);
        self.toggle_keys(piece, square);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.squares[square as usize] = None;
        self.toggle_keys(piece, square);
    }

    #[inline(always)]
    fn toggle_keys(&mut self, piece: Piece, square: Square) {
        let key = keys::piece(piece, square);
        let pawn_key = if piece.role() == Role::Pawn { key } else { 0 };
        self.key ^= key;
        self.pawn_key ^= pawn_key;
        self.non_pawn_keys[piece.color() as usize] ^= key ^ pawn_key;
    }
}
