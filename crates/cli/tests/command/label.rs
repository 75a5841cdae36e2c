//! `birole label` and `birole align` on sound input.

use serde_json::json;

use crate::common::{Folder, frames, records};

const CHINESE: &str = "法院驳回了上诉。";
const ENGLISH: &str = "The court rejected the appeal.";

#[test]
fn every_form_of_a_bitext_gives_the_same_records() {
    let folder = Folder::with(&[
        ("a.zh", &format!("\u{feff}{CHINESE}\r\n\r\n")),
        ("a.en", &format!("{ENGLISH}\n\n")),
        ("a.tsv", &format!("{CHINESE}\t{ENGLISH}\n\t\n")),
        ("a.txt", &format!("{CHINESE} ||| {ENGLISH}\n ||| \n")),
    ]);
    folder.run("label a.zh a.en -o out.jsonl");
    let written = std::fs::read_to_string(folder.path("out.jsonl")).unwrap();
    for args in ["label a.tsv", "label a.txt --threads 1", "label out.jsonl"] {
        assert_eq!(folder.run(args), written, "{args}");
    }
    let [pair, empty] = &records(&written)[..] else { panic!("{written}") };
    assert_eq!(frames(&pair["source"]), ["驳回: [ARG0 法院] [ARG1 上诉]"]);
    assert_eq!(frames(&pair["target"]), ["rejected: [ARG0 The court] [ARG1 the appeal]"]);
    assert_eq!(pair["pairs"][0]["links"].as_array().unwrap().len(), 2);
    let side = json!({"text": "", "tokens": [], "frames": []});
    assert_eq!(*empty, json!({"id": "2", "source": side, "target": side, "word_links": [], "pairs": []}));
}

#[test]
fn the_bundled_example_prints_linked_frames() {
    let folder = Folder::with(&[("pairs.txt", include_str!("../../../../examples/pairs.txt"))]);
    let table = folder.run("label pairs.txt --format table");
    assert!(table.lines().any(|row| ["ARG0", "法院", "The court"].iter().all(|cell| row.contains(cell))), "{table}");
}

#[test]
fn a_dictionary_keeps_its_words_whole_in_either_script() {
    let folder = Folder::with(&[
        ("a.txt", "他們在玩很漂亮大作戰。 ||| They play Tic-Tac-Toe."),
        ("words.txt", "\u{feff}很漂亮大作战 3 nz\r\n\r\n很漂亮\r\nTic-Tac-Toe\r\n"),
        ("phrases.txt", "玩\nice cream\n"),
    ]);
    let words = |flags: &str| {
        let record = records(&folder.run(&format!("label a.txt{flags}"))).remove(0);
        let tokens = ["source", "target"].map(|side| record[side]["tokens"].as_array().unwrap().clone()).concat();
        Vec::from_iter(tokens.iter().map(|token| token["text"].as_str().unwrap().to_string())).join("|")
    };
    assert_eq!(words(" --dictionary words.txt"), "他們|在|玩|很漂亮大作戰|。|They|play|Tic-Tac-Toe|.");
    assert!(words("").contains("|很|漂亮|"));
    folder.refused("label a.txt --dictionary phrases.txt", &["phrases.txt:2", "ice cream", "one word a line"]);
    folder.refused("label a.txt --dictionary none.txt", &["none.txt"]);
}

#[test]
fn base_names_the_built_in_model_unless_it_is_a_folder() {
    let folder = Folder::with(&[("a.en", ENGLISH)]);
    assert_eq!(folder.run("label a.en --model base"), folder.run("label a.en"));
    folder.write("base/model.json", "{}");
    folder.refused("label a.en --model base", &["base/model.json"]);
}

#[test]
fn kept_predicates_are_exactly_the_given_ones() {
    let lines = [
        json!({"source": {"text": "They made a quick decision.", "frames": [{"predicate": {"chars": [18, 26]}}]}}),
        json!({"source": {"text": ENGLISH, "frames": []}}),
        json!({"source": {"text": CHINESE, "frames": [{"predicate": {"chars": [2, 3]}}]}}),
    ];
    let folder = Folder::with(&[("in.jsonl", &lines.map(|line| format!("{line}\n")).concat())]);
    let [noun, none, part] = &records(&folder.run("label in.jsonl --keep-predicates"))[..] else { panic!() };
    assert_eq!(noun["source"]["frames"][0]["roleset"], "decide.01");
    assert!(matches!(&frames(&noun["source"])[..], [frame] if frame.starts_with("decision: [ARG0 They]")));
    assert_eq!(none["source"]["frames"], json!([]));
    assert_eq!(part["source"]["frames"][0]["predicate"], json!({"text": "驳", "tokens": [1, 2], "chars": [2, 3]}));
}

#[test]
fn keeping_the_predicates_of_bare_text_gets_a_note() {
    let output = Folder::with(&[("a.en", ENGLISH)]).command("label a.en --keep-predicates").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("marks no predicates"));
}

#[test]
fn all_predicates_adds_auxiliaries_and_nouns() {
    let folder = Folder::with(&[("a.en", "She has announced her decision.")]);
    let rolesets = |args| {
        let frames = records(&folder.run(args))[0]["source"]["frames"].as_array().unwrap().clone();
        frames.into_iter().map(|frame| frame["roleset"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(rolesets("label a.en"), ["announce.01"]);
    assert_eq!(rolesets("label a.en --predicates all"), ["have.01", "announce.01", "decide.01"]);
}

#[test]
fn only_hard_joint_inference_forces_a_link_on_every_argument() {
    let folder = Folder::with(&[("a.txt", "法院驳回了上诉。 ||| The court rejected the appeal on Monday.")]);
    let unlinked = |flags: &str| {
        let record = &records(&folder.run(&format!("label a.txt {flags}")))[0];
        let links = record["pairs"][0]["links"].as_array().unwrap();
        let arguments = 0..record["target"]["frames"][0]["arguments"].as_array().unwrap().len();
        arguments.filter(|&argument| links.iter().all(|link| link["target"] != argument)).count()
    };
    let modes =
        ["--inference separate", "--inference joint", "--inference joint-hard", "--inference joint-hard --no-c3"];
    assert_eq!(modes.map(unlinked), [1, 1, 0, 1]);
}

#[test]
fn given_tokens_come_back_and_props_can_be_scored() {
    let folder =
        Folder::with(&[("a.en", "They \u{200c} chased mice"), ("gold.props", "- (A0*)\n- *\nchase (V*)\n- (A1*)\n")]);
    let record = &records(&folder.run("label a.en --tokenized --candidates"))[0];
    assert_eq!(record["source"]["tokens"][1], json!({"text": "\u{200c}", "chars": [5, 6]}));
    assert!(record["source"]["frames"][0]["candidates"].as_array().unwrap().len() > 2);
    folder.run("label a.en --tokenized -o out.props");
    assert_eq!(records(&folder.run("eval gold.props out.props --roles A1 --json").replace('\n', ""))[0]["f1"], 100.0);
}

#[test]
fn align_gives_a_line_of_links_for_each_line() {
    let folder = Folder::with(&[
        ("a.txt", "猫 追 老鼠 ||| Cats chase mice\n\n你好 ||| \n"),
        ("raw.txt", "猫追老鼠|||Cats chase mice"),
    ]);
    assert_eq!(folder.run("align a.txt"), "0-0 1-1 2-2\n\n\n");
    assert_eq!(folder.run("align raw.txt --raw"), "0-0 1-1 2-2\n");
}

#[test]
fn a_least_score_drops_just_the_arguments_under_it_and_keeps_the_links_right() {
    let folder = Folder::with(&[(
        "a.txt",
        "政府去年不顾反对批准了这项计划。 ||| Last year the government approved the plan despite protests.",
    )]);
    let [all, none] =
        ["0", "1"].map(|least| records(&folder.run(&format!("label a.txt --min-score {least}"))).remove(0));
    assert_eq!((frames(&none["target"]), &none["pairs"][0]["links"]), (vec!["approved:".into()], &json!([])));

    let mut arguments = all["target"]["frames"][0]["arguments"].as_array().unwrap().clone();
    let score = |argument: &serde_json::Value| argument["score"].as_f64().unwrap();
    let least = arguments.iter().map(score).fold(1.0, f64::min) + 5e-5;
    arguments.retain(|argument| score(argument) >= least);
    let some = records(&folder.run(&format!("label a.txt --min-score {least}"))).remove(0);
    assert_eq!(some["target"]["frames"][0]["arguments"], json!(arguments));
    let linked = |record: &serde_json::Value| {
        let pair = &record["pairs"][0];
        let end = |link: &serde_json::Value, side: &str| {
            let frame = &record[side]["frames"][pair[side].as_u64().unwrap() as usize];
            frame["arguments"][link[side].as_u64().unwrap() as usize].clone()
        };
        Vec::from_iter(pair["links"].as_array().unwrap().iter().map(|it| [end(it, "source"), end(it, "target")]))
    };
    let mut expected = linked(&all);
    expected.retain(|ends| ends.iter().all(|end| score(end) >= least));
    assert!(!expected.is_empty());
    assert_eq!(linked(&some), expected);
}

#[test]
fn another_language_is_labelled_with_one_notice() {
    let folder = Folder::with(&[("a.txt", &format!("Le tribunal rejette l'appel. ||| {ENGLISH}\n").repeat(2))]);
    let output = folder.command("label a.txt --langs fr,en").output().unwrap();
    let [notice, written] = [output.stderr, output.stdout].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(notice.matches("accuracy in \"fr\" is unmeasured").count(), 1, "{notice}");
    assert_eq!(frames(&records(&written)[0]["source"]), ["rejette: [ARG0 Le tribunal] [ARG1 l'appel]"]);
}

#[test]
fn projection_and_the_papers_link_model_can_be_chosen() {
    let folder = Folder::with(&[("a.txt", &format!("{CHINESE} ||| {ENGLISH}"))]);
    let links = ["", " --views span,projection", " --link-model paper"].map(|flags| {
        let record = records(&folder.run(&format!("label a.txt{flags}"))).remove(0);
        assert_eq!(frames(&record["source"]), ["驳回: [ARG0 法院] [ARG1 上诉]"], "{flags}");
        record["pairs"][0]["links"].clone()
    });
    assert!(links[0] != links[1] && links[0] != links[2], "each has its own link model");
    folder.command("label a.txt --views projection").assert().code(2);
}
