//! Carries one side's likely arguments over the word links, so that a language can supply what the other missed.

use birole_record::{Candidate, TokenRange};

/// Only a candidate that is this likely is carried over.
const LIKELY: f32 = 0.5;
/// The least share of the links of a candidate and of its projection that must join the two.
const LEAST_FIT: f32 = 0.6;

/// The phrases of one side, which projections are fitted to.
pub struct Phrases(Vec<TokenRange>);

impl Phrases {
    /// Collects the span that each word governs, without punctuation at its edges. `heads` need not form a tree.
    pub fn new(words: &[String], heads: &[Option<usize>]) -> Self {
        let is_word = |at: &usize| words[*at].contains(char::is_alphanumeric);
        let mut phrases = vec![None::<TokenRange>; words.len()];
        for word in (0..words.len()).filter(is_word) {
            for above in std::iter::successors(Some(word), |&at| heads[at]).take(words.len()) {
                phrases[above] = Some(TokenRange::new(phrases[above].map_or(word, |it| it.start), word + 1));
            }
        }
        Self(phrases.into_iter().flatten().collect())
    }

    /// One for each word that governs any.
    pub fn ranges(&self) -> &[TokenRange] {
        &self.0
    }

    /// Projects each likely one of the other side's `candidates` onto the phrase that its word links fit best. The
    /// score is the candidate's times that fit. Each of `links` has the other side's token first. No phrase overlaps
    /// `predicate`.
    pub fn project(&self, candidates: &[Candidate], links: &[(usize, usize)], predicate: TokenRange) -> Vec<Candidate> {
        // R- and C- arguments come from one language's grammar, so they are not projected.
        let plain = |it: &&Candidate| !["R-", "C-"].iter().any(|mark| it.role.as_str().starts_with(mark));
        let projected = candidates.iter().filter(|it| it.score > LIKELY).filter(plain).filter_map(|candidate| {
            let fits = self.0.iter().filter(|phrase| !phrase.overlaps(predicate)).map(|&phrase| {
                let ends = links.iter().map(|&(from, to)| (candidate.tokens.contains(from), phrase.contains(to)));
                let (both, either) = ends.fold((0_u16, 0_u16), |(both, either), (from, to)| {
                    (both.saturating_add((from && to).into()), either.saturating_add((from || to).into()))
                });
                (f32::from(both) / f32::from(either.max(1)), phrase)
            });
            let (fit, tokens) = fits.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.len().cmp(&b.1.len())))?;
            (fit >= LEAST_FIT).then(|| Candidate { role: candidate.role.clone(), tokens, score: candidate.score * fit })
        });
        projected.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_projection_takes_in_the_unlinked_words_of_its_phrase_and_no_mark() {
        // 法院 驳回 上诉, and:
        let words = ["The", "court", ",", "rejected", "the", "appeal"].map(String::from);
        let phrases = Phrases::new(&words, &[Some(1), Some(3), Some(1), None, Some(5), Some(3)]);
        let candidate = |role: &str, start, end, score| Candidate {
            role: role.parse().unwrap(),
            tokens: TokenRange::new(start, end),
            score,
        };
        let given = [candidate("A0", 0, 1, 0.9), candidate("A1", 2, 3, 0.8), candidate("A2", 2, 3, 0.2)];
        let project = |links: &[(usize, usize)]| phrases.project(&given, links, TokenRange::new(3, 4));
        assert_eq!(project(&[(0, 1), (1, 3), (2, 5)]), [candidate("A0", 0, 2, 0.9), candidate("A1", 4, 6, 0.8)]);
        assert_eq!(project(&[(0, 3)]), []);
    }

    #[test]
    fn heads_that_form_a_cycle_still_give_phrases() {
        let phrases = Phrases::new(&["a", "b"].map(String::from), &[Some(1), Some(0)]);
        assert_eq!(phrases.0, [TokenRange::new(0, 2); 2]);
    }
}
