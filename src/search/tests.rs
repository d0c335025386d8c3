//! What must hold whichever network is embedded.

use std::sync::Arc;

use super::job::SearchResult;
use super::*;
use crate::board::tests::{board, random_games};
use crate::board::{Board, Move};
use crate::cpu::{Level, SCALAR};
use crate::eval::Network;

fn job(board: Board, depth: u32) -> Job {
    let job = Job::new(board, Network::embedded(), Arc::new(TranspositionTable::new(1).unwrap()));
    Job { budget: Budget { depth: Some(depth), ..Budget::default() }, ..job }
}

fn run(job: &Job) -> Vec<PvLine> {
    std::thread::scope(|scope| {
        let search = || Searcher::new().run(job, 0, &mut |_| {}).lines;
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, search).unwrap().join().unwrap()
    })
}

fn play_out(mut board: Board, pv: &[Move]) -> Board {
    for &mv in pv {
        assert!(board.is_legal(SCALAR, mv), "{mv:?} in {pv:?}");
        board = board.play(SCALAR, mv);
    }
    board
}

fn random_boards(step: usize) -> Vec<Board> {
    random_games(12)
        .iter()
        .flatten()
        .step_by(step)
        .map(|turn| Board::from_position(&turn.0))
        .collect()
}

#[test]
fn every_instruction_set_searches_the_same_tree() {
    for board in random_boards(150) {
        let answer = |level| {
            let job = Job { level, ..job(board, 8) };
            (run(&job), job.control.nodes())
        };
        let answers: Vec<_> = Level::available().into_iter().map(answer).collect();
        assert!(answers.iter().all(|answer| *answer == answers[0]));
    }
}

#[test]
fn lines_are_legal_ordered_and_end_in_the_mates_that_they_claim() {
    let mut mates = 0;
    for board in random_boards(13) {
        let lines = run(&Job { multipv: 3, ..job(board, 6) });
        assert_eq!(lines.len(), board.count_moves(SCALAR).min(3));
        assert!(lines.is_sorted_by_key(|line| -line.score));
        for line in lines {
            let end = play_out(board, &line.pv);
            if score::is_mate(line.score) {
                assert!(end.in_check() && end.count_moves(SCALAR) == 0, "{line:?}");
                assert_eq!(line.pv.len() as Score, score::MATE - line.score.abs());
                mates += 1;
            }
        }
    }
    assert!(mates > 0);
}

#[test]
fn a_search_that_is_stopped_anywhere_still_has_a_legal_line() {
    for (board, nodes) in random_boards(29).into_iter().zip((1..).step_by(97)) {
        let budget = Budget { nodes: Some(nodes), ..Budget::default() };
        let job = Job { budget, ..job(board, 1) };
        let lines = run(&job);
        play_out(board, &lines[0].pv);
        assert!(lines[0].score.abs() < score::MATE);
        assert!(job.control.nodes() <= nodes.max(256) + 1);
    }
}

/// The score of one move, searched alone.
fn score_of(fen: &str, uci: &str, depth: u32) -> Score {
    let mut job = job(board(fen), depth);
    job.candidates.retain(|candidate| candidate.mv.to_uci(false) == uci);
    run(&job)[0].score
}

#[test]
fn a_lead_that_makes_no_progress_is_shown_as_the_tree_found_it() {
    for fen in ["3k4/4r3/3K4/3B4/8/8/8/5R2 w - - 0 1", "3k4/8/3p4/2r5/8/8/4K3/Q7 w - - 0 1"] {
        let job = job(board(fen), 19);
        let shown = run(&job)[0].score;
        let found = job.table.probe(job.board.tt_key()).unwrap().score;
        assert!((shown - found).abs() <= 1, "{fen}: {shown} for {found}");
    }
}

#[test]
fn a_stalemate_is_a_draw_at_the_horizon() {
    assert_eq!(score_of("7k/8/8/8/8/8/8/K5Q1 w - - 0 1", "g1g6", 1), 0);
    assert_eq!(score_of("7k/7p/7P/8/8/8/8/K4R2 w - - 0 1", "f1g1", 1), 0);
}

#[test]
fn a_winner_sees_the_stalemate_that_giving_pieces_away_would_force() {
    let fen = "8/8/8/8/1k6/2p2pq1/R1R5/7K b - - 9 108";
    let [stalemating, winning] = ["b4c4", "g3h3"].map(|uci| score_of(fen, uci, 16));
    assert!(stalemating < winning / 4, "{stalemating} and {winning}");
}

#[test]
fn a_move_that_locks_the_position_for_good_is_a_draw() {
    let fen = "4k3/8/8/p1p1p1p1/P1P1P3/6P1/8/3BK3 w - - 0 1";
    assert_eq!(score_of(fen, "g3g4", 4), 0);
    // A bishop of the other colour could take the pawns.
    assert!(score_of(&fen.replace("3BK3", "2B1K3"), "g3g4", 4) > 0);
}

#[test]
fn a_higher_rank_beats_a_mate() {
    let mut job = job(board("6k1/5ppp/8/8/8/8/7P/R3K3 w - - 0 1"), 5);
    assert_eq!(score::moves_to_mate(run(&job)[0].score), Some(1));
    job.control = Arc::new(Control::new(1));
    job.candidates[0].rank = 1;
    assert_eq!(run(&job)[0].pv[0], job.candidates[0].mv);
}

#[test]
fn contempt_is_the_price_of_a_draw_for_either_side() {
    for fen in ["7k/8/8/8/3K4/8/8/8 w - - 0 1", "7k/8/8/8/3K4/8/8/8 b - - 0 1"] {
        assert_eq!(run(&Job { contempt: 30, ..job(board(fen), 5) })[0].score, -30);
    }
}

#[test]
fn no_contempt_passes_for_a_mate() {
    for contempt in [-131_070, 131_070] {
        let line = &run(&Job { contempt, ..job(board("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"), 8) })[0];
        assert!(line.depth == 8 && !score::is_decisive(line.score), "{line:?}");
    }
}

#[test]
fn half_of_the_threads_end_a_search() {
    let control = Control::new(4);
    let votes = [(0, true), (0, false), (1, true), (3, true)];
    let ends = votes.map(|(thread, wants_to_stop)| control.vote_to_stop(thread, wants_to_stop));
    assert_eq!(ends, [false, false, false, true]);
}

#[test]
fn the_vote_follows_a_proof_and_otherwise_the_majority() {
    let result = |bits, score| {
        let pv = vec![Move::from_bits(bits)];
        SearchResult {
            lines: vec![PvLine { depth: 9, seldepth: 9, score, bound: Bound::Exact, pv }],
        }
    };
    let job = Job { budget: Budget::default(), ..job(Board::startpos(), 1) };
    let winner = |results: &[SearchResult]| vote(&job, results).lines[0].pv[0].bits();
    assert_eq!(winner(&[result(1, 25), result(2, 20), result(2, 20)]), 2);
    assert_eq!(winner(&[result(1, 900), result(1, 900), result(2, score::MATE - 9)]), 2);
    assert_eq!(winner(&[result(1, 20), result(2, 20)]), 1);
}
