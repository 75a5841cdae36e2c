//! One set of links from the two directions, in each of which a word has one partner at most (Koehn et al. 2003).

use std::{collections::BTreeSet, str::FromStr};

use birole_learn::Matrix;

/// The posterior that a word's likeliest partner must pass.
const LEAST_POSTERIOR: f32 = 0.45;
const NEIGHBOURS: [[i8; 2]; 8] = [[-1, 0], [0, -1], [1, 0], [0, 1], [-1, -1], [-1, 1], [1, -1], [1, 1]];

/// How the two directions' links are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    /// The links that both directions have: few, precise, and one to one.
    Intersect,
    /// The intersection, grown by either direction's links that are next to it and link an unaligned word, and last by
    /// those that link two unaligned words.
    GrowDiagFinalAnd,
}

/// A name is not that of a [`Symmetry`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a way to join the two directions; use intersect or grow-diag-final-and")]
pub struct UnknownSymmetry(String);

impl FromStr for Symmetry {
    type Err = UnknownSymmetry;

    fn from_str(name: &str) -> Result<Self, UnknownSymmetry> {
        match name {
            "intersect" => Ok(Self::Intersect),
            "grow-diag-final-and" => Ok(Self::GrowDiagFinalAnd),
            _ => Err(UnknownSymmetry(name.into())),
        }
    }
}

impl Symmetry {
    /// The sorted links, from posteriors with a row for each target word and with a row for each source word.
    pub(super) fn links(self, [forward, backward]: &[Matrix; 2]) -> Box<[[u8; 2]]> {
        let (forward, backward) = (partners(forward).map(|[j, i]| [i, j]).collect(), partners(backward).collect());
        self.join(&forward, &backward).into_iter().collect()
    }

    pub(super) fn join(self, forward: &BTreeSet<[u8; 2]>, backward: &BTreeSet<[u8; 2]>) -> BTreeSet<[u8; 2]> {
        let mut links = forward & backward;
        if self == Self::Intersect {
            return links;
        }
        let mut linked = [[false; 256]; 2];
        // Marks a link's two words as aligned, if at least `new_words` of them were not yet.
        let mut claim = |link: [u8; 2], new_words| {
            let enough = (0..2).filter(|&side| !linked[side][usize::from(link[side])]).count() >= new_words;
            (0..2).for_each(|side| linked[side][usize::from(link[side])] |= enough);
            enough
        };
        links.retain(|&link| claim(link, 0));
        let (either, mut frontier) = (forward ^ backward, Vec::from_iter(links.iter().copied()));
        while !frontier.is_empty() {
            let around =
                |[i, j]: [u8; 2]| NEIGHBOURS.map(|[di, dj]| [i.wrapping_add_signed(di), j.wrapping_add_signed(dj)]);
            frontier =
                frontier.into_iter().flat_map(around).filter(|link| either.contains(link) && claim(*link, 1)).collect();
            frontier.sort_unstable();
            links.extend(&frontier);
        }
        links.extend(forward.iter().chain(backward).filter(|&&link| claim(link, 2)));
        links
    }
}

/// Each row with its likeliest column.
fn partners(posteriors: &Matrix) -> impl Iterator<Item = [u8; 2]> {
    (0..posteriors.rows()).filter_map(|row| {
        let (column, best) = posteriors.row(row).iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1))?;
        (*best > LEAST_POSTERIOR).then_some([row as u8, column as u8])
    })
}
