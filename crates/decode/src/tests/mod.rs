//! Tests of the decoder as a whole, and the instances that they share.

mod brute_force;
mod constraints;
mod ilp;
mod limits;
mod merging;
mod rules;

use std::ops::Range;

use birole_record::{Candidate, TokenRange};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg64;

use crate::{CandidateSet, Constraints, Inference, Instance, Rule, Rules, Solution, Weights, decode_one, decode_pair};

const ROLES: [&str; 9] = ["A0", "A1", "A2", "A5", "AM-TMP", "AM-LOC", "R-A0", "C-A1", "C-V"];

/// Roles that often need each other.
const DEPENDENT_ROLES: [&str; 12] =
    ["A0", "A0", "A1", "A1", "A1", "R-A0", "R-A1", "C-A1", "C-R-A0", "C-V", "V", "AM-TMP"];

/// The paper's weights for Joint2 (its table 4), as printed.
const PUBLISHED: Weights = Weights {
    source_threshold: 0.15,
    target_threshold: 0.26,
    link_threshold: 0.42,
    target_weight: 1.02,
    link_weight: 1.21,
    unlinked_penalty: 0.15,
};

pub(crate) fn candidate(role: &str, tokens: Range<usize>, score: f32) -> Candidate {
    Candidate { role: role.parse().unwrap(), tokens: TokenRange::new(tokens.start, tokens.end), score }
}

/// Candidates whose predicate is out of their way.
fn candidate_set(candidates: &[Candidate]) -> CandidateSet {
    CandidateSet::single(candidates.into(), TokenRange::default())
}

/// SrcCmb.
fn decode_plainly(candidates: &[Candidate], threshold: f64) -> Vec<usize> {
    decode_one(&candidate_set(candidates), Rules::zhuang(), threshold)
}

/// Every model with every setting of the switches.
fn settings() -> impl Iterator<Item = (Inference, Constraints)> {
    [Inference::Separate, Inference::JointHard, Inference::Joint].into_iter().flat_map(|inference| {
        [(true, true), (true, false), (false, true), (false, false)]
            .map(|(link_limit, complete_links)| (inference, Constraints { link_limit, complete_links }))
    })
}

/// Weights from the whole of a box such as tuning searches.
fn random_weights(rng: &mut Pcg64) -> Weights {
    Weights {
        source_threshold: rng.random_range(-0.2..0.8),
        target_threshold: rng.random_range(-0.2..0.8),
        link_threshold: rng.random_range(-0.1..0.9),
        target_weight: rng.random_range(0.2..2.0),
        link_weight: rng.random_range(0.0..2.0),
        unlinked_penalty: rng.random_range(0.0..0.6),
    }
}

/// An instance that owns its parts, with weights.
#[derive(Clone, Debug)]
struct Case {
    source: CandidateSet,
    target: CandidateSet,
    rules: Rules,
    link_scores: Vec<f32>,
    weights: Weights,
}

impl Case {
    /// A case of Zhuang's program.
    fn new(source: Vec<Candidate>, target: Vec<Candidate>, link_scores: Vec<f32>, weights: Weights) -> Self {
        Self {
            source: candidate_set(&source),
            target: candidate_set(&target),
            rules: Rules::zhuang(),
            link_scores,
            weights,
        }
    }

    /// [`Case::random`] for even seeds. Odd ones have roles that need each other, NULL, and all rules or any of them.
    fn varied(seed: u64, most: [usize; 2]) -> Self {
        let mut case = Self::random(seed / 2, most);
        if seed.is_multiple_of(2) {
            return case;
        }
        let rng = &mut Pcg64::seed_from_u64(seed);
        let share = *[1.0, 0.7, 0.4].choose(rng).unwrap();
        case.rules = Rule::ALL.into_iter().fold(case.rules, |rules, rule| rules.switched(rule, rng.random_bool(share)));
        for candidate_set in [&mut case.source, &mut case.target] {
            let verb = rng.random_range(0..6);
            candidate_set.predicate = TokenRange::new(verb, verb + 1);
            candidate_set.numbers =
                [None, Some(0..=1), Some(0..=2), Some(1..=2), Some(0..=0)].choose(rng).unwrap().clone();
            for (candidate, null) in candidate_set.candidates.iter_mut().zip(&mut candidate_set.nulls) {
                candidate.role = DEPENDENT_ROLES.choose(rng).unwrap().parse().unwrap();
                *null = (1.0 - candidate.score) * rng.random::<f32>();
            }
        }
        case
    }

    /// Up to `most` candidates a side, crowded or spread out. One case in three has coarse scores, which tie.
    fn random(seed: u64, most: [usize; 2]) -> Self {
        let rng = &mut Pcg64::seed_from_u64(seed);
        let grain = if seed.is_multiple_of(3) { 4.0 } else { 1e6 };
        let score = |rng: &mut Pcg64| (rng.random::<f32>() * grain).round() / grain;
        let [source, target] = most.map(|most| {
            let words = rng.random_range(3..40);
            let count = if rng.random_bool(0.5) { most } else { rng.random_range(0..=most) };
            let random = |_| {
                let start = rng.random_range(0..words);
                candidate(ROLES.choose(rng).unwrap(), start..start + rng.random_range(1..4), score(rng))
            };
            (0..count).map(random).collect::<Vec<_>>()
        });
        let sparseness = rng.random_range(1..5);
        let link_scores = (0..source.len() * target.len()).map(|_| score(rng).powi(sparseness)).collect();
        Self::new(source, target, link_scores, random_weights(rng))
    }

    fn instance(&self) -> Instance<'_> {
        Instance { source: &self.source, target: &self.target, link_scores: &self.link_scores }
    }

    /// Decodes, and checks the solution against the constraints and its own objective.
    fn decode(&self, inference: Inference, constraints: Constraints) -> Solution {
        let solution = decode_pair(&self.instance(), inference, constraints, self.rules, &self.weights);
        self.check(&solution, inference, constraints);
        solution
    }

    fn check(&self, solution: &Solution, inference: Inference, constraints: Constraints) {
        let Solution { source, target, links, objective, .. } = solution;
        for (candidate_set, chosen) in [(&self.source, source), (&self.target, target)] {
            assert!(consistent(candidate_set, self.rules, chosen), "{solution:?} in {self:?}");
            assert!(chosen.is_sorted_by_key(|&index| candidate_set.candidates[index].tokens));
        }
        assert!(links.iter().all(|(i, k)| source.contains(i) && target.contains(k)));
        assert!(links.is_sorted_by(|a, b| {
            (self.source.candidates[a.0].tokens, self.target.candidates[a.1].tokens)
                < (self.source.candidates[b.0].tokens, self.target.candidates[b.1].tokens)
        }));
        let value = self.value(source, target, links, inference, constraints).expect("the links are allowed");
        assert_close(*objective, value, self);
    }

    fn link_margin(&self, i: usize, k: usize) -> f64 {
        f64::from(self.link_scores[i * self.target.candidates.len() + k]) - self.weights.link_threshold
    }

    /// The objective, if the links meet c2 and c3.
    fn value(
        &self,
        source: &[usize],
        target: &[usize],
        links: &[(usize, usize)],
        inference: Inference,
        constraints: Constraints,
    ) -> Option<f64> {
        let source_links = source.iter().map(|&i| links.iter().filter(|link| link.0 == i).count());
        let counts = source_links.chain(target.iter().map(|&k| links.iter().filter(|link| link.1 == k).count()));
        let unlinked = if constraints.complete_links { counts.clone().filter(|&count| count == 0).count() } else { 0 };
        if constraints.link_limit && counts.max() > Some(3) || inference == Inference::JointHard && unlinked > 0 {
            return None;
        }
        let weights = &self.weights;
        let penalty = if inference == Inference::Joint { weights.unlinked_penalty * unlinked as f64 } else { 0.0 };
        Some(
            side_value(&self.source, source, weights.source_threshold)
                + weights.target_weight * side_value(&self.target, target, weights.target_threshold)
                + weights.link_weight * (links.iter().map(|&(i, k)| self.link_margin(i, k)).sum::<f64>() - penalty),
        )
    }
}

fn side_value(candidate_set: &CandidateSet, chosen: &[usize], threshold: f64) -> f64 {
    chosen
        .iter()
        .map(|&at| f64::from(candidate_set.candidates[at].score) - f64::from(candidate_set.nulls[at]) - threshold)
        .sum()
}

/// Whether a choice meets the constraints, as Koomen words them.
fn consistent(candidate_set: &CandidateSet, rules: Rules, chosen: &[usize]) -> bool {
    let arguments: Vec<_> = chosen
        .iter()
        .map(|&index| &candidate_set.candidates[index])
        .map(|c| (c.role.as_str(), c.tokens, &c.role))
        .collect();
    let verb = candidate_set.predicate;
    let spans_of = |wanted| arguments.iter().filter(move |other| other.0 == wanted).map(|other| other.1);
    arguments.iter().all(|&(name, span, role)| {
        let kept = [
            (true, arguments.iter().filter(|other| other.1 == span).count() == 1),
            (rules.no_overlap, arguments.iter().all(|other| other.1 == span || !other.1.overlaps(span))),
            (rules.no_duplicates, role.core().is_none() || spans_of(name).count() == 1),
            (rules.one_verb, name != "V" && !span.overlaps(verb)),
            (
                rules.split_verbs,
                name != "C-V" || spans_of("ARG1").any(|a1| verb.end <= a1.start && a1.end <= span.start),
            ),
            (rules.references, name.strip_prefix("R-").is_none_or(|x| spans_of(x).count() > 0)),
            (
                rules.continuations,
                name.strip_prefix("C-").is_none_or(|x| x == "V" || spans_of(x).any(|x| x.end <= span.start)),
            ),
            (
                rules.frame_file,
                role.number().zip(candidate_set.numbers.clone()).is_none_or(|(n, all)| all.contains(&n)),
            ),
        ];
        kept.into_iter().all(|(on, holds)| !on || holds)
    })
}

#[track_caller]
fn assert_close(found: f64, expected: f64, context: impl std::fmt::Debug) {
    assert!((found - expected).abs() < 1e-6, "{found} is not {expected}: {context:?}");
}
