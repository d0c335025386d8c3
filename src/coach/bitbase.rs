//! Endings of up to four men, solved when they are first met: a search misjudges too many of them.
//!
//! A table says where White wins; Black's wins are looked up on the mirrored board. Each entry is
//! a set of squares for Black's king, so one step settles 64 positions.

use std::cell::Cell;

use once_cell::sync::{Lazy, OnceCell};
use shakmaty::{Bitboard, ByColor, Chess, Color, EnPassantMode, File, Move, Piece};
use shakmaty::{Position, Rank, Role, Square, attacks};

/// Any won position reaches mate, a capture or a pawn move within this many plies.
pub const LONGEST_WAIT: u32 = 66;
/// How many values [`code`] takes.
const CODES: usize = 126;

/// With White to move, where Black's king holds; with Black to move, where it is lost.
type KingSquares = ByColor<Bitboard>;
type Man = Option<(Piece, Square)>;

/// A table for each choice of two men. A pawn never goes back, so each of its squares has its own.
static TABLES: Lazy<Vec<OnceCell<Vec<KingSquares>>>> =
    Lazy::new(|| vec![OnceCell::new(); CODES * CODES]);

/// Who wins with best play, the fifty-move rule aside; `Some(None)` is a draw. `None` for more
/// than four men, and while castling or en passant may come.
pub fn winner(position: &Chess) -> Option<Option<Color>> {
    let board = position.board();
    let may_be_taken = |color: Color| {
        let at_home = board.by_piece(color.pawn()) & color.relative_rank(Rank::Second);
        let foes = board.by_piece((!color).pawn());
        at_home
            .into_iter()
            .any(|it| foes.into_iter().any(|foe| foe.file().distance(it.file()) == 1))
    };
    if board.occupied().count() > 4
        || position.castles().any()
        || position.ep_square(EnPassantMode::Legal).is_some()
        || Color::ALL.into_iter().any(may_be_taken)
    {
        return None;
    }
    Some(Color::ALL.into_iter().find(|&side| {
        let seen = |square: Square| side.fold_wb(square, square.flip_vertical());
        let king = |side| seen(board.king_of(side).expect("a position has both kings"));
        let mut men = board.iter().filter(|(_, piece)| piece.role != Role::King);
        let mut man =
            || men.next().map(|(at, it)| (it.role.of(it.color ^ side.is_black()), seen(at)));
        let turn = Color::from_white(position.turn() == side);
        let squares = Placement { king: king(side), men: [man(), man()] }.look_up(turn);
        squares.contains(king(!side)) == turn.is_black()
    }))
}

/// Whether the legal move `m` leaves [`winner`] as it is.
pub fn keeps_result(position: &Chess, m: Move) -> bool {
    let mut after = position.clone();
    after.play_unchecked(m);
    winner(&after) == winner(position)
}

/// Everything but Black's king.
#[derive(Clone, Copy)]
struct Placement {
    king: Square,
    men: [Man; 2],
}

fn code(man: Man) -> usize {
    man.map_or(0, |(Piece { color, role }, square)| {
        2 * if role == Role::Pawn { 7 + square as usize } else { role as usize } + color as usize
    })
}

impl Placement {
    fn table(self) -> usize {
        code(self.men[0]) * CODES + code(self.men[1])
    }

    fn look_up(mut self, turn: Color) -> Bitboard {
        self.men.sort_by_key(|&man| code(man));
        self.read(TABLES[self.table()].get_or_init(|| self.solve()), turn)
    }

    fn has_pawn(self) -> bool {
        let is_pawn = |man| matches!(man, Some((Piece { role: Role::Pawn, .. }, _)));
        is_pawn(self.men[0]) || is_pawn(self.men[1])
    }

    /// Its place in its table, and the bits of each square that are flipped for that: without pawns,
    /// the board is mirrored so that White's king is in a1's quarter.
    #[inline(always)]
    fn index(self) -> (usize, usize) {
        let mirror = if self.has_pawn() { 0 } else { 7 * ((self.king as usize & 0o44) >> 2) };
        let add = |index: usize, man: Man| match man {
            Some((piece, at)) if piece.role != Role::Pawn => 64 * index + (at as usize ^ mirror),
            _ => index,
        };
        (add(add(self.king as usize ^ mirror, self.men[0]), self.men[1]), mirror)
    }

    #[inline(always)]
    fn read(self, table: &[KingSquares], turn: Color) -> Bitboard {
        let (index, mirror) = self.index();
        let squares = table[index][turn];
        let squares = if mirror & 7 == 0 { squares } else { squares.flip_horizontal() };
        if mirror < 8 { squares } else { squares.flip_vertical() }
    }

    /// The placements of this table, in order.
    fn all(self) -> Vec<Self> {
        let kings = if self.has_pawn() { Bitboard::FULL } else { Bitboard(0x0f0f_0f0f) };
        let mut all: Vec<_> = kings.into_iter().map(|king| Self { king, ..self }).collect();
        for (slot, man) in self.men.into_iter().enumerate() {
            let Some((piece, _)) = man.filter(|(it, _)| it.role != Role::Pawn) else { continue };
            let put = |it: Self| Square::ALL.map(|at| it.with(slot, Some((piece, at))));
            all = all.into_iter().flat_map(put).collect();
        }
        all.retain(|it| it.occupied().count() == 1 + it.men.iter().flatten().count());
        all
    }

    /// Marks wins until no more appear. A change is news only to placements one move away.
    fn solve(self) -> Vec<KingSquares> {
        let all = self.all();
        let mut table = vec![KingSquares::default(); all[all.len() - 1].index().0 + 1];
        all.iter().for_each(|it| table[it.index().0].white = it.safe_squares());
        let is_stale = vec![ByColor::new_with(|_| Cell::new(true)); table.len()];
        let can_lose = |it: &Self| {
            it.legal_for_black() & (it.replies(Self::safe_squares) | !it.safe_squares())
        };
        let can_lose: Vec<_> = all.iter().map(can_lose).collect();
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for turn in Color::ALL {
                for (it, &can_lose) in all.iter().zip(&can_lose) {
                    let (index, _) = it.index();
                    let known = |next: Self| {
                        if next.table() == self.table() {
                            next.read(&table, !turn)
                        } else {
                            next.look_up(!turn)
                        }
                    };
                    let squares = match turn {
                        _ if !is_stale[index][turn].take() => continue,
                        Color::White => table[index].white & !it.moves(turn, known),
                        Color::Black => can_lose & !it.replies(known),
                    };
                    if std::mem::replace(&mut table[index][turn], squares) != squares {
                        has_changed = true;
                        is_stale[index][!turn].set(true);
                        it.moves(!turn, |next| {
                            if next.table() == self.table() {
                                is_stale[next.index().0][!turn].set(true);
                            }
                            Bitboard::EMPTY
                        });
                    }
                }
            }
        }
        table
    }

    fn with(self, slot: usize, man: Man) -> Self {
        Self { men: if slot == 0 { [man, self.men[1]] } else { [self.men[0], man] }, ..self }
    }

    /// Without whatever stands on `square`.
    fn clear(self, square: Square) -> Self {
        Self { men: self.men.map(|man| man.filter(|&(_, at)| at != square)), ..self }
    }

    fn occupied(self) -> Bitboard {
        self.men.iter().flatten().fold(self.king.into(), |all, &(_, at)| all.with(at))
    }

    /// The men of `color`, each with its slot and the squares that it attacks.
    fn men_of(self, color: Color) -> impl Iterator<Item = (usize, Piece, Square, Bitboard)> {
        (0..2).filter_map(move |slot| {
            let (piece, at) = self.men[slot].filter(|(piece, _)| piece.color == color)?;
            Some((slot, piece, at, attacks::attacks(at, piece, self.occupied())))
        })
    }

    /// Where Black's king can stand and not be in check.
    fn safe_squares(self) -> Bitboard {
        let barred = self.occupied() | attacks::king_attacks(self.king);
        !self.men_of(Color::White).fold(barred, |barred, (.., attacked)| barred | attacked)
    }

    /// Where it can stand with White's king not in check.
    fn legal_for_black(self) -> Bitboard {
        let checks =
            self.men_of(Color::Black).filter(|(.., attacked)| attacked.contains(self.king));
        let free = !(self.occupied() | attacks::king_attacks(self.king));
        checks.fold(free, |free, (_, _, at, _)| free & attacks::between(at, self.king))
    }

    /// The squares of Black's king for which Black has a move that leads into `goal`.
    fn replies(self, goal: impl Fn(Self) -> Bitboard) -> Bitboard {
        let steps = goal(self);
        let beside = (steps & !Bitboard::from(File::H)).shift(1)
            | (steps & !Bitboard::from(File::A)).shift(-1);
        let mut found = beside | (beside | steps).shift(8) | (beside | steps).shift(-8);
        for (_, _, at, _) in self.men_of(Color::White) {
            if goal(self.clear(at)).contains(at) {
                found |= attacks::king_attacks(at);
            }
        }
        found | self.moves(Color::Black, goal)
    }

    /// The same for a move by `color` of any man but Black's king, which may stand in the way.
    fn moves(self, color: Color, goal: impl Fn(Self) -> Bitboard) -> Bitboard {
        let (occupied, mut found) = (self.occupied(), Bitboard::EMPTY);
        let foes: Bitboard = self.men_of(!color).map(|(_, _, at, _)| at).collect();
        for king in
            attacks::king_attacks(self.king) & color.fold_wb(foes | !occupied, Bitboard::EMPTY)
        {
            found |= goal(Self { king, ..self.clear(king) });
        }
        for (slot, piece, from, attacked) in self.men_of(color) {
            let mut targets = attacked & (foes | !occupied);
            if piece.role == Role::Pawn {
                let step = |from: Bitboard| from.shift(color.fold_wb(8, -8)) & !occupied;
                let single = step(from.into());
                targets =
                    (attacked & foes) | single | step(single & color.relative_rank(Rank::Third));
            }
            for to in targets {
                let rest = if foes.contains(to) { self.clear(to) } else { self };
                let as_a = |role: Role| goal(rest.with(slot, Some((role.of(color), to))));
                found |= !attacks::between(from, to)
                    & if piece.role == Role::Pawn && Bitboard::BACKRANKS.contains(to) {
                        as_a(Role::Queen)
                            | as_a(Role::Rook)
                            | as_a(Role::Bishop)
                            | as_a(Role::Knight)
                    } else {
                        as_a(piece.role)
                    };
            }
        }
        found
    }
}
