//! A model: everything that is trained, as a folder of files. One is built into the library.

pub(crate) mod file;
mod judge;
mod tuned;

use std::{borrow::Cow, path::Path};

use birole_align::WordAligner;
use birole_decode::RoleFrequencies;
use birole_encoder::{Adapters, Encoder};
use birole_record::Record;
use birole_syntax::Parser;
use birole_tokens::Tokenizer;
use birole_views::{SpanLabeller, TreeLabellers};
pub(crate) use judge::{Judge, Judges};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
pub(crate) use tuned::{Setting, Tuned};

use crate::{Error, Precision, pipeline::language};

/// A file's name, and its bytes in the built-in model. Each is a `static`, since every use of a `const` could copy them.
struct Part(&'static str, &'static [u8]);

static MANIFEST: Part = Part("model.json", include_bytes!("../../model/model.json"));
static TOKENS: Part = Part("tokens.bin", include_bytes!("../../model/tokens.bin"));
static ADAPTERS: Part = Part("adapters.bin", include_bytes!("../../model/adapters.bin"));
static SPAN: Part = Part("span.bin", include_bytes!("../../model/span.bin"));
static PARSER: Part = Part("parser.bin", include_bytes!("../../model/parser.bin"));
static TREES: Part = Part("trees.bin", include_bytes!("../../model/trees.bin"));
static LINKS: Part = Part("links.bin", include_bytes!("../../model/links.bin"));

impl Part {
    fn read<T>(&self, folder: Option<&Path>, parse: impl Fn(&[u8]) -> Result<T, String>) -> Result<T, Error> {
        let path = folder.unwrap_or(Path::new("<built-in model>")).join(self.0);
        let bytes = match folder {
            Some(_) => Cow::Owned(std::fs::read(&path).map_err(|error| Error::model(&path, error))?),
            None => Cow::Borrowed(self.1),
        };
        parse(&bytes).map_err(|problem| Error::model(&path, problem))
    }

    fn unwrap<T: DeserializeOwned>(&self, folder: Option<&Path>) -> Result<T, Error> {
        self.read(folder, file::unwrap)
    }
}

/// The part of a model that people may want to read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    /// The checksum of the encoder that the model was trained on.
    encoder: u32,
    /// The source and target language of the link model and of the tuned weights.
    pub(crate) langs: [String; 2],
    pub(crate) weights: Tuned,
}

impl Manifest {
    pub(crate) fn new(encoder: &Encoder, langs: [String; 2]) -> Self {
        Self { format: file::FORMAT, encoder: encoder.checksum(), langs, weights: Tuned::default() }
    }

    pub(crate) fn check(&self, encoder: &Encoder) -> Result<(), Error> {
        let (found, expected) = (encoder.checksum(), self.encoder);
        if found == expected {
            Ok(())
        } else {
            Err(Error::WrongEncoder { folder: encoder.folder().into(), found, expected })
        }
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let damaged = |error| format!("the file is damaged ({error})");
        file::check_format(serde_json::from_slice::<Version>(bytes).map_err(damaged)?.format)?;
        serde_json::from_slice(bytes).map_err(damaged)
    }

    /// Whether text in `lang`, on its own, takes the source's weights rather than the target's.
    pub(crate) fn is_source(&self, lang: &str) -> bool {
        (lang == "zh") == (self.langs[0] == "zh")
    }

    /// Whether the record's languages stand the other way round from the model's.
    pub(crate) fn reverses(&self, record: &Record) -> bool {
        let (source, Some(target)) = (language(&record.source), record.target.as_ref().map(language)) else {
            return false;
        };
        source != target && (source == self.langs[1] || target == self.langs[0])
    }
}

/// All that proposes candidates.
#[derive(Clone)]
pub(crate) struct Labellers {
    pub(crate) span: SpanLabeller,
    pub(crate) parser: Parser,
    pub(crate) trees: TreeLabellers,
    /// For Koomen's phantom candidates.
    pub(crate) frequencies: RoleFrequencies,
}

#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) manifest: Manifest,
    pub(crate) tokenizer: Tokenizer,
    pub(crate) adapters: Adapters,
    pub(crate) labellers: Labellers,
    pub(crate) aligner: WordAligner,
    pub(crate) judges: Judges,
}

impl Model {
    /// The model in `folder`, or the built-in one.
    pub(crate) fn open(folder: Option<&Path>) -> Result<Self, Error> {
        let folder = unless_built_in(folder);
        let manifest = MANIFEST.read(folder, Manifest::parse)?;
        let (networks, trees) =
            rayon::join(|| Ok::<_, Error>((SPAN.unwrap(folder)?, PARSER.unwrap(folder)?)), || TREES.unwrap(folder));
        let ((span, parser), (trees, frequencies), (aligner, judges)) = (networks?, trees?, LINKS.unwrap(folder)?);
        let labellers = Labellers { span, parser, trees, frequencies };
        let (tokenizer, adapters) = (TOKENS.read(folder, file::unwrap_tokenizer)?, ADAPTERS.unwrap(folder)?);
        Ok(Self { manifest, tokenizer, adapters, labellers, aligner, judges })
    }

    /// Sums up the manifest, and the checksums that the other files start with.
    pub(crate) fn checksum(folder: Option<&Path>) -> Result<u32, Error> {
        let (folder, mut checksum) = (unless_built_in(folder), crc32fast::Hasher::new());
        checksum.update(&MANIFEST.read(folder, |bytes| Ok(bytes.to_vec()))?);
        for part in [&TOKENS, &ADAPTERS, &SPAN, &PARSER, &TREES, &LINKS] {
            checksum.update(&part.read(folder, |bytes| Ok(Vec::from_iter(bytes.iter().copied().take(file::HEADER))))?);
        }
        Ok(checksum.finalize())
    }

    /// The encoder in `folder`, or the model hub's, as this model tuned it. It must be the one that it was trained on.
    pub(crate) fn open_encoder(&self, folder: Option<&Path>, precision: Precision) -> Result<Encoder, Error> {
        let encoder = open_encoder(folder, &self.adapters, precision)?;
        self.manifest.check(&encoder).map(|()| encoder)
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<(), Error> {
        let manifest = Manifest { format: file::FORMAT, ..self.manifest.clone() };
        let manifest = serde_json::to_string_pretty(&manifest).expect("the manifest is plain data") + "\n";
        let Labellers { span, parser, trees, frequencies } = &self.labellers;
        let parts = [
            (&TOKENS, file::wrap(&self.tokenizer)),
            (&ADAPTERS, file::wrap(&self.adapters)),
            (&SPAN, file::wrap(span)),
            (&PARSER, file::wrap(parser)),
            (&TREES, file::wrap(&(trees, frequencies))),
            (&LINKS, file::wrap(&(&self.aligner, &self.judges))),
            (&MANIFEST, manifest.into_bytes()),
        ];
        parts.iter().try_for_each(|(part, bytes)| file::replace(&folder.join(part.0), bytes))
    }
}

/// `base` names the built-in model, unless there is a folder of that name.
fn unless_built_in(folder: Option<&Path>) -> Option<&Path> {
    folder.filter(|folder| folder.as_os_str() != "base" || folder.is_dir())
}

/// The encoder in `folder`, or the model hub's.
pub(crate) fn open_encoder(folder: Option<&Path>, adapters: &Adapters, precision: Precision) -> Result<Encoder, Error> {
    let folder = folder.map_or_else(birole_encoder::fetch, |folder| Ok(folder.into()))?;
    Ok(Encoder::open(&folder, adapters, precision)?)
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
        _ => file::unwrap::<(WordAligner, Judges)>(&bytes).is_ok(),
    }
}
