//! A user's own words, each of which is one token wherever it stands.

use std::{collections::HashSet, ops::Range};

use crate::atoms::{Atom, atoms};

/// Words that the tokenizer must keep whole. They match in either Chinese script and in either width.
#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    words: HashSet<String>,
    /// In atoms.
    longest: usize,
}

impl<W: AsRef<str>> FromIterator<W> for Dictionary {
    fn from_iter<I: IntoIterator<Item = W>>(words: I) -> Self {
        let mut dictionary = Self::default();
        // Only Chinese text is read in simplified script, so a word is kept in both forms.
        for atoms in words.into_iter().flat_map(|word| [true, false].map(|chinese| atoms(word.as_ref(), chinese))) {
            dictionary.longest = dictionary.longest.max(atoms.len());
            dictionary.words.insert(atoms.into_iter().map(|atom| atom.form).collect());
        }
        dictionary
    }
}

impl Dictionary {
    /// The runs of `atoms` that are its words. Of two that overlap, the earlier wins, and then the longer.
    pub(crate) fn matches(&self, atoms: &[Atom]) -> Vec<Range<usize>> {
        let (mut matches, mut start) = (Vec::new(), 0);
        while start < atoms.len() {
            let (mut text, mut end) = (String::new(), None);
            for at in (start..atoms.len()).take(self.longest).take_while(|&at| at == start || !atoms[at].spaced) {
                text.push_str(&atoms[at].form);
                end = self.words.contains(&text).then_some(at + 1).or(end);
            }
            matches.extend(end.map(|end| start..end));
            start = end.unwrap_or(start + 1);
        }
        matches
    }
}
