// Gradient descent: a warp takes a sample at a time, and touches only the rows of its pieces.
//
// The forward pass reads the rounded network that plays, so training allows for the rounding. An
// input weight is the sum of its king bucket's own parameter and the factoriser's, which all
// buckets share.
#pragma once

#include "relations.h"
#include "samples.h"

// Keeps an output weight times a neuron within the engine's 16 bits.
constexpr float MAX_WEIGHT = 127 / OUTPUT_UNIT;
constexpr int NEURONS_PER_LANE = 8 * PARTS;

// Where a neuron lies in a Row. Gradients are added 4 to a lane, but weights are loaded 8 to a
// lane.
ANYWHERE int place_in_row(int neuron) {
  int quad = neuron / (4 * LANES), lane = neuron / 4 % LANES;
  return (quad / 2 * LANES + lane) * 8 + quad % 2 * 4 + neuron % 4;
}

// A number for each of this lane's neurons.
struct Floats {
  float values[NEURONS_PER_LANE];

  DEVICE static Floats of(Neurons neurons) {
    Floats floats;
    for (int index = 0; index < 4 * PARTS; index++)
      floats.values[2 * index] = neurons.pair(index).x,
                        floats.values[2 * index + 1] = neurons.pair(index).y;
    return floats;
  }

  DEVICE void add_to(float* gradient, int row) const {
    for (int quad = 0; quad < 2 * PARTS; quad++) {
      float4 four{values[4 * quad], values[4 * quad + 1], values[4 * quad + 2],
                  values[4 * quad + 3]};
      if (four.x != 0 || four.y != 0 || four.z != 0 || four.w != 0)
        atomicAdd((float4*)(gradient + row * WIDTH) + quad * LANES + lane(), four);
    }
  }
};

// The place of the nth `draw` in a range. Each pass meets every place once, in an order of its own.
DEVICE Count shuffled(Count draw, Count range, uint64_t seed) {
  uint64_t key = scramble(seed + draw / range), place = draw % range;
  int bits = 64 - __clzll(range);
  // Each round permutes the numbers of so many bits, so going round again must come back in range.
  do {
    for (int round = 0; round < 4; round++) {
      place = (place * 0x9e3779b97f4a7c15 + (key >> 8 * round)) & (bit(bits) - 1);
      place ^= place >> (bits + 1) / 2;
    }
  } while (place >= range);
  return place;
}

// Samples drawn from a range.
struct Batch {
  Samples samples;
  Count first, range, seed;
  TargetMix target;
  // The Huber loss: squared up to this error, and straight beyond it.
  float huber;
  Count first_draw;
  int size;
  const Row* network;
  // Null if there is no relation network. Otherwise the draws' answers must be found first.
  const half* relations;
  Answers* answers;
  // Each is null if there is no call for it.
  float *gradient, *relation_gradient, *loss;

  DEVICE Sample draw(int index) const {
    return samples.get(first + shuffled(first_draw + index, range, seed));
  }

  DEVICE void run() const {
    Floats by_bias{};
    float squares = 0;
    for (int index = warp_number(); index < size; index += warp_count()) {
      float error = learn(draw(index), answers + index, by_bias);
      squares += error * error;
    }
    if (gradient) by_bias.add_to(gradient, HIDDEN_BIASES);
    if (loss && lane() == 0) atomicAdd(loss, squares / size);
  }

private:
  DEVICE float learn(Sample sample, const Answers* answers, Floats& by_bias) const {
    Piece piece = sample.piece();
    unsigned present = lanes_where(piece.present());
    int turn = sample.label.turn, bucket = output_bucket(__popc(present)), rows[2];
    Neurons sums[2];
    float output = 0;
#pragma unroll
    for (int side = BLACK; side <= WHITE; side++) {
      int king = warp_max(piece.bits >> 6 == 2 * KING + side ? piece.square() : 0);
      rows[side] = View(side, king).row(piece);
      sums[side] = Neurons::of(network[HIDDEN_BIASES]);
#pragma unroll 8
      for (int source = 0; source < LANES; source++)
        sums[side].add(Neurons::of(network[from_lane(source, rows[side])]));
      output += screlu_dot(sums[side], Neurons::of(network[output_row(bucket, side == turn)]));
    }
    output = warp_sum(output) + output_bias(network, bucket);
    RelationPass pass{};
    if (relations) output += pass.forward(relations, answers, output * SCALE, __popc(present));
    float predicted = sigmoid(output), error = predicted - sample.label.expected(target);
    float slope = 2 * fmaxf(-huber, fminf(error, huber)) * predicted * (1 - predicted);
    if (relation_gradient) pass.backward(slope, relation_gradient);
    if (!gradient) return error;

    if (lane() == 0) atomicAdd(gradient + OUTPUT_BIASES * WIDTH + 4 * bucket, slope);
#pragma unroll
    for (int side = BLACK; side <= WHITE; side++) {
      int outputs = output_row(bucket, side == turn);
      Floats by_weight = Floats::of(sums[side]), by_sum = Floats::of(Neurons::of(network[outputs]));
      for (int index = 0; index < NEURONS_PER_LANE; index++) {
        float neuron = __saturatef(by_weight.values[index]);
        by_weight.values[index] = neuron * neuron * slope;
        by_sum.values[index] *= neuron < 1 ? 2 * neuron * slope : 0;
        by_bias.values[index] += by_sum.values[index];
      }
      by_weight.add_to(gradient, outputs);
      for (unsigned left = present; left; left ^= 1u << last_lane(left))
        by_sum.add_to(gradient, from_lane(last_lane(left), rows[side]));
    }
    return error;
  }
};

// As many as the registers allow.
constexpr int BATCH_WARPS = 4, BATCH_BLOCKS_PER_MULTIPROCESSOR = WIDTH <= 512 ? 5 : 3;

__global__ void __launch_bounds__(BATCH_WARPS* LANES, BATCH_BLOCKS_PER_MULTIPROCESSOR)
    run_batch(Batch batch) {
  batch.run();
}

// A kernel of its own, as the two together would run out of registers.
__global__ void answer_questions(Batch batch) {
  for (int index = warp_number(); index < batch.size; index += warp_count()) {
    Sample sample = batch.draw(index);
    batch.answers[index].find(sample.piece(), sample.label.turn);
  }
}

// A number that is learned, with Adam's running averages.
struct Parameter {
  static constexpr float MOMENTUM = 0.9, SMOOTHING = 0.999;
  // Keeps a weight that is rarely seen from leaping. Gradients are sums over a batch, not means.
  static constexpr float EPSILON = 1e-4;
  float value, mean_slope, mean_square;

  DEVICE void learn(float slope, float rate, float decay) {
    mean_slope += (1 - MOMENTUM) * (slope - mean_slope);
    mean_square += (1 - SMOOTHING) * (slope * slope - mean_square);
    value -= rate * mean_slope / (sqrtf(mean_square) + EPSILON) + decay * value;
  }
};

DEVICE float limited(float weight, float most = MAX_WEIGHT) {
  return fmaxf(-most, fminf(weight, most));
}
DEVICE float rounded(float weight, float unit) { return rintf(weight * unit) / unit; }

// One step of AdamW. It zeroes the gradient, and brings the network that plays up to date.
struct Step {
  // A thread for each of the factoriser's parameters, and for each number of the rows after the
  // inputs.
  static constexpr int THREADS = (PLACEMENTS + ZEROES - HIDDEN_BIASES) * WIDTH;
  // A bucket's own parameter decays fastest, so that buckets differ only where the games insist.
  static constexpr float SLOW_DECAY = 0.2;

  Parameter *own, *factoriser;
  float* gradient;
  Row* network;
  float rate, decay;
  // Whether to round the output weights as the file will, and leave the rest to make up for it.
  bool fixes_outputs;

  DEVICE void run() const {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread < PLACEMENTS * WIDTH) step_inputs(thread);
    else step_other(thread + (HIDDEN_BIASES - PLACEMENTS) * WIDTH);
  }

private:
  DEVICE void publish(int index, float weight) const {
    ((half*)&network[index / WIDTH])[place_in_row(index % WIDTH)] = weight;
    gradient[index] = 0;
  }

  DEVICE void step_inputs(int first) const {
    float slopes[KING_BUCKETS], total = 0;
    Parameter common = factoriser[first], parameters[KING_BUCKETS];
    for (int bucket = 0; bucket < KING_BUCKETS; bucket++) {
      total += slopes[bucket] = gradient[first + bucket * PLACEMENTS * WIDTH];
      parameters[bucket] = own[first + bucket * PLACEMENTS * WIDTH];
    }
    common.learn(total, rate, SLOW_DECAY * decay);
    factoriser[first] = common;
    for (int bucket = 0; bucket < KING_BUCKETS; bucket++) {
      int index = first + bucket * PLACEMENTS * WIDTH;
      Parameter parameter = parameters[bucket];
      parameter.learn(slopes[bucket], rate / 2, decay);
      float weight = limited(common.value + parameter.value);
      parameter.value = weight - common.value;
      own[index] = parameter;
      publish(index, rounded(weight, HIDDEN_UNIT));
    }
  }

  DEVICE void step_other(int index) const {
    int row = index / WIDTH;
    Parameter parameter = own[index];
    if (fixes_outputs && row >= OUTPUT_WEIGHTS && row < OUTPUT_BIASES)
      parameter.value = rounded(parameter.value, OUTPUT_UNIT);
    else parameter.learn(gradient[index], rate, SLOW_DECAY * decay);
    parameter.value = limited(parameter.value);
    own[index] = parameter;
    publish(index, row == HIDDEN_BIASES ? rounded(parameter.value, HIDDEN_UNIT) : parameter.value);
  }
};

__global__ void take_step(Step step) { step.run(); }

// The same for the relation network: a block for each row.
struct RelationStep {
  static constexpr float MAX_INPUT_WEIGHT = 4;

  Parameter* parameters;
  float* gradient;
  half* weights;
  float rate, decay;
  bool fixes_outputs;

  DEVICE void run() const {
    int row = blockIdx.x, index = row * LANES + lane();
    Parameter parameter = parameters[index];
    if (fixes_outputs && row >= RELATION_OUTPUTS && row < RELATION_BIASES)
      parameter.value = rounded(parameter.value, OUTPUT_UNIT);
    else parameter.learn(gradient[index], rate, Step::SLOW_DECAY * decay);
    parameter.value =
        limited(parameter.value, row < RELATION_OUTPUTS ? MAX_INPUT_WEIGHT : MAX_WEIGHT);
    parameters[index] = parameter, gradient[index] = 0;
    weights[index] =
        row < RELATION_OUTPUTS ? rounded(parameter.value, HIDDEN_UNIT) : parameter.value;
  }
};

__global__ void take_relation_step(RelationStep step) { step.run(); }
