//! Playing a move.

use shakmaty::{Bitboard, Color, Role, Square};

use super::moves::kind;
use super::{Board, Move, Piece, attacks, keys};
use crate::cpu::Cpu;

impl Board {
    /// The position after `mv`, which must be legal.
    #[inline(always)]
    #[must_use]
    pub fn play(&self, cpu: impl Cpu, mv: Move) -> Self {
        let mut next = *self;
        next.apply(cpu, mv);
        next
    }

    /// Plays `mv`, which must be legal, in place.
    #[inline(always)]
    pub fn apply(&mut self, cpu: impl Cpu, mv: Move) {
        let (us, from, to, piece) = (self.turn, mv.from(), mv.to(), self.mover(mv));
        self.hand_over();
        self.remove(piece, from);
        if mv.is_castle() {
            let (rook, (king_to, rook_to)) = (Piece::new(us, Role::Rook), mv.castling_targets(us));
            self.remove(rook, to);
            self.put(rook, rook_to);
            self.put(piece, king_to);
        } else {
            if mv.is_capture()
                && let Some(victim) = self.piece_at(mv.victim_square())
            {
                self.remove(victim, mv.victim_square());
            }
            self.put(mv.promotion().map_or(piece, |role| Piece::new(us, role)), to);
        }
        if mv.is_capture() || piece.role() == Role::Pawn {
            self.halfmove_clock = 0;
        }
        self.revoke_castling(piece, from, to);
        self.find_checks_and_pins();
        if mv.kind() == kind::DOUBLE_STEP {
            self.offer_en_passant(cpu, to.xor(Square::A2));
        }
    }

    /// The position after passing, which needs the mover not to be in check.
    #[inline(always)]
    #[must_use]
    pub fn pass(&self) -> Self {
        let mut next = *self;
        next.hand_over();
        next.find_checks_and_pins();
        next
    }

    /// The key after `mv`, if it is an ordinary move. Cheap, and good enough to prefetch by.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.mover(mv);
        let victim = self.piece_at(mv.to()).map_or(0, |victim| keys::piece(victim, mv.to()));
        self.key ^ keys::TURN ^ keys::piece(piece, mv.from()) ^ keys::piece(piece, mv.to()) ^ victim
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        self.turn = !self.turn;
        self.key ^= keys::TURN;
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        if let Some(square) = self.ep_square.take() {
            self.key ^= keys::en_passant(square);
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.squares[square as usize] = Some(piece);
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.squares[square as usize] = None;
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        let key = keys::piece(piece, square);
        let pawn_key = if piece.role() == Role::Pawn { key } else { 0 };
        self.roles[piece.role() as usize - 1] ^= square;
        self.colors[piece.color() as usize] ^= square;
        self.key ^= key;
        self.pawn_key ^= pawn_key;
        self.non_pawn_keys[piece.color() as usize] ^= key ^ pawn_key;
    }

    #[inline(always)]
    fn revoke_castling(&mut self, piece: Piece, from: Square, to: Square) {
        let home_rank = Bitboard::from_rank(piece.color().backrank());
        let left = if piece.role() == Role::King { home_rank } else { Bitboard::from(from) };
        let revoked = self.castling_rooks & (left | to);
        self.castling_rooks ^= revoked;
        self.key ^= keys::castling(revoked);
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let (us, king) = (self.turn, self.king(self.turn));
        let (theirs, occupied) = (self.by_color(!us), self.occupied());
        let leapers = (attacks::knight(king) & self.by_role(Role::Knight))
            | (attacks::pawn(us, king) & self.by_role(Role::Pawn));
        let aligned = (attacks::straight_rays(king) & self.straight_sliders())
            | (attacks::diagonal_rays(king) & self.diagonal_sliders());

        let (mut checkers, mut shields) = (leapers & theirs, Bitboard::EMPTY);
        for slider in aligned & theirs {
            let blockers = attacks::between(king, slider) & occupied;
            checkers |= Bitboard(u64::from(blockers.is_empty()) << slider as u32);
            shields |= if blockers.more_than_one() { Bitboard::EMPTY } else { blockers };
        }
        self.checkers = checkers;
        self.pinned = shields & !theirs;
    }

    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, cpu: impl Cpu, square: Square) {
        if self.en_passant_capturers(cpu, self.turn, square).any() {
            self.ep_square = Some(square);
            self.key ^= keys::en_passant(square);
        }
    }

    /// Two pawns leave one rank at once, which no pin describes, so each capture is tried out.
    #[inline(always)]
    pub(super) fn en_passant_capturers(&self, cpu: impl Cpu, us: Color, to: Square) -> Bitboard {
        let victim = to.xor(Square::A2);
        let mut capturers = Bitboard::EMPTY;
        for from in attacks::pawn(!us, to) & self.pieces(us, Role::Pawn) {
            let occupied = self.occupied() ^ from ^ victim ^ to;
            let attackers = self.attackers(cpu, self.king(us), occupied);
            capturers.set(from, attackers.is_disjoint(self.by_color(!us) ^ victim));
        }
        capturers
    }
}
