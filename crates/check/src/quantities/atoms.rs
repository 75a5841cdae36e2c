//! Cuts text into what numbers are made of: runs of digits, runs of Latin letters, and single other characters.

use birole_record::CharRange;

pub(super) struct Atom {
    /// In lower case, and at the usual width.
    pub(super) text: String,
    pub(super) chars: CharRange,
    pub(super) is_capitalised: bool,
}

/// A text's atoms, without its white space.
pub(super) struct Atoms(pub(super) Vec<Atom>);

impl Atoms {
    pub(super) fn new(text: &[char]) -> Self {
        let narrow = |c: char| match c {
            '，' => c,
            '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
            '￥' => '¥',
            '–' | '—' | '~' => '-',
            _ => c,
        };
        let chars = Vec::from_iter(text.iter().map(|&c| narrow(c).to_ascii_lowercase()));
        let digits_at = |at: usize| chars[at..].iter().take_while(|c| c.is_ascii_digit()).count();
        let (mut atoms, mut start) = (Vec::new(), 0);
        while let Some(&first) = chars.get(start) {
            let continues = |at: usize| match chars[at] {
                '.' => first.is_ascii_digit() && digits_at(at + 1) > 0 && !chars[start..at].contains(&'.'),
                ',' => first.is_ascii_digit() && digits_at(at + 1) == 3 && digits_at(start) <= 3,
                c => {
                    first.is_ascii_digit() && c.is_ascii_digit()
                        || first.is_ascii_alphabetic() && c.is_ascii_alphabetic()
                }
            };
            let end = (start + 1..chars.len()).find(|&at| !continues(at)).unwrap_or(chars.len());
            if !first.is_whitespace() {
                let (chars, text, is_capitalised) =
                    (CharRange::new(start, end), chars[start..end].iter().collect(), text[start].is_uppercase());
                atoms.push(Atom { text, chars, is_capitalised });
            }
            start = end;
        }
        Self(atoms)
    }

    /// Empty past either end.
    pub(super) fn text(&self, at: usize) -> &str {
        self.0.get(at).map_or("", |atom| &atom.text)
    }

    /// Whether no space comes before an atom.
    pub(super) fn is_joined(&self, at: usize) -> bool {
        self.0
            .get(at)
            .zip(self.0.get(at.wrapping_sub(1)))
            .is_some_and(|(own, before)| own.chars.start == before.chars.end)
    }

    /// Where the first of the `phrases`, which spaces part, ends if it starts at `at`. A phrase has no spaces itself.
    pub(super) fn after(&self, at: usize, phrases: &str) -> Option<usize> {
        phrases.split(' ').find_map(|mut rest| {
            let mut end = at;
            while !rest.is_empty() {
                rest = rest.strip_prefix(self.0.get(end)?.text.as_str())?;
                end += 1;
            }
            Some(end)
        })
    }

    /// Where one of the `phrases` starts if it ends at `end`.
    pub(super) fn before(&self, end: usize, phrases: &str) -> Option<usize> {
        (end.saturating_sub(4)..end)
            .find(|&start| phrases.split(' ').any(|phrase| self.after(start, phrase) == Some(end)))
    }

    /// `at`, or the place after one of the `phrases` there.
    pub(super) fn past(&self, at: usize, phrases: &str) -> usize {
        self.after(at, phrases).unwrap_or(at)
    }

    pub(super) fn chars(&self, start: usize, end: usize) -> CharRange {
        CharRange::new(self.0[start].chars.start, self.0[end - 1].chars.end)
    }
}
