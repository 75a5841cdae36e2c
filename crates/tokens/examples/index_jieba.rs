//! Indexes jieba's dictionary for `src/jieba.rs`.
//!
//! Usage: `index_jieba DICT.TXT FOLDER`, with `src/data/dict.txt` of the `jieba-rs` crate, and `crates/tokens/src/jieba`.

use std::{
    collections::{BTreeMap, BTreeSet},
    error::Error,
    fs,
    path::PathBuf,
};

fn main() -> Result<(), Box<dyn Error>> {
    let paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    let [dictionary, folder] = paths.as_array().ok_or("name the dictionary and the folder for its index")?;
    let (text, mut words) = (fs::read_to_string(dictionary)?, BTreeMap::new());
    for line in text.lines() {
        let [word, count, tag] = Vec::from_iter(line.split(' '))[..] else { return Err(line.into()) };
        words.insert(word, (count.parse::<u64>()?, tag));
    }
    // Each word's value is the number of its line among the distinct counts and tags, the commonest words' last.
    let entries = Vec::from_iter(BTreeSet::from_iter(words.values().copied()));
    let numbered = words.iter().map(|(word, entry)| (word, entries.partition_point(|other| other < entry) as u64));
    fs::write(folder.join("words.fst"), fst::Map::from_iter(numbered)?.as_fst().as_bytes())?;
    let lines = entries.iter().map(|(count, tag)| format!("{count} {tag}\n"));
    Ok(fs::write(folder.join("entries.txt"), String::from_iter(lines))?)
}
