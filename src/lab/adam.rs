//! AdamW, the optimiser behind every fit in the lab. `gpu/trainer.h` takes the same steps.

const MOMENTUM: f32 = 0.9;
const SMOOTHING: f32 = 0.999;
/// Added to every slope, so that the averages of unused weights never become denormal and slow.
const FLOOR: f32 = 1e-12;

/// How far a step moves each weight, and what share of it is forgotten.
#[derive(Clone, Copy)]
pub(super) struct StepSize {
    pub rate: f32,
    pub decay: f32,
}

/// The running averages of some weights' slopes.
pub(super) struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    epsilon: f32,
    steps: i32,
}

impl Adam {
    /// For so many `weights`. A slope well below `epsilon` moves its weight little, which keeps one
    /// that is rarely seen from leaping.
    pub fn new(weights: usize, epsilon: f32) -> Self {
        Self { means: vec![0.0; weights], squares: vec![0.0; weights], epsilon, steps: 0 }
    }

    /// Moves each weight against its slope. Those are sums over a batch, and are cleared.
    #[inline(always)]
    pub fn step(
        &mut self,
        weights: &mut [f32],
        slopes: &mut [f32],
        StepSize { rate, decay }: StepSize,
    ) {
        self.steps = self.steps.saturating_add(1);
        // Makes up for the averages having started at zero. Later, the powers would be denormal.
        let [mean_share, square_share] = [(MOMENTUM, 500), (SMOOTHING, 50_000)]
            .map(|(by, most)| 1.0 - by.powi(self.steps.min(most)));
        let (rate, epsilon) = (rate * square_share.sqrt() / mean_share, self.epsilon);
        let averages = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, slope), (mean, square)) in weights.iter_mut().zip(slopes).zip(averages) {
            let slope = std::mem::take(slope) + FLOOR;
            *mean += (1.0 - MOMENTUM) * (slope - *mean);
            *square += (1.0 - SMOOTHING) * (slope * slope - *square);
            *weight -= rate * *mean / (square.sqrt() + epsilon) + decay * *weight;
        }
    }
}

/// Adds `terms` to `sums`, as far as both go.
#[inline(always)]
pub(super) fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}
