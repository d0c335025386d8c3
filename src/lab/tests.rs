use std::fs;
use std::sync::Arc;

use indicatif::ProgressBar;

use super::games::{GameFile, GameWriter, PlayedGame, ScoredMove};
use super::player::NodePlayer;
use super::referee::Referee;
use super::samples::{SCALE, Sample, sigmoid};
use super::wdl_fit::{Observation, most_likely};
use super::*;
use crate::board::tests::{board, random_games};
use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::eval::inputs::KingBuckets;
use crate::eval::{Evaluator, Network, Shape, WdlModel, Weights};
use crate::search::Tunables;

const TRAINING: Training = Training { passes: 30, batch: 256, rate: 0.002, decay: 0.01 };

fn boards() -> Vec<Board> {
    random_games(12).iter().flatten().map(|turn| Board::from_position(&turn.0)).collect()
}

fn evaluate(weights: &Weights, boards: &[Board]) -> Vec<i32> {
    let mut evaluator = Evaluator::new(Arc::new(Network::new(weights)));
    let score = |board| {
        evaluator.reset(SCALAR, board);
        evaluator.evaluate(SCALAR, board)
    };
    boards.iter().map(score).collect()
}

fn bucketed(width: usize) -> Shape {
    Shape {
        width,
        king_buckets: KingBuckets(std::array::from_fn(|square| u8::from(square > 7))),
        output_buckets: 8,
    }
}

fn records() -> Vec<PlayedGame> {
    let record = |game: Vec<(shakmaty::Chess, shakmaty::Move)>| {
        let turn = |(ply, (_, mv)): (usize, &(_, _))| ScoredMove {
            mv: Move::from_shakmaty(*mv),
            score: (ply % 3 == 0).then_some(70 - ply as i16),
        };
        let moves = game.iter().enumerate().map(turn).collect();
        PlayedGame { start: Board::from_position(&game[0].0), moves, result: 2, nodes: 1 << 40 }
    };
    random_games(6).into_iter().map(record).collect()
}

#[test]
fn generation_zero_counts_material() {
    let boards =
        [Board::startpos(), board("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR b Kkq - 0 1")];
    let scores = evaluate(&Model::piece_values(), &boards);
    assert!(scores[0].abs() < 40 && (scores[1] - 500).abs() < 70, "{scores:?}");
}

#[test]
fn training_learns_and_the_engine_agrees_with_the_trainer() {
    let boards = boards();
    // Something that piece values know nothing about: how far up the board the mover's king is.
    let target = |board: &Board| {
        0.2 + 0.08 * board.turn().relative_rank(board.king(board.turn()).rank()) as u8 as f32
    };
    let samples: Vec<_> = boards.iter().map(|board| Sample::new(board, target(board))).collect();
    let mut model = Model::grown_from(&Model::piece_values(), bucketed(256));
    let train = || TRAINING.run(&mut model, &mut samples.clone(), &samples, &ProgressBar::hidden());
    let losses = with_threads(2, train).unwrap();
    assert!(losses.after < losses.before / 20.0, "{losses}");

    let played = evaluate(&model.quantised(), &boards)
        .into_iter()
        .map(|score| sigmoid(score as f32 / SCALE));
    let as_played: Vec<_> =
        boards.iter().zip(played).map(|(board, target)| Sample::new(board, target)).collect();
    assert!(model.loss(&as_played) < 2e-4, "{}", model.loss(&as_played));
}

#[test]
fn growing_a_network_keeps_its_scores() {
    let old = Weights::embedded();
    let king_buckets = KingBuckets(std::array::from_fn(|square| square as u8));
    let shape = Shape {
        width: old.shape.width.next_multiple_of(128) + 128,
        king_buckets,
        output_buckets: 32,
    };
    let boards = boards();
    assert_eq!(
        evaluate(&Model::grown_from(&old, shape).quantised(), &boards),
        evaluate(&old, &boards)
    );
}

#[test]
fn targets_are_for_the_mover() {
    let scores = [Some(400), Some(0), None, None, None, Some(-31_990)];
    let moves = scores.map(|score| ScoredMove { mv: Move::NONE, score }).to_vec();
    let black_to_move = board("4k3/8/8/8/8/8/4P3/4K3 b - - 0 1");
    let game = PlayedGame { start: black_to_move, moves, result: 0, nodes: 0 };
    let percents = |future_share, lambda| -> Vec<_> {
        let targets = TargetMix { future_share, lambda }.of_moves(&game).into_iter();
        targets.map(|target| target.map(|target| (100.0 * target).round() as u8)).collect()
    };
    assert_eq!(percents(0.0, 0.7), [Some(73), Some(50), Some(50), Some(50), None, None]);
    assert_eq!(percents(1.0, 0.0), [Some(50), Some(0), Some(100), Some(0), None, None]);
    assert_eq!(percents(1.0, 1.0), [Some(100), Some(0), Some(100), Some(0), None, None]);
}

#[test]
fn a_file_cut_anywhere_keeps_its_whole_games() {
    let (folder, games) = (tempfile::tempdir().unwrap(), records());
    let mut writer = GameWriter::create(folder.path(), 7, 250).unwrap();
    let path = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    let mut ends = Vec::new();
    for game in &games {
        writer.write(game).unwrap();
        ends.push(fs::read(&path).unwrap().len());
    }
    let bytes = fs::read(&path).unwrap();
    for cut in (26..bytes.len()).step_by(37).chain([bytes.len()]) {
        fs::write(&path, &bytes[..cut]).unwrap();
        let mut read = Vec::new();
        GameFile::open(&path).unwrap().read(|game| read.push(game)).unwrap();
        assert_eq!(read, games[..ends.partition_point(|&end| end <= cut)]);
    }
    fs::write(&path, b"[Event \"?\"]").unwrap();
    assert!(GameFile::open(&path).unwrap_err().to_string().ends_with("not a Jadoube game file"));
}

#[test]
fn the_referee_scores_mates_and_draws() {
    let result = |fen| {
        let player = NodePlayer::new(&Network::embedded(), 2000).unwrap();
        let referee = Referee { adjudicate: false, ..Referee::MATCH };
        referee.play(board(fen), &mut [player]).unwrap().result
    };
    let fens = [
        "8/8/8/4k3/8/8/8/R3K3 w - - 0 1",
        "8/8/8/4k3/q7/8/8/4K3 w - - 0 1",
        "8/8/8/4k3/8/8/8/N3K3 w - - 0 1",
    ];
    assert_eq!(with_threads(1, || fens.map(result)).unwrap(), [2, 0, 1]);
}

#[test]
fn equal_players_tie_and_more_nodes_win() {
    let standing = |nodes: [u32; 2]| {
        let contestants = nodes.map(|nodes| Contestant {
            network: Network::embedded(),
            nodes,
            tunables: Tunables::DEFAULT,
        });
        let duel = Duel { contestants, openings: &OpeningSet::default(), seed: 1 };
        with_threads(2, || duel.run(4, &ProgressBar::hidden())).unwrap().unwrap()
    };
    assert_eq!(standing([50, 50]).pairs, [0, 0, 4, 0, 0]);
    assert!(standing([1500, 10]).score() > 0.7);
    assert_eq!(Standing { pairs: [0, 0, 0, 9, 0] }.elo().0.round(), 191.0);
}

#[test]
fn the_loop_resumes_without_playing_its_games_again() {
    let root = tempfile::tempdir().unwrap();
    let recipe = Recipe {
        nodes: 20,
        stride: 3,
        positions: Some(1500),
        growth: 0.2,
        window: 0.5,
        width: None,
        king_buckets: Some(4),
        output_buckets: 8,
        target: TargetMix { future_share: 0.2, lambda: 0.7 },
        training: Training { passes: 1, ..TRAINING },
    };
    let generation = || {
        let folder = Folder::open(root.path()).unwrap();
        let mut cycle = Cycle {
            folder,
            recipe,
            bar: &|_, _| ProgressBar::hidden(),
            warn: &|text| panic!("{text}"),
        };
        let (number, weights) = cycle.resume(None).unwrap();
        with_threads(2, || cycle.advance(number, &weights, &OpeningSet::default()))
            .unwrap()
            .unwrap()
            .0
    };
    let first = generation();
    assert!(first.generation == 1 && first.totals.positions >= 1500);

    // As if it had been killed while training.
    fs::remove_file(Folder::open(root.path()).unwrap().network_path(1)).unwrap();
    let again = generation();
    assert_eq!((again.generation, again.totals), (1, first.totals));

    let second = generation();
    assert!(second.generation == 2 && second.totals.positions >= first.totals.positions + 1500);
}

#[test]
fn a_bad_opening_is_named_by_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "\u{feff}4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\r\n\r\n4k3/8 w - -\r\n").unwrap();
    assert!(OpeningSet::load(file.path()).err().unwrap().to_string().contains("line 3"));
}

#[test]
fn the_fit_finds_the_model_that_made_the_results() {
    let truth = WdlModel { half_won: [260, 150], spread: [60, 110] };
    let mut dice = fastrand::Rng::with_seed(5);
    let observe = |_| {
        let (score, phase, luck) = (dice.i32(-500..500), dice.f64(), dice.f64());
        let points = u8::from(luck < truth.win_chance(score, phase))
            + u8::from(luck < 1.0 - truth.win_chance(-score, phase));
        Observation { score, phase, points }
    };
    let fitted = most_likely(&(0..20_000).map(observe).collect::<Vec<_>>());
    let numbers = |model: WdlModel| [model.half_won, model.spread].concat();
    assert!(
        numbers(fitted).into_iter().zip(numbers(truth)).all(|(a, b)| a.abs_diff(b) < 15),
        "{fitted:?}"
    );
}

#[test]
fn a_file_cut_inside_its_header_gets_a_warning() {
    let root = tempfile::tempdir().unwrap();
    let mut folder = Folder::open(root.path()).unwrap();
    fs::write(folder.games_path().join("on its way.games"), "JADOU").unwrap();
    let (sender, warnings) = crossbeam_channel::unbounded();
    assert!(folder.batches(&|warning| sender.send(warning).unwrap()).unwrap().is_empty());
    assert!(warnings.try_recv().unwrap().contains("on its way.games: it is cut short"));
}

#[test]
fn no_model_is_fitted_to_a_handful_of_games() {
    let contestant =
        Contestant { network: Network::embedded(), nodes: 10, tunables: Tunables::DEFAULT };
    let fit = || fit_wdl(&contestant, &OpeningSet::default(), 2, &ProgressBar::hidden());
    assert!(matches!(with_threads(1, fit).unwrap(), Err(LabError::TooFewWins(_))));
}

#[cfg(feature = "tune")]
#[test]
fn tuning_moves_the_numbers_within_their_ranges_and_leaves_the_clock_alone() {
    let openings = OpeningSet::default();
    let spsa = Spsa { network: Network::embedded(), nodes: 100, openings: &openings };
    let reported = std::sync::Mutex::new(Vec::new());
    let tuned = spsa.run(30, &|pairs, _| reported.lock().unwrap().push(pairs)).unwrap();

    let mut reported = reported.into_inner().unwrap();
    reported.sort_unstable();
    assert_eq!(reported, (1..=30).collect::<Vec<_>>());
    assert!(tuned.iter().any(|(tunable, value)| *value != f64::from(tunable.default)));
    for (tunable, value) in tuned {
        assert!((f64::from(tunable.min)..=f64::from(tunable.max)).contains(&value));
        assert!(!tunable.name.starts_with("time_"));
    }
}
