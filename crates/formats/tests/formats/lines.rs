//! Line files, `|||` lines, word links, and the bytes under them all.

use birole_formats::{InputFormat, WordLinkSet, read_link_file};

use super::*;

#[test]
fn lines_keep_their_text_and_their_place() {
    let read = records("a.txt", "\u{feff}  The dog\tran. \r\n\r\n   \nlast");
    assert_eq!(texts(&read), [["  The dog\tran. "], [""], ["   "], ["last"]]);
    assert_eq!(read[3].id, "4");
    assert_eq!(records("empty.txt", ""), []);
}

#[test]
fn utf_16_is_read_by_its_mark_and_refused_without() {
    let units = || "\u{feff}𠮷田\r\nHi\n".encode_utf16();
    for bytes in [units().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), units().flat_map(u16::to_be_bytes).collect()]
    {
        assert_eq!(texts(&records("a.txt", bytes)), [["𠮷田"], ["Hi"]]);
    }
    assert_refused("a.txt", b"H\0i\0", 1, "not UTF-8");
    assert_eq!(texts(&records("a.txt", "Hi\0\n")), [["Hi\0"]]);
}

#[test]
fn a_named_encoding_applies_only_to_files_that_are_not_utf_8() {
    assert_refused("a.txt", b"\xef\xbb\xbfok\n\xc4\xe3\xba\xc3\n", 2, "`encoding`");
    let (folder, mut options) = (Folder::new(), ReadOptions::default());
    options.limits.encoding = Some("GB18030".parse().unwrap());
    // The first line of this GBK file would pass for UTF-8.
    let (source, target) = (folder.file("a", b"\xd2\xbb\r\n\xc4\xe3\xba\xc3\r\n"), folder.file("b", "Oné\n“Hi”\n"));
    assert_eq!(texts(&all(read(&source, Some(&target), &options).unwrap())), [["一", "Oné"], ["你好", "“Hi”"]]);
    assert!(outcomes("a.txt", b"ok\n\xc4\xff\n", &options)[0].starts_with(":2: not gb18030 text"));
    assert_eq!(outcomes("a.txt", b"\xff\xfeH\0i\0", &options), ["Hi"]);
}

#[test]
fn either_side_of_a_pair_may_be_empty() {
    let read = records("a.txt", "\n ||| Hello.\n你好。 ||| \n你好。|||Hello.\n");
    assert_eq!(texts(&read), [["", ""], ["", "Hello."], ["你好。", ""], ["你好。", "Hello."]]);
}

#[test]
fn pairs_and_single_lines_do_not_mix() {
    assert_refused("a.txt", "a ||| b\nbroken\n", 2, "no `|||` but line 1 has");
    assert_refused("a.txt", "\nalone\na ||| b\n", 3, "but line 2 does not");
    assert_refused("a.txt", "a ||| b ||| 0-0\n", 1, "more than one");
}

#[test]
fn lines_of_two_files_are_never_split() {
    let folder = Folder::new();
    let options = ReadOptions { tokenized: true, ..Default::default() };
    let read = all(read(&folder.file("a", "a ||| b\n"), Some(&folder.file("b", "c d")), &options).unwrap());
    assert_eq!(texts(&read), [["a ||| b", "c d"]]);
    assert_eq!(read[0].sides().map(|side| side.tokens.len()).collect::<Vec<_>>(), [3, 2]);
}

#[test]
fn files_that_cannot_be_paired_are_refused_before_any_record() {
    let folder = Folder::new();
    let refusal = |source: PathBuf, target: PathBuf| {
        read(&source, Some(&target), &ReadOptions::default()).err().unwrap().to_string()
    };
    let english = || folder.file("a.en", "a\nb\n");
    let unequal = refusal(folder.file("a.zh", "一\n二\n三\n"), english());
    assert!(unequal.contains("a.zh has 3 and") && unequal.contains("a.en has 2;"), "{unequal}");
    assert!(refusal(folder.file("a.tsv", "a\tb\nc\td\n"), english()).contains("both languages"));
    assert!(refusal("-".into(), "-".into()).contains("both source and target"));
    assert!(refusal(folder.0.path().join("missing.zh"), english()).contains("missing.zh: "));
    assert!(refusal(folder.0.path().into(), english()).contains("is a directory"));
}

#[test]
fn another_format_is_not_taken_for_text_unless_asked() {
    assert_refused("a.out", r#"{"source": "Hi"}"#, 1, "`format=jsonl`");
    assert_refused("a.conll", "# sent_id = 1\n", 1, "`format=conllu`");
    let options = ReadOptions { format: Some(InputFormat::Lines), ..Default::default() };
    let read = all(read(&Folder::new().file("a.csv", "# text = a"), None, &options).unwrap());
    assert_eq!(texts(&read), [["# text = a"]]);
}

#[test]
fn word_links_are_sure_or_merely_possible() {
    let folder = Folder::new();
    let read = |text| {
        read_link_file(&folder.file("a", text), &ReadLimits::default())?
            .map(|pair| pair.map(|pair| pair.links))
            .collect::<Result<Vec<_>, _>>()
    };
    let links = read("2-1 0-0 0p0 3?4 1p2 2-1\r\n\n").unwrap();
    assert_eq!(links, [WordLinkSet { sure: vec![(0, 0), (2, 1)], possible: vec![(1, 2), (3, 4)] }, Default::default()]);
    let error = read("0-0\n1-x\n").unwrap_err().to_string();
    assert!(error.contains("a:2: \"1-x\" is not a word link"), "{error}");
}

#[test]
fn a_cr_alone_ends_lines_only_where_there_is_no_lf() {
    assert_eq!(texts(&records("a.txt", "One.\rTwo.\r")), [["One."], ["Two."]]);
    assert_eq!(texts(&records("a.txt", "One.\rTwo.\r\r\n\u{feff}Three.")), [["One.\rTwo."], ["Three."]]);
}
