//! Distilling a labeller into a lean one that reads another encoder.
//!
//! The student's trunk learns to give the teacher's states (Romero et al. 2015). That is hundreds of numbers to learn
//! from at each word, and lets it start with all the teacher's layers above the trunk.

use birole_learn::{Matrix, softmax};
use half::{f16, slice::HalfFloatSliceExt, vec::HalfFloatVecExt};
use serde::{Deserialize, Serialize};

use super::SpanLabeller;
use crate::{Sentence, predicates::CLASSES};

/// The matrices of the input layer, which come first, and then those of the trunk's first layer.
const INPUT_MATRICES: usize = 2;
const TRUNK_LAYER_MATRICES: usize = 4;

/// What a teacher makes of each word of a sentence, before it looks at any one predicate.
#[derive(Clone, Serialize, Deserialize)]
pub struct Hint {
    /// Its trunk's states, end to end.
    states: Vec<f16>,
    /// The probability of each of the predicate finder's classes.
    classes: Vec<[f32; CLASSES]>,
}

impl Hint {
    /// For the sentence whose words are `rows` of the `trunk`'s states and of the `classes`' scores.
    pub(super) fn new(trunk: &Matrix, classes: &Matrix, rows: std::ops::Range<usize>) -> Self {
        let mut classes = classes.row_block(rows.clone()).as_chunks().0.to_vec();
        classes.iter_mut().for_each(|scores| softmax(scores));
        Self { states: Vec::from_f32_slice(trunk.row_block(rows)), classes }
    }

    pub(super) fn state(&self, word: usize) -> Vec<f32> {
        let width = self.states.len() / self.classes.len();
        self.states[word * width..][..width].to_f32_vec()
    }

    pub(super) fn classes(&self, word: usize) -> Vec<f32> {
        self.classes[word].to_vec()
    }
}

impl SpanLabeller {
    /// A labeller with one layer in its trunk, for vectors like those of `sentences`. Its input layer is untrained, and
    /// the others are this one's.
    pub fn student(&self, sentences: &[&Sentence]) -> Self {
        let Self { tags, relations, roles, rolesets, params, .. } = self.clone();
        let mut student = Self::untrained(sentences, 1, [tags, relations], roles, rolesets);
        let above = student.params.values().len() - INPUT_MATRICES - TRUNK_LAYER_MATRICES;
        let values = (student.params.values().take(INPUT_MATRICES))
            .chain(params.values().skip(INPUT_MATRICES).take(TRUNK_LAYER_MATRICES))
            .chain(params.values().skip(params.values().len() - above));
        student.params.set_values(values.cloned().collect());
        student
    }
}
