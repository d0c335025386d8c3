//! Which weights learn together.
//!
//! A knight on f5 is rare, but it is much like a knight on e5, and like any other knight. So in
//! training each weight is a sum of parts: one of its own, and others that it shares with its file,
//! its rank, its neighbours and so on. Its own part fades fastest, so that weights differ only where
//! the games keep insisting. The network that plays holds just the sums.

use super::model::Layer;

/// One way to sort a family of weights into groups, each of which shares a part.
pub(super) struct Factor {
    /// The group of each member. Members are numbered by bucket, then by square.
    pub groups: Vec<usize>,
    /// How fast its parts learn, beside the training's rate.
    pub rate: f32,
    /// How fast they fade, beside the training's decay.
    pub decay: f32,
}

/// The group of a bucket, a rank and a file.
type Grouping = fn(usize, usize, usize) -> usize;

const ALL: Grouping = |_, _, _| 0;
const RANK: Grouping = |_, rank, _| rank;
const FILE: Grouping = |_, _, file| file;
const BLOCK: Grouping = |_, rank, file| rank / 2 * 4 + file / 2;
const OFFSET_BLOCK: Grouping = |_, rank, file| rank.div_ceil(2) * 5 + file.div_ceil(2);
const SQUARE: Grouping = |_, rank, file| rank * 8 + file;
const BUCKET_AND_SQUARE: Grouping = |bucket, rank, file| bucket * 64 + rank * 8 + file;
const BUCKET: Grouping = |bucket, _, _| bucket;

/// The factors of `layer`, coarsest first. The last gives every member a group of its own.
pub(super) fn factors(layer: &Layer) -> Vec<Factor> {
    let factor = |grouping: Grouping, rate, decay| {
        let group = |member| {
            let square = member % layer.squares;
            grouping(member / layer.squares, square / 8, square % 8)
        };
        Factor { groups: (0..layer.buckets * layer.squares).map(group).collect(), rate, decay }
    };
    let mut factors = Vec::new();
    if layer.squares == 1 {
        factors.push(factor(ALL, 1.0, 0.2));
        factors.extend((layer.buckets > 1).then(|| factor(BUCKET, 0.5, 0.5)));
    } else {
        factors.extend([ALL, RANK, FILE, BLOCK, OFFSET_BLOCK].map(|by| factor(by, 0.5, 0.15)));
        factors.push(factor(SQUARE, 1.0, 1.0));
        factors.extend((layer.buckets > 1).then(|| factor(BUCKET_AND_SQUARE, 0.5, 2.0)));
    }
    factors
}

impl Factor {
    pub fn group_count(&self) -> usize {
        self.groups.iter().max().map_or(0, |last| last + 1)
    }
}
