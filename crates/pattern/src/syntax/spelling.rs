//! Random texts for a regular expression.

use ddset_grammar::{Automaton, Grammar, RuleId};
use indexmap::IndexSet;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::{Anchored, Input};
use regex_syntax::hir::{Class, Hir, HirKind};

/// A repetition gets at most so many rounds beyond those that it needs.
const MAX_MORE_ROUNDS: u32 = 5;
/// Counted repetitions can ask for far more text than is of use.
const MAX_BYTES: usize = 1 << 16;

/// A text that is likely to match. It has letters and digits where it can, since those fit into most tokens.
pub fn sample(pattern: &str, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    write(&regex_syntax::parse(pattern).ok()?, &mut text, rng)?;
    Some(text)
}

struct Compiled {
    dfa: DFA,
    cache: Cache,
    states: IndexSet<LazyStateID>,
}

impl Compiled {
    fn number(&mut self, state: LazyStateID) -> Option<usize> {
        (!state.is_dead() && !state.is_quit()).then(|| self.states.insert_full(state).0)
    }
}

impl Automaton for Compiled {
    fn start(&mut self) -> Option<usize> {
        let start = self.dfa.start_state_forward(&mut self.cache, &Input::new("").anchored(Anchored::Yes)).ok()?;
        self.number(start)
    }

    fn next(&mut self, state: usize, byte: u8) -> Option<usize> {
        let next = self.dfa.next_state(&mut self.cache, self.states[state], byte).ok()?;
        self.number(next)
    }

    fn accepts(&mut self, state: usize) -> bool {
        self.dfa.next_eoi_state(&mut self.cache, self.states[state]).is_ok_and(|end| end.is_match())
    }
}

/// A text that is likely to match, and to be one of `rule`. It borrows the first or last character of `model`, which may be
/// quotes, where the expression leaves them open.
pub fn sample_like(
    grammar: &Grammar,
    rule: RuleId,
    pattern: &str,
    model: &[u8],
    rng: &mut ChaCha8Rng,
) -> Option<Vec<u8>> {
    let (plain, first, last) = (sample(pattern, rng)?, model.get(..1)?, &model[model.len() - 1..]);
    let ends: [[&[u8]; 2]; 4] = [[b"", b""], [first, b""], [b"", last], [first, last]];
    ends.into_iter().map(|[before, after]| [before, &plain, after].concat()).find(|text| grammar.accepts(rule, text))
}

/// A text that matches, and is one of `rule` too, if there is any. The search for that takes far longer.
pub fn sample_of(grammar: &Grammar, rule: RuleId, pattern: &str, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
    let plain = sample(pattern, rng)?;
    if grammar.accepts(rule, &plain) {
        return Some(plain);
    }
    // Clearing the cache would change the numbers of the states, so a full one ends the search.
    let config = DFA::config().minimum_cache_clear_count(Some(0));
    let dfa = DFA::builder().configure(config).build(&format!("(?s)(?:{pattern})$")).ok()?;
    let mut alphabet: Vec<char> =
        (' '..='~').chain(['\n', '\t']).chain(String::from_utf8_lossy(&plain).chars()).collect();
    alphabet.shuffle(rng);
    alphabet.sort_by_key(|c| !c.is_ascii_alphanumeric());
    let mut automaton = Compiled { cache: dfa.create_cache(), dfa, states: IndexSet::new() };
    // A token may be one only in its place, as in a mode of the lexer.
    Some(grammar.text_fitting(rule, &mut automaton, &alphabet).map_or(plain, String::into_bytes))
}

/// The parser limits the nesting, and so this recursion.
fn write(part: &Hir, text: &mut Vec<u8>, rng: &mut ChaCha8Rng) -> Option<()> {
    match part.kind() {
        _ if text.len() > MAX_BYTES => return None,
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.extend(&literal.0),
        HirKind::Class(Class::Bytes(class)) => text.push(class.ranges().first()?.start()),
        HirKind::Class(Class::Unicode(class)) => {
            let has = |c: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(c));
            let plain = ('a'..='z').chain('0'..='9').filter(has).choose(rng);
            let chosen =
                plain.or_else(|| (' '..='~').filter(has).choose(rng)).or(Some(class.ranges().first()?.start()))?;
            text.extend(chosen.encode_utf8(&mut [0; 4]).as_bytes());
        }
        HirKind::Repetition(repetition) => {
            let most = repetition.max.unwrap_or(u32::MAX).min(repetition.min.saturating_add(MAX_MORE_ROUNDS));
            for _ in 0..rng.random_range(repetition.min..=most).min(MAX_BYTES as u32) {
                write(&repetition.sub, text, rng)?;
            }
        }
        HirKind::Capture(capture) => write(&capture.sub, text, rng)?,
        HirKind::Concat(parts) => parts.iter().try_for_each(|part| write(part, text, rng))?,
        HirKind::Alternation(parts) => write(parts.choose(rng)?, text, rng)?,
    }
    Some(())
}
