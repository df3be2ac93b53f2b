//! Explains why the test does not fail on the input.

use std::fmt::Write;
use std::path::Path;

use bstr::ByteSlice;
use ddset_io::files::folder_of;
use ddset_io::text::quoted;
use ddset_oracle::{Candidate, Ending, Oracle, Program, Status, Verdict};

use super::soundness::complaints;

const SHOWN_LINES: usize = 12;
const SHOWN_BYTES: usize = 2000;

/// `source` is the input's own path, if it has one.
pub(super) fn explain(
    oracle: &Oracle,
    verdict: Verdict,
    program: &Program,
    input: &Candidate,
    source: Option<&Path>,
) -> String {
    let (name, ending) = (&input.entries()[0].path, oracle.opening_ending());
    let mut text = match ending {
        Some(ending) => format!("the input does not fail: the test ended with {}", ending.status),
        None => format!("the input does not fail: the test answered `{}`", verdict.as_str()),
    };
    if let Some(output) = ending.map(|ending| ending.output.trim_ascii_end()).filter(|output| !output.is_empty()) {
        let lines: Vec<&[u8]> = output[output.len().saturating_sub(SHOWN_BYTES)..].lines().collect();
        text += "\n\nThe end of its output:";
        lines[lines.len().saturating_sub(SHOWN_LINES)..]
            .iter()
            .for_each(|line| _ = write!(text, "\n  {}", line.as_bstr()));
    }
    _ = write!(text, "\n\nLikely cause: {}", cause(oracle, verdict, program, ending, name));
    let copy = source.and_then(|source| std::path::absolute(source).ok());
    let copy = copy.map_or_else(|| format!("cat > {}", quoted(name)), |source| format!("cp -R {} .", quoted(source)));
    let path = Path::new(".").join(if input.is_folder() { "".as_ref() } else { &**name });
    let words = program.words(&path).iter().map(quoted).collect::<Vec<_>>().join(" ");
    let run = match program {
        Program::Persistent(_) => format!("echo \"$PWD\"/{} | {words}", quoted(name)),
        _ if input.is_folder() => format!("cd {} && {words}", quoted(Path::new(".").join(name))),
        _ if program.reads_stdin() => format!("{words} < {}", quoted(&path)),
        _ => words,
    };
    format!("{text}\n\nTo run it by hand as ddset does:\n  (cd \"$(mktemp -d)\" && {copy} && {run}; echo \"exit $?\")")
}

fn cause(oracle: &Oracle, verdict: Verdict, program: &Program, ending: Option<&Ending>, name: &Path) -> String {
    let misses_a_file = ending.is_some_and(|ending| complaints(&ending.output).next().is_some());
    let has_invalid_matches = oracle.conditions().is_some_and(|conditions| conditions.invalid_matches.is_some());
    let fresh_folder =
        "the test runs in a fresh folder that holds only the input, so name other files by their full paths";
    match (program, neighbour_named_in(program, name)) {
        _ if verdict == Verdict::Timeout => {
            "the test needs more time, which --timeout gives; if the hang is the bug, add --timeout-is-failure"
                .to_owned()
        }
        (_, Some(neighbour)) => format!("the relative path `{neighbour}`: {fresh_folder}"),
        _ if verdict == Verdict::NotRun => {
            format!("the test could not run: a program that it starts is missing or was killed; {fresh_folder}")
        }
        (Program::Command(_), _) if verdict == Verdict::Invalid && has_invalid_matches => {
            "--invalid-matches is found in its output, and wins over every condition".to_owned()
        }
        _ if misses_a_file => format!("a relative path: {fresh_folder}"),
        (Program::Command(_), _) => match oracle.conditions().filter(|conditions| conditions.is_given()) {
            Some(conditions) => format!("the condition, which asks for {conditions}"),
            None => {
                "the command succeeds on this input; if its output is what is wrong, give --output-matches".to_owned()
            }
        },
        _ if verdict == Verdict::Invalid => "the test calls the input itself invalid".to_owned(),
        (Program::Script(_), _) if ending.is_some_and(|ending| ending.status != Status::Exit(0)) => {
            "the inverted exit convention: a script must exit with 0 when the failure IS there. \
             For a program that simply crashes, no script is needed: put `-- PROGRAM {}` in place of --test"
                .to_owned()
        }
        _ => "the test does not see the failure in this input".to_owned(),
    }
}

/// A word of the script that is the relative path of a file beside it, or in the current folder.
fn neighbour_named_in(program: &Program, input: &Path) -> Option<String> {
    let (Program::Script(script) | Program::Persistent(script)) = program else { return None };
    let text = std::fs::read_to_string(script).ok()?;
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let mut words = lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || "\"'<>|;()=".contains(c)));
    let is_neighbour = |word: &&str| {
        let path = Path::new(word.trim_start_matches("./"));
        word.contains(['.', '/'])
            && path.is_relative()
            && path != input
            && (path.is_file() || folder_of(script).join(path).is_file())
    };
    words.find(is_neighbour).map(str::to_owned)
}
