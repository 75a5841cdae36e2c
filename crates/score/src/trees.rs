//! How good a parse is: labelled brackets as `evalb` counts them, and attachments as the CoNLL 2018 shared task does.

use std::ops::AddAssign;

use birole_record::{Phrase, Token, Tree};

use crate::{Accuracy, Counts};

/// The tags of the words that `evalb` deletes, with Collins's parameters.
const PUNCTUATION: [&str; 5] = [",", ":", "``", "''", "."];

/// Compares labelled brackets over the same words. Punctuation is left out by the gold's tags, and `PRT` is `ADVP`.
///
/// A failed parse misses every bracket, where `evalb` would skip the sentence. A dependency tree has no brackets.
pub fn count_brackets(gold: &Tree, system: Option<&Tree>) -> Counts {
    let Tree::Phrases { tags, phrases: gold } = gold else { return Counts::default() };
    let system = if let Some(Tree::Phrases { phrases, .. }) = system { &phrases[..] } else { &[] };
    let kept: Vec<usize> = (0..tags.len()).filter(|&word| !PUNCTUATION.contains(&tags[word].as_str())).collect();
    Counts::of_items(brackets(gold, &kept), brackets(system, &kept))
}

fn brackets<'a>(phrases: &'a [Phrase], kept: &[usize]) -> Vec<(usize, usize, &'a str)> {
    let brackets = phrases.iter().filter_map(|Phrase { label, tokens }| {
        let [start, end] = [tokens.start, tokens.end].map(|edge| kept.partition_point(|&word| word < edge));
        (start < end).then_some((start, end, if label == "PRT" { "ADVP" } else { label }))
    });
    brackets.collect()
}

/// How many words are attached rightly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Attachments {
    /// With the right head: UAS.
    pub unlabelled: Accuracy,
    /// With the right head and relation: LAS.
    pub labelled: Accuracy,
}

impl AddAssign for Attachments {
    fn add_assign(&mut self, other: Self) {
        self.unlabelled += other.unlabelled;
        self.labelled += other.labelled;
    }
}

/// Compares each gold token that has a relation, punctuation too, without subtypes. A failed parse has all wrong.
pub fn count_attachments(gold: &[Token], system: Option<&Tree>) -> Attachments {
    let mut counts = Attachments::default();
    for (word, token) in gold.iter().enumerate() {
        let Some(right) = &token.deprel else { continue };
        let relation = match system {
            Some(Tree::Dependencies { heads, relations, .. }) if heads.get(word) == Some(&token.head) => {
                relations.get(word)
            }
            _ => None,
        };
        counts.unlabelled.count(relation.is_some());
        counts.labelled.count(relation.is_some_and(|relation| relation.split(':').next() == right.split(':').next()));
    }
    counts
}

#[cfg(test)]
mod tests {
    use birole_record::{Side, TokenRange};

    use super::*;

    fn names(names: &str) -> Vec<String> {
        names.split(' ').map(String::from).collect()
    }

    #[test]
    fn brackets_ignore_punctuation_and_count_each_label_of_a_chain() {
        let tree = |phrases: &[(&str, usize, usize)]| {
            let phrases = phrases
                .iter()
                .map(|&(label, start, end)| Phrase { label: label.into(), tokens: TokenRange::new(start, end) });
            Tree::Phrases { tags: names("VB RP ."), phrases: phrases.collect() }
        };
        let gold = tree(&[("S", 0, 3), ("VP", 0, 2), ("PRT", 1, 2)]);
        let system = tree(&[("VP", 0, 3), ("NP", 0, 1), ("ADVP", 1, 2), ("X", 2, 3)]);
        assert_eq!(count_brackets(&gold, Some(&system)), Counts { correct: 2, excess: 1, missed: 1 });
        assert_eq!(count_brackets(&gold, None), Counts { correct: 0, excess: 0, missed: 3 });
    }

    #[test]
    fn attachments_ignore_subtypes() {
        let mut gold = Side::tokenized("it was sold .").tokens;
        for (token, relation) in gold.iter_mut().zip(names("nsubj:pass aux:pass root punct")) {
            (token.head, token.deprel) = ((relation != "root").then_some(2), Some(relation));
        }
        let heads = vec![Some(2), Some(2), None, Some(1)];
        let system = Tree::Dependencies { tags: names("X X X X"), heads, relations: names("nsubj cop root punct") };
        let counts = count_attachments(&gold, Some(&system));
        assert_eq!([counts.unlabelled.percent(), counts.labelled.percent()], [75.0, 50.0]);
        assert_eq!(count_attachments(&gold, None).unlabelled, Accuracy { correct: 0, total: 4 });
    }
}
