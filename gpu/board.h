// A position, spread over a warp: 32 lanes, and a man in each.
//
// Lanes 0-15 are Black's and 16-31 White's, each with the king first. So all men work out their
// attacks at once, and "who attacks this square?" is a single vote.
#pragma once

#include "device.h"

using Bitboard = uint64_t;

enum Side { BLACK, WHITE };
enum Role { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NOBODY };

constexpr int LANES_PER_SIDE = 16;
constexpr int PLACEMENTS = 12 * 64;

ANYWHERE Bitboard bit(int square) { return 1ull << square; }
DEVICE int last_square(Bitboard squares) { return 63 - __clzll(squares); }
DEVICE int last_lane(unsigned lanes) { return 31 - __clz(lanes); }
DEVICE int lane_side() { return lane() / LANES_PER_SIDE; }
DEVICE unsigned lanes_of(int side) { return 0xffffu << side * LANES_PER_SIDE; }

// In pawns, a nibble for each role. No exchange goes on past a king's capture.
DEVICE int worth(int role) { return (0x0f95331 >> 4 * role & 15) * 100; }

struct Man {
  static constexpr int MAY_CASTLE = 1 << 10, JUST_LEAPT = 1 << 11;
  int bits;

  ANYWHERE static Man at(int role, int side, int square) {
    return {role << 7 | side << 6 | square};
  }
  ANYWHERE static Man absent() { return at(NOBODY, 0, 0); }
  ANYWHERE int square() const { return bits & 63; }
  ANYWHERE int role() const { return bits >> 7 & 7; }
  // Role, side and square, numbered as the engine numbers the network's inputs.
  ANYWHERE int placement() const { return bits & 1023; }
  ANYWHERE bool present() const { return placement() < PLACEMENTS; }
  ANYWHERE Bitboard spot() const { return Bitboard(present()) << square(); }
};

// Castling is the rook's move, from its own square to its king's.
struct Move {
  static constexpr int CASTLE = 1 << 18, CAPTURE = 1 << 19, CHECK = 1 << 20, PROMOTION = 7 << 15;
  static constexpr int BITS = 21;
  unsigned bits;

  DEVICE static Move of(Man man, int to) {
    return {unsigned(man.square() | to << 6 | man.role() << 12)};
  }
  DEVICE bool exists() const { return bits; }
  DEVICE int from() const { return bits & 63; }
  DEVICE int to() const { return bits >> 6 & 63; }
  DEVICE int role() const { return bits >> 12 & 7; }
  DEVICE int promotion() const { return bits >> 15 & 7; }
  DEVICE bool is(int flags) const { return bits & flags; }
  DEVICE bool is_noisy() const { return is(CAPTURE | PROMOTION); }
  DEVICE int arrival(int side) const { return Man::at(role(), side, to()).placement(); }
  // For castling.
  DEVICE int king_target() const { return (from() & 56) | (from() > to() ? 6 : 2); }
  DEVICE int rook_target() const { return (from() & 56) | (from() > to() ? 5 : 3); }
};

// What is true of every board.
struct Geometry {
  // By placement: the attacks on an empty board. An absent man has none.
  Bitboard reach[PLACEMENTS + 1];
  Bitboard between[64][64];
  // The rank, file and diagonals through a square, without it.
  Bitboard lines[4][64];

  DEVICE bool attacks(Man man, int target, Bitboard occupied) const {
    return (reach[man.placement()] >> target & 1) & !(between[target][man.square()] & occupied);
  }

  // Subtracting a slider's bit borrows as far as the first blocker.
  DEVICE Bitboard attacks(Man man, Bitboard occupied) const {
    Bitboard open = 0, self = bit(man.square());
    for (auto& by_square : lines) {
      Bitboard line = by_square[man.square()], blockers = occupied & line;
      open |= ((blockers - self) ^ __brevll(__brevll(blockers) - __brevll(self))) & line;
    }
    return reach[man.placement()] & (man.role() == KNIGHT ? ~0ull : open);
  }

  // Both ends and all between.
  DEVICE Bitboard span(int from, int to) const { return between[from][to] | bit(from) | bit(to); }
};

inline Geometry make_geometry() {
  Geometry geometry{};
  for (int from = 0; from < 64; from++)
    for (int to = 0; to < 64; to++) {
      int right = to % 8 - from % 8, up = to / 8 - from / 8, steps = std::max(abs(right), abs(up));
      if (!steps) continue;
      bool on_line[4] = {!up, !right, up == right, up == -right};
      bool straight = on_line[0] || on_line[1], diagonal = on_line[2] || on_line[3];
      for (int line = 0; line < 4; line++) geometry.lines[line][from] |= on_line[line] * bit(to);
      for (int step = 1; (straight || diagonal) && step < steps; step++)
        geometry.between[from][to] |= bit(from + (to - from) / steps * step);
      for (int side : {BLACK, WHITE}) {
        bool reaches[] = {diagonal && up == 2 * side - 1,
                          abs(right * up) == 2,
                          diagonal,
                          straight,
                          straight || diagonal,
                          steps == 1};
        for (int role = PAWN; role <= KING; role++)
          geometry.reach[Man::at(role, side, from).placement()] |= reaches[role] * bit(to);
      }
    }
  return geometry;
}

// `man` is this lane's own. All lanes hold the same `turn`, and must call each method together.
struct Board {
  Man man;
  int turn;

  DEVICE bool is_ours() const { return lane_side() == turn; }
  DEVICE int king(int side) const { return from_lane(side * LANES_PER_SIDE, man.bits) & 63; }
  DEVICE Bitboard occupied() const { return warp_union(man.spot()); }
  DEVICE bool has_pieces() const {
    return lanes_where(is_ours() && man.role() > PAWN && man.role() < KING);
  }

  // The lanes of both sides that attack the other king.
  DEVICE unsigned checkers(const Geometry& geometry) const {
    int target = king(lane_side() ^ 1);
    return lanes_where(geometry.attacks(man, target, occupied()));
  }

  DEVICE unsigned key() const {
    unsigned hash = (man.bits + 1) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
    return warp_sum(int(hash ^ hash >> 16)) ^ (turn ? 0x5bd1e995 : 0);
  }

  // A move that does not exist is a pass.
  DEVICE void play(Move move) {
    bool passed_over =
        (man.bits & Man::JUST_LEAPT) && move.role() == PAWN && move.to() == (man.square() ^ 8);
    man.bits &= ~Man::JUST_LEAPT;
    if (!is_ours()) {
      if (move.is(Move::CAPTURE) && (man.square() == move.to() || passed_over)) man = Man::absent();
    } else if (move.is(Move::CASTLE)) {
      man.bits &= ~Man::MAY_CASTLE;
      if (man.role() == KING) man = Man::at(KING, turn, move.king_target());
      if (man.role() == ROOK && man.square() == move.from())
        man = Man::at(ROOK, turn, move.rook_target());
    } else if (man.role() == move.role() && man.square() == move.from()) {
      man = Man::at(max(move.role(), move.promotion()), turn, move.to());
      if (move.role() == PAWN && (move.from() ^ move.to()) == 16) man.bits |= Man::JUST_LEAPT;
    } else if (move.role() == KING) {
      man.bits &= ~Man::MAY_CASTLE;
    }
    turn ^= 1;
  }

  // Whether the captures on the move's target leave the mover at least `least` ahead.
  DEVICE bool exchange_gains(const Geometry& geometry, Move move, int victim, int least) const {
    int balance = victim - least, at_stake = worth(move.role());
    if (balance < 0 || balance >= at_stake || move.role() == KING) return balance >= 0;
    Bitboard standing = occupied() ^ bit(move.from());
    bool aims = geometry.reach[man.placement()] >> move.to() & 1 && man.square() != move.from();
    Bitboard path = geometry.between[move.to()][man.square()];
    // `balance` is that of the side that took last. The other must capture to change the verdict.
    for (int side = turn ^ 1;; side ^= 1) {
      bool ready = aims && lane_side() == side && !(path & standing);
      Man cheapest{int(warp_min(ready ? man.placement() : PLACEMENTS))};
      balance = at_stake - balance - 1;
      if (!cheapest.present() || balance < 0) return side != turn;
      at_stake = worth(cheapest.role());
      standing ^= bit(cheapest.square());
      aims &= man.square() != cheapest.square();
    }
  }
};

// The moves since the last capture or pawn move.
DEVICE int clock_after(int clock, Move move) {
  return move.is(Move::CAPTURE) || move.role() == PAWN ? 0 : clock + 1;
}
