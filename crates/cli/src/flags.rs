//! The flags that several commands share.

use std::path::{Path, PathBuf};

use birole::{Constraints, Options};
use birole_formats::{InputFormat, ReadOptions, Records};

#[derive(clap::Args)]
pub struct Input {
    /// A file of pairs or of single sentences, or the first of two files; `-` is standard input
    source: PathBuf,
    /// The translations, one for each line or sentence of SOURCE
    target: Option<PathBuf>,
    /// The input's format: lines, tsv, jsonl, conllu, props or gold_conll [default: by the extension, else lines]
    #[arg(long, value_name = "FORMAT")]
    from: Option<InputFormat>,
    /// The source's language and the target's, such as zh,en [default: from the record, else the script]
    #[arg(long, value_name = "LANGS", value_parser = languages)]
    langs: Option<Languages>,
    /// The most characters in one side of a record
    #[arg(long, value_name = "N", default_value_t = Options::default().max_chars)]
    max_chars: usize,
}

#[derive(Clone)]
struct Languages(Vec<String>);

fn languages(text: &str) -> Result<Languages, &'static str> {
    let tags: Vec<String> = text.split(',').map(|tag| tag.trim().into()).collect();
    let is_code = |tag: &String| {
        tag.split(['-', '_'])
            .next()
            .is_some_and(|code| code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic()))
    };
    (tags.len() <= 2 && tags.iter().all(is_code))
        .then_some(Languages(tags))
        .ok_or("give one or two two-letter codes, as in zh,en")
}

impl Input {
    pub fn read(&self, tokenized: bool) -> Result<Records, birole_formats::Error> {
        birole_formats::read(&self.source, self.target.as_deref(), &ReadOptions { format: self.from, tokenized })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.source).chain(&self.target).map(PathBuf::as_path)
    }

    /// The library's options for this input and model.
    pub fn options(&self, model: Model) -> Options {
        let mut options = Options::default();
        (options.model, options.encoder) = (model.model, model.encoder.encoder);
        options.langs = self.langs.clone().map(|langs| langs.0).unwrap_or_default();
        options.max_chars = self.max_chars;
        options
    }
}

#[derive(clap::Args)]
pub struct Encoder {
    /// A folder with FacebookAI/xlm-roberta-base [default: the model hub's cache, filled on first use]
    #[arg(long, value_name = "DIR")]
    pub encoder: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Model {
    /// A folder that `train` or `tune` wrote [default: the built-in model]
    #[arg(long, value_name = "DIR")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub encoder: Encoder,
}

#[derive(clap::Args)]
pub struct Switches {
    /// Drop constraint c2: let an argument have more than three links
    #[arg(long)]
    no_c2: bool,
    /// Drop constraint c3: let an argument go without a link at no cost
    #[arg(long)]
    no_c3: bool,
}

impl From<Switches> for Constraints {
    fn from(switches: Switches) -> Self {
        Self { link_limit: !switches.no_c2, complete_links: !switches.no_c3 }
    }
}
