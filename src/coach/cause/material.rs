//! What a line wins, once the captures are over.

use shakmaty::{Chess, Color, Move, Position, Role, Square};

use crate::rules::words::{list, role_name};
use crate::rules::{fits_move_list, san};

/// Material that changes hands later than this is more the engine's guess than a consequence.
const HORIZON: usize = 10;
/// For how many more plies a gain must last, as far as the line goes.
const LASTS: usize = 6;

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

/// A line of legal moves, with its positions: `moves[i]` is played in `positions[i]`.
pub struct Continuation {
    pub positions: Vec<Chess>,
    pub moves: Vec<Move>,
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
    pub fn new(start: &Chess, moves: impl IntoIterator<Item = Move>) -> Self {
        let moves: Vec<_> = moves.into_iter().collect();
        let mut positions = vec![start.clone()];
        for (ply, &mv) in moves.iter().enumerate() {
            positions.push(positions[ply].clone());
            positions[ply + 1].play_unchecked(mv);
        }
        Self { positions, moves }
    }

    pub fn end(&self) -> &Chess {
        &self.positions[self.moves.len()]
    }

    pub fn san(&self, ply: usize) -> String {
        san(&self.positions[ply], self.moves[ply])
    }

    /// The ply at which `side` first moves.
    pub fn first_move_of(&self, side: Color) -> usize {
        usize::from(self.positions[0].turn() != side)
    }

    /// Whether the move at `ply` checks or captures.
    pub fn is_forcing(&self, ply: usize) -> bool {
        self.moves[ply].is_capture() || self.positions[ply + 1].is_check()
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
        self.lead(side, plies) - self.lead(side, 0)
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

    /// The most that `side` wins soon and keeps.
    pub fn gain(&self, side: Color) -> Option<Gain> {
        let settled = self.settled(side);
        let mut best: Option<Gain> = None;
        for &(plies, _) in settled.iter().filter(|&&(plies, _)| plies <= HORIZON) {
            let points = self.won(side, plies);
            let mut later = settled.iter().filter(|(ply, _)| (plies..=plies + LASTS).contains(ply));
            let lasts = later.all(|&(_, kept)| kept >= (points - 1).max(1));
            // Only a far greater gain is worth a longer story.
            if lasts && points >= best.map_or(1, |best| 2 * best.points + 1) {
                best = Some(Gain { points, plies });
            }
        }
        best.map(|gain| self.without_later_trades(side, gain))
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
        let taken_by = |side| {
            let plies = (0..plies).filter(|&ply| self.positions[ply].turn() == side);
            plies.filter_map(|ply| self.moves[ply].capture()).collect::<Vec<_>>()
        };
        let (mut taken, mut given) = (taken_by(side), taken_by(!side));
        let pairings: [fn(Role, Role) -> bool; 2] = [|a, b| a == b, |a, b| value(a) == value(b)];
        for is_pair in pairings {
            given.retain(|&role| {
                let pair = taken.iter().position(|&other| is_pair(role, other));
                pair.map(|index| taken.remove(index)).is_none()
            });
        }
        Spoils { taken, given }
    }
}

/// The pieces that changed hands.
pub struct Spoils {
    taken: Vec<Role>,
    given: Vec<Role>,
}

impl Spoils {
    /// Whether a piece of this worth is among those taken.
    pub fn includes(&self, role: Role) -> bool {
        self.taken.iter().any(|&taken| value(taken) == value(role))
    }

    pub fn is_only_pawns(&self) -> bool {
        self.taken.iter().all(|&taken| taken == Role::Pawn)
    }

    /// `a rook{how} for two pawns`, or `the exchange{how}`.
    pub fn describe(&self, how: &str) -> String {
        match (&self.taken[..], &self.given[..]) {
            ([Role::Rook], [Role::Knight | Role::Bishop]) => format!("the exchange{how}"),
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
