// The relation network: a lane for each of its neurons.
#pragma once

#include "network.h"
#include "questions.h"

constexpr int RELATION_BUCKETS = 4, SCORE_STEP = 64;
// Its rows of LANES numbers: the inputs, and then these.
constexpr int RELATION_OUTPUTS = RELATION_INPUTS;
constexpr int RELATION_BIASES = RELATION_OUTPUTS + RELATION_BUCKETS;
constexpr int RELATION_ROWS = RELATION_BIASES + 1;

// One position's way through it.
class RelationPass {
  const half* weights;
  const Answers* answers;
  int score_input, count_input, bucket;
  float neuron;

  template <class Visit> DEVICE void for_each_weight(Visit visit) const {
#pragma unroll 18
    for (int question = 0; question < 2 * QUESTIONS; question++)
      visit(answers->inputs[question] * LANES + lane());
    visit(score_input * LANES + lane()), visit(count_input * LANES + lane());
  }

  DEVICE int output_weight() const { return (RELATION_OUTPUTS + bucket) * LANES + lane(); }

public:
  // What to add to the output of the first network, which has given `score`.
  DEVICE float forward(const half* weights, const Answers* answers, int score, int pieces) {
    int step = (score + SCORE_STEP * SCORE_STEPS / 2) / SCORE_STEP;
    this->weights = weights, this->answers = answers;
    score_input = SCORE_INPUTS + max(0, min(step, SCORE_STEPS - 1));
    count_input = PIECE_COUNT_INPUTS + pieces, bucket = (pieces - 1) * RELATION_BUCKETS / 32;
    float sum = 0;
    for_each_weight([&](int index) { sum += float(weights[index]); });
    neuron = __saturatef(sum);
    return warp_sum(neuron * neuron * float(weights[output_weight()])) +
           float(weights[RELATION_BIASES * LANES + bucket]);
  }

  // `slope` is that of the loss against the output.
  DEVICE void backward(float slope, float* gradient) const {
    if (lane() == 0) atomicAdd(gradient + RELATION_BIASES * LANES + bucket, slope);
    if (neuron == 0) return;
    atomicAdd(gradient + output_weight(), neuron * neuron * slope);
    float by_sum = 2 * neuron * slope * float(weights[output_weight()]);
    if (neuron < 1) for_each_weight([&](int index) { atomicAdd(gradient + index, by_sum); });
  }
};

// What to add to the first network's `score`. `answers` is scratch space.
DEVICE int adjustment(const half* weights, Answers& answers, const Board& board, int score,
                      int pieces) {
  answers.find(board.piece, board.turn);
  return RelationPass().forward(weights, &answers, score, pieces) * SCALE;
}

struct Networks {
  const Row* first;
  // Null if there is none.
  const half* relations;
};
