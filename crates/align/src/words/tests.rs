//! The aligner on made-up vectors: a subword is a letter, and each letter has a dimension of its own.

use birole_record::WordLink;

use super::*;

const WIDTH: usize = 28;

struct MadeUp {
    lang: &'static str,
    words: Vec<String>,
    word_of: Vec<usize>,
    layers: Vec<Matrix>,
}

impl MadeUp {
    /// All punctuation shares one dimension, and the last one tells the language, loudly.
    fn new(lang: &'static str, text: &str) -> Self {
        let words: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
        let word_of: Vec<_> = words.iter().enumerate().flat_map(|(at, word)| vec![at; word.len()]).collect();
        let mut vectors = Matrix::zeros(word_of.len(), WIDTH);
        for (row, letter) in words.concat().bytes().enumerate() {
            let dimension = if letter.is_ascii_lowercase() { usize::from(letter - b'a') } else { 26 };
            vectors.row_mut(row)[dimension] = 1.0;
            vectors.row_mut(row)[WIDTH - 1] = if lang == "zh" { 5.0 } else { -5.0 } + (row % 2) as f32;
        }
        Self { lang, words, word_of, layers: vec![vectors; 3] }
    }

    fn subwords(&self) -> Subwords<'_> {
        Subwords { lang: self.lang, words: &self.words, word_of: &self.word_of, layers: &self.layers }
    }
}

fn align(source: &MadeUp, target: &MadeUp) -> Alignment {
    let sides = ["zh", "en"].map(|lang| MadeUp::new(lang, "abcdefghijklmnopqrstuvwxyz ."));
    WordAligner::fit(sides.iter().map(MadeUp::subwords)).align(&source.subwords(), &target.subwords())
}

/// The links, checked to be the same with the sides swapped.
fn links(zh: &str, en: &str) -> Vec<WordLink> {
    let (zh, en) = (MadeUp::new("zh", zh), MadeUp::new("en", en));
    let mut swapped: Vec<_> = align(&en, &zh).links().iter().map(|&(j, i)| (i, j)).collect();
    swapped.sort_unstable();
    assert_eq!(align(&zh, &en).links(), swapped);
    swapped
}

#[test]
fn words_are_linked_across_a_change_of_order() {
    assert_eq!(links("a b c d .", "d a c b ."), [(0, 1), (1, 3), (2, 2), (3, 0), (4, 4)]);
    assert_eq!(links("a", "a"), [(0, 0)]);
}

#[test]
fn a_compound_is_linked_to_each_of_its_parts() {
    assert_eq!(links("ab c d", "c a b d"), [(0, 1), (0, 2), (1, 0), (2, 3)]);
}

#[test]
fn a_word_with_no_counterpart_stays_unlinked() {
    assert_eq!(links("a b c d e f", "a b c x d e f"), [(0, 0), (1, 1), (2, 2), (3, 4), (4, 5), (5, 6)]);
}

#[test]
fn copies_of_a_word_follow_their_neighbours() {
    // The two clauses trade places, so the diagonal alone would cross the links of `x`.
    let (first, second) = ("a b c d e x f g h i j ", "k l m n o x p q r s t ");
    let links = links(&[first, second].concat(), &[second, first].concat());
    assert_eq!(links, (0..22).map(|i| (i, (i + 11) % 22)).collect::<Vec<_>>());
}

#[test]
fn a_repeated_sentence_is_linked_in_order() {
    let text = "a b c d e f g h i j k l m n o p q r s t u v w x y z . ".repeat(3);
    assert_eq!(links(&text, &text), (0..81).map(|i| (i, i)).collect::<Vec<_>>());
}

#[test]
fn an_empty_side_has_no_links() {
    assert_eq!(links("", "a b"), []);
    assert_eq!(links("", ""), []);
}

#[test]
fn a_language_that_was_not_fitted_is_aligned() {
    let alignment = align(&MadeUp::new("de", "a b c d e f g h"), &MadeUp::new("en", "h g f e d c b a"));
    assert_eq!(alignment.links(), (0..8).map(|i| (i, 7 - i)).collect::<Vec<_>>());
}

#[test]
fn strengths_are_probabilities_even_when_all_words_are_alike() {
    let alignment = align(&MadeUp::new("zh", &"a ".repeat(300)), &MadeUp::new("en", "a aa"));
    assert!(alignment.strengths.data().iter().all(|strength| (0.0..=1.0).contains(strength)));
}
