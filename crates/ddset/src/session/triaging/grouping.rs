//! Splits the findings of one kind into bugs.
//!
//! A finding that no pattern matches is reduced. Unless that shows a bug that is known, it is generalized, and the new
//! pattern claims others. Once many findings in a row have shown nothing new, the rest go to the bugs that they are like.

use ddset_grammar::Encoding;
use ddset_io::files;
use ddset_oracle::{Candidate, Oracle, Verdict};
use ddset_reducer::{Algorithm, Plan, Unit};
use indexmap::IndexMap;

use super::desk::{Desk, Halt};
use crate::lab::Lab;
use crate::pattern::Pattern;
use crate::pattern::original::Original;
use crate::search::{Task, generalize};
use crate::session::generalizing::findings_of;
use crate::session::setup::Expectation;
use crate::session::sharing;
use crate::triage::ledger::{BugRecord, Owner, Standing};
use crate::triage::likeness::{Pieces, Profile, likeness};

/// After so many findings in a row that show no new bug, the rest are presumed. A signature is evidence of its own.
const QUIET_WITH_SIGNATURE: usize = 12;
const QUIET_WITHOUT: usize = 30;
/// So many claims of a pattern are confirmed, and as many again whenever that finds a bug.
const CONFIRMATIONS: usize = 24;
/// Reduced inputs that crash in one way and share this much of their text are one bug.
const AKIN: f32 = 0.6;

/// How far the findings of a kind are looked into.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    FirstBug,
    All,
}

/// The work on one kind.
struct Grouping<'d, 'a> {
    desk: &'d mut Desk<'a>,
    oracle: &'d mut Oracle,
    kind: usize,
    base: Candidate,
    /// The reduced inputs so far, each with its owner.
    examples: Vec<(Owner, Vec<u8>)>,
    /// For each pending finding, how much it is like the nearest of those.
    pending: IndexMap<String, f32>,
    /// Claims that are to be confirmed, and those that are only if that finds a bug.
    unconfirmed: Vec<String>,
    trusted: Vec<String>,
}

impl Desk<'_> {
    pub(super) fn group(&mut self, kind: usize, depth: Depth) -> Result<(), Halt> {
        let is_of_kind = |hash: &&String| matches!(self.ledger.records.get(*hash).map(|record| &record.standing), Some(Standing::Failing { kind: own, .. }) if *own == kind);
        let has_work = self.ledger.pending(kind).iter().any(|hash| self.findings.all.contains_key(hash));
        if !has_work || depth == Depth::FirstBug && self.ledger.bugs.iter().any(|bug| bug.kind == kind) {
            return Ok(());
        }
        // The smallest finding opens the oracle whatever is known of it, so that a journal fits again.
        let Some((hash, bytes)) = self
            .findings
            .all
            .keys()
            .filter(is_of_kind)
            .find_map(|hash| Some((hash.clone(), self.findings.read(hash)?)))
        else {
            return Ok(());
        };
        let (input, journal, mut has_failed) =
            (self.input(&bytes)?, self.out_dir.join(format!("{hash}.journal")), true);
        self.with_oracle((&input, Expectation::Fails), None, |desk, oracle| {
            if desk.setup.options.files.resume && journal.exists() {
                oracle.resume(&journal, &input.content)?;
            }
            has_failed = oracle.open(&input.content)? == Verdict::Fail;
            if has_failed {
                // It is that of an earlier triage, which this one continues.
                if ddset_oracle::is_journal_of(&journal, &input.content) {
                    desk.keeper.adopt(&journal);
                }
                oracle.keep_journal(&journal, &input.content, &desk.keeper)?;
                let (examples, pending, unconfirmed, trusted) = Default::default();
                Grouping { desk, oracle, kind, base: input.content.clone(), examples, pending, unconfirmed, trusted }
                    .run(depth)?;
            }
            Ok(())
        })?;
        self.keeper.remove(&journal);
        if has_failed {
            return Ok(());
        }
        self.skip(&hash, "it did not fail a second time");
        self.group(kind, depth)
    }
}

impl Grouping<'_, '_> {
    fn run(&mut self, depth: Depth) -> Result<(), Halt> {
        let owners: Vec<(Owner, Vec<u8>)> =
            self.desk.owners(self.kind).map(|(owner, pattern)| (owner.clone(), pattern.reduced_input())).collect();
        let present =
            self.desk.ledger.pending(self.kind).into_iter().filter(|hash| self.desk.findings.all.contains_key(hash));
        self.pending = present.map(|hash| (hash, 0.0)).collect();
        owners.iter().for_each(|(owner, _)| self.claim(owner));
        owners.into_iter().for_each(|(owner, reduced)| self.add_example(owner, reduced));
        let patience =
            if self.desk.ledger.signature(self.kind).is_some() { QUIET_WITH_SIGNATURE } else { QUIET_WITHOUT };
        let (mut quiet, first_bug) = (0, self.desk.ledger.bugs.len());
        while quiet < patience && (depth == Depth::All || self.desk.ledger.bugs.len() == first_bug) {
            let bugs = self.desk.ledger.bugs.len();
            if let Some(hash) = self.least_familiar() {
                self.pending.swap_remove(&hash);
                match self.desk.findings.read(&hash) {
                    Some(bytes) if self.fails(&bytes)? => self.examine(&hash, &bytes)?,
                    Some(_) => self.desk.skip(&hash, "it did not fail in the same way a second time"),
                    None => self.desk.skip(&hash, "it has changed"),
                }
            } else if !self.confirm_one()? {
                break;
            }
            quiet = if self.desk.ledger.bugs.len() > bugs { 0 } else { quiet + 1 };
        }
        if depth == Depth::All {
            self.presume_the_rest();
        }
        Ok(())
    }

    /// Gives each pending finding to the bug that it is most like.
    fn presume_the_rest(&mut self) {
        let profile = |(owner, reduced): &(Owner, Vec<u8>)| {
            let of_same_bug = self.examples.iter().filter(|(other, _)| other == owner);
            (owner.clone(), Profile::of(reduced, &of_same_bug.map(|(_, text)| Pieces::of(text)).collect::<Vec<_>>()))
        };
        let profiles: Vec<(Owner, Profile)> = self.examples.iter().map(profile).collect();
        for (hash, _) in self.pending.drain(..) {
            let pieces = Pieces::of(&self.desk.findings.read(&hash).unwrap_or_default());
            let shares = profiles.iter().map(|(owner, profile)| (profile.share_in(&pieces), owner));
            let owner = shares.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, owner)| owner.clone());
            self.desk.ledger.set(&hash, Standing::Failing { kind: self.kind, owner, is_presumed: true });
        }
    }

    fn fails(&mut self, bytes: &[u8]) -> Result<bool, Halt> {
        Ok(self.oracle.verdict(&self.base.with_bytes(0, bytes))? == Verdict::Fail)
    }

    /// Of findings that are equally unlike what is known, that is the smallest.
    fn least_familiar(&self) -> Option<String> {
        let place = |hash: &String| self.desk.findings.all.get_index_of(hash);
        let least =
            self.pending.iter().min_by(|one, other| one.1.total_cmp(other.1).then(place(one.0).cmp(&place(other.0))));
        least.map(|(hash, _)| hash.clone())
    }

    fn claim(&mut self, owner: &Owner) {
        let mut claimed = self.desk.claim(self.kind, owner);
        claimed.iter().for_each(|hash| _ = self.pending.swap_remove(hash));
        // The largest findings are the likeliest to hold a second bug.
        self.unconfirmed.extend(claimed.split_off(claimed.len().saturating_sub(CONFIRMATIONS)));
        self.trusted.extend(claimed);
    }

    fn add_example(&mut self, owner: Owner, reduced: Vec<u8>) {
        if self.examples.iter().any(|(_, known)| *known == reduced) {
            return;
        }
        let pieces = Pieces::of(&reduced);
        for (hash, nearest) in &mut self.pending {
            let share = self.desk.findings.read(hash).map_or(0.0, |bytes| pieces.share_in(&Pieces::of(&bytes)));
            *nearest = nearest.max(share);
        }
        self.examples.push((owner, reduced));
    }

    /// Looks into the next claimed finding that still fails without what was matched. Returns whether there was one.
    fn confirm_one(&mut self) -> Result<bool, Halt> {
        while let Some(hash) = self.unconfirmed.pop() {
            let Some(rest) = self.desk.findings.read(&hash).and_then(|bytes| self.desk.defused(self.kind, &bytes))
            else {
                continue;
            };
            if self.fails(&rest)? {
                let bugs = self.desk.ledger.bugs.len();
                self.examine(&hash, &rest)?;
                let more = if self.desk.ledger.bugs.len() > bugs { CONFIRMATIONS } else { 0 };
                self.unconfirmed.extend(self.trusted.split_off(self.trusted.len().saturating_sub(more)));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether no grammar describes a text.
    fn is_shapeless(&self, bytes: &[u8]) -> bool {
        let grammar = &self.desk.syntax.grammar;
        grammar.definition().is_generic() || !grammar.is_valid(&Encoding::decode(bytes).1)
    }

    /// The owner whose reduced inputs are much like this one. Without a crash, a likeness counts only where there is no
    /// syntax for a pattern to go by.
    fn akin(&self, reduced: &[u8]) -> Option<Owner> {
        let least =
            if self.is_shapeless(reduced) || self.desk.ledger.signature(self.kind).is_some() { AKIN } else { 1.0 };
        let scores = self.examples.iter().map(|(owner, known)| (likeness(known, reduced), owner));
        scores
            .filter(|(score, _)| *score >= least)
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, owner)| owner.clone())
    }

    /// Reduces a failing text, and gives the finding that it is from to the bug that this shows.
    fn examine(&mut self, hash: &str, bytes: &[u8]) -> Result<(), Halt> {
        let (grammar, candidate) = (self.desk.syntax.grammar.clone(), self.base.with_bytes(0, bytes));
        let (mut plan, mut observer) = (self.desk.plan.clone(), self.desk.observer());
        if self.is_shapeless(bytes) {
            // Likeness must do the work of a pattern, so the result should be the same whichever finding it is from.
            let algorithms = vec![Algorithm::Auto, Algorithm::Ddmin, Algorithm::Auto];
            plan = Plan { algorithms, unit: Unit::Byte, effort: plan.effort, ..Plan::default() };
        }
        self.oracle.keep_answers();
        let reduction = ddset_reducer::reduce(&candidate, &|_| &grammar, &plan, self.oracle, &mut observer);
        reduction.stop.map_or(Ok(()), Err)?;
        let reduced = reduction.best.bytes();
        let known = self.desk.matching_owner(self.kind, reduced).or_else(|| self.akin(reduced));
        let (owner, is_new) = match known {
            Some(owner) => (owner, false),
            None => (self.generalize(bytes, reduced).and_then(|pattern| self.register(pattern))?, true),
        };
        self.desk.assign(hash, self.kind, owner.clone());
        if is_new {
            self.claim(&owner);
            self.unconfirmed.push(hash.to_owned());
            self.desk.save()?;
        }
        self.add_example(owner, reduced.to_vec());
        Ok(())
    }

    fn generalize(&mut self, original: &[u8], reduced: &[u8]) -> Result<Pattern, Halt> {
        let (Desk { syntax, setup, plan, .. }, mut observer) = (&*self.desk, self.desk.observer());
        let mut known = findings_of(setup, self.oracle, &self.desk.input(reduced)?);
        known.reduced = Encoding::decode(reduced).1.into_owned();
        sharing::forget_original(&mut known.failure, self.oracle, &self.base.with_bytes(0, reduced));
        known.originals.push(Original::new(None, original));
        // To cover a finding that leaves the grammar would cost many runs, and the clauses would match little else.
        let original = (!self.is_shapeless(original)).then(|| syntax.parse(&Encoding::decode(original).1));
        let (seed, checks) = (setup.options.seed, setup.options.checks);
        let task = Task {
            syntax: syntax.clone(),
            inputs: Vec::from_iter(original),
            corpus: Vec::new(),
            known: &known,
            plan,
            seed,
            checks,
            is_strict: true,
        };
        let mut lab = Lab { oracle: self.oracle, base: self.base.clone(), observer: &mut observer };
        let (pattern, stop) = generalize(&task, &mut lab, &mut |_| Ok(()));
        stop.map_or(Ok(pattern), |stop| Err(stop.into()))
    }

    /// Makes a bug of a pattern. If it recognizes an earlier bug's reduced input, it becomes that bug's pattern instead.
    fn register(&mut self, pattern: Pattern) -> Result<Owner, Halt> {
        let (desk, kind) = (&mut *self.desk, self.kind);
        let is_same = |(owner, old): (&Owner, &Pattern)| match owner {
            Owner::Bug(bug) if pattern.matches(&old.reduced_input()) => Some(*bug),
            _ => None,
        };
        let earlier = desk.owners(kind).find_map(is_same);
        let index = earlier.unwrap_or(desk.ledger.bugs.len());
        if earlier.is_none() {
            let reduced = std::path::Path::new("reduced").with_extension(desk.name.extension().unwrap_or_default());
            desk.ledger.bugs.push(BugRecord {
                name: format!("bug-{}", index + 1),
                kind,
                reduced: reduced.to_string_lossy().into_owned(),
            });
        }
        let record = &desk.ledger.bugs[index];
        files::make_folder(&desk.out_dir.join(&record.name))?;
        desk.keeper.write(&record.reduced_path(desk.out_dir), &pattern.reduced_input())?;
        desk.keeper.write(&record.pattern_path(desk.out_dir), pattern.to_yaml().as_bytes())?;
        desk.patterns.insert(Owner::Bug(index), pattern);
        Ok(Owner::Bug(index))
    }
}
