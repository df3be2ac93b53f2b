//! How fast the parser is.

use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use ddset_grammar::{Definition, Grammar};

use crate::build::in_repository;

const SAMPLES: [(&str, &str); 9] = [
    ("c", "machine.c"),
    ("cpp", "classes.cpp"),
    ("go", "inventory.go"),
    ("javascript", "histogram.js"),
    ("llvm", "opaque.ll"),
    ("python", "inventory.py"),
    ("rust", "inventory.rs"),
    ("smtlib", "theories.smt2"),
    ("typescript", "store.ts"),
];

/// Read at run time, since `cargo package` builds this crate without the corpus.
fn from_corpus(path: &str) -> Result<String> {
    let path = in_repository("corpus").join(path);
    std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
}

/// The least of several times, in seconds, since noise only ever adds.
fn best_time(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let started = Instant::now();
        work();
        started.elapsed().as_secs_f64()
    };
    (0..5).map(once).fold(f64::MAX, f64::min)
}

pub(crate) fn json_of_size(bytes: usize) -> String {
    let record = |n: usize| {
        format!(
            r#"  {{"id": {n}, "name": "item {n}", "tags": ["a", "b\n"], "at": {{"x": -1.5e3, "y": null}}, "on": true}}"#
        )
    };
    let records: Vec<String> = (0..bytes / record(10_000).len()).map(record).collect();
    format!("[\n{}\n]\n", records.join(",\n"))
}

fn against_pest_vm() -> Result<()> {
    let (text, source) = (json_of_size(1_000_000), from_corpus("grammars/json.pest")?);
    let grammar = Grammar::new(Definition::from_text("json.pest", &source))?;
    let vm = pest_vm::Vm::new(pest_meta::parse_and_optimize(&source).map_err(|errors| anyhow!("{errors:?}"))?.1);
    ensure!(grammar.is_valid(text.as_bytes()) && vm.parse("json", &text).is_ok(), "the input does not parse");
    let ours = best_time(|| drop(grammar.parse_strict("", text.as_bytes())));
    let theirs = best_time(|| drop(vm.parse("json", &text)));
    println!("1 MB of JSON with a pest grammar: ddset {:.0} ms, pest_vm {:.0} ms", ours * 1e3, theirs * 1e3);
    Ok(())
}

/// `sample` repeated to about `bytes`. With `is_broken`, every tenth copy lacks a closing parenthesis.
fn repeated(sample: &str, bytes: usize, is_broken: bool) -> String {
    let middle = sample.match_indices(')').map(|(at, _)| at).find(|&at| at > sample.len() / 2).unwrap_or(0);
    let broken = format!("{}{}", &sample[..middle], &sample[middle + 1..]);
    (0..bytes / sample.len()).map(|copy| if is_broken && copy % 10 == 0 { &broken } else { sample }).collect()
}

pub(crate) fn run() -> Result<()> {
    against_pest_vm()?;
    println!("\n| Language | Syntax errors | MB/s at 100 KB | MB/s at 1 MB |\n| --- | --- | ---: | ---: |");
    for (name, file) in SAMPLES {
        let sample = from_corpus(&format!("samples/{name}/{file}"))?;
        // Such a line may stand only at the top of a file.
        let sample: String = sample.split_inclusive('\n').filter(|line| !line.starts_with("#!")).collect();
        let grammar = Grammar::new(ddset_grammars::definition_of(&[name])?)?;
        for is_broken in [false, true] {
            let speed = |bytes: usize| {
                let text = repeated(&sample, bytes, is_broken);
                let has_errors = !grammar.parse(text.as_bytes()).errors().is_empty();
                ensure!(has_errors == is_broken, "the {name} input is not as meant");
                Ok(text.len() as f64 / 1e6 / best_time(|| drop(grammar.parse(text.as_bytes()))))
            };
            let errors = if is_broken { "yes" } else { "no" };
            println!("| {name} | {errors} | {:.1} | {:.1} |", speed(100_000)?, speed(1_000_000)?);
        }
    }
    Ok(())
}
