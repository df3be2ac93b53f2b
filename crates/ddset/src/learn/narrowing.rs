//! The moves that make a clause match less. Each looks at what stands in one place in the examples that it matches.

use indexmap::IndexMap;

use super::clause::NEIGHBOUR;
use super::reusing::as_known_part;
use super::rows::{Row, paired, rows, unambiguous};
use super::score::{Fit, Scorer};
use super::term::{Depth, Kind, LINE, Parent, Term};
use super::{comparing, joining, spelling};
use crate::examples::Label;

/// An exception for a large text would be a quotation.
const MAX_EXCEPTED_WORDS: usize = 30;
/// A passing example with a form counts no more than this against it, since a further limit may take it out.
const MOST_AGAINST_A_FORM: f64 = 12.0;

/// Chooses, one after the other, the exceptions that gain more than their length. Each comes with its length, and with
/// the indices of the rows that it takes out.
fn worthwhile<T>(rows: &[Row], mut exceptions: Vec<(T, usize, Vec<usize>)>) -> Vec<T> {
    let mut is_out = vec![false; rows.len()];
    let mut chosen = Vec::new();
    loop {
        let cost = |(_, length, taken): &(T, usize, Vec<usize>)| {
            (LINE + length) as f64 + taken.iter().filter(|&&row| !is_out[row]).map(|&row| rows[row].loss).sum::<f64>()
        };
        let costs = exceptions.iter().map(cost).enumerate();
        let Some((best, _)) = costs.filter(|(_, cost)| *cost < 0.0).min_by(|one, other| one.1.total_cmp(&other.1))
        else {
            return chosen;
        };
        let (exception, _, taken) = exceptions.remove(best);
        for row in taken {
            is_out[row] = true;
        }
        chosen.push(exception);
    }
}

/// The forms that a hole should not have.
fn excepted_forms(scorer: &Scorer, rows: &[Row]) -> Vec<Term> {
    let examples = scorer.examples;
    let mut forms: IndexMap<u64, Term> = IndexMap::new();
    for row in rows.iter().filter(|row| !row.example.fails) {
        let Some(node) = row.way.marked().next() else { continue };
        let words = examples.subtree(row.example, node).word_count;
        if (1..=MAX_EXCEPTED_WORDS).contains(&words) {
            let word = (words == 1).then(|| Term::exact(examples, row.id, node, &|_| None));
            let own = [false, true].map(|keeps_operators| Term::form(examples, row.id, node, keeps_operators));
            forms.extend(own.into_iter().chain(word).map(|form| (form.key, form)));
        }
    }
    let with_rows = |form: Term| {
        let matched = scorer.matcher.matched(&form);
        let has_it = |row: &Row| {
            row.way.marked().next().is_some_and(|node| matched.bits.contains(row.example.nodes[node].subtree))
        };
        let length = form.length;
        (form, length, (0..rows.len()).filter(|&index| has_it(&rows[index])).collect())
    };
    worthwhile(rows, forms.into_values().map(with_rows).collect())
}

/// The forms that a hole has in the failing examples, as far as each pays for itself, in place of the hole.
fn only_forms(scorer: &Scorer, rows: &[Row], hole: &Term) -> Option<Term> {
    let mut forms: IndexMap<u64, (Term, f64)> = IndexMap::new();
    for row in rows {
        let Some(node) = row.way.marked().next() else { continue };
        let form = Term::form(scorer.examples, row.id, node, false);
        forms.entry(form.key).or_insert((form, 0.0)).1 += row.loss.max(-MOST_AGAINST_A_FORM);
    }
    let pays = |(form, gain): &(Term, f64)| *gain > form.length as f64 && form.key != hole.key;
    let mut kept: Vec<Term> = forms.into_values().filter(pays).map(|(form, _)| form).collect();
    if kept.len() > 1 { Some(joining::tidy(scorer.matcher, &hole.turned_into(Kind::OneOf, kept))) } else { kept.pop() }
}

/// The parents of the nodes that `way_of` gives for each row, with the rows that have them.
fn parents(scorer: &Scorer, rows: &[Row], way_of: impl Fn(&Row) -> Vec<usize>) -> Vec<(Parent, usize, Vec<usize>)> {
    let mut found = IndexMap::new();
    for (index, row) in rows.iter().enumerate() {
        for node in way_of(row) {
            let (_, _, having) = found.entry(scorer.examples.position(row.example, node)).or_insert_with(|| {
                let parent = Parent::of(scorer.examples, row.id, node);
                let length = parent.form.length;
                (parent, length, Vec::new())
            });
            if having.last() != Some(&index) {
                having.push(index);
            }
        }
    }
    found.into_values().filter(|(parent, ..)| parent.can_be_written()).collect()
}

/// Depths that stop at the constructs in the passing examples, or that lead only through those in the failing ones.
fn lesser_depths(scorer: &Scorer, rows: &[Row], depth: &Depth) -> Vec<Depth> {
    let between = |row: &Row| match row.way.marked().collect::<Vec<_>>()[..] {
        [outer, inner] => scorer.examples.way_up(row.example, inner, outer).collect(),
        _ => Vec::new(),
    };
    let all = parents(scorer, rows, between);
    let pays = |(_, length, having): &&(Parent, usize, Vec<usize>)| {
        having.iter().map(|&row| rows[row].loss).sum::<f64>() > *length as f64
    };
    let only = Depth::Only(all.iter().filter(pays).map(|(parent, ..)| parent.clone()).collect());
    match depth {
        Depth::AllBut(known) => vec![only, Depth::AllBut([known.clone(), worthwhile(rows, all)].concat())],
        Depth::Only(_) => vec![only],
    }
}

/// Gives the hole or the depth at `path` the limit or the exceptions that improve the score most.
pub(super) fn narrow_at(scorer: &Scorer, fit: &mut Fit, path: &[usize]) {
    let term = fit.clause.at(path).clone();
    if !matches!(term.kind, Kind::Hole | Kind::Deep(_)) || scorer.mistakes(fit).is_clear() {
        return;
    }
    let marked = term.with_parts(term.parts.iter().map(Term::marked).collect()).marked();
    let marked = fit.clause.with_everywhere(path, &marked);
    let rows = rows(scorer, fit, &marked);
    let mut narrower = Vec::new();
    if let Kind::Deep(depth) = &term.kind {
        narrower
            .extend(lesser_depths(scorer, &rows, depth).into_iter().map(|depth| term.at_depth(&term.parts[0], depth)));
    } else {
        let forms = excepted_forms(scorer, &paired(&rows, |row| row.core_words(scorer.examples)));
        narrower.extend((!forms.is_empty()).then(|| term.with_parts([term.parts.clone(), forms].concat())));
        narrower.extend(only_forms(scorer, &rows, &term).filter(|_| term.link.is_none()));
        let first_failing = rows.iter().find(|row| row.example.fails).filter(|_| term.link.is_none());
        let exact = first_failing
            .and_then(|row| Some(Term::exact(scorer.examples, row.id, row.way.marked().next()?, &|_| None)));
        narrower.extend(exact.and_then(|exact| as_known_part(scorer, &exact)).filter(|known| known.key != term.key));
        // A link stands on a rule such as `identifier`, and not on its token.
        let is_linked_word = term.link.is_some() && scorer.examples.is_one_word(term.label);
        let is_spelt =
            matches!(term.label, Label::Word { .. }) || is_linked_word || !scorer.examples.syntax.skips_spaces;
        if is_spelt && term.parts.is_empty() && term.label != Label::Operator {
            let rows = unambiguous(scorer, &marked, rows);
            narrower.extend(
                spelling::limits(scorer.examples, &rows).into_iter().map(|limit| term.turned_into(limit, Vec::new())),
            );
            let exception = spelling::exception(scorer.examples, &rows).filter(|_| term.link.is_none());
            narrower.extend(exception.map(|like| term.with_parts(vec![term.turned_into(like, Vec::new())])));
        }
    }
    let wide = fit.clone();
    for term in narrower {
        fit.improve(scorer.narrower(wide.clause.with_everywhere(path, &term), &wide.covered));
    }
}

/// Allows no further items in one of the places where the list at `path` does.
fn close_a_gap(scorer: &Scorer, fit: &mut Fit, path: &[usize]) {
    let (wide, term) = (fit.clone(), fit.clause.at(path).clone());
    let Kind::List(open) = &term.kind else { return };
    for index in (0..open.len()).filter(|&index| open[index]) {
        let mut fewer = open.clone();
        fewer[index] = false;
        let closed = term.turned_into(Kind::List(fewer), term.parts.clone());
        fit.improve(scorer.narrower(wide.clause.with_everywhere(path, &closed), &wide.covered));
    }
}

/// The fragment inside each of the constructs in which it pays, in place of the fragment alone.
fn only_in_parents(scorer: &Scorer, rows: &[Row], index: usize, term: &Term) -> Option<Term> {
    let mut found: IndexMap<u64, (Term, f64)> = IndexMap::new();
    for row in rows {
        if let Some(parent) = Parent::holding(scorer.examples, row.id, row.way.cores[index], term) {
            found.entry(parent.key).or_insert((parent, 0.0)).1 += row.loss;
        }
    }
    let pays = |(parent, gain): &(Term, f64)| *gain > parent.length.saturating_sub(term.length) as f64;
    let mut kept: Vec<Term> = found.into_values().filter(pays).map(|(parent, _)| parent).collect();
    if kept.len() > 1 { Some(kept[0].clone().turned_into(Kind::OneOf, kept)) } else { kept.pop() }
}

/// The marks and keywords that stand directly before a fragment, with the rows that have them there.
fn words_before(scorer: &Scorer, rows: &[Row], index: usize) -> Vec<(Vec<u8>, usize, Vec<usize>)> {
    let mut found: IndexMap<&[u8], Vec<usize>> = IndexMap::new();
    for (number, Row { example, way, .. }) in rows.iter().enumerate() {
        let (parsed, core) = (&example.parsed, example.nodes[way.cores[index]].id);
        let before = parsed.words_of(core).start.checked_sub(1).and_then(|position| parsed.leaf(position));
        if before.is_some_and(|leaf| scorer.examples.syntax.grammar.is_fixed(&parsed.tree, leaf)) {
            found.entry(parsed.word_before(core)).or_default().push(number);
        }
    }
    found.into_iter().map(|(word, rows)| (word.to_vec(), NEIGHBOUR, rows)).collect()
}

/// Keeps fragments out of the constructs in which they pass, and away from comments with which they do.
pub(super) fn narrow_places(scorer: &Scorer, fit: &mut Fit) {
    for index in 0..fit.clause.fragments.len() {
        if scorer.mistakes(fit).is_clear() {
            return;
        }
        let all = rows(scorer, fit, &fit.clause);
        let rows = paired(&all, |row| row.core_words(scorer.examples));
        let above = |row: &Row| scorer.examples.way_up(row.example, row.way.cores[index], 0).collect::<Vec<_>>();
        let nearest = |row: &Row| above(row).into_iter().take(1).collect();
        let (mut not_in, mut not_inside) = (fit.clause.clone(), fit.clause.clone());
        not_in.fragments[index].not_in.extend(worthwhile(&rows, parents(scorer, &rows, nearest)));
        not_inside.fragments[index].not_inside.extend(worthwhile(&rows, parents(scorer, &rows, above)));
        let mut not_after = fit.clause.clone();
        not_after.fragments[index].not_after.extend(worthwhile(&rows, words_before(scorer, &rows, index)));
        let mut worded = fit.clause.clone();
        for comment in worded.fragments[index].comments.iter_mut().filter(|comment| comment.like.is_none()) {
            comment.like = spelling::wording(scorer.examples, &all, |row| {
                let parsed = &row.example.parsed;
                comment.find(parsed, parsed.tree.comments(), row.example.nodes[row.way.cores[index]].id)
            });
        }
        let wide = fit.clone();
        for clause in
            [not_in, not_inside, not_after, worded].into_iter().filter(|clause| clause.length() > wide.clause.length())
        {
            fit.improve(scorer.narrower(clause, &wide.covered));
        }
        let fragment = &wide.clause.fragments[index];
        if let Some(parents) =
            fragment.is_free().then(|| only_in_parents(scorer, &all, index, &fragment.term)).flatten()
        {
            fit.improve(scorer.narrower(wide.clause.with(&[index], parents), &wide.covered));
        }
    }
}

/// Makes the narrowing moves that improve the score, the best first.
pub(super) fn narrow(scorer: &Scorer, fit: &mut Fit) {
    while !scorer.mistakes(fit).is_clear() && !(scorer.must_stop)() {
        let mut best = fit.clone();
        let mut consider = |narrow: &dyn Fn(&mut Fit)| {
            let mut narrower = fit.clone();
            narrow(&mut narrower);
            best.improve(narrower);
        };
        for path in fit.clause.paths() {
            consider(&|fit| narrow_at(scorer, fit, &path));
            consider(&|fit| close_a_gap(scorer, fit, &path));
        }
        consider(&|fit| narrow_places(scorer, fit));
        consider(&|fit| comparing::add_condition(scorer, fit));
        if !fit.improve(best) {
            return;
        }
    }
}
