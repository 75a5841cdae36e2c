//! Data augmentation: a labelled record as someone else might have typed it, with its labels carried over.

mod chinese;
mod clauses;
mod english;
mod names;
mod tokens;

use birole_learn::Random;
use birole_record::{Frame, Language, Record, Side};
use birole_tokens::Tokenizer;
use birole_views::Predicates;
use rand::Rng;

pub(crate) use self::clauses::clauses;
use self::tokens::{covering, toggle_final_punctuation, with_tokens};
use crate::corpora::Corpus;
use birole_pipeline::stages::language;

/// How often a variant loses its final punctuation, or gains it.
const FINAL_PUNCTUATION: f64 = 0.6;
/// The most words of the clauses that are cut out of each corpus, among the rare constructions.
const CLAUSE_WORDS: usize = 2_000;

/// What is too rare in the corpora to outlast the other training: sentences with a light verb, and clauses.
pub(crate) fn rare_constructions(corpora: &[Corpus]) -> Vec<Corpus> {
    let has_light_verb = |record: &&Record| record.sides().flat_map(|it| &it.frames).any(Frame::is_light_verb);
    let light = |corpus: &Corpus| corpus.with_records(corpus.records.iter().filter(has_light_verb).cloned().collect());
    let records = names::named_clauses(&Vec::from_iter(corpora.iter().filter(|corpus| corpus.marked.is_some())));
    let named = Corpus { name: "clauses with names".into(), records, marked: Some(Predicates::Verbs) };
    let clauses = corpora.iter().map(|corpus| clauses(corpus).thinned(CLAUSE_WORDS));
    corpora.iter().map(light).chain(clauses).chain([named]).collect()
}

/// A random variant of `record`. Only its tokens' text is changed: `text` and all character ranges stay the original's.
pub(crate) fn vary(record: &Record, tokenizer: &Tokenizer, random: &mut Random) -> Record {
    let mut vary_side = |side: &Side| {
        let (mut tokens, stop) = match language(side) {
            Language::Chinese => (chinese::vary(side, tokenizer, random), "。"),
            Language::English => (english::vary(side, random), "."),
            _ => (side.tokens.clone(), "."),
        };
        if random.random_bool(FINAL_PUNCTUATION) {
            toggle_final_punctuation(&mut tokens, stop);
        }
        if tokens.is_empty() { side.clone() } else { with_tokens(side, tokens) }
    };
    let mut variant = Record::new(&record.id, vary_side(&record.source), record.target.as_ref().map(&mut vary_side));
    variant.word_links = record.word_links.as_ref().zip(record.target.as_ref().zip(variant.target.as_ref())).map(
        |(links, (old_target, new_target))| {
            let moved = links.iter().flat_map(|&(source, target)| {
                let sources = covering(&variant.source.tokens, record.source.tokens[source].chars);
                let targets = covering(&new_target.tokens, old_target.tokens[target].chars);
                sources.indices().flat_map(move |source| targets.indices().map(move |target| (source, target)))
            });
            Vec::from_iter(std::collections::BTreeSet::from_iter(moved))
        },
    );
    variant
}
