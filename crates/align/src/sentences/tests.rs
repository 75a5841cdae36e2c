//! Documents of made-up words, each of which has one vector in both languages.

use birole_learn::Matrix;

use super::*;

const WIDTH: usize = 96;

/// A sentence of `count` words, from the word `first` on.
fn sentence((first, count): (u64, u64)) -> Embedded {
    let value = |seed: u64| {
        let mixed = (seed ^ (seed >> 7)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ (mixed >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 24) as f32 - 0.5
    };
    let values = (first * WIDTH as u64..(first + count) * WIDTH as u64).map(value).collect();
    Embedded::new(Matrix::from_vec(count as usize, WIDTH, values), 5 * count as usize, false)
}

/// The groups, and the most sentences of a side that were held at once.
fn align(documents: [&[(u64, u64)]; 2]) -> (Vec<[Range<usize>; 2]>, usize) {
    let (mut aligner, mut groups, mut held) = (SentenceAligner::new(documents.map(<[_]>::len), 1.0), Vec::new(), 0);
    while !aligner.is_done() {
        let wanted = aligner.wanted();
        held = held.max(wanted[0].end - aligner.done[0]).max(wanted[1].end - aligner.done[1]);
        let sentences =
            [0, 1].map(|side| documents[side][wanted[side].clone()].iter().copied().map(sentence).collect());
        groups.extend(aligner.step(sentences).into_iter().map(|group| group.sentences));
    }
    for (side, document) in documents.iter().enumerate() {
        assert!(groups.iter().flat_map(|group| group[side].clone()).eq(0..document.len()));
    }
    (groups, held)
}

fn text(sentences: Range<u64>) -> Vec<(u64, u64)> {
    sentences.map(|nth| (8 * nth, 8)).collect()
}

#[test]
fn sentences_are_split_joined_and_left_out() {
    let source = [(0, 8), (8, 16), (24, 8), (32, 8), (40, 12), (52, 8)];
    let target = [(0, 8), (8, 8), (16, 8), (24, 16), (52, 8)];
    assert_eq!(align([&source, &target]).0, [[0..1, 0..1], [1..2, 1..3], [2..4, 3..4], [4..5, 4..4], [5..6, 4..5]]);
    assert_eq!(align([&[], &target[..2]]).0, [[0..0, 0..1], [0..0, 1..2]]);
}

#[test]
fn a_long_text_is_aligned_in_one_small_window() {
    let (groups, held) = align([&text(0..1500); 2]);
    assert!(groups.iter().all(|[source, target]| source == target && source.len() == 1));
    assert_eq!(held, WINDOW);
}

#[test]
fn a_chapter_that_one_side_lacks_is_passed_however_long() {
    for (start, gap) in [(0, 300), (200, 300), (200, 1700), (400, 300)] {
        let (whole, cut) = (text(0..400 + gap), [text(0..start), text(start + gap..400 + gap)].concat());
        for side in 0..2 {
            let (groups, held) = align(if side == 0 { [&whole, &cut] } else { [&cut, &whole] });
            let paired = groups.iter().filter(|it| it.iter().all(|range| range.len() == 1));
            let right = paired.filter(|it| whole[it[side].start] == cut[it[1 - side].start]).count();
            assert!(right == 400 && held <= WIDEST, "{right} with {gap} missing at {start} of side {side}");
        }
    }
}

#[test]
fn unrelated_texts_lose_no_sentence() {
    assert!(align([&text(0..1300), &text(5000..6200)]).1 <= WIDEST);
}
