//! Winnow as Koomen et al. (2005, section 3) set it: a thick separator, averaged weights and five passes.
//!
//! The right class is promoted and its strongest rival demoted until the separator fits between them. The form is the
//! balanced one: a weight is a positive part less a negative part, and what multiplies one divides the other.

use super::{Problem, passes::Schedule};

const PASSES: usize = 5;
/// How far the separator reaches to each side.
const THICKNESS: f32 = 1.5;
/// What both parts of a weight start as.
const FIRST: f32 = 0.8;
const PROMOTION: f32 = 1.08;

/// Improves `start`, which has a weight for each of the problem's links.
pub(super) fn fit(problem: &Problem, start: &[f32], schedule: &mut Schedule) -> Vec<f32> {
    let promotion = PROMOTION.powf(schedule.pace);
    let (mut weights, mut averages) = (start.to_vec(), start.to_vec());
    // The product of a weight's parts never changes, so the positive one is enough.
    let mut positives: Vec<f32> = start.iter().map(|weight| weight / 2.0 + (weight / 2.0).hypot(FIRST)).collect();
    let mut activations = vec![0.0; problem.classes];
    let steps = PASSES * schedule.len();
    for pass in 0..PASSES {
        let rows = schedule.shuffled();
        for (step, &row) in (pass * rows.len()..).zip(rows) {
            problem.activate(row, &weights, &mut activations);
            let right = problem.class(row);
            let rivals = (0..problem.classes).filter(|&class| class != right);
            let strongest = rivals.max_by(|&a, &b| activations[a].total_cmp(&activations[b]));
            let Some(rival) = strongest.filter(|&rival| activations[right] - activations[rival] < 2.0 * THICKNESS)
            else {
                continue;
            };
            // Averaging: an update counts in proportion to the steps that come after it.
            let share = (steps - step) as f32 / steps as f32;
            problem.for_links(row, |link, class| {
                if class == right || class == rival {
                    positives[link] *= if class == right { promotion } else { promotion.recip() };
                    let weight = positives[link] - FIRST * FIRST / positives[link];
                    averages[link] += share * (weight - weights[link]);
                    weights[link] = weight;
                }
            });
        }
    }
    averages
}
