//! Phrase trees from their brackets, tidied in one way whichever format they came in.

use birole_record::{Phrase, TokenRange, Tree};

/// What treebanks and parsers call the node above the sentence.
const ROOTS: [&str; 4] = ["", "TOP", "ROOT", "S1"];

/// Takes a tree's brackets and tags from left to right.
#[derive(Default)]
pub(crate) struct TreeBuilder {
    tags: Vec<String>,
    phrases: Vec<Phrase>,
    open: Vec<usize>,
}

impl TreeBuilder {
    /// Opens a phrase, without the function tags and indices of `NP-SBJ-1` or `NP=2`.
    pub fn open(&mut self, label: &str) {
        let category = label.split(['-', '=']).next().filter(|category| !category.is_empty()).unwrap_or(label);
        self.open.push(self.phrases.len());
        self.phrases.push(Phrase { label: category.into(), tokens: TokenRange::new(self.tags.len(), 0) });
    }

    pub fn token(&mut self, tag: &str) {
        self.tags.push(tag.into());
    }

    /// Closes the innermost phrase, or is false if none is open.
    pub fn close(&mut self) -> bool {
        self.open.pop().map(|innermost| self.phrases[innermost].tokens.end = self.tags.len()).is_some()
    }

    /// How many phrases are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The first token of the innermost phrase that is still open.
    pub fn unclosed(&self) -> Option<usize> {
        self.open.last().map(|&innermost| self.phrases[innermost].tokens.start)
    }

    /// The tree, without its root and without the phrases that held only traces.
    pub fn finish(mut self) -> Tree {
        self.phrases.retain(|phrase| !phrase.tokens.is_empty() && !ROOTS.contains(&phrase.label.as_str()));
        Tree::Phrases { tags: self.tags, phrases: self.phrases }
    }
}
