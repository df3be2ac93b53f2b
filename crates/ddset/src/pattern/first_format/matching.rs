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
type Captures = Vec<(usize, Range<usize>)>;

/// The leaves of a node, as indices among all.
fn leaves_of(tree: &Tree, node: NodeId) -> Range<usize> {
    let leaves = tree.leaves_in(tree.span(node));
    let start = tree.leaves().partition_point(|leaf| leaves.first().is_some_and(|first| leaf < first));
    start..start + leaves.len()
}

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
            let all = leaves_of(other, Tree::ROOT);
            return self.ends(&elements, other, all.clone(), true).contains(&all.end).then_some(Tree::ROOT);
        };
        let is_excepted = |node: NodeId| {
            let except = &context.restriction.except;
            !except.is_empty() && alternatives_around(&self.grammar, other, node).any(|one| except.contains(&one))
        };
        let mut nodes = other.nodes().filter(|&node| other.rule(node) == Some(context.site().rule));
        // The nodes of a chain such as `a+b+c` start at the same leaf, so one search serves them all.
        let (mut searched, mut ends) = (None::<Range<usize>>, FxHashSet::default());
        nodes.find(|&node| {
            let leaves = leaves_of(other, node);
            if searched.as_ref().is_none_or(|known| known.start != leaves.start || known.end < leaves.end) {
                (searched, ends) = (Some(leaves.clone()), self.ends(&elements, other, leaves.clone(), false));
            }
            ends.contains(&leaves.end) && !is_excepted(node)
        })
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

    /// Where the elements can end within `leaves`. With `wants_whole`, the search stops once they cover all of them.
    fn ends(&self, elements: &[Element], other: &Tree, leaves: Range<usize>, wants_whole: bool) -> FxHashSet<usize> {
        let (mut ends, mut seen_items) = (FxHashSet::default(), FxHashSet::default());
        let words = |range: &Range<usize>| other.leaves()[range.clone()].iter().map(|&leaf| other.text_of(leaf));
        let mut pending = vec![(0, leaves.start, Captures::new())];
        let mut seen: FxHashMap<(usize, usize), FxHashSet<Captures>> = FxHashMap::default();
        while let Some((index, at, captures)) = pending.pop() {
            match elements.get(index) {
                _ if at > leaves.end => {}
                None if wants_whole && at == leaves.end => return FxHashSet::from_iter([at]),
                None => _ = ends.insert(at),
                Some(Element::Text(text)) => {
                    let is_same = other.leaves().get(at).is_some_and(|&leaf| self.is_same_token(other, leaf, text));
                    pending.extend(is_same.then_some((index + 1, at + 1, captures)));
                }
                Some(_) if !seen.entry((index, at)).or_default().insert(captures.clone()) => {}
                Some(&Element::Hole(hole, site)) => {
                    let is_linked = self.holes[hole].is_linked();
                    // The ends after an item that was seen are pending already.
                    let is_new = |item: &NodeId| is_linked || seen_items.insert((index, *item, captures.clone()));
                    for end in self.ends_of_fills(other, hole, site, at, is_new) {
                        let clashes = |(known, leaves): &(usize, Range<usize>)| {
                            let is_same = leaves.len() == end - at && words(leaves).eq(words(&(at..end)));
                            is_same != (*known == hole) && !self.are_spelt_alike(*known, hole)
                        };
                        if !is_linked || !captures.iter().any(clashes) {
                            let mut captures = captures.clone();
                            captures.retain(|(known, _)| *known != hole);
                            captures.extend(is_linked.then_some((hole, at..end)));
                            pending.push((index + 1, end, captures));
                        }
                    }
                }
            }
        }
        ends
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
    fn ends_of_fills(
        &self,
        other: &Tree,
        hole: usize,
        site: &Site,
        at: usize,
        mut is_new: impl FnMut(&NodeId) -> bool,
    ) -> Vec<usize> {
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
                    let items = std::iter::successors(Some(node), |&item| other.next_sibling(item));
                    ends.extend(items.take_while(&mut is_new).map(end_of));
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
