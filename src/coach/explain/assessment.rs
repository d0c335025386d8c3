//! The engine's opinion of a position.

use shakmaty::{Color, Move, Position};

use super::classics::ClassicDraw;
use super::kpk::Kpk;
use crate::coach::bitbase::{self, keeps_result};
use crate::coach::purpose::spell;
use crate::engine::{Engine, Limits, Score};
use crate::rules::Game;
use crate::rules::words::player_name;

/// How many plies of the expected play are shown.
const LINE_PLIES: usize = 8;
/// The score from which a side is called winning.
const WINNING: i32 = 150;
/// Scores from here up are wins known from the tablebases.
const KNOWN_WIN: i32 = 15_000;

pub struct Assessment {
    mover: Color,
    score: Score,
    line: Vec<Move>,
}

impl Assessment {
    pub fn search(
        engine: &mut Engine,
        game: &Game,
        mut limits: Limits,
        warnings: &mut Vec<String>,
    ) -> Self {
        let position = game.position();
        if bitbase::winner(position).is_some() {
            // The advice must not contradict the exact result that is printed beside it.
            let sound = position.legal_moves().into_iter().filter(|&m| keeps_result(position, m));
            limits = limits.root_moves(sound.map(|m| game.typed(m)));
        }
        let mut outcome = engine.search(game, &limits);
        warnings.append(&mut outcome.warnings);
        let pv = outcome.info.lines.iter().take(1).flat_map(|line| &line.pv).take(LINE_PLIES);
        // A set-up position can lead to one with more moves than a game can hold.
        let mut ahead = game.as_at(game.plies());
        let line = pv.map(|mv| mv.legal()).take_while(|&m| ahead.push(m).is_ok()).collect();
        Self { mover: position.turn(), score: outcome.score(), line }
    }

    /// The side that the engine expects to win, if either.
    pub fn favourite(&self) -> Option<Color> {
        let (is_ahead, is_decisive) = match self.score {
            Score::Mate(moves) => (moves > 0, true),
            Score::Cp(centipawns) => (centipawns > 0, centipawns.abs() >= 100),
        };
        is_decisive.then_some(self.mover ^ !is_ahead)
    }

    /// Whether this position may pass for a case of `classic`, and not for an exception to it.
    pub fn allows(&self, classic: ClassicDraw) -> bool {
        let Score::Cp(centipawns) = self.score else { return false };
        match classic {
            // Either the draw is certain, or the words only say what the defender needs.
            ClassicDraw::TwoKnights | ClassicDraw::WrongCorner { .. } => {
                centipawns.abs() < KNOWN_WIN
            }
            _ => centipawns.abs() < WINNING,
        }
    }

    /// The verdict, the best move and the play to expect.
    pub fn lines(&self, game: &Game, is_known_draw: bool) -> Vec<String> {
        let kpk = Kpk::of(game.position());
        let known = bitbase::winner(game.position());
        let has_time = kpk.is_some() || game.position().halfmoves() + bitbase::LONGEST_WAIT <= 100;
        let verdict = match (self.score, known) {
            _ if is_known_draw || known == Some(None) => "with best play it is a draw".into(),
            (Score::Mate(moves), _) => format!("{} mates in {}", self.side(moves), moves.abs()),
            (_, Some(Some(side))) if has_time => {
                format!("with best play {} wins", player_name(side))
            }
            (Score::Cp(centipawns), _) => self.estimate(centipawns),
        };
        let mut lines = vec![format!("Verdict: {verdict}.")];
        lines.extend(self.line.first().map(|&best| format!("Best move: {}", game.san(best))));
        // In a solved ending only the first move has been held against the exact result.
        if self.line.len() > 1 && known.is_none() && !is_known_draw {
            lines.push(format!("Expected play: {}", spell(game.position(), &self.line)));
        }
        lines
    }

    /// The side that a score of this sign favours.
    fn side(&self, sign: i32) -> &'static str {
        player_name(self.mover ^ (sign <= 0))
    }

    fn estimate(&self, centipawns: i32) -> String {
        let leader = self.side(centipawns);
        let words = match centipawns.abs() {
            ..30 => "the position is about equal".to_owned(),
            30..70 => format!("{leader} is slightly better"),
            70..WINNING => format!("{leader} is clearly better"),
            WINNING..KNOWN_WIN => format!("{leader} is winning"),
            _ => return format!("{leader} wins, by the tablebases"),
        };
        let pawns = f64::from(self.mover.fold_wb(centipawns, -centipawns)) / 100.0;
        format!("{words} ({pawns:+.2} for White)")
    }
}
