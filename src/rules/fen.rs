//! Reading FEN, X-FEN and Shredder-FEN, as programs write them and as people paste them.

use std::num::NonZeroU32;

use shakmaty::{
    Bitboard, Board, Castles, CastlingMode, Chess, Color, File, Piece, Position, PositionError,
    Rank, Setup, Square,
};

use super::limits::{MAX_MOVES, MAX_PIECES};
use super::notation::is_dash;
use super::words::excerpt;
use super::{FenError, Side};

/// When to read the castling rights by the rules of Chess960.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chess960 {
    Always,
    /// When the rights name rook files that only Chess960 allows.
    IfNamed,
    /// When every right holds in Chess960, but not in standard chess.
    IfNeeded,
}

/// Reads a position, dropping castling rights and an en passant square that cannot hold.
/// `usual_rights` stands in for a castling field that is left out.
pub fn read(text: &str, chess960: Chess960, usual_rights: &str) -> Result<Chess, FenError> {
    let text = unwrap(text);
    let mut fields = text.split_whitespace().peekable();
    let board = read_board(fields.next().ok_or(FenError::Empty)?)?;
    let turn = read_turn(fields.next().ok_or(FenError::MissingTurn)?)?;

    // Some tools leave out an empty field instead of writing a dash.
    let is_number = |field: &str| field.starts_with(|c: char| c.is_ascii_digit());
    let is_square = |field: &str| read_square(field).is_some();
    let rights = fields.next_if(|field| !is_number(field) && !is_square(field));
    let castling_rights = read_castling(&board, rights.unwrap_or(usual_rights))?;
    let ep_square = fields.next_if(|field| !is_number(field)).map_or(Ok(None), read_en_passant)?;
    let (halfmoves, fullmoves) = read_counters(&fields.collect::<Vec<_>>())?;

    check_pieces(&board)?;
    let setup =
        Setup { board, turn, castling_rights, ep_square, halfmoves, fullmoves, ..Setup::empty() };
    let mode = castling_mode(&setup, rights.unwrap_or_default(), chess960);
    build(setup, mode)
}

/// Makes a position of a set-up that has a king of each colour and no pawn on an end rank.
pub fn build(setup: Setup, mode: CastlingMode) -> Result<Chess, FenError> {
    let waiting = !setup.turn;
    let position: Chess = setup
        .position(mode)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|_| FenError::OppositeCheck(Side::of(waiting)))?;
    if fits_move_list(&position) { Ok(position) } else { Err(FenError::TooManyMoves) }
}

/// Whether shakmaty can list the moves of `position` without a panic.
///
/// It lists the moves of pinned pieces before it removes them, so those count too.
pub fn fits_move_list(position: &Chess) -> bool {
    const CASTLING_AND_EN_PASSANT: usize = 2 + 2;
    let (board, us) = (position.board(), position.us());
    let pieces = (us & !board.pawns()).into_iter();
    let piece_moves: usize = pieces.map(|from| (board.attacks_from(from) & !us).count()).sum();
    piece_moves + pawn_moves(position) + CASTLING_AND_EN_PASSANT <= MAX_MOVES || position.is_check()
}

fn pawn_moves(position: &Chess) -> usize {
    let (board, color) = (position.board(), position.turn());
    let step = |pawns: Bitboard| pawns.shift(color.fold_wb(8, -8)) & !board.occupied();
    // Each step onto the last rank is four promotions.
    let count = |targets: Bitboard| targets.count() + 3 * (targets & Bitboard::BACKRANKS).count();
    let pawns = board.by_piece(color.pawn());
    let captures = pawns.into_iter().map(|from| count(board.attacks_from(from) & position.them()));
    let double_steps = step(step(pawns) & color.relative_rank(Rank::Third));
    count(step(pawns)) + double_steps.count() + captures.sum::<usize>()
}

/// Removes what surrounds a pasted FEN, and undoes the escapes of a web address.
fn unwrap(text: &str) -> String {
    let is_padding = |c: char| c.is_whitespace() || "\u{feff}\u{200b}[]\"'“”‘’`".contains(c);
    let mut text = text.trim_matches(is_padding);
    if let Some((label, rest)) = text.split_at_checked(3)
        && label.eq_ignore_ascii_case("fen")
    {
        text = rest.trim_start_matches(|c| c == ':' || is_padding(c));
    }
    let text = text.replace("%20", " ").replace("%2F", "/").replace("%2f", "/");
    text.replace(['_', '+'], " ").replace(is_dash, "-")
}

fn read_board(field: &str) -> Result<Board, FenError> {
    let rows: Vec<&str> = field.strip_suffix('/').unwrap_or(field).split('/').collect();
    if rows.len() != 8 {
        return Err(FenError::RankCount(rows.len()));
    }
    let mut board = Board::empty();
    for (row, rank) in rows.into_iter().rev().zip(Rank::ALL) {
        let wrong_length = || FenError::RankLength(u8::from(rank) + 1);
        let mut width = 0;
        for c in row.chars() {
            if let Some(gap @ 1..) = c.to_digit(10) {
                width += gap as usize;
            } else {
                let piece = Piece::from_char(c).ok_or(FenError::Piece(c))?;
                let file = File::ALL.get(width).ok_or_else(wrong_length)?;
                board.set_piece_at(Square::from_coords(*file, rank), piece);
                width += 1;
            }
        }
        if width != 8 {
            return Err(wrong_length());
        }
    }
    Ok(board)
}

fn read_turn(field: &str) -> Result<Color, FenError> {
    match field.to_ascii_lowercase().as_str() {
        "w" | "white" => Ok(Color::White),
        "b" | "black" => Ok(Color::Black),
        _ => Err(FenError::Turn(excerpt(field))),
    }
}

/// The squares of the rooks that the letters stand for. `K` and `Q` are the outermost rooks.
fn read_castling(board: &Board, field: &str) -> Result<Bitboard, FenError> {
    let mut rights = Bitboard::EMPTY;
    for letter in field.chars().filter(|&c| c != '-') {
        let color = Color::from_white(letter.is_ascii_uppercase());
        let rooks = board.by_piece(color.rook()) & color.backrank();
        let king = (board.by_piece(color.king()) & color.backrank()).first();
        let rook = match letter.to_ascii_lowercase() {
            'k' => rooks.last().filter(|&rook| king.is_some_and(|king| king < rook)),
            'q' => rooks.first().filter(|&rook| king.is_some_and(|king| rook < king)),
            other => {
                let file =
                    File::from_char(other).ok_or_else(|| FenError::Castling(excerpt(field)))?;
                (rooks & file).first()
            }
        };
        rights.extend(rook);
    }
    Ok(rights)
}

fn castling_mode(setup: &Setup, field: &str, chess960: Chess960) -> CastlingMode {
    let holding = |mode| {
        let (Ok(castles) | Err(castles)) = Castles::from_setup(setup, mode);
        castles.castling_rights().count()
    };
    let in_chess960 = holding(CastlingMode::Chess960);
    let needed = in_chess960 > holding(CastlingMode::Standard);
    let named = field.contains(|c: char| File::from_char(c.to_ascii_lowercase()).is_some());
    CastlingMode::from_chess960(match chess960 {
        Chess960::Always => true,
        Chess960::IfNamed => needed && named,
        Chess960::IfNeeded => needed && (named || in_chess960 == field.len()),
    })
}

fn read_square(field: &str) -> Option<Square> {
    field.to_ascii_lowercase().parse().ok()
}

fn read_en_passant(field: &str) -> Result<Option<Square>, FenError> {
    match read_square(field) {
        None if field != "-" => Err(FenError::EnPassant(excerpt(field))),
        square => Ok(square),
    }
}

/// The half-move clock and the move number. EPD operations may follow them or take their place.
fn read_counters(fields: &[&str]) -> Result<(u32, NonZeroU32), FenError> {
    let has_operations = fields.last().is_some_and(|field| field.ends_with(';'))
        || fields.iter().any(|field| matches!(*field, "bm" | "am" | "dm" | "id" | "pv"));
    let mut counters = [0, 1];
    for (index, field) in fields.iter().enumerate() {
        if has_operations && field.starts_with(|c: char| c.is_ascii_alphabetic() || c == ';') {
            break;
        }
        let counter = counters.get_mut(index).ok_or_else(|| FenError::Trailing(excerpt(field)))?;
        if *field != "-" {
            let digits = field.trim_end_matches(';');
            *counter = digits.parse().map_err(|_| FenError::Counter(excerpt(field)))?;
        }
    }
    Ok((counters[0], NonZeroU32::new(counters[1]).unwrap_or(NonZeroU32::MIN)))
}

fn check_pieces(board: &Board) -> Result<(), FenError> {
    for color in Color::ALL {
        let kings = board.by_piece(color.king()).count();
        if kings != 1 {
            return Err(FenError::Kings(Side::of(color), kings));
        }
        let pieces = board.by_color(color).count();
        if pieces > MAX_PIECES {
            return Err(FenError::TooManyMen(Side::of(color), pieces));
        }
    }
    match (board.pawns() & Bitboard::BACKRANKS).first() {
        Some(square) => Err(FenError::PawnOnEndRank(square.to_string())),
        None => Ok(()),
    }
}
