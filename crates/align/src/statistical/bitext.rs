//! The bitext as numbers, cut into passages short enough that a word's place fits in a byte.

use std::ops::Range;

use birole_record::WordLink;
use rustc_hash::FxHashMap;

/// The most words on one side of a passage.
const LONGEST: usize = u8::MAX as usize;
/// A cell counts as its strength to this power: between the mean of the two posteriors and their product.
const SHARPNESS: f32 = 1.3;
/// How many letters a stem has at most.
const STEM_LETTERS: usize = 4;
/// The most Han characters that a word backs off to.
const CHARACTERS: usize = 6;

/// A source word and a target word of a passage that may correspond.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cell {
    pub words: [u8; 2],
    count: u16,
}

impl Cell {
    pub fn new(words: [usize; 2], strength: f32) -> Self {
        Self { words: words.map(|at| at as u8), count: (strength.powf(SHARPNESS) * f32::from(u16::MAX)) as u16 }
    }

    /// The part of a link that it counts as.
    pub fn count(self) -> f32 {
        f32::from(self.count) / f32::from(u16::MAX)
    }

    pub fn strength(self) -> f32 {
        self.count().powf(SHARPNESS.recip())
    }
}

/// A pair, or a part of a long one. Neither side is empty.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Passage {
    pub pair: usize,
    starts: [usize; 2],
    /// Indices into [`Bitext::words`].
    pub words: [Box<[u32]>; 2],
    /// What the last round believed.
    pub cells: Box<[Cell]>,
}

impl Passage {
    pub fn lengths(&self) -> [usize; 2] {
        self.words.each_ref().map(|words| words.len())
    }

    pub fn area(&self) -> usize {
        self.lengths().iter().product()
    }

    pub fn in_pair(&self, [i, j]: [u8; 2]) -> WordLink {
        (self.starts[0] + usize::from(i), self.starts[1] + usize::from(j))
    }
}

/// What is known of a word from its spelling.
pub(super) struct Word {
    /// The keys that a word is counted under: first its stem or each of its Han characters, and then the word itself.
    pub keys: [Box<[u32]>; 2],
    pub is_punctuation: bool,
}

/// The words of both languages. They share one table of keys, so a name that is spelt alike in both has one key.
pub(super) struct Bitext {
    pub words: Vec<Word>,
    pub key_count: usize,
}

impl Bitext {
    pub fn new(pairs: &[[&[String]; 2]]) -> (Self, Vec<Passage>) {
        let (mut ids, mut keys) = (FxHashMap::<&str, u32>::default(), FxHashMap::default());
        let (mut words, mut passages) = (Vec::new(), Vec::new());
        for (pair, sides) in pairs.iter().enumerate() {
            for ranges in cuts(sides.map(<[String]>::len)) {
                let numbered = [0, 1].map(|side| {
                    let spellings = sides[side][ranges[side].clone()].iter();
                    let id = |spelling| {
                        *ids.entry(spelling).or_insert_with(|| {
                            words.push(Word::new(spelling, &mut keys));
                            words.len() as u32 - 1
                        })
                    };
                    spellings.map(String::as_str).map(id).collect()
                });
                passages.push(Passage {
                    pair,
                    starts: ranges.map(|range| range.start),
                    words: numbered,
                    cells: [].into(),
                });
            }
        }
        (Self { words, key_count: keys.len() }, passages)
    }
}

/// Cuts both sides into equally many parts, and leaves out any part that has no word on one side.
fn cuts(lengths: [usize; 2]) -> impl Iterator<Item = [Range<usize>; 2]> {
    let parts = lengths[0].max(lengths[1]).div_ceil(LONGEST);
    let ranges = (0..parts).map(move |part| lengths.map(|length| length * part / parts..length * (part + 1) / parts));
    ranges.filter(|ranges| !ranges.iter().any(Range::is_empty))
}

impl Word {
    fn new(spelling: &str, keys: &mut FxHashMap<String, u32>) -> Self {
        let mut key = |text: String| {
            let next = keys.len() as u32;
            *keys.entry(text).or_insert(next)
        };
        let word: String = spelling.chars().map(narrow).flat_map(char::to_lowercase).collect();
        let (parts, whole) = if word.contains(is_han) {
            (word.chars().take(CHARACTERS).map(String::from).collect(), word.clone())
        } else if word.contains(char::is_numeric) {
            (vec![word.chars().filter(|c| c.is_numeric()).collect()], word.clone())
        } else {
            let stem = stem(&word);
            (vec![stem.chars().take(STEM_LETTERS).collect()], stem.into())
        };
        let keys = [parts.into_iter().map(&mut key).collect(), [key(whole)].into()];
        Self { keys, is_punctuation: !word.contains(char::is_alphanumeric) }
    }
}

/// A word without its English inflection. It is crude, but the same for each form: `mak` for make, makes and making.
fn stem(word: &str) -> &str {
    let mut stems =
        ["ing", "ies", "ied", "ed", "es", "s", "e", "y"].iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.len() >= 3).unwrap_or(word)
}

fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// The ASCII form of a wide or curly character.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - u32::from('！')) as u8 + b'!'),
        '。' => '.',
        '、' => ',',
        '“' | '”' | '「' | '」' => '"',
        '‘' | '’' => '\'',
        other => other,
    }
}
