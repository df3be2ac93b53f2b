//! The compact text of a pattern, such as `((<expr>))`.

use bstr::ByteSlice;
use ddset_grammar::ExprId;

use super::hole::{Hole, Role};
use super::shape::Shape;
use crate::template::printing::Printed;

impl Shape {
    /// The number of a link, from 1, among the links of its rule in the order of the text.
    fn link_number(&self, hole: usize) -> usize {
        let first = |index: usize| self.holes[index].sites.iter().map(|site| site.range.start).min();
        let is_peer = |other: &usize| {
            self.holes[*other].is_linked() && self.holes[*other].site().rule == self.holes[hole].site().rule
        };
        (0..self.holes.len()).filter(is_peer).filter(|&other| first(other) <= first(hole)).count()
    }

    fn listed(&self, alternatives: &[ExprId]) -> String {
        let shown = |&one: &ExprId| {
            let constant = self.grammar.referent(one).and_then(|rule| self.grammar.constant(rule));
            constant.map_or_else(|| self.grammar.show(one).replace('\'', "\""), |text| format!("{text:?}"))
        };
        alternatives.iter().map(shown).collect::<Vec<_>>().join(" | ")
    }

    fn restriction_text(&self, hole: &Hole) -> String {
        let (except, mut others) = (&hole.restriction.except, hole.site().alternatives(&self.grammar));
        others.retain(|one| !except.contains(one));
        match hole.restriction.bounds {
            Some(bounds) => format!(" {bounds}"),
            None if except.is_empty() => String::new(),
            None if others.len() < except.len() => format!(" only {}", self.listed(&others)),
            None => format!(" except {}", self.listed(except)),
        }
    }

    /// A hole as the pattern shows it.
    pub(crate) fn label(&self, index: usize) -> String {
        let hole = &self.holes[index];
        let name = self.grammar.name(hole.site().rule);
        match hole.role() {
            Role::Extends(list) => format!("<{}>", self.grammar.show(list)),
            Role::Surrounds if hole.restriction.is_none() => format!("any {name}"),
            Role::Surrounds => format!("any {name}, except inside {}", self.listed(&hole.restriction.except)),
            Role::Replaces if hole.is_linked() => {
                format!("<${name}{}{}>", self.link_number(index), self.restriction_text(hole))
            }
            Role::Replaces => format!("<{name}{}>", self.restriction_text(hole)),
        }
    }

    /// The fragment. Holes for parts that the reduced input lacks stay hidden, unless there is nothing else to show.
    pub(crate) fn printed(&self) -> Printed {
        let (text, span, mut printed) = (self.tree.text(), self.tree.span(self.fragment()), Printed::default());
        let shows_all = self.holes.iter().all(|hole| matches!(hole.role(), Role::Extends(_)));
        let (mut at, end) = if self.context().is_some() { (span.start, span.end) } else { (0, text.len()) };
        for (hole, site) in self.sites().into_iter().filter(|(_, site)| shows_all || !site.range.is_empty()) {
            printed.text += &text[at..site.range.start.max(at)].to_str_lossy();
            printed.notation(&self.label(hole));
            // A statement that ends with its line break still leaves one.
            at = site.range.end - usize::from(text[site.range.clone()].ends_with(b"\n"));
        }
        printed.text += text[at..end.max(at)].to_str_lossy().trim_end();
        printed
    }
}
