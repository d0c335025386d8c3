//! A review as one line of JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::{Color, Move};

use super::game::Review;
use crate::coach::judge::Judgement;

#[derive(Serialize)]
struct Game<'a> {
    game: u64,
    headers: BTreeMap<&'a str, String>,
    accuracy: Accuracy,
    moves: Vec<Played<'a>>,
}

#[derive(Serialize)]
struct Accuracy {
    white: Option<f64>,
    black: Option<f64>,
}

#[derive(Serialize)]
struct Played<'a> {
    san: &'a str,
    uci: String,
    cp: Option<i32>,
    mate: Option<i64>,
    best: Option<String>,
    judgement: Option<&'static str>,
    line: Vec<String>,
}

pub fn line(review: &Review) -> serde_json::Result<String> {
    let uci =
        |played: Option<Move>| played.map_or("0000".to_owned(), |m| review.record.start.uci(m));
    let accuracy = |side| review.accuracy(side).map(|accuracy| (accuracy * 10.0).round() / 10.0);
    let moves = review.moves().map(|verdict| Played {
        san: &verdict.node.san,
        uci: uci(verdict.node.played),
        cp: verdict.after.cp(),
        mate: verdict.after.mate(),
        best: verdict.best_line.first().map(|best| uci(best.played)),
        judgement: verdict.judgement.map(Judgement::name),
        line: verdict.best_line.iter().map(|node| uci(node.played)).collect(),
    });
    let game = Game {
        game: review.number,
        headers: review.record.full_tags().into_iter().collect(),
        accuracy: Accuracy { white: accuracy(Color::White), black: accuracy(Color::Black) },
        moves: moves.collect(),
    };
    Ok(serde_json::to_string(&game)? + "\n")
}
