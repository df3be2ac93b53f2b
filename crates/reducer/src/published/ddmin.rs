//! ddmin on the lines, tokens, characters or bytes of an input. The grammar is not consulted, but to find tokens.

use std::sync::Arc;

use bstr::ByteSlice;
use ddset_grammar::Grammar;
use ddset_oracle::Stop;

use crate::ddmin::{Ddmin, DdminOptions};
use crate::engine::{Engine, Outlook, Proposal, Search};
use crate::plan::Unit;

#[derive(Clone)]
struct OnUnits<'a> {
    text: &'a [u8],
    /// Where each unit starts, and where the last ends.
    bounds: Arc<Vec<usize>>,
    search: Ddmin,
}

pub(crate) fn run(engine: &mut Engine, grammar: &Grammar, unit: Unit, options: DdminOptions) -> Result<(), Stop> {
    let text = engine.text.clone();
    let starts: Vec<usize> = match unit {
        Unit::Line => text.find_iter("\n").map(|newline| newline + 1).collect(),
        Unit::Token => {
            let tree = grammar.parse(&text);
            tree.leaves().iter().map(|&leaf| tree.span(leaf).start).collect()
        }
        Unit::Char => text.char_indices().map(|(start, ..)| start).collect(),
        Unit::Byte => (0..text.len()).collect(),
    };
    let mut bounds = [&[0], &starts[..], &[text.len()]].concat();
    bounds.dedup();
    let search = Ddmin::new(bounds.len() - 1, options);
    engine.run(OnUnits { text: &text, bounds: Arc::new(bounds), search }).map(drop)
}

impl Search for OnUnits<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        // As in the paper, the empty input is taken not to fail.
        let kept = self.search.next().filter(|kept| !kept.is_empty())?;
        let text = bstr::concat(kept.into_iter().map(|unit| &self.text[self.bounds[unit]..self.bounds[unit + 1]]));
        Some(Proposal::text(text, "ddmin").with(Outlook::Kind(self.search.kind())))
    }

    fn advance(&mut self, fails: bool) {
        self.search.advance(fails);
    }
}
