//! Runs the experiments of the learner on the new build, to find what a fix has missed and what it has broken.

use ddset_grammar::Encoding;
use ddset_oracle::{Stop, Verdict};
use indexmap::{IndexMap, IndexSet};
use rand_chacha::ChaCha8Rng;

use super::running::{Record, Terms};
use super::runs::Role;
use crate::examples::{ExampleId, Examples, Origin};
use crate::experiments::{Agenda, Kit, Proposal, Source, Stage, in_matches};
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::findings::Control;
use crate::random::{Purpose, stream};

/// So many texts are made before any is run, whatever the number of jobs.
const BATCH: usize = 64;
/// So many of the pattern's examples give parts to others, and so many of those with a form of their own are changed.
const MAX_EXAMPLES: usize = 300;
const MAX_FORMS: usize = 32;
/// So many inputs that fail on the old build against the pattern's word are followed.
const MAX_SURPRISES: usize = 16;
/// A larger original is run, but would make slow hosts for the fragments.
const MAX_HOST_BYTES: usize = 64 << 10;
/// What each group of examples counts. A reduction pushes values to the edge of the failure, where
/// a sibling may just pass, so the originals are changed too.
const REDUCED: f64 = 2.5;
const ORIGINALS: f64 = 0.5;
const FORMS: f64 = 1.0;
const SURPRISES: f64 = 1.0;
/// So many neighbours that pass on the old build also become controls, if the pattern has fewer.
const LEAST_CONTROLS: usize = 8;

pub(super) struct Search<'a> {
    pattern: &'a Pattern,
    examples: Examples,
    kit: Kit,
    agenda: Agenda,
    originals: Vec<ExampleId>,
    forms: Vec<ExampleId>,
    surprises: Vec<ExampleId>,
    rng: ChaCha8Rng,
}

fn emphasis(source: Source) -> f64 {
    match source {
        // Texts that are made from the grammar alone would only find other bugs.
        Source::Grammar => 0.0,
        // The search for the pattern has had little time for two steps at once. They are few, so all are run.
        Source::Runs => 50.0,
        // A fix often mends the places that its author has thought of.
        Source::Place => 2.0,
        // The user's text is far from the cause, and slow to run.
        Source::Material => 0.6,
        _ => 1.0,
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(pattern: &'a Pattern, terms: &Terms) -> Self {
        let (syntax, stock) = (&pattern.body.syntax, pattern.body.stock());
        let reduced = syntax.parse(&Encoding::decode(&pattern.reduced_input()).1);
        let mut examples = Examples::new(syntax.clone());
        examples.add(reduced.clone(), true, Origin { is_input: true, ..Origin::default() });
        let variant = Origin { parent: Some(0), ..Origin::default() };
        let unexplained = pattern.findings.unexplained.iter().map(|text| syntax.parse(text));
        let own = stock
            .covering()
            .map(|example| example.parsed.clone())
            .take(MAX_FORMS)
            .chain(unexplained.take(MAX_SURPRISES));
        let forms: IndexSet<ExampleId> =
            own.map(|parsed| examples.add(parsed, true, variant)).filter(|&id| id != 0).collect();
        for example in stock.examples.iter().take(MAX_EXAMPLES) {
            examples.add(example.parsed.clone(), true, variant);
        }
        let originals = pattern.findings.originals.iter().filter_map(|original| original.content());
        let originals = originals
            .filter(|bytes| bytes.len() <= MAX_HOST_BYTES)
            .map(|bytes| syntax.parse(&Encoding::decode(&bytes).1));
        // They pass now, if the fix is any good.
        let private = Origin { is_private: true, ..Origin::default() };
        let mut originals: Vec<ExampleId> = originals.map(|original| examples.add(original, false, private)).collect();
        originals.retain(|&id| id != 0 && pattern.body.family.find(syntax, &examples.all[id].parsed).is_some());
        for host in &terms.corpus {
            examples.add(host.clone(), false, private);
        }
        let kit = Kit::new(syntax, &reduced, examples.all.iter().map(|example| &example.parsed));
        let (agenda, rng) = (Agenda::new(emphasis), stream(terms.seed, Purpose::Neighbours));
        Self {
            pattern,
            examples,
            kit,
            agenda,
            originals,
            forms: forms.into_iter().collect(),
            surprises: Vec::new(),
            rng,
        }
    }

    /// Runs up to `most` further neighbours, on both builds if there are two. Returns how many, which is 0 at the end.
    pub(super) fn step(
        &mut self,
        lab: &mut Lab,
        old: Option<&mut Lab>,
        record: &mut Record,
        most: usize,
    ) -> Result<usize, Stop> {
        let (pattern, family) = (self.pattern, &self.pattern.body.family);
        let sites = in_matches(
            &self.examples,
            family,
            &[(&[0], REDUCED), (&self.originals, ORIGINALS), (&self.forms, FORMS), (&self.surprises, SURPRISES)],
            &mut self.rng,
        );
        self.agenda.next_round();
        let stage = Stage { kit: &self.kit, examples: &self.examples, family };
        let batch = self.agenda.propose(stage, &sites, most.min(BATCH), &mut self.rng);
        let inputs: Vec<Vec<u8>> = batch.iter().map(|proposal| pattern.encoded(proposal.parsed.text())).collect();
        let (mut before, mut exit_codes) = (IndexMap::new(), Vec::new());
        if let Some(old) = old {
            before = old.verdicts("before", inputs.iter().cloned())?;
            exit_codes = inputs.iter().map(|input| old.passing_exit_code(input)).collect();
        }
        let now = lab.verdicts("neighbours", inputs.iter().cloned())?;
        for (index, (Proposal { parsed, origin, ticket }, input)) in batch.into_iter().zip(&inputs).enumerate() {
            let (verdict, earlier) = (now[input], before.get(input).copied());
            if let Some(run) = record.add(pattern, lab, &Role::Neighbour, input.clone(), verdict) {
                (run.before, run.is_private) = (earlier, origin.is_private);
            }
            if earlier == Some(Verdict::Pass) && !origin.is_private && record.controls.len() < LEAST_CONTROLS {
                record.controls.push(Control { text: input.clone(), exit_code: exit_codes[index] });
            }
            let is_valid = matches!(earlier.unwrap_or(verdict), Verdict::Fail | Verdict::Pass);
            self.agenda.note_run(ticket, is_valid);
            if !is_valid && ticket.source() == Source::Place {
                self.examples.add_rejected(&parsed, origin);
            } else if earlier == Some(Verdict::Fail) && family.find(&self.examples.syntax, &parsed).is_none() {
                self.agenda.note_surprise(ticket, true);
                let shapes = self.surprises.iter().map(|&id| self.examples.syntax.shape(&self.examples.all[id].parsed));
                let is_new = !shapes.collect::<Vec<_>>().contains(&self.examples.syntax.shape(&parsed));
                if is_new && !origin.is_private && self.surprises.len() < MAX_SURPRISES {
                    self.surprises.push(self.examples.add(parsed, true, origin));
                }
            }
        }
        Ok(inputs.len())
    }
}
