//! The commands that are suggested as the next step.

use std::ffi::OsString;

use ddset_io::text::quoted;

use crate::args::{GrammarArgs, TestArgs};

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
