//! Cuts words into the encoder's subwords, word by word, so that no subword straddles two Chinese words.

use std::{collections::HashMap, fs, ops::Range, path::Path};

use serde::Deserialize;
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

pub(crate) struct Vocabulary {
    normalizer: Precompiled,
    /// Without the control pieces, so that text which spells `</s>` stays text.
    unigram: Unigram,
    pub(crate) opening: u32,
    pub(crate) closing: u32,
    /// The id of `▁` alone, which precedes most Chinese words and carries no information.
    bare_mark: u32,
}

impl Vocabulary {
    /// Reads the tokenizer of a model whose embedding table has `size` rows.
    pub(crate) fn open(path: &Path, size: usize) -> Result<Self, Error> {
        let text = fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
        let Stored { added_tokens, normalizer, model: Model { vocab } } =
            serde_json::from_str(&text).map_err(|error| Error::file(path, error))?;
        if vocab.len() != size {
            return Err(Error::file(path, format!("its pieces ({}) are not the model's {size}", vocab.len())));
        }
        let mut pieces =
            HashMap::from_iter(vocab.into_iter().zip(0..).map(|((piece, score), id)| (piece, (id, score))));
        let id = |piece| {
            pieces.get(piece).map(|&(id, _)| id).ok_or_else(|| Error::file(path, format!("it has no piece {piece}")))
        };
        let (opening, closing, unknown, bare_mark) = (id("<s>")?, id("</s>")?, id("<unk>")?, id("▁")?);
        for control in added_tokens {
            pieces.remove(&control.content);
        }
        Ok(Self { normalizer, unigram: Unigram::new(pieces, unknown), opening, closing, bare_mark })
    }

    pub(crate) fn cut_all(&self, words: &[String]) -> Pieces {
        let pieces = words.iter().enumerate().flat_map(|(at, word)| self.cut(word).into_iter().map(move |id| (id, at)));
        let (ids, word_of) = pieces.unzip();
        Pieces { ids, word_of }
    }

    /// At least one subword: an invisible word is the bare mark.
    fn cut(&self, word: &str) -> Vec<u32> {
        let mut pieces = self.ids(word);
        pieces.retain(|&id| id != self.bare_mark);
        if pieces.is_empty() { vec![self.bare_mark] } else { pieces }
    }

    /// As in SentencePiece, each run between spaces starts with the mark `▁`, and no piece crosses one.
    fn ids(&self, word: &str) -> Vec<u32> {
        let normalised = self.normalizer.normalize_string(word);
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
        let ours = Vocabulary::open(&path, theirs.get_vocab_size(false)).unwrap();
        // Pieces of all scripts, run together, and text that is unknown or that normalising changes.
        let piece = |nth: u32| theirs.id_to_token(4 + nth * 7919 % 249_990).unwrap().replace('▁', "");
        let odd =
            ["", "\u{200c}", "\u{e000}\u{e001}", "ﬁ①", "ｅ\u{301}", "a\u{a0}b", "𠮷", "aaaaaaa", "…", "a▁b", "▁▁"];
        for nth in 0..5000 {
            let word = [&piece(nth), odd[nth as usize % odd.len()], &piece(nth / 3), &piece(nth % 50)].concat();
            assert_eq!(ours.ids(&word), theirs.encode_fast(&*word, false).unwrap().get_ids(), "{word}");
        }
        assert!(ours.cut("</s>").iter().all(|&id| id > 3));
    }
}
