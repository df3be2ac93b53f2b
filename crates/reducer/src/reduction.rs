//! A whole reduction: the chosen algorithms, and the check of their result.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ddset_grammar::{Grammar, is_binary};
use ddset_oracle::{Attempts, Candidate, Entry, Oracle, Stop, Verdict};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::ddmin::DdminOptions;
use crate::draft::{Draft, Edit, size};
use crate::engine::{Engine, Observer, PassStats};
use crate::folder::{delete_entries, delete_paths};
use crate::joining::join_files;
use crate::minimizers::prune;
use crate::plan::{Algorithm, Plan, Unit};
use crate::published::{ddmin, gtr, hdd, hddh, hddr, hoist, perses};
use crate::{arguments, auto, gzip, lengths};

/// A step of a wide reduction has at least so many moves for each file that it works on.
const WIDTH_PER_FILE: usize = 4;

/// Each check of a loan is a run on the whole original.
const MAX_LOANS_CHECKED: usize = 16;

/// The outcome of a reduction.
#[derive(Debug)]
pub struct Reduction {
    /// The smallest failing input found.
    pub best: Candidate,
    /// What each pass cost and gained.
    pub passes: IndexMap<&'static str, PassStats>,
    /// Why the reduction ended early, if it did.
    pub stop: Option<Stop>,
}

/// Reduces `input`, which is known to fail. `grammar_for` gives the language of a file.
pub fn reduce<'g>(
    input: &Candidate,
    grammar_for: &dyn Fn(&Path) -> &'g Grammar,
    plan: &Plan,
    oracle: &mut Oracle,
    observer: Observer,
) -> Reduction {
    run(Engine::new(input.clone(), &plan.keep, oracle, observer), grammar_for, plan)
}

/// Reduces a file by way of the texts for which `admits` holds. The others count as passing, and cost no run.
pub fn reduce_among(
    input: &Candidate,
    grammar: &Grammar,
    plan: &Plan,
    admits: &dyn Fn(&[u8]) -> bool,
    oracle: &mut Oracle,
    observer: Observer,
) -> Reduction {
    let mut engine = Engine::new(input.clone(), &plan.keep, oracle, observer);
    engine.admits = admits;
    run(engine, &|_| grammar, plan)
}

fn run<'g>(mut engine: Engine, grammar_for: &dyn Fn(&Path) -> &'g Grammar, plan: &Plan) -> Reduction {
    let input = engine.best.clone();
    let in_turns = |engine: &mut Engine| {
        arguments::reduce(engine)?;
        loop {
            if input.is_folder() {
                reduce_folder(engine, grammar_for, plan)?;
            } else {
                reduce_file(engine, 0, grammar_for, plan)?;
            }
            let command = engine.best.command();
            arguments::reduce(engine)?;
            if engine.best.command() == command {
                return Ok(());
            }
        }
    };
    let stop = until_confirmed(&mut engine, |engine| without_stale_loans(engine, input.clone(), in_turns));
    let stop = match stop {
        Ok(()) | Err(Stop::OutOfTests | Stop::OutOfTime) => engine.confirm_at_last().and(stop),
        Err(_) => stop,
    };
    Reduction { best: engine.best, passes: engine.passes, stop: stop.err() }
}

/// A folder's loans stay while `work` goes on, since builds are quicker with them, and then go if they can.
///
/// A result may have come to rest on what an earlier build has left in one. That shows in a loan which the result needs
/// and `original` does not, and then the work starts again without it.
fn without_stale_loans(
    engine: &mut Engine,
    mut original: Candidate,
    work: impl Fn(&mut Engine) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let loans_of = |candidate: &Candidate| -> Vec<PathBuf> {
        candidate.own_entries().filter(|entry| entry.is_loan()).map(|loan| loan.path.clone()).collect()
    };
    loop {
        work(engine)?;
        let loans = loans_of(&engine.best);
        if loans.is_empty() {
            return Ok(());
        }
        engine.oracle.expect_slow_runs();
        delete_paths(engine, loans.iter().map(PathBuf::as_path))?;
        let (needed, before) = (loans_of(&engine.best), original.clone());
        // Products of a build stand in for each other, so all are tried at once first.
        for going in std::iter::once(&needed[..]).chain(needed.chunks(1).take(MAX_LOANS_CHECKED)) {
            let without = original.keeping(|entry| !going.contains(&entry.path));
            if !without.is(&original) && engine.oracle.verdict(&without)? == Verdict::Fail {
                original = without;
            }
        }
        if original.is(&before) {
            return Ok(());
        }
        engine.start_again(original.clone())?;
    }
}

fn until_confirmed(engine: &mut Engine, work: impl Fn(&mut Engine) -> Result<(), Stop>) -> Result<(), Stop> {
    let mut attempts = Attempts::new(engine.oracle);
    loop {
        work(engine)?;
        engine.oracle.confirm(&engine.best)?;
        let must_repeat = attempts.must_repeat(engine.oracle);
        engine.go_back_to_a_failure()?;
        if !must_repeat {
            return Ok(());
        }
    }
}

/// Deletes entries, reduces each file, the largest first, and joins files, until none of that changes anything.
fn reduce_folder<'g>(engine: &mut Engine, grammar_for: &dyn Fn(&Path) -> &'g Grammar, plan: &Plan) -> Result<(), Stop> {
    // For each file, the whole candidate when it was last reduced.
    let mut settled: FxHashMap<PathBuf, String> = FxHashMap::default();
    loop {
        let before = engine.best.clone();
        let is_protected =
            |entry: &Entry| !entry.is_loan() && plan.keep.iter().any(|regex| regex.is_match(&entry.bytes));
        delete_entries(engine, &|entry| before.owns(entry) && !entry.is_loan(), &is_protected)?;
        let start = engine.best.clone();
        let mut files: Vec<(usize, &Entry)> =
            start.own_entries().enumerate().filter(|(_, entry)| entry.is_file()).collect();
        files.sort_by_key(|(_, file)| std::cmp::Reverse(file.bytes.len()));
        let is_auto = plan.algorithms.iter().all(|&algorithm| algorithm == Algorithm::Auto);
        let is_text = |(_, file): &(usize, &Entry)| is_auto && !is_data(grammar_for(&file.path), &file.bytes);
        let at_once = (engine.oracle.width() / WIDTH_PER_FILE).max(1);
        for group in files
            .chunk_by(|left, right| at_once > 1 && is_text(left) && is_text(right))
            .flat_map(|run| run.chunks(at_once))
        {
            if group.iter().all(|(_, file)| settled.get(&file.path) == Some(&engine.best.id())) {
                continue;
            }
            if let [(index, _)] = group {
                reduce_file(engine, *index, grammar_for, plan)?;
            } else {
                let texts = engine.focus(&group.iter().map(|&(index, _)| index).collect::<Vec<_>>());
                let together: Vec<_> = group.iter().map(|(_, file)| grammar_for(&file.path)).zip(texts).collect();
                auto::run(engine, &together, plan)?;
            }
            settled.extend(group.iter().map(|(_, file)| (file.path.clone(), engine.best.id())));
        }
        if is_auto {
            join_files(engine, grammar_for, &is_protected)?;
        }
        if plan.once || engine.best.is(&before) {
            return Ok(());
        }
    }
}

fn is_data(grammar: &Grammar, text: &[u8]) -> bool {
    grammar.definition().is_generic() && is_binary(text) || gzip::is_packed(text)
}

/// Deletes bytes alone and with their lengths, until neither helps.
fn reduce_data(engine: &mut Engine, grammar: &Grammar, plan: &Plan) -> Result<(), Stop> {
    loop {
        ddmin::run(engine, grammar, Unit::Byte, DdminOptions { subsets: false, ..plan.ddmin })?;
        let before = engine.text.len();
        lengths::run(engine)?;
        if plan.once || engine.text.len() == before {
            return Ok(());
        }
    }
}

/// A gzip file is reduced by its content or, if the failure needs this very archive, as bytes.
fn reduce_file<'g>(
    engine: &mut Engine,
    index: usize,
    grammar_for: &dyn Fn(&Path) -> &'g Grammar,
    plan: &Plan,
) -> Result<(), Stop> {
    if !engine.focus_inside(index)? {
        engine.focus(&[index]);
    }
    let grammar = grammar_for(&gzip::unpacked_name(&engine.best.entries()[index].path));
    for algorithm in plan.algorithms.iter().copied().chain(plan.algorithms.is_empty().then(Algorithm::default)) {
        match algorithm {
            Algorithm::Ddmin => ddmin::run(engine, grammar, plan.unit, plan.ddmin)?,
            _ if is_data(grammar, &engine.text) => reduce_data(engine, grammar, plan)?,
            Algorithm::Auto => auto::run(engine, &[(grammar, engine.text.clone())], plan)?,
            Algorithm::Hdd => to_fixpoint(engine, grammar, plan, hdd::run)?,
            Algorithm::Hddr => to_fixpoint(engine, grammar, plan, hddr::run)?,
            Algorithm::Hoist => to_fixpoint(engine, grammar, plan, hoist::run)?,
            Algorithm::Hddh => to_fixpoint(engine, grammar, plan, hddh::run)?,
            Algorithm::Perses => to_fixpoint(engine, grammar, plan, perses::run)?,
            Algorithm::Gtr => to_fixpoint(engine, grammar, plan, gtr::run)?,
        }
    }
    Ok(())
}

/// The starred form of a tree algorithm. Comments are no nodes, so they are minimized first.
pub(crate) fn to_fixpoint(
    engine: &mut Engine,
    grammar: &Grammar,
    plan: &Plan,
    pass: impl Fn(&mut Engine, Draft, &Plan) -> Result<(), Stop>,
) -> Result<(), Stop> {
    loop {
        let before = size(&engine.text);
        let draft = Draft::new(grammar, Arc::new(grammar.parse(&engine.text)));
        let comments: Vec<Edit> = draft.tree.comments().iter().cloned().map(Edit::delete).collect();
        let (draft, _) = prune(engine, draft, &comments, DdminOptions::default(), "comments")?;
        pass(engine, draft, plan)?;
        if plan.once || size(&engine.text) >= before {
            return Ok(());
        }
    }
}
