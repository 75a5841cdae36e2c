//! `--documents`: running text, and its sentences aligned.

use std::fs;

use serde_json::Value;

use crate::common::{Folder, frames, records};

const CHINESE: &str = "# 年度报告\n\n法院上周驳回了这家公司的\n上诉。律师很失望，他说公司将再次起诉。\n\n今天北京下了一场大雨。工人们修好了那座旧桥。孩子们在学校里学习数学。\n";
const ENGLISH: &str = "Annual report\n\nLast week the court rejected the\ncompany's appeal. The lawyer was\ndisappointed. He said the company\nwould sue again.\n\nThe workers repaired the old bridge.\nThe children study maths at school.\n";
const GROUPS: [[&str; 2]; 6] = [
    ["年度报告", "Annual report"],
    ["法院上周驳回了这家公司的上诉。", "Last week the court rejected the company's appeal."],
    ["律师很失望，他说公司将再次起诉。", "The lawyer was disappointed. He said the company would sue again."],
    ["今天北京下了一场大雨。", ""],
    ["工人们修好了那座旧桥。", "The workers repaired the old bridge."],
    ["孩子们在学校里学习数学。", "The children study maths at school."],
];

fn folder() -> Folder {
    let other =
        "Bananas grow in warm countries. My sister plays the violin. This engine needs oil. Turn left at the lights.";
    Folder::with(&[("zh/a.md", CHINESE), ("en/a.txt", ENGLISH), ("other.txt", other)])
}

fn texts(records: &[Value]) -> Vec<[&str; 2]> {
    records.iter().map(|record| ["source", "target"].map(|side| record[side]["text"].as_str().unwrap_or("-"))).collect()
}

#[test]
fn wrapped_text_is_labelled_by_the_sentence_with_its_origin() {
    let labelled = records(&folder().run("label en/a.txt --documents --model small"));
    let side = &labelled[1]["source"];
    assert_eq!(frames(side), ["rejected: [ARGM-TMP Last week] [ARG0 the court] [ARG1 the company's appeal]"]);
    let [start, end] = [0, 1].map(|end| side["origin"]["chars"][end].as_u64().unwrap() as usize);
    assert_eq!(
        (&side["origin"]["file"], &ENGLISH[start..end]),
        (&"en/a.txt".into(), "Last week the court rejected the\ncompany's appeal.")
    );
}

#[test]
fn two_files_or_folders_are_aligned_by_either_model() {
    let folder = folder();
    for args in ["zh/a.md en/a.txt --documents", "zh en --documents --model small"] {
        assert_eq!(folder.notes(&format!("convert {args} -o a.jsonl")), "");
        let aligned = records(&fs::read_to_string(folder.path("a.jsonl")).unwrap());
        assert_eq!(texts(&aligned), GROUPS);
        assert!(
            aligned[1]["alignment_score"].as_f64() > Some(0.5) && aligned[3]["alignment_score"].as_f64() == Some(0.0)
        );
    }
    folder.run("convert zh en --documents --model small -o memory.tmx");
    assert_eq!(texts(&records(&folder.run("convert memory.tmx"))), GROUPS);
    assert_eq!(records(&folder.run("convert zh en --documents --unpaired --model small")).len(), 12);
    assert_eq!(records(&folder.run("convert en --documents --sentence-lines --model small")).len(), 7);
}

#[test]
fn check_finds_the_sentence_that_was_skipped() {
    let found = records(&folder().run("check zh en --documents --findings-only=serious"));
    assert_eq!(texts(&found), [GROUPS[3]]);
}

#[test]
fn texts_that_are_no_translation_get_a_warning() {
    let folder = folder();
    for model in ["base", "small"] {
        assert!(
            folder
                .notes(&format!("convert zh/a.md other.txt --documents --model {model}"))
                .contains("no translation of each other")
        );
    }
    folder.refused("label en/a.txt other.txt", &["differ in length", "--documents"]);
    assert!(folder.notes("convert en/a.txt").contains("--documents"));
    assert!(folder.notes("convert other.txt -o a.out").contains("--format"));
}

#[test]
fn among_several_documents_a_bad_one_keeps_its_place() {
    let folder = folder();
    folder.write("en/0.docx", "no archive");
    let read = records(&folder.refused("convert en --documents --model small", &["0.docx", "1 of 7 records"]));
    assert_eq!(read[1]["source"]["text"], "Annual report");
}

#[test]
fn brats_text_is_written_beside_it_and_never_over_the_users() {
    let folder = Folder::with(&[("a.txt", "猫追老鼠。 ||| Cats chase mice.\n"), ("b.txt", "Mine.\n")]);
    for name in ["a", "new", "new"] {
        folder.run(&format!("label a.txt --model small -o {name}.ann"));
        assert_eq!(
            frames(&records(&folder.run(&format!("convert {name}.ann")))[0]["target"]),
            ["chase: [ARG0 Cats] [ARG1 mice]"]
        );
    }
    folder.refused("label a.txt --model small -o b.ann", &["would replace", "b.txt"]);
    assert_eq!(
        (fs::read_to_string(folder.path("b.txt")).unwrap().as_str(), folder.path("b.ann").exists()),
        ("Mine.\n", false)
    );
}
