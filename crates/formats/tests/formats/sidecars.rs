//! Tree and link files beside the records.

use birole_formats::Which;

use super::*;

fn input(folder: &Folder, text: &str, tokenized: bool) -> Records {
    read(&folder.file("a.txt", text), None, &ReadOptions { tokenized, ..Default::default() }).unwrap()
}

fn results(records: Records) -> Vec<Result<Record, String>> {
    records.map(|entry| entry.map(|entry| entry.record).map_err(|error| error.to_string())).collect()
}

fn with_trees(text: &str, tokenized: bool, trees: &str) -> Vec<Result<Record, String>> {
    let folder = Folder::new();
    results(input(&folder, text, tokenized).with_trees(Which::Source, &folder.file("a.trees", trees)).unwrap())
}

fn with_links(text: &str, tokenized: bool, links: &str) -> Vec<Result<Record, String>> {
    let folder = Folder::new();
    match input(&folder, text, tokenized).with_links(&folder.file("a.links", links)) {
        Ok(records) => results(records),
        Err(error) => vec![Err(error.to_string())],
    }
}

#[track_caller]
fn assert_fails(result: &Result<Record, String>, parts: &[&str]) {
    let message = result.as_ref().unwrap_err();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_raw_side_takes_the_trees_words_as_its_text_spells_them() {
    let tree = r"(S (X ``) (X 𠮷) (X ca) (X n't) (X '') (X -LRB-) (X 1\/2) (X ...) (X -RRB-))";
    let side = with_trees(" “𠮷  can’t\" (1/2…)", false, tree).remove(0).unwrap().source;
    let words: Vec<_> = side.tokens.iter().map(|token| token.chars.slice(&side.text)).collect();
    assert_eq!(words, ["“", "𠮷", "ca", "n’t", "\"", "(", "1/2", "…", ")"]);
    assert!(side.tokens.iter().map(|token| &token.text).eq(words) && side.trees.len() == 1);
}

#[test]
fn words_that_meet_in_the_shape_of_an_escape_are_found() {
    let read = with_trees(r"a\/&amp;", false, r"(S (X a\) (X /) (X &) (X amp;))");
    assert_eq!(read[0].as_ref().unwrap().source.tokens.len(), 4);
}

#[test]
fn predicates_given_by_characters_move_onto_the_trees_tokens() {
    let folder = Folder::new();
    let records =
        folder.read("a.jsonl", r#"{"source": {"text": "We ran", "frames": [{"predicate": {"chars": [3, 6]}}]}}"#);
    let read = all(records.unwrap().with_trees(Which::Source, &folder.file("t", "(S (X We) (X ran))")).unwrap());
    assert_eq!(read[0].source.frames[0].predicate.tokens.indices(), 1..2);
}

#[test]
fn a_tree_that_does_not_fit_shows_both_sides_and_shifts_nothing() {
    for tokenized in [false, true] {
        let read = with_trees("a\nb c\nd e\nf\n", tokenized, "(X a)\n(S (X b) (X x))\n(X d)\n(X f)\n");
        assert_fails(&read[1], &["a.trees:2: ", "sentence 2", r#"word 2 it has "x" where the text has "c""#]);
        assert_fails(&read[2], &["a.trees:3: ", r#"nothing more where the text has "e""#]);
        assert!(read.len() == 4 && read[3].is_ok());
    }
}

#[test]
fn a_blank_line_may_have_a_failed_parse_or_none() {
    for (trees, expected) in [
        ("(X a)\n(())\n(X b)\n(X c)\n(())\n", [1, 0, 1, 1, 0]),
        ("(X a)\n(X b)\n(X c)\n", [1, 0, 1, 1, 0]),
        ("(X a)\n(())\n(X c)\n", [1, 0, 0, 1, 0]),
        ("(X a)\n(())\n(())\n(X c)\n(())\n", [1, 0, 0, 1, 0]),
    ] {
        let read = with_trees("a\n\nb\nc\n\n", false, trees).into_iter();
        assert_eq!(read.map(|record| record.unwrap().source.trees.len()).collect::<Vec<_>>(), expected, "{trees}");
    }
}

#[test]
fn unequal_counts_give_both() {
    assert_fails(&with_trees("a\nb\nc\n", false, "(X a)\n")[1], &["trees for 1 sentences and the input has 3"]);
    assert_fails(&with_trees("a\n", false, "(X a)\n(())\n")[1], &["trees for 2 sentences and the input has 1"]);
    assert_fails(&with_links("a ||| b\nc ||| d\n", true, "0-0\n")[0], &["links for 1 sentences and the input has 2"]);
}

#[test]
fn several_files_add_up_and_links_count_the_trees_tokens() {
    let folder = Folder::new();
    let records = input(&folder, "猫跑 ||| Cats run.\n", false).with_links(&folder.file("links", "1-1 0p0\n")).unwrap();
    let chinese = "1\t猫\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\t跑\t_\tVERB\t_\t_\t0\troot\t_\t_\n";
    let english = folder.file("en", "(S (X Cats) (X run) (. .))\n(NP (X Cats) (X run) (. .))\n\n");
    let records = records.with_trees(Which::Source, &folder.file("zh", chinese)).unwrap();
    let read = all(records.with_trees(Which::Target, &english).unwrap().with_trees(Which::Target, &english).unwrap());
    assert_eq!(read[0].sides().map(|side| (side.tokens.len(), side.trees.len())).collect::<Vec<_>>(), [(2, 1), (3, 4)]);
    assert_eq!(read[0].word_links, Some(vec![(0, 0), (1, 1)]));
}

#[test]
fn links_must_fit_the_tokens() {
    let read = with_links("a ||| b\nc d ||| e\n", true, "\n0-1\n");
    assert_eq!(read[0].as_ref().unwrap().word_links, Some(Vec::new()));
    assert_fails(&read[1], &["a.links:2: the link 0-1", "sentence 2", "source has 2 tokens and target 1"]);
    assert_fails(&with_links("a ||| b\n", false, "0-0\n")[0], &["`tokenized`"]);
    assert_fails(&with_links("a\n", true, "0-0\n")[0], &["no target"]);
}

#[test]
fn giza_files_are_read_in_either_direction_and_checked_by_their_words() {
    let forward = "# Sentence pair (1)\nthe cat ran\nNULL ({ 1 }) 猫 ({ 2 }) 跑 ({ 3 }) \n";
    let backward = "# Sentence pair (1)\n猫 跑\nNULL ({ }) the ({ }) cat ({ 1 }) ran ({ 2 })\n";
    for (file, tokenized) in [(forward, true), (backward, true), (backward, false)] {
        let record = with_links("猫 跑 ||| The cat ran\n", tokenized, file).remove(0).unwrap();
        assert_eq!(record.word_links, Some(vec![(0, 1), (1, 2)]));
    }
    let file = [forward, "# Sentence pair (2)\ncut short\n", &forward.replace('3', "4"), forward].concat();
    let read = with_links(&("猫 跑 ||| A cat ran\n".repeat(3) + "猫 跑 ||| The cat ran\n"), true, &file);
    assert_fails(&read[0], &["a.links:1: ", "target of sentence 1", r#""the cat ran" where the text has "A cat ran""#]);
    assert_fails(&read[1], &["a.links:4: ", "all three"]);
    assert_fails(&read[2], &["a.links:8: ", "word 4 of the 3"]);
    assert!(read[3].is_ok());
}
