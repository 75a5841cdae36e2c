//! Translation memories.

use birole_formats::{ReadOptions, read};

use crate::{Folder, all, assert_refused, records, texts};

fn tmx(units: &[&[(&str, &str)]]) -> String {
    let variant = |(lang, text): &(&str, &str)| format!("<tuv xml:lang=\"{lang}\"><seg>{text}</seg></tuv>");
    let units = units.iter().map(|unit| format!("<tu>{}</tu>\n", String::from_iter(unit.iter().map(variant))));
    format!(
        "<?xml version=\"1.0\"?>\n<tmx><header srclang=\"zh-CN\"/><body>\n{}</body></tmx>",
        String::from_iter(units)
    )
}

#[test]
fn sides_follow_their_languages_and_lose_only_the_formatting_codes() {
    let marked = "<bpt i=\"1\">&lt;b></bpt>R&amp;D<ept i=\"1\">&lt;/b></ept> <hi>pays</hi>&#33;";
    let file = tmx(&[&[("EN-us", marked), ("zh-cn", "研发")], &[("zh", "好")]]);
    let utf16 = Vec::from_iter(format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [file.replace('\n', "\r\n").into_bytes(), utf16] {
        assert_eq!(texts(&records("a.TMX", bytes)), [["研发", "R&D pays!"], ["好", ""]]);
    }
}

#[test]
fn of_three_languages_two_must_be_named() {
    let file = tmx(&[&[("zh", "好"), ("de", "Gut"), ("en", "Good")]]);
    assert_refused("a.tmx", &file, 3, "`langs`");
    let (folder, options) =
        (Folder::new(), ReadOptions { langs: vec!["en".into(), "de".into()], ..Default::default() });
    assert_eq!(texts(&all(read(&folder.file("a.tmx", file), None, &options).unwrap())), [["Good", "Gut"]]);
}

#[test]
fn a_cut_off_file_or_an_unknown_entity_is_refused() {
    assert_refused("a.tmx", tmx(&[&[("zh", "好")]]).replace("</body></tmx>", ""), 4, "ends before");
    assert_refused("a.tmx", tmx(&[&[("zh", "&own;")]]), 3, "&own;");
}

#[test]
fn a_language_that_no_unit_has_is_refused() {
    let options = ReadOptions { langs: vec!["zh".into(), "de".into()], ..Default::default() };
    let read = crate::outcomes("a.tmx", tmx(&[&[("zh", "好"), ("en", "Good")]]), &options);
    assert!(read[0].contains("no unit is in de"), "{read:?}");
}
