//! Props, Pharaoh links and the table.

use birole_formats::Which;
use serde_json::json;

use super::*;

fn pair() -> Vec<Record> {
    let at = |token: usize| json!({"tokens": [token, token + 1]});
    let record = json!({
        "source": {"lang": "zh", "text": "猫昨天追老鼠", "tokens": ["猫", "昨天", "追", "老鼠"], "frames": [
            {"predicate": at(2), "arguments": [
                {"role": "A0", "tokens": [0, 1], "score": 0.99},
                {"role": "AM-TMP", "tokens": [1, 2], "score": 0.8},
                {"role": "A1", "tokens": [3, 4], "score": 0.95}]}]},
        "target": {"lang": "en", "text": "Cats chased mice that fled", "tokens": ["Cats", "chased", "mice", "that", "fled"],
            "frames": [
            {"predicate": at(1), "roleset": "chase.01", "meaning": "follow", "arguments": [
                {"role": "A0", "tokens": [0, 1], "score": 0.98, "meaning": "follower"},
                {"role": "A1", "tokens": [2, 5], "score": 0.9, "meaning": "thing followed"}]},
            {"predicate": at(4), "lemma": "flee", "arguments": [{"role": "A0", "tokens": [2, 3]}]}]},
        "word_links": [[0, 0], [2, 1]],
        "pairs": [{"source": 0, "target": 0, "links": [{"source": 0, "target": 0, "score": 0.97}, {"source": 2, "target": 1}]}],
    });
    records("a.jsonl", record.to_string())
}

#[test]
fn props_hold_the_source_then_the_target() {
    let source = "-\t(A0*)\n-\t(AM-TMP*)\n追\t(V*)\n-\t(A1*)\n\n";
    let target = "-\t(A0*)\t*\nchase\t(V*)\t*\n-\t(A1*\t(A0*)\n-\t*\t*\nflee\t*)\t(V*)\n\n";
    assert_eq!(written(writer(OutputFormat::Props), &pair()), [source, target].concat());
    assert_eq!(written(writer(OutputFormat::Props).side(Which::Source), &pair()), source);
    assert_eq!(written(writer(OutputFormat::Props).side(Which::Target), &pair()), target);
}

#[test]
fn an_empty_record_keeps_its_place() {
    let given = [vec![Record::default()], pair()].concat();
    assert_eq!(written(writer(OutputFormat::Pharaoh), &given), "\n0-0 2-1\n");
    let read = records("a.props", written(writer(OutputFormat::Props).side(Which::Target), &given));
    assert_eq!(read.iter().map(|record| record.source.frames.len()).collect::<Vec<_>>(), [0, 2]);
}

#[test]
fn props_nest_spans_and_refuse_what_they_cannot_hold() {
    let with_frames = |frames| {
        let record = json!({"source": {"text": "abc", "tokens": ["a", "b", "c"], "frames": frames}});
        records("a.jsonl", record.to_string())
    };
    let frame =
        |tokens: [u8; 2]| json!({"predicate": {"tokens": [0, 2]}, "arguments": [{"role": "A1", "tokens": tokens}]});
    let nested = written(writer(OutputFormat::Props), &with_frames(json!([frame([0, 3])])));
    assert_eq!(nested, "ab\t(A1(V*\n-\t*)\n-\t*)\n\n");
    for (frames, words) in [(json!([frame([1, 3])]), "cross"), (json!(vec![frame([2, 3]); 3]), "share a predicate")] {
        let error = writer(OutputFormat::Props).write(&with_frames(frames)[0]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn the_table_sets_linked_arguments_side_by_side() {
    let expected = "\
== 1 ===================================================================
zh  猫昨天追老鼠
en  Cats chased mice that fled

V         追          <======>  V     chased               chase.01:
                                                           follow
ARG0      猫    0.99  <-0.97->  ARG0  Cats           0.98  follower
ARGM-TMP  昨天  0.80
ARG1      老鼠  0.95  <------>  ARG1  mice that      0.90  thing
                                      fled                 followed

                                V     fled
                                ARG0  mice

";
    assert_eq!(written(writer(OutputFormat::Table).width(72), &pair()), expected);
}

#[test]
fn the_table_shows_errors_and_disarms_control_characters() {
    let mut failed = Record::new("a\nb", Side::raw("\u{1b}[2J\tHi\u{202e}"), None);
    failed.error = Some("too long".into());
    let table = written(writer(OutputFormat::Table).width(30), &[failed, Record::new("2", Side::raw("Hi"), None)]);
    let lines: Vec<&str> = table.lines().map(|line| line.trim_end_matches('=')).collect();
    let failed = ["== a b ", "source  \\u{1b}[2J Hi\\u{202e}", "error   too long", ""];
    assert_eq!(lines, [&failed[..], &["== 2 ", "source  Hi", "", "(no predicates)", ""]].concat());
}
