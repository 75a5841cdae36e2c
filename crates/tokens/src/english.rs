//! The features of a token boundary in English and other spaced text: clitics, hyphens, abbreviations and runs of
//! punctuation.

use crate::atoms::{Atom, Kind};
use crate::linear::Features;

/// Short forms that take a full stop. Those that are also words (`no`, `sat`, `may`) are left to the model.
const ABBREVIATIONS: &str = "adm approx apr assn aug ave blvd brig bros ca capt cf cmdr co col corp cpl dec dept det dr \
    esq etc feb fig ft gen gov hon inc insp jan jr lt ltd maj messrs mr mrs ms mt nov oct pp prof pvt rd rep reps rev \
    sen sens sep sept sgt sr st supt univ viz vol vs";

/// Whether a full stop after this word most likely marks it as a short form.
pub fn is_abbreviation(word: &str) -> bool {
    ABBREVIATIONS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Calls `each` for each gap that may or may not be a boundary, with the index of the atom after it and its features.
pub fn gaps(atoms: &[Atom], mut each: impl FnMut(usize, Features)) {
    // White space is an item of its own, since it tells `U.S. law` from `ends.Then`.
    let mut items = vec![(String::new(), String::new()); 2];
    let mut places = Vec::with_capacity(atoms.len());
    let space = || (" ".to_string(), " ".to_string());
    for atom in atoms {
        items.extend(atom.spaced.then(space));
        places.push(items.len());
        let word = if atom.kind == Kind::Number { "0".into() } else { atom.form.to_lowercase() };
        items.push((word, shape(atom).into()));
    }
    items.extend([space(), Default::default(), Default::default()]);

    for at in (1..atoms.len()).filter(|&at| !atoms[at - 1].parts_from(&atoms[at])) {
        // The gap lies between the third and fourth of these.
        let near = &items[places[at] - 3..places[at] + 3];
        let words: [&str; 6] = std::array::from_fn(|index| near[index].0.as_str());
        let shapes: [&str; 6] = std::array::from_fn(|index| near[index].1.as_str());
        let mut features = Features::default();
        for range in [2..3, 3..4, 2..4, 1..4, 2..5, 1..5] {
            features.add(&words[range.clone()]);
            features.add(&shapes[range]);
        }
        features.add(&shapes[..4]);
        features.add(&shapes[2..]);
        features.add(&shapes);
        features.add(&[words[1], words[2], shapes[3]]);
        features.add(&[shapes[2], words[3], words[4]]);
        features.add(&[words[2], shapes[3], shapes[4]]);
        features.add(&[shapes[1], shapes[2], words[3], shapes[4]]);
        features.add(&[words[2], shapes[3], shapes[4], shapes[5]]);
        features.add(&[if words[2] == words[3] { "repeated" } else { "" }]);
        each(at, features);
    }
}

fn shape(atom: &Atom) -> &str {
    let capital = atom.form.starts_with(char::is_uppercase);
    match atom.kind {
        Kind::Letters if is_abbreviation(&atom.form) => "Abbr",
        Kind::Letters => match (capital, atom.form.chars().count() == 1) {
            (true, true) => "X",
            (true, false) => "Xx",
            (false, true) => "x",
            (false, false) => "xx",
        },
        Kind::Han => "han",
        Kind::Number => "0",
        Kind::Mark => &atom.form,
        Kind::Whole => "whole",
    }
}
