//! The moves that make a clause match more, and the two ways of choosing among them.

use ddset_pattern::template::comments::{Comment, SIDES, Side};
use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::clause::{Clause, Fragment, Path};
use super::narrowing;
use super::score::{Fit, Scorer};
use super::term::{Depth, Identity, Kind, Parent, Term, can_be_hole, needs_item};
use crate::examples::{Examples, Label};

/// More fragments say less than the construct that holds them.
pub(super) const MAX_FRAGMENTS: usize = 6;
/// A second sweep finds what the first has made possible. A third hardly ever does.
const MAX_SWEEPS: usize = 3;
/// Dropping a part may make a clause so much longer, since a further fragment opens the way for further drops.
const SLACK: usize = 14;

/// Whether a term says anything about a node beyond what its place in its parent does.
fn says_something(term: &Term, is_in_list: bool) -> bool {
    is_in_list || !term.is_free_hole()
}

/// The constructs below a term that could stand for it as fragments or at some depth.
pub(super) fn heirs(term: &Term) -> Vec<Term> {
    if !matches!(term.kind, Kind::Shape | Kind::Deep(_)) {
        return Vec::new();
    }
    let inner = |part: Term| if matches!(part.kind, Kind::Deep(_)) { part.parts[0].clone() } else { part };
    let useful = term.constructs().into_iter().filter(|(part, is_in_list)| says_something(part, *is_in_list));
    let has_rule = |part: &Term| part.alternatives().iter().all(|one| one.label.rule().is_some());
    useful.map(|(part, _)| inner(part)).filter(has_rule).collect()
}

/// The nearest constructs below a term that have fewer words. An operator alone says too little.
fn smaller_heirs(examples: &Examples, term: &Term) -> Vec<Term> {
    let mut smaller = Vec::new();
    for heir in heirs(term) {
        if heir.word_count(examples) == term.word_count(examples) {
            smaller.extend(smaller_heirs(examples, &heir));
        } else if !is_keyword(&heir) && !is_operator(&heir) {
            smaller.push(heir);
        }
    }
    smaller
}

pub(super) fn is_operator(term: &Term) -> bool {
    match &term.kind {
        Kind::Word { text, .. } => is_keyword(term) && !text.iter().any(u8::is_ascii_alphabetic),
        Kind::Shape => term.parts.iter().all(is_operator),
        _ => false,
    }
}

pub(super) fn is_keyword(term: &Term) -> bool {
    matches!(term.label, Label::Word { is_fixed: true, .. })
}

pub(super) fn as_hole(examples: &Examples, term: &Term) -> Option<Term> {
    let is_hole = matches!(term.kind, Kind::Hole) && term.parts.is_empty();
    let is_of_one_rule = term.alternatives().iter().all(|one| one.label == term.label);
    (!is_hole && is_of_one_rule && can_be_hole(examples, term.label)).then(|| term.turned_into(Kind::Hole, Vec::new()))
}

fn wider_lists(examples: &Examples, term: &Term, open: &[bool]) -> Vec<Term> {
    let mut wider = Vec::new();
    if term.parts.len() > usize::from(needs_item(examples, term.label)) {
        for index in 0..term.parts.len() {
            let (mut parts, mut open) = (term.parts.clone(), open.to_vec());
            parts.remove(index);
            open.remove(index);
            open[index] = true;
            wider.push(term.turned_into(Kind::List(open), parts));
        }
    }
    for index in (0..open.len()).filter(|&index| !open[index]) {
        let mut open = open.to_vec();
        open[index] = true;
        wider.push(term.turned_into(Kind::List(open), term.parts.clone()));
    }
    wider
}

/// The terms that lack one part of this: a hole, an item less, a gap more, or depth in place of a construct.
pub(super) fn without_a_part(examples: &Examples, term: &Term, is_outermost: bool) -> Vec<Term> {
    let mut wider = Vec::from_iter(as_hole(examples, term));
    wider.extend(term.with_any_operator(examples));
    if let Kind::Deep(Depth::Only(wrappers)) = &term.kind {
        let fewer = Parent::with_any_operator(examples, wrappers).into_iter();
        wider.extend(fewer.map(|wrappers| term.at_depth(&term.parts[0], Depth::Only(wrappers))));
    }
    match &term.kind {
        Kind::List(open) => wider.extend(wider_lists(examples, term, open)),
        Kind::Shape if !is_outermost && term.can_be_deep(examples) => {
            wider.extend(smaller_heirs(examples, term).iter().map(|heir| term.at_depth(heir, Depth::ANY)));
        }
        Kind::Deep(depth) if !is_outermost => {
            let inner = &term.parts[0];
            let mut heirs = smaller_heirs(examples, inner);
            // A rule that only holds another may still have lists, in which that one must be the first.
            heirs.extend(
                self::heirs(inner).into_iter().filter(|heir| heir.word_count(examples) == inner.word_count(examples)),
            );
            wider.extend(heirs.iter().map(|heir| term.at_depth(heir, Depth::ANY)));
            if !matches!(depth, Depth::AllBut(parents) if parents.is_empty()) {
                wider.push(term.at_depth(&term.parts[0], Depth::ANY));
            }
        }
        Kind::Hole => {
            for index in 0..term.parts.len() {
                wider.push(term.with_parts([&term.parts[..index], &term.parts[index + 1..]].concat()));
            }
        }
        _ => {}
    }
    wider
}

/// Where the comments of a fragment stand, seen from a part of it. Each takes the narrowest side that is left.
fn comments_at(examples: &Examples, comments: &[Comment], part: &Term) -> Vec<Comment> {
    let example = &examples.all[part.model.0];
    let (parsed, node) = (&example.parsed, example.nodes[part.model.1].id);
    let mut moved: Vec<Comment> = Vec::new();
    for comment in comments {
        let candidates = comment.candidates(parsed);
        let mut sides = SIDES.iter().map(|&(_, side)| Comment { side, ..comment.clone() });
        moved.extend(sides.find(|one| !moved.contains(one) && one.find(parsed, &candidates, node).is_some()));
    }
    moved
}

fn with_fragments(examples: &Examples, clause: &Clause, index: usize, terms: &[Term]) -> Clause {
    let mut wider = clause.clone();
    let old = &clause.fragments[index];
    let new = terms.iter().enumerate().map(|(number, term)| Fragment {
        is_later: number > 0 || old.is_later,
        at_least: old.at_least,
        comments: comments_at(examples, if number == 0 { &old.comments } else { &[] }, term),
        ..Fragment::anywhere(term.clone())
    });
    wider.fragments.splice(index..=index, new);
    // The next fragment was after this one, which says nothing of the one before unless this was after that.
    if let Some(next) = wider.fragments.get_mut(index).filter(|_| terms.is_empty()) {
        next.is_later &= old.is_later;
    }
    wider.tidied()
}

/// The clauses that lack a fragment, or what lies around one of its parts.
pub(super) fn with_less_around(examples: &Examples, clause: &Clause) -> Vec<Clause> {
    let mut wider = Vec::new();
    for (index, fragment) in clause.fragments.iter().enumerate() {
        if clause.fragments.len() > 1 {
            wider.push(with_fragments(examples, clause, index, &[]));
        }
        if fragment.is_whole {
            wider.push(with_fragments(examples, clause, index, std::slice::from_ref(&fragment.term)));
        }
        // A mark such as `(` alone is no explanation.
        let heirs = heirs(&fragment.term).into_iter().filter(|heir| !is_keyword(heir) || !is_operator(heir));
        wider.extend(heirs.map(|heir| with_fragments(examples, clause, index, &[heir])));
    }
    wider
}

/// The clauses in which parts are less tied to each other: as fragments, in any order, or with a condition less.
pub(super) fn with_fewer_ties(examples: &Examples, clause: &Clause) -> Vec<Clause> {
    let mut wider = Vec::new();
    let mut changed = |change: &dyn Fn(&mut Clause)| {
        let mut other = clause.clone();
        change(&mut other);
        wider.push(other.tidied());
    };
    for index in 0..clause.conditions.len() {
        changed(&|other| _ = other.conditions.remove(index));
    }
    for (index, fragment) in clause.fragments.iter().enumerate() {
        if fragment.is_later {
            changed(&|other| other.fragments[index].is_later = false);
        }
        for (number, comment) in fragment.comments.iter().enumerate().rev() {
            changed(&|other| _ = other.fragments[index].comments.remove(number));
            for wider in
                [Comment { like: None, ..comment.clone() }, Comment { side: Side::Anywhere, ..comment.clone() }]
            {
                if wider != *comment {
                    changed(&|other| other.fragments[index].comments[number] = wider.clone());
                }
            }
        }
        for word in 0..fragment.not_after.len() {
            changed(&|other| _ = other.fragments[index].not_after.remove(word));
        }
        for parent in 0..fragment.not_in.len() {
            changed(&|other| _ = other.fragments[index].not_in.remove(parent));
        }
        for parent in 0..fragment.not_inside.len() {
            changed(&|other| _ = other.fragments[index].not_inside.remove(parent));
        }
    }
    for (index, fragment) in clause.fragments.iter().enumerate() {
        let mut parts = heirs(&fragment.term);
        parts.retain(|part| !is_keyword(part) && !part.subtree(examples).is_operator);
        if parts.len() > 1 && clause.fragments.len() + parts.len() <= MAX_FRAGMENTS + 1 && fragment.at_least == 1 {
            wider.push(with_fragments(examples, clause, index, &parts));
        }
    }
    wider
}

/// Drops the parts of a clause for which no passing example is a reason.
struct Dropper<'a> {
    scorer: &'a Scorer<'a>,
    clause: Clause,
    /// The passing examples that the pattern does not match.
    excluded: FixedBitSet,
    /// Parts of the pattern that the clause has taken over. They go or stay as a whole.
    known: &'a [Term],
}

impl Dropper<'_> {
    /// Takes the first of `wider` that matches no further passing example.
    fn take(&mut self, wider: impl IntoIterator<Item = Clause>) -> bool {
        for clause in wider {
            if (self.scorer.must_stop)() {
                break;
            }
            let is_allowed =
                clause.length() <= self.clause.length() + SLACK && self.scorer.is_modest(&self.clause, &clause);
            // A tie counts only as far as it can be written.
            if is_allowed && self.scorer.matcher.covered(&clause.with_links_on_holes(), &self.excluded).next().is_none()
            {
                // A comment's place is told more exactly from a part than from the whole, so further examples are reasons.
                if clause.has_comment() {
                    self.excluded.clone_from(&self.scorer.examples.passing);
                    for id in self.scorer.matcher.covered(&clause, &self.scorer.examples.passing) {
                        self.excluded.remove(id);
                    }
                }
                self.clause = clause;
                return true;
            }
        }
        false
    }

    fn is_known(&self, path: &[usize]) -> bool {
        self.known.iter().any(|known| known.identity() == self.clause.at(path).identity())
    }

    /// Makes holes of tied words before anything else goes. Otherwise one end of a tie may go with the construct around
    /// it, and the other end be left as a quotation.
    fn free_tied_words(&mut self, tied: &Clause) {
        let examples = self.scorer.examples;
        let mut by_text: IndexMap<&[u8], Vec<Identity>> = IndexMap::new();
        for term in tied.linked().into_iter().filter(|term| !term.parts.iter().any(|part| part.is_traced)) {
            by_text.entry(examples.all[term.model.0].text_of(term.model.1)).or_default().push(term.identity());
        }
        for (text, words) in by_text {
            let freed = |term: &Term| as_hole(examples, term).filter(|_| words.contains(&term.identity()));
            let clause = self.clause.mapped(&|term| freed(term).unwrap_or_else(|| term.clone()));
            if self.take([clause.clone()]) {
                continue;
            }
            // A few names pass because the subject knows them, as it does `len`. That does not make this one the cause.
            let (matcher, written) = (self.scorer.matcher, clause.with_links_on_holes());
            let failing = |clause: &Clause| matcher.covered(clause, &examples.failing).count();
            if examples.is_made_up(text) || failing(&written) > failing(&self.clause) {
                for id in matcher.covered(&written, &examples.passing) {
                    self.excluded.remove(id);
                }
                self.clause = clause;
            }
        }
    }

    fn sweep(&mut self, path: &mut Path) -> bool {
        let mut has_changed = false;
        loop {
            let (old, examples) = (self.clause.clone(), self.scorer.examples);
            let terms = match self.is_known(path) {
                true => Vec::from_iter(as_hole(examples, old.at(path))),
                false => without_a_part(examples, old.at(path), old.is_outermost(path)),
            };
            if !self.take(terms.into_iter().map(|term| old.with(path, term))) {
                break;
            }
            has_changed = true;
        }
        let parts = if self.is_known(path) { 0 } else { self.clause.at(path).pieces().len() };
        for index in 0..parts {
            path.push(index);
            has_changed |= self.sweep(path);
            path.pop();
        }
        has_changed
    }

    fn sweep_all(&mut self, from_the_end: bool) -> bool {
        let mut has_changed = false;
        let ordered = |mut clauses: Vec<Clause>| {
            if from_the_end {
                clauses.reverse();
            }
            clauses
        };
        while self.take(ordered(with_less_around(self.scorer.examples, &self.clause))) {
            has_changed = true;
        }
        for index in 0..self.clause.fragments.len() {
            has_changed |= self.sweep(&mut vec![index]);
        }
        has_changed
    }
}

/// Drops every part that has no reason, or only those at and below `within`. Where either of two parts would do,
/// `from_the_end` chooses.
pub(super) fn drop_needless(
    scorer: &Scorer,
    fit: &Fit,
    known: &[Term],
    within: Option<&[usize]>,
    from_the_end: bool,
) -> Fit {
    let mut excluded = scorer.examples.passing.clone();
    excluded.difference_with(&fit.covered);
    let mut dropper = Dropper { scorer, clause: fit.clause.clone(), excluded, known };
    match within {
        Some(path) => {
            dropper.free_tied_words(&Clause::of(fit.clause.at(path).clone()));
            dropper.sweep(&mut path.to_vec());
        }
        None => {
            dropper.free_tied_words(&fit.clause);
            // A tie is what lets two words become holes, so it goes only when nothing else can.
            while dropper.sweep_all(from_the_end) || dropper.take(with_fewer_ties(scorer.examples, &dropper.clause)) {
                while dropper.take(
                    with_fewer_ties(scorer.examples, &dropper.clause).into_iter().take(dropper.clause.conditions.len()),
                ) {}
            }
        }
    }
    scorer.wider(dropper.clause.with_links_on_holes(), &fit.covered)
}

/// What a term was before it got alternatives and wrappers.
fn first_form(mut term: &Term) -> &Term {
    while matches!(term.kind, Kind::OneOf | Kind::Deep(_)) {
        term = &term.parts[0];
    }
    term
}

/// Tries each wider term at `path`, as it is and with the exceptions that it then needs.
fn widen_at(scorer: &Scorer, fit: &mut Fit, path: &[usize]) -> bool {
    let term = fit.clause.at(path).clone();
    let mut terms = without_a_part(scorer.examples, &term, fit.clause.is_outermost(path));
    let is_plain =
        matches!(term.kind, Kind::Shape | Kind::OneOf | Kind::Word { .. }) && !is_keyword(&term) || term.link.is_some();
    if is_plain && !fit.clause.is_outermost(path) && term.can_be_deep(scorer.examples) {
        terms.push(term.at_depth(&term, Depth::ANY));
    }
    let has_operators = term.parts.get(1).is_some_and(|middle| matches!(middle.kind, Kind::OneOf))
        && term.with_any_operator(scorer.examples).is_some();
    let is_limit = has_operators
        || matches!(term.kind, Kind::OneOf | Kind::Like(_) | Kind::Bounded(_) | Kind::Deep(Depth::Only(_)));
    let mut fits: Vec<Fit> = terms
        .iter()
        .filter_map(|term| scorer.promising(fit.clause.with_everywhere(path, term), fit, is_limit))
        .collect();
    // Many wrappers and forms may all be ways down to one part. That is no wider for the forms which lack the part.
    if matches!(term.kind, Kind::OneOf | Kind::Deep(Depth::Only(_)))
        && !fit.clause.is_outermost(path)
        && term.can_be_deep(scorer.examples)
    {
        let first = first_form(&term);
        for core in std::iter::once(first.clone()).chain(smaller_heirs(scorer.examples, first)) {
            fits.push(scorer.fit(fit.clause.with_everywhere(path, &term.at_depth(first_form(&core), Depth::ANY))));
        }
    }
    let mut best = fit.clone();
    for mut wider in fits {
        let gains = wider.covered.difference(&fit.covered).any(|id| scorer.examples.failing.contains(id));
        if gains || is_limit && wider.clause.length() + 1 < fit.clause.length() {
            let is_any_operator =
                wider.clause.at(path).parts.get(1).is_some_and(|middle| middle.label == Label::Operator);
            narrowing::narrow_at(scorer, &mut wider, &[path, if is_any_operator { &[1] } else { &[] }].concat());
        }
        if scorer.is_grounded(fit, &wider) {
            best.improve(wider);
        }
    }
    fit.improve(best)
}

/// Makes every move that improves the score, even if the clause then matches some passing examples.
pub(super) fn improve(scorer: &Scorer, fit: &mut Fit) {
    for _ in 0..MAX_SWEEPS {
        let before = fit.score;
        let mut index = 0;
        let mut paths = fit.clause.paths();
        while let Some(path) = paths.get(index).filter(|_| !(scorer.must_stop)()) {
            match widen_at(scorer, fit, path) {
                true => paths = fit.clause.paths(),
                false => index += 1,
            }
        }
        while !(scorer.must_stop)() {
            let mut best = fit.clone();
            for clause in with_less_around(scorer.examples, &fit.clause)
                .into_iter()
                .chain(with_fewer_ties(scorer.examples, &fit.clause))
            {
                let Some(mut wider) = scorer.promising(clause, fit, false) else { continue };
                if wider.covered.difference(&fit.covered).any(|id| scorer.examples.failing.contains(id)) {
                    narrowing::narrow_places(scorer, &mut wider);
                }
                if scorer.is_grounded(fit, &wider) {
                    best.improve(wider);
                }
            }
            if !fit.improve(best) {
                break;
            }
        }
        narrowing::narrow(scorer, fit);
        if fit.score >= before {
            break;
        }
        fit.improve(drop_needless(scorer, fit, &[], None, false));
    }
}
