//! What makes a given tree a tree, so that no later stage loops on a cycle or indexes past the tokens.

use std::cmp::Reverse;

use birole_record::{Phrase, Side, TokenRange, Tree};
use serde::Deserialize;

/// A token that is its own ancestor, if there is one. Every head is a token.
pub(super) fn cycle(heads: &[Option<usize>]) -> Option<usize> {
    // Each token is marked by the first walk towards the root that passes it, so the time is linear.
    let mut walks = vec![None; heads.len()];
    (0..heads.len()).find_map(|start| {
        let mut at = start;
        while walks[at].is_none() {
            walks[at] = Some(start);
            at = heads[at]?;
        }
        (walks[at] == Some(start)).then_some(at)
    })
}

/// The most phrases or heads above any word, in any of the side's trees.
pub(super) fn depth(side: &Side) -> usize {
    let own: Vec<Option<usize>> = side.tokens.iter().map(|token| token.head).collect();
    let depths = side.trees.iter().map(|tree| match tree {
        Tree::Dependencies { heads, .. } => longest_chain(heads),
        Tree::Phrases { phrases, .. } => {
            let mut ends = Vec::new();
            let depths = phrases.iter().map(|Phrase { tokens, .. }| {
                while ends.pop_if(|end| *end <= tokens.start).is_some() {}
                ends.push(tokens.end);
                ends.len()
            });
            depths.max().unwrap_or(0)
        }
    });
    depths.fold(longest_chain(&own), usize::max)
}

/// `heads` form no cycle.
fn longest_chain(heads: &[Option<usize>]) -> usize {
    let mut above: Vec<Option<usize>> = heads.iter().map(|head| head.is_none().then_some(0)).collect();
    for start in 0..heads.len() {
        let unknown = std::iter::successors(Some(start), |&at| heads[at]).take_while(|&at| above[at].is_none());
        for at in Vec::from_iter(unknown).into_iter().rev() {
            above[at] = heads[at].and_then(|head| above[head]).map(|depth| depth + 1);
        }
    }
    above.into_iter().flatten().max().unwrap_or(0)
}

/// A tree in a JSON record. Its messages start with the path of the field at fault.
#[derive(Deserialize)]
#[serde(expecting = "a tree, an object with `tags` and either `phrases` or `heads` and `relations`")]
pub(super) struct GivenTree {
    tags: Vec<String>,
    phrases: Option<Vec<Phrase>>,
    heads: Option<Vec<Option<usize>>>,
    relations: Option<Vec<String>>,
}

impl GivenTree {
    pub fn checked(self, tokens: usize) -> Result<Tree, String> {
        if tokens == 0 {
            return Err(" is over tokens that the side does not have; give it `tokens`".into());
        }
        let one_each = |field, length| match length == tokens {
            true => Ok(()),
            false => Err(format!(".{field} has {length} items and the side {tokens} tokens; give one for each token")),
        };
        let tags = self.tags;
        one_each("tags", tags.len())?;
        match (self.phrases, self.heads, self.relations) {
            (Some(phrases), None, None) => Ok(Tree::Phrases { tags, phrases: nested(phrases, tokens)? }),
            (None, Some(heads), Some(relations)) => {
                one_each("heads", heads.len())?;
                one_each("relations", relations.len())?;
                if let Some(at) = heads.iter().position(|head| head.is_some_and(|head| head >= tokens)) {
                    return Err(format!(".heads[{at}] is not one of the {tokens} tokens; count them from 0"));
                }
                match cycle(&heads) {
                    Some(at) => Err(format!(".heads[{at}] is part of a cycle; give the root the head null")),
                    None => Ok(Tree::Dependencies { tags, heads, relations }),
                }
            }
            _ => Err(" is of neither kind; give it `phrases`, or else `heads` and `relations`".into()),
        }
    }
}

/// The phrases with parents before children, unless two cross.
fn nested(mut phrases: Vec<Phrase>, tokens: usize) -> Result<Vec<Phrase>, String> {
    let show = |range: TokenRange| format!("[{}, {}]", range.start, range.end);
    if let Some(at) = phrases.iter().position(|phrase| phrase.tokens.is_empty() || phrase.tokens.end > tokens) {
        return Err(format!(
            ".phrases[{at}].tokens {} is not a range of the {tokens} tokens; ranges count from 0 and leave out their end",
            show(phrases[at].tokens)
        ));
    }
    phrases.sort_by_key(|phrase| (phrase.tokens.start, Reverse(phrase.tokens.end)));
    let mut open = Vec::<TokenRange>::new();
    for &Phrase { tokens, .. } in &phrases {
        while open.pop_if(|outer| outer.end <= tokens.start).is_some() {}
        if let Some(&outer) = open.last().filter(|outer| outer.end < tokens.end) {
            return Err(format!(".phrases {} and {} cross; put one inside the other", show(outer), show(tokens)));
        }
        open.push(tokens);
    }
    Ok(phrases)
}
