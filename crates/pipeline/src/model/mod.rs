//! A model: everything that is trained, as a set of files. Two are built into the library.

pub mod file;
mod manifest;
mod rescorers;
mod source;
mod tuned;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use birole_align::WordAligner;
use birole_decode::RoleFrequencies;
use birole_encoder::{Adapters, Bundle, Description, Encoder, Fetching};
use birole_learn::{Learner, Precision};
use birole_syntax::Parser;
use birole_tokens::Tokenizer;
use birole_views::{SpanLabeller, TreeLabellers};
pub use manifest::Manifest;
pub use rescorers::{Rescorers, RescorersByEnsemble};
use serde::de::DeserializeOwned;
pub use source::Source;
use source::{ADAPTERS, ENCODER, JUDGE, LINKS, MANIFEST, PARSER, SPAN, TOKENS, TREES};
pub use tuned::{Setting, Tuned};

use crate::{Error, Event, InvalidOption, Monitor};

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
    /// None if the model has none, or was opened without it.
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
    /// What training changed in an encoder that the model does not hold.
    pub adapters: Adapters,
    /// The encoder, if the model holds it.
    pub bundle: Option<Arc<Bundle<'static>>>,
    /// The views.
    pub labellers: Labellers,
    /// Links words by the encoder's vectors.
    pub aligner: WordAligner,
    /// The link models and rescorers.
    pub rescorers: RescorersByEnsemble,
    /// The file of its judge of translations, if it has one. Only checking opens it.
    pub judge: Option<Vec<u8>>,
    /// A checksum of the files that it was opened from.
    pub checksum: u32,
}

impl Model {
    /// Loads all parts of the model that [`Source::named`] finds.
    pub fn open(folder: Option<&Path>) -> Result<Self, Error> {
        Self::load(Source::named(folder), true)
    }

    /// Loads a model, and any parser and tree views that it has only `with_syntax`.
    pub fn load(source: Source<'_>, with_syntax: bool) -> Result<Self, Error> {
        let manifest = source.parse(MANIFEST, Manifest::parse)?;
        let holds_encoder = manifest.holds_encoder;
        let syntax = || {
            let (parser, (trees, frequencies)) = (source.open(PARSER)?, source.open(TREES)?);
            Ok::<_, Error>(Syntax { parser, trees, frequencies })
        };
        let rest = || {
            let tokenizer = source.parse(TOKENS, file::unwrap_tokenizer)?;
            Ok::<_, Error>(if holds_encoder {
                (tokenizer, Adapters::default(), Some(Arc::new(source.bundle()?)), None)
            } else {
                (tokenizer, source.open(ADAPTERS)?, None, with_syntax.then(syntax).transpose()?)
            })
        };
        let (span, rest) = rayon::join(|| source.open(SPAN), rest);
        let (span, (tokenizer, adapters, bundle, syntax)) = (span?, rest?);
        let (aligner, rescorers): (WordAligner, _) = source.parse(LINKS, file::unwrap_links)?;
        let unlike = |what| Error::model(&source.path(MANIFEST), format!("its {what} that it was trained with"));
        if aligner.layers() != manifest.pretrained.link_layers.len() {
            return Err(unlike("`link_layers` are not those"));
        } else if bundle.as_ref().is_some_and(|bundle| !bundle.fits(&manifest.pretrained)) {
            return Err(unlike("encoder is not the one"));
        }
        let judge =
            manifest.has_judge.then(|| source.parse(JUDGE, |bytes| file::checked(bytes).map(|_| bytes.to_vec())));
        let (labellers, judge, checksum) =
            (Labellers { span, syntax }, judge.transpose()?, source.checksum(&manifest)?);
        Ok(Self { manifest, tokenizer, adapters, bundle, labellers, aligner, rescorers, judge, checksum })
    }

    /// Its judge of translations, as the crate that defines one reads it.
    pub fn open_judge<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        self.judge.as_deref().map(file::unwrap).transpose().map_err(|problem| Error::model(JUDGE.as_ref(), problem))
    }

    /// Has the `span` view of a model that holds its encoder multiply in these numbers, as the encoder does. Any other
    /// is small beside its encoder, and keeps to 32 bits.
    pub fn set_precision(&mut self, precision: Precision) {
        if self.bundle.is_some() {
            self.labellers.span.params_mut().set_precision(precision);
        }
    }

    /// Refuses what only a model with a pretrained encoder has: a folder for that, and the parser and tree views if an
    /// option `needs_syntax`.
    pub fn check_able(&self, encoder: Option<&Path>, needs_syntax: Option<&'static str>) -> Result<(), InvalidOption> {
        if self.bundle.is_none() {
            Ok(())
        } else if let Some(option) = needs_syntax {
            Err(InvalidOption::new(option, "a small model has no parser and no tree views; use `model=base`"))
        } else if encoder.is_some() {
            Err(InvalidOption::new(
                "encoder",
                "a small model holds its own encoder; leave this out, or use `model=base`",
            ))
        } else {
            Ok(())
        }
    }

    /// The encoder that it holds, or else the one in `folder` or on the model hub, with its adapters merged in.
    pub fn open_any_encoder(
        &self,
        folder: Option<&Path>,
        precision: Precision,
        monitor: &Monitor,
    ) -> Result<Encoder, Error> {
        let description = &self.manifest.pretrained;
        Ok(match &self.bundle {
            Some(bundle) => Encoder::from_bundle(bundle.clone(), description, precision),
            None => {
                Encoder::open(&encoder_folder(folder, description, monitor)?, description, &self.adapters, precision)?
            }
        })
    }

    /// The same, but it must be the one that the model was trained on.
    pub fn open_encoder(
        &self,
        folder: Option<&Path>,
        precision: Precision,
        monitor: &Monitor,
    ) -> Result<Encoder, Error> {
        let encoder = self.open_any_encoder(folder, precision, monitor)?;
        self.manifest.check(&encoder)?;
        if encoder.width() * self.manifest.pretrained.label_layers.len() != self.labellers.span.input_width() {
            return Err(Error::model(MANIFEST.as_ref(), "its `label_layers` are not those that it was trained with"));
        }
        Ok(encoder)
    }

    /// Writes all its files, in the current format. It must have been opened with any syntax that it has.
    pub fn save(&self, folder: &Path) -> Result<(), Error> {
        let mut parts = match self.bundle.as_deref() {
            Some(bundle) => vec![(ENCODER, file::wrap(bundle))],
            None => {
                let Syntax { parser, trees, frequencies } = self.labellers.syntax();
                let trees = file::wrap(&(trees, frequencies));
                vec![(ADAPTERS, file::wrap(&self.adapters)), (PARSER, file::wrap(parser)), (TREES, trees)]
            }
        };
        parts.extend(self.judge.clone().map(|bytes| (JUDGE, bytes)));
        parts.extend([
            (TOKENS, file::wrap(&self.tokenizer)),
            (SPAN, file::wrap(&self.labellers.span)),
            (LINKS, file::wrap(&(&self.aligner, &self.rescorers))),
            (MANIFEST, self.manifest.to_json(self.judge.is_some()).into_bytes()),
        ]);
        parts.iter().try_for_each(|(name, bytes)| file::replace(&folder.join(name), bytes))
    }
}

/// `folder`, or else that of the encoder that `description` names, fetched from the model hub if need be.
pub fn encoder_folder(folder: Option<&Path>, description: &Description, monitor: &Monitor) -> Result<PathBuf, Error> {
    let report = |fetching: Fetching<'_>| match fetching {
        Fetching::Waiting => monitor.note("Waiting for another run to fetch the encoder"),
        Fetching::Downloading { file, done, total } => {
            monitor.send(Event::Download { file: &format!("{file} of {}", description.repository), done, total });
        }
    };
    Ok(folder.map_or_else(|| birole_encoder::fetch(description, &report), |folder| Ok(folder.into()))?)
}

/// Loads one of a model's files. All but the manifest get a sound header first, or the checksum would stop them there.
#[cfg(feature = "fuzzing")]
pub fn load_part(part: u8, body: &[u8]) -> bool {
    let bytes = file::with_header(body);
    match part % 8 {
        0 => Manifest::parse(body).is_ok(),
        1 => file::unwrap::<Tokenizer>(&bytes).is_ok(),
        2 => file::unwrap::<Adapters>(&bytes).is_ok(),
        3 => file::unwrap::<SpanLabeller>(&bytes).is_ok(),
        4 => file::unwrap::<Parser>(&bytes).is_ok(),
        5 => file::unwrap::<(TreeLabellers, RoleFrequencies)>(&bytes).is_ok(),
        6 => file::unwrap::<(WordAligner, RescorersByEnsemble)>(&bytes).is_ok(),
        _ => file::unwrap::<Bundle<'_>>(&bytes).is_ok(),
    }
}
