//! The bilingual valency lexicon: each Chinese predicate's English rolesets, and how their roles map.

mod mapping;
mod output;

use std::{cmp::Reverse, collections::BTreeMap};

use birole_record::{Frame, Language, Lexicon, Record, Role};
pub use mapping::Mapping;
use serde::Serialize;

use crate::{
    events::{EventFields, of_side},
    sentence::Sentence,
};

/// How many examples a row keeps, besides one of a divergence.
const EXAMPLES: usize = 3;
/// Joint inference may set a link that is less likely than not, which is no evidence.
const LIKELY: f32 = 0.5;

/// One Chinese predicate with one of its translations.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ValencyRow {
    /// The predicate's dictionary form, in simplified script.
    pub predicate: String,
    /// The English roleset, or the lemma where the labels have none.
    pub roleset: String,
    /// What that means.
    pub meaning: Option<String>,
    /// How often the two are paired.
    pub count: u64,
    /// How often the predicate occurs, paired or not.
    pub predicate_count: u64,
    /// Each Chinese role's commonest English one, as `ARG0→ARG1 ARG1→ARG2`.
    pub mapping: String,
    /// The greatest difference among those.
    pub kind: Mapping,
    /// How many of the pairs have a divergence.
    pub divergent: u64,
    /// All links of numbered roles, the commonest first.
    pub roles: Vec<RoleMapping>,
    /// The shortest sentences, and one with a divergence if there is one.
    pub examples: Vec<Example>,
}

/// How often a Chinese role is linked to an English one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoleMapping {
    /// The Chinese role.
    pub zh: String,
    /// The English role.
    pub en: String,
    /// What the frame file says of that.
    pub meaning: Option<String>,
    /// How the two compare.
    pub kind: Mapping,
    /// How often they are linked in that way.
    pub count: u64,
}

/// A sentence and its translation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// The record's id.
    pub id: String,
    /// The Chinese text.
    pub zh: String,
    /// The English text.
    pub en: String,
    /// The Chinese predicate's characters.
    pub zh_chars: [usize; 2],
    /// The English predicate's.
    pub en_chars: [usize; 2],
    /// The greatest difference among its links.
    pub kind: Mapping,
}

/// A lexicon that grows with each pair. Its memory grows with the vocabulary, and not with the corpus.
#[derive(Debug, Default)]
pub struct Valency {
    occurrences: BTreeMap<String, u64>,
    rows: BTreeMap<(String, String), ValencyRow>,
}

impl Valency {
    /// Adds a valid record, if it is a labelled pair of Chinese and English in either order.
    pub fn add(&mut self, record: &Record, lexicon: &Lexicon) {
        let sentences = Vec::from_iter(record.sides().map(Sentence::new));
        let find =
            |lang| sentences.iter().position(|sentence| sentence.lang == lang && !sentence.side.tokens.is_empty());
        let (Some(zh), Some(en)) = (find(Language::Chinese), find(Language::English)) else { return };
        let (chinese, events) = (&sentences[zh], of_side(&sentences[en], lexicon));
        chinese.side.frames.iter().for_each(|frame| *self.occurrences.entry(chinese.lemma(frame)).or_default() += 1);
        for pair in record.pairs.iter().flatten() {
            let ends = [pair.source, pair.target];
            let frames = [zh, en].map(|side| &sentences[side].side.frames[ends[side]]);
            let Some((_, event)) = events.iter().find(|(frames, _)| frames.contains(&ends[en])) else { continue };
            let links = pair.links.iter().filter(|link| link.score.is_none_or(|score| score >= LIKELY)).map(|link| {
                let ends = [link.source, link.target];
                [&frames[0].arguments[ends[zh]].role, &frames[1].arguments[ends[en]].role]
            });
            let is_of_valency = |roles: &[&Role; 2]| {
                roles.iter().any(|role| role.core().is_some())
                    && roles.iter().all(|role| role.as_str().starts_with("ARG") && !role.is_light_verbs_noun())
            };
            let example = Example {
                id: record.id.clone(),
                zh: chinese.side.text.clone(),
                en: event.sentence.clone(),
                zh_chars: frames[0].predicate.chars.into(),
                en_chars: [event.predicate_start, event.predicate_end],
                kind: Mapping::Same,
            };
            self.row(chinese.lemma(frames[0]), event, lexicon).add(
                &Vec::from_iter(links.filter(is_of_valency)),
                frames[1],
                lexicon,
                example,
            );
        }
    }

    /// Whether it has no row.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn row(&mut self, predicate: String, event: &EventFields, lexicon: &Lexicon) -> &mut ValencyRow {
        let roleset = event.roleset.clone().unwrap_or_else(|| event.lemma.clone());
        self.rows.entry((predicate.clone(), roleset.clone())).or_insert_with(|| ValencyRow {
            meaning: lexicon.get(&roleset).map(|it| it.meaning.clone()).filter(|it| !it.is_empty()),
            predicate,
            roleset,
            count: 0,
            predicate_count: 0,
            mapping: String::new(),
            kind: Mapping::Same,
            divergent: 0,
            roles: Vec::new(),
            examples: Vec::new(),
        })
    }

    /// The rows: the commonest predicate first, and within each its commonest translation.
    pub fn rows(self) -> Vec<ValencyRow> {
        let mut rows = Vec::from_iter(self.rows.into_values());
        for row in &mut rows {
            row.predicate_count = self.occurrences[&row.predicate];
            row.roles.sort_by_key(|it| (Reverse(it.count), it.zh.clone(), it.kind));
            // A role that is linked at most half as often as the commonest does not speak for all the pairs.
            let mut usual = BTreeMap::new();
            row.roles
                .iter()
                .filter(|it| 2 * it.count > row.roles[0].count)
                .for_each(|it| _ = usual.entry(&it.zh).or_insert(it));
            row.mapping = Vec::from_iter(usual.values().map(|it| format!("{}→{}", it.zh, it.en))).join(" ");
            row.kind = usual.values().map(|it| it.kind).max().unwrap_or(Mapping::Same);
        }
        rows.sort_by_key(|row| (Reverse(row.predicate_count), row.predicate.clone(), Reverse(row.count)));
        rows
    }
}

impl ValencyRow {
    fn add(&mut self, links: &[[&Role; 2]], english: &Frame, lexicon: &Lexicon, mut example: Example) {
        let roleset = english.roleset.as_deref().and_then(|id| lexicon.get(id));
        for ([zh, en], kind) in links.iter().zip(mapping::kinds(links, english, roleset)) {
            example.kind = example.kind.max(kind);
            match self.roles.iter_mut().find(|it| (&*it.zh, &*it.en, it.kind) == (zh.as_str(), en.as_str(), kind)) {
                Some(known) => known.count += 1,
                None => {
                    let role = roleset.and_then(|it| it.roles.iter().find(|role| Some(role.number) == en.number()));
                    self.roles.push(RoleMapping {
                        zh: zh.to_string(),
                        en: en.to_string(),
                        meaning: role.map(|it| it.meaning.clone()),
                        kind,
                        count: 1,
                    });
                }
            }
        }
        (self.count, self.divergent) =
            (self.count + 1, self.divergent + u64::from(example.kind == Mapping::Divergence));
        if self.examples.iter().all(|other| other.zh != example.zh) {
            self.examples.push(example);
        }
        self.examples.sort_by_key(|example| example.zh.len() + example.en.len());
        let (divergent, mut places) = (self.examples.iter().position(|it| it.kind == Mapping::Divergence), 0..);
        self.examples.retain(|_| places.next().is_some_and(|at| at < EXAMPLES || Some(at) == divergent));
    }
}
