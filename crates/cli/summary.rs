//! What is said about a pattern, and about what to do next.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use console::style;
use ddset::Pattern;
use ddset::internal::{Piece, inspect};

use crate::args::{GrammarArgs, TestArgs};
use crate::console::{counted, harmless, quoted, write_text};

/// Writes the pattern's text. On a terminal its holes are coloured.
pub(crate) fn write_pattern(out: &mut dyn Write, pattern: &Pattern) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return write_text(out, pattern.to_string().as_bytes());
    }
    for piece in inspect(pattern).pieces {
        match piece {
            Piece::Concrete(text) => write!(out, "{}", harmless(text.as_bytes()))?,
            Piece::Hole(label, _) => write!(out, "{}", style(harmless(label.as_bytes())).cyan().bold())?,
        }
    }
    writeln!(out)
}

/// Sentences on the pattern's context and evidence.
pub(crate) fn remarks(pattern: &Pattern) -> Vec<String> {
    let evidence = pattern.evidence();
    let mut remarks: Vec<String> =
        pattern.context().map(|context| format!("It fails wherever it stands: as {context}.")).into_iter().collect();
    if pattern.is_partial() {
        remarks.push(
            "The pattern is partial: the search was cut short, so its instances use only fills that were seen to fail."
                .to_owned(),
        );
    } else if inspect(pattern).holes.is_empty() {
        remarks.push("The pattern is weak: no part of the input was found that can vary.".to_owned());
    } else {
        remarks.push(format!(
            "Evidence: of {}, {} valid and {} failing; the precision is at least {:.0}% (95% confidence).",
            counted(evidence.tried, "further instance"),
            evidence.valid,
            evidence.failing,
            (100.0 * evidence.least_precision()).floor()
        ));
        remarks.extend(
            evidence
                .is_weak()
                .then(|| "The pattern is weak: too few of its instances are known to be valid and to fail.".to_owned()),
        );
    }
    remarks
}

/// A command line that runs `command` on `path` with the same test.
pub(crate) fn command_line(
    command: &str,
    path: &std::path::Path,
    grammar: Option<&GrammarArgs>,
    test: &TestArgs,
) -> String {
    let mut words: Vec<OsString> = vec!["ddset".into(), command.into(), path.into()];
    let mut add =
        |flag: &str, value: Option<OsString>| words.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
    if let Some(grammar) = grammar {
        grammar.grammars.iter().for_each(|path| add("--grammar", Some(path.into())));
        add("--start", grammar.start.clone().map(Into::into));
        // A pattern file remembers these.
        add("--exit-code", test.exit_code.map(|code| code.to_string().into()));
        for (flag, value) in [
            ("--signal", &test.signal),
            ("--output-matches", &test.output_matches),
            ("--invalid-matches", &test.invalid_matches),
        ] {
            add(flag, value.clone().map(Into::into));
        }
    }
    test.with.iter().for_each(|path| add("--with", Some(path.into())));
    add("--timeout", test.runs.timeout.map(|timeout| timeout.as_secs_f64().to_string().into()));
    add("--test", test.test.clone().map(Into::into));
    let switches = [
        ("--persistent", test.persistent),
        ("--timeout-is-failure", test.runs.timeout_is_failure),
        ("--", test.test.is_none()),
    ];
    words.extend(switches.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.into()));
    words
        .iter()
        .chain(&test.command)
        .map(|word| if word == "{}" { "{}".to_owned() } else { quoted(word) })
        .collect::<Vec<_>>()
        .join(" ")
}
