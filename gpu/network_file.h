// The engine's network file, as `docs/training.md` lays it out.
#pragma once

#include <array>
#include <cstdio>
#include <fstream>
#include <iterator>

#include "relations.h"

// All the rows of a network, in the engine's order of neurons.
using Weights = std::vector<float>;

// The four numbers of the win/draw/loss model, which only `jadoube lab` can fit.
using WdlModel = std::array<int, 4>;

struct StoredNetwork {
  // `relations` is empty if there is no relation network.
  Weights first, relations;
  WdlModel wdl{100, 100, 60, 60};
};

// The number that stands for 1 in a row of the relation network's file.
inline float relation_unit(int row) {
  return row < RELATION_OUTPUTS ? HIDDEN_UNIT : row < RELATION_BIASES ? OUTPUT_UNIT : SCALE;
}
constexpr int STORED_RELATIONS = RELATION_BIASES * LANES + RELATION_BUCKETS;

inline int output_bias_index(int bucket) { return OUTPUT_BIASES * WIDTH + 4 * bucket; }

// Neurons that are alive but unheard, ready to learn.
inline Weights blank_weights() {
  Weights weights(ROWS * WIDTH);
  for (int index = 0; index < HIDDEN_BIASES * WIDTH; index++)
    weights[index] = (scramble(index % (PLACEMENTS * WIDTH)) % 1001 / 1000.f - 0.5f) * 0.12f;
  std::fill_n(&weights[HIDDEN_BIASES * WIDTH], WIDTH, 0.1f);
  return weights;
}

// Half of the neurons speak for the mover and half against, so that they begin by cancelling.
inline Weights blank_relations() {
  Weights weights(RELATION_ROWS * LANES);
  for (int index = 0; index < RELATION_BIASES * LANES; index++)
    weights[index] = index >= RELATION_OUTPUTS * LANES
                         ? (index % 2 ? -0.2f : 0.2f)
                         : 0.007f + (scramble(index) % 1001 / 1000.f - 0.5f) * 0.08f;
  return weights;
}

// A network that counts material, with a little noise.
//
// A neuron of `1/2 + d` for one side is `1/2 - d` for the other, and the difference of their
// squares is `2d`. So these neurons give a straight line, although they are squared.
inline Weights piece_value_weights() {
  constexpr int NEURONS = 32, PAWNS[] = {1, 3, 3, 5, 9, 0};
  Weights weights = blank_weights();
  for (int neuron = 0; neuron < NEURONS; neuron++) {
    for (int row = 0; row < HIDDEN_BIASES; row++) {
      int input = row % PLACEMENTS, noise = int(scramble(input * NEURONS + neuron) % 3) - 1;
      int worth = PAWNS[input / 128] * (input / 64 % 2 == WHITE ? 3 : -3);
      weights[row * WIDTH + neuron] = (worth + noise) / HIDDEN_UNIT;
    }
    weights[HIDDEN_BIASES * WIDTH + neuron] = 0.5f;
    for (int row = 0; row < 2 * OUTPUT_BUCKETS; row++)
      weights[(OUTPUT_WEIGHTS + row) * WIDTH + neuron] = (row % 2 ? -21 : 21) / OUTPUT_UNIT;
  }
  return weights;
}

inline uint32_t crc32(const std::string& bytes) {
  uint32_t sum = ~0u;
  for (uint8_t byte : bytes) {
    sum ^= byte;
    for (int bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1) * 0xedb88320;
  }
  return ~sum;
}

constexpr char MAGIC[] = "JADOUBEN";
// In place of an input weight that does not fit a byte.
constexpr int WIDE = -128;

inline int supported_width(int width) { return (width + 255) / 256 * 256; }

// The width is a constant of the kernels, so each has its own build.
inline std::string other_build(int width) {
  std::string wanted = std::to_string(supported_width(width));
  return "this build is " + std::to_string(WIDTH) + " wide, and `make -C gpu WIDTH=" + wanted +
         "` makes the one for " + wanted;
}

class NetworkReader {
  std::string path, bytes;
  size_t position = 0;

public:
  // Known once it has been read.
  int width = 0;

  explicit NetworkReader(const std::string& path) : path(path) {
    std::ifstream file(path, std::ios::binary);
    expect(bool(file), "cannot be opened");
    char magic[sizeof MAGIC] = {};
    expect(file.read(magic, sizeof MAGIC - 1) && magic == std::string(MAGIC),
           "not a Jadoube network");
    bytes = MAGIC + std::string(std::istreambuf_iterator<char>(file), {});
    position = bytes.size() - 4;
    uint32_t checksum = uint16_t(number());
    checksum |= uint32_t(uint16_t(number())) << 16;
    bytes.resize(bytes.size() - 4);
    expect(crc32(bytes) == checksum, "the network is cut short or damaged");
    position = sizeof MAGIC - 1;
  }

  // A smaller network is widened, and its buckets are split.
  StoredNetwork read() {
    int version = number(), input_set = number();
    width = number();
    int output_buckets = number();
    expect(version >= 1 && version <= 3 && input_set == 1, "the network needs a newer Jadoube");
    expect(width > 0, "the network's header is out of range");
    expect(width <= WIDTH, other_build(width));
    float hidden_unit = number(), output_unit = number();
    output_unit *= SCALE / number();
    expect(output_buckets > 0 && hidden_unit > 0 && output_unit > 0,
           "the network's header is out of range");
    WdlModel wdl{number(), number(), number(), number()};
    int old_buckets[KING_BUCKETS] = {}, bucket_count = 0;
    for (int square = 0; square < 32; square++) {
      int bucket = old_buckets[king_bucket(square / 4, square % 4)] = uint8_t(byte());
      bucket_count = std::max(bucket_count, bucket + 1);
    }
    int input_count = bucket_count * PLACEMENTS * width;
    auto inputs = version == 1 ? numbers(input_count) : packed(input_count);
    auto biases = numbers(width), outputs = numbers(2 * output_buckets * width),
         output_biases = numbers(output_buckets);

    Weights weights = blank_weights();
    auto copy = [&](int row, const int* source, float unit) {
      std::transform(source, source + width, &weights[row * WIDTH],
                     [&](int weight) { return weight / unit; });
    };
    for (int row = 0; row < HIDDEN_BIASES; row++)
      copy(row, &inputs[(old_buckets[row / PLACEMENTS] * PLACEMENTS + row % PLACEMENTS) * width],
           hidden_unit);
    copy(HIDDEN_BIASES, biases.data(), hidden_unit);
    for (int bucket = 0; bucket < OUTPUT_BUCKETS; bucket++) {
      int old = bucket * output_buckets / OUTPUT_BUCKETS;
      for (int half : {0, 1})
        copy(OUTPUT_WEIGHTS + 2 * bucket + half, &outputs[(2 * old + half) * width], output_unit);
      weights[output_bias_index(bucket)] = output_biases[old] / hidden_unit / output_unit;
    }
    return {weights, version == 3 ? relations() : Weights{}, wdl};
  }

private:
  // Input set 1 lacks the last rows of set 2.
  Weights relations() {
    int input_set = number();
    expect(input_set == 1 || input_set == 2, "the network needs a newer Jadoube");
    Weights weights(RELATION_ROWS * LANES);
    for (int index = 0; index < STORED_RELATIONS; index++) {
      int row = index / LANES;
      if (input_set == 2 || row < SET_2_INPUTS || row >= RELATION_OUTPUTS)
        weights[index] = number() / relation_unit(row);
    }
    return weights;
  }

  void expect(bool condition, const std::string& complaint) const {
    if (!condition) throw std::runtime_error(path + ": " + complaint);
  }

  int byte() {
    if (position >= bytes.size()) expect(false, "the network is cut short or damaged");
    return int8_t(bytes[position++]);
  }

  int number() {
    int low = uint8_t(byte());
    return byte() * 256 + low;
  }

  std::vector<int> numbers(int count) {
    std::vector<int> list(count);
    for (int& item : list) item = number();
    return list;
  }

  std::vector<int> packed(int count) {
    std::vector<int> list(count);
    for (int& item : list) item = byte();
    for (int& item : list) item = item == WIDE ? number() : item;
    return list;
  }
};

inline void write_network(const std::string& path, const StoredNetwork& network) {
  const Weights &weights = network.first, &relations = network.relations;
  std::string bytes = MAGIC;
  auto put = [&](long number) { bytes += {char(number), char(number >> 8)}; };
  auto whole = [&](int index, float unit) { return std::lrint(weights[index] * unit); };
  for (long number : {relations.empty() ? 2 : 3, 1, WIDTH, OUTPUT_BUCKETS, int(HIDDEN_UNIT),
                      int(OUTPUT_UNIT), int(SCALE)})
    put(number);
  for (int number : network.wdl) put(number);
  for (int square = 0; square < 32; square++) bytes += char(king_bucket(square / 4, square % 4));
  auto fits = [&](int index) { return std::abs(whole(index, HIDDEN_UNIT)) < -WIDE; };
  for (int index = 0; index < HIDDEN_BIASES * WIDTH; index++)
    bytes += char(fits(index) ? whole(index, HIDDEN_UNIT) : WIDE);
  for (int index = 0; index < OUTPUT_WEIGHTS * WIDTH; index++)
    if (index >= HIDDEN_BIASES * WIDTH || !fits(index)) put(whole(index, HIDDEN_UNIT));
  for (int index = OUTPUT_WEIGHTS * WIDTH; index < OUTPUT_BIASES * WIDTH; index++)
    put(whole(index, OUTPUT_UNIT));
  for (int bucket = 0; bucket < OUTPUT_BUCKETS; bucket++)
    put(whole(output_bias_index(bucket), HIDDEN_UNIT * OUTPUT_UNIT));
  if (!relations.empty()) {
    put(2);
    for (int index = 0; index < STORED_RELATIONS; index++)
      put(std::lrint(relations[index] * relation_unit(index / LANES)));
  }
  uint32_t checksum = crc32(bytes);
  put(checksum), put(checksum >> 16);

  // Renamed into place, so that no kill leaves half a network.
  std::string draft = path + ".draft";
  if (!(std::ofstream(draft, std::ios::binary) << bytes << std::flush) ||
      std::rename(draft.c_str(), path.c_str()))
    throw std::runtime_error(path + ": cannot be written");
}
