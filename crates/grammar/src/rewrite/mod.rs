//! Rewrites: pairs of templates in the language's own syntax, such as a loop and its body.

mod read;

use std::ops::Range;

pub(crate) use self::read::{Language, RewriteSource};
use crate::rule_set::RuleId;
use crate::selector::{Selector, relatives};
use crate::tree::{Kind, NodeId, Tree};

/// The most ways of filling the holes that are tried at one node, since several lists in a row multiply them.
const MAX_TRIES: usize = 4096;
/// The most ways of matching one node that give a result, since each costs a test run.
const MAX_MATCHES: usize = 8;

/// The text that each hole has taken.
type Fills = [Option<Range<usize>>];

/// A template that nodes are compared with, and those that may take their place.
#[derive(Debug)]
pub struct Rewrite {
    rule: RuleId,
    at: Selector,
    from: Vec<Element>,
    to: Vec<Vec<Output>>,
    holes: usize,
    any_case: bool,
    /// It is tried before other edits, at many nodes at once.
    pub is_early: bool,
    /// Its result is tried even if it is larger.
    pub grows: bool,
}

#[derive(Debug)]
enum Element {
    Word(Vec<u8>),
    /// A match of the rule or, for a list, any number of them with their separators.
    Hole {
        rule: RuleId,
        number: usize,
        is_list: bool,
    },
}

#[derive(Debug)]
enum Output {
    Text(String),
    Hole(usize),
}

/// A part of what a rewrite puts in the place of a node.
#[derive(Clone, Debug, PartialEq)]
pub enum Stretch<'a> {
    /// Text of the template.
    New(&'a str),
    /// Text of the tree, which a hole has matched.
    Kept(Range<usize>),
}

impl Rewrite {
    /// The rule whose matches it replaces.
    pub fn rule(&self) -> RuleId {
        self.rule
    }

    /// What may take the place of a node, if that matches.
    pub fn results(&self, tree: &Tree, node: NodeId) -> Vec<Vec<Stretch<'_>>> {
        if tree.rule(node) != Some(self.rule) {
            return Vec::new();
        }
        let (leaves, mut fills) = (tree.leaves_in(tree.span(node)), vec![None; self.holes]);
        let mut matcher = Matcher { tree, node, any_case: self.any_case, tries_left: MAX_TRIES, matches: Vec::new() };
        matcher.find(&self.from, leaves, &mut fills);
        if matcher.matches.is_empty() || !self.at.is_empty() && !self.at.matches(tree, node) {
            return Vec::new();
        }
        matcher.matches.iter().flat_map(|fills| self.to.iter().map(|outputs| filled(outputs, fills))).collect()
    }
}

fn filled<'a>(outputs: &'a [Output], fills: &Fills) -> Vec<Stretch<'a>> {
    let mut stretches = Vec::new();
    for output in outputs {
        match output {
            Output::Text(text) => stretches.push(Stretch::New(text)),
            Output::Hole(number) => match fills[*number].clone().filter(|fill| !fill.is_empty()) {
                Some(fill) => stretches.push(Stretch::Kept(fill)),
                // The space before an empty list goes with it.
                None => _ = stretches.pop_if(|last| *last == Stretch::New(" ")),
            },
        }
    }
    stretches
}

/// A template is compared with a node's words, and each hole must be a node, which settles the grouping.
struct Matcher<'a> {
    tree: &'a Tree,
    node: NodeId,
    any_case: bool,
    tries_left: usize,
    matches: Vec<Box<Fills>>,
}

impl Matcher<'_> {
    fn is_blank(&self, leaf: NodeId) -> bool {
        self.tree.text_of(leaf).trim_ascii().is_empty()
    }

    fn find(&mut self, elements: &[Element], leaves: &[NodeId], fills: &mut Fills) {
        let words = &leaves[leaves.iter().take_while(|&&leaf| self.is_blank(leaf)).count()..];
        let (rule, number, is_list, rest) = match elements {
            [] => return self.matches.extend(words.is_empty().then(|| Box::from(&*fills))),
            [Element::Word(word), rest @ ..] => {
                let is_same = |text: &[u8]| text == word || self.any_case && text.eq_ignore_ascii_case(word);
                if words.first().is_some_and(|&leaf| is_same(self.tree.text_of(leaf).trim_ascii())) {
                    self.find(rest, &words[1..], fills);
                }
                return;
            }
            &[Element::Hole { rule, number, is_list }, ref rest @ ..] => (rule, number, is_list, rest),
        };
        let known = fills[number].clone();
        for fill in self.fills(rule, is_list, words.first().copied()) {
            if self.tries_left == 0 || self.matches.len() == MAX_MATCHES {
                break;
            }
            self.tries_left -= 1;
            let after = &words[words.partition_point(|&leaf| self.tree.span(leaf).start < fill.end)..];
            if known.as_ref().is_none_or(|known| self.words_in(known).eq(self.words_in(&fill))) {
                fills[number] = known.clone().or(Some(fill));
                self.find(rest, after, fills);
            }
        }
        fills[number] = known;
    }

    fn words_in(&self, range: &Range<usize>) -> impl Iterator<Item = &[u8]> {
        self.tree.leaves_in(range.clone()).iter().map(|&leaf| self.tree.text_of(leaf).trim_ascii())
    }

    /// What a hole can take from this word on, the longest first.
    fn fills(&self, rule: RuleId, is_list: bool, first: Option<NodeId>) -> Vec<Range<usize>> {
        let (tree, mut fills) = (self.tree, Vec::new());
        fills.extend(is_list.then_some(0..0));
        let Some(first) = first else { return fills };
        let opens_with_it = |&above: &NodeId| {
            let before = tree.leaves_in(tree.span(above).start..tree.span(first).start);
            above > self.node && before.iter().all(|&leaf| self.is_blank(leaf))
        };
        let starting = std::iter::once(first).chain(tree.ancestors(first)).take_while(opens_with_it);
        for head in starting.filter(|&above| tree.rule(above) == Some(rule)) {
            let is_in_row = |&next: &NodeId| {
                is_list && (tree.rule(next) == Some(rule) || !matches!(tree.kind(next), Kind::Rule(_)))
            };
            let row = std::iter::successors(Some(head), |&last| relatives::next(tree, last).filter(is_in_row));
            let lasts = row.filter(|&last| tree.rule(last) == Some(rule));
            fills.extend(lasts.map(|last| tree.span(head).start..tree.span(last).end));
        }
        fills.reverse();
        fills
    }
}
