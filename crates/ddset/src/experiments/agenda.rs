//! Chooses the next experiments. Each kind has a list of texts at each site, and the lists that surprise get more runs.

use std::collections::VecDeque;

use ddset_grammar::{ExprId, NodeId};
use ddset_pattern::syntax::parsed::Parsed;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scene::{Scene, Stage, Texts};
use super::sites::{Site, difference};
use super::styles::{STYLES, Styles};
use super::table::{KINDS, Source};
use crate::examples::{ExampleId, Origin};

/// What a round's surprises still count in the next, since the pattern has learnt from them.
const MEMORY: f64 = 0.6;
/// A kind is taken to do as well as all do, until it has had so many runs of its own.
const PRIOR_RUNS: f64 = 40.0;
/// However a kind does, it keeps this part of its share, and gets at most so many times as much.
const KIND_FACTORS: (f64, f64) = (0.3, 2.0);
/// A passing input that the pattern matches counts so much beside a failing one that it misses, which shows a new form.
const WRONG_MATCH: f64 = 0.4;
/// About so many kinds draw their texts at random, and are never used up.
const KINDS_THAT_DRAW: usize = 8;

/// One rare form, such as a keyword for a name, may have hundreds of texts that surprise. A kind tries so many.
const MAX_RARE_OF_KIND: usize = 24;
const MAX_RARE_AT_SITE: usize = 6;
/// Compilers of typed languages reject more than this share of the experiments, and other subjects far less.
const MOSTLY_REJECTED: f64 = 2.0 / 3.0;

/// One kind at one site.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Series {
    example: ExampleId,
    node: NodeId,
    kind: usize,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    runs: f64,
    invalid: f64,
    surprises: f64,
}

#[derive(Default)]
struct Progress {
    tally: Tally,
    /// The texts that are left of its last list.
    pending: VecDeque<(Ticket, Vec<u8>)>,
    is_used_up: bool,
}

/// All that it takes to make a text again.
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    series: Series,
    seed: u64,
    index: usize,
    style: usize,
    is_second_try: bool,
}

pub(crate) struct Proposal {
    pub(crate) parsed: Parsed,
    pub(crate) origin: Origin,
    pub(crate) ticket: Ticket,
}

pub(crate) struct Agenda {
    emphasis: fn(Source) -> f64,
    series: FxHashMap<Series, Progress>,
    kinds: [Tally; KINDS.len()],
    /// The kinds that have been run in this round.
    active: FxHashSet<usize>,
    styles: Styles,
    /// What the subject has rejected, and may take in another style.
    rejected: Vec<Ticket>,
    /// What goes on from the verdicts of the last batch.
    sequels: Vec<Series>,
    /// The texts that have been looked at, and the outlines of those that have been proposed.
    texts: FxHashSet<(Vec<u8>, bool)>,
    outlines: FxHashSet<u64>,
    /// For each kind and rare form, the series of each text that has had it.
    rare_tries: FxHashMap<(usize, ExprId), Vec<Series>>,
}

impl Ticket {
    /// What progress calls its kind.
    pub(crate) fn name(&self) -> &'static str {
        KINDS[self.series.kind].name
    }

    pub(crate) fn source(&self) -> Source {
        KINDS[self.series.kind].source
    }

    fn list(&self, stage: Stage) -> Texts {
        let Series { example, node, kind } = self.series;
        let (Stage { kit, examples, family }, filling) = (stage, STYLES[self.style].filling);
        let scene = Scene { kit, examples, family, parsed: &examples.all[example].parsed, node, filling };
        (KINDS[kind].propose)(&scene, &mut ChaCha8Rng::seed_from_u64(self.seed))
    }
}

impl Agenda {
    /// Each kind gets its share times the `emphasis` on its source, which may be 0.
    pub(crate) fn new(emphasis: fn(Source) -> f64) -> Self {
        let kinds = [Tally::default(); KINDS.len()];
        let (series, active, styles, rejected, sequels, texts, outlines, rare_tries) = Default::default();
        Self { emphasis, series, kinds, active, styles, rejected, sequels, texts, outlines, rare_tries }
    }

    /// Up to `count` new texts of the language. There are fewer if all are used up.
    pub(crate) fn propose(
        &mut self,
        stage: Stage,
        sites: &[Site],
        count: usize,
        rng: &mut ChaCha8Rng,
    ) -> Vec<Proposal> {
        let mut batch = Vec::new();
        for ticket in std::mem::take(&mut self.rejected) {
            batch.extend(self.second_try(stage, ticket, rng));
        }
        for series in std::mem::take(&mut self.sequels) {
            batch.extend(self.next(stage, series, rng));
        }
        let mut open = self.open_series(sites);
        while batch.len() < count {
            let Ok(&(series, _)) = open.choose_weighted(rng, |(_, weight)| *weight) else { break };
            match self.next(stage, series, rng) {
                Some(proposal) => batch.push(proposal),
                None => open.retain(|(other, _)| *other != series),
            }
        }
        batch
    }

    /// Kinds that surprise more often than others get more runs at new sites too, and those that are rejected fewer.
    fn kind_factors(&self) -> [f64; KINDS.len()] {
        let sum = |part: fn(&Tally) -> f64| self.kinds.iter().map(part).sum::<f64>();
        let usual = (sum(|kind| kind.surprises) + 1.0) / (sum(|kind| kind.runs) + PRIOR_RUNS);
        self.kinds.map(|Tally { runs, invalid, surprises }| {
            let (rate, validity) =
                ((surprises + PRIOR_RUNS * usual) / (runs + PRIOR_RUNS), 1.0 - invalid / (runs + PRIOR_RUNS / 2.0));
            (rate / usual * validity).clamp(KIND_FACTORS.0, KIND_FACTORS.1)
        })
    }

    fn open_series(&self, sites: &[Site]) -> Vec<(Series, f64)> {
        let (mut open, factors) = (Vec::new(), self.kind_factors());
        for site in sites {
            for (index, kind) in KINDS.iter().enumerate() {
                let series = Series { example: site.example, node: site.node, kind: index };
                let progress = self.series.get(&series);
                let share = kind.share * (self.emphasis)(kind.source);
                if kind.scope != site.scope || share == 0.0 || progress.is_some_and(|own| own.is_used_up) {
                    continue;
                }
                let own = progress.map(|own| own.tally).unwrap_or_default();
                let promise = (1.0 + own.surprises).sqrt() * factors[index];
                open.push((series, site.weight * share * promise / (1.0 + own.runs / (site.patience * kind.patience))));
            }
        }
        open
    }

    fn next(&mut self, stage: Stage, series: Series, rng: &mut ChaCha8Rng) -> Option<Proposal> {
        let mut has_listed = false;
        loop {
            let progress = self.series.entry(series).or_default();
            match progress.pending.pop_front() {
                Some((ticket, text)) => {
                    if let Some(proposal) = self.admit(stage, ticket, text, rng) {
                        return Some(proposal);
                    }
                }
                None if has_listed => {
                    progress.is_used_up = true;
                    return None;
                }
                None => {
                    let first = Ticket {
                        series,
                        seed: rng.random(),
                        index: 0,
                        style: self.styles.best(),
                        is_second_try: false,
                    };
                    let texts = first.list(stage).into_iter().enumerate();
                    progress.pending = texts.map(|(index, text)| (Ticket { index, ..first }, text)).collect();
                    has_listed = true;
                }
            }
        }
    }

    fn second_try(&mut self, stage: Stage, ticket: Ticket, rng: &mut ChaCha8Rng) -> Option<Proposal> {
        self.styles.after(ticket.style).into_iter().find_map(|style| {
            let ticket = Ticket { style, is_second_try: true, ..ticket };
            self.admit(stage, ticket, ticket.list(stage).into_iter().nth(ticket.index)?, rng)
        })
    }

    /// A proposal, if the text is new and of the language.
    fn admit(&mut self, stage: Stage, ticket: Ticket, mut text: Vec<u8>, rng: &mut ChaCha8Rng) -> Option<Proposal> {
        let (syntax, old) = (&stage.examples.syntax, &stage.examples.all[ticket.series.example]);
        let repairs_names = STYLES[ticket.style].repairs_names;
        if !self.texts.insert((text.clone(), repairs_names)) {
            return None;
        }
        if repairs_names {
            text = syntax.grammar.with_names(&text, difference(old.text(), &text), &|_| true, rng);
        }
        let parsed = syntax.parse_like(&text, &old.parsed).filter(|_| !stage.examples.has(&text))?;
        let source = ticket.source();
        // The user's own text is never too rare, nor is the next step after a verdict.
        let rare_form = stage
            .examples
            .added_rare_form(&parsed, ticket.series.example)
            .filter(|_| !matches!(source, Source::Material | Source::Runs));
        if let Some(form) = rare_form {
            let tries = self.rare_tries.entry((ticket.series.kind, form)).or_default();
            if tries.len() >= MAX_RARE_OF_KIND
                || tries.iter().filter(|&&series| series == ticket.series).count() >= MAX_RARE_AT_SITE
            {
                return None;
            }
            tries.push(ticket.series);
        }
        let parent = Some(ticket.series.example).filter(|_| !matches!(source, Source::Pattern | Source::Grammar));
        let is_private = source == Source::Material || source != Source::Grammar && old.origin.is_private;
        let origin = Origin { parent, is_private, is_input: false, is_claim: source == Source::Pattern };
        self.outlines.insert(parsed.outline()).then_some(Proposal { parsed, origin, ticket })
    }

    pub(crate) fn note_run(&mut self, ticket: Ticket, is_valid: bool) {
        self.series.entry(ticket.series).or_default().tally.runs += 1.0;
        self.kinds[ticket.series.kind].runs += 1.0;
        self.kinds[ticket.series.kind].invalid += f64::from(!is_valid);
        self.active.insert(ticket.series.kind);
        self.styles.note(ticket.style, is_valid);
        if !is_valid && !ticket.is_second_try {
            self.rejected.push(ticket);
        }
        if let Some(kind) = KINDS.iter().position(|kind| Some(kind.name) == KINDS[ticket.series.kind].sequel) {
            self.sequels.push(Series { kind, ..ticket.series });
        }
    }

    /// Whether the subject has rejected most runs.
    pub(crate) fn is_mostly_rejected(&self) -> bool {
        let sum = |part: fn(&Tally) -> f64| self.kinds.iter().map(part).sum::<f64>();
        sum(|kind| kind.invalid) / (sum(|kind| kind.runs) + PRIOR_RUNS / 4.0) > MOSTLY_REJECTED
    }

    pub(crate) fn note_surprise(&mut self, ticket: Ticket, fails: bool) {
        let progress = self.series.entry(ticket.series).or_default();
        progress.tally.surprises += 1.0;
        self.kinds[ticket.series.kind].surprises += if fails { 1.0 } else { WRONG_MATCH };
    }

    /// Whether few kinds have had anything to run in this round.
    pub(crate) fn is_nearly_used_up(&self) -> bool {
        self.active.len() <= KINDS_THAT_DRAW
    }

    pub(crate) fn next_round(&mut self) {
        self.active.clear();
        for (series, progress) in &mut self.series {
            // What rests on the pattern or on verdicts may have new texts now.
            let is_stale = matches!(KINDS[series.kind].source, Source::Pattern | Source::Runs);
            if is_stale {
                progress.pending.clear();
            }
            progress.is_used_up &= !is_stale && progress.tally.surprises < 1.0;
            progress.tally.surprises *= MEMORY;
        }
    }
}
