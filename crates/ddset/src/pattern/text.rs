//! The compact text of a pattern, such as `((<expr>))`.

use bstr::ByteSlice;
use ddset_grammar::ExprId;

use super::hole::{Hole, Role};
use super::restriction::{Bounds, Quantity};
use super::shape::Shape;

/// A stretch of a pattern's text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    /// Text that every instance has.
    Concrete(String),
    /// A hole, as in `<expr>`, with its index.
    Hole(String, usize),
}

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
        let quantity = |of: Quantity| if of == Quantity::Length { " of length" } else { "" };
        match hole.restriction.bounds {
            Some(Bounds { of, least, most: None }) => format!("{} ≥ {least}", quantity(of)),
            Some(Bounds { of, least: 0, most: Some(most) }) => format!("{} ≤ {most}", quantity(of)),
            Some(Bounds { of, least, most: Some(most) }) if least == most => format!("{} {least}", quantity(of)),
            Some(Bounds { of, least, most: Some(most) }) => format!("{} {least} to {most}", quantity(of)),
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
    pub(crate) fn pieces(&self) -> Vec<Piece> {
        let (text, span, mut pieces) = (self.tree.text(), self.tree.span(self.fragment()), Vec::new());
        let shows_all = self.holes.iter().all(|hole| matches!(hole.role(), Role::Extends(_)));
        let (mut at, end) = if self.context().is_some() { (span.start, span.end) } else { (0, text.len()) };
        for (hole, site) in self.sites().into_iter().filter(|(_, site)| shows_all || !site.range.is_empty()) {
            pieces.push(Piece::Concrete(text[at..site.range.start.max(at)].to_str_lossy().into_owned()));
            pieces.push(Piece::Hole(self.label(hole), hole));
            // A statement that ends with its line break still leaves one.
            at = site.range.end - usize::from(text[site.range.clone()].ends_with(b"\n"));
        }
        pieces.push(Piece::Concrete(text[at..end.max(at)].to_str_lossy().trim_end().to_owned()));
        pieces
    }

    pub(crate) fn text(&self) -> String {
        self.pieces().into_iter().map(|(Piece::Concrete(text) | Piece::Hole(text, _))| text).collect()
    }
}
