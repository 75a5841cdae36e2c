//! One file from the model hub. A download that is cut off, or stalls, goes on from where it stopped.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
    sync::{Arc, mpsc},
    thread,
    time::{Duration, SystemTime},
};

use ureq::{
    Proxy,
    config::RedirectAuthHeaders,
    http::{HeaderMap, StatusCode},
    tls::{RootCerts, TlsConfig},
};

use crate::{
    environment::{token, variable},
    proxy::proxy_for,
};

/// How many tries in a row may get no further.
const TRIES: u32 = 3;
/// How often a hub that is busy is asked again.
const BUSY_RETRIES: u32 = 5;
/// A hub that asks for a longer wait is given up on, since the run would seem to hang.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// The seconds of silence that end a try, unless `HF_HUB_DOWNLOAD_TIMEOUT` says.
const PATIENCE: f64 = 30.0;

enum Event {
    /// The hub sends the file from its start.
    Restart,
    Bytes(Vec<u8>),
    Failure(Failure),
}

enum Failure {
    /// The connection failed, or fell silent.
    Broken(String),
    /// The hub answered with this status, and perhaps with how long to wait.
    Status(StatusCode, Option<Duration>),
}

impl Failure {
    /// How long to wait after so many tries in a row have failed, if another is worth making.
    fn pause(&self, tries: u32) -> Option<Duration> {
        match *self {
            Self::Broken(_) => (tries < TRIES).then(|| Duration::from_millis(300) * tries),
            Self::Status(status, asked) => {
                let is_busy = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
                let pause = asked.unwrap_or(Duration::from_secs(1 << tries.saturating_sub(1).min(3)));
                (is_busy && tries <= BUSY_RETRIES && pause <= LONGEST_WAIT).then_some(pause)
            }
        }
    }

    fn cause(self) -> String {
        match self {
            Self::Broken(cause) => cause,
            Self::Status(status, None) => format!("it answered {status}"),
            Self::Status(status, Some(wait)) => format!("it answered {status}, and to wait {} seconds", wait.as_secs()),
        }
    }
}

/// Completes the file at `path` to `size` bytes, and reports how many are there. The outer error is the disk's, and the
/// inner one the hub's.
pub(crate) fn download(url: &str, size: u64, path: &Path, report: &dyn Fn(u64)) -> io::Result<Result<(), String>> {
    let given = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|it| it.trim().parse().ok());
    let patience = given.filter(|seconds| (f64::MIN_POSITIVE..1e9).contains(seconds)).unwrap_or(PATIENCE);
    let chosen = match proxy_for(url) {
        Ok(chosen) => chosen,
        Err(problem) => return Ok(Err(problem)),
    };
    let mut file = File::options().create(true).append(true).open(path)?;
    let mut length = file.metadata()?.len();
    report(length);
    let (mut furthest, mut tries) = (length, 0);
    while length < size {
        let ((sender, events), url) = (mpsc::sync_channel(4), url.to_string());
        let proxy = chosen.as_ref().map(|chosen| chosen.proxy.clone());
        thread::spawn(move || {
            let failure = request(&url, proxy, length, &sender).unwrap_or_else(|it| Failure::Broken(it.to_string()));
            sender.send(Event::Failure(failure)).ok();
        });
        let failure = loop {
            match events.recv_timeout(Duration::from_secs_f64(patience)) {
                Ok(Event::Restart) => (file, length) = (File::create(path)?, 0),
                Ok(Event::Bytes(bytes)) => length += file.write_all(&bytes).map(|()| bytes.len() as u64)?,
                Ok(Event::Failure(failure)) => break failure,
                Err(_) => break Failure::Broken(format!("it sent nothing for {patience} seconds")),
            }
            report(length);
            if length >= size {
                return Ok(Ok(()));
            }
        };
        (furthest, tries) = if length > furthest { (length, 0) } else { (furthest, tries + 1) };
        let Some(pause) = failure.pause(tries) else {
            let through = chosen.map(|proxy| format!(", through {proxy}"));
            return Ok(Err(failure.cause() + &through.unwrap_or_default()));
        };
        thread::sleep(pause);
    }
    Ok(Ok(()))
}

/// Sends on the file from byte `start`, until it ends or nobody listens. An end that is heard came too soon.
fn request(
    url: &str,
    proxy: Option<Proxy>,
    start: u64,
    events: &mpsc::SyncSender<Event>,
) -> Result<Failure, Box<dyn std::error::Error>> {
    #[expect(deprecated, reason = "no post-quantum key exchange, but the files are public and checked by their hashes")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(cryptography)
        .build();
    let agent = ureq::Agent::config_builder().tls_config(tls).user_agent(concat!("birole/", env!("CARGO_PKG_VERSION")));
    let agent = agent.proxy(proxy).http_status_as_error(false).redirect_auth_headers(RedirectAuthHeaders::SameHost);
    let mut request = agent.build().new_agent().get(url);
    if start > 0 {
        request = request.header("Range", format!("bytes={start}-"));
    }
    if let Some(token) = token() {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let response = request.call()?;
    if !response.status().is_success() {
        return Ok(Failure::Status(response.status(), retry_after(response.headers())));
    }
    if response.status() != StatusCode::PARTIAL_CONTENT {
        events.send(Event::Restart)?;
    }
    let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; 1 << 18]);
    while let count @ 1.. = body.read(&mut buffer)? {
        events.send(Event::Bytes(buffer[..count].to_vec()))?;
    }
    Ok(Failure::Broken("it was cut off".into()))
}

/// The header gives seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get("retry-after")?.to_str().ok()?.trim();
    let until = || Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
    value.parse().ok().map(Duration::from_secs).or_else(until)
}
