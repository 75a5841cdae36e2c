//! `check`: each kind of damage is named and placed, and lowers the score.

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
