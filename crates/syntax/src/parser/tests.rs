//! The parser from examples to trees, on made-up vectors.

use birole_learn::{BatchSchedule, Trainer};
use birole_record::{Language, Side};
use half::f16;
use rand::Rng;

use super::*;
use crate::testing::annotated;

/// Each word has its own random vector.
fn sentence(lang: Language, words: Vec<String>) -> Sentence {
    let vectors = words.iter().flat_map(|word| {
        let mut random = Random::seed_from_u64(word.chars().fold(0, |seed, letter| 31 * seed + u64::from(letter)));
        [(); 32].map(|()| f16::from_f32(random.random()))
    });
    Sentence::from_vectors(lang, words.clone(), vectors.collect())
}

fn gold(lang: Language, tokens: &str, tags: &str, phrases: &[(&str, usize, usize)]) -> (Sentence, Side) {
    let mut side = annotated(tokens);
    let phrases =
        phrases.iter().map(|&(label, start, end)| Phrase { label: label.into(), tokens: TokenRange::new(start, end) });
    let tree = Tree::Phrases { tags: tags.split(' ').map(String::from).collect(), phrases: phrases.collect() };
    side.trees.extend((!tags.is_empty()).then_some(tree));
    (sentence(lang, side.tokens.iter().map(|token| token.text.clone()).collect()), side)
}

fn corpus() -> [(Sentence, Side); 4] {
    [
        gold(Language::Chinese, "猫/NOUN/2/nsubj 吃/VERB/0/root 了/AUX/2/aux 鱼/NOUN/2/obj", "", &[]),
        gold(
            Language::English,
            "the/DET/2/det cat/NOUN/3/nsubj wants/VERB/0/root to/PART/5/mark eat/VERB/3/xcomp",
            "DT NN VBZ TO VB",
            &[("S", 0, 5), ("NP", 0, 2), ("VP", 2, 5), ("S", 3, 5), ("VP", 3, 5), ("VP", 4, 5)],
        ),
        gold(Language::English, "eat/VERB/0/root", "VB", &[("S", 0, 1), ("VP", 0, 1)]),
        // The first sentence again, as another convention has it.
        gold(Language::Chinese, "猫/NOUN/2/nsubj 吃/VERB/0/root 了/PART/4/case 鱼/NOUN/2/obj", "", &[]),
    ]
}

fn examples(corpus: &[(Sentence, Side)]) -> Vec<Example<'_>> {
    let conventions = [Convention::Current, Convention::Current, Convention::Current, Convention::Old];
    corpus
        .iter()
        .zip(conventions)
        .map(|((sentence, side), convention)| Example { sentence, side, convention })
        .collect()
}

#[test]
fn it_learns_a_few_sentences_by_heart_in_the_current_convention() {
    let corpus = corpus();
    let examples = examples(&corpus);
    let parser = Parser::new(&examples);
    let schedule = BatchSchedule::new(&parser, &examples, vec![vec![0, 1, 2, 3]; 60], 2e-3);
    let mut trainer = Trainer::new(parser);
    while trainer.step(&schedule).is_some() {}

    let parses = trainer.finish().parse(&[&corpus[0].0, &corpus[1].0, &corpus[2].0], 3);
    for (parses, (_, side)) in parses.iter().zip(&corpus) {
        let dependencies = Tree::Dependencies {
            tags: side.tokens.iter().filter_map(|token| token.upos.clone()).collect(),
            heads: side.tokens.iter().map(|token| token.head).collect(),
            relations: side.tokens.iter().filter_map(|token| token.deprel.clone()).collect(),
        };
        assert_eq!((&parses.dependencies[0], parses.phrases.first()), (&dependencies, side.trees.first()));
    }
    let counts = parses.iter().map(|parses| [parses.phrases.len(), parses.dependencies.len()]);
    assert_eq!(Vec::from_iter(counts), [[0, 3], [3, 3], [1, 1]]);
}

#[test]
fn a_sentence_too_long_or_empty_fails_alone() {
    let sentences = [MAX_WORDS + 1, MAX_WORDS, 0].map(|words| sentence(Language::English, vec!["cat".into(); words]));
    let parses = Parser::new(&examples(&corpus())).parse(&sentences.each_ref(), 2);
    let counts = parses.iter().map(|parses| [parses.phrases.len(), parses.dependencies.len()]);
    assert_eq!(Vec::from_iter(counts), [[0, 0], [2, 2], [0, 0]]);
}

#[test]
fn a_parser_that_saw_no_phrases_gives_none() {
    let corpus = corpus();
    let parses = Parser::new(&examples(&corpus[..1])).parse(&[&corpus[1].0], 1);
    assert_eq!([parses[0].phrases.len(), parses[0].dependencies.len()], [0, 1]);
}
