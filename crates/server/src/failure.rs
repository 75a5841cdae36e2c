//! A refusal: a status, and a JSON object whose `error` says why.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde_json::json;

#[derive(Clone, Debug)]
pub(crate) struct Failure(pub StatusCode, pub String);

impl Failure {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self(status, message.to_string())
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    /// A whole response, for a connection that has sent no request to answer.
    pub fn as_last_words(&self) -> String {
        let body = json!({"error": self.1}).to_string();
        let headers = "content-type: application/json\r\nconnection: close\r\nretry-after: 1";
        format!("HTTP/1.1 {}\r\n{headers}\r\ncontent-length: {}\r\n\r\n{body}", self.0, body.len())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut response = (self.0, Json(json!({"error": self.1}))).into_response();
        let (name, value) = match self.0 {
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            _ => return response,
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response
    }
}
