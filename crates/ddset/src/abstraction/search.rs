//! What all steps of abstraction share: the family so far, and the inputs that speak for it and against it.

use std::ops::Range;
use std::sync::Arc;

use ddset_grammar::NodeId;
use indexmap::IndexMap;
use rand_chacha::ChaCha8Rng;

use super::bench::{Answer, Bench};
use crate::pattern::findings::{NearMisses, Unexplored};
use crate::random::{Purpose, stream};
use crate::syntax::Syntax;
use crate::syntax::frames::{FILLINGS, Filling};
use crate::syntax::parsed::Parsed;
use crate::syntax::writing::replaced;
use crate::template::Family;

/// A larger text is not kept as an example, since there are hundreds of them.
pub(super) const MAX_EXAMPLE_BYTES: usize = 16 << 10;
/// A filling gets so many chances to rescue an invalid text, and so many more each time that it does.
const RETRIES_PER_RESCUE: usize = 5;

/// What made the difference in a text that passes.
#[derive(Clone, Copy)]
pub(super) enum Miss {
    Form,
    Place,
    Bound,
}

/// A text that differs from another in one node.
pub(super) struct Variant {
    pub(super) parsed: Parsed,
    /// The highest match of a rule that has just the new words.
    pub(super) node: NodeId,
}

/// How a filling has fared where the other one was invalid.
#[derive(Default)]
struct Retries {
    tried: usize,
    rescued: usize,
}

pub(super) struct Search<'a, 'l> {
    pub(super) bench: Bench<'a, 'l>,
    pub(super) syntax: Arc<Syntax>,
    pub(super) family: Family,
    pub(super) rng: ChaCha8Rng,
    pub(super) failing: IndexMap<Vec<u8>, Parsed>,
    pub(super) passing: IndexMap<Vec<u8>, Parsed>,
    /// The inputs that the pattern is made from. No exception may take one away, however large it is.
    pub(super) inputs: Vec<Parsed>,
    pub(super) near_misses: NearMisses,
    pub(super) unexplored: Unexplored,
    /// How many links have a name.
    pub(super) links: usize,
    pub(super) is_strict: bool,
    fillings: [Filling; 2],
    retries: Retries,
}

impl<'a, 'l> Search<'a, 'l> {
    pub(super) fn new(bench: Bench<'a, 'l>, syntax: Arc<Syntax>, seed: u64) -> Self {
        let (family, failing, passing, inputs, near_misses, unexplored, retries) = Default::default();
        let (rng, fillings) = (stream(seed, Purpose::Search), FILLINGS);
        Self {
            bench,
            syntax,
            family,
            rng,
            failing,
            passing,
            inputs,
            near_misses,
            unexplored,
            links: 0,
            is_strict: false,
            fillings,
            retries,
        }
    }

    pub(super) fn matches(&self, parsed: &Parsed) -> bool {
        self.family.find(&self.syntax, parsed).is_some()
    }

    pub(super) fn remember(&mut self, parsed: &Parsed, answer: Answer) {
        let known = match answer {
            _ if parsed.text().len() > MAX_EXAMPLE_BYTES => return,
            Answer::Fails => &mut self.failing,
            Answer::Passes => &mut self.passing,
            Answer::Invalid | Answer::Unknown => return,
        };
        known.entry(parsed.text().to_vec()).or_insert_with(|| parsed.clone());
    }

    /// Asks about a text, and keeps it as evidence.
    pub(super) fn run(&mut self, parsed: &Parsed, miss: Miss) -> Answer {
        let answer = self.bench.ask(parsed.text());
        if answer == Answer::Passes && !self.passing.contains_key(parsed.text()) {
            let misses = match miss {
                Miss::Form => &mut self.near_misses.forms,
                Miss::Place => &mut self.near_misses.places,
                Miss::Bound => &mut self.near_misses.bounds,
            };
            misses.extend((parsed.text().len() <= MAX_EXAMPLE_BYTES).then(|| parsed.text().to_vec()));
        }
        self.remember(parsed, answer);
        answer
    }

    /// `base` with `text` in place of a node, if that is then a node too.
    pub(super) fn variant(&self, base: &Parsed, node: NodeId, text: &[u8]) -> Option<Variant> {
        let (new, mut places) = replaced(&self.syntax, base.text(), [(base.extent(node), text)]);
        self.located(base, &new, places.pop()?)
    }

    pub(super) fn located(&self, base: &Parsed, text: &[u8], place: Range<usize>) -> Option<Variant> {
        let parsed = self.syntax.parse_like(text, base)?;
        Some(Variant { node: parsed.node_in(place)?, parsed })
    }

    /// The filling that this subject accepts more often.
    pub(super) fn filling(&self) -> Filling {
        self.fillings[0]
    }

    /// The filling with which to retry an invalid text, unless that has hardly ever helped.
    pub(super) fn other_filling(&self) -> Option<Filling> {
        (self.retries.tried < RETRIES_PER_RESCUE * (1 + self.retries.rescued)).then_some(self.fillings[1])
    }

    pub(super) fn note_retry(&mut self, answer: Answer) {
        let Retries { tried, rescued } = &mut self.retries;
        *tried += usize::from(answer != Answer::Unknown);
        *rescued += usize::from(matches!(answer, Answer::Fails | Answer::Passes));
        if *rescued >= RETRIES_PER_RESCUE && 2 * *rescued > *tried {
            self.fillings.reverse();
            self.retries = Retries::default();
        }
    }
}
