//! The legal move generator.
//!
//! It works on whole sets of targets, cut down by check and pin masks, and hands each set to a
//! [`Sink`]. Listing, counting and checking one move are all sinks on the same generator.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Rank, Role, Square};

use super::moves::kind;
use super::{Layout, Move, attacks, castling};
use crate::cpu::{Cpu, enter};

/// More than the moves of a king and 23 queens, each with the board to itself.
pub const MAX_MOVES: usize = 640;

/// The moves of one position.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Takes moves a set at a time.
pub(super) trait Sink {
    /// One piece's moves. Those that land on `victims` are captures.
    fn piece(&mut self, from: Square, targets: Bitboard, victims: Bitboard);
    /// Moves of one kind that all advance the square index by `step`.
    fn alike(&mut self, targets: Bitboard, step: i32, kind: u16);
}

pub(super) struct Each<F>(pub F);

impl<F: FnMut(Move)> Sink for Each<F> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, victims: Bitboard) {
        for to in targets {
            self.0(Move::new(from, to, u16::from(victims.contains(to)) * kind::CAPTURE));
        }
    }

    #[inline(always)]
    fn alike(&mut self, targets: Bitboard, step: i32, kind: u16) {
        for to in targets {
            self.0(Move::new(Square::new((to as i32 - step) as u32 & 63), to, kind));
        }
    }
}

struct Count(usize);

impl Sink for Count {
    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard, _: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn alike(&mut self, targets: Bitboard, _: i32, _: u16) {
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
    fn piece(&mut self, _: Square, targets: Bitboard, victims: Bitboard) {
        self.alike(targets, 0, u16::from(targets.intersects(victims)) * kind::CAPTURE);
    }

    #[inline(always)]
    fn alike(&mut self, targets: Bitboard, _: i32, kind: u16) {
        self.found |= targets.any() & (kind == self.kind);
    }
}

/// Which moves to generate. It is constant in most uses, and then costs nothing.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub noisy: bool,
    pub quiet: bool,
    pub from: Bitboard,
    pub to: Bitboard,
    /// Where the king may not go, if that is known already.
    pub danger: Option<Bitboard>,
}

pub(super) const ALL: Wanted =
    Wanted { noisy: true, quiet: true, from: Bitboard::FULL, to: Bitboard::FULL, danger: None };

impl Layout {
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

    /// The number of legal moves.
    #[inline(always)]
    pub fn count_moves(&self, cpu: impl Cpu) -> usize {
        let mut count = Count(0);
        self.generate(cpu, ALL, &mut count);
        count.0
    }

    /// Whether neither the mover's king nor any pawn has a move. It must not be in check.
    #[inline(always)]
    pub fn only_pieces_can_move(&self, cpu: impl Cpu) -> bool {
        let pawns = self.pieces(self.turn, Role::Pawn);
        let steps = (pawns & !self.pinned).shift(self.turn.fold_wb(8, -8)) & !self.occupied();
        steps.is_empty()
            && enter!(cpu, {
                let mut count = Count(0);
                self.generate(
                    cpu,
                    Wanted { from: pawns | self.king(self.turn), ..ALL },
                    &mut count,
                );
                count.0 == 0
            })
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
    pub(super) fn generate<C: Cpu>(&self, cpu: C, wanted: Wanted, sink: &mut impl Sink) {
        match self.turn {
            Color::White => Generator::<C, true>::new(cpu, self, wanted).run(sink),
            Color::Black => Generator::<C, false>::new(cpu, self, wanted).run(sink),
        }
    }
}

/// The generator, compiled once for each colour so that pawn directions are constants.
struct Generator<'a, C, const WHITE: bool> {
    cpu: C,
    board: &'a Layout,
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
    fn new(cpu: C, board: &'a Layout, wanted: Wanted) -> Self {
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
            // In check, every piece but the king must capture the checker or block it.
            let answers = match checkers.first() {
                Some(checker) => attacks::between(self.king, checker) | checker,
                None => Bitboard::FULL,
            };
            self.pawn_moves(sink, answers & self.wanted.to);
            self.piece_moves(sink, answers & self.landings());
        }
        if self.wanted.from.contains(self.king) {
            self.king_moves(sink);
        }
    }

    /// Where the wanted moves of pieces may end.
    #[inline(always)]
    fn landings(&self) -> Bitboard {
        let captures = if self.wanted.noisy { self.theirs } else { Bitboard::EMPTY };
        let steps = if self.wanted.quiet { !self.occupied } else { Bitboard::EMPTY };
        (captures | steps) & self.wanted.to
    }

    #[inline(always)]
    fn emit(&self, sink: &mut impl Sink, from: Square, targets: Bitboard) {
        let victims = match (self.wanted.noisy, self.wanted.quiet) {
            (false, _) => Bitboard::EMPTY,
            (true, false) => Bitboard::FULL,
            (true, true) => self.theirs,
        };
        sink.piece(from, targets, victims);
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
        if board.pinned.is_empty() {
            return;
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
        let (free, pinned) = (pawns & !self.board.pinned, pawns & self.board.pinned);
        let (mut pushers, (mut west, mut east)) = (free, attacks::pawns_by_side(Self::US, free));
        if pinned.any() {
            // A pinned pawn can go only along the line to its king.
            let diagonals = attacks::diagonal_rays(self.king);
            let (pinned_west, pinned_east) = attacks::pawns_by_side(Self::US, pinned & diagonals);
            pushers |= pinned & self.king.file();
            west |= pinned_west & diagonals;
            east |= pinned_east & diagonals;
        }
        let stepped = pushers.shift(Self::FORWARD) & !self.occupied;
        let on_third_rank = stepped & Self::US.relative_rank(Rank::Third);
        let doubled = on_third_rank.shift(Self::FORWARD) & !self.occupied & allowed;
        let mut targets =
            [stepped & allowed, west & self.theirs & allowed, east & self.theirs & allowed];

        if pawns.intersects(Self::US.relative_rank(Rank::Seventh)) {
            self.split_off_promotions(sink, &mut targets);
        }
        let [stepped, west, east] = targets;
        if self.wanted.quiet {
            sink.alike(stepped, Self::FORWARD, kind::QUIET);
            sink.alike(doubled, 2 * Self::FORWARD, kind::DOUBLE_STEP);
        }
        if self.wanted.noisy {
            sink.alike(west, Self::FORWARD - 1, kind::CAPTURE);
            sink.alike(east, Self::FORWARD + 1, kind::CAPTURE);
            self.en_passant(sink);
        }
    }

    /// `targets` are those of the pawns' steps, and of their captures to the west and east.
    #[inline(always)]
    fn split_off_promotions(&self, sink: &mut impl Sink, targets: &mut [Bitboard; 3]) {
        let last_rank = Bitboard::from_rank(Self::THEM.backrank());
        let ways = [(0, kind::QUIET), (-1, kind::CAPTURE), (1, kind::CAPTURE)];
        for (targets, (sideways, capture)) in targets.iter_mut().zip(ways) {
            if self.wanted.noisy {
                for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
                    let kind = kind::promotion_to(role) | capture;
                    sink.alike(*targets & last_rank, Self::FORWARD + sideways, kind);
                }
            }
            *targets &= !last_rank;
        }
    }

    #[inline(always)]
    fn en_passant(&self, sink: &mut impl Sink) {
        let Some(to) = self.board.ep_square else { return };
        for from in self.board.en_passant_capturers(self.cpu, Self::US, to) & self.movers {
            sink.alike(self.wanted.to & to, to as i32 - from as i32, kind::EN_PASSANT);
        }
    }

    #[inline(always)]
    fn king_moves(&self, sink: &mut impl Sink) {
        let steps = attacks::king(self.king) & self.landings();
        let castling_rooks = self.unobstructed_castling_rooks();
        if (steps | castling_rooks).is_empty() {
            return;
        }
        let danger = match self.wanted.danger {
            Some(known) => known,
            None => self.danger(),
        };
        self.emit(sink, self.king, steps & !danger);
        for rook in castling_rooks {
            if castling::paths(self.king, rook).king.is_disjoint(danger) {
                sink.alike(rook.into(), rook as i32 - self.king as i32, kind::CASTLE);
            }
        }
    }

    #[inline(always)]
    fn unobstructed_castling_rooks(&self) -> Bitboard {
        let mut unobstructed = Bitboard::EMPTY;
        if self.wanted.quiet {
            // In Chess960 the rook may be pinned, and so all that shields the king's target.
            let rooks =
                self.board.castling_rooks & self.board.by_color(Self::US) & !self.board.pinned;
            for rook in rooks & self.wanted.to {
                if castling::paths(self.king, rook).vacant.is_disjoint(self.occupied) {
                    unobstructed.add(rook);
                }
            }
        }
        unobstructed
    }

    /// What the opponent attacks, at least of the squares that the king might go to.
    #[inline(always)]
    fn danger(&self) -> Bitboard {
        let (board, cpu, theirs) = (self.board, self.cpu, self.theirs);
        // The king does not shield the square behind it.
        let occupied = self.occupied ^ self.king;
        let mut danger = attacks::pawns(Self::THEM, board.pieces(Self::THEM, Role::Pawn))
            | attacks::king(board.king(Self::THEM));
        for knight in theirs & board.by_role(Role::Knight) {
            danger |= attacks::knight(knight);
        }
        for slider in theirs & board.diagonal_sliders() {
            danger |= attacks::bishop(cpu, slider, occupied);
        }
        for slider in theirs & board.straight_sliders() {
            danger |= attacks::rook(cpu, slider, occupied);
        }
        danger
    }
}
