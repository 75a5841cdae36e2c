//! What a user can choose about labelling.

use std::path::PathBuf;

use birole_align::Symmetry;
use birole_decode::{Constraints, Inference, Rules};
use birole_learn::Precision;
use birole_record::Term;
use birole_views::Predicates;

use crate::{Ensemble, InvalidOption, Monitor};

/// How to label. Start from the default and set the fields that should differ, or deserialise it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A trained model's folder, or the name of a built-in model: `base`, which is the default, or `small`.
    pub model: Option<PathBuf>,
    /// The encoder's folder, in place of the model hub's copy.
    pub encoder: Option<PathBuf>,
    /// The numbers that the encoder multiplies in.
    pub precision: Precision,
    /// The source's language, then the target's. A side with none here takes its record's, or else its script's.
    pub langs: Vec<String>,
    /// Words that are each one token wherever raw text has them. A token holds no white space.
    pub dictionary: Vec<String>,
    /// Terms and their agreed translations, for checking. A term that stands in several pairs may take any of theirs.
    pub glossary: Vec<[Term; 2]>,
    /// Whether to label exactly the predicates that the input gives.
    pub keep_predicates: bool,
    /// Which predicates to find otherwise.
    pub predicates: Predicates,
    /// The views and the aligner.
    pub mix: Ensemble,
    /// How the statistical aligner's two directions are joined.
    pub symmetry: Symmetry,
    /// Whether the source, and the target, is parsed where it comes without a tree.
    pub parse: [bool; 2],
    /// The constraints within a frame, in place of [`Ensemble::rules`].
    pub rules: Option<Rules>,
    /// How the two sides' arguments are chosen.
    pub inference: Inference,
    /// The constraints on argument links.
    pub constraints: Constraints,
    /// Arguments with a lower score are left out, with their links.
    pub min_score: f32,
    /// Whether frames keep all that the decoder was offered.
    pub candidates: bool,
    /// Whether sides keep the trees that the parser gave them, which it then does for any views.
    pub keep_trees: bool,
    /// The most characters in one side. Linking words takes time and memory in the product of the sides' lengths.
    pub max_chars: usize,
    /// A folder to write each joint program into, in lp_solve's format.
    pub dump_lp: Option<PathBuf>,
    /// What hears of the encoder's download.
    pub monitor: Monitor,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            model: None,
            encoder: None,
            precision: Precision::default(),
            langs: Vec::new(),
            dictionary: Vec::new(),
            glossary: Vec::new(),
            keep_predicates: false,
            predicates: Predicates::default(),
            mix: Ensemble::default(),
            symmetry: Symmetry::GrowDiagFinalAnd,
            parse: [true; 2],
            rules: None,
            inference: Inference::default(),
            constraints: Constraints::default(),
            min_score: 0.0,
            candidates: false,
            keep_trees: false,
            max_chars: 4096,
            dump_lp: None,
            monitor: Monitor::default(),
        }
    }
}

impl Options {
    /// Checks that each option is in its range, and that they suit each other.
    pub fn validate(&self) -> Result<(), InvalidOption> {
        let is_code = |tag: &String| {
            let code = tag.split(['-', '_']).next().unwrap_or_default();
            code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic())
        };
        if self.langs.len() > 2 || !self.langs.iter().all(is_code) {
            Err(InvalidOption::new("langs", "give one or two two-letter codes, as in zh,en"))
        } else if !(0.0..=1.0).contains(&self.min_score) {
            Err(InvalidOption::new("min_score", "give a number from 0 to 1"))
        } else if self.dump_lp.is_some() && self.inference == Inference::Separate {
            Err(InvalidOption::new("dump_lp", "separate inference has no joint program to write"))
        } else {
            self.mix.validate()
        }
    }

    /// Whether the parser or the tree views may run.
    pub fn needs_syntax(&self) -> bool {
        self.mix.reads_trees() || self.keep_trees
    }
}
