//! Reviewing a game.

use shakmaty::{Color, Position};

use super::pgn::GameRecord;
use crate::coach::cause::CauseKind;
use crate::coach::judge::{Evaluation, Judgement};
use crate::coach::review::{self, DEFAULT_NODES, ReviewedMove, notes};
use crate::engine::{Engine, Limits, Score};
use crate::formats::pgn::MoveNode;
use crate::rules::{Move, Side};

/// What the engine thinks of each move of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameReview {
    /// The moves of the main line, without any null moves.
    pub moves: Vec<MoveReview>,
    /// The game with the engine's notes, as `jadoube analyse --format pgn` writes it.
    pub annotated: GameRecord,
    /// The text of each warning that the searches gave.
    pub warnings: Vec<String>,
    /// White's and Black's.
    accuracy: [Option<f64>; 2],
}

impl GameReview {
    /// How well a side played, from 0 to 100; `None` if it made no move.
    pub fn accuracy(&self, side: Side) -> Option<f64> {
        self.accuracy[side as usize]
    }
}

/// One move of a [`GameReview`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MoveReview {
    /// How many plies of the game came before it.
    pub ply: usize,
    /// Who played it.
    pub side: Side,
    /// The move.
    pub played: Move,
    /// The move in SAN.
    pub san: String,
    /// What the move is worth to its side. Here 100 centipawns are about a pawn, and a mate counts
    /// the move itself.
    pub score: Score,
    /// What the engine would have played, and how it expected the game to go on.
    pub best_line: Vec<Move>,
    /// How much winning chance the move lost, from 0 to 100.
    pub loss: f64,
    /// How bad the move is, if it is bad.
    pub judgement: Option<Judgement>,
    /// Why it is bad, where the engine's lines prove it.
    pub cause: Option<CauseKind>,
    /// The cause in words, such as `allows mate in 1: Qh4#`.
    pub explanation: Option<String>,
}

impl Engine {
    /// Judges each move of a game, as `jadoube analyse` does, and waits for the result.
    ///
    /// `limits` are for each position; with none, the command's default holds. The engine forgets
    /// its earlier searches, and meanwhile uses no book and no limit on its strength.
    pub fn review(&mut self, record: &GameRecord, limits: &Limits) -> GameReview {
        let Limits { depth, nodes, movetime, .. } = *limits;
        let limits = Some(Limits { depth, nodes, movetime, ..Limits::new() });
        let limits =
            limits.filter(Limits::is_bounded).unwrap_or(Limits::new().nodes(DEFAULT_NODES));
        let mut review = self.impartially(|it| review::review(it, record.game.clone(), &limits));
        GameReview {
            moves: review
                .moves()
                .enumerate()
                .filter_map(|(ply, it)| MoveReview::new(ply, &it))
                .collect(),
            accuracy: [Color::White, Color::Black].map(|side| review.accuracy(side)),
            warnings: std::mem::take(&mut review.warnings),
            annotated: GameRecord { game: notes::annotate(review), warnings: Vec::new() },
        }
    }
}

impl MoveReview {
    fn new(ply: usize, reviewed: &ReviewedMove) -> Option<Self> {
        let (mover, notation) = (reviewed.position.turn(), reviewed.position.castles().mode());
        let typed = |node: &MoveNode| node.played.map(|played| Move::new(played, notation));
        Some(Self {
            ply,
            side: Side::of(mover),
            played: typed(reviewed.node)?,
            san: reviewed.node.san.clone(),
            score: match reviewed.after {
                Evaluation::Cp(cp) => Score::Cp(mover.fold_wb(cp, -cp)),
                Evaluation::Mate(winner, moves) if winner == mover => Score::Mate(moves as i32 + 1),
                Evaluation::Mate(_, moves) => Score::Mate(-(moves as i32)),
            },
            best_line: reviewed.best_line.iter().filter_map(typed).collect(),
            loss: reviewed.loss,
            judgement: reviewed.judgement,
            cause: reviewed.cause.as_ref().map(|cause| cause.kind),
            explanation: reviewed.cause.as_ref().map(ToString::to_string),
        })
    }
}
