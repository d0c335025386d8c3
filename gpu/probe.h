// Questions about single positions: for `probe`, and to find lopsided openings.
#pragma once

#include "games.h"

constexpr int PERFT_DEPTH = 3;

struct Findings {
  Count leaves;
  int eval;
  SearchResult result;
};

template <int DEPTH>
DEVICE Count perft(const AttackTables& tables, const Board& board, Ranked* space) {
  unsigned checkers = board.checkers(tables);
  if (checkers & lanes_of(board.turn)) return 0;
  if constexpr (DEPTH == 0) return 1;
  else {
    MoveList list{space, 0};
    list.fill(tables, board, Survey(tables, board), checkers, true);
    __syncwarp();
    Count leaves = 0;
    for (int index = 0; index < list.count; index++) {
      Board next = board;
      next.play(Move{list.entries[index]});
      leaves += perft<DEPTH - 1>(tables, next, space + MAX_MOVES);
    }
    return leaves;
  }
}

// One warp goes through the round's openings.
__global__ void probe_openings(Round round, Findings* findings, bool with_perft) {
  BlockShared& block = BlockShared::prepare(round.tables);
  Player player = round.players[0];
  for (Count index = 0; index < round.opening_count; index++) {
    Board board{Piece{round.openings[index].pieces[lane()]}, round.openings[index].turn};
    Findings found{with_perft ? perft<PERFT_DEPTH>(block.tables, board, block.own().moves) : 0};
    Search<true> search(block.tables, block.own(), *round.globals, player.networks, board, 0,
                        scramble(index));
    found.eval = search.static_score(__popc(lanes_where(board.piece.present())));
    found.result = search.run(0, player.nodes);
    once([&] { findings[index] = found; });
  }
}

// With castling as in Chess960, where the king takes its rook.
inline std::string uci(Move move) {
  if (!move.exists()) return "0000";
  auto name = [](int square) {
    return std::string{char('a' + square % 8), char('1' + square / 8)};
  };
  if (move.is(Move::CASTLE)) return name(move.to()) + name(move.from());
  return name(move.from()) + name(move.to()) +
         std::string(move.promotion() > 0, "pnbrq"[move.promotion()]);
}
