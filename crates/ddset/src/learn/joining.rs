//! The moves that say a thing once: one alternative or clause for two that are alike, and one set for two places.

use ddset_pattern::template::Like;

use super::clause::{Clause, Fragment, Path};
use super::matching::Matcher;
use super::term::{Kind, Term};
use crate::examples::Label;

/// The pairs grow with the square of the places.
const MAX_JOINS: usize = 40;

/// The one term for two of the same shape, with a set wherever they differ. Also returns how many such places there are.
fn zipped(matcher: &Matcher, one: &Term, other: &Term) -> Option<(Term, usize)> {
    if let (Kind::Like(ours), Kind::Like(theirs)) = (&one.kind, &other.kind) {
        // A flag holds for all that follows it.
        let is_joinable =
            one.label == other.label && !one.is_traced && !other.is_traced && !ours.source.contains("(?i)");
        let both = Like::new(&format!("{}|{}", ours.source, theirs.source)).ok().filter(|_| is_joinable)?;
        return Some((one.turned_into(Kind::Like(both), Vec::new()), 1));
    }
    let is_alike = match (&one.kind, &other.kind) {
        (Kind::Shape, Kind::Shape) => true,
        (Kind::List(_), Kind::List(_)) => true,
        (Kind::Deep(ours), Kind::Deep(theirs)) => ours.parents().is_empty() && theirs.parents().is_empty(),
        _ => false,
    };
    if !is_alike || one.label != other.label || one.parts.len() != other.parts.len() || one.is_traced || other.is_traced
    {
        return None;
    }
    let (mut parts, mut places) = (Vec::new(), 0);
    for (ours, theirs) in one.parts.iter().zip(&other.parts) {
        // A mark is a part of the shape, unless it is an operator between two others.
        let is_edge =
            std::ptr::eq(ours, &one.parts[0]) || one.parts.last().is_some_and(|last| std::ptr::eq(ours, last));
        let is_mark =
            |term: &Term| matches!(term.label, Label::Word { is_fixed: true, .. }) && is_edge && one.parts.len() > 2;
        if ours.key == theirs.key {
            parts.push(ours.clone());
        } else if !ours.label.is_construct() || !theirs.label.is_construct() {
            let (part, more) = zipped(matcher, ours, theirs)?;
            parts.push(part);
            places += more;
        } else if is_mark(ours) || is_mark(theirs) {
            return None;
        } else {
            parts.push(union(matcher, ours, theirs));
            places += 1;
        }
    }
    let kind = match (&one.kind, &other.kind) {
        (Kind::List(ours), Kind::List(theirs)) => {
            Kind::List(ours.iter().zip(theirs).map(|(one, other)| one | other).collect())
        }
        (kind, _) => kind.clone(),
    };
    Some((one.turned_into(kind, parts), places))
}

/// The same alternatives, with one for any two that differ in one place.
pub(super) fn tidy(matcher: &Matcher, term: &Term) -> Term {
    let mut all = term.alternatives().iter().cloned();
    let first = all.next().unwrap_or_else(|| term.clone());
    let union = all.fold(first, |known, more| union(matcher, &known, &more));
    if matches!(union.kind, Kind::OneOf) { term.with_parts(union.parts.clone()) } else { union }
}

/// The alternatives of both, without those that another includes, and with one for any two that differ in one place.
fn union(matcher: &Matcher, one: &Term, other: &Term) -> Term {
    let includes = |wide: &Term, narrow: &Term| {
        !wide.is_traced && matcher.matched(narrow).bits.is_subset(&matcher.matched(wide).bits)
    };
    let mut parts: Vec<Term> = one.alternatives().to_vec();
    for part in other.alternatives() {
        if parts.iter().any(|known| includes(known, part)) {
            continue;
        }
        parts.retain(|known| !includes(part, known));
        let merged = parts
            .iter()
            .enumerate()
            .find_map(|(index, known)| Some((index, zipped(matcher, known, part).filter(|(_, places)| *places <= 1)?)));
        match merged {
            Some((index, (both, _))) => parts[index] = both,
            None => parts.push(part.clone()),
        }
    }
    if let [only] = &parts[..] { only.clone() } else { one.turned_into(Kind::OneOf, parts) }
}

/// The clauses with one set in two places, for each two that have had the same text.
pub(super) fn joins(matcher: &Matcher, clauses: &[Clause]) -> Vec<Vec<Clause>> {
    let mut places: Vec<(usize, Path)> = Vec::new();
    for (index, clause) in clauses.iter().enumerate() {
        for path in clause.paths() {
            let term = clause.at(&path);
            let is_specific =
                matches!(term.kind, Kind::OneOf | Kind::Shape | Kind::Deep(_)) && term.label.is_construct();
            if is_specific && !term.is_traced && path.len() > 1 && !clause.is_alternative(&path) {
                places.push((index, path));
            }
        }
    }
    let term = |(index, path): &(usize, Path)| clauses[*index].at(path);
    places.sort_by_key(|place| std::cmp::Reverse(term(place).length));
    let mut joins = Vec::new();
    for (number, later) in places.iter().enumerate() {
        for earlier in &places[..number] {
            let (one, other) = (term(earlier), term(later));
            let is_nested =
                earlier.0 == later.0 && (later.1.starts_with(&earlier.1) || earlier.1.starts_with(&later.1));
            if is_nested || one.key == other.key || one.label != other.label || joins.len() >= MAX_JOINS {
                continue;
            }
            if !matcher.matched(one).bits.is_disjoint(&matcher.matched(other).bits) {
                let both = union(matcher, one, other);
                let join = |term: &Term| {
                    if [one.key, other.key].contains(&term.key) && !term.is_traced {
                        both.clone()
                    } else {
                        term.clone()
                    }
                };
                let mut joined = clauses.to_vec();
                for (index, path) in places
                    .iter()
                    .filter(|place| matches!(term(place).kind, Kind::OneOf) || [earlier, later].contains(place))
                {
                    // An earlier change may have taken the place away.
                    if joined[*index].paths().contains(path) {
                        joined[*index] = joined[*index].with(path, join(joined[*index].at(path)));
                    }
                }
                joins.push(joined);
            }
        }
    }
    joins
}

/// The clauses with one alternative for two of the same shape.
pub(super) fn merged_alternatives(matcher: &Matcher, clause: &Clause) -> Vec<Clause> {
    let mut merged = Vec::new();
    for path in clause.paths() {
        let parts = clause.at(&path).alternatives();
        for (later, earlier) in (0..parts.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier))) {
            let Some((both, _)) = zipped(matcher, &parts[earlier], &parts[later]) else { continue };
            let mut fewer = parts.to_vec();
            fewer[earlier] = both;
            fewer.remove(later);
            merged.push(clause.with_everywhere(&path, &tidy(matcher, &clause.at(&path).with_parts(fewer))));
        }
    }
    merged.truncate(MAX_JOINS);
    merged
}

/// One clause for two: with a set wherever they differ, or with both as the alternatives of its only fragment.
pub(super) fn merged_clauses(matcher: &Matcher, one: &Clause, other: &Clause) -> Vec<Clause> {
    if !one.conditions.is_empty() || !other.conditions.is_empty() || one.fragments.len() != other.fragments.len() {
        return Vec::new();
    }
    let zip = || {
        let mut merged = one.clone();
        for (Fragment { term, .. }, theirs) in merged.fragments.iter_mut().zip(&other.fragments) {
            if term.key != theirs.term.key {
                *term = zipped(matcher, term, &theirs.term)?.0;
            }
        }
        Some(merged)
    };
    let mut merged = Vec::from_iter(zip());
    if let ([ours], [theirs]) = (&one.fragments[..], &other.fragments[..])
        && !ours.is_whole
        && theirs.is_free()
    {
        merged.push(one.with(&[0], union(matcher, &ours.term, &theirs.term)));
    }
    merged
}
