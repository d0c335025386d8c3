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
/// The plies within which a capture still counts as prompt.
const PROMPT: usize = 6;
/// Each lost pawn explains no greater fall in the score than this, in centipawns.
const MOST_FOR_A_PAWN: i32 = 320;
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

    /// The score for `side` in the line that favours it.
    fn prospects(&self, side: Color) -> i32 {
        if side == self.mover { self.score(self.before) } else { -self.score(self.after) }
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
            let lost = self.promotion(!self.mover).or_else(|| self.material());
            return lost.or_else(|| self.promotion(self.mover));
        };
        if mate.as_ref().is_some_and(|mate| mate.line.len() < 2 * SHORT_MATE) {
            return mate;
        }
        // A side that is being mated throws pieces away for time, so only a plain loss counts.
        let gain = self.played.gain(!self.mover);
        gain.and_then(|gain| self.hanging_piece(&self.played, gain)).or(mate)
    }

    /// A promotion by `side` that decides the game, and does not come in the other line.
    fn promotion(&self, side: Color) -> Option<Cause> {
        let (line, other, kind, claim) = if side == self.mover {
            (&self.best, &self.played, CauseKind::MissesMaterial, "misses the chance to promote")
        } else {
            (&self.played, &self.best, CauseKind::AllowsPromotion, "lets a pawn promote")
        };
        let (first, ply) = (line.first_move_of(side), line.promotion(side)?);
        let survives = best_capture(&line.positions[ply + 1], Some(line.moves[ply].to())) == 0;
        let is_main_gain = (first..=ply).step_by(2).all(|ply| line.won(side, ply) < 3);
        let is_decisive = self.prospects(side) >= WINNING && self.fall() > MOST_FOR_A_PAWN;
        (survives && is_main_gain && is_decisive && other.promotion(side).is_none())
            .then(|| Cause::new(kind, claim.to_owned(), line, first..ply + 1))
    }

    /// The greater of what the move loses and what it fails to win.
    fn material(&self) -> Option<Cause> {
        let (best, played) = (self.best.net(self.mover), self.played.net(self.mover));
        let difference = best - played;
        if difference < 1 || self.fall() < LEAST_FOR_A_PAWN * difference.min(5) {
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
        let gain = self.telling_gain(line, opponent, difference)?;
        let tactic = tactic::find(line, opponent, gain);
        // A piece whose defender is pinned only seems to hang.
        let hanging = self.hanging_piece(line, gain).filter(|_| tactic != Some(CauseKind::Pin));
        if hanging.is_some() {
            return hanging;
        }
        let how = tactic.map_or(String::new(), |kind| format!(" to {}", tactic_name(kind)));
        let claim = format!("loses {}", line.spoils(opponent, gain.plies).describe(&how));
        let kind = tactic.unwrap_or(CauseKind::LosesMaterial);
        Some(Cause::new(kind, claim, line, line.first_move_of(opponent)..gain.plies))
    }

    fn hanging_piece(&self, line: &Continuation, gain: Gain) -> Option<Cause> {
        let (opponent, reply) = (!self.mover, line.first_move_of(!self.mover));
        let capture = *line.moves.get(reply)?;
        let role = capture.capture().filter(|&role| role != Role::Pawn)?;
        let recapture = best_capture(&line.positions[reply + 1], Some(capture.to()));
        let won = (line.won(opponent, reply + 1) - recapture).min(gain.points);
        // A pawn in return changes little, and for a queen neither does a piece.
        let enough = value(role) - if role == Role::Queen { 3 } else { 1 };
        let exchange = line.moves[reply..].iter().take_while(|mv| mv.to() == capture.to()).count();
        let plies =
            (reply + exchange..=line.moves.len()).find(|&it| line.won(opponent, it) >= enough)?;
        let claim = format!("hangs the {} on {}", role_name(role), capture.to());
        (won >= enough).then(|| Cause::new(CauseKind::HangsPiece, claim, line, reply..plies))
    }

    fn miss(&self, difference: i32) -> Option<Cause> {
        let (line, mover) = (&self.best, self.mover);
        let gain = self.telling_gain(line, mover, difference)?;
        let is_taken_anyway = |ply: usize| {
            let [first, later] = [line.moves[0], self.played.moves[ply]];
            first.is_capture()
                && (later.to(), later.capture()) == (first.to(), first.capture())
                && self.played.moves.get(ply + 1).is_none_or(|reply| reply.to() != later.to())
        };
        if (2..self.played.moves.len().min(PROMPT)).step_by(2).any(is_taken_anyway) {
            return None;
        }
        let tactic = tactic::find(line, mover, gain);
        let how = tactic.map_or(String::new(), |kind| format!(" with {}", tactic_name(kind)));
        let count = |role: Role, side| line.positions[0].board().by_piece(role.of(side)).count();
        let is_owed =
            line.moves[0].capture().is_some_and(|it| count(it, mover) < count(it, !mover));
        let back = if is_owed && line.lead(mover, 0) <= -gain.points { " back" } else { "" };
        let spoils = line.spoils(mover, gain.plies).describe(&how);
        let claim = format!("misses the chance to win{back} {spoils}");
        Some(Cause::new(CauseKind::MissesMaterial, claim, line, 0..gain.plies))
    }

    /// What `side` gains in `line`, if that is won by force and captures, and explains both the
    /// `difference` in material between the two lines and the fall in the score.
    fn telling_gain(&self, line: &Continuation, side: Color, difference: i32) -> Option<Gain> {
        let gain = line.gain(side)?;
        let own_plies = (line.first_move_of(side)..gain.plies).step_by(2);
        let last_capture = own_plies.clone().rfind(|&ply| line.moves[ply].is_capture())?;
        let quiet_moves =
            own_plies.filter(|&ply| ply < last_capture && !line.is_forcing(ply)).count();
        let only_pawns = line.spoils(side, gain.plies).is_only_pawns();
        if only_pawns && self.fall() > MOST_FOR_A_PAWN * gain.points {
            return None;
        }
        // What falls after much manoeuvring is a symptom, or a sacrifice of the engine's choosing.
        let is_direct = if only_pawns && gain.points == 1 {
            quiet_moves <= 1 && gain.plies <= PROMPT
        } else {
            quiet_moves <= 1 || (quiet_moves == 2 && self.prospects(side) >= WINNING)
        };
        let is_in_proportion = 2 * difference >= gain.points && 2 * gain.points >= difference;
        let promotes = line.moves[..gain.plies].iter().any(|mv| mv.is_promotion());
        (is_direct && is_in_proportion && !promotes).then_some(gain)
    }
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
