//! Makes bugs: their files, their patterns, and one of two that a pattern explains together.

use std::path::Path;

use ddset_grammar::Encoding;
use ddset_io::files;
use ddset_oracle::Stop;
use ddset_pattern::body::Body;

use super::claiming::{Bench, Until};
use super::credit::{describes, is_vague};
use super::desk::{Desk, Halt, candidate};
use super::findings::Text;
use super::ledger::{BugRecord, Owner, Stage};
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::findings::Findings;
use crate::pattern::original::Original;
use crate::search::{self, Learnt, Lessons, Task};

/// A finding may belong to a bug if their traits overlap so far. Between different planted bugs, that is rare.
const LEAST_OVERLAP: f64 = 0.5;
/// Less will do if the one reduces to the other. Where a reduction has slipped to another bug, the two share hardly anything.
const LEAST_OVERLAP_OF_NEIGHBOURS: f64 = 0.3;
/// Without a grammar, much of what passes is not of the language, so what its syntax asks for seems needed too.
const LEAST_OVERLAP_WITHOUT_GRAMMAR: f64 = 0.8;
/// At most so many bugs are tried, the nearest first.
const NEAREST_BUGS: usize = 2;
/// A new pattern is compared with at most so many inputs that passed in the searches for other bugs.
const MOST_BORROWED_RUNS: usize = 2000;

impl Desk<'_> {
    /// A kind that no pattern can claim has a bug, which its smallest finding shows. That takes no run.
    pub(super) fn found_first_bugs(&mut self) -> Result<(), Halt> {
        for kind in (0..self.ledger.kinds.len()).filter(|&kind| self.owners(kind).next().is_none()).collect::<Vec<_>>()
        {
            let Some((hash, text)) =
                self.pending(kind).into_iter().find_map(|hash| Some((hash.clone(), self.findings.read(&hash)?)))
            else {
                continue;
            };
            let bug = self.ledger.bugs.len();
            self.keep_concrete(bug, kind, &text, Stage::Found)?;
            self.ledger.assign(&hash, kind, Owner::Bug(bug));
        }
        Ok(())
    }

    /// Saves a bug whose pattern is, for now, no more than its input.
    pub(super) fn keep_concrete(&mut self, bug: usize, kind: usize, text: &Text, stage: Stage) -> Result<(), Halt> {
        let ((encoding, reduced), input_name) =
            (Encoding::decode(&text.bytes), text.name.to_string_lossy().into_owned());
        let body = Body::concrete(self.syntax(text)?, &reduced);
        let findings =
            Findings { input_name, reduced: reduced.into_owned(), encoding, is_partial: true, ..Findings::default() };
        self.keep(bug, kind, Pattern::new(body, findings), stage)
    }

    /// Saves a bug, which is a new one if its index is the next.
    fn keep(&mut self, bug: usize, kind: usize, pattern: Pattern, stage: Stage) -> Result<(), Halt> {
        if bug == self.ledger.bugs.len() {
            let reduced =
                Path::new("reduced").with_extension(Path::new(pattern.input_name()).extension().unwrap_or_default());
            let (name, reduced) = (format!("bug-{}", bug + 1), reduced.to_string_lossy().into_owned());
            self.ledger.bugs.push(BugRecord {
                name,
                kind,
                reduced,
                stage,
                is_stale: false,
                has_been_tried: false,
                is_loose: false,
            });
        }
        let (record, out_dir) = (&mut self.ledger.bugs[bug], self.job.out_dir);
        (record.kind, record.stage, record.is_stale, record.is_loose) = (kind, stage, false, false);
        files::make_folder(&out_dir.join(&record.name))?;
        self.job.keeper.write(&record.reduced_path(out_dir), &pattern.reduced_input())?;
        self.job.keeper.write(&record.pattern_path(out_dir), pattern.to_yaml().as_bytes())?;
        self.patterns.insert(Owner::Bug(bug), pattern);
        Ok(())
    }
}

impl Bench<'_, '_> {
    /// Does `work` with the task of finding a pattern for `reduced`, beside those of the other bugs of this kind.
    fn with_task<T>(
        &mut self,
        reduced: &Text,
        whole: Option<&Text>,
        own: Option<usize>,
        work: impl FnOnce(&Task, &mut Lab) -> T,
    ) -> Result<T, Halt> {
        let (syntax, base) = (self.desk.syntax(reduced)?, candidate(&self.base, reduced));
        let mut known = self.desk.job.host.findings(self.oracle, &base);
        known.reduced = Encoding::decode(&reduced.bytes).1.into_owned();
        known.originals.extend(whole.map(|whole| Original::new(None, &whole.bytes)));
        // To cover a finding that leaves the grammar would cost many runs, and the clauses would match little else.
        let whole = match whole {
            Some(whole) if !self.is_shapeless(whole)? => Some(syntax.parse(&Encoding::decode(&whole.bytes).1)),
            _ => None,
        };
        let others = self.desk.owners(self.kind).filter(|(owner, _)| own.is_none_or(|own| **owner != Owner::Bug(own)));
        let (job, mut observer) = (self.desk.job, self.desk.observer());
        let task = Task {
            syntax,
            inputs: Vec::from_iter(whole),
            corpus: Vec::new(),
            known: &known,
            plan: job.plan,
            seed: job.seed,
            checks: job.checks,
            rivals: Some(others.map(|(_, pattern)| pattern.clone()).collect()),
        };
        Ok(work(&task, &mut Lab { oracle: self.oracle, base, observer: &mut observer }))
    }

    fn generalize(&mut self, reduced: &Text, whole: Option<&Text>, own: Option<usize>) -> Result<Learnt, Halt> {
        let learnt = self.with_task(reduced, whole, own, |task, lab| search::generalize(task, lab, &mut |_| Ok(())))?;
        finished(learnt)
    }

    fn keep(&mut self, bug: usize, mut learnt: Learnt) -> Result<(), Halt> {
        // Its own search has stayed near one input. What passed in the others shows at no cost whether it is loose.
        let others = self.desk.lessons.iter().filter(|(other, _)| **other != bug);
        let passing = others.flat_map(|(_, lessons)| lessons.passing_texts()).take(MOST_BORROWED_RUNS);
        learnt.pattern.findings.evidence.passing_matched += passing.filter(|text| learnt.pattern.matches(text)).count();
        self.desk.lessons.insert(bug, learnt.lessons);
        self.desk.keep(bug, self.kind, learnt.pattern, Stage::Generalized)
    }

    fn input_of(&self, bug: usize) -> Text {
        let pattern = &self.desk.patterns[&Owner::Bug(bug)];
        Text { name: pattern.input_name().into(), bytes: pattern.reduced_input() }
    }

    /// Brings a bug that has only been found up to `stage`.
    pub(super) fn advance(&mut self, bug: usize, stage: Stage) -> Result<(), Halt> {
        let mut whole = None;
        if self.desk.ledger.bugs[bug].stage == Stage::Found {
            let (reduced, _) = self.reduce(whole.insert(self.input_of(bug)), Until::End)?;
            self.desk.keep_concrete(bug, self.kind, &reduced, Stage::Reduced)?;
            self.desk.save()?;
        }
        if self.desk.ledger.bugs[bug].stage < stage {
            let learnt = self.generalize(&self.input_of(bug), whole.as_ref(), Some(bug))?;
            self.keep(bug, learnt)?;
            // Its first finding may have a second bug, as any other may.
            self.desk.ledger.release(|owner| *owner == Owner::Bug(bug));
            self.audit(bug)?;
            self.desk.save()?;
        }
        Ok(())
    }

    /// The bugs whose patterns could take another one in, the nearest first, each with how far their traits overlap.
    fn near_bugs(&mut self, learnt: &Learnt) -> Vec<(usize, f64)> {
        let mut alike = Vec::new();
        for (owner, pattern) in self.desk.owners(self.kind) {
            // With neither a grammar nor a signature, different bugs often have just the same traits.
            let can_learn = !pattern.is_partial() && !is_vague(pattern);
            // A bug that has gone from this build has no runs that still hold.
            if let Owner::Bug(bug) = *owner
                && can_learn
                && !self.desk.ledger.bugs[bug].is_stale
                && pattern.language().name() == learnt.pattern.language().name()
            {
                alike.push(bug);
            }
        }
        let mut near = Vec::new();
        for bug in alike {
            let pattern = &self.desk.patterns[&Owner::Bug(bug)];
            let lessons = self.desk.lessons.entry(bug).or_insert_with(|| Lessons::kept_in(pattern));
            near.push((bug, lessons.overlap(&learnt.lessons)));
        }
        near.sort_by(|one, other| other.1.total_cmp(&one.1));
        near
    }

    fn is_akin(&mut self, reduced: &Text, bug: usize, overlap: f64) -> Result<bool, Halt> {
        if self.desk.syntax(reduced)?.grammar.definition().is_generic() {
            return Ok(overlap >= LEAST_OVERLAP_WITHOUT_GRAMMAR);
        }
        Ok(overlap >= LEAST_OVERLAP || overlap >= LEAST_OVERLAP_OF_NEIGHBOURS && self.neighbour(reduced)? == Some(bug))
    }

    /// The bug of a reduced text that no pattern matches: a near one whose pattern can take it in, or else a new one.
    pub(super) fn found(&mut self, reduced: &Text, whole: &Text) -> Result<usize, Halt> {
        let learnt = self.generalize(reduced, Some(whole), None)?;
        let near = self.near_bugs(&learnt);
        for &(bug, overlap) in near.iter().take(NEAREST_BUGS) {
            // Without a signature, a wide pattern often matches the input of another bug.
            let has_its_input =
                learnt.pattern.findings.has_signature() && describes(&learnt.pattern, &self.input_of(bug).bytes);
            if !has_its_input && !self.is_akin(reduced, bug, overlap)? {
                continue;
            }
            let own = self.desk.lessons[&bug].clone();
            let united = self.with_task(&self.input_of(bug), None, Some(bug), |task, lab| {
                search::unite(task, lab, [&own, &learnt.lessons])
            })?;
            if let Some(united) = united {
                self.keep(bug, finished(united)?)?;
                return Ok(bug);
            }
        }
        // A bug whose pattern could claim nothing would be left without members, so it gets the better pattern.
        let is_outdone =
            |&bug: &usize| !self.desk.ledger.has_members(bug) && describes(&learnt.pattern, &self.input_of(bug).bytes);
        let bug = near.iter().map(|&(bug, _)| bug).find(is_outdone).unwrap_or(self.desk.ledger.bugs.len());
        self.keep(bug, learnt)?;
        Ok(bug)
    }
}

fn finished(mut learnt: Learnt) -> Result<Learnt, Halt> {
    learnt.stop.take().map_or(Ok(learnt), |stop: Stop| Err(stop.into()))
}
