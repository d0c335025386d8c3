//! The model's file. All numbers are little-endian.
//!
//! | Bytes | What |
//! |---|---|
//! | 8, 4 | `JADHUMAN`, the version |
//! | 4 each | the width, the rows for positions, the rows for moves, the opening moves |
//! | 4 + width each | the rows of `biases`, `outputs` and `moves`: an `f32` scale, then `i8`s |
//! | 6 each | the opening moves: a key, then bonus and slope as `i8`s in sixteenths |

use once_cell::sync::Lazy;

use super::features::{Features, row_counts};
use super::weights::{MoveModel, Units, WIDTH};
use crate::board::{Board, Move};

const MAGIC: &[u8; 8] = b"JADHUMAN";
const VERSION: u32 = 1;
const ROW_BYTES: usize = 4 + WIDTH;
const OPENING_BYTES: usize = 6;
const OPENING_SCALE: f32 = 16.0;
const EMBEDDED: &[u8] = include_bytes!("default.human");

/// The model that is built in. It is decoded when a limited engine first needs it.
pub fn embedded() -> &'static MoveModel {
    static MODEL: Lazy<MoveModel> = Lazy::new(|| {
        MoveModel::from_bytes(EMBEDDED).expect("the built-in model fits the features")
    });
    &MODEL
}

/// Each legal move with the chance, by that model, that a player rated `elo` makes it.
pub fn chances(board: &Board, history: &[Option<shakmaty::Move>], elo: i32) -> Vec<(Move, f64)> {
    let mut features = Features::default();
    features.describe(board, history, elo);
    let chances = embedded().chances(&features).into_iter().map(f64::from);
    features.moves.into_iter().zip(chances).collect()
}

/// The header, as far as this version of the features decides it.
fn signature() -> Vec<u8> {
    let (position_rows, move_rows) = row_counts();
    let numbers = [VERSION, WIDTH as u32, position_rows as u32, move_rows as u32];
    [MAGIC, numbers.map(u32::to_le_bytes).as_flattened()].concat()
}

impl MoveModel {
    /// `None` unless it is a whole model of this version.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (position_rows, move_rows) = row_counts();
        let (count, rest) = bytes.strip_prefix(&signature()[..])?.split_first_chunk()?;
        let (rows, rest) = rest.split_at_checked((2 * position_rows + move_rows) * ROW_BYTES)?;
        let mut rows = rows.as_chunks().0.iter().map(read_row);
        let (openings, spare) = rest.as_chunks::<OPENING_BYTES>();
        let bonus = |byte: u8| f32::from(byte as i8) / OPENING_SCALE;
        (openings.len() == u32::from_le_bytes(*count) as usize && spare.is_empty()).then(|| Self {
            biases: rows.by_ref().take(position_rows).collect(),
            outputs: rows.by_ref().take(position_rows).collect(),
            moves: rows.collect(),
            opening_keys: openings
                .iter()
                .map(|&[key @ .., _, _]| u32::from_le_bytes(key))
                .collect(),
            openings: openings.iter().map(|&[.., base, slope]| [base, slope].map(bonus)).collect(),
        })
    }

    #[cfg(any(test, feature = "lab"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = signature();
        bytes.extend((self.openings.len() as u32).to_le_bytes());
        for row in self.biases.iter().chain(&self.outputs).chain(&self.moves) {
            let scale = row.iter().fold(1e-6, |most, weight| weight.abs().max(most)) / 127.0;
            bytes.extend(scale.to_le_bytes());
            bytes.extend(row.map(|weight| (weight / scale).round() as i8 as u8));
        }
        for (key, bonuses) in self.opening_keys.iter().zip(&self.openings) {
            bytes.extend(key.to_le_bytes());
            bytes.extend(bonuses.map(|bonus| (bonus * OPENING_SCALE).round() as i8 as u8));
        }
        bytes
    }
}

fn read_row(&[a, b, c, d, ref weights @ ..]: &[u8; ROW_BYTES]) -> Units {
    let scale = f32::from_le_bytes([a, b, c, d]);
    weights.map(|weight| f32::from(weight as i8) * scale)
}

#[test]
fn the_embedded_model_is_small_and_only_a_whole_file_opens() {
    assert!(EMBEDDED.len() < 1 << 20);
    let reread = MoveModel::from_bytes(&embedded().to_bytes()).unwrap();
    assert_eq!(reread.openings, embedded().openings);
    let weights = reread.moves.as_flattened().iter().zip(embedded().moves.as_flattened());
    assert!(weights.into_iter().all(|(a, b)| (a - b).abs() < 1e-5));

    assert!(MoveModel::from_bytes(&EMBEDDED[..EMBEDDED.len() - OPENING_BYTES]).is_none());
    let mut later_version = EMBEDDED.to_vec();
    later_version[MAGIC.len()] += 1;
    assert!(MoveModel::from_bytes(&later_version).is_none());
}
