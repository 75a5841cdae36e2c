//! One file from the model hub. A download that is cut off, or stalls, goes on from where it stopped.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use ureq::tls::{RootCerts, TlsConfig};

use crate::environment::variable;

/// How many tries in a row may get no further.
const TRIES: usize = 3;
/// The seconds of silence that end a try, unless `HF_HUB_DOWNLOAD_TIMEOUT` says.
const PATIENCE: u64 = 30;

enum Event {
    /// The hub sends the file from its start.
    Restart,
    Bytes(Vec<u8>),
    Failure(String),
}

/// Completes the file at `path` to `size` bytes, and reports how many are there. The outer error is the disk's, and the
/// inner one the hub's.
pub(crate) fn download(url: &str, size: u64, path: &Path, report: &dyn Fn(u64)) -> io::Result<Result<(), String>> {
    let patience = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|it| it.parse().ok()).unwrap_or(PATIENCE);
    let mut file = File::options().create(true).append(true).open(path)?;
    let mut length = file.metadata()?.len();
    report(length);
    let (mut furthest, mut tries) = (length, 0);
    while length < size {
        let ((sender, events), url) = (mpsc::sync_channel(4), url.to_string());
        thread::spawn(move || {
            let failure =
                request(&url, length, &sender).err().map_or("it was cut off".into(), |error| error.to_string());
            sender.send(Event::Failure(failure)).ok();
        });
        let failure = loop {
            match events.recv_timeout(Duration::from_secs(patience)) {
                Ok(Event::Restart) => (file, length) = (File::create(path)?, 0),
                Ok(Event::Bytes(bytes)) => length += file.write_all(&bytes).map(|()| bytes.len() as u64)?,
                Ok(Event::Failure(failure)) => break failure,
                Err(_) => break format!("it sent nothing for {patience} seconds"),
            }
            report(length);
            if length >= size {
                return Ok(Ok(()));
            }
        };
        (furthest, tries) = if length > furthest { (length, 0) } else { (furthest, tries + 1) };
        if tries == TRIES {
            return Ok(Err(failure));
        }
        thread::sleep(Duration::from_millis(300) * tries as u32);
    }
    Ok(Ok(()))
}

/// Sends on the file from byte `start`, until it ends or nobody listens.
fn request(url: &str, start: u64, events: &mpsc::SyncSender<Event>) -> Result<(), Box<dyn std::error::Error>> {
    #[expect(deprecated, reason = "no post-quantum key exchange, but the files are public and checked by their hashes")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(cryptography)
        .build();
    let agent = ureq::Agent::config_builder().tls_config(tls).user_agent(concat!("birole/", env!("CARGO_PKG_VERSION")));
    let mut request = agent.build().new_agent().get(url);
    if start > 0 {
        request = request.header("Range", format!("bytes={start}-"));
    }
    if let Some(token) = variable("HF_TOKEN") {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    let response = request.call()?;
    if response.status() != ureq::http::StatusCode::PARTIAL_CONTENT {
        events.send(Event::Restart)?;
    }
    let (mut body, mut buffer) = (response.into_body().into_reader(), vec![0; 1 << 18]);
    while let count @ 1.. = body.read(&mut buffer)? {
        events.send(Event::Bytes(buffer[..count].to_vec()))?;
    }
    Ok(())
}
