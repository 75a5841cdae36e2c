//! Writes records to a file.

use std::{
    borrow::Borrow,
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use birole_formats::{BratText, Destination, is_gzip};
use flate2::{Compression, write::GzEncoder};

use crate::{Error, Labeller, Options, OutputFormat, ReadError, Record, Which, Writer};

/// Writes `records` to the file `path`, in `format` or else the one that its extension names. A name that ends in `.gz`
/// is compressed. `side` keeps a format of single sentences to one language. Where a format counts tokens, raw text is
/// tokenised by the built-in model. brat's text goes into a `.txt` file of the same name.
///
/// The file takes its name only when it is whole, so a failure leaves any old one. [`Writer`] writes to a stream.
pub fn write(
    path: &Path,
    format: Option<OutputFormat>,
    side: Option<Which>,
    records: impl IntoIterator<Item = Result<impl Borrow<Record>, Error>>,
) -> Result<(), Error> {
    let unnamed = || ReadError::Unusable {
        file: path.display().to_string(),
        problem: "its extension names no format that is written; use .jsonl, or choose one with `format`",
    };
    let (format, failed) = (format.or(OutputFormat::from_path(path)).ok_or_else(unnamed)?, Error::io(path));
    let (file, partial): (Box<dyn Write>, _) = match Destination::of(path).map_err(&failed)? {
        Destination::Stream(stream) => (stream, None),
        Destination::File(real) => {
            let partial =
                tempfile::Builder::new().make_in(real.parent().unwrap_or(&real), |path| File::create_new(path));
            let (file, partial) = partial.map_err(&failed)?.into_parts();
            (Box::new(file), Some((partial, real)))
        }
    };
    let has_text = format == OutputFormat::Brat && partial.is_some();
    let mut text = has_text.then(|| BratText::open(path, false)).transpose().map_err(&failed)?;
    let mut out = BufWriter::new(file);
    if is_gzip(path) {
        let mut packed = GzEncoder::new(&mut out, Compression::default());
        write_all(&mut packed, text.as_mut(), format, side, records, &failed)?;
        packed.finish().map_err(&failed)?;
    } else {
        write_all(&mut out, text.as_mut(), format, side, records, &failed)?;
    }
    out.flush().map_err(&failed)?;
    drop(out);
    text.map(BratText::finish).transpose().map_err(&failed)?;
    partial.map_or(Ok(()), |(partial, real)| partial.persist(real).map_err(|error| failed(error.error)))
}

fn write_all(
    out: &mut dyn Write,
    mut text: Option<&mut BratText>,
    format: OutputFormat,
    side: Option<Which>,
    records: impl IntoIterator<Item = Result<impl Borrow<Record>, Error>>,
    failed: &impl Fn(io::Error) -> Error,
) -> Result<(), Error> {
    let (mut writer, mut tokenizer) = (side.into_iter().fold(Writer::new(out, format), Writer::side), None);
    writer.begin().map_err(failed)?;
    for record in records {
        let record = record?;
        let written = if format.lacks_tokens(record.borrow()) {
            let (mut record, loaded) = (record.borrow().clone(), tokenizer.take());
            tokenizer.insert(loaded.map_or_else(|| Labeller::new(Options::default()), Ok)?).tokenize(&mut record);
            writer.write(&record)
        } else {
            writer.write(record.borrow())
        };
        written.and_then(|()| text.iter_mut().try_for_each(|text| text.write(writer.brat_text()))).map_err(failed)?;
    }
    writer.end().map_err(failed)
}
