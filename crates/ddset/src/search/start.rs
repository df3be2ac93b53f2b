//! The first examples: the inputs, the runs of the reduction, and the corpus.

use ddset_grammar::Encoding;
use ddset_oracle::Verdict;

use super::bench::Bench;
use super::{Search, Task};
use crate::examples::{Examples, Origin};
use crate::experiments::{Agenda, Kit, Source};
use crate::lab::Lab;
use crate::learn::Hypothesis;
use crate::random::{Purpose, stream};

/// The learner's time grows with the bytes of its examples. Those of one reduction get so many for each verdict.
const MAX_STEP_BYTES: usize = 100 << 10;
/// The steps of a reduction are much alike, and more of them would outweigh all other examples.
const MAX_STEPS: [(Verdict, usize); 2] = [(Verdict::Fail, 10), (Verdict::Pass, 150)];
/// A larger input is only compared with the finished pattern.
const MAX_INPUT_BYTES: usize = 256 << 10;

pub(super) const PRIVATE: Origin = Origin { parent: None, is_private: true, is_input: false, is_claim: false };
pub(super) const INPUT: Origin = Origin { parent: None, is_private: false, is_input: true, is_claim: false };

impl<'a, 'l> Search<'a, 'l> {
    pub(super) fn new(task: &'a Task, lab: &'a mut Lab<'l>) -> Self {
        let mut examples = Examples::new(task.syntax.clone());
        let parsed = task.syntax.parse(&task.known.reduced);
        let kit = Kit::new(&task.syntax, &parsed, task.inputs.iter().chain(&task.corpus));
        let reduced = examples.add(parsed, true, INPUT);
        let mut originals = Vec::new();
        for input in task.inputs.iter().chain(&task.corpus) {
            examples.note_users_text(input);
        }
        for input in task.inputs.iter().filter(|input| input.text().len() <= MAX_INPUT_BYTES) {
            originals.push((examples.add(input.clone(), true, PRIVATE), 0));
        }
        let mut search = Self {
            task,
            bench: Bench::new(lab, task.known.encoding),
            kit,
            examples,
            hypothesis: Hypothesis::default(),
            agenda: Agenda::new(if task.is_strict() {
                |source| f64::from(!matches!(source, Source::Material | Source::Grammar))
            } else {
                |_| 1.0
            }),
            invalid: 0,
            rng: stream(task.seed, Purpose::Search),
            reduced,
            originals,
            shortened: Vec::new(),
            is_finishing: false,
        };
        search.add_steps();
        search
    }

    /// Makes examples of the runs of the last reduction, of all sizes.
    pub(super) fn add_steps(&mut self) {
        let mut answers = self.bench.take_answers();
        answers.sort_by_key(|(bytes, _)| bytes.len());
        let errors = |parsed: &ddset_pattern::syntax::parsed::Parsed| parsed.tree.errors().len();
        let allowed = self.task.inputs.iter().chain([&self.examples.all[self.reduced].parsed]).map(errors).max();
        for (wanted, most) in MAX_STEPS {
            let texts: Vec<&Vec<u8>> =
                answers.iter().filter(|(_, verdict)| *verdict == wanted).map(|(text, _)| text).collect();
            let stride = texts.len().div_ceil(most).max(1);
            // Of those that pass, the smallest say most, so the first half of them are all taken.
            let first = if wanted == Verdict::Pass { most / 2 } else { 0 };
            let mut bytes = 0;
            for text in texts.iter().take(first).chain(texts.iter().skip(first).step_by(stride)) {
                bytes += text.len();
                if bytes > MAX_STEP_BYTES {
                    break;
                }
                let parsed = self.task.syntax.parse(&Encoding::decode(text).1);
                // A subject that cannot call a text invalid passes on one that does not parse.
                if Some(errors(&parsed)) <= allowed {
                    self.examples.add(parsed, wanted == Verdict::Fail, PRIVATE);
                }
            }
        }
    }
}
