//! Plants a bug for each published grammar of a manifest, and checks the pattern that ddset finds for it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ddset::{Input, Language, Options, Session, Verdict};
use ddset_grammar::{Grammar, NodeId, RuleId, Tree};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

/// A search that takes longer counts as a miss.
const MAX_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(crate) struct Args {
    /// JSON lists of grammars, each with its `name`, `grammars`, `start` and `examples`
    #[arg(required = true)]
    manifests: Vec<PathBuf>,
    /// Chooses the bugs
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Only the grammars with these names
    #[arg(long)]
    only: Vec<String>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    grammars: Vec<PathBuf>,
    start: Option<String>,
    examples: Vec<Example>,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Deserialize)]
struct Example {
    path: PathBuf,
    accept: bool,
}

/// The bug: a word of this kind occurs below that rule.
#[derive(Clone, PartialEq)]
struct Bug {
    /// A token, or else a text that a rule spells out.
    word: Result<RuleId, Vec<u8>>,
    below: RuleId,
}

fn word_of(tree: &Tree, leaf: NodeId) -> Result<RuleId, Vec<u8>> {
    tree.rule(leaf).ok_or_else(|| tree.text_of(leaf).to_vec())
}

impl Bug {
    fn is_in(&self, tree: &Tree) -> bool {
        let is_below = |leaf: NodeId| tree.ancestors(leaf).any(|above| tree.rule(above) == Some(self.below));
        tree.leaves().iter().any(|&leaf| word_of(tree, leaf) == self.word && is_below(leaf))
    }

    /// One that `tree` has, and the shortest input does not.
    fn planted(grammar: &Grammar, tree: &Tree, rng: &mut ChaCha8Rng) -> Option<Self> {
        let least = grammar.parse(grammar.minimal(grammar.start())?.as_bytes());
        let mut drawn = (0..100).filter_map(|_| {
            let leaf = *tree.leaves().choose(rng).filter(|&&leaf| !tree.text_of(leaf).trim_ascii().is_empty())?;
            Some(Self {
                word: word_of(tree, leaf),
                below: tree.ancestors(leaf).filter_map(|above| tree.rule(above)).choose(rng)?,
            })
        });
        drawn.find(|bug| !bug.is_in(&least))
    }
}

/// Whether the pattern is right, and a row about it. A grammar with no example that it accepts has none.
fn check(entry: &Entry, seed: u64) -> Option<(bool, String)> {
    let files: Vec<PathBuf> = entry.grammars.iter().map(|file| entry.folder.join(file)).collect();
    let language = Language::load_with(&files, "", entry.start.as_deref(), &[]).ok()?;
    let grammar =
        Arc::new(Grammar::new(ddset_grammars::choose(&files, Path::new(""), entry.start.as_deref(), &[]).ok()?).ok()?);
    let accepted = entry.examples.iter().filter(|example| example.accept);
    let texts = accepted.filter_map(|example| fs::read(entry.folder.join(&example.path)).ok());
    let trees: Vec<Tree> = texts.filter_map(|text| grammar.parse_strict("", &text).ok()).collect();
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let input = trees.choose(&mut rng)?;
    let bug = Bug::planted(&grammar, input, &mut rng)?;
    let (judge, wanted) = (grammar.clone(), bug.clone());
    let test = move |text: &[u8]| match judge.parse_strict("", text) {
        Ok(tree) if wanted.is_in(&tree) => Verdict::Fail,
        Ok(_) => Verdict::Pass,
        Err(_) => Verdict::Invalid,
    };
    let mut options = Options::default();
    (options.seed, options.max_time) = (seed, Some(MAX_TIME));
    let started = Instant::now();
    let outcome = Session::new(test, options).generalize_input(&language, &Input::new("input", input.text()));
    let (fault, text) = match &outcome {
        Err(error) => ("error", error.to_string()),
        Ok(outcome) => {
            let pattern = &outcome.value;
            let fault = match trees.iter().any(|tree| !bug.is_in(tree) && pattern.matches(tree.text())) {
                _ if pattern.is_partial() => "too slow",
                _ if !pattern.matches(input.text()) => "misses its input",
                true => "matches a passing example",
                false => "",
            };
            (fault, pattern.to_string())
        }
    };
    let word =
        bug.word.map_or_else(|text| String::from_utf8_lossy(&text).into_owned(), |rule| grammar.name(rule).to_owned());
    let (seconds, text) = (started.elapsed().as_secs_f64(), text.split_whitespace().collect::<Vec<_>>().join(" "));
    Some((
        fault.is_empty(),
        format!("{}\t{word} below {}\t{seconds:.1}\t{fault}\t{text}", entry.name, grammar.name(bug.below)),
    ))
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut entries = Vec::new();
    for manifest in &args.manifests {
        let text = fs::read(manifest).with_context(|| format!("cannot read {}", manifest.display()))?;
        let folder = manifest.parent().unwrap_or(manifest);
        entries.extend(
            serde_json::from_slice::<Vec<Entry>>(&text)?
                .into_iter()
                .map(|entry| Entry { folder: folder.to_owned(), ..entry }),
        );
    }
    entries.retain(|entry| args.only.is_empty() || args.only.contains(&entry.name));
    let [next, tried, right] = [const { AtomicUsize::new(0) }; 3];
    println!("grammar\tbug\tseconds\tfault\tpattern");
    let work = || {
        while let Some(entry) = entries.get(next.fetch_add(1, Ordering::Relaxed)) {
            let Some((is_right, row)) = check(entry, args.seed) else { continue };
            println!("{row}");
            tried.fetch_add(1, Ordering::Relaxed);
            right.fetch_add(usize::from(is_right), Ordering::Relaxed);
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(work);
        }
    });
    println!("{} of {} patterns match their input, and no example that passes", right.into_inner(), tried.into_inner());
    Ok(())
}
