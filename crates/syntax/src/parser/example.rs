//! A gold sentence for the parser.

use birole_record::Side;

use crate::{Convention, Sentence};

/// A sentence to learn from.
#[derive(Clone, Copy)]
pub struct Example<'a> {
    /// Its words, of which it has at least one.
    pub sentence: &'a Sentence,
    /// A token for each word. Whatever it has of tags, heads and a phrase tree is learnt.
    pub side: &'a Side,
    /// The convention in which its corpus was annotated, even if it has since been through [`crate::to_ud2`].
    pub convention: Convention,
}
