//! Dead positions, as the engine sees them.

use jadoube::{Engine, Game, Limits, Score, Wdl};

pub const WALL: &str = "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/3BK3 w";

fn search(fen: &str) -> (Score, Wdl) {
    let game = Game::from_fen(fen, false).unwrap();
    let outcome = Engine::new().unwrap().search(&game, &Limits::new().depth(6));
    assert!(game.legal_moves().contains(&outcome.best.unwrap().to_string()));
    (outcome.score(), outcome.info.lines[0].wdl)
}

#[test]
fn the_engine_scores_a_dead_position_as_a_draw_and_still_moves() {
    for fen in [WALL, "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 b", "4k3/8/8/8/8/8/8/4K3 w"] {
        assert_eq!(search(fen), (Score::Cp(0), Wdl { win: 0, draw: 1000, loss: 0 }), "{fen}");
    }
}

#[test]
fn a_side_that_can_never_mate_is_not_ahead() {
    let board = "2b1k1b1/8/3B4/1p1p1p1p/1P1P1P1P/8/8/4K3";
    assert!(matches!(search(&format!("{board} b")), (Score::Cp(..=0), Wdl { win: 0, .. })));
    assert!(matches!(search(&format!("{board} w")), (Score::Cp(0..), Wdl { loss: 0, .. })));
}
