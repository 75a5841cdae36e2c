//! `--model small`: it needs nothing but the binary, says what it cannot do, and learns.

use std::fs;

use serde_json::json;

use crate::common::{Folder, frames, records};

const PAIR: &str = "法院驳回了上诉。 ||| The court rejected the appeal.";
const EVERYDAY: &str = include_str!("../../../birole/tests/data/everyday-dev.jsonl");

/// The output of a run that has no cache and may not download.
fn offline(folder: &Folder, args: &str) -> String {
    let mut command = folder.command(args);
    let output = command.env("HF_HUB_OFFLINE", "1").env("HF_HUB_CACHE", "cache").assert().success();
    assert!(!folder.path("cache").exists());
    String::from_utf8(output.get_output().stdout.clone()).unwrap()
}

#[test]
fn it_does_every_job_with_no_network_and_no_cache() {
    let folder = Folder::with(&[("a.txt", PAIR)]);
    let record = &records(&offline(&folder, "label a.txt --model small"))[0];
    assert_eq!(frames(&record["source"]), ["驳回: [ARG0 法院] [ARG1 上诉]"]);
    assert_eq!(frames(&record["target"]), ["rejected: [ARG0 The court] [ARG1 the appeal]"]);
    assert_eq!(record["target"]["frames"][0]["roleset"], "reject.01");
    assert_eq!(record["pairs"][0]["links"].as_array().unwrap().len(), 2);
    assert!(offline(&folder, "align a.txt --raw --model small").contains("0-1 1-2"));
    assert_eq!(records(&offline(&folder, "check a.txt --model small"))[0]["check"]["findings"], json!([]));
}

#[test]
fn what_only_base_can_do_is_refused_with_that_remedy() {
    let german = r#"{"source": {"text": "Vögel fressen Samen.", "lang": "de"}}"#;
    let folder = Folder::with(&[("a.txt", PAIR), ("b.jsonl", german)]);
    for (args, phrase) in [
        ("a.txt --views maxent", "no parser"),
        ("a.txt --keep-trees", "--keep-trees"),
        ("a.txt --langs zh,fr", "not fr"),
        ("a.txt --encoder folder", "own encoder"),
        ("b.jsonl", "b.jsonl:1"),
    ] {
        folder.refused(&format!("label {args} --model small"), &[phrase, "--model base"]);
    }
}

#[test]
fn a_folder_of_its_name_wins_and_a_damaged_one_is_named() {
    let folder = Folder::with(&[("a.txt", PAIR)]);
    let built_in = folder.run("label a.txt --model small");
    folder.copy("small", "small");
    assert_eq!(folder.run("label a.txt --model small"), built_in);

    let manifest = fs::read_to_string(folder.path("small/model.json")).unwrap();
    folder.write("small/model.json", manifest.replace("\"depth\": 6", "\"depth\": 7"));
    folder.refused("label a.txt --model small", &["model.json", "encoder"]);
    folder.write("small/encoder.bin", "cut off");
    folder.refused("label a.txt --model small", &["small/encoder.bin", "damaged"]);
}

#[test]
fn it_is_fine_tuned_offline_and_keeps_its_judge() {
    let folder = Folder::with(&[("new.txt", "政府批准了这项计划。 ||| The government did not approve the plan.")]);
    let corrected = records(EVERYDAY).into_iter().take(100);
    let corrected =
        corrected.map(|it| json!({"source": it["source"]}).to_string().replace("\"ARG0\"", "\"Doer\"") + "\n");
    folder.write("corrected.jsonl", corrected.collect::<String>());
    offline(&folder, "train corrected.jsonl --model small -o mine --epochs 5");
    let record = &records(&offline(&folder, "check new.txt --model mine"))[0];
    assert_eq!(frames(&record["source"]), ["批准: [Doer 政府] [ARG1 这项计划]"]);
    let finding = &record["check"]["findings"][0];
    assert!(finding["kind"] == "negation_gained" && finding["probability"].as_f64() > Some(0.5), "{finding}");
}

#[test]
fn a_small_model_is_distilled_with_its_judge_and_resumes() {
    const TRAIN: &str = "train corpora --distil base -o mine --encoder-epochs 8 --starts 1";
    let pairs = Vec::from_iter(EVERYDAY.lines().filter(|line| line.contains("\"target\"")).take(100));
    let mark = json!({"category": "Accuracy/Mistranslation", "severity": "major", "side": "en", "chars": [4, 7]});
    let folder = Folder::with(&[
        ("corpora/pairs/train.jsonl", &pairs.join("\n")),
        ("corpora/raw/chat.tsv", "id\ttext\n1\t我喜欢这部电影。\n2\t他没有来。\n"),
        (
            "corpora/errors/a.train.jsonl",
            &json!({"zh": "猫在睡觉。", "en": "The dog sleeps.", "errors": [mark]}).to_string(),
        ),
        ("new.txt", "他没有来。 ||| He did not come."),
    ]);
    folder.run(TRAIN);
    let record = &records(&offline(&folder, "label new.txt --model mine"))[0];
    assert!(record["word_links"].as_array().unwrap().contains(&json!([0, 0])), "{record}");

    let model =
        || ["encoder.bin", "span.bin", "judge.bin"].map(|name| fs::read(folder.path("mine").join(name)).unwrap());
    let first = model();
    fs::remove_file(folder.path("mine/checkpoints/student-tuned")).unwrap();
    folder.run(TRAIN);
    assert!(first == model());
    folder.refused("train corpora --distil small -o other", &["--distil", "--model"]);
}
