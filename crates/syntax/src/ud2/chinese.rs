//! What differs between the Chinese GSD treebank of version 1.3 and the Chinese PUD treebank of version 2.

use super::Draft;

/// Units of dates and times, which follow a number as classifiers do.
const TIME_UNITS: [&str; 6] = ["年", "月", "日", "号", "时", "点"];

pub(super) fn is_chinese(tree: &Draft<'_>) -> bool {
    tree.words().any(|word| tree.text(word).contains(|letter| ('\u{4e00}'..='\u{9fff}').contains(&letter)))
}

pub(super) fn convert(tree: &mut Draft<'_>) {
    // Function words are converted first, since a content word's new relation depends on its function words.
    for rule in [function_word, content_word, head_first] {
        for word in tree.words() {
            if let Some(head) = tree.head(word) {
                rule(tree, word, head);
            }
        }
    }
}

fn function_word(tree: &mut Draft<'_>, word: usize, head: usize) {
    let follows = head < word;
    let (relation, tag) = match (tree.relation(word), tree.tag(word)) {
        ("case:dec", _) => ("case", "PART"),
        ("case:aspect", _) => ("aux", "AUX"),
        ("discourse", "X" | "PART") => ("discourse:sp", "PART"),
        ("acl:relcl", "PART") if follows => ("mark:rel", "PART"),
        ("acl", "ADP" | "NOUN") if follows => ("case:loc", "ADP"),
        ("mark", "ADP") if follows && !tree.is_predicate(head) => ("case:loc", "ADP"),
        ("mark", "VERB") => ("mark:prt", "VERB"),
        ("mark", "PART") if follows => ("mark:prt", "PART"),
        ("mark", "PART") if matches!(tree.text(word), "地" | "的") => ("mark:adv", "PART"),
        ("mark", "ADV") if matches!(tree.text(word), "所" | "来" | "以" | "去") => ("mark:prt", "ADV"),
        ("mark", "ADV") => ("advmod", "ADV"),
        ("case", "ADP") if tree.is_verbal(head) => ("mark", "ADP"),
        ("punct", _) if matches!(tree.text(word), "," | "，" | "；" | "：") => return tree.attach_to_previous(word),
        ("aux:caus", _) => return disposal(tree, word, head),
        ("aux:pass", _) => {
            if let Some(agent) = tree.child(head, word..head, &["nsubj"]) {
                tree.rename(agent, "obl:agent");
            }
            return;
        }
        _ => return,
    };
    tree.rename(word, relation);
    tree.retag(word, tag);
}

/// 把 and 将, as in 把书放下, become prepositions of the object that follows them.
fn disposal(tree: &mut Draft<'_>, word: usize, verb: usize) {
    tree.retag(word, "ADP");
    let Some(object) = tree.child(verb, word..verb, &["obj", "nsubj", "obl"]) else { return tree.rename(word, "mark") };
    tree.attach(word, object);
    tree.rename(word, "case");
    tree.rename(object, "obl:patient");
}

fn content_word(tree: &mut Draft<'_>, word: usize, head: usize) {
    let relation = match (tree.relation(word), tree.tag(word)) {
        ("case:suff", _) => {
            // In version 1 a suffix such as 者 is a word that heads its stem, where version 2 has one noun.
            if tree.tag(head) == "PART" {
                tree.retag(head, "NOUN");
            }
            "compound"
        }
        ("case:pref", _) => "compound",
        ("nmod" | "det", _) if tree.has(word, &["case"]) => "nmod",
        ("det", "DET") => return,
        ("nmod", "NOUN") if is_classifier(tree, word) => "clf",
        ("nmod" | "det", _) => "compound",
        ("acl:relcl", "ADJ") if !tree.has(word, &["nsubj"]) => "amod",
        ("acl", _) if word < head && tree.modifies_clause(word) => "advcl",
        ("acl", _) if word < head && tree.is_predicate(head) && tree.has(word, &["cop"]) => "advcl",
        ("ccomp", _) if word < head => "xcomp",
        ("advmod", "NOUN" | "PROPN") if tree.modifies_clause(word) => "obl",
        _ => return,
    };
    tree.rename(word, relation);
}

fn is_classifier(tree: &Draft<'_>, word: usize) -> bool {
    let counted = tree.child(word, word.saturating_sub(1)..word, &["nummod", "det"]).is_some();
    counted && tree.text(word).chars().count() == 1 && !TIME_UNITS.contains(&tree.text(word))
}

/// In version 2 the first part is the head of an apposition, and of a foreign name such as 马克·吐温.
fn head_first(tree: &mut Draft<'_>, word: usize, head: usize) {
    if word > head {
        return;
    }
    if tree.relation(word) == "appos" {
        tree.promote(word, head, "appos");
    } else if tree.text(word + 1) == "·" && tree.head(word + 1) == Some(head) {
        tree.promote(word, head, "flat:name");
        for part in word + 1..head {
            if tree.head(part) != Some(head) {
                continue;
            }
            if tree.text(part) == "·" {
                tree.attach_to_sibling_over(part, part + 1);
            } else {
                tree.attach(part, word);
                tree.rename(part, "flat:name");
            }
        }
    }
}
