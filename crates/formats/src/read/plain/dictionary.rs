//! A user's word list: one word a line. A frequency and a tag may follow it, as in jieba's dictionaries.

use std::path::Path;

use crate::{Error, ReadLimits, read::text::Lines};

/// The words of a dictionary file, in order. Blank lines are passed over.
pub fn read_dictionary(path: &Path, limits: &ReadLimits) -> Result<Vec<String>, Error> {
    let mut words = Vec::new();
    for line in Lines::open(path, limits)? {
        let line = line?;
        let fields = Vec::from_iter(line.text.split_whitespace());
        let is_frequency = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit());
        let is_tag = |field: &str| field.bytes().all(|byte| byte.is_ascii_lowercase());
        match fields[..] {
            [] => {}
            [word] => words.push(word.into()),
            // After Latin letters, `ice cream` and `Windows 11` are likelier than a tag or a frequency.
            [word, field] if !word.is_ascii() && (is_frequency(field) || is_tag(field)) => words.push(word.into()),
            [word, frequency, tag] if is_frequency(frequency) && is_tag(tag) => words.push(word.into()),
            _ => {
                let problem =
                    format!("{:?} has white space in it, and no token can; give one word a line", line.text.trim());
                return Err(line.place.malformed(problem));
            }
        }
    }
    Ok(words)
}
