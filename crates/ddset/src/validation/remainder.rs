//! Says which part of a pattern a fix has covered, and which it has missed.

use indexmap::IndexMap;

use super::forms::{Forms, Tally, listed, spelt};
use crate::pattern::Pattern;
use ddset_pattern::template::SetId;

fn is_fixed(tally: &Tally) -> bool {
    tally.passing > 0 && tally.failing == 0
}

/// How many passing instances the fixed forms account for.
fn explained(choice: &Forms) -> usize {
    choice.0.values().filter(|tally| is_fixed(tally)).map(|tally| tally.passing).sum()
}

/// A sentence on the choice in the pattern that explains most of the `passing` instances, if some still fail.
pub(super) fn remainder(forms: &Forms, pattern: &Pattern, passing: usize) -> Option<String> {
    let family = &pattern.body.family;
    // Forms that are each other's alternatives: the members of one set, or under `None`, the clauses.
    let mut choices: IndexMap<Option<SetId>, Forms> = IndexMap::new();
    for (&(set, member), &tally) in &forms.0 {
        let is_clause = family.clauses.iter().any(|clause| clause.fragments[0].set == set);
        choices.entry((!is_clause).then_some(set)).or_default().0.insert((set, member), tally);
    }
    choices.retain(|_, choice| choice.0.values().any(|tally| tally.failing > 0));
    let best = choices.values().max_by_key(|choice| explained(choice))?;
    // One or two instances of a member may pass for a reason that lies elsewhere.
    if 2 * explained(best) <= passing {
        return None;
    }
    let fixed = listed(&spelt(pattern, &best.those(is_fixed)));
    let failing = listed(&spelt(pattern, &best.those(|tally| tally.failing > 0)));
    Some(format!("Fixed for {fixed}; still fails for {failing}."))
}
