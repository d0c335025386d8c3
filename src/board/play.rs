//! Playing a move on a [`Board`]: its layout, its squares and its keys.

use shakmaty::{Role, Square};

use super::{Board, Layout, Move, Piece, keys};
use crate::cpu::Cpu;

impl Board {
    /// The position after `mv`, which must be legal.
    #[inline(always)]
    #[must_use]
    pub fn play(&self, cpu: impl Cpu, mv: Move) -> Self {
        let mut next = *self;
        self.play_into(cpu, mv, &mut next);
        next
    }

    /// [`play`](Self::play), written straight to where the position is wanted.
    #[inline(always)]
    pub fn play_into(&self, cpu: impl Cpu, mv: Move, next: &mut Self) {
        let (us, to, piece) = (self.turn, mv.to(), self.mover(mv));
        *next = self.with_layout(self.layout.after(cpu, mv));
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
    }

    /// The position after passing, which needs the mover not to be in check.
    #[inline(always)]
    #[must_use]
    pub fn pass(&self) -> Self {
        let mut layout = self.layout.handed_over();
        layout.find_checks_and_pins();
        self.with_layout(layout)
    }

    /// The key after `mv`, if it is an ordinary move. Cheap, and good enough to prefetch by.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.mover(mv);
        let victim = self.piece_at(mv.to()).map_or(0, |victim| keys::piece(victim, mv.to()));
        self.key ^ keys::TURN ^ keys::piece(piece, mv.from()) ^ keys::piece(piece, mv.to()) ^ victim
    }

    /// The next turn's board, whose squares and keys still show the pieces where they were.
    #[inline(always)]
    fn with_layout(&self, layout: Layout) -> Self {
        let rights = keys::castling(self.castling_rooks ^ layout.castling_rooks)
            ^ keys::en_passant(self.ep_square)
            ^ keys::en_passant(layout.ep_square);
        Self { layout, key: self.key ^ keys::TURN ^ rights, ..*self }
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
