//! Maximum entropy: the softmax's log loss, lowered by AdaGrad. Few and small steps take the place of a prior.

use super::{Problem, passes::Schedule};
use crate::softmax;

const PASSES: usize = 5;
const RATE: f32 = 0.07;
/// Where each sum of squared gradients starts, so that a rare feature's first small error makes no full step.
const DAMPING: f32 = 0.2;
/// A class whose probability is this close to right is not worth an update.
const NEGLIGIBLE: f32 = 0.004;

/// Improves `start`, which has a weight for each of the problem's links.
pub(super) fn fit(problem: &Problem, start: &[f32], schedule: &mut Schedule) -> Vec<f32> {
    let rate = RATE * schedule.pace;
    let mut weights = start.to_vec();
    let mut squares = vec![DAMPING; weights.len()];
    let mut errors = vec![0.0; problem.classes];
    for _ in 0..PASSES {
        for &row in schedule.shuffled() {
            problem.activate(row, &weights, &mut errors);
            softmax(&mut errors);
            errors[problem.class(row)] -= 1.0;
            if errors[problem.class(row)] > -NEGLIGIBLE {
                continue;
            }
            problem.for_links(row, |link, class| {
                let error = errors[class];
                if error.abs() > NEGLIGIBLE {
                    squares[link] += error * error;
                    weights[link] -= rate * error / squares[link].sqrt();
                }
            });
        }
    }
    weights
}
