//! Brings trees of Universal Dependencies 1 near to version 2, so that corpora of both can teach one parser.
//!
//! Rules mend what differs systematically. For the rest, the parser is told which [`Convention`] each example had.

mod chinese;
mod draft;

use birole_record::Side;
use draft::Draft;

/// Relations that only version 1 has, with their names in version 2.
const RENAMED: [(&str, &str); 8] = [
    ("dobj", "obj"),
    ("nsubjpass", "nsubj:pass"),
    ("csubjpass", "csubj:pass"),
    ("auxpass", "aux:pass"),
    ("neg", "advmod"),
    ("name", "flat:name"),
    ("foreign", "flat"),
    ("mwe", "fixed"),
];

/// The version of Universal Dependencies in which a corpus was annotated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// Version 1.
    Old,
    /// Version 2, which the parser writes.
    Current,
}

impl Convention {
    /// `Old` if any sentence of a corpus has a relation that only version 1 has.
    pub fn of<'a>(corpus: impl IntoIterator<Item = &'a Side>) -> Self {
        let mut relations =
            corpus.into_iter().flat_map(|side| &side.tokens).filter_map(|token| token.deprel.as_deref());
        if relations.any(|relation| new_name(relation).is_some()) { Self::Old } else { Self::Current }
    }
}

fn new_name(relation: &str) -> Option<&'static str> {
    RENAMED.iter().find(|(old, _)| *old == relation).map(|&(_, new)| new)
}

/// Rewrites the tags, heads and relations of a sentence whose corpus is [`Convention::Old`]. Apply it only once.
pub fn to_ud2(side: &mut Side) {
    let tree = &mut Draft(&mut side.tokens);
    for word in tree.words() {
        if let Some(name) = new_name(tree.relation(word)) {
            tree.rename(word, name);
        }
        let in_clause = tree.head(word).is_some_and(|head| tree.is_predicate(head));
        match tree.relation(word) {
            "cop" | "aux:pass" => tree.retag(word, "AUX"),
            "nmod" if in_clause && tree.modifies_clause(word) => tree.rename(word, "obl"),
            "nmod:tmod" if in_clause => tree.rename(word, "obl:tmod"),
            _ => {}
        }
        if tree.tag(word) == "CONJ" {
            tree.retag(word, "CCONJ");
        }
    }
    if chinese::is_chinese(tree) {
        chinese::convert(tree);
    }
    for word in tree.words() {
        if tree.relation(word) == "cc" || matches!(tree.text(word), "," | "，" | "、" | "；" | "：") {
            tree.attach_to_next(word);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::annotated;

    #[track_caller]
    fn check(old: &str, new: &str) {
        let mut side = annotated(old);
        to_ud2(&mut side);
        assert_eq!(side.tokens, annotated(new).tokens);
    }

    #[test]
    fn one_old_name_marks_a_corpus() {
        let [plain, old] = ["go/VERB/0/root", "eat/VERB/0/root it/PRON/1/dobj"].map(annotated);
        assert_eq!([Convention::of([&plain]), Convention::of([&plain, &old])], [Convention::Current, Convention::Old]);
    }

    #[test]
    fn conjunctions_go_with_the_next_conjunct_and_modifiers_of_verbs_are_oblique() {
        check(
            "eat/VERB/0/root fish/NOUN/1/dobj and/CONJ/2/cc rice/NOUN/2/conj at/ADP/6/case home/NOUN/1/nmod",
            "eat/VERB/0/root fish/NOUN/1/obj and/CCONJ/4/cc rice/NOUN/2/conj at/ADP/6/case home/NOUN/1/obl",
        );
    }

    #[test]
    fn chinese_noun_phrases() {
        check(
            "三/NUM/2/nummod 个/NOUN/8/nmod 我/PRON/8/det 的/PART/3/case:dec 新/ADJ/8/acl:relcl 的/PART/5/acl:relcl
             图书/NOUN/8/case:suff 馆/PART/0/root 里/ADP/8/acl",
            "三/NUM/2/nummod 个/NOUN/8/clf 我/PRON/8/nmod 的/PART/3/case 新/ADJ/8/amod 的/PART/5/mark:rel
             图书/NOUN/8/compound 馆/NOUN/0/root 里/ADP/8/case:loc",
        );
    }

    #[test]
    fn chinese_clauses() {
        check(
            "猫/NOUN/4/nsubj 把/VERB/4/aux:caus 鱼/NOUN/4/dobj 吃/VERB/10/acl 了/PART/4/case:aspect ，/PUNCT/10/punct
             就/ADV/10/mark 被/VERB/10/auxpass 狗/NOUN/10/nsubj 追/VERB/0/root",
            "猫/NOUN/4/nsubj 把/ADP/3/case 鱼/NOUN/4/obl:patient 吃/VERB/10/advcl 了/AUX/4/aux ，/PUNCT/4/punct
             就/ADV/10/advmod 被/AUX/10/aux:pass 狗/NOUN/10/obl:agent 追/VERB/0/root",
        );
    }

    #[test]
    fn chinese_names_and_appositions_have_their_heads_first() {
        check(
            "画家/NOUN/4/appos 安/PROPN/4/nmod ·/PUNCT/4/punct 李/PROPN/5/nsubj 来/VERB/0/root",
            "画家/NOUN/5/nsubj 安/PROPN/1/appos ·/PUNCT/4/punct 李/PROPN/2/flat:name 来/VERB/0/root",
        );
    }
}
