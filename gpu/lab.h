// What each order of a recipe does. `src/lab/recipe/workbench.rs` does the same on the processor.
#pragma once

#include <memory>
#include <optional>
#include <random>

#include "model.h"
#include "openings.h"
#include "probe.h"
#include "recipe.h"
#include "sample_file.h"

constexpr int USUAL_WIDTH = 512;
// The newest samples are not trained on until others follow them, so they can be measured by.
constexpr Count MAX_HELD_OUT = 1 << 18;
constexpr Count MAX_GRADIENT_SAMPLES = 1024;
// What each warp searches in one launch of self-play. The GPU idles while the last searches end.
constexpr Count SEARCHES_PER_LAUNCH = 128;
// After so many starts that gave nothing, there is no hope of the next.
constexpr Count MAX_FRUITLESS_STARTS = 500;
// So many positions of a file of openings are searched, to see if they are lopsided.
constexpr size_t JUDGED_OPENINGS = 200;
constexpr int JUDGING_NODES = 100;
// A match from the usual start needs random plies, or all its pairs would be the same.
constexpr int MATCH_RANDOM_PLIES = 10;

// Most of the GPU's memory, for samples.
inline Count sample_capacity() {
  size_t free, total;
  require(cudaMemGetInfo(&free, &total));
  return free * 0.9 / sizeof(Sample);
}

inline Adjudication adjudication_of(const Order& order) {
  auto whole = [&](const char* name) { return int(order.number(name)); };
  return {whole("lopsided"),   whole("win"),
          whole("win-plies"),  whole("draw"),
          whole("draw-plies"), whole("draw-from"),
          whole("clock"),      float(order.number("played-out"))};
}

class Lab {
  const int blocks = multiprocessors(), warps = blocks * WARPS_PER_BLOCK;
  Buffer<AttackTables> tables{std::vector{make_attack_tables()}};
  Buffer<WarpGlobal> globals{size_t(warps)};
  Buffer<Game> games{size_t(warps)};
  Buffer<Counters> counters{1};
  Buffer<Opening> chess960{chess960_starts()};
  std::optional<Buffer<Opening>> openings{std::vector{parse_opening(START)}};
  std::string openings_path;
  bool openings_judged = true;
  Adjudication adjudication = adjudication_of(Order(0, {"adjudicate"}));
  std::unique_ptr<Model> loaded;
  Buffer<Sample> ring{sample_capacity()};
  std::optional<SampleFile> sample_file;
  Count samples_at_last_training = 0;

public:
  void follow(const Order& order) {
    const std::string& verb = order.verb();
    if (verb == "load") load(order);
    if (verb == "save") write_network(order.words[0], model().stored());
    if (verb == "openings") take_openings(order.words[0]);
    if (verb == "samples") keep_samples_in(order.words[0]);
    if (verb == "adjudicate") adjudication = adjudication_of(order);
    if (verb == "play") play(order);
    if (verb == "train") train(order);
    if (verb == "match") match(order);
    if (verb == "probe") probe(order);
    if (verb == "gradient") print_gradient(order);
    // The model is of the engine's scores, and this lab has another search.
    if (verb == "fit-wdl") warn("fit-wdl is left out: run `jadoube lab fit-wdl` on the saved file");
  }

private:
  // The weights of a name or a file, and how wide they were before they were widened.
  static std::pair<StoredNetwork, int> read_weights(const std::string& path) {
    if (path == "blank") return {{blank_weights()}, 0};
    if (path == "piece-values") return {{piece_value_weights()}, 0};
    NetworkReader reader(path);
    StoredNetwork weights = reader.read();
    return {weights, reader.width};
  }

  static uint64_t seed_of(const Order& order) {
    return scramble(order.number("seed", std::random_device()()));
  }

  void load(const Order& order) {
    auto [weights, old_width] = read_weights(order.words[0]);
    int width = supported_width(order.number("width", std::max(old_width, USUAL_WIDTH)));
    if (width < old_width)
      throw std::runtime_error("the network is wider than " + std::to_string(width));
    if (width != WIDTH) throw std::runtime_error(other_build(width));
    loaded = std::make_unique<Model>(weights);
  }

  Model& model() {
    if (!loaded) load(Order(0, {"load", "blank"}));
    return *loaded;
  }

  void take_openings(const std::string& path) {
    openings.emplace(read_openings(path, tables.read()[0]));
    openings_path = path, openings_judged = false;
  }

  Samples samples() const { return {ring.data, ring.size}; }
  Count sample_count() const { return counters.read()[0].samples; }

  void keep_samples_in(const std::string& path) {
    Counters now = counters.read()[0];
    sample_file.emplace(path, [&](const std::vector<Sample>& read) {
      for (auto next = read.begin(); next != read.end();) {
        Count place = now.samples % ring.size,
              count = std::min<Count>(read.end() - next, ring.size - place);
        ring.write({next, next + count}, place);
        next += count, now.samples += count;
      }
    });
    counters.write({now});
    printf("samples: %llu in all\n", now.samples);
  }

  void store_samples(Count first, Count end) {
    for (Count count; sample_file && first < end; first += count) {
      count = std::min<Count>(end - first, ring.size - first % ring.size);
      sample_file->append(ring.read(first % ring.size, count));
    }
  }

  Round round(Player first, Player second) const {
    return {tables.data,    globals.data,   games.data, counters.data, chess960.data,
            openings->data, openings->size, 0,          adjudication,  {first, second}};
  }

  // A round of games, opened as the order says.
  Round round(const Order& order, Player first, Player second) {
    if (!std::exchange(openings_judged, true)) warn_of_lopsided_openings(first.networks);
    Round round = this->round(first, second);
    round.random_plies = order.number("random", openings_path.empty() ? MATCH_RANDOM_PLIES : 0);
    round.chess960_share = order.number("chess960");
    return round;
  }

  void run(const Round& round) const {
    bool relations = round.players[0].networks.relations || round.players[1].networks.relations;
    launch(relations ? play_round<true> : play_round<false>, blocks, warps_per_block(relations),
           sizeof(BlockShared), round);
  }

  std::vector<Findings> examine(const Buffer<Opening>& positions, Player player,
                                bool with_perft) const {
    Round round = this->round(player, player);
    round.openings = positions.data, round.opening_count = positions.size;
    Buffer<Findings> findings(positions.size);
    launch(probe_openings, 1, 1, sizeof(BlockShared), round, findings.data, with_perft);
    return findings.read();
  }

  void warn_of_lopsided_openings(Networks networks) const {
    std::vector<Opening> all = openings->read(), judged;
    for (size_t index = 0; index < all.size(); index += (all.size() - 1) / JUDGED_OPENINGS + 1)
      judged.push_back(all[index]);
    int lopsided = 0;
    for (auto& found : examine(Buffer<Opening>(judged), {networks, JUDGING_NODES}, false))
      lopsided += abs(found.result.score) > adjudication.lopsided;
    if (lopsided)
      warn(openings_path + ": " + std::to_string(lopsided) + " of " +
           std::to_string(judged.size()) +
           " positions tried are lopsided, and no game starts from a score beyond " +
           std::to_string(adjudication.lopsided));
  }

  [[noreturn]] static void give_up() {
    throw std::runtime_error(
        "the openings give no games to learn from or to count: they are lopsided or over");
  }

  void play(const Order& order) {
    // The relation network's questions take a warp more work than all the rest of a node.
    Player player{{model().networks().first, nullptr}, int(order.number("nodes"))};
    Round round = this->round(order, player, player);
    Counters before = counters.read()[0], now = before;
    round.seed = scramble(seed_of(order) + before.samples);
    round.lambda = order.number("lambda"), round.samples = samples();

    Stopwatch stopwatch;
    Count wanted = order.number("samples", 0), begun_at_last_sample = now.begun;
    while (order.has("samples") ? now.samples - before.samples < wanted
                                : stopwatch.seconds() < order.number("seconds")) {
      Count tickets = warps * SEARCHES_PER_LAUNCH, stored = now.samples;
      if (wanted)
        tickets = std::clamp<Count>(wanted - (now.samples - before.samples), warps, tickets);
      round.last_ticket = now.tickets + tickets;
      run(round);
      now = counters.read()[0];
      store_samples(stored, now.samples);
      if (now.samples > stored) begun_at_last_sample = now.begun;
      if (now.begun - begun_at_last_sample > MAX_FRUITLESS_STARTS * warps) give_up();
    }
    double nodes = now.nodes - before.nodes;
    printf(
        "play: %.1f million nodes a second, %.0f a search; in all %llu games, %llu searches, %llu "
        "nodes, %llu samples\n",
        nodes / stopwatch.seconds() / 1e6,
        nodes / std::max<Count>(now.searches - before.searches, 1), now.games, now.searches,
        now.nodes, now.samples);
  }

  Batch batch(const Order& order, Count first, Count range) const {
    TargetMix target{float(order.number("future")), float(order.number("result")),
                     float(order.number("stretch", 1))};
    return {samples(), first, range, 0, target, float(order.number("huber"))};
  }

  void train(const Order& order) {
    Count total = sample_count(), held_out = std::min(MAX_HELD_OUT, total / 10);
    if (held_out == 0) throw std::runtime_error("there are too few games to learn from");
    Count range = std::min<Count>(total * order.number("window"), ring.size) - held_out;
    Batch window = batch(order, total - held_out - range, range),
          unseen = batch(order, total - held_out, held_out);
    window.seed = seed_of(order);
    Count draws =
        order.number("samples", order.number("replay", 0) * (total - samples_at_last_training));
    int size = order.number("batch");
    Training training{order.number("seconds", 0),
                      (draws + size - 1) / size,
                      size,
                      float(order.number("rate")),
                      float(order.number("relation-rate")),
                      float(order.number("decay")),
                      float(order.number("settle"))};

    Stopwatch stopwatch;
    model().prepare_for(training);
    float before = model().measure(unseen, held_out);
    Count steps = model().train(window, training);
    float after = model().measure(unseen, held_out), trained_on = model().measure(window, held_out);
    samples_at_last_training = total;
    printf("train: held-out loss %.6f to %.6f, training loss %.6f; %llu steps in %.1f s\n", before,
           after, trained_on, steps, stopwatch.seconds());
  }

  // The first player's share of the points in each pair. A pair with a lopsided start is replaced.
  std::vector<double> play_pairs(Round round, Count pairs) const {
    std::vector<double> shares;
    for (Count tried = 0; shares.size() < pairs; round.seed = scramble(round.seed)) {
      if (shares.empty() && tried >= MAX_FRUITLESS_STARTS) give_up();
      Count missing = pairs - shares.size(), starts = missing + missing / 8;
      Buffer<Game> match_games(warps);
      Buffer<Counters> match_counters(1);
      Buffer<uint8_t> results(std::vector<uint8_t>(2 * starts, NOT_PLAYED));
      round.games = match_games.data, round.counters = match_counters.data;
      round.results = results.data, round.last_ticket = 2 * starts;
      run(round);
      auto points = results.read();
      for (Count pair = 0; pair < starts && shares.size() < pairs; pair++)
        if (points[2 * pair] != NOT_PLAYED)
          shares.push_back((points[2 * pair] + points[2 * pair + 1]) / 4.0);
      tried += starts;
    }
    return shares;
  }

  void match(const Order& order) {
    Stopwatch stopwatch;
    Model first(read_weights(order.words[0]).first), second(read_weights(order.words[1]).first);
    int nodes = order.number("nodes"), second_nodes = order.number("second-nodes", nodes);
    Round round = this->round(order, {first.networks(), nodes}, {second.networks(), second_nodes});
    round.seed = seed_of(order);
    Count pairs = (Count(order.number("games")) + 1) / 2;

    double mean = 0, mean_square = 0;
    for (double share : play_pairs(round, pairs))
      mean += share / pairs, mean_square += share * share / pairs;
    auto elo = [](double share) {
      return -400 * std::log10(1 / std::clamp(share, 0.001, 0.999) - 1);
    };
    double error = 1.96 * std::sqrt(std::max(mean_square - mean * mean, 0.0) / pairs);
    printf("match: %s against %s: %+.0f +/- %.0f Elo in %llu games; %.1f s\n",
           order.words[0].c_str(), order.words[1].c_str(), elo(mean),
           (elo(mean + error) - elo(mean - error)) / 2, 2 * pairs, stopwatch.seconds());
  }

  void probe(const Order& order) {
    Player player{model().networks(), int(order.number("nodes"))};
    for (auto [leaves, eval, result] : examine(*openings, player, true))
      printf("probe: leaves %llu eval %d score %d move %s\n", leaves, eval, result.score,
             uci(result.move).c_str());
  }

  void print_gradient(const Order& order) {
    Count total = sample_count(), range = std::min(total, MAX_GRADIENT_SAMPLES);
    if (range == 0) throw std::runtime_error("there are too few games to learn from");
    Weights slopes = model().gradient_of(batch(order, total - range, range));
    for (int row = 0; row <= OUTPUT_BIASES; row++) {
      std::vector<float> line(&slopes[row * WIDTH], &slopes[(row + 1) * WIDTH]);
      if (row == OUTPUT_BIASES) {
        line.resize(OUTPUT_BUCKETS);
        for (int bucket = 0; bucket < OUTPUT_BUCKETS; bucket++)
          line[bucket] = slopes[output_bias_index(bucket)];
      }
      if (std::ranges::all_of(line, [](float slope) { return slope == 0; })) continue;
      printf("gradient: row %d", row);
      for (float slope : line) printf(" %.4g", slope);
      printf("\n");
    }
  }
};
