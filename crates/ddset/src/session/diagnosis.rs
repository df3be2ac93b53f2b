//! Explains why the test does not fail on the input.

use std::fmt::Write;
use std::path::Path;

use bstr::ByteSlice;
use ddset_io::text::quoted;
use ddset_oracle::{Finding, Oracle, Program, Sandbox, Status, Verdict};

use super::refusals;
use super::setup::Setup;
use crate::complaints::complaints;
use crate::input::Input;
use crate::missing;

const SHOWN_LINES: usize = 12;
const SHOWN_BYTES: usize = 2000;

const FRESH_FOLDER: &str = "the test runs in a fresh folder that holds only the input";
const UP_TO_DATE: &str = "an earlier build is up to date, so the step that fails is skipped; without the ignored files it \
                          fails. Remove what that step has built, or have the test build it anew, as `make -B` does";
/// How programs say that they have no terminal.
const NO_TERMINAL: [&str; 4] = ["/dev/tty", "not a tty", "not a terminal", "Inappropriate ioctl"];

pub(super) fn explain(
    oracle: &mut Oracle,
    verdict: Verdict,
    program: &Program,
    input: &Input,
    setup: &Setup,
    sandbox: &Sandbox,
) -> String {
    let companions = &setup.test.with;
    let proven = (verdict != Verdict::Timeout).then(|| missing::proven(oracle, program, input, companions)).flatten();
    let refusal = oracle.opening_ending().and_then(|ending| refusals::find(&ending.output, sandbox));
    let cause = match (proven, refusal) {
        (Some(needed), _) => format!("{FRESH_FOLDER}; {}, and it fails", missing::cure(&needed)),
        (_, Some(refusal)) => refusal.explain(sandbox),
        _ if verdict != Verdict::Timeout && fails_when_clean(oracle, input) => UP_TO_DATE.to_owned(),
        _ => cause(oracle, verdict, program, input) + &refusals::unseen(sandbox),
    };
    let (name, source, ending) = (input.name(), input.source(), oracle.opening_ending());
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
    _ = write!(text, "\n\nLikely cause: {cause}");
    let copy = source.and_then(|source| std::path::absolute(source).ok());
    let copy = copy.map_or_else(|| format!("cat > {}", quoted(name)), |source| format!("cp -pR {} .", quoted(source)));
    let path = Path::new(".").join(if input.is_folder() { "".as_ref() } else { name });
    let words = program.words(&path).iter().map(quoted).collect::<Vec<_>>().join(" ");
    let run = match program {
        Program::Persistent(_) => format!("echo \"$PWD\"/{} | {words}", quoted(name)),
        _ if input.is_folder() => format!("cd {} && {words}", quoted(Path::new(".").join(name))),
        _ if program.reads_stdin() => format!("{words} < {}", quoted(&path)),
        _ => words,
    };
    format!("{text}\n\nTo run it by hand as ddset does:\n  (cd \"$(mktemp -d)\" && {copy} && {run}; echo \"exit $?\")")
}

/// Whether a folder fails without what it lends to the test.
fn fails_when_clean(oracle: &mut Oracle, input: &Input) -> bool {
    let original = &input.content;
    let clean = original.keeping(|entry| !(entry.is_loan() && original.owns(entry)));
    !clean.is(original) && matches!(oracle.verdict(&clean), Ok(Verdict::Fail))
}

fn cause(oracle: &Oracle, verdict: Verdict, program: &Program, input: &Input) -> String {
    let ending = oracle.opening_ending();
    let output = ending.map_or(&[][..], |ending| &ending.output);
    let (conditions, has_finding) = (oracle.conditions(), ending.is_some_and(|ending| ending.finding.is_some()));
    let has_invalid_matches = conditions.is_some_and(|conditions| conditions.invalid_matches.is_some());
    let fresh_folder = format!("{FRESH_FOLDER}, under its bare name, so give it other files with --with PATH");
    match (program, missing::named_in_output(oracle, program, input)) {
        _ if verdict == Verdict::Timeout => {
            "the test needs more time, which --timeout gives; if the hang is the bug, add --timeout-is-failure"
                .to_owned()
        }
        (_, Some((_, path))) => format!("{FRESH_FOLDER}; {}", missing::cure(&[path])),
        _ if NO_TERMINAL.iter().any(|phrase| output.contains_str(phrase)) => {
            "the test has no terminal; if it needs one, have it start the subject as in `script -qec COMMAND /dev/null`"
                .to_owned()
        }
        _ if verdict == Verdict::NotRun => {
            format!("the test could not run: a program that it starts is missing or was killed; {fresh_folder}")
        }
        _ if ending.is_some_and(|ending| ending.finding == Some(Finding::Refusal)) => {
            "that is the output of --valid-if or of the reference, which must exit with 0 on the input".to_owned()
        }
        _ if verdict == Verdict::Pass && conditions.is_some_and(|kept| kept.differs_from.is_some()) => {
            "the reference has the same standard output; what is written to standard error or to files is not compared"
                .to_owned()
        }
        _ if !has_finding && conditions.is_some_and(|kept| kept.output_rejected_by.is_some()) => {
            "the command must succeed and print its result, and --output-rejected-by must then exit with an error"
                .to_owned()
        }
        (Program::Command(_), _) if verdict == Verdict::Invalid && has_invalid_matches => {
            "--invalid-matches is found in its output, and wins over every condition".to_owned()
        }
        _ if complaints(output).next().is_some() => format!("a relative path: {fresh_folder}"),
        (Program::Command(_), _) => match oracle.conditions().filter(|conditions| conditions.is_given()) {
            Some(conditions) => format!("the condition, which asks for {conditions}"),
            None => "the command succeeds on this input; if its output is what is wrong, give --output-matches, \
                 --differs-from or --output-rejected-by"
                .to_owned(),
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
