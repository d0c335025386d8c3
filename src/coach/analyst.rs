//! Asking an engine about a position, in the units that people count in.

use shakmaty::{Color, Move, Position};

use super::bitbase::{self, keeps_result};
use super::judge::Evaluation;
use super::scale::PawnScale;
use crate::engine::{Engine, Limits};
use crate::rules::Game;
use crate::rules::dead::is_dead;

/// A PV that the TT has cut shorter than this shows too little of why a move is good or bad.
const FEWEST_PLIES: usize = 8;
/// How many more searches may go to lengthen a PV, and the share of the limits that each gets.
const MOST_EXTENSIONS: usize = 4;
const EXTENSION_SHARE: u32 = 16;
/// The least score of an ending that is known to be won.
const KNOWN_WIN: i32 = 300;

/// What the engine thinks of one position.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// The score.
    pub evaluation: Evaluation,
    /// The PV. It is empty if the game is over.
    pub line: Vec<Move>,
}

impl Opinion {
    /// The same opinion one ply earlier, where `mover` played `mv`.
    pub fn led_to_by(&self, mv: Move, mover: Color) -> Self {
        let evaluation = match self.evaluation {
            Evaluation::Mate(winner, moves) if winner == mover => {
                Evaluation::Mate(winner, moves + 1)
            }
            other => other,
        };
        Self { evaluation, line: [&[mv], &self.line[..]].concat() }
    }
}

/// An engine that gives [`Opinion`]s.
pub struct Analyst<'a> {
    engine: &'a mut Engine,
    scale: PawnScale,
    /// What the engine has warned of so far.
    pub warnings: Vec<String>,
}

impl<'a> Analyst<'a> {
    /// Borrows `engine`, which should be at full strength and have no book.
    pub fn new(engine: &'a mut Engine) -> Self {
        Self { scale: PawnScale::of(engine), engine, warnings: Vec::new() }
    }

    /// Searches the game's position, and follows the PV.
    pub fn opinion(&mut self, game: &Game, limits: &Limits) -> Opinion {
        let mut opinion = self.glance(game, limits);
        self.follow(game, &mut opinion, limits);
        opinion
    }

    /// Lengthens the PV until it is quiet, or shows the mate or the draw that the score promises.
    pub fn follow(&mut self, game: &Game, opinion: &mut Opinion, limits: &Limits) {
        let limits = Limits { root_moves: Vec::new(), ..share(limits, EXTENSION_SHARE) };
        for _ in 0..MOST_EXTENSIONS {
            let (end, line) = (ahead(game, &opinion.line), &opinion.line);
            let is_quiet = line.len() >= FEWEST_PLIES
                && line[line.len() - 2..].iter().all(|mv| !mv.is_capture())
                && !end.position().is_check();
            let is_over = end.outcome().is_some() || end.claimable_draw().is_some();
            if is_over || (is_quiet && opinion.evaluation.cp().is_some_and(|cp| cp != 0)) {
                break;
            }
            opinion.line.extend(self.search(&end, &limits).line);
        }
    }

    fn search(&mut self, game: &Game, limits: &Limits) -> Opinion {
        let mut outcome = self.engine.search(game, limits);
        self.warnings.append(&mut outcome.warnings);
        let score = self.scale.in_pawns(outcome.score(), game.position());
        // A set-up position can lead to one with more moves than a game can hold.
        let mut end = ahead(game, &[]);
        let pv = outcome.info.lines.iter().take(1).flat_map(|line| &line.pv);
        let line = pv.map(|mv| mv.legal()).take_while(|&mv| end.push(mv).is_ok()).collect();
        Opinion { evaluation: Evaluation::new(score, game.position().turn()), line }
    }

    /// One search, however short its PV. Where the rules or the bitbases know better, they decide.
    pub fn glance(&mut self, game: &Game, limits: &Limits) -> Opinion {
        let (position, mut limits) = (game.position(), limits.clone());
        let known = bitbase::winner(position);
        if known.is_some() && limits.root_moves.is_empty() {
            let sound = position.legal_moves().into_iter().filter(|&mv| keeps_result(position, mv));
            limits = limits.root_moves(sound.map(|mv| game.typed(mv)));
        }
        let Opinion { evaluation: score, line } = self.search(game, &limits);
        let is_drawn = game.claimable_draw().is_some() || is_dead(position);
        let has_time = position.halfmoves() + bitbase::LONGEST_WAIT <= 100
            && ahead(game, &line).claimable_draw().is_none();
        let evaluation = match known {
            _ if position.is_checkmate() => score,
            _ if is_drawn || known == Some(None) => Evaluation::Cp(0),
            Some(Some(winner)) if score.of(winner) < KNOWN_WIN && has_time => {
                Evaluation::Cp(winner.fold_wb(KNOWN_WIN, -KNOWN_WIN))
            }
            _ => score,
        };
        Opinion { evaluation, line }
    }
}

/// `game` after the legal moves of `line`, as far as a game can hold its positions.
pub fn ahead(game: &Game, line: &[Move]) -> Game {
    let mut game = game.as_at(game.plies());
    _ = line.iter().try_for_each(|&mv| game.push(mv));
    game
}

/// Limits for about one `parts`th of the work. Each ply of depth roughly doubles it.
pub fn share(limits: &Limits, parts: u32) -> Limits {
    const FEWEST_NODES: u64 = 500;
    Limits {
        depth: limits.depth.map(|depth| depth.saturating_sub(parts.ilog2()).max(depth.min(2))),
        nodes: limits.nodes.map(|nodes| (nodes / u64::from(parts)).max(nodes.min(FEWEST_NODES))),
        movetime: limits.movetime.map(|time| time / parts),
        ..limits.clone()
    }
}
