use std::fs;
use std::sync::Mutex;

use indicatif::ProgressBar;

use super::duel::Standing;
use super::games::{GameFile, GameWriter, PlayedGame, ScoredMove};
use super::player::NodePlayer;
use super::referee::{Adjudication, Referee};
use super::samples::{Selection, for_each_sample, labels};
use super::wdl_fit::{Observation, most_likely};
use super::*;
use crate::board::tests::{board, random_games};
use crate::board::{Board, Move};
use crate::cpu::SCALAR;
use crate::eval::{Network, WdlModel, Weights};

pub(super) const SILENT: Monitor =
    Monitor { bar: &|_, _| ProgressBar::hidden(), warn: &|text| panic!("{text}") };

/// What `work` gives, and its warnings.
pub(super) fn with_warnings<T: Send>(work: impl FnOnce(Monitor) -> T + Send) -> (T, Vec<String>) {
    let warnings = Mutex::new(Vec::new());
    let monitor = Monitor { warn: &|text| warnings.lock().unwrap().push(text), ..SILENT };
    let result = with_threads(1, || work(monitor)).unwrap();
    (result, warnings.into_inner().unwrap())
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
fn targets_are_for_the_mover() {
    let scores = [Some(400), Some(0), None, None, None, Some(-31_990)];
    let moves = scores.map(|score| ScoredMove { mv: Move::NONE, score }).to_vec();
    let black_to_move = board("4k3/8/8/8/8/8/4P3/4K3 b - - 0 1");
    let game = PlayedGame { start: black_to_move, moves, result: 0, nodes: 0 };
    let percents = |future, lambda| -> Vec<_> {
        let targets = labels(&game, lambda)
            .into_iter()
            .map(|label| Some(label?.target(TargetMix { future, result: 0.0 })));
        targets.map(|target| target.map(|target| (100.0 * target).round() as u8)).collect()
    };
    assert_eq!(percents(0.0, 0.7), [Some(73), Some(50), Some(50), Some(50), None, Some(0)]);
    assert_eq!(percents(1.0, 0.0), [Some(50), Some(0), Some(100), Some(0), None, Some(0)]);
    assert_eq!(percents(1.0, 1.0), [Some(100), Some(0), Some(100), Some(0), None, Some(0)]);
}

#[test]
fn only_relations_learn_from_sacrifices_and_mates() {
    let start = board("6k1/5p2/4p3/8/n7/1B6/5PPP/6K1 w - - 0 1");
    let chosen = |uci: &str, score| {
        let mv = start.legal_moves(SCALAR).into_iter().find(|mv| mv.to_uci(false) == uci).unwrap();
        let moves = vec![ScoredMove { mv, score: Some(score) }];
        let game = PlayedGame { start, moves, result: 2, nodes: 0 };
        [Selection::Quiet, Selection::Tactical].map(|selection| {
            let mut count = 0;
            for_each_sample(&game, selection, 0.5, |_, _, _| count += 1);
            count
        })
    };
    assert_eq!(chosen("h2h3", 50), [1, 1]);
    assert_eq!(chosen("h2h3", 31_990), [0, 1]);
    assert_eq!(chosen("b3e6", 50), [0, 1]);
    assert_eq!(chosen("b3a4", 50), [0, 0]);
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
fn equal_players_tie_and_more_nodes_win() {
    let standing = |nodes: [u32; 2]| {
        let contestants = nodes.map(|nodes| Contestant::new(&Weights::embedded(), nodes));
        let run = || Duel::new(contestants, &OpeningSet::default(), 1).run(8, SILENT);
        with_threads(2, run).unwrap().unwrap()
    };
    assert_eq!(standing([50, 50]).pairs, [0, 0, 4, 0, 0]);
    assert!(standing([1500, 10]).score() > 0.7);
    assert_eq!(Standing { pairs: [0, 0, 0, 9, 0] }.elo().0.round(), 191.0);
}

#[test]
fn the_loop_resumes_without_playing_its_games_again() {
    let root = tempfile::tempdir().unwrap();
    let objective = Objective { mix: TargetMix { future: 0.2, result: 0.0 }, huber: 0.05 };
    let settings = CycleSettings {
        nodes: 20,
        stride: 3,
        positions: Some(1500),
        growth: 0.2,
        window: 0.5,
        width: None,
        king_buckets: Some(4),
        output_buckets: 8,
        lambda: 0.7,
        passes: 1,
        training: Training {
            objective,
            batch: 256,
            rate: 0.002,
            decay: 0.01,
            settle: 0.1,
            seed: 0,
        },
    };
    let generation = || {
        // So few games may have none that is held out.
        let monitor = Monitor { warn: &|text| assert!(text.contains("hold any out")), ..SILENT };
        let mut cycle = Cycle { folder: Folder::open(root.path()).unwrap(), settings, monitor };
        let (number, mut weights) = cycle.resume(None).unwrap();
        with_threads(2, || cycle.advance(number, &mut weights, &OpeningSet::default()))
            .unwrap()
            .unwrap()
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
fn relations_learn_what_piece_values_miss_and_go_on_from_there() {
    let root = tempfile::tempdir().unwrap();
    let mut folder = Folder::open(root.path()).unwrap();
    let mix = TargetMix { future: 0.3, result: 0.0 };
    let training =
        RelationTraining { mix, lambda: 0.5, passes: 6, rate: 0.005, decay: 0.25, gain: 1.0 };
    let first = networks::piece_values();
    assert!(matches!(training.run(first.clone(), &mut folder, SILENT), Err(LabError::NoGames)));

    let (teacher, openings) = (Network::embedded(), OpeningSet::default());
    let play = SelfPlay { seed: 1, ..SelfPlay::new(teacher, 1, 3, &openings) };
    let games = folder.games_path();
    with_threads(2, || play.store(&games, 25_000, SILENT)).unwrap().unwrap();
    let (both, losses) = training.run(first.clone(), &mut folder, SILENT).unwrap();
    assert!(losses.after < 0.9 * losses.before, "{losses}");
    assert_eq!(Weights { relations: None, ..both.clone() }, first);

    let (_, later) =
        RelationTraining { passes: 1, ..training }.run(both, &mut folder, SILENT).unwrap();
    assert!(later.before < (losses.before + losses.after) / 2.0, "{losses}; {later}");
}

#[test]
fn a_bad_opening_is_named_by_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "\u{feff}4k3/8/8/8/8/8/4P3/4K3 w - - 0 1\r\n\r\n4k3/8 w - -\r\n").unwrap();
    assert!(OpeningSet::load(file.path(), None).err().unwrap().to_string().contains("line 3"));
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
    assert!(folder.game_files(&|warning| sender.send(warning).unwrap()).unwrap().is_empty());
    assert!(warnings.try_recv().unwrap().contains("on its way.games: it is cut short"));
}

#[test]
fn no_model_is_fitted_to_a_handful_of_games() {
    let file = tempfile::NamedTempFile::new().unwrap();
    save_network(file.path(), &networks::piece_values()).unwrap();
    let fit = || fit_wdl(file.path(), &OpeningSet::default(), 2, 10, SILENT);
    assert!(matches!(with_threads(1, fit).unwrap(), Err(LabError::TooFewWins(_))));
}

#[test]
fn openings_read_alike_in_utf16_and_under_gzip() {
    use std::io::Write;
    let text = "\u{feff}# Réti\r\n4k3/8/8/8/8/8/4P3/4K3 w - - id \"a\";\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&utf16).unwrap();
    for bytes in [text.into(), utf16, gzip.finish().unwrap()] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        let openings = OpeningSet::load(file.path(), None).unwrap();
        assert_eq!(openings.positions(), [board("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1")]);
    }
}
