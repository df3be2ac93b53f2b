//! Matches templates against nodes.
//!
//! A template is compared with a node's words. Each hole must be a node too, which settles how the words are grouped.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use ddset_grammar::{Kind, NodeId, RuleId};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::conditions::{Condition, Measure, hash_of_words};
use super::{Element, Family, Hole, Limit, SetId, Site, Template};
use crate::syntax::parsed::Parsed;
use crate::syntax::{Syntax, lists};

/// A set that names itself recurses as deeply as the input nests, so the stack grows on demand.
const STACK_MARGIN: usize = 128 << 10;
const STACK_SEGMENT: usize = 4 << 20;

/// So many of the nodes that end with one word are asked whether they lack an ending, which keeps matching linear.
const MAX_ENDING_DEPTH: usize = 64;

/// The link under which the node of [`Element::Core`] is bound.
const CORE: u64 = 0;

/// For each link, a hash of its words. They are sorted.
pub(super) type Bindings = Vec<(u64, u64)>;

/// What an element has matched.
#[derive(Clone, Debug)]
pub struct Capture {
    pub site: Site,
    pub words: Range<usize>,
    /// A gap has none.
    pub node: Option<NodeId>,
}

/// Captures are kept as chains in one list, so that matches share them.
enum Crumb {
    Member(SetId, usize),
    Capture { capture: Capture, before: usize, inner: Option<usize> },
}

/// One way to match.
#[derive(Clone)]
pub(super) struct Way {
    pub(super) bindings: Bindings,
    pub(super) trail: usize,
}

pub(super) struct Matcher<'a> {
    pub(super) family: &'a Family,
    pub(super) syntax: &'a Syntax,
    pub(super) parsed: &'a Parsed,
    known: FxHashMap<(SetId, NodeId), Rc<[Way]>>,
    everywhere: FxHashMap<SetId, Rc<[(NodeId, Way)]>>,
    marked: FxHashMap<SetId, Rc<FxHashMap<usize, usize>>>,
    crumbs: Vec<Crumb>,
    word_counts: OnceCell<FxHashMap<&'a [u8], usize>>,
    names: OnceCell<ddset_grammar::Bindings>,
}

pub(super) fn link_id(name: &str) -> u64 {
    FxBuildHasher.hash_one(name) | 1
}

/// The link under which the amount is bound that a condition compares on one of its sides.
pub(super) fn amount_id(condition: &Condition<String>, side: &(Measure, String)) -> u64 {
    FxBuildHasher.hash_one((condition.relation, side)) | 1
}

/// The bindings of both, unless they disagree.
pub(super) fn joined(left: &Bindings, right: &[(u64, u64)]) -> Option<Bindings> {
    let mut all = left.clone();
    for &(link, words) in right {
        match all.binary_search_by_key(&link, |&(known, _)| known) {
            Ok(index) if all[index].1 != words => return None,
            Ok(_) => {}
            Err(index) => all.insert(index, (link, words)),
        }
    }
    Some(all)
}

/// Where an element can end, and what it adds to a way.
struct Advance {
    end: usize,
    node: Option<NodeId>,
    bindings: Bindings,
    inner: Option<usize>,
}

impl<'a> Matcher<'a> {
    pub(super) fn new(family: &'a Family, syntax: &'a Syntax, parsed: &'a Parsed) -> Self {
        let (known, everywhere, marked, crumbs, word_counts, names) = Default::default();
        Self { family, syntax, parsed, known, everywhere, marked, crumbs, word_counts, names }
    }

    /// The ways in which a set matches the outermost node of some words. They differ in their bindings.
    pub(super) fn set(&mut self, set: SetId, node: NodeId) -> Rc<[Way]> {
        if let Some(known) = self.known.get(&(set, node)) {
            return known.clone();
        }
        // A member that is no more than its own set adds nothing.
        self.known.insert((set, node), Rc::new([]));
        let ways: Rc<[Way]> = stacker::maybe_grow(STACK_MARGIN, STACK_SEGMENT, || self.members(set, node)).into();
        self.known.insert((set, node), ways.clone());
        ways
    }

    /// The same, for a node that is asked about only once.
    pub(super) fn members(&mut self, set: SetId, node: NodeId) -> Vec<Way> {
        let mut ways: Vec<Way> = Vec::new();
        for (member, template) in self.family.sets[set].iter().enumerate() {
            if self.may_fit(template, node) {
                self.template(set, member, node, &mut ways);
            }
            if ways.iter().any(|way| way.bindings.is_empty()) {
                break;
            }
        }
        ways
    }

    /// All nodes that a set matches, in order.
    pub(super) fn everywhere(&mut self, set: SetId) -> Rc<[(NodeId, Way)]> {
        if let Some(known) = self.everywhere.get(&set) {
            return known.clone();
        }
        self.everywhere.insert(set, Rc::new([]));
        let (parsed, mut found) = (self.parsed, Vec::new());
        let is_outermost = |&node: &NodeId| {
            let words = parsed.words_of(node);
            !words.is_empty() && parsed.tree.parent(node).is_none_or(|parent| parsed.words_of(parent) != words)
        };
        for node in parsed.tree.nodes().filter(|_| !self.family.sets[set].is_empty()).filter(is_outermost) {
            found.extend(self.members(set, node).into_iter().map(|way| (node, way)));
        }
        self.everywhere.entry(set).insert_entry(found.into()).get().clone()
    }

    /// The nodes that stand at the [`Element::Core`] of a member, each with its trail.
    pub(super) fn marked(&mut self, set: SetId) -> Rc<FxHashMap<usize, usize>> {
        if let Some(known) = self.marked.get(&set) {
            return known.clone();
        }
        let core = |way: &Way| way.bindings.iter().find(|(link, _)| *link == CORE).map(|&(_, node)| node as usize);
        let all = self.everywhere(set);
        let marked = all.iter().map(|(node, way)| (core(way).unwrap_or(node.index()), way.trail)).collect();
        self.marked.entry(set).or_insert(Rc::new(marked)).clone()
    }

    /// A quick look at the first word, which rules out most pairs.
    fn may_fit(&self, template: &Template, node: NodeId) -> bool {
        let (Some(Element::Text(text)), words) = (template.first(), self.parsed.words_of(node)) else { return true };
        self.text(text, words.start, words.end).is_some()
    }

    fn template(&mut self, set: SetId, member: usize, node: NodeId, ways: &mut Vec<Way>) {
        let (template, words) = (&self.family.sets[set][member], self.parsed.words_of(node));
        let (crumbs_before, ways_before) = ((self.crumbs.len(), self.known.len() + self.everywhere.len()), ways.len());
        self.crumbs.push(Crumb::Member(set, member));
        let mut pending = vec![(0, words.start, Way { bindings: Vec::new(), trail: self.crumbs.len() - 1 })];
        let mut seen: FxHashSet<(usize, usize, Bindings)> = FxHashSet::default();
        while let Some((index, at, way)) = pending.pop() {
            let element = match template.get(index) {
                Some(Element::Text(text)) => {
                    pending.extend(self.text(text, at, words.end).map(|end| (index + 1, end, way)));
                    continue;
                }
                Some(Element::Role(rule)) => {
                    pending.extend(self.is_read_as(node, *rule).then_some((index + 1, at, way)));
                    continue;
                }
                None if at < words.end => continue,
                _ if !seen.insert((index, at, way.bindings.clone())) => continue,
                Some(element) => element,
                None if way.bindings.is_empty() => return ways.push(way),
                None => {
                    ways.push(way);
                    continue;
                }
            };
            let fits = |end: usize| match template.get(index + 1) {
                Some(Element::Text(text)) => self.text(text, end, words.end).is_some(),
                Some(_) => true,
                None => end == words.end,
            };
            let mut places = self.places(element, at, node, &fits);
            // Each fill of a link is a search of its own, so those that cannot come again are ruled out at once.
            if matches!(element, Element::Hole(Hole { link: Some(_), .. })) && template[index + 1..].contains(element) {
                places.retain(|place| place.is_none_or(|node| self.may_recur(node)));
            }
            if let Element::Gap(label) = element {
                // The gap goes on item by item, so that each position is visited once.
                for end in self.gap_steps(label.as_deref(), at, node) {
                    pending.push((index, end, self.captured(&way, Site { set, member, index }, at..end, None, None)));
                }
            }
            for place in places {
                for Advance { end, node, bindings, inner } in self.advances(element, at, place) {
                    let Some(bindings) = joined(&way.bindings, &bindings) else { continue };
                    let next = self.captured(&way, Site { set, member, index }, at..end, node, inner);
                    pending.push((index + 1, end, Way { bindings, ..next }));
                }
            }
        }
        // The crumbs of a failed try are of no use, unless a remembered match has some of them.
        if ways.len() == ways_before && crumbs_before.1 == self.known.len() + self.everywhere.len() {
            self.crumbs.truncate(crumbs_before.0);
        }
    }

    /// Whether each word of a node is in the input more than once.
    fn may_recur(&self, node: NodeId) -> bool {
        let counts = self.word_counts.get_or_init(|| {
            let mut counts = FxHashMap::default();
            for word in self.parsed.all_words() {
                *counts.entry(word).or_default() += 1;
            }
            counts
        });
        self.parsed.words_of(node).all(|position| counts[self.parsed.word(position)] > 1)
    }

    fn captured(
        &mut self,
        way: &Way,
        site: Site,
        words: Range<usize>,
        node: Option<NodeId>,
        inner: Option<usize>,
    ) -> Way {
        self.crumbs.push(Crumb::Capture { capture: Capture { site, words, node }, before: way.trail, inner });
        Way { bindings: way.bindings.clone(), trail: self.crumbs.len() - 1 }
    }

    /// The nodes that an element could take at a position, where `None` is no words at all. What follows must fit.
    fn places(
        &self,
        element: &Element,
        at: usize,
        within: NodeId,
        fits: &dyn Fn(usize) -> bool,
    ) -> Vec<Option<NodeId>> {
        let may_be_empty = match element {
            Element::Gap(_) => return Vec::from_iter(fits(at).then_some(None)),
            Element::Hole(hole @ Hole { rule: Some(rule), .. }) => {
                // A statement's end may be a line break, which is no word, although the shortest end is a `;`.
                let mut wordless = self.parsed.wordless_at(at, within);
                let own = wordless.find(|&node| self.parsed.tree.rule(node) == Some(*rule));
                let text = own.map(|node| self.parsed.spelling(node));
                text.or(self.syntax.grammar.minimal(*rule).map(str::as_bytes).filter(|text| text.is_empty()))
                    .is_some_and(|text| hole.limit.admits(text))
            }
            _ => false,
        };
        let (mut places, mut last_end) = (Vec::from_iter((may_be_empty && fits(at)).then_some(None)), None);
        for node in self.parsed.starting_at(at, within) {
            let end = self.parsed.words_of(node).end;
            if last_end.replace(end) != Some(end) && fits(end) {
                places.push(Some(node));
            }
        }
        places
    }

    fn advances(&mut self, element: &Element, at: usize, place: Option<NodeId>) -> Vec<Advance> {
        let end = place.map_or(at, |node| self.parsed.words_of(node).end);
        let advance = |node, bindings, inner| Advance { end, node, bindings, inner };
        let Some(node) = place else { return vec![advance(None, Vec::new(), None)] };
        // A list and its items are no constructs, and only words may be a leaf that has no rule.
        let first_match = self.parsed.chain(node).next().map(|(first, _)| first);
        let Some(taken) = first_match.or(self.parsed.leaf(at).filter(|_| end == at + 1)) else { return Vec::new() };
        let through = |way: &Way| advance(Some(taken), way.bindings.clone(), Some(way.trail));
        match element {
            Element::Hole(hole) => {
                Vec::from_iter(self.hole(hole, node).map(|(found, bindings)| advance(Some(found), bindings, None)))
            }
            Element::Set(set) => self.set(*set, node).iter().map(through).collect(),
            Element::Core(Some(rule)) if !self.is_read_as(node, *rule) => Vec::new(),
            Element::Core(_) => vec![advance(Some(taken), vec![(CORE, node.index() as u64)], None)],
            Element::Deep(set, stops) => {
                let (all, tree) = (self.everywhere(*set), &self.parsed.tree);
                let stops = stops.map(|stops| self.marked(stops));
                let mut advances = Vec::new();
                for (inner, way) in &all[all.partition_point(|(other, _)| *other < node)..] {
                    if !tree.contains(node, *inner) {
                        break;
                    }
                    let mut between =
                        std::iter::once(*inner).chain(tree.ancestors(*inner)).take_while(|&one| one != node);
                    if stops.as_ref().is_some_and(|stops| between.any(|one| stops.contains_key(&one.index()))) {
                        continue;
                    }
                    advances.push(through(way));
                    if way.bindings.is_empty() {
                        break;
                    }
                }
                advances
            }
            Element::Text(_) | Element::Gap(_) | Element::Role(_) => Vec::new(),
        }
    }

    fn is_read_as(&self, node: NodeId, wanted: RuleId) -> bool {
        self.parsed.chain(node).any(|(_, rule)| self.syntax.canonical(rule) == self.syntax.canonical(wanted))
    }

    fn hole(&mut self, hole: &Hole, node: NodeId) -> Option<(NodeId, Bindings)> {
        let (parsed, syntax) = (self.parsed, self.syntax);
        let found = if hole.is_operator() {
            syntax.is_operator(parsed, node).then_some(node)?
        } else {
            parsed.chain(node).find(|&(_, rule)| hole.rule.is_none_or(|wanted| syntax.can_fill(wanted, rule)))?.0
        };
        let is_admitted = match &hole.limit {
            Limit::Except(set) => self.set(*set, node).is_empty(),
            Limit::As(rule) => self.is_read_as(node, *rule),
            limit => limit.admits(parsed.spelling(found)),
        };
        let Some(link) = hole.link.as_ref().filter(|_| is_admitted) else {
            return is_admitted.then(|| (found, Vec::new()));
        };
        let mut bindings = vec![(link_id(link), hash_of_words(parsed, node))];
        for condition in self.family.clauses.iter().flat_map(|clause| &clause.conditions) {
            for side in [&condition.left, &condition.right].into_iter().filter(|(_, name)| name == link) {
                let amount = condition.relation.amount(side.0, syntax, parsed, &self.names, found)?;
                bindings.push((amount_id(condition, side), amount));
            }
        }
        Some((found, bindings))
    }

    /// Where a gap can be after one more item.
    fn gap_steps(&self, label: Option<&str>, at: usize, within: NodeId) -> Vec<usize> {
        let (parsed, tree, mut ends) = (self.parsed, &self.parsed.tree, Vec::new());
        let is_wanted = |node: NodeId| {
            label.is_none_or(|label| tree.slot(node).is_some_and(|slot| lists::has_label(self.syntax, slot, label)))
        };
        for node in parsed.starting_at(at, within) {
            if tree.kind(node) == Kind::Item && is_wanted(node) {
                ends.push(parsed.words_of(node).end);
            }
            // In `x (',' x)*`, an element and the separator after it go together as well.
            let following = tree
                .next_sibling(node)
                .filter(|&next| parsed.is_list(next))
                .and_then(|list| tree.children(list).next());
            let in_item =
                || tree.parent(node).filter(|&item| tree.kind(item) == Kind::Item && tree.next_sibling(node).is_none());
            let Some(item) = following.or_else(|| tree.next_sibling(in_item()?)) else { continue };
            if tree.parent(item).is_some_and(|list| lists::separator(self.syntax, parsed, node, list).is_some())
                && is_wanted(item)
            {
                ends.extend(tree.children(item).last().map(|element| parsed.words_of(element).start));
            }
        }
        ends.retain(|&end| end <= parsed.words_of(within).end);
        ends
    }

    /// What follows in `text` on a mark that the input may leave out before a position, and does.
    fn without_omitted_ending<'t>(&self, text: &'t [u8], at: usize) -> Option<&'t [u8]> {
        let (parsed, last) = (self.parsed, at.checked_sub(1).filter(|_| text[0].is_ascii_punctuation())?);
        let ending_here = parsed.tree.ancestors(parsed.leaf(last)?).take_while(|&node| parsed.words_of(node).end == at);
        let mut marks =
            ending_here.take(MAX_ENDING_DEPTH).filter_map(|node| self.syntax.omissible_ending(parsed.tree.rule(node)?));
        marks.find_map(|mark| text.strip_prefix(mark.as_bytes()).filter(|_| parsed.word(last) != mark.as_bytes()))
    }

    /// Where the words of `text` end, if they come at a position.
    fn text(&self, mut text: &[u8], mut at: usize, end: usize) -> Option<usize> {
        let (parsed, grammar) = (self.parsed, &self.syntax.grammar);
        loop {
            text = text.trim_ascii_start();
            if text.is_empty() {
                return Some(at);
            }
            let mut comments =
                (!parsed.tree.comments().is_empty()).then(|| parsed.comments_before(at)).into_iter().flatten();
            if let Some(comment) = comments.find(|comment| !comment.is_empty() && text.starts_with(comment)) {
                text = &text[comment.len()..];
                continue;
            }
            if let Some(rest) =
                self.without_omitted_ending(text, at).filter(|_| at >= end || !text.starts_with(parsed.word(at)))
            {
                text = rest;
                continue;
            }
            let (leaf, word) = (parsed.leaf(at).filter(|_| at < end)?, parsed.word(at));
            let (own, rest) = text.split_at_checked(word.len())?;
            // Keywords are the same in any case that the grammar allows.
            let is_keyword = |token| grammar.constant(token).is_some() && grammar.accepts(token, own);
            if own != word && !(own.eq_ignore_ascii_case(word) && parsed.tree.rule(leaf).is_some_and(is_keyword)) {
                return None;
            }
            // `--` is not `- -`.
            let is_apart =
                || parsed.leaf(at + 1).is_some_and(|next| parsed.tree.span(leaf).end < parsed.tree.span(next).start);
            if is_apart()
                && rest.first().is_some_and(|next| !next.is_ascii_whitespace())
                && grammar.would_fuse(word, rest)
            {
                return None;
            }
            (text, at) = (rest, at + 1);
        }
    }

    /// The members that a way has used, and what their elements have matched. A gap has a capture for each item.
    pub(super) fn unwind(&self, trail: usize, members: &mut Vec<(SetId, usize)>, captures: &mut Vec<Capture>) {
        let mut pending = vec![trail];
        while let Some(index) = pending.pop() {
            match &self.crumbs[index] {
                Crumb::Member(set, member) => members.push((*set, *member)),
                Crumb::Capture { capture, before, inner } => {
                    captures.push(capture.clone());
                    pending.extend(inner.iter().chain([before]));
                }
            }
        }
    }
}
