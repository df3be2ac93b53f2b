//! Selects nodes by their rules, labels, texts and relatives, as in `declaration:has('var') > declarator > NAME`.

mod read;
pub(crate) mod relatives;

use std::cell::Cell;
use std::iter::successors;

use regex::bytes::Regex;
use rustc_hash::FxHashSet;

pub(crate) use self::read::Reader;
use crate::rule_set::{ExprId, RuleId};
use crate::tree::{Kind, NodeId, Tree};

/// The most nodes that one question looks at, so that a long list or a deep nest does not make a walk quadratic.
const MAX_VISITS: usize = 2048;

/// Paths, any of which suffices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Selector(Vec<Vec<Step>>);

/// One node of a path, which runs from an ancestor down to the selected node.
#[derive(Clone, Debug)]
struct Step {
    atom: Atom,
    conditions: Vec<Condition>,
    is_optional: bool,
    repeats: bool,
}

#[derive(Clone, Debug)]
enum Atom {
    Any,
    Rule(RuleId),
    /// The places inside the elements with a label, and those inside the alternatives with it.
    Label {
        elements: FxHashSet<ExprId>,
        alternatives: FxHashSet<ExprId>,
    },
    Text {
        text: String,
        any_case: bool,
    },
    Regex(Regex),
    Group(Selector),
}

#[derive(Clone, Debug)]
enum Condition {
    Related(Relation, Selector),
    /// Counted from 1.
    Nth(usize),
    Last,
    Even,
}

#[derive(Clone, Copy, Debug)]
enum Relation {
    Is,
    Not,
    Has,
    In,
    After,
    Before,
    Past,
}

impl Selector {
    pub(crate) fn any_of(selectors: impl IntoIterator<Item = Self>) -> Self {
        Self(selectors.into_iter().flat_map(|selector| selector.0).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn matches(&self, tree: &Tree, node: NodeId) -> bool {
        Question::new(tree).selects(self, node)
    }

    /// The first node that a path leads to, if it starts at a child of `node`.
    pub(crate) fn below(&self, tree: &Tree, node: NodeId) -> Option<NodeId> {
        Question::new(tree).below(self, node)
    }

    /// Whether a match of `rule` can be selected, as far as the last steps tell.
    pub(crate) fn may_select(&self, rule: RuleId) -> bool {
        self.0.iter().filter_map(|path| path.last()).any(|last| match &last.atom {
            _ if last.is_optional => true,
            Atom::Rule(wanted) => *wanted == rule,
            Atom::Group(inner) => inner.may_select(rule),
            _ => true,
        })
    }
}

/// For each rule, the selectors that may select its matches.
#[derive(Default)]
pub(crate) struct Index(Vec<Vec<usize>>);

impl Index {
    /// Adds the selector with this number, which is meant for the matches of `rules`.
    pub(crate) fn add(&mut self, number: usize, selector: &Selector, rules: impl Iterator<Item = RuleId>) {
        for rule in rules.filter(|&rule| selector.may_select(rule)) {
            self.0.resize_with(self.0.len().max(rule.index() + 1), Vec::new);
            self.0[rule.index()].push(number);
        }
    }

    pub(crate) fn of(&self, rule: RuleId) -> impl Iterator<Item = usize> + '_ {
        self.0.get(rule.index()).into_iter().flatten().copied()
    }
}

struct Question<'a> {
    tree: &'a Tree,
    visits_left: Cell<usize>,
}

impl<'a> Question<'a> {
    fn new(tree: &'a Tree) -> Self {
        Self { tree, visits_left: Cell::new(MAX_VISITS) }
    }

    fn may_visit(&self) -> bool {
        self.visits_left.replace(self.visits_left.get().saturating_sub(1)) > 0
    }

    fn row(&self, from: NodeId, next: fn(&Tree, NodeId) -> Option<NodeId>) -> impl Iterator<Item = NodeId> + '_ {
        successors(next(self.tree, from), move |&node| next(self.tree, node)).take_while(|_| self.may_visit())
    }

    fn selects(&self, selector: &Selector, node: NodeId) -> bool {
        selector.0.iter().any(|path| self.ends_at(path, Some(node)))
    }

    fn ends_at(&self, path: &[Step], mut node: Option<NodeId>) -> bool {
        let Some((last, before)) = path.split_last() else { return true };
        if last.is_optional && self.may_visit() && self.ends_at(before, node) {
            return true;
        }
        while let Some(at) = node.filter(|&at| self.fits(last, at)) {
            node = relatives::parent(self.tree, at).filter(|_| !before.is_empty());
            if self.ends_at(before, node) {
                return true;
            } else if !last.repeats {
                break;
            }
        }
        false
    }

    fn below(&self, selector: &Selector, node: NodeId) -> Option<NodeId> {
        selector.0.iter().find_map(|path| self.descend(path, node))
    }

    fn descend(&self, path: &[Step], node: NodeId) -> Option<NodeId> {
        let Some((first, rest)) = path.split_first() else { return Some(node) };
        let skipped = (first.is_optional && self.may_visit()).then(|| self.descend(rest, node)).flatten();
        let children = relatives::children(self.tree, node).take_while(|_| self.may_visit());
        skipped.or_else(|| {
            children.filter(|&child| self.fits(first, child)).find_map(|child| {
                let again = || crate::limits::with_stack(|| self.descend(path, child));
                self.descend(rest, child).or_else(|| first.repeats.then(again).flatten())
            })
        })
    }

    fn fits(&self, step: &Step, node: NodeId) -> bool {
        self.may_visit() && self.is(&step.atom, node) && step.conditions.iter().all(|one| self.holds(one, node))
    }

    fn is(&self, atom: &Atom, node: NodeId) -> bool {
        let tree = self.tree;
        let stands_in =
            |node: NodeId, places: &FxHashSet<ExprId>| tree.slot(node).is_some_and(|slot| places.contains(&slot));
        match atom {
            Atom::Any => true,
            Atom::Rule(rule) => tree.rule(node) == Some(*rule),
            Atom::Label { elements, alternatives } => {
                let first_child = tree.children(node).next().filter(|_| matches!(tree.kind(node), Kind::Rule(_)));
                stands_in(node, elements) || first_child.is_some_and(|child| stands_in(child, alternatives))
            }
            Atom::Text { text, any_case: true } => tree.text_of(node).eq_ignore_ascii_case(text.as_bytes()),
            Atom::Text { text, any_case: false } => tree.text_of(node) == text.as_bytes(),
            Atom::Regex(regex) => regex.is_match(tree.text_of(node)),
            Atom::Group(inner) => self.selects(inner, node),
        }
    }

    fn holds(&self, condition: &Condition, node: NodeId) -> bool {
        let earlier = || self.row(node, relatives::previous);
        match condition {
            Condition::Nth(position) => earlier().take(*position).count() + 1 == *position,
            Condition::Last => relatives::next(self.tree, node).is_none(),
            Condition::Even => earlier().count() % 2 == 1,
            Condition::Related(relation, selector) => {
                let selects = |other: NodeId| self.selects(selector, other);
                match relation {
                    Relation::Is => selects(node),
                    Relation::Not => !selects(node),
                    Relation::Has => self.below(selector, node).is_some(),
                    Relation::In => self.row(node, relatives::parent).any(selects),
                    Relation::After => earlier().take(1).any(selects),
                    Relation::Before => relatives::next(self.tree, node).is_some_and(selects),
                    Relation::Past => earlier().any(selects),
                }
            }
        }
    }
}
