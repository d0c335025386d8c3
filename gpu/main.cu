// The lab for a GPU. It follows a recipe on its standard input: see `docs/gpu.md`.

#include <chrono>
#include <iostream>
#include <memory>
#include <random>

#include "model.h"
#include "openings.h"
#include "order.h"
#include "probe.h"

// The newest samples are not trained on until others follow them, so they can be measured by.
constexpr Count MAX_HELD_OUT = 1 << 18;
// What each warp searches in one launch of self-play.
constexpr Count NODES_PER_LAUNCH = 40000;

class Stopwatch {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

// Most of the GPU's memory, for samples.
Count sample_capacity() {
  size_t free, total;
  require(cudaMemGetInfo(&free, &total));
  return free * 0.9 / Samples::BYTES_EACH;
}

class Lab {
  const int blocks = multiprocessors(), warps = blocks * WARPS_PER_BLOCK;
  Buffer<Geometry> geometry{std::vector{make_geometry()}};
  Buffer<Shelf> shelves{size_t(warps)};
  Buffer<Game> games{size_t(warps)};
  Buffer<Tally> tally{1};
  std::unique_ptr<Buffer<Opening>> openings =
      std::make_unique<Buffer<Opening>>(std::vector{parse_opening(START)});
  std::unique_ptr<Model> model = std::make_unique<Model>(blank_weights());
  Buffer<Label> labels{sample_capacity()};
  Buffer<uint16_t> men{labels.size * LANES};
  uint64_t seed = scramble(std::random_device()());
  Count samples_at_last_training = 0;

public:
  void follow(Order& order) {
    std::string verb = order.word("the verb");
    if (verb == "play") return play(order);
    if (verb == "train") return train(order);
    if (verb == "match") return match(order);
    if (verb == "probe") return probe(order);
    if (verb != "load" && verb != "save" && verb != "openings")
      throw std::runtime_error("unknown verb " + verb);
    std::string path = order.word("the file");
    order.finish();
    if (verb == "load") model = read_model(path);
    if (verb == "save") write_network(path, model->weights());
    if (verb == "openings") openings = std::make_unique<Buffer<Opening>>(read_openings(path));
  }

private:
  static std::unique_ptr<Model> read_model(const std::string& path) {
    return std::make_unique<Model>(path == "blank" ? blank_weights() : NetworkReader(path).read());
  }

  Samples samples() const { return {men.data, labels.data, labels.size}; }

  Round round(Player first, Player second) const {
    return {geometry.data,  shelves.data,   games.data, tally.data,
            openings->data, openings->size, seed,       {first, second}};
  }

  void run(const Round& round) const {
    launch(play_round, blocks, WARPS_PER_BLOCK, sizeof(Hall), round);
  }

  void play(Order& order) {
    double seconds = order.number("seconds", 10, 0, 1e6);
    Count wanted = order.number("samples", 0, 0, 1e12);
    Player player{model->network.data, int(order.number("nodes", 300, 1, 1e6))};
    Round round = this->round(player, player);
    round.random_plies = order.number("random", 4, 0, 100);
    round.lambda = order.number("lambda", 0.92, 0, 1);
    round.samples = samples();
    order.finish();

    Stopwatch stopwatch;
    Tally before = tally.read()[0], now = before;
    while (wanted ? now.samples - before.samples < wanted : stopwatch.seconds() < seconds) {
      round.last_ticket = now.tickets + warps * (NODES_PER_LAUNCH / (player.nodes + 100) + 1);
      run(round);
      now = tally.read()[0];
      if (now.games > 1000 && now.samples == 0)
        throw std::runtime_error("the games give nothing to learn from");
    }
    double nodes = now.nodes - before.nodes;
    printf(
        "play: %.0f million nodes a second, %.0f a search; in all %llu games, %llu searches, %llu "
        "nodes, %llu samples\n",
        nodes / stopwatch.seconds() / 1e6, nodes / (now.searches - before.searches), now.games,
        now.searches, now.nodes, now.samples);
  }

  void train(Order& order) {
    Count total = tally.read()[0].samples, held_out = std::min(MAX_HELD_OUT, total / 10);
    if (held_out == 0) throw std::runtime_error("there are too few games to learn from");
    Count range =
        std::min<Count>(total * order.number("window", 0.9, 0.2, 1), labels.size) - held_out;
    Batch batch{samples(), total - held_out - range, range, scramble(seed + total)};
    batch.target = {float(order.number("future", 0.25, 0, 1)),
                    float(order.number("result", 0, 0, 1))};
    batch.max_pull = order.number("pull", 1, 0, 1);
    double replayed = order.number("replay", 5, 0, 1e3) * (total - samples_at_last_training);
    Training training{0, int(order.number("batch", 16384, 1, 1 << 24))};
    training.steps = order.number("samples", replayed, 0, 1e12) / training.batch;
    training.rate = order.number("rate", 0.0005, 0, 1);
    training.decay = order.number("decay", 2, 0, 100);
    training.settle = order.number("settle", 0.1, 0, 1);
    order.finish();

    Stopwatch stopwatch;
    Batch unseen = batch;
    unseen.first = total - held_out, unseen.range = held_out;
    float before = model->measure(unseen, training.batch);
    model->train(batch, training);
    float after = model->measure(unseen, training.batch),
          trained_on = model->measure(batch, training.batch);
    samples_at_last_training = total;
    printf("train: held-out loss %.6f to %.6f, training loss %.6f; %llu steps in %.1f s\n", before,
           after, trained_on, training.steps, stopwatch.seconds());
  }

  void match(Order& order) {
    std::string first = order.word("the first network"), second = order.word("the second network");
    int nodes = order.number("nodes", 1000, 1, 1e6),
        second_nodes = order.number("second-nodes", nodes, 1, 1e6);
    Count pairs = (order.number("games", 6000, 1, 1e7) + 1) / 2;
    uint64_t dice = order.number("seed", std::random_device()(), 0, 1e15);
    order.finish();

    Stopwatch stopwatch;
    auto first_model = read_model(first), second_model = read_model(second);
    Buffer<Game> match_games(warps);
    Buffer<Tally> match_tally(1);
    Buffer<uint8_t> results(std::vector<uint8_t>(2 * pairs, 1));
    Round round =
        this->round({first_model->network.data, nodes}, {second_model->network.data, second_nodes});
    round.games = match_games.data, round.tally = match_tally.data, round.results = results.data;
    round.last_ticket = 2 * pairs, round.seed = scramble(dice);
    run(round);

    double mean = 0, mean_square = 0;
    auto points = results.read();
    for (Count pair = 0; pair < pairs; pair++) {
      double share = (points[2 * pair] + points[2 * pair + 1]) / 4.0;
      mean += share / pairs, mean_square += share * share / pairs;
    }
    auto elo = [](double share) {
      return -400 * std::log10(1 / std::clamp(share, 0.001, 0.999) - 1);
    };
    double error = 1.96 * std::sqrt(std::max(mean_square - mean * mean, 0.0) / pairs);
    printf("match: %s against %s: %+.0f +/- %.0f Elo in %llu games; %.1f s\n", first.c_str(),
           second.c_str(), elo(mean), (elo(mean + error) - elo(mean - error)) / 2, 2 * pairs,
           stopwatch.seconds());
  }

  void probe(Order& order) {
    Player player{model->network.data, int(order.number("nodes", 1000, 1, 1e6))};
    order.finish();
    Buffer<Findings> findings(openings->size);
    launch(probe_openings, 1, 1, sizeof(Hall), round(player, player), findings.data);
    for (auto [leaves, eval, verdict] : findings.read()) {
      int from = verdict.move.bits & 63, to = verdict.move.bits >> 6 & 63;
      printf("probe: leaves %llu eval %d score %d move %c%d%c%d\n", leaves, eval, verdict.score,
             'a' + from % 8, 1 + from / 8, 'a' + to % 8, 1 + to / 8);
    }
  }
};

int main() {
  int number = 0;
  try {
    Lab lab;
    for (std::string line; std::getline(std::cin, line); fflush(stdout)) {
      number++;
      if (Order order(line); !order.is_blank()) lab.follow(order);
    }
  } catch (const std::exception& error) {
    std::cerr << "error: " << (number ? "line " + std::to_string(number) + ": " : "")
              << error.what() << "\n";
    return 1;
  }
}
