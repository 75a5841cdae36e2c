//! `model.json`: the part of a model that people may want to read.

use birole_encoder::{Description, Encoder};
use birole_record::{Language, Record};
use serde::{Deserialize, Serialize};

use super::{file, source::ENCODER, tuned::Tuned};
use crate::{Error, stages::language_code};

/// What a model says of itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    /// The encoder that the model was trained on.
    #[serde(default = "format_1_encoder")]
    pub pretrained: Description,
    /// The checksum of that encoder's weights.
    encoder: u32,
    /// Whether the model holds a tuned copy of that encoder, cut down to Chinese and English. It then has no parser.
    #[serde(default)]
    pub holds_encoder: bool,
    /// Whether it has a judge of translations.
    #[serde(default)]
    pub(super) has_judge: bool,
    /// The source and target language of the link model and of the tuned weights.
    pub langs: [String; 2],
    /// The decoder's weights.
    pub weights: Tuned,
}

/// A manifest of format 1 does not say which encoder it has, since all had this one.
fn format_1_encoder() -> Description {
    serde_json::from_str(include_str!("format-1-encoder.json")).expect("the file is a description")
}

impl Manifest {
    /// A manifest with no tuned weights yet.
    pub fn new(encoder: &Encoder, langs: [String; 2]) -> Self {
        let (pretrained, holds_encoder) = (encoder.description().clone(), encoder.folder().is_none());
        let weights = Tuned::default();
        Self {
            format: file::FORMAT,
            pretrained,
            encoder: encoder.checksum(),
            holds_encoder,
            has_judge: false,
            langs,
            weights,
        }
    }

    /// Refuses any encoder but the one that the model was trained on.
    pub fn check(&self, encoder: &Encoder) -> Result<(), Error> {
        let (found, expected) = (encoder.checksum(), self.encoder);
        if found == expected {
            Ok(())
        } else {
            Err(Error::WrongEncoder { folder: encoder.folder().unwrap_or(ENCODER.as_ref()).into(), found, expected })
        }
    }

    pub(super) fn parse(bytes: &[u8]) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let damaged = |error| format!("the file is damaged ({error})");
        file::check_format(serde_json::from_slice::<Version>(bytes).map_err(damaged)?.format)?;
        let manifest: Self = serde_json::from_slice(bytes).map_err(damaged)?;
        manifest.pretrained.check()?;
        Ok(manifest)
    }

    /// The file's text, in the current format.
    pub(super) fn to_json(&self, has_judge: bool) -> String {
        let current = Self { format: file::FORMAT, has_judge, ..self.clone() };
        serde_json::to_string_pretty(&current).expect("the manifest is plain data") + "\n"
    }

    /// Whether text in `lang`, on its own, takes the source's weights rather than the target's.
    pub fn is_source(&self, lang: Language) -> bool {
        (lang == Language::Chinese) == (Language::from_tag(&self.langs[0]) == Language::Chinese)
    }

    /// Whether the record's languages stand the other way round from the model's.
    pub fn reverses(&self, record: &Record) -> bool {
        let (source, Some(target)) = (language_code(&record.source), record.target.as_ref().map(language_code)) else {
            return false;
        };
        source != target && (source == self.langs[1] || target == self.langs[0])
    }
}
