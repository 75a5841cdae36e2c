//! What a translation must copy: placeholders, markup, URLs and mail addresses. Their order is free.

use std::sync::LazyLock;

use birole_record::{
    CharRange,
    FindingKind::{self, *},
};
use regex_lite::{Captures, Regex};

use super::Exact;
use crate::{pair::Pair, words::is_among};

static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let alternatives = [
        r"(?<tag></?(?<name>[A-Za-z][\w:.-]*)(?<attributes>\s+[\w:-]+\s*=[^<>]*)?\s*/?>)",
        r"(?<code>\[/?(?<bb>b|i|u|s|url|code|codeblock|color|img|center|quote)(?:=[^\[\]]*)?\])",
        r"(?<url>(?i:(?:https?|ftp)://|www\.)[\w\-.~:/?#@!$&*+,;=%()]*[\w/=#&+~-])",
        r"(?<mail>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)",
        r"(?<escaped>%%|\d%[A-Za-z]{2,}|\d%)",
        r"(?<printf>%(?:(?<place>\d+)\$|\((?<key>\w+)\))?(?<form>[-+#0]?\d*(?:\.\d+)?(?:ll?|hh?|z)?[sdifuxXcegpvr@]))",
        r"(?<numbered>%L?\d+)",
        r"(?<choice>\{\s*(?<subject>\w+)\s*,\s*(?:plural|select|selectordinal)\s*,)",
        r"(?<braces>[$%#]?\{\{\s*[^{}\s]+\s*\}\}|[$%#]?\{[^{}\s,]*(?:,\s*(?:number|date|time)[^{}]*)?\})",
    ];
    Regex::new(&alternatives.join("|")).expect("the pattern is well formed")
});
/// What stands before each branch of a choice in ICU's message format.
static SELECTOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*(?:offset:\s*\d+\s*)?=?\w+\s*\{").expect("the pattern is well formed"));

/// Elements that are markup even where they are never closed. Any other lone `<word>` may be prose, as `<empty>` is.
const ELEMENTS: &str = "a b i u s p br hr em strong span div img li ul ol code pre sub sup font td tr h1 h2 h3";

#[derive(Debug, PartialEq)]
struct Literal {
    kind: FindingKind,
    /// What the other side must have.
    key: String,
    chars: CharRange,
}

/// A text's literals, and the other stretches of it that are syntax. `is_element` says whether a tag's name is one.
fn literals(text: &str, is_element: &dyn Fn(&str) -> bool) -> (Vec<Literal>, Vec<CharRange>) {
    let range = |start: usize, end: usize| CharRange::new(text[..start].chars().count(), text[..end].chars().count());
    let (mut found, mut syntax, mut counts) = (Vec::new(), Vec::new(), [0, 0]);
    // Where each branch of a choice starts. Its brace opens text, and no placeholder.
    let (mut at, mut branches) = (0, Vec::new());
    while let Some((groups, whole)) = PATTERN.captures_at(text, at).and_then(|it| it.get(0).map(|whole| (it, whole))) {
        if branches.contains(&whole.start()) {
            at = whole.start() + 1;
            continue;
        }
        at = whole.end();
        if groups.name("choice").is_some() {
            for (start, brace) in selectors(text, at) {
                syntax.push(range(start, brace + 1));
                branches.push(brace);
            }
        }
        let literal = classify(&groups, &mut counts, is_element);
        found.extend(literal.map(|(kind, key)| Literal { kind, key, chars: range(whole.start(), whole.end()) }));
        // A tag's attributes may hold literals of their own.
        at = groups.name("attributes").map_or(at, |attributes| attributes.start());
    }
    (found, syntax)
}

/// The start of each selector of the choice whose branches start at `at`, and the brace that opens its branch.
fn selectors(text: &str, mut at: usize) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    while let Some(selector) = SELECTOR.find(&text[at..]) {
        let (brace, mut depth) = (at + selector.end() - 1, 0);
        found.push((at, brace));
        let length = text[brace..].find(|c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        });
        at = length.map_or(text.len(), |length| brace + length + 1);
    }
    found
}

/// A match's kind and key. `counts` are the placeholders of printf and of braces so far that go by their order.
fn classify(
    groups: &Captures<'_>,
    counts: &mut [usize; 2],
    is_element: &dyn Fn(&str) -> bool,
) -> Option<(FindingKind, String)> {
    let (whole, group) = (&groups[0], |name| groups.name(name).map(|it| it.as_str()));
    let mut next = |kind: usize| {
        counts[kind] += 1;
        counts[kind]
    };
    Some(if let Some(name) = group("name").or(group("bb")) {
        let (closes, name) = (whole[1..].starts_with('/'), name.to_lowercase());
        let is_markup =
            closes || whole.ends_with("/>") || group("attributes").or(group("bb")).is_some() || is_element(&name);
        (MarkupChanged, is_markup.then(|| if closes { format!("/{name}") } else { name })?)
    } else if group("url").is_some() {
        (AddressChanged, whole.trim_end_matches('/').into())
    } else if group("mail").is_some() {
        (AddressChanged, whole.to_lowercase())
    } else if let Some(form) = group("form") {
        let which = group("place").or(group("key")).map_or_else(|| next(0).to_string(), String::from);
        (PlaceholderChanged, format!("%{which}${form}"))
    } else if let Some(subject) = group("subject") {
        (PlaceholderChanged, format!("{{{subject}}}"))
    } else if whole == "{}" {
        (PlaceholderChanged, format!("{{{}}}", next(1) - 1))
    } else {
        // A choice or a format may be dropped where the language needs none, so only the name counts.
        let bare = whole.split_once(',').map_or(whole.into(), |(name, _)| format!("{name}}}"));
        (PlaceholderChanged, group("escaped").is_none().then(|| bare.replace(char::is_whitespace, ""))?)
    })
}

/// The first closing tag that closes another element than the last one opened.
fn misnested(literals: &[Literal]) -> Option<&Literal> {
    let is_closed = |name: &str| literals.iter().any(|other| other.key.strip_prefix('/') == Some(name));
    let mut open = Vec::new();
    literals.iter().filter(|it| it.kind == MarkupChanged).find(|tag| match tag.key.strip_prefix('/') {
        Some(name) => open.pop() != Some(name),
        None => {
            open.extend(is_closed(&tag.key).then_some(tag.key.as_str()));
            false
        }
    })
}

/// Finds the literals that differ, and blanks all of them out of `prose`.
pub(super) fn compare(pair: &Pair<'_>, prose: &mut [Vec<char>; 2], exact: &mut Exact) {
    let is_element = |name: &str| {
        is_among(name, ELEMENTS)
            || pair.sides.iter().any(|side| side.text.to_lowercase().contains(&format!("</{name}>")))
    };
    let all = [0, 1].map(|side| {
        let (literals, syntax) = literals(&pair.sides[side].text, &is_element);
        syntax
            .iter()
            .chain(literals.iter().map(|it| &it.chars))
            .for_each(|chars| prose[side][chars.indices()].fill(' '));
        exact.agreed[side].extend(syntax);
        literals
    });
    let [lost, mut gained] = [0, 1].map(|side| {
        let (own, other) = (&all[side], &all[1 - side]);
        // A name may be used more often in one language. Tags must be as many.
        let is_matched = |&(nth, literal): &(usize, &Literal)| {
            let earlier = own[..nth].iter().filter(|it| it.key == literal.key && it.kind == MarkupChanged).count();
            other.iter().filter(|it| it.key == literal.key).count() > earlier
        };
        let (matched, lone): (Vec<_>, Vec<_>) = own.iter().enumerate().partition(is_matched);
        exact.agreed[side].extend(matched.iter().map(|(_, it)| it.chars));
        Vec::from_iter(lone.into_iter().map(|(_, it)| it))
    });
    let noun = |literal: &Literal| match literal.kind {
        MarkupChanged => "the tag",
        AddressChanged => "the address",
        _ => "the placeholder",
    };
    let is_whole = lost.is_empty() && gained.is_empty();
    for own in lost {
        let rival = gained.iter().position(|other| other.kind == own.kind).map(|at| gained.remove(at).chars);
        exact.findings.push(pair.exact_finding((own.kind, true), 0, (own.chars, rival), |text, other| match rival {
            Some(_) => format!("{} {text} has become {other}", noun(own)),
            None => format!("{} {text} is missing in the translation", noun(own)),
        }));
    }
    for own in gained {
        let message = |text: &str, _: &str| format!("{} {text} is not in the source", noun(own));
        exact.findings.push(pair.exact_finding((own.kind, true), 1, (own.chars, None), message));
    }
    if let Some(tag) = misnested(&all[1]).filter(|_| is_whole && misnested(&all[0]).is_none()) {
        let message = |text: &str, _: &str| format!("the tag {text} is out of order");
        exact.findings.push(pair.exact_finding((MarkupChanged, true), 1, (tag.chars, None), message));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> String {
        Vec::from_iter(literals(text, &|name| is_among(name, ELEMENTS)).0.into_iter().map(|it| it.key)).join(" ")
    }

    #[test]
    fn each_syntax_gives_keys_that_do_not_depend_on_order_or_language() {
        for (text, expected) in [
            ("%s of %.2f, 100%% and 50%的 or 5%of", "%1$s %2$.2f"),
            ("%2$d个%1$s和%(name)s，%1", "%2$d %1$s %name$s %1"),
            ("{} {} {name} {{ user }} ${HOME} {0:>3}", "{0} {1} {name} {{user}} ${HOME} {0:>3}"),
            ("{n, plural, =0 {none} one {# file} other {# by {who}}} {d, date, short}", "{n} {who} {d}"),
            ("<B>x</b><br/> <empty> a < b [url=x]y[/url]", "b /b br url /url"),
            ("<a href=\"https://a.example/x\">", "a https://a.example/x"),
            (
                "见https://a.example/b%20c/下载，或(www.a.example). Me@A.example。",
                "https://a.example/b%20c www.a.example me@a.example",
            ),
        ] {
            assert_eq!(keys(text), expected);
        }
    }
}
