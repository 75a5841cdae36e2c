//! `birole serve`: an HTTP API for labelling and checking, a page to try sentences on, and one to correct a corpus.

mod batcher;
mod connections;
mod failure;
mod guard;
mod routes;

use std::{
    io,
    net::{SocketAddr, TcpListener},
    sync::{Arc, Mutex},
    time::Duration,
};

use batcher::Batcher;
use birole::{Labeller, ReadOptions};
use birole_review::Review;

/// What the server takes on. Each limit is there so that one client cannot hold up the others.
#[derive(Clone, Debug)]
pub struct Settings {
    /// What every request but those for the page and for `/health` must bring, if anything.
    pub token: Option<String>,
    /// The most bytes in a request's body.
    pub max_body_bytes: usize,
    /// The most records that wait or are being done.
    pub max_queue: usize,
    /// The most connections that are open at once.
    pub max_connections: usize,
    /// How long a client may take to send its headers, to send its body, or to go on reading.
    pub client_timeout: Duration,
    /// How records are read.
    pub reading: ReadOptions,
}

/// What all requests share.
struct App {
    settings: Settings,
    labeller: Labeller,
    batcher: Batcher,
    review: Option<Mutex<Review>>,
    /// Dropped files are read one at a time.
    reader: tokio::sync::Semaphore,
    is_loopback: bool,
}

/// Takes an address. Any but loopback needs a token.
pub fn bind(address: SocketAddr, settings: &Settings) -> io::Result<TcpListener> {
    if !address.ip().is_loopback() && settings.token.is_none() {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "other machines could reach this address, so it needs a token",
        ));
    }
    TcpListener::bind(address)
}

/// Serves until SIGTERM or Ctrl-C, and then until the requests under way are answered. It calls `ready` once it listens.
pub fn serve(
    listener: TcpListener,
    labeller: Labeller,
    review: Option<Review>,
    settings: Settings,
    ready: impl FnOnce(),
) -> io::Result<()> {
    let app = App {
        batcher: Batcher::start(&labeller, settings.max_queue)?,
        is_loopback: listener.local_addr()?.ip().is_loopback(),
        review: review.map(Mutex::new),
        reader: tokio::sync::Semaphore::new(1),
        labeller,
        settings: settings.clone(),
    };
    // The model has all the cores, and one thread is plenty to move bytes.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(connections::serve(listener, routes::router(Arc::new(app)), &settings, ready))
}
