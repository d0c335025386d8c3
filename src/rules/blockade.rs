//! Where each piece can ever go, in a position whose pawns are locked for good.
//!
//! Suppose that no pawn ever captures or promotes, and that the *lasting* pawns are never taken.
//! A lasting pawn that cannot advance is then part of a wall, and each piece stays in the region
//! that the wall leaves it. Regions are drawn too large, as if only the wall were in the way and
//! nothing were pinned. If no move from within them breaks the supposition, then no series of moves
//! has a first one that does, and so it holds.
//!
//! Castling needs no thought: no pawn stands on a back rank, and the king crosses no attacked
//! square, so king and rook land where they could have walked.

use shakmaty::{Bitboard, Board, Chess, Color, Piece, Position, Role, Square, attacks};

/// A piece or pawn, and all that it can ever do.
struct Unit {
    piece: Piece,
    /// The squares that it may stand on.
    region: Bitboard,
    /// The squares that it may attack. For a king, only those that it could capture on.
    attacks: Bitboard,
}

/// The regions of a position in which no pawn can ever capture or promote.
pub struct Blockade {
    units: Vec<Unit>,
    /// The pawns that never move and are never taken.
    wall: Bitboard,
}

impl Blockade {
    /// `None` unless the pawns are proved to be locked.
    pub fn of(position: &Chess) -> Option<Self> {
        // A later double step needs no such care, as the square crossed is in the pawn's region.
        if position.pseudo_legal_ep_square().is_some() {
            return None;
        }
        let board = position.board();
        let mut lasting = board.pawns();
        loop {
            let mut blockade = Self::of_pawns(board, lasting).filter(Self::has_no_pawn_capture)?;
            blockade.add_pieces(board);
            if !blockade.has_no_pawn_capture() {
                return None;
            }
            // Each pawn's unit is at the index that the pawn has among the pawns.
            let pawns = board.pawns().into_iter().zip(&blockade.units);
            let exposed = pawns.filter(|(_, pawn)| blockade.may_be_taken(pawn));
            let exposed: Bitboard = exposed.map(|(square, _)| square).collect();
            if lasting.is_disjoint(exposed) {
                return Some(blockade);
            }
            lasting &= !exposed;
        }
    }

    /// The pawns alone; `None` if one may promote.
    fn of_pawns(board: &Board, lasting: Bitboard) -> Option<Self> {
        let mut wall = Bitboard::EMPTY;
        // What stops the pawns of each colour: lasting enemy pawns, and its own that those stop.
        let stops = shakmaty::ByColor::new_with(|color| {
            let mut stops = lasting & board.by_color(!color);
            loop {
                let stopped = lasting & board.by_color(color) & ahead(stops, !color);
                if stopped.is_subset(stops) {
                    wall |= stopped;
                    return stops;
                }
                stops |= stopped;
            }
        });
        let pawn = |square: Square| {
            let piece = board.piece_at(square)?;
            let step = |from: Square| ahead(from.into(), piece.color) & !stops[piece.color];
            let region = flood(square, step);
            let attacks = all(region, |from| attacks::pawn_attacks(piece.color, from));
            region.is_disjoint(Bitboard::BACKRANKS).then_some(Unit { piece, region, attacks })
        };
        Some(Self { units: board.pawns().into_iter().map(pawn).collect::<Option<_>>()?, wall })
    }

    fn add_pieces(&mut self, board: &Board) {
        for (square, piece) in board.iter().filter(|(_, piece)| piece.role != Role::Pawn) {
            let is_king = piece.role == Role::King;
            let barred = if is_king { self.guarded_by(!piece.color) } else { Bitboard::EMPTY };
            let targets = |from| attacks::attacks(from, piece, self.wall) & !barred;
            let region = flood(square, |from| targets(from) & !self.wall);
            self.units.push(Unit { piece, region, attacks: all(region, targets) });
        }
    }

    /// Whether `side` might give mate. It cannot if the other king always has a flight square.
    pub fn allows_mate_by(&self, side: Color) -> bool {
        let region_of_king = |color: Color| {
            let king = self.units.iter().find(|unit| unit.piece == color.king());
            king.map_or(Bitboard::FULL, |king| king.region)
        };
        let attacked = self.army(side).fold(Bitboard::EMPTY, |all, unit| all | unit.attacks);
        (region_of_king(!side) & attacked).into_iter().any(|mated| {
            let flights = attacks::king_attacks(mated) & !attacked;
            let helpers = region_of_king(side).into_iter().filter(|king| king.distance(mated) > 1);
            helpers.map(attacks::king_attacks).any(|held| self.may_fill(flights & !held, !side))
        })
    }

    /// Whether the pieces and pawns of `color` might stand on all of `squares` at once.
    fn may_fill(&self, squares: Bitboard, color: Color) -> bool {
        let near = self.army(color).filter(|unit| unit.region.intersects(squares));
        let (count, reach) = near
            .fold((0, Bitboard::EMPTY), |(count, reach), unit| (count + 1, reach | unit.region));
        count >= squares.count() && squares.is_subset(reach)
    }

    fn has_no_pawn_capture(&self) -> bool {
        Color::ALL.into_iter().all(|color| {
            let pawns = self.army(color).filter(|unit| unit.piece.role == Role::Pawn);
            let attacked = pawns.fold(Bitboard::EMPTY, |all, pawn| all | pawn.attacks);
            self.army(!color).all(|unit| unit.region.is_disjoint(attacked))
        })
    }

    fn may_be_taken(&self, pawn: &Unit) -> bool {
        let mut enemies = self.units.iter().filter(|unit| unit.piece.color != pawn.piece.color);
        enemies.any(|unit| unit.attacks.intersects(pawn.region))
    }

    /// The squares that the wall of `color` attacks for ever.
    fn guarded_by(&self, color: Color) -> Bitboard {
        let pawns = self.army(color).filter(|unit| unit.region.is_subset(self.wall));
        pawns.fold(Bitboard::EMPTY, |all, pawn| all | pawn.attacks)
    }

    /// All that `color` has but its king.
    fn army(&self, color: Color) -> impl Iterator<Item = &Unit> {
        let units = self.units.iter();
        units.filter(move |unit| unit.piece.color == color && unit.piece.role != Role::King)
    }
}

/// `squares`, one rank further for the pawns of `color`.
fn ahead(squares: Bitboard, color: Color) -> Bitboard {
    squares.shift(color.fold_wb(8, -8))
}

/// The union of `step` from each of `squares`.
fn all(squares: Bitboard, step: impl Fn(Square) -> Bitboard) -> Bitboard {
    squares.into_iter().fold(Bitboard::EMPTY, |all, from| all | step(from))
}

/// `start`, and whatever repeated steps lead to.
fn flood(start: Square, step: impl Fn(Square) -> Bitboard) -> Bitboard {
    let (mut region, mut edge) = (Bitboard::EMPTY, Bitboard::from(start));
    while edge.any() {
        region |= edge;
        edge = all(edge, &step) & !region;
    }
    region
}
