//! Users' files through the command: encodings, spreadsheets, losses, and text that must stay text.

use std::{
    fs,
    process::{Command, Stdio},
};

use crate::common::{Folder, failure, frames, records};

#[test]
fn a_gbk_file_or_pipe_can_stand_beside_a_utf_8_file() {
    let (folder, gbk) = (Folder::with(&[("a.en", "“Hello”\n")]), b"\xc4\xe3\xba\xc3\r\n");
    folder.write("a.zh", gbk);
    folder.refused("convert a.zh a.en", &["a.zh:1", "--encoding"]);
    assert_eq!(folder.run("convert a.zh a.en --encoding gb18030 --format lines"), "你好 ||| “Hello”\n");
    folder
        .command("convert - a.en --encoding gbk --format lines")
        .write_stdin(gbk)
        .assert()
        .stdout("你好 ||| “Hello”\n");
    folder.command("convert a.zh --encoding chinese-ish").assert().code(2);
}

#[test]
fn a_side_that_has_text_is_labelled_alone() {
    let folder = Folder::with(&[("a.txt", " ||| Birds eat seeds.\n我爱你。 ||| \n你好。|||Hello.\n")]);
    let [english, chinese, both] = &records(&folder.run("label a.txt --langs ZH-Hans,EN"))[..] else { panic!() };
    assert_eq!(frames(&english["target"]), ["eat: [ARG0 Birds] [ARG1 seeds]"]);
    assert_eq!(frames(&chinese["source"]), ["爱: [ARG0 我] [ARG1 你]"]);
    assert_eq!([&both["source"]["lang"], &both["target"]["text"]], ["zh", "Hello."]);
}

#[test]
fn no_cell_is_a_formula_and_the_rows_convert_onwards() {
    let folder = Folder::with(&[("a.txt", "=SUM(A1) failed.\n@Birds eat seeds.\n")]);
    folder.run("label a.txt -o a.csv");
    let csv = fs::read_to_string(folder.path("a.csv")).unwrap();
    assert!(csv.starts_with("\u{feff}id,") && csv.contains(",\"'=SUM(A1) failed.\","), "{csv}");
    assert!(![",=", ",\"=", ",@", ",\"@"].iter().any(|start| csv.contains(start)), "{csv}");
    assert_eq!(folder.run("convert a.csv --format lines"), "=SUM(A1) failed.\n@Birds eat seeds.\n");
    folder.run("convert a.csv -o a.gold_conll");
    assert!(frames(&records(&folder.run("convert a.gold_conll"))[1]["source"])[0].ends_with("[ARG1 seeds]"));
}

#[test]
fn convert_says_what_is_lost_and_a_bad_record_keeps_its_id_and_place() {
    let bad = r#"{"id": "b", "source": {"text": "x", "tokens": ["\u001b[2J"]}}"#;
    let folder =
        Folder::with(&[("a.jsonl", &format!("{bad}\n{{\"source\": \"Hi\", \"note\": 1}}\n")), ("old.jsonl", "old")]);
    let output = folder.command("convert a.jsonl").output().unwrap();
    assert!(!output.stderr.contains(&0x1b));
    let read = records(&failure(output, &["a.jsonl:1", "1 of 2 records"]));
    assert_eq!((&read[0]["id"], read[0]["error"].is_string(), &read[1]["note"]), (&"b".into(), true, &1.into()));
    folder.refused("convert a.jsonl --format allennlp", &["cannot hold", "errors (1)", "your own fields (1)"]);
    for job in ["convert", "label", "combine a.jsonl"] {
        folder.refused(&format!("{job} a.jsonl --strict -o old.jsonl"), &["a.jsonl:1"]);
    }
    assert_eq!(fs::read_to_string(folder.path("old.jsonl")).unwrap(), "old");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with(&[("a.txt", &"A line.\n".repeat(20_000))]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_birole"));
    let mut child =
        command.arg("convert").arg(folder.path("a.txt")).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
