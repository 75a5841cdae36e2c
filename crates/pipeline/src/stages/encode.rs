//! The one encoder pass over each side, which feeds both the labeller and the word links.

use birole_align::Subwords;
use birole_encoder::Encoder;
use birole_learn::Matrix;
use birole_record::{Side, TokenRange};
use birole_views::Sentence;

use super::{language, language_code, normalised_words};
use crate::Error;

/// One side's words, with their vectors if the encoder was run.
pub struct Encoded {
    lang: String,
    /// Its tokens, normalised.
    pub words: Vec<String>,
    word_of: Vec<usize>,
    /// The aligner's layers, with the sentences end to end.
    layers: Vec<Matrix>,
    /// Its sentences, each with its place among the tokens.
    pub sentences: Vec<(TokenRange, Sentence)>,
}

impl Encoded {
    /// For a side that brings all that the encoder would serve.
    pub fn without_vectors(side: &Side) -> Self {
        let (lang, words) = (language_code(side), normalised_words(side));
        Self { lang, words, word_of: Vec::new(), layers: Vec::new(), sentences: Vec::new() }
    }

    /// As the word aligner takes it.
    pub fn subwords(&self) -> Subwords<'_> {
        Subwords { lang: &self.lang, words: &self.words, word_of: &self.word_of, layers: &self.layers }
    }
}

/// The side as one sentence, as a corpus has it.
pub fn whole(side: &Side) -> Vec<TokenRange> {
    vec![TokenRange::new(0, side.tokens.len())]
}

/// The side's sentences. No cut falls inside a given predicate.
pub fn sentences(side: &Side) -> Vec<TokenRange> {
    let mut sentences = birole_tokens::sentences(&side.tokens);
    sentences.dedup_by(|next, last| {
        let cut = next.start;
        let joined =
            side.frames.iter().any(|frame| frame.predicate.tokens.start < cut && cut < frame.predicate.tokens.end);
        last.end = if joined { next.end } else { last.end };
        joined
    });
    sentences
}

/// Encodes each of the sentences that `cut` finds in each side.
pub fn encode(encoder: &Encoder, sides: &[&Side], cut: fn(&Side) -> Vec<TokenRange>) -> Result<Vec<Encoded>, Error> {
    let (description, texts) = (encoder.description(), sides.iter().map(|side| (normalised_words(side), cut(side))));
    let texts = Vec::from_iter(texts);
    let inputs = texts.iter().flat_map(|(words, ranges)| ranges.iter().map(|range| &words[range.indices()]));
    let mut encodings = encoder.encode(&inputs.collect::<Vec<_>>(), &description.layers())?.into_iter();

    let encoded = sides.iter().zip(texts).map(|(side, (words, ranges))| {
        let (mut word_of, mut sentences) = (Vec::new(), Vec::new());
        let mut layers = vec![Vec::new(); description.link_layers.len()];
        for (range, encoding) in ranges.into_iter().zip(&mut encodings) {
            let read = description.select(&encoding.layers, &description.label_layers);
            let sentence = Sentence::new(language(side), words[range.indices()].to_vec(), &encoding.word_of, &read);
            sentences.push((range, sentence));
            word_of.extend(encoding.word_of.iter().map(|word| range.start + word));
            for (layer, vectors) in
                layers.iter_mut().zip(description.select(&encoding.layers, &description.link_layers))
            {
                layer.extend_from_slice(vectors.data());
            }
        }
        let layers =
            layers.into_iter().map(|values| Matrix::from_vec(word_of.len(), encoder.width(), values)).collect();
        Encoded { lang: language_code(side), words, word_of, layers, sentences }
    });
    Ok(encoded.collect())
}
