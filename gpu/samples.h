// Positions to learn from. They stay on the GPU, where the newest overwrite the oldest.
#pragma once

#include "network.h"

DEVICE float sigmoid(float logit) { return 1 / (1 + __expf(-logit)); }

// How a target is mixed. The rest is the position's own search.
struct Target {
  float future_share, result_share;
};

// What became of a position, all as White sees it.
struct alignas(8) Label {
  int16_t score;
  // The later scores, fading into the result: expected points, in 65535ths.
  uint16_t future;
  uint8_t result, turn;

  DEVICE static Label of(int turn, int16_t score, float future, int result) {
    return {score, uint16_t(future * 65535), uint8_t(result), uint8_t(turn)};
  }

  // The mover's expected points.
  DEVICE float expected(Target target) const {
    float searched = sigmoid(score / SCALE);
    float white = searched + target.future_share * (future / 65535.f - searched) +
                  target.result_share * (result / 2.f - searched);
    return turn == WHITE ? white : 1 - white;
  }
};

// Samples are numbered from the first that was ever made.
struct Samples {
  static constexpr size_t BYTES_EACH = LANES * sizeof(uint16_t) + sizeof(Label);
  uint16_t* men;
  Label* labels;
  Count capacity;

  DEVICE void put(Count number, uint16_t man, Label label) const {
    men[number % capacity * LANES + lane()] = man;
    if (lane() == 0) labels[number % capacity] = label;
  }

  DEVICE Board get(Count number, Label& label) const {
    label = labels[number % capacity];
    return {Man{men[number % capacity * LANES + lane()]}, label.turn};
  }
};
