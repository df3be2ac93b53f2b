//! `cargo xtask bench-triage`: folders of generated findings, which hold three bugs however large they are.

use std::fs;

use anyhow::Result;

use super::binary::Binary;
use super::script::CountedTest;
use super::{places, table, usage};

/// Fails on a negative number in a list, on a member that is null, and on a list that holds just an empty object.
const TEST: &str = r#"tr -d ' \n' <"$1" | grep -qE '[[,]-[0-9]|":null|\[\{\}\]'"#;
/// Values for a finding. The last one does not fail.
const TRIGGERS: [&str; 4] = ["[3, -@]", r#"{"k@": null}"#, "[{}]", "[@]"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The sizes of the folders
    #[arg(long, value_name = "N", num_args = 1.., default_values_t = [500, 5000])]
    findings: Vec<usize>,
    #[command(flatten)]
    binary: Binary,
}

/// A document with up to 20 harmless members and a trigger.
fn finding(number: usize) -> String {
    let member = |index| format!(r#""m{index}": {{"id": {}, "tags": ["t{number}", true]}}"#, number * 31 + index);
    let mut members: Vec<String> = (0..number % 21).map(member).collect();
    let trigger = TRIGGERS[number % TRIGGERS.len()].replace('@', &(number + 1).to_string());
    members.insert(number % (members.len() + 1), format!(r#""n{number}": {trigger}"#));
    format!("{{{}}}\n", members.join(", "))
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let ddset = args.binary.path()?;
    table::header(&["Findings", "Groups", "Further runs", "Time", "ddset's CPU time", "Peak memory"])?;
    for &count in &args.findings {
        let scratch = places::scratch()?;
        let folder = scratch.path().join("findings");
        fs::create_dir(&folder)?;
        (0..count).try_for_each(|number| fs::write(folder.join(format!("{number}.json")), finding(number)))?;
        let test = CountedTest::new(scratch.path(), TEST)?;
        let mut command = super::binary::counting(&ddset);
        command.current_dir(&scratch).args(["triage", "findings", "--jobs", "1", "--test"]).arg(&test.path);
        let used = usage::measure(&mut command)?;
        let list: serde_json::Value = serde_json::from_slice(&fs::read(scratch.path().join("bugs/bugs.json"))?)?;
        table::row(&[
            count.to_string(),
            list["bugs"].as_array().map_or(0, Vec::len).to_string(),
            test.runs().saturating_sub(count as _).to_string(),
            format!("{:.1} s", used.elapsed.as_secs_f64()),
            format!("{:.1} s", used.cpu.as_secs_f64()),
            format!("{} MiB", used.peak_kib / 1024),
        ])?;
    }
    Ok(())
}
