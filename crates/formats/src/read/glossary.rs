//! A glossary: terms with their agreed translations, as a table or in TBX.

use std::path::Path;

use birole_record::Term;

use super::{
    ReadOptions, read,
    tables::columns::REMEDY,
    text::{Lines, name},
    xml::tbx,
};
use crate::{Error, InputFormat, ReadLimits};

/// The pairs of terms in a `.tbx` or `.xml` file, or in a file of pairs such as a CSV table. `langs` picks two columns of
/// a table that has more languages.
pub fn read_glossary(path: &Path, langs: &[String], limits: &ReadLimits) -> Result<Vec<[Term; 2]>, Error> {
    let is_tbx = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("tbx") || it.eq_ignore_ascii_case("xml"));
    let mut pairs = if is_tbx {
        tbx::terms(Lines::open(path, limits)?)?
    } else {
        rows(path, langs, limits).map_err(of_a_glossary)?
    };
    pairs.retain(|terms| terms.iter().all(|term| !term.text.is_empty()));
    if pairs.is_empty() {
        let problem =
            "it holds no term with a translation; give a CSV table with a term and its translation in each row, or TBX";
        return Err(Error::Unusable { file: name(path), problem });
    }
    Ok(pairs)
}

fn rows(path: &Path, langs: &[String], limits: &ReadLimits) -> Result<Vec<[Term; 2]>, Error> {
    let format = Some(InputFormat::from_path(path)?);
    let entries =
        read(path, None, &ReadOptions { format, langs: langs.to_vec(), limits: *limits, ..ReadOptions::default() })?;
    let pairs = entries.map(|entry| {
        let record = entry?.record;
        Ok([record.source, record.target.unwrap_or_default()].map(|side| Term::new(side.text.trim(), side.lang)))
    });
    pairs.collect()
}

/// The same fault with a remedy that suits a glossary, whose columns no flag names.
fn of_a_glossary(mut error: Error) -> Error {
    if let Error::Malformed { problem, .. } | Error::Refused { problem, .. } = &mut error {
        *problem = problem.replace(REMEDY, "give it a header that names the two columns' languages, as in zh,en");
    }
    error
}
