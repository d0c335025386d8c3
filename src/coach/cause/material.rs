//! What a line wins, once the captures are over.

use std::ops::Range;

use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, Square};

use crate::coach::king::mate_threat;
use crate::rules::words::{list, role_name};
use crate::rules::{Game, fits_move_list, san};

/// Material that changes hands later than this is more the engine's guess than a consequence.
pub const HORIZON: usize = 14;
/// The same for pawns: with a quiet move on the way, and with none.
const PROMPT: [usize; 2] = [4, 6];
/// For how many more plies a gain must last, as far as the line goes.
const LASTS: usize = 8;

/// The worth of a piece in pawns, as players count.
pub fn value(role: Role) -> i32 {
    match role {
        Role::Pawn => 1,
        Role::Knight | Role::Bishop => 3,
        Role::Rook => 5,
        Role::Queen => 9,
        Role::King => 100,
    }
}

/// The SEE of the best capture by the side to move, on `square` or anywhere. Pins count.
pub fn best_capture(position: &Chess, square: Option<Square>) -> i32 {
    if !fits_move_list(position) {
        return 0;
    }
    let mut captures = position.capture_moves();
    if let Some(square) = square {
        captures.retain(|mv| mv.to() == square);
        captures.sort_by_key(|mv| value(mv.role()));
        captures.truncate(1);
    }
    let see = |mv: Move| {
        let mut after = position.clone();
        after.play_unchecked(mv);
        mv.capture().map_or(0, value) - best_capture(&after, Some(mv.to()))
    };
    captures.into_iter().map(see).fold(0, i32::max)
}

/// The men on which the side to move can win so many `points` or more.
pub fn loose_men(position: &Chess, points: i32) -> Bitboard {
    position.them().into_iter().filter(|&it| best_capture(position, Some(it)) >= points).collect()
}

/// A line of legal moves, with its positions: `moves[i]` is played in `positions[i]`.
#[derive(Clone)]
pub struct Continuation {
    /// The game from which it starts.
    pub game: Game,
    pub positions: Vec<Chess>,
    pub moves: Vec<Move>,
    /// What is captured before this ply is not counted as won.
    pub counted_from: usize,
}

/// Material that one side wins and keeps.
#[derive(Clone, Copy)]
pub struct Gain {
    /// In pawns.
    pub points: i32,
    /// The length of the line that wins it.
    pub plies: usize,
}

impl Continuation {
    /// The legal `moves`, as far as a draw by rule.
    pub fn new(start: &Game, moves: &[Move]) -> Self {
        let game = start.as_at(start.plies());
        let mut end = game.clone();
        for &mv in moves {
            if end.push(mv).is_err() || end.claimable_draw().is_some() {
                break;
            }
        }
        let positions = end.positions()[game.plies()..].to_vec();
        Self { game, moves: moves[..positions.len() - 1].to_vec(), positions, counted_from: 0 }
    }

    /// The same line, with `moves` from `ply` on.
    pub fn branch(&self, ply: usize, moves: &[Move]) -> Self {
        let moves = [&self.moves[..ply], moves].concat();
        Self { counted_from: self.counted_from, ..Self::new(&self.game, &moves) }
    }

    pub fn end(&self) -> &Chess {
        &self.positions[self.moves.len()]
    }

    /// Some of the moves, in SAN.
    pub fn spell(&self, plies: Range<usize>) -> String {
        plies.map(|ply| san(&self.positions[ply], self.moves[ply])).collect::<Vec<_>>().join(" ")
    }

    /// The ply at which `side` first moves.
    pub fn first_move_of(&self, side: Color) -> usize {
        usize::from(self.positions[0].turn() != side)
    }

    pub fn is_check(&self, ply: usize) -> bool {
        self.positions[ply + 1].is_check()
    }

    /// Whether there is a move at `ply`, and it takes the piece that has just moved.
    pub fn is_recapture(&self, ply: usize) -> bool {
        self.moves.get(ply).is_some_and(|mv| mv.is_capture() && mv.to() == self.moves[ply - 1].to())
    }

    /// The plies up to the reply to the first move, and the recaptures that follow it.
    pub fn end_of_exchange(&self) -> usize {
        (2..self.moves.len()).find(|&ply| !self.is_recapture(ply)).unwrap_or(self.moves.len())
    }

    /// Whether it ends an even trade of pieces.
    pub fn is_trade(&self, ply: usize) -> bool {
        let taken = |ply: usize| self.moves[ply].capture().map(value);
        ply > 0
            && self.is_recapture(ply)
            && taken(ply) == taken(ply - 1)
            && taken(ply) > Some(1)
            && !self.moves[ply - 1].is_promotion()
    }

    /// Whether the move at `ply` checks or captures.
    pub fn is_forcing(&self, ply: usize) -> bool {
        self.moves[ply].is_capture() || self.is_check(ply)
    }

    /// The pieces that the side that moves at `ply` then threatens to win. None if it checks.
    pub fn attacked_pieces(&self, ply: usize) -> Bitboard {
        let passed = self.positions[ply + 1].clone().swap_turn();
        passed.map_or(Bitboard::EMPTY, |passed| loose_men(&passed, 2))
    }

    /// The first ply at which `side` promotes.
    pub fn promotion(&self, side: Color) -> Option<usize> {
        (0..self.moves.len())
            .find(|&ply| self.moves[ply].is_promotion() && self.positions[ply].turn() == side)
    }

    /// By how much `side` is ahead after so many plies.
    pub fn lead(&self, side: Color, plies: usize) -> i32 {
        let pieces = self.positions[plies].board().iter();
        pieces.map(|(_, it)| if it.color == side { value(it.role) } else { -value(it.role) }).sum()
    }

    /// How much `side` has won in so many plies.
    pub fn won(&self, side: Color, plies: usize) -> i32 {
        self.lead(side, plies) - self.lead(side, self.counted_from.min(plies))
    }

    /// What `side` is sure of at each point where the captures have stopped. The line may break
    /// off in the middle of an exchange, so SEE finishes it.
    fn settled(&self, side: Color) -> Vec<(usize, i32)> {
        let is_calm = |&ply: &usize| {
            let next = self.moves[ply];
            self.positions[ply].turn() == side && !next.is_capture() && !next.is_promotion()
        };
        let last = self.moves.len();
        let pending =
            if self.end().turn() == side { 1 } else { -1 } * best_capture(self.end(), None);
        let calm = (1..last).filter(is_calm).map(|ply| (ply, self.won(side, ply)));
        calm.chain([(last, self.won(side, last) + pending)]).collect()
    }

    /// What `side` is sure of where the captures last stop within so many plies, or first after.
    pub fn kept(&self, side: Color, plies: usize) -> i32 {
        let settled = self.settled(side);
        settled.iter().rfind(|(ply, _)| *ply <= plies).unwrap_or(&settled[0]).1
    }

    /// The most that `side` wins soon and keeps.
    pub fn gain(&self, side: Color) -> Option<Gain> {
        let settled = self.settled(side);
        let lasting = |plies: usize| {
            let points = self.won(side, plies);
            // Past the horizon a winner may give material back by choice.
            let until = (plies + LASTS).min(HORIZON).max(plies + LASTS / 2);
            let mut later = settled.iter().filter(|(ply, _)| (plies..=until).contains(ply));
            let lasts = later.all(|&(_, kept)| kept >= (points - 1).max(1));
            (lasts && points > 0 && plies <= HORIZON).then_some(Gain { points, plies })
        };
        // Only a far greater gain is worth a longer story.
        let greater = |old: Gain, new: Gain| if new.points > 2 * old.points { new } else { old };
        let best = settled.iter().filter_map(|&(plies, _)| lasting(plies)).reduce(greater);
        // A piece that is taken at once is won, however the later captures go.
        let at_once = || lasting(self.end_of_exchange()).filter(|gain| gain.points > 1);
        best.or_else(at_once).map(|gain| self.without_later_trades(side, gain))
    }

    /// The gain, if it is won by force and captures. What falls after much manoeuvring is a symptom.
    pub fn direct_gain(&self, side: Color) -> Option<Gain> {
        let gain = self.gain(side)?;
        let own_plies = (self.first_move_of(side)..gain.plies).step_by(2);
        let last_capture = own_plies.clone().rfind(|&ply| self.moves[ply].is_capture())?;
        let is_quiet = |&ply: &usize| {
            ply < last_capture && !self.is_forcing(ply) && self.attacked_pieces(ply).is_empty()
        };
        let is_by_force = own_plies.clone().all(|ply| self.is_forcing(ply));
        // A piece that is thrown in when nothing attacks it or its king is given up by choice.
        let is_sacrifice = |&ply: &usize| {
            let (mv, position) = (self.moves[ply], &self.positions[ply]);
            ply > 0
                && self.is_recapture(ply + 1)
                && !self.moves[ply - 1].is_promotion()
                && value(mv.role()) > 1 + mv.capture().map_or(0, value)
                && position.clone().swap_turn().is_ok_and(|it| best_capture(&it, mv.from()) == 0)
                && mate_threat(position).is_none()
        };
        if let Some(ply) = (self.first_move_of(!side)..gain.plies).step_by(2).find(is_sacrifice) {
            return self
                .branch(ply, &[])
                .direct_gain(side)
                .filter(|less| less.points < gain.points);
        }
        let spoils = self.spoils(side, gain.plies);
        let promotes = |ply: usize| self.moves[ply].is_promotion() && !self.is_recapture(ply + 1);
        let is_direct = own_plies.filter(is_quiet).count() <= 1
            && (gain.plies <= PROMPT[usize::from(is_by_force)] || !spoils.is_only_pawns())
            && spoils.given.iter().filter(|&&role| role != Role::Pawn).count() <= 1
            && !(0..gain.plies).any(promotes);
        is_direct.then_some(gain)
    }

    fn without_later_trades(&self, side: Color, gain: Gain) -> Gain {
        let holds =
            |ply: usize| self.positions[ply].turn() != side || self.won(side, ply) >= gain.points;
        let is_enough = |&plies: &usize| {
            let is_answered =
                self.positions[plies].turn() != side && self.moves[plies].is_capture();
            self.won(side, plies) == gain.points && !is_answered && (plies..gain.plies).all(holds)
        };
        Gain { plies: (1..gain.plies).find(is_enough).unwrap_or(gain.plies), ..gain }
    }

    /// What `side` wins, or below zero what it loses.
    pub fn net(&self, side: Color) -> i32 {
        let points = |side| self.gain(side).map_or(0, |gain| gain.points);
        points(side) - points(!side)
    }

    /// What `side` has taken and given in so many plies, leaving out even trades.
    pub fn spoils(&self, side: Color, plies: usize) -> Spoils {
        // A pawn that promotes and is taken at once is still a pawn.
        let victim = |ply: usize| {
            let is_new = ply > 0 && self.is_recapture(ply) && self.moves[ply - 1].is_promotion();
            if is_new { Some(Role::Pawn) } else { self.moves[ply].capture() }
        };
        let (mut taken, mut given, mut ply) = (Vec::new(), Vec::new(), self.counted_from);
        while ply < plies {
            let is_even = ply + 1 < plies && self.is_trade(ply + 1);
            let list = if self.positions[ply].turn() == side { &mut taken } else { &mut given };
            list.extend(victim(ply).filter(|_| !is_even));
            ply += 1 + usize::from(is_even);
        }
        let pairings: [fn(Role, Role) -> bool; 2] = [|a, b| a == b, |a, b| value(a) == value(b)];
        for is_pair in pairings {
            given.retain(|&role| {
                let pair = taken.iter().position(|&other| is_pair(role, other));
                pair.map(|index| taken.remove(index)).is_none()
            });
        }
        // Beside a piece, a pawn more is neither sure nor worth a word.
        let worth = |roles: &[Role]| roles.iter().copied().map(value).sum::<i32>();
        let pieces: Vec<_> = taken.iter().copied().filter(|&role| role != Role::Pawn).collect();
        Spoils { taken: if worth(&pieces) > worth(&given) { pieces } else { taken }, given }
    }
}

/// The pieces that changed hands.
pub struct Spoils {
    taken: Vec<Role>,
    given: Vec<Role>,
}

impl Spoils {
    /// Whether the most valuable of those taken is worth as much as `role`.
    pub fn is_the_prize(&self, role: Role) -> bool {
        self.taken.iter().copied().map(value).max() == Some(value(role))
    }

    pub fn is_only_pawns(&self) -> bool {
        self.taken.iter().all(|&taken| taken == Role::Pawn)
    }

    /// `a rook{how} for two pawns`, or `the exchange{how}`.
    pub fn describe(&self, how: &str) -> String {
        match (&self.taken[..], &self.given[..]) {
            ([Role::Rook], [Role::Knight | Role::Bishop]) if !how.starts_with(" that") => {
                format!("the exchange{how}")
            }
            (taken, []) => format!("{}{how}", count(taken)),
            (taken, given) if how.is_empty() => format!("{} for {}", count(taken), count(given)),
            (taken, given) => format!("{}{how}, for {}", count(taken), count(given)),
        }
    }
}

/// `a rook and two pawns`.
fn count(roles: &[Role]) -> String {
    let name = |role: Role| match roles.iter().filter(|&&other| other == role).count() {
        0 => None,
        1 if role == Role::Queen => Some("the queen".to_owned()),
        1 => Some(format!("a {}", role_name(role))),
        2 => Some(format!("two {}s", role_name(role))),
        many => Some(format!("{many} {}s", role_name(role))),
    };
    list(Role::ALL.into_iter().rev().filter_map(name), "and")
}
