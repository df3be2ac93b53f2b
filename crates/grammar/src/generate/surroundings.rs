//! The rules around the place that is being generated, and whether they make up a predicate's context.

use crate::rule_set::{ExprId, RuleId, RuleSet};
use crate::tree::{Kind, NodeId, Tree};

/// Where a guarded form may be generated.
pub(crate) struct Setting {
    pub(crate) parent: Vec<Enclosure>,
    pub(crate) inside: Vec<Enclosure>,
    pub(crate) not_inside: Vec<Enclosure>,
}

/// A rule, with elements that it must have begun by the place in question.
pub(crate) struct Enclosure {
    pub(crate) rule: RuleId,
    pub(crate) elements: Vec<Element>,
}

/// A rule or a token directly in an enclosing rule, or directly in a finished child of it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Element {
    pub(crate) child: Option<RuleId>,
    pub(crate) rule: RuleId,
}

/// The open rules, outermost first, each with the elements that it has so far.
#[derive(Default)]
pub(super) struct Surroundings(Vec<Enclosure>);

impl Surroundings {
    /// The rules above `node`, which is to be replaced.
    pub(super) fn above(tree: &Tree, node: NodeId) -> Self {
        let mut open: Vec<Enclosure> = tree
            .ancestors(node)
            .filter_map(|outer| Enclosure::of_node(tree, outer, |child| child < node, Some(node)))
            .collect();
        open.reverse();
        Self(open)
    }

    /// The rules around `place` in `rule`. The site is what matched the place, or else the match of the rule.
    pub(super) fn at_place(rule_set: &RuleSet, site: Option<(&Tree, NodeId)>, rule: RuleId, place: ExprId) -> Self {
        let mut surroundings = site.map(|(tree, node)| Self::above(tree, node)).unwrap_or_default();
        if let Some((tree, node)) = site
            && tree.kind(node) == Kind::Rule(rule)
            && !rule_set.walk(place).any(|inner| tree.slot(node) == Some(inner))
        {
            let start = rule_set.walk(place).min();
            surroundings.note(rule);
            surroundings.0.extend(Enclosure::of_node(tree, node, |child| tree.slot(child) < start, None));
        } else if surroundings.0.last().is_none_or(|innermost| innermost.rule != rule) {
            surroundings.open(rule);
        }
        surroundings
    }

    /// Adds an element to the innermost rule.
    pub(super) fn note(&mut self, rule: RuleId) {
        if let Some(innermost) = self.0.last_mut() {
            innermost.add(Element { child: None, rule });
        }
    }

    pub(super) fn open(&mut self, rule: RuleId) {
        self.note(rule);
        self.0.push(Enclosure { rule, elements: Vec::new() });
    }

    pub(super) fn close(&mut self) {
        let (Some(closed), Some(outer)) = (self.0.pop(), self.0.last_mut()) else { return };
        for element in closed.elements.iter().filter(|element| element.child.is_none()) {
            outer.add(Element { child: Some(closed.rule), rule: element.rule });
        }
    }

    /// Whether a form of the innermost rule stands in `setting`.
    pub(super) fn are(&self, setting: &Setting) -> bool {
        let parent = self.0.iter().rev().nth(1);
        if !setting.parent.is_empty() && parent.and_then(|parent| parent.best_fit(&setting.parent)).is_none() {
            return false;
        }
        for open in self.0.iter().rev() {
            let (wanted, unwanted) = (open.best_fit(&setting.inside), open.best_fit(&setting.not_inside));
            if wanted.is_some() || unwanted.is_some() {
                return wanted > unwanted;
            }
        }
        setting.inside.is_empty()
    }
}

impl Enclosure {
    /// The rule of `node`, with those of its elements that have begun. One that holds `site` is not finished.
    fn of_node(tree: &Tree, node: NodeId, has_begun: impl Fn(NodeId) -> bool, site: Option<NodeId>) -> Option<Self> {
        let Kind::Rule(rule) = tree.kind(node) else { return None };
        let mut enclosure = Self { rule, elements: Vec::new() };
        for (child, rule) in elements_of(tree, node).into_iter().filter(|&(child, _)| has_begun(child)) {
            enclosure.add(Element { child: None, rule });
            if site.is_none_or(|site| !tree.contains(child, site)) {
                for (_, inner) in elements_of(tree, child) {
                    enclosure.add(Element { child: Some(rule), rule: inner });
                }
            }
        }
        Some(enclosure)
    }

    fn add(&mut self, element: Element) {
        if !self.elements.contains(&element) {
            self.elements.push(element);
        }
    }

    /// The most elements that any of the entries which describe this rule names.
    fn best_fit(&self, entries: &[Self]) -> Option<usize> {
        let fits =
            |entry: &&Self| entry.rule == self.rule && entry.elements.iter().all(|one| self.elements.contains(one));
        entries.iter().filter(fits).map(|entry| entry.elements.len()).max()
    }
}

/// The rules and tokens directly in `node`, looking through its lists.
fn elements_of(tree: &Tree, node: NodeId) -> Vec<(NodeId, RuleId)> {
    /// Later items of a list are of the same rules as these, and a long list would be walked for each of them.
    const MAX_CHILDREN: usize = 256;
    let mut found = Vec::new();
    for child in tree.children(node).take(MAX_CHILDREN) {
        found.extend(tree.rule(child).map(|rule| (child, rule)));
        if matches!(tree.kind(child), Kind::List | Kind::Item) {
            found.extend(elements_of(tree, child));
        }
    }
    found
}
