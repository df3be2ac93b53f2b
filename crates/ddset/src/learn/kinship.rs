//! Whether examples fail for one cause, where the test may fail for several. That shows in the words that the pattern needs
//! in them.

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};

use super::clause::Clause;
use super::matching::Matcher;
use super::term::{Depth, Kind, Term};
use super::widening::{is_keyword, is_operator};
use crate::examples::{ExampleId, Examples, Label};

/// An example is taken for another's bug if so much of what it needs is needed in that one too.
const LEAST_SHARED: f64 = 0.6;
/// What a word counts beside a keyword. A name that the subject knows often has code of its own, and brackets are in any text.
const SPELT_WORD: f64 = 3.0;
const PUNCTUATION: f64 = 0.2;
/// What is left of that for a word of a construct in which the others may stand at any depth. It is only their setting.
const SETTING: f64 = 0.25;
/// Two bugs do not need just the same words by chance, in whatever order, if there are so many different ones.
const LEAST_REARRANGED: usize = 3;

/// The place that a part of the pattern was made from, and its text if that is one of a list.
type Part<'a> = ((ExampleId, usize), &'a [u8]);

/// The words that the pattern needs in one example.
#[derive(Default)]
struct Needs<'a> {
    /// What each counts, and its text if that is a keyword or a word that the pattern spells out.
    parts: IndexMap<Part<'a>, (f64, Option<&'a [u8]>)>,
    /// All words that fit one limit count as the same, which is empty.
    texts: IndexSet<&'a [u8]>,
    /// The same, where keywords that can stand for each other count as one word too.
    kinds: IndexSet<&'a [u8]>,
}

impl Needs<'_> {
    fn share_in(&self, other: &Self) -> f64 {
        if !self.parts.is_empty() && self.texts.is_disjoint(&other.texts) {
            return 0.0;
        }
        let is_rearranged = |own: &IndexSet<&[u8]>, others| own == others && own.len() >= LEAST_REARRANGED;
        if self.parts.is_empty() || is_rearranged(&self.texts, &other.texts) || is_rearranged(&self.kinds, &other.kinds)
        {
            return 1.0;
        }
        let has_text =
            |text: &[u8]| other.parts.values().filter_map(|(_, own)| *own).any(|own| own.eq_ignore_ascii_case(text));
        let shared =
            self.parts.iter().filter(|(part, (_, text))| other.parts.contains_key(*part) || text.is_some_and(has_text));
        shared.map(|(_, (weight, _))| weight).sum::<f64>() / self.parts.values().map(|(weight, _)| weight).sum::<f64>()
    }
}

/// A hole such as `<increment_operator>` stands for a few keywords, and says as much as a set of them.
fn is_hole_for_keywords(examples: &Examples, term: &Term) -> bool {
    term.is_hole() && term.label.rule().is_some_and(|rule| examples.syntax.finite_texts(rule).is_some())
}

fn with_needed_words_marked(examples: &Examples, clauses: &[Clause]) -> Vec<Clause> {
    let is_needed = |term: &Term| match term.kind {
        // Keywords that can stand for each other are one part.
        Kind::OneOf => term.parts.iter().all(|part| is_keyword(part) || is_operator(part)),
        Kind::Deep(ref depth) => matches!(depth, Depth::AllBut(_)),
        _ => matches!(term.label, Label::Word { .. }) && !term.is_free_hole() || is_hole_for_keywords(examples, term),
    };
    let mark = |term: &Term| if is_needed(term) { term.marked() } else { term.clone() };
    clauses.iter().map(|clause| clause.mapped(&mark)).collect()
}

fn needs<'a>(matcher: &Matcher<'a>, marked: &[Clause], id: ExampleId) -> Option<Needs<'a>> {
    let (way, example) = (marked.iter().find_map(|clause| matcher.first_way(clause, id))?, &matcher.examples.all[id]);
    let (mut needs, mut seen) = (Needs::default(), IndexSet::new());
    let marked = way.trail.iter().filter(|(term, _)| term.is_marked);
    let (depths, words): (Vec<_>, Vec<_>) = marked.partition(|(term, _)| matches!(term.kind, Kind::Deep(_)));
    for (term, node) in words {
        if !seen.insert(example.parsed.words_of(example.nodes[*node].id).start) {
            continue;
        }
        let text = example.text_of(*node);
        let weight = match term.kind {
            _ if text.iter().all(|byte| b"()[]{},;".contains(byte)) => PUNCTUATION,
            Kind::Word { .. } | Kind::Like(_) if !is_keyword(term) && term.link.is_none() => SPELT_WORD,
            _ => 1.0,
        };
        let is_setting = !depths.is_empty() && depths.iter().all(|(_, deep)| !example.contains(*deep, *node));
        let weight = if is_setting { SETTING * weight } else { weight };
        // An expression with alternatives may stand for quite different words.
        let is_a_list = matches!(&term.kind, Kind::Like(like) if like.source.contains('|'));
        // Two limits may take one name by chance. Without a grammar, the same mark need not have the same role.
        let is_telling = !matches!(term.kind, Kind::Like(_) | Kind::Bounded(_))
            && !matcher.examples.syntax.grammar.definition().is_generic();
        needs.parts.insert((term.model, if is_a_list { text } else { b"" }), (weight, is_telling.then_some(text)));
        let is_one_limit = term.is_hole() && !is_a_list;
        needs.texts.insert(if is_one_limit { b"" } else { text });
        needs.kinds.insert(if is_one_limit || matches!(term.kind, Kind::OneOf) { b"" } else { text });
    }
    Some(needs)
}

/// One that has lost most of what the input needs, such as `a = {}` beside `a = 2018-07-22`, keeps too little to tell.
fn is_variant(own: &Needs, input: &Needs) -> bool {
    own.share_in(input) >= LEAST_SHARED && input.share_in(own) >= LEAST_SHARED / 2.0
}

/// The failing examples that have little in common with any input, and all that a clause for such ones matches.
pub(crate) fn of_other_bugs(examples: &Examples, clauses: &[Clause]) -> FixedBitSet {
    let matcher = Matcher::new(examples);
    let marked = with_needed_words_marked(examples, &clauses.iter().flat_map(Clause::split).collect::<Vec<_>>());
    let inputs: Vec<Needs> = examples.inputs.ones().filter_map(|id| needs(&matcher, &marked, id)).collect();
    let mut others = examples.none();
    for clause in &marked {
        let is_foreign = |id: ExampleId| {
            let own = needs(&matcher, std::slice::from_ref(clause), id);
            own.is_some_and(|own| !inputs.iter().any(|input| is_variant(&own, input)))
        };
        let covered = examples.by_size(matcher.covered(clause, &examples.failing));
        let has_input = covered.iter().any(|&id| examples.inputs.contains(id));
        if !has_input && covered.first().is_some_and(|&first| is_foreign(first)) {
            others.extend(covered);
        } else {
            others.extend(covered.into_iter().filter(|&id| is_foreign(id)));
        }
    }
    others.difference_with(&examples.inputs);
    others
}

#[cfg(test)]
mod tests {
    use super::super::tests::learnt_by;
    use super::*;

    #[test]
    fn a_cause_that_an_experiment_has_hit_by_chance_is_another_bug() {
        let failing = ["((1))", "((a + 1))", "2 * ((b))", "1 / 0", "a / 0", "(1) / 0", "(2 / 0)", "b + c / 0"];
        let passing = ["(1)", "1", "0", "1 / 2", "(a + 1)", "a * 0", "0 / a", "(1) / 3", "((1) + 2)", "(1 + (2))"];
        let (examples, hypothesis) = learnt_by(true, "expr", &failing, &passing);
        assert_eq!(hypothesis.covered, examples.failing, "{}", hypothesis.text);
        assert_eq!(of_other_bugs(&examples, &hypothesis.clauses).ones().collect::<Vec<_>>(), [3, 4, 5, 6, 7]);
    }

    #[test]
    fn words_within_one_limit_are_one_bug() {
        let (failing, passing) = (["256", "[300]", "1000", "257"], ["255", "0", "[17]", "true", "100"]);
        let (examples, hypothesis) = learnt_by(false, "json", &failing, &passing);
        assert_eq!(hypothesis.covered, examples.failing, "{}", hypothesis.text);
        assert!(of_other_bugs(&examples, &hypothesis.clauses).is_clear(), "{}", hypothesis.text);
    }
}
