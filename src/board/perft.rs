//! Counting move sequences, to test and time the generator.

use super::{Board, Layout, MoveList};
use crate::cpu::{Cpu, Level, SCALAR, dispatch, enter};

/// The number of legal move sequences of `depth` plies.
pub fn perft(level: Level, board: &Board, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => board.count_moves(SCALAR) as u64,
        _ => dispatch!(level, cpu => count(cpu, board, depth)),
    }
}

fn count<C: Cpu>(cpu: C, layout: &Layout, depth: u32) -> u64 {
    enter!(cpu, {
        let mut moves = MoveList::new();
        layout.for_each_move(cpu, |mv| moves.push(mv));
        let mut total = 0;
        if depth == 2 {
            for &mv in &moves {
                total += layout.after(cpu, mv).count_moves(cpu) as u64;
            }
        } else {
            for &mv in &moves {
                total += count(cpu, &layout.after(cpu, mv), depth - 1);
            }
        }
        total
    })
}
