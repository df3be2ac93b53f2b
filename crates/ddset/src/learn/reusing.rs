//! Puts parts that the pattern has already into a new one, so that what is learnt of them later holds in both places.

use super::score::Scorer;
use super::term::{Depth, Kind, Term};

/// The longest known part that fits the node of an exact term.
fn known_part(scorer: &Scorer, term: &Term) -> Option<Term> {
    let subtree = scorer.examples.all[term.model.0].nodes[term.model.1].subtree;
    let fits = |known: &&Term| known.label == term.label && scorer.matcher.matched(known).bits.contains(subtree);
    let known = scorer.known.iter().find(fits).filter(|_| !term.is_traced)?;
    let can_stand = !matches!(known.kind, Kind::Deep(Depth::AllBut(_))) || term.can_be_deep(scorer.examples);
    can_stand.then(|| known.clone())
}

/// An exact term, with known parts in the places that they fit.
pub(super) fn with_known_parts(scorer: &Scorer, term: &Term) -> Term {
    let part = |part: &Term| known_part(scorer, part).unwrap_or_else(|| with_known_parts(scorer, part));
    term.with_parts(term.parts.iter().map(part).collect())
}

/// The same, if one known part has all its words.
pub(super) fn as_known_part(scorer: &Scorer, term: &Term) -> Option<Term> {
    if let Some(known) = known_part(scorer, term) {
        return Some(known);
    }
    let words = term.word_count(scorer.examples);
    let index = term.parts.iter().position(|part| part.word_count(scorer.examples) == words)?;
    Some(term.with_part(index, as_known_part(scorer, &term.parts[index])?))
}
