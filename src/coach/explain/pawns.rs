//! The rule of the square and the opposition, and whether they tell the truth here.

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, attacks};

use super::kpk::Kpk;
use super::pawn_endings::{Chase, Opposition, Race, races};
use crate::coach::bitbase::keeps_result;
use crate::coach::king::king;
use crate::rules::san;
use crate::rules::words::player_name;

/// Squares are drawn for this many pawns, the nearest to promotion first.
const MOST_DIAGRAMS: usize = 3;

/// Both rules are about kings, and mean nothing while a piece can do a king's work.
fn is_pawn_ending(position: &Chess) -> bool {
    let board = position.board();
    board.occupied() == board.kings() | board.pawns()
}

/// "White wins" or "it is a draw".
pub fn result(kpk: Kpk, is_won: bool) -> String {
    if is_won { format!("{} wins", player_name(kpk.strong)) } else { "it is a draw".into() }
}

/// For each passed pawn, what to say and the square to draw. The engine expects `favourite` to win.
pub fn passed_pawns(
    position: &Chess,
    favourite: Option<Color>,
) -> Vec<(Vec<String>, Option<Bitboard>)> {
    if !is_pawn_ending(position) {
        return Vec::new();
    }
    let describe = |(index, race): (usize, Race)| {
        let mut lines = vec![run(&race), chase(position, &race)];
        lines.extend(match Kpk::of(position) {
            Some(kpk) => vec![solved_race(&race, kpk)],
            None => cautions(position, &race, favourite),
        });
        (lines, (index < MOST_DIAGRAMS).then_some(race.square))
    };
    races(position).into_iter().enumerate().map(describe).collect()
}

fn run(race: &Race) -> String {
    let Race { pawn, goal, moves, .. } = *race;
    let (owner, from) = (player_name(pawn.color), pawn.square);
    let distance = match moves {
        1 => "1 move".to_owned(),
        _ if from.distance(goal) > moves => format!("{moves} moves, with its double step,"),
        _ => format!("{moves} moves"),
    };
    format!("Rule of the square: {owner}'s passed pawn on {from} needs {distance} to reach {goal}.")
}

fn chase(position: &Chess, race: &Race) -> String {
    let mover = player_name(position.turn());
    let place = match race.chase {
        Chase::Inside => "inside the square".to_owned(),
        Chase::Enters(m) if m.to() == race.pawn.square => {
            format!("outside the square, but can play {}", san(position, m))
        }
        Chase::Enters(m) => format!("outside the square, but steps in with {}", san(position, m)),
        Chase::Outside => format!("outside the square and it is {mover}'s move"),
        Chase::CannotEnter => "outside the square and cannot step in".to_owned(),
    };
    let (defender, at) = (player_name(race.king.color), race.king.square);
    let forecast = if race.is_caught() { "catches" } else { "cannot catch" };
    format!("  {defender}'s king on {at} is {place}, so by the rule it {forecast} the pawn.")
}

fn solved_race(race: &Race, kpk: Kpk) -> String {
    let (owner, truth) = (player_name(kpk.strong), result(kpk, kpk.is_won));
    match (race.is_caught(), kpk.is_won) {
        (true, true) => {
            format!("  Here the rule misleads: {owner}'s king helps the pawn, and {truth}.")
        }
        (false, false) => {
            format!(
                "  Here the rule misleads: {owner}'s own king is in the pawn's way, and {truth}."
            )
        }
        _ => format!("  The rule holds here: with best play {truth}."),
    }
}

/// What the rule leaves out, in a position whose result is not known for certain.
fn cautions(position: &Chess, race: &Race, favourite: Option<Color>) -> Vec<String> {
    let color = race.pawn.color;
    let (owner, is_favourite) = (player_name(color), favourite == Some(color));
    let path = attacks::between(race.pawn.square, race.goal).with(race.goal);
    let is_obstructed = (path & position.board().occupied()).without(race.king.square).any();
    let mut lines = Vec::new();
    if is_obstructed {
        lines.push("  The rule assumes a clear path, and this pawn's is blocked.".to_owned());
    }
    if race.is_caught() {
        lines.push("  It leaves out the other king and pawns, which can protect the pawn.".into());
    } else {
        lines.push(
            "  It counts only a straight chase: a king that makes threats on its way, as in Réti's \
             study, can gain the moves it lacks."
                .into(),
        );
        if !is_favourite {
            let is_runner = |other: &Race| other.pawn.color != color && !other.is_caught();
            let why = if races(position).iter().any(is_runner) {
                "Here both sides have a runner, and it is a race"
            } else {
                "Here the rule misleads"
            };
            lines.push(format!("  {why}: the engine finds no win for {owner}."));
        }
    }
    lines
}

/// Who has the opposition, or how the side to move can take it.
pub fn opposition(position: &Chess) -> Vec<String> {
    if !is_pawn_ending(position) || !is_a_duel_of_kings(position) {
        return Vec::new();
    }
    let Some((kind, holder)) = Opposition::of(position) else { return taking_it(position) };
    let (holder_name, mover) = (player_name(holder), player_name(!holder));
    let between = match kind {
        Opposition::Direct | Opposition::Diagonal => "one square",
        _ => "an odd number of squares",
    };
    let heading = format!(
        "{holder_name} has the {} opposition: the kings are in line with {between} between them, \
         and {mover} must move.",
        kind.name()
    );
    let worth = match Kpk::of(position) {
        Some(kpk) => solved_opposition(kpk, holder),
        None => format!("{mover} has only king moves, and so cannot wait."),
    };
    vec![heading, format!("  {worth}")]
}

/// Whether the opposition can count: no pawn simply runs through, or has a move to spare.
fn is_a_duel_of_kings(position: &Chess) -> bool {
    if let Some(kpk) = Kpk::of(position) {
        return !kpk.is_won || races(position).iter().all(Race::is_caught);
    }
    let board = position.board();
    board.pawns().into_iter().all(|square| {
        let color = Color::from_white(board.white().contains(square));
        let is_blocked =
            square.offset(color.fold_wb(8, -8)).is_some_and(|at| board.pawns().contains(at));
        is_blocked
            && attacks::pawn_attacks(color, square).is_disjoint(board.by_piece((!color).pawn()))
    })
}

fn solved_opposition(kpk: Kpk, holder: Color) -> String {
    let (now, name) = (result(kpk, kpk.is_won), player_name(holder));
    let Some(if_passed) = kpk.is_won_after_pass else { return format!("With best play {now}.") };
    let otherwise = result(kpk, if_passed);
    if if_passed == kpk.is_won {
        format!("Here it does not decide: {now}, whoever is to move.")
    } else if kpk.is_won == (holder == kpk.strong) {
        format!("Here it decides: {now}, but with {name} to move {otherwise}.")
    } else {
        format!(
            "Here it misleads, as the move is worth more: {now}, but with {name} to move {otherwise}."
        )
    }
}

/// In a pawn ending, the king moves that take the opposition.
fn taking_it(position: &Chess) -> Vec<String> {
    let other = king(position, !position.turn()).square;
    let kpk = Kpk::of(position);
    let describe = |m: Move| {
        let kind = Opposition::between(m.to(), other)?.name();
        let worth = match kpk {
            Some(kpk) if keeps_result(position, m) => {
                format!(", and {}", result(kpk, kpk.is_won))
            }
            Some(kpk) => format!(", but is a mistake: then {}", result(kpk, !kpk.is_won)),
            None => String::new(),
        };
        Some(format!("  {} takes the {kind} opposition{worth}.", san(position, m)))
    };
    let king_moves = position.legal_moves().into_iter().filter(|m| m.role() == Role::King);
    let mut lines: Vec<String> = king_moves.filter_map(describe).collect();
    if lines.is_empty() {
        return Vec::new();
    }
    lines.insert(0, "Neither side has the opposition yet.".into());
    lines
}
