//! The head word of each phrase, by rules after Collins (1999, appendix A).

use birole_record::Phrase;

/// Where a rule starts to look among a phrase's children.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Left,
    Right,
}

/// A phrase or a token, as its parent sees it.
#[derive(Clone, Copy)]
struct Child<'a> {
    label: &'a str,
    head: usize,
    end: usize,
}

/// Labels in order of preference. Those joined by `|` rank alike.
fn preferences(label: &str) -> (End, &'static str) {
    match label {
        "ADJP" | "JJP" => (End::Left, "NNS QP NN $ JJ VBN VBG ADJP JJR JJS ADVP NP NML DT FW RBR RBS SBAR RB"),
        "ADVP" => (End::Right, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
        "CONJP" => (End::Right, "CC RB IN"),
        "FRAG" | "UCP" => (End::Right, ""),
        "LST" => (End::Right, "LS :"),
        "NAC" => (End::Left, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
        "NP" | "NX" | "NML" => (End::Right, "NN|NNP|NNPS|NNS|NX|POS|JJR NP NML $|ADJP|PRN CD JJ|JJS|RB|QP"),
        "PP" => (End::Right, "IN TO VBG VBN RP FW PP"),
        "PRT" => (End::Right, "RP"),
        "QP" => (End::Left, "$ IN NNS NN JJ RB DT CD QP JJR JJS"),
        "RRC" => (End::Right, "VP NP ADVP ADJP PP"),
        "S" => (End::Left, "TO IN VP S SBAR ADJP UCP NP"),
        "SBAR" => (End::Left, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
        "SBARQ" => (End::Left, "SQ S SINV SBARQ FRAG"),
        "SINV" => (End::Left, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
        "SQ" => (End::Left, "VBZ VBD VBP VB MD VP SQ"),
        "VP" => (End::Left, "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
        "WHADJP" => (End::Left, "CC WRB JJ ADJP"),
        "WHADVP" => (End::Right, "CC WRB"),
        "WHNP" => (End::Left, "WDT WP WP$ WHADJP WHPP WHNP"),
        "WHPP" => (End::Right, "IN TO FW"),
        _ => (End::Left, ""),
    }
}

fn choose(label: &str, children: &[Child<'_>]) -> Option<usize> {
    let (from, preferences) = preferences(label);
    let find = |from: End, fits: &dyn Fn(&str) -> bool| {
        let mut fitting = children.iter().filter(|child| fits(child.label));
        if from == End::Left { fitting.next() } else { fitting.next_back() }.map(|child| child.head)
    };
    let preferred = preferences.split_whitespace().find_map(|labels| {
        // Of several noun phrases the first is the head: the rest stand in apposition or are conjoined.
        let from = if (label, labels) == ("NP", "NP") { End::Left } else { from };
        find(from, &|child| labels.split('|').any(|label| label == child))
    });
    let is_word = |tag: &str| tag.starts_with(char::is_alphabetic);
    preferred.or_else(|| find(from, &is_word)).or_else(|| find(from, &|_| true))
}

/// The head token of each phrase. `phrases` lie within `tags`, parents before children, and none cross.
pub fn phrase_heads(tags: &[String], phrases: &[Phrase]) -> Vec<usize> {
    // The widest node so far that starts at each token. Going backwards meets children before their parents.
    let mut widest: Vec<Child<'_>> =
        tags.iter().enumerate().map(|(head, tag)| Child { label: tag, head, end: head + 1 }).collect();
    let mut heads = vec![0; phrases.len()];
    for (head, Phrase { label, tokens }) in heads.iter_mut().zip(phrases).rev() {
        let at = |token: usize| widest.get(token).filter(|_| token < tokens.end);
        let children: Vec<_> = std::iter::successors(at(tokens.start), |child| at(child.end)).copied().collect();
        *head = tokens.start;
        if let Some(chosen) = choose(label, &children) {
            *head = chosen;
            widest[tokens.start] = Child { label, head: chosen, end: tokens.end };
        }
    }
    heads
}

#[cfg(test)]
mod tests {
    use birole_record::TokenRange;

    use super::*;

    fn heads(tags: &str, phrases: &[(&str, usize, usize)]) -> Vec<usize> {
        let phrase =
            |&(label, start, end): &(&str, _, _)| Phrase { label: label.into(), tokens: TokenRange::new(start, end) };
        phrase_heads(&Vec::from_iter(tags.split(' ').map(String::from)), &Vec::from_iter(phrases.iter().map(phrase)))
    }

    #[test]
    fn heads_pass_up_the_tree() {
        // The cat on it sleeps .
        let phrases = [("S", 0, 6), ("NP", 0, 4), ("NP", 0, 2), ("PP", 2, 4), ("NP", 3, 4), ("VP", 4, 5)];
        assert_eq!(heads("DT NN IN PRP VBZ .", &phrases), [4, 1, 1, 2, 3, 4]);
    }

    #[test]
    fn the_first_of_two_noun_phrases_is_the_head() {
        assert_eq!(heads("NNP , DT NN", &[("NP", 0, 4), ("NP", 0, 1), ("NP", 2, 4)]), [0, 0, 3]);
    }

    #[test]
    fn punctuation_is_the_last_resort() {
        assert_eq!(heads("UH .", &[("FRAG", 0, 2)]), [0]);
    }
}
