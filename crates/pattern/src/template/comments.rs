//! What a fragment says about comments, which are no nodes of the tree.

use std::fmt;
use std::ops::Range;

use ddset_grammar::{NodeId, Tree};

use super::Like;
use crate::syntax::parsed::Parsed;

/// Where a comment stands, seen from a fragment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// With no word between them.
    Before,
    /// The same, and on its last line.
    After,
    Inside,
    Anywhere,
}

/// The words that start their lines, the narrowest first.
pub const SIDES: [(&str, Side); 4] = [
    ("comment after", Side::After),
    ("comment before", Side::Before),
    ("comment inside", Side::Inside),
    ("comment anywhere", Side::Anywhere),
];
const ANY_TEXT: &str = "any";

/// A comment that a fragment needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    pub side: Side,
    /// For its whole text, marks included.
    pub like: Option<Like>,
}

pub(super) fn side_of(head: &str) -> Option<Side> {
    SIDES.iter().find(|(word, _)| *word == head).map(|&(_, side)| side)
}

impl Side {
    /// The bytes in which such a comment starts.
    fn reach(self, parsed: &Parsed, node: NodeId) -> Range<usize> {
        let words = parsed.words_of(node);
        let own = parsed.bytes_of(words.clone());
        match self {
            Self::Before => parsed.bytes_of(words.start..words.start).start..own.start,
            Self::After => {
                let blanks = parsed.text()[own.end..].iter().take_while(|&&byte| byte == b' ' || byte == b'\t').count();
                own.end..own.end + blanks + 1
            }
            Self::Inside if node != Tree::ROOT => own,
            Self::Inside | Self::Anywhere => 0..usize::MAX,
        }
    }
}

impl Comment {
    /// The comments of an input whose text fits, in order.
    pub fn candidates(&self, parsed: &Parsed) -> Vec<Range<usize>> {
        let fits = |comment: &&Range<usize>| {
            self.like.as_ref().is_none_or(|like| like.admits(parsed.text()[comment.start..comment.end].trim_ascii()))
        };
        parsed.tree.comments().iter().filter(fits).cloned().collect()
    }

    /// The text of the first of `candidates` that stands on its side of a node.
    pub fn find<'a>(&self, parsed: &'a Parsed, candidates: &[Range<usize>], node: NodeId) -> Option<&'a [u8]> {
        let reach = self.side.reach(parsed, node);
        let first = candidates.get(candidates.partition_point(|comment| comment.start < reach.start))?;
        (first.start < reach.end).then(|| parsed.text()[first.clone()].trim_ascii())
    }

    /// Reads what stands before and after the colon.
    pub(super) fn read(head: &str, text: &str) -> Result<Self, String> {
        let like = match text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
            Some(source) => {
                Some(Like::new(source).map_err(|error| format!("cannot use the regular expression: {error}"))?)
            }
            None if text == ANY_TEXT => None,
            None => return Err(format!("expected `{ANY_TEXT}`, or a regular expression between slashes")),
        };
        Ok(Self { side: side_of(head).unwrap_or(Side::Anywhere), like })
    }
}

impl fmt::Display for Comment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let head = SIDES.iter().find(|(_, side)| *side == self.side).map_or("", |(head, _)| head);
        match &self.like {
            Some(like) => write!(f, "{head}: /{}/", like.source),
            None => write!(f, "{head}: {ANY_TEXT}"),
        }
    }
}
