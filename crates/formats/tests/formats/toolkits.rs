//! The outputs of AllenNLP, HanLP and LTP, in each way that JSON is laid out.

use birole_formats::InputFormat;
use serde_json::{Value, json};

use super::*;

fn outputs() -> [Value; 3] {
    [
        json!({"words": ["猫", "追", "小", "老鼠"], "verbs": [{"verb": "追", "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1"]}]}),
        json!({"tok/coarse": ["猫", "追", "小老鼠"], "tok/fine": ["猫", "追", "小", "老鼠"],
            "srl": [[["猫", "ARG0", 0, 1], ["追", "PRED", 1, 2], ["小老鼠", "ARG1", 2, 4]]]}),
        json!({"cws": ["猫", "追", "小", "老鼠"],
            "srl": [{"index": 1, "predicate": "追", "arguments": [["A1", "小老鼠", 2, 3], ["A0", "猫", 0, 0]]}]}),
    ]
}

const FRAME: &str = "追 ARG0=猫 ARG1=小 老鼠";

fn all_frames(text: String) -> Vec<Vec<String>> {
    records("a.json", text).iter().map(|record| frames(&record.source)).collect()
}

#[test]
fn keys_tell_the_format_in_any_layout() {
    let array = json!(outputs());
    let lines = outputs().map(|value| format!("{value}\n")).concat();
    let pretty = outputs().map(|value| format!("{value:#}\n")).concat();
    for text in [lines, pretty, format!("{array}"), format!("\n{array:#}")] {
        assert_eq!(all_frames(text), [[FRAME]; 3]);
    }
    assert_eq!(texts(&records("a.json", format!("{:#}", json!([{"source": "a"}, {"source": "b"}])))), [["a"], ["b"]]);
}

#[test]
fn a_batch_gives_a_record_for_each_sentence() {
    let [_, hanlp, ltp] = outputs();
    for (key, words, one) in [("tok", &hanlp["tok/fine"], &hanlp), ("cws", &ltp["cws"], &ltp)] {
        let batch = json!({key: [["好"], words], "srl": [[], one["srl"]]});
        assert_eq!(all_frames(batch.to_string()), [vec![], vec![FRAME]]);
        assert_refused("a.json", json!({key: [["好"], words], "srl": [[]]}).to_string(), 1, "2 lists of words and 1");
    }
}

#[test]
fn ltp_frames_without_words_have_empty_tokens() {
    let list = &outputs()[2]["srl"];
    for text in [format!("[]\n{list}"), format!("[[], {list}]"), format!(r#"{{"srl": [[], {list}]}}"#)] {
        let entries: Vec<_> = Folder::new().read("a.json", text).unwrap().map(Result::unwrap).collect();
        assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.record.has_words())), [false; 2]);
        assert_eq!(frames(&entries[1].record.source), ["追 ARG0=猫 ARG1=小老鼠"]);
    }
}

#[test]
fn allennlp_verbs_may_be_split_or_untagged() {
    let output = json!({"words": ["We", "have", "called", "it", "off"], "verbs": [
        {"verb": "have", "tags": ["O", "O", "O", "O", "O"]},
        {"verb": "called", "tags": ["B-ARG0", "O", "B-V", "I-ARG1", "B-V"]}]});
    assert_eq!(all_frames(output.to_string()), [["have", "called ARG0=We ARG1=it C-V=off"]]);
}

#[test]
fn faults_are_placed() {
    for (faulty, words) in [
        (json!({"words": ["a"], "verbs": [{"tags": ["B-V", "O"]}]}), "2 tags for 1 words"),
        (json!({"words": ["a"], "verbs": [{"tags": ["V"]}]}), "not a tag"),
        (json!({"tok": ["a", "b"], "srl": [[["a", "PRED", 0, 2]]]}), "leaves out the end"),
        (json!({"tok": ["a"], "srl": [[["a", "ARG0", 0, 1]]]}), "no predicate"),
        (json!({"tok": ["a"]}), "`srl` is missing"),
        (
            json!({"cws": ["a", "b"], "srl": [{"index": 0, "predicate": "a", "arguments": [["A1", "b", 1, 2]]}]}),
            "includes the end",
        ),
        (json!([{"index": u64::MAX, "predicate": "a", "arguments": []}]), "not in a range"),
    ] {
        assert_refused("a.json", format!("[\n{},\n\n{faulty}\n]", outputs()[0]), 4, words);
    }
    assert_refused("a.json", "{\n \"words\": [],\n \"verbs\" []\n}", 3, "expected `:`");
}

#[test]
fn a_named_format_is_the_only_one_read() {
    let folder = Folder::new();
    let path = folder.file("a.out", outputs().map(|value| format!("{value}\n")).concat());
    for (at, name) in ["allennlp", "hanlp", "ltp"].into_iter().enumerate() {
        let options = ReadOptions { format: Some(name.parse::<InputFormat>().unwrap()), ..ReadOptions::default() };
        let read: Vec<_> = read(&path, None, &options).unwrap().map(|entry| entry.is_ok()).collect();
        assert_eq!(read, [0, 1, 2].map(|nth| nth == at));
    }
}
