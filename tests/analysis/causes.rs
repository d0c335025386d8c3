//! Every cause in a club player's games, replayed from its own words with shakmaty alone, and held
//! against a deeper search.

use serde_json::Value;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{
    Bitboard, CastlingMode, Chess, Color, EnPassantMode, Move, Position, Role, Square, attacks,
};

use crate::common::{self, Uci};
use crate::review::games;

const PIECES: [(&str, Role, i32); 5] = [
    ("pawn", Role::Pawn, 1),
    ("knight", Role::Knight, 3),
    ("bishop", Role::Bishop, 3),
    ("rook", Role::Rook, 5),
    ("queen", Role::Queen, 9),
];

fn position(fen: &Value) -> Chess {
    fen.as_str().unwrap().parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()
}

fn lead(position: &Chess, side: Color) -> i32 {
    let count = |role: Role, side| position.board().by_piece(role.of(side)).count() as i32;
    PIECES.iter().map(|&(_, role, value)| value * (count(role, side) - count(role, !side))).sum()
}

/// What `a rook and two pawns for a knight` is worth.
fn worth(words: &str) -> i32 {
    if let Some((_, piece)) = words.split_once(" hangs ") {
        // A pawn may be had for a hanging piece, and a piece for the queen.
        return (worth(piece) - if piece.contains("queen") { 3 } else { 1 }).max(1);
    }
    let (mut sum, mut sign, mut count) = (0, 1, 1);
    let words = words.replace("a passed pawn", "");
    for word in words.split([' ', ',']) {
        let piece = PIECES.iter().find(|(name, ..)| word.starts_with(name));
        match word {
            "for" => sign = -1,
            "a" | "the" => count = 1,
            "two" => count = 2,
            "exchange" => sum += 2,
            _ => count = word.parse().unwrap_or(count),
        }
        sum += piece.map_or(0, |&(.., value)| sign * count * value);
    }
    sum
}

fn names_material(claim: &str) -> bool {
    [" hangs ", " loses ", " to win "].iter().any(|verb| claim.contains(verb))
        && !["loses time", "right to castle"].iter().any(|it| claim.contains(it))
}

/// Whether the side that has just moved threatens mate in one.
fn mates_next(position: &Chess) -> bool {
    let passed = position.clone().swap_turn().unwrap();
    passed.legal_moves().iter().any(|&mv| passed.clone().play(mv).unwrap().is_checkmate())
}

/// Whether `mv`, which has led to `after`, has the shape of this tactic.
fn has_shape(tactic: &str, mv: Move, after: &Chess, wins_pawns: bool) -> bool {
    let targets = if wins_pawns { Bitboard::FULL } else { !after.board().pawns() };
    let (board, enemies) = (after.board(), after.us());
    let sliders = board.sliders() & after.them();
    let sees_through = |slider: Square| {
        let piece = board.piece_at(slider).unwrap();
        let seen = board.attacks_from(slider) & enemies;
        (attacks::attacks(slider, piece, board.occupied() ^ seen) & enemies) != seen
    };
    let uncovers = |slider: Square| {
        let rays = (board.attacks_from(slider) & enemies).into_iter();
        let rays: Bitboard = rays.flat_map(|target| attacks::between(slider, target)).collect();
        slider != mv.to() && rays.contains(mv.from().unwrap())
    };
    match tactic {
        "fork" => (board.attacks_from(mv.to()) & enemies & targets).more_than_one(),
        "skewer" => sliders.contains(mv.to()) && sees_through(mv.to()),
        "pin" => sliders.into_iter().any(sees_through),
        _ => sliders.into_iter().any(uncovers),
    }
}

/// Checks a judged move that was played in `before`.
fn check(before: &Chess, judged: &Value) {
    let (cause, after) = (judged["cause"].as_str().unwrap(), position(&judged["fen"]));
    let sentence = judged["explanation"].as_str().unwrap().split('.').next().unwrap();
    let (claim, line) = sentence.split_once(": ").unwrap_or((sentence, ""));
    let is_miss = cause.starts_with("misses");
    let (start, field) = if is_miss { (before, "line") } else { (&after, "refutation") };

    let (winner, mut end, mut own_moves) = (start.turn(), start.clone(), Vec::new());
    for (ply, san) in line.split_whitespace().enumerate() {
        let mv = san.parse::<SanPlus>().unwrap().san.to_move(&end).expect(sentence);
        assert_eq!(judged[field][ply], mv.to_uci(CastlingMode::Standard).to_string(), "{judged}");
        end.play_unchecked(mv);
        own_moves.extend((end.turn() != winner).then(|| (mv, end.clone())));
    }
    // A capture that starts the line may be counted in, or taken as a matter of course.
    let gains = [before, start].map(|from| lead(&end, winner) - lead(from, winner));
    let is_true = match cause {
        "allows_mate" | "misses_mate" => {
            let is_as_long = claim.ends_with(&format!("mate in {}", own_moves.len()));
            end.is_checkmate()
                && end.turn() != winner
                && (is_as_long || claim.ends_with("forced mate"))
        }
        "stalemate" => end.is_stalemate(),
        _ if claim.ends_with("promote") => own_moves.last().unwrap().0.is_promotion(),
        _ if claim.contains(" hangs the ") => {
            let (first, _) = own_moves[0];
            let (name, ..) = PIECES.iter().find(|it| Some(it.1) == first.capture()).unwrap();
            claim.ends_with(&format!("hangs the {name} on {}", first.to()))
                && gains[1] >= worth(claim)
        }
        // Pawns that fall beside a piece are left unsaid.
        _ if names_material(claim) => {
            worth(claim) > 0 && gains.iter().any(|&it| it >= worth(claim))
        }
        "king_attack" | "misses_attack" => {
            own_moves.iter().any(|(_, it)| it.is_check() || mates_next(it))
        }
        "loses_castling" => !end.castles().has_color(before.turn()),
        "misses_capture" => own_moves[0].0.is_capture(),
        "wrong_capture" | "greedy_capture" => {
            lead(&after, before.turn()) > lead(before, before.turn())
        }
        "bad_trade" | "misses_trade" => {
            end.board().occupied().count() + 2 <= before.board().occupied().count()
        }
        _ => return,
    };
    assert!(is_true, "{judged}");
    let wins_pawns = claim.split(", for").next().unwrap().contains("pawn");
    for tactic in ["fork", "pin", "skewer", "discovered attack"] {
        let is_named = claim.contains(&format!(" a {tactic}"));
        assert_eq!(is_named && !is_miss, cause == tactic.replace(' ', "_"), "{judged}");
        let is_there =
            own_moves.iter().any(|(mv, after)| has_shape(tactic, *mv, after, wins_pawns));
        assert!(is_there || !is_named, "{judged}");
    }
}

/// The judged moves in some of the games, each with the position before it.
fn judged(seed: u64, count: usize, nodes: u64) -> Vec<(Chess, Value)> {
    let text = std::fs::read_to_string(common::data("human/one-player.pgn")).unwrap();
    let mut sample: Vec<_> =
        text.split("[Event ").skip(1).map(|it| format!("[Event {it}")).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut sample);
    let flags = ["analyse", "-", "--nodes", &nodes.to_string(), "--hash", "8", "--format", "json"];
    let mut judged = Vec::new();
    for game in games(&common::run(&flags, sample[..count].concat())) {
        let mut before = Chess::new();
        for played in game["moves"].as_array().unwrap() {
            let before = std::mem::replace(&mut before, position(&played["fen"]));
            judged.extend(played["judgement"].is_string().then(|| (before, played.clone())));
        }
    }
    judged
}

#[test]
#[ignore = "needs JADOUBE_TEST_DATA"]
fn most_blunders_get_a_cause_and_every_cause_is_true() {
    let judged = judged(1, 100, 3000);
    judged.iter().filter(|(_, it)| it["cause"].is_string()).for_each(|(at, it)| check(at, it));
    let blunders: Vec<_> = judged.iter().filter(|(_, it)| it["judgement"] == "blunder").collect();
    let has_a_name = |cause: &Value| cause.is_string() && cause != "loses_material";
    let (all, named) =
        (blunders.len(), blunders.iter().filter(|(_, it)| has_a_name(&it["cause"])).count());
    assert!(all > 200 && 3 * named >= 2 * all, "{named} of {all}");
}

/// The positions of the best play from `start`, and the side that mates there.
fn play_out(engine: &mut Uci, start: &Chess, mut nodes: u64) -> (Vec<Chess>, Option<Color>) {
    let (mut line, mut mater) = (vec![start.clone()], start.is_checkmate().then(|| !start.turn()));
    while line.len() <= 16 && !line[line.len() - 1].is_game_over() {
        let fen = Fen::from_position(&line[line.len() - 1], EnPassantMode::Legal);
        let reply = engine.search(&format!("fen {fen}"), &format!("nodes {nodes}"));
        if line.len() == 1 {
            (mater, nodes) =
                (reply.number("mate").map(|moves| start.turn() ^ (moves <= 0)), nodes / 10);
        }
        for text in common::pv(reply.final_lines()[0]) {
            let last = line[line.len() - 1].clone();
            let mv = text.parse::<UciMove>().unwrap().to_move(&last).unwrap();
            line.push(last.play(mv).unwrap());
        }
    }
    (line, mater)
}

/// The greatest lead that `side` keeps for five plies in a row, of the first `plies`.
fn held(line: &[Chess], side: Color, plies: usize) -> i32 {
    let leads: Vec<_> = line.iter().take(plies).map(|it| lead(it, side)).collect();
    leads.windows(leads.len().min(5)).map(|it| *it.iter().min().unwrap()).max().unwrap()
}

/// Whether a search of `nodes` finds no such mate, less material by over a pawn, or the same men
/// lost in the other line. `None` if the cause names neither.
fn is_refuted(engine: &mut Uci, before: &Chess, judged: &Value, nodes: u64) -> Option<bool> {
    let (cause, after) = (judged["cause"].as_str()?, position(&judged["fen"]));
    let claim = judged["explanation"].as_str()?.split(':').next()?;
    (cause.ends_with("_mate") || names_material(claim)).then_some(())?;
    let is_miss = cause.starts_with("misses");
    let (start, other) = if is_miss { (before, &after) } else { (&after, before) };
    let mut shown = vec![start.clone()];
    for san in judged["explanation"].as_str()?.split_once(": ")?.1.trim_end_matches('.').split(' ')
    {
        let last = shown[shown.len() - 1].clone();
        let mv = san.parse::<SanPlus>().unwrap().san.to_move(&last).unwrap();
        shown.push(last.play(mv).unwrap());
    }
    // A miss names its first move. That another may be better still does not refute it.
    let (side, (line, mater)) =
        (start.turn(), play_out(engine, &shown[usize::from(is_miss)], nodes));
    if cause.ends_with("_mate") || mater == Some(side) {
        return Some(mater != Some(side));
    }
    let kept = held(&line, side, 18);
    let won = kept - lead(start, side).min(lead(before, side));
    let other = play_out(engine, other, nodes).0;
    let goes_anyway = held(&other[usize::from(!is_miss)..], side, 12) >= kept
        && victims(&shown, side).iter().any(|it| victims(&other, side).contains(it));
    Some(won < (worth(claim) - 1).max(1) || goes_anyway)
}

/// The men that `side` takes in the first 12 plies, and where.
fn victims(line: &[Chess], side: Color) -> Vec<(Square, Role)> {
    let victim = |pair: &[Chess]| {
        let square = (pair[0].board().by_color(!side) & pair[1].board().by_color(side)).first()?;
        Some((square, pair[0].board().role_at(square)?))
    };
    line.windows(2).take(12).filter_map(victim).collect()
}

#[test]
#[ignore = "needs JADOUBE_TEST_DATA"]
fn a_search_ten_times_as_deep_refutes_few_causes() {
    const NODES: u64 = 20_000;
    let (mut engine, mut tried, mut refuted) = (Uci::start(), 0, Vec::new());
    for (before, judged) in judged(2, 12, NODES) {
        let is_refuted = is_refuted(&mut engine, &before, &judged, 10 * NODES);
        tried += usize::from(is_refuted.is_some());
        refuted.extend((is_refuted == Some(true)).then_some(judged));
    }
    println!("{} of {tried} causes are refuted", refuted.len());
    // So small a sample can only catch a large rise.
    assert!(tried > 30 && 7 * refuted.len() <= tried, "{refuted:#?}");
}
