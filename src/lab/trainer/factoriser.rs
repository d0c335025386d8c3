//! The factoriser: which weights learn together.
//!
//! A knight on f5 with the king on b2 is rare, but it is much like a knight on f5 with the king
//! anywhere. So in training each weight is a sum of parameters: one of its own, and others that it
//! shares. Its own decays fastest, so that weights differ only where the games keep insisting. The
//! network that plays holds just the sums.

use super::model::Layer;

/// What an input weight shares parameters with.
#[derive(Clone, Copy)]
pub(in crate::lab) enum Factoriser {
    /// The same piece and square in the other king buckets.
    KingBuckets,
    /// Also its kind of piece, its rank, its file and the squares around it, which pays while games
    /// are few. The output buckets share as well.
    Neighbours,
}

/// One way to sort a family of weights into groups, each of which shares a parameter.
pub(super) struct Factor {
    /// The group of each member. Members are numbered by bucket, then by square.
    pub groups: Vec<usize>,
    /// How fast its parameters learn, beside the training's rate.
    pub rate: f32,
    /// How fast they decay, beside the training's decay.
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
pub(super) fn factors(layer: &Layer, factoriser: Factoriser) -> Vec<Factor> {
    let factor = |grouping: Grouping, rate, decay| {
        let group = |member| {
            let square = member % layer.squares;
            grouping(member / layer.squares, square / 8, square % 8)
        };
        Factor { groups: (0..layer.buckets * layer.squares).map(group).collect(), rate, decay }
    };
    let (mut factors, by_bucket) = match (factoriser, layer.squares) {
        (Factoriser::KingBuckets, 1) => return vec![factor(BUCKET, 1.0, 0.2)],
        (Factoriser::KingBuckets, _) => {
            (vec![factor(SQUARE, 1.0, 0.2)], factor(BUCKET_AND_SQUARE, 0.5, 1.0))
        }
        (Factoriser::Neighbours, 1) => (vec![factor(ALL, 1.0, 0.2)], factor(BUCKET, 0.5, 0.5)),
        (Factoriser::Neighbours, _) => {
            let coarse = [ALL, RANK, FILE, BLOCK, OFFSET_BLOCK].map(|by| factor(by, 0.5, 0.15));
            let factors = coarse.into_iter().chain([factor(SQUARE, 1.0, 1.0)]).collect();
            (factors, factor(BUCKET_AND_SQUARE, 0.5, 2.0))
        }
    };
    factors.extend((layer.buckets > 1).then_some(by_bucket));
    factors
}

impl Factor {
    /// How many members each group has.
    pub fn group_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.groups.iter().max().map_or(0, |last| last + 1)];
        self.groups.iter().for_each(|&group| sizes[group] += 1);
        sizes
    }
}
