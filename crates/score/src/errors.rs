//! Sorts an output's mistakes into kinds, and measures what its candidates and its scores are worth.

use std::{collections::BTreeMap, ops::AddAssign};

use birole_record::{Record, Role, Span};

use crate::{
    Calibration, Counts, Scorer,
    arguments::{VERB, arguments},
    matching::{Extent, Matching, Measured},
    scorer::pieces,
};

/// Why an argument is wrong or missing. A mistake is of the first kind that fits it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A gold argument starts or ends inside one of the system's tokens.
    Tokens,
    /// Its predicate was not found.
    MissedPredicate,
    /// Its predicate is none.
    FalsePredicate,
    /// The span is right and the role wrong.
    Role,
    /// The role is right, and the span only overlaps the gold's.
    Boundary,
    /// Any other gold argument that is missing.
    MissedArgument,
    /// Any other argument that the gold lacks.
    FalseArgument,
}

impl Kind {
    /// In the order of the pipeline's stages.
    pub const ALL: [Self; 7] = [
        Self::Tokens,
        Self::MissedPredicate,
        Self::FalsePredicate,
        Self::Role,
        Self::Boundary,
        Self::MissedArgument,
        Self::FalseArgument,
    ];
}

/// An argument as people read it.
#[derive(Clone, Debug, PartialEq)]
pub struct Quote {
    /// The role that it is scored under.
    pub role: String,
    /// Its words, with `…` between pieces.
    pub text: String,
}

/// A gold argument that is missing, a system argument that is wrong, or one standing for the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// Its kind.
    pub kind: Kind,
    /// The id of its gold record.
    pub record: String,
    /// The predicate's words.
    pub predicate: String,
    /// What should be there.
    pub gold: Option<Quote>,
    /// What is there.
    pub system: Option<Quote>,
}

/// The mistakes on one side of a record, or of many.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// In the order of the records.
    pub mistakes: Vec<Mistake>,
    /// How many arguments are right, for each role.
    pub right: BTreeMap<String, usize>,
    /// The counts of choosing just the right ones among the candidates and the arguments.
    pub oracle: Counts,
    /// How often the arguments that have a score are right, each piece by itself.
    pub calibration: Calibration,
}

impl Diagnosis {
    /// The F1 gained by mending each kind of mistake, after those before it in [`Kind::ALL`]. The gains end at 100.
    pub fn losses(&self) -> [f64; Kind::ALL.len()] {
        let f1 = |mended: &[Kind]| {
            let mut counts = Counts { correct: self.right.values().sum(), ..Counts::default() };
            for Mistake { kind, gold, system, .. } in &self.mistakes {
                let (gold, system) = (usize::from(gold.is_some()), usize::from(system.is_some()));
                counts += if mended.contains(kind) {
                    Counts { correct: gold, excess: 0, missed: 0 }
                } else {
                    Counts { correct: 0, excess: system, missed: gold }
                };
            }
            counts.f1()
        };
        std::array::from_fn(|nth| f1(&Kind::ALL[..=nth]) - f1(&Kind::ALL[..nth]))
    }
}

impl AddAssign for Diagnosis {
    fn add_assign(&mut self, other: Self) {
        self.mistakes.extend(other.mistakes);
        other.right.into_iter().for_each(|(role, count)| *self.right.entry(role).or_default() += count);
        self.oracle += other.oracle;
        self.calibration += other.calibration;
    }
}

/// An argument with all its pieces.
struct Found {
    quote: Quote,
    extents: Vec<Extent>,
}

impl Found {
    fn overlaps(&self, other: &Self) -> bool {
        self.extents.iter().any(|a| other.extents.iter().any(|b| a.0 < b.1 && b.0 < a.1))
    }
}

/// A props file has no words, so there its tokens' range stands in.
fn words(Span { text, tokens, .. }: &Span) -> String {
    if text.is_empty() { format!("tokens {:?}", tokens.indices()) } else { text.clone() }
}

impl Scorer {
    /// For each of the gold's sides, the mistakes behind [`Scorer::score`].
    pub fn diagnose(&self, gold: &Record, system: &Record) -> Vec<Diagnosis> {
        let blank = Default::default();
        let matchings = self.matchings(gold, system, &blank);
        let sides = matchings.iter().enumerate().map(|(side, matching)| {
            let golden = self.chosen(gold, system, side, matching).into_iter();
            let frames = golden.map(|frame| (Some(frame), matching.system_of[frame]));
            let false_frames = self.false_frames(system, side, matching).filter(|_| self.end_to_end);
            let mut diagnosis = Diagnosis::default();
            for frames in frames.chain(false_frames.map(|frame| (None, Some(frame)))) {
                diagnosis += self.diagnose_frame(&gold.id, matching, frames);
            }
            diagnosis
        });
        sides.collect()
    }

    fn diagnose_frame(&self, id: &str, matching: &Matching, frames: (Option<usize>, Option<usize>)) -> Diagnosis {
        let (mut missing, mut wrong) = (self.found(&matching.gold, frames.0), self.found(&matching.system, frames.1));
        let mut diagnosis = Diagnosis { calibration: self.calibration(matching, frames), ..Diagnosis::default() };
        let offered = self.offered(&matching.system, frames.1);
        let reached = missing.iter().filter(|it| it.extents.iter().all(|&at| offered.contains(&(&it.quote.role, at))));
        let reached = reached.count();
        diagnosis.oracle = Counts::from_totals(reached, missing.len(), reached);

        let mut take = |fits: &dyn Fn(&Found) -> bool| wrong.iter().position(fits).map(|at| wrong.remove(at).quote);
        missing.retain(|gold| {
            let hit = take(&|it| it.extents == gold.extents && it.quote.role == gold.quote.role);
            hit.map(|quote| *diagnosis.right.entry(quote.role).or_default() += 1).is_none()
        });
        let tokens = matching.system.tokens();
        let splits_token = |edge| tokens.iter().any(|&(start, end)| start < edge && edge < end);
        let mut mistakes = Vec::new();
        for kind in Kind::ALL {
            missing.retain(|gold| {
                let near = |it: &Found| it.overlaps(gold) && it.quote.role == gold.quote.role;
                let cut = gold.extents.iter().any(|&(start, end)| splits_token(start) || splits_token(end));
                let stand_in = match kind {
                    Kind::Tokens if cut => Some(take(&near)),
                    Kind::MissedPredicate if frames.1.is_none() => Some(None),
                    Kind::Role => take(&|it| it.extents == gold.extents).map(Some),
                    Kind::Boundary => take(&near).map(Some),
                    Kind::MissedArgument => Some(None),
                    _ => None,
                };
                stand_in.map(|system| mistakes.push((kind, Some(gold.quote.clone()), system))).is_none()
            });
        }
        let kind = if frames.0.is_some() { Kind::FalseArgument } else { Kind::FalsePredicate };
        mistakes.extend(wrong.into_iter().map(|it| (kind, None, Some(it.quote))));

        let text = |measured: &Measured, frame: Option<usize>| Some(words(&measured.side.frames[frame?].predicate));
        let predicate = text(&matching.gold, frames.0).or(text(&matching.system, frames.1)).unwrap_or_default();
        diagnosis.mistakes.extend(mistakes.into_iter().map(|(kind, gold, system)| Mistake {
            kind,
            record: id.into(),
            predicate: predicate.clone(),
            gold,
            system,
        }));
        diagnosis
    }

    /// The role that an argument's piece is scored under.
    fn scored<'a>(&self, role: &'a Role) -> Option<&'a str> {
        self.name(role.as_str().strip_prefix("C-").unwrap_or(role.as_str())).filter(|&name| name != VERB)
    }

    fn found(&self, measured: &Measured, frame: Option<usize>) -> Vec<Found> {
        let Some(frame) = frame else { return Vec::new() };
        let (pieces, given) = (pieces(measured, frame), &measured.side.frames[frame].arguments);
        let text = |extent: &Extent| given.iter().find(|it| measured.extent(&it.span) == *extent);
        let found = arguments(&pieces, |role| self.name(role).filter(|&name| name != VERB)).map(|whole| {
            let text = Vec::from_iter(whole.pieces().filter_map(text).map(|it| words(&it.span))).join(" … ");
            Found { quote: Quote { role: whole.name.into(), text }, extents: whole.pieces().copied().collect() }
        });
        found.collect()
    }

    fn offered<'a>(&self, measured: &Measured<'a>, frame: Option<usize>) -> Vec<(&'a str, Extent)> {
        let Some(frame) = frame.map(|frame| &measured.side.frames[frame]) else { return Vec::new() };
        let chosen = frame.arguments.iter().map(|it| (&it.role, it.span.tokens));
        let all = chosen.chain(frame.candidates.iter().map(|it| (&it.role, it.tokens)));
        all.filter_map(|(role, tokens)| Some((self.scored(role)?, measured.extent(&measured.side.span(tokens)?))))
            .collect()
    }

    fn calibration(
        &self,
        Matching { gold, system, .. }: &Matching,
        frames: (Option<usize>, Option<usize>),
    ) -> Calibration {
        let right = frames.0.map(|frame| pieces(gold, frame)).unwrap_or_default();
        let given = frames.1.into_iter().flat_map(|frame| &system.side.frames[frame].arguments);
        let judged = given.filter_map(|argument| {
            let (name, extent) = (self.scored(&argument.role)?, system.extent(&argument.span));
            Some((argument.score?, right.iter().any(|(role, at)| *at == extent && self.scored(role) == Some(name))))
        });
        judged.collect()
    }
}
