//! Fetches the encoder into the model hub's usual cache, which other tools share.

use std::{path::PathBuf, sync::Mutex};

use hf_hub::{
    HFClient, HFError,
    progress::{DownloadEvent, Progress, ProgressEvent, ProgressHandler},
};
use indicatif::{ProgressBar, ProgressStyle};

use crate::Error;

pub(crate) const MODEL: &str = "FacebookAI/xlm-roberta-base";
pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
/// The commit that the shipped model was trained on.
const REVISION: &str = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089";

/// The encoder's folder in the cache, downloaded first if it is not there. Honours `HF_HOME` and `HF_HUB_OFFLINE`.
pub fn fetch() -> Result<PathBuf, Error> {
    // Threads take turns, since the cache's own lock gives up long before a download ends.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let failed = |file, error: HFError| Error::Download { file, cause: causes(&error) };
    let client = HFClient::builder().retry_max_attempts(2).build().map_err(|error| failed(CONFIG, error))?;
    let cache = client.cache_dir().to_path_buf();
    let (owner, name) = hf_hub::split_id(MODEL);
    let client = hf_hub::HFClientSync::from_inner(client).map_err(|error| failed(CONFIG, error))?;
    let repository = client.model(owner, name);

    let mut path = PathBuf::new();
    for file in [CONFIG, TOKENIZER, WEIGHTS] {
        let request = || repository.download_file().filename(file).revision(REVISION);
        path = match request().local_files_only(true).send() {
            Ok(path) => path,
            Err(_) if offline() => return Err(Error::Offline { file, cache }),
            Err(_) => request().progress(Progress::new(Bar::new(file))).send().map_err(|error| failed(file, error))?,
        };
    }
    path.pop();
    Ok(path)
}

fn offline() -> bool {
    std::env::var("HF_HUB_OFFLINE").is_ok_and(|value| ["1", "true", "yes", "on"].contains(&&*value.to_lowercase()))
}

/// The error and its innermost source, which is the one that says "connection refused".
fn causes(error: &HFError) -> String {
    let sources = std::iter::successors(std::error::Error::source(error), |error| error.source());
    sources.last().map_or_else(|| error.to_string(), |root| format!("{error}: {root}"))
}

struct Bar(ProgressBar);

impl Bar {
    fn new(file: &'static str) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {bytes_per_sec}, {eta} left");
        Self(ProgressBar::no_length().with_style(style.expect("the template is valid")).with_message(file))
    }
}

impl ProgressHandler for Bar {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        match event {
            DownloadEvent::Start { total_bytes, .. } => {
                // The bar is locked while it is suspended, so its message is read first.
                let (file, size) = (self.0.message(), indicatif::HumanBytes(*total_bytes));
                self.0.suspend(|| eprintln!("Fetching {file} of {MODEL} ({size})"));
                self.0.set_length(*total_bytes);
            }
            DownloadEvent::Progress { files } => {
                files.iter().for_each(|file| self.0.set_position(file.bytes_completed))
            }
            DownloadEvent::AggregateProgress { bytes_completed, .. } => self.0.set_position(*bytes_completed),
            DownloadEvent::Complete => self.0.finish_and_clear(),
        }
    }
}
