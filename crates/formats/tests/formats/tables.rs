//! CSV and TSV as people save them, and the Hugging Face shape of the same pairs.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::*;

const CLEAN: [&str; 2] = ["猫 | A cat, \"Tom\"", "狗 | A dog"];

fn plain(name: &str, text: &str) -> Vec<String> {
    outcomes(name, text, &ReadOptions::default())
}

fn with(name: &str, text: &str, columns: &str, langs: &str) -> Vec<String> {
    let list = |text: &str| text.split_terminator(',').map(String::from).collect();
    outcomes(name, text, &ReadOptions { columns: list(columns), langs: list(langs), ..ReadOptions::default() })
}

#[test]
fn every_way_of_saving_a_sheet_gives_the_clean_result() {
    let rows = "猫,\"A cat, \"\"Tom\"\"\"\n狗,A dog\n";
    let semicolons = "猫;\"A cat, \"\"Tom\"\"\"\n狗;A dog";
    for text in [
        format!("\u{feff}zh,en\n{rows}").replace('\n', "\r\n"),
        format!("Source,TARGET\n\n,\n{rows},\n  \n"),
        format!("My pairs, 2026\nExported by,me\n\nChinese (Simplified) , English text\n{rows}"),
        format!("Exported on,2026-01-31\nzh,en\n{rows}"),
        format!("Translations\nZH-Hans;en_US\n{semicolons}"),
        format!("sep=;\n原文;译文\n{semicolons}"),
        format!("zh,en\n{rows}zh,en\n"),
        format!("zh,en,\n{}", rows.replace('\n', ",\n")),
        rows.into(),
        semicolons.into(),
        "\"zh\"\t\"en\"\n\"猫\"\t\"A cat, \"\"Tom\"\"\"\n\"狗\"\t\"A dog\"\n".into(),
        ", id, zh, en\n0, 7, 猫, \"A cat, \"\"Tom\"\"\"\n1, 8, 狗, A dog\n".into(),
    ] {
        assert_eq!(plain("a.CSV", &text), CLEAN, "{text}");
    }
    assert_eq!(plain("a.csv", "zh,en\n\"一\r\n\r\n二\",  x \n"), ["一\r\n\r\n二 |   x "]);
    assert_eq!(plain("a.tsv", &format!("zh,en\n{rows}")), CLEAN);
    assert_eq!(plain("a.csv", "id,text\n1,Hi\n"), ["Hi"]);
}

#[test]
fn a_cell_or_a_heading_may_run_over_any_number_of_lines() {
    let long = "一\n".repeat(150);
    assert_eq!(plain("a.csv", &format!("\"{long}\",One\n狗,A dog\n")), [format!("{long} | One"), CLEAN[1].into()]);
    assert_eq!(plain("a.csv", "\"Chinese\n(simplified)\",English,\"my\nnote\"\n狗,A dog,pet\n"), [CLEAN[1]]);
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_valid_file_reads_as_the_csv_crate_reads_it(
        rows in prop::collection::vec([cell("猫"), cell("cat.")], 1..30),
        (has_header, quotes_all, ends_with_crlf) in any::<(bool, bool, bool)>(),
    ) {
        let mut builder = csv::WriterBuilder::new();
        builder.quote_style(if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary });
        builder.terminator(if ends_with_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') });
        let mut writer = builder.from_writer(Vec::new());
        let header = has_header.then(|| ["zh", "en"].map(String::from));
        header.iter().chain(&rows).for_each(|row| writer.write_record(row).unwrap());
        let bytes = writer.into_inner().unwrap();

        let theirs = csv::ReaderBuilder::new().has_headers(has_header).from_reader(&bytes[..]).into_records();
        let theirs = Vec::from_iter(theirs.map(|row| Vec::from_iter(row.unwrap().iter().map(String::from))));
        let ours = records("a.csv", &bytes);
        prop_assert_eq!(texts(&ours), theirs);
    }
}

/// A cell that holds `word` amid all that could upset a reader.
fn cell(word: &'static str) -> impl Strategy<Value = String> {
    let piece = prop::sample::select(&["\"", "\"\"", ",", ";", "\n", "\r\n", "\r", " ", "\t", "x"][..]);
    [(); 2]
        .map(|()| prop::collection::vec(piece.clone(), 0..4))
        .prop_map(move |it| it[0].concat() + word + &it[1].concat())
}

#[test]
fn a_separator_is_told_from_punctuation_in_a_single_row() {
    for (text, expected) in [
        ("猫,cat.;", "猫 | cat.;"),
        ("猫,A cat; or two", "猫 | A cat; or two"),
        ("猫;A cat, or two", "猫 | A cat, or two"),
        ("你好,世界;Hello", "你好,世界 | Hello"),
        ("Hund;A dog, then", "Hund | A dog, then"),
    ] {
        assert_eq!(plain("a.csv", text), [expected]);
    }
}

#[test]
fn a_bad_row_costs_only_itself() {
    let read = plain("a.csv", "zh,en\n猫,\"A cat\n狗,A dog, or two\n鸟,\"A bird\"\n鱼\n");
    assert!(
        read[0].starts_with(":2: a quote") && read[1].starts_with(":3: expected 2 columns and found 3"),
        "{read:?}"
    );
    assert!(read[2] == "鸟 | A bird" && read[3].starts_with(":5: expected 2"), "{read:?}");
}

#[test]
fn flags_name_the_columns_and_doubt_is_refused() {
    let text = "key,de,zh,en,MT output\nk,Katze,猫,cat,kat\n";
    assert_eq!(with("a.csv", text, "", "en,zh-CN"), ["cat | 猫"]);
    assert_eq!(with("a.csv", text, "ZH,mt output", ""), ["猫 | kat"]);
    assert_eq!(with("a.csv", text, "3,5", ""), ["猫 | kat"]);
    assert_eq!(with("a.csv", "a,b,猫,cat\n", "3,4", ""), ["猫 | cat"]);
    for (text, columns, words) in [
        (text, "", "`langs`"),
        (text, "zh,fr", "no header at the top has the columns zh and fr"),
        (text, "3,9", "no column 9"),
        ("a,b,猫,cat\n", "", "`columns`"),
        ("Mine,Theirs\n猫,cat\n", "", "`columns=Mine,Theirs`"),
        ("猫,cat\nsource,target\n", "", "like a pair"),
    ] {
        let read = with("a.csv", text, columns, "");
        assert!(read.len() == 1 && read[0].contains(words), "{read:?}");
    }
}

#[test]
fn tsv_without_a_header_loses_no_row_and_no_quotation_mark() {
    let text = "中文\tChinese\n\n“一\t\"One\n二”\tand two\"\n三\t\"Three\"\n\"四\tfour\"\n五\t\"Say \"\"five\"\"\"\n";
    let expected = [
        "中文 | Chinese",
        " | ",
        "“一 | \"One",
        "二” | and two\"",
        "三 | \"Three\"",
        "\"四 | four\"",
        "五 | Say \"five\"",
    ];
    assert_eq!(plain("a.tsv", text), expected);
    assert_eq!(plain("a.tsv", "zh\ten\n一\t\"One,\ntwo\"\n"), ["一 | One,\ntwo"]);
    let numbered = records("a.tsv", "70\t猫\tcat\n");
    assert_eq!((numbered[0].id.as_str(), texts(&numbered)), ("70", vec![vec!["猫", "cat"]]));
    assert_refused("a.tsv", "猫\tcat\n狗 dog\n", 2, "found 1");
}

#[test]
fn a_header_gives_languages_an_id_and_fields_of_the_users_own() {
    let [record] = &records("a.tsv", "source\tID\tzh-CN\tEnglish\tnote\nweb\tx1\t猫\tcat\tpet\n")[..] else {
        panic!()
    };
    assert_eq!(record.sides().map(|side| side.lang.as_deref()).collect::<Vec<_>>(), [Some("zh"), Some("en")]);
    assert_eq!(
        (record.id.as_str(), &record.extra["note"], &record.extra["source_"]),
        ("x1", &"pet".into(), &"web".into())
    );
}

#[test]
fn hugging_face_pairs_have_chinese_first_unless_langs_says() {
    let text = r#"{"id": 7, "source": "web", "translation": {"en": "cat", "ZH-cn": "猫"}}
        {"translation": {"language": ["zh", "en"], "translation": ["狗", null]}}
        {"en": "bird", "zh": "鸟"}"#;
    assert_eq!(plain("a.jsonl", text), ["猫 | cat", "狗 | ", "鸟 | bird"]);
    assert_eq!(with("a.jsonl", text, "", "en,zh"), ["cat | 猫", " | 狗", "bird | 鸟"]);
    assert_eq!(records("a.jsonl", text)[0].id, "7");
    assert_refused("a.jsonl", r#"{"translation": {"de": "a", "en": "b", "zh": "c"}}"#, 1, "`langs`");
}
