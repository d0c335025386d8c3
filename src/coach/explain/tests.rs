//! The statements about pawn endings, held against the truth.

use std::path::Path;

use shakmaty::{
    CastlingMode, Chess, Color, Piece, Position, PositionError, Setup, Square, attacks,
};
use shakmaty_syzygy::{Tablebase, Wdl};

use super::classics::ClassicDraw;
use super::kpk::{Kpk, LONGEST_WAIT};
use super::pawns::{opposition, passed_pawns};
use crate::coach::bitbase::{self, keeps_result};
use crate::rules::words::player_name;
use crate::rules::{Game, read_move};

#[test]
fn retis_study_misleads_only_if_the_engine_finds_no_win() {
    let game = Game::from_fen("7K/8/k1P5/7p/8/8/8/8 w", false).unwrap();
    let about_h5 = |favourite| passed_pawns(game.position(), favourite)[1].0.join("\n");
    assert!(about_h5(None).contains("by the rule it cannot catch"));
    assert!(about_h5(None).contains("misleads: the engine finds no win for Black"));
    assert!(about_h5(Some(Color::Black)).contains("Réti"));
    assert!(!about_h5(Some(Color::Black)).contains("misleads"));
}

/// Every legal position of king and pawn against king, with either side strong and to move.
fn all_kpk() -> impl Iterator<Item = (Chess, Color)> {
    (0..4 * 48 * 64 * 64).filter_map(|index: u32| {
        let [king, defender] = [index, index >> 6].map(|bits| Square::new(bits % 64));
        let (pawn, colors) = (Square::new(8 + (index >> 12) % 48), (index >> 12) / 48);
        let [strong, turn] = [1, 2].map(|bit| Color::from_white(colors & bit == 0));
        let mut setup = Setup { turn, ..Setup::empty() };
        setup.board.set_piece_at(king, strong.king());
        setup.board.set_piece_at(defender, (!strong).king());
        setup.board.set_piece_at(pawn, strong.pawn());
        let position = setup.position(CastlingMode::Standard);
        let position: Chess = position.or_else(PositionError::ignore_impossible_check).ok()?;
        (position.board().occupied().count() == 3).then_some((position, strong))
    })
}

struct Oracle(Tablebase<Chess>);

impl Oracle {
    fn open() -> Self {
        let folder = std::env::var_os("JADOUBE_TEST_DATA").expect("JADOUBE_TEST_DATA is set");
        let mut tables = Tablebase::new();
        tables.add_directory(Path::new(&folder).join("syzygy")).unwrap();
        Self(tables)
    }

    fn is_won(&self, position: &Chess) -> bool {
        self.0.probe_wdl_after_zeroing(position).unwrap() != Wdl::Draw
    }

    /// Asserts that `words` end a sentence with the true result of `position`, and not the other.
    fn confirms(&self, words: &str, position: &Chess, strong: Color) {
        let said = [format!("{} wins", player_name(strong)), "it is a draw".into()];
        let is_won = self.is_won(position);
        assert_eq!(said.map(|s| words.contains(&s)), [is_won, !is_won], "{words}\n{position:?}");
    }

    fn check_square(&self, position: &Chess, strong: Color) -> bool {
        let words = passed_pawns(position, None).remove(0).0.join("\n");
        self.confirms(&words, position, strong);
        let misleads = words.contains("it catches") == self.is_won(position);
        assert_eq!(words.contains("misleads"), misleads, "{words}\n{position:?}");
        if words.contains("own king is in the pawn's way") {
            let board = position.board();
            let (king, pawn) = (board.king_of(strong).unwrap(), board.pawns().first().unwrap());
            let goal = Square::from_coords(pawn.file(), (!strong).backrank());
            assert!(attacks::between(pawn, goal).with(goal).contains(king), "{position:?}");
        }
        misleads
    }

    fn check_opposition(&self, position: &Chess, strong: Color) -> bool {
        let lines = opposition(position);
        if lines.first().is_none_or(|heading| heading.starts_with("Neither")) {
            for line in lines.iter().skip(1) {
                let m = read_move(position, line.split_whitespace().next().unwrap()).unwrap();
                let after = position.clone().play(m).unwrap();
                self.confirms(line, &after, strong);
                assert_eq!(line.contains("mistake"), self.is_won(position) != self.is_won(&after));
            }
            return false;
        }
        let (now, otherwise) = lines[1].split_once(", but ").unwrap_or((&lines[1], &lines[1]));
        self.confirms(now, position, strong);
        let Ok(passed) = position.clone().swap_turn() else { return false };
        self.confirms(otherwise, &passed, strong);
        let suits_holder = |p: &Chess| self.is_won(p) != (position.turn() == strong);
        let decides = suits_holder(position) && !suits_holder(&passed);
        assert_eq!(now.contains("it decides"), decides, "{position:?}");
        assert_eq!(now.contains("misleads"), !suits_holder(position) && suits_holder(&passed));
        decides
    }
}

#[test]
#[ignore = "needs the Syzygy tables in JADOUBE_TEST_DATA"]
fn every_statement_on_king_and_pawn_against_king_agrees_with_the_tablebases() {
    let oracle = Oracle::open();
    let (mut total, mut misleading, mut decided) = (0, 0, 0);
    for (position, strong) in all_kpk() {
        total += 1;
        let kpk = Kpk::of(&position).unwrap();
        assert_eq!(kpk.is_won, oracle.is_won(&position), "{position:?}");
        if position.is_stalemate() {
            continue;
        }
        assert!(position.legal_moves().iter().any(|&m| keeps_result(&position, m)));
        if kpk.is_won && strong.is_white() {
            let wait = oracle.0.probe_dtz(&position).unwrap().ignore_rounding().0.unsigned_abs();
            assert!(wait < LONGEST_WAIT, "{wait} plies in {position:?}");
        }
        misleading += u32::from(oracle.check_square(&position, strong));
        decided += u32::from(oracle.check_opposition(&position, strong));
    }
    println!(
        "{total} positions: the square misleads in {misleading}, opposition decides {decided}"
    );
    assert_eq!(total, 2 * 331_352);
    assert!(misleading > 0 && decided > 0);
}

#[test]
fn the_classic_draws_are_told_from_their_neighbours() {
    use ClassicDraw::*;
    use shakmaty::{File, Rank, Role};
    let corner = |is_held| {
        Some(WrongCorner { defender: Color::White, corner: Square::A1, has_bishop: true, is_held })
    };
    for (fen, expected) in [
        ("4k3/8/8/3b4/p7/8/8/1K6 w", corner(true)),
        ("4k3/8/8/3b4/p7/8/8/4K3 w", corner(false)),
        ("4k3/8/8/2b5/p7/8/8/1K6 w", None),
        ("4k3/8/8/3b4/pp6/8/8/1K6 w", None),
        ("4k3/8/8/3b4/8/8/8/R3K3 w", Some(RookAgainstMinor(Role::Bishop))),
        ("r3k3/8/8/3n4/8/8/8/R3K3 w", Some(MinorUp(Role::Knight))),
        ("4k3/7R/r7/3KP3/8/8/8/8 b", Some(Philidor(Color::Black, Rank::Sixth))),
        ("6k1/7R/r7/3KP3/8/8/8/8 b", None),
        ("K7/8/8/8/8/1Q6/5pk1/8 w", Some(PawnAgainstQueen(File::F))),
        ("K7/8/8/8/8/1Q6/4pk2/8 w", None),
        ("4k3/3b4/8/4P3/3P4/4B3/8/4K3 w", Some(OppositeBishops)),
        ("4k3/4b3/8/4P3/3P4/4B3/8/4K3 w", None),
    ] {
        let game = Game::from_fen(fen, false).unwrap();
        assert_eq!(ClassicDraw::of(game.position()), expected, "{fen}");
    }
}

#[test]
#[ignore = "needs the Syzygy tables in JADOUBE_TEST_DATA"]
fn a_draw_that_is_called_certain_is_one_in_the_tablebases() {
    use shakmaty::Role::{Bishop, Knight, Pawn};
    let (oracle, mut rng, mut checked) = (Oracle::open(), fastrand::Rng::with_seed(1), 0);
    for army in [[Knight, Knight], [Bishop, Pawn], [Pawn, Pawn]].repeat(200_000) {
        let [strong, turn] = [rng.bool(), rng.bool()].map(Color::from_white);
        let mut setup = Setup { turn, ..Setup::empty() };
        for piece in [strong.king(), (!strong).king(), army[0].of(strong), army[1].of(strong)] {
            setup.board.set_piece_at(Square::new(rng.u32(..64)), piece);
        }
        let Ok(position) = setup.position::<Chess>(CastlingMode::Standard) else { continue };
        let mates = |&m| position.clone().play(m).unwrap().is_checkmate();
        if ClassicDraw::of(&position).is_some_and(ClassicDraw::is_certain)
            && !position.is_checkmate()
            && !position.legal_moves().iter().any(mates)
        {
            assert!(!oracle.is_won(&position), "{position:?}");
            checked += u32::from(position.board().pawns().any());
        }
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
#[ignore = "needs the Syzygy tables in JADOUBE_TEST_DATA"]
fn the_bitbases_agree_with_the_tablebases() {
    let (oracle, mut rng) = (Oracle::open(), fastrand::Rng::with_seed(4));
    let mut compared = 0;
    for men in ["KRkn", "KQkp", "KPkp", "kbpK"].into_iter().cycle().take(2000) {
        let mut setup = Setup { turn: Color::from_white(rng.bool()), ..Setup::empty() };
        for piece in men.chars().filter_map(Piece::from_char) {
            setup.board.set_piece_at(Square::new(rng.u32(..64)), piece);
        }
        let Ok(position) = setup.position::<Chess>(CastlingMode::Standard) else { continue };
        let Some(winner) = bitbase::winner(&position) else { continue };
        let wdl = oracle.0.probe_wdl_after_zeroing(&position).unwrap();
        assert_eq!(
            winner,
            (wdl != Wdl::Draw).then(|| position.turn() ^ (wdl < Wdl::Draw)),
            "{position:?}"
        );
        compared += 1;
    }
    assert!(compared > 1000);
}
