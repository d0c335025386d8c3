//! A review as one line of JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use shakmaty::fen::Fen;
use shakmaty::{Color, EnPassantMode, Move};

use super::game::{Review, ReviewedMove};
use crate::coach::judge::Judgement;
use crate::formats::pgn::MoveNode;
use crate::rules::Game;

#[derive(Serialize)]
struct JsonGame<'a> {
    game: u64,
    headers: BTreeMap<&'a str, String>,
    accuracy: JsonAccuracy,
    moves: Vec<JsonMove<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unread: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonAccuracy {
    white: Option<f64>,
    black: Option<f64>,
}

#[derive(Serialize)]
struct JsonMove<'a> {
    san: &'a str,
    uci: String,
    cp: Option<i32>,
    mate: Option<i64>,
    best: Option<String>,
    judgement: Option<&'static str>,
    line: Vec<String>,
    fen: String,
    loss: f64,
    clock: Option<f64>,
    #[serde(flatten)]
    why: Option<JsonWhy>,
}

/// What only a judged move has.
#[derive(Serialize)]
struct JsonWhy {
    refutation: Vec<String>,
    cause: Option<&'static str>,
    explanation: Option<String>,
}

/// Writes the line.
pub fn write(out: &mut impl Write, review: &Review) -> io::Result<()> {
    let [white, black] = Color::ALL.map(|side| review.accuracy(side).map(tenths));
    let game = JsonGame {
        game: review.number,
        headers: review.record.full_tags().into_iter().collect(),
        accuracy: JsonAccuracy { white, black },
        moves: review.moves().map(|it| json_move(&review.record.start, &it)).collect(),
        unread: review.record.rest.as_deref(),
    };
    writeln!(out, "{}", serde_json::to_string(&game)?)
}

fn json_move<'a>(start: &Game, it: &ReviewedMove<'a>) -> JsonMove<'a> {
    let uci = |played: Option<Move>| played.map_or("0000".to_owned(), |mv| start.uci(mv));
    let line = |nodes: &[MoveNode]| nodes.iter().map(|node| uci(node.played)).collect();
    JsonMove {
        san: &it.node.san,
        uci: uci(it.node.played),
        cp: it.after.cp(),
        mate: it.after.mate(),
        best: it.best_line.first().map(|best| uci(best.played)),
        judgement: it.judgement.map(Judgement::name),
        line: line(&it.best_line),
        fen: Fen::from_position(it.reached, EnPassantMode::Legal).to_string(),
        // Rounded down, so that it never crosses the threshold of a judgement.
        loss: (it.loss * 10.0).floor() / 10.0,
        clock: it.clock.map(|clock| tenths(clock.as_secs_f64())),
        why: it.judgement.map(|_| JsonWhy {
            refutation: line(&it.refutation),
            cause: it.cause.as_ref().map(|cause| cause.kind.name()),
            explanation: it.explanation(),
        }),
    }
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
