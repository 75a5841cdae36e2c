//! JSON records as input.

use birole_record::{CharRange, TokenRange};
use serde_json::{Value, json};

use super::*;

fn record(json: Value) -> Record {
    records("a.jsonl", json.to_string()).remove(0)
}

#[test]
fn a_side_needs_only_its_text() {
    let read =
        records("a.jsonl", "{\"id\":7,\"source\":\"猫\",\"target\":{\"text\":\"cat\"},\"n\":[1]}\n\n{\"source\":\"\"}");
    assert_eq!(texts(&read), [vec!["猫", "cat"], vec![""]]);
    assert_eq!([&read[0].id, &read[1].id], ["7", "2"]);
    assert_eq!(Value::from(read[0].extra.clone()), json!({"n": [1]}));
}

#[test]
fn missing_ranges_are_filled_in() {
    let side = record(
        json!({"source": {"text": "😀 he  saw \u{200c} he", "tokens": ["😀", "he", {"text": "saw"}, "\u{200c}", "he"],
        "frames": [{"predicate": {"chars": [6, 9]}, "arguments": [{"role": "A1", "tokens": [4, 5]}]}]}}),
    )
    .source;
    assert_eq!(frames(&side), ["saw ARG1=he"]);
    assert_eq!(side.frames[0].predicate.tokens, TokenRange::new(2, 3));
    assert_eq!(side.frames[0].arguments[0].span.chars, CharRange::new(12, 14));
}

#[test]
fn raw_text_may_have_predicates_by_their_characters() {
    let read = [record(json!({"source": {"text": "猫追老鼠", "frames": [{"predicate": {"chars": [1, 2]}}]}}))];
    assert_eq!(frames(&read[0].source), ["追"]);
    assert!(read[0].source.frames[0].predicate.tokens.is_empty());
    assert_eq!(records("a.jsonl", written(writer(OutputFormat::Jsonl), &read)), read);
}

#[test]
fn pairs_and_links_follow_their_frames_into_text_order() {
    let at = |token: usize| json!({"role": "A0", "tokens": [token, token + 1]});
    let read = record(json!({
        "source": {"text": "abcd", "tokens": ["a", "b", "c", "d"],
            "frames": [{"predicate": at(3), "arguments": [at(2), at(0), at(1)]}, {"predicate": at(1)}]},
        "target": {"text": "ABC", "tokens": ["A", "B", "C"], "frames": [{"predicate": at(2), "arguments": [at(1), at(0)]}]},
        "pairs": [{"source": 0, "target": 0, "links": [{"source": 0, "target": 1}]}],
    }));
    assert_eq!(frames(&read.source), ["b", "d ARG0=a ARG0=b ARG0=c"]);
    assert_eq!(json!(read.pairs), json!([{"source": 1, "target": 0, "links": [{"source": 2, "target": 0}]}]));
}

#[test]
fn what_does_not_fit_is_refused_by_its_field() {
    let side = json!({"text": "ab cd", "tokens": [{"text": "ab", "chars": [0, 2]}, {"text": "cd", "head": 0}], "frames": [
        {"predicate": {"tokens": [0, 1]}, "arguments": [{"role": "A1", "chars": [3, 5]}],
         "candidates": [{"role": "A1", "tokens": [1, 2], "score": 0.5}]}]});
    let sound = json!({"id": 1, "source": side, "target": side, "word_links": [[0, 1]],
        "pairs": [{"source": 0, "target": 0, "links": [{"source": 0, "target": 0}]}]});
    for (field, value, words) in [
        ("/id", json!([]), "a string or a number"),
        ("/source", json!(3), "a string, or an object with `text`"),
        ("/source", json!({"txt": "a"}), "missing field `text`"),
        ("/source/tokens/0/chars", json!([1, 3]), "source.tokens[0] is \"ab\" but its chars hold \"b \""),
        ("/source/tokens/0/chars", json!([0, 9]), "run past the text"),
        ("/source/tokens/0/chars", json!([2, 0]), "source.tokens[0].chars"),
        ("/source/tokens/1", json!("d"), "not next in the text"),
        ("/source/tokens/1", json!(""), "is empty"),
        ("/source/tokens", json!([]), "give it `tokens`"),
        ("/target/tokens/1/head", json!(2), "target.tokens[1].head"),
        ("/source/frames/0/predicate", json!({"text": "ab"}), "predicate has no range"),
        ("/source/frames/0/predicate", json!({"tokens": [1, 3]}), "not a range of the 2 tokens"),
        ("/source/frames/0/predicate", json!({"tokens": [0, 1], "chars": [0, 1]}), "not those of its tokens"),
        ("/source/frames/0/predicate", json!({"tokens": [0, 1], "text": "cd"}), "its range holds \"ab\""),
        ("/source/frames/0/arguments/0/chars", json!([3, 4]), "source.frames[0].arguments[0].chars [3, 4]"),
        ("/source/frames/0/arguments/0/role", json!("A 1"), "is not a role"),
        ("/source/frames/0/candidates/0/tokens", json!([1, 1]), "candidates[0].tokens"),
        ("/word_links/0", json!([0, 2]), "word_links[0] joins 0 to 2"),
        ("/target", json!(null), "and the target 0"),
        ("/pairs/0/target", json!(1), "pairs[0] joins 0 to 1"),
        ("/pairs/0/links/0/source", json!(1), "pairs[0].links[0]"),
    ] {
        let mut damaged = sound.clone();
        *damaged.pointer_mut(field).unwrap() = value;
        assert_refused("a.jsonl", format!("{sound}\n{damaged}\n"), 2, words);
    }
    assert_refused("a.jsonl", "{\"source\": \"cut", 1, "one record a line");
}

#[test]
fn two_files_must_each_hold_one_side() {
    let folder = Folder::new();
    let source = folder.file("a.jsonl", "{\"source\":\"猫\"}\n{\"source\":\"狗\",\"target\":\"dog\"}");
    let target = folder.file("b.jsonl", "{\"id\":\"x\",\"source\":\"cat\"}\n{\"source\":\"dog\"}");
    let refusal = read(&source, Some(&target), &ReadOptions::default()).err().unwrap().to_string();
    assert!(refusal.contains("a.jsonl: this file holds both languages"), "{refusal}");
    let source = folder.file("c.txt", "猫\n狗");
    let paired = all(read(&source, Some(&target), &ReadOptions::default()).unwrap());
    assert_eq!((paired[0].id.as_str(), texts(&paired[..1])), ("x", vec![vec!["猫", "cat"]]));
}
