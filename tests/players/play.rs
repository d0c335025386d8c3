//! Piped games. The engine's replies are forced or do not matter, so any network will do.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use jadoube::Game;

use crate::assert_says;
use crate::common::{jadoube, run, run_command};
use crate::dead::WALL;

pub const BACK_RANK: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";
/// Each round of checks gets forced replies, and returns to this position.
const PERPETUAL: &str = "6k1/6p1/8/7Q/8/1q6/rr4PP/7K w - - 0 1";
const ROUND: &str = "Qe8\nQh5\n";

pub struct Played {
    pub screen: String,
    pub pgn: String,
}

impl Played {
    /// Asserts the result in its tag and after the moves, and the `Termination` tag.
    #[track_caller]
    pub fn ends(&self, result: &str, termination: &str, words: &str) -> &Self {
        let tags = [format!("[Result \"{result}\"]"), format!("[Termination \"{termination}\"]")];
        assert_says(&self.pgn, &[&tags[0], &tags[1]]);
        assert_eq!(self.pgn.split_whitespace().last(), Some(result), "{}", self.pgn);
        assert_says(&self.screen, &[words]);
        self
    }

    /// The moves of the record, as an independent reader finds them.
    pub fn moves(&self) -> Vec<String> {
        struct Moves;
        impl pgn_reader::Visitor for Moves {
            type Tags = ();
            type Movetext = Vec<String>;
            type Output = Vec<String>;
            fn begin_tags(&mut self) -> Flow<()> {
                Flow::Continue(())
            }
            fn begin_movetext(&mut self, (): ()) -> Flow<Vec<String>> {
                Flow::Continue(Vec::new())
            }
            fn san(&mut self, moves: &mut Vec<String>, san: pgn_reader::SanPlus) -> Flow<()> {
                moves.push(san.to_string());
                Flow::Continue(())
            }
            fn end_game(&mut self, moves: Vec<String>) -> Vec<String> {
                moves
            }
        }
        type Flow<T> = std::ops::ControlFlow<Vec<String>, T>;
        pgn_reader::Reader::new(self.pgn.as_bytes()).read_game(&mut Moves).unwrap().unwrap()
    }
}

pub fn play(args: &[&str], input: &str) -> Played {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn");
    let ran =
        run_command(jadoube().args(["play", "--depth", "3", "--pgn"]).arg(&path).args(args), input);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    assert!(ran.stdout.is_ascii() || !input.is_ascii(), "piped output is plain");
    assert!(!ran.stdout.contains('\x1b'), "piped output is plain");
    Played { screen: ran.stdout, pgn: fs::read_to_string(path).unwrap_or_default() }
}

#[test]
fn either_side_can_give_mate() {
    let won = play(&["--fen", BACK_RANK], "♖a8\n");
    assert_eq!(won.ends("1-0", "normal", "White wins by checkmate. 1-0").moves(), ["Ra8#"]);
    assert_says(&won.pgn, &["[White \"Player\"]", "[SetUp \"1\"]", BACK_RANK]);
    let lost = play(&["--fen", "r5k1/8/8/8/8/8/5PPP/6K1 b", "--color", "white"], "");
    assert_eq!(lost.ends("0-1", "normal", "Black wins by checkmate").moves(), ["Ra1#"]);
}

#[test]
fn automatic_draws_end_the_game() {
    for (fen, input, words) in [
        ("7k/8/8/8/8/8/8/K4Q2 w", "Qf7", "stalemate"),
        ("7k/8/8/8/8/8/1r6/K7 w", "Kxb2", "insufficient material"),
        ("7k/8/8/8/8/8/8/KR6 w - - 149 99", "Rb2", "the 75-move rule"),
        (WALL, "", "a dead position"),
        ("4k3/8/8/p1p1p1p1/P1P1P1n1/7P/8/4K3 w", "hxg4", "a dead position"),
        (PERPETUAL, &ROUND.repeat(4), "fivefold repetition"),
    ] {
        play(&["--fen", fen], input).ends("1/2-1/2", "normal", &format!("Draw by {words}"));
    }
}

#[test]
fn draws_are_claimed_now_or_with_a_move() {
    let claims = |fen, input: &str, words| {
        play(&["--fen", fen], input).ends("1/2-1/2", "normal", words).moves().len()
    };
    assert_eq!(claims(PERPETUAL, &(ROUND.repeat(2) + "draw"), "claimed by threefold"), 8);
    assert_eq!(claims("7k/8/8/8/8/8/8/KR6 w - - 100 99", "draw", "claimed by the 50-move"), 0);
    assert_eq!(claims("7k/8/8/8/8/8/8/KR6 w - - 99 99", "draw Rb2", "claimed by the 50-move"), 1);
}

#[test]
fn an_offer_is_taken_by_the_loser_and_declined_by_the_winner() {
    let rook = "8/8/8/3k4/8/8/8/KR6";
    let offer = |turn, input| play(&["--fen", &format!("{rook} {turn}")], input);
    offer("w", "Rb2\ndraw").ends("1/2-1/2", "normal", "Draw by agreement");
    offer("b", "Ke5\ndraw").ends("*", "unterminated", "declines");
    offer("w", "draw\ndraw Rb2").ends("*", "unterminated", "only after both players have moved");
    play(&["--fen", BACK_RANK], "draw Ra8").ends("1-0", "normal", "checkmate");
}

#[test]
fn resigning_loses_unless_the_engine_cannot_mate() {
    play(&[], "e4\nresign").ends("0-1", "normal", "White resigns. Black wins.");
    play(&["--colour", "black"], "resign").ends("1-0", "normal", "Black resigns");
    // In the second the only move takes the queen, and in the third the bishops are walled in.
    let walled = "2b1k1b1/8/3B4/1p1p1p1p/1P1P1P1P/8/8/4K3 w";
    for fen in ["7k/8/8/8/8/8/8/KR6 w", "k7/8/8/8/8/P7/6q1/7K w", walled] {
        play(&["--fen", fen], "resign").ends("1/2-1/2", "normal", "cannot mate");
    }
}

#[test]
fn an_illegal_move_is_explained_and_asked_again() {
    let played = play(&[], "Bc4\nxyzzy\n\nmoves z9\ntouch e2\nng1-f3\r\n");
    assert_says(
        &played.screen,
        &["blocked on e2", "neither a move nor", "not a square", "--touch-move"],
    );
    let moves = played.ends("*", "unterminated", "unfinished").moves();
    assert_eq!((moves[0].as_str(), moves.len()), ("Nf3", 2));
}

#[test]
fn commands_answer_without_moving() {
    let played = play(
        &["--fen", BACK_RANK, "--elo", "400"],
        "help\nhint\nmoves g1\nmoves f7\nfen\nflip\nundo\nresign\nRa8",
    );
    assert_says(
        &played.screen,
        &["resign ", "Hint: Ra8#", "Kf1, Kf2, Kg2, Kh1 or Kh2\n", "not yours"],
    );
    assert_says(&played.screen, &[BACK_RANK, "a  b  c  d", "h  g  f  e", "no move to take back"]);
    assert_says(&played.pgn, &["[BlackElo \"400\"]"]);
    assert!(played.moves().is_empty());
}

#[test]
fn undo_takes_back_a_move_and_its_reply() {
    let played = play(&["--clock", "90+30"], "e4\nundo\nfen\nd4\n");
    assert_says(&played.screen, &[&Game::new().fen(), "[.]"]);
    let moves = played.moves();
    assert_eq!((moves[0].as_str(), moves.len()), ("d4", 2));
    assert_says(&played.pgn, &["[TimeControl \"5400+30\"]"]);
    assert_eq!(played.pgn.matches("{[%clk 1:").count(), 2);
}

#[test]
fn chess960_starts_from_a_shuffled_position_and_castles_its_own_way() {
    assert_says(&play(&["--chess960"], "resign").pgn, &["[Variant \"Chess960\"]", "[FEN \""]);
    let played = play(&["--chess960", "--fen", "k7/8/8/8/8/8/8/1K5R w K"], "b1h1");
    assert_eq!(played.moves()[0], "O-O");
}

#[test]
fn the_game_is_on_disk_after_every_move_until_it_ends() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.pgn");
    let mut command = jadoube();
    command.args(["play", "--depth", "2", "--pgn"]).arg(&path);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut screen = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let (mut game, mut rng) = (Game::new(), fastrand::Rng::with_seed(1));
    let on_disk = || Played { screen: String::new(), pgn: fs::read_to_string(&path).unwrap() };
    while game.outcome().is_none() {
        let text = rng.choice(game.legal_moves()).unwrap();
        writeln!(child.stdin.as_ref().unwrap(), "{text}").unwrap();
        game.play(&text).unwrap();
        if let Some(reply) = screen.find(|line| line.starts_with("Jadoube plays")) {
            game.play(reply.rsplit(' ').next().unwrap()).unwrap();
        }
        assert_eq!(on_disk().moves().len(), game.plies());
    }
    assert!(child.wait().unwrap().success());

    let mut replayed = Game::new();
    on_disk().moves().iter().for_each(|text| replayed.play(text).unwrap());
    assert_eq!(replayed.fen(), game.fen());
    assert!(!on_disk().pgn.contains('*'));
}

#[test]
fn games_are_added_to_the_days_file_and_an_empty_one_leaves_none() {
    let folder = tempfile::tempdir().unwrap();
    let play = |input| {
        run_command(jadoube().args(["play", "--fen", BACK_RANK]).current_dir(&folder), input).stdout
    };
    let saved = || -> String {
        let files = fs::read_dir(&folder).unwrap();
        files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
    };
    play("quit");
    assert_eq!(saved(), "");
    assert_says(&play("Ra8"), &["1. Ra8#", "Saved in jadoube-"]);
    play("resign");
    assert_says(&saved(), &["[Result \"1-0\"]", "[Result \"0-1\"]"]);
}

#[test]
fn a_game_with_no_moves_and_no_result_is_not_stored() {
    for input in ["", "quit", "e4\nundo\nquit"] {
        assert_eq!(play(&[], input).pgn, "");
    }
}

#[test]
fn processes_that_share_a_file_each_leave_one_finished_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let input = ROUND.repeat(4);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let args = ["play", "--depth", "1", "--fen", PERPETUAL, "--pgn"];
                assert_eq!(run_command(jadoube().args(args).arg(&path), &input).status, 0);
            });
        }
    });
    let games = fs::read_to_string(&path).unwrap();
    assert_eq!(["[Event ", "[Result \"1/2-1/2\"]"].map(|tag| games.matches(tag).count()), [4, 4]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn bad_arguments_stop_the_game_before_it_starts() {
    for (args, status, cause) in [
        (["--clock", "soon"], 2, "5+3"),
        (["--elo", "10"], 2, "400"),
        (["--fen", "8/8 w"], 1, "ranks"),
        (["--pgn", "no/such/folder/game.pgn"], 1, "game.pgn"),
    ] {
        let ran = run(&["play", args[0], args[1]], "");
        assert_eq!((ran.status, ran.stdout.as_str()), (status, ""));
        assert_says(&ran.stderr, &[cause]);
    }
}

#[test]
fn a_first_position_is_taken_as_a_person_means_it() {
    let short = play(&["--fen", "4k3/8/8/8/8/8/8/R3K1R1 w"], "fen\nO-O-O");
    assert_says(&short.screen, &["R3K1R1 w Q - 0 1"]);
    assert_eq!(short.moves()[0], "O-O-O");
    play(&["--fen", "1. f3 e5 2. g4"], "Qh4").ends("0-1", "normal", "checkmate");
    let late = play(&["--fen", "7k/8/8/8/8/8/8/KQ6 w - - 0 40"], "draw");
    late.ends("1/2-1/2", "normal", "Draw by agreement");
}
