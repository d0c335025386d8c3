use std::fs;

use indicatif::ProgressBar;

use super::games::{GameFile, GameWriter, PlayedGame, ScoredMove};
use super::player::NodePlayer;
use super::referee::{Adjudication, Referee};
use super::samples::{Label, TargetMix, labels, samples_of};
use super::wdl_fit::{Observation, most_likely};
use super::*;
use crate::board::tests::{board, random_games};
use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::eval::{Network, WdlModel};

pub(super) const SILENT: Monitor =
    Monitor { bar: &|_, _| ProgressBar::hidden(), warn: &|text| panic!("{text}") };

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
fn targets_are_for_the_mover() {
    let scores = [Some(400), Some(0), None, None, None, Some(-31_990)];
    let moves = scores.map(|score| ScoredMove { mv: Move::NONE, score }).to_vec();
    let black_to_move = board("4k3/8/8/8/8/8/4P3/4K3 b - - 0 1");
    let game = PlayedGame { start: black_to_move, moves, result: 0, nodes: 0 };
    let percents = |future, lambda| -> Vec<_> {
        let targets = labels(&game, lambda)
            .into_iter()
            .map(|label| Some(label?.target(TargetMix { future, result: 0.0, stretch: 1.0 })));
        targets.map(|target| target.map(|target| (100.0 * target).round() as u8)).collect()
    };
    assert_eq!(percents(0.0, 0.7), [Some(73), Some(50), Some(50), Some(50), None, Some(0)]);
    assert_eq!(percents(1.0, 0.0), [Some(50), Some(0), Some(100), Some(0), None, Some(0)]);
    assert_eq!(percents(1.0, 1.0), [Some(100), Some(0), Some(100), Some(0), None, Some(0)]);
}

#[test]
fn a_result_counts_as_far_as_it_is_a_surprise() {
    let label = Label { score: 200, future: 0, result: 2, white_moves: 1 };
    let percent =
        |stretch| (100.0 * label.target(TargetMix { future: 0.0, result: 0.5, stretch })).round();
    assert_eq!([1.0, 2.0, 10.0].map(percent), [81.0, 76.0, 63.0]);
}

#[test]
fn quiet_moves_and_sacrifices_give_samples() {
    let start = board("1r4k1/P4p2/4p3/8/n7/1B6/5PPP/6K1 w - - 0 1");
    let samples = |(uci, score): (&str, _)| {
        let mv = start.legal_moves(SCALAR).into_iter().find(|mv| mv.to_uci(false) == uci).unwrap();
        let moves = vec![ScoredMove { mv, score: Some(score) }];
        let samples = samples_of(&PlayedGame { start, moves, result: 2, nodes: 0 }, 0.5);
        samples.iter().filter(|sample| sample.board() == Some(start)).count()
    };
    let moves = [("h2h3", 50), ("b3e6", 50), ("h2h3", 31_990), ("b3a4", 50), ("a7a8q", 50)];
    assert_eq!(moves.map(samples), [1, 1, 0, 0, 0]);
}

#[test]
#[ignore = "needs JADOUBE_TEST_DATA"]
fn endings_are_quiet_and_labelled_as_the_tables_say() {
    use shakmaty_syzygy::{Tablebase, Wdl};
    let folder =
        std::path::Path::new(&std::env::var_os("JADOUBE_TEST_DATA").unwrap()).join("syzygy");
    let (mut tables, mut results) = (Tablebase::<shakmaty::Chess>::new(), [0; 3]);
    tables.add_directory(&folder).unwrap();
    for sample in endings::samples(&folder, &Network::embedded(), 300, 1).unwrap() {
        let (board, Label { score, result, .. }) = (sample.board().unwrap(), sample.label);
        let verdict = tables.probe_wdl_after_zeroing(&board.to_position().unwrap()).unwrap();
        let movers = 1 + u8::from(verdict == Wdl::Win) - u8::from(verdict == Wdl::Loss);
        assert_eq!(result, board.turn().fold_wb(movers, 2 - movers));
        assert_eq!(score.clamp(-900, 900), 900 * (i16::from(result) - 1));
        assert!(!board.in_check() && board.occupied().count() <= 4);
        results[usize::from(result)] += 1;
    }
    assert!(results.iter().all(|&count| count > 30), "{results:?}");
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

fn refereed(fen: &str, adjudication: Adjudication, play_out: bool) -> PlayedGame {
    let play = || {
        let player = NodePlayer::new(&Network::embedded(), 2000).unwrap();
        Referee { adjudication, play_out, ..Referee::MATCH }.play(board(fen), &mut [player])
    };
    with_threads(1, play).unwrap().unwrap()
}

#[test]
fn games_are_adjudicated_by_their_settings() {
    let (start, usual) =
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", Adjudication::USUAL);
    let ending = |game: PlayedGame| (game.result, game.moves.len());
    let queen_up = "4k3/pppp4/8/8/8/8/PPPP4/Q2QK3 b - - 0 1";
    let won = Adjudication { win: 300, win_plies: 3, ..usual };
    assert_eq!(ending(refereed(queen_up, won, false)), (2, 3));
    assert!(matches!(ending(refereed(queen_up, won, true)), (2, 4..)));
    let drawn = Adjudication { draw: 600, draw_plies: 2, draw_from: 5, ..usual };
    assert_eq!(ending(refereed(start, drawn, false)), (1, 6));
    let blocked = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1";
    assert_eq!(ending(refereed(blocked, Adjudication { clock: 3, ..usual }, false)), (1, 4));
}

#[test]
fn the_referee_scores_mates_and_draws() {
    let never = Adjudication { win: i32::MAX, clock: 100, ..Adjudication::USUAL };
    let result = |fen| refereed(fen, never, false).result;
    let fens = [
        "8/8/8/4k3/8/8/8/R3K3 w - - 0 1",
        "8/8/8/4k3/q7/8/8/4K3 w - - 0 1",
        "8/8/8/4k3/8/8/8/N3K3 w - - 0 1",
    ];
    assert_eq!(fens.map(result), [2, 0, 1]);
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
