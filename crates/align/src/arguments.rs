//! The argument alignment probability model of Zhuang and Zong (2010, section 4.2.1).
//!
//! It is fitted on all likely candidates, wrong ones included, so a high link probability is also evidence that both
//! candidates are right. Beside the paper's four features it can use some of our own, which make joint inference gain
//! more.

use std::collections::BTreeMap;

use birole_learn::{Logistic, Matrix, add_scaled, dot};
use birole_record::{Candidate, TokenRange};
use serde::{Deserialize, Serialize};

use crate::Alignment;

/// The weight of the L2 penalty on the named features, which are rare. The real-valued ones need none.
const PENALTY: f32 = 1.0;

/// One predicate of a pair, with what might be its arguments.
#[derive(Clone, Copy, Debug)]
pub struct Proposal<'a> {
    /// The predicate's lemma, or its text.
    pub predicate: &'a str,
    /// Its candidates.
    pub candidates: &'a [Candidate],
    /// For each token of its side, the token that it depends on.
    pub heads: &'a [Option<usize>],
    /// The encoder's vector for each token of its side, where the link model is to use them.
    pub vectors: Option<&'a Matrix>,
}

impl Proposal<'_> {
    /// Each candidate with the unit vector of its words, which is empty if the side has no vectors.
    fn directed(&self) -> Vec<(&Candidate, Vec<f32>)> {
        let direction = |span: TokenRange, vectors: &Matrix| {
            let mut sum = vec![0.0; vectors.cols()];
            span.indices().for_each(|word| add_scaled(&mut sum, 1.0, vectors.row(word)));
            let length = (dot(&sum, &sum) + 1e-8).sqrt();
            sum.into_iter().map(|value| value / length).collect()
        };
        let direction = |span| self.vectors.map(|vectors| direction(span, vectors)).unwrap_or_default();
        self.candidates.iter().map(|candidate| (candidate, direction(candidate.tokens))).collect()
    }
}

/// What the model knows of one possible link.
#[derive(Clone, Debug)]
pub struct LinkFeatures {
    values: [f32; VALUES],
    /// The pair of roles, alone and joined with the pair of predicates.
    names: [String; 2],
}

/// The bias, the two forms of overlap, and whether the heads are linked.
const PAPER_VALUES: usize = 4;
const VALUES: usize = 17;

/// Which features a link model uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FeatureSet {
    /// The paper's: overlap, linked heads, the two roles and the two predicates.
    Paper,
    /// The paper's features, plus word links that leave the spans, soft links, the spans' lengths and vectors, and the
    /// candidates' scores.
    Extended,
}

impl LinkFeatures {
    /// The features of each source candidate with each target candidate, source-major.
    pub fn all(source: Proposal<'_>, target: Proposal<'_>, alignment: &Alignment) -> Vec<Self> {
        let (sources, targets) = (source.directed(), target.directed());
        let pairs = sources.iter().flat_map(|ours| targets.iter().map(move |theirs| (ours, theirs)));
        let features = pairs.map(|((ours, our_direction), (theirs, their_direction))| {
            let [product, jaccard] = overlaps(ours.tokens, theirs.tokens, alignment);
            let heads = (head_word(source.heads, ours.tokens), head_word(target.heads, theirs.tokens));
            let heads_linked = f32::from(alignment.links().binary_search(&heads).is_ok());
            let roles = [ours.role.as_str(), theirs.role.as_str()].join(" ");
            let predicates = [&roles, source.predicate, target.predicate].join(" ");
            let count = |counted: fn(bool, bool) -> bool| {
                let links = alignment.links().iter();
                links.filter(|link| counted(ours.tokens.contains(link.0), theirs.tokens.contains(link.1))).count()
                    as f32
            };
            let (inside, leaving) = (count(|from, to| from && to), count(|from, to| from != to));
            let values = [
                1.0,
                product,
                jaccard,
                heads_linked,
                leaving.ln_1p(),
                f32::from(inside > 0.0 && leaving == 0.0),
                f32::from(inside == 0.0),
                soft_overlap(ours.tokens, theirs.tokens, alignment),
                (ours.tokens.len() as f32 / theirs.tokens.len() as f32).ln().abs(),
                alignment.strength(heads.0, heads.1),
                f32::from(ours.role == theirs.role),
                ours.score.ln(),
                theirs.score.ln(),
                (1.01 - ours.score).ln(),
                (1.01 - theirs.score).ln(),
                dot(our_direction, their_direction),
                inside / (inside + leaving).max(1.0),
            ];
            Self { values, names: [roles, predicates] }
        });
        features.collect()
    }

    /// The share of the two spans' word links that join them.
    pub(crate) fn fit(&self) -> f32 {
        self.values[VALUES - 1]
    }
}

/// Two forms of Padó and Lapata's overlap. With al(s) the words linked to s: the product of |al(s) ∩ t| / |t| and its
/// mirror image, and the mean of the two directions' Jaccard scores.
fn overlaps(source: TokenRange, target: TokenRange, alignment: &Alignment) -> [f32; 2] {
    let one_way = |from: TokenRange, to: TokenRange, links: &mut dyn Iterator<Item = (usize, usize)>| {
        let mut reached: Vec<usize> = links.filter(|&(end, _)| from.contains(end)).map(|(_, end)| end).collect();
        reached.sort_unstable();
        reached.dedup();
        let shared = reached.iter().filter(|&&word| to.contains(word)).count() as f32;
        (shared / to.len() as f32, shared / ((reached.len() + to.len()) as f32 - shared))
    };
    let forth = one_way(source, target, &mut alignment.links().iter().copied());
    let back = one_way(target, source, &mut alignment.links().iter().map(|&(source, target)| (target, source)));
    [forth.0 * back.0, (forth.1 + back.1) / 2.0]
}

/// How strongly each word corresponds to its best partner in the other span: the geometric mean of the two sides' means.
fn soft_overlap(source: TokenRange, target: TokenRange, alignment: &Alignment) -> f32 {
    let one_way = |from: TokenRange, to: TokenRange, strength: &dyn Fn(usize, usize) -> f32| {
        let best = |word| to.indices().map(|partner| strength(word, partner)).fold(0.0, f32::max);
        from.indices().map(best).sum::<f32>() / from.len() as f32
    };
    (one_way(source, target, &|i, j| alignment.strength(i, j))
        * one_way(target, source, &|j, i| alignment.strength(i, j)))
    .sqrt()
}

/// A span's head word: of its words whose head lies outside it, the one with the most dependents inside.
fn head_word(heads: &[Option<usize>], span: TokenRange) -> usize {
    let free = span.indices().filter(|&word| heads[word].is_none_or(|head| !span.contains(head)));
    let dependents = |word| heads[span.indices()].iter().filter(|&&head| head == Some(word)).count();
    free.max_by_key(|&word| dependents(word)).unwrap_or(span.end - 1)
}

/// Gives pa, the probability that two candidates are arguments that say the same thing.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LinkModel {
    features: FeatureSet,
    /// The index of each named feature's weight.
    names: BTreeMap<String, usize>,
    weights: Logistic,
}

impl LinkModel {
    /// Fits the model to possible links, each with whether it is a right one.
    pub fn fit(examples: &[(&LinkFeatures, bool)], features: FeatureSet) -> Self {
        let mut model = Self { features, names: BTreeMap::new(), weights: Logistic::default() };
        // A feature that joins two predicates with two roles gets a weight only if a gold link has it; the rest would
        // be noise.
        for (features, linked) in examples {
            for name in &features.names[..if *linked { 2 } else { 1 }] {
                let next = VALUES + model.names.len();
                model.names.entry(name.clone()).or_insert(next);
            }
        }
        let rows: Vec<_> = examples.iter().map(|&(features, linked)| (model.row(features), linked)).collect();
        let penalties = [vec![PENALTY / 100.0; VALUES], vec![PENALTY; model.names.len()]].concat();
        model.weights = Logistic::fit(&rows, &penalties);
        model
    }

    /// pa for one possible link.
    pub fn probability(&self, features: &LinkFeatures) -> f32 {
        self.weights.probability(&self.row(features))
    }

    fn row(&self, features: &LinkFeatures) -> Vec<(usize, f32)> {
        let named = features.names.iter().filter_map(|name| Some((*self.names.get(name)?, 1.0)));
        let used = if self.features == FeatureSet::Paper { PAPER_VALUES } else { VALUES };
        features.values.into_iter().take(used).enumerate().chain(named).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_follows_pado_and_lapata() {
        let alignment = Alignment::from_links(&[(0, 0), (1, 1), (1, 3), (2, 1)], 3, 4).unwrap();
        // Source words 0 and 1 reach {0, 1, 3}, two of the target span's three; those reach {0, 1, 2}, both of ours.
        let found = overlaps(TokenRange::new(0, 2), TokenRange::new(0, 3), &alignment);
        assert_eq!(found, [2.0 / 3.0 * (2.0 / 2.0), (2.0 / 4.0 + 2.0 / 3.0) / 2.0]);
    }

    #[test]
    fn the_head_word_depends_on_nothing_in_its_span() {
        // The old court , ruled: the comma hangs from the verb too, but has no dependents.
        let heads = [Some(2), Some(2), Some(4), Some(4), None];
        assert_eq!(
            [(0, 4), (0, 2), (2, 5)].map(|(start, end)| head_word(&heads, TokenRange::new(start, end))),
            [2, 1, 4]
        );
    }

    #[test]
    fn a_pair_of_predicates_can_link_unlike_roles() {
        let candidate =
            |role: &str| Candidate { role: role.parse().unwrap(), tokens: TokenRange::new(0, 1), score: 1.0 };
        let features = |predicate| {
            let (ours, theirs) = ([candidate("A0")], [candidate("A1")]);
            let [source, target] =
                [&ours, &theirs].map(|candidates| Proposal { predicate, candidates, heads: &[None], vectors: None });
            LinkFeatures::all(source, target, &Alignment::default()).remove(0)
        };
        let (grow, other) = (features("grow"), features("other"));
        let model = LinkModel::fit(&[(&grow, true), (&other, false)].repeat(20), FeatureSet::Paper);
        assert!(model.probability(&grow) > 0.8 && model.probability(&features("unseen")) < 0.2);
    }
}
