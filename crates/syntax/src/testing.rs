//! A short way to write gold sentences in tests.

use birole_record::Side;

/// From words such as `cat/NOUN/2/nsubj`, whose heads count from 1.
pub(crate) fn annotated(words: &str) -> Side {
    let words: Vec<Vec<&str>> = words.split_whitespace().map(|word| word.split('/').collect()).collect();
    let mut side = Side::tokenized(Vec::from_iter(words.iter().map(|fields| fields[0])).join(" "));
    for (token, fields) in side.tokens.iter_mut().zip(words) {
        token.upos = Some(fields[1].into());
        token.head = fields[2].parse::<usize>().unwrap().checked_sub(1);
        token.deprel = Some(fields[3].into());
    }
    side
}
