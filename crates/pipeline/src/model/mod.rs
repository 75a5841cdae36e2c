//! A model: everything that is trained, as a set of files. One is built into the library.

pub mod file;
mod manifest;
mod rescorers;
mod source;
mod tuned;

use std::path::Path;

use birole_align::WordAligner;
use birole_decode::RoleFrequencies;
use birole_encoder::{Adapters, Description, Encoder, Fetching};
use birole_learn::Precision;
use birole_syntax::Parser;
use birole_tokens::Tokenizer;
use birole_views::{SpanLabeller, TreeLabellers};
pub use manifest::Manifest;
pub use rescorers::{Rescorers, RescorersByEnsemble};
pub use source::Source;
use source::{ADAPTERS, LINKS, MANIFEST, PARSER, SPAN, TOKENS, TREES};
pub use tuned::{Setting, Tuned};

use crate::{Error, Event, Monitor};

/// The parts that only the tree views need. They are half of a model's size.
#[derive(Clone)]
pub struct Syntax {
    /// The tagger and parser.
    pub parser: Parser,
    /// The `maxent` and `winnow` views.
    pub trees: TreeLabellers,
    /// How common each role is, for Koomen's phantom candidates.
    pub frequencies: RoleFrequencies,
}

/// All that proposes candidates.
#[derive(Clone)]
pub struct Labellers {
    /// The neural view, with the frame lexicon.
    pub span: SpanLabeller,
    /// None if the model was opened without it.
    pub syntax: Option<Syntax>,
}

impl Labellers {
    /// # Panics
    /// If the model was opened without its syntax.
    pub fn syntax(&self) -> &Syntax {
        self.syntax.as_ref().expect("a model is opened with its syntax for any job that reads trees")
    }
}

/// A loaded model.
#[derive(Clone)]
pub struct Model {
    /// Its encoder's description and the decoder's weights.
    pub manifest: Manifest,
    /// Cuts raw text into words.
    pub tokenizer: Tokenizer,
    /// What training changed in the encoder.
    pub adapters: Adapters,
    /// The views.
    pub labellers: Labellers,
    /// Links words by the encoder's vectors.
    pub aligner: WordAligner,
    /// The link models and rescorers.
    pub rescorers: RescorersByEnsemble,
    /// A checksum of the files that it was opened from.
    pub checksum: u32,
}

impl Model {
    /// Loads all parts of the model that [`Source::named`] finds.
    pub fn open(folder: Option<&Path>) -> Result<Self, Error> {
        Self::load(Source::named(folder), true)
    }

    /// Loads a model, and its parser and tree views only `with_syntax`.
    pub fn load(source: Source<'_>, with_syntax: bool) -> Result<Self, Error> {
        let manifest = source.parse(MANIFEST, Manifest::parse)?;
        let syntax = || {
            let (parser, (trees, frequencies)) =
                (source.parse(PARSER, file::unwrap)?, source.parse(TREES, file::unwrap)?);
            Ok::<_, Error>(Syntax { parser, trees, frequencies })
        };
        let (span, syntax) = rayon::join(|| source.parse(SPAN, file::unwrap), || with_syntax.then(syntax).transpose());
        let labellers = Labellers { span: span?, syntax: syntax? };
        let (aligner, rescorers): (WordAligner, _) = source.parse(LINKS, file::unwrap_links)?;
        if aligner.layers() != manifest.pretrained.link_layers.len() {
            return Err(Error::model(
                &source.path(MANIFEST),
                "its `link_layers` are not those that it was trained with",
            ));
        }
        let (tokenizer, adapters) =
            (source.parse(TOKENS, file::unwrap_tokenizer)?, source.parse(ADAPTERS, file::unwrap)?);
        Ok(Self { manifest, tokenizer, adapters, labellers, aligner, rescorers, checksum: source.checksum()? })
    }

    /// The encoder in `folder`, or the model hub's, as this model tuned it. It must be the one that it was trained on.
    pub fn open_encoder(
        &self,
        folder: Option<&Path>,
        precision: Precision,
        monitor: &Monitor,
    ) -> Result<Encoder, Error> {
        let pretrained = &self.manifest.pretrained;
        let encoder = open_encoder(folder, pretrained, &self.adapters, precision, monitor)?;
        self.manifest.check(&encoder)?;
        if encoder.width() * pretrained.label_layers.len() != self.labellers.span.input_width() {
            return Err(Error::model(MANIFEST.as_ref(), "its `label_layers` are not those that it was trained with"));
        }
        Ok(encoder)
    }

    /// Writes all its files, in the current format. It must have been opened with its syntax.
    pub fn save(&self, folder: &Path) -> Result<(), Error> {
        let Syntax { parser, trees, frequencies } = self.labellers.syntax();
        let parts = [
            (TOKENS, file::wrap(&self.tokenizer)),
            (ADAPTERS, file::wrap(&self.adapters)),
            (SPAN, file::wrap(&self.labellers.span)),
            (PARSER, file::wrap(parser)),
            (TREES, file::wrap(&(trees, frequencies))),
            (LINKS, file::wrap(&(&self.aligner, &self.rescorers))),
            (MANIFEST, self.manifest.to_json().into_bytes()),
        ];
        parts.iter().try_for_each(|(name, bytes)| file::replace(&folder.join(name), bytes))
    }
}

/// The encoder in `folder`, or else the one that `description` names on the model hub, with `adapters` merged in.
pub fn open_encoder(
    folder: Option<&Path>,
    description: &Description,
    adapters: &Adapters,
    precision: Precision,
    monitor: &Monitor,
) -> Result<Encoder, Error> {
    let report = |fetching: Fetching<'_>| match fetching {
        Fetching::Waiting => monitor.note("Waiting for another run to fetch the encoder"),
        Fetching::Downloading { file, done, total } => {
            monitor.send(Event::Download { file: &format!("{file} of {}", description.repository), done, total });
        }
    };
    let folder = folder.map_or_else(|| birole_encoder::fetch(description, &report), |folder| Ok(folder.into()))?;
    Ok(Encoder::open(&folder, description, adapters, precision)?)
}

/// Loads one of a model's files. All but the manifest get a sound header first, or the checksum would stop them there.
#[cfg(feature = "fuzzing")]
pub fn load_part(part: u8, body: &[u8]) -> bool {
    let bytes = file::with_header(body);
    match part % 7 {
        0 => Manifest::parse(body).is_ok(),
        1 => file::unwrap::<Tokenizer>(&bytes).is_ok(),
        2 => file::unwrap::<Adapters>(&bytes).is_ok(),
        3 => file::unwrap::<SpanLabeller>(&bytes).is_ok(),
        4 => file::unwrap::<Parser>(&bytes).is_ok(),
        5 => file::unwrap::<(TreeLabellers, RoleFrequencies)>(&bytes).is_ok(),
        _ => file::unwrap::<(WordAligner, RescorersByEnsemble)>(&bytes).is_ok(),
    }
}
