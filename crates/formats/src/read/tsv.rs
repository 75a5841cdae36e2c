//! Tab-separated pairs. There is no quoting: a cell is its text.
//!
//! Without a header the columns are source and target, after a number if there are three. A header names the two by
//! role or by language; its `id` column is the id, and its other columns pass through as the user's own fields.

use super::{
    Entries, Entry, NewSide,
    text::{Line, Lines},
};
use crate::Error;

/// The languages that a header may name. Any two letters would not do: `no<TAB>si` is a pair.
const LANGUAGES: [[&str; 4]; 8] = [
    ["zh", "zho", "chinese", "中文"],
    ["en", "eng", "english", "英文"],
    ["de", "deu", "german", "德文"],
    ["es", "spa", "spanish", "西班牙文"],
    ["fr", "fra", "french", "法文"],
    ["ja", "jpn", "japanese", "日文"],
    ["ko", "kor", "korean", "韩文"],
    ["ru", "rus", "russian", "俄文"],
];

struct Layout {
    columns: usize,
    id: Option<usize>,
    /// The source's column and the target's, each with its language if the header names it.
    sides: [(usize, Option<&'static str>); 2],
    others: Vec<(usize, String)>,
}

pub(super) fn entries(lines: Lines, side: NewSide) -> Result<Entries, Error> {
    let (first, lines) = lines.with_first();
    let cells: Vec<&str> = first.iter().flat_map(|first| first.text.split('\t')).collect();
    let header = Layout::from_header(&cells);
    let header_place = first.as_ref().filter(|_| header.is_some()).map(|first| first.place.clone());
    let layout = header.unwrap_or_else(|| Layout::from_row(&cells));
    let taken = ["id", "source", "target", "word_links", "pairs", "error"];
    if let Some(place) = &header_place
        && let Some((_, name)) = layout.others.iter().find(|(_, name)| taken.contains(&name.as_str()))
    {
        return Err(place.malformed(format!("the column name {name:?} is a field of every record; rename it")));
    }
    let rows = lines.filter(move |line| !line.as_ref().is_ok_and(|line| Some(&line.place) == header_place.as_ref()));
    Ok(Box::new(rows.map(move |line| layout.entry(&line?, side))))
}

impl Layout {
    fn from_header(cells: &[&str]) -> Option<Self> {
        let names: Vec<String> = cells.iter().map(|cell| cell.trim().to_lowercase()).collect();
        let column = |known: &[&str]| names.iter().position(|name| known.contains(&name.as_str()));
        let source = column(&["source", "src", "source_text", "source text", "原文"]);
        let target = column(&["target", "tgt", "trg", "target_text", "target text", "translation", "译文"]);
        let mut languages = names.iter().enumerate().filter_map(|(at, name)| Some((at, Some(language(name)?))));
        let sides = match (languages.next().zip(languages.next()), source.zip(target)) {
            (_, Some((source, target))) => [(source, None), (target, None)],
            // `中文<TAB>Chinese` names one language twice: it is a pair.
            (Some((source, target)), _) if source.1 != target.1 => [source, target],
            _ => return None,
        };
        let id = column(&["id"]);
        let others = (0..cells.len()).filter(|&at| Some(at) != id && sides.iter().all(|side| side.0 != at));
        Some(Self { columns: cells.len(), id, sides, others: others.map(|at| (at, cells[at].into())).collect() })
    }

    fn from_row(cells: &[&str]) -> Self {
        let numbered = matches!(cells, [id, _, _] if id.parse::<u64>().is_ok());
        let source = usize::from(numbered);
        let sides = [(source, None), (source + 1, None)];
        Self { columns: source + 2, id: numbered.then_some(0), sides, others: Vec::new() }
    }

    fn entry(&self, line: &Line, side: NewSide) -> Result<Entry, Error> {
        let mut cells: Vec<&str> = line.text.split('\t').collect();
        if cells.len() != self.columns && line.is_blank() {
            cells = vec![""; self.columns];
        }
        if cells.len() != self.columns {
            return Err(line.place.malformed(format!(
                "expected {} tab-separated columns and found {}; write `source<TAB>target` with no tab in the text, \
                 or name the columns in a first row such as `id<TAB>source<TAB>target`",
                self.columns,
                cells.len()
            )));
        }
        let [source, target] = self.sides.map(|(column, lang)| {
            let mut side = side(cells[column]);
            side.lang = lang.map(String::from);
            side
        });
        let mut entry = Entry::new(&line.place, source, Some(target));
        entry.record.id = self.id.map_or("", |column| cells[column]).into();
        entry.record.extra = self.others.iter().map(|(column, name)| (name.clone(), cells[*column].into())).collect();
        Ok(entry)
    }
}

/// The code of the language that a lower-case column name such as `zh-cn` or `english` stands for.
fn language(name: &str) -> Option<&'static str> {
    let (base, region) = name.split_once(['-', '_']).unwrap_or((name, ""));
    LANGUAGES.iter().find(|names| region.len() <= 4 && names.contains(&base)).map(|names| names[0])
}
