//! The fuzz targets, one for each folder of `fuzz/seeds`. `TARGET` names the one to run.
#![no_main]

use std::{env, fs, io, path::PathBuf, sync::LazyLock};

use birole_formats::{
    Error, OutputFormat, ReadLimits, ReadOptions, Records, Which, Writer, losses, read, read_frame_files, read_joined,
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

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = ReadOptions { tokenized: bytes.len().is_multiple_of(2), ..ReadOptions::default() };
    let text = || read(&file("text", "a b ||| c d\n\na b ||| c\n"), None, &options);
    match TARGET.as_str() {
        "model" => _ = bytes.split_first().map(|(&part, body)| birole::load_part(part, body)),
        "frames" => _ = read_frame_files(file("a.xml", bytes).parent().unwrap()),
        "tbx" => _ = birole::read_glossary(&file("a.tbx", bytes), &[], &ReadLimits::default()),
        "trees" => write_all(text().and_then(|it| it.with_trees(Which::Source, &file("trees", bytes)))),
        "links" => write_all(text().and_then(|it| it.with_links(&file("links", bytes)))),
        "standoff" => {
            let treebank = file("a.conllu", include_bytes!("seeds/conllu/two"));
            write_all(read_joined(&[&file("a.standoff", bytes)], &[&treebank, &treebank], &ReadLimits::default()));
        }
        extension => write_all(read(&file(&format!("a.{extension}"), bytes), None, &options)),
    }
});
