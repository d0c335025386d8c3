// Questions about single positions, by which `gpu/check` holds this lab to the engine.
#pragma once

#include "games.h"

constexpr int PERFT_DEPTH = 3;

struct Findings {
  Count leaves;
  int eval;
  Verdict verdict;
};

template <int DEPTH>
DEVICE Count perft(const Geometry& geometry, const Board& board, Ranked* space) {
  unsigned checkers = board.checkers(geometry);
  if (checkers & lanes_of(board.turn)) return 0;
  if constexpr (DEPTH == 0) return 1;
  else {
    MoveList list{space, 0};
    list.fill(geometry, board, Survey(geometry, board), checkers, true);
    __syncwarp();
    Count leaves = 0;
    for (int index = 0; index < list.count; index++) {
      Board next = board;
      next.play(Move{list.entries[index]});
      leaves += perft<DEPTH - 1>(geometry, next, space + MAX_MOVES);
    }
    return leaves;
  }
}

// One warp goes through the round's openings.
__global__ void probe_openings(Round round, Findings* findings) {
  Hall& hall = Hall::prepare(round.geometry);
  Player player = round.players[0];
  for (Count index = 0; index < round.opening_count; index++) {
    Board board{Man{round.openings[index].men[lane()]}, round.openings[index].turn};
    Findings found{perft<PERFT_DEPTH>(hall.geometry, board, hall.desk().moves)};
    found.eval = Evaluator(player.network, round.shelves->parked)
                     .evaluate(board, __popc(lanes_where(board.man.present())));
    found.verdict = Search(hall.geometry, hall.desk(), *round.shelves, player.network, board, 0,
                           scramble(index))
                        .run(0, player.nodes);
    once([&] { findings[index] = found; });
  }
}
