//! `go mate N` for a small N, where the prover can look at everything.

use super::root::{FIFTY_MOVES, Root};
use crate::search::prover::Prover;
use crate::search::score::MATE;
use crate::search::{Bound, Job, PvLine, TimeLimits};

/// A longer mate is found sooner by the normal search.
const LONGEST: u32 = 4;
const TABLE_BYTES: usize = 16 << 20;
/// How deep the normal search looks for a move when there is no mate, and no other limit.
const FALLBACK_DEPTH: u32 = 10;

/// The mate that the job asks for, if it is short and proved, and the nodes spent on looking.
/// Otherwise the job is left with the limits for a normal search.
pub fn prove(job: &mut Job, root: &Root, infinite: bool) -> (Option<PvLine>, u64) {
    let budget = job.budget;
    let Some(moves) = budget.mate.filter(|&moves| moves <= LONGEST) else { return (None, 0) };
    let moves = budget.depth.map_or(moves, |depth| moves.min(depth.div_ceil(2)));

    // The normal search may need the other half.
    let time = budget.time.soft.or(budget.time.hard).map(|time| time / 2);
    let must_stop = |nodes| {
        let late = job.control.time_on_clock().zip(time).is_some_and(|(spent, time)| spent >= time);
        late || job.control.is_stopped() || budget.nodes.is_some_and(|most| nodes >= most / 2)
    };
    let candidates: Vec<_> = job.candidates.iter().map(|candidate| candidate.mv).collect();
    let (pv, nodes) = Prover::new(TABLE_BYTES, &must_stop).map_or((None, 0), |mut prover| {
        (prover.first_mate(&root.board, &candidates, moves as u8).ok().flatten(), prover.nodes())
    });

    job.budget.nodes = budget.nodes.map(|most| most.saturating_sub(nodes));
    let counted = budget.depth.is_some() || budget.nodes.is_some();
    if !infinite && !counted && budget.time == TimeLimits::default() {
        job.budget.depth = Some(FALLBACK_DEPTH);
    }
    // The prover ignores the move counter and earlier positions, but a game does not.
    let in_time = |pv: &Vec<_>| root.board.halfmove_clock() + pv.len() as u32 <= FIFTY_MOVES;
    let pv = pv.filter(|pv| in_time(pv) && root.playable(pv).len() == pv.len());
    let line = pv.map(|pv| {
        let plies = pv.len() as u32;
        PvLine {
            depth: plies,
            seldepth: plies,
            score: MATE - plies as i32,
            bound: Bound::Exact,
            pv,
        }
    });
    (line, nodes)
}
