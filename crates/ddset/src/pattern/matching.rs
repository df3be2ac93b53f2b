//! Finds a shape in another text.

use std::ops::Range;

use ddset_grammar::{Kind, NodeId, RuleId, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

use super::hole::Site;
use super::restriction::alternatives_around;
use super::shape::Shape;

enum Element<'a> {
    Text(&'a [u8]),
    Hole(usize, &'a Site),
}

/// For each link, the leaves of the other tree that fill it.
type Captures = Vec<Option<Range<usize>>>;

impl Shape {
    /// The text with these fills, if it parses with each fill in its place and different links differ.
    pub(crate) fn instance(&self, fills: &[Option<String>]) -> Option<Vec<u8>> {
        let text = self.filled(fills);
        let tree = match self.tree.errors() {
            [] => self.grammar.parse_strict("", &text).ok()?,
            _ => self.grammar.parse(&text),
        };
        self.find(&tree).map(|_| text)
    }

    /// The node of another tree that the fragment matches.
    pub(crate) fn find(&self, other: &Tree) -> Option<NodeId> {
        let elements = self.elements();
        let Some(context) = self.context().map(|hole| &self.holes[hole]) else {
            return Some(Tree::ROOT).filter(|&root| self.fits(&elements, other, root));
        };
        let is_excepted = |node: NodeId| {
            alternatives_around(&self.grammar, other, node).any(|one| context.restriction.except.contains(&one))
        };
        let mut nodes = other.nodes().filter(|&node| other.rule(node) == Some(context.site().rule));
        nodes.find(|&node| self.fits(&elements, other, node) && !is_excepted(node))
    }

    fn elements(&self) -> Vec<Element<'_>> {
        let (tree, span, mut elements) = (&*self.tree, self.tree.span(self.fragment()), Vec::new());
        let leaves = |range: Range<usize>| tree.leaves_in(range).iter().map(|&leaf| Element::Text(tree.text_of(leaf)));
        let mut at = span.start;
        for (hole, site) in self.sites() {
            elements.extend(leaves(at..site.range.start.max(at)).chain([Element::Hole(hole, site)]));
            at = site.range.end.max(at);
        }
        elements.extend(leaves(at..span.end.max(at)));
        elements
    }

    fn fits(&self, elements: &[Element], other: &Tree, node: NodeId) -> bool {
        let leaves = other.leaves_in(other.span(node));
        let start = other.leaves().partition_point(|leaf| leaves.first().is_some_and(|first| leaf < first));
        let words = |range: &Range<usize>| other.leaves()[range.clone()].iter().map(|&leaf| other.text_of(leaf));
        let mut pending = vec![(0, start, Captures::from(vec![None; self.holes.len()]))];
        let mut seen: FxHashMap<(usize, usize), FxHashSet<Captures>> = FxHashMap::default();
        while let Some((index, at, captures)) = pending.pop() {
            match elements.get(index) {
                _ if at > start + leaves.len() => {}
                None if at == start + leaves.len() => return true,
                None => {}
                Some(Element::Text(text)) => {
                    let is_same = other.leaves().get(at).is_some_and(|&leaf| self.is_same_token(other, leaf, text));
                    pending.extend(is_same.then_some((index + 1, at + 1, captures)));
                }
                Some(_) if !seen.entry((index, at)).or_default().insert(captures.clone()) => {}
                Some(&Element::Hole(hole, site)) => {
                    let is_linked = self.holes[hole].is_linked();
                    for end in self.ends_of_fills(other, hole, site, at) {
                        let clashes = |(known, leaves): (usize, &Option<Range<usize>>)| {
                            leaves.as_ref().is_some_and(|leaves| {
                                words(leaves).eq(words(&(at..end))) != (known == hole)
                                    && !self.are_spelt_alike(known, hole)
                            })
                        };
                        if !is_linked || !captures.iter().enumerate().any(clashes) {
                            let mut captures = captures.clone();
                            captures[hole] = is_linked.then_some(at..end);
                            pending.push((index + 1, end, captures));
                        }
                    }
                }
            }
        }
        false
    }

    /// Whether two different links have the same text in the reduced input, which shows that they need not differ.
    fn are_spelt_alike(&self, left: usize, right: usize) -> bool {
        left != right
            && self.tree.text_of(self.holes[left].site().node) == self.tree.text_of(self.holes[right].site().node)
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
    fn ends_of_fills(&self, other: &Tree, hole: usize, site: &Site, at: usize) -> Vec<usize> {
        let restriction = &self.holes[hole].restriction;
        let end_of =
            |node: NodeId| at + other.leaves_in(other.span(other.leaves()[at]).start..other.span(node).end).len();
        let starting_here = other.leaves().get(at).into_iter().flat_map(|&leaf| {
            let start = other.span(leaf).start;
            std::iter::once(leaf).chain(other.ancestors(leaf)).take_while(move |&node| other.span(node).start == start)
        });
        let can_fill = |rule: RuleId| {
            let may_stand_in = restriction.is_none() && !self.grammar.is_token(site.rule);
            rule == site.rule || may_stand_in && self.grammar.stand_ins(self.grammar.body(site.rule)).contains(&rule)
        };
        let may_be_empty = site.list().is_some() || self.grammar.minimal(site.rule) == Some("");
        let mut ends: Vec<usize> = may_be_empty.then_some(at).into_iter().collect();
        for node in starting_here {
            match site.list() {
                Some(list) if other.kind(node) == Kind::Item && other.slot(node) == Some(list) => {
                    ends.extend(std::iter::successors(Some(node), |&item| other.next_sibling(item)).map(end_of));
                }
                None if other.rule(node).is_some_and(can_fill) && restriction.admits(&self.grammar, other, node) => {
                    ends.push(end_of(node))
                }
                _ => {}
            }
        }
        ends
    }
}
