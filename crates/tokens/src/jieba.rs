//! jieba's dictionary, read where it lies in the binary. Loading its 349,000 words into jieba would take longer than all
//! the rest of a small model's start, and more memory.

use std::sync::LazyLock;

use fst::raw::{Fst, Output};
use jieba_rs::Jieba;

/// The sum of all the words' counts.
const TOTAL: usize = 60_101_964;

/// Each word with its place among the [`ENTRIES`]. The example `index_jieba` writes both.
static WORDS: LazyLock<Fst<&[u8]>> =
    LazyLock::new(|| Fst::new(&include_bytes!("jieba/words.fst")[..]).expect("the file is an index"));
/// Counts and tags.
static ENTRIES: LazyLock<Vec<(usize, &str)>> = LazyLock::new(|| {
    let entries = include_str!("jieba/entries.txt").lines().filter_map(|line| line.split_once(' '));
    entries.map(|(count, tag)| (count.parse().unwrap_or(1), tag)).collect()
});

/// jieba with just the words that occur in `text`. It cuts and tags any part of that as it would with them all.
pub(crate) fn for_text(text: &str) -> Jieba {
    let (mut jieba, mut rest) = (Jieba::empty(), TOTAL);
    for (start, _) in text.char_indices() {
        let (mut node, mut output) = (WORDS.root(), Output::zero());
        for (at, byte) in text.bytes().enumerate().skip(start) {
            let Some(step) = node.find_input(byte).map(|nth| node.transition(nth)) else { break };
            (node, output) = (WORDS.node(step.addr), output.cat(step.out));
            if node.is_final() && !jieba.has_word(&text[start..=at]) {
                let (count, tag) = ENTRIES[output.cat(node.final_output()).value() as usize];
                rest -= jieba.add_word(&text[start..=at], Some(count), Some(tag));
            }
        }
    }
    // A word's probability is its share of all counts, so a word that is never looked for stands for the others.
    jieba.add_word("\n\n", Some(rest), None);
    jieba
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_and_tagged_as_with_the_whole_dictionary() {
        let whole = Jieba::new();
        let lines = include_str!("../../train/src/rehearsal.txt").lines().filter(|line| !line.is_ascii());
        for text in lines.chain(["", "做B超的Ａ０□，随著名单", "𠮷野家的γ射线"]) {
            let ours = for_text(text);
            assert!([false, true].iter().all(|&guess| ours.tag(text, guess) == whole.tag(text, guess)), "{text}");
        }
    }
}
