//! Outputs that are streams or read-only, a standard error that fails, and numbers that must pass through.

use std::fs;

use crate::common::Folder;

#[cfg(target_os = "linux")]
fn shell(folder: &Folder, script: &str) {
    let mut shell = std::process::Command::new("sh");
    assert!(
        shell
            .args(["-ec", script, env!("CARGO_BIN_EXE_birole")])
            .current_dir(folder.path(""))
            .status()
            .unwrap()
            .success()
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_link_to_an_open_file_adds_to_it_and_stays_a_link() {
    let folder = Folder::with(&[("a.txt", "Hi.\n"), ("log", "old\n")]);
    shell(
        &folder,
        r#"ln -s /proc/self/fd/1 one; ln -s /proc/self/fd/3 three; ln -s made dangling
        for link in one one three dangling; do "$0" convert a.txt --format lines -o $link >> log 3>> log; done"#,
    );
    assert_eq!(
        ["log", "made"].map(|name| fs::read_to_string(folder.path(name)).unwrap()),
        ["old\nHi.\nHi.\nHi.\n", "Hi.\n"]
    );
    assert!(["one", "three", "dangling"].iter().all(|link| folder.path(link).is_symlink()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_goes_on_when_its_notes_cannot_be_written() {
    let folder = Folder::with(&[("a.txt", "Hi.\n")]);
    shell(&folder, r#""$0" label a.txt --model small --keep-predicates -o a.jsonl 2> /dev/full; test -s a.jsonl"#);
}

#[test]
fn a_read_only_output_is_refused() {
    let folder = Folder::with(&[("a.txt", "Hi.\n"), ("a.jsonl", "old")]);
    let mut permissions = fs::metadata(folder.path("a.jsonl")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("a.jsonl"), permissions).unwrap();
    folder.refused("convert a.txt -o a.jsonl", &["read-only"]);
    assert_eq!(fs::read_to_string(folder.path("a.jsonl")).unwrap(), "old");
}

#[test]
fn flags_that_cannot_go_together_are_wrong_usage() {
    let folder = Folder::with(&[("a.txt", "Hi.\n")]);
    for args in [
        "label a.txt --side source",
        "label a.txt --resume -o -",
        "label - -",
        "label a.txt --documents --shard 1/2",
        "label a.txt a.txt a.txt",
    ] {
        folder.command(args).assert().code(2);
    }
}

#[test]
fn long_numbers_pass_through_to_the_digit() {
    let folder =
        Folder::with(&[("a.jsonl", r#"{"id": 12345678901234567890123, "source": "a", "x": [0.1234567890123456789]}"#)]);
    let written = folder.run("convert a.jsonl");
    assert!(
        written.contains(r#""id":"12345678901234567890123""#) && written.contains("[0.1234567890123456789]"),
        "{written}"
    );
}

#[test]
fn a_bootstrap_has_a_limit_and_tokens_count_as_characters() {
    let tokens = vec![serde_json::json!({"text": "a", "chars": [0, 1]}); 5000];
    let folder =
        Folder::with(&[("a.jsonl", &serde_json::json!({"source": {"text": "a", "tokens": tokens}}).to_string())]);
    folder.refused("eval a.jsonl a.jsonl --against a.jsonl --samples 10000000000", &["--samples", "limit"]);
    folder.refused("label a.jsonl --model small", &["--max-chars"]);
}
