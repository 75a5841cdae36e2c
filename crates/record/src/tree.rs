//! Syntax trees over a side's tokens. They are flat lists, so that no depth of nesting can overflow a stack.

use serde::{Deserialize, Serialize};

use crate::TokenRange;

/// One analysis of all of a side's tokens. A side of several sentences has several roots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Tree {
    /// Phrase structure, in the Penn Treebank's manner.
    Phrases {
        /// Each token's Penn Treebank tag.
        tags: Vec<String>,
        /// The phrases above the tags, parents before children and left to right, with no `TOP`. None cross.
        phrases: Vec<Phrase>,
    },
    /// Dependencies, in the manner of Universal Dependencies 2.
    Dependencies {
        /// Each token's universal part of speech.
        tags: Vec<String>,
        /// Each token's head; a root has none. They form no cycle.
        heads: Vec<Option<usize>>,
        /// Each token's relation to its head.
        relations: Vec<String>,
    },
}

/// A node of a phrase-structure tree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Phrase {
    /// Its category, without function tags: `NP`.
    pub label: String,
    /// Its tokens.
    pub tokens: TokenRange,
}
