//! What the model is told of a position and of each legal move, all from the mover's side.
//!
//! A fitted model depends on the order and meaning of the features in `scene` and `move_features`.
//! After any change to them, raise the version in `file` and fit again.

use super::move_features::MoveFeatures;
use super::rows::ActiveRows;
use super::scene::{MIDDLE_RATING, RATINGS, Scene};
use crate::board::{Board, Move};
use crate::cpu::SCALAR;

/// With fewer pieces no position is a known opening.
const OPENING_PIECES: usize = 26;

/// The active rows of one position and its moves.
#[derive(Default)]
pub struct Features {
    pub moves: Vec<Move>,
    pub position_rows: Vec<u16>,
    /// The mover's rating, from about -1 to 1.
    pub rating: f32,
    /// One for each move, or none once the opening is over.
    pub opening_keys: Vec<u32>,
    move_rows: Vec<u16>,
    /// Where each move's rows start, and where the last one's end.
    bounds: Vec<usize>,
    row_counts: (usize, usize),
}

impl Features {
    /// Describes `board`, which came after `history`, as a player rated `elo` meets it.
    pub fn describe(&mut self, board: &Board, history: &[Option<shakmaty::Move>], elo: i32) {
        let (scene, elo) = (Scene::new(board, history), elo.clamp(RATINGS.0, RATINGS.1));
        self.rating = (elo - MIDDLE_RATING) as f32 / 800.0;
        self.moves.clear();
        self.moves.extend(board.legal_moves(SCALAR));
        self.opening_keys.clear();
        self.opening_keys.extend(self.moves.iter().map_while(|&mv| opening_key(board, mv)));

        self.position_rows.clear();
        let mut rows = ActiveRows::new(&mut self.position_rows);
        scene.describe(elo, &mut rows);
        self.row_counts.0 = rows.total;

        self.move_rows.clear();
        self.bounds.clear();
        self.bounds.push(0);
        for &mv in &self.moves {
            let (after, mut rows) = (board.play(SCALAR, mv), ActiveRows::new(&mut self.move_rows));
            MoveFeatures::new(&scene, mv, &after).describe(&mut rows);
            self.row_counts.1 = rows.total;
            self.bounds.push(self.move_rows.len());
        }
    }

    #[inline(always)]
    pub fn move_rows(&self, index: usize) -> &[u16] {
        &self.move_rows[self.bounds[index]..self.bounds[index + 1]]
    }
}

/// How many rows there are for positions, and for moves.
pub fn row_counts() -> (usize, usize) {
    let mut features = Features::default();
    features.describe(&Board::startpos(), &[], MIDDLE_RATING);
    features.row_counts
}

/// Names a move in a position that could be a known opening.
pub fn opening_key(board: &Board, mv: Move) -> Option<u32> {
    let mixed = board.key() ^ u64::from(mv.bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (board.occupied().count() >= OPENING_PIECES).then_some((mixed >> 32) as u32)
}
