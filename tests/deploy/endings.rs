//! Endings that an analyst can trust. Every search is limited by nodes.

use jadoube::{Ending, Game};

use crate::common::{self, Uci, data, number, pv};

/// Plays `fen` out at 100,000 nodes a move. The attacker must mate; gives its last line of each move.
fn play_to_mate(fen: &str, attacker: &mut Uci, defender: &mut Uci) -> Vec<String> {
    let mut game = Game::from_fen(fen, false).unwrap();
    let (side, mut position, mut lines) = (game.turn(), format!("fen {fen} moves"), Vec::new());
    while game.outcome().is_none() && game.claimable_draw().is_none() {
        let attacks = game.turn() == side;
        let reply = if attacks {
            attacker.search(&position, "nodes 100000")
        } else {
            defender.search(&position, "nodes 20000")
        };
        lines.extend(attacks.then(|| reply.final_lines()[0].to_owned()));
        game.play_uci(&reply.best).unwrap();
        position = format!("{position} {}", reply.best);
    }
    assert_eq!(game.outcome(), Some(Ending::Checkmate(side)), "{position}");
    lines
}

fn with_tables() -> Uci {
    let mut engine = Uci::start();
    engine.set("SyzygyPath", data("syzygy").display());
    engine
}

/// If the line claims a mate, its moves must end in one.
fn assert_whole(line: &str) {
    if let Some(moves @ 1..) = number(line, "mate") {
        assert!(pv(line).len() as i64 == 2 * moves - 1 && !line.contains("bound"), "{line}");
    }
}

#[test]
fn a_mate_once_shown_stays_and_shortens() {
    for fen in ["8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "8/8/3k4/8/8/8/8/2B1KB2 w - - 0 1"] {
        let lines = play_to_mate(fen, &mut Uci::start(), &mut Uci::start());
        lines.iter().for_each(|line| assert_whole(line));
        let mates: Vec<_> =
            lines.iter().map(|line| number(line, "mate")).skip_while(Option::is_none).collect();
        assert!(mates.len() > 5 && mates.is_sorted_by(|a, b| a > b), "{mates:?}");
    }
}

#[test]
fn a_search_ends_on_a_whole_line_wherever_it_is_stopped() {
    let (mut engine, mut mates) = (Uci::start(), 0);
    let rook = (1..12).map(|step| ("fen 8/8/8/8/2k5/8/2K5/R7 w - - 0 1", step * 23_000));
    for (position, nodes) in rook.chain([("fen 3q3k/7P/6Q1/8/6p1/8/2B5/2K5 w - - 0 1", 500_000)]) {
        engine.sync("ucinewgame");
        let reply = engine.search(position, &format!("nodes {nodes}"));
        reply.assert_sound(&common::game(position, false));
        assert_whole(reply.final_lines()[0]);
        mates += usize::from(reply.number("mate").is_some());
    }
    assert!(mates > 0);
}

#[test]
fn a_fortress_sinks_by_the_rules_and_a_slow_win_does_not() {
    let score = |fen, plies: u32| {
        let position = format!("fen {fen} w - - {plies} 90");
        Uci::start().search(&position, "nodes 500000").number("cp").unwrap()
    };
    assert_eq!(score("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3", 0), 0);
    let [early, late, last] = [0, 70, 92].map(|plies| score("6k1/6p1/5r2/8/8/8/3Q4/6K1", plies));
    assert!(early > late && late < 50 && last == 0, "{early}, {late}, {last}");
    assert!(score("7Q/2k5/4r3/8/8/8/8/6K1", 0) > 150);
}

#[test]
fn bare_kings_have_no_winning_chances() {
    let mut engine = Uci::start();
    engine.set("UCI_ShowWDL", true);
    let reply = engine.search("fen 8/8/3k4/8/8/3K4/8/8 w - - 0 1", "depth 5");
    assert!(reply.final_lines()[0].contains("cp 0 wdl 0 1000 0"));
}

#[test]
#[ignore = "needs the Syzygy tables"]
fn queen_against_rook_is_won_without_tables() {
    let lines =
        play_to_mate("7Q/2k5/4r3/8/8/8/8/6K1 w - - 0 1", &mut Uci::start(), &mut with_tables());
    assert!(lines.len() <= 50);
}

#[test]
#[ignore = "needs the Syzygy tables"]
fn a_table_win_is_not_bought_with_a_piece() {
    let lines =
        play_to_mate("8/8/3rk3/8/8/8/1Q3B2/4K3 w - - 0 1", &mut with_tables(), &mut with_tables());
    assert!(lines.len() <= 18, "{lines:#?}");
}
