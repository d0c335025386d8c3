// Playing games, one on each warp: for samples to learn from, or as a match.
#pragma once

#include "samples.h"
#include "search.h"

// A block has 65,536 registers, and each lane needs more for a wider accumulator or for relations.
constexpr int warps_per_block(bool relations) {
  return std::min(MAX_WARPS_PER_BLOCK, relations ? 8 : WIDTH <= 512 ? 20 : 16);
}
constexpr int WARPS_PER_BLOCK = warps_per_block(false);

constexpr int MAX_GAME_PLIES = 400, CHESS960_STARTS = 960;
// In place of a result.
constexpr uint8_t NOT_PLAYED = 3;

// The settings of the order `adjudicate`.
struct Adjudication {
  int lopsided, win, win_plies, draw, draw_plies, draw_from, clock;
  float played_out;
};

struct Opening {
  uint16_t pieces[LANES];
  int turn;
};

// A game outlasts a launch, so that no launch waits for the longest one.
struct Game {
  struct State {
    Count number;
    int turn, clock, ply;
    // The result that the latest scores point to, or -1; and for how many plies they have.
    int forecast, streak;
    bool going;
  } state;
  uint16_t pieces[MAX_GAME_PLIES + 1][LANES];
  unsigned keys[KEYS];
  int16_t scores[MAX_GAME_PLIES];
  bool worth_learning[MAX_GAME_PLIES];
};

struct Counters {
  Count tickets, begun, games, searches, nodes, samples;
};

struct Player {
  Networks networks;
  int nodes;
};

// A block's shared memory.
struct BlockShared {
  AttackTables tables;
  WarpShared warps[WARPS_PER_BLOCK];

  DEVICE static BlockShared& prepare(const AttackTables* tables) {
    auto words = (uint64_t*)shared_memory;
    for (unsigned index = threadIdx.x; index < sizeof(BlockShared) / 8; index += blockDim.x)
      words[index] = index < sizeof(AttackTables) / 8 ? ((const uint64_t*)tables)[index] : 0;
    __syncthreads();
    return *(BlockShared*)shared_memory;
  }

  DEVICE WarpShared& own() { return warps[threadIdx.x / LANES]; }
};

// The most that a Hopper GPU gives one block.
static_assert(sizeof(BlockShared) <= 227 << 10);

// What one launch plays. It is a match if there is a place for its results.
struct Round {
  const AttackTables* tables;
  WarpGlobal* globals;
  Game* games;
  Counters* counters;
  const Opening *chess960_starts, *openings;
  Count opening_count, seed;
  Adjudication adjudication;
  // Self-play has the same one twice.
  Player players[2];
  // The tickets at which it stops: one for each search of self-play, or for each game of a match.
  Count last_ticket;
  // A game opens with from half of so many random plies to all of them.
  int random_plies;
  float chess960_share, lambda;
  Samples samples;
  // For each game of a match, the first player's points, doubled, or NOT_PLAYED.
  uint8_t* results;

  template <bool RELATIONS> DEVICE void play() const {
    BlockShared& block = BlockShared::prepare(tables);
    Game& game = games[warp_number()];
    for (;;) {
      bool going = game.state.going;
      Count ticket = results && going ? 0 : claim(counters->tickets, 1);
      if (ticket >= last_ticket) return;
      if (going || begin(block, game, results ? ticket : claim(counters->begun, 1)))
        take_turn(block, game, think<RELATIONS>(block, game));
    }
  }

private:
  // Says if the opening came to a legal position. A match plays each opening from both sides.
  DEVICE bool begin(BlockShared& block, Game& game, Count number) const {
    uint64_t dice = scramble(seed + (results ? number / 2 : number));
    // In double Chess960, each side's lanes take their pieces from a start of their own.
    const Opening& opening =
        happens(dice, chess960_share)
            ? chess960_starts[scramble(dice + 1 + lane_side()) % CHESS960_STARTS]
            : openings[dice % opening_count];
    Board board{Piece{opening.pieces[lane()]}, opening.turn};
    MoveList list{block.own().moves, 0};
    for (int left = random_plies - (dice >> 40) % (random_plies / 2 + 1);; left--) {
      unsigned checkers = board.checkers(block.tables);
      if (checkers & lanes_of(board.turn)) return false;
      if (left == 0) break;
      list.fill(block.tables, board, Survey(block.tables, board), checkers, true);
      if (list.count == 0) return false;
      __syncwarp();
      board.play(Move{list.entries[(dice = scramble(dice)) % list.count]});
    }
    game.pieces[0][lane()] = board.piece.bits;
    once([&] { game.state = {number, board.turn, 0, 0, -1, 0, true}; });
    return true;
  }

  DEVICE static Board board_of(const Game& game) {
    return {Piece{game.pieces[game.state.ply][lane()]}, game.state.turn};
  }

  template <bool RELATIONS> DEVICE SearchResult think(BlockShared& block, const Game& game) const {
    for (int index = lane(); index < KEYS; index += LANES)
      block.own().keys[index] = game.keys[index];
    __syncwarp();
    bool second = results && (game.state.number + game.state.turn) % 2 == 0;
    Player player = second ? players[1] : players[0];
    unsigned salt = scramble(~seed + 2 * game.state.number + second);
    Search<RELATIONS> search(block.tables, block.own(), globals[warp_number()], player.networks,
                             board_of(game), game.state.ply, salt);
    SearchResult result = search.run(game.state.clock, player.nodes);
    once([&] {
      atomicAdd(&counters->nodes, Count(search.nodes)), atomicAdd(&counters->searches, Count(1));
    });
    return result;
  }

  DEVICE void take_turn(BlockShared& block, Game& game, SearchResult found) const {
    auto [move, score, in_check] = found;
    Game::State state = game.state;
    Board board = board_of(game);
    int white_score = state.turn == WHITE ? score : -score;
    // The first game of a pair decides for both.
    bool may_drop = state.ply == 0 && (!results || state.number % 2 == 0);
    if (may_drop && (!move.exists() || abs(score) > adjudication.lopsided))
      return once([&] { game.state.going = false; });
    if (!move.exists()) return finish(game, 1 + (white_score > 0) - (white_score < 0));

    unsigned key = board.key();
    int back = 4 + 2 * lane();
    int repetitions =
        __popc(lanes_where(back <= state.clock && game.keys[(state.ply - back) % KEYS] == key));
    if (repetitions >= 2) return finish(game, 1);
    bool bare = bare_king_score(board, lanes_where(board.piece.present()));
    // Quiescence finds the other captures, but only the network can foresee a sacrifice.
    bool quiet =
        !move.is_noisy() ||
        (!move.is(Move::PROMOTION) &&
         !board.see_at_least(block.tables, move, MoveOrdering::victim_worth(board, move), 0));
    bool worth_learning = !in_check && quiet && abs(score) < MATE_SEEN && !repetitions && !bare;
    board.play(move);
    game.pieces[state.ply + 1][lane()] = board.piece.bits;
    int result = adjudicate(state, white_score, bare || abs(score) >= MATE_SEEN);
    int clock = clock_after(state.clock, move);
    once([&] {
      game.keys[state.ply % KEYS] = key;
      game.scores[state.ply] = white_score;
      game.worth_learning[state.ply] = worth_learning;
      game.state = {state.number,   board.turn,   clock, state.ply + 1,
                    state.forecast, state.streak, true};
    });
    if (result >= 0) finish(game, result);
  }

  // White's points, doubled, once there is no doubt of them; or else -1. A game that is played out
  // is won only when its end is `in_sight`.
  DEVICE int adjudicate(Game::State& state, int white_score, bool in_sight) const {
    bool played_out = !results && happens(~seed + state.number, adjudication.played_out);
    bool won = abs(white_score) >= adjudication.win && (in_sight || !played_out);
    int forecast = won ? 2 * (white_score > 0) : abs(white_score) <= adjudication.draw ? 1 : -1;
    state.streak = forecast == state.forecast ? state.streak + 1 : 1;
    state.forecast = forecast;
    bool settled = forecast == 1 ? state.streak >= adjudication.draw_plies &&
                                       state.ply >= adjudication.draw_from
                                 : state.streak >= adjudication.win_plies;
    if (forecast >= 0 && settled) return forecast;
    return state.clock >= adjudication.clock || state.ply + 1 == MAX_GAME_PLIES ? 1 : -1;
  }

  DEVICE void finish(Game& game, int result) const {
    Count number = game.state.number;
    if (!results) keep_samples(game, result);
    once([&] {
      if (results) results[number] = number % 2 == 0 ? result : 2 - result;
      game.state.going = false;
      atomicAdd(&counters->games, Count(1));
    });
  }

  DEVICE void keep_samples(const Game& game, int result) const {
    int plies = game.state.ply, turn = game.state.turn, count = 0;
    for (int ply = lane(); ply < plies; ply += LANES) count += game.worth_learning[ply];
    Count next = claim(counters->samples, warp_sum(count));
    float future = result / 2.f;
    for (int ply = plies - 1; ply >= 0; ply--) {
      turn ^= 1;
      if (game.worth_learning[ply])
        samples.put(next++, Piece{game.pieces[ply][lane()]},
                    Label::of(turn, game.scores[ply], future, result));
      float searched = sigmoid(game.scores[ply] / SCALE);
      future = searched + lambda * (future - searched);
    }
  }
};

template <bool RELATIONS, int WARPS = warps_per_block(RELATIONS)>
__global__ void __launch_bounds__(WARPS* LANES, 1) play_round(Round round) {
  round.play<RELATIONS>();
}
