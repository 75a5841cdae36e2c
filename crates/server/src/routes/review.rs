//! The paths that the page for correcting uses.

use std::sync::PoisonError;

use axum::{
    Json,
    body::Bytes,
    extract::{
        Path, Query, State,
        rejection::{PathRejection, QueryRejection},
    },
    http::StatusCode,
};
use birole_review::{Edit, Error, Review, Shown};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Shared, aside, bad_request};
use crate::{App, failure::Failure};

type Position = Result<Path<usize>, PathRejection>;

/// Runs `work` on the corpus, which one request has at a time.
async fn with_review(
    State(app): Shared,
    work: impl FnOnce(&mut Review, &App) -> Result<Shown, Error> + Send + 'static,
) -> Result<Json<Shown>, Failure> {
    aside(move || {
        let absent = || Failure::new(StatusCode::NOT_FOUND, "no corpus is open; start the server with one and -o FILE");
        let mut review = app.review.as_ref().ok_or_else(absent)?.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut review, &app).map(Json).map_err(|error| {
            let status = match error {
                Error::NoSuchRecord(_) => StatusCode::NOT_FOUND,
                Error::Unfit(_) => StatusCode::UNPROCESSABLE_ENTITY,
                Error::Conflict(_) => StatusCode::CONFLICT,
                Error::File(_) => StatusCode::INTERNAL_SERVER_ERROR,
            };
            Failure::new(status, error)
        })
    })
    .await
}

pub(super) async fn start(app: Shared) -> Result<Json<Shown>, Failure> {
    with_review(app, |review, _| review.show(review.start())).await
}

pub(super) async fn show(app: Shared, position: Position) -> Result<Json<Shown>, Failure> {
    let Path(position) = position.map_err(bad_request)?;
    with_review(app, move |review, _| review.show(position)).await
}

#[derive(Deserialize)]
struct Change {
    revision: u64,
    edit: Edit,
}

pub(super) async fn edit(app: Shared, position: Position, body: Bytes) -> Result<Json<Shown>, Failure> {
    let (Path(position), Change { revision, edit }) =
        (position.map_err(bad_request)?, serde_json::from_slice(&body).map_err(bad_request)?);
    with_review(app, move |review, app| review.edit(position, revision, edit, app.labeller.frame_lexicon())).await
}

#[derive(Deserialize)]
pub(super) struct Word {
    word: String,
}

/// The rolesets that an English word, in any of its forms, may have.
pub(super) async fn rolesets(
    State(app): Shared,
    word: Result<Query<Word>, QueryRejection>,
) -> Result<Json<Value>, Failure> {
    let word = word.map_err(bad_request)?.word.split_whitespace().next().unwrap_or_default().to_lowercase();
    let (lexicon, lemmas) = (app.labeller.frame_lexicon(), birole_views::lemmas(&word));
    let mut found = Vec::from_iter(lemmas.iter().flat_map(|lemma| lexicon.evoked_by(lemma)));
    found.sort_by_key(|roleset| (!lemmas.iter().any(|lemma| roleset.id.split('.').next() == Some(lemma)), &roleset.id));
    found.dedup_by_key(|roleset| &roleset.id);
    Ok(Json(found.iter().map(|it| json!({"id": it.id, "meaning": it.meaning, "roles": it.roles})).collect()))
}
