//! What each path does.

mod files;
mod jobs;
mod review;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, State},
    http::{StatusCode, header},
    middleware,
    response::Html,
    routing::{get, post},
};
use birole::Job;
use birole_formats::page;
use serde_json::{Value, json};

use crate::{App, failure::Failure, guard::guard};

type Shared = State<Arc<App>>;

pub(crate) fn router(app: Arc<App>) -> Router {
    let (style, client) = (include_str!("../pages/pages.css"), include_str!("../pages/client.js"));
    let live = page::whole(
        include_str!("../pages/live.html"),
        style,
        &[page::ELEMENTS, page::CARD, client, include_str!("../pages/live.js")],
    );
    let scripts =
        [page::ELEMENTS, page::CARD, client, include_str!("../pages/editor.js"), include_str!("../pages/review.js")];
    let home = if app.review.is_some() {
        page::whole(include_str!("../pages/review.html"), style, &scripts)
    } else {
        live.clone()
    };
    let description = include_str!("../openapi.json").replace("VERSION", env!("CARGO_PKG_VERSION"));
    Router::new()
        .route("/", get(Html(home)))
        .route("/try", get(Html(live)))
        .route("/openapi.json", get(([(header::CONTENT_TYPE, "application/json")], description)))
        .route("/health", get(health))
        .route("/label", post(|app, body| jobs::run(Job::Label, app, body)))
        .route("/check", post(|app, body| jobs::run(Job::Check, app, body)))
        .route("/read", post(files::read))
        .route("/rolesets", get(review::rolesets))
        .route("/review", get(review::start))
        .route("/review/{position}", get(review::show).post(review::edit))
        .fallback(async || Failure::new(StatusCode::NOT_FOUND, "there is no such path; /openapi.json lists them"))
        .method_not_allowed_fallback(async || {
            Failure::new(StatusCode::METHOD_NOT_ALLOWED, "this path takes another method; see /openapi.json")
        })
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(app.clone(), guard))
        .with_state(app)
}

async fn health(State(app): Shared) -> Json<Value> {
    Json(json!({"status": "ok", "version": env!("CARGO_PKG_VERSION"), "queue": app.batcher.load()}))
}

fn bad_request(message: impl ToString) -> Failure {
    Failure::new(StatusCode::BAD_REQUEST, message)
}

/// Runs work that would hold up the thread that serves all connections.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> Result<T, Failure> + Send + 'static) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work).await.map_err(Failure::internal)?
}
