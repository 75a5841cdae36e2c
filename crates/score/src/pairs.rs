//! Scores what joins the two languages: predicate pairs, and the links between their arguments.

use birole_record::Pair;

use crate::{
    Counts,
    matching::{Extent, Matching, Measured},
};

/// The counts of predicate pairs and of argument links.
///
/// A pair is right when both its predicates match those of a gold pair, and a link when both its arguments' spans are
/// right as well. Roles are not compared.
pub(crate) fn count_pairs(gold: &[Pair], system: &[Pair], source: &Matching, target: &Matching) -> (Counts, Counts) {
    // Frames go by their index in the gold, where a false predicate has none.
    let gold_frames = |pair: &Pair| Some((pair.source, pair.target));
    let system_frames = |pair: &Pair| (*source.gold_of.get(pair.source)?).zip(*target.gold_of.get(pair.target)?);
    let pairs = Counts::of_items(gold.iter().map(gold_frames).collect(), system.iter().map(system_frames).collect());
    let links = Counts::of_items(
        links(gold, gold_frames, &source.gold, &target.gold),
        links(system, system_frames, &source.system, &target.system),
    );
    (pairs, links)
}

/// Each link as its pair's frames and its two arguments' spans.
fn links<F>(
    pairs: &[Pair],
    frames: impl Fn(&Pair) -> F,
    source: &Measured,
    target: &Measured,
) -> Vec<(F, [Option<Extent>; 2])> {
    let extent = |measured: &Measured, frame: usize, argument: usize| {
        Some(measured.extent(&measured.side.frames.get(frame)?.arguments.get(argument)?.span))
    };
    let links = pairs.iter().flat_map(|pair| pair.links.iter().map(move |link| (pair, link)));
    links
        .map(|(pair, link)| {
            (frames(pair), [extent(source, pair.source, link.source), extent(target, pair.target, link.target)])
        })
        .collect()
}
