use shakmaty::{Move, Position, Role};

use super::{MIN_ELO, Performance, evidence};
use crate::engine::{Engine, Limits};
use crate::rules::{Ending, Game, Side};

fn player(elo: i32) -> Engine {
    let mut engine = Engine::new().unwrap();
    engine.set_elo(Some(elo as u32)).unwrap();
    engine.seed(1);
    engine
}

fn after(moves: &str) -> Game {
    let mut game = Game::new();
    moves.split_whitespace().for_each(|mv| game.play(mv).unwrap());
    game
}

/// How often in 200 tries one of the `wanted` moves is played.
fn share(elo: i32, game: &Game, wanted: &[&str]) -> f64 {
    let mut engine = player(elo);
    let moves = (0..200).map(|_| engine.search(game, &Limits::new()).best.unwrap().to_string());
    moves.filter(|mv| wanted.contains(&mv.as_str())).count() as f64 / 200.0
}

#[test]
fn a_club_player_opens_in_the_centre_but_not_always_alike() {
    assert!(share(1200, &Game::new(), &["e2e4", "d2d4"]) >= 0.7);
    assert!(share(1200, &Game::new(), &["e2e4"]) <= 0.9);
}

#[test]
fn a_club_player_castles() {
    let (mut engine, mut castled) = (player(1200), 0);
    for _ in 0..40 {
        let mut game = Game::new();
        while game.plies() < 50 && game.position().castles().any() && game.outcome().is_none() {
            let mv = engine.search(&game, &Limits::new()).best.unwrap().legal();
            castled += usize::from(mv.is_castle());
            game.push(mv).unwrap();
        }
    }
    assert!(castled >= 48, "{castled} of 80 sides");
}

#[test]
fn a_beginner_recaptures_with_or_without_the_moves_before() {
    let game = after("e4 e5 Nf3 Nc6 Bb5 a6 Bxc6");
    for game in [Game::from_fen(&game.fen(), false).unwrap(), game] {
        assert!(share(MIN_ELO, &game, &["d7c6", "b7c6"]) >= 0.9);
    }
}

#[test]
fn only_a_beginner_falls_for_scholars_mate() {
    let game = after("e4 e5 Bc4 Nc6 Qh5");
    let defences = ["g7g6", "d8e7", "d8f6", "g8h6", "d7d5"];
    assert!((0.3..0.98).contains(&share(MIN_ELO, &game, &defences)));
    assert_eq!(share(2000, &game, &defences), 1.0);
}

#[test]
fn a_casual_player_gives_scholars_mate() {
    let game = after("e4 e5 Bc4 Nc6 Qh5 Nf6");
    assert!(share(1000, &game, &["h5f7"]) >= 0.8 && share(1500, &game, &["h5f7"]) >= 0.95);
}

#[test]
fn only_a_beginner_often_hangs_a_piece_or_misses_a_mate_in_one() {
    let mut beginner = player(MIN_ELO);
    let games = [(); 12].map(|()| self_play(&mut beginner, 60));
    // For each, the moves that did so and the moves that could have.
    let slips = |elo| {
        let (mut engine, mut counts) = (player(elo), [[0.0; 2]; 2]);
        for game in &games {
            for game in (0..game.plies()).map(|ply| game.as_at(ply)) {
                let position = game.position();
                let play = |mv| position.clone().play(mv).unwrap();
                let mv = engine.search(&game, &Limits::new()).best.unwrap().legal();
                let reached = play(mv);
                let is_free = |reply: &Move| {
                    let back = reached.clone().play(*reply).unwrap().legal_moves();
                    reply.to() == mv.to() && back.iter().all(|back| back.to() != mv.to())
                };
                let is_quiet_piece = mv.role() != Role::Pawn && !mv.is_capture();
                counts[0][0] +=
                    f64::from(is_quiet_piece && reached.legal_moves().iter().any(is_free));
                counts[0][1] += 1.0;
                if position.legal_moves().into_iter().any(|mv| play(mv).is_checkmate()) {
                    counts[1][0] += f64::from(!reached.is_checkmate());
                    counts[1][1] += 1.0;
                }
            }
        }
        counts.map(|[slips, chances]| slips / chances)
    };
    let (beginner, expert) = (slips(MIN_ELO), slips(2000));
    assert!(beginner[0] > 0.01 && beginner[0] > 2.0 * expert[0], "{beginner:?} {expert:?}");
    assert!(beginner[1] > 0.2 && beginner[1] > 2.0 * expert[1], "{beginner:?} {expert:?}");
}

/// The first moves of a game of `engine` against itself.
fn self_play(engine: &mut Engine, plies: usize) -> Game {
    let mut game = Game::new();
    while game.plies() < plies && game.outcome().is_none() {
        game.push(engine.search(&game, &Limits::new()).best.unwrap().legal()).unwrap();
    }
    game
}

#[test]
fn the_estimate_rises_with_the_play_falls_with_the_losses_and_needs_some_moves() {
    let estimate = |games: &[Game], loss| {
        let mut performance = Performance::default();
        for game in games {
            for (ply, position) in game.positions()[..game.plies()].iter().enumerate() {
                let (history, played) = (&game.moves()[..ply], game.moves()[ply].unwrap());
                performance.add(position, evidence(position, history, played, loss));
            }
        }
        performance.rating(0..3)
    };
    let [weak, strong] = [1000, 2000].map(|elo| {
        let mut engine = player(elo);
        [(); 4].map(|()| self_play(&mut engine, 40))
    });
    let [rating, low, high] = estimate(&strong, 1.0).unwrap();
    assert!(low < rating && rating < high);
    assert!(estimate(&weak, 1.0).unwrap()[0] < low && estimate(&strong, 20.0).unwrap()[0] < low);
    assert_eq!((estimate(&[], 0.0), estimate(&[after("e4 e5")], 0.0)), (None, None));
}

#[test]
fn searchmoves_multipv_and_go_mate_reach_moves_that_nobody_considers() {
    let (mut engine, game) = (player(MIN_ELO), Game::new());
    let forced = engine.search(&game, &Limits::new().search_moves(["b1a3"]));
    assert_eq!(forced.best.unwrap().to_string(), "b1a3");
    let problem = Game::from_fen("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", false).unwrap();
    assert_eq!(engine.search(&problem, &Limits::new().mate(2)).best.unwrap().to_string(), "a1a6");
    engine.set_option("MultiPV", "20").unwrap();
    assert_eq!(engine.search(&game, &Limits::new()).info.lines.len(), 20);
}

#[test]
fn odd_positions_get_a_legal_move_and_finished_ones_none() {
    let mut engine = player(1500);
    for (fen, chess960) in [
        ("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1", false),
        ("rk2r3/pppppppp/8/8/8/8/PPPPPPPP/RK2R3 w AEae - 0 1", true),
        ("4k3/8/8/8/pP6/8/8/4K3 b - b3 0 60000", false),
        ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", false),
    ] {
        let game = Game::from_fen(fen, chess960).unwrap();
        let (outcome, legal) = (engine.search(&game, &Limits::new()), game.legal_moves());
        assert!(
            outcome.best.map_or(legal.is_empty(), |mv| legal.contains(&mv.to_string())),
            "{fen}"
        );
        assert_eq!(outcome.warnings, [""; 0]);
    }
}

#[test]
fn a_far_higher_rating_wins() {
    let (mut players, mut game) = ([2000, MIN_ELO].map(player), Game::new());
    while game.outcome().is_none() {
        let outcome = players[game.plies() % 2].search(&game, &Limits::new());
        game.push(outcome.best.unwrap().legal()).unwrap();
    }
    assert_eq!(game.outcome(), Some(Ending::Checkmate(Side::White)), "{}", game.fen());
}

fn assert_mates(piece: char, mut defender: Engine, defence: &Limits) {
    let mut weakest = player(MIN_ELO);
    let mut game = Game::from_fen(&format!("8/8/8/3k4/8/8/8/{piece}3K3 w - - 0 1"), false).unwrap();
    while game.outcome().is_none() && game.claimable_draw().is_none() {
        let outcome = match game.turn() {
            Side::White => weakest.search(&game, &Limits::new()),
            Side::Black => defender.search(&game, defence),
        };
        game.push(outcome.best.unwrap().legal()).unwrap();
    }
    assert_eq!(game.outcome(), Some(Ending::Checkmate(Side::White)), "{}", game.fen());
}

#[test]
fn the_lowest_rating_mates_with_a_queen_or_a_rook() {
    for piece in ['Q', 'R'] {
        assert_mates(piece, Engine::new().unwrap(), &Limits::new().nodes(20_000));
    }
}

#[test]
#[ignore = "needs the Syzygy tables in JADOUBE_TEST_DATA"]
fn the_lowest_rating_mates_with_king_and_rook_against_best_defence() {
    let data = std::env::var("JADOUBE_TEST_DATA").expect("JADOUBE_TEST_DATA is set");
    let mut defender = Engine::new().unwrap();
    defender.set_tablebases(&[&std::path::Path::new(&data).join("syzygy")]).unwrap();
    assert_mates('R', defender, &Limits::new().depth(2));
}
