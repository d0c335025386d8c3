// A small relative of the engine's search, for up to some thousands of nodes a move: one warp runs
// one search.
//
// It keeps its own stack, as recursion would spill every value 32 times over. All lanes hold the
// same node and take the same branches.
#pragma once

#include "ordering.h"
#include "relations.h"

constexpr int MAX_PLY = 24;
constexpr int MATE = 30000, MATE_SEEN = 29000;
// For an ending against a bare king. A search this small could not always finish it.
constexpr int KNOWN_WIN = 5000;
// A game's keys, by ply modulo this.
constexpr int KEYS = 128;

struct alignas(16) Node {
  // How the child in hand is being searched.
  enum Stage { NULL_MOVE, REDUCED, ZERO_WINDOW, FULL };

  int depth, alpha, beta, clock;
  // Where its moves start on the stack of lists, and how many there are; -1 until they are listed.
  int first_move, move_count;
  unsigned key, checkers;
  int eval, best;
  // The TT move, until some move raises alpha.
  Move best_move;
  Move move;
  int tried, stage, child_depth;
  bool is_pv, improving, wants_quiets, raised_alpha;
};

struct alignas(16) TtEntry {
  enum Bound { NONE, LOWER, UPPER, EXACT };
  unsigned key;
  Move move;
  int16_t score, eval, depth, bound;

  DEVICE bool settles(int threshold) const { return bound & (score >= threshold ? LOWER : UPPER); }
};

// What a warp keeps in shared memory, which is small and fast.
struct WarpShared {
  Node stack[MAX_PLY];
  uint16_t pieces[MAX_PLY][LANES];
  Ranked moves[4 * MAX_MOVES];
  unsigned keys[KEYS];
  Move killers[MAX_PLY];
  History history;
  uint8_t roles[64];
  Answers answers;
};

// What a warp keeps in global memory.
struct WarpGlobal {
  static constexpr int ENTRIES = 16384;
  TtEntry tt[ENTRIES];
  FinnyEntry finny_table[View::COUNT];
  History continuation[PLACEMENTS];
};

// There is no move if the game is over.
struct SearchResult {
  Move move;
  int score;
  bool in_check;
};

// The mover's score if one king is bare and the other side can force mate, or else 0.
DEVICE int bare_king_score(const Board& board, unsigned present) {
  for (int bare = BLACK; bare <= WHITE; bare++) {
    if (__popc(present & lanes_of(bare)) > 1) continue;
    int role = board.piece.role();
    bool dark = (board.piece.square() / 8 ^ board.piece.square()) & 1;
    // A bishop mates with a knight, or with a bishop of the other colour.
    int kinds = __popc(unsigned(warp_union(role == KNIGHT ? 1 : role == BISHOP ? 2 << dark : 0)));
    if (kinds >= 2 || lanes_where(role == ROOK || role == QUEEN))
      return bare == board.turn ? -KNOWN_WIN : KNOWN_WIN;
  }
  return 0;
}

// Without `RELATIONS` it needs fewer registers, and more warps fit.
template <bool RELATIONS> class Search {
  // Not scores: the node has more to search; its last move was illegal; it must search that again.
  static constexpr int OPEN = 1 << 20, ILLEGAL = 1 << 21, AGAIN = 1 << 22;
  static constexpr int HARD_NODES = 8, ASPIRATION_DEPTH = 3, ASPIRATION = 30;

  const AttackTables& tables;
  WarpShared& shared;
  WarpGlobal& global;
  Evaluator evaluator;
  const half* relations;
  Board board;
  Node node;
  int game_ply, ply = 0;
  // Keeps apart the TT entries of different games and players.
  unsigned salt;

public:
  int nodes = 0;

  DEVICE Search(const AttackTables& tables, WarpShared& shared, WarpGlobal& global,
                Networks networks, Board board, int game_ply, unsigned salt)
      : tables(tables),
        shared(shared),
        global(global),
        evaluator(networks.first, global.finny_table),
        relations(networks.relations),
        board(board),
        game_ply(game_ply),
        salt(salt) {}

  // Iterative deepening with aspiration windows, until `soft_nodes` are spent. Shared memory must
  // hold the game's keys.
  DEVICE SearchResult run(int clock, int soft_nodes) {
    SearchResult result{};
    for (int depth = 1, margin = MATE; depth < MAX_PLY - 4;) {
      int alpha = max(result.score - margin, -MATE - 1),
          beta = min(result.score + margin, MATE + 1);
      if (depth < ASPIRATION_DEPTH) alpha = -MATE - 1, beta = MATE + 1;
      start_node(depth, alpha, beta, clock, 0);
      int score = search(result.move.exists() ? HARD_NODES * soft_nodes : INT32_MAX);
      if (score == OPEN) break;
      if (score <= alpha || score >= beta) {
        margin *= 4;
        continue;
      }
      result = {node.raised_alpha ? node.best_move : Move{}, score, node.checkers != 0};
      if (nodes >= soft_nodes || !node.raised_alpha) break;
      depth++, margin = ASPIRATION + abs(score) / 16;
    }
    return result;
  }

  DEVICE int static_score(int pieces) {
    int score = evaluator.evaluate(board, pieces);
    if (RELATIONS && relations)
      score += adjustment(relations, shared.answers, board, score, pieces);
    return score;
  }

private:
  // The root's score, or OPEN if the nodes run out.
  DEVICE int search(int max_nodes) {
    for (; nodes < max_nodes; descend()) {
      for (int score = open(); score != AGAIN;) {
        if (score == OPEN && choose_move()) break;
        if (score == OPEN) score = conclude();
        if (ply == 0) return score;
        ascend();
        score = back_up(score);
      }
    }
    return OPEN;
  }

  DEVICE void start_node(int depth, int alpha, int beta, int clock, int first_move) {
    node = {max(depth, 0), alpha, beta, clock, first_move, -1};
    node.is_pv = beta - alpha > 1;
  }

  DEVICE void descend() {
    shared.pieces[ply][lane()] = board.piece.bits;
    once([&] { shared.stack[ply] = node, shared.keys[(game_ply + ply) % KEYS] = node.key; });
    ply++;
    board.play(node.move);
    int depth = node.stage == Node::REDUCED || node.stage == Node::NULL_MOVE ? node.child_depth
                                                                             : node.depth - 1;
    int beta = node.stage == Node::FULL ? node.beta : node.alpha + 1;
    start_node(depth, -beta, -node.alpha, clock_after(node.clock, node.move),
               node.first_move + max(node.move_count, 0));
  }

  DEVICE void ascend() {
    node = shared.stack[--ply];
    board = {Piece{shared.pieces[ply][lane()]}, board.turn ^ 1};
  }

  // A new node's score if it needs no move searched, AGAIN to try the null move, or else OPEN.
  DEVICE int open() {
    node.key = board.key();
    TtEntry known = slot();
    node.checkers = board.checkers(tables);
    if (node.checkers & lanes_of(board.turn)) return ILLEGAL;
    nodes++;
    unsigned present = lanes_where(board.piece.present());
    if (is_drawn(present)) return 0;

    bool found = known.key == (node.key ^ salt);
    if (!found) known = {};
    node.best_move = known.move;
    if (!node.is_pv && known.depth >= node.depth && known.settles(node.beta)) return known.score;
    node.eval = found ? known.eval : node.checkers ? 0 : evaluate(present);
    if (!found) store(0, 0, TtEntry::NONE);
    if (ply == MAX_PLY || node.first_move > 3 * MAX_MOVES) return node.eval;

    node.best = ply - MATE;
    node.wants_quiets = true;
    if (node.checkers) return OPEN;
    int estimate =
        known.settles(node.eval) && abs(known.score) < MATE_SEEN ? known.score : node.eval;
    return node.depth == 0 ? stand_pat(estimate) : prune_node(estimate);
  }

  DEVICE bool is_drawn(unsigned present) const {
    int back = 4 + 2 * lane();
    // A repetition at the root is for the game to judge.
    bool repeats =
        ply > 0 && back <= node.clock && shared.keys[(game_ply + ply - back) % KEYS] == node.key;
    if (node.clock >= 4 && (node.clock >= 100 || lanes_where(repeats))) return true;
    int role = board.piece.role();
    return __popc(present) <= 3 && !lanes_where(role == PAWN || role == ROOK || role == QUEEN);
  }

  DEVICE int evaluate(unsigned present) {
    if (int score = bare_king_score(board, present)) return score;
    // A lead fades as the fifty-move rule nears, so that the leader gets on with it.
    int faded = static_score(__popc(present)) * min(144 - node.clock, 128) / 128;
    return max(1 - KNOWN_WIN, min(faded, KNOWN_WIN - 1));
  }

  DEVICE int stand_pat(int estimate) {
    node.best = estimate;
    node.alpha = max(node.alpha, estimate);
    return estimate >= node.beta ? estimate : OPEN;
  }

  // Reverse futility pruning (RFP), razoring and null move pruning (NMP).
  DEVICE int prune_node(int estimate) {
    node.improving = ply < 2 || node.eval > shared.stack[ply - 2].eval;
    if (node.is_pv || abs(node.beta) >= MATE_SEEN) return OPEN;
    if (estimate - 75 * node.depth + 60 * node.improving >= node.beta)
      return (estimate + node.beta) / 2;
    if (estimate + 320 + 240 * node.depth * node.depth < node.alpha) {
      node.depth = 0;
      return stand_pat(estimate);
    }
    if (node.depth < 3 || estimate < node.beta || !last_move().exists() ||
        !board.has_non_pawn_material())
      return OPEN;
    node.stage = Node::NULL_MOVE;
    node.child_depth = node.depth - 4 - node.depth / 3;
    return AGAIN;
  }

  // Readies the next move that is worth a search. Says if there is one.
  DEVICE bool choose_move() {
    if (node.move_count < 0) list_moves();
    while (Ranked entry = node.best < node.beta ? moves().best(node.wants_quiets) : 0) {
      Move move = node.move = move_of(entry);
      int rank = rank_of(entry), reduction = this->reduction(move, rank);
      int victim = MoveOrdering::victim_worth(board, move);
      bool prunable = ply > 0 && node.best > -MATE_SEEN;
      if (prunable && is_futile(move, victim, reduction)) {
        moves().rerank(entry, SKIPPED);
        continue;
      }
      // A capture that loses material waits until the quiet moves have been tried.
      bool on_trial = node.depth > 0 && rank >= NOISY && rank != TT_MOVE;
      if ((on_trial || prunable) &&
          !board.see_at_least(tables, move, victim,
                              on_trial ? 0 : see_threshold(move, reduction))) {
        moves().rerank(entry, on_trial ? BAD_CAPTURE + victim / 100 : SKIPPED);
        continue;
      }
      moves().rerank(entry, SEARCHED);
      node.child_depth = max(node.depth - 1 - reduction, 1);
      bool zero_window = node.depth > 0 && node.tried > 0;
      node.stage = !zero_window                        ? Node::FULL
                   : node.child_depth < node.depth - 1 ? Node::REDUCED
                                                       : Node::ZERO_WINDOW;
      return true;
    }
    return false;
  }

  DEVICE void list_moves() {
    Survey survey(tables, board);
    bool all = node.depth > 0 || node.checkers;
    MoveList list = moves();
    list.fill(tables, board, survey, node.checkers, all);
    node.move_count = list.count;
    if (list.count) ordering().rank(list, tables, board, survey, shared.roles, all);
  }

  // Late move reductions (LMR).
  DEVICE int reduction(Move move, int rank) const {
    if (node.depth < 2 || node.tried == 0 || rank >= NOISY) return 0;
    float plies =
        0.9f + __logf(node.depth) * __logf(node.tried + 1) * 0.45f + 0.5f * !node.improving;
    plies -= node.is_pv + move.is(Move::CHECK) + (move.is_noisy() ? 0.5f : (rank - QUIET) / 300.f);
    return max(int(plies), 0);
  }

  // Futility pruning: whether a move has no hope of raising alpha. Late move pruning (LMP) may also
  // give up on all later quiet moves.
  DEVICE bool is_futile(Move move, int victim, int reduction) {
    int depth = node.depth;
    if (depth == 0 ? node.checkers : node.tried >= (4 + depth * depth) / (2 - node.improving))
      node.wants_quiets = false;
    if (node.checkers || move.is(Move::CHECK | Move::PROMOTION) || node.eval <= -KNOWN_WIN)
      return false;
    int reduced = max(depth - 1 - reduction, 0);
    int hope = node.eval +
               (move.is(Move::CAPTURE) ? 220 + 200 * reduced + victim * 5 / 4 : 120 + 95 * reduced);
    if (hope > node.alpha) return depth == 0 && node.tried >= 3;
    node.wants_quiets &= move.is(Move::CAPTURE);
    node.best = max(node.best, hope);
    return true;
  }

  // SEE pruning: what a move's exchange must gain for it to be searched.
  DEVICE int see_threshold(Move move, int reduction) const {
    int reduced = max(node.depth - 1 - reduction, 0);
    return move.is(Move::CAPTURE | Move::PROMOTION | Move::CHECK) ? -110 * node.depth
                                                                  : -25 * reduced * reduced;
  }

  // Principal variation search (PVS): takes in a child's answer. Gives the node's score, AGAIN or
  // OPEN.
  DEVICE int back_up(int answer) {
    if (answer == ILLEGAL) return OPEN;
    int score = -answer;
    if (node.stage == Node::NULL_MOVE)
      return score < node.beta ? OPEN : score < MATE_SEEN ? score : node.beta;
    if (score > node.alpha &&
        (node.stage == Node::REDUCED || (node.stage == Node::ZERO_WINDOW && node.is_pv))) {
      node.stage++;
      return AGAIN;
    }
    node.tried++;
    node.best = max(node.best, score);
    if (score > node.alpha)
      node.best_move = node.move, node.raised_alpha = true, node.alpha = score;
    return OPEN;
  }

  DEVICE int conclude() {
    if (node.best == ply - MATE && !node.checkers) return 0;
    bool cutoff = node.best >= node.beta;
    if (cutoff && node.depth > 0 && !node.best_move.is_noisy()) {
      ordering().learn(moves(), node.best_move, board.turn, node.depth);
      once([&] { shared.killers[ply] = node.best_move; });
    }
    store(node.depth, node.best,
          cutoff              ? TtEntry::LOWER
          : node.raised_alpha ? TtEntry::EXACT
                              : TtEntry::UPPER);
    return node.best;
  }

  DEVICE TtEntry& slot() const { return global.tt[node.key % WarpGlobal::ENTRIES]; }

  DEVICE void store(int16_t depth, int16_t score, int16_t bound) {
    once([&] {
      slot() = {node.key ^ salt, node.best_move, score, int16_t(node.eval), depth, bound};
    });
  }

  DEVICE MoveList moves() const { return {shared.moves + node.first_move, node.move_count}; }
  DEVICE Move last_move() const { return ply > 0 ? shared.stack[ply - 1].move : Move{}; }

  DEVICE MoveOrdering ordering() const {
    return {shared.history, global.continuation[last_move().arrival(board.turn ^ 1)],
            node.best_move, shared.killers[ply]};
  }
};
