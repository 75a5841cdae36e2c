//! The features of a word boundary in Chinese: the characters around a gap, and how jieba's dictionary and the training
//! text's vocabulary would cut them.

use jieba_rs::Jieba;

use crate::atoms::{Atom, Kind};
use crate::linear::Features;
use crate::vocabulary::Vocabulary;

/// The longest dictionary word that is looked for, in characters.
const LONGEST_WORD: usize = 5;
const COUNTS: [&str; LONGEST_WORD + 1] = ["0", "1", "2", "3", "4", "5"];

/// A word as jieba cuts it.
#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    tag: &'a str,
    start: usize,
    end: usize,
}

/// Calls `each` for each gap that may or may not be a boundary, with the index of the atom after it and its features.
pub fn gaps(atoms: &[Atom], vocabulary: &Vocabulary, mut each: impl FnMut(usize, Features)) {
    // One character stands for each atom, so that all positions below count atoms.
    let text: String = atoms.iter().map(stand_in).collect();
    let bytes: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
    let slice = |start: usize, end: usize| &text[bytes[start.min(atoms.len())]..bytes[end.min(atoms.len())]];
    let classes: Vec<&str> = atoms.iter().map(class).collect();
    let jieba = crate::jieba::for_text(&text);
    let [known, guessed] = [false, true].map(|guess| words(&jieba, &text, guess));
    let [ending, starting, crossing] = dictionary_matches(atoms.len(), |start, end| jieba.has_word(slice(start, end)));
    let seen = dictionary_matches(atoms.len(), |start, end| vocabulary.has_word(slice(start, end)));

    for at in (1..atoms.len()).filter(|&at| !atoms[at - 1].parts_from(&atoms[at])) {
        let near = |from: isize, to: isize| slice(at.saturating_add_signed(from), at.saturating_add_signed(to));
        let class = |by: isize| at.checked_add_signed(by).and_then(|at| classes.get(at)).map_or("", |class| class);
        let (left, right) = (near(-1, 0), near(0, 1));
        let mut features = Features::default();
        for (from, to) in [(-2, -1), (-1, 0), (0, 1), (1, 2), (-2, 0), (-1, 1), (0, 2), (-2, 1), (-1, 2)] {
            features.add(&[near(from, to)]);
        }
        features.add(&[class(-1), class(0)]);
        features.add(&[class(-2), class(-1), class(0), class(1)]);
        features.add(&[class(-2), left, class(0)]);
        features.add(&[class(-1), right, class(1)]);
        features.add(&[if left == right { "AA" } else { "" }, if near(-2, 0) == near(0, 2) { "ABAB" } else { "" }]);

        let [ends, starts, crosses] = [ending[at], starting[at], crossing[at]].map(|length| COUNTS[length]);
        features.add(&[crosses]);
        features.add(&[ends, starts, crosses]);
        features.add(&[ends, crosses, right]);
        features.add(&[starts, crosses, left]);

        // The dictionary lists phrases such as 很漂亮 and 看书 as words; the tags of their parts give them away.
        let parts = [slice(known[at - 1].start, at), slice(at, known[at].end)];
        let [first, second] = parts.map(|part| dictionary_tag(&jieba, part));
        let (verdict, tag) = if known[at].start == at { ("cut", "") } else { ("join", known[at].tag) };
        let size = COUNTS[(known[at].end - known[at - 1].start).min(LONGEST_WORD)];
        features.add(&[verdict, first, second]);
        features.add(&[verdict, first, second, size]);
        features.add(&[verdict, first, second, tag]);
        features.add(&[verdict, parts[0], second]);
        features.add(&[verdict, first, parts[1]]);
        features.add(&[verdict, first, size]);
        features.add(&[verdict, second, size]);

        for words in [&known, &guessed] {
            let (before, after) = (words[at - 1], words[at]);
            let verdict = if after.start == at { "cut" } else { "join" };
            let [back, ahead] = [at - before.start, after.end - at].map(|length| COUNTS[length.min(LONGEST_WORD)]);
            features.add(&[verdict]);
            features.add(&[verdict, back, ahead]);
            features.add(&[verdict, back, ahead, before.tag, after.tag]);
            features.add(&[verdict, back, ahead, ends, starts]);
            features.add(&[verdict, back, ahead, left]);
            features.add(&[verdict, back, ahead, right]);
            features.add(&[verdict, back, before.text]);
            features.add(&[verdict, ahead, after.text]);
            features.add(&[verdict, back, before.tag, slice(at, after.end)]);
            features.add(&[verdict, ahead, after.tag, slice(before.start, at)]);
        }

        // A model of format 1 has no vocabulary, and no weights for these.
        if !vocabulary.is_empty() {
            let whole = slice(known[at - 1].start, known[at].end);
            let [before, after, whole] = [parts[0], parts[1], whole].map(|text| vocabulary.describe(text));
            features.add(&[verdict, before, after, whole]);
            features.add(&[verdict, before, whole, size]);
            features.add(&[verdict, after, whole, size]);
            features.add(&[verdict, before, second, whole]);
            features.add(&[verdict, first, after, whole]);
            let [left, right, both] = [left, right, near(-1, 1)].map(|text| vocabulary.describe(text));
            features.add(&[left, right, both]);
            features.add(&[verdict, left, right, size]);
            let [seen_ending, seen_starting, seen_crossing] = seen.each_ref().map(|lengths| COUNTS[lengths[at]]);
            features.add(&[verdict, seen_ending, seen_starting, seen_crossing]);
            features.add(&[verdict, seen_ending, seen_crossing, right]);
            features.add(&[verdict, seen_starting, seen_crossing, left]);
        }
        each(at, features);
    }
}

/// Whether the atom at `at` is the dot between the parts of a foreign name, as in 马克·吐温, which is one word.
pub fn joins_a_name(atoms: &[Atom], at: usize) -> bool {
    let is_han = |at: usize| atoms.get(at).is_some_and(|atom| atom.kind == Kind::Han);
    at > 0 && atoms[at].form == "·" && is_han(at - 1) && is_han(at + 1) && !atoms[at].spaced && !atoms[at + 1].spaced
}

/// The character that stands for an atom in the features.
pub fn stand_in(atom: &Atom) -> char {
    match atom.kind {
        Kind::Han | Kind::Mark => atom.form.chars().next().unwrap_or('□'),
        Kind::Letters => 'Ａ',
        Kind::Number => '０',
        Kind::Whole => '□',
    }
}

fn class(atom: &Atom) -> &'static str {
    match atom.kind {
        Kind::Han if "〇零一二两三四五六七八九十百千万亿几".contains(&atom.form) => "numeral",
        Kind::Han if "我你您他她它".contains(&atom.form) => "pronoun",
        Kind::Han => "han",
        Kind::Letters => "letters",
        Kind::Number => "number",
        Kind::Mark | Kind::Whole => "mark",
    }
}

/// The word that holds each character; with `guess`, jieba also makes up words that its dictionary lacks.
fn words<'a>(jieba: &'a Jieba, text: &'a str, guess: bool) -> Vec<Word<'a>> {
    let words = jieba.tag(text, guess).into_iter();
    let words = words.map(|word| Word { text: word.word, tag: word.tag, start: word.start, end: word.end });
    words.flat_map(|word| std::iter::repeat_n(word, word.end - word.start)).collect()
}

/// The part of speech of a dictionary word; empty for other text.
fn dictionary_tag<'a>(jieba: &'a Jieba, text: &'a str) -> &'a str {
    match jieba.tag(text, false).as_slice() {
        [word] => word.tag,
        _ => "",
    }
}

/// For each gap, the length of the longest dictionary word that ends at it, that starts at it, and that crosses it.
fn dictionary_matches(length: usize, is_word: impl Fn(usize, usize) -> bool) -> [Vec<usize>; 3] {
    let [mut ending, mut starting, mut crossing] = [(); 3].map(|()| vec![0; length + 1]);
    for size in 2..=LONGEST_WORD {
        for end in (size..=length).filter(|&end| is_word(end - size, end)) {
            ending[end] = size;
            starting[end - size] = size;
            crossing[end - size + 1..end].fill(size);
        }
    }
    [ending, starting, crossing]
}
