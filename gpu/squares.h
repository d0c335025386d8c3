// Whole sets of squares at once, for the relation network's questions.
//
// Even lanes see the board from Black's end and odd ones from White's, so "forward" is always up.
// Each pair of lanes needs only one line of the board, so four pairs share the sliding.
#pragma once

#include "board.h"

constexpr Bitboard NOT_A = ~0x0101010101010101ull, NOT_H = ~0x8080808080808080ull;
constexpr Bitboard THIRD_RANK = 0xffull << 16, EIGHTH_RANK = 0xffull << 56, FAR_HALF = ~0ull << 32;
// The a-, b-, g- and h-files.
constexpr Bitboard WINGS = 0xc3c3c3c3c3c3c3c3;

DEVICE int viewer() { return lane() % 2; }
DEVICE Bitboard as_viewed(Bitboard squares) {
  return viewer() == WHITE ? squares : __nv_bswap64(squares);
}

// The other side's squares, seen from this lane's end.
DEVICE Bitboard opposite(Bitboard squares) { return __nv_bswap64(from_lane(lane() ^ 1, squares)); }

DEVICE Bitboard west(Bitboard squares) { return squares >> 1 & NOT_H; }
DEVICE Bitboard east(Bitboard squares) { return squares << 1 & NOT_A; }
DEVICE Bitboard beside(Bitboard squares) { return west(squares) | east(squares); }

// The squares themselves, and all that are a king's move away.
DEVICE Bitboard around(Bitboard squares) {
  Bitboard row = squares | beside(squares);
  return row | row << 8 | row >> 8;
}

DEVICE Bitboard ahead(Bitboard squares) {
  Bitboard span = squares << 8;
  for (int shift = 8; shift < 64; shift *= 2) span |= span << shift;
  return span;
}

DEVICE Bitboard behind(Bitboard squares) {
  Bitboard span = squares >> 8;
  for (int shift = 8; shift < 64; shift *= 2) span |= span >> shift;
  return span;
}

// The leftmost square on the furthest rank.
DEVICE Bitboard foremost(Bitboard squares) {
  Bitboard rank = squares ? squares & 0xffull << (last_square(squares) & 56) : 0;
  return rank & -rank;
}

// What some men attack along each line of the board.
struct Rays {
  Bitboard rank, file, falling, rising;

  DEVICE Bitboard straight() const { return rank | file; }
  DEVICE Bitboard diagonal() const { return falling | rising; }
  DEVICE Bitboard all() const { return straight() | diagonal(); }
};

// The Kogge-Stone fill, along one line in each pair of lanes.
class Slider {
  int step;
  Bitboard up_lands, down_lands, open_up[3], open_down[3];

public:
  DEVICE explicit Slider(Bitboard empty) {
    step = 0x9781 >> 4 * (lane() / 2 % 4) & 15;
    up_lands = step == 8 ? ~0ull : step == 7 ? NOT_H : NOT_A;
    down_lands = step == 8 ? ~0ull : step == 7 ? NOT_A : NOT_H;
    open_up[0] = empty & up_lands, open_down[0] = empty & down_lands;
    for (int round = 0; round < 2; round++) {
      open_up[round + 1] = open_up[round] & open_up[round] << (step << round);
      open_down[round + 1] = open_down[round] & open_down[round] >> (step << round);
    }
  }

  DEVICE Bitboard pick(Bitboard straight, Bitboard diagonal) const {
    return lane() & 4 ? diagonal : straight;
  }

  // Along this lane's line alone.
  DEVICE Bitboard slide(Bitboard from) const {
    Bitboard up = from, down = from;
    for (int round = 0; round < 3; round++) {
      up |= open_up[round] & up << (step << round);
      down |= open_down[round] & down >> (step << round);
    }
    return (up << step & up_lands) | (down >> step & down_lands);
  }

  // What all four lines have found.
  DEVICE static Rays gather(Bitboard found) {
    int first = lane() & ~6;
    return {from_lane(first, found), from_lane(first + 2, found), from_lane(first + 4, found),
            from_lane(first + 6, found)};
  }

  DEVICE Rays rays(Bitboard from) const { return gather(slide(from)); }
  DEVICE Rays rays(Bitboard straight, Bitboard diagonal) const {
    return rays(pick(straight, diagonal));
  }
};

// The squares that are reached once or more, and twice or more.
struct Cover {
  Bitboard once = 0, twice = 0;

  DEVICE Bitboard add(Bitboard squares) {
    twice |= once & squares, once |= squares;
    return squares;
  }
};

DEVICE Cover leaps(Bitboard from) {
  Cover cover;
  cover.add(west(from) << 16), cover.add(west(from) >> 16);
  cover.add(east(from) << 16), cover.add(east(from) >> 16);
  cover.add(west(west(from)) << 8), cover.add(west(west(from)) >> 8);
  cover.add(east(east(from)) << 8), cover.add(east(east(from)) >> 8);
  return cover;
}
