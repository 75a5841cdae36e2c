//! `events` and `lexicon`.

use serde_json::Value;

use crate::common::{Folder, records};

const PAIRS: &str = "法院驳回了上诉。 ||| The appeal was rejected by the court.\n他是医生。 ||| He is a doctor.\n你好！ ||| Hello!\n\
    法院不能驳回=这个请求。 ||| The court can't reject this request.\n";

fn fields<'a>(row: &'a Value, names: &str) -> Vec<&'a str> {
    names.split(' ').map(|name| row[name].as_str().unwrap_or("-")).collect()
}

#[test]
fn raw_and_labelled_input_give_the_same_events() {
    let folder = Folder::with(&[("a.txt", PAIRS)]);
    let raw = folder.run("events a.txt");
    let rows = records(&raw);
    assert_eq!(
        fields(&rows[1], "id lang agent predicate patient agent_head partner_agent"),
        ["1", "en", "the court", "rejected", "The appeal", "court", "法院"]
    );
    assert_eq!(
        (fields(&rows[5], "lemma modal partner_modal"), &rows[5]["negated"], &rows[5]["partner_negated"]),
        (vec!["reject", "can", "不能"], &true.into(), &true.into())
    );
    folder.run("label a.txt -o a.jsonl");
    let offline =
        folder.command("events a.jsonl").env("HF_HUB_CACHE", "none").env("HF_HUB_OFFLINE", "1").output().unwrap();
    assert_eq!(String::from_utf8(offline.stdout).unwrap(), raw);

    assert!(
        folder
            .run("events a.jsonl --count agent_head,lemma --format csv")
            .starts_with("\u{feff}agent_head,lemma,count\r\n\"法院\",\"驳回\",2\r\n")
    );
    assert!(folder.run("events a.jsonl --format table").starts_with("id  agent"));
    for args in ["--count actor", "--format props"] {
        folder.command(&format!("events a.jsonl {args}")).assert().code(2);
    }
}

#[test]
fn everyday_negations_come_out_right() {
    let negated = [
        "He did not come.",
        "She never lies.",
        "Nobody came.",
        "他不来。",
        "他没来。",
        "别走！",
        "他不能来。",
        "我们无法完成任务。",
    ];
    let affirmed = ["他不得不离开。", "他会不会来？", "你去不去？", "他非常高兴。", "She came."];
    for (lines, expected) in [(&negated[..], true), (&affirmed, false)] {
        let folder = Folder::with(&[("a.txt", &lines.join("\n"))]);
        for model in ["base", "small"] {
            let rows = records(&folder.run(&format!("events a.txt --model {model}")));
            assert!(rows.len() >= lines.len() && rows.iter().all(|row| row["negated"] == expected), "{rows:?}");
        }
    }
}

#[test]
fn the_lexicon_has_each_translation_with_its_mapping() {
    let rows = records(&Folder::with(&[("a.txt", PAIRS)]).run("lexicon a.txt --model small"));
    assert_eq!(
        (fields(&rows[0], "predicate roleset kind"), &rows[0]["count"]),
        (vec!["驳回", "reject.01", "same"], &2.into())
    );
    assert_eq!(
        fields(&rows[1], "predicate roleset mapping kind"),
        ["是", "be.01", "ARG0→ARG1 ARG1→ARG2", "convention"]
    );
}

#[test]
fn two_files_of_tokenised_subtitles_are_labelled() {
    let [zh, en] =
        ["猫 追 老鼠 。", "Cats chase mice ."].map(|text| format!("1\n00:00:01,000 --> 00:00:02,000\n{text}\n"));
    let rows = records(&Folder::with(&[("a.srt", &zh), ("b.srt", &en)]).run("events a.srt b.srt --tokenized"));
    assert_eq!(fields(&rows[0], "agent predicate partner_predicate"), ["猫", "追", "chase"]);
}
