//! What every request must pass. Any page that a user visits can send requests to their own machine, by its address or
//! by a name that it makes resolve there, so the names that a request gives must be this server's.

use std::{future::poll_fn, net::IpAddr, pin::Pin, sync::Arc};

use axum::{
    body::{Body, HttpBody},
    extract::{Request, State},
    http::{HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use subtle::ConstantTimeEq;
use tokio::time::timeout;

use crate::{App, Settings, failure::Failure};

/// These hold nothing of anyone's.
const PUBLIC: [&str; 4] = ["/", "/try", "/health", "/openapi.json"];

pub(crate) async fn guard(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let verdict = check(&app, &request);
    let (parts, body) = request.into_parts();
    // Even a body that is refused is read, since a client that is cut off in sending it never sees the answer.
    let most = verdict.as_ref().map_or(0, |()| app.settings.max_body_bytes);
    let body = read(body, most, &app.settings).await;
    let mut response = match verdict.and(body) {
        Ok(bytes) => next.run(Request::from_parts(parts, bytes.into())).await,
        Err(failure) => failure.into_response(),
    };
    for (name, value) in [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check(app: &App, request: &Request) -> Result<(), Failure> {
    let value = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = value(header::HOST).unwrap_or_default();
    if app.is_loopback && !(is_loopback(host) && request.uri().authority().is_none_or(|it| is_loopback(it.as_str()))) {
        return Err(Failure::new(
            StatusCode::FORBIDDEN,
            "this server answers only to the names localhost and 127.0.0.1",
        ));
    }
    let is_own = |origin: &str| origin.split_once("://").is_some_and(|(_, name)| name.eq_ignore_ascii_case(host));
    if !value(header::ORIGIN).is_none_or(is_own) {
        return Err(Failure::new(StatusCode::FORBIDDEN, "this server answers no other site's pages"));
    }
    let given = value(header::AUTHORIZATION)
        .and_then(|it| it.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let is_public = request.method() == Method::GET && PUBLIC.contains(&request.uri().path());
    match &app.settings.token {
        Some(token)
            if !is_public
                && !given.is_some_and(|(_, given)| given.trim().as_bytes().ct_eq(token.as_bytes()).into()) =>
        {
            Err(Failure::new(
                StatusCode::UNAUTHORIZED,
                "send the server's token, as the header Authorization: Bearer TOKEN",
            ))
        }
        _ => Ok(()),
    }
}

fn is_loopback(authority: &str) -> bool {
    authority.parse::<Authority>().is_ok_and(|it| {
        let address = it.host().trim_matches(['[', ']']).parse::<IpAddr>();
        !authority.contains('@')
            && (it.host().eq_ignore_ascii_case("localhost") || address.is_ok_and(|it| it.is_loopback()))
    })
}

/// The body, if it has no more than `most` bytes and comes in time.
async fn read(mut body: Body, most: usize, settings: &Settings) -> Result<Vec<u8>, Failure> {
    let too_large = || {
        let message = format!("the body is over the limit of {most} bytes (--max-body-bytes); send it in parts");
        Failure::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    let (mut bytes, mut is_too_large) = (Vec::new(), body.size_hint().lower() > most as u64);
    let patience = if is_too_large { settings.client_timeout / 10 } else { settings.client_timeout };
    let reading = async {
        while let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await {
            let data =
                frame.map_err(|cause| Failure::new(StatusCode::BAD_REQUEST, cause))?.into_data().unwrap_or_default();
            is_too_large |= bytes.len() + data.len() > most;
            bytes.extend_from_slice(if is_too_large { &[] } else { &data });
        }
        Ok(())
    };
    let outcome = timeout(patience, reading).await;
    if is_too_large {
        return Err(too_large());
    }
    outcome.map_err(|_| too_slow(settings))?.map(|()| bytes)
}

pub(crate) fn too_slow(settings: &Settings) -> Failure {
    let seconds = settings.client_timeout.as_secs();
    Failure::new(
        StatusCode::SERVICE_UNAVAILABLE,
        format!("the request took over the limit of {seconds} seconds to arrive (--client-timeout)"),
    )
}
