//! The examples that a clause matches, each with what stands in the places of interest. Narrowing moves read these.

use rustc_hash::FxHashSet;

use super::clause::Clause;
use super::matching::Way;
use super::score::{Fit, Scorer};
use crate::examples::{Example, ExampleId, Examples};

/// So many failing examples, and so many passing ones, are looked at. The score then counts them all.
const MAX_ROWS: usize = 150;
/// Fewer failing examples do not show what a word must be like.
const LEAST_CLEAR_ROWS: usize = 8;

/// An example that a clause matches, and how.
#[derive(Clone)]
pub(super) struct Row<'a> {
    pub(super) id: ExampleId,
    pub(super) example: &'a Example,
    pub(super) way: Way,
    /// What it adds to the score if the clause stops matching it. For a passing one that is negative.
    pub(super) loss: f64,
}

impl Row<'_> {
    /// The words of its fragments outside the marked place, with a mark for each name that only holds a place.
    pub(super) fn core_words(&self, examples: &Examples) -> Vec<u8> {
        let parsed = &self.example.parsed;
        let positions = self.way.cores.iter().flat_map(|&core| parsed.words_of(self.example.nodes[core].id));
        let marked = self.way.marked().next().map_or(0..0, |node| parsed.words_of(self.example.nodes[node].id));
        let words = positions.filter(|position| !marked.contains(position)).map(|position| parsed.word(position));
        words
            .flat_map(|word| if examples.is_made_up(word) || examples.is_placeholder(word) { b"_" } else { word })
            .copied()
            .collect()
    }
}

/// The examples that only this clause matches. `marked` is the clause with marks on the terms of interest.
pub(super) fn rows<'a>(scorer: &Scorer<'a>, fit: &Fit, marked: &Clause) -> Vec<Row<'a>> {
    let mut rows = Vec::new();
    for fails in [true, false] {
        let price = scorer.split(&fit.covered).loss(fails);
        let wanted = if fails { &scorer.examples.failing } else { &scorer.examples.passing };
        let own = fit.covered.difference(&scorer.others).filter(|&id| wanted.contains(id));
        let ids: Vec<ExampleId> = own.collect();
        let stride = ids.len().div_ceil(MAX_ROWS).max(1);
        for id in ids.into_iter().step_by(stride) {
            let (example, loss) = (&scorer.examples.all[id], price * scorer.matcher.weights[id] * stride as f64);
            rows.extend(scorer.matcher.first_way(marked, id).map(|way| Row { id, example, way, loss }));
        }
    }
    rows
}

/// Without the passing examples that differ from every failing one in `rest` too. Such a one is no reason for an exception,
/// since it may pass because of that.
pub(super) fn paired<'a>(rows: &[Row<'a>], rest: impl Fn(&Row) -> Vec<u8>) -> Vec<Row<'a>> {
    let failing: FxHashSet<Vec<u8>> = rows.iter().filter(|row| row.example.fails).map(&rest).collect();
    rows.iter().filter(|row| row.example.fails || failing.contains(&rest(row))).cloned().collect()
}

/// Without the failing examples that have several texts in the marked place. Any one of those may be innocent. Where that
/// would leave too few, all stay.
pub(super) fn unambiguous<'a>(scorer: &Scorer, marked: &Clause, rows: Vec<Row<'a>>) -> Vec<Row<'a>> {
    let is_ambiguous = |row: &Row| {
        let text = |way: &Way| way.marked().next().map(|node| row.example.text_of(node));
        row.example.fails && scorer.matcher.each_way(marked, row.id, &mut |way| text(way) != text(&row.way))
    };
    let (ambiguous, mut clear): (Vec<Row>, Vec<Row>) = rows.into_iter().partition(is_ambiguous);
    if clear.iter().filter(|row| row.example.fails).count() < LEAST_CLEAR_ROWS {
        clear.extend(ambiguous);
    }
    clear
}
