//! `birole train` and `birole tune`, on a small made-up corpus with a role set of its own.

use std::fs;

use serde_json::{Value, json};

use crate::common::{Folder, frames, records};

const NOUNS: [[&str; 2]; 5] =
    [["猫", "cats"], ["狗", "dogs"], ["学生", "students"], ["医生", "doctors"], ["孩子", "children"]];
const VERBS: [[&str; 2]; 2] = [["喜欢", "like"], ["帮助", "help"]];

fn side(words: [&str; 3]) -> Value {
    let arguments = json!([{"role": "Doer", "tokens": [0, 1]}, {"role": "Object", "tokens": [2, 3]}]);
    json!({"text": words.join(" "), "tokens": words, "frames": [{"predicate": {"tokens": [1, 2]}, "arguments": arguments}]})
}

fn corpora() -> Folder {
    let (mut single, mut pairs) = (String::new(), String::new());
    for (index, verb) in VERBS.iter().cycle().take(20).enumerate() {
        let (doer, object) = (NOUNS[index % 5], NOUNS[index / 5]);
        let [source, target] = [0, 1].map(|lang| side([doer[lang], verb[lang], object[lang]]));
        single += &format!("{}\n{}\n", json!({"source": source}), json!({"source": target}));
        let links =
            json!([{"source": 0, "target": 0, "links": [{"source": 0, "target": 0}, {"source": 1, "target": 1}]}]);
        pairs += &format!("{}\n", json!({"source": source, "target": target, "pairs": links}));
    }
    Folder::with(&[
        ("corpora/single/train.jsonl", &single),
        ("corpora/pairs/train.jsonl", &pairs),
        ("new.txt", "医生 帮助 孩子 ||| doctors help children"),
    ])
}

#[test]
fn a_trained_model_labels_resumes_and_tunes() {
    const TRAIN: &str = "train corpora -o model --epochs 30 --starts 1";
    let folder = corpora();
    folder.run(TRAIN);
    let record = &records(&folder.run("label new.txt --tokenized --model model"))[0];
    assert_eq!(frames(&record["source"]), ["帮助: [Doer 医生] [Object 孩子]"]);
    assert_eq!(frames(&record["target"]), ["help: [Doer doctors] [Object children]"]);
    assert_eq!(record["pairs"][0]["links"].as_array().unwrap().len(), 2);

    // A run that stopped before its later stages, and left one checkpoint damaged.
    let read = |name: &str| fs::read(folder.path(name)).unwrap();
    let finished_at = || fs::metadata(folder.path("model/checkpoints/labeller")).unwrap().modified().unwrap();
    let before = (read("model/span.bin"), read("model/model.json"), finished_at());
    ["span.bin", "model.json"].iter().for_each(|name| fs::remove_file(folder.path("model").join(name)).unwrap());
    folder.write("model/checkpoints/labeller-with-all-pairs", "cut off");
    folder.run(TRAIN);
    assert!(before == (read("model/span.bin"), read("model/model.json"), finished_at()));

    folder.run("tune corpora/pairs/train.jsonl --model model -o tuned --inference joint --no-c2 --starts 2");
    let settings =
        |name: &str| serde_json::from_slice::<Value>(&read(name)).unwrap()["weights"].as_array().unwrap().clone();
    let (mut tuned, trained) = (settings("tuned/model.json"), settings("model/model.json"));
    assert_eq!(tuned.pop().unwrap()["link_limit"], false);
    assert_eq!(tuned, trained);
    assert_eq!(records(&folder.run("label new.txt --tokenized --model tuned"))[0], *record);
}

#[test]
fn fine_tuning_learns_a_new_role_and_keeps_the_other_language() {
    let folder = Folder::with(&[("new.txt", "政府批准了这项计划。\nThe government approved the plan.\n")]);
    let corrected = records(include_str!("../../../birole/tests/data/everyday-dev.jsonl")).into_iter().take(100);
    let corrected =
        corrected.map(|pair| json!({"source": pair["source"]}).to_string().replace("\"ARG0\"", "\"Doer\"") + "\n");
    folder.write("corrected.jsonl", corrected.collect::<String>());
    let said = folder.notes("train corrected.jsonl --model base -o mine --epochs 5");
    assert!(said.contains("held-out sentences") && !said.contains("WARNING"), "{said}");
    let labelled = records(&folder.run("label new.txt --model mine"));
    assert_eq!(frames(&labelled[0]["source"]), ["批准: [Doer 政府] [ARG1 这项计划]"]);
    assert_eq!(frames(&labelled[1]["source"]), ["approved: [ARG0 The government] [ARG1 the plan]"]);

    let said = folder.notes("train corrected.jsonl -o empty --epochs 1");
    assert!(["WARNING", "almost no arguments", "--model base"].iter().all(|it| said.contains(it)), "{said}");
}

#[test]
fn the_whole_chain_runs_with_a_teacher_and_resumes() {
    const TRAIN: &str = "train corpora --warm-start base -o model --epochs 1 --encoder-epochs 1 --starts 1";
    let with_tree = |words: [&str; 3]| {
        let mut side = side(words);
        side["tokens"] = json!([
            {"text": words[0], "upos": "NOUN", "head": 1, "deprel": "nsubj"},
            {"text": words[1], "upos": "VERB", "deprel": "root"},
            {"text": words[2], "upos": "NOUN", "head": 1, "deprel": "obj"},
        ]);
        side.to_string().replace("Doer", "ARG0").replace("Object", "ARG1")
    };
    let pairs = (0..20).map(|index| {
        let [source, target] =
            [0, 1].map(|lang| with_tree([NOUNS[index % 5], VERBS[index % 2], NOUNS[index / 5]].map(|it| it[lang])));
        let pairs =
            json!([{"source": 0, "target": 0, "links": [{"source": 0, "target": 0}, {"source": 1, "target": 1}]}]);
        format!("{{\"source\": {source}, \"target\": {target}, \"pairs\": {pairs}}}\n")
    });
    let linked = json!({"source": {"text": "鸟 唱歌", "tokens": ["鸟", "唱歌"]}, "target": {"text": "Birds sing", "tokens": ["Birds", "sing"]}, "word_links": [[0, 0], [1, 1]]});
    let folder = Folder::with(&[
        ("corpora/pairs/train.jsonl", &pairs.collect::<String>()),
        ("corpora/bitext/links.jsonl", &linked.to_string()),
        ("corpora/raw/chat.tsv", "id\ttext\n1\t我喜欢这部电影。\n2\t他没有来。\n"),
        ("new.txt", "法院驳回了上诉。 ||| The court rejected the appeal."),
    ]);
    folder.run(TRAIN);
    let record = &records(&folder.run("label new.txt --model model"))[0];
    assert_eq!(frames(&record["target"]), ["rejected: [ARG0 The court] [ARG1 the appeal]"]);

    let model =
        || ["adapters.bin", "span.bin", "parser.bin"].map(|name| fs::read(folder.path("model").join(name)).unwrap());
    let first = model();
    fs::remove_file(folder.path("model/checkpoints/student-tuned")).unwrap();
    fs::remove_file(folder.path("model/checkpoints/student")).unwrap();
    folder.run(TRAIN);
    assert!(first == model());
}

#[test]
fn each_conll_layout_trains_and_tunes_with_its_own_roles() {
    // A row from the word's number, the word, its tag, its piece of the tree, its lemma or `-`, and its role.
    type Row = fn(usize, [&str; 5]) -> String;
    let layouts: [(&str, Row); 3] = [
        ("2005.props", |_, [word, tag, tree, lemma, role]| format!("{word} {tag} {tree} * - {lemma} {role}")),
        ("2012.gold_conll", |at, [word, tag, tree, lemma, role]| {
            format!("doc 0 {at} {word} {tag} {tree} {lemma} {} - - * {role} -", if lemma == "-" { "-" } else { "01" })
        }),
        ("release.gold_conll", |at, [word, tag, tree, lemma, role]| {
            format!("doc 0 {at} {word} {tag} {tree} {lemma} {lemma}{} {role}", if lemma == "-" { "" } else { ".01" })
        }),
    ];
    for (file, row) in layouts {
        let sentences = (0..20).map(|index| {
            let (doer, verb, object) = (NOUNS[index % 5][1], VERBS[index % 2][1], NOUNS[index / 5][1]);
            let words = [
                [doer, "NNS", "(S(NP*)", "-", "(Doer*)"],
                [verb, "VBP", "(VP*", verb, "(V*)"],
                [object, "NNS", "(NP*)))", "-", "(Object*)"],
            ];
            words.into_iter().enumerate().map(|(at, cells)| row(at, cells) + "\n").collect::<String>() + "\n"
        });
        let folder = Folder::with(&[(file, &sentences.collect::<String>()), ("new.txt", "doctors help children")]);
        folder.run(&format!("train {file} -o model --epochs 30"));
        folder.run(&format!("tune {file} --model model -o model --starts 1"));
        for views in ["span", "maxent,winnow"] {
            let record = &records(&folder.run(&format!("label new.txt --model model --views {views}")))[0];
            assert_eq!(frames(&record["source"]), ["help: [Doer doctors] [Object children]"], "{file}, {views}");
        }
    }
}

#[test]
fn unusable_corpora_are_refused_before_any_training() {
    let folder = corpora();
    folder.refused("train corpora/single -o model", &["corpora/single", "train.jsonl"]);
    folder.refused("tune corpora/single/train.jsonl -o model --inference joint", &["train.jsonl", "tuned on pairs"]);
    folder.refused("train new.txt -o model", &["new.txt", "no labelled arguments"]);
    folder.write("corpora/single/train.conllu", "1\tcats\t_\tNOUN\t_\t_\t0\troot\t_\t_\n");
    folder.refused("train corpora -o model", &["train.conllu", "1 trees for 40"]);
}
