//! From a rating to the way that it plays.

use shakmaty::{Chess, Position};

use super::calibration::CARE;

pub const MIN_ELO: i32 = 400;
pub const MAX_ELO: i32 = 2900;
/// The ratings that the calibration has people's games for.
pub const PEOPLE: [i32; 2] = [800, 2400];
/// The `Skill Level` that means no limit.
pub const FULL_SKILL: i32 = 20;

pub const PHASES: [&str; 3] = ["Opening", "Middlegame", "Endgame"];
/// The opening is so many moves, and the endgame starts at so many pieces beside kings and pawns.
const OPENING_MOVES: u32 = 10;
const ENDGAME_PIECES: usize = 6;

/// The fields of [`Manner`], with straight lines between the rows. The care follows people's losses,
/// in steps that make each level beat the one below about as often.
#[rustfmt::skip]
const MANNERS: [(i32, [f64; 5]); 8] = [
    // temperature, considered, compared, log2 of nodes, care
    (MIN_ELO, [0.45,  8.0, 8.0,  6.0, -1.90]),
    (800,     [0.17,  6.0, 6.0,  6.0, -1.53]),
    (1000,    [0.15,  6.0, 6.0,  6.3, -1.46]),
    (1400,    [0.12,  6.0, 6.0,  7.0, -1.10]),
    (1800,    [0.12,  6.0, 6.0,  8.0, -0.10]),
    (2100,    [0.12,  6.0, 6.0,  8.5,  1.20]),
    (2400,    [0.12,  8.0, 5.0,  9.5,  2.40]),
    (MAX_ELO, [0.30, 35.0, 2.0, 17.7,  5.00]),
];

/// How a level goes about a move.
#[derive(Clone, Copy, Debug)]
pub struct Manner {
    /// At 1 a move is played as often as its merit says; below, the best ones more often.
    pub temperature: f64,
    /// How many of people's usual moves come to mind. The rest are overlooked.
    pub considered: usize,
    /// How many of those, the best by the search, can be played.
    pub compared: usize,
    /// No new iteration starts after this many nodes.
    pub nodes: u64,
    /// What the search counts for, as an inverse sinh. Below zero, a natural move that fails is the more tempting.
    pub care: f64,
}

impl Manner {
    pub fn at(elo: i32, phase: usize) -> Self {
        let above = MANNERS.partition_point(|row| row.0 < elo).clamp(1, MANNERS.len() - 1);
        let ((low_elo, low), (high_elo, high)) = (MANNERS[above - 1], MANNERS[above]);
        let share = f64::from(elo - low_elo) / f64::from(high_elo - low_elo);
        let [temperature, considered, compared, nodes, care] =
            std::array::from_fn(|field| low[field] + share * (high[field] - low[field]));
        let [considered, compared] = [considered, compared].map(|count| count.round() as usize);
        let (nodes, care) = (nodes.exp2() as u64, care + CARE[phase]);
        Self { temperature, considered, compared, nodes, care }
    }
}

/// The rating of a `Skill Level`, in equal steps; `None` at full strength.
pub fn elo_of_skill(skill: i32) -> Option<i32> {
    (skill < FULL_SKILL).then(|| MIN_ELO + (MAX_ELO - MIN_ELO) * skill / FULL_SKILL)
}

/// An index into [`PHASES`].
pub fn phase(position: &Chess) -> usize {
    let board = position.board();
    let pieces = (board.occupied() ^ board.pawns() ^ board.kings()).count();
    if pieces <= ENDGAME_PIECES {
        2
    } else {
        usize::from(position.fullmoves().get() > OPENING_MOVES)
    }
}
