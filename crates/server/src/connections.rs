//! Accepts connections, bounds their number and their idleness, and ends them gently.

use std::{io, time::Duration};

use axum::{Router, http::StatusCode};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpStream},
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_io_timeout::TimeoutStream;

use crate::{Settings, failure::Failure, guard::too_slow};

/// The most bytes of a request's line and headers.
const MOST_HEAD_BYTES: usize = 64 << 10;
/// How long a client that is turned away has to read why.
const PARTING: Duration = Duration::from_millis(500);

pub(crate) async fn serve(
    listener: std::net::TcpListener,
    router: Router,
    settings: &Settings,
    ready: impl FnOnce(),
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let (listener, mut signals) = (TcpListener::from_std(listener)?, Signals::new()?);
    let ((stop, stopping), mut open, mut parting) = (watch::channel(()), JoinSet::new(), JoinSet::new());
    ready();
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = signals.next() => break,
        };
        while open.try_join_next().or_else(|| parting.try_join_next()).is_some() {}
        match accepted {
            Ok((stream, _)) if open.len() < settings.max_connections => {
                open.spawn(connection(stream, router.clone(), settings.clone(), stopping.clone()));
            }
            Ok((stream, _)) if parting.len() < settings.max_connections => {
                let message =
                    format!("the limit of {} connections is reached (--max-connections)", settings.max_connections);
                parting.spawn(turn_away(stream, Failure::new(StatusCode::SERVICE_UNAVAILABLE, message)));
            }
            Ok(_) => {}
            // Mostly the process is out of descriptors, until some connection ends.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
    drop((listener, stop));
    // A second signal does not wait.
    tokio::select! {
        _ = open.join_all() => {}
        () = signals.next() => {}
    }
    Ok(())
}

async fn connection(mut stream: TcpStream, router: Router, settings: Settings, mut stopping: watch::Receiver<()>) {
    stream.set_nodelay(true).ok();
    let mut guarded = TimeoutStream::new(&mut stream);
    guarded.set_write_timeout(Some(settings.client_timeout));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(settings.client_timeout).max_header_size(MOST_HEAD_BYTES);
    let mut connection = http.serve_connection(TokioIo::new(Box::pin(guarded)), TowerToHyperService::new(router));
    let outcome = tokio::select! {
        biased;
        outcome = &mut connection => outcome,
        _ = stopping.changed() => {
            std::pin::Pin::new(&mut connection).graceful_shutdown();
            (&mut connection).await
        }
    };
    // A connection that was only kept open between requests is closed without a word.
    let has_begun = !connection.into_parts().read_buf.is_empty();
    if has_begun && outcome.is_err_and(|error| error.is_timeout()) {
        turn_away(stream, too_slow(&settings)).await;
    }
}

/// Sends a refusal. What the client sends meanwhile is read, since closing on unread bytes would discard it.
async fn turn_away(stream: TcpStream, failure: Failure) {
    let parting = async {
        stream.writable().await?;
        stream.try_write(failure.as_last_words().as_bytes())?;
        while stream.readable().await.is_ok()
            && stream
                .try_read(&mut [0; 4096])
                .map_or_else(|it| it.kind() == io::ErrorKind::WouldBlock, |count| count > 0)
        {}
        io::Result::Ok(())
    };
    timeout(PARTING, parting).await.ok();
}

/// SIGTERM and Ctrl-C, which are heard from the moment that this is made.
#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?]))
    }

    async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

/// Ctrl-C, which is heard from the moment that this is made.
#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
