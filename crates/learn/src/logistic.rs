//! Binary logistic regression on sparse rows.

use serde::{Deserialize, Serialize};

const MAX_PASSES: usize = 300;
/// Fitting ends when no weight moves further than this in a pass.
const TOLERANCE: f64 = 1e-4;

/// A weight for each feature.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Logistic(Vec<f32>);

impl Logistic {
    /// Minimises the rows' log loss plus `penalties[i] / 2 * weight[i]²`, by a Newton step on each weight in turn.
    pub fn fit(rows: &[(Vec<(usize, f32)>, bool)], penalties: &[f32]) -> Self {
        let mut columns = vec![Vec::new(); penalties.len()];
        for (row, (features, _)) in rows.iter().enumerate() {
            features.iter().for_each(|&(feature, value)| columns[feature].push((row, f64::from(value))));
        }
        let (mut weights, mut scores) = (vec![0.0; penalties.len()], vec![0.0; rows.len()]);
        for _ in 0..MAX_PASSES {
            let mut furthest = 0.0_f64;
            for ((weight, column), &penalty) in weights.iter_mut().zip(&columns).zip(penalties) {
                let (mut slope, mut curvature) = (f64::from(penalty) * *weight, f64::from(penalty) + 1e-9);
                for &(row, value) in column {
                    let probability = sigmoid(scores[row]);
                    slope += (probability - f64::from(rows[row].1)) * value;
                    curvature += probability * (1.0 - probability) * value * value;
                }
                // Far from the optimum a full Newton step overshoots.
                let step = (-slope / curvature).clamp(-1.0, 1.0);
                *weight += step;
                column.iter().for_each(|&(row, value)| scores[row] += step * value);
                furthest = furthest.max(step.abs());
            }
            if furthest < TOLERANCE {
                break;
            }
        }
        Self(weights.into_iter().map(|weight| weight as f32).collect())
    }

    /// The probability that a row is positive.
    pub fn probability(&self, row: &[(usize, f32)]) -> f32 {
        sigmoid(row.iter().map(|&(feature, value)| f64::from(self.0[feature] * value)).sum()) as f32
    }
}

fn sigmoid(score: f64) -> f64 {
    (1.0 + (-score).exp()).recip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_penalty_the_probabilities_are_the_frequencies() {
        let (plain, marked) = (vec![(0, 1.0)], vec![(0, 1.0), (1, 1.0)]);
        let plain_rows = [true, false, false, false].map(|label| (plain.clone(), label));
        let marked_rows = [true, true, true, true, false].map(|label| (marked.clone(), label));
        let model = Logistic::fit(&[&plain_rows[..], &marked_rows].concat(), &[0.0, 0.0]);
        assert!((model.probability(&plain) - 1.0 / 4.0).abs() < 1e-3);
        assert!((model.probability(&marked) - 4.0 / 5.0).abs() < 1e-3);
    }
}
