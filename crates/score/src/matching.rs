//! Decides which system predicate answers which gold one, and puts the two sides' spans on one scale.

use std::cmp::Reverse;

use birole_record::{CharRange, Frame, Side, Span};

/// A half-open range of tokens, or of characters that are not white space.
pub(crate) type Extent = (usize, usize);

/// A side with the scale that its spans are compared on.
pub(crate) struct Measured<'a> {
    pub side: &'a Side,
    /// Where white space stands in the text, when comparing by characters. It is not counted, since column formats
    /// keep the words of a text and lose its spacing.
    spaces: Option<Vec<usize>>,
}

impl<'a> Measured<'a> {
    fn new(side: &'a Side, by_chars: bool) -> Self {
        let spaces = side.text.chars().enumerate().filter(|(_, c)| c.is_whitespace()).map(|(at, _)| at);
        Self { side, spaces: by_chars.then(|| spaces.collect()) }
    }

    pub fn extent(&self, span: &Span) -> Extent {
        if self.spaces.is_some() { self.chars(span.chars) } else { (span.tokens.start, span.tokens.end) }
    }

    pub fn tokens(&self) -> Vec<Extent> {
        let tokens = self.side.tokens.iter().enumerate();
        tokens.map(|(at, token)| if self.spaces.is_some() { self.chars(token.chars) } else { (at, at + 1) }).collect()
    }

    fn chars(&self, range: CharRange) -> Extent {
        let spaces = self.spaces.as_deref().unwrap_or_default();
        let unspaced = |at| at - spaces.partition_point(|&space| space < at);
        (unspaced(range.start), unspaced(range.end))
    }
}

/// One side in the gold and in the system's output, with their predicates matched one to one.
pub(crate) struct Matching<'a> {
    pub gold: Measured<'a>,
    pub system: Measured<'a>,
    /// For each gold frame, the index of the system's.
    pub system_of: Vec<Option<usize>>,
    /// For each system frame, the index of the gold's.
    pub gold_of: Vec<Option<usize>>,
}

impl<'a> Matching<'a> {
    /// Predicates match when they overlap, the closest first. CoNLL-2005 also wants equal lemmas.
    pub fn new(gold: &'a Side, system: &'a Side, end_to_end: bool) -> Self {
        let (gold, system) = (Measured::new(gold, end_to_end), Measured::new(system, end_to_end));
        let mut candidate_sets = Vec::new();
        for (g, gold_frame) in gold.side.frames.iter().enumerate() {
            let a = gold.extent(&gold_frame.predicate);
            for (s, system_frame) in system.side.frames.iter().enumerate() {
                let b = system.extent(&system_frame.predicate);
                let shared = a.1.min(b.1).saturating_sub(a.0.max(b.0));
                if (shared > 0 || a == b) && (end_to_end || !lemmas_differ(gold_frame, system_frame)) {
                    candidate_sets.push((a != b, Reverse(shared), g, s));
                }
            }
        }
        candidate_sets.sort_unstable();
        let (mut system_of, mut gold_of) = (vec![None; gold.side.frames.len()], vec![None; system.side.frames.len()]);
        for (.., g, s) in candidate_sets {
            if system_of[g].is_none() && gold_of[s].is_none() {
                (system_of[g], gold_of[s]) = (Some(s), Some(g));
            }
        }
        Self { gold, system, system_of, gold_of }
    }
}

fn lemmas_differ(a: &Frame, b: &Frame) -> bool {
    matches!((&a.lemma, &b.lemma), (Some(a), Some(b)) if a != b)
}
