//! Every cause in a club player's games, replayed from its own words with shakmaty alone.

use serde_json::Value;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{Bitboard, CastlingMode, Chess, Color, Move, Position, Role, Square, attacks};

use crate::common;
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
    let (mut sum, mut sign, mut count) = (0, 1, 1);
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

/// Whether `mv`, which has led to `after`, has the shape of this tactic.
fn has_shape(tactic: &str, mv: Move, after: &Chess) -> bool {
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
        "fork" => (board.attacks_from(mv.to()) & enemies & !board.pawns()).more_than_one(),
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
            end.is_checkmate() && end.turn() != winner && is_as_long
        }
        "stalemate" => end.is_stalemate(),
        _ if claim.ends_with("promote") => own_moves.last().unwrap().0.is_promotion(),
        "hangs_piece" => {
            let (first, _) = own_moves[0];
            let (name, ..) = PIECES[1..].iter().find(|it| Some(it.1) == first.capture()).unwrap();
            claim.ends_with(&format!("hangs the {name} on {}", first.to())) && gains[1] >= 2
        }
        _ => worth(claim) > 0 && gains.contains(&worth(claim)),
    };
    assert!(is_true, "{judged}");
    for tactic in ["fork", "pin", "skewer", "discovered attack"] {
        let is_named = claim.contains(&format!(" a {tactic}"));
        assert_eq!(is_named && !is_miss, cause == tactic.replace(' ', "_"), "{judged}");
        let is_there = own_moves.iter().any(|(mv, after)| has_shape(tactic, *mv, after));
        assert!(is_there || !is_named, "{judged}");
    }
}

#[test]
#[ignore = "needs JADOUBE_TEST_DATA"]
fn half_of_the_blunders_get_a_cause_and_every_cause_is_true() {
    let path = common::data("human/one-player.pgn");
    let flags = ["--nodes", "3000", "--hash", "2", "--format", "json"];
    let ran = common::run(&[&["analyse", path.to_str().unwrap()], &flags[..]].concat(), "");
    let (mut blunders, mut explained) = (0, 0);
    for game in games(&ran) {
        let mut before = Chess::new();
        for played in game["moves"].as_array().unwrap() {
            let has_cause = played["cause"].is_string();
            if has_cause {
                check(&before, played);
            }
            blunders += usize::from(played["judgement"] == "blunder");
            explained += usize::from(played["judgement"] == "blunder" && has_cause);
            before = position(&played["fen"]);
        }
    }
    assert!(blunders > 200 && 2 * explained >= blunders, "{explained} of {blunders}");
}
