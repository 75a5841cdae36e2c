//! Data augmentation: a labelled record as someone else might have typed it, with its labels carried over.

mod chinese;
mod clauses;
mod english;
mod names;
mod tokens;

use birole_learn::Random;
use birole_record::{Language, Record, Side};
use birole_tokens::Tokenizer;
use rand::Rng;

use self::tokens::{covering, toggle_final_punctuation, with_tokens};
pub(crate) use self::{clauses::clauses, names::named_clauses};
use birole_pipeline::stages::language;

/// How often a variant loses its final punctuation, or gains it.
const FINAL_PUNCTUATION: f64 = 0.6;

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
