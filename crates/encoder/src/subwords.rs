//! Cuts words into the encoder's subwords, word by word, so that no subword straddles two Chinese words.

use std::{ops::Range, path::Path};

use tokenizers::Tokenizer;

use crate::Error;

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

pub(crate) struct Vocabulary {
    tokenizer: Tokenizer,
    pub(crate) opening: u32,
    pub(crate) closing: u32,
    unknown: u32,
    /// The lone word-start mark, which precedes most Chinese words and says nothing.
    bare_mark: u32,
    controls: Vec<u32>,
}

impl Vocabulary {
    /// Reads the tokenizer of a model whose embedding table has `size` rows.
    pub(crate) fn open(path: &Path, size: usize) -> Result<Self, Error> {
        let mut tokenizer = Tokenizer::from_file(path).map_err(|error| Error::file(path, error))?;
        tokenizer.with_padding(None).with_truncation(None).map_err(|error| Error::file(path, error))?;
        let id =
            |piece| tokenizer.token_to_id(piece).ok_or_else(|| Error::file(path, format!("it has no piece {piece}")));
        let (opening, closing, unknown, bare_mark) = (id("<s>")?, id("</s>")?, id("<unk>")?, id("▁")?);
        let controls: Vec<u32> = tokenizer.get_added_tokens_decoder().into_keys().collect();
        let pieces = tokenizers::Model::get_vocab_size(tokenizer.get_model());
        if pieces != size || controls.iter().any(|&id| id as usize >= size) {
            return Err(Error::file(path, format!("its pieces ({pieces}) are not the model's {size}")));
        }
        Ok(Self { tokenizer, opening, closing, unknown, bare_mark, controls })
    }

    pub(crate) fn cut_all(&self, words: &[String]) -> Pieces {
        let pieces = words.iter().enumerate().flat_map(|(at, word)| self.cut(word).into_iter().map(move |id| (id, at)));
        let (ids, word_of) = pieces.unzip();
        Pieces { ids, word_of }
    }

    /// At least one subword: an invisible word is the bare mark. Text that spells `</s>` is not that control piece.
    fn cut(&self, word: &str) -> Vec<u32> {
        let encoding = self.tokenizer.encode_fast(word, false).unwrap_or_default();
        let pieces = encoding.get_ids().iter().filter(|&&id| id != self.bare_mark);
        let pieces: Vec<u32> = pieces.map(|&id| if self.controls.contains(&id) { self.unknown } else { id }).collect();
        if pieces.is_empty() { vec![self.bare_mark] } else { pieces }
    }
}
