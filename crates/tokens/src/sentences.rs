//! Sentence ends inside a line. An argument never crosses one, so a false cut loses arguments while a missed cut costs
//! little: wherever there is doubt, there is no cut.

use birole_record::{Token, TokenRange};

use crate::characters::{is_han, usual_width};
use crate::english::is_abbreviation;

/// Opening marks with their closing marks. The straight quote does both jobs, and single quotes are also apostrophes.
const PAIRS: [(&str, &str); 14] = [
    ("\"", "\""),
    ("'", "'"),
    ("“", "”"),
    ("‘", "’"),
    ("「", "」"),
    ("『", "』"),
    ("``", "''"),
    ("«", "»"),
    ("(", ")"),
    ("[", "]"),
    ("-LRB-", "-RRB-"),
    ("【", "】"),
    ("《", "》"),
    ("〈", "〉"),
];

/// In tokens. Quotation marks further apart are taken to be unpaired, or a stray one would join many sentences.
const LONGEST_QUOTATION: usize = 200;

/// Parts the tokens into sentences, in order. No tokens give no sentences.
///
/// There is no cut after an abbreviation, an initial or an ellipsis, or inside a closed quotation or bracket.
pub fn sentences(tokens: &[Token]) -> Vec<TokenRange> {
    let line =
        Line { tokens, words: tokens.iter().map(|token| token.text.chars().map(usual_width).collect()).collect() };
    let openers = line.openers();
    let mut enclosed = vec![false; tokens.len()];
    for (closer, opener) in openers.iter().enumerate() {
        if let Some(opener) = opener {
            enclosed[opener + 1..=closer].fill(true);
        }
    }

    let mut sentences = Vec::new();
    let (mut start, mut at) = (0, 0);
    let mut has_words = false;
    let last_word = line.words.iter().rposition(|word| word.contains(char::is_alphanumeric));
    while at < tokens.len() {
        has_words |= line.words[at].contains(char::is_alphabetic);
        let stops = TokenRange::new(at, at + line.words[at..].iter().take_while(|word| is_stop(word)).count());
        if stops.is_empty() {
            at += 1;
            continue;
        }
        at = (stops.end..tokens.len()).find(|&at| openers[at].is_none() && !line.closes(at)).unwrap_or(tokens.len());
        // A closing mark with no opener ends a quotation that began before the line.
        let opener = openers[stops.end..at].iter().map(|opener| opener.unwrap_or(0)).min();
        if last_word.is_some_and(|last_word| at <= last_word)
            && has_words
            && !enclosed[at]
            && line.is_final(stops)
            && line.may_open_sentence(at)
            && opener.is_none_or(|opener| line.ends_with_its_quotation(start, opener, stops))
        {
            sentences.push(TokenRange::new(start, at));
            (start, has_words) = (at, false);
        }
    }
    sentences.extend((start < tokens.len()).then_some(TokenRange::new(start, tokens.len())));
    sentences
}

fn is_stop(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| ".!?。…".contains(c))
}

struct Line<'a> {
    tokens: &'a [Token],
    /// The tokens' text, in its usual width.
    words: Vec<String>,
}

impl Line<'_> {
    /// Whether white space or an end of the line comes just before this token.
    fn spaced(&self, at: usize) -> bool {
        at == 0 || self.tokens.get(at).is_none_or(|token| self.tokens[at - 1].chars.end < token.chars.start)
    }

    /// Whether the token can only be a closing mark. A straight quote shows that by its spacing.
    fn closes(&self, at: usize) -> bool {
        let leans_back = !self.spaced(at) && self.spaced(at + 1);
        PAIRS.iter().any(|&(opener, closer)| closer == self.words[at] && (opener != closer || leans_back))
    }

    /// For each closing mark, the token that opened it.
    fn openers(&self) -> Vec<Option<usize>> {
        let mut openers = vec![None; self.words.len()];
        // A second opening mark of one kind shows that the first was never closed.
        let mut open = [None; PAIRS.len()];
        for (at, word) in self.words.iter().enumerate() {
            let Some(kind) = PAIRS.iter().position(|&(opener, closer)| opener == word || closer == word) else {
                continue;
            };
            let leans_forward = self.spaced(at) && !self.spaced(at + 1);
            let may_close = PAIRS[kind].1 == word && !(PAIRS[kind].0 == word && leans_forward);
            match open[kind].take().filter(|opener| may_close && at - opener <= LONGEST_QUOTATION) {
                Some(opener) => openers[at] = Some(opener),
                None if !self.closes(at) => open[kind] = Some(at),
                None => {}
            }
        }
        openers
    }

    /// Whether a run of stops is neither an ellipsis nor the dot of a short form, a name or an address.
    fn is_final(&self, stops: TokenRange) -> bool {
        match self.words[stops.indices()].concat().as_str() {
            "." => {
                let before = self.words[..stops.start].last().map_or("", String::as_str);
                let after = self.words.get(stops.end).map_or("", String::as_str);
                let last_part = before.rsplit('.').next().unwrap_or(before);
                let initial = last_part.len() == 1 && last_part.starts_with(char::is_alphabetic);
                let numbered = before.eq_ignore_ascii_case("no") && after.starts_with(char::is_numeric);
                let inside_word = !self.spaced(stops.end)
                    && after.starts_with(char::is_alphanumeric)
                    && !self.lacks_a_space(stops.start);
                !(initial || numbered || inside_word || is_abbreviation(before))
            }
            marks => marks.contains(['!', '?']) || marks.matches('。').count() == 1,
        }
    }

    /// Whether the dot at `at` ends a sentence with no space after it, as in `all.We agree`. In `java.util.List`,
    /// `fs.Open(path)`, `README.MD` and `os.FileInfo` it does not.
    fn lacks_a_space(&self, at: usize) -> bool {
        let is_plain = |word: &str| word.chars().skip(1).all(char::is_lowercase);
        let touches_code =
            |at: usize, marks: &str| self.words.get(at).is_some_and(|word| word.contains(|c| marks.contains(c)));
        let (Some(before), Some(after)) = (at.checked_sub(1), self.words.get(at + 1)) else { return false };
        let ends_the_line = at + 3 >= self.words.len();
        after.starts_with(char::is_uppercase)
            && is_plain(after)
            && (is_plain(&self.words[before]) || self.words[before].chars().all(char::is_numeric))
            && (self.spaced(before) || !touches_code(before - 1, "./\\_`@:"))
            && (self.spaced(at + 2) || !touches_code(at + 2, if ends_the_line { "(/_`" } else { "(./_`" }))
    }

    fn may_open_sentence(&self, at: usize) -> bool {
        let after_chinese_stop = self.words[at - 1] == "。";
        !self.words[at].starts_with(|c: char| ",;:、—–-.!?。".contains(c) || (c.is_lowercase() && !after_chinese_stop))
    }

    /// Whether the sentence from `start` is over once the quotation or bracket from `opener`, ending in `stops`, is.
    fn ends_with_its_quotation(&self, start: usize, opener: usize, stops: TokenRange) -> bool {
        let stop = self.words[stops.end - 1].as_str();
        if opener <= start {
            // The speaker may follow: `"Why?" Ann asked.` and “走吧。”他说。 English would not use a full stop there.
            stop == "." && !self.words[stops.start - 1].contains(is_han)
        } else {
            let is_bracket = ["(", "[", "-LRB-", "【", "《", "〈"].contains(&self.words[opener].as_str());
            !is_bracket && (matches!(stop, "." | "。") || matches!(self.words[opener - 1].as_str(), ":" | ","))
        }
    }
}

#[cfg(test)]
mod tests {
    use birole_record::CharRange;

    use super::*;

    /// In `marked`, a space or `|` parts tokens, and `¶` comes before each sentence but the first.
    fn check(marked: &str) {
        let (mut tokens, mut starts, mut at) = (Vec::new(), vec![0], 0);
        for piece in marked.split_inclusive([' ', '|']) {
            starts.extend(piece.starts_with('¶').then_some(tokens.len()));
            let word = piece.trim_matches([' ', '|', '¶']);
            let end = at + word.chars().count();
            tokens.push(Token::new(word, CharRange::new(at, end)));
            at = end + usize::from(piece.ends_with(' '));
        }
        starts.push(tokens.len());
        let expected: Vec<_> = starts.windows(2).map(|pair| TokenRange::new(pair[0], pair[1])).collect();
        assert_eq!(sentences(&tokens), expected, "{marked}");
    }

    #[test]
    fn stops_end_sentences() {
        check("The mayor resigned|. ¶Nobody replaced her|.");
        check("Really ? ! ¶Yes .");
        check("市长|辞职|了|。|¶没有|人|接替|她|！|¶为什么|?|¶不|知道|。|¶iPhone|坏|了");
        assert_eq!(sentences(&[]), []);
    }

    #[test]
    fn short_forms_and_ellipses_do_not() {
        check("Dr|. Li met J|. Smith of the U.S|. Navy at No|. 10|.");
        check("1|. Wait ... Then . . . Go");
        check("约翰|.|史密斯|……|他|。|。|。|走|了");
        check("They sold Yahoo|! shares|.");
    }

    #[test]
    fn a_forgotten_space_hides_no_end_but_code_has_none() {
        check("Hi folks|.|¶Our server crashed|.|¶I|'m sorry|.|¶Thanks|.");
        check("It closed in 2019|.|¶Nobody came|.");
        check("Import java|.|util|.|List and call fs|.|Open|(|) on README|.|MD for an os|.|FileInfo at example|.|com");
        check("Ask Mr|.|Li or J|.|Smith");
    }

    #[test]
    fn a_quotation_stays_with_its_speaker() {
        check("\"|We won|. They lost|,|\" she said|. ¶\"|Why|?|\" Ann asked|.");
        check("She said , \" We won . They lost . \" ¶Nobody laughed .");
        check("'|It is the boys|' fault|,|' he said|. ¶Fine|.");
        check("他|说|：|“|走|吧|。|天|黑|了|。|”|¶「|好|。|」|她|说|。|¶我|喊|“|停|！|”|就|跑|了");
        check("It failed (|why|?|) Monday|. ¶(|It was old|.|) ¶We left|.");
    }

    #[test]
    fn a_stray_quote_does_not_stop_later_cuts() {
        check("He said \"|we won|. ¶They lost|. ¶She said \"|no|\"|.");
        check("Ready|?|\" Ann asked|. ¶Go|! \"");
        check("We won|.|\" ¶They lost|. ¶She said \"|no|\"|.");
        check("他|说|“|走|吧|。|¶天|黑|了|。|¶她|说|“|好|”|。");
    }
}
