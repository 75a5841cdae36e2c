//! The pieces that no token may split: a Chinese character, a run of letters, a number, an address or a single mark.
//!
//! The promises about offsets, white space and grapheme clusters are kept here, whatever a model has learnt.

use birole_record::CharRange;
use unicode_segmentation::UnicodeSegmentation;

use crate::characters::{fold, is_han, is_invisible, is_separator};
use crate::normalise::simplify;

/// What an atom is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Han,
    Letters,
    Number,
    /// Punctuation, or a sign that may be part of a word.
    Mark,
    /// A web or mail address, an emoji or a rare sign: always a token of its own.
    Whole,
}

/// A piece of a token.
#[derive(Debug)]
pub struct Atom {
    pub kind: Kind,
    /// One folded character for each of its grapheme clusters.
    pub form: String,
    pub chars: CharRange,
    /// Whether white space, or the start of the text, comes before it.
    pub spaced: bool,
}

impl Atom {
    /// Whether a token must end between this atom and the next.
    pub fn parts_from(&self, next: &Atom) -> bool {
        next.spaced
            || matches!(
                (self.kind, next.kind),
                (Kind::Whole, _) | (_, Kind::Whole) | (Kind::Han, Kind::Mark) | (Kind::Mark, Kind::Han)
            )
    }
}

/// A visible grapheme cluster.
struct Cluster {
    /// Its first visible character.
    base: char,
    chars: CharRange,
    spaced: bool,
}

/// The atoms of `text`, in order; with `chinese`, their forms are in simplified script.
pub fn atoms(text: &str, chinese: bool) -> Vec<Atom> {
    let clusters = clusters(text);
    let mut forms: Vec<char> = clusters.iter().map(|cluster| fold(cluster.base)).collect();
    if chinese {
        simplify(&mut forms);
    }
    let mut atoms = Vec::new();
    let mut at = 0;
    for run in clusters.chunk_by(|_, next| !next.spaced) {
        let end = at + run.len();
        while at < end {
            let (kind, length) = first_atom(&forms[at..end], &clusters[at..end]);
            let chars = CharRange::new(clusters[at].chars.start, clusters[at + length - 1].chars.end);
            atoms.push(Atom {
                kind,
                form: forms[at..at + length].iter().collect(),
                chars,
                spaced: clusters[at].spaced,
            });
            at += length;
        }
    }
    atoms
}

fn clusters(text: &str) -> Vec<Cluster> {
    let mut clusters = Vec::new();
    let mut start = 0;
    for run in text.split(is_separator) {
        let mut spaced = true;
        for cluster in run.graphemes(true) {
            let end = start + cluster.chars().count();
            if let Some(base) = cluster.chars().find(|&c| !is_invisible(c)) {
                clusters.push(Cluster { base, chars: CharRange::new(start, end), spaced });
                spaced = false;
            }
            start = end;
        }
        start += 1;
    }
    clusters
}

/// The kind and length of the atom that opens a run without white space.
fn first_atom(forms: &[char], clusters: &[Cluster]) -> (Kind, usize) {
    let is_letter = |c: char| c.is_alphabetic() && !is_han(c);
    match forms[0] {
        c if is_han(c) => (Kind::Han, 1),
        _ if let Some(length) = address(forms, clusters) => (Kind::Whole, length),
        c if c.is_ascii_digit() => (Kind::Number, number(forms, clusters)),
        c if is_letter(c) => {
            let length = forms.iter().take_while(|&&c| is_letter(c)).count();
            (Kind::Letters, before_fused_word(forms, length).unwrap_or(length))
        }
        c if c.is_ascii() || "。、·…—–―─°£€¥《》〈〉【】".contains(c) => (Kind::Mark, 1),
        _ => (Kind::Whole, 1),
    }
}

/// The length of `1.5`, `12,000` or `10:30`.
fn number(forms: &[char], clusters: &[Cluster]) -> usize {
    let digits = |from: usize| forms[from..].iter().take_while(|c| c.is_ascii_digit()).count();
    let leading = digits(0);
    let mut length = leading;
    while let Some(&mark) = forms.get(length) {
        // A full-width comma between ASCII digits ends a Chinese clause.
        let same_width = clusters[length].base.is_ascii() == clusters[0].base.is_ascii();
        match (mark, digits(length + 1)) {
            ('.', more @ 1..) => length += 1 + more,
            (',', 3) if same_width && leading <= 3 => length += 4,
            (':', 2) if same_width => length += 3,
            _ => break,
        }
    }
    length
}

/// The length of a web or mail address, without the punctuation of the sentence around it.
fn address(forms: &[char], clusters: &[Cluster]) -> Option<usize> {
    /// The most that RFC 5321 allows before the `@`.
    const LONGEST_MAILBOX: usize = 64;
    let in_name = |c: &&char| c.is_ascii_alphanumeric() || "._-+".contains(**c);
    let mailbox = forms.iter().take(LONGEST_MAILBOX).take_while(in_name).count();
    let (prefix, length) = if let Some(scheme) = ["http://", "https://", "www."].iter().find(|s| opens_with(forms, s)) {
        let in_url = |(form, cluster): &(&char, &Cluster)| {
            form.is_ascii() && cluster.base.is_ascii() == clusters[0].base.is_ascii() && !"\"<>".contains(**form)
        };
        (scheme.len(), forms.iter().zip(clusters).take_while(in_url).count())
    } else if forms[0].is_ascii_alphanumeric() && forms.get(mailbox) == Some(&'@') {
        (mailbox + 1, mailbox + 1 + forms[mailbox + 1..].iter().take_while(in_name).count())
    } else {
        return None;
    };
    let last = forms[..length].iter().rposition(|&c| c.is_ascii_alphanumeric() || c == '/')?;
    (last >= prefix).then_some(last + 1)
}

/// Where the treebanks cut a run of `length` letters: `do|n't`, `can|not`, `gon|na`.
fn before_fused_word(forms: &[char], length: usize) -> Option<usize> {
    const FUSED: [(&str, usize); 10] = [
        ("cannot", 3),
        ("gonna", 3),
        ("wanna", 3),
        ("gotta", 3),
        ("dont", 2),
        ("didnt", 3),
        ("doesnt", 4),
        ("isnt", 2),
        ("wasnt", 3),
        ("thats", 4),
    ];
    if length > 1
        && opens_with(&forms[length - 1..], "n't")
        && !forms.get(length + 2).is_some_and(char::is_ascii_alphabetic)
    {
        return Some(length - 1);
    }
    FUSED.iter().find(|(word, _)| word.len() == length && opens_with(forms, word)).map(|&(_, cut)| cut)
}

fn opens_with(forms: &[char], lower_case: &str) -> bool {
    forms.iter().take(lower_case.len()).map(char::to_ascii_lowercase).eq(lower_case.chars())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> String {
        atoms(text, false).iter().map(|atom| atom.chars.slice(text)).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn numbers_are_whole_and_never_cross_a_space_or_a_clause() {
        assert_eq!(cut("达3 1.5升"), "达|3|1.5|升");
        assert_eq!(cut("12,000.50 at 10:30, 1,2."), "12,000.50|at|10:30|,|1|,|2|.");
        assert_eq!(cut("１．５升１，２００元"), "１．５|升|１，２００|元");
        assert_eq!(cut("增至15，300人"), "增|至|15|，|300|人");
    }

    #[test]
    fn addresses_leave_the_punctuation_around_them() {
        assert_eq!(
            cut("(https://a.example/b-c?d=1), jo.li@a.example."),
            "(|https://a.example/b-c?d=1|)|,|jo.li@a.example|."
        );
        assert_eq!(cut("见www.a.example，OK"), "见|www.a.example|，|OK");
        assert_eq!(cut("www. a@"), "www|.|a|@");
    }

    #[test]
    fn clusters_are_whole_and_invisible_characters_make_no_atom() {
        assert_eq!(cut("cafe\u{301}👩‍👩‍👧🇨🇳"), "cafe\u{301}|👩‍👩‍👧|🇨🇳");
        assert_eq!(cut("\u{FEFF}co\u{AD}op \u{200C} a\0b\u{200B}c\u{200E}"), "co\u{AD}op|a|b|c");
    }
}
