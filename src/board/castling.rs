//! The squares that castling needs, for any placing of king and rook.

use shakmaty::{Bitboard, Square};

pub(super) struct Paths {
    /// Those that must not be attacked: the king's own, its target, and all between.
    pub king: Bitboard,
    /// Those that must be empty.
    pub vacant: Bitboard,
}

/// For the files of king and rook, the files of both paths.
static FILES: [[(u8, u8); 8]; 8] = {
    let mut table = [[(0, 0); 8]; 8];
    let mut index = 0;
    while index < 64 {
        let (king, rook) = (index / 8, index % 8);
        let (king_to, rook_to) = if rook > king { (6, 5) } else { (2, 3) };
        let crossed = span(king, king_to) | span(rook, rook_to);
        table[king][rook] = (span(king, king_to), crossed & !(1 << king | 1 << rook));
        index += 1;
    }
    table
};

/// Two files and all between them.
const fn span(a: usize, b: usize) -> u8 {
    (u8::MAX << a ^ u8::MAX << b) | 1 << a | 1 << b
}

#[inline(always)]
pub(super) fn paths(king: Square, rook: Square) -> Paths {
    let (walked, vacant) = FILES[king.file() as usize][rook.file() as usize];
    let on_rank = |files: u8| Bitboard(u64::from(files) << (8 * king.rank() as u32));
    Paths { king: on_rank(walked), vacant: on_rank(vacant) }
}
