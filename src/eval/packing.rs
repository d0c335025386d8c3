//! The input weights in a file. They are nearly all of it, and nearly all of them fit a byte.

use std::hint::select_unpredictable;

/// The byte in place of a weight that does not fit. Those weights follow all the bytes, in order.
const WIDE: u8 = 0x80;

/// Input weights that are still in their file.
pub(super) enum Stored<'a> {
    /// Format version 1: two bytes each.
    Plain(&'a [[u8; 2]]),
    Packed {
        bytes: &'a [u8],
        wide: &'a [[u8; 2]],
    },
}

impl<'a> Stored<'a> {
    /// Takes `count` plain weights from the front of `file`, if it holds so many.
    pub fn plain(file: &mut &'a [u8], count: usize) -> Option<Self> {
        Some(Self::Plain(file.split_off(..2 * count)?.as_chunks().0))
    }

    /// The same for packed weights.
    pub fn packed(file: &mut &'a [u8], count: usize) -> Option<Self> {
        let bytes = file.split_off(..count)?;
        // Counting in bytes, a few at a time, vectorises far better.
        let count_wide = |few: &[u8]| few.iter().map(|&byte| u8::from(byte == WIDE)).sum::<u8>();
        let wide_count: usize = bytes.chunks(128).map(count_wide).map(usize::from).sum();
        Some(Self::Packed { bytes, wide: file.split_off(..2 * wide_count)?.as_chunks().0 })
    }

    /// Moves the next weights into `target`. There must be enough of them left.
    pub fn unpack(&mut self, target: &mut [i16]) {
        match self {
            Self::Plain(pairs) => {
                for (weight, &pair) in target.iter_mut().zip(*pairs) {
                    *weight = i16::from_le_bytes(pair);
                }
                *pairs = &pairs[target.len()..];
            }
            Self::Packed { bytes, wide } => {
                let mut used = 0;
                for (weight, &byte) in target.iter_mut().zip(*bytes) {
                    let next_wide = wide.get(used).map_or(0, |&pair| i16::from_le_bytes(pair));
                    *weight =
                        select_unpredictable(byte == WIDE, next_wide, byte.cast_signed().into());
                    used += usize::from(byte == WIDE);
                }
                (*bytes, *wide) = (&bytes[target.len()..], &wide[used..]);
            }
        }
    }
}

/// Appends `weights` to `file`, packed.
pub(super) fn pack(weights: &[i16], file: &mut Vec<u8>) {
    let byte = |weight: i16| i8::try_from(weight).map_or(WIDE, i8::cast_unsigned);
    file.extend(weights.iter().map(|&weight| byte(weight)));
    let wide = weights.iter().filter(|&&weight| byte(weight) == WIDE);
    file.extend(wide.flat_map(|weight| weight.to_le_bytes()));
}
