//! How fast the parser is.

use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use ddset_grammar::{Definition, Grammar};

const JSON_PEST: &str = include_str!("../../corpus/grammars/json.pest");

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
    let text = json_of_size(1_000_000);
    let grammar = Grammar::new(Definition::from_text("json.pest", JSON_PEST))?;
    let vm = pest_vm::Vm::new(pest_meta::parse_and_optimize(JSON_PEST).map_err(|errors| anyhow!("{errors:?}"))?.1);
    ensure!(grammar.is_valid(text.as_bytes()) && vm.parse("json", &text).is_ok(), "the input does not parse");
    let ours = best_time(|| drop(grammar.parse_strict("", text.as_bytes())));
    let theirs = best_time(|| drop(vm.parse("json", &text)));
    println!("1 MB of JSON with a pest grammar: ddset {:.0} ms, pest_vm {:.0} ms", ours * 1e3, theirs * 1e3);
    Ok(())
}

pub(crate) fn run() -> Result<()> {
    against_pest_vm()
}
