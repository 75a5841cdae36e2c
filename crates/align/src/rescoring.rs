//! Calibrates candidates' scores, from their own side alone or with evidence from the translation.
//!
//! A network is overconfident on new text. And the paper's decoder uses only the links that it sets, whereas all the
//! other side's candidates are evidence for or against a candidate and those that it competes with.

use birole_learn::Logistic;
use birole_record::Candidate;
use serde::{Deserialize, Serialize};

use crate::LinkFeatures;

const PENALTY: f32 = 0.5;
/// The probability that [`keep_likely`] defends. A decoder must choose an argument that has it, even without a link.
pub const LIKELY: f32 = 0.5;

/// What is known of one candidate.
#[derive(Clone, Debug)]
pub struct RescorerFeatures(Vec<f32>);

fn log_odds(probability: f32) -> f32 {
    ((probability + 1e-3) / (1.0 - probability.min(1.0) + 1e-3)).ln()
}

impl RescorerFeatures {
    /// The features of one predicate's candidates, from its own side alone. `side` is 0 for the source and 1 for the
    /// target.
    pub fn alone(candidates: &[Candidate], side: usize) -> Vec<Self> {
        let features = candidates.iter().map(|Candidate { role, score, .. }| {
            let (odds, sign) = (log_odds(*score), side as f32 - 0.5);
            Self(vec![1.0, odds, score - 0.5, sign, sign * odds, f32::from(role.core().is_some()) - 0.5])
        });
        features.collect()
    }

    /// The features of [`RescorerFeatures::alone`], plus the other side's evidence. `links` and their `scores` are source-major.
    pub fn together(sides: [&[Candidate]; 2], side: usize, links: &[LinkFeatures], scores: &[f32]) -> Vec<Self> {
        let (ours, theirs) = (sides[side], sides[1 - side]);
        let at = |own, other| if side == 0 { own * theirs.len() + other } else { other * ours.len() + own };
        // A candidate's support: the probability that it has a link, and the probability mass of the other side's
        // candidates on its words.
        let backing = Vec::from_iter((0..ours.len()).map(|own| {
            let (mut linked, mut covered, mut agreed, mut role) = (0.0_f32, 0.0, 0.0, 0.0);
            for (other, Candidate { score, role: other_role, .. }) in theirs.iter().enumerate() {
                let (fit, same) = (links[at(own, other)].fit(), f32::from(*other_role == ours[own].role));
                linked += scores[at(own, other)];
                covered += score * fit * fit;
                agreed += score * fit * same;
                role += score * same;
            }
            [linked.min(0.99), covered, agreed, f32::min(role, 1.0)]
        }));
        let mut features = Self::alone(ours, side);
        for (own, Self(values)) in features.iter_mut().enumerate() {
            let (score, rivals) = (&ours[own].score, Vec::from_iter(rivals(ours, own)));
            let weight: f32 = rivals.iter().map(|&rival| ours[rival].score).sum();
            // Between candidates that exclude each other, what matters is the difference in their support.
            let lead = |kind: usize| {
                let theirs: f32 = rivals.iter().map(|&rival| ours[rival].score * backing[rival][kind]).sum();
                (backing[own][kind] * weight - theirs) / weight.max(1.0 - score).max(1e-3)
            };
            let rivals_linked: f32 = rivals.iter().map(|&rival| backing[rival][0]).sum();
            values.extend(backing[own].map(|value| value - 0.5));
            values.extend([log_odds(backing[own][0]) - log_odds(*score), rivals_linked.min(1.0) - weight.min(1.0)]);
            values.extend([lead(1), lead(2), lead(3)]);
        }
        features
    }
}

/// The candidates that cannot be chosen together with the one at `own`.
fn rivals(candidates: &[Candidate], own: usize) -> impl Iterator<Item = usize> {
    let Candidate { role, tokens, .. } = &candidates[own];
    let excludes = move |it: &Candidate| it.tokens.overlaps(*tokens) || (role.core().is_some() && it.role == *role);
    (0..candidates.len()).filter(move |&rival| rival != own && excludes(&candidates[rival]))
}

/// Keeps joint inference from deleting an argument that the translation merely leaves out. If a candidate is [`LIKELY`]
/// by its `alone` score, then either it or a candidate that competes with it stays so among the `together` scores: the
/// translation may change its role or span, but no more.
pub fn keep_likely(candidates: &[Candidate], alone: &[f32], together: &mut [f32]) {
    for own in (0..candidates.len()).filter(|&own| alone[own] >= LIKELY) {
        let best = rivals(candidates, own).fold(own, |best, it| if together[it] > together[best] { it } else { best });
        together[best] = together[best].max(LIKELY);
    }
}

/// Gives the probability that a candidate is right, from one kind of [`RescorerFeatures`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rescorer(Logistic);

impl Rescorer {
    /// Fits it to candidates, each with whether it is right. Without any there is none.
    pub fn fit(examples: impl Iterator<Item = (RescorerFeatures, bool)>) -> Option<Self> {
        let rows = Vec::from_iter(examples.map(|(features, right)| (row(&features), right)));
        Some(Self(Logistic::fit(&rows, &vec![PENALTY; rows.first()?.0.len()])))
    }

    /// The new score of each candidate. Those of one span add up to 1 at most.
    pub fn scores(&self, candidates: &[Candidate], features: &[RescorerFeatures]) -> Vec<f32> {
        let scores = Vec::from_iter(features.iter().map(|features| self.0.probability(&row(features))));
        let scored = || candidates.iter().zip(&scores);
        let total = |span| scored().filter(|(it, _)| it.tokens == span).map(|(_, score)| score).sum::<f32>();
        scored().map(|(candidate, score)| score / total(candidate.tokens).max(1.0)).collect()
    }
}

fn row(RescorerFeatures(values): &RescorerFeatures) -> Vec<(usize, f32)> {
    values.iter().copied().enumerate().collect()
}

#[cfg(test)]
mod tests {
    use birole_record::TokenRange;

    use super::*;
    use crate::{Alignment, Proposal};

    fn candidate(role: &str, end: usize, score: f32) -> Candidate {
        Candidate { role: role.parse().unwrap(), tokens: TokenRange::new(0, end), score }
    }

    #[test]
    fn a_score_that_is_too_sure_comes_down_to_how_often_it_is_right() {
        let sure = [candidate("A0", 1, 0.99)];
        let examples = (0..400).map(|nth| (RescorerFeatures::alone(&sure, 0).remove(0), nth % 4 > 0));
        let rescorer = Rescorer::fit(examples).unwrap();
        assert!((rescorer.scores(&sure, &RescorerFeatures::alone(&sure, 0))[0] - 0.75).abs() < 0.01);
        let both = [candidate("A0", 1, 0.99), candidate("A1", 1, 0.99)];
        assert_eq!(rescorer.scores(&both, &RescorerFeatures::alone(&both, 0)), [0.5, 0.5]);
    }

    #[test]
    fn a_translation_may_replace_a_likely_argument_but_not_delete_it() {
        let rivals = [candidate("A0", 1, 0.0), candidate("A1", 2, 0.0)];
        let kept = |alone: [f32; 2], mut together: [f32; 2]| {
            keep_likely(&rivals, &alone, &mut together);
            together
        };
        assert_eq!(kept([0.7, 0.1], [0.2, 0.1]), [0.5, 0.1]);
        assert_eq!(kept([0.7, 0.1], [0.2, 0.3]), [0.2, 0.5]);
        assert_eq!(kept([0.7, 0.1], [0.1, 0.8]), [0.1, 0.8]);
        assert_eq!(kept([0.4, 0.1], [0.2, 0.1]), [0.2, 0.1]);
    }

    #[test]
    fn of_two_even_rivals_the_one_that_the_translation_agrees_with_wins() {
        let ours = [candidate("A0", 1, 0.5), candidate("A1", 1, 0.5)];
        let features = |role| {
            let theirs = [candidate(role, 1, 0.9)];
            let [source, target] = [&ours[..], &theirs].map(|candidates| Proposal {
                predicate: "",
                candidates,
                heads: &[None],
                vectors: None,
            });
            let links = LinkFeatures::all(source, target, &Alignment::from_links(&[(0, 0)], 1, 1).unwrap());
            RescorerFeatures::together([&ours, &theirs], 0, &links, &[0.5, 0.5])
        };
        let examples = features("A0").into_iter().zip([true, false]).cycle().take(100);
        let scores = Rescorer::fit(examples).unwrap().scores(&ours, &features("A1"));
        assert!(scores[0] < 0.2 && scores[1] > 0.8, "{scores:?}");
    }
}
