//! The proofs of dead positions may miss some, and must never be wrong.

use proptest::prelude::*;
use shakmaty::{Bitboard, CastlingMode, Chess, Color, Position, Role, Setup, Square};

use super::game;
use crate::rules::dead::{can_never_mate, is_dead, is_walled_off};
use crate::rules::fen;
use crate::testing::for_all;

/// The sides that are proved unable to mate, as `w`, `b` or `wb`.
fn hopeless(fen: &str) -> String {
    let game = game(fen, "");
    let sides = [Color::White, Color::Black].into_iter();
    let sides: String =
        sides.filter(|&side| can_never_mate(game.position(), side)).map(Color::char).collect();
    assert_eq!(is_dead(game.position()), sides == "wb");
    sides
}

#[test]
fn dead_positions_are_proved() {
    for fen in [
        "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/3BK3 w",
        "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/3BK3 w",
        "4k3/8/8/1p2p2p/1P2P2P/8/8/4K3 b",
        "2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w",
        // White's bishop can give check, but never mate.
        "2b1k3/8/3B4/1p1p1p1p/1P1P1P1P/8/8/4K3 w",
        // A pawn still has moves.
        "4k3/8/8/p1p1p1p1/P1P1P1P1/8/P7/4K3 w",
        // The king is in check from the wall.
        "4k3/8/1p1p1p1p/pPpPpPpP/PKP1P1P1/8/8/8 w",
        // The only move takes the queen.
        "k7/8/8/8/8/8/6q1/7K w",
        "7k/8/8/8/8/8/8/KB6 w",
    ] {
        assert_eq!(hopeless(fen), "wb", "{fen}");
    }
}

#[test]
fn one_side_alone_may_be_unable_to_mate() {
    for (fen, sides) in [
        ("7k/8/8/8/8/8/8/KR6 w", "b"),
        // White's bishop can mate on h8, if Black's own take the light squares from their king.
        ("2b1k1b1/8/3B4/1p1p1p1p/1P1P1P1P/8/8/4K3 w", "b"),
        // White's only move gives mate.
        ("7r/2PR4/6pk/6q1/5P1K/r7/8/8 w", "b"),
        ("R5k1/5ppp/8/8/8/8/8/6K1 b", "b"),
    ] {
        assert_eq!(hopeless(fen), sides, "{fen}");
    }
}

#[test]
fn a_wall_with_one_flaw_proves_nothing() {
    for (flaw, fen) in [
        ("en passant", "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/4K3 w - a6"),
        ("a later en passant", "4k3/8/3p1p1p/1p1PpPpP/pP1PP1P1/P7/2P5/4K3 w"),
        ("a gap for the king", "4k3/8/8/p3p1p1/P3P1P1/8/8/4K3 w"),
        ("a king behind the wall", "4k3/1K6/8/p1p1p1p1/P1P1P1P1/8/8/8 w"),
        ("a bishop that can take", "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/2B1K3 w"),
        ("a king on its way through", "4k3/8/8/p1p1p1p1/PKP1P1P1/8/8/8 w"),
        ("a knight", "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/3NK3 w"),
        ("a rook that can give itself up", "4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/4K2R w K"),
        ("a passed pawn", "4k3/P7/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w"),
        ("a break", "4k3/8/8/p1p1p1p1/P1P1P1P1/8/1P6/4K3 w"),
    ] {
        assert_eq!(hopeless(fen), "", "{flaw}");
    }
}

#[test]
fn a_mate_that_needs_every_piece_is_allowed_for() {
    for fen in [
        "kb6/8/1K6/8/4B3/8/8/8 b",
        "k7/8/1K6/4B3/4B3/8/8/8 b",
        "6bk/7b/8/1p1pBp1p/1P1P1P1P/8/8/4K3 b",
    ] {
        let game = game(fen, "");
        assert!(game.position().is_checkmate(), "{fen}");
        assert!(!is_walled_off(game.position(), Color::White), "{fen}");
    }
}

/// Chains of pawns that are locked or nearly so, with a few pieces anywhere.
fn blocked_positions() -> impl Strategy<Value = Chess> {
    let role = prop_oneof![6 => Just(Role::Bishop), 3 => Just(Role::Pawn), 1 => Just(Role::Knight),
        1 => Just(Role::Rook), 1 => Just(Role::Queen)];
    let extras = prop::collection::vec((role, any::<bool>(), 0..64_u32), 0..6);
    let files = prop::array::uniform8((any::<bool>(), 0..10_u8));
    let parts = (1..6_u32, files, extras, (0..32_u32, 24..64_u32), any::<bool>(), 0..8_u32);
    parts.prop_filter_map("illegal", |(mut rank, files, extras, kings, is_white, ep_file)| {
        let turn = Color::from_white(is_white);
        let ep_square = Some(Square::new(turn.fold_wb(40, 16) + ep_file));
        let mut setup = Setup { turn, ep_square, ..Setup::empty() };
        for (file, (rises, kind)) in (0..).zip(files) {
            rank = if (rises && rank < 5) || rank == 1 { rank + 1 } else { rank - 1 };
            // Now and then a file is open, or has a gap between its pawns.
            if kind > 1 {
                let gap = u32::from(kind == 2 && rank > 1);
                setup.board.set_piece_at(Square::new(8 * (rank - gap) + file), Color::White.pawn());
                setup.board.set_piece_at(Square::new(8 * rank + 8 + file), Color::Black.pawn());
            }
        }
        let kings = [(Role::King, true, kings.0), (Role::King, false, kings.1)];
        for (role, is_white, square) in extras.into_iter().chain(kings) {
            setup.board.set_piece_at(Square::new(square), role.of(Color::from_white(is_white)));
        }
        let board = &setup.board;
        setup.castling_rights = board.rooks() & Bitboard::BACKRANKS;
        let is_sound = board.kings().count() == 2 && board.pawns().is_disjoint(Bitboard::BACKRANKS);
        is_sound.then(|| fen::build(setup, CastlingMode::Chess960).ok())?
    })
}

#[test]
fn random_play_finds_no_mate_where_none_is_said_to_be_possible() {
    let (mut proofs, mut one_sided) = (0, 0);
    for_all(20_000, (blocked_positions(), any::<u64>()), |(start, seed)| {
        let mut rng = fastrand::Rng::with_seed(seed);
        for side in Color::ALL.into_iter().filter(|&side| can_never_mate(&start, side)) {
            proofs += 1;
            one_sided += u32::from(!is_dead(&start));
            let mut position = start.clone();
            for _ in 0..40 {
                let moves = position.legal_moves().into_iter();
                let next: Vec<Chess> = moves.map(|m| position.clone().play(m).unwrap()).collect();
                // Random play seldom stumbles on a mate, so each step of the induction is checked.
                let is_walled = is_walled_off(&position, side);
                for next in &next {
                    assert!(!next.is_checkmate() || next.turn() == side, "{next:?}");
                    assert!(!is_walled || is_walled_off(next, side), "{next:?}");
                }
                let Some(next) = rng.choice(next) else { break };
                position = next;
            }
        }
    });
    println!("{proofs} proofs, {one_sided} for one side alone");
    assert!(proofs > 1000 && one_sided > 20);
}

#[cfg(feature = "lab")]
#[test]
#[ignore = "needs the games in JADOUBE_TEST_DATA"]
fn no_player_who_went_on_to_mate_was_said_to_be_unable() {
    use std::fs::{self, File};
    use std::io::Read;

    use crate::formats::pgn::{PgnEntry, PgnReader};

    let data = std::env::var_os("JADOUBE_TEST_DATA").expect("JADOUBE_TEST_DATA is set");
    let folder = |name| fs::read_dir(std::path::Path::new(&data).join(name)).unwrap();
    let (mut mates, mut positions) = (0, 0);
    for path in folder("pgn").chain(folder("human")).map(|entry| entry.unwrap().path()) {
        let file = File::open(&path).unwrap();
        let text: Box<dyn Read> = match path.extension() {
            Some(packed) if packed == "gz" => Box::new(flate2::read::MultiGzDecoder::new(file)),
            _ => Box::new(file),
        };
        for entry in PgnReader::new(text).unwrap() {
            let PgnEntry::Game(number, record) = entry.unwrap() else { continue };
            let mut game = record.start.clone();
            record.line.moves.iter().for_each(|node| node.play(&mut game).unwrap());
            if game.position().is_checkmate() {
                let winner = !game.position().turn();
                let wrong = game.positions().iter().find(|&p| can_never_mate(p, winner));
                assert_eq!(wrong, None, "game {number} of {}", path.display());
                (mates, positions) = (mates + 1, positions + game.positions().len());
            }
        }
    }
    println!("{positions} positions of {mates} games that ended in mate");
    assert!(mates > 5000);
}
