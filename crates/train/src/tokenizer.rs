//! Chooses what the tokenizer learns from.

use birole_record::{Language, Side};
use birole_tokens::Tokenizer;

use crate::corpora::Corpus;
use birole_pipeline::stages::trees::grammar;

/// A tokenizer, if the corpora have natural text in both languages.
///
/// Each treebank cuts Chinese in a way of its own, so any Chinese that comes without trees sets the convention. Failing
/// that, the pairs do.
pub(crate) fn train(corpora: &[&Corpus]) -> Option<Tokenizer> {
    let natural = corpora.iter().filter(|corpus| corpus.marked.is_some() && corpus.sides().any(is_natural));
    let natural = Vec::from_iter(natural.copied());
    let has_pairs = |corpus: &Corpus| corpus.records.iter().any(|record| record.target.is_some());
    let has = |corpus: &Corpus, lang| corpus.sides().any(|side| grammar(side) == lang && is_natural(side));
    natural
        .iter()
        .find(|corpus| has_pairs(corpus) && has(corpus, Language::Chinese) && has(corpus, Language::English))?;

    let is_plain =
        |corpus: &Corpus| has(corpus, Language::Chinese) && corpus.sides().all(|side| side.dependencies().is_none());
    let any_plain = natural.iter().any(|corpus| is_plain(corpus));
    let (mut target, mut others) = (Vec::new(), Vec::new());
    for corpus in natural {
        let sets_convention = if any_plain { is_plain(corpus) } else { has_pairs(corpus) };
        if sets_convention { &mut target } else { &mut others }.extend(corpus.sides());
    }
    Some(Tokenizer::train(&target, &others))
}

/// Whether the text is as people write it, and not its tokens with spaces between.
fn is_natural(side: &Side) -> bool {
    side.tokens.windows(2).any(|pair| pair[0].chars.end == pair[1].chars.start)
}
