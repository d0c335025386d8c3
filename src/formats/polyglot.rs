//! Polyglot opening books.
//!
//! A book is a list of 16-byte entries, sorted by position key. It may be gigabytes long, so it is
//! searched where it lies on disk.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Move, Position, Role, Square};

use crate::rules::Game;

const ENTRY_BYTES: u64 = 16;
/// The format has no magic number, so a book is known by the order of this many of its keys.
const SAMPLED_KEYS: u64 = 64;
/// Far more entries than a position has moves, in case a damaged book repeats one key for ever.
const MAX_ENTRIES_PER_KEY: usize = 1024;

/// Why a book cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the book {}: {cause}", path.display())]
pub struct BookError {
    path: PathBuf,
    cause: io::Error,
}

/// An open Polyglot book.
#[derive(Debug)]
pub struct Book {
    path: PathBuf,
    file: File,
    entries: u64,
}

struct BookEntry {
    key: u64,
    packed_move: u16,
    weight: u16,
}

impl Book {
    /// Opens a book, and refuses a file that is cut short or of another kind.
    pub fn open(path: &Path) -> Result<Book, BookError> {
        Book::open_and_check(path).map_err(|cause| BookError { path: path.into(), cause })
    }

    /// Draws one of the book's `allowed` moves by weight, or gives `None` if it has none to offer.
    pub fn choose(
        &self,
        game: &Game,
        allowed: impl Fn(Move) -> bool,
        rng: &mut fastrand::Rng,
    ) -> Result<Option<Move>, BookError> {
        let position = game.position();
        let entries = self
            .entries_for(polyglot_key(position))
            .map_err(|cause| BookError { path: self.path.clone(), cause })?;
        let choices: Vec<_> = entries
            .iter()
            .filter_map(|entry| Some((entry.legal_move(position)?, u32::from(entry.weight))))
            .filter(|&(legal, _)| allowed(legal))
            .collect();
        Ok(draw_by_weight(&choices, rng))
    }

    fn open_and_check(path: &Path) -> io::Result<Book> {
        // Asked before opening, because opening a pipe would wait for a writer.
        let metadata = fs::metadata(path)?;
        let entries = metadata.len() / ENTRY_BYTES;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if entries == 0 || metadata.len() % ENTRY_BYTES != 0 {
            return Err(io::Error::other("it is cut short, or not a Polyglot book"));
        }
        let book = Book { path: path.into(), file: File::open(path)?, entries };
        let sample = (0..SAMPLED_KEYS).map(|i| Ok(book.entry(i * entries / SAMPLED_KEYS)?.key));
        if !sample.collect::<io::Result<Vec<_>>>()?.is_sorted() {
            return Err(io::Error::other(
                "its keys are out of order, so it is not a Polyglot book",
            ));
        }
        Ok(book)
    }

    fn entries_for(&self, key: u64) -> io::Result<Vec<BookEntry>> {
        let (mut first, mut end) = (0, self.entries);
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle)?.key < key {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        (first..self.entries)
            .take(MAX_ENTRIES_PER_KEY)
            .map(|index| self.entry(index))
            .take_while(|entry| !entry.as_ref().is_ok_and(|entry| entry.key != key))
            .collect()
    }

    fn entry(&self, index: u64) -> io::Result<BookEntry> {
        let mut file = &self.file;
        let mut bytes = [0; ENTRY_BYTES as usize];
        file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        // The last four bytes are for programs that learn.
        let bits = u128::from_be_bytes(bytes);
        Ok(BookEntry {
            key: (bits >> 64) as u64,
            packed_move: (bits >> 48) as u16,
            weight: (bits >> 32) as u16,
        })
    }
}

impl BookEntry {
    /// Castling is stored as king takes rook, so only the position can tell it from a rook's move.
    fn legal_move(&self, position: &Chess) -> Option<Move> {
        const PROMOTIONS: [Option<Role>; 5] =
            [None, Some(Role::Knight), Some(Role::Bishop), Some(Role::Rook), Some(Role::Queen)];
        let square = |shift: u16| Square::new(u32::from(self.packed_move >> shift) & 63);
        let promotion = *PROMOTIONS.get(usize::from(self.packed_move >> 12))?;
        UciMove::Normal { from: square(6), to: square(0), promotion }.to_move(position).ok()
    }
}

/// Polyglot counts the en passant file whenever a pawn stands ready, even a pinned one.
fn polyglot_key(position: &Chess) -> u64 {
    position.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0
}

fn draw_by_weight(choices: &[(Move, u32)], rng: &mut fastrand::Rng) -> Option<Move> {
    let total: u32 = choices.iter().map(|&(_, weight)| weight).sum();
    let mut ticket = rng.u32(..total.max(1));
    for &(legal, weight) in choices {
        if ticket < weight {
            return Some(legal);
        }
        ticket -= weight;
    }
    None
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    const START: u64 = 0x463b_9618_1691_fc9c;
    const E2E4: u16 = 0x031c;
    const D2D4: u16 = 0x02db;

    fn open(bytes: &[u8]) -> Result<Book, BookError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        Book::open(file.path())
    }

    fn encode(entries: &[(u64, u16, u16)]) -> Vec<u8> {
        let bytes = |&(key, packed, weight): &(u64, u16, u16)| {
            [&key.to_be_bytes()[..], &packed.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
        };
        entries.iter().flat_map(bytes).collect()
    }

    /// How often each move comes up in 1,000 draws.
    fn tally(book: &Book, game: &Game, allowed: impl Fn(Move) -> bool) -> BTreeMap<String, u32> {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut tally = BTreeMap::new();
        for legal in (0..1000).filter_map(|_| book.choose(game, &allowed, &mut rng).unwrap()) {
            *tally.entry(game.uci(legal)).or_default() += 1;
        }
        tally
    }

    #[test]
    fn moves_are_drawn_by_weight() {
        let (g1f3, e2e5) = (0x0195, 0x0324);
        let entries = [(START, E2E4, 3), (START, g1f3, 0), (START, e2e5, 900), (START, D2D4, 1)];
        let book = open(&encode(&[&[(1, g1f3, 9)], &entries[..], &[(!0, g1f3, 9)]].concat()));
        let (book, game) = (book.unwrap(), Game::new());

        let drawn = tally(&book, &game, |_| true);
        assert_eq!(drawn["e2e4"] + drawn["d2d4"], 1000);
        assert!((700..800).contains(&drawn["e2e4"]), "{drawn:?}");
        assert_eq!(tally(&book, &game, |legal| legal.to() == Square::D4)["d2d4"], 1000);
        assert!(tally(&book, &game, |_| false).is_empty());
    }

    #[test]
    fn of_all_sixteen_bit_values_only_the_legal_moves_are_read() {
        let game = Game::from_fen("1n2k3/P7/8/3pP3/8/8/8/R3K2R w KQ d6 0 1", false).unwrap();
        let read =
            |packed_move| BookEntry { key: 0, packed_move, weight: 1 }.legal_move(game.position());
        let mut moves: Vec<_> = (0..=u16::MAX).filter_map(read).map(|m| game.uci(m)).collect();
        let mut legal = game.legal_moves();
        moves.sort();
        moves.dedup();
        legal.sort();
        assert_eq!(moves, legal);
    }

    #[test]
    fn a_pinned_pawn_counts_for_en_passant() {
        let key = |fen| polyglot_key(Game::from_fen(fen, false).unwrap().position());
        let mut game = Game::from_fen("4r1k1/3p4/8/4P3/8/8/8/4K3 b - - 0 1", false).unwrap();
        game.play("d5").unwrap();
        assert_ne!(polyglot_key(game.position()), key("4r1k1/8/8/3pP3/8/8/8/4K3 w - - 0 2"));
    }

    #[test]
    fn other_files_are_refused() {
        let whole = encode(&[(1, E2E4, 1), (START, E2E4, 1)]);
        let text = "[Event \"A game\"]\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 *\n".repeat(16);
        for (bytes, cause) in
            [(&[][..], "cut short"), (&whole[..20], "cut short"), (text.as_bytes(), "out of order")]
        {
            let error = open(bytes).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        assert!(Book::open(Path::new("src")).unwrap_err().to_string().ends_with("not a file"));
    }
}
