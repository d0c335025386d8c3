//! What the relation network learns from: positions as its inputs, with the first network's score.

use std::sync::Arc;

use arrayvec::ArrayVec;
use rayon::prelude::*;

use crate::board::Board;
use crate::cpu::{Cpu, Level, dispatch, enter};
use crate::eval::inputs::output_bucket;
use crate::eval::relations::{ACTIVE, BUCKETS, for_each_input};
use crate::eval::{Evaluator, Network, shrink_if_drawish};
use crate::lab::Result;
use crate::lab::folder::{CountedFile, is_held_out};
use crate::lab::samples::{SCALE, Selection, TargetMix, for_each_sample};

/// Later than this after a capture or pawn move, a score has faded for reasons no network sees.
const MAX_HALFMOVES: u32 = 30;

#[derive(Clone, Copy)]
pub(super) struct Example {
    pub inputs: [u16; ACTIVE],
    /// The score that is to be corrected, as a logit.
    pub logit: f32,
    /// The mover's expected points.
    pub target: f32,
    pub bucket: u8,
    /// The plies since the search that gave the label.
    pub inherited: u8,
}

/// The examples to train on, and those that are held out. `network` has no relations.
pub(super) fn examples_of(
    files: &[CountedFile],
    network: &Arc<Network>,
    mix: TargetMix,
    lambda: f32,
) -> Result<[Vec<Example>; 2]> {
    let read = |counted: &CountedFile| {
        let mut evaluator = Evaluator::new(Arc::clone(network));
        let mut lists = [Vec::new(), Vec::new()];
        counted.file.read(|game| {
            for_each_sample(&game, Selection::Tactical, lambda, |board, label, inherited| {
                let found =
                    dispatch!(Level::current(), cpu => describe(cpu, &mut evaluator, board));
                let example = found.map(|(inputs, score)| Example {
                    inputs,
                    logit: score as f32 / SCALE,
                    target: label.target(mix),
                    bucket: output_bucket(board.occupied().count(), BUCKETS) as u8,
                    inherited: inherited as u8,
                });
                lists[usize::from(is_held_out(&game))].extend(example);
            });
        })?;
        Ok(lists)
    };
    let mut all = [Vec::new(), Vec::new()];
    for lists in files.par_iter().map(read).collect::<Result<Vec<_>>>()? {
        all.iter_mut().zip(lists).for_each(|(all, list)| all.extend(list));
    }
    Ok(all)
}

/// The inputs and the score, unless the search overrules the networks here.
#[inline(always)]
fn describe(
    cpu: impl Cpu,
    evaluator: &mut Evaluator,
    board: &Board,
) -> Option<([u16; ACTIVE], i32)> {
    enter!(cpu, {
        evaluator.reset(cpu, board);
        let score = evaluator.evaluate(cpu, board);
        if board.halfmove_clock() >= MAX_HALFMOVES || shrink_if_drawish(board, score) != score {
            return None;
        }
        let mut inputs = ArrayVec::new();
        for_each_input(cpu.simd(), board, score, |input| inputs.push(input as u16));
        Some((inputs.into_inner().ok()?, score))
    })
}
