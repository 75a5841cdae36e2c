//! Formats with a word on each line, in the manner of the CoNLL shared tasks.

pub(super) mod brackets;
pub(super) mod conllu;
pub(super) mod gold_conll;
pub(super) mod joining;
pub(super) mod props;
mod span_lists;
pub(super) mod up;
