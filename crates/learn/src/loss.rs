//! Softmax, and the losses of choosing among classes and of imitating a teacher.

use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use crate::{Matrix, Tape, Var, add_scaled, dot};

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

    /// The same against a teacher's probabilities, for the rows that `target` gives any for.
    pub fn imitate(&mut self, scores: Var, weight: f32, target: impl Fn(usize) -> Option<Vec<f32>>) {
        self.row_losses(scores, weight, target, |row, target| {
            softmax(row);
            let loss = row.iter().zip(target).map(|(own, theirs)| -theirs * own.max(f32::MIN_POSITIVE).ln()).sum();
            add_scaled(row, -1.0, target);
            loss
        });
    }

    /// Adds `weight` times half the squared distance of each row from its `target`, if it has one.
    pub fn regress(&mut self, x: Var, weight: f32, target: impl Fn(usize) -> Option<Vec<f32>>) {
        self.row_losses(x, weight, target, |row, target| {
            add_scaled(row, -1.0, target);
            dot(row, row) / 2.0
        });
    }

    /// `loss` gives a row's loss against its target, and replaces the row by the gradient.
    fn row_losses(
        &mut self,
        x: Var,
        weight: f32,
        target: impl Fn(usize) -> Option<Vec<f32>>,
        loss: fn(&mut [f32], &[f32]) -> f32,
    ) {
        let (mut gradient, mut sum) = (self.value(x).clone(), 0.0);
        for row in 0..gradient.rows() {
            let (values, target) = (gradient.row_mut(row), target(row));
            let factor = if target.is_some() { weight } else { 0.0 };
            sum += target.map_or(0.0, |target| loss(values, &target));
            values.iter_mut().for_each(|value| *value *= factor);
        }
        self.add_loss(weight * sum, x, gradient);
    }
}
