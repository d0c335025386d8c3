//! Choosing the cause that the lines and the scores both bear out.

use shakmaty::{Color, Position, Role};

use super::evidence::{Cause, Evidence};
use super::kind::CauseKind::{self, *};
use super::material::{Gain, HORIZON, value};
use super::proof::{Threat, against_best_defence};
use super::{positional, tactic};
use crate::coach::analyst::{Analyst, ahead, share};
use crate::coach::bitbase;
use crate::coach::judge::Evaluation;
use crate::engine::Limits;
use crate::rules::words::role_name;
use crate::rules::{DrawClaim, Game};

/// Each lost pawn explains no greater score, or fall in it, than this, in centipawns.
const MOST_FOR_A_PAWN: i32 = 320;
/// In more plies than this a deeper search often finds a defence, unless the piece is trapped.
const LONGEST: usize = 8;
/// From this score there are many ways to win, and a deeper search often prefers another.
const ROUT: i32 = 1000;
/// A smaller fall than this is too faint to bear out a combination.
const SLIP: i32 = 100;
/// The score must fall by this much for each pawn of material, or there was compensation.
const LEAST_FOR_A_PAWN: i32 = 30;
/// The score, in centipawns, from which a side is clearly winning.
const WINNING: i32 = 200;

impl Evidence {
    /// Searches for what would make a cause false.
    pub fn test(&mut self, analyst: &mut Analyst, limits: &Limits) {
        let game = &self.played.game.clone();
        if self.after.short_mate_by(!self.mover).is_some() && self.before.cp().is_some() {
            let other = analyst.glance(&ahead(game, &self.best.moves[..1]), &share(limits, 2));
            self.before = other.evaluation.mate().map_or(self.before, |_| other.evaluation);
        } else if let Some(side) = self.gainer() {
            let (line, score) = (self.line_for(side).clone(), self.prospects(side));
            match against_best_defence(analyst, line, side, score, limits) {
                None => self.is_disproved = true,
                Some(line) if side == self.mover => self.best = line,
                Some(line) => self.played = line,
            }
            let Some(gain) = self.played.gain(side).filter(|_| side != self.mover) else { return };
            let mut works_in = |game: &Game| {
                let is_reply = |mv| mv == self.played.moves[1];
                let threat = Threat::search(analyst, game, is_reply, &share(limits, 8));
                // Two lines seldom agree to the last pawn.
                threat.and_then(|it| it.gain).is_some_and(|it| 3 * it.points >= 2 * gain.points)
            };
            // The better line may only put off the loss of a pawn.
            self.is_disproved |= gain.points == 1 && works_in(&ahead(game, &self.best.moves[..1]));
            let mut passed = game.clone();
            self.was_threatened = passed.play_null().is_ok() && works_in(&passed);
        }
    }

    /// The first cause that holds, from the gravest. Most are tried both ways: as what the move
    /// allows, and as what it misses.
    pub fn cause(&self) -> Option<Cause> {
        let either = |find: fn(&Self, Color) -> Option<Cause>| {
            find(self, !self.mover).or_else(|| find(self, self.mover))
        };
        (self.fall() > 0).then_some(())?;
        either(Self::draw)
            .or_else(|| self.short_mate().filter(|cause| cause.kind == AllowsMate))
            .or_else(|| self.material().filter(|cause| cause.kind == HangsPiece))
            .or_else(|| self.short_mate())
            .or_else(|| self.solved_ending().map(|it| self.promotion(!self.mover).unwrap_or(it)))
            .or_else(|| either(Self::mate))
            .or_else(|| self.material().filter(|cause| cause.kind != LosesMaterial))
            .or_else(|| either(Self::promotion))
            .or_else(|| self.material())
            .or_else(|| positional::find(self))
    }

    /// A draw by rule that `side` forces.
    fn draw(&self, side: Color) -> Option<Cause> {
        let line = self.line_for(side);
        let (game, plies) = (ahead(&line.game, &line.moves), line.moves.len());
        let is_perpetual =
            plies > 4 && (line.first_move_of(side)..plies).step_by(2).all(|it| line.is_check(it));
        let (kind, what) = match (line.game.claimable_draw(), game.claimable_draw()) {
            _ if self.prospects(side).abs() > 5 => return None,
            (Some(claim), _) if side == self.mover => {
                return Some(self.claim(MissesDraw, format!("plays on, where {claim} draws"), 0));
            }
            _ if line.end().is_stalemate() && plies == 1 && side != self.mover => {
                return Some(self.claim(Stalemate, "stalemates".into(), 1));
            }
            _ if line.end().is_stalemate() => (Stalemate, "stalemate".into()),
            (_, Some(claim @ DrawClaim::FiftyMoves)) => (FiftyMoves, format!("a draw by {claim}")),
            (_, Some(_)) if is_perpetual => (Repetition, "perpetual check".into()),
            // If a piece falls on the way, that is what brings the draw.
            (_, Some(claim)) if plies <= 14 && line.net(side) < 2 => {
                (Repetition, format!("a draw by {claim}"))
            }
            _ => return None,
        };
        let plies = if is_perpetual { plies.min(6) } else { plies };
        Some(self.say(side, [(kind, "allows"), (MissesDraw, "misses")], &what, plies))
    }

    /// A short mate that comes far later in the other line, or never.
    pub fn short_mate(&self) -> Option<Cause> {
        let sides = [(!self.mover, self.after, self.before), (self.mover, self.before, self.after)];
        sides.into_iter().find_map(|(side, evaluation, other)| {
            let moves = evaluation.short_mate_by(side)?;
            let is_near =
                matches!(other, Evaluation::Mate(it, left) if it == side && left < 3 * moves);
            self.mate(side).filter(|_| !is_near)
        })
    }

    /// The mate by `side` that the score promises, if the line gets there.
    fn mate(&self, side: Color) -> Option<Cause> {
        let line = self.line_for(side);
        let moves = (line.moves.len() - line.first_move_of(side)).div_ceil(2);
        let promised = if side == self.mover { self.before } else { self.after };
        let Evaluation::Mate(winner, promised) = promised else { return None };
        // A line that was lengthened may not show the longest defence.
        let what = if moves >= promised as usize {
            format!("mate in {moves}")
        } else {
            "a forced mate".into()
        };
        let ways = [(AllowsMate, "allows"), (MissesMate, "misses")];
        (winner == side && line.end().is_checkmate())
            .then(|| self.say(side, ways, &what, line.moves.len()))
    }

    fn solved_ending(&self) -> Option<Cause> {
        let [before, after] = [0, 1].map(|ply| bitbase::winner(&self.played.positions[ply]));
        let word = |winner: Option<Color>| match winner {
            None => "drawn",
            Some(winner) if winner == self.mover => "won",
            Some(_) => "lost",
        };
        let claim = format!("turns a {} ending into a {} one", word(before?), word(after?));
        (before != after).then(|| self.claim(SpoilsEnding, claim, 1))
    }

    /// The side whose win of material tells the lines apart. A loss says more than a miss.
    fn gainer(&self) -> Option<Color> {
        let (best, played) = (self.best.net(self.mover), self.played.net(self.mover));
        let is_worse = best > played && self.fall() >= LEAST_FOR_A_PAWN * (best - played).min(5);
        is_worse.then_some(self.mover ^ (-2 * played >= best))
    }

    /// Whether the move hangs a piece, and is no sacrifice with something to show for it.
    pub fn gives_a_piece_away(&self) -> bool {
        let is_lopsided = self.before.of(self.mover).abs() >= 3 * WINNING;
        (is_lopsided || self.fall() >= WINNING)
            && self.material().is_some_and(|it| it.kind == HangsPiece)
    }

    /// What the move loses or fails to win, if that explains both the difference in material
    /// between the two lines and the fall in the score.
    fn material(&self) -> Option<Cause> {
        let side = self.gainer().filter(|_| !self.is_disproved)?;
        let (line, other) = (self.line_for(side), self.line_for(!side));
        let gain = line.direct_gain(side)?;
        let spoils = line.spoils(side, gain.plies);
        let difference = gain.points - other.net(side);
        let board = line.positions[0].board();
        let has_pieces = board.occupied() != board.kings() | board.pawns();
        let first = line.moves[line.first_move_of(side)];
        let is_at_once = first.is_capture() && !line.is_recapture(line.first_move_of(side) + 1);
        let stake = self.fall().max(if is_at_once { 0 } else { self.prospects(side) });
        // A pawn that is won later explains neither a collapse nor a mere slip.
        let is_slip = !first.is_capture() && self.fall() < SLIP;
        let is_trifle = spoils.is_only_pawns()
            && has_pieces
            && (is_slip || stake > MOST_FOR_A_PAWN * gain.points);
        let goes_anyway =
            (other.first_move_of(side)..other.moves.len()).step_by(2).take(6).any(|ply| {
                let mv = other.moves[ply];
                first.is_capture()
                    && (mv.to(), mv.capture()) == (first.to(), first.capture())
                    && !other.is_recapture(ply + 1)
            });
        let is_in_proportion = (gain.points..=6 * gain.points).contains(&(2 * difference));
        let takes_a_piece = is_at_once && first.capture() != Some(Role::Pawn);
        // A side that is being mated throws pieces away for time.
        let is_explained = is_in_proportion && !is_trifle && !line.end().is_checkmate();
        if goes_anyway || !(is_explained || (takes_a_piece && gain.points > 1)) {
            return None;
        }
        let tactic = tactic::find(line, side, gain);
        let is_trapped = tactic.is_some_and(|(kind, _)| kind == TrappedPiece);
        let is_prompt = line.won(side, gain.plies.min(LONGEST / 2)) >= gain.points - 1;
        let is_late =
            (gain.plies > LONGEST && !is_trapped) || (self.prospects(side) > ROUT && !is_prompt);
        if is_late && !takes_a_piece {
            return None;
        }
        if side != self.mover {
            return Some(self.loss(gain, tactic));
        }
        let count = |role: Role, side| board.by_piece(role.of(side)).count();
        let is_owed = line.moves[0].capture().is_some_and(|it| count(it, side) < count(it, !side));
        let back = if is_owed && line.lead(side, 0) <= -gain.points { " back" } else { "" };
        let how = tactic::how(tactic, "with");
        let claim = format!("misses the chance to win{back} {}", spoils.describe(&how));
        Some(self.claim(MissesMaterial, claim, gain.plies))
    }

    fn loss(&self, gain: Gain, tactic: Option<(CauseKind, &str)>) -> Cause {
        let (line, reply) = (&self.played, self.played.moves[1]);
        let spoils = line.spoils(!self.mover, gain.plies);
        let exchange = line.end_of_exchange();
        let at_once = line.won(!self.mover, exchange).min(gain.points);
        // A pawn in return changes little, and for a queen neither does a piece.
        let hung = reply.capture().filter(|&role| match role {
            Role::Pawn => at_once >= 1 && spoils.is_only_pawns(),
            _ => at_once >= value(role) - if role == Role::Queen { 3 } else { 1 },
        });
        let (kind, claim, plies) = match (hung, tactic) {
            // A piece whose defender is pinned only seems to hang.
            (Some(role), _) if tactic.is_none_or(|(kind, _)| kind != Pin) => {
                let kind = if role == Role::Pawn { HangsPawn } else { HangsPiece };
                (kind, format!("hangs the {} on {}", role_name(role), reply.to()), exchange)
            }
            (_, Some((kind, _))) => {
                (kind, format!("loses {}", spoils.describe(&tactic::how(tactic, "to"))), gain.plies)
            }
            _ => {
                let is_trade = reply.is_capture() && at_once > 0 && !spoils.is_only_pawns();
                let kind = if is_trade { BadTrade } else { LosesMaterial };
                (kind, format!("loses {}", spoils.describe("")), gain.plies)
            }
        };
        if !self.was_threatened {
            return self.claim(kind, claim, plies);
        }
        let kind =
            if matches!(kind, HangsPawn | BadTrade | LosesMaterial) { IgnoredThreat } else { kind };
        self.claim(kind, format!("ignores a threat, and {claim}"), plies)
    }

    /// A promotion by `side` that decides the game, and does not come in the other line.
    fn promotion(&self, side: Color) -> Option<Cause> {
        let (line, other) = (self.line_for(side), self.line_for(!side));
        let ply =
            line.promotion(side).filter(|&ply| ply < HORIZON && other.promotion(side).is_none())?;
        let is_main_gain =
            (0..=ply).all(|ply| line.won(side, ply.saturating_sub(1)).min(line.won(side, ply)) < 3);
        let ways = [(AllowsPromotion, "lets a pawn"), (MissesMaterial, "misses the chance to")];
        (is_main_gain && self.prospects(side) >= WINNING && !line.is_recapture(ply + 1))
            .then(|| self.say(side, ways, "promote", ply + 1))
    }
}
