//! The fuzz targets, one for each folder of `fuzz/seeds`. `TARGET` names the one to run.
#![no_main]

use std::{env, fs, io, path::PathBuf, sync::LazyLock};

use birole_formats::{
    Document, Error, OutputFormat, ReadLimits, ReadOptions, Records, Which, Writer, losses, read, read_frame_files,
    read_joined,
};

static TARGET: LazyLock<String> = LazyLock::new(|| env::var("TARGET").expect("fuzz/run sets it"));
static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

fn file(name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = FOLDER.path().join(name);
    fs::write(&path, bytes).unwrap();
    path
}

/// Whatever is read must be fit to write in every format.
fn write_all(records: Result<Records, Error>) {
    let formats = OutputFormat::NAMES.iter().map(|name| name.parse::<OutputFormat>().unwrap());
    for entry in records.into_iter().flatten().flatten().take(20) {
        for format in formats.clone() {
            losses(&entry.record, format);
            Writer::new(io::sink(), format).write(&entry.record).ok();
        }
    }
}

/// Every paragraph must have a place in its file.
fn place_all(path: PathBuf, keeps_lines: bool) {
    for paragraph in Document::read(&path, keeps_lines, &ReadLimits::default()).into_iter().flat_map(|it| it.paragraphs)
    {
        let (chars, _) = paragraph.origin(birole::CharRange::new(0, paragraph.text.chars().count()));
        assert!(chars.start <= chars.end);
    }
}

/// An archive with `bytes` as its part `name`, since a changed archive would only fail its checksum.
fn zipped(archive: &str, name: &str, bytes: &[u8], others: &[(&str, &str)]) -> PathBuf {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, bytes) in others.iter().map(|(name, xml)| (*name, xml.as_bytes())).chain([(name, bytes)]) {
        zip.start_file(
            name,
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        io::Write::write_all(&mut zip, bytes).unwrap();
    }
    file(archive, zip.finish().unwrap().into_inner())
}

const WORKBOOK: [(&str, &str); 4] = [
    (
        "_rels/.rels",
        r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#,
    ),
    ("xl/workbook.xml", r#"<workbook xmlns:r="r"><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>"#),
    (
        "xl/_rels/workbook.xml.rels",
        r#"<Relationships><Relationship Id="a" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/a.xml"/></Relationships>"#,
    ),
    ("xl/sharedStrings.xml", "<sst><si><t>zh</t></si><si><t>en</t></si></sst>"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions { tokenized: bytes.len().is_multiple_of(2), ..ReadOptions::default() };
    let text = || read(&file("text", "a b ||| c d\n\na b ||| c\n"), None, &options);
    match TARGET.as_str() {
        "model" => _ = bytes.split_first().map(|(&part, body)| birole::load_part(part, body)),
        "frames" => _ = read_frame_files(file("a.xml", bytes).parent().unwrap(), &|_| ()),
        "tbx" => _ = birole::read_glossary(&file("a.tbx", bytes), &[], &ReadLimits::default()),
        "trees" => write_all(text().and_then(|it| it.with_trees(Which::Source, &file("trees", bytes)))),
        "links" => write_all(text().and_then(|it| it.with_links(&file("links", bytes)))),
        "standoff" => {
            let treebank = file("a.conllu", include_bytes!("seeds/conllu/two"));
            write_all(read_joined(&[&file("a.standoff", bytes)], &[&treebank, &treebank], &ReadLimits::default()));
        }
        "md" | "html" | "text" => place_all(file(&format!("a.{}", *TARGET), bytes), options.tokenized),
        "docx" => place_all(zipped("a.docx", "word/document.xml", bytes, &[]), options.tokenized),
        "xlsx" => write_all(read(&zipped("a.xlsx", "xl/worksheets/a.xml", bytes, &WORKBOOK), None, &options)),
        "ann" => {
            file("a.txt", "猫追老鼠 ||| Cats chase mice\r\n\nWe called it off\n");
            write_all(read(&file("a.ann", bytes), None, &options));
        }
        "srt" => {
            write_all(read(&file("a.srt", bytes), Some(&file("a.vtt", include_bytes!("seeds/vtt/tags"))), &options))
        }
        extension => write_all(read(&file(&format!("a.{extension}"), bytes), None, &options)),
    }
});
