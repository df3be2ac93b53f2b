//! `ddset triage`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use console::{Alignment, pad_str, truncate_str};
use ddset::{Bug, Pattern};
use ddset_io::text::{counted, harmless, quoted};

use crate::args::{Common, Triage};
use crate::console::Console;
use crate::ending::conclude;
use crate::input::load_language;
use crate::session::{in_session, run_options};
use crate::status::Status;

/// The widths of the columns for the reduced input and the signature.
const REDUCED_WIDTH: usize = 44;
const SIGNATURE_WIDTH: usize = 100;

pub(crate) fn run(args: &Triage, common: Common, console: &Console) -> Result<Status> {
    let known = args.known.iter().map(Pattern::read).collect::<Result<Vec<_>, _>>()?;
    let language =
        (!args.grammar.grammars.is_empty()).then(|| load_language(&args.grammar, Path::new(""))).transpose()?;
    let mut options = run_options(&args.test, common);
    options.effort = args.effort;
    options.checks = args.checks as usize;
    options.files.result = Some(args.out_dir.clone());
    options.files.report = args.report.clone();
    options.files.resume = args.resume;
    options.files.protected = args.known.iter().chain(&args.grammar.grammars).cloned().collect();
    let outcome =
        in_session(&args.test, options, console, |session| session.triage(language.as_ref(), &args.paths, &known))?;
    let triage = &outcome.value;
    console.output(|out| write_table(out, &triage.bugs))?;
    let others = [
        (triage.known.values().map(Vec::len).sum(), "known"),
        (triage.passing.len(), "passing"),
        (triage.invalid.len(), "invalid"),
        (triage.skipped.len(), "skipped"),
        (triage.pending.len(), "pending"),
    ];
    let others: Vec<String> =
        others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")).collect();
    if !others.is_empty() {
        console.note(format_args!("Set aside: {}.", others.join(", ")));
    }
    if !triage.gone.is_empty() {
        console.note(format_args!("Gone since the subject changed: {}.", triage.gone.join(", ")));
    }
    for crash in triage.signatures.iter().filter(|crash| triage.bugs.iter().all(|bug| bug.signature != crash.signature))
    {
        if let Some((signature, smallest)) =
            crash.signature.as_ref().zip(crash.smallest.as_ref().filter(|_| !triage.pending.is_empty()))
        {
            console.note(format_args!(
                "{}, such as {}, crash with {signature}.",
                counted(crash.members.len(), "finding"),
                quoted(smallest)
            ));
        }
    }
    let next = match triage.bugs.first() {
        Some(bug) => format!("Next, to check a fix: ddset validate {} with the same test", quoted(&bug.pattern_file)),
        None if !triage.pending.is_empty() || !triage.skipped.is_empty() => {
            "No bug is listed, but some files have no verdict; the list names them.".to_owned()
        }
        None if triage.known.is_empty() => {
            "No finding fails. Unless conditions are given, a command fails only if it crashes.".to_owned()
        }
        None => "There is no new bug.".to_owned(),
    };
    conclude(&outcome, &args.out_dir.join("bugs.json"), &next, console)
}

fn write_table(out: &mut dyn Write, bugs: &[Bug]) -> io::Result<()> {
    let line = |text: &[u8]| harmless(text).split_whitespace().collect::<Vec<_>>().join(" ");
    let has_old = bugs.iter().any(|bug| !bug.is_new);
    let row = |bug: &Bug| {
        let name = format!("{}{}", line(bug.name.as_bytes()), if has_old && bug.is_new { " (new)" } else { "" });
        [
            name,
            bug.members.len().to_string(),
            format!("{}{}", if bug.is_reduced { "" } else { "(not reduced yet) " }, line(&bug.pattern.reduced_input())),
            line(bug.signature.as_deref().unwrap_or_default().as_bytes()),
        ]
    };
    let signature = if bugs.iter().any(|bug| bug.signature.is_some()) { "Signature" } else { "" };
    let titles = ["Bug", "Findings", "Reduced input", signature].map(str::to_owned);
    let rows: Vec<[String; 4]> =
        std::iter::once(titles).filter(|_| !bugs.is_empty()).chain(bugs.iter().map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| console::measure_text_width(&row[column])).max().unwrap_or(0);
    for [name, count, reduced, signature] in &rows {
        let reduced = pad_str(reduced, width(2).min(REDUCED_WIDTH), Alignment::Left, Some("…"));
        let row = format!(
            "{name:0$}  {count:>1$}  {reduced}  {2}",
            width(0),
            width(1),
            truncate_str(signature, SIGNATURE_WIDTH, "…")
        );
        writeln!(out, "{}", row.trim_end())?;
    }
    Ok(())
}
