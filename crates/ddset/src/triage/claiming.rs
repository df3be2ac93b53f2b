//! Finds the owner of a finding: a pattern matches it or its reduced form, and the failure goes with the matched part.

use ddset_oracle::{Candidate, Oracle, Stop, Verdict};
use ddset_pattern::syntax::frames::Frames;
use ddset_reducer::{Algorithm, Plan, Progress, Unit};
use indexmap::{IndexMap, IndexSet};

use super::credit::{describes, explains, is_renamed_input, is_united_form, is_vague};
use super::defusing::defused;
use super::desk::{Desk, Halt, candidate};
use super::findings::Text;
use super::ledger::{Owner, Stage};
use crate::pattern::Pattern;

/// Where the subject rejects a text without the matched part, so many ways of taking it out are tried.
const ATTEMPTS: usize = 3;
/// So many claims are made ready before any is run, whatever the number of jobs.
const BATCH: usize = 256;
/// After so many parts that were not the only cause, what is left of a finding is reduced to the end.
const MAX_CAUSES: usize = 6;

/// The work on the findings of one kind.
pub(super) struct Bench<'d, 'a> {
    pub(super) desk: &'d mut Desk<'a>,
    pub(super) oracle: &'d mut Oracle,
    pub(super) kind: usize,
    pub(super) base: Candidate,
    frames: IndexMap<Owner, Frames>,
}

pub(super) enum Cause {
    Owned(Owner),
    /// No pattern matches the reduced text. It comes with the text that its reduction began with.
    New {
        reduced: Text,
        whole: Text,
    },
}

/// How far a text is reduced.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Until {
    End,
    /// A pattern matches it.
    Match,
    /// The same, where the reduction may also go to a [foreign](Bench::foreign_patterns) pattern.
    AnyMatch,
}

impl<'d, 'a> Bench<'d, 'a> {
    pub(super) fn new(desk: &'d mut Desk<'a>, oracle: &'d mut Oracle, kind: usize, base: Candidate) -> Self {
        Self { desk, oracle, kind, base, frames: IndexMap::new() }
    }

    pub(super) fn verdict(&mut self, text: &Text) -> Result<Verdict, Stop> {
        let verdict = self.oracle.verdict(&candidate(&self.base, text))?;
        self.desk.observer()(Progress { pass: "confirm", counts: self.oracle.counts(), best: None })?;
        Ok(verdict)
    }

    /// The first owner whose pattern has been made, and `speaks` for a text.
    fn first_owner(desk: &Desk, kind: usize, speaks: impl Fn(&Owner, &Pattern) -> bool) -> Option<Owner> {
        let is_made = |owner: &Owner| !matches!(owner, Owner::Bug(bug) if desk.ledger.bugs[*bug].stage == Stage::Found);
        let found = desk.owners(kind).find(|(owner, pattern)| is_made(owner) && speaks(owner, pattern));
        found.map(|(owner, _)| owner.clone())
    }

    fn matching(desk: &Desk, kind: usize, bytes: &[u8]) -> Option<Owner> {
        let is_loose = |owner: &Owner| matches!(owner, Owner::Bug(bug) if desk.ledger.bugs[*bug].is_loose);
        Self::first_owner(desk, kind, |owner, pattern| !is_loose(owner) && describes(pattern, bytes))
    }

    fn without_match(&mut self, owner: &Owner, text: &Text, attempt: usize) -> Option<Text> {
        let pattern = &self.desk.patterns[owner];
        let syntax = &pattern.body.syntax;
        let frames = self
            .frames
            .entry(owner.clone())
            .or_insert_with(|| Frames::new(syntax, &syntax.parse(&pattern.findings.reduced)));
        defused(pattern, frames, &text.bytes, attempt).filter(|rest| *rest != text.bytes).map(|rest| text.with(rest))
    }

    /// Gives those of `pending` to their owners that one further run confirms, and returns the others.
    pub(super) fn claim(&mut self, pending: Vec<String>) -> Result<Vec<String>, Halt> {
        let mut left = Vec::new();
        for batch in pending.chunks(BATCH) {
            let mut claims = Vec::new();
            for hash in batch {
                let claim = self.desk.findings.read(hash).and_then(|text| {
                    let owner = Self::matching(self.desk, self.kind, &text.bytes)?;
                    Some((hash, candidate(&self.base.clone(), &self.without_match(&owner, &text, 0)?), owner))
                });
                left.extend(claim.is_none().then(|| hash.clone()));
                claims.extend(claim);
            }
            let (mut observer, mut waiting) = (self.desk.observer(), claims.iter());
            self.oracle.answer_each(claims.iter().map(|(_, rest, _)| rest.clone()), |oracle, _, verdict| {
                match waiting.next() {
                    Some((hash, _, owner)) if verdict == Verdict::Pass => {
                        self.desk.ledger.assign(hash, self.kind, owner.clone())
                    }
                    Some((hash, ..)) => left.push((*hash).clone()),
                    None => {}
                }
                observer(Progress { pass: "confirm", counts: oracle.counts(), best: None })
            })?;
        }
        Ok(left)
    }

    /// The verdict on a text without what its owner matches, and that text. An invalid one would say nothing.
    fn confirm(&mut self, owner: &Owner, text: &Text) -> Result<Option<(Verdict, Text)>, Stop> {
        for attempt in 0..ATTEMPTS {
            let Some(rest) = self.without_match(owner, text, attempt) else { break };
            let verdict = self.verdict(&rest)?;
            if matches!(verdict, Verdict::Pass | Verdict::Fail | Verdict::OtherCrash) {
                return Ok(Some((verdict, rest)));
            }
        }
        Ok(None)
    }

    /// Why a failing text fails. Of several causes, it is the last that is left when the others are taken out.
    pub(super) fn cause(&mut self, mut text: Text) -> Result<Cause, Halt> {
        let mut whole = text.clone();
        for causes in 1.. {
            let mut may_stop = causes < MAX_CAUSES;
            if let Some(owner) = Self::matching(self.desk, self.kind, &text.bytes).filter(|_| may_stop) {
                match self.confirm(&owner, &text)? {
                    Some((Verdict::Fail, rest)) => {
                        (whole, text) = (rest.clone(), rest);
                        continue;
                    }
                    Some(_) => return Ok(Cause::Owned(owner)),
                    None => may_stop = false,
                }
            }
            let is_done;
            (text, is_done) = self.reduce(&text, if may_stop { Until::Match } else { Until::End })?;
            if is_done {
                break;
            }
        }
        // Nothing can be taken out of a reduced text without the failure going too.
        let passing = self.passing_steps();
        let speaks = |owner: &Owner, pattern: &Pattern| {
            let lessons = if let Owner::Bug(bug) = owner { self.desk.lessons.get(bug) } else { None };
            explains(pattern, &text.bytes, &passing)
                || lessons.is_some_and(|lessons| is_united_form(pattern, lessons.inputs(), &text.bytes))
        };
        let owner = Self::first_owner(self.desk, self.kind, speaks);
        Ok(owner.map_or(Cause::New { reduced: text, whole }, Cause::Owned))
    }

    /// The texts that have passed in the last reduction.
    pub(super) fn passing_steps(&self) -> Vec<Vec<u8>> {
        let passing = self.oracle.kept_answers().filter(|(_, verdict)| *verdict == Verdict::Pass);
        let texts: IndexSet<Vec<u8>> = passing.map(|(candidate, _)| candidate.bytes().to_vec()).collect();
        texts.into_iter().collect()
    }

    /// Whether no grammar describes a text.
    pub(super) fn is_shapeless(&mut self, text: &Text) -> Result<bool, Halt> {
        let grammar = &self.desk.syntax(text)?.grammar;
        Ok(grammar.definition().is_generic() || !grammar.is_valid(&ddset_grammar::Encoding::decode(&text.bytes).1))
    }

    /// Without a signature, a reduction often slips from its own bug to a simpler one. So it keeps away from the patterns
    /// of the bugs that do not match the text. Whether what it leaves is one of those is then for the learner to say.
    fn foreign_patterns<'p>(desk: &'p Desk, kind: usize, text: &Text) -> Vec<&'p Pattern> {
        let mut foreign = Vec::new();
        for (owner, pattern) in desk.owners(kind) {
            let can_learn = matches!(owner, Owner::Bug(_)) && !pattern.is_partial() && !is_vague(pattern);
            if can_learn && desk.ledger.signature(kind).is_none() && !pattern.matches(&text.bytes) {
                foreign.push(pattern);
            }
        }
        foreign
    }

    /// The bug whose pattern has kept a text from being reduced further.
    pub(super) fn neighbour(&mut self, reduced: &Text) -> Result<Option<usize>, Halt> {
        if Self::foreign_patterns(self.desk, self.kind, reduced).is_empty() {
            return Ok(None);
        }
        let (smaller, _) = self.reduce(reduced, Until::AnyMatch)?;
        let is_reached =
            |_: &Owner, pattern: &Pattern| pattern.matches(&smaller.bytes) && !pattern.matches(&reduced.bytes);
        Ok(match Self::first_owner(self.desk, self.kind, is_reached) {
            Some(Owner::Bug(bug)) => Some(bug),
            _ => None,
        })
    }

    /// Also says whether the reduction is at its end.
    pub(super) fn reduce(&mut self, text: &Text, until: Until) -> Result<(Text, bool), Halt> {
        let (grammar, mut plan) = (self.desk.syntax(text)?.grammar.clone(), self.desk.job.plan.clone());
        if self.is_shapeless(text)? {
            // Without a syntax, findings meet only if each ends at the same text.
            let algorithms = vec![Algorithm::Auto, Algorithm::Ddmin, Algorithm::Auto];
            plan = Plan { algorithms, unit: Unit::Byte, effort: plan.effort, ..Plan::default() };
        }
        let (desk, kind, mut tell, mut ending) = (&*self.desk, self.kind, self.desk.observer(), None);
        let mut observer = |progress: Progress| {
            if let Some(best) = progress.best.map(Candidate::bytes) {
                let is_done = Self::first_owner(desk, kind, |_, pattern| is_renamed_input(pattern, best)).is_some();
                if is_done || until != Until::End && Self::matching(desk, kind, best).is_some() {
                    ending = Some((text.with(best.to_vec()), is_done));
                }
            }
            tell(progress)?;
            if ending.is_some() { Err(Stop::OutOfTests) } else { Ok(()) }
        };
        let foreign = if until == Until::AnyMatch { Vec::new() } else { Self::foreign_patterns(desk, kind, text) };
        let admits = |bytes: &[u8]| !foreign.iter().any(|pattern| pattern.matches(bytes));
        self.oracle.keep_answers();
        let input = candidate(&self.base, text);
        let reduction = ddset_reducer::reduce_among(&input, &grammar, &plan, &admits, self.oracle, &mut observer);
        match (ending, reduction.stop) {
            (Some(ending), _) => Ok(ending),
            (None, Some(stop)) => Err(stop.into()),
            (None, None) => Ok((text.with(reduction.best.bytes().to_vec()), true)),
        }
    }
}
