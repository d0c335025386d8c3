//! Choosing among the threads' answers.

use std::collections::HashMap;

use crate::search::job::{Job, PvLine, SearchResult};
use crate::search::score::{is_decisive, is_loss};

/// What the most pessimistic thread's vote is worth, in score units.
const LEAST_VOTE: i32 = 12;

/// The result to play by. `results` is in thread order, and must not be empty.
pub fn vote<'a>(job: &Job, results: &'a [SearchResult]) -> &'a SearchResult {
    let main = &results[0];
    // Several lines, or a given depth, are promises that only the main thread keeps.
    if job.multipv > 1 || job.budget.depth.is_some() || job.budget.mate.is_some() {
        return main;
    }
    let finished = |result: &'a SearchResult| Some((result, result.lines.first()?));
    let voters: Vec<(_, &PvLine)> =
        results.iter().filter_map(finished).filter(|(_, line)| line.depth > 0).collect();

    // A proof outweighs any vote: take the fastest win, or else the slowest loss.
    let proofs = voters.iter().rev().filter(|(_, line)| is_decisive(line.score));
    if let Some((result, line)) = proofs.max_by_key(|(_, line)| line.score)
        && (!is_loss(line.score) || voters.iter().all(|(_, line)| is_loss(line.score)))
    {
        return result;
    }

    let hopeful = || voters.iter().filter(|(_, line)| !is_loss(line.score));
    let worst = hopeful().map(|(_, line)| line.score).min().unwrap_or(0);
    let weight = |line: &PvLine| i64::from(line.score - worst + LEAST_VOTE) * i64::from(line.depth);
    let mut votes = HashMap::new();
    for (_, line) in hopeful() {
        *votes.entry(line.pv[0]).or_insert(0) += weight(line);
    }
    // Reversed, so that the main thread wins ties.
    let winner = hopeful().rev().max_by_key(|(_, line)| (votes[&line.pv[0]], line.depth));
    winner.map_or(main, |(result, _)| result)
}
