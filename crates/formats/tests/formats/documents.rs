//! The prose of plain text, Markdown and HTML, and the files of folders.

use birole_formats::{Document, find_documents};
use birole_record::CharRange;

use super::*;

pub fn document(name: &str, bytes: impl AsRef<[u8]>) -> Result<Document, Error> {
    Document::read(&Folder::new().file(name, bytes), false, &ReadLimits::default())
}

pub fn prose(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    document(name, bytes).unwrap().paragraphs.into_iter().map(|paragraph| paragraph.text).collect()
}

/// What the file has where its prose has `words`.
fn at_origin<'a>(name: &str, text: &'a str, words: &str) -> &'a str {
    let paragraph = document(name, text).unwrap().paragraphs.into_iter().find(|it| it.text.contains(words)).unwrap();
    let start = paragraph.text.split(words).next().unwrap().chars().count();
    paragraph.origin(CharRange::new(start, start + words.chars().count())).0.slice(text.trim_start_matches('\u{feff}'))
}

#[test]
fn plain_text_is_unwrapped_however_its_lines_end() {
    let expected = [
        "Title",
        "The court that had heard the case in the spring rejected the appeal. Steps:",
        "Read it.",
        "Sign it.",
        "法院驳回了上诉。",
    ];
    for end in ["\n", "\r\n", "\r"] {
        let text = format!("\u{feff}{}", seed("text/wrapped").replace('\n', end));
        assert_eq!(prose("a.txt", &text), expected);
        assert_eq!(at_origin("a.txt", &text, "驳回了上"), format!("驳回{end}了上"));
    }
}

#[test]
fn a_line_that_only_looks_like_an_end_is_joined() {
    for (text, expected) in [
        ("The committee met on Monday and later spoke with Mr.\nSmith about the budget for the coming year.", 1),
        (
            "The number of complaints that the court received was\n12. That is more than in any earlier year on record.",
            1,
        ),
        (
            "Results\nThe court that had heard the case in the spring said\nthat the appeal had no merit, and rejected it then.",
            2,
        ),
        ("　　第一段没有句号\n　　第二段。", 2),
    ] {
        assert_eq!(prose("a.txt", text).len(), expected, "{text}");
    }
    assert_eq!(prose("a.txt", "a well-\nknown “one”\nand 用\niPhone"), ["a well-known “one” and 用iPhone"]);
}

#[test]
fn markdown_keeps_only_prose_and_points_into_the_file() {
    let text = seed("md/marks");
    assert_eq!(
        prose("a.md", &text),
        ["Cats", "Cats chase mice & rats. See this.", "猫追老鼠。", "a", "b", "One.", "Two."]
    );
    assert_eq!(prose("a.md", text.replace('\n', "\r")), prose("a.md", &text));
    assert_eq!(at_origin("a.md", &text, "chase mice &"), "chase*\nmice &amp;");
    assert_eq!(at_origin("a.md", &text, "猫追老鼠。"), "猫追\n老鼠。");
    assert_eq!(
        prose("a.md", "`code`\n\n    code\n\n![alt](a.png) <http://a.b>\n\n[a]: http://a.b\n\n> It\n> costs $5 or 6$."),
        ["It costs $5 or 6$."]
    );
}

#[test]
fn html_gives_what_a_reader_sees() {
    let page = seed("html/page").replace("x<p>", "x</p><p>");
    for name in ["a.html", "a.zh"] {
        assert_eq!(prose(name, &page), ["Cats chase mice. Yes & no.", "猫追老鼠。"]);
    }
    assert_eq!(prose("a.html", seed("html/page")), prose("a.html", &page));
    assert_eq!(
        document("a.html", &page).unwrap().paragraphs[1].origin(CharRange::new(1, 2)),
        (CharRange::new(28, 29), 2)
    );
    assert_eq!(
        prose("a.htm", "<nav>Home</nav>One<br><br>Two<ul><li>Three<li>Four</ul>"),
        ["One", "Two", "Three", "Four"]
    );
}

#[test]
fn what_is_no_document_is_refused() {
    for (name, bytes, words) in [
        ("a.tmx", &b"<tmx/>"[..], "no running text"),
        ("a.txt", b"ok\n\xc4\xe3", "a.txt:2: not UTF-8"),
        ("a.docx", b"text", "no whole .docx"),
    ] {
        assert!(document(name, bytes).unwrap_err().to_string().contains(words), "{name}");
    }
}

#[test]
fn two_folders_files_are_matched_by_name() {
    let folder = Folder::new();
    for name in [
        "zh/1.zh",
        "zh/sub/a.zh-CN.md",
        "zh/only.txt",
        "zh/logo.png",
        "zh/~$a.docx",
        "en/1.en",
        "en/sub/a_en.html",
        "en/.hidden.txt",
    ] {
        fs::create_dir_all(folder.0.path().join(name).parent().unwrap()).unwrap();
        folder.file(name, "");
    }
    let paths = ["zh", "en"].map(|name| folder.0.path().join(name));
    let found = find_documents(&paths, false).unwrap();
    let names = found
        .files
        .iter()
        .map(|pair| pair.each_ref().map(|it| it.as_ref().map_or("", |it| it.file_name().unwrap().to_str().unwrap())));
    assert_eq!(Vec::from_iter(names), [["1.zh", "1.en"], ["only.txt", ""], ["a.zh-CN.md", "a_en.html"]]);
    assert!(found.notes[0].contains("logo.png") && found.notes[1].contains("only.txt"), "{:?}", found.notes);
    assert_eq!(find_documents(&paths, true).unwrap().files.len(), 5);
}
