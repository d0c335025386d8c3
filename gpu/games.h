// Playing games, one on each warp: for samples to learn from, or as a match.
#pragma once

#include "samples.h"
#include "search.h"

#ifndef WARPS_PER_BLOCK
#define WARPS_PER_BLOCK 20
#endif

constexpr int MAX_GAME_PLIES = 400;
// A start that is already this lopsided teaches little.
constexpr int MAX_OPENING_SCORE = 700;
constexpr int WIN_SCORE = 1500, WIN_PLIES = 4;
constexpr int DRAW_SCORE = 8, DRAW_PLIES = 16, DRAW_FROM_PLY = 40;
// Players this shallow seldom find a plan after so many plies without one.
constexpr int DRAW_CLOCK = 70;
// So that the network also sees how won games are finished.
constexpr int PLAYED_OUT_ONE_IN = 10;

struct Opening {
  uint16_t men[LANES];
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
  uint16_t men[MAX_GAME_PLIES + 1][LANES];
  unsigned keys[KEYS];
  int16_t scores[MAX_GAME_PLIES];
  bool worth_learning[MAX_GAME_PLIES];
};

struct Tally {
  Count tickets, begun, games, searches, nodes, samples;
};

struct Player {
  const Row* network;
  int nodes;
};

// A block's fast memory.
struct Hall {
  Geometry geometry;
  Desk desks[WARPS_PER_BLOCK];

  DEVICE static Hall& prepare(const Geometry* geometry) {
    auto words = (uint64_t*)block_memory;
    for (unsigned index = threadIdx.x; index < sizeof(Hall) / 8; index += blockDim.x)
      words[index] = index < sizeof(Geometry) / 8 ? ((const uint64_t*)geometry)[index] : 0;
    __syncthreads();
    return *(Hall*)block_memory;
  }

  DEVICE Desk& desk() { return desks[threadIdx.x / LANES]; }
};

// What one launch plays. It is a match if there is a place for its results.
struct Round {
  const Geometry* geometry;
  Shelf* shelves;
  Game* games;
  Tally* tally;
  const Opening* openings;
  Count opening_count, seed;
  // Self-play has the same one twice.
  Player players[2];
  // The tickets at which it stops: one for each search of self-play, or for each game of a match.
  Count last_ticket;
  // Self-play makes from half of so many random plies to all of them.
  int random_plies;
  float lambda;
  Samples samples;
  // For each game of a match, the first player's points, doubled.
  uint8_t* results;

  DEVICE void play() const {
    Hall& hall = Hall::prepare(geometry);
    Game& game = games[warp_number()];
    for (;;) {
      bool going = game.state.going;
      Count ticket = results && going ? 0 : claim(tally->tickets, 1);
      if (ticket >= last_ticket) return;
      if (going || begin(hall, game, results ? ticket : claim(tally->begun, 1)))
        take_turn(hall, game);
    }
  }

private:
  // Says if the opening came to a legal position. A match plays each opening from both sides.
  DEVICE bool begin(Hall& hall, Game& game, Count number) const {
    uint64_t dice = scramble(seed + (results ? number / 2 : number));
    const Opening& opening = openings[dice % opening_count];
    Board board{Man{opening.men[lane()]}, opening.turn};
    MoveList list{hall.desk().moves, 0};
    for (int left = random_plies - (dice >> 40) % (random_plies / 2 + 1);; left--) {
      unsigned checkers = board.checkers(hall.geometry);
      if (checkers & lanes_of(board.turn)) return false;
      if (left == 0) break;
      list.fill(hall.geometry, board, Survey(hall.geometry, board), checkers, true);
      if (list.count == 0) return false;
      __syncwarp();
      board.play(Move{list.entries[(dice = scramble(dice)) % list.count]});
    }
    game.men[0][lane()] = board.man.bits;
    once([&] { game.state = {number, board.turn, 0, 0, -1, 0, true}; });
    return true;
  }

  DEVICE static Board board_of(const Game& game) {
    return {Man{game.men[game.state.ply][lane()]}, game.state.turn};
  }

  DEVICE Verdict think(Hall& hall, const Game& game) const {
    for (int index = lane(); index < KEYS; index += LANES)
      hall.desk().keys[index] = game.keys[index];
    __syncwarp();
    bool second = results && (game.state.number + game.state.turn) % 2 == 0;
    Player player = second ? players[1] : players[0];
    unsigned salt = scramble(~seed + 2 * game.state.number + second);
    Search search(hall.geometry, hall.desk(), shelves[warp_number()], player.network,
                  board_of(game), game.state.ply, salt);
    Verdict verdict = search.run(game.state.clock, player.nodes);
    once([&] {
      atomicAdd(&tally->nodes, Count(search.nodes)), atomicAdd(&tally->searches, Count(1));
    });
    return verdict;
  }

  DEVICE void take_turn(Hall& hall, Game& game) const {
    auto [move, score, in_check] = think(hall, game);
    Game::State state = game.state;
    Board board = board_of(game);
    int white_score = state.turn == WHITE ? score : -score;
    if (!results && state.ply == 0 && abs(score) > MAX_OPENING_SCORE)
      return once([&] { game.state.going = false; });
    if (!move.exists()) return finish(game, 1 + (white_score > 0) - (white_score < 0));

    unsigned key = board.key();
    bool worth_learning = !in_check && !move.is_noisy() && abs(score) < MATE_SEEN;
    board.play(move);
    game.men[state.ply + 1][lane()] = board.man.bits;
    int result = adjudicate(state, white_score);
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

  // White's points, doubled, once there is no doubt of them; or else -1.
  DEVICE int adjudicate(Game::State& state, int white_score) const {
    int enough = !results && state.number % PLAYED_OUT_ONE_IN == 0 ? KNOWN_WIN : WIN_SCORE;
    int forecast = white_score >= enough            ? 2
                   : white_score <= -enough         ? 0
                   : abs(white_score) <= DRAW_SCORE ? 1
                                                    : -1;
    state.streak = forecast == state.forecast ? state.streak + 1 : 1;
    state.forecast = forecast;
    bool settled = forecast == 1 ? state.streak >= DRAW_PLIES && state.ply >= DRAW_FROM_PLY
                                 : state.streak >= WIN_PLIES;
    if (forecast >= 0 && settled) return forecast;
    return state.clock >= DRAW_CLOCK || state.ply + 1 == MAX_GAME_PLIES ? 1 : -1;
  }

  DEVICE void finish(Game& game, int result) const {
    Count number = game.state.number;
    if (!results) keep_samples(game, result);
    once([&] {
      if (results) results[number] = number % 2 == 0 ? result : 2 - result;
      game.state.going = false;
      atomicAdd(&tally->games, Count(1));
    });
  }

  DEVICE void keep_samples(const Game& game, int result) const {
    int plies = game.state.ply, turn = game.state.turn, count = 0;
    for (int ply = lane(); ply < plies; ply += LANES) count += game.worth_learning[ply];
    Count next = claim(tally->samples, warp_sum(count));
    float future = result / 2.f;
    for (int ply = plies - 1; ply >= 0; ply--) {
      turn ^= 1;
      if (game.worth_learning[ply])
        samples.put(next++, game.men[ply][lane()],
                    Label::of(turn, game.scores[ply], future, result));
      float searched = sigmoid(game.scores[ply] / SCALE);
      future = searched + lambda * (future - searched);
    }
  }
};

__global__ void __launch_bounds__(WARPS_PER_BLOCK* LANES, 1) play_round(Round round) {
  round.play();
}
