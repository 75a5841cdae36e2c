//! Whether a translation says what its source does.
//!
//! *Exact* checks compare what can be compared exactly, such as placeholders and quantities. *Clues* are what the frames
//! and links show. A learnt *judge* weighs those with the encoder's vectors, and the frames then name what it finds.

mod clues;
mod exact;
mod judge;
mod marks;
mod messages;
mod naming;
mod pair;
mod quantities;
mod reading;
mod score;
mod words;

use birole_encoder::Encoder;
use birole_pipeline::{Error, PairAnalysis, stages::rounded};
use birole_record::{Check, Finding, FindingKind::*, Record, Severity, Term, TokenRange};

pub use self::{
    clues::rivals,
    judge::{Answer, Evidence, Judge, Thresholds},
    marks::{Mark, Marks},
    reading::Reading,
    words::{NEGATIVE_PREFIXES, is_content, is_negation},
};
use self::{exact::Glossary, pair::Pair};

/// Checks translations.
pub struct Checker {
    judge: Option<Judge>,
    glossary: Glossary,
}

impl Checker {
    /// Without a judge, the clues themselves are findings.
    pub fn new(judge: Option<Judge>, glossary: &[[Term; 2]]) -> Self {
        Self { judge, glossary: Glossary::new(glossary) }
    }

    /// Checks a pair whose sides were labelled separately.
    pub fn check(&self, record: &Record, analysis: &PairAnalysis<'_>, encoder: &Encoder) -> Result<Check, Error> {
        Ok(match Reading::new(record, analysis, encoder)? {
            Some(reading) => self.check_reading(record, &reading).0,
            None => with_an_empty_side(record),
        })
    }

    /// The same from the record's `reading`. With it comes the judge's probability that there is a major error.
    pub fn check_reading(&self, record: &Record, reading: &Reading) -> (Check, Option<f32>) {
        let pair = Pair::new(record, reading);
        let (mut exact, clues) = (exact::compare(&pair), clues::all(&pair));
        let verdict = self.judge.as_ref().map(|judge| (judge, judge.weigh(&Evidence::of(&pair, &exact, &clues))));
        exact.findings.extend(self.glossary.findings(&pair));
        let mut findings = match &verdict {
            Some((judge, verdict)) => naming::judged(&pair, exact, clues, verdict, &judge.thresholds),
            None => naming::unjudged(exact, clues),
        };
        findings.iter_mut().for_each(|finding| messages::explain(&pair, finding));

        let mut check = Check::default();
        check.score = score::score(&pair, verdict.as_ref().map(|(_, verdict)| verdict.soundness), &findings);
        (check.similarity, check.findings) = (rounded(reading.similarity), findings);
        (check, verdict.map(|(_, verdict)| verdict.major))
    }
}

/// The score is 0, and the other side is all dropped or all added.
fn with_an_empty_side(record: &Record) -> Check {
    let mut check = Check::default();
    let mut sides = record.sides().map(|side| pair::excerpt(side, TokenRange::new(0, side.tokens.len())));
    let excerpts = [(); 2].map(|()| sides.next().unwrap_or_default());
    let (kind, message) = match excerpts.each_ref().map(|it| it.text.is_empty()) {
        [false, true] => (PredicateDropped, "the translation is empty"),
        [true, false] => (PredicateAdded, "the source is empty"),
        _ => return check,
    };
    let mut finding = Finding::new(kind, Severity::Serious, excerpts);
    (finding.probability, finding.message) = (Some(1.0), Some(message.into()));
    check.findings.push(finding);
    check
}
