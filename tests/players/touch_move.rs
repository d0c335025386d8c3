use crate::assert_says;
use crate::play::{Played, play};

fn strict(args: &[&str], input: &str) -> Played {
    play(&[&["--touch-move"], args].concat(), input)
}

#[test]
fn a_touched_piece_must_move_and_refusals_cost_nothing() {
    let played = strict(&[], "touch g1\ne4\nd4\nadjust\nmoves\nhint\nNh3\nundo\nNg1");
    assert_says(&played.screen, &["you must move the knight on g1", "Nf3 or Nh3\n", "Hint: N"]);
    assert_says(&played.screen, &["cannot be taken back"]);
    assert_eq!(played.moves()[0], "Nh3");
}

#[test]
fn jadoube_first_frees_one_touch() {
    assert_eq!(strict(&[], "j'adoube\ntouch g1\nadjust b1\ne4").moves()[0], "e4");
    assert_eq!(strict(&[], "j'adoube\ntouch g1\ntouch b1\nNf3\nNc3").moves()[0], "Nc3");
    assert_eq!(strict(&[], "touch g1\nj'adoube\ne4\nNf3").moves()[0], "Nf3");
}

#[test]
fn the_order_of_king_and_rook_decides_castling() {
    let castles = ["--fen", "4k3/8/8/8/8/8/8/R3K2R w KQ"];
    assert_eq!(strict(&castles, "touch e1\ntouch h1\nKf1\nO-O-O\nO-O").moves()[0], "O-O");
    let played = strict(&castles, "touch h1 e1\nO-O\nRh2");
    assert_says(&played.screen, &["rook before the king"]);
    assert_eq!(played.moves()[0], "Rh2");
}

#[test]
fn an_illegal_move_binds_the_piece_and_gives_the_opponent_time() {
    for (clock, words, time) in [("50+0", "one minute", "51:00"), ("90", "two minutes", "1:32:00")]
    {
        let played = strict(&["--clock", clock], "e5\nboard\nd4\ne4");
        assert_says(&played.screen, &["taken back", "must move the pawn on e2", words, time]);
        assert_says(&played.pgn, &["{Illegal move by White: e5.}"]);
        assert_eq!(played.ends("*", "unterminated", "unfinished").moves()[0], "e4");
    }
}

#[test]
fn the_second_illegal_move_loses_unless_the_engine_cannot_mate() {
    strict(&[], "e5\ne4\nKe3").ends("0-1", "rules infraction", "second illegal move. Black wins");
    let bare_king = ["--fen", "7k/8/8/8/8/8/8/KR6 w"];
    strict(&bare_king, "Rc2\nRd3").ends("1/2-1/2", "rules infraction", "Black cannot mate");
}

#[test]
fn a_slip_of_the_keyboard_is_no_offence() {
    strict(&[], "e4e5\nNe2e4\nfoo\ne4e5\nd4").ends("*", "unterminated", "Jadoube plays");
}

#[test]
fn an_unreplaced_pawn_becomes_a_queen_and_counts_as_an_illegal_move() {
    let played = strict(&["--fen", "8/4P3/8/k7/p7/8/8/7K w"], "e8\nKh3");
    assert_eq!(played.ends("0-1", "rules infraction", "becomes a queen").moves()[0], "e8=Q");
}

#[test]
fn touching_gives_up_a_claim() {
    let played = strict(&["--fen", "7k/8/8/8/8/8/8/KR6 w - - 100 99"], "touch b1\ndraw");
    assert_says(&played.screen, &["cannot claim"]);
    assert!(!played.screen.contains("Draw claimed"));
}
