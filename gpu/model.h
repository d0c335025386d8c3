// The network being trained, and a run of training.
#pragma once

#include "file.h"
#include "trainer.h"

struct Training {
  Count steps;
  int batch;
  // The learning rate at the start. It falls to zero in a straight line.
  float rate;
  // How fast weights fade: by e to this power in one pass over the window, at the first rate.
  float decay;
  // The last share of the steps, in which the output weights stay as the file will round them.
  float settle;
};

class Model {
  static constexpr int INPUT_WEIGHTS = HIDDEN_BIASES * WIDTH, SHARED_WEIGHTS = PLACEMENTS * WIDTH;
  // The steps over which the rate climbs from zero, while the optimiser's averages settle.
  static constexpr double WARM_UP_STEPS = 100;
  static constexpr int MEASURED_BATCHES = 16;

  Buffer<Part> own{ROWS * WIDTH}, shared{SHARED_WEIGHTS};
  Buffer<float> gradient{ROWS * WIDTH}, loss{1};
  Count steps_taken = 0;

public:
  Buffer<Row> network{ROWS};

  // The buckets share the mean of their weights.
  explicit Model(const Weights& weights) {
    std::vector<Part> own_parts(own.size), shared_parts(shared.size);
    for (int index = 0; index < INPUT_WEIGHTS; index++)
      shared_parts[index % SHARED_WEIGHTS].value += weights[index] / KING_BUCKETS;
    for (int index = 0; index < ROWS * WIDTH; index++)
      own_parts[index].value =
          weights[index] - (index < INPUT_WEIGHTS ? shared_parts[index % SHARED_WEIGHTS].value : 0);
    own.write(own_parts);
    shared.write(shared_parts);
    step(0, 0, false);
  }

  Weights weights() const {
    auto own_parts = own.read(), shared_parts = shared.read();
    Weights weights(own.size);
    for (int index = 0; index < ROWS * WIDTH; index++)
      weights[index] = own_parts[index].value +
                       (index < INPUT_WEIGHTS ? shared_parts[index % SHARED_WEIGHTS].value : 0);
    return weights;
  }

  // `batch` says which samples to draw from, and what to learn of them.
  void train(Batch batch, const Training& training) {
    batch.network = network.data, batch.gradient = gradient.data, batch.size = training.batch;
    double decay = std::min<double>(training.decay * training.batch / batch.range, training.rate);
    for (Count number = 0; number < training.steps; number++) {
      batch.seed = scramble(batch.seed + 1);
      run(batch);
      steps_taken++;
      double left = 1 - double(number) / training.steps,
             share = std::min((number + 1) / WARM_UP_STEPS, left);
      // Makes up for the averages having started at zero.
      double correction = std::sqrt(1 - std::pow(Part::SMOOTHING, steps_taken)) /
                          (1 - std::pow(Part::MOMENTUM, steps_taken));
      step(training.rate * share * correction, decay * share, left <= training.settle);
    }
  }

  // The mean squared error of the expected points.
  float measure(Batch batch, int batch_size) {
    batch.network = network.data, batch.loss = loss.data,
    batch.size = MEASURED_BATCHES * batch_size, batch.seed = 0;
    loss.clear();
    run(batch);
    return loss.read()[0];
  }

private:
  static void run(const Batch& batch) {
    static const int blocks = 5 * multiprocessors();
    launch(run_batch, blocks, 4, 0, batch);
  }

  void step(float rate, float decay, bool fixes_outputs) {
    Step step{own.data, shared.data, gradient.data, network.data, rate, decay, fixes_outputs};
    launch(take_step, Step::THREADS / (8 * LANES), 8, 0, step);
  }
};
