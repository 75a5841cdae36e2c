//! Scores a model on the held-out sentences, and says whether training went wrong.

use birole_record::Record;
use birole_score::{Counts, Scorer};

use birole_pipeline::{Error, Pipeline};

/// A model that finds less than this percentage of the held-out arguments is nearly empty.
const LEAST_RECALL: f64 = 20.0;

/// How a trained model does on the sentences that were held out of its training, with tokens and predicates given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TrainingReport {
    /// How many sentences were held out. A pair counts as two.
    pub held_out: usize,
    /// The role F1, in percent, of the model that training started from, or else of the built-in model.
    pub before: f64,
    /// That of the trained model.
    pub after: f64,
    /// Why the model should not be used as it is.
    pub warning: Option<TrainingWarning>,
    is_fine_tuned: bool,
}

/// What is wrong with a trained model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TrainingWarning {
    /// The held-out sentences have no argument, or there are none, so nothing is known of it.
    Unmeasured,
    /// It finds hardly any of the held-out arguments.
    NearlyEmpty,
    /// Its F1 is lower than it was before.
    Worse,
}

impl TrainingReport {
    pub(crate) fn new(held_out: &[Record], before: Counts, after: Counts, is_fine_tuned: bool) -> Self {
        let warning = if after.correct + after.missed == 0 {
            Some(TrainingWarning::Unmeasured)
        } else if after.recall() < LEAST_RECALL {
            Some(TrainingWarning::NearlyEmpty)
        } else {
            (after.f1() < before.f1()).then_some(TrainingWarning::Worse)
        };
        let held_out = held_out.iter().flat_map(Record::sides).count();
        Self { held_out, before: before.f1(), after: after.f1(), warning, is_fine_tuned }
    }

    /// The warning in words, with what to do about it.
    pub fn advice(&self) -> Option<String> {
        let problem = match self.warning? {
            TrainingWarning::NearlyEmpty => "this model finds almost no arguments; do not use it",
            TrainingWarning::Worse => "this model is worse on the held-out sentences than the one before",
            TrainingWarning::Unmeasured => {
                return Some(
                    "too few sentences to hold any arguments out, so this model's F1 is unknown; label more".into(),
                );
            }
        };
        let remedy = if self.is_fine_tuned {
            "Check that the labels are consistent and that every predicate is marked, add sentences, or try other `epochs`"
        } else {
            "Training from nothing takes thousands of sentences; add `model=base` to go on from the built-in model"
        };
        Some(format!("{problem}.\n{remedy}."))
    }
}

/// The arguments of both sides that `labeller` gets right and wrong in `gold`.
pub(crate) fn score(labeller: &Pipeline, gold: &[Record]) -> Result<Counts, Error> {
    let mut labelled = gold.to_vec();
    labeller.label(&mut labelled, &|_| ())?;
    let mut counts = Counts::default();
    for (gold, system) in gold.iter().zip(&labelled) {
        Scorer::default().score(gold, system).sides.iter().for_each(|side| counts += side.arguments());
    }
    Ok(counts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_that_is_empty_or_worse_or_unmeasured_gets_a_warning() {
        let warning = |before, after, gold| {
            let [before, after] = [before, after].map(|right| Counts::from_totals(right, gold, right));
            TrainingReport::new(&[], before, after, false).warning
        };
        assert_eq!([warning(5, 8, 10), warning(8, 8, 10)], [None, None]);
        assert_eq!(warning(8, 7, 10), Some(TrainingWarning::Worse));
        assert_eq!(warning(0, 1, 10), Some(TrainingWarning::NearlyEmpty));
        assert_eq!(warning(0, 0, 0), Some(TrainingWarning::Unmeasured));
    }
}
