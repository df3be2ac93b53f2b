//! A tree with edits laid over it. The tree itself never changes, so its nodes stay valid for a whole pass.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use ddset_grammar::{Bracket, Grammar, NodeId, Tree, is_word_byte};

/// Replaces a range of the tree's text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edit {
    pub(crate) range: Range<usize>,
    pub(crate) text: Arc<[u8]>,
    /// The white space around it is left exactly as it is.
    pub(crate) is_exact: bool,
}

impl Edit {
    pub(crate) fn replace(range: Range<usize>, text: impl AsRef<[u8]>) -> Self {
        Self { range, text: text.as_ref().into(), is_exact: false }
    }

    pub(crate) fn delete(range: Range<usize>) -> Self {
        Self { range, text: Arc::default(), is_exact: false }
    }

    pub(crate) fn exact(range: Range<usize>, text: impl AsRef<[u8]>) -> Self {
        Self { is_exact: true, ..Self::replace(range, text) }
    }

    /// Puts `inner` in the place of `outer`, which lies around it, and moves its lines to the left to match.
    pub(crate) fn hoist(tree: &Tree, outer: Range<usize>, inner: Range<usize>) -> Vec<Self> {
        let text = tree.text();
        let indentation = |at: usize| {
            let line = text[..at].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
            text[line..].iter().take_while(|&&byte| is_blank(byte)).count()
        };
        let mut edits = vec![Self::delete(outer.start..inner.start), Self::delete(inner.end..outer.end)];
        if text[outer.start..inner.start].contains(&b'\n') {
            let (from, to) = (indentation(outer.start), indentation(inner.start));
            let lines =
                text[inner.clone()].find_iter("\n").map(|at| inner.start + at + 1).filter(|&line| line < inner.end);
            let margins = lines.filter(|&line| from < to && indentation(line) >= to).map(|line| line + from..line + to);
            let is_blank = |&leaf: &NodeId| tree.text_of(leaf).trim_ascii().is_empty();
            let margins = margins.filter(|margin| tree.leaves_in(margin.clone()).iter().all(is_blank));
            edits.extend(margins.map(|margin| Self::exact(margin, "")));
        }
        edits.retain(|edit| !edit.range.is_empty());
        edits
    }
}

/// A stretch of a draft's text, and the stretch of the tree's text that it copies or replaces.
pub(crate) struct Piece {
    pub(crate) range: Range<usize>,
    pub(crate) from: Range<usize>,
    pub(crate) is_new: bool,
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Up to this size a candidate is parsed again, which costs less than the quickest test.
pub(crate) const RECHECKED_BYTES: usize = 4096;

#[derive(Clone)]
pub(crate) struct Draft<'a> {
    pub(crate) grammar: &'a Grammar,
    pub(crate) tree: Arc<Tree>,
    /// In order, and without overlaps.
    edits: Arc<Vec<Edit>>,
    /// It is worked out when the first candidate is checked.
    demand: Arc<OnceLock<Demand>>,
}

/// What a candidate must meet: no more than the tree does.
#[derive(Clone, Copy)]
enum Demand {
    Nothing,
    /// A fallback takes almost anything, so most broken candidates would count as valid.
    Understood,
    /// It follows the grammar, and fallbacks take at most so many leaves.
    Valid(usize),
}

impl<'a> Draft<'a> {
    pub(crate) fn new(grammar: &'a Grammar, tree: Arc<Tree>) -> Self {
        Self { grammar, demand: Arc::default(), tree, edits: Arc::default() }
    }

    pub(crate) fn unchecked(self) -> Self {
        Self { demand: Arc::new(Demand::Nothing.into()), ..self }
    }

    fn demand(&self) -> Demand {
        *self.demand.get_or_init(|| {
            if !self.tree.errors().is_empty() {
                return Demand::Nothing;
            }
            match self.grammar.leaves_in_fallbacks(&self.tree) {
                0 => Demand::Understood,
                leaves => Demand::Valid(leaves),
            }
        })
    }

    /// This draft with further edits. Of two that overlap, the outer one wins, or else the later one.
    pub(crate) fn with(&self, added: impl IntoIterator<Item = Edit>) -> Self {
        let mut all: Vec<Edit> = added.into_iter().chain(self.edits.iter().cloned()).collect();
        all.sort_by_key(|edit| (edit.range.start, !edit.range.is_empty(), std::cmp::Reverse(edit.range.end)));
        let text = self.tree.text();
        let mut edits: Vec<Edit> = Vec::with_capacity(all.len());
        for edit in all {
            let Some(last) = edits.last_mut() else {
                edits.push(edit);
                continue;
            };
            let only_deletes = |edit: &Edit| edit.text.is_empty() && !edit.is_exact;
            let between = last.range.end..edit.range.start;
            if between.start > between.end {
                last.range.end = last.range.end.max(edit.range.end);
            } else if only_deletes(last)
                && only_deletes(&edit)
                && text[between.clone()].trim_ascii_start().is_empty()
                && (between.is_empty() || self.tree.first_leaf_in(between).is_none())
            {
                last.range.end = edit.range.end;
            } else {
                edits.push(edit);
            }
        }
        Self { edits: Arc::new(edits), ..self.clone() }
    }

    /// Whether an edit has replaced all of the node.
    pub(crate) fn is_gone(&self, node: NodeId) -> bool {
        self.has_replaced(self.tree.span(node))
    }

    pub(crate) fn has_replaced(&self, range: Range<usize>) -> bool {
        let after = self.edits.partition_point(|edit| edit.range.start <= range.start);
        self.edits[..after].last().is_some_and(|edit| range.end <= edit.range.end)
    }

    /// Whether an edit has changed any of `range`, or has put text in where it starts.
    pub(crate) fn overlaps(&self, range: &Range<usize>) -> bool {
        let before = self.edits.partition_point(|edit| edit.range.start < range.end.max(range.start + 1));
        self.edits[..before].last().is_some_and(|edit| range.start < edit.range.end.max(edit.range.start + 1))
    }

    pub(crate) fn text(&self) -> Vec<u8> {
        self.render(|_| {})
    }

    /// The text. `on_piece` hears where each stretch of it comes from.
    pub(crate) fn render(&self, mut on_piece: impl FnMut(Piece)) -> Vec<u8> {
        let (tree, source) = (&*self.tree, self.tree.text());
        let mut text = Vec::with_capacity(source.len() - self.edits.iter().map(|edit| edit.range.len()).sum::<usize>());
        // The leaf with which the text ends, or that was replaced by its end, and where that end starts.
        let mut tail: Option<(NodeId, usize)> = None;
        let mut append =
            |from: Range<usize>, new: Option<&[u8]>, last_token: Option<(NodeId, usize)>, is_exact: bool| {
                let piece = new.unwrap_or(&source[from.clone()]);
                let Some(first) = piece.first() else { return };
                if let Some((leaf, start)) = tail.filter(|_| !is_exact && !first.is_ascii_whitespace()) {
                    let separator = self.grammar.separator(tree, leaf, &text[start..], piece);
                    text.extend_from_slice(separator.as_bytes());
                }
                on_piece(Piece { range: text.len()..text.len() + piece.len(), from, is_new: new.is_some() });
                text.extend_from_slice(piece);
                tail = last_token.map(|(leaf, length)| (leaf, text.len() - length.min(text.len())));
            };
        let (mut copied, mut was_exact) = (0, false);
        for (index, edit) in self.edits.iter().enumerate() {
            let limit = self.edits.get(index + 1).map_or(source.len(), |next| next.range.start);
            let range = if edit.text.is_empty() && !edit.is_exact {
                self.with_its_spacing(edit.range.clone(), copied..limit)
            } else {
                edit.range.clone()
            };
            let kept = copied..range.start;
            let last_leaf = tree.last_leaf_in(kept.clone()).filter(|&leaf| tree.span(leaf).end == kept.end);
            append(kept, None, last_leaf.map(|leaf| (leaf, tree.span(leaf).len())), was_exact);
            let replaced = (!edit.is_exact && !edit.text.is_empty())
                .then(|| tree.last_leaf_in(0..edit.range.end).or(tree.leaves().first().copied()));
            append(
                range.clone(),
                Some(&edit.text),
                replaced.flatten().map(|leaf| (leaf, last_token_length(&edit.text))),
                edit.is_exact,
            );
            (copied, was_exact) = (range.end, edit.is_exact);
        }
        append(copied..source.len(), None, None, was_exact);
        text
    }

    /// Widens a deletion, within `bounds`, by the white space that would be left over.
    fn with_its_spacing(&self, range: Range<usize>, bounds: Range<usize>) -> Range<usize> {
        let (tree, source) = (&*self.tree, self.tree.text());
        let from = tree
            .last_leaf_in(bounds.start..range.start)
            .map_or(bounds.start, |leaf| tree.span(leaf).end)
            .min(range.start);
        let to =
            tree.first_leaf_in(range.end..bounds.end).map_or(bounds.end, |leaf| tree.span(leaf).start).max(range.end);
        let (before, after) = (&source[from..range.start], &source[range.end..to]);
        let blanks_before = before.iter().rev().take_while(|&&byte| is_blank(byte)).count();
        let blanks_after = after.iter().take_while(|&&byte| is_blank(byte)).count();
        let line_start = range.start - blanks_before;
        let starts_line = line_start == 0 || source[line_start - 1] == b'\n';
        let space_after = after.len() - after.trim_ascii_start().len();
        let to_next_line = after[..space_after].rfind_byte(b'\n').map(|newline| newline + 1);
        let (marks, rest) = (self.grammar.punctuation(), &source[range.end..]);
        let follows_opener = || {
            marks.brackets().any(|(kind, opener, _)| kind != Bracket::Angle && source[..range.start].ends_with(opener))
        };
        let ends_phrase = || {
            matches!(rest, [] | [b'\r' | b'\n', ..])
                || marks.starts_with_stop(rest)
                || marks.brackets().any(|(.., closer)| rest.starts_with(closer))
        };
        match (starts_line, to_next_line) {
            (true, Some(length)) => line_start..range.end + length,
            (true, None) if source[..range.end].ends_with(b"\n") => line_start..range.end,
            (true, None) => range.start..range.end + blanks_after,
            (false, None) if blanks_before == 0 && follows_opener() => range.start..range.end + blanks_after,
            (false, None) if blanks_after == 0 && !ends_phrase() => range,
            (false, _) => line_start..range.end,
        }
    }

    /// The text, unless it is small enough to check and breaks a grammar that the tree follows.
    pub(crate) fn checked_text(&self) -> Option<Vec<u8>> {
        Some(self.text()).filter(|text| self.allows(text))
    }

    /// Whether `text` may be run. A large one is checked only once it has failed, which is far rarer.
    pub(crate) fn allows(&self, text: &[u8]) -> bool {
        text.len() > RECHECKED_BYTES || self.is_as_valid(text)
    }

    /// Whether `text`, which `allows` has let through, may become the result.
    pub(crate) fn allows_as_result(&self, text: &[u8]) -> bool {
        text.len() <= RECHECKED_BYTES || self.is_as_valid(text)
    }

    fn is_as_valid(&self, text: &[u8]) -> bool {
        match self.demand() {
            Demand::Nothing => true,
            Demand::Understood => self.grammar.is_understood(text),
            Demand::Valid(most) => {
                let tree = self.grammar.parse_strict("", text);
                tree.is_ok_and(|tree| self.grammar.leaves_in_fallbacks(&tree) <= most)
            }
        }
    }
}

/// A guess that is good enough to see whether the next token would fuse with it.
fn last_token_length(text: &[u8]) -> usize {
    text.iter().rev().take_while(|&&byte| is_word_byte(byte)).count().max(1)
}

/// The measure of inputs: bytes other than white space, then all bytes.
pub fn size(text: &[u8]) -> (usize, usize) {
    (text.iter().filter(|byte| !byte.is_ascii_whitespace()).count(), text.len())
}

/// The text of `tree` with some ranges replaced, and with separators where tokens would fuse.
pub fn splice<'a>(
    grammar: &Grammar,
    tree: &Arc<Tree>,
    replacements: impl Iterator<Item = (Range<usize>, &'a [u8])>,
) -> Vec<u8> {
    let changes = replacements.filter(|(range, text)| tree.text()[range.clone()] != **text);
    Draft::new(grammar, tree.clone()).with(changes.map(|(range, text)| Edit::replace(range, text))).text()
}
