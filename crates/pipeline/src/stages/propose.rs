//! Gives each side its frames, as yet without arguments, and merges what the views propose for each.

use std::mem::discriminant;

use birole_decode::{CandidateSet, Merge, Output, OutputKind, merge, shortlist};
use birole_record::{Frame, Language, Side, TokenRange, Tree};
use birole_views::{Analysis, Predicate, Predicates, light_verb_nouns};

use super::{encode::Encoded, language, span, trees};
use crate::{Ensemble, model::Labellers};

/// What the views make of one side.
pub struct Proposals {
    /// For each token, the token that it depends on.
    pub heads: Vec<Option<usize>>,
    /// For each frame, its candidates.
    pub candidate_sets: Vec<CandidateSet>,
    /// For each frame, the probability that its predicate is one.
    pub predicate_scores: Vec<f32>,
}

/// A side with all that the views read.
pub struct Input<'a> {
    /// It is given its frames.
    pub side: &'a mut Side,
    /// Its words and vectors.
    pub encoded: &'a Encoded,
    /// Its trees, best first.
    pub trees: &'a [Tree],
}

/// Finds predicates of the kind `wanted`, or with `None` keeps those that the sides have.
pub fn propose(
    labellers: &Labellers,
    ensemble: &Ensemble,
    inputs: Vec<Input<'_>>,
    wanted: Option<Predicates>,
) -> Vec<Proposals> {
    let neural = ensemble.has_span().then(|| {
        let sides: Vec<_> = inputs.iter().map(|input| (&*input.side, input.encoded)).collect();
        span::analyse(&labellers.span, &sides, wanted)
    });
    let mut neural = neural.into_iter().flatten();
    let proposals = inputs.into_iter().map(|Input { side, encoded, trees }| {
        let (grammar, words) = (trees::grammar(side), &encoded.words);
        let trees: Vec<&Tree> = trees
            .iter()
            .filter(|tree| ensemble.reads_trees() && labellers.syntax().trees.reads(grammar, tree))
            .take(ensemble.trees)
            .collect();
        let Analysis { heads, predicates } =
            neural.next().unwrap_or_else(|| analyse_tree(labellers, side, words, trees.first().copied(), wanted));
        if wanted.is_some() {
            side.frames =
                predicates.iter().filter_map(|predicate| side.span(predicate.tokens).map(Frame::new)).collect();
        }

        // For each learner on each tree, its weight and the candidates of each predicate.
        let (ranges, lexicon) = (Vec::from_iter(predicates.iter().map(|it| it.tokens)), labellers.span.lexicon());
        let mut systems = Vec::new();
        for (at, tree) in trees.iter().enumerate() {
            // A parser's lower-ranked trees are mostly its best tree with one more mistake, so they get less weight.
            let rank = trees[..=at].iter().filter(|other| discriminant(**other) == discriminant(*tree)).count();
            let weight = if ensemble.merge == Merge::Mean { (rank as f64).recip() } else { 1.0 };
            let learners =
                labellers.syntax().trees.propose(grammar, words, tree, &ranges, &ensemble.learners(), lexicon);
            systems.extend(learners.into_iter().flatten().map(|candidates| (weight, candidates)));
        }
        // The `span` view gets as much weight as all the tree views together, or their many trees would outvote it.
        let span_weight = systems.iter().map(|(weight, _)| weight).sum::<f64>().max(1.0);
        let predicate_scores = predicates.iter().map(|predicate| predicate.score).collect();
        let candidate_sets = side.frames.iter_mut().zip(predicates).enumerate().map(|(nth, (frame, predicate))| {
            let Predicate { tokens, roleset, candidates, .. } = predicate;
            frame.roleset = roleset;
            let candidate_set = match ensemble.merging() {
                None => CandidateSet::single(shortlist(candidates), tokens),
                Some(how) => {
                    let weighted = systems.iter().map(|(weight, all)| (*weight, &all[nth]));
                    let weighted = weighted.chain(ensemble.has_span().then_some((span_weight, &candidates)));
                    let outputs = weighted.map(|(weight, candidates)| Output {
                        kind: OutputKind::Distributions,
                        candidates,
                        weight,
                    });
                    merge(&Vec::from_iter(outputs), how, &labellers.syntax().frequencies, tokens)
                }
            };
            candidate_set.with_frame_file(frame, lexicon)
        });
        let candidate_sets = candidate_sets.collect();
        Proposals { candidate_sets, predicate_scores, heads: side.dependencies().as_ref().map_or(heads, trees::heads) }
    });
    proposals.collect()
}

/// Heads, predicates and rolesets from the best tree, for when there is no `span` view to give them.
fn analyse_tree(
    labellers: &Labellers,
    side: &Side,
    words: &[String],
    tree: Option<&Tree>,
    wanted: Option<Predicates>,
) -> Analysis {
    let (finder, lexicon) = (&labellers.syntax().trees, labellers.span.lexicon());
    let ranges = match wanted {
        Some(wanted) => tree
            .and_then(|tree| finder.find_predicates(trees::grammar(side), words, tree, wanted, lexicon))
            .unwrap_or_default(),
        None => side.frames.iter().map(|frame| frame.predicate.tokens).collect(),
    };
    let with_rolesets = |ranges: &[TokenRange]| {
        let bare = |&tokens| Predicate { tokens, score: 1.0, roleset: None, candidates: Vec::new() };
        let english = tree
            .filter(|_| language(side) == Language::English)
            .and_then(|tree| finder.rolesets(words, tree, ranges, lexicon));
        english.unwrap_or_else(|| ranges.iter().map(bare).collect())
    };
    let mut predicates = with_rolesets(&ranges);
    let nouns = Vec::from_iter(light_verb_nouns(&predicates).into_iter().map(|(tokens, _)| tokens));
    if wanted.is_some() && !nouns.is_empty() {
        predicates.extend(with_rolesets(&nouns));
        predicates.sort_by_key(|predicate| predicate.tokens.start);
    }
    Analysis { heads: tree.map_or_else(|| vec![None; words.len()], trees::heads), predicates }
}
