// A position, spread over a warp: 32 lanes, and a piece in each.
//
// Lanes 0-15 are Black's and 16-31 White's, each with the king first. So all pieces work out their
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

struct Piece {
  static constexpr int MAY_CASTLE = 1 << 10, DOUBLE_STEPPED = 1 << 11;
  int bits;

  ANYWHERE static Piece at(int role, int side, int square) {
    return {role << 7 | side << 6 | square};
  }
  ANYWHERE static Piece absent() { return at(NOBODY, 0, 0); }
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

  DEVICE static Move of(Piece piece, int to) {
    return {unsigned(piece.square() | to << 6 | piece.role() << 12)};
  }
  ANYWHERE bool exists() const { return bits; }
  ANYWHERE int from() const { return bits & 63; }
  ANYWHERE int to() const { return bits >> 6 & 63; }
  DEVICE int role() const { return bits >> 12 & 7; }
  ANYWHERE int promotion() const { return bits >> 15 & 7; }
  ANYWHERE bool is(int flags) const { return bits & flags; }
  DEVICE bool is_noisy() const { return is(CAPTURE | PROMOTION); }
  DEVICE int arrival(int side) const { return Piece::at(role(), side, to()).placement(); }
  // For castling.
  DEVICE int king_target() const { return (from() & 56) | (from() > to() ? 6 : 2); }
  DEVICE int rook_target() const { return (from() & 56) | (from() > to() ? 5 : 3); }
};

struct AttackTables {
  // By placement: the attacks on an empty board. An absent piece has none.
  Bitboard reach[PLACEMENTS + 1];
  Bitboard between[64][64];
  // The rank, file and diagonals through a square, without it.
  Bitboard lines[4][64];

  ANYWHERE bool attacks(Piece piece, int target, Bitboard occupied) const {
    return (reach[piece.placement()] >> target & 1) & !(between[target][piece.square()] & occupied);
  }

  // Hyperbola quintessence: subtracting a slider's bit borrows as far as the first blocker.
  DEVICE Bitboard attacks(Piece piece, Bitboard occupied) const {
    Bitboard open = 0, self = bit(piece.square());
    for (auto& by_square : lines) {
      Bitboard line = by_square[piece.square()], blockers = occupied & line;
      open |= ((blockers - self) ^ __brevll(__brevll(blockers) - __brevll(self))) & line;
    }
    return reach[piece.placement()] & (piece.role() == KNIGHT ? ~0ull : open);
  }

  // Both ends and all between.
  DEVICE Bitboard span(int from, int to) const { return between[from][to] | bit(from) | bit(to); }
};

inline AttackTables make_attack_tables() {
  AttackTables tables{};
  for (int from = 0; from < 64; from++)
    for (int to = 0; to < 64; to++) {
      int right = to % 8 - from % 8, up = to / 8 - from / 8, steps = std::max(abs(right), abs(up));
      if (!steps) continue;
      bool on_line[4] = {!up, !right, up == right, up == -right};
      bool straight = on_line[0] || on_line[1], diagonal = on_line[2] || on_line[3];
      for (int line = 0; line < 4; line++) tables.lines[line][from] |= on_line[line] * bit(to);
      for (int step = 1; (straight || diagonal) && step < steps; step++)
        tables.between[from][to] |= bit(from + (to - from) / steps * step);
      for (int side : {BLACK, WHITE}) {
        bool reaches[] = {diagonal && up == 2 * side - 1,
                          abs(right * up) == 2,
                          diagonal,
                          straight,
                          straight || diagonal,
                          steps == 1};
        for (int role = PAWN; role <= KING; role++)
          tables.reach[Piece::at(role, side, from).placement()] |= reaches[role] * bit(to);
      }
    }
  return tables;
}

// `piece` is this lane's own. All lanes hold the same `turn`, and must call each method together.
struct Board {
  Piece piece;
  int turn;

  DEVICE bool is_ours() const { return lane_side() == turn; }
  DEVICE int king(int side) const { return from_lane(side * LANES_PER_SIDE, piece.bits) & 63; }
  DEVICE Bitboard occupied() const { return warp_union(piece.spot()); }
  DEVICE bool has_non_pawn_material() const {
    return lanes_where(is_ours() && piece.role() > PAWN && piece.role() < KING);
  }

  // The lanes of both sides that attack the other king.
  DEVICE unsigned checkers(const AttackTables& tables) const {
    int target = king(lane_side() ^ 1);
    return lanes_where(tables.attacks(piece, target, occupied()));
  }

  DEVICE unsigned key() const {
    unsigned hash = (piece.bits + 1) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
    return warp_sum(int(hash ^ hash >> 16)) ^ (turn ? 0x5bd1e995 : 0);
  }

  // A move that does not exist is the null move.
  DEVICE void play(Move move) {
    bool passed_over = (piece.bits & Piece::DOUBLE_STEPPED) && move.role() == PAWN &&
                       move.to() == (piece.square() ^ 8);
    piece.bits &= ~Piece::DOUBLE_STEPPED;
    if (!is_ours()) {
      if (move.is(Move::CAPTURE) && (piece.square() == move.to() || passed_over))
        piece = Piece::absent();
    } else if (move.is(Move::CASTLE)) {
      piece.bits &= ~Piece::MAY_CASTLE;
      if (piece.role() == KING) piece = Piece::at(KING, turn, move.king_target());
      if (piece.role() == ROOK && piece.square() == move.from())
        piece = Piece::at(ROOK, turn, move.rook_target());
    } else if (piece.role() == move.role() && piece.square() == move.from()) {
      piece = Piece::at(max(move.role(), move.promotion()), turn, move.to());
      if (move.role() == PAWN && (move.from() ^ move.to()) == 16)
        piece.bits |= Piece::DOUBLE_STEPPED;
    } else if (move.role() == KING) {
      piece.bits &= ~Piece::MAY_CASTLE;
    }
    turn ^= 1;
  }

  // Static exchange evaluation (SEE): whether the captures on the move's target leave the mover at
  // least `least` ahead.
  DEVICE bool see_at_least(const AttackTables& tables, Move move, int victim, int least) const {
    int balance = victim - least, at_stake = worth(move.role());
    if (balance < 0 || balance >= at_stake || move.role() == KING) return balance >= 0;
    Bitboard standing = occupied() ^ bit(move.from());
    bool aims = tables.reach[piece.placement()] >> move.to() & 1 && piece.square() != move.from();
    Bitboard path = tables.between[move.to()][piece.square()];
    // `balance` is that of the side that took last. The other must capture to change the answer.
    for (int side = turn ^ 1;; side ^= 1) {
      bool ready = aims && lane_side() == side && !(path & standing);
      Piece cheapest{int(warp_min(ready ? piece.placement() : PLACEMENTS))};
      balance = at_stake - balance - 1;
      if (!cheapest.present() || balance < 0) return side != turn;
      at_stake = worth(cheapest.role());
      standing ^= bit(cheapest.square());
      aims &= piece.square() != cheapest.square();
    }
  }
};

// The moves since the last capture or pawn move.
DEVICE int clock_after(int clock, Move move) {
  return move.is(Move::CAPTURE) || move.role() == PAWN ? 0 : clock + 1;
}
