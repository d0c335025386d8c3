//! The lines are given, so that these tests hold for any network.

use super::Evidence;
use crate::coach::analyst::Opinion;
use crate::coach::judge::Evaluation::{self, Cp, Mate};
use crate::rules::Game;
use shakmaty::Color::{Black, White};

/// `played` is the move and its refutation. Scores are from White's side.
fn cause(fen: &str, best: (&str, Evaluation), played: (&str, Evaluation)) -> String {
    let start = Game::from_fen(fen, false).unwrap();
    let moves = |line: &str| {
        let mut game = start.clone();
        line.split(' ').for_each(|text| game.play(text).unwrap());
        game.moves().iter().flatten().copied().collect::<Vec<_>>()
    };
    let before = Opinion { evaluation: best.1, line: moves(best.0) };
    let mut after = Opinion { evaluation: played.1, line: moves(played.0) };
    let cause = Evidence::new(&start, after.line.remove(0), &before, &after).cause();
    cause.map_or("none".to_owned(), |cause| format!("{}: {cause}", cause.kind.name()))
}

#[test]
fn mates_need_a_line_that_ends_in_mate() {
    let fen = "6k1/5ppp/8/8/8/8/r4PPP/1R4K1 w";
    let missed = cause(fen, ("Rb8#", Mate(White, 1)), ("h3 h6", Cp(0)));
    assert_eq!(missed, "misses_mate: misses mate in 1: Rb8#");
    let fen = "6k1/5pp1/7p/8/8/8/r4PPP/1R4K1 w";
    let allowed = |line| cause(fen, ("h3", Cp(0)), (line, Mate(Black, 2)));
    assert_eq!(allowed("Rb7 Ra1+ Rb1 Rxb1#"), "allows_mate: allows mate in 2: Ra1+ Rb1 Rxb1#");
    assert_eq!(allowed("Rb7 Ra1+"), "allows_threat: allows a strong check: Ra1+");
    let hurried = cause(fen, ("h3", Cp(0)), ("Rb7 Ra1+ Rb1 Rxb1#", Mate(Black, 3)));
    assert_eq!(hurried, "allows_mate: allows a forced mate: Ra1+ Rb1 Rxb1#");
}

#[test]
fn a_piece_hangs_only_if_it_is_not_paid_for() {
    let fen = "4k3/8/4p3/1n6/8/2N5/1P6/4K3 w";
    let hung = cause(fen, ("Ne2 Kd7", Cp(0)), ("Nd5 exd5 Kd2", Cp(-400)));
    assert_eq!(hung, "hangs_piece: hangs the knight on d5: exd5");
    // The line breaks off before the recapture.
    assert_eq!(cause(fen, ("Ne2 Kd7", Cp(0)), ("Kd2 Nxc3", Cp(-200))), "none");
    // The score says that the sacrifice is nearly sound.
    assert_eq!(
        cause(fen, ("Ne2 Kd7", Cp(0)), ("Nd5 exd5 Kd2", Cp(-60))),
        "unsound_sacrifice: gives up the knight for too little: exd5"
    );
}

#[test]
fn a_loss_that_the_best_line_suffers_too_is_no_cause() {
    let fen = "4k3/1b6/8/8/8/8/P7/4K2N w";
    assert_eq!(cause(fen, ("a4 Bxh1 a5", Cp(-100)), ("a3 Bxh1 a4", Cp(-400))), "none");
}

#[test]
fn lost_pawns_do_not_explain_a_collapse() {
    let fen = "r3k3/8/8/8/7K/8/PP6/6N1 w";
    let falling_to = |cp| cause(fen, ("a3 Kd7", Cp(-100)), ("Nf3 Rxa2 Kg4 Rxb2 Kg5 Kd7", Cp(cp)));
    assert_eq!(falling_to(-500), "hangs_pawn: hangs the pawn on a2: Rxa2");
    assert_eq!(falling_to(-1400), "none");
}

#[test]
fn each_tactic_is_named_when_the_line_cashes_it_in() {
    for (fen, best, played, expected) in [
        (
            "r3k3/7p/8/3N4/8/8/8/4K3 b",
            "Kd7",
            "h6 Nc7+ Kd7 Nxa8 Kc6",
            "fork: loses a rook to a fork: Nc7+ Kd7 Nxa8",
        ),
        (
            "r7/7p/8/3k4/8/8/8/4KB2 b",
            "Kd6",
            "h6 Bg2+ Kd6 Bxa8 h5",
            "skewer: loses a rook to a skewer: Bg2+ Kd6 Bxa8",
        ),
        (
            "4k3/7p/8/4n3/8/8/5P2/4R1K1 b",
            "Kf7",
            "h6 f4 Kf7 fxe5 Ke6",
            "pin: loses a knight to a pin: f4 Kf7 fxe5",
        ),
        (
            "4k3/3q3p/8/8/P7/8/8/4KB2 b",
            "Kf7",
            "h6 Bb5 Qxb5 axb5 Kd7",
            "pin: loses the queen to a pin, for a bishop: Bb5 Qxb5 axb5",
        ),
        (
            "6k1/6p1/8/8/3q4/3B4/8/3R3K b",
            "Qh4+",
            "Kf7 Bg6+ Kxg6 Rxd4 Kf5",
            "discovered_attack: loses the queen to a discovered attack, for a bishop: Bg6+ Kxg6 Rxd4",
        ),
    ] {
        assert_eq!(cause(fen, (best, Cp(-200)), (played, Cp(300))), expected);
    }
}

#[test]
fn a_missed_win_is_told_from_the_best_line() {
    let fen = "r3k3/8/7p/3N4/8/8/6PP/4K3 w";
    assert_eq!(
        cause(fen, ("Nc7+ Kd7 Nxa8 Kc6", Cp(300)), ("h3 Kd7", Cp(-200))),
        "misses_material: misses the chance to win a rook with a fork: Nc7+ Kd7 Nxa8"
    );
}

#[test]
fn a_pinned_defender_is_the_cause_and_a_fork_on_the_way_is_not() {
    let fen = "4k3/8/5n2/7b/8/2N2P2/8/3QK3 w";
    let pinned = cause(fen, ("Kf2", Cp(600)), ("Ne4 Nxe4 Qd3", Cp(300)));
    assert_eq!(pinned, "pin: loses a knight to a pin: Nxe4");
    let fen = "r3k3/8/8/qN6/8/8/8/5K2 b";
    let hung = cause(fen, ("Qxb5+", Cp(-900)), ("Qc7 Nxc7+ Ke7 Nxa8 Kd6", Cp(0)));
    assert_eq!(hung, "hangs_piece: hangs the queen on c7: Nxc7+");
}

#[test]
fn promotion_and_stalemate() {
    let race =
        cause("8/8/8/8/p3K3/8/8/7k w", ("Kd3 a3 Kc2", Cp(0)), ("Ke3 a3 Kd2 a2 Kc2 a1=Q", Cp(-900)));
    assert_eq!(race, "allows_promotion: lets a pawn promote: a3 Kd2 a2 Kc2 a1=Q");
    let fen = "7k/8/5K2/8/8/8/8/6Q1 w";
    assert_eq!(cause(fen, ("Qg7#", Mate(White, 1)), ("Qg6", Cp(0))), "stalemate: stalemates");
}

#[test]
fn a_defender_is_removed_and_a_piece_is_trapped() {
    let fen = "6k1/6pp/5n2/3b2B1/8/8/8/3R2K1 b";
    assert_eq!(
        cause(fen, ("Bf7", Cp(0)), ("h5 Bxf6 gxf6 Rxd5 Kf7", Cp(400))),
        "removed_defender: loses a bishop to the removal of a defender: Bxf6 gxf6 Rxd5"
    );
    let fen = "2k5/ppp5/8/8/8/4B3/8/4K3 w";
    assert_eq!(
        cause(fen, ("Kd2", Cp(0)), ("Bxa7 b6 Kd2 Kb7 Bxb6 Kxb6 Kd3", Cp(-300))),
        "trapped_piece: loses a bishop that gets trapped, for a pawn: b6 Kd2 Kb7 Bxb6 Kxb6"
    );
}

#[test]
fn a_piece_that_is_given_up_by_choice_is_not_counted() {
    let fen = "r3k3/8/8/8/8/8/P7/2B1K3 w";
    let chosen = cause(fen, ("a3 Kd7", Cp(-100)), ("Kd1 Rxa2 Bb2 Rxb2 Kc1", Cp(-400)));
    assert_eq!(chosen, "hangs_pawn: hangs the pawn on a2: Rxa2");
}

#[test]
fn an_even_trade_can_be_the_error() {
    let fen = "6k1/pp4pp/8/3n4/8/2N5/PP3PPP/4R1K1 b";
    let traded = cause(fen, ("Nf6", Cp(0)), ("Nxc3 bxc3 Kf7", Cp(200)));
    assert_eq!(traded, "bad_trade: trades a knight at the wrong time: bxc3");
    let fen = "r3k2r/p5bp/1qpp1np1/5b2/3Pp3/1Q3N2/PP1N1PPP/R1B1R1K1 w";
    let either_way =
        cause(fen, ("Nxe4 Qxb3 Nxf6+ Kf7 axb3 Bxf6 Bf4", Cp(98)), ("Nh4 Qxb3 axb3 Kd7", Cp(-75)));
    assert!(!either_way.contains("queens"), "{either_way}");
    let fen = "3r2k1/1p3p2/8/8/8/8/PP3P2/3RK3 b";
    let ending = cause(fen, ("Ra8", Cp(50)), ("Rxd1+ Kxd1 Kf8", Cp(400)));
    assert_eq!(ending, "bad_trade: allows a trade into a worse pawn ending: Kxd1");
}

#[test]
fn a_fork_that_wins_nothing_is_named_only_if_the_best_line_lacks_it() {
    let fen = "r3k3/7p/8/3N4/8/8/8/4K3 b";
    let forked = |best| cause(fen, (best, Cp(-200)), ("h6 Nc7+ Kd7 Nb5", Cp(300)));
    assert_eq!(
        forked("Kd7"),
        "allows_threat: allows a fork of the rook on a8 and the king on e8: Nc7+"
    );
    assert_eq!(forked("h5 Nc7+ Kd7 Nb5"), "none");
}

#[test]
fn a_quiet_error_is_told_by_what_the_best_move_does() {
    let fen = "rnbqkbnr/pp2pppp/2p5/3p4/3P4/4P3/PPP2PPP/RNBQKBNR w KQkq";
    let instead = |best, played| cause(fen, (best, Cp(50)), (played, Cp(-80)));
    assert_eq!(
        instead("Nf3 Nf6", "h4 Nf6"),
        "misses_development: misses the chance to develop the knight: Nf3"
    );
    assert_eq!(instead("Nf3 Nf6", "h4 Nf6 Nf3"), "none");
    assert_eq!(
        instead("c4 Nf6", "h4 Nf6"),
        "misses_pawn_break: misses the chance to make a pawn break against d5: c4"
    );
    let fen = "r5k1/pp3ppp/8/8/8/8/PP3PPP/3R2K1 w";
    assert_eq!(
        cause(fen, ("Rd7 Rb8", Cp(120)), ("h3 Kf8", Cp(0))),
        "misses_invasion: misses the chance to bring the rook in to d7: Rd7"
    );
    let fen = "6k1/1p3pp1/7p/8/8/r7/5PPP/3R2K1 w";
    assert_eq!(
        cause(fen, ("g3 b5", Cp(-50)), ("Rd8+ Kh7", Cp(-200))),
        "idle_check: gives a check that is easily met: Kh7"
    );
}

#[test]
fn a_grave_error_is_not_put_down_to_something_slight() {
    let fen = "r2q2k1/1pp3pp/pbp1b3/4r2P/8/2P2Q2/PP3PP1/RNB2K1R w";
    let falling_to = |cp| cause(fen, ("Nd2 Rf5", Cp(-500)), ("h6 Bc4+ Kg1 Qe7 Na3", Cp(cp)));
    assert_eq!(falling_to(-1760), "allows_threat: allows a strong check: Bc4+");
    let fen = "1q5r/prp2k2/4Rn2/2P2P2/1pP5/6P1/PP1Q3P/RN4K1 w";
    let falling_to = |cp| cause(fen, ("Qg5 Ng8 Nd2", Cp(1050)), ("Qd4 Qd8 Qf2", Cp(cp)));
    assert_eq!(falling_to(850), "loses_time: loses time, as the queen is chased away: Qd8 Qf2");
    assert_eq!(falling_to(230), "allows_threat: allows a strong attack on the queen on d4: Qd8");
    let fen = "r4r2/ppp3p1/3q3p/P1kp1Q2/2P1n3/4P3/3B2PP/R4RK1 w";
    let taken = cause(fen, ("Qg4 Nxd2 Rxf8 Rxf8", Cp(-20)), ("Bb4+ Kxb4 Qg4", Cp(-215)));
    assert!(!taken.contains("easily met"), "{taken}");
}

#[test]
fn what_follows_or_goes_with_a_loss_is_not_its_cause() {
    let fen = "8/1pp4p/p1p3k1/8/PP1K3P/2PN4/6b1/8 b";
    let line = "Kh5 Nf4+ Kxh4 Nxg2+ Kg3 Ne3 Kf4 Ng2+ Kg3 Ne3 Kf4 Ng2+ Kg3";
    assert_eq!(
        cause(fen, ("Bf1 Nf4+ Kf5", Cp(-170)), (line, Cp(0))),
        "fork: loses a bishop to a fork, for a pawn: Nf4+ Kxh4 Nxg2+"
    );
    let fen = "rnbq2k1/p3r1pp/1p1b1n2/8/8/1P1BPN2/P5PP/RNB1QRK1 b";
    assert_eq!(
        cause(fen, ("Nc6 Nc3", Cp(-50)), ("Re5 Bc4+ Kh8 Nxe5 Bxe5 Nc3", Cp(240))),
        "loses_material: loses the exchange: Bc4+ Kh8 Nxe5 Bxe5"
    );
    let fen = "r4rk1/pp3p1p/3q1bp1/2pP3b/8/1B2RP1P/PP1P1PK1/R1BQ4 w";
    let shuffle = "Qe1 Qf4 Qe2 Qg5+ Kh2 Qf5 Kg2 a5 a4 Qg5+";
    assert_eq!(cause(fen, ("Re4 a5 d3", Cp(0)), (shuffle, Cp(-110))), "none");
}
