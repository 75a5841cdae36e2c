//! `POST /label` and `POST /check`.

use axum::{
    Json,
    body::Bytes,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use birole::{Job, Record, read_json};
use serde_json::Value;

use super::{Shared, aside, bad_request};
use crate::{App, failure::Failure};

/// A body of up to so many bytes is parsed at once, which is quicker than handing it to another thread.
const SMALL: usize = 16 << 10;

/// A record gives its record, and a list a list in which any that fails keeps its place.
pub(super) async fn run(job: Job, State(app): Shared, body: Bytes) -> Result<Response, Failure> {
    let (is_small, shared) = (body.len() <= SMALL, app.clone());
    let parse = move || parse(&body, &shared);
    let (records, is_list) = if is_small { parse() } else { aside(parse).await }?;
    let mut records = app.batcher.run(job, records).await?;
    Ok(match records.pop_if(|_| !is_list) {
        Some(record) if record.error.is_some() => (StatusCode::UNPROCESSABLE_ENTITY, Json(record)).into_response(),
        Some(record) => Json(record).into_response(),
        None => Json(records).into_response(),
    })
}

/// The records, and whether they came as a list.
fn parse(body: &[u8], app: &App) -> Result<(Vec<Record>, bool), Failure> {
    const REMEDY: &str = r#"send {"source": "...", "target": "..."} in UTF-8, or a list of those"#;
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let (items, is_list) =
        match serde_json::from_slice(body).map_err(|error| bad_request(format!("{error}; {REMEDY}")))? {
            Value::Array(items) => (items, true),
            record @ Value::Object(_) => (vec![record], false),
            _ => return Err(bad_request(format!("this is no record; {REMEDY}"))),
        };
    app.batcher.check_size(items.len())?;
    let records = items.iter().zip(1..).map(|(item, number)| match item {
        Value::Object(_) => read_json(&item.to_string(), number, &app.settings.reading),
        _ => Record::failed(number.to_string(), false, format!("this is no record; {REMEDY}")),
    });
    Ok((records.collect(), is_list))
}
