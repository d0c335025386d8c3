//! Naming the tactic by which a line wins material. The shape on the board is not enough: the
//! line must go on to take the piece that the shape threatens.

use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square, attacks};

use super::kind::CauseKind::{self, *};
use super::material::{Continuation, Gain, best_capture, loose_men, value};
use crate::coach::king::{after, mate_threat};

type Test = fn(&Combination) -> bool;

/// The tactic that wins `gain` for `side`, and what to call it.
pub fn find(line: &Continuation, side: Color, gain: Gain) -> Option<(CauseKind, &'static str)> {
    let (spoils, first) = (line.spoils(side, gain.plies), line.first_move_of(side));
    if line.promotion(side).is_some_and(|ply| ply < gain.plies) {
        return Some((PassedPawn, "a passed pawn"));
    }
    let wins = |&ply: &usize| line.moves[ply].capture().is_some_and(|it| spoils.is_the_prize(it));
    let captures = (first..gain.plies).step_by(2).filter(wins);
    // Nothing that comes after the material is won has won it.
    let strikes =
        (first..gain.plies).step_by(2).take_while(|&ply| line.won(side, ply) < gain.points.min(2));
    let mut combinations = Vec::new();
    for strike in strikes {
        if wins(&strike) && has_pinned_defender(line, strike) {
            return Some((Pin, "a pin"));
        }
        if wins(&strike) && !line.is_recapture(strike + 1) {
            break;
        }
        let later = captures.clone().filter(|&ply| ply > strike);
        combinations.extend(later.map(|capture| Combination { line, side, strike, capture }));
    }
    let tactics: [(Test, _, _); 9] = [
        (|it| it.is_discovered_attack(), DiscoveredAttack, "a discovered attack"),
        (|it| it.is_fork(), Fork, "a fork"),
        (|it| it.is_skewer(), Skewer, "a skewer"),
        (|it| it.is_pin() || it.draws_shield_away(), Pin, "a pin"),
        (|it| it.is_trap(), TrappedPiece, "trapped"),
        (|it| it.removes_defender(), RemovedDefender, "the removal of a defender"),
        (|it| it.is_in_between(), InBetweenMove, "an in-between move"),
        (|it| it.is_king_attack(), KingAttack, "an attack on the king"),
        (|it| it.is_double_attack(), DoubleAttack, "a double attack"),
    ];
    let is_there = |&(is_it, kind, _): &(Test, _, _)| {
        combinations.iter().any(|it| (it.is_prompt() || kind == TrappedPiece) && is_it(it))
    };
    tactics.into_iter().find(is_there).map(|(_, kind, name)| (kind, name))
}

/// ` to a fork`, or nothing.
pub fn how(tactic: Option<(CauseKind, &str)>, preposition: &str) -> String {
    match tactic {
        None => String::new(),
        Some((TrappedPiece, name)) => format!(" that gets {name}"),
        Some((_, name)) => format!(" {preposition} {name}"),
    }
}

/// Whether the move at `ply` checks or threatens mate.
pub fn threatens_king(line: &Continuation, ply: usize) -> bool {
    line.is_check(ply) || mate_threat(&line.positions[ply + 1]).is_some()
}

/// Whether the mover's piece on `square` can be won where it stands, and wherever it goes.
pub fn is_trapped(position: &Chess, square: Square) -> bool {
    let is_lost = |mv: Move| {
        let taken = after(position, mv).map_or(0, |it| best_capture(&it, Some(mv.to())));
        taken > mv.capture().map_or(0, value)
    };
    let is_attacked = |passed: Chess| best_capture(&passed, Some(square)) > 1;
    position.clone().swap_turn().is_ok_and(is_attacked)
        && position.legal_moves().into_iter().filter(|mv| mv.from() == Some(square)).all(is_lost)
}

/// Whether the capture at `ply` goes unanswered because each defender is pinned.
fn has_pinned_defender(line: &Continuation, ply: usize) -> bool {
    let (after, square) = (&line.positions[ply + 1], line.moves[ply].to());
    let defenders = after.board().attacks_to(square, after.turn(), after.board().occupied());
    let is_vital = |ray: &XRay| {
        let worth = |square| after.board().role_at(square).map_or(0, value);
        worth(ray.rear) > worth(ray.slider).max(value(Role::Rook))
    };
    let pinned =
        x_rays(after.board(), !after.turn()).filter(|ray| ray.slider != square && is_vital(ray));
    let pinned: Bitboard = pinned.map(|ray| ray.front).collect();
    let is_answered = line.moves.get(ply + 1).is_some_and(|reply| reply.to() == square);
    defenders.any() && defenders.is_subset(pinned) && !is_answered
}

/// A slider that attacks one enemy piece, with another behind it.
#[derive(Clone, Copy, PartialEq)]
struct XRay {
    slider: Square,
    front: Square,
    rear: Square,
}

fn x_rays(board: &Board, side: Color) -> impl Iterator<Item = XRay> {
    let enemies = board.by_color(!side);
    (board.sliders() & board.by_color(side)).into_iter().flat_map(move |slider| {
        let seen = board.attacks_from(slider);
        (seen & enemies).into_iter().filter_map(move |front| {
            let occupied = board.occupied().without(front);
            let behind = attacks::attacks(slider, board.piece_at(slider)?, occupied) & !seen;
            Some(XRay { slider, front, rear: (behind & enemies).first()? })
        })
    })
}

/// A move of `side` that may be a tactic, and a later capture that may be its point.
struct Combination<'a> {
    line: &'a Continuation,
    side: Color,
    strike: usize,
    capture: usize,
}

impl Combination<'_> {
    /// The board after the strike.
    fn board(&self) -> &Board {
        self.line.positions[self.strike + 1].board()
    }

    fn striker(&self) -> Square {
        self.line.moves[self.strike].to()
    }

    fn reply(&self) -> Move {
        self.line.moves[self.strike + 1]
    }

    fn worth(&self, square: Square) -> i32 {
        self.board().role_at(square).map_or(0, value)
    }

    /// Whether the piece on `target` has to fear the one on `attacker`.
    fn threatens(&self, attacker: Square, target: Square) -> bool {
        let defenders = self.board().attacks_to(target, !self.side, self.board().occupied());
        let wins_a_pawn = self.line.moves[self.capture].capture() == Some(Role::Pawn);
        (wins_a_pawn || !self.board().pawns().contains(target))
            && (self.worth(target) > self.worth(attacker) || defenders.is_empty())
    }

    /// Whether what stands on `square` after the strike is still there for the capture.
    fn stays(&self, square: Square) -> bool {
        let between = &self.line.moves[self.strike + 1..self.capture];
        between.iter().all(|mv| mv.from() != Some(square) && mv.to() != square)
    }

    fn captures(&self, attacker: Square) -> bool {
        self.line.moves[self.capture].from() == Some(attacker) && self.stays(attacker)
    }

    fn is_captured(&self, target: Square) -> bool {
        self.line.moves[self.capture].to() == target && self.stays(target)
    }

    /// Whether the piece on `target` answers the strike by giving itself up.
    fn sells_itself(&self, target: Square) -> bool {
        let reply = self.reply();
        self.capture == self.strike + 2
            && (reply.from(), reply.to()) == (Some(target), self.line.moves[self.capture].to())
    }

    /// One check or trade may come between the threat and the capture.
    fn is_prompt(&self) -> bool {
        self.capture == self.strike + 2
            || (self.capture == self.strike + 4 && self.line.is_forcing(self.strike + 2))
    }

    /// The piece waits to be taken, or sells itself at the last.
    fn is_trap(&self) -> bool {
        let (taken, last) = (self.line.moves[self.capture].to(), self.line.moves[self.capture - 1]);
        let square = last.from().filter(|_| last.to() == taken).unwrap_or(taken);
        // The best defence would not sell a piece that had anywhere to go.
        let is_cornered = !self.line.is_forcing(self.strike)
            && self.line.attacked_pieces(self.strike) == square.into()
            && self.sells_itself(square);
        is_cornered || is_trapped(&self.line.positions[self.strike + 1], square)
    }

    /// Whether the strike takes a defender of the victim, or makes one leave.
    fn removes_defender(&self) -> bool {
        let target = self.line.moves[self.capture].to();
        let defenders = |ply: usize| {
            let board = self.line.positions[ply].board();
            board.attacks_to(target, !self.side, board.occupied())
        };
        let is_forced = self.line.is_forcing(self.strike)
            || self
                .reply()
                .from()
                .is_some_and(|it| self.board().attacks_from(self.striker()).contains(it));
        let removed =
            Bitboard::from_iter(self.reply().from().filter(|_| is_forced)).with(self.striker());
        self.stays(target)
            && best_capture(&self.line.positions[self.strike], Some(target)) < 2
            && defenders(self.strike).intersects(removed)
            && defenders(self.capture).count() < defenders(self.strike).count()
    }

    /// Whether the strike comes before the recapture of a piece that has just taken something.
    fn is_in_between(&self) -> bool {
        let Some(last) = self.strike.checked_sub(1).map(|ply| self.line.moves[ply]) else {
            return false;
        };
        let recaptures = |mv: &Move| mv.is_capture() && mv.to() == last.to();
        last.is_capture()
            && self.striker() != last.to()
            && self.line.is_forcing(self.strike)
            && recaptures(&self.line.moves[self.capture])
    }

    /// Whether the line opens with a blow at the king, and the victim could not be won without it.
    fn is_king_attack(&self) -> bool {
        let target = self.line.moves[self.capture].to();
        self.strike < 2
            && threatens_king(self.line, self.strike)
            && !(self.stays(target)
                && best_capture(&self.line.positions[self.strike], Some(target)) >= 2)
    }

    /// Whether two men can be won after the strike, where one at most could before it.
    fn is_double_attack(&self) -> bool {
        let Ok(passed) = self.line.positions[self.strike + 1].clone().swap_turn() else {
            return false;
        };
        let (old, new) = (loose_men(&self.line.positions[self.strike], 1), loose_men(&passed, 1));
        new.more_than_one()
            && !old.more_than_one()
            && new.into_iter().any(|it| self.is_captured(it))
    }

    fn is_fork(&self) -> bool {
        let forker = self.striker();
        let attacked = self.board().attacks_from(forker) & self.board().by_color(!self.side);
        let targets: Vec<_> =
            attacked.into_iter().filter(|&it| self.threatens(forker, it)).collect();
        let falls = |it| (self.captures(forker) && self.is_captured(it)) || self.sells_itself(it);
        targets.len() > 1 && targets.into_iter().any(falls)
    }

    fn is_skewer(&self) -> bool {
        x_rays(self.board(), self.side).any(|XRay { slider, front, rear }| {
            (slider, Some(front)) == (self.striker(), self.reply().from())
                && self.worth(front) >= self.worth(rear)
                && self.captures(slider)
                && self.is_captured(rear)
        })
    }

    fn is_discovered_attack(&self) -> bool {
        let Some(vacated) = self.line.moves[self.strike].from() else { return false };
        let (board, striker) = (self.board(), self.striker());
        let sliders = (board.sliders() & board.by_color(self.side)).without(striker);
        sliders.into_iter().any(|slider| {
            let attacked = board.attacks_from(slider) & board.by_color(!self.side);
            attacked.into_iter().any(|target| {
                let is_fleeing =
                    board.kings().contains(target) || self.reply().from() == Some(target);
                attacks::between(slider, target).contains(vacated)
                    && self.threatens(slider, target)
                    && ((self.captures(slider) && self.is_captured(target))
                        || (is_fleeing && self.captures(striker)))
            })
        })
    }

    /// Whether the piece that has to recapture stood between the victim and its captor.
    fn draws_shield_away(&self) -> bool {
        let capture = self.line.moves[self.capture];
        let Some((captor, shield)) = capture.from().zip(self.reply().from()) else { return false };
        self.line.is_recapture(self.strike + 1)
            && self.stays(captor)
            && self.stays(capture.to())
            && attacks::between(captor, capture.to()).contains(shield)
    }

    fn is_pin(&self) -> bool {
        // In check, it is not the pin that keeps a piece from running.
        if self.line.positions[self.strike + 1].is_check() {
            return false;
        }
        let (striker, reply) = (self.striker(), self.reply());
        x_rays(self.board(), self.side).any(|ray @ XRay { slider, front, rear }| {
            let at_capture = self.line.positions[self.capture].board();
            let holds = x_rays(at_capture, self.side).any(|it| it == ray);
            let is_too_late =
                reply.from() == Some(rear) || attacks::between(front, rear).contains(reply.to());
            let falls = self.is_captured(front) && (holds || is_too_late);
            let sells_itself = self.sells_itself(front)
                && reply.to() == slider
                && self.worth(front) > self.worth(slider);
            let exposes = self.captures(slider) && self.is_captured(rear);
            self.worth(rear) > self.worth(front)
                && self.threatens(slider, rear)
                && self.board().attacks_from(striker).contains(front)
                && (falls || sells_itself || exposes)
        })
    }
}
