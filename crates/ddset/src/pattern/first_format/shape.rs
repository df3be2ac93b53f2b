//! A reduced input with holes, and the texts that filling them gives.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;
use ddset_grammar::{Grammar, Kind, NodeId, RuleId, Tree, is_word_byte};
use indexmap::IndexSet;

use super::file::NearMiss;
use super::hole::{Hole, Role, Site};
use super::routes::Routes;

/// Stands for the failing fragment in a text that surrounds it.
pub(crate) const FRAGMENT_MARK: &str = "◊";

/// The most bytes that margins or longer names may add to a fill. Both multiply what a pattern file holds.
const MAX_GROWTH: usize = 1 << 20;

#[derive(Clone)]
pub(crate) struct Shape {
    pub(crate) grammar: Arc<Grammar>,
    pub(crate) tree: Arc<Tree>,
    pub(crate) holes: Vec<Hole>,
    /// The names in the input, each with its token.
    pub(super) names: Arc<IndexSet<(RuleId, String)>>,
    routes: Arc<OnceLock<Routes>>,
    /// Kept so that the file can be written again.
    pub(super) near_misses: Vec<NearMiss>,
}

/// A text for each hole. `None` keeps that of the reduced input.
pub(crate) type Fills = Vec<Option<String>>;

pub(super) fn is_name_token(grammar: &Grammar, token: RuleId) -> bool {
    grammar.constant(token).is_none()
        && grammar.minimal(token).is_some_and(|text| text.starts_with(char::is_alphabetic))
}

/// The white space with which the last line of `text` starts.
fn margin(text: &[u8]) -> &[u8] {
    let line = &text[text.rfind_byte(b'\n').map_or(0, |newline| newline + 1)..];
    &line[..line.len() - line.trim_ascii_start().len()]
}

fn indented(text: &[u8], margin: &[u8]) -> Vec<u8> {
    let lines: Vec<&[u8]> = text.lines_with_terminator().collect();
    lines.join(if lines.len() * margin.len() <= MAX_GROWTH { margin } else { b"" })
}

impl Shape {
    pub(crate) fn new(grammar: Arc<Grammar>, text: &[u8]) -> Self {
        let tree = grammar.parse_with_empty_lists(text);
        let name = |&leaf: &NodeId| match tree.kind(leaf) {
            Kind::Token(token) if is_name_token(&grammar, token) => {
                Some((token, tree.text_of(leaf).to_str().ok()?.to_owned()))
            }
            _ => None,
        };
        let names = Arc::new(tree.leaves().iter().filter_map(name).collect());
        Self {
            grammar,
            tree: Arc::new(tree),
            holes: Vec::new(),
            names,
            routes: Arc::default(),
            near_misses: Vec::new(),
        }
    }

    pub(super) fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(&self.grammar))
    }

    /// The index of the hole for the surroundings, if the fragment fails wherever it stands.
    pub(crate) fn context(&self) -> Option<usize> {
        self.holes.iter().position(|hole| hole.role() == Role::Surrounds)
    }

    /// The part of the reduced input that every instance has.
    pub(crate) fn fragment(&self) -> NodeId {
        self.context().map_or(Tree::ROOT, |hole| self.holes[hole].site().node)
    }

    /// The sites inside the fragment in the order of the text, each with the index of its hole.
    pub(crate) fn sites(&self) -> Vec<(usize, &Site)> {
        let all =
            self.holes.iter().enumerate().flat_map(|(index, hole)| hole.sites.iter().map(move |site| (index, site)));
        let mut sites: Vec<(usize, &Site)> = all.filter(|(_, site)| site.role != Role::Surrounds).collect();
        sites.sort_by_key(|(_, site)| site.order(&self.tree));
        sites
    }

    /// The text with these fills, which may not parse.
    pub(super) fn filled(&self, fills: &[Option<String>]) -> Vec<u8> {
        let renamed = |fill: &str| self.following_names(fill, fills);
        let placed = |(hole, site): (usize, &Site)| {
            let fill = fills[hole].as_deref()?;
            let fill = if site.token(&self.grammar).is_some() { fill.into() } else { renamed(fill) };
            Some((site.range.clone(), self.aligned(site, &fill)))
        };
        let mut changes: Vec<(Range<usize>, Vec<u8>)> = self.sites().into_iter().filter_map(placed).collect();
        let surroundings = self.context().and_then(|hole| fills[hole].as_deref()?.split_once(FRAGMENT_MARK));
        let (text, span) = (self.tree.text(), self.tree.span(self.fragment()));
        if surroundings.is_some() {
            changes.extend([0..span.start, span.end..text.len()].map(|outside| (outside, Vec::new())));
        }
        let text = ddset_reducer::splice(
            &self.grammar,
            &self.tree,
            changes.iter().map(|(range, fill)| (range.clone(), &fill[..])),
        );
        let Some((before, after)) = surroundings else { return text };
        let mut whole = renamed(before);
        for piece in [indented(&text, margin(&whole)), renamed(after)] {
            let would_fuse = whole
                .last()
                .zip(piece.first())
                .is_some_and(|(&left, &right)| is_word_byte(left) && is_word_byte(right));
            whole.extend(would_fuse.then_some(b' ').into_iter().chain(piece));
        }
        whole
    }

    /// A fill in which the input's names are those that their holes now have.
    fn following_names(&self, fill: &str, fills: &[Option<String>]) -> Vec<u8> {
        let new_name = |word: &[u8]| {
            let is_its_hole =
                |hole: &Hole| hole.site().token(&self.grammar).is_some() && self.tree.text_of(hole.site().node) == word;
            let is_name = self.names.iter().any(|(_, name)| name.as_bytes() == word);
            self.holes.iter().zip(fills).find(|(hole, _)| is_name && is_its_hole(hole))?.1.as_deref()
        };
        let words = fill.as_bytes().chunk_by(|&left, &right| is_word_byte(left) && is_word_byte(right));
        let words: Vec<&[u8]> = words.map(|word| new_name(word).map_or(word, str::as_bytes)).collect();
        let length: usize = words.iter().map(|word| word.len()).sum();
        if length <= fill.len() + MAX_GROWTH { words.concat() } else { fill.into() }
    }

    /// A fill with its later lines as far to the right as the line of its site.
    fn aligned(&self, site: &Site, fill: &[u8]) -> Vec<u8> {
        let span = self.tree.span(site.node);
        let anchor = if span.is_empty() { site.range.start } else { span.start };
        let margin = margin(&self.tree.text()[..anchor]);
        match indented(fill, margin) {
            lines if site.list().is_none() || !fill.ends_with(b"\n") => lines,
            lines if site.range.start > anchor => [margin, &lines].concat(),
            lines => [&lines, margin].concat(),
        }
    }
}
