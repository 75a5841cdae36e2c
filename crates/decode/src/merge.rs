//! Several systems' outputs for one predicate as one candidate set, in the way of either paper.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    str::FromStr,
};

use birole_record::{Candidate, Role, TokenRange};
use serde::{Deserialize, Serialize};

use crate::{CandidateSet, Rules, shortlist};

/// The probability of NULL in a phantom candidate (Koomen, section 2).
const PHANTOM_NULL: f64 = 0.6;

/// How several systems' probabilities become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Merge {
    /// Each span's distributions are averaged, with a phantom for each system that did not propose it. A role gains
    /// p(role) - p(NULL).
    #[default]
    Koomen,
    /// Each system gives a span its best role, if that beats NULL. A system that lacks a candidate counts as 0.
    Zhuang,
    /// As [`Merge::Zhuang`], but a system that lacks a candidate is left out of its mean. The paper allows either.
    ZhuangSparse,
    /// Neither paper's: whole distributions are averaged, with 0 from a system that did not propose the span.
    Mean,
}

/// Text that names no way to merge.
#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a way to merge; use koomen, zhuang, zhuang-sparse or mean")]
pub struct MergeError(String);

impl Merge {
    /// The constraints that go with it: those of its paper, and for the mean Koomen's.
    pub fn rules(self) -> Rules {
        if self.keeps_distributions() { Rules::koomen() } else { Rules::zhuang() }
    }

    fn keeps_distributions(self) -> bool {
        matches!(self, Self::Koomen | Self::Mean)
    }

    /// The threshold at which an argument is chosen if it is likelier than not.
    pub fn even_threshold(self) -> f64 {
        if self == Self::Koomen { 0.0 } else { 0.5 }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Koomen => "koomen",
            Self::Zhuang => "zhuang",
            Self::ZhuangSparse => "zhuang-sparse",
            Self::Mean => "mean",
        }
    }
}

impl FromStr for Merge {
    type Err = MergeError;

    fn from_str(text: &str) -> Result<Self, MergeError> {
        let all = [Self::Koomen, Self::Zhuang, Self::ZhuangSparse, Self::Mean];
        all.into_iter().find(|merge| merge.name() == text).ok_or_else(|| MergeError(text.into()))
    }
}

impl fmt::Display for Merge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Each role's share of the arguments in training. Collect it from those arguments' roles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RoleFrequencies(BTreeMap<Role, f64>);

impl FromIterator<Role> for RoleFrequencies {
    fn from_iter<I: IntoIterator<Item = Role>>(roles: I) -> Self {
        let mut shares = BTreeMap::new();
        roles.into_iter().for_each(|role| *shares.entry(role).or_insert(0.0) += 1.0);
        let total: f64 = shares.values().sum();
        shares.values_mut().for_each(|count| *count /= total);
        Self(shares)
    }
}

/// What kind of output a system gave, which decides what it means when the system does not mention a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    /// A distribution for each span that it weighed, whose remainder is NULL. It knows nothing of other spans.
    Distributions,
    /// Its final arguments, with probabilities. It has ruled NULL out for these spans, and is sure of it elsewhere.
    Scores,
    /// Its final arguments, each with the score 1. Leaving a span out is a vote against it, so it counts in every mean.
    Votes,
}

/// One system's output for a predicate.
#[derive(Clone, Copy, Debug)]
pub struct Output<'a> {
    /// What kind of output it is.
    pub kind: OutputKind,
    /// What it proposed.
    pub candidates: &'a [Candidate],
    /// Its share in each mean, against the others'. In the papers all are equal.
    pub weight: f64,
}

/// Merges outputs into one [shortlist](shortlist()). A span is offered only in the roles that some system gave it.
pub fn merge(outputs: &[Output<'_>], how: Merge, frequencies: &RoleFrequencies, predicate: TokenRange) -> CandidateSet {
    let systems: Vec<System> = outputs.iter().map(|it| System::new(it.kind, it.candidates, how)).collect();
    let mean = |part: &dyn Fn(&System) -> Option<f64>| {
        let parts = systems.iter().zip(outputs).filter_map(|(system, output)| Some((part(system)?, output.weight)));
        let (sum, total) = parts.fold((0.0, 0.0), |(sum, total), (part, weight)| (sum + weight * part, total + weight));
        (sum / total) as f32
    };
    let proposed: BTreeSet<(TokenRange, &Role)> = systems.iter().flat_map(System::proposals).collect();
    let merged = proposed.into_iter().map(|(tokens, role)| {
        let score = mean(&|system| system.probability(tokens, role, how, frequencies));
        Candidate { role: role.clone(), tokens, score }
    });
    let mut candidate_set = CandidateSet::single(shortlist(merged.collect()), predicate);
    if how == Merge::Koomen {
        let null = |candidate: &Candidate| mean(&|system| Some(system.null(candidate.tokens)));
        candidate_set.nulls = candidate_set.candidates.iter().map(null).collect();
    }
    candidate_set
}

/// One system's probabilities, by span and role.
struct System<'a> {
    kind: OutputKind,
    spans: BTreeMap<TokenRange, BTreeMap<&'a Role, f64>>,
}

impl<'a> System<'a> {
    fn new(kind: OutputKind, candidates: &'a [Candidate], how: Merge) -> Self {
        let mut spans: BTreeMap<_, BTreeMap<_, f64>> = BTreeMap::new();
        for candidate in candidates.iter().filter(|candidate| candidate.score.is_finite()) {
            let score = spans.entry(candidate.tokens).or_default().entry(&candidate.role).or_default();
            *score = score.max(candidate.score.into());
        }
        if !how.keeps_distributions() && kind == OutputKind::Distributions {
            // Zhuang, section 3.2: a system's output is one role for each of its arguments.
            for roles in spans.values_mut() {
                let best = roles.iter().map(|(&role, &score)| (role, score)).min_by(|a, b| b.1.total_cmp(&a.1));
                *roles = best.filter(|&(_, score)| score > remainder(roles)).into_iter().collect();
            }
        }
        Self { kind, spans }
    }

    fn proposals(&self) -> impl Iterator<Item = (TokenRange, &'a Role)> {
        self.spans.iter().flat_map(|(&span, roles)| roles.keys().map(move |&role| (span, role)))
    }

    /// Its part in a candidate's mean, if it has one (Koomen, section 2; Zhuang, section 3.3).
    fn probability(&self, span: TokenRange, role: &Role, how: Merge, frequencies: &RoleFrequencies) -> Option<f64> {
        let roles = self.spans.get(&span);
        roles.and_then(|roles| roles.get(role)).copied().or_else(|| match (how, self.kind) {
            (Merge::Koomen, OutputKind::Distributions) if roles.is_none() => {
                Some((1.0 - PHANTOM_NULL) * frequencies.0.get(role).unwrap_or(&0.0))
            }
            (Merge::ZhuangSparse, OutputKind::Distributions | OutputKind::Scores) => None,
            _ => Some(0.0),
        })
    }

    /// Its probability that a span is no argument.
    fn null(&self, span: TokenRange) -> f64 {
        match (self.kind, self.spans.get(&span)) {
            (OutputKind::Distributions, Some(roles)) => remainder(roles),
            (OutputKind::Distributions, None) => PHANTOM_NULL,
            (_, Some(_)) => 0.0,
            (_, None) => 1.0,
        }
    }
}

fn remainder(roles: &BTreeMap<&Role, f64>) -> f64 {
    (1.0 - roles.values().sum::<f64>()).max(0.0)
}
