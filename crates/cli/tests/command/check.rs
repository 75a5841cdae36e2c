//! `check`: each kind of damage is named and placed, and lowers the score.

use serde_json::{Value, json};

use crate::common::{Folder, records};

/// A source, a sound translation, a damaged one, and the finding with its place in the source and in the target.
const DAMAGES: [[&str; 4]; 9] = [
    [
        "法院驳回了上诉。",
        "The court rejected the appeal.",
        "The court did not reject the appeal.",
        "negation_gained 驳回 not",
    ],
    ["他没有参加会议。", "He failed to attend the meeting.", "He attended the meeting.", "negation_lost 没有 attended"],
    [
        "警察追赶小偷。",
        "The thief was chased by the police.",
        "The thief chased the police.",
        "roles_swapped 警察 The thief",
    ],
    [
        "公司雇用了150万名工人。",
        "The company hired 1.5 million workers.",
        "The company hired 15 million workers.",
        "number_changed 150万 15 million",
    ],
    ["去年价格上涨了。", "Prices rose last year.", "Prices fell last year.", "opposite 上涨 fell"],
    ["总统访问了法国。", "The president visited France.", "The president visited Brazil.", "name_changed 法国 Brazil"],
    [
        "老师把字典给了学生。",
        "The teacher gave the student the dictionary.",
        "The teacher gave the dictionary.",
        "argument_dropped 学生 gave",
    ],
    [
        "他打开了门，喝了一杯咖啡。",
        "He opened the door and drank a cup of coffee.",
        "He opened the door.",
        "predicate_dropped 喝 door",
    ],
    [
        "她买了一本书。",
        "She bought a book.",
        "She bought a book and painted the kitchen.",
        "predicate_added 书 painted",
    ],
];

#[test]
fn damage_is_found_in_either_direction() {
    let lines = |line: fn(&str, &str) -> String| {
        String::from_iter(DAMAGES.map(|[zh, good, bad, _]| line(zh, good) + &line(zh, bad)))
    };
    let folder = Folder::with(&[
        ("a.txt", &lines(|zh, en| format!("{zh} ||| {en}\n"))),
        ("b.txt", &lines(|zh, en| format!("{en} ||| {zh}\n"))),
    ]);
    let [forth, back] = ["check a.txt", "check b.txt"].map(|args| records(&folder.run(args)));
    for ((checked, mirrored), [.., expected]) in forth.chunks(2).zip(back.chunks(2)).zip(DAMAGES) {
        let (good, bad) = (&checked[0]["check"], &checked[1]["check"]);
        assert!(good["findings"].as_array().unwrap().iter().all(|it| it["severity"] == "minor"), "{good}");
        let first = &bad["findings"][0];
        let found =
            [&first["kind"], &first["source"]["text"], &first["target"]["text"]].map(|it| it.as_str().unwrap_or("-"));
        assert_eq!(found.join(" "), expected, "{bad}");
        for pair in [checked, mirrored] {
            assert!(pair[0]["check"]["score"].as_f64() > pair[1]["check"]["score"].as_f64(), "{expected}");
        }
    }
}

#[test]
fn a_threshold_filters_a_corpus() {
    let sound = "法院驳回了上诉。 ||| The court rejected the appeal.\n";
    let others = "法院驳回了上诉。 ||| Bananas are rich in potassium.\n法院驳回了上诉。 ||| \n\n";
    let folder = Folder::with(&[("a.txt", &format!("{others}{sound}")), ("one.txt", "Alone.")]);
    assert_eq!(folder.run("check a.txt --threshold 0.5 --format lines"), sound);
    folder.refused("check one.txt", &["one.txt:1", "translation"]);
}

#[test]
fn each_kind_of_case_is_called_sound_or_serious() {
    let folder = Folder::with(&[("cases.tsv", include_str!("check.tsv"))]);
    let wrong = records(&folder.run("check cases.tsv")).into_iter().filter(|record| {
        let is_serious = record["check"]["findings"].as_array().unwrap().iter().any(|it| it["severity"] == "serious");
        is_serious != (record["right"] == "serious")
    });
    let wrong = Vec::from_iter(wrong.map(|record| format!("{} {}", record["target"]["text"], record["check"])));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// The kinds of each pair's serious findings.
fn serious_kinds(jsonl: &str) -> Vec<String> {
    let kinds = |record: &Value| {
        let findings = record["check"]["findings"].as_array().unwrap().iter();
        Vec::from_iter(findings.filter(|it| it["severity"] == "serious").map(|it| it["kind"].as_str().unwrap()))
            .join(" ")
    };
    records(jsonl).iter().map(kinds).collect()
}

#[test]
fn a_model_with_no_judge_checks_exactly_and_by_its_frames() {
    let cases = [
        ("Open the file. ||| Open the file.", "untranslated"),
        ("他明天回家。 ||| 彼は明日家に帰ります。", "untranslated"),
        ("我们不知道这件事。 ||| Wir wissen das nicht.", "untranslated"),
        ("会议结束后我们去了火车站。 ||| After the meeting we 去了火车站.", "untranslated"),
        ("他打开了门。 ||| He opened the door the door the door.", "repetition"),
        ("快，快，快！ ||| Quick, quick, quick!", ""),
        ("Copy %s to %d. ||| 把%d复制到%s。", "placeholder_changed placeholder_changed"),
        ("{n, plural, one {# file} other {# files}} ||| {n}个文件", ""),
        ("<b>Save</b> ||| </b>保存<b>", "markup_changed"),
        ("Write to a@example.org. ||| 写信给b@example.org。", "address_changed"),
        ("它重3公斤。 ||| It weighs 3 pounds.", "unit_changed"),
        ("它重3公斤。 ||| It weighs 6.6 pounds.", ""),
        ("医生帮助孩子。 ||| Doctors do not help children.", "negation_gained"),
    ];
    let folder = Folder::with(&[("a.txt", &cases.map(|(pair, _)| pair).join("\n"))]);
    folder.copy("tests/data/format-1", "old");
    assert_eq!(serious_kinds(&folder.run("check a.txt --model old")), cases.map(|(_, kinds)| kinds));
}

#[test]
fn a_finding_names_its_role_and_its_predicate() {
    let folder = Folder::with(&[("a.txt", "政府批准了这项计划。 ||| The plan was approved.")]);
    let finding = &records(&folder.run("check a.txt"))[0]["check"]["findings"][0];
    assert_eq!([&finding["role"], &finding["predicate"]], ["ARG0", "批准"]);
    assert_eq!(finding["message"], "the agent of 批准, 政府, is missing in the translation");
    assert!(finding["probability"].as_f64().is_some_and(|it| (0.25..=1.0).contains(&it)), "{finding}");
}

#[test]
fn a_glossary_holds_in_both_directions_and_any_inflection() {
    let entry = |zh, en| {
        format!(
            "<termEntry><langSet xml:lang='zh-CN'><tig><term>{zh}</term></tig></langSet><langSet xml:lang='en'><tig><term>{en}</term></tig></langSet></termEntry>"
        )
    };
    let terms = [("文件夹", "directory"), ("文件", "file")];
    let folder = Folder::with(&[
        ("terms.csv", &String::from_iter(terms.map(|(zh, en)| format!("{zh},{en}\n")))),
        (
            "terms.tbx",
            &format!(
                "<martif><text><body>{}</body></text></martif>",
                String::from_iter(terms.map(|(zh, en)| entry(zh, en)))
            ),
        ),
        ("empty.tbx", "<martif/>"),
        (
            "a.txt",
            "打開這些文件夾。 ||| Open these Directories.\n打开文件夹。 ||| Open the folder.\nOpen the file. ||| 打开档案。",
        ),
    ]);
    for glossary in ["terms.csv", "terms.tbx"] {
        let output = folder.run(&format!("check a.txt --model small --glossary {glossary}"));
        assert_eq!(
            Vec::from_iter(serious_kinds(&output).iter().map(|it| it.matches("term_changed").count())),
            [0, 1, 1]
        );
        assert!(output.contains("the glossary translates 文件夹 as directory"), "{output}");
    }
    folder.refused("check a.txt --glossary empty.tbx", &["empty.tbx", "no term"]);
}

#[test]
fn a_pipeline_gets_a_status_a_count_and_only_the_findings() {
    let (sound, bad) = ("法院驳回了上诉。 ||| The court rejected the appeal.\n", "Hello, {name}! ||| 你好！\n");
    let folder = Folder::with(&[("a.txt", &format!("{sound}{bad}")), ("sound.txt", sound)]);
    let args = "--model small --fail-on serious --findings-only=serious --format lines";
    assert_eq!(
        folder
            .refused(&format!("check a.txt {args}"), &["placeholder changed        1       0", "1 of 2 pairs failed"]),
        bad
    );
    assert_eq!(folder.run(&format!("check sound.txt {args}")), "");
}

#[test]
fn a_check_is_scored_against_marked_errors() {
    let major = json!({"category": "Accuracy/Mistranslation", "severity": "major", "side": "en", "chars": [0, 1]});
    let gold = [("I have 3 books.", json!([]), false), ("I have 8 books.", json!([major, major]), true)];
    let gold = gold.map(|(en, errors, critical)| {
        json!({"zh": "我有3本书。", "en": en, "errors": errors, "raters": 3, "critical": critical}).to_string()
    });
    let folder = Folder::with(&[("gold.jsonl", &gold.join("\n"))]);
    folder.run("check gold.jsonl --model small -o checked.jsonl");
    let figures = &records(&folder.run("eval gold.jsonl checked.jsonl --json"))[0];
    let own = ["spearman", "major_flagged", "sound_passed", "critical_auc"]
        .map(|name| figures[name]["check"].as_f64().unwrap());
    assert_eq!((own, &figures["critical_auc"]["length"]), ([1.0, 100.0, 100.0, 1.0], &json!(0.5)));
    folder.refused("eval gold.jsonl gold.jsonl", &["gold.jsonl:1", "no check"]);
}
