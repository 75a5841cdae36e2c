//! Word and Excel files.

use std::io::{Cursor, Write};

use super::{
    documents::{document, prose},
    *,
};

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook whose sheets are given as lines of cells between commas. A cell of digits is a number.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    const KIND: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{KIND}/{kind}" Target="{target}"/>"#)
    };
    let each = |item: &dyn Fn(usize) -> String| String::from_iter((0..sheets.len()).map(item));
    let mut parts = vec![
        (
            "_rels/.rels".into(),
            format!("<Relationships>{}</Relationships>", relation(0, "officeDocument", "xl/workbook.xml")),
        ),
        (
            "xl/workbook.xml".into(),
            format!(
                r#"<workbook xmlns:r="{KIND}"><sheets>{}</sheets></workbook>"#,
                each(&|n| format!(r#"<sheet name="S{n}" sheetId="{n}" r:id="r{n}"/>"#))
            ),
        ),
        (
            "xl/_rels/workbook.xml.rels".into(),
            format!(
                "<Relationships>{}</Relationships>",
                each(&|n| relation(n, "worksheet", &format!("worksheets/{n}.xml")))
            ),
        ),
    ];
    for (nth, sheet) in sheets.iter().enumerate() {
        let rows = sheet.lines().zip(1..).map(|(line, row)| {
            let cells =
                line.split(',').zip('A'..).filter(|(text, _)| !text.is_empty()).map(|(text, column)| {
                    match text.parse::<u64>() {
                        Ok(number) => format!(r#"<c r="{column}{row}"><v>{number}</v></c>"#),
                        Err(_) => format!(r#"<c r="{column}{row}" t="inlineStr"><is><t>{text}</t></is></c>"#),
                    }
                });
            format!(r#"<row r="{row}">{}</row>"#, String::from_iter(cells))
        });
        parts.push((
            format!("xl/worksheets/{nth}.xml"),
            format!("<worksheet><sheetData>{}</sheetData></worksheet>", String::from_iter(rows)),
        ));
    }
    zipped(&parts)
}

#[test]
fn a_workbook_reads_as_its_csv_does() {
    for sheet in ["Title,,\n\nid,原文,译文\n7,猫,cat\n\n8,狗,", "猫,cat\n狗,", "1,猫,cat\n2,狗,dog"] {
        assert_eq!(records("a.xlsx", workbook(&[sheet])), records("a.csv", sheet), "{sheet}");
    }
}

#[test]
fn every_sheet_of_pairs_is_read_and_the_others_are_named() {
    let book = workbook(&["Read me first", "zh,en\n猫,cat", "", "en,zh\ndog,狗"]);
    let read = records("a.xlsx", &book);
    assert_eq!((texts(&read), &read[1].extra["sheet"]), (vec![vec!["猫", "cat"], vec!["dog", "狗"]], &"S3".into()));
    assert!(notes("a.xlsx", &book).contains("\"S0\" is passed over"));
    assert_refused("a.xlsx", &book[..book.len() / 2], 1, "no whole .xlsx");
}

#[test]
fn a_word_file_gives_its_prose_with_changes_accepted() {
    let code = r#"<w:p><w:pPr><w:pStyle w:val="SourceCode"/></w:pPr><w:r><w:t>x = 1</w:t></w:r></w:p></w:body>"#;
    let note =
        "<w:footnotes><w:p><w:r><w:instrText>HYPERLINK</w:instrText><w:t>A note.</w:t></w:r></w:p></w:footnotes>";
    let parts = [
        ("word/footnotes.xml".into(), note.into()),
        ("word/document.xml".into(), seed("docx/body").replace("</w:body>", code)),
    ];
    assert_eq!(prose("a.docx", zipped(&parts)), ["Cats chase mice & rats.", "A note."]);
    let bomb = zipped(&[("word/document.xml".into(), " ".repeat(17 << 20))]);
    assert!(document("a.docx", bomb).unwrap_err().to_string().contains("`max_compression`"));
}
