//! Softmax, and the loss of choosing among classes.

use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use crate::{Matrix, Tape, Var, add_scaled};

/// Turns scores into probabilities, in place.
pub fn softmax(scores: &mut [f32]) {
    Softmax::new_mut(scores).dispatch();
}

impl Tape<'_> {
    /// Adds `weight` times the cross-entropy of each row's softmax to the loss.
    ///
    /// `right(row, class)` says whether a class is right. A row may have several, where the data cannot tell them
    /// apart; one with none is left out.
    pub fn classify(&mut self, scores: Var, weight: f32, right: impl Fn(usize, usize) -> bool) {
        let values = self.value(scores);
        let mut gradient = Matrix::zeros(values.rows(), values.cols());
        let mut loss = 0.0;
        for row in 0..values.rows() {
            let classes: Vec<usize> = (0..values.cols()).filter(|&class| right(row, class)).collect();
            if classes.is_empty() {
                continue;
            }
            let mut all = values.row(row).to_vec();
            let mut among_right: Vec<f32> = classes.iter().map(|&class| all[class]).collect();
            softmax(&mut all);
            softmax(&mut among_right);
            loss -= classes.iter().map(|&class| all[class]).sum::<f32>().max(f32::MIN_POSITIVE).ln();
            classes.iter().zip(among_right).for_each(|(&class, share)| all[class] -= share);
            add_scaled(gradient.row_mut(row), weight, &all);
        }
        self.add_loss(weight * loss, scores, gradient);
    }
}
