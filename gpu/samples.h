// Positions to learn from. They stay in global memory, where the newest overwrite the oldest.
#pragma once

#include "network.h"

DEVICE float sigmoid(float logit) { return 1 / (1 + __expf(-logit)); }

// How a target is mixed. The rest is the position's own search.
struct TargetMix {
  float future_share, result_share;
  // Deeper games win more surely from the same lead. A result counts as far as it differs from the
  // forecast of a score so many times larger, so that scores keep their scale.
  float stretch;
};

// What became of a position, all as White sees it.
struct Label {
  int16_t score;
  // The later scores, fading into the result: expected points, in 65535ths.
  uint16_t future;
  uint8_t result, turn;

  DEVICE static Label of(int turn, int16_t score, float future, int result) {
    return {score, uint16_t(future * 65535), uint8_t(result), uint8_t(turn)};
  }

  // The mover's expected points.
  DEVICE float expected(TargetMix target) const {
    float searched = sigmoid(score / SCALE);
    float white = searched + target.future_share * (future / 65535.f - searched) +
                  target.result_share * (result / 2.f - sigmoid(target.stretch * score / SCALE));
    return turn == WHITE ? white : 1 - white;
  }
};

// A position and its label, as `docs/training.md` lays them out in a sample file.
struct alignas(16) Sample {
  Bitboard occupied;
  // Four bits of role and side for each piece, in the order of their squares.
  uint64_t codes[2];
  Label label;
  uint16_t checksum;

  ANYWHERE uint16_t right_checksum() const {
    uint64_t labelled = uint16_t(label.score) | uint64_t(label.future) << 16 |
                        uint64_t(label.result) << 32 | uint64_t(label.turn) << 40;
    return scramble(occupied + 3 * codes[0] + 5 * codes[1] + 7 * labelled) >> 48;
  }

  // Of the warp's pieces.
  DEVICE static Sample of(Piece piece, Label label) {
    Sample sample{warp_union(piece.spot()), {}, label};
    int place = __popcll(sample.occupied & (bit(piece.square()) - 1));
    uint64_t code = piece.present() ? uint64_t(piece.placement() >> 6) << place % 16 * 4 : 0;
    sample.codes[0] = warp_union(place < 16 ? code : 0);
    sample.codes[1] = warp_union(place < 16 ? 0 : code);
    sample.checksum = sample.right_checksum();
    return sample;
  }

  // Lane n takes the piece on the nth occupied square.
  DEVICE Piece piece() const {
    int square = 0, skipped = lane();
    for (int span = 32; span; span /= 2) {
      int below = __popcll(occupied >> square & (bit(span) - 1));
      if (skipped >= below) skipped -= below, square += span;
    }
    int code = (lane() < 16 ? codes[0] : codes[1]) >> lane() % 16 * 4 & 15;
    return lane() < __popcll(occupied) ? Piece{code << 6 | square} : Piece::absent();
  }
};
static_assert(sizeof(Sample) == 32);

// Samples are numbered from the first that was ever made.
struct Samples {
  Sample* ring;
  Count capacity;

  DEVICE void put(Count number, Piece piece, Label label) const {
    Sample sample = Sample::of(piece, label);
    if (lane() == 0) ring[number % capacity] = sample;
  }

  DEVICE Sample get(Count number) const { return ring[number % capacity]; }
};
