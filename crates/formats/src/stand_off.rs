//! Labels without their text, one JSON object a line, for a treebank that is published by others.

use birole_record::{Argument, Frame, Pair, Record, Role, Side, TokenRange};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct StandOff {
    /// The sentence's id in the treebank.
    pub id: String,
    pub source: Labels,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Labels>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs: Option<Vec<Pair>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Labels {
    #[serde(skip_serializing_if = "Option::is_none")]
    lang: Option<String>,
    /// Each token's length in characters, which shows whether a treebank cuts the sentence in the same way.
    lengths: Vec<usize>,
    frames: Vec<BareFrame>,
}

#[derive(Serialize, Deserialize)]
struct BareFrame {
    predicate: TokenRange,
    #[serde(skip_serializing_if = "Option::is_none")]
    roleset: Option<String>,
    arguments: Vec<(Role, TokenRange)>,
}

impl From<&Record> for StandOff {
    fn from(record: &Record) -> Self {
        let (source, target) = ((&record.source).into(), record.target.as_ref().map(Labels::from));
        Self { id: record.id.clone(), source, target, pairs: record.pairs.clone() }
    }
}

impl From<&Side> for Labels {
    fn from(side: &Side) -> Self {
        let frames = side.frames.iter().map(|frame| BareFrame {
            predicate: frame.predicate.tokens,
            roleset: frame.roleset.clone(),
            arguments: frame.arguments.iter().map(|it| (it.role.clone(), it.span.tokens)).collect(),
        });
        Self { lang: side.lang.clone(), lengths: lengths(side), frames: frames.collect() }
    }
}

fn lengths(side: &Side) -> Vec<usize> {
    side.tokens.iter().map(|token| token.text.chars().count()).collect()
}

impl Labels {
    /// The treebank's sentence with these labels, if it has the tokens that they were made on.
    pub fn put_on(&self, sentence: &Side) -> Option<Side> {
        let mut side = (lengths(sentence) == self.lengths).then(|| sentence.clone())?;
        side.lang.clone_from(&self.lang);
        // The treebank's own tags are dropped: with them, training would assume that every adjective predicate is
        // labelled.
        side.tokens.iter_mut().for_each(|token| token.xpos = None);
        for BareFrame { predicate, roleset, arguments } in &self.frames {
            let mut frame = Frame::new(sentence.span(*predicate)?);
            let arguments = arguments.iter().map(|(role, at)| Some(Argument::new(role.clone(), sentence.span(*at)?)));
            (frame.roleset, frame.arguments) = (roleset.clone(), arguments.collect::<Option<_>>()?);
            side.frames.push(frame);
        }
        Some(side)
    }
}
