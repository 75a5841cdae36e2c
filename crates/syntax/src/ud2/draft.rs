//! A dependency tree that is being rewritten. Each move keeps it a tree.

use std::ops::Range;

use birole_record::Token;

pub(super) struct Draft<'a>(pub(super) &'a mut [Token]);

impl Draft<'_> {
    pub(super) fn words(&self) -> Range<usize> {
        0..self.0.len()
    }

    pub(super) fn text(&self, word: usize) -> &str {
        &self.0[word].text
    }

    pub(super) fn tag(&self, word: usize) -> &str {
        self.0[word].upos.as_deref().unwrap_or_default()
    }

    pub(super) fn relation(&self, word: usize) -> &str {
        self.0[word].deprel.as_deref().unwrap_or_default()
    }

    pub(super) fn head(&self, word: usize) -> Option<usize> {
        self.0[word].head
    }

    /// The first of `among` that depends on `head` by one of `relations`.
    pub(super) fn child(&self, head: usize, mut among: Range<usize>, relations: &[&str]) -> Option<usize> {
        among.find(|&word| self.head(word) == Some(head) && relations.contains(&self.relation(word)))
    }

    pub(super) fn has(&self, head: usize, relations: &[&str]) -> bool {
        self.child(head, self.words(), relations).is_some()
    }

    pub(super) fn is_predicate(&self, word: usize) -> bool {
        self.is_verbal(word) || self.has(word, &["cop"])
    }

    pub(super) fn is_verbal(&self, word: usize) -> bool {
        matches!(self.tag(word), "VERB" | "ADJ")
    }

    /// Whether its head is a verb or an adjective, or a noun whose copula comes between the two.
    pub(super) fn modifies_clause(&self, word: usize) -> bool {
        self.head(word).is_some_and(|head| self.is_verbal(head) || self.child(head, word..head, &["cop"]).is_some())
    }

    pub(super) fn retag(&mut self, word: usize, tag: &str) {
        self.0[word].upos = Some(tag.into());
    }

    pub(super) fn rename(&mut self, word: usize, relation: &str) {
        self.0[word].deprel = Some(relation.into());
    }

    pub(super) fn attach(&mut self, word: usize, head: usize) {
        self.0[word].head = Some(head);
    }

    /// Moves a word that follows its head to the sibling whose phrase starts right after it.
    pub(super) fn attach_to_next(&mut self, word: usize) {
        if self.head(word).is_some_and(|head| head < word) && word + 1 < self.0.len() {
            self.attach_to_sibling_over(word, word + 1);
        }
    }

    /// Moves a word that precedes its head to the sibling whose phrase ends right before it.
    pub(super) fn attach_to_previous(&mut self, word: usize) {
        if self.head(word).is_some_and(|head| head > word) && word > 0 {
            self.attach_to_sibling_over(word, word - 1);
        }
    }

    /// Moves a word to the sibling whose phrase holds `neighbour`, if there is one.
    pub(super) fn attach_to_sibling_over(&mut self, word: usize, neighbour: usize) {
        let mut above = std::iter::successors(Some(neighbour), |&at| self.head(at)).take(self.0.len());
        let sibling = above.find(|&at| self.head(at) == self.head(word));
        if let Some(sibling) = sibling.filter(|&sibling| sibling != word && self.tag(sibling) != "PUNCT") {
            self.attach(word, sibling);
        }
    }

    /// Makes `word` the head in place of the later word `head`. That then depends on `word`, and keeps only the
    /// dependents between the two.
    pub(super) fn promote(&mut self, word: usize, head: usize, relation: &str) {
        for other in self.words().filter(|&other| other < word || other > head) {
            if self.head(other) == Some(head) {
                self.attach(other, word);
            }
        }
        self.0[word].head = self.0[head].head.replace(word);
        self.0[word].deprel = self.0[head].deprel.replace(relation.into());
    }
}
