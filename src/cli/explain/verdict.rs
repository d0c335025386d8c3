//! The engine's opinion of a position.

use shakmaty::{Color, Position};

use crate::cli::terminal;
use crate::coach::explain::kpk::Kpk;
use crate::engine::{Engine, Limits, Score};
use crate::rules::words::player_name;
use crate::rules::{Game, san_line};

/// How many plies of the expected play are shown.
const LINE_LENGTH: usize = 8;
/// Scores from here up are wins known from the tablebases.
const KNOWN_WIN: i32 = 15_000;

pub struct Verdict {
    score: Score,
    /// In SAN, starting with the best move.
    line: Vec<String>,
}

impl Verdict {
    pub fn search(engine: &mut Engine, game: &Game, mut limits: Limits) -> Self {
        let position = game.position();
        if let Some(kpk) = Kpk::of(position) {
            // The advice must not contradict the exact result that is printed beside it.
            let sound =
                position.legal_moves().into_iter().filter(|&m| kpk.keeps_result(position, m));
            limits = limits.search_moves(sound.map(|m| game.uci(m)));
        }
        let outcome = engine.search(game, &limits);
        outcome.warnings.iter().for_each(terminal::warn);
        let pv = outcome.info.lines.iter().take(1).flat_map(|line| &line.pv).take(LINE_LENGTH);
        Self { score: outcome.score(), line: san_line(position, pv.map(ToString::to_string)) }
    }

    /// The side that the engine expects to win, if either.
    pub fn favourite(&self, mover: Color) -> Option<Color> {
        let (leader, is_decisive) = match self.score {
            Score::Mate(moves) => (moves > 0, true),
            Score::Cp(centipawns) => (centipawns > 0, centipawns.abs() >= 100),
        };
        is_decisive.then_some(if leader { mover } else { !mover })
    }

    pub fn lines(&self, game: &Game) -> Vec<String> {
        let mut lines = vec![format!("Verdict: {}.", self.assessment(game))];
        lines.extend(self.line.first().map(|best| format!("Best move: {best}")));
        // In a solved ending only the first move has been held against the exact result.
        if self.line.len() > 1 && Kpk::of(game.position()).is_none() {
            lines.push(format!("Expected play: {}", self.line.join(" ")));
        }
        lines
    }

    fn assessment(&self, game: &Game) -> String {
        let mover = game.position().turn();
        let leader = |ahead: bool| player_name(if ahead { mover } else { !mover });
        match (self.score, Kpk::of(game.position())) {
            (Score::Mate(moves), _) => format!("{} mates in {}", leader(moves > 0), moves.abs()),
            (_, Some(kpk)) => format!("with best play {}", super::pawns::result(kpk, kpk.is_won())),
            (Score::Cp(centipawns), None) => {
                let leader = leader(centipawns > 0);
                let words = match centipawns.abs() {
                    ..30 => "the position is about equal".to_owned(),
                    30..70 => format!("{leader} is slightly better"),
                    70..150 => format!("{leader} is clearly better"),
                    150..KNOWN_WIN => format!("{leader} is winning"),
                    _ => return format!("{leader} wins, by the tablebases"),
                };
                let pawns = f64::from(mover.fold_wb(centipawns, -centipawns)) / 100.0;
                format!("{words} ({pawns:+.2} for White)")
            }
        }
    }
}
