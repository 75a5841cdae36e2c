use super::*;

fn aligned(pairs: &[[String; 2]], symmetry: Symmetry) -> StatisticalAligner {
    let words = |text: &String| text.split_whitespace().map(String::from).collect::<Vec<_>>();
    let pairs: Vec<_> = pairs.iter().map(|pair| pair.each_ref().map(words)).collect();
    StatisticalAligner::align_corpus(&pairs.iter().map(|[a, b]| [&a[..], &b[..]]).collect::<Vec<_>>(), symmetry)
}

/// Sentences whose verb comes last in the source and second in the target.
fn verb_last() -> Vec<[String; 2]> {
    let nouns = [("猫", "cats"), ("狗", "dogs"), ("鸟", "birds"), ("鱼", "fish"), ("马", "horses")];
    let verbs = [("追", "chase"), ("看", "watch"), ("怕", "fear")];
    let mut pairs = Vec::new();
    for (subject, object) in nouns.iter().flat_map(|a| nouns.iter().filter(move |b| a != *b).map(move |b| (a, b))) {
        pairs.extend(verbs.map(|verb| {
            [format!("{} {} {} 。", subject.0, object.0, verb.0), format!("{} {} {} .", subject.1, verb.1, object.1)]
        }));
    }
    pairs
}

const VERB_LAST: [WordLink; 4] = [(0, 0), (1, 2), (2, 1), (3, 3)];

#[test]
fn words_are_linked_by_what_they_occur_with_and_not_by_their_order() {
    let pairs = verb_last();
    for symmetry in [Symmetry::Intersect, Symmetry::GrowDiagFinalAnd] {
        let aligner = aligned(&pairs, symmetry);
        (0..pairs.len()).for_each(|pair| assert_eq!(aligner.links(pair), VERB_LAST));
        let alignment = aligner.alignment(7);
        assert!(alignment.strength(2, 1) > 0.9 && alignment.strength(1, 1) < 0.1);
    }
}

#[test]
fn a_new_word_is_known_by_its_stem_or_its_characters() {
    let mut pairs = verb_last();
    pairs.push(["马匹 小鸟 追赶 。".into(), "Bird chased Horse .".into()]);
    // By the order of all the other pairs, "Bird" would go with 马匹.
    let links = aligned(&pairs, Symmetry::Intersect).links(pairs.len() - 1);
    assert!(links.contains(&(1, 0)) && !links.contains(&(0, 0)), "{links:?}");
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| aligned(&verb_last(), Symmetry::GrowDiagFinalAnd))
    };
    assert_eq!(on(1), on(5));
}

#[test]
fn empty_and_very_long_sides_keep_their_places() {
    let numbers = (0..700).map(|number| format!("{number} ")).collect::<String>();
    let mut pairs = vec![["".into(), "".into()], ["猫".into(), "".into()], ["猫".into(), "word ".repeat(3000)]];
    pairs.push([numbers.clone(), numbers]);
    pairs.extend(verb_last());
    let aligner = aligned(&pairs, Symmetry::GrowDiagFinalAnd);
    assert_eq!([0, 1].map(|pair| aligner.alignment(pair).links().len()), [0, 0]);
    assert!((0..3000).all(|word| (0.0..=1.0).contains(&aligner.alignment(2).strength(0, word))));
    assert_eq!(aligner.links(3), (0..700).map(|word| (word, word)).collect::<Vec<_>>());
    assert!(aligner.alignment(3).strength(699, 699) > 0.9);
    assert_eq!(aligner.links(4), VERB_LAST);
    assert!(aligned(&[], Symmetry::Intersect).passages.is_empty());
}

#[test]
fn growing_takes_neighbours_with_a_new_word_and_then_links_of_two() {
    // 1-2 touches 1-1, and 2-3 touches 1-2. 0-1 has no new word, 0-7 touches nothing, and 5-5 has two new words.
    let forward = [[0, 0], [1, 1], [1, 2], [0, 7]].into();
    let backward = [[0, 0], [1, 1], [0, 1], [2, 3], [5, 5]].into();
    let join = |name: &str| name.parse::<Symmetry>().unwrap().join(&forward, &backward);
    assert_eq!(join("intersect"), [[0, 0], [1, 1]].into());
    assert_eq!(join("grow-diag-final-and"), [[0, 0], [1, 1], [1, 2], [2, 3], [5, 5]].into());
    assert!("union".parse::<Symmetry>().is_err());
}
