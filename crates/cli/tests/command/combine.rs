//! `birole combine`.

use std::process::Output;

use serde_json::{Value, json};

use crate::common::{Folder, failure};

/// Combines `files` in their order.
fn run(files: &[(&str, String)], flags: &str) -> Output {
    let folder = Folder::with(&Vec::from_iter(files.iter().map(|(name, content)| (*name, content.as_str()))));
    folder.command("combine").args(files.iter().map(|file| file.0)).args(flags.split_whitespace()).output().unwrap()
}

#[track_caller]
fn combined(files: &[(&str, String)], flags: &str) -> Value {
    let output = run(files, flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn refused(files: &[(&str, String)], phrases: &[&str]) {
    assert_eq!(failure(run(files, ""), phrases), "");
}

/// A side whose frames are written `V:1-2 A0:0-1 A1:2-3:0.8`, the predicate first and any score last.
fn side(text: &str, frames: &[&str]) -> Value {
    let piece = |written: &str| {
        let parts: Vec<_> = written.split([':', '-']).collect();
        let numbers: Vec<Value> = parts.iter().filter_map(|part| serde_json::from_str(part).ok()).collect();
        json!({"role": written.split(':').next(), "tokens": numbers[..2], "score": numbers.get(2)})
    };
    let frame = |written: &&str| {
        let pieces: Vec<_> = written.split(' ').map(piece).collect();
        json!({"predicate": pieces[0], "arguments": pieces[1..]})
    };
    json!({"text": text, "tokens": Vec::from_iter(text.split(' ')), "frames": Vec::from_iter(frames.iter().map(frame))})
}

fn files<const N: usize>(sides: [Value; N]) -> Vec<(&'static str, String)> {
    ["a.jsonl", "b.jsonl", "c.jsonl"].into_iter().zip(sides.map(|side| json!({"source": side}).to_string())).collect()
}

fn list<'a>(value: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[key].as_array().unwrap().iter()
}

/// Each of the source's frames as `predicate ROLE=text ...`.
fn frames(record: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let argument = |argument: &Value| format!(" {}={}", text(&argument["role"]), text(&argument["text"]));
    let frame =
        |frame| list(frame, "arguments").map(argument).fold(text(&frame["predicate"]["text"]), |all, one| all + &one);
    list(&record["source"], "frames").map(frame).collect()
}

const TEXT: &str = "Ann gave up singing today";

#[test]
fn two_votes_beat_one_for_roles_spans_and_predicates() {
    let files = files([
        side(TEXT, &["V:1-2 A1:0-1 A2:3-4 AM-TMP:4-5", "V:4-5"]),
        side(TEXT, &["V:1-3 A0:0-1 A2:3-4", "V:3-4 A0:0-1"]),
        side(TEXT, &["V:1-3 A0:0-1", "V:3-4 A0:0-1"]),
    ]);
    for merge in ["koomen", "zhuang", "zhuang-sparse"] {
        let record = combined(&files, &format!("--merge {merge}"));
        assert_eq!(frames(&record), ["gave up ARG0=Ann ARG2=singing", "singing ARG0=Ann"]);
        assert_eq!(record["source"]["frames"][0]["arguments"][0]["score"], 0.6667);
    }
    assert!(frames(&combined(&files, "--threshold -0.4"))[0].ends_with("ARGM-TMP=today"));
}

#[test]
fn a_file_with_itself_comes_back_and_is_constrained_on_request() {
    let twice = files([(); 2].map(|()| side(TEXT, &["V:1-3 A0:0-1:0.3 R-A1:3-4:0.9"])));
    let record = combined(&twice, "");
    assert_eq!(frames(&record), ["gave up ARG0=Ann R-ARG1=singing"]);
    assert_eq!(record["source"]["frames"][0]["arguments"][0]["score"], 0.3);
    assert_eq!(frames(&combined(&twice, "--constrain-agreed")), ["gave up ARG0=Ann"]);
    assert_eq!(frames(&combined(&twice, "--constrain-agreed --without references")), frames(&record));
    assert_eq!(frames(&combined(&twice[..1], "--merge zhuang --threshold 0.2")), frames(&record));
    assert_eq!(frames(&combined(&twice[..1], "--merge zhuang --threshold 0.2 --with 5")), ["gave up ARG0=Ann"]);
    assert_eq!(run(&twice, "--with 5 --without references").status.code(), Some(2));
}

#[test]
fn candidates_are_weighed_in_place_of_arguments() {
    let sides = [[0.5, 0.4], [0.1, 0.6]].map(|[agent, patient]| {
        let mut side = side(TEXT, &["V:1-3 A0:0-1"]);
        side["frames"][0]["candidates"] = json!([{"role": "A0", "tokens": [0, 1], "score": agent},
            {"role": "A1", "tokens": [0, 1], "score": patient}]);
        side
    });
    let record = combined(&files(sides), "");
    assert_eq!(frames(&record), ["gave up ARG1=Ann"]);
    assert_eq!(record["source"]["frames"][0]["arguments"][0]["score"], 0.5);
}

#[test]
fn other_tokens_and_spellings_are_matched_by_characters() {
    let allennlp = json!({"words": ["We", "sold", "``", "e", "-", "books", "''", "-LRB-", "new", "-RRB-"],
        "verbs": [{"verb": "sold",
            "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "I-ARG1", "I-ARG1", "I-ARG1", "O", "O", "O"]}]});
    let ours = json!({"source": {"text": " We  sold “e-books” (new)",
        "tokens": ["We", "sold", "“", "e-books", "”", "(new)"],
        "frames": [{"predicate": {"tokens": [1, 2]}, "arguments": [{"role": "A1", "tokens": [2, 5]}]}]}});
    let props = "- (A0*)\nsell (V*)\n- *\n- *\n- *\n- *\n";
    let record =
        combined(&[("a.json", format!("{allennlp:#}")), ("b.jsonl", ours.to_string()), ("c.props", props.into())], "");
    assert_eq!(frames(&record), ["sold ARG0=We ARG1=“e-books”"]);
    assert_eq!(record["source"]["text"], ours["source"]["text"]);
    let tokens: Vec<_> = list(&record["source"], "tokens").map(|token| &token["text"]).collect();
    assert_eq!(tokens, ["We", "sold", "“", "e", "-", "books", "”", "(", "new", ")"]);
}

#[test]
fn bare_ltp_frames_take_the_words_that_they_fit() {
    let hanlp = json!({"tok": ["小猫", "追", "老鼠"], "srl": [[["小猫", "ARG0", 0, 1], ["追", "PRED", 1, 2]]]});
    let ltp = json!([{"index": 2, "predicate": "追", "arguments": [["A0", "小猫", 0, 1]]}]);
    let (hanlp, ltp) = (("h.json", hanlp.to_string()), ("l.json", ltp.to_string()));
    let ours = files([side("小 猫 追 老鼠", &[])]).remove(0);
    assert_eq!(frames(&combined(&[ltp.clone(), hanlp.clone(), ours], "")), ["追 ARG0=小猫"]);
    refused(&[ltp.clone(), hanlp], &["l.json:1", "\"小猫\" where h.json:1 has \"小猫 追\""]);
    refused(&[ltp], &["l.json:1", "without words"]);
}

#[test]
fn pairs_and_word_links_follow_their_words() {
    let target = side("Kittens ran", &["V:1-2 A0:0-1"]);
    let first = json!({"source": side("昨天 小猫 跑", &["V:0-1", "V:2-3 AM-TMP:0-1 A0:1-2"]), "target": target,
        "word_links": [[1, 0], [2, 1]], "note": 7,
        "pairs": [{"source": 1, "target": 0, "links": [{"source": 0, "target": 0}, {"source": 1, "target": 0}]}]});
    let other = json!({"source": side("昨天 小 猫 跑", &["V:3-4 A0:1-3"]), "target": target}).to_string();
    let record = combined(&[("a.jsonl", first.to_string()), ("b.jsonl", other.clone()), ("c.jsonl", other)], "");
    assert_eq!(frames(&record), ["跑 ARG0=小猫"]);
    assert_eq!((&record["word_links"], &record["note"]), (&json!([[1, 0], [2, 0], [3, 1]]), &json!(7)));
    assert_eq!(record["pairs"], json!([{"source": 0, "target": 0, "links": [{"source": 0, "target": 0}]}]));
}

#[test]
fn a_failed_record_has_no_vote() {
    let mut files = files([side(TEXT, &["V:1-3 A0:0-1"])]);
    files.insert(0, ("failed.jsonl", json!({"source": "", "error": "too long"}).to_string()));
    assert_eq!(frames(&combined(&files, "")), ["gave up ARG0=Ann"]);
    assert_eq!(run(&files[..1], "").status.code(), Some(1));
}

#[test]
fn outputs_that_do_not_line_up_are_refused_with_the_place() {
    refused(
        &files([side("Ann sang", &[]), side("Bob sang", &[])]),
        &["b.jsonl:1", "Bob sang", "a.jsonl:1", "Ann sang"],
    );
    let one = files([side("Ann sang", &[])]).remove(0);
    let beside = |name, content: &str| [one.clone(), (name, content.into())];
    refused(&beside("b.jsonl", &format!("{0}\n{0}", one.1)), &["b.jsonl:2", "a.jsonl has 1, b.jsonl has 2"]);
    refused(&beside("b.props", "-\n-\n-\n"), &["b.props:1", "3 tokens and a.jsonl:1 has 2"]);
    refused(&beside("b.jsonl", r#"{"source": "Ann sang", "target": "x"}"#), &["b.jsonl:1", "only one is a pair"]);
    refused(&beside("b.tsv", "Ann sang\tx"), &["b.tsv", "no roles"]);
    refused(&files([side(TEXT, &["V:1-2 A0:0-1:7.5"])]), &["a.jsonl:1", "from 0 to 1"]);
}
