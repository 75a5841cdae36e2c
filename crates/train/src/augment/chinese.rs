//! Chinese cut by our own tokenizer, with other commas, or in the other script.

use std::collections::BTreeSet;

use birole_learn::Random;
use birole_record::{CharRange, Language, Side, Token};
use birole_tokens::{Tokenizer, traditional};
use rand::Rng;

/// How often a variant is in traditional script, has ASCII punctuation, or has no commas, as in a headline.
const EACH_CHANGE: f64 = 0.15;

pub(super) fn vary(side: &Side, tokenizer: &Tokenizer, random: &mut Random) -> Vec<Token> {
    let mut tokens = retokenize(side, tokenizer);
    if random.random_bool(EACH_CHANGE) {
        tokens.iter_mut().for_each(|token| token.text = traditional(&token.text));
    }
    if random.random_bool(EACH_CHANGE) {
        tokens.retain(|token| token.text != "，");
    }
    if random.random_bool(EACH_CHANGE) {
        for (wide, narrow) in [("，", ","), ("？", "?"), ("！", "!"), ("：", ":")] {
            tokens.iter_mut().filter(|token| token.text == wide).for_each(|token| token.text = narrow.into());
        }
    }
    tokens
}

/// The words that raw text would get, since treebanks cut differently. Every span keeps its edges, and a predicate is
/// not cut further: 不是 as 不 and 是 would teach that the negation is part of it.
fn retokenize(side: &Side, tokenizer: &Tokenizer) -> Vec<Token> {
    let predicates = || side.frames.iter().map(|frame| frame.predicate.chars);
    let arguments = side.frames.iter().flat_map(|frame| &frame.arguments).map(|argument| argument.span.chars);
    let is_allowed = |&cut: &usize| {
        side.tokens.iter().any(|token| token.chars.start == cut) || !predicates().any(|it| it.contains(cut))
    };
    let ours =
        tokenizer.tokenize(&side.text, Language::Chinese).into_iter().map(|token| token.chars.start).filter(is_allowed);
    let cuts: BTreeSet<usize> = predicates().chain(arguments).flat_map(<[usize; 2]>::from).chain(ours).collect();

    let mut ranges: Vec<CharRange> = Vec::new();
    for at in side.tokens.iter().flat_map(|token| token.chars.indices()) {
        match ranges.last_mut() {
            Some(range) if range.end == at && !cuts.contains(&at) => range.end += 1,
            _ => ranges.push(CharRange::new(at, at + 1)),
        }
    }
    let gold = |chars| side.tokens.iter().find(|token| token.chars == chars).cloned();
    ranges.into_iter().map(|chars| gold(chars).unwrap_or_else(|| Token::new(chars.slice(&side.text), chars))).collect()
}
