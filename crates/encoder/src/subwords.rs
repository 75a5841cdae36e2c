//! Cuts words into the encoder's subwords, word by word, so that no subword straddles two Chinese words.

use std::{fs, ops::Range, path::Path};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use spm_precompiled::Precompiled;

use crate::{Error, unigram::Unigram};

/// A sentence as subwords.
pub struct Pieces {
    pub(crate) ids: Vec<u32>,
    /// The word that each subword belongs to. Every word has at least one.
    pub word_of: Vec<usize>,
}

impl Pieces {
    /// Each word's subwords.
    pub fn words(&self) -> impl Iterator<Item = Range<usize>> {
        birole_learn::end_to_end(self.word_of.chunk_by(|a, b| a == b).map(<[_]>::len)).into_iter()
    }
}

/// What is needed of `tokenizer.json`.
#[derive(Deserialize)]
struct Stored {
    added_tokens: Vec<Control>,
    normalizer: Precompiled,
    model: Model,
}

#[derive(Deserialize)]
struct Control {
    content: String,
}

#[derive(Deserialize)]
struct Model {
    vocab: Vec<(String, f64)>,
}

/// The pieces that open and close a sentence, the unknown piece, and the mark `▁` alone. That precedes most Chinese
/// words and carries no information.
const NEEDED: [&str; 4] = ["<s>", "</s>", "<unk>", "▁"];
/// An embedding table may have this many rows that no piece uses, to round its size up.
const MOST_SPARE_ROWS: usize = 64;

/// A tokenizer as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Table {
    #[serde(with = "as_json")]
    normalizer: Precompiled,
    controls: Vec<String>,
    /// Each with its log probability, in the order of their ids.
    pub(crate) pieces: Vec<(String, f64)>,
}

/// The normaliser reads only from a format that names its fields.
mod as_json {
    use serde::{Deserialize, Deserializer, Serializer, de, ser};
    use spm_precompiled::Precompiled;

    pub(super) fn serialize<S: Serializer>(normalizer: &Precompiled, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(normalizer).map_err(ser::Error::custom)?)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Precompiled, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl Table {
    /// Reads the tokenizer of a model whose embedding table has `size` rows.
    pub(crate) fn open(path: &Path, size: usize) -> Result<Self, Error> {
        let text = fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
        let Stored { added_tokens, normalizer, model: Model { vocab: pieces } } =
            serde_json::from_str(&text).map_err(|error| Error::file(path, error))?;
        if !(pieces.len()..=pieces.len() + MOST_SPARE_ROWS).contains(&size) {
            return Err(Error::file(path, format!("its pieces ({}) are not the model's {size}", pieces.len())));
        }
        let table = Self { normalizer, controls: added_tokens.into_iter().map(|it| it.content).collect(), pieces };
        table.lacks().map_or(Ok(table), |piece| Err(Error::file(path, format!("it has no piece {piece}"))))
    }

    /// A piece that it needs and does not have.
    pub(crate) fn lacks(&self) -> Option<&'static str> {
        NEEDED.into_iter().find(|needed| self.pieces.iter().all(|(piece, _)| piece != needed))
    }

    /// Whether text could not be cut without the piece: it is one character, or one of those that no text spells.
    pub(crate) fn is_essential(piece: &str) -> bool {
        piece.chars().count() == 1 || NEEDED.contains(&piece)
    }

    /// Only these pieces, numbered anew.
    pub(crate) fn pruned(&self, ids: &[u32]) -> Self {
        let pieces = ids.iter().map(|&id| self.pieces[id as usize].clone()).collect();
        Self { normalizer: self.normalizer.clone(), controls: self.controls.clone(), pieces }
    }
}

pub(crate) struct Vocabulary {
    normalizer: Precompiled,
    /// Without the control pieces, so that text which spells `</s>` stays text.
    unigram: Unigram,
    pub(crate) opening: u32,
    pub(crate) closing: u32,
    bare_mark: u32,
}

impl Vocabulary {
    /// `table` must [lack](Table::lacks) nothing.
    pub(crate) fn new(Table { normalizer, controls, pieces }: Table) -> Self {
        let mut pieces =
            FxHashMap::from_iter(pieces.into_iter().zip(0..).map(|((piece, score), id)| (piece, (id, score))));
        let [opening, closing, unknown, bare_mark] = NEEDED.map(|piece| pieces[piece].0);
        for control in controls {
            pieces.remove(&control);
        }
        Self { normalizer, unigram: Unigram::new(pieces, unknown), opening, closing, bare_mark }
    }

    pub(crate) fn cut_all(&self, words: &[String]) -> Pieces {
        let pieces = words.iter().enumerate().flat_map(|(at, word)| self.cut(word).into_iter().map(move |id| (id, at)));
        let (ids, word_of) = pieces.unzip();
        Pieces { ids, word_of }
    }

    /// At least one subword: an invisible word is the bare mark.
    pub(crate) fn cut(&self, word: &str) -> Vec<u32> {
        let mut pieces = self.ids(word);
        pieces.retain(|&id| id != self.bare_mark);
        if pieces.is_empty() { vec![self.bare_mark] } else { pieces }
    }

    /// As in SentencePiece, each run between spaces starts with the mark `▁`, and no piece crosses one.
    fn ids(&self, word: &str) -> Vec<u32> {
        // The normaliser leaves these as they are, and is slow.
        let is_plain = word.chars().all(|c| matches!(c, '!'..='~' | '\u{4e00}'..='\u{9fa5}'));
        let normalised = if is_plain { word.into() } else { self.normalizer.normalize_string(word) };
        let runs = normalised.split_whitespace().flat_map(|run| run.strip_prefix('▁').unwrap_or(run).split('▁'));
        runs.flat_map(|run| self.unigram.cut(&format!("▁{run}"))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Description, description::TOKENIZER};

    fn base() -> Description {
        let manifest: serde_json::Value = serde_json::from_str(include_str!("../../birole/model/model.json")).unwrap();
        serde_json::from_value(manifest["pretrained"].clone()).unwrap()
    }

    #[test]
    fn words_are_cut_as_the_tokenizers_crate_cuts_them_but_for_control_pieces() {
        let path = crate::fetch(&base(), &|_| ()).unwrap().join(TOKENIZER);
        let theirs = tokenizers::Tokenizer::from_file(&path).unwrap();
        let ours = Vocabulary::new(Table::open(&path, theirs.get_vocab_size(false)).unwrap());
        // Pieces of all scripts, run together, and text that is unknown or that normalising changes.
        let piece = |nth: u32| theirs.id_to_token(4 + nth * 7919 % 249_990).unwrap().replace('▁', "");
        let odd =
            ["", "\u{200c}", "\u{e000}\u{e001}", "ﬁ①", "ｅ\u{301}", "a\u{a0}b", "𠮷", "aaaaaaa", "…", "a▁b", "▁▁"];
        for nth in 0..5000 {
            let word = [&piece(nth), odd[nth as usize % odd.len()], &piece(nth / 3), &piece(nth % 50)].concat();
            assert_eq!(ours.ids(&word), theirs.encode_fast(&*word, false).unwrap().get_ids(), "{word}");
        }
        let plain = String::from_iter(('!'..='~').chain('\u{4e00}'..='\u{9fa5}'));
        assert_eq!(ours.normalizer.normalize_string(&plain), plain);
        assert!(ours.cut("</s>").iter().all(|&id| id > 3));
    }
}
