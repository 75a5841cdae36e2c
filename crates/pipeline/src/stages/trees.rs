//! The trees that the tree views see: a side's own, or else the parser's.

use birole_record::{Language, Phrase, Side, Tree};
use birole_syntax::{Parser, Parses, phrase_heads};
use birole_views::TreeLabellers;

use super::{encode::Encoded, language};
use crate::{Options, model::Model};

/// The tree labellers know Chinese, and take any other language for English.
pub fn grammar(side: &Side) -> Language {
    if language(side) == Language::Chinese { Language::Chinese } else { Language::English }
}

/// The trees that the input gave, best first.
pub fn given(side: &Side) -> Vec<Tree> {
    side.dependencies().into_iter().chain(side.trees.iter().cloned()).collect()
}

/// False if the side has trees, and the labellers know none of their kinds.
pub(super) fn readable(side: &Side, labellers: &TreeLabellers) -> bool {
    let trees = given(side);
    trees.is_empty() || trees.iter().any(|tree| labellers.reads(grammar(side), tree))
}

/// The trees of each side: the parser's where `parsed` says so, and else its own. Under `keep_trees` the parser's are
/// written into the side too.
pub(crate) fn of_sides<'a>(
    model: &Model,
    options: &Options,
    sides: impl Iterator<Item = &'a mut Side>,
    encoded: &[Encoded],
    parsed: &[bool],
) -> Vec<Vec<Tree>> {
    let wanted = Vec::from_iter(encoded.iter().zip(parsed).filter(|(_, parsed)| **parsed).map(|(side, _)| side));
    let parses = (!wanted.is_empty()).then(|| parse(&model.labellers.syntax().parser, &wanted, options.mix.trees));
    let mut parses = parses.into_iter().flatten();
    let trees = sides.zip(parsed).map(|(side, parsed)| {
        let Some(trees) = parsed.then(|| parses.next()).flatten() else { return given(side) };
        if options.keep_trees {
            side.trees.clone_from(&trees);
        }
        trees
    });
    trees.collect()
}

/// Up to `count` trees for each side. Phrase and dependency trees take turns, since two kinds differ more than two ranks.
pub fn parse(parser: &Parser, sides: &[&Encoded], count: usize) -> Vec<Vec<Tree>> {
    let sentences: Vec<_> = sides.iter().flat_map(|side| &side.sentences).map(|(_, sentence)| sentence).collect();
    let mut parses = parser.parse(&sentences, count).into_iter();
    let sides = sides.iter().map(|side| {
        let own: Vec<(usize, Parses)> = side.sentences.iter().map(|(range, _)| range.len()).zip(&mut parses).collect();
        let kinds: [fn(&Parses) -> &[Tree]; 2] = [|parses| &parses.phrases, |parses| &parses.dependencies];
        let forests = (0..count)
            .flat_map(|rank| kinds.map(|kind| forest(own.iter().map(|(words, parses)| (*words, kind(parses))), rank)));
        forests.flatten().take(count).collect()
    });
    sides.collect()
}

/// Joins the sentences' trees of this rank into one for the side. A sentence with fewer trees gives its last, and the
/// words of one with none stay unattached.
fn forest<'a>(sentences: impl Iterator<Item = (usize, &'a [Tree])> + Clone, rank: usize) -> Option<Tree> {
    let kind = sentences.clone().find_map(|(_, trees)| trees.get(rank))?;
    let (mut all_tags, mut all_phrases, mut all_heads, mut all_relations) = (vec![], vec![], vec![], vec![]);
    for (words, trees) in sentences {
        let start = all_tags.len();
        match trees.get(rank).or(trees.last()) {
            Some(Tree::Phrases { tags, phrases }) => {
                all_tags.extend_from_slice(tags);
                all_phrases.extend(
                    phrases.iter().map(|it| Phrase { label: it.label.clone(), tokens: it.tokens.shifted(start) }),
                );
            }
            Some(Tree::Dependencies { tags, heads, relations }) => {
                all_tags.extend_from_slice(tags);
                all_heads.extend(heads.iter().map(|head| head.map(|head| start + head)));
                all_relations.extend_from_slice(relations);
            }
            None => {
                all_tags.resize(start + words, "X".into());
                all_heads.resize(start + words, None);
                all_relations.resize(start + words, "root".into());
            }
        }
    }
    Some(match kind {
        Tree::Phrases { .. } => Tree::Phrases { tags: all_tags, phrases: all_phrases },
        Tree::Dependencies { .. } => Tree::Dependencies { tags: all_tags, heads: all_heads, relations: all_relations },
    })
}

/// For each token, the token that it depends on: in a phrase tree, the head of the least phrase that it does not head.
pub(super) fn heads(tree: &Tree) -> Vec<Option<usize>> {
    match tree {
        Tree::Dependencies { heads, .. } => heads.clone(),
        Tree::Phrases { tags, phrases } => {
            let mut heads = vec![None; tags.len()];
            for (phrase, head) in phrases.iter().zip(phrase_heads(tags, phrases)) {
                phrase.tokens.indices().filter(|&word| word != head).for_each(|word| heads[word] = Some(head));
            }
            heads
        }
    }
}

#[cfg(test)]
mod tests {
    use birole_record::TokenRange;

    use super::*;

    fn dependencies(tags: &str, heads: &[Option<usize>]) -> Tree {
        let relations = heads.iter().map(|head| if head.is_some() { "dep" } else { "root" }.into()).collect();
        Tree::Dependencies { tags: tags.split(' ').map(String::from).collect(), heads: heads.into(), relations }
    }

    #[test]
    fn a_failed_parse_costs_only_its_own_sentence() {
        let trees = [dependencies("A B", &[Some(1), None]), dependencies("A B", &[None, Some(0)])];
        let sentences = [(2, &trees[..1]), (1, &[]), (2, &trees[..])];
        let second = dependencies("A B X A B", &[Some(1), None, None, None, Some(3)]);
        assert_eq!([1, 2].map(|rank| forest(sentences.into_iter(), rank)), [Some(second), None]);
    }

    #[test]
    fn a_phrase_tree_gives_heads() {
        let phrases = [("S", 0, 3), ("NP", 0, 2), ("VP", 2, 3)];
        let phrases =
            phrases.map(|(label, start, end)| Phrase { label: label.into(), tokens: TokenRange::new(start, end) });
        let tree = Tree::Phrases { tags: ["DT", "NN", "VBD"].map(String::from).into(), phrases: phrases.into() };
        assert_eq!(heads(&tree), [Some(1), Some(2), None]);
    }
}
