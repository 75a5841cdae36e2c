//! Both kinds of tree in one form, so that they share their features.
//!
//! Node `i` is token `i`: its tag in a phrase tree, its whole subtree in a dependency tree. Phrases come after those.

use birole_record::{Language, Phrase, TokenRange, Tree};
use serde::{Deserialize, Serialize};

use super::symbol::{NONE, Symbol, symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Kind {
    Phrases,
    Dependencies,
}

impl Kind {
    pub(super) fn of(tree: &Tree) -> Self {
        match tree {
            Tree::Phrases { .. } => Self::Phrases,
            Tree::Dependencies { .. } => Self::Dependencies,
        }
    }
}

pub(super) struct Node<'a> {
    /// A category, a tag, or a relation without its subtype.
    pub(super) name: &'a str,
    pub(super) label: Symbol,
    /// With the subtype.
    pub(super) full_label: Symbol,
    /// Of a subtree with gaps, the piece around its head.
    pub(super) tokens: TokenRange,
    pub(super) head: usize,
    pub(super) parent: Option<usize>,
    /// From left to right.
    pub(super) children: Vec<usize>,
}

impl<'a> Node<'a> {
    fn new(full_name: &'a str, tokens: TokenRange, head: usize) -> Self {
        let name = full_name.split_once(':').filter(|(base, _)| !base.is_empty()).map_or(full_name, |(base, _)| base);
        let (label, full_label) = (symbol(name), symbol(full_name));
        Self { name, label, full_label, tokens, head, parent: None, children: Vec::new() }
    }
}

pub(super) struct Shape<'a> {
    pub(super) kind: Kind,
    pub(super) chinese: bool,
    pub(super) words: &'a [String],
    pub(super) tags: &'a [String],
    pub(super) nodes: Vec<Node<'a>>,
    /// Each token's chunk, counted from the left, and that chunk's type.
    pub(super) chunks: Vec<(usize, Symbol)>,
}

impl<'a> Shape<'a> {
    /// None if `tree` is no tree over `words`.
    pub(super) fn new(lang: Language, words: &'a [String], tree: &'a Tree) -> Option<Self> {
        let (Tree::Phrases { tags, .. } | Tree::Dependencies { tags, .. }) = tree;
        if tags.len() != words.len() {
            return None;
        }
        let chinese = lang == Language::Chinese;
        let nodes = match tree {
            Tree::Phrases { phrases, .. } => phrase_nodes(tags, phrases, chinese)?,
            Tree::Dependencies { heads, relations, .. } if [heads.len(), relations.len()] == [words.len(); 2] => {
                dependency_nodes(heads, relations)?
            }
            Tree::Dependencies { .. } => return None,
        };
        let mut shape = Self { kind: Kind::of(tree), chinese, words, tags, nodes, chunks: Vec::new() };
        let owners: Vec<usize> = (0..words.len()).map(|token| shape.chunk_owner(token)).collect();
        for (index, run) in owners.chunk_by(|a, b| a == b).enumerate() {
            shape.chunks.extend(run.iter().map(|&owner| (index, shape.nodes[owner].label)));
        }
        Some(shape)
    }

    /// A chunk is a run of words that hang bare from one node.
    fn chunk_owner(&self, token: usize) -> usize {
        let node = &self.nodes[token];
        let bare = self.kind == Kind::Phrases || node.tokens.len() == 1 && !matches!(node.name, "nsubj" | "obj");
        node.parent.filter(|_| bare).unwrap_or(token)
    }

    pub(super) fn label(&self, node: Option<usize>) -> Symbol {
        node.map_or(NONE, |node| self.nodes[node].label)
    }

    /// The children of `node` that are nearest to `token`, at most `reach` on each side.
    pub(super) fn children_near(&self, node: usize, token: usize, reach: usize) -> &[usize] {
        let children = &self.nodes[node].children;
        let at = children.partition_point(|&child| self.nodes[child].head < token);
        &children[at.saturating_sub(reach)..(at + reach).min(children.len())]
    }

    /// The sisters to the left and to the right.
    pub(super) fn sisters(&self, node: usize) -> [Option<usize>; 2] {
        let Some(parent) = self.nodes[node].parent else { return [None; 2] };
        let children = &self.nodes[parent].children;
        let at = children.partition_point(|&child| self.nodes[child].head < self.nodes[node].head);
        [at.wrapping_sub(1), at + 1].map(|at| children.get(at).copied())
    }

    pub(super) fn is_punctuation(&self, token: usize) -> bool {
        let tag = self.tags[token].as_str();
        matches!(tag, "PUNCT" | "PU" | "," | "." | ":" | "``" | "''" | "-LRB-" | "-RRB-" | "HYPH" | "NFP")
    }

    pub(super) fn is_verb(&self, token: usize) -> bool {
        self.tags[token].starts_with('V') || self.tags[token] == "AUX"
    }

    pub(super) fn is_clause(&self, node: usize) -> bool {
        let name = self.nodes[node].name;
        matches!(name, "S" | "SBAR" | "SBARQ" | "SINV" | "SQ" | "IP" | "CP")
            || matches!(name, "root" | "ccomp" | "xcomp" | "advcl" | "acl" | "csubj" | "parataxis")
    }

    pub(super) fn is_subject(&self, node: usize) -> bool {
        let Node { name, parent, .. } = self.nodes[node];
        matches!(name, "nsubj" | "csubj" | "expl")
            || name == "NP" && parent.is_some_and(|parent| self.is_clause(parent))
    }

    /// The token of `predicate` that the others depend on; in a phrase tree, its first.
    pub(super) fn anchor(&self, predicate: TokenRange) -> usize {
        let outermost = |&token: &usize| self.nodes[token].parent.is_none_or(|parent| !predicate.contains(parent));
        let verb = predicate.indices().filter(outermost).find(|&token| self.is_verb(token));
        verb.or_else(|| predicate.indices().find(outermost)).unwrap_or(predicate.start)
    }
}

fn leaves(names: &[String]) -> Vec<Node<'_>> {
    names.iter().enumerate().map(|(token, name)| Node::new(name, TokenRange::new(token, token + 1), token)).collect()
}

fn phrase_nodes<'a>(tags: &'a [String], phrases: &'a [Phrase], chinese: bool) -> Option<Vec<Node<'a>>> {
    let mut nodes = leaves(tags);
    nodes.extend(phrases.iter().map(|phrase| Node::new(&phrase.label, phrase.tokens, 0)));
    let (mut open, mut next) = (Vec::<usize>::new(), tags.len());
    for token in 0..tags.len() {
        while open.pop_if(|phrase| nodes[*phrase].tokens.end == token).is_some() {}
        let opening = next..next + nodes[next..].iter().take_while(|node| node.tokens.start == token).count();
        next = opening.end;
        for node in opening.chain([token]) {
            let limit = open.last().map_or(tags.len(), |&parent| nodes[parent].tokens.end);
            if nodes[node].tokens.is_empty() || nodes[node].tokens.end > limit {
                return None;
            }
            nodes[node].parent = open.last().copied();
            open.last().into_iter().for_each(|&parent| nodes[parent].children.push(node));
            open.extend((node != token).then_some(node));
        }
    }
    if next < nodes.len() {
        return None;
    }
    if chinese {
        // The Chinese Treebank's phrases end in their head, except for verb phrases and prepositional ones.
        for node in (tags.len()..nodes.len()).rev() {
            let mut children = nodes[node].children.iter().map(|&child| &nodes[child]);
            let head = match nodes[node].name {
                "VP" | "PP" => children.find(|child| child.name.starts_with('V') || child.name == "P"),
                _ => children.rfind(|child| child.name != "PU"),
            };
            nodes[node].head = head.map_or(nodes[node].tokens.start, |child| child.head);
        }
    } else {
        let heads = birole_syntax::phrase_heads(tags, phrases);
        nodes[tags.len()..].iter_mut().zip(heads).for_each(|(node, head)| node.head = head);
    }
    Some(nodes)
}

fn dependency_nodes<'a>(heads: &[Option<usize>], relations: &'a [String]) -> Option<Vec<Node<'a>>> {
    let mut nodes = leaves(relations);
    let mut downwards = Vec::new();
    for (token, &head) in heads.iter().enumerate() {
        nodes[token].parent = head;
        match head {
            Some(head) => nodes.get_mut(head)?.children.push(token),
            None => downwards.push(token),
        }
    }
    for at in 0..nodes.len() {
        // Nodes on a cycle are never reached from a root, so this ends.
        downwards.extend(&nodes[*downwards.get(at)?].children);
    }
    // Punctuation is often attached carelessly, so it does not make a subtree discontinuous.
    let touch = |end: usize, start: usize| (end..start).all(|token| relations[token] == "punct");
    for &node in downwards.iter().rev() {
        let mut tokens = nodes[node].tokens;
        let subtrees = nodes[node].children.iter().map(|&child| nodes[child].tokens);
        for left in subtrees.clone().rev().filter(|subtree| subtree.start < node) {
            tokens.start = if touch(left.end, tokens.start) { left.start.min(tokens.start) } else { tokens.start };
        }
        for right in subtrees.filter(|subtree| subtree.end > node) {
            tokens.end = if touch(tokens.end, right.start) { right.end.max(tokens.end) } else { tokens.end };
        }
        nodes[node].tokens = tokens;
    }
    Some(nodes)
}
