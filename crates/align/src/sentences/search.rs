//! The best way to cut two runs of sentences into groups, by dynamic programming in a band. Scores are log odds.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    Group,
    band::Band,
    embedded::{Embedded, length},
    evidence::Evidence,
};

/// The most sentences on one side of a group, and on both.
const MOST_ON_A_SIDE: usize = 6;
const MOST_IN_ALL: usize = 8;
/// The share of words that translate nothing.
const UNTRANSLATED: f32 = 0.2;
/// What a word's evidence counts for, since the words of a sentence are far from independent.
const WORD_WEIGHT: f32 = 0.2;
/// The cost of each sentence in a group beyond its first two: in a free translation, and in the closest.
const FURTHER: [f32; 2] = [1.0, 3.0];
/// The further cost of each that has a further one on the other side too, as in two to two.
const FURTHER_ON_BOTH: f32 = 1.0;
/// The cost of a sentence without a partner, and of each that follows it on its side.
const LONE: f32 = 2.4;
const LONE_AGAIN: f32 = 1.5;
/// The cost of one that follows a lone sentence of the other side. The two are more likely a free translation.
const LONE_OPPOSITE: f32 = 8.5;
/// The cost of a paragraph's start inside a group.
const NEW_PARAGRAPH: f32 = 2.0;

/// How many sentences of each side a group has.
type Shape = [usize; 2];

/// For each number of source sentences passed, and each place in the band there, the groups that may end at it.
type Scored = Vec<Vec<Vec<(f32, Shape)>>>;

/// The groups in order. A translation is about `ratio` times as long as its source.
pub(super) fn best(sides: [&[Embedded]; 2], band: &Band, evidence: &Evidence<'_>, ratio: f32) -> Vec<Group> {
    let scored = |i: usize, j: usize| {
        let shapes = (1..=MOST_ON_A_SIDE.min(i))
            .flat_map(|p| (1..=MOST_ON_A_SIDE.min(j).min(MOST_IN_ALL - p)).map(move |q| [p, q]));
        let shapes = shapes.filter(|&shape| band.holds(&ending([i, j], shape)));
        Vec::from_iter(shapes.map(|shape| (score(sides, evidence, &ending([i, j], shape), ratio), shape)))
    };
    let scored: Scored =
        (0..=sides[0].len()).into_par_iter().map(|i| band.ends(i).map(|j| scored(i, j)).collect()).collect();
    // A translator who seldom splits or joins sentences has more likely left one out, so a first pass finds those odds.
    let first = path(&scored, band, FURTHER[0]);
    let single = first.iter().filter(|it| it[0].len() == 1 && it[1].len() == 1).count() as f32;
    let joined = first.iter().filter(|it| it[0].len() + it[1].len() > 2).count() as f32;
    let further = (((single + 6.0) / (joined + 2.0)).ln() + 0.5).clamp(FURTHER[0], FURTHER[1]);
    let groups = path(&scored, band, further).into_iter().map(|sentences| {
        let is_lone = sentences.iter().any(Range::is_empty);
        Group { score: if is_lone { 0.0 } else { coverage(evidence, &sentences) }, sentences }
    });
    groups.collect()
}

fn ending([i, j]: [usize; 2], [p, q]: Shape) -> [Range<usize>; 2] {
    [i - p..i, j - q..j]
}

/// The best groups, where each sentence beyond a group's first two costs `further`.
fn path(scored: &Scored, band: &Band, further: f32) -> Vec<[Range<usize>; 2]> {
    // For each place, the best score of all before it, and the shape of the last group.
    let mut table: Vec<Vec<(f32, Shape)>> = Vec::new();
    let at =
        |table: &[Vec<(f32, Shape)>], i: usize, j: usize| table[i].get(j.checked_sub(band.ends(i).start)?).copied();
    for (i, row) in scored.iter().enumerate() {
        table.push(Vec::new());
        for (j, groups) in band.ends(i).zip(row) {
            let before = |[p, q]: Shape| at(&table, i.checked_sub(p)?, j.checked_sub(q)?);
            let lone = [[1, 0], [0, 1]].into_iter().filter_map(|shape| match before(shape)? {
                (total, last) if last == shape => Some((total - LONE_AGAIN, shape)),
                (total, [1, 0] | [0, 1]) => Some((total - LONE_OPPOSITE, shape)),
                (total, _) => Some((total - LONE, shape)),
            });
            let paired = groups.iter().filter_map(|&(score, shape)| {
                Some((before(shape)?.0 + score - further * (shape[0] + shape[1] - 2) as f32, shape))
            });
            let best = lone.chain(paired).max_by(|a, b| a.0.total_cmp(&b.0));
            table[i].push(best.unwrap_or((0.0, [0, 0])));
        }
    }
    let (mut groups, mut end) = (Vec::new(), [band.0.len(), band.ends(band.0.len()).end - 1]);
    while let Some((_, shape)) = at(&table, end[0], end[1]).filter(|_| end != [0, 0]) {
        groups.push(ending(end, shape));
        end = [end[0] - shape[0], end[1] - shape[1]];
    }
    groups.reverse();
    groups
}

fn score(sides: [&[Embedded]; 2], evidence: &Evidence<'_>, group: &[Range<usize>; 2], ratio: f32) -> f32 {
    let mut words = 0.0;
    evidence
        .for_each_ratio(group, |ratio| words += (UNTRANSLATED + (1.0 - UNTRANSLATED) * ratio / evidence.level).ln());
    let [source, target] = [0, 1].map(|side| &sides[side][group[side].clone()]);
    // As in Gale and Church (1993), the lengths' difference has a variance in proportion to them. Its cost levels off
    // to a line, since translators do add and drop whole clauses.
    let (x, y) = (length(source) * ratio.sqrt(), length(target) / ratio.sqrt());
    let lengths = (1.0 + (x - y).powi(2) / (2.0 * (x + y) + 1.0)).sqrt() - 1.0;
    let paragraphs = source[1..].iter().chain(&target[1..]).filter(|sentence| sentence.opens_paragraph).count();
    WORD_WEIGHT * words
        - lengths
        - FURTHER_ON_BOTH * (source.len().min(target.len()) - 1) as f32
        - NEW_PARAGRAPH * paragraphs as f32
}

/// The mean over the words of how much likelier than not each comes from the other side, and not from chance.
fn coverage(evidence: &Evidence<'_>, group: &[Range<usize>; 2]) -> f32 {
    let (mut sum, mut words) = (0.0, 0.0_f32);
    evidence.for_each_ratio(group, |ratio| (sum, words) = (sum + ratio / (ratio + 1.0), words + 1.0));
    (2.0 * sum / words.max(1.0) - 1.0).max(0.0)
}
