//! Choosing the cause that the lines and the scores both bear out.

use std::fmt;
use std::iter::once;
use std::ops::Range;

use shakmaty::{Chess, Color, Move, Position, Role};

use super::kind::CauseKind;
use super::material::{Continuation, Gain, best_capture, value};
use super::tactic;
use crate::coach::analyst::Opinion;
use crate::coach::judge::Evaluation;
use crate::rules::words::role_name;

/// A mate in more moves than this says less than a piece left hanging.
const SHORT_MATE: usize = 5;
/// A lost pawn does not explain a greater fall in the score, in centipawns.
const MOST_FOR_A_PAWN: i32 = 350;
/// The score must fall by this much for each pawn of material, or there was compensation.
const LEAST_FOR_A_PAWN: i32 = 40;
/// The score, in centipawns, from which a side is clearly winning.
const WINNING: i32 = 200;

/// Why a move is bad. It displays as what the move does: `allows mate in 2: Qg5+ Kh8 Qg7#`.
#[derive(Clone, Debug, PartialEq)]
pub struct Cause {
    /// The type of error.
    pub kind: CauseKind,
    /// What the move does: `allows mate in 2`.
    pub claim: String,
    /// The moves that prove it: the start of the refutation or, for a miss, of the best line.
    pub line: Vec<Move>,
    san: Vec<String>,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.san.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.claim, self.san.join(" "))
    }
}

impl Cause {
    /// What is wrong with playing `played` in `position`. `before` is the engine's opinion of that
    /// position, and `after` of the one after the move.
    pub fn find(position: &Chess, played: Move, before: &Opinion, after: &Opinion) -> Option<Self> {
        let mover = position.turn();
        let evidence = Evidence {
            mover,
            best: Continuation::new(position, before.line.iter().copied()),
            played: Continuation::new(position, once(played).chain(after.line.iter().copied())),
            before: before.evaluation,
            after: after.evaluation,
        };
        if *before.line.first()? == played || evidence.fall() <= 0 {
            return None;
        }
        evidence.stalemate().or_else(|| evidence.mate_or_material())
    }

    fn new(kind: CauseKind, claim: String, line: &Continuation, plies: Range<usize>) -> Self {
        let san = plies.clone().map(|ply| line.san(ply)).collect();
        Self { kind, claim, line: line.moves[plies].to_vec(), san }
    }
}

struct Evidence {
    mover: Color,
    best: Continuation,
    /// The move, and its refutation.
    played: Continuation,
    before: Evaluation,
    after: Evaluation,
}

impl Evidence {
    /// A score for the mover in centipawns, with a mate above all others.
    fn score(&self, evaluation: Evaluation) -> i32 {
        let white = match evaluation {
            Evaluation::Cp(cp) => cp,
            Evaluation::Mate(winner, _) => winner.fold_wb(30_000, -30_000),
        };
        self.mover.fold_wb(white, -white)
    }

    fn fall(&self) -> i32 {
        self.score(self.before) - self.score(self.after)
    }

    fn stalemate(&self) -> Option<Cause> {
        let plies = self.played.moves.len();
        let claim = if plies == 1 { "stalemates" } else { "allows stalemate" };
        (self.played.end().is_stalemate() && self.after == Evaluation::Cp(0))
            .then(|| Cause::new(CauseKind::Stalemate, claim.into(), &self.played, 1..plies))
    }

    fn mate_or_material(&self) -> Option<Cause> {
        let mates = |evaluation, side| matches!(evaluation, Evaluation::Mate(it, _) if it == side);
        let mate = if mates(self.after, !self.mover) {
            mate(CauseKind::AllowsMate, &self.played, self.after)
        } else if mates(self.before, self.mover) {
            mate(CauseKind::MissesMate, &self.best, self.before)
        } else {
            return self.promotion().or_else(|| self.material());
        };
        if mate.as_ref().is_some_and(|mate| mate.line.len() < 2 * SHORT_MATE) {
            return mate;
        }
        // A side that is being mated throws pieces away for time, so only a plain loss counts.
        let gain = self.played.gain(!self.mover);
        gain.and_then(|gain| self.hanging_piece(&self.played, gain)).or(mate)
    }

    fn promotion(&self) -> Option<Cause> {
        let (line, opponent) = (&self.played, !self.mover);
        let ply = line.promotion(opponent)?;
        let survives = best_capture(&line.positions[ply + 1], Some(line.moves[ply].to())) == 0;
        let is_main_loss = (0..=ply).step_by(2).all(|ply| line.won(opponent, ply + 1) < 3);
        let is_decisive = self.score(self.after) <= -WINNING && self.score(self.before) > -WINNING;
        let claim = "lets a pawn promote".to_owned();
        (survives && is_main_loss && is_decisive && self.best.promotion(opponent).is_none())
            .then(|| Cause::new(CauseKind::AllowsPromotion, claim, line, 1..ply + 1))
    }

    /// The greater of what the move loses and what it fails to win.
    fn material(&self) -> Option<Cause> {
        let (best, played) = (self.best.net(self.mover), self.played.net(self.mover));
        let difference = best - played;
        let fits_score = self.fall() >= LEAST_FOR_A_PAWN * difference.min(5)
            && (difference > 1 || self.fall() <= MOST_FOR_A_PAWN);
        if difference < 1 || !fits_score {
            None
        } else if self.is_wrong_capture() {
            let rest = self.played.moves[1..].iter().copied();
            self.loss(&Continuation::new(&self.played.positions[1], rest), difference)
        } else if -played >= best {
            self.loss(&self.played, difference)
        } else {
            self.miss(difference)
        }
    }

    /// Whether the move safely takes what the best move takes. The loss then starts after it.
    fn is_wrong_capture(&self) -> bool {
        let (played, reply) = (self.played.moves[0], self.played.moves.get(1));
        played.is_capture()
            && self.best.moves[0].to() == played.to()
            && reply.is_some_and(|reply| reply.to() != played.to())
    }

    fn loss(&self, line: &Continuation, difference: i32) -> Option<Cause> {
        let opponent = !self.mover;
        let gain = line.gain(opponent).filter(|&gain| is_story(line, gain, difference))?;
        let tactic = tactic::find(line, opponent, gain);
        if let (None, Some(cause)) = (tactic, self.hanging_piece(line, gain)) {
            return Some(cause);
        }
        let how = tactic.map_or(String::new(), |kind| format!(" to {}", tactic_name(kind)));
        let claim = format!("loses {}", line.spoils(opponent, gain.plies).describe(&how));
        let kind = tactic.unwrap_or(CauseKind::LosesMaterial);
        Some(Cause::new(kind, claim, line, self.reply_in(line)..gain.plies))
    }

    /// The ply of the opponent's first move.
    fn reply_in(&self, line: &Continuation) -> usize {
        usize::from(line.positions[0].turn() == self.mover)
    }

    fn hanging_piece(&self, line: &Continuation, gain: Gain) -> Option<Cause> {
        let (opponent, reply) = (!self.mover, self.reply_in(line));
        let capture = *line.moves.get(reply)?;
        let role = capture.capture().filter(|&role| role != Role::Pawn)?;
        let recapture = best_capture(&line.positions[reply + 1], Some(capture.to()));
        let won = (line.won(opponent, reply + 1) - recapture).min(gain.points);
        // A pawn in return changes little, and for a queen neither does a piece.
        let is_hanging = won >= value(role) - if role == Role::Queen { 3 } else { 1 };
        let is_recaptured = line.moves.get(reply + 1).is_some_and(|mv| mv.to() == capture.to());
        let plies = if is_recaptured { gain.plies } else { reply + 1 };
        let claim = format!("hangs the {} on {}", role_name(role), capture.to());
        is_hanging.then(|| Cause::new(CauseKind::HangsPiece, claim, line, reply..plies))
    }

    fn miss(&self, difference: i32) -> Option<Cause> {
        let (line, mover) = (&self.best, self.mover);
        let gain = line.gain(mover).filter(|&gain| is_story(line, gain, difference))?;
        let tactic = tactic::find(line, mover, gain);
        let how = tactic.map_or(String::new(), |kind| format!(" with {}", tactic_name(kind)));
        let back = if line.lead(mover, 0) <= -gain.points { " back" } else { "" };
        let spoils = line.spoils(mover, gain.plies).describe(&how);
        let claim = format!("misses the chance to win{back} {spoils}");
        Some(Cause::new(CauseKind::MissesMaterial, claim, line, 0..gain.plies))
    }
}

/// Whether `gain` is made of captures, and is most of the `difference` between the two lines.
fn is_story(line: &Continuation, gain: Gain, difference: i32) -> bool {
    // A pawn that falls after much manoeuvring is a symptom, not a cause.
    let is_direct = gain.points > 1 || gain.plies <= 6;
    is_direct
        && 2 * difference >= gain.points
        && 2 * gain.points >= difference
        && !line.moves[..gain.plies].iter().any(|mv| mv.is_promotion())
}

/// The mate that `evaluation` promises, if `line` gets there.
fn mate(kind: CauseKind, line: &Continuation, evaluation: Evaluation) -> Option<Cause> {
    let plies = usize::from(!kind.is_miss())..line.moves.len();
    let moves = plies.len().div_ceil(2);
    let claim = format!("{} mate in {moves}", if kind.is_miss() { "misses" } else { "allows" });
    (line.end().is_checkmate() && evaluation == Evaluation::Mate(!line.end().turn(), moves as u32))
        .then(|| Cause::new(kind, claim, line, plies))
}

fn tactic_name(kind: CauseKind) -> &'static str {
    match kind {
        CauseKind::Fork => "a fork",
        CauseKind::Pin => "a pin",
        CauseKind::Skewer => "a skewer",
        _ => "a discovered attack",
    }
}
