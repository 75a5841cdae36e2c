//! Which predicates translate each other. Word links alone miss many: a copula or a light verb is seldom linked to the
//! predicate that translates its whole expression. So weak link strengths count too, and so do the links of
//! neighbouring words.
//!
//! The constants were chosen on the training part of the Chinese-English PUD, whose pairs are model-labelled.

use birole_record::TokenRange;

use crate::Alignment;

/// How many tokens on each side of a predicate are its context.
const CONTEXT_RADIUS: usize = 2;
/// What each sure link in the two contexts adds to the score.
const CONTEXT_BONUS: f32 = 0.15;
/// The score above which two predicates may pair. Two links in the contexts reach it, and one does not.
const PAIR_THRESHOLD: f32 = 0.25;

/// Pairs predicates one to one, the likeliest first. Returns indices into `source` and `target`, sorted.
///
/// ```
/// use birole_align::{Alignment, pair_predicates};
/// use birole_record::TokenRange;
///
/// // 猫 追 老鼠, and "Cats chase mice".
/// let alignment = Alignment::from_links(&[(0, 0), (1, 1), (2, 2)], 3, 3)?;
/// let verbs = [TokenRange::new(1, 2)];
/// assert_eq!(pair_predicates(&verbs, &verbs, &alignment), [(0, 0)]);
/// # Ok::<(), birole_align::LinkOutOfRange>(())
/// ```
pub fn pair_predicates(source: &[TokenRange], target: &[TokenRange], alignment: &Alignment) -> Vec<(usize, usize)> {
    let mut candidates: Vec<_> = (0..source.len())
        .flat_map(|i| (0..target.len()).map(move |j| (score(source[i], target[j], alignment), i, j)))
        .filter(|&(score, ..)| score > PAIR_THRESHOLD)
        .collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut pairs = Vec::new();
    for (_, i, j) in candidates {
        if pairs.iter().all(|&(source, target)| source != i && target != j) {
            pairs.push((i, j));
        }
    }
    pairs.sort_unstable();
    pairs
}

/// The square root of the best link strength between the predicates, which lifts weak links, plus the contexts' bonus.
fn score(source: TokenRange, target: TokenRange, alignment: &Alignment) -> f32 {
    let widened = |range: TokenRange| range.start.saturating_sub(CONTEXT_RADIUS)..range.end + CONTEXT_RADIUS;
    let (mut best, mut context) = (0.0_f32, 0.0);
    for i in widened(source) {
        for j in widened(target) {
            if source.contains(i) && target.contains(j) {
                best = best.max(alignment.strength(i, j));
            } else {
                context += alignment.strength(i, j);
            }
        }
    }
    best.sqrt() + CONTEXT_BONUS * context
}

#[cfg(test)]
mod tests {
    use birole_record::WordLink;

    use super::*;

    /// Pairs one-token predicates at the given places.
    fn pairs(source: &[usize], target: &[usize], links: &[WordLink]) -> Vec<(usize, usize)> {
        let ranges = |places: &[usize]| places.iter().map(|&at| TokenRange::new(at, at + 1)).collect::<Vec<_>>();
        pair_predicates(&ranges(source), &ranges(target), &Alignment::from_links(links, 20, 20).unwrap())
    }

    #[test]
    fn linked_predicates_pair_in_any_order() {
        assert_eq!(pairs(&[1, 8, 15], &[2, 9], &[(1, 9), (15, 2)]), [(0, 1), (2, 0)]);
        assert_eq!(pairs(&[], &[2], &[(1, 2)]), []);
    }

    #[test]
    fn a_copula_pairs_through_the_links_around_it() {
        // 桥 很 旧, and "The bridge is old": 旧 is linked to "old", yet pairs with "is". 2 * 0.15 > 0.25 > 0.15.
        assert_eq!(pairs(&[2], &[2], &[(0, 1), (2, 3)]), [(0, 0)]);
        assert_eq!(pairs(&[2], &[2], &[(0, 1)]), []);
    }

    #[test]
    fn of_two_linked_rivals_the_one_with_linked_context_wins() {
        assert_eq!(pairs(&[1, 10], &[5], &[(1, 5), (10, 5), (11, 6)]), [(1, 0)]);
    }

    #[test]
    fn any_token_of_a_predicate_may_carry_the_link() {
        let alignment = Alignment::from_links(&[(0, 1)], 1, 2).unwrap();
        assert_eq!(pair_predicates(&[TokenRange::new(0, 1)], &[TokenRange::new(0, 2)], &alignment), [(0, 0)]);
    }
}
