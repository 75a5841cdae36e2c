//! The papers' systems through `birole label`: tree views, users' trees and links, and the path with no download.

use serde_json::json;

use crate::common::{Folder, frames, records};

const PAIR: (&str, &str) = ("a.txt", "法院驳回了上诉。 ||| The court rejected the appeal.");
const CHINESE_FRAME: &str = "驳回: [ARG0 法院] [ARG1 上诉]";
const ENGLISH_FRAME: &str = "rejected: [ARG0 The court] [ARG1 the appeal]";
const TREE: &str = "(ROOT (S (NP (DT The) (NN court)) (VP (VBD rejected) (NP (DT the) (NN appeal))) (. .)))\n";
/// Names no folder, so a run with it fails if it needs the encoder.
const NO_ENCODER: &str = "--encoder none";

/// One sentence, from `word tag head relation` for each word.
fn conllu(words: &str) -> String {
    let rows = words.split(", ").zip(1..).map(|(word, id)| {
        let cells: Vec<&str> = word.split(' ').collect();
        format!("{id}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n", cells[0], cells[1], cells[2], cells[3])
    });
    rows.collect::<String>() + "\n"
}

#[test]
fn every_mix_labels_raw_text() {
    let folder = Folder::with(&[PAIR]);
    for flags in ["winnow --trees 1", "maxent --merge zhuang --inference joint-hard", "span,maxent,winnow"] {
        let record = &records(&folder.run(&format!("label a.txt --views {flags}")))[0];
        assert_eq!(
            [frames(&record["source"]), frames(&record["target"])],
            [[CHINESE_FRAME], [ENGLISH_FRAME]],
            "{flags}"
        );
        assert_eq!(record["target"]["frames"][0]["roleset"], "reject.01");
        assert_eq!(record["pairs"][0]["links"].as_array().unwrap().len(), 2, "{flags}");
    }
}

#[test]
fn kept_trees_can_be_scored_and_serve_again_without_the_encoder() {
    let folder = Folder::with(&[("a.en", "The court rejected the appeal."), ("a.trees", TREE)]);
    folder.run("label a.en --views maxent --trees 3 --keep-trees -o parsed.jsonl");
    let parsed = std::fs::read_to_string(folder.path("parsed.jsonl")).unwrap();
    let trees = &records(&parsed)[0]["source"]["trees"];
    assert_eq!((trees.as_array().unwrap().len(), &trees[1]["heads"]), (3, &json!([1, 2, null, 4, 2, 2])));
    assert_eq!(folder.run(&format!("label parsed.jsonl --views maxent --trees 3 {NO_ENCODER}")), parsed);

    folder.run(&format!("label a.en --views maxent --source-trees a.trees -o gold.jsonl {NO_ENCODER}"));
    let scores = &records(&folder.run("eval gold.jsonl parsed.jsonl --trees --json"))[0];
    assert_eq!([&scores["f1"], &scores["pruning_recall_phrases"]], [100.0, 100.0]);
}

#[test]
fn two_conllu_files_need_no_encoder() {
    let chinese = conllu("法院 NOUN 2 nsubj, 驳回 VERB 0 root, 上诉 NOUN 2 obj");
    let english = conllu("The DET 2 det, court NOUN 3 nsubj, rejected VERB 0 root, the DET 5 det, appeal NOUN 3 obj");
    let folder = Folder::with(&[("zh.conllu", &chinese), ("en.conllu", &english), ("a.links", "0-1 1-2 2-4\n")]);
    let run =
        |flags| records(&folder.run(&format!("label zh.conllu en.conllu --views maxent,winnow {flags} {NO_ENCODER}")));
    let record = &run("--aligner statistical")[0];
    assert_eq!([frames(&record["source"]), frames(&record["target"])], [[CHINESE_FRAME], [ENGLISH_FRAME]]);
    let record = &run("--links a.links")[0];
    assert_eq!(
        (&record["word_links"], record["pairs"].as_array().unwrap().len()),
        (&json!([[0, 1], [1, 2], [2, 4]]), 1)
    );

    folder.write("a.links", "0-9\n");
    folder.refused("label zh.conllu en.conllu --links a.links", &["a.links:1", "0-9"]);
}

#[test]
fn a_failed_parse_costs_one_view_of_one_sentence() {
    let text = "The court rejected the appeal.\n".repeat(2);
    let folder =
        Folder::with(&[("a.en", &text), ("one.trees", &format!("(())\n{TREE}")), ("two.trees", &TREE.repeat(2))]);
    let run = |flags: &str| {
        let records = records(&folder.run(&format!("label a.en --source-trees one.trees {flags}")));
        records.iter().map(|record| frames(&record["source"]).concat()).collect::<Vec<_>>()
    };
    assert_eq!(run(&format!("--views maxent {NO_ENCODER}")), ["", ENGLISH_FRAME]);
    assert_eq!(run(&format!("--views maxent --source-trees two.trees {NO_ENCODER}")), [ENGLISH_FRAME; 2]);
    assert_eq!(run("--views span,maxent"), [ENGLISH_FRAME; 2]);
}

#[test]
fn several_tree_files_take_turns() {
    let k_best = ["S", "SQ"].map(|label| TREE.replace("(S ", &format!("({label} "))).concat() + "\n";
    let other = TREE.replace("(S ", "(FRAG ");
    let folder =
        Folder::with(&[("a.en", "The court rejected the appeal."), ("one.trees", &k_best), ("two.trees", &other)]);
    let output = folder
        .run(&format!("label a.en --views maxent --source-trees one.trees --source-trees two.trees {NO_ENCODER}"));
    let trees = &records(&output)[0]["source"]["trees"];
    assert_eq!([0, 1, 2].map(|rank| &trees[rank]["phrases"][0]["label"]), ["S", "FRAG", "SQ"]);
}

#[test]
fn a_tree_for_other_words_is_refused_with_both() {
    let folder = Folder::with(&[("a.en", "The judge rejected the appeal."), ("a.trees", TREE)]);
    folder.refused("label a.en --views maxent --source-trees a.trees", &["a.trees:1", "sentence 1", "court", "judge"]);
}
