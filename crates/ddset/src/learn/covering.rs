//! The moves that explain a failing example: an alternative or a wrapper in a clause, or a new clause.

use indexmap::IndexMap;

use super::clause::{Clause, Fragment, Path};
use super::misfits::misfits;
use super::reusing::with_known_parts;
use super::score::{Fit, Scorer};
use super::term::{Depth, Kind, Parent, Term};
use super::ties::{is_tied, ties};
use super::widening::{drop_needless, improve};
use super::{aligning, comparing, joining, narrowing};
use crate::examples::{ExampleId, Examples};

/// A clause that starts from a larger or deeper tree would take too long to shorten.
const MAX_NODES: usize = 2500;
const MAX_DEPTH: usize = 120;
/// An example that a clause nearly matches differs in one place, and in those around it. So many are tried.
const PLACES: usize = 4;
/// What a change further out must gain in the score over one further in.
const WORTH_OF_NEARNESS: f64 = 100.0;
/// After so many failing examples that have too little in common with a clause, the others are left to further moves.
const MAX_MISFITS: usize = 12;
/// Fewer of one construct are told by fragments.
const LEAST_COUNT: usize = 7;
/// So many of the most frequent constructs are tried as the one that is counted.
const COUNTED_FORMS: usize = 8;

fn is_small(examples: &Examples, id: ExampleId) -> bool {
    let nodes = &examples.all[id].nodes;
    let depth = |node: usize| std::iter::successors(Some(node), |&node| nodes[node].owner).count();
    nodes.len() <= MAX_NODES && (0..nodes.len()).all(|node| depth(node) <= MAX_DEPTH)
}

/// Clauses that ask for as many of one construct as the example has.
fn counting_clauses(scorer: &Scorer, id: ExampleId) -> Vec<Clause> {
    let (examples, example) = (scorer.examples, &scorer.examples.all[id]);
    let mut forms = IndexMap::new();
    for node in (0..example.nodes.len()).rev() {
        let subtree = examples.subtree(example, node);
        let has_own_words =
            subtree.children.iter().all(|&child| examples.subtrees[child].word_count < subtree.word_count);
        if subtree.label.rule().is_some() && subtree.word_count > 1 && has_own_words {
            let mut own = Vec::from([false, true].map(|keeps_options| Term::form(examples, id, node, keeps_options)));
            own.dedup_by_key(|form| form.key);
            for form in own {
                forms.entry(form.key).or_insert((form, 0)).1 += 1;
            }
        }
    }
    forms.sort_by_key(|_, (_, count)| std::cmp::Reverse(*count));
    let mut counted: Vec<(Term, usize)> = forms.into_values().take(COUNTED_FORMS).collect();
    // What is counted may have two forms, as a jump is a `break` or a `continue`.
    for later in 0..counted.len() {
        for earlier in 0..later {
            let ((one, ones), (other, others)) = (counted[earlier].clone(), counted[later].clone());
            counted.push((one.turned_into(Kind::OneOf, vec![one.clone(), other]), ones + others));
        }
    }
    let frequent = counted.into_iter().filter(|(_, count)| *count >= LEAST_COUNT);
    let clause = |(form, at_least)| Clause {
        fragments: vec![Fragment { at_least, ..Fragment::anywhere(form) }],
        conditions: Vec::new(),
    };
    frequent.map(clause).collect()
}

/// The best clause that is found from all that is true of one example. A bold one also gives up parts that have reasons, if
/// that explains enough.
pub(super) fn new_clause(scorer: &Scorer, id: ExampleId, is_thorough: bool, is_bold: bool) -> Option<Fit> {
    // A text that has not been reduced has many of everything.
    let counting = counting_clauses(scorer, id).into_iter().filter(|_| !scorer.examples.all[id].origin.is_private);
    let mut starts: Vec<Fit> = counting.map(|clause| scorer.fit(clause)).collect();
    if is_small(scorer.examples, id) {
        let mut itself = scorer.examples.none();
        itself.insert(id);
        let exact = Clause::exact(scorer.examples, id);
        let borrowing = scorer.wider(exact.with(&[0], with_known_parts(scorer, exact.at(&[0]))), &itself);
        let exact = if scorer.mistakes(&borrowing).is_clear() { borrowing } else { scorer.wider(exact, &itself) };
        for from_the_end in [false, true].into_iter().take(1 + usize::from(is_thorough)) {
            starts.push(drop_needless(scorer, &exact, &scorer.known, None, from_the_end));
        }
    }
    starts.sort_by(|one, other| one.score.total_cmp(&other.score));
    starts.dedup_by(|one, other| one.score == other.score);
    starts.truncate(2);
    if is_thorough && is_small(scorer.examples, id) {
        let specific = [starts.first().map(|best| best.clause.clone()), Some(Clause::exact(scorer.examples, id))];
        let freed = |clause| [false, true].map(|ties| comparing::with_amounts_free(scorer.examples, clause, ties));
        for clause in specific.iter().flatten().flat_map(freed).flatten() {
            let (ties, mut compared) = (clause.conditions.len(), scorer.fit(clause));
            comparing::add_condition(scorer, &mut compared);
            if compared.clause.conditions.len() > ties {
                narrowing::narrow(scorer, &mut compared);
                starts.push(drop_needless(scorer, &compared, &[], None, false));
            }
        }
    }
    // What is far from paying for itself will not come to do so.
    starts.retain(|start| is_thorough || start.score < scorer.without() + start.clause.length() as f64);
    for start in starts.iter_mut().filter(|_| is_bold) {
        let mut wider = start.clone();
        improve(scorer, &mut wider);
        // A clause that has lost its own example is another one's.
        if wider.covered.contains(id) {
            *start = wider;
        }
    }
    starts.into_iter().min_by(|one, other| one.score.total_cmp(&other.score))
}

/// The best clause that is found from what an example has in common with the other failing ones. Where either of two parts
/// would exclude the passing examples, that leaves the one which the failing ones share.
pub(super) fn common_clause(scorer: &Scorer, id: ExampleId) -> Option<Fit> {
    let examples = scorer.examples;
    let mut fit = is_small(examples, id).then(|| scorer.fit(Clause::exact(examples, id)))?;
    let mut misfits = 0;
    for other in examples.by_size(examples.failing.ones()) {
        let is_over = misfits >= MAX_MISFITS && !examples.all[other].origin.is_private || (scorer.must_stop)();
        if fit.covered.contains(other) || is_over && !examples.inputs.contains(other) {
            continue;
        }
        let wider = aligning::common(scorer.matcher, &fit.clause, other).map(|wider| scorer.wider(wider, &fit.covered));
        match wider.filter(|wider| scorer.split(&wider.covered).score(0) < scorer.split(&fit.covered).score(0)) {
            Some(wider) => fit = wider,
            None => misfits += 1,
        }
    }
    let fits = [false, true].map(|from_the_end| drop_needless(scorer, &fit, &[], None, from_the_end));
    fits.into_iter().min_by(|one, other| one.score.total_cmp(&other.score))
}

/// The clause without all that the example lacks, and with the exceptions that it then needs.
pub(super) fn shared_with(scorer: &Scorer, fit: &Fit, id: ExampleId) -> Option<Fit> {
    let clause = aligning::common(scorer.matcher, &fit.clause, id)?.with_links_on_holes();
    let mut wider = scorer.wider(clause, &fit.covered);
    if wider.score >= fit.score && scorer.examples.inputs.contains(id) {
        narrowing::narrow(scorer, &mut wider);
    }
    wider.covered.contains(id).then_some(wider)
}

/// The term with the constructs as wrappers that lie between `node` and a match of it below.
fn with_wrappers(scorer: &Scorer, term: &Term, id: ExampleId, node: usize) -> Option<Term> {
    let (examples, example) = (scorer.examples, &scorer.examples.all[id]);
    let (inner, depth) = match &term.kind {
        Kind::Deep(depth) => (&term.parts[0], depth.clone()),
        _ => (term, Depth::Only(Vec::new())),
    };
    let matched = scorer.matcher.matched(inner);
    let below =
        (node + 1..example.nodes[node].end).filter(|&below| matched.bits.contains(example.nodes[below].subtree));
    let way = below.map(|below| examples.way_up(example, below, node).collect::<Vec<_>>()).min_by_key(Vec::len)?;
    let position = |&step: &usize| examples.position(example, step);
    let depth = match depth {
        Depth::AllBut(mut parents) => {
            parents.retain(|parent| way.iter().all(|step| position(step) != parent.position));
            Depth::AllBut(parents)
        }
        Depth::Only(mut parents) => {
            for step in &way {
                if !Parent::is_among(&parents, position(step)) {
                    parents.push(Parent::of(examples, id, *step));
                }
            }
            Depth::Only(parents)
        }
    };
    depth.parents().iter().all(Parent::can_be_written).then(|| term.at_depth(inner, depth))
}

/// The clause with the first of `terms` at `path` that matches no further passing example, or else with the last. Each is
/// tried in all copies of the place, and then in this one alone.
fn with_first_sound(scorer: &Scorer, fit: &Fit, path: &[usize], terms: &[Term]) -> Fit {
    let (is_shared, mut last) = (fit.clause.is_shared(path), fit.clone());
    for term in terms {
        for clause in
            [Some(fit.clause.with_everywhere(path, term)), is_shared.then(|| fit.clause.with(path, term.clone()))]
                .into_iter()
                .flatten()
        {
            last = scorer.wider(clause, &fit.covered);
            if is_sound(scorer, fit, &last) {
                return last;
            }
        }
    }
    last
}

fn is_sound(scorer: &Scorer, old: &Fit, new: &Fit) -> bool {
    scorer.mistakes(new).is_subset(&old.covered)
}

/// The clause with what the example has at `node` as an alternative at `path`, made as wide as it can be.
fn with_alternative(scorer: &Scorer, fit: &Fit, path: &[usize], id: ExampleId, node: usize) -> Fit {
    let (examples, example) = (scorer.examples, &scorer.examples.all[id]);
    let term = fit.clause.at(path);
    // A link of the old alternative passes to the word in the new one that the example has elsewhere too.
    let own = Clause::of(term.clone());
    let inside = node..example.nodes[node].end;
    let is_repeated = |below: &usize| {
        let is_twin = |other: usize| {
            !inside.contains(&other)
                && examples.subtree(example, other).label.is_construct()
                && example.text_of(other) == example.text_of(*below)
        };
        (0..example.nodes.len()).any(is_twin)
    };
    let heir = own.linked().first().and_then(|linked| {
        let mut alike = inside.clone().filter(|&below| examples.subtree(example, below).label == linked.label);
        Some((alike.find(is_repeated)?, linked.link?))
    });
    // Words that are equal inside the new alternative get links of their own.
    let first_link = fit.clause.unused_link();
    let mut own_ties = ties(examples, id, inside.clone(), first_link);
    own_ties.retain(|tie| heir.is_none_or(|(at, _)| !tie.links().contains(&&(first_link + at))));
    let link_of = |below: usize| match heir {
        Some((at, link)) if at == below => Some(link),
        _ => Some(first_link + below).filter(|&link| is_tied(&own_ties, link)),
    };
    let new = Term::exact(examples, id, node, &link_of);
    let mut fit = fit.clone();
    fit.clause.conditions.extend(own_ties);
    let fit = &fit;
    let sets = [with_known_parts(scorer, &new), new]
        .map(|new| term.turned_into(Kind::OneOf, [term.alternatives(), &[new]].concat()));
    let place: Path = [path, &[term.alternatives().len()]].concat();
    let short = drop_needless(scorer, &with_first_sound(scorer, fit, path, &sets), &scorer.known, Some(&place), false);
    let mut tidy = scorer.wider(
        short.clause.with_everywhere(path, &joining::tidy(scorer.matcher, short.clause.at(path))),
        &short.covered,
    );
    tidy.improve(short);
    tidy
}

/// The best clause that differs from this in one place, and matches the example.
pub(super) fn stretched(scorer: &Scorer, fit: &Fit, id: ExampleId) -> Option<Fit> {
    let clause = &fit.clause;
    let mut best: Option<Fit> = None;
    for (path, node) in misfits(scorer.matcher, clause, id).into_iter().take(PLACES) {
        let wrapped = with_wrappers(scorer, clause.at(&path), id, node).filter(|_| !clause.is_outermost(&path));
        let mut found = Vec::from_iter(wrapped.map(|wrapped| with_first_sound(scorer, fit, &path, &[wrapped])));
        // A wrapper can be repeated and combined with others, so an alternative has little to add to a good one.
        if !found
            .iter()
            .any(|wider| wider.covered.contains(id) && wider.score < fit.score && is_sound(scorer, fit, wider))
        {
            found.push(with_alternative(scorer, fit, &path, id, node));
        }
        found.retain(|wider| wider.covered.contains(id));
        let own = found.into_iter().min_by(|one, other| one.score.total_cmp(&other.score));
        // A change further out keeps less of what is known, and is short for that very reason.
        let to_beat = best
            .as_ref()
            .map_or(f64::MAX, |best| if best.score < fit.score { best.score - WORTH_OF_NEARNESS } else { best.score });
        best = own.filter(|own| own.score < to_beat).or(best);
    }
    best
}

/// The clauses with one alternative less, or with one for two that are alike.
pub(super) fn with_fewer_alternatives(scorer: &Scorer, fit: &Fit) -> Vec<Fit> {
    let merged = joining::merged_alternatives(scorer.matcher, &fit.clause);
    let mut all: Vec<Fit> = merged.into_iter().map(|merged| scorer.wider(merged, &fit.covered)).collect();
    for path in fit.clause.paths() {
        let term = fit.clause.at(&path);
        for index in (0..term.parts.len()).filter(|_| matches!(term.kind, Kind::OneOf)) {
            let parts = [&term.parts[..index], &term.parts[index + 1..]].concat();
            let fewer = if let [only] = &parts[..] { only.clone() } else { term.with_parts(parts) };
            all.push(scorer.narrower(fit.clause.with_everywhere(&path, &fewer), &fit.covered));
        }
        // Wrappers are alternatives too.
        if let Kind::Deep(Depth::Only(wrappers)) = &term.kind {
            for index in 0..wrappers.len() {
                let rest = [&wrappers[..index], &wrappers[index + 1..]].concat();
                let fewer = if rest.is_empty() {
                    term.parts[0].clone()
                } else {
                    term.at_depth(&term.parts[0], Depth::Only(rest))
                };
                all.push(scorer.narrower(fit.clause.with_everywhere(&path, &fewer), &fit.covered));
            }
        }
    }
    all
}
