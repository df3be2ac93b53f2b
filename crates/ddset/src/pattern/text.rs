//! The compact text of a pattern, such as `((<expr>))`.

use bstr::ByteSlice;

use super::shape::Shape;

/// A stretch of a pattern's text.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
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

    /// A hole as the pattern shows it.
    pub(crate) fn label(&self, index: usize) -> String {
        let hole = &self.holes[index];
        match hole.site().list {
            Some(list) => format!("<{}>", self.grammar.show(list)),
            None if hole.is_linked() => {
                format!("<${}{}>", self.grammar.name(hole.site().rule), self.link_number(index))
            }
            None => format!("<{}>", self.grammar.name(hole.site().rule)),
        }
    }

    /// Holes for parts that the reduced input lacks stay hidden.
    pub(crate) fn pieces(&self) -> Vec<Piece> {
        let (text, mut pieces, mut at) = (self.tree.text(), Vec::new(), 0);
        for (hole, site) in self.sites().into_iter().filter(|(_, site)| !site.range.is_empty()) {
            pieces.push(Piece::Concrete(text[at..site.range.start].to_str_lossy().into_owned()));
            pieces.push(Piece::Hole(self.label(hole), hole));
            // A statement that ends with its line break still leaves one.
            at = site.range.end - usize::from(text[site.range.clone()].ends_with(b"\n"));
        }
        pieces.push(Piece::Concrete(text[at..].to_str_lossy().trim_end().to_owned()));
        pieces
    }

    pub(crate) fn text(&self) -> String {
        self.pieces().into_iter().map(|(Piece::Concrete(text) | Piece::Hole(text, _))| text).collect()
    }
}
