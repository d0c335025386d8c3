//! What the benchmarks start from.

use jadoube::internal::board::Board;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess};

pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

pub fn position(fen: &str) -> Chess {
    fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()
}

pub fn board(fen: &str) -> Board {
    Board::from_position(&position(fen))
}
