use fearless_simd::Simd;
use shakmaty::{Bitboard, Chess, Color, Position, Role, Square, attacks};

use super::attack_map::{AttackMap, Targets};
use super::eval_info::{Approaches, EvalInfo};
use super::inputs::{ACTIVE, INPUTS, for_each_input};
use super::network::{BUCKETS, HIDDEN_UNIT, OUTPUT_UNIT, RelationNetwork, SCALE, WIDTH};
use super::sets::Sets;
use super::*;
use crate::board::Board;
use crate::board::tests::{any_game, board, random_games};
use crate::cpu::{Cpu, Level, SCALAR, dispatch};
use crate::eval::inputs::output_bucket;
use crate::testing::for_all;

pub fn random_relations() -> RelationWeights {
    let mut dice = fastrand::Rng::with_seed(3);
    let [input_weights, output_weights, output_biases] =
        [(0, 40), (1, 127), (2, 50)].map(|(layer, most)| {
            (0..RelationWeights::lengths(2).unwrap()[layer])
                .map(|_| dice.i16(-most..=most))
                .collect()
        });
    RelationWeights { input_weights, output_weights, output_biases }
}

fn inputs(cpu: impl Cpu, board: &Board, score: i32) -> Vec<usize> {
    let mut inputs = Vec::new();
    for_each_input(cpu, board, score, |input| inputs.push(input));
    inputs
}

/// The squares in `side`'s lane, on the real board.
fn lane(sets: Sets<impl Simd>, side: Color) -> Bitboard {
    side.fold_wb(Bitboard(sets[0]), Bitboard(sets[1]).flip_vertical())
}

/// The men that alone stand between one of `sliders` and one of `targets`.
fn shields(position: &Chess, sliders: Bitboard, targets: Bitboard) -> Bitboard {
    let (board, mut shields) = (position.board(), Bitboard::EMPTY);
    for slider in sliders {
        let rays = attacks::attacks(slider, board.piece_at(slider).unwrap(), Bitboard::EMPTY);
        for target in targets & rays {
            shields.extend((attacks::between(slider, target) & board.occupied()).single_square());
        }
    }
    shields
}

#[test]
fn attacks_and_shields_agree_with_shakmaty() {
    for_all(40, any_game(), |game| {
        for (position, _) in game.turns.iter().step_by(5) {
            let (map, targets) = AttackMap::with_targets(SCALAR, &Board::from_position(position));
            let (board, by) = (position.board(), &map.attacks);
            for side in Color::ALL {
                let mut once = Bitboard::EMPTY;
                let sets = [by.pawn, by.knight, by.bishop, by.rook, by.queen, by.king];
                for (role, found) in Role::ALL.into_iter().zip(sets) {
                    let men = board.by_piece(role.of(side));
                    let expected = men.into_iter().flat_map(|man| board.attacks_from(man));
                    assert_eq!(lane(found, side), expected.collect(), "{role:?}");
                    once |= lane(found, side);
                }
                assert_eq!(lane(map.once, side), once);
                for square in lane(map.twice, side) {
                    assert!(board.attacks_to(square, side, board.occupied()).more_than_one());
                }

                let (sliders, theirs) =
                    (board.sliders() & board.by_color(side), position.board().by_color(!side));
                let to_king = shields(position, sliders, board.kings() & theirs);
                assert_eq!(lane(targets.king_shields, side), to_king);
                let to_queen =
                    shields(position, sliders & !board.queens(), board.queens() & theirs);
                assert_eq!(lane(targets.queen_shields, side), to_queen);
            }
        }
    });
}

#[test]
fn approaches_and_hanging_pieces_agree_with_shakmaty() {
    for_all(40, any_game(), |game| {
        for (position, _) in game.turns.iter().step_by(5) {
            let (info, board) =
                (EvalInfo::new(SCALAR, &Board::from_position(position)), position.board());
            let all = board.occupied();
            let from = |men: Bitboard, role: Role| -> Bitboard {
                men.into_iter()
                    .flat_map(|man| attacks::attacks(man, role.of(Color::White), all))
                    .collect()
            };
            for side in Color::ALL {
                let theirs = board.by_color(!side) & !board.kings();
                let undefended = |&man: &Square| board.attacks_to(man, !side, all).is_empty();
                let loose: Bitboard = theirs.into_iter().filter(undefended).collect();
                let Targets { queen_diagonals, queen_straights, queen_leaps, .. } = info.targets;
                let to_queens = Approaches {
                    diagonal: queen_diagonals,
                    straight: queen_straights,
                    leap: queen_leaps,
                };
                for (found, men) in [
                    (info.to_loose, loose & !board.pawns()),
                    (info.to_loose_pawns, loose & board.pawns()),
                    (to_queens, theirs & board.queens()),
                ] {
                    assert_eq!(
                        [found.diagonal, found.straight, found.leap].map(|it| lane(it, side)),
                        [Role::Bishop, Role::Rook, Role::Knight].map(|role| from(men, role))
                    );
                }
                assert_eq!(lane(info.to_rooks, side), from(theirs & board.rooks(), Role::Bishop));

                let worth = |man| [1, 3, 3, 5, 9, 99][board.role_at(man).unwrap() as usize - 1];
                let hangs = |&man: &Square| {
                    let wins = |attacker| loose.contains(man) || worth(attacker) < worth(man);
                    board.attacks_to(man, side, all).into_iter().any(wins)
                };
                let hanging: Bitboard =
                    (theirs & !board.pawns()).into_iter().filter(hangs).collect();
                assert_eq!(lane(info.hanging, side), hanging);
                let reach = hanging.into_iter().flat_map(|man| board.attacks_from(man));
                assert_eq!(lane(info.hanging_reach, side), reach.collect());
            }
        }
    });
}

#[test]
fn every_instruction_set_gives_what_the_definition_does() {
    let weights = random_relations();
    let network = RelationNetwork::new(&weights);
    let crowded = board("qqqqqqqk/qqqqqqqq/rrrrrrrr/8/8/RRRRRRRR/QQQQQQQQ/KQQQQQQQ w - - 0 1");
    let games = random_games(12);
    let boards = games.iter().flatten().step_by(7).map(|turn| Board::from_position(&turn.0));
    for (board, score) in boards.chain([crowded]).zip((-15_000..).step_by(113)) {
        let active = inputs(SCALAR, &board, score);
        let distinct: std::collections::BTreeSet<_> = active.iter().collect();
        assert!(distinct.len() == ACTIVE && active.iter().all(|&input| input < INPUTS));

        let bucket = output_bucket(board.occupied().count(), BUCKETS);
        let term = |neuron| {
            let sum: i16 = active.iter().map(|it| weights.input_weights[it * WIDTH + neuron]).sum();
            let weight = weights.output_weights[bucket * WIDTH + neuron];
            (f64::from(sum) / f64::from(HIDDEN_UNIT)).clamp(0.0, 1.0).powi(2) * f64::from(weight)
        };
        let expected = (0..WIDTH).map(term).sum::<f64>() * f64::from(SCALE)
            / f64::from(OUTPUT_UNIT)
            + f64::from(weights.output_biases[bucket]);
        for level in Level::available() {
            assert_eq!(dispatch!(level, cpu => inputs(cpu, &board, score)), active, "{level}");
            let found = dispatch!(level, cpu => network.adjustment(cpu, &board, score));
            assert!((f64::from(found) - expected).abs() < 1.0, "{level}");
        }
    }
}
