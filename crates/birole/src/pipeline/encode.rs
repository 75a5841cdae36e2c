//! The one encoder pass over each side, which feeds both the labeller and the word links.

use birole_align::Subwords;
use birole_encoder::Encoder;
use birole_learn::Matrix;
use birole_record::{Side, TokenRange};
use birole_views::Sentence;

use super::{language, spellings};
use crate::Error;

/// The layers that the views or the aligner read.
pub(crate) const DEPTHS: [usize; 4] = [5, 6, 7, 8];

/// Where a layer stands among [`DEPTHS`].
pub(crate) fn place(depth: usize) -> usize {
    DEPTHS.iter().position(|&other| other == depth).expect("every layer that is read is listed")
}

/// One side's words, with their vectors if the encoder was run.
pub(crate) struct Encoded {
    lang: String,
    pub(crate) words: Vec<String>,
    word_of: Vec<usize>,
    /// The aligner's layers, with the sentences end to end.
    layers: Vec<Matrix>,
    pub(crate) sentences: Vec<(TokenRange, Sentence)>,
}

impl Encoded {
    /// For a side that brings all that the encoder would serve.
    pub(crate) fn without_vectors(side: &Side) -> Self {
        let (lang, words) = (language(side), spellings(side));
        Self { lang, words, word_of: Vec::new(), layers: Vec::new(), sentences: Vec::new() }
    }

    pub(crate) fn subwords(&self) -> Subwords<'_> {
        Subwords { lang: &self.lang, words: &self.words, word_of: &self.word_of, layers: &self.layers }
    }
}

/// The side as one sentence, as a corpus has it.
pub(crate) fn whole(side: &Side) -> Vec<TokenRange> {
    vec![TokenRange::new(0, side.tokens.len())]
}

/// The side's sentences. No cut falls inside a given predicate.
pub(crate) fn sentences(side: &Side) -> Vec<TokenRange> {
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
pub(crate) fn encode(
    encoder: &Encoder,
    sides: &[&Side],
    cut: fn(&Side) -> Vec<TokenRange>,
) -> Result<Vec<Encoded>, Error> {
    let spelt = sides.iter().map(|side| (language(side), spellings(side), cut(side)));
    let spelt: Vec<_> = spelt.collect();
    let inputs = spelt.iter().flat_map(|(_, words, ranges)| ranges.iter().map(|range| &words[range.indices()]));
    let mut encodings = encoder.encode(&inputs.collect::<Vec<_>>(), &DEPTHS)?.into_iter();

    let encoded = spelt.into_iter().map(|(lang, words, ranges)| {
        let (mut word_of, mut sentences) = (Vec::new(), Vec::new());
        let mut layers = birole_align::LAYERS.map(|_| Vec::new());
        for (range, encoding) in ranges.into_iter().zip(&mut encodings) {
            let read = birole_views::LAYERS.map(|depth| &encoding.layers[place(depth)]);
            sentences.push((range, Sentence::new(&lang, words[range.indices()].to_vec(), &encoding.word_of, &read)));
            word_of.extend(encoding.word_of.iter().map(|word| range.start + word));
            for (layer, depth) in layers.iter_mut().zip(birole_align::LAYERS) {
                layer.extend_from_slice(encoding.layers[place(depth)].data());
            }
        }
        let layers = layers.map(|values| Matrix::from_vec(word_of.len(), encoder.width(), values)).into();
        Encoded { lang, words, word_of, layers, sentences }
    });
    Ok(encoded.collect())
}
