// Listing a position's moves, and handing them out best first.
//
// A listed move may still leave its king in check. That shows once it has been played.
#pragma once

#include "board.h"

// Room that a list may need. Any further moves are lost, which takes a board full of queens.
constexpr int MAX_MOVES = 128;

// A rank above a move, so that the greatest number is the best move.
using Ranked = unsigned;
enum Rank {
  SKIPPED,
  SEARCHED,
  UNDERPROMOTION,
  BAD_CAPTURE,
  QUIET = 1000,
  NOISY = 1900,
  TT_MOVE = 2047
};

DEVICE Ranked ranked(Move move, int rank) { return unsigned(rank) << Move::BITS | move.bits; }
DEVICE Move move_of(Ranked entry) { return {entry & ((1 << Move::BITS) - 1)}; }
DEVICE int rank_of(Ranked entry) { return entry >> Move::BITS; }

// What listing and ranking need to know of a position.
struct Survey {
  Bitboard occupied, theirs;
  // This lane's own.
  Bitboard attacks;
  // The square behind a pawn that has just made a double step.
  Bitboard en_passant = 0;

  DEVICE Survey(const AttackTables& tables, const Board& board) {
    occupied = board.occupied();
    theirs = warp_union(board.is_ours() ? 0 : board.piece.spot());
    attacks = tables.attacks(board.piece, occupied);
    if (unsigned stepper = lanes_where(board.piece.bits & Piece::DOUBLE_STEPPED))
      en_passant = bit((from_lane(last_lane(stepper), board.piece.bits) & 63) ^ 8);
  }

  // The squares attacked by the opponent's pieces up to `role`.
  DEVICE Bitboard threats(const Board& board, int role) const {
    return warp_union(!board.is_ours() && board.piece.role() <= role ? attacks : 0);
  }

  DEVICE Bitboard victims(int role) const { return role == PAWN ? theirs | en_passant : theirs; }
};

// A view of some entries in shared memory. Once listed, entry `i` belongs to lane `i % 32`.
struct MoveList {
  Ranked* entries;
  int count;

  // Lists all moves, or only captures and promotions to a queen.
  DEVICE void fill(const AttackTables& tables, const Board& board, const Survey& survey,
                   unsigned checkers, bool all) {
    Piece piece = board.piece;
    bool promotes = piece.role() == PAWN && piece.square() / 8 == (board.turn ? 6 : 1);
    Bitboard targets = board.is_ours() ? destinations(board, survey) : 0;
    if (!all && !promotes) targets &= survey.victims(piece.role());
    if (checkers) targets &= answers(tables, board, survey, checkers);
    count = 0;
    __syncwarp();
    for (int promotion = QUEEN; unsigned lanes = lanes_where(targets);) {
      int to = last_square(targets | 1);
      append(lanes, Move::of(piece, to).bits | (promotes ? promotion << 15 : 0));
      promotion = promotes && all && promotion > KNIGHT ? promotion - 1 : QUEEN;
      if (promotion == QUEEN) targets &= ~bit(to);
    }
    if (all && !checkers) add_castling(tables, board, survey);
    __syncwarp();
    for (int index = lane(); index < count; index += LANES) {
      Move move{entries[index]};
      if (survey.victims(move.role()) >> move.to() & 1) entries[index] |= Move::CAPTURE;
    }
  }

  // The best entry that is not yet done with, if it has one of these flags or all are `wanted`.
  DEVICE Ranked best(bool quiets_wanted) const {
    Ranked best = 0;
    for (int index = lane(); index < count; index += LANES) {
      Ranked entry = entries[index];
      if (quiets_wanted || move_of(entry).is(Move::CAPTURE | Move::PROMOTION | Move::CHECK))
        best = max(best, entry);
    }
    best = warp_max(best);
    return rank_of(best) > SEARCHED ? best : 0;
  }

  DEVICE void rerank(Ranked entry, int rank) {
    for (int index = lane(); index < count; index += LANES)
      if (entries[index] == entry) entries[index] = ranked(move_of(entry), rank);
  }

private:
  // Takes one move from each of `lanes`.
  DEVICE void append(unsigned lanes, unsigned move) {
    int index = count + __popc(lanes & ((1u << lane()) - 1));
    if (lanes >> lane() & 1 && index < MAX_MOVES) entries[index] = move;
    count = min(count + __popc(lanes), MAX_MOVES);
  }

  DEVICE static Bitboard destinations(const Board& board, const Survey& survey) {
    auto step = [&](Bitboard pawn) {
      return (board.turn ? pawn << 8 : pawn >> 8) & ~survey.occupied;
    };
    Bitboard single = step(board.piece.spot()), third_rank = 0xffull << (board.turn ? 16 : 40);
    Bitboard as_pawn = single | step(single & third_rank) | (survey.attacks & survey.victims(PAWN));
    return board.piece.role() == PAWN ? as_pawn
                                      : survey.attacks & (survey.theirs | ~survey.occupied);
  }

  // Where this lane's piece might meet a check.
  DEVICE static Bitboard answers(const AttackTables& tables, const Board& board,
                                 const Survey& survey, unsigned checkers) {
    int checker = from_lane(last_lane(checkers), board.piece.bits) & 63;
    Bitboard blocks = tables.span(board.king(board.turn), checker),
             safe = ~survey.threats(board, KING);
    if (board.piece.role() == PAWN) blocks |= survey.en_passant;
    return board.piece.role() == KING ? safe : __popc(checkers) == 1 ? blocks : 0;
  }

  DEVICE void add_castling(const AttackTables& tables, const Board& board, const Survey& survey) {
    bool entitled = board.is_ours() && board.piece.bits & Piece::MAY_CASTLE;
    if (!lanes_where(entitled)) return;
    Move move = Move::of(board.piece, board.king(board.turn));
    Bitboard king_path = tables.span(move.to(), move.king_target());
    Bitboard paths = king_path | tables.span(move.from(), move.rook_target());
    Bitboard in_the_way = paths & survey.occupied & ~bit(move.from()) & ~bit(move.to());
    Bitboard attacked = king_path & survey.threats(board, KING);
    append(lanes_where(entitled && !in_the_way && !attacked), move.bits | Move::CASTLE);
  }
};
