//! The lines of an `.ann` file. A frame is an event, or a span from which relations lead to its arguments.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
    sync::Arc,
};

use birole_record::CharRange;

use crate::{
    Error, Place,
    read::text::split_lines,
    write::brat::{PARTNER, PREDICATE, ROLESET},
};

/// A span's pieces, of which there is at least one.
type Pieces = Rc<[CharRange]>;

pub(super) struct Event<'a> {
    pub id: &'a str,
    pub pieces: Pieces,
    pub roleset: Option<&'a str>,
    /// Each one's role, id and pieces.
    pub arguments: Vec<(&'a str, &'a str, Pieces)>,
}

impl Event<'_> {
    /// How many arguments its frame has.
    pub fn size(&self) -> usize {
        self.pieces.len() - 1 + self.arguments.iter().map(|(.., pieces)| pieces.len()).sum::<usize>()
    }
}

struct Line<'a> {
    id: &'a str,
    /// Its type, and then its arguments.
    words: Vec<&'a str>,
    /// What follows the second tab.
    text: &'a str,
    place: Place,
}

#[derive(Default)]
pub(super) struct Annotations<'a> {
    /// Each span's pieces, the text that the file gives for it, and its line.
    spans: Vec<(Pieces, &'a str, Place)>,
    pub events: Vec<Event<'a>>,
    /// For an event or an argument, those that translate it.
    pub partners: HashMap<&'a str, Vec<&'a str>>,
    /// How many spans are in no frame.
    pub unused: usize,
}

impl<'a> Annotations<'a> {
    pub fn parse(text: &'a str, file: &str) -> Result<Self, Error> {
        let (lines, mut this) = (lines(text, file.into())?, Self::default());
        let of_kind = |kind: char| lines.iter().filter(move |line| line.id.starts_with(kind));
        let (mut pieces, mut events, mut used) = (HashMap::<&str, Pieces>::new(), HashMap::new(), HashSet::new());
        for line in of_kind('T') {
            let found = ranges(&line.words[1..].join(" "))
                .ok_or_else(|| line.place.refusal("these are no offsets; write `T1<TAB>Type 0 4<TAB>text`"))?;
            this.spans.push((found.clone(), line.text, line.place.clone()));
            pieces.insert(line.id, found);
        }
        let end = |line: &Line<'a>, word: &'a str, pieces: &HashMap<&str, Pieces>| {
            let found = word.rsplit_once(':').and_then(|(role, id)| Some((role, id, pieces.get(id)?.clone())));
            found.ok_or_else(|| line.place.refusal(format!("{word:?} names no annotation of this file; write ROLE:T1")))
        };
        // An event that is another's argument stands for its trigger.
        for line in of_kind('E') {
            let (_, trigger, found) = end(line, line.words[0], &pieces)?;
            events.extend([line.id, trigger].map(|id| (id, this.events.len())));
            this.events.push(Event { id: line.id, pieces: found.clone(), roleset: None, arguments: Vec::new() });
            pieces.insert(line.id, found);
        }
        for line in of_kind('E') {
            let mut arguments =
                line.words[1..].iter().map(|word| end(line, word, &pieces)).collect::<Result<Vec<_>, _>>()?;
            // A repeated role is numbered from 2.
            let roles = HashSet::<&str>::from_iter(arguments.iter().map(|(role, ..)| *role));
            for (role, ..) in &mut arguments {
                *role = Some(role.trim_end_matches(|c: char| c.is_ascii_digit()))
                    .filter(|it| roles.contains(it))
                    .unwrap_or(role);
            }
            this.events[events[line.id]].arguments = arguments;
        }
        let mut event_of = |this: &mut Self, id: &'a str, pieces: Pieces| {
            *events.entry(id).or_insert_with(|| {
                this.events.push(Event { id, pieces, roleset: None, arguments: Vec::new() });
                this.events.len() - 1
            })
        };
        for line in of_kind('T').filter(|line| line.words[0] == PREDICATE) {
            event_of(&mut this, line.id, pieces[line.id].clone());
        }
        for line in of_kind('R') {
            let [kind, from, to] = line.words[..] else {
                return Err(line.place.refusal("a relation has two ends; write `R1<TAB>ROLE Arg1:T1 Arg2:T2`"));
            };
            let ((_, from, predicate), (_, to, argument)) = (end(line, from, &pieces)?, end(line, to, &pieces)?);
            if kind == PARTNER {
                this.partners.entry(from).or_default().push(to);
            } else {
                let event = event_of(&mut this, from, predicate);
                this.events[event].arguments.push((kind, to, argument));
            }
        }
        for line in of_kind('A') {
            if let [ROLESET, id, roleset] = line.words[..]
                && let Some(&event) = events.get(id)
            {
                this.events[event].roleset = Some(roleset);
            }
        }
        used.extend(
            this.events.iter().flat_map(|event| &event.arguments).map(|(_, id, _)| *id).chain(events.into_keys()),
        );
        this.unused = of_kind('T').filter(|line| !used.contains(line.id)).count();
        Ok(this)
    }

    /// Checks that each span's offsets hold the text that it gives.
    pub fn check(&self, text: &str) -> Result<(), Error> {
        let bytes = Vec::from_iter(text.char_indices().map(|(at, _)| at).chain([text.len()]));
        for (pieces, given, place) in &self.spans {
            let slices = pieces.iter().map(|piece| Some(&text[*bytes.get(piece.start)?..*bytes.get(piece.end)?]));
            let is_there = slices.collect::<Option<Vec<_>>>().is_some_and(|slices| {
                slices.iter().flat_map(|slice| slice.split_whitespace()).eq(given.split_whitespace())
            });
            if !is_there {
                return Err(place.refusal(format!(
                    "the text file does not have {given:?} at these offsets; give the text that was annotated, with offsets in code points"
                )));
            }
        }
        Ok(())
    }
}

fn lines(text: &str, file: Arc<str>) -> Result<Vec<Line<'_>>, Error> {
    let filled = split_lines(text).zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let lines = filled.map(|(line, number)| {
        let (mut cells, place) =
            (line.trim_start_matches('\u{feff}').splitn(3, '\t'), Place { file: file.clone(), line: number });
        let (id, words) = (
            cells.next().unwrap_or_default().trim(),
            Vec::from_iter(cells.next().unwrap_or_default().split_whitespace()),
        );
        if words.is_empty() || !id.starts_with(['T', 'E', 'R', 'A', 'M', 'N', '#', '*']) {
            return Err(place.refusal("this is no annotation of brat's; write an id such as T1, a tab, and its type"));
        }
        Ok(Line { id, words, text: cells.next().unwrap_or_default().trim(), place })
    });
    lines.collect()
}

/// From `0 4` or `0 4;9 12`.
fn ranges(offsets: &str) -> Option<Pieces> {
    let range = |piece: &str| {
        let (start, end) = piece.trim().split_once(' ')?;
        Some(CharRange::new(start.parse().ok()?, end.parse().ok()?)).filter(|range| !range.is_empty())
    };
    offsets.split(';').map(range).collect()
}
