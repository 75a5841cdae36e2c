//! Data augmentation: a labelled record as someone else might have typed it, with its labels carried over.

mod chinese;
mod english;

use birole_learn::Random;
use birole_record::{CharRange, Language, Record, Side, Span, Token, TokenRange};
use birole_tokens::Tokenizer;
use rand::Rng;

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

fn toggle_final_punctuation(tokens: &mut Vec<Token>, stop: &str) {
    let Some(last) = tokens.last() else { return };
    if last.text.chars().all(|c| ".!?。！？".contains(c)) {
        tokens.pop();
    } else if last.text.ends_with(char::is_alphanumeric) {
        // It lies past the text, so that no span takes it in.
        tokens.push(Token::new(stop, CharRange::new(usize::MAX, usize::MAX)));
    }
}

/// The tokens that overlap `chars`.
fn covering(tokens: &[Token], chars: CharRange) -> TokenRange {
    let start = tokens.partition_point(|token| token.chars.end <= chars.start);
    TokenRange::new(start, tokens.partition_point(|token| token.chars.start < chars.end).max(start))
}

/// `side` with other tokens. An argument goes when all its words do, and so does a frame with its predicate.
fn with_tokens(side: &Side, mut tokens: Vec<Token>) -> Side {
    for at in 0..tokens.len() {
        let Some(old) = tokens[at].head.map(|head| side.tokens[head].chars) else { continue };
        let head = tokens.iter().position(|token| token.chars == old);
        (tokens[at].head, tokens[at].deprel) = (head, head.and(tokens[at].deprel.take()));
    }
    let moved = |old: TokenRange| side.span(old).map(|span| covering(&tokens, span.chars)).unwrap_or_default();
    let move_span = |span: &mut Span| {
        span.tokens = moved(span.tokens);
        !span.tokens.is_empty()
    };
    let mut frames = side.frames.clone();
    frames.retain_mut(|frame| {
        frame.arguments.retain_mut(|argument| move_span(&mut argument.span));
        frame.candidates.retain_mut(|candidate| {
            candidate.tokens = moved(candidate.tokens);
            !candidate.tokens.is_empty()
        });
        move_span(&mut frame.predicate)
    });
    let mut variant = Side::raw(&side.text);
    (variant.lang, variant.tokens, variant.frames) = (side.lang.clone(), tokens, frames);
    variant
}
