//! Adam with decoupled weight decay (Loshchilov and Hutter 2019) and a clipped gradient.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Gradients, Matrix, Params};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.98;
const EPSILON: f32 = 1e-8;
/// A gradient with a greater norm is scaled down to this one.
const MAX_NORM: f32 = 1.0;

/// The optimiser's state, which a checkpoint keeps.
#[derive(Clone, Serialize, Deserialize)]
pub struct Adam {
    weight_decay: f32,
    steps: i32,
    means: Vec<Matrix>,
    squares: Vec<Matrix>,
}

impl Adam {
    /// An optimiser for `params` that has taken no step.
    pub fn new(params: &Params, weight_decay: f32) -> Self {
        Self { weight_decay, steps: 0, means: params.zeros(), squares: params.zeros() }
    }

    /// Moves `params` against `gradients`, and sets those back to zero. `rate` is asked for each matrix by its index.
    pub fn step(&mut self, params: &mut Params, gradients: &mut Gradients, rate: impl Fn(usize) -> f32 + Sync) {
        self.steps += 1;
        let clip = (MAX_NORM / gradients.norm()).min(1.0);
        let correction = (1.0 - SQUARE_DECAY.powi(self.steps)).sqrt() / (1.0 - MEAN_DECAY.powi(self.steps));
        let matrices = (params.values_mut(), &mut gradients.0, &mut self.means, &mut self.squares);
        matrices.into_par_iter().enumerate().with_max_len(1).for_each(
            |(index, (values, gradients, means, squares))| {
                let (step, keep) = (rate(index) * correction, 1.0 - rate(index) * self.weight_decay);
                let moments = means.data_mut().iter_mut().zip(squares.data_mut());
                for ((value, gradient), (mean, square)) in
                    values.data_mut().iter_mut().zip(gradients.data_mut()).zip(moments)
                {
                    let gradient = std::mem::take(gradient) * clip;
                    *mean = flush(MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * gradient);
                    *square = flush(SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * gradient * gradient);
                    *value = keep * *value - step * *mean / (square.sqrt() + EPSILON);
                }
            },
        );
    }
}

/// The moments of a rarely used weight decay into subnormal numbers, on which many CPUs crawl.
fn flush(moment: f32) -> f32 {
    if moment.abs() < 1e-30 { 0.0 } else { moment }
}
