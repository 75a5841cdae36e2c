//! Pruning: the few spans of a tree that might be a predicate's arguments (Xue and Palmer 2004).

mod dependencies;
mod phrases;

use birole_record::{Frame, Language, TokenRange, Tree};

use super::shape::{Kind, Shape};

/// How many ancestors are visited, and how many children on each side of the way up. They bound the time that an odd
/// tree takes.
const LEVELS: usize = 32;
pub(super) const REACH: usize = 12;

const BRACKETS: [(&str, &str); 8] =
    [("(", ")"), ("[", "]"), ("\"", "\""), ("“", "”"), ("（", "）"), ("《", "》"), ("「", "」"), ("‘", "’")];

/// How a span was made from its node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cut {
    /// The node as it is.
    Whole,
    /// Without the punctuation, preposition or conjunction at its edges.
    Bare,
    /// With the sister after it.
    Joined,
    /// With more sisters.
    Run,
    /// An ancestor's head, with some of its dependents.
    Remainder,
    /// Without its subject, or without the modifier that ends it.
    Split,
    /// The head word alone, such as the noun that goes with a light verb.
    Head,
}

/// A span that survives pruning.
#[derive(Clone, Copy, Debug)]
pub(super) struct Constituent {
    pub(super) tokens: TokenRange,
    /// The node that gives it a type and a head.
    pub(super) node: usize,
    /// The place in [`PrunedCandidates::ancestors`] of the lowest one that holds `node`.
    pub(super) level: usize,
    pub(super) cut: Cut,
}

/// A predicate's ancestors up to the root, and the constituents that pruning keeps.
pub(super) struct PrunedCandidates {
    pub(super) predicate: TokenRange,
    /// The predicate's own node first.
    pub(super) ancestors: Vec<usize>,
    /// No two have the same tokens.
    pub(super) constituents: Vec<Constituent>,
}

impl PrunedCandidates {
    /// None if `predicate` is not among the tree's tokens.
    pub(super) fn new(shape: &Shape, predicate: TokenRange) -> Option<Self> {
        if predicate.is_empty() || predicate.end > shape.words.len() {
            return None;
        }
        let ancestors = std::iter::successors(Some(shape.anchor(predicate)), |&node| shape.nodes[node].parent);
        let mut pruned = Self { predicate, ancestors: ancestors.take(LEVELS).collect(), constituents: Vec::new() };
        match shape.kind {
            Kind::Phrases => phrases::collect(shape, &mut pruned),
            Kind::Dependencies => dependencies::collect(shape, &mut pruned),
        }
        // If a span was collected twice, the simpler derivation is kept.
        pruned.constituents.sort_by_key(|constituent| (constituent.tokens, constituent.cut as u8));
        pruned.constituents.dedup_by_key(|constituent| constituent.tokens);
        Some(pruned)
    }

    /// Collects the part of `tokens` that is on `node`'s side of the predicate, unless that is mere punctuation.
    fn propose(&mut self, shape: &Shape, mut tokens: TokenRange, node: usize, level: usize, cut: Cut) {
        if shape.nodes[node].head < self.predicate.start {
            tokens.end = tokens.end.min(self.predicate.start);
        } else {
            tokens.start = tokens.start.max(self.predicate.end);
        }
        let Some(trimmed) = trimmed(shape, tokens, self.predicate) else { return };
        let mut push = |tokens, cut| self.constituents.push(Constituent { tokens, node, level, cut });
        match shape.kind {
            Kind::Dependencies => push(trimmed, cut),
            Kind::Phrases if cut == Cut::Whole => {
                push(tokens, cut);
                push(trimmed, Cut::Bare);
            }
            Kind::Phrases => push(trimmed, cut),
        }
    }

    fn propose_head(&mut self, shape: &Shape, node: usize, level: usize) {
        let head = shape.nodes[node].head;
        self.propose(shape, TokenRange::new(head, head + 1), node, level, Cut::Head);
    }
}

/// Without the punctuation at its edges, except for brackets whose partner is inside.
fn trimmed(shape: &Shape, tokens: TokenRange, predicate: TokenRange) -> Option<TokenRange> {
    let is_word = |&token: &usize| !shape.is_punctuation(token);
    let mut kept = TokenRange::new(tokens.indices().find(is_word)?, tokens.indices().rfind(is_word)? + 1);
    let word = |token: usize| shape.words.get(token).filter(|_| !predicate.contains(token)).map_or("", String::as_str);
    let (before, after) = (word(kept.start.wrapping_sub(1)), word(kept.end));
    for (open, close) in BRACKETS.into_iter().filter(|&(open, close)| before == open || after == close) {
        let brackets: Vec<&str> = kept.indices().map(word).filter(|&word| word == open || word == close).collect();
        let title = open == "《" && before == open && after == close;
        let odd = open != close || brackets.len() % 2 == 1;
        let closes = after == close && (title || odd && brackets.last() == Some(&open));
        let opens = before == open && (title || odd && brackets.first() == Some(&close) && !(closes && open == close));
        kept = TokenRange::new(kept.start - usize::from(opens), kept.end + usize::from(closes));
    }
    Some(kept)
}

/// How well pruning does on gold frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PruningRecall {
    /// The gold arguments whose span survives.
    pub found: usize,
    /// All gold arguments.
    pub gold: usize,
    /// The spans that survive.
    pub candidates: usize,
    /// The predicates.
    pub predicates: usize,
}

impl PruningRecall {
    /// Counts one more sentence.
    pub fn add(&mut self, lang: Language, words: &[String], tree: &Tree, frames: &[Frame]) {
        let shape = Shape::new(lang, words, tree);
        for frame in frames {
            let pruned = shape.as_ref().and_then(|shape| PrunedCandidates::new(shape, frame.predicate.tokens));
            let kept = pruned.map(|pruned| pruned.constituents).unwrap_or_default();
            let survives = |tokens| kept.iter().any(|constituent| constituent.tokens == tokens);
            self.found += frame.arguments.iter().filter(|argument| survives(argument.span.tokens)).count();
            self.gold += frame.arguments.len();
            self.candidates += kept.len();
            self.predicates += 1;
        }
    }
}
