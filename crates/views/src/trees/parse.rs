//! A tree with its words hashed, and the small facts that features are made of.

use birole_record::{Language, Tree};

use super::{
    prune::REACH,
    shape::{Kind, Shape},
    symbol::{NONE, Symbol, sequence, symbol},
};

pub(super) struct Parse<'a> {
    pub(super) shape: Shape<'a>,
    pub(super) lower: Vec<String>,
    words: Vec<Symbol>,
    tags: Vec<Symbol>,
}

impl<'a> Parse<'a> {
    pub(super) fn new(lang: Language, words: &'a [String], tree: &'a Tree) -> Option<Self> {
        let shape = Shape::new(lang, words, tree)?;
        let lower: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
        let hashed = |texts: &[String]| texts.iter().map(|text| symbol(text)).collect();
        Some(Self { words: hashed(&lower), tags: hashed(shape.tags), lower, shape })
    }

    /// The word `offset` places from `token`.
    pub(super) fn word(&self, token: usize, offset: isize) -> Symbol {
        self.words.get(token.wrapping_add_signed(offset)).copied().unwrap_or(NONE)
    }

    pub(super) fn tag(&self, token: usize, offset: isize) -> Symbol {
        self.tags.get(token.wrapping_add_signed(offset)).copied().unwrap_or(NONE)
    }

    pub(super) fn head_word(&self, node: Option<usize>) -> Symbol {
        node.map_or(NONE, |node| self.word(self.shape.nodes[node].head, 0))
    }

    pub(super) fn head_tag(&self, node: Option<usize>) -> Symbol {
        node.map_or(NONE, |node| self.tag(self.shape.nodes[node].head, 0))
    }

    /// A word's first and last character, which class a Chinese word; an English word's first and last three.
    pub(super) fn affixes(&self, token: usize) -> [Symbol; 2] {
        let (word, length) = (self.lower[token].chars(), if self.shape.chinese { 1 } else { 3 });
        [sequence(word.clone().take(length).map(Symbol::from)), sequence(word.rev().take(length).map(Symbol::from))]
    }

    /// The children around a node's head, less punctuation.
    pub(super) fn children(&self, node: usize) -> impl DoubleEndedIterator<Item = usize> + Clone {
        let shape = &self.shape;
        let children = shape.children_near(node, shape.nodes[node].head, REACH).iter().copied();
        children.filter(|&child| !shape.is_punctuation(shape.nodes[child].head))
    }

    /// The word that introduces a node, such as its preposition, and the head of what that introduces. Both kinds of
    /// tree so give the same pair, whichever of the two they make the head.
    pub(super) fn marker_and_content(&self, node: usize) -> (Symbol, usize) {
        let nodes = &self.shape.nodes;
        let head = nodes[node].head;
        match self.shape.kind {
            Kind::Dependencies => {
                let markers = self.children(node).filter(|&child| matches!(nodes[child].name, "case" | "mark"));
                (sequence(markers.map(|marker| self.word(marker, 0))), head)
            }
            Kind::Phrases if matches!(nodes[node].name, "PP" | "SBAR" | "LCP") => {
                let object = self.children(node).find(|&child| nodes[child].head != head);
                (self.word(head, 0), object.map_or(head, |object| nodes[object].head))
            }
            Kind::Phrases => (NONE, head),
        }
    }
}
