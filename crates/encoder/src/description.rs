//! Which encoder a model was trained on, and how it uses it. A model's manifest holds this.

use serde::{Deserialize, Serialize};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
/// No published encoder is deeper, so a greater depth is a damaged manifest.
const MOST_LAYERS: usize = 64;

/// A pretrained encoder on the model hub, and the layers of it that a model reads.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// Its repository, as `owner/name`.
    pub repository: String,
    /// The commit that the model was trained on.
    pub revision: String,
    /// The `model_type` in its `config.json`.
    pub model_type: String,
    config: PinnedFile,
    tokenizer: PinnedFile,
    weights: PinnedFile,
    /// How many of its layers are run.
    pub depth: usize,
    /// The layers, counted from 1, that the `span` view and the parser read.
    pub label_layers: Vec<usize>,
    /// The layers whose vectors are compared to link words.
    pub link_layers: Vec<usize>,
}

/// A file as it is in the pinned commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PinnedFile {
    pub(crate) bytes: u64,
    pub(crate) sha256: String,
}

impl Description {
    /// Every layer that is read, in ascending order.
    pub fn layers(&self) -> Vec<usize> {
        (1..=self.depth).filter(|layer| self.label_layers.contains(layer) || self.link_layers.contains(layer)).collect()
    }

    /// Picks the `wanted` layers out of `all`, which has something for each of [`Description::layers`].
    pub fn select<'a, T>(&self, all: &'a [T], wanted: &[usize]) -> Vec<&'a T> {
        self.layers().into_iter().zip(all).filter(|(layer, _)| wanted.contains(layer)).map(|(_, it)| it).collect()
    }

    /// What is wrong with it, if anything. Its names become paths in the cache, so they must be plain.
    pub fn check(&self) -> Result<(), &'static str> {
        let is_plain = |name: &str| {
            name.starts_with(char::is_alphanumeric)
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        let fits = |layers: &Vec<usize>| {
            !layers.is_empty()
                && layers.is_sorted_by(|a, b| a < b)
                && layers.iter().all(|it| (1..=self.depth).contains(it))
        };
        if !self.repository.split('/').chain([&*self.revision]).all(is_plain) {
            Err("its encoder's repository or revision is no name on the model hub")
        } else if self.depth > MOST_LAYERS || !fits(&self.label_layers) || !fits(&self.link_layers) {
            Err("its encoder's layers must ascend, from 1 to the depth")
        } else {
            Ok(())
        }
    }

    pub(crate) fn files(&self) -> [(&'static str, &PinnedFile); 3] {
        [(CONFIG, &self.config), (TOKENIZER, &self.tokenizer), (WEIGHTS, &self.weights)]
    }
}
