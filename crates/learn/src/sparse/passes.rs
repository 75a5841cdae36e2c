//! The order in which a learner passes over its rows.

use rand::seq::SliceRandom;

use crate::Random;

/// The rows that a learner sees, and the factor on its learning rate.
pub(super) struct Schedule {
    pub(super) rows: Vec<usize>,
    pub(super) random: Random,
    pub(super) pace: f32,
}

impl Schedule {
    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn shuffled(&mut self) -> &[usize] {
        self.rows.shuffle(&mut self.random);
        &self.rows
    }
}
