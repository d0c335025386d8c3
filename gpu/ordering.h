// How promising each listed move is, and what a cutoff teaches about that.
#pragma once

#include "moves.h"

// By a move's arrival: how well it has done, within plus and minus HISTORY_LIMIT.
using History = int16_t[PLACEMENTS];
constexpr int HISTORY_LIMIT = 16384;

// The TT move, then captures by MVV-LVA, then quiet moves by histories, threats and the killer.
struct MoveOrdering {
  // By piece and target square.
  int16_t* history;
  // The continuation history: the same, but only as replies to the last move.
  int16_t* continuation;
  Move tt_move, killer;

  // `roles` is scratch space for 64 squares.
  DEVICE void rank(MoveList list, const AttackTables& tables, const Board& board,
                   const Survey& survey, uint8_t* roles, bool has_quiets) const {
    if (board.piece.present()) roles[board.piece.square()] = board.piece.role();
    __syncwarp();
    int their_king = board.king(board.turn ^ 1);
    Bitboard by_pawns = 0, by_minors = 0, by_rooks = 0, by_any = 0;
    if (has_quiets) {
      by_pawns = survey.threats(board, PAWN), by_minors = survey.threats(board, BISHOP);
      by_rooks = survey.threats(board, ROOK), by_any = survey.threats(board, KING);
    }
    for (int index = lane(); index < list.count; index += LANES) {
      Move move{list.entries[index]};
      int role = move.role(), arrival = move.arrival(board.turn), rank;
      if (!move.is(Move::CASTLE) && tables.attacks(Piece{arrival}, their_king, survey.occupied))
        move.bits |= Move::CHECK;
      if (move.is_noisy()) {
        int victim = survey.theirs >> move.to() & 1 ? int(roles[move.to()])
                     : move.is(Move::CAPTURE)       ? PAWN
                                                    : QUEEN;
        rank = move.promotion() && move.promotion() < QUEEN ? UNDERPROMOTION
                                                            : NOISY + 8 * victim + KING - role;
      } else {
        Bitboard danger = role == QUEEN  ? by_rooks
                          : role == ROOK ? by_minors
                          : role == PAWN ? 0
                                         : by_pawns;
        auto escapes = [&](Bitboard squares) {
          return int(squares >> move.from() & 1) - int(squares >> move.to() & 1);
        };
        int merit = (history[arrival] + continuation[arrival]) / 64 + escapes(danger) * 200 +
                    escapes(by_any) * 60;
        merit += 120 * (move.is(Move::CHECK) && !(by_any >> move.to() & 1)) +
                 250 * (move.bits == killer.bits);
        rank = min(QUIET + merit, NOISY - 1);
      }
      list.entries[index] = ranked(move, move.bits == tt_move.bits ? TT_MOVE : rank);
    }
  }

  // Rewards the quiet move that cut off, at the cost of those searched before it.
  DEVICE void learn(MoveList list, Move best, int side, int depth) const {
    int size = min(300 * depth - 100, 2000);
    for (int index = lane(); index < list.count; index += LANES) {
      Move move = move_of(list.entries[index]);
      if (rank_of(list.entries[index]) != SEARCHED || move.is_noisy()) continue;
      int bonus = move.bits == best.bits ? size : -size;
      reward(history[move.arrival(side)], 2 * bonus);
      reward(continuation[move.arrival(side)], bonus);
    }
  }

  // What a move that `rank` put among the noisy ones takes.
  DEVICE static int victim_worth(const Board& board, Move move) {
    if (!move.is(Move::CAPTURE)) return 0;
    return worth(warp_max(
        board.piece.present() && board.piece.square() == move.to() ? board.piece.role() : PAWN));
  }

private:
  // History gravity: the nearer a record is to a limit, the less a bonus towards that limit adds.
  DEVICE static void reward(int16_t& record, int bonus) {
    record += bonus - record * abs(bonus) / HISTORY_LIMIT;
  }
};
