// The network being trained, and a run of training.
#pragma once

#include "network_file.h"
#include "trainer.h"

struct Training {
  // It lasts so many seconds or, if that is 0, so many steps.
  double seconds;
  Count steps;
  int batch;
  // The learning rate at the start. It falls to zero in a straight line.
  float rate;
  // Weights decay by e to this power in one pass over the window, at the first rate.
  float decay;
  // The last share of the run, in which the output weights stay as the file will round them.
  float settle;
};

class Model {
  static constexpr int INPUT_WEIGHTS = HIDDEN_BIASES * WIDTH, BUCKET_WEIGHTS = PLACEMENTS * WIDTH;
  // The steps over which the rate climbs from zero, while the optimiser's averages settle.
  static constexpr double WARM_UP_STEPS = 100;

  Buffer<Parameter> own{ROWS * WIDTH}, factoriser{BUCKET_WEIGHTS};
  Buffer<float> gradient{ROWS * WIDTH}, loss{1};
  Count steps_taken = 0;

public:
  Buffer<Row> network{ROWS};

  // The factoriser starts as the mean of the buckets' weights.
  explicit Model(const Weights& weights) {
    std::vector<Parameter> rests(own.size), means(factoriser.size);
    for (int index = 0; index < INPUT_WEIGHTS; index++)
      means[index % BUCKET_WEIGHTS].value += weights[index] / KING_BUCKETS;
    for (int index = 0; index < ROWS * WIDTH; index++)
      rests[index].value =
          weights[index] - (index < INPUT_WEIGHTS ? means[index % BUCKET_WEIGHTS].value : 0);
    own.write(rests);
    factoriser.write(means);
    step(0, 0, false);
  }

  Weights weights() const {
    auto rests = own.read(), means = factoriser.read();
    Weights weights(own.size);
    for (int index = 0; index < ROWS * WIDTH; index++)
      weights[index] =
          rests[index].value + (index < INPUT_WEIGHTS ? means[index % BUCKET_WEIGHTS].value : 0);
    return weights;
  }

  // `batch` says which samples to draw from, and what to learn of them. Gives the steps taken.
  Count train(Batch batch, const Training& training) {
    batch.network = network.data, batch.gradient = gradient.data, batch.size = training.batch;
    batch.seed = scramble(batch.seed + steps_taken);
    double decay = std::min<double>(training.decay * training.batch / batch.range, training.rate);
    Stopwatch stopwatch;
    for (Count number = 0;; number++) {
      double left = training.seconds ? 1 - stopwatch.seconds() / training.seconds
                    : training.steps ? 1 - double(number) / training.steps
                                     : 0;
      if (left <= 0) return number;
      batch.first_draw = number * training.batch;
      run(batch);
      steps_taken++;
      double share = std::min((number + 1) / WARM_UP_STEPS, left);
      // Makes up for the averages having started at zero.
      double correction = std::sqrt(1 - std::pow(Parameter::SMOOTHING, steps_taken)) /
                          (1 - std::pow(Parameter::MOMENTUM, steps_taken));
      step(training.rate * share * correction, decay * share, left <= training.settle);
    }
  }

  // The mean squared error of the expected points, over so many samples.
  float measure(Batch batch, int size) {
    batch.network = network.data, batch.loss = loss.data, batch.size = size, batch.seed = 0;
    loss.clear();
    run(batch);
    return loss.read()[0];
  }

  // The gradient of the loss, summed over the batch's whole range. Nothing is learned.
  Weights gradient_of(Batch batch) {
    batch.network = network.data, batch.gradient = gradient.data, batch.size = batch.range;
    run(batch);
    Weights slopes = gradient.read();
    gradient.clear();
    return slopes;
  }

private:
  static void run(const Batch& batch) {
    static const int blocks = BATCH_BLOCKS_PER_MULTIPROCESSOR * multiprocessors();
    launch(run_batch, blocks, BATCH_WARPS, 0, batch);
  }

  void step(float rate, float decay, bool fixes_outputs) {
    Step step{own.data, factoriser.data, gradient.data, network.data, rate, decay, fixes_outputs};
    launch(take_step, Step::THREADS / (8 * LANES), 8, 0, step);
  }
};
