//! The two loops that the network spends its time in. All arithmetic wraps, so every instruction
//! set gives the same result whatever order it adds in.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use crate::cpu::Cpu;

/// Rows of neurons are padded to whole blocks, so that loops over a block unroll.
pub const BLOCK: usize = 128;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK]);

type Lanes<C> = <<C as Cpu>::Simd as Simd>::i16s;
type WideLanes<C> = <<C as Cpu>::Simd as Simd>::i32s;

#[inline(always)]
fn load<C: Cpu>(cpu: C, block: &Block, vector: usize) -> Lanes<C> {
    let lanes = Lanes::<C>::LEN;
    Lanes::<C>::from_slice(cpu.simd(), &block.0[vector * lanes..][..lanes])
}

/// Sets `target` to `source` plus the `added` rows minus the `removed`, in one pass.
#[inline(always)]
pub fn combine<C: Cpu, const ADDED: usize, const REMOVED: usize>(
    cpu: C,
    target: &mut [Block],
    source: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    let lanes = Lanes::<C>::LEN;
    for (index, block) in target.iter_mut().enumerate() {
        for vector in 0..BLOCK / lanes {
            let mut sum = load(cpu, &source[index], vector);
            for row in added {
                sum += load(cpu, &row[index], vector);
            }
            for row in removed {
                sum -= load(cpu, &row[index], vector);
            }
            sum.store_slice(&mut block.0[vector * lanes..][..lanes]);
        }
    }
}

/// Adds and removes any number of rows, then writes the result to both `sums` and `copy`. Each
/// block stays in registers meanwhile.
#[inline(always)]
pub fn combine_many<C: Cpu>(
    cpu: C,
    sums: &mut [Block],
    copy: &mut [Block],
    added: &[&[Block]],
    removed: &[&[Block]],
) {
    let lanes = Lanes::<C>::LEN;
    for (index, (sum, copy)) in sums.iter_mut().zip(copy).enumerate() {
        let mut block = *sum;
        for (rows, sign) in [(added, true), (removed, false)] {
            for row in rows {
                for vector in 0..BLOCK / lanes {
                    let (old, weights) =
                        (load(cpu, &block, vector), load(cpu, &row[index], vector));
                    let new = if sign { old + weights } else { old - weights };
                    new.store_slice(&mut block.0[vector * lanes..][..lanes]);
                }
            }
        }
        (*sum, *copy) = (block, block);
    }
}

/// The sum over both sides' `neurons` of weight times SCReLU: the square of the neuron
/// clipped to `0..=unit`.
#[inline(always)]
pub fn screlu_dot<C: Cpu>(
    cpu: C,
    neurons: [&[Block]; 2],
    weights: [&[Block]; 2],
    unit: i16,
) -> i32 {
    let (zero, unit) = (Lanes::<C>::splat(cpu.simd(), 0), Lanes::<C>::splat(cpu.simd(), unit));
    let mut sums = [WideLanes::<C>::splat(cpu.simd(), 0); 2];
    for index in 0..neurons[0].len() {
        for vector in 0..BLOCK / Lanes::<C>::LEN {
            for side in 0..2 {
                let clipped = load(cpu, &neurons[side][index], vector).max(zero).min(unit);
                // Neuron times weight fits 16 bits, where the square would not.
                let weighted = clipped * load(cpu, &weights[side][index], vector);
                sums[side] += weighted.pairwise_dot_product(clipped);
            }
        }
    }
    (sums[0] + sums[1]).reduce_sum()
}
