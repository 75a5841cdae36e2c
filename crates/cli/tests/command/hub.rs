//! The encoder's download, from hubs that the tests start on this machine.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Seek, Write},
    net::{TcpListener, TcpStream},
    process::Output,
    sync::{Arc, Mutex},
    thread,
    time::Duration,
};

use crate::common::{Folder, failure};

/// A request's file name, and the byte that it asks to start from.
type Request = (String, u64);

struct Hub {
    folder: Folder,
    address: String,
    requests: Arc<Mutex<Vec<Request>>>,
    /// The lines of all requests.
    heard: Arc<Mutex<Vec<String>>>,
}

impl Hub {
    fn start(answer: fn(TcpStream, &Request)) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, requests) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::<Mutex<Vec<_>>>::default());
        let (seen, heard) = (requests.clone(), Arc::<Mutex<Vec<_>>>::default());
        let all_lines = heard.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let lines = Vec::from_iter(
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()),
                );
                let name = lines[0].split(' ').nth(1).unwrap().rsplit('/').next().unwrap();
                let start =
                    lines.iter().find_map(|line| line.split_once("bytes=")?.1.trim_end_matches('-').parse().ok());
                let request = (name.to_string(), start.unwrap_or(0));
                seen.lock().unwrap().push(request.clone());
                all_lines.lock().unwrap().extend(lines);
                answer(stream, &request);
            }
        });
        Self { folder: Folder::with(&[("a.en", "Birds eat seeds.")]), address, requests, heard }
    }

    /// Labels a line with this hub and a cache of its own.
    fn label(&self, variables: &[(&str, &str)]) -> Output {
        let mut command = self.folder.command("label a.en");
        command.env("HF_HUB_CACHE", "cache").env("HF_ENDPOINT", &self.address).env("HF_HOME", "home");
        for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        command.env_remove("HF_HUB_OFFLINE").env_remove("HF_TOKEN").envs(variables.iter().copied());
        command.timeout(Duration::from_secs(300)).output().unwrap()
    }

    fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

/// The built-in model's encoder in the usual cache, downloaded if need be.
fn cached_encoder() -> std::path::PathBuf {
    let manifest: serde_json::Value = serde_json::from_str(include_str!("../../../birole/model/model.json")).unwrap();
    birole_encoder::fetch(&serde_json::from_value(manifest["pretrained"].clone()).unwrap(), &|_| ()).unwrap()
}

const CUT: u64 = 1_000_000;

/// Serves the real files, but cuts off a large one that is asked for from its start.
fn serve_with_cuts(mut stream: TcpStream, (name, start): &Request) {
    let mut file = File::open(cached_encoder().join(name)).unwrap();
    let length = file.metadata().unwrap().len() - file.seek(io::SeekFrom::Start(*start)).unwrap();
    let (status, sent) = if *start > 0 { ("206 Partial Content", length) } else { ("200 OK", CUT) };
    write!(stream, "HTTP/1.1 {status}\r\ncontent-length: {length}\r\n\r\n").unwrap();
    io::copy(&mut file.take(sent), &mut stream).unwrap();
}

#[test]
fn two_first_runs_share_one_download_which_survives_cuts_and_later_damage() {
    cached_encoder();
    let hub = Hub::start(serve_with_cuts);
    let succeeds = |variables: &[(&str, &str)]| {
        let output = hub.label(variables);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    thread::scope(|scope| {
        scope.spawn(|| succeeds(&[]));
        succeeds(&[]);
    });
    let expected = [
        ("config.json", 0),
        ("tokenizer.json", 0),
        ("tokenizer.json", CUT),
        ("model.safetensors", 0),
        ("model.safetensors", CUT),
    ];
    assert_eq!(hub.take_requests(), expected.map(|(name, start)| (name.to_string(), start)));

    assert!(hub.folder.path("cache/models--FacebookAI--xlm-roberta-base/refs/main").exists());
    let snapshots = hub.folder.path("cache/models--FacebookAI--xlm-roberta-base/snapshots");
    fs::write(fs::read_dir(snapshots).unwrap().next().unwrap().unwrap().path().join("config.json"), [b' '; 615])
        .unwrap();
    hub.folder.write("cache/.locks/models--FacebookAI--xlm-roberta-base/birole/config.json.partial", "junk");
    succeeds(&[]);
    assert_eq!(hub.take_requests(), [4, 0].map(|start| ("config.json".to_string(), start)));

    // A file in the lock's way makes the cache read-only, even for root.
    fs::remove_dir_all(hub.folder.path("cache/.locks")).unwrap();
    hub.folder.write("cache/.locks", "");
    succeeds(&[]);
    assert_eq!(hub.take_requests(), []);
}

#[test]
fn another_file_in_the_pinned_ones_place_is_refused() {
    let hub = Hub::start(|mut stream, _| {
        write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: 615\r\n\r\n{:615}", "{}").unwrap()
    });
    failure(hub.label(&[]), &["config.json", "SHA-256", "--encoder DIR"]);
    assert!(!hub.folder.path("cache/models--FacebookAI--xlm-roberta-base").exists());
}

#[test]
fn without_a_hub_or_a_cache_the_remedy_is_named() {
    let hub = Hub::start(|_, _| ());
    failure(hub.label(&[]), &["could not download", "--encoder DIR", "--model small"]);
    failure(hub.label(&[("HF_HUB_OFFLINE", "1")]), &["HF_HUB_OFFLINE", "cache", "--encoder DIR", "--model small"]);
    failure(hub.label(&[("HF_HUB_CACHE", "a.en/cache")]), &["HF_HOME", "writable", "--encoder DIR"]);
    let silent = Hub::start(|stream, _| std::mem::forget(stream));
    failure(silent.label(&[("HF_HUB_DOWNLOAD_TIMEOUT", "1")]), &["sent nothing", "--encoder DIR"]);
}

#[test]
fn a_busy_hub_is_asked_five_more_times_and_a_refusing_one_no_more() {
    let busy = Hub::start(|mut stream, _| {
        write!(stream, "HTTP/1.1 429 \r\nretry-after: 0\r\ncontent-length: 0\r\n\r\n").unwrap()
    });
    failure(busy.label(&[("HF_HUB_DOWNLOAD_TIMEOUT", "0")]), &["429"]);
    assert_eq!(busy.take_requests().len(), 6);
    let refusing = Hub::start(|mut stream, _| write!(stream, "HTTP/1.1 404 \r\ncontent-length: 0\r\n\r\n").unwrap());
    failure(refusing.label(&[]), &["404"]);
    assert_eq!(refusing.take_requests().len(), 1);
}

#[test]
fn the_home_is_expanded_and_its_token_follows_a_redirect() {
    let hub = Hub::start(|mut stream, (name, _)| {
        let status = if name == "moved" { "404 " } else { "302 \r\nlocation: /moved" };
        write!(stream, "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n").unwrap();
    });
    hub.folder.write("me/hf/token", " secret\n");
    let home = hub.folder.path("me");
    failure(
        hub.label(&[("HOME", home.to_str().unwrap()), ("HF_HOME", "~/$NAME"), ("NAME", "hf"), ("HF_HUB_CACHE", "")]),
        &["404"],
    );
    assert!(hub.folder.path("me/hf/hub").exists() && !hub.folder.path("~").exists());
    assert_eq!(hub.heard.lock().unwrap().iter().filter(|line| *line == "authorization: Bearer secret").count(), 2);
}

/// A SOCKS 5 proxy that answers each request itself, with status 418.
fn socks_proxy() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            for answer in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0], b"HTTP/1.1 418 \r\ncontent-length: 0\r\n\r\n"]
            {
                assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
                stream.write_all(answer).unwrap();
            }
        }
    });
    address
}

#[test]
fn the_proxy_is_chosen_by_scheme_may_be_socks_and_is_named() {
    let hub = Hub::start(|mut stream, _| write!(stream, "HTTP/1.1 404 \r\ncontent-length: 0\r\n\r\n").unwrap());
    let proxy = socks_proxy();
    let (socks, http) = (format!("socks5://{proxy}"), hub.address.replace("://", "://me:secret@"));
    failure(hub.label(&[("all_proxy", &socks), ("https_proxy", &http)]), &["418", &proxy, "all_proxy"]);
    assert_eq!(hub.take_requests(), []);
    let output = hub.label(&[("all_proxy", &socks), ("HTTP_PROXY", &http)]);
    assert!(!String::from_utf8_lossy(&output.stderr).contains("secret"));
    failure(output, &["HTTP_PROXY"]);
    failure(hub.label(&[("all_proxy", &socks), ("no_proxy", "example.org, 127.0.0.1")]), &["404"]);
}
