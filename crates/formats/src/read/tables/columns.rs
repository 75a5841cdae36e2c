//! Which columns of a table hold what.

use std::collections::HashSet;

use birole_record::json::free_name;

use super::cells::Row;
use crate::{
    Error,
    language::{self, is_among, words},
    read::{Entry, NewSide, ReadOptions, unwrap::is_name},
};

const SOURCE: &str = "source src original 原文 源文 源语言";
const TARGET: &str = "target tgt trg translation translated 译文 譯文 目标语言";
const TEXT: &str = "text sentence segment 文本 句子";
pub(crate) const REMEDY: &str = "name the source's column and the target's with `columns`, as in `columns=2,3`";

pub(crate) struct Columns {
    /// The header's cells, up to the last that is not blank; all empty if there is none.
    pub names: Vec<String>,
    id: Option<usize>,
    /// The source's column, and the target's if there is one.
    pub sides: Vec<usize>,
    /// Each other column, with the name of its field.
    own: Vec<(usize, String)>,
}

impl Columns {
    fn new(names: Vec<String>, id: Option<usize>, sides: Vec<usize>, options: &ReadOptions) -> Result<Self, String> {
        options.limits.check_columns(names.len())?;
        let (id, mut taken, mut own) = (id.filter(|id| !sides.contains(id)), HashSet::new(), Vec::new());
        for (column, name) in names.iter().enumerate().filter(|(at, _)| Some(*at) != id && !sides.contains(at)) {
            let name = if name.is_empty() { format!("column {}", column + 1) } else { name.clone() };
            let name = free_name(name, |name| taken.contains(name));
            taken.insert(name.clone());
            own.push((column, name));
        }
        Ok(Self { names, id, sides, own })
    }

    /// The columns that `row` names, if it is a header. A header may still fail to say which are wanted.
    pub fn from_header(row: &Row, below: &[Row], options: &ReadOptions) -> Option<Result<Self, String>> {
        let seen = row.width().min(options.limits.max_columns.saturating_add(1));
        let names = Vec::from_iter(row.cells[..seen].iter().map(|cell| cell.trim().to_string()));
        let find = |wanted: &str| names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase());
        let sides = match numbers(&options.columns) {
            _ if options.columns.is_empty() => sides_with_text(&names, below, &options.langs)?,
            Some(numbers) => known_sides(&names, &options.langs).map(|_| Ok(numbers))?,
            None => Ok(options.columns.iter().map(|name| find(name)).collect::<Option<_>>()?),
        };
        let id = find("id").or(find("编号")).or(find("序号"));
        Some(
            options.limits.check_columns(row.width()).and(sides).and_then(|sides| Self::new(names, id, sides, options)),
        )
    }

    /// A source and a target, with no header.
    pub fn of_pairs() -> Self {
        Self { names: vec![String::new(); 2], id: None, sides: vec![0, 1], own: Vec::new() }
    }

    /// The columns of a table with no header, whose rows are this wide: the texts, perhaps after a number.
    pub fn without_header(first: &Row, width: usize, options: &ReadOptions) -> Result<Self, String> {
        options.limits.check_columns(width)?;
        let numbered = width == 3 && first.cells[0].trim().parse::<u64>().is_ok();
        let sides = match numbers(&options.columns) {
            None => {
                return Err(format!(
                    "no header at the top has the columns {}; {REMEDY}",
                    options.columns.join(" and ")
                ));
            }
            Some(numbers) if !numbers.is_empty() => numbers,
            _ if numbered || width <= 2 => Vec::from_iter(usize::from(numbered)..width),
            _ => {
                return Err(format!(
                    "there are {width} columns, and no header that says which hold the text; {REMEDY}"
                ));
            }
        };
        Self::new(vec![String::new(); width], numbered.then_some(0), sides, options)
    }

    pub fn entry(&self, row: &Row, new_side: NewSide) -> Result<Entry, Error> {
        let cell = |column: usize| row.cells.get(column).map_or("", String::as_str);
        let id = self.id.map_or("", |column| cell(column).trim());
        if row.width() > self.names.len() || row.cells.len() < self.names.len() && row.filled() > 0 {
            let (expected, found) = (self.names.len(), row.cells.len());
            let problem =
                format!("expected {expected} columns and found {found}; put a text that holds the separator in quotes");
            return Err(row.place.malformed(problem).of_record(id));
        }
        let mut sides = self.sides.iter().map(|&column| {
            let mut side = new_side(cell(column));
            side.lang = language::named(&self.names[column]).map(String::from);
            side
        });
        let mut entry = Entry::new(&row.place, sides.next().unwrap_or_default(), sides.next());
        entry.record.id = id.into();
        entry.record.extra = self.own.iter().map(|(column, name)| (name.clone(), cell(*column).into())).collect();
        Ok(entry)
    }
}

/// Columns that are all given by number, as indices.
fn numbers(columns: &[String]) -> Option<Vec<usize>> {
    columns.iter().map(|column| column.parse::<usize>().ok()?.checked_sub(1)).collect()
}

/// As [`known_sides`], but a column such as `source` gives way if it holds only names, of a newspaper or a language,
/// and the header has other columns with sentences.
fn sides_with_text(names: &[String], below: &[Row], langs: &[String]) -> Option<Result<Vec<usize>, String>> {
    let named = known_sides(names, langs)?;
    let Ok(sides) = &named else { return Some(named) };
    let cells = |column: usize| {
        below.iter().filter_map(move |row| Some(row.cells.get(column)?.trim())).filter(|it| !it.is_empty())
    };
    let has_sentences = |column: usize| cells(column).any(|cell| !is_name(cell));
    let has_languages =
        |column: usize| cells(column).next().is_some() && cells(column).all(|it| language::named(it).is_some());
    let gives_way =
        |column: usize| sides.contains(&column) && !has_sentences(column) && language::named(&names[column]).is_none();
    let rest = Vec::from_iter(
        names.iter().enumerate().map(|(at, name)| if gives_way(at) { String::new() } else { name.clone() }),
    );
    let is_better = |others: &Vec<usize>| {
        let is_text = |&column: &usize| has_sentences(column) || language::named(&names[column]).is_some();
        others.len() >= sides.len() && (others.iter().all(is_text) || sides.iter().any(|&side| has_languages(side)))
    };
    Some(known_sides(&rest, langs).and_then(Result::ok).filter(is_better).map_or(named.clone(), Ok))
}

/// The sides that a header names by their part or by their language.
fn known_sides(names: &[String], langs: &[String]) -> Option<Result<Vec<usize>, String>> {
    let part = |known: &str| {
        let names_it = |name: &String| {
            let (words, in_language) = (words(name), language::named(name).is_some());
            let plain = words.iter().all(|word| is_among(word, known) || is_among(word, TEXT));
            words.iter().any(|word| is_among(word, known)) && (plain || in_language)
        };
        names.iter().position(names_it)
    };
    let (source, target) = (part(SOURCE), part(TARGET));
    let mut languages = Vec::from_iter((0..names.len()).filter(|&at| language::named(&names[at]).is_some()));
    // `中文,Chinese` names one language twice: it is a pair.
    if names.len() == 2
        && languages.len() == 2
        && names[0].is_ascii() != names[1].is_ascii()
        && language::named(&names[0]) == language::named(&names[1])
    {
        return None;
    }
    let listed = Vec::from_iter(languages.iter().map(|&at| names[at].as_str())).join(", ");
    let unclear = || format!("the columns are in {listed}; pick two with `langs`, or name them with `columns`");
    if languages.len() > 1 && !langs.is_empty() {
        let mut sides = Vec::new();
        for lang in langs {
            let Some(at) = language::find(languages.iter().map(|&at| names[at].as_str()), lang) else {
                return Some(Err(unclear()));
            };
            sides.push(languages.remove(at));
        }
        sides.extend(languages.pop().filter(|_| sides.len() == 1 && languages.is_empty()));
        return Some(Ok(sides));
    }
    Some(Ok(match (source, target, &languages[..]) {
        (Some(source), Some(target), _) if source != target => vec![source, target],
        (_, _, &[source, target]) => vec![source, target],
        (_, _, [_, _, ..]) => return Some(Err(unclear())),
        (None, Some(target), []) if part(TEXT).is_some_and(|text| text != target) => vec![part(TEXT)?, target],
        (_, Some(target), &[source]) | (Some(source), _, &[target]) if source != target => vec![source, target],
        _ => {
            let text = languages.pop().or(part(TEXT)).or(source)?;
            let is_name = |name: &String| name.is_ascii() && words(name).len() <= 3 && !name.ends_with(['.', '?', '!']);
            let others_are_names = (0..names.len()).all(|at| at == text || is_name(&names[at]));
            others_are_names.then(|| [text].into_iter().chain(target.filter(|&it| it != text)).collect())?
        }
    }))
}
