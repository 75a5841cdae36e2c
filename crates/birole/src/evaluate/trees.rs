//! Scores a parser's trees, and how many gold arguments survive the pruning of the best ones.

use birole_record::{Language, Side, Tree};
use birole_score::{Attachments, Counts, count_attachments, count_brackets};
use birole_views::PruningRecall;
use serde_json::json;

use super::{
    Report, Result,
    corpus::{Corpus, Gold},
    ensure,
};

const KINDS: [&str; 2] = ["phrases", "dependencies"];

/// The side's best tree of each of [`KINDS`].
fn best_trees(side: &Side) -> [Option<Tree>; 2] {
    let first = |phrases| side.trees.iter().find(|tree| matches!(tree, Tree::Phrases { .. }) == phrases).cloned();
    [first(true), side.dependencies().or_else(|| first(false))]
}

pub fn evaluate(gold: &Gold<'_>, system: Corpus<'static>) -> Result<Report> {
    let name = system.name.clone();
    let (mut brackets, mut attachments, mut pruning) =
        (Counts::default(), Attachments::default(), [PruningRecall::default(); 2]);
    gold.beside(&mut [system], |gold, entries| {
        let entry = &entries[0];
        for (gold, system) in gold.record.sides().zip(entry.record.sides()) {
            let (expected, found) = (gold.tokens.len(), system.tokens.len());
            ensure!(
                expected == found,
                "{}: {found} tokens, and the gold has {expected}; parse the gold's tokens",
                entry.place
            );
            let ([right_phrases, _], trees) = (best_trees(gold), best_trees(system));
            brackets += right_phrases.map_or_else(Counts::default, |right| count_brackets(&right, trees[0].as_ref()));
            attachments += count_attachments(&gold.tokens, trees[1].as_ref());
            let words = Vec::from_iter(system.tokens.iter().map(|token| token.text.clone()));
            for (pruning, tree) in
                pruning.iter_mut().zip(&trees).filter_map(|(pruning, tree)| Some((pruning, tree.as_ref()?)))
            {
                pruning.add(system.language().unwrap_or(Language::English), &words, tree, &gold.frames);
            }
        }
        Ok(())
    })?;

    let mut figures = Vec::new();
    if brackets.correct + brackets.missed > 0 {
        figures.extend([
            ("precision".into(), brackets.precision()),
            ("recall".into(), brackets.recall()),
            ("f1".into(), brackets.f1()),
        ]);
    }
    if attachments.labelled.total > 0 {
        figures
            .extend([("uas".into(), attachments.unlabelled.percent()), ("las".into(), attachments.labelled.percent())]);
    }
    for (kind, pruning) in KINDS.iter().zip(pruning).filter(|(_, pruning)| pruning.gold > 0) {
        figures.push((format!("pruning_recall_{kind}"), 100.0 * pruning.found as f64 / pruning.gold as f64));
        figures.push((format!("spans_per_predicate_{kind}"), pruning.candidates as f64 / pruning.predicates as f64));
    }
    ensure!(!figures.is_empty(), "{} has no trees or frames to score {name}'s trees by", gold.name);
    let text = figures.iter().map(|(name, value)| format!("{name:<34}{value:7.2}\n")).collect();
    Ok(Report { text, json: figures.into_iter().map(|(name, value)| (name, json!(value))).collect() })
}
