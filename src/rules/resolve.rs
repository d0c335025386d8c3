//! Finding the one legal move that a text means.

use shakmaty::{CastlingSide, Chess, File, Move, Position, Role};

use super::notation::{self, Notation, PieceMove, Readings};
use super::words::excerpt;
use super::{MoveError, Reason, diagnose, fits_move_list, san};

/// The legal move that a person means by `text`: SAN, UCI or long algebraic, however it is typed.
///
/// # Errors
///
/// The text is no move, an illegal one, or fits more than one.
pub fn read_move(position: &Chess, text: &str) -> Result<Move, MoveError> {
    let found = match (notation::read(text), capture_by_files(position, text)) {
        (Some(readings), _) => choose(position, readings),
        (None, Some(found)) => found,
        (None, None) => return Err(MoveError::Unreadable(excerpt(text))),
    };
    found.map_err(|reason| MoveError::illegal(text, reason))
}

/// The pawn's capture that a book writes as `ed` or `exd`, if there is one.
fn capture_by_files(position: &Chess, text: &str) -> Option<Result<Move, Reason>> {
    let (&[from, to] | &[from, b'x' | b':', to]) = text.trim_end_matches(['+', '#']).as_bytes()
    else {
        return None;
    };
    let (from, to) = (File::from_char(from.into())?, File::from_char(to.into())?);
    let mut moves = position.capture_moves();
    moves.retain(|m| {
        m.role() == Role::Pawn && m.from().map(|it| it.file()) == Some(from) && m.to().file() == to
    });
    match *moves {
        [] => None,
        [m] => Some(Ok(m)),
        _ => Some(Err(ambiguity(position, &moves))),
    }
}

/// The legal move that `text` is in UCI notation. Castling may be `e1g1`, `e1h1` or `O-O`.
///
/// # Errors
///
/// The text is not in that notation, or the move is illegal.
pub fn read_uci_move(position: &Chess, text: &str) -> Result<Move, MoveError> {
    let notation = notation::read_uci(text).ok_or_else(|| MoveError::NotUci(excerpt(text)))?;
    resolve(position, notation).map_err(|reason| MoveError::illegal(text, reason))
}

/// A line of UCI moves in SAN, as far as they are legal.
pub fn san_line(position: &Chess, moves: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut position = position.clone();
    let mut spell = |text: &str| {
        let m = fits_move_list(&position).then(|| read_uci_move(&position, text))?.ok()?;
        let spelled = san(&position, m);
        position.play_unchecked(m);
        Some(spelled)
    };
    moves.into_iter().map_while(|text| spell(text.as_ref())).collect()
}

fn choose(position: &Chess, readings: Readings) -> Result<Move, Reason> {
    let first = resolve(position, readings.first);
    let settled = first.is_ok() && readings.first_is_standard;
    let Some(second) = readings.second.filter(|_| !settled) else { return first };
    match (first, resolve(position, second)) {
        (Ok(one), Ok(other)) if one != other => Err(ambiguity(position, &[one, other])),
        (Err(reason @ Reason::Ambiguous { .. }), _) => Err(reason),
        (Ok(_), Err(reason @ Reason::Ambiguous { .. })) => Err(reason),
        (Err(reason), Ok(m)) if readings.captures && !m.is_capture() => Err(reason),
        (Ok(m), _) | (_, Ok(m)) => Ok(m),
        (Err(one), Err(other)) => Err(if other.nearness() > one.nearness() { other } else { one }),
    }
}

/// The legal move that `notation` describes.
pub fn resolve(position: &Chess, notation: Notation) -> Result<Move, Reason> {
    match notation {
        Notation::Castle(side) => castle(position, side),
        Notation::Piece(step) => match castling_meant(position, step) {
            Some(side) => castle(position, side),
            None => make_step(position, step),
        },
    }
}

fn castle(position: &Chess, side: CastlingSide) -> Result<Move, Reason> {
    let found = position.castling_moves(side).first().copied();
    found.ok_or_else(|| diagnose::castling(position, side))
}

/// The side to castle on, if `step` takes the king onto its rook or leaps to its castled square.
pub fn castling_meant(position: &Chess, step: PieceMove) -> Option<CastlingSide> {
    let (color, to) = (position.turn(), step.to);
    let king = step.origin().filter(|&from| position.our(Role::King).contains(from))?;
    let is_plain = step.role.is_none_or(|role| role == Role::King) && step.promotion.is_none();
    if !is_plain || king.rank() != color.backrank() || to.rank() != king.rank() {
        return None;
    }
    let side = CastlingSide::from_queen_side(to < king);
    let rook = position.castles().rook(color, side);
    let leaps = king.distance(to) > 1;
    let meant = match rook {
        Some(rook) => to == rook || (leaps && to == side.king_to(color)),
        None => {
            let is_home = king.file() == File::E || position.castles().mode().is_chess960();
            let onto_rook = position.our(Role::Rook).contains(to);
            is_home && leaps && (onto_rook || to == side.king_to(color))
        }
    };
    meant.then_some(side)
}

fn make_step(position: &Chess, step: PieceMove) -> Result<Move, Reason> {
    let role = step.role.or_else(|| position.board().role_at(step.origin()?));
    let mut moves = position.san_candidates(role.unwrap_or(Role::Pawn), step.to);
    let origins = step.origins();
    moves.retain(|m| {
        m.from().is_some_and(|from| origins.contains(from)) && m.promotion() == step.promotion
    });
    match *moves {
        [] => Err(diagnose::step(position, step)),
        [m] => Ok(m),
        _ => Err(ambiguity(position, &moves)),
    }
}

fn ambiguity(position: &Chess, moves: &[Move]) -> Reason {
    let mut moves: Vec<String> = moves.iter().map(|&m| san(position, m)).collect();
    moves.sort();
    Reason::Ambiguous { moves }
}
