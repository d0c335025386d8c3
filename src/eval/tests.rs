use std::sync::Arc;

use proptest::prelude::*;
use shakmaty::{CastlingMode, Position};

use super::inputs::{KingBuckets, View, output_bucket};
use super::relations::tests::random_relations;
use super::relations::{RelationNetwork, RelationWeights};
use super::*;
use crate::board::tests::{any_game, board};
use crate::board::{Board, Move};
use crate::cpu::{Level, SCALAR, dispatch};
use crate::testing::for_all;

/// A network of an awkward width, with every feature of the format in use.
fn random_weights() -> Weights {
    let mut dice = fastrand::Rng::with_seed(2);
    let king_buckets = KingBuckets(std::array::from_fn(|square| (square % 3) as u8));
    let shape = Shape { width: 150, king_buckets, output_buckets: 8 };
    let mut list = |len, most: i16| (0..len).map(|_| dice.i16(-most..=most)).collect();
    Weights {
        shape,
        hidden_unit: 255,
        output_unit: 64,
        scale: 400,
        wdl: WdlModel { half_won: [300, 200], spread: [70, 90] },
        input_weights: list(shape.inputs() * shape.width, 60),
        hidden_biases: list(shape.width, 100),
        output_weights: list(16 * shape.width, 127),
        output_biases: list(8, 5000),
        relations: None,
    }
}

/// The network's definition, with nothing clever in it.
fn plain_evaluation(weights: &Weights, board: &Board) -> f64 {
    let (width, unit) = (weights.shape.width, f64::from(weights.hidden_unit));
    let bucket = output_bucket(board.occupied().count(), weights.shape.output_buckets);
    let mut output = f64::from(weights.output_biases[bucket]) / unit;
    for (half, side) in [board.turn(), !board.turn()].into_iter().enumerate() {
        let view = View::new(&weights.shape.king_buckets, side, board.king(side));
        for neuron in 0..width {
            let input = |square| view.input(board.piece_at(square).unwrap(), square);
            let weight = |square| weights.input_weights[input(square) * width + neuron];
            let sum: i16 = board.occupied().into_iter().map(weight).sum();
            let active = (f64::from(sum + weights.hidden_biases[neuron]) / unit).clamp(0.0, 1.0);
            output += active
                * active
                * f64::from(weights.output_weights[(bucket * 2 + half) * width + neuron]);
        }
    }
    output * f64::from(weights.scale) / f64::from(weights.output_unit)
}

fn fresh_evaluation(network: &Arc<Network>, board: &Board) -> i32 {
    let mut evaluator = Evaluator::new(Arc::clone(network));
    evaluator.reset(SCALAR, board);
    evaluator.evaluate(SCALAR, board)
}

#[test]
fn lazy_updates_equal_the_definition_on_every_instruction_set() {
    let weights = random_weights();
    let network = Arc::new(Network::new(&weights));
    for level in Level::available() {
        let mut evaluator = Evaluator::new(Arc::clone(&network));
        let steps =
            prop::collection::vec((prop::bool::weighted(0.25), prop::bool::weighted(0.2)), 300);
        for_all(24, (any_game(), steps), |(game, steps)| {
            let game = game.turns;
            let boards: Vec<_> = game.iter().map(|turn| Board::from_position(&turn.0)).collect();
            dispatch!(level, cpu => evaluator.reset(cpu, &boards[0]));
            // Wander up and down the game, and look only now and then.
            let mut ply = 0;
            for (goes_back, looks) in steps {
                if ply + 1 == game.len() {
                    break;
                } else if ply > 0 && goes_back {
                    evaluator.pop();
                    ply -= 1;
                } else {
                    evaluator.push(&boards[ply], Move::from_shakmaty(game[ply].1));
                    ply += 1;
                }
                if looks {
                    let score = evaluator.evaluate_on(level, &boards[ply]);
                    assert_eq!(score, fresh_evaluation(&network, &boards[ply]), "{level:?}");
                    assert!(
                        (f64::from(score) - plain_evaluation(&weights, &boards[ply])).abs() < 1.1
                    );
                }
            }
        });
    }
}

#[test]
fn swapping_the_colours_keeps_the_movers_score() {
    let network = Network::embedded();
    for_all(130, any_game(), |game| {
        let (position, _) = game.turns.last().unwrap();
        let setup = position.to_setup(shakmaty::EnPassantMode::Legal).into_mirrored();
        let swapped = setup.position(CastlingMode::Chess960).unwrap();
        let score = |position| fresh_evaluation(&network, &Board::from_position(position));
        assert_eq!(score(position), score(&swapped));
    });
}

#[test]
fn a_file_reads_back_and_any_damage_is_named() {
    let first = random_weights();
    let weights = Weights { relations: Some(random_relations()), ..first.clone() };
    let bytes = weights.encode();
    assert_eq!(Weights::decode(&bytes).unwrap(), weights);
    assert_eq!(Weights::decode(&first.encode()).unwrap(), first);
    assert_eq!([first.encode()[8], bytes[8]], [2, 3], "the oldest version that can hold it");

    let error = |bytes: &[u8]| Weights::decode(bytes).unwrap_err().to_string();
    let changed =
        |index: usize| [&bytes[..index], &[bytes[index] ^ 7], &bytes[index + 1..]].concat();
    assert_eq!(error(b"hello"), "not a Jadoube network");
    assert!(error(&changed(8)).contains("format version 4"));
    for damaged in [&bytes[..9], &bytes[..40], &bytes[..bytes.len() - 1], &changed(1000)] {
        assert!(error(damaged).contains("damaged"));
    }
    assert!(
        error(&Weights { hidden_unit: 0, ..weights.clone() }.encode()).contains("quantisation")
    );
    assert!(error(&Weights { hidden_unit: 999, ..first }.encode()).contains("output weight"));
    let mut overflowing = weights;
    overflowing.relations.as_mut().unwrap().output_weights[5] = 128;
    assert!(error(&overflowing.encode()).contains("output weight"));
}

#[test]
fn relations_change_the_score_and_the_checksum() {
    let first = random_weights();
    let both = Weights { relations: Some(random_relations()), ..first.clone() };
    let [first, both] = [first, both].map(|weights| Arc::new(Network::new(&weights)));
    assert_ne!(first.checksum(), both.checksum());
    let board = Board::startpos();
    let score = fresh_evaluation(&first, &board);
    let adjustment = RelationNetwork::new(&random_relations()).adjustment(SCALAR, &board, score);
    assert_ne!(adjustment, 0);
    assert_eq!(fresh_evaluation(&both, &board), score + adjustment);
}

#[test]
fn the_first_input_set_is_the_second_without_its_last_rows() {
    let (mut short, mut padded) = (random_relations(), random_relations());
    let [kept, ..] = RelationWeights::lengths(1).unwrap();
    short.input_weights.truncate(kept);
    padded.input_weights[kept..].fill(0);
    assert_eq!([short.input_set(), padded.input_set()], [1, 2]);
    let [short, padded] =
        [short, padded].map(|it| Weights { relations: Some(it), ..random_weights() });
    assert_eq!(Weights::decode(&short.encode()).unwrap(), short);
    let score = |it| fresh_evaluation(&Arc::new(Network::new(it)), &Board::startpos());
    assert_eq!(score(&short), score(&padded));
}

#[test]
fn weights_on_either_side_of_a_byte_survive_packing() {
    let awkward = vec![i16::MIN, -129, -128, -127, -1, 0, 127, 128, 0x80 << 1, i16::MAX];
    let mut weights = random_weights();
    for_all(8, prop::collection::vec(prop::sample::select(awkward), 1..2000), |pattern| {
        weights.input_weights.iter_mut().zip(pattern.iter().cycle()).for_each(|(to, &it)| *to = it);
        assert!(Weights::decode(&weights.encode()).unwrap() == weights);
    });
}

#[test]
fn a_file_of_version_1_opens_as_the_same_network() {
    let weights = random_weights();
    let bytes = |numbers: &[i16]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    let mut old: Vec<u8> = [
        b"JADOUBEN".to_vec(),
        bytes(&[1, 1, 150, 8, 255, 64, 400, 300, 200, 70, 90]),
        weights.shape.king_buckets.0.to_vec(),
        bytes(&weights.input_weights),
        bytes(&weights.hidden_biases),
        bytes(&weights.output_weights),
        bytes(&weights.output_biases),
    ]
    .concat();
    old.extend(crc32fast::hash(&old).to_le_bytes());
    assert_eq!(Weights::decode(&old).unwrap(), weights);

    // Saved hash files and games name their network by this checksum.
    let checksum = crc32fast::hash(&bytes(&weights.input_weights))
        ^ crc32fast::hash(&bytes(&weights.output_weights));
    let expected = fresh_evaluation(&Arc::new(Network::new(&weights)), &Board::startpos());
    for contents in [old, weights.encode()] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, contents).unwrap();
        let network = Arc::new(Network::load(file.path()).unwrap());
        assert_eq!(network.checksum(), checksum);
        assert_eq!(fresh_evaluation(&network, &Board::startpos()), expected);
    }
}

#[test]
fn a_hundred_centipawns_wins_half_of_the_games() {
    let model = random_weights().wdl;
    for board in [Board::startpos(), board("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")] {
        let score = model.score(100, &board);
        assert_eq!(model.centipawns(score, &board), 100);
        assert!(model.per_mille(score, &board)[0].abs_diff(500) <= 2);
        for score in (-32_000..32_000).step_by(37) {
            assert_eq!(model.per_mille(score, &board).iter().sum::<u32>(), 1000);
        }
    }
}

#[test]
fn a_bare_king_is_driven_to_a_corner_where_it_can_be_mated() {
    let score = |fen| mop_up_score(&board(fen));
    assert!(score("7k/8/5K2/8/8/8/8/R7 w - - 0 1") > score("8/8/5K2/8/3k4/8/8/R7 w - - 0 1"));
    assert!(score("7k/8/5K2/8/8/8/8/1NB5 w - - 0 1") > score("k7/8/2K5/8/8/8/8/1NB5 w - - 0 1"));
    assert!(score("7k/8/5K2/8/8/8/8/R7 b - - 0 1").unwrap() < 0);
    assert_eq!(score("7k/8/5K2/8/8/8/8/NN6 w - - 0 1"), None);
    assert_eq!(score("7k/7p/5K2/8/8/8/8/R7 w - - 0 1"), None);
}

#[test]
fn a_lone_defender_is_hunted_only_by_a_crushing_lead() {
    let score = |fen| mop_up_score(&board(fen));
    assert!(score("7k/6r1/5K2/8/8/8/8/1Q6 w - - 0 1") > score("8/8/5K2/8/3k4/3r4/8/1Q6 w - - 0 1"));
    assert!(score("7k/6r1/5K2/8/8/8/8/1Q6 b - - 0 1").unwrap() < 0);
    assert_eq!(score("7k/6r1/5K2/8/8/8/8/RB6 w - - 0 1"), None);
}

#[test]
fn a_lead_that_seldom_wins_counts_for_little() {
    for (pieces, is_drawish) in [
        ("7k/8/8/8/8/8/8/1NN3K1", true),
        ("k7/8/8/8/8/8/P7/K1B5", true),
        ("k7/8/8/8/8/8/P7/KB6", false),
        ("7k/8/8/8/8/8/P7/K1B5", false),
        ("k7/8/8/8/8/8/PP6/K1B5", false),
        ("5n1k/8/8/8/8/8/8/KR6", true),
        ("5r1k/8/8/8/8/8/8/KRB5", true),
        ("7k/7p/8/8/8/8/8/KB6", true),
        ("7k/7p/8/8/8/8/8/KR6", false),
        ("5r1k/8/8/8/8/8/8/KQ6", false),
        ("7K/Q7/8/8/8/8/2p5/1k6", true),
        ("7K/Q7/8/8/8/8/3p4/2k5", false),
        ("7K/Q7/8/8/8/8/2p5/5k2", false),
        ("8/Q7/8/8/8/3K4/2p5/1k6", false),
    ] {
        for (turn, score) in [("w", 800), ("b", -800)] {
            let shrunk = shrink_if_drawish(&board(&format!("{pieces} {turn} - - 0 1")), score);
            assert_eq!(shrunk, if is_drawish { score / 16 } else { score }, "{pieces} {turn}");
        }
    }
}
