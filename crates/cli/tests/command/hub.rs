//! The encoder's download, from hubs that the tests start.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    process::Output,
    time::Duration,
};

use crate::common::{Folder, failure};

/// Starts a hub, and gives a function that labels a line with it and a cache of its own, offline or not.
fn with_hub(answer: fn(TcpStream)) -> impl Fn(&str) -> Output {
    let (folder, hub) = (Folder::with(&[("a.en", "Cats chase mice.")]), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = format!("http://{}", hub.local_addr().unwrap());
    std::thread::spawn(move || hub.incoming().flatten().for_each(answer));
    move |offline| {
        let mut command = folder.command("label a.en");
        command.env("HF_HOME", folder.path("cache")).env_remove("HF_HUB_CACHE").env("HF_ENDPOINT", &address);
        command.env("NO_PROXY", "127.0.0.1").env("HF_HUB_OFFLINE", offline);
        command.timeout(Duration::from_secs(300)).output().unwrap()
    }
}

/// Answers that any file holds `{}`.
fn serve_braces(mut stream: TcpStream) {
    let request: Vec<String> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let (method, path) = request[0].split_once(' ').unwrap();
    let commit = path.split('/').nth(4).unwrap();
    let headers = format!("etag: \"1\"\r\nx-repo-commit: {commit}\r\ncontent-length: 2\r\nconnection: close");
    write!(stream, "HTTP/1.1 200 OK\r\n{headers}\r\n\r\n{}", if method == "GET" { "{}" } else { "" }).unwrap();
}

#[test]
fn the_files_are_fetched_once_and_then_read_from_the_cache() {
    let label = with_hub(serve_braces);
    failure(label("0"), &["Fetching config.json", "Fetching model.safetensors", "snapshots"]);
    for offline in ["0", "1"] {
        let output = label(offline);
        assert!(!String::from_utf8_lossy(&output.stderr).contains("Fetching"));
        failure(output, &["snapshots", "config.json"]);
    }
}

#[test]
fn without_the_hub_the_remedy_is_named() {
    let label = with_hub(drop);
    failure(label("0"), &["could not download", "--encoder DIR"]);
    failure(label("1"), &["HF_HUB_OFFLINE", "cache", "--encoder DIR"]);
}
