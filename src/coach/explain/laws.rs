//! What the Laws say of a position or a move.

use shakmaty::{CastlingSide, Chess, Color, Move, Position};

use crate::coach::king::{Pin, barred_flights, king, pins, victim, ways_out};
use crate::rules::dead::{can_never_mate, is_dead, is_walled_off};
use crate::rules::words::{PlacedPiece, list, player_name, role_name, wing_name};
use crate::rules::{DrawClaim, Ending, Game, MoveError, Reason};

/// A legal move in SAN, and what it does.
pub fn legal_move(game: &Game, m: Move) -> String {
    let (position, board) = (game.position(), game.position().board());
    let mover = PlacedPiece::at(board, m.from().unwrap_or(m.to())).map(|piece| piece.to_string());
    let mover = mover.unwrap_or_default();
    let mut deeds =
        vec![match (m.castling_side(), victim(m).and_then(|at| PlacedPiece::at(board, at))) {
            (Some(side), _) => format!("castles {}", wing_name(side)),
            (_, Some(piece)) if m.is_en_passant() => format!("captures {piece} en passant"),
            (_, Some(piece)) => format!("captures {piece}"),
            (_, None) => format!("moves to {}", m.to()),
        }];
    deeds.extend(m.promotion().map(|role| format!("becomes a {}", role_name(role))));

    let mut after = game.clone();
    let ending = after.push(m).ok().and_then(|()| after.outcome());
    let gives_check = after.turn() != game.turn() && after.position().is_check();
    deeds.extend(match ending {
        Some(Ending::Checkmate(_)) => Some("gives checkmate".into()),
        Some(draw) if game.outcome().is_none() => Some(format!("draws the game by {draw}")),
        None if is_dead(after.position()) && !is_dead(position) => {
            Some("draws the game by a dead position".into())
        }
        _ => gives_check.then(|| "gives check".into()),
    });
    format!("{} ({mover} {})", crate::rules::san(position, m), list(deeds, "and"))
}

/// Who moves, and each rule that bears on the position.
pub fn position(game: &Game) -> Vec<String> {
    let position = game.position();
    let variant = if game.is_chess960() { ", in a game of Chess960" } else { "" };
    let mut lines = vec![format!("{} to move{variant}.", game.turn())];
    match game.outcome() {
        Some(ending @ (Ending::Checkmate(_) | Ending::Stalemate)) => {
            lines.extend(no_moves(position, ending));
            lines.extend(pin_lines(position, position.turn()));
        }
        Some(draw) => lines.push(automatic_draw(draw)),
        None if is_dead(position) => {
            lines.extend(check(game));
            lines.extend(dead_position(position));
        }
        None => {
            lines.extend(check(game));
            lines.extend(Color::ALL.into_iter().flat_map(|color| pin_lines(position, color)));
            lines.extend(castling(game));
            lines.extend(en_passant(game));
            lines.extend(fifty_moves(game));
            lines.extend(repetition(game));
            lines.extend(Color::ALL.into_iter().filter_map(|side| harmless(position, side)));
        }
    }
    lines
}

fn checkers(position: &Chess) -> String {
    list(PlacedPiece::all(position.board(), position.checkers()), "and")
}

fn no_moves(position: &Chess, ending: Ending) -> Vec<String> {
    let mover = player_name(position.turn());
    let mut lines = match ending.winner() {
        Some(winner) => vec![
            format!("Checkmate: {winner} wins. {mover} is in check from {}.", checkers(position)),
            if position.checkers().more_than_one() {
                "  No capture or block can answer a double check.".into()
            } else {
                "  No legal move captures it or blocks the check.".into()
            },
        ],
        None => vec![format!("Stalemate: a draw. {mover} is not in check and has no legal move.")],
    };
    lines.extend(barred_flights(position).into_iter().map(|(square, reason)| {
        let why = match reason {
            Reason::OwnPiece { piece } => format!("its own {} is there", role_name(piece.role)),
            Reason::KingsTouch { other, .. } => format!("it is next to {other}"),
            Reason::IntoCheck { by, .. } if position.them().contains(square) => {
                format!("the piece there is protected by {}", list(by, "and"))
            }
            Reason::IntoCheck { by, .. } => format!("it is attacked by {}", list(by, "and")),
            other => other.to_string(),
        };
        format!("  The king cannot go to {square}: {why}.")
    }));
    lines
}

fn automatic_draw(draw: Ending) -> String {
    let why = match draw {
        Ending::InsufficientMaterial => ": no series of legal moves can lead to checkmate",
        Ending::SeventyFiveMoves => ": each side has made 75 moves with no capture or pawn move",
        _ => "",
    };
    format!("The game is drawn automatically, by {draw}{why}.")
}

fn dead_position(position: &Chess) -> [String; 2] {
    let why = if Color::ALL.into_iter().all(|side| is_walled_off(position, side)) {
        "  The pawns are locked for good, and the pieces cannot mate around them."
    } else {
        "  Whatever is played, neither side is left with the means to mate."
    };
    let law = "This is a dead position: no series of legal moves can lead to checkmate, so the \
               game is drawn (FIDE 5.2.2).";
    [law, why].map(String::from)
}

/// That `side` can never mate, unless it has only its king and that goes without saying.
fn harmless(position: &Chess, side: Color) -> Option<String> {
    let (name, other) = (player_name(side), player_name(!side));
    (position.board().by_color(side).more_than_one() && can_never_mate(position, side)).then(|| {
        format!(
            "{name} can never mate, by any series of moves, so {other} cannot lose, even on time."
        )
    })
}

fn repetition(game: &Game) -> Option<String> {
    let mover = game.turn();
    if game.claimable_draw() == Some(DrawClaim::ThreefoldRepetition) {
        return Some(format!(
            "This position has appeared three times, so {mover} may claim a draw."
        ));
    }
    let (m, _) = game.claiming_move().filter(|it| it.1 == DrawClaim::ThreefoldRepetition)?;
    Some(format!(
        "{mover} may claim a draw by announcing {}, which brings a position for the third time \
         (FIDE 9.2.1).",
        game.san(m)
    ))
}

fn check(game: &Game) -> Vec<String> {
    let position = game.position();
    if !position.is_check() {
        return Vec::new();
    }
    let (mover, by, ways) = (game.turn(), checkers(position), ways_out(position));
    let heading = if position.checkers().more_than_one() {
        format!("{mover} is in double check, from {by}, so the king must move:")
    } else {
        format!("{mover} is in check from {by}. The ways out:")
    };
    let way = |(name, moves): (&str, Vec<Move>)| match spelled(game, moves) {
        moves if moves.is_empty() => format!("  {name}: none"),
        moves => format!("  {name}: {}", moves.join(", ")),
    };
    let ways = [("capture", ways.captures), ("block", ways.blocks), ("flee", ways.flights)];
    [heading].into_iter().chain(ways.map(way)).collect()
}

fn spelled(game: &Game, moves: impl IntoIterator<Item = Move>) -> Vec<String> {
    let mut moves: Vec<String> = moves.into_iter().map(|m| game.san(m)).collect();
    moves.sort();
    moves
}

fn pin_lines(position: &Chess, color: Color) -> Vec<String> {
    let (owner, king) = (player_name(color), king(position, color).square);
    let line = |pin: Pin| {
        let (role, square) = (role_name(pin.shield.role), pin.shield.square);
        format!("{owner}'s {role} on {square} is pinned to the king on {king} by {}.", pin.by)
    };
    pins(position, color).into_iter().map(line).collect()
}

fn castling(game: &Game) -> Vec<String> {
    let position = game.position();
    let (castles, mover) = (position.castles(), position.turn());
    if castles.is_empty() {
        // Late in a game that goes without saying.
        let looks_possible = Color::ALL.into_iter().any(|color| {
            let at_home = position.board().by_color(color) & color.backrank();
            (at_home & position.board().rooks()).any() && (at_home & position.board().kings()).any()
        });
        return Vec::from_iter(looks_possible.then(|| "Neither side may castle any more.".into()));
    }
    let rights = |color: Color| {
        let sides = CastlingSide::ALL.into_iter().filter(move |&side| castles.has(color, side));
        (player_name(color), sides)
    };
    let summary = |color| match rights(color) {
        (player, _) if !castles.has_color(color) => format!("{player} may not castle any more."),
        (player, sides) => {
            format!("{player} has the right to castle {}.", list(sides.map(wing_name), "and"))
        }
    };
    let now = rights(mover).1.map(|side| {
        let text = if side.is_king_side() { "O-O" } else { "O-O-O" };
        format!("  {}", availability(game, text))
    });
    [summary(mover)].into_iter().chain(now).chain([summary(!mover)]).collect()
}

fn availability(game: &Game, text: &str) -> String {
    match game.parse_move(text) {
        Err(MoveError::Illegal(_, why)) => format!("{text} is not legal now: {why}."),
        _ => format!("{text} is legal now."),
    }
}

fn en_passant(game: &Game) -> Vec<String> {
    let position = game.position();
    let Some(target) = position.pseudo_legal_ep_square() else { return Vec::new() };
    let capturers = shakmaty::attacks::pawn_attacks(!position.turn(), target)
        & position.our(shakmaty::Role::Pawn);
    let heading = format!("A pawn has just stepped over {target}: en passant is now or never.");
    let each = capturers.into_iter().map(|from| format!("{}x{target}", from.file()));
    [heading]
        .into_iter()
        .chain(each.map(|text| format!("  {}", availability(game, &text))))
        .collect()
}

fn fifty_moves(game: &Game) -> Option<String> {
    let (mover, plies) = (game.turn(), game.position().halfmoves());
    let so_far = format!("There has been no capture or pawn move for {plies} half-moves");
    let has_quiet_move = game.position().legal_moves().iter().any(|m| !m.is_zeroing());
    match plies {
        ..60 => None,
        99 if has_quiet_move => Some(format!(
            "{so_far}. {mover} may claim a draw by the 50-move rule, by announcing one more such \
             quiet move."
        )),
        60..100 => Some(format!("{so_far}. At 100, a draw can be claimed by the 50-move rule.")),
        _ => Some(format!(
            "{so_far}, so {mover} may claim a draw by the 50-move rule. At 150 it is automatic."
        )),
    }
}
