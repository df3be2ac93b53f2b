//! A reduced input with holes: filling them, and finding them again in another text.

use std::ops::Range;
use std::sync::Arc;

use bstr::ByteSlice;
use ddset_grammar::{Grammar, Kind, NodeId, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hole::{Hole, Site};

#[derive(Clone)]
pub(crate) struct Shape {
    pub(crate) grammar: Arc<Grammar>,
    pub(crate) tree: Arc<Tree>,
    pub(crate) holes: Vec<Hole>,
}

/// A text for each hole. `None` keeps that of the reduced input.
pub(crate) type Fills = Vec<Option<String>>;

enum Element<'a> {
    Text(&'a [u8]),
    Hole(usize, &'a Site),
}

/// For each hole, the leaves of another tree that fill it.
pub(crate) type Captures = Vec<Option<Range<usize>>>;

impl Shape {
    /// All sites in the order of the text, each with the index of its hole.
    pub(crate) fn sites(&self) -> Vec<(usize, &Site)> {
        let holes = self.holes.iter().enumerate();
        let mut sites: Vec<(usize, &Site)> =
            holes.flat_map(|(index, hole)| hole.sites.iter().map(move |site| (index, site))).collect();
        sites.sort_by_key(|(_, site)| site.order(&self.tree));
        sites
    }

    /// The text with these fills, if it parses with each fill in its place and different links differ.
    pub(crate) fn instance(&self, fills: &[Option<String>]) -> Option<Vec<u8>> {
        let filled = self
            .sites()
            .into_iter()
            .filter_map(|(hole, site)| Some((site.range.clone(), self.indented(site, fills[hole].as_deref()?))));
        let filled: Vec<(Range<usize>, Vec<u8>)> = filled.collect();
        let text = ddset_reducer::splice(
            &self.grammar,
            &self.tree,
            filled.iter().map(|(range, fill)| (range.clone(), &fill[..])),
        );
        let tree = if self.tree.errors().is_empty() {
            self.grammar.parse_strict("", &text).ok()?
        } else {
            self.grammar.parse(&text)
        };
        self.capture(&tree, Tree::ROOT, Tree::ROOT).map(|_| text)
    }

    /// A fill with its later lines as far to the right as the line of its site.
    fn indented(&self, site: &Site, fill: &str) -> Vec<u8> {
        let text = self.tree.text();
        let anchor =
            if self.tree.span(site.node).is_empty() { site.range.start } else { self.tree.span(site.node).start };
        let line = &text[text[..anchor].rfind_byte(b'\n').map_or(0, |newline| newline + 1)..anchor];
        let margin = &line[..line.len() - line.trim_ascii_start().len()];
        let mut indented = fill.as_bytes().lines_with_terminator().collect::<Vec<_>>().join(margin);
        if fill.ends_with('\n') && site.list.is_some() {
            let follows_items = site.range.start > anchor;
            indented = if follows_items { [margin, &indented].concat() } else { [&indented, margin].concat() };
        }
        indented
    }

    fn elements(&self, part: NodeId) -> Vec<Element<'_>> {
        let (tree, mut elements) = (&*self.tree, Vec::new());
        let mut at = tree.span(part).start;
        let leaves = |range: Range<usize>| tree.leaves_in(range).iter().map(|&leaf| Element::Text(tree.text_of(leaf)));
        for (hole, site) in self.sites().into_iter().filter(|(_, site)| tree.contains(part, site.node)) {
            elements.extend(leaves(at..site.range.start.max(at)).chain([Element::Hole(hole, site)]));
            at = site.range.end.max(at);
        }
        elements.extend(leaves(at..tree.span(part).end.max(at)));
        elements
    }

    /// Matches the node `part` of this shape against `node` of another tree.
    pub(crate) fn capture(&self, other: &Tree, node: NodeId, part: NodeId) -> Option<Captures> {
        let (elements, leaves) = (self.elements(part), other.leaves_in(other.span(node)));
        let offset = other.leaves().partition_point(|leaf| leaves.first().is_some_and(|first| leaf < first));
        let words = |range: &Range<usize>| other.leaves()[range.clone()].iter().map(|&leaf| other.text_of(leaf));
        let mut pending = vec![(0, offset, Captures::from(vec![None; self.holes.len()]))];
        let mut seen: FxHashMap<(usize, usize), FxHashSet<Captures>> = FxHashMap::default();
        while let Some((index, at, captures)) = pending.pop() {
            // Only what the links hold bears on the rest of the match.
            let links =
                captures.iter().zip(&self.holes).filter(|(_, hole)| hole.is_linked()).map(|(leaves, _)| leaves.clone());
            if at > offset + leaves.len() || !seen.entry((index, at)).or_default().insert(links.collect()) {
                continue;
            }
            match elements.get(index) {
                None if at == offset + leaves.len() => return Some(captures),
                None => {}
                Some(Element::Text(text)) => {
                    let is_same = other.leaves().get(at).is_some_and(|&leaf| self.is_same_token(other, leaf, text));
                    pending.extend(is_same.then_some((index + 1, at + 1, captures)));
                }
                Some(&Element::Hole(hole, site)) => {
                    for end in self.ends_of_fills(other, hole, site, at) {
                        let clashes = |(known, leaves): (usize, &Option<Range<usize>>)| {
                            let both_linked = self.holes[known].is_linked() && self.holes[hole].is_linked();
                            leaves.as_ref().is_some_and(|leaves| {
                                both_linked && words(leaves).eq(words(&(at..end))) != (known == hole)
                            })
                        };
                        if !captures.iter().enumerate().any(clashes) {
                            let mut captures = captures.clone();
                            captures[hole] = Some(at..end);
                            pending.push((index + 1, end, captures));
                        }
                    }
                }
            }
        }
        None
    }

    /// Keywords are the same in any case that the grammar allows, and so are line ends.
    fn is_same_token(&self, other: &Tree, leaf: NodeId, text: &[u8]) -> bool {
        let found = other.text_of(leaf);
        let is_keyword = || {
            other
                .rule(leaf)
                .is_some_and(|token| self.grammar.constant(token).is_some() && self.grammar.accepts(token, text))
        };
        found == text
            || found.eq_ignore_ascii_case(text) && is_keyword()
            || [found, text].iter().all(|end| matches!(*end, b"\n" | b"\r\n"))
    }

    /// Where a fill of `site` can end, if it starts with leaf number `at` of another tree.
    fn ends_of_fills(&self, other: &Tree, _hole: usize, site: &Site, at: usize) -> Vec<usize> {
        let end_of =
            |node: NodeId| at + other.leaves_in(other.span(other.leaves()[at]).start..other.span(node).end).len();
        let starting_here = other.leaves().get(at).into_iter().flat_map(|&leaf| {
            let start = other.span(leaf).start;
            std::iter::once(leaf).chain(other.ancestors(leaf)).take_while(move |&node| other.span(node).start == start)
        });
        let may_be_empty = site.list.is_some() || self.grammar.minimal(site.rule) == Some("");
        let mut ends: Vec<usize> = may_be_empty.then_some(at).into_iter().collect();
        for node in starting_here {
            if site.list.is_some() && other.kind(node) == Kind::Item && other.slot(node) == site.list {
                ends.extend(std::iter::successors(Some(node), |&item| other.next_sibling(item)).map(end_of));
            } else if site.list.is_none() && other.rule(node).is_some_and(|rule| self.can_fill(site, rule)) {
                ends.push(end_of(node));
            }
        }
        ends
    }

    fn can_fill(&self, site: &Site, rule: ddset_grammar::RuleId) -> bool {
        rule == site.rule
            || !self.grammar.is_token(site.rule) && self.grammar.stand_ins(self.grammar.body(site.rule)).contains(&rule)
    }
}
