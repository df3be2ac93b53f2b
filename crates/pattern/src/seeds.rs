//! Writes examples for the parts of a family that have none, as when it was written or edited by hand.

use std::sync::Arc;

use ddset_grammar::RuleId;
use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use crate::stock::{Example, Feature, Maker, Part, Stock};
use crate::syntax::Syntax;
use crate::syntax::frames::{Filling, Frame, Frames, Root};
use crate::syntax::spelling::sample;
use crate::syntax::writing::replaced;
use crate::template::comments::{Comment, Side};
use crate::template::expansion::{Expander, MAX_JUDGED_BYTES, TRIES, rule_of, rules_with};
use crate::template::{Clause, Element, Family, SetId};

/// In how many places a clause is put, if it has no example.
const PLACES: usize = 24;
/// Where a text must be wrapped or several must be joined, few random tries fit.
const HARD_TRIES: usize = 300;
/// The size of the sentences into which several fragments are put.
const SENTENCE_SLACK: usize = 60;

struct Sower<'a> {
    maker: Maker<'a>,
    frames: Frames,
    /// The shortest ways to put a fragment, or what is to be found at some depth, inside any rule.
    wrappings: Vec<Frame>,
}

impl<'a> Sower<'a> {
    fn new(syntax: &'a Arc<Syntax>, family: &'a Family) -> Self {
        let frames = Frames::new(syntax, &syntax.parse(b""));
        let deep = family.sets.iter().flatten().flatten().filter(|element| matches!(element, Element::Deep(..)));
        let rules = deep.filter_map(|deep| rule_of(syntax, family, deep.set()?));
        let enclosed = family.fragments().filter(|fragment| !family.sets[fragment.inside].is_empty());
        let rules: Vec<RuleId> = rules.chain(enclosed.filter_map(|fragment| fragment.rule)).collect();
        let ways = rules.iter().flat_map(|&rule| frames.ways_into(&[rule]).into_values());
        let wrappings = ways.filter(|frame| frame.depth() <= 2).collect();
        Self { maker: Maker { syntax, family }, frames, wrappings }
    }

    fn expander(&self, attempt: usize) -> Expander<'_> {
        let mut expander = Expander::new(self.maker.syntax, self.maker.family, attempt);
        expander.wrappings = &self.wrappings;
        expander
    }

    /// The text of each fragment inside what it must be inside, and a rule that it then is.
    fn pieces(&self, clause: &Clause, attempt: usize) -> Option<Vec<(Vec<u8>, Option<RuleId>)>> {
        let (syntax, mut expander, mut pieces) = (self.maker.syntax, self.expander(attempt), Vec::new());
        for fragment in &clause.fragments {
            let (mut text, mut rule) = (expander.set(fragment.set)?, fragment.rule);
            for Comment { side, like } in &fragment.comments {
                let comment = sample(&like.as_ref()?.source, &mut ChaCha8Rng::seed_from_u64(attempt as u64))?;
                text = if *side == Side::Before {
                    [&comment[..], b"\n", &text].concat()
                } else {
                    [&text[..], b" ", &comment, b"\n"].concat()
                };
            }
            if !self.maker.family.sets[fragment.inside].is_empty() {
                expander.core = text;
                text = expander.set(fragment.inside)?;
                rule = Some(rules_with(syntax, &text).next()?);
            }
            if rule.is_some_and(|rule| !syntax.grammar.accepts(rule, &text)) {
                text.push(b'\n');
            }
            pieces.extend(std::iter::repeat_n((text, rule), fragment.at_least));
        }
        Some(pieces)
    }

    fn placed(&self, text: &[u8], rule: Option<RuleId>, place: usize) -> Option<Vec<u8>> {
        let (syntax, start) = (self.maker.syntax, self.maker.syntax.grammar.start());
        let Some(rule) = rule.filter(|&rule| rule != start) else { return Some(text.to_vec()) };
        let mut frames = self.frames.between(Root::of_rule(syntax, start), &[rule]);
        if !frames.iter().all(Frame::is_only_parsed) {
            frames.retain(|frame| !frame.is_only_parsed());
        }
        // No frame leads to a form that is only tolerated, but it may be an input as it stands.
        let Some(frame) = frames.get(place % frames.len().max(1)) else { return Some(text.to_vec()) };
        Some(frame.put(syntax, b"", 0..0, text, Filling::Names).text)
    }

    /// An input with all pieces: one after the other, or in the places of nodes of a random sentence.
    fn joined(&self, pieces: &[(Vec<u8>, Option<RuleId>)], attempt: usize, place: usize) -> Option<Vec<u8>> {
        let syntax = self.maker.syntax;
        if pieces.len() == 1 || attempt.is_multiple_of(2) {
            let texts: Option<Vec<_>> = pieces.iter().map(|(text, rule)| self.placed(text, *rule, place)).collect();
            return Some(texts?.join(if syntax.skips_spaces { &b" "[..] } else { b"" }));
        }
        let mut rng = ChaCha8Rng::seed_from_u64(attempt as u64);
        let sentence = syntax.parse(syntax.grammar.sentence(SENTENCE_SLACK, &mut rng)?.as_bytes());
        let mut changes = Vec::new();
        for (text, rule) in pieces {
            let node = sentence.tree.nodes().filter(|&node| sentence.tree.rule(node) == *rule).choose(&mut rng)?;
            changes.push((sentence.extent(node), &text[..]));
        }
        changes.sort_by_key(|(range, _)| range.start);
        Some(replaced(syntax, sentence.text(), changes).0)
    }

    fn of_clause(&self, index: usize, place: usize, tries: usize) -> Option<Example> {
        let syntax = self.maker.syntax;
        (0..tries).find_map(|attempt| {
            let pieces = self.pieces(&self.maker.family.clauses[index], attempt)?;
            let text =
                self.joined(&pieces, attempt, place + attempt / TRIES).filter(|text| syntax.grammar.is_valid(text))?;
            self.maker.example(syntax.parse(&text))
        })
    }

    /// An example that has the set, with this member in its place.
    fn of_member(&self, stock: &Stock, set: SetId, member: usize) -> Option<Example> {
        let family = self.maker.family;
        let mut spots = stock
            .examples
            .iter()
            .flat_map(|example| example.spots(family).into_iter().map(move |spot| (example, spot)));
        let (example, spot) = spots.find(|(_, spot)| spot.part == Part::Set(set))?;
        (0..TRIES).find_map(|attempt| {
            let text = self.expander(attempt).template(&family.sets[set][member])?;
            let new = self
                .maker
                .with_text(example, &spot, &text)
                .or_else(|| self.maker.with_text(example, &spot, &[&text[..], b"\n"].concat()));
            Some(new?.0)
        })
    }
}

/// Adds an example for each clause and each member that has none, as far as that can be done.
pub(crate) fn sow(syntax: &Arc<Syntax>, family: &Family, stock: &mut Stock) {
    let (sower, lacks) = (std::cell::OnceCell::new(), |stock: &Stock, set, member| {
        !stock.features.contains_key(&Feature::Member(set, member))
    });
    let sower = || sower.get_or_init(|| Sower::new(syntax, family));
    for clause in 0..family.clauses.len() {
        if stock.examples.iter().any(|example| example.found.clause == clause) {
            continue;
        }
        let Some(first) = sower().of_clause(clause, 0, HARD_TRIES) else { continue };
        if first.found.clause != clause {
            let own = family.reached(family.clauses[clause].fragments.iter().map(|fragment| fragment.set));
            for set in own {
                stock.hidden.extend((0..family.sets[set].len()).map(|member| (set, member)));
            }
        }
        stock.add(Maker { syntax, family }, first);
        for example in (1..PLACES).filter_map(|place| sower().of_clause(clause, place, TRIES)) {
            stock.add(Maker { syntax, family }, example);
        }
    }
    for set in family.reached(family.fragments().map(|fragment| fragment.set)) {
        for member in 0..family.sets[set].len() {
            if let Some(example) = lacks(stock, set, member).then(|| sower().of_member(stock, set, member)).flatten() {
                stock.add(Maker { syntax, family }, example);
                stock.hidden.insert((set, member));
            }
        }
    }
}

/// Whether a template could be a text of the language. That is left open unless it is one line of words and plain holes,
/// since a few tries prove nothing about others.
pub(crate) fn is_plausible(syntax: &Syntax, family: &Family, set: SetId, member: usize) -> bool {
    let Some(template) = family.sets[set].get(member) else { return true };
    let is_simple = |element: &Element| match element {
        Element::Text(text) => !text.contains(&b'\n') && text.len() <= MAX_JUDGED_BYTES,
        Element::Hole(hole) => hole.limit.takes_any_text(),
        _ => false,
    };
    // Alone, a token may be cut into others, or be unknown to the lexer's first mode.
    let is_one_word = match &template[..] {
        [Element::Hole(_)] => true,
        [Element::Text(text)] => {
            syntax.parse(text).leaf(1).is_none() || syntax.grammar.literals().any(|literal| literal.as_bytes() == text)
        }
        _ => false,
    };
    is_one_word
        || !template.iter().all(is_simple)
        || (0..TRIES).any(|attempt| {
            let text = Expander::new(syntax, family, attempt).template(template);
            text.is_some_and(|text| rules_with(syntax, &text).next().is_some())
        })
}
