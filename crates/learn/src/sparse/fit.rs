//! Running a learner, calibrating its probabilities on held-out rows, and dropping the weights that hardly matter.

use std::collections::BTreeMap;

use rand::SeedableRng;

use super::{
    Classifier, Learner, Problem,
    classifier::{Link, STEP},
    maxent,
    passes::Schedule,
    problem::FEW_ROWS,
    winnow,
};
use crate::{Random, softmax};

/// The factor on each learner's learning rate when it starts from a fitted classifier.
const REFINING_PACES: [f32; 2] = [0.15, 0.04];
/// A weight is dropped if its logit, times the square root of its feature's count, is less than this.
const SLIGHT: f32 = 0.17;

impl Problem<'_> {
    /// A classifier fitted on all rows, with the temperature that suits half of them when it is fitted on the others.
    pub fn fit(&self, learner: Learner) -> Classifier {
        let temperature = best_temperature(self, &self.held_out(learner, 0));
        self.classifier(learner, temperature)
    }

    /// As [`Problem::fit`], and each row's probability of not being class 0, by a classifier that did not see its group.
    pub fn fit_and_cross_validate(&self, learner: Learner) -> (Classifier, Vec<f32>) {
        let held_out = [0, 1].map(|half| self.held_out(learner, half));
        let temperature = best_temperature(self, &held_out[0]);
        let mut probabilities = vec![1.0; self.row_count()];
        for (row, activations) in held_out.iter().flatten() {
            probabilities[*row] -= tempered(activations, temperature)[0];
        }
        (self.classifier(learner, temperature), probabilities)
    }

    /// The activations of one half's rows, from weights fitted on the other half. None if rows are few.
    fn held_out(&self, learner: Learner, half: u32) -> Vec<(usize, Vec<f32>)> {
        if self.row_count() < FEW_ROWS {
            return Vec::new();
        }
        let (held, rest): (Vec<_>, _) = (0..self.row_count()).partition(|&row| self.group(row) % 2 == half);
        if rest.is_empty() {
            return Vec::new();
        }
        let weights = self.weights(learner, rest);
        let activations = |row| {
            let mut activations = vec![0.0; self.classes];
            self.activate(row, &weights, &mut activations);
            (row, activations)
        };
        held.into_iter().map(activations).collect()
    }

    fn weights(&self, learner: Learner, rows: Vec<usize>) -> Vec<f32> {
        let mut start = vec![0.0; self.link_classes.len()];
        let earlier = self.earlier.get(learner as usize);
        if let Some(earlier) = earlier {
            for (feature, &key) in self.keys.iter().enumerate() {
                let links = self.links(feature);
                for &(class, weight) in earlier.links(key) {
                    let at = self.link_classes[links.clone()].partition_point(|&other| other < class);
                    start[links.start + at] = f32::from(weight) * STEP * earlier.temperature;
                }
            }
        }
        let pace = if earlier.is_some() { REFINING_PACES[learner as usize] } else { 1.0 };
        let mut schedule = Schedule { rows, random: Random::seed_from_u64(learner as u64), pace };
        match learner {
            Learner::MaxEnt => maxent::fit(self, &start, &mut schedule),
            Learner::Winnow => winnow::fit(self, &start, &mut schedule),
        }
    }

    fn classifier(&self, learner: Learner, temperature: Option<f32>) -> Classifier {
        let earlier = self.earlier.get(learner as usize);
        let temperature = temperature.or(earlier.map(|earlier| earlier.temperature)).unwrap_or(1.0);
        let mut features = BTreeMap::<u32, Vec<Link>>::new();
        if let Some(earlier) = earlier {
            let ratio = earlier.temperature / temperature;
            let rescaled = |&(class, weight): &Link| (class, (f32::from(weight) * ratio).round() as i16);
            features
                .extend(earlier.features.keys().map(|&key| (key, earlier.links(key).iter().map(rescaled).collect())));
        }
        let weights = self.weights(learner, (0..self.row_count()).collect());
        let slight = if earlier.is_some() || self.row_count() < FEW_ROWS { 0.0 } else { SLIGHT };
        for (feature, &key) in self.keys.iter().enumerate() {
            let least = (slight / (self.counts[feature] as f32).sqrt()).max(STEP / 2.0);
            let logits = self.links(feature).map(|link| (self.link_classes[link], weights[link] / temperature));
            let kept = logits.filter(|(_, logit)| logit.abs() > least);
            features.insert(key, kept.map(|(class, logit)| (class, (logit / STEP).round() as i16)).collect());
        }
        Classifier::new(self.classes, temperature, features.into_iter())
    }
}

fn tempered(activations: &[f32], temperature: Option<f32>) -> Vec<f32> {
    let mut logits: Vec<f32> = activations.iter().map(|activation| activation / temperature.unwrap_or(1.0)).collect();
    softmax(&mut logits);
    logits
}

/// The temperature that makes held-out rows likeliest, by bisection on the slope of their log loss.
fn best_temperature(problem: &Problem, held_out: &[(usize, Vec<f32>)]) -> Option<f32> {
    let (mut low, mut high) = (0.2_f32, 20.0_f32);
    for _ in 0..9 {
        let middle = (low * high).sqrt();
        let overconfidence = held_out.iter().map(|(row, activations)| {
            f64::from(crate::dot(&tempered(activations, Some(middle)), activations) - activations[problem.class(*row)])
        });
        if overconfidence.sum::<f64>() > 0.0 { low = middle } else { high = middle }
    }
    (!held_out.is_empty()).then(|| (low * high).sqrt())
}

#[cfg(test)]
mod tests {
    use super::{super::Rows, *};

    /// Feature 1 means class 1 three times in four, and else class 0. Feature 2 means class `other`.
    fn rows(other: u16) -> Rows {
        let mut rows = Rows::default();
        for group in 0..FEW_ROWS {
            rows.push(&[0, 1], u16::from(group % 8 >= 2), group);
            rows.push(&[0, 2], other, group);
        }
        rows
    }

    #[test]
    fn both_learners_are_as_confident_as_they_are_right() {
        for (learner, other) in Learner::ALL.into_iter().flat_map(|learner| [(learner, 0), (learner, 2)]) {
            let classifier = Problem::new(rows(other), 2 + usize::from(other) / 2, 2, &[]).fit(learner);
            let doubtful = classifier.probabilities(&[0, 1])[1];
            let sure = classifier.probabilities(&[0, 2])[usize::from(other)];
            // A margin says little of a frequency, so Winnow is right only in the mean: (3/4 + 1) / 2.
            assert!(((doubtful + sure) / 2.0 - 0.875).abs() < 0.05, "{learner:?}: {doubtful}, {sure}");
            assert!(learner == Learner::Winnow || (doubtful - 0.75).abs() < 0.08, "{doubtful}");
        }
    }

    #[test]
    fn refining_keeps_what_the_new_rows_do_not_touch() {
        let earlier = Learner::ALL.map(|learner| Problem::new(rows(2), 3, 2, &[]).fit(learner));
        for learner in Learner::ALL {
            let mut more = Rows::default();
            (0..50).for_each(|group| more.push(&[7], 3, group));
            let refined = Problem::new(more, 4, 2, &earlier).fit(learner);
            assert_eq!(refined.logits(&[0, 1])[..3], earlier[learner as usize].logits(&[0, 1]));
            assert!(refined.logits(&[7])[3] > 0.0);
        }
    }
}
