use birole_learn::Random;
use birole_record::{Alias, Argument, Frame, Language, Phrase, Roleset};
use rand::{Rng, SeedableRng};

use super::{prune::PrunedCandidates, shape::Shape, *};

fn strings(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

/// Each word is `form/tag/head/relation`, with heads counted from 1.
fn dependencies(text: &str) -> (Vec<String>, Tree) {
    let column = |at| text.split(' ').map(|word| word.split('/').nth(at).unwrap().to_string()).collect::<Vec<_>>();
    let heads = column(2).iter().map(|head| head.parse::<usize>().unwrap().checked_sub(1)).collect();
    (column(0), Tree::Dependencies { tags: column(1), heads, relations: column(3) })
}

fn phrases(tags: &str, phrases: &[(&str, usize, usize)]) -> Tree {
    let phrase =
        |&(label, start, end): &(&str, _, _)| Phrase { label: label.into(), tokens: TokenRange::new(start, end) };
    Tree::Phrases { tags: strings(tags), phrases: phrases.iter().map(phrase).collect() }
}

fn at(token: usize) -> TokenRange {
    TokenRange::new(token, token + 1)
}

fn pruned(lang: Language, words: &[String], tree: &Tree, predicate: TokenRange) -> Vec<String> {
    let pruned = PrunedCandidates::new(&Shape::new(lang, words, tree).unwrap(), predicate).unwrap();
    pruned.constituents.iter().map(|constituent| words[constituent.tokens.indices()].join(" ")).collect()
}

#[test]
fn english_pruning_joins_and_splits_noun_and_preposition() {
    let (words, tags) = (strings("She ate rice with beans ."), "PRP VBD NN IN NNS .");
    let (top, bottom) = ([("S", 0, 6), ("NP", 0, 1), ("VP", 1, 5)], [("NP", 2, 3), ("PP", 3, 5), ("NP", 4, 5)]);
    let apart = pruned(Language::English, &words, &phrases(tags, &[top, bottom].concat()), at(1));
    assert_eq!(apart, ["She", "rice", "rice with beans", "with", "with beans", "beans"]);
    let together =
        pruned(Language::English, &words, &phrases(tags, &[&top[..], &[("NP", 2, 5)], &bottom].concat()), at(1));
    assert_eq!(together, ["She", "rice", "rice with beans", "with beans"]);
}

#[test]
fn chinese_pruning_skips_other_conjuncts() {
    let tree = phrases(
        "PN VV NN CC VV",
        &[("IP", 0, 5), ("NP", 0, 1), ("VP", 1, 5), ("VP", 1, 3), ("NP", 2, 3), ("VP", 4, 5)],
    );
    assert_eq!(pruned(Language::Chinese, &strings("他 买 书 并 离开"), &tree, at(1)), ["他", "书", "并"]);
}

#[test]
fn dependency_pruning_reaches_what_is_no_subtree() {
    let cases = [
        (
            Language::English,
            "the/DET/2/det dog/NOUN/0/root that/PRON/4/nsubj barked/VERB/2/acl:relcl",
            at(3),
            "the dog",
        ),
        (Language::English, "It/PRON/4/nsubj is/AUX/4/cop a/DET/4/det cat/NOUN/0/root ./PUNCT/4/punct", at(1), "a cat"),
        (Language::English, "want/VERB/0/root him/PRON/1/obj to/PART/4/mark go/VERB/1/xcomp", at(0), "him to go"),
        (Language::Chinese, "让/VERB/0/root 猫/NOUN/3/nsubj 吃/VERB/1/ccomp 鱼/NOUN/3/obj", at(0), "吃 鱼"),
        (Language::Chinese, "读/VERB/0/root 《/PUNCT/3/punct 诗/NOUN/1/obj 》/PUNCT/3/punct", at(0), "《 诗 》"),
        (Language::Chinese, "位/VERB/0/root 于/ADP/3/case 山/NOUN/1/obl 上/ADP/3/case", TokenRange::new(0, 2), "山 上"),
    ];
    for (lang, text, predicate, span) in cases {
        let (words, tree) = dependencies(text);
        assert!(pruned(lang, &words, &tree, predicate).contains(&span.into()), "{span}");
    }
}

/// A sentence with both kinds of tree, in a role set that is not PropBank's.
fn chase(chaser: &str, chased: &str) -> (Vec<String>, [Tree; 2], Side) {
    let (words, tree) =
        dependencies(&format!("{chaser}/NOUN/2/nsubj chased/VERB/0/root {chased}/NOUN/2/obj so/ADV/2/advmod"));
    let mut side = Side::tokenized(words.join(" "));
    let mut frame = Frame::new(side.span(at(1)).unwrap());
    frame.roleset = Some("chase.01".into());
    frame.arguments = [("Agent", 0), ("Theme", 2)]
        .map(|(role, token)| Argument::new(role.parse().unwrap(), side.span(at(token)).unwrap()))
        .to_vec();
    side.frames.push(frame);
    (words, [tree, phrases("NNS VBD NNS RB", &[("S", 0, 4), ("NP", 0, 1), ("VP", 1, 4), ("NP", 2, 3)])], side)
}

fn trained() -> (TreeLabellers, Lexicon) {
    let aliases = vec![Alias { lemma: "chase".into(), pos: 'v' }];
    let lexicon =
        Lexicon::from(vec![Roleset { id: "chase.01".into(), meaning: String::new(), aliases, roles: Vec::new() }]);
    let sentences = [chase("dogs", "cats"), chase("cats", "mice"), chase("owls", "dogs")];
    let examples = sentences.each_ref().map(|(words, trees, side)| TreeExample {
        lang: Language::English,
        words,
        trees,
        side,
        marked: Predicates::All,
    });
    (TreeLabellers::train(&examples, &lexicon), lexicon)
}

#[test]
fn each_learner_labels_new_words_on_each_kind_of_tree() {
    let ((labellers, lexicon), (words, trees, side)) = (trained(), chase("foxes", "hens"));
    for tree in &trees {
        for proposals in labellers.propose(Language::English, &words, tree, &[at(1)], &Learner::ALL, &lexicon).unwrap()
        {
            let likely = proposals[0].iter().filter(|candidate| candidate.score > 0.5);
            let likely: Vec<_> = likely.map(|candidate| (candidate.role.as_str(), candidate.tokens)).collect();
            assert_eq!(likely, [("Agent", at(0)), ("Theme", at(2))]);
        }
        assert_eq!(
            labellers.find_predicates(Language::English, &words, tree, Predicates::Verbs, &lexicon).unwrap(),
            [at(1)]
        );
        let predicates = labellers.rolesets(&words, tree, &[at(1), at(0)], &lexicon).unwrap();
        assert_eq!(Vec::from_iter(predicates.iter().map(|found| found.roleset.as_deref())), [Some("chase.01"), None]);
        assert_eq!(labellers.propose(Language::Chinese, &words, tree, &[at(1)], &Learner::ALL, &lexicon), None);
        let mut recall = PruningRecall::default();
        recall.add(Language::English, &words, tree, &side.frames);
        assert_eq!(recall, PruningRecall { found: 2, gold: 2, candidates: recall.candidates, predicates: 1 });
    }
}

#[test]
fn any_tree_is_refused_or_gives_spans_beside_the_predicate() {
    let (labellers, lexicon) = trained();
    let random = &mut Random::seed_from_u64(0);
    let mut accepted = 0;
    for case in 0..6000 {
        let length: usize = random.random_range(1..8);
        let mut draw = |names: &str| {
            let names = strings(names);
            (0..length).map(|_| names[random.random_range(0..names.len())].clone()).collect::<Vec<_>>()
        };
        let (words, tags) = (draw("chased \" ( ) 《 》 被 a "), draw("VERB PUNCT PUNCT NN VBN : "));
        let (relations, labels) = (draw("nsubj obj punct cop acl ccomp advmod nmod case :"), draw("S NP PP VP PRN"));
        let tree = if case % 2 == 0 {
            let heads = (0..length).map(|_| random.random_range(0..length + 2).checked_sub(1)).collect();
            Tree::Dependencies { tags, heads, relations }
        } else {
            let mut tokens =
                || TokenRange::new(random.random_range(0..length.div_ceil(2)), random.random_range(1..length + 2));
            let mut phrases: Vec<_> =
                labels.into_iter().take(3).map(|label| Phrase { label, tokens: tokens() }).collect();
            phrases.sort_by_key(|phrase| (phrase.tokens.start, std::cmp::Reverse(phrase.tokens.end)));
            Tree::Phrases { tags, phrases }
        };
        let predicate = TokenRange::new(0, random.random_range(1..3)).shifted(random.random_range(0..length));
        labellers.find_predicates(Language::English, &words, &tree, Predicates::All, &lexicon);
        labellers.rolesets(&words, &tree, &[predicate], &lexicon);
        for lang in [Language::English, Language::Chinese] {
            let Some(parse) = Parse::new(lang, &words, &tree) else { continue };
            let Some(context) = arguments::context(&parse, predicate, &Vocabulary::default(), &lexicon) else {
                continue;
            };
            accepted += 1;
            for constituent in &context.pruned.constituents {
                context.add_classifying(constituent, &mut context.identifying(constituent));
                let tokens = constituent.tokens;
                assert!(!tokens.is_empty() && tokens.end <= length && !tokens.overlaps(predicate), "{tree:?}");
            }
        }
    }
    assert!((1000..11_000).contains(&accepted));
}
