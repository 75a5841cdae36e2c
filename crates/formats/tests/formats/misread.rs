//! Files that are easily taken for something else, and other tools' real output.

use birole_formats::Which;

use super::*;

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/files", name].iter().collect()
}

fn case(name: &str) -> Vec<Record> {
    records(name, fs::read(path(name)).unwrap())
}

fn outcome(name: &str, options: &ReadOptions) -> Vec<String> {
    outcomes(name, fs::read(path(name)).unwrap(), options)
}

#[test]
fn each_file_gives_its_texts() {
    let cats = "猫追老鼠。 | Cats chase mice.";
    for (name, expected) in [
        ("mac.csv", &["他走了。\n她来了。 | He left.", "好。 | Good."][..]),
        ("excel-comma.tsv", &["他走了。 | He left, sadly."]),
        ("excel-unicode.txt", &["他走了。 | He left, sadly."]),
        ("tabs.txt", &[cats, "他走了。 | He left."]),
        ("provenance.jsonl", &[cats]),
        ("provenance-text.jsonl", &["Cats chase mice."]),
        ("provenance.csv", &[cats]),
        ("zh-header.csv", &[cats]),
        ("break.tmx", &["Press Save then close it. | 按保存然后关闭。"]),
        ("tu-srclang.tmx", &["他走了。 | He left."]),
        ("two-targets.tmx", &[":4: this unit has several texts in zh; give each a unit of its own"]),
        ("u32.txt", &[":1: not UTF-8 or UTF-16 text, and perhaps UTF-32; save it as UTF-8"]),
    ] {
        assert_eq!(outcome(name, &ReadOptions::default()), expected, "{name}");
    }
    let options = ReadOptions { langs: vec!["en".into(), "zh-CN".into()], ..ReadOptions::default() };
    assert_eq!(outcome("zh-cn-tw.tmx", &options), ["Soft. | 软件。", "Net. | "]);
}

#[test]
fn source_is_the_text_unless_it_is_a_name_beside_one() {
    for (name, text, expected) in [
        ("a.jsonl", r#"{"source": "https://a.b/c.", "sentence": "猫", "translation": "Cat"}"#, "猫 | Cat"),
        ("a.jsonl", r#"{"source": {"name": "AP"}, "text": "He left."}"#, "He left."),
        ("a.jsonl", r#"{"source": "He left.", "text": "a remark on it."}"#, "He left."),
        ("a.jsonl", r#"{"source": "Save", "target": "保存", "text": "button"}"#, "Save | 保存"),
        ("a.csv", "source,target,zh,en\nzh,en,猫,cat\n", "猫 | cat"),
        ("a.csv", "segment,source,target\n1,Save,保存\n", "Save | 保存"),
        ("a.tsv", "“是，先生。”\t\"Yes, sir.\"\n", "“是，先生。” | \"Yes, sir.\""),
        ("a.csv", "\"一\n二\",One\r", "一\n二 | One"),
    ] {
        assert_eq!(outcomes(name, text, &ReadOptions::default()), [expected], "{text}");
    }
    assert_eq!(case("provenance.jsonl")[0].extra["source_"], "xinhua");
    assert_eq!(texts(&records("a.tsv", "是\t\"Yes, sir.\"\n不\tNo, sir.\n"))[0][1], "\"Yes, sir.\"");
}

#[test]
fn the_users_own_error_field_is_kept() {
    let read = case("own-error.jsonl");
    assert_eq!(
        (&read[0].extra["error_"], &read[1].extra["error_"], &read[1].error),
        (&"".into(), &"typo".into(), &None)
    );
    assert_eq!(records("a.jsonl", written(writer(OutputFormat::Jsonl), &read)), read);
}

#[test]
fn toolkits_earlier_shapes_give_one_frame_and_a_list_without_words_one_error() {
    for name in ["ltp41.json", "ltp41-compact.json", "ltp4213.json", "hanlp-spans.json"] {
        assert_eq!(
            Vec::from_iter(case(name).iter().map(|it| frames(&it.source))),
            [["追 ARG0=猫 ARG1=老鼠"]],
            "{name}"
        );
    }
    for name in ["ltp41-bare.json", "hanlp-bare.json"] {
        let pretty =
            format!("{:#}", serde_json::from_slice::<serde_json::Value>(&fs::read(path(name)).unwrap()).unwrap());
        for read in [outcome(name, &ReadOptions::default()), outcomes(name, pretty, &ReadOptions::default())] {
            assert!(read.len() == 1 && read[0].contains("has no words"), "{read:?}");
        }
    }
    let twice = r#"{"cws": ["他", "说", "他", "说", "了"], "srl": [{"predicate": "说", "arguments": [["A0", "他"], ["A1", "他说了"]]},
        {"predicate": "说", "arguments": [["A0", "他"]]}]}"#;
    let frames = &records("a.json", twice)[0].source.frames;
    assert_eq!(
        Vec::from_iter(frames.iter().map(|it| (it.arguments[0].span.tokens.start, it.predicate.tokens.start))),
        [(0, 1), (2, 3)]
    );
}

#[test]
fn columns_keep_their_tags_and_a_lemma_its_row() {
    let we = &case("merged.conllup")[0].source.tokens[0];
    assert_eq!(
        (we.lemma.as_deref(), we.xpos.as_deref(), we.head, we.deprel.as_deref()),
        (Some("we"), Some("PRP"), Some(1), Some("nsubj"))
    );
    for props in [fs::read_to_string(path("split-verb.props")).unwrap(), "-\t(V*\nxray\t*)\n\n".into()] {
        let stored = written(writer(OutputFormat::Jsonl), &records("a.props", &props));
        assert_eq!(written(writer(OutputFormat::Props), &records("a.jsonl", stored)), props);
    }
}

#[test]
fn parsers_lists_stay_with_their_sentences() {
    let counts = |text: PathBuf, trees: PathBuf| {
        let records = read(&text, None, &ReadOptions::default()).unwrap().with_trees(Which::Source, &trees).unwrap();
        Vec::from_iter(all(records).iter().map(|record| record.source.trees.len()))
    };
    for trees in ["bllip-rerank.trees", "bllip-1best-ids.trees", "berkeley-ec.trees"] {
        assert_eq!(counts(path("two.txt"), path(trees)), [1, 1], "{trees}");
    }
    assert_eq!(counts(path("three.txt"), path("berkeley-failed-ll.trees")), [2, 0, 2]);
    let (folder, trees) = (Folder::new(), "\n-1\t(X b)\n\n\n-1\t(X c)\n\n\n\n");
    assert_eq!(counts(folder.file("a", "a\nb\nc\nd\n"), folder.file("trees", trees)), [0, 1, 1, 0]);
}

#[test]
fn a_file_that_looks_like_something_else_gets_a_note_with_the_setting() {
    let wrapped =
        "The court that had heard the case in the\nspring rejected the appeal, and the lawyer\nleft the building.\n";
    for (name, text, setting) in [
        ("a.txt", wrapped, "`documents`"),
        ("a.txt", "法院在春天审理了这起案件之后驳回\n了上诉，律师随即离开了大楼并且没\n有发表评论。\n", "`documents`"),
        ("a.md", "# Title\n", "`documents`"),
        ("a.txt", "1\tHe left.\n2\tShe came.\n", "`format=tsv`"),
        ("a.txt", "猫\tcat\n", "`format=lines`"),
        ("a.txt", "He left. ||| She came.\n", "`langs`"),
        ("a.txt", &seed("srt/cues"), "`format=srt`"),
        ("a.txt", &seed("po/plural"), "`format=po`"),
    ] {
        assert!(notes(name, text).contains(setting), "{text}");
    }
    let headlines = "Court rejects appeal in fraud case\nLawyer leaves building after ruling\nMayor resigns.\n";
    for text in [
        headlines,
        "他走了。 ||| He left.\n2026 ||| 2026\n",
        "The court rejected the appeal.\nThe lawyer left the building.\n",
    ] {
        assert_eq!(notes("a.txt", text), "");
    }
}

#[test]
fn an_input_that_shrinks_is_an_error() {
    let folder = Folder::new();
    let path = folder.file("a.txt", "He left.\n".repeat(10_000));
    let records = read(&path, None, &ReadOptions::default()).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_len(89_995).unwrap();
    assert!(records.last().unwrap().unwrap_err().to_string().contains("shrank"));
}
