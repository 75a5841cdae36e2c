//! Bad input and a missing model: one clear message, a failing status, and nothing lost or shifted.

use std::fs;

use crate::common::{Folder, frames, records};

const LINE: (&str, &str) = ("a.en", "Cats chase mice.\n");

#[test]
fn a_missing_file_or_unequal_files_leave_the_old_output() {
    let folder = Folder::with(&[LINE, ("a.zh", "一\n二\n三\n"), ("out.jsonl", "old"), ("a.props", "run (V*)\n")]);
    folder.write("latin.en", b"Fine.\ncaf\xe9\n");
    folder.refused("label none.en -o out.jsonl", &["none.en"]);
    folder.refused("label a.zh a.en -o out.jsonl", &["a.zh has 3", "a.en has 1"]);
    folder.refused("label latin.en -o out.jsonl", &["latin.en:2", "UTF-8"]);
    folder.refused("label a.props -o out.jsonl", &["a.props:1", "no words"]);
    folder.refused("label a.en -o out.tsv", &["out.tsv", "--format"]);
    let usage = folder.command("label a.en --side source -o out.jsonl").assert().code(2).get_output().stderr.clone();
    assert!(["--side", "--format props"].iter().all(|flag| String::from_utf8_lossy(&usage).contains(flag)));
    folder.refused("label out.jsonl -o ./out.jsonl", &["also an input"]);
    assert_eq!(fs::read_to_string(folder.path("out.jsonl")).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 5, "no temporary file is left");
}

#[test]
fn a_bad_record_keeps_its_place() {
    let sound = r#"{"source": {"text": "Cats chase mice."}}"#;
    let long = format!(r#"{{"source": {{"text": "{}"}}, "target": {{"text": "好"}}}}"#, "a ".repeat(30));
    let folder = Folder::with(&[("a.jsonl", &format!("{{\"source\n{long}\n{sound}\n"))]);
    let phrases = ["a.jsonl:1:", "a.jsonl:2: 60 characters", "--max-chars", "2 of 3 records"];
    let [malformed, long, sound] = &records(&folder.refused("label a.jsonl --max-chars 50", &phrases))[..] else {
        panic!()
    };
    assert!(malformed["error"].is_string() && long["error"].is_string() && long["pairs"].is_array());
    assert_eq!((&sound["id"], frames(&sound["source"])), (&"3".into(), vec!["chase: [ARG0 Cats] [ARG1 mice]".into()]));
}

#[test]
fn files_the_wrong_way_round_are_noticed() {
    let folder = Folder::with(&[("a.en", "The court rejected the appeal."), ("a.zh", "法院驳回了上诉。")]);
    folder.refused("label a.en a.zh --langs zh,en", &["a.en:1", "does not look like zh,en"]);
}

#[test]
fn a_damaged_model_or_another_encoder_is_refused() {
    let folder = Folder::with(&[LINE]);
    folder.refused("label a.en --model none", &["model.json", "--model"]);
    folder.copy_model();
    let mut manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path("model/model.json")).unwrap()).unwrap();
    manifest["encoder"] = 1.into();
    folder.write("model/model.json", manifest.to_string());
    folder.refused("label a.en --model model", &["not the encoder that the model was trained on"]);
    folder.write("model/span.bin", &fs::read(folder.path("model/span.bin")).unwrap()[..1000]);
    folder.refused("label a.en --model model", &["span.bin", "cut off"]);
    folder.write("model/model.json", r#"{"format": 99}"#);
    folder.refused("label a.en --model model", &["format 99", "upgrade"]);
    folder.refused("label a.en --encoder model", &["config.json", "xlm-roberta-base"]);
}

#[test]
fn wrong_usage_has_its_own_status() {
    let folder = Folder::with(&[LINE]);
    for args in ["label", "label a.en --inference both", "label a.en --langs chinese", "label a.en --threads 0"] {
        folder.command(args).assert().code(2);
    }
}
