//! `POST /read`: the first records of a file that is dropped on the page. A request gives only bytes and an extension.

use std::{
    fs,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use axum::{
    Json,
    body::Bytes,
    extract::{Query, State, rejection::QueryRejection},
    http::StatusCode,
};
use birole::{Documents, Entry, Error, InputFormat, Record};
use serde::{Deserialize, Serialize};

use super::{Shared, aside, bad_request};
use crate::{App, failure::Failure};

/// A page is for a look. More than this is a job for the command.
const MOST_RECORDS: usize = 200;

#[derive(Deserialize)]
pub(super) struct Files {
    /// The file's extension; or those of a text and its translation, with a comma between.
    extensions: String,
    /// Of two files, the bytes of the first.
    split: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct Read {
    records: Vec<Record>,
    /// Whether the file has more.
    more: bool,
    notes: Vec<String>,
}

pub(super) async fn read(
    State(app): Shared,
    files: Result<Query<Files>, QueryRejection>,
    body: Bytes,
) -> Result<Json<Read>, Failure> {
    let Query(files) = files.map_err(bad_request)?;
    aside(move || {
        let busy = |_| Failure::new(StatusCode::TOO_MANY_REQUESTS, "another file is being read; try again soon");
        let (_turn, folder) =
            (app.reader.try_acquire().map_err(busy)?, tempfile::tempdir().map_err(Failure::internal)?);
        let without_folder = |text: &str| text.replace(&folder.path().join("").display().to_string(), "");
        let paths = store(&files, &body, |name| folder.path().join(name))?;
        let mut read = records(&paths, &app)
            .map_err(|it| Failure::new(StatusCode::UNPROCESSABLE_ENTITY, without_folder(&it.to_string())))?;
        read.notes.iter_mut().for_each(|note| *note = without_folder(note));
        read.records.iter_mut().flat_map(Record::sides_mut).for_each(|side| side.origin = None);
        Ok(Json(read))
    })
    .await
}

fn store(files: &Files, body: &[u8], path_of: impl Fn(String) -> PathBuf) -> Result<Vec<PathBuf>, Failure> {
    let extensions = Vec::from_iter(files.extensions.split(','));
    let parts =
        files.split.map_or(Some(vec![body]), |at| body.split_at_checked(at).map(|(first, second)| vec![first, second]));
    let is_extension = |it: &&str| {
        it.len() <= 16 && it.trim_end_matches(".gz").bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let parts = parts.filter(|parts| parts.len() == extensions.len() && extensions.iter().all(is_extension));
    let parts = parts.ok_or_else(|| {
        bad_request("give one extension such as tmx, or two with the bytes of the first file as `split`")
    })?;
    let stored = ["file", "translation"].iter().zip(extensions).zip(parts).map(|((name, extension), bytes)| {
        let path = path_of(format!("{name}.{extension}"));
        fs::write(&path, bytes).map(|()| path).map_err(Failure::internal)
    });
    stored.collect()
}

/// Files are read as records, but for markup and for text that does not look like a sentence a line.
fn records(paths: &[PathBuf], app: &App) -> Result<Read, Error> {
    let (options, notes) = (&app.settings.reading, Arc::new(Mutex::new(Vec::<String>::new())));
    let first = |entries: &mut dyn Iterator<Item = Result<Entry, Error>>| {
        let records =
            (&mut *entries).take(MOST_RECORDS).map(|entry| Ok(entry?.record)).collect::<Result<_, Error>>()?;
        Ok(Read { records, more: entries.next().is_some(), notes: Vec::new() })
    };
    let heard = notes.clone();
    let as_records =
        birole::read(&paths[0], paths.get(1).map(PathBuf::as_path), options).map_err(Error::from).and_then(|records| {
            let records =
                records.with_listener(move |note| heard.lock().into_iter().for_each(|mut all| all.push(note.into())));
            first(&mut records.keeping_places().map(|entry| Ok(entry?)))
        });
    let notes = notes.lock().map(|notes| notes.clone()).unwrap_or_default();
    let may_be_prose =
        paths.iter().all(|path| InputFormat::from_path(path).map_or(true, |format| format == InputFormat::Lines));
    match as_records {
        Ok(read) if !(may_be_prose && notes.iter().any(|note| note.contains("say `documents`"))) => {
            Ok(Read { notes, ..read })
        }
        Err(error) if !(may_be_prose && error.to_string().contains("`documents`")) => Err(error),
        _ => {
            let mut documents = Documents::find(paths, false)?;
            documents.limits = options.limits;
            first(&mut documents.read(&app.labeller))
        }
    }
}
