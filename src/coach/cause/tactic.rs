//! Naming the tactic by which a line wins material. The shape on the board is not enough: the
//! line must go on to take the piece that the shape threatens.

use shakmaty::{Bitboard, Board, Color, Move, Position, Role, Square, attacks};

use super::kind::CauseKind;
use super::material::{Continuation, Gain, value};

/// The tactic that wins `gain` for `side`. Only checks and captures may lead up to it.
pub fn find(line: &Continuation, side: Color, gain: Gain) -> Option<CauseKind> {
    let spoils = line.spoils(side, gain.plies);
    let wins = |ply: usize| {
        line.moves[ply].capture().is_some_and(|role| role != Role::Pawn && spoils.includes(role))
    };
    for strike in (line.first_move_of(side)..gain.plies).step_by(2) {
        if line.won(side, strike) > 1 {
            break;
        }
        if wins(strike) && has_pinned_defender(line, strike) {
            return Some(CauseKind::Pin);
        }
        // One check or trade may come between the threat and the capture.
        let is_delayed = strike + 4 < gain.plies && line.is_forcing(strike + 2);
        let captures = [Some(strike + 2), is_delayed.then_some(strike + 4)].into_iter().flatten();
        let mut captures = captures.filter(|&capture| capture < gain.plies && wins(capture));
        let kind = captures.find_map(|capture| Combination { line, side, strike, capture }.kind());
        if kind.is_some() || !line.is_forcing(strike) {
            return kind;
        }
    }
    None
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
    fn kind(&self) -> Option<CauseKind> {
        let found = [
            (self.is_discovered_attack(), CauseKind::DiscoveredAttack),
            (self.is_fork(), CauseKind::Fork),
            (self.is_skewer(), CauseKind::Skewer),
            (self.is_pin(), CauseKind::Pin),
        ];
        found.into_iter().find_map(|(is_found, kind)| is_found.then_some(kind))
    }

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
        !self.board().pawns().contains(target)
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

    fn is_fork(&self) -> bool {
        let forker = self.striker();
        let attacked = self.board().attacks_from(forker) & self.board().by_color(!self.side);
        let targets: Vec<_> =
            attacked.into_iter().filter(|&it| self.threatens(forker, it)).collect();
        targets.len() > 1 && self.captures(forker) && targets.iter().any(|&it| self.is_captured(it))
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

    fn is_pin(&self) -> bool {
        // In check, it is not the pin that keeps a piece from running.
        if self.line.positions[self.strike + 1].is_check() {
            return false;
        }
        let (striker, reply) = (self.striker(), self.reply());
        x_rays(self.board(), self.side).any(|ray @ XRay { slider, front, rear }| {
            let at_capture = self.line.positions[self.capture].board();
            let holds = x_rays(at_capture, self.side).any(|it| it == ray);
            let falls = self.is_captured(front) && (holds || reply.from() == Some(rear));
            let sells_itself = (reply.from(), reply.to()) == (Some(front), slider)
                && self.line.moves[self.capture].to() == slider
                && self.worth(front) > self.worth(slider);
            let exposes = self.captures(slider) && self.is_captured(rear);
            self.worth(rear) > self.worth(front)
                && self.threatens(slider, rear)
                && self.board().attacks_from(striker).contains(front)
                && (falls || sells_itself || exposes)
        })
    }
}
