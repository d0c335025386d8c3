//! What the correction is told of each side.
//!
//! All weights are held to zero equally hard, so a term's size says how much it is expected to matter.

use std::sync::LazyLock;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, File, Role, Square, attacks};

use crate::board::Board;
use crate::cpu::SCALAR;
use crate::eval::relations::{ACTIVE, for_each_input, questions};

/// Each family has so many places.
const FAMILY: usize = 1024;
pub(super) const TERMS: usize = 4 * FAMILY;

/// The men, and how many of each a side starts with.
const MEN: [(Role, f32); 5] = [
    (Role::Pawn, 8.0),
    (Role::Knight, 2.0),
    (Role::Bishop, 2.0),
    (Role::Rook, 2.0),
    (Role::Queen, 1.0),
];

/// Visits each term's owner, number and size.
pub(super) fn for_each_term(board: &Board, mut visit: impl FnMut(Color, usize, f32)) {
    for side in Color::ALL {
        material(board, side, |at, size| visit(side, at, size));
        placement(board, side, |at, size| visit(side, FAMILY + at, size));
        for (at, size) in structure(board, side).into_iter().enumerate() {
            visit(side, 2 * FAMILY + at, size);
        }
    }
    relations(board, |side, at, size| visit(side, 3 * FAMILY + at, size));
}

/// Each kind of man alone, and with each kind of either side's.
fn material(board: &Board, side: Color, mut visit: impl FnMut(usize, f32)) {
    let shares =
        |side| MEN.map(|(role, most)| board.pieces(side, role).count() as f32 / most - 0.5);
    let (ours, theirs) = (shares(side), shares(!side));
    let others = [2.0].iter().chain(&ours).chain(&theirs);
    let pairs = others.flat_map(|other| ours.map(|own| own * other));
    pairs.enumerate().for_each(|(at, product)| visit(at, 0.45 * product));
}

/// Each piece's rank, its file as seen from either king's wing, and its block of four squares.
fn placement(board: &Board, side: Color, mut visit: impl FnMut(usize, f32)) {
    for (number, role) in Role::ALL.into_iter().enumerate() {
        for square in board.pieces(side, role) {
            let rank = side.relative_rank(square.rank()) as usize;
            let [file, other_file] = [side, !side].map(|owner| {
                let is_mirrored = board.king(owner).file() >= File::E;
                square.file() as usize ^ if is_mirrored { 7 } else { 0 }
            });
            for region in [rank, 8 + file, 16 + other_file, 24 + rank / 2 * 4 + file / 2] {
                visit(40 * number + region, 0.02);
            }
        }
    }
}

/// The pawns' shape, the king's shelter, and what makes an ending drawish.
fn structure(board: &Board, side: Color) -> [f32; 14] {
    let (pawns, theirs) = (board.pieces(side, Role::Pawn), board.pieces(!side, Role::Pawn));
    let files = |pawns: Bitboard| pawns.into_iter().fold(0u8, |set, at| set | 1 << at.file() as u8);
    let (own_files, ahead) = (files(pawns), side.fold_wb(8, -8));
    let guarded: Bitboard =
        pawns.into_iter().flat_map(|at| attacks::pawn_attacks(side, at)).collect();
    let beside_king = attacks::king_attacks(board.king(side));
    let [bishops, their_bishops] = [side, !side].map(|owner| board.pieces(owner, Role::Bishop));
    let is_dark = |bishops: Bitboard| bishops.single_square().map(Square::is_dark);
    let bishops_colour = is_dark(bishops).map_or(Bitboard::EMPTY, |is_dark| {
        if is_dark { Bitboard::DARK_SQUARES } else { Bitboard::LIGHT_SQUARES }
    });
    let are_opposite = is_dark(bishops).zip(is_dark(their_bishops)).is_some_and(|(a, b)| a != b);
    let pieces = (board.by_color(side) & !pawns).count() - 1;
    let counts = [
        (pawns.shift(ahead) & theirs).count(),
        (pawns & guarded).count(),
        pawns.count() - own_files.count_ones() as usize,
        (own_files & !files(theirs)).count_ones() as usize,
        (pawns & beside_king).count(),
        (pawns & beside_king.shift(ahead)).count(),
        (pawns & bishops_colour).count(),
    ];
    let facts = [
        pawns.is_empty(),
        pawns.count() <= 1,
        pieces == 0,
        own_files & 0x07 != 0 && own_files & 0xe0 != 0,
        bishops.more_than_one(),
        are_opposite,
        are_opposite && pieces == 1,
    ];
    let sizes = counts.map(|count| 0.04 * count as f32).into_iter();
    let sizes = sizes.chain(facts.map(|holds| 0.25 * f32::from(u8::from(holds))));
    ArrayVec::from_iter(sizes).into_inner().expect("there are so many")
}

/// For each input of the relation network, its question and the sizes of its answer's digits.
static ANSWERS: LazyLock<Vec<(usize, Vec<f32>)>> = LazyLock::new(|| {
    let mut answers = Vec::new();
    for (question, digits) in questions().iter().enumerate() {
        for mut answer in 0..digits.iter().product() {
            let size = |&choices: &usize| {
                let digit = answer % choices;
                answer /= choices;
                0.035 * digit as f32 / (choices as f32).sqrt()
            };
            answers.push((question, digits.iter().rev().map(size).collect()));
        }
    }
    answers
});

/// The relation network's answers: mobility, passed pawns, attacks on the king and the rest.
fn relations(board: &Board, mut visit: impl FnMut(Color, usize, f32)) {
    let mut inputs = ArrayVec::<_, ACTIVE>::new();
    for_each_input(SCALAR, board, 0, |input| inputs.push(&ANSWERS[input]));
    for [white, black] in inputs.as_chunks().0 {
        // The mover and the opponent each have a copy of the question.
        let question = white.0.min(black.0);
        for (side, (_, sizes)) in [(Color::White, white), (Color::Black, black)] {
            let digits = sizes.iter().enumerate().filter(|(_, size)| **size != 0.0);
            digits.for_each(|(digit, &size)| visit(side, sizes.len() * question + digit, size));
        }
    }
}
