//! Termbases in TBX 2 and 3.

use birole_record::Term;
use roxmltree::{NS_XML_URI, Node};

use super::tree::{document, named};
use crate::{Error, Place, read::text::Lines};

/// The parser recurses, so no higher limit is followed.
const DEEPEST: usize = 64;

/// Each term of each entry with each of its terms in another language. A term that is not to be used is left out.
pub(crate) fn terms(lines: Lines) -> Result<Vec<[Term; 2]>, Error> {
    let (file, deepest) = (lines.place.file.clone(), lines.limits.max_xml_depth.min(DEEPEST));
    let xml = lines.map(|line| line.map(|line| line.text + "\n")).collect::<Result<String, _>>()?;
    let (document, mut pairs) = (document(xml.trim_start_matches([' ', '\t']), &file, deepest)?, Vec::new());
    let root = document.root();
    for entry in named(root, "termEntry").chain(named(root, "conceptEntry")) {
        let mut terms = Vec::new();
        for term in named(entry, "term").filter(|&term| !is_deprecated(term)) {
            let Some(lang) = term
                .ancestors()
                .find_map(|it| it.attribute((NS_XML_URI, "lang")).filter(|_| it.ancestors().any(|it| it == entry)))
            else {
                let place = Place { file, line: document.text_pos_at(term.range().start).row.into() };
                return Err(place.malformed("this term has no language; give its `langSet` an `xml:lang`"));
            };
            terms.push(Term::new(text(term), Some(lang.into())));
        }
        for (nth, term) in terms.iter().enumerate() {
            let others = terms[nth + 1..].iter().filter(|other| other.lang != term.lang);
            pairs.extend(others.map(|other| [term.clone(), other.clone()]));
        }
    }
    Ok(pairs)
}

fn text(node: Node<'_, '_>) -> String {
    let text = String::from_iter(node.descendants().filter(Node::is_text).filter_map(|node| node.text()));
    Vec::from_iter(text.split_whitespace()).join(" ")
}

fn is_deprecated(term: Node<'_, '_>) -> bool {
    let notes = term.parent().into_iter().flat_map(|group| named(group, "termNote"));
    notes
        .map(text)
        .any(|note| ["deprecated", "superseded", "notRecommended", "obsolete"].iter().any(|it| note.starts_with(it)))
}
