// The NNUE as the GPU plays with it, and its accumulators along a search.
//
// Input weights are multiples of 1/256 in half precision, which sums them exactly up to 8.
#pragma once

#include "board.h"

#ifndef WIDTH
#define WIDTH 512
#endif

constexpr int KING_BUCKETS = 8, OUTPUT_BUCKETS = 8;
constexpr float HIDDEN_UNIT = 256, OUTPUT_UNIT = 64;
// The score for an output of 1: odds of e to 1.
constexpr float SCALE = 400;

// A network is rows of WIDTH numbers: the inputs, and then these.
constexpr int HIDDEN_BIASES = KING_BUCKETS * PLACEMENTS;
constexpr int OUTPUT_WEIGHTS = HIDDEN_BIASES + 1;
// The bias of a bucket is the first number in the lane of that number.
constexpr int OUTPUT_BIASES = OUTPUT_WEIGHTS + 2 * OUTPUT_BUCKETS;
// Stands in for an absent piece, so that no update needs a branch.
constexpr int ZEROES = OUTPUT_BIASES + 1;
constexpr int ROWS = ZEROES + 1;

// What one lane loads at a time.
struct alignas(16) Eight {
  half2 pairs[4];
};
constexpr int PARTS = WIDTH / LANES / 8;
static_assert(PARTS * LANES * 8 == WIDTH, "the width must be a multiple of 256");
struct Row {
  Eight parts[PARTS][LANES];
};

// This lane's share of a row.
struct Neurons {
  Eight parts[PARTS];

  DEVICE static Neurons of(const Row& row) {
    Neurons neurons;
    for (int part = 0; part < PARTS; part++) neurons.parts[part] = row.parts[part][lane()];
    return neurons;
  }
  DEVICE void store(Row& row) const {
    for (int part = 0; part < PARTS; part++) row.parts[part][lane()] = parts[part];
  }
  DEVICE half2& pair(int index) { return parts[index / 4].pairs[index % 4]; }
  DEVICE void add(Neurons other) {
    for (int index = 0; index < 4 * PARTS; index++)
      pair(index) = __hadd2(pair(index), other.pair(index));
  }
  DEVICE void subtract(Neurons other) {
    for (int index = 0; index < 4 * PARTS; index++)
      pair(index) = __hsub2(pair(index), other.pair(index));
  }
};

// This lane's share of one side's output: each neuron is clipped to 0-1 and squared (SCReLU).
DEVICE float screlu_dot(Neurons sums, Neurons weights) {
  const half2 zero = __float2half2_rn(0);
  half2 total = zero;
  for (int index = 0; index < 4 * PARTS; index++) {
    half2 clipped = __hadd2_sat(sums.pair(index), zero);
    total = __hfma2(__hmul2(clipped, weights.pair(index)), clipped, total);
  }
  return float(total.x) + float(total.y);
}

// For a king on the queen's wing, seen from its own end. The same zones as `lab --king-buckets 8`.
ANYWHERE int king_bucket(int rank, int file) {
  return rank == 0 ? file : rank == 1 ? 4 + file / 2 : 6 + (rank > 3);
}

DEVICE int output_bucket(int pieces) { return (pieces - 1) * OUTPUT_BUCKETS / 32; }
DEVICE int output_row(int bucket, bool is_mover) { return OUTPUT_WEIGHTS + 2 * bucket + !is_mover; }
DEVICE float output_bias(const Row* network, int bucket) {
  return network[OUTPUT_BIASES].parts[0][bucket].pairs[0].x;
}

// How one side numbers the inputs while its king stays in one bucket and on one wing.
struct View {
  static constexpr int COUNT = 4 * KING_BUCKETS;
  int flip, bucket;

  DEVICE View(int side, int king) {
    flip = (side == WHITE ? 0 : 64 | 56) | (king & 4 ? 7 : 0);
    bucket = king_bucket((king ^ flip) >> 3 & 7, (king ^ flip) & 7);
  }
  DEVICE int index() const { return bucket * 4 + (flip >> 6) * 2 + (flip & 1); }
  DEVICE int row(Piece piece) const {
    return piece.present() ? bucket * PLACEMENTS + (piece.placement() ^ flip) : ZEROES;
  }
};

// The Finny table's entry for a view that is not in use: its sums, and the row of each lane's piece
// in them.
struct FinnyEntry {
  Row sums;
  int rows[LANES];
};

// Keeps both accumulators in registers, and moves them to each new position by the pieces that
// differ.
class Evaluator {
  struct Accumulator {
    Neurons sums;
    int row, view = -1;
  } accumulators[2];
  const Row* network;
  FinnyEntry* finny_table;
  unsigned cached_views = 0;

public:
  DEVICE Evaluator(const Row* network, FinnyEntry* finny_table)
      : network(network), finny_table(finny_table) {}

  // The mover's score.
  DEVICE int evaluate(const Board& board, int pieces) {
    int bucket = output_bucket(pieces);
    float output = 0;
#pragma unroll
    for (int side = BLACK; side <= WHITE; side++) {
      catch_up(accumulators[side], View(side, board.king(side)), board.piece);
      output += screlu_dot(accumulators[side].sums,
                           Neurons::of(network[output_row(bucket, side == board.turn)]));
    }
    return (warp_sum(output) + output_bias(network, bucket)) * SCALE;
  }

private:
  DEVICE void catch_up(Accumulator& accumulator, View view, Piece piece) {
    if (view.index() != accumulator.view) change_view(accumulator, view.index());
    int row = view.row(piece);
    for (unsigned changed = lanes_where(row != accumulator.row); changed;
         changed ^= 1u << last_lane(changed)) {
      unsigned both = from_lane(last_lane(changed), row << 16 | accumulator.row);
      accumulator.sums.subtract(Neurons::of(network[both & 0xffff]));
      accumulator.sums.add(Neurons::of(network[both >> 16]));
    }
    accumulator.row = row;
  }

  DEVICE void change_view(Accumulator& accumulator, int view) {
    if (accumulator.view >= 0) {
      accumulator.sums.store(finny_table[accumulator.view].sums);
      finny_table[accumulator.view].rows[lane()] = accumulator.row;
      cached_views |= 1u << accumulator.view;
    }
    bool known = cached_views >> view & 1;
    accumulator.sums = Neurons::of(known ? finny_table[view].sums : network[HIDDEN_BIASES]);
    accumulator.row = known ? finny_table[view].rows[lane()] : ZEROES;
    accumulator.view = view;
  }
};
