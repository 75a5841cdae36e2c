//! `birole convert`, and the published stand-off labels.

use std::{fs, path::Path};

use serde_json::json;

use crate::common::{Folder, frames, records};

fn conllu(id: &str, words: &[&str]) -> String {
    let row = |(at, word)| format!("{}\t{word}\t_\tX\t_\t_\t{at}\tdep\t_\t_\n", at + 1);
    format!("# sent_id = {id}\n{}\n", String::from_iter(words.iter().enumerate().map(row)))
}

#[test]
fn stand_off_labels_hold_no_text_and_join_their_treebanks_again() {
    let side = |words: [&str; 3]| {
        let frame = json!({"predicate": {"tokens": [1, 2]}, "arguments": [{"role": "A1", "tokens": [2, 3]}]});
        json!({"text": words.join(" "), "tokens": words, "frames": [frame]})
    };
    let (chinese, english) = (["猫", "追", "老鼠"], ["Cats", "chase", "mice"]);
    let pairs = json!([{"source": 0, "target": 0, "links": [{"source": 0, "target": 0}]}]);
    let folder = Folder::with(&[
        ("a.jsonl", &json!({"id": "s2", "source": side(chinese), "target": side(english), "pairs": pairs}).to_string()),
        ("zh.conllu", &(conllu("s1", &["好"]) + &conllu("s2", &chinese))),
        ("en.conllu", &conllu("s2", &english)),
        ("recut.conllu", &conllu("s2", &["猫", "追老", "鼠"])),
        ("other.conllu", &conllu("s1", &["好"])),
    ]);
    folder.run("convert a.jsonl -o a.standoff");
    let written = fs::read_to_string(folder.path("a.standoff")).unwrap();
    assert!(written.is_ascii() && !written.contains("chase"), "{written}");
    for treebanks in ["zh.conllu en.conllu", "en.conllu zh.conllu"] {
        let record = &records(&folder.run(&format!("convert a.standoff {treebanks}")))[0];
        let found = [&record["source"], &record["target"]].map(frames);
        assert_eq!(
            (found, &record["pairs"]),
            ([vec!["追: [ARG1 老鼠]".into()], vec!["chase: [ARG1 mice]".into()]], &pairs)
        );
    }
    folder.refused("convert a.standoff", &["no words", ".conllu"]);
    folder.refused("convert a.standoff en.conllu", &["a.standoff:1", "one for each language"]);
    folder.refused("convert a.standoff other.conllu", &["a.standoff:1", "sent_id = s2"]);
    folder.refused("convert a.standoff recut.conllu en.conllu", &["a.standoff:1", "tokens of s2"]);
    folder.refused("label a.standoff", &["birole convert"]);
}

#[test]
fn a_skeleton_finds_its_words_by_document_and_number() {
    let rows = ["0 [WORD] NNS (TOP(S(NP*) - - (ARG0*)", "1 [WORD] VBP (VP*))) bark bark.01 (V*)"];
    let folder = Folder::with(&[
        ("a.gold_skel", &rows.map(|row| format!("google/ewt/email/00/note.xml 1 {row}\n")).concat()),
        ("a.conllu", &(conllu("email-note-0001", &["Cats", "purr"]) + &conllu("email-note-0002", &["Dogs", "bark"]))),
        ("short.conllu", &conllu("email-note-0002", &["Dogs"])),
    ]);
    let side = &records(&folder.run("convert a.gold_skel a.conllu"))[0]["source"];
    assert_eq!((frames(side), &side["tokens"][1]["xpos"]), (vec!["bark: [ARG0 Dogs]".into()], &json!("VBP")));
    assert_eq!(side["trees"][0]["phrases"][1], json!({"label": "NP", "tokens": [0, 1]}));
    folder.refused("convert a.gold_skel short.conllu", &["a.gold_skel:1", "tokens of email-note-0002"]);
}

#[test]
fn the_published_labels_fit_any_words_of_their_lengths() {
    let published = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../corpus/pud/dev.standoff");
    let labels = fs::read_to_string(published).unwrap();
    let treebank = |side: &str| {
        String::from_iter(records(&labels).iter().map(|record| {
            let lengths = record[side]["lengths"].as_array().unwrap().iter();
            let words = Vec::from_iter(lengths.map(|length| "x".repeat(length.as_u64().unwrap() as usize)));
            conllu(record["id"].as_str().unwrap(), &Vec::from_iter(words.iter().map(String::as_str)))
        }))
    };
    let folder = Folder::with(&[("a.standoff", &labels), ("zh", &treebank("source")), ("en", &treebank("target"))]);
    assert_eq!(folder.run("convert a.standoff zh en --format standoff"), labels);
}
