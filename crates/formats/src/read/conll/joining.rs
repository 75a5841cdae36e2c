//! Joins labels that are published without text to the words of their treebank, by sentence id.

use std::{collections::HashMap, path::Path, sync::Arc};

use birole_record::{Bounds, Language, Record, Side};

use super::{conllu, gold_conll, up};
use crate::{
    Error, InputFormat, ReadLimits,
    format::extension,
    read::{
        Entries, Entry, Records,
        text::{Line, Lines},
    },
    stand_off::{Labels, StandOff},
};

/// For each id, the sentences that have it: a parallel treebank has one in each language.
type Treebank = HashMap<String, Vec<Side>>;

/// Whether the file's extension is that of labels without text: `.standoff`, `.gold_skel` or `.conllup`.
pub fn lacks_text(path: &Path) -> bool {
    extension(path) == "standoff" || is_skeleton(path) || is_up(path)
}

fn is_up(path: &Path) -> bool {
    InputFormat::from_path(path).is_ok_and(|format| format == InputFormat::Up)
}

fn is_skeleton(path: &Path) -> bool {
    extension(path).ends_with("gold_skel")
}

/// Reads files that [lack text](lacks_text), one after the other, with the words and trees of CoNLL-U `treebanks`.
/// Those may hold more sentences, in any order.
pub fn read_joined(labels: &[&Path], treebanks: &[&Path], limits: &ReadLimits) -> Result<Records, Error> {
    let (mut treebank, limits) = (Treebank::new(), *limits);
    for path in treebanks {
        for entry in conllu::entries(Lines::open(path, &limits)?, limits) {
            let Record { id, source, .. } = entry?.record;
            treebank.entry(id).or_default().push(source);
        }
    }
    let treebank = Arc::new(treebank);
    let open = move |path: &Path, treebank: Arc<Treebank>| -> Result<Entries, Error> {
        let lines = Lines::open(path, &limits)?;
        Ok(if is_skeleton(path) {
            Box::new(gold_conll::sentences(lines).map(move |block| skeleton(&block?, &treebank, limits.bounds())))
        } else if is_up(path) {
            Box::new(up::entries(lines, limits).map(move |entry| propositions(entry?, &treebank)))
        } else {
            let lines = lines.filter(|line| !line.as_ref().is_ok_and(Line::is_blank));
            Box::new(lines.map(move |line| stand_off(&line?, &treebank)))
        })
    };
    let paths = Vec::from_iter(labels.iter().map(|path| path.to_path_buf()));
    let entries = paths.into_iter().flat_map(move |path| {
        open(&path, treebank.clone()).unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
    });
    Ok(Records::new(Box::new(entries), limits))
}

fn find<'a>(treebank: &'a Treebank, id: &str) -> Result<&'a [Side], String> {
    let missing = || format!("no treebank file has `sent_id = {id}`; name the file that holds this sentence too");
    treebank.get(id).map(Vec::as_slice).ok_or_else(missing)
}

fn misfit(id: &str) -> String {
    format!("the treebank's tokens of {id} are not those that were labelled; give the release that the labels name")
}

fn stand_off(Line { text, place, .. }: &Line, treebank: &Treebank) -> Result<Entry, Error> {
    let join = || -> Result<Record, String> {
        let StandOff { id, source, target, pairs } =
            serde_json::from_str(text).map_err(|error| format!("not a line of stand-off labels ({error})"))?;
        let mut sentences = Vec::from_iter(find(treebank, &id)?);
        if target.is_some() && sentences.len() < 2 {
            return Err(format!("only one treebank file has {id}; name one for each language, the source's first"));
        }
        let mut join = |labels: Labels| {
            let mut joined = sentences.iter().enumerate().filter_map(|(at, it)| Some((at, labels.put_on(it)?)));
            let (at, side) = joined.next().ok_or_else(|| misfit(&id))?;
            sentences.remove(at);
            Ok::<_, String>(side)
        };
        let mut record = Record::new(&id, join(source)?, target.map(join).transpose()?);
        record.pairs = pairs;
        record.validate().map(|()| record).map_err(|error| error.to_string())
    };
    Ok(Entry { record: join().map_err(|problem| place.malformed(problem))?, place: place.clone() })
}

fn propositions(Entry { mut record, place }: Entry, treebank: &Treebank) -> Result<Entry, Error> {
    let fits = |sentence: &&Side| sentence.tokens.len() == record.source.tokens.len();
    let sentence = find(treebank, &record.id).and_then(|all| all.iter().find(fits).ok_or_else(|| misfit(&record.id)));
    let sentence = sentence.map_err(|problem| place.malformed(problem).of_record(&record.id))?;
    record.source = record.source.with_words_of(sentence.clone());
    record.source.tokens.clone_from(&sentence.tokens);
    Ok(Entry { record, place })
}

fn skeleton(block: &[Line], treebank: &Treebank, bounds: Bounds) -> Result<Entry, Error> {
    let mut entry = gold_conll::entry(block, bounds)?;
    let join = |labelled: &Side| {
        let id = sentence_id(&block[0].text).ok_or("the first two columns are not a document's path and a number")?;
        let sentence = find(treebank, &id)?.iter().find(|it| it.tokens.len() == labelled.tokens.len());
        let mut side = labelled.clone().with_words_of(sentence.ok_or_else(|| misfit(&id))?.clone());
        side.lang = Some(Language::English.code().into());
        Ok::<_, String>(Record::new(id, side, None))
    };
    entry.record = join(&entry.record.source).map_err(|problem| entry.place.malformed(problem))?;
    Ok(entry)
}

/// Sentence 0 of `google/ewt/email/00/note.xml` is `email-note-0001` in Universal Dependencies.
fn sentence_id(line: &str) -> Option<String> {
    let mut cells = line.split_ascii_whitespace();
    let (document, number) = (Path::new(cells.next()?), cells.next()?.parse::<u32>().ok()?);
    let (genre, name) = (document.iter().nth_back(2)?.to_str()?, document.file_stem()?.to_str()?);
    Some(format!("{genre}-{name}-{:04}", u64::from(number) + 1))
}
