//! Samples of endings whose result a tablebase knows. Self-play seldom reaches them, and a short
//! search misjudges them.

use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;
use shakmaty::{CastlingMode, Chess, Color, Position, Role, Setup, Square};

use super::dice::scramble;
use super::samples::{Label, Sample};
use super::{LabError, Result};
use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::eval::{Evaluator, Network, bare_king_score};
use crate::tablebase::{Tablebase, Wdl};

/// The least score of a won ending. Above it the network's own stands, as it knows what progress is.
const LEAST_WIN: i32 = 900;
/// Endings with pawns are the hardest, and the most common in games.
const ROLES: [Role; 7] =
    [Role::Pawn, Role::Pawn, Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen];
/// So many positions in a row that the tables do not know mean that there are no tables to speak of.
const MAX_TRIES: usize = 1000;

/// So many random quiet positions with 3 or 4 men, labelled by the Syzygy tables in `folder`.
pub fn samples(
    folder: &Path,
    network: &Arc<Network>,
    count: usize,
    seed: u64,
) -> Result<Vec<Sample>> {
    let tables = Tablebase::open(&[folder.into()]);
    let sample = |evaluator: &mut Evaluator, number: usize| {
        let mut dice = Rng::with_seed(scramble(seed.wrapping_add(number as u64)));
        (0..MAX_TRIES).find_map(|_| labelled(&quiet_ending(&mut dice)?, &tables, evaluator))
    };
    let samples: Option<_> = (0..count)
        .into_par_iter()
        .map_init(|| Evaluator::new(Arc::clone(network)), sample)
        .collect();
    samples.ok_or_else(|| LabError::at(folder)("it has no Syzygy tables for 3 or 4 men"))
}

/// A random placement, if it is one that the network could be asked about.
fn quiet_ending(dice: &mut Rng) -> Option<Board> {
    let mut setup = Setup { turn: Color::from_white(dice.bool()), ..Setup::empty() };
    let side = Color::from_white(dice.bool());
    let mut men = vec![side.king(), (!side).king(), dice.choice(ROLES)?.of(side)];
    // Mostly a man for each side; or else one alone, or both for the same side.
    let owner = [Some(!side), Some(!side), Some(!side), Some(side), None][dice.usize(..5)];
    men.extend(owner.zip(dice.choice(ROLES)).map(|(owner, role)| role.of(owner)));
    for man in men {
        setup.board.set_piece_at(Square::new(dice.u32(..64)), man);
    }
    let position: Chess = setup.position(CastlingMode::Standard).ok()?;
    let board = Board::from_position(&position);
    let wins_a_man = |mv| board.see_at_least(SCALAR, Move::from_shakmaty(mv), 1);
    let is_quiet = !position.is_check() && !position.capture_moves().into_iter().any(wins_a_man);
    (is_quiet && !position.is_game_over() && bare_king_score(&board).is_none()).then_some(board)
}

fn labelled(board: &Board, tables: &Tablebase, evaluator: &mut Evaluator) -> Option<Sample> {
    let verdict = tables.probe_wdl(board)?;
    evaluator.reset(SCALAR, board);
    let own = evaluator.evaluate(SCALAR, board);
    let movers = match verdict {
        Wdl::Win => own.max(LEAST_WIN),
        Wdl::Loss => own.min(-LEAST_WIN),
        _ => 0,
    };
    Some(Sample::new(board, Label::of_score(board.turn(), movers)))
}
