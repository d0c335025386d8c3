// The network being trained, and a run of training.
#pragma once

#include <optional>

#include "network_file.h"
#include "trainer.h"

struct Training {
  // It lasts so many seconds or, if that is 0, so many steps.
  double seconds;
  Count steps;
  int batch;
  // Each network's learning rate at the start. It falls to zero in a straight line.
  float rate, relation_rate;
  // Weights decay by e to this power in one pass over the window, at the first rate.
  float decay;
  // The last share of the run, in which the output weights stay as the file will round them.
  float settle;
};

// How far one step goes.
struct Stride {
  float rate, decay;
  bool fixes_outputs;
};

// Makes up for Adam's averages having started at zero.
inline double bias_correction(Count steps) {
  return std::sqrt(1 - std::pow(Parameter::SMOOTHING, steps)) /
         (1 - std::pow(Parameter::MOMENTUM, steps));
}

class RelationModel {
  Buffer<Parameter> parameters{RELATION_ROWS * LANES};
  Count steps_taken = 0;

public:
  Buffer<half> rounded{parameters.size};
  Buffer<float> gradient{parameters.size};

  explicit RelationModel(const Weights& weights) {
    std::vector<Parameter> starts;
    for (float weight : weights) starts.push_back({weight});
    parameters.write(starts);
    step({});
  }

  Weights weights() const {
    Weights weights;
    for (auto& parameter : parameters.read()) weights.push_back(parameter.value);
    return weights;
  }

  void step(Stride stride) {
    if (stride.rate) stride.rate *= bias_correction(++steps_taken);
    launch(take_relation_step, RELATION_ROWS, 1, 0,
           RelationStep{parameters.data, gradient.data, rounded.data, stride.rate, stride.decay,
                        stride.fixes_outputs});
  }
};

class Model {
  static constexpr int INPUT_WEIGHTS = HIDDEN_BIASES * WIDTH, BUCKET_WEIGHTS = PLACEMENTS * WIDTH;
  // The steps over which the rate climbs from zero, while the optimiser's averages settle.
  static constexpr double WARM_UP_STEPS = 100;

  Buffer<Parameter> own{ROWS * WIDTH}, factoriser{BUCKET_WEIGHTS};
  Buffer<float> gradient{ROWS * WIDTH}, loss{1};
  Count steps_taken = 0;
  WdlModel wdl;
  std::optional<Buffer<Answers>> answers;

public:
  Buffer<Row> network{ROWS};
  std::optional<RelationModel> relations;

  // The factoriser starts as the mean of the buckets' weights.
  explicit Model(const StoredNetwork& stored) : wdl(stored.wdl) {
    const Weights& weights = stored.first;
    if (!stored.relations.empty()) relations.emplace(stored.relations);
    std::vector<Parameter> rests(own.size), means(factoriser.size);
    for (int index = 0; index < INPUT_WEIGHTS; index++)
      means[index % BUCKET_WEIGHTS].value += weights[index] / KING_BUCKETS;
    for (int index = 0; index < ROWS * WIDTH; index++)
      rests[index].value =
          weights[index] - (index < INPUT_WEIGHTS ? means[index % BUCKET_WEIGHTS].value : 0);
    own.write(rests);
    factoriser.write(means);
    step({});
  }

  Networks networks() const {
    return {network.data, relations ? relations->rounded.data : nullptr};
  }

  StoredNetwork stored() const {
    auto rests = own.read(), means = factoriser.read();
    Weights weights(own.size);
    for (int index = 0; index < ROWS * WIDTH; index++)
      weights[index] =
          rests[index].value + (index < INPUT_WEIGHTS ? means[index % BUCKET_WEIGHTS].value : 0);
    return {weights, relations ? relations->weights() : Weights{}, wdl};
  }

  // A relation network that is not trained would no longer suit the first one.
  void prepare_for(const Training& training) {
    if (!training.relation_rate) relations.reset();
    else if (!relations) relations.emplace(blank_relations());
  }

  // `batch` says which samples to draw from, and what to learn of them. Gives the steps taken.
  Count train(Batch batch, const Training& training) {
    batch.size = training.batch, batch.gradient = training.rate ? gradient.data : nullptr;
    batch.relation_gradient = relations ? relations->gradient.data : nullptr;
    batch.seed = scramble(batch.seed + steps_taken);
    double decay = training.decay * training.batch / batch.range;
    Stopwatch stopwatch;
    for (Count number = 0;; number++) {
      double left = training.seconds ? 1 - stopwatch.seconds() / training.seconds
                    : training.steps ? 1 - double(number) / training.steps
                                     : 0;
      if (left <= 0) return number;
      batch.first_draw = number * training.batch;
      run(batch);
      double share = std::min((number + 1) / WARM_UP_STEPS, left);
      auto stride = [&](double rate) {
        return Stride{float(rate * share), float(std::min(decay, rate) * share),
                      left <= training.settle};
      };
      if (training.rate) step(stride(training.rate));
      if (relations) relations->step(stride(training.relation_rate));
    }
  }

  // The mean squared error of the expected points, over so many samples.
  float measure(Batch batch, int size) {
    batch.loss = loss.data, batch.size = size, batch.seed = 0;
    loss.clear();
    run(batch);
    return loss.read()[0];
  }

  // The gradient of the loss, summed over the batch's whole range. Nothing is learned.
  Weights gradient_of(Batch batch) {
    batch.gradient = gradient.data, batch.size = batch.range;
    run(batch);
    Weights slopes = gradient.read();
    gradient.clear();
    return slopes;
  }

private:
  void run(Batch batch) {
    batch.network = network.data;
    if (relations) {
      if (!answers || answers->size < size_t(batch.size)) answers.emplace(batch.size);
      batch.relations = relations->rounded.data, batch.answers = answers->data;
      launch(answer_questions, (batch.size - 1) / BATCH_WARPS + 1, BATCH_WARPS, 0, batch);
    }
    static const int blocks = BATCH_BLOCKS_PER_MULTIPROCESSOR * multiprocessors();
    launch(run_batch, blocks, BATCH_WARPS, 0, batch);
  }

  void step(Stride stride) {
    if (stride.rate) stride.rate *= bias_correction(++steps_taken);
    Step step{own.data,    factoriser.data, gradient.data,       network.data,
              stride.rate, stride.decay,    stride.fixes_outputs};
    launch(take_step, Step::THREADS / (8 * LANES), 8, 0, step);
  }
};
