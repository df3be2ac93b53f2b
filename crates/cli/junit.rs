//! The verdicts of `validate` as a JUnit report, with a suite for each pattern and a test case for each input.
//!
//! A suite has a failure if, and only if, its pattern gives status 1. With status 2 it has an error instead.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use ddset::{Pattern, Role, Validation, Verdict};
use ddset_io::text::harmless;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

/// XML has no way to write these two characters.
fn shown(text: &[u8]) -> String {
    harmless(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn empty_suite(path: &Path) -> TestSuite {
    TestSuite::new(shown(path.as_os_str().as_encoded_bytes()))
}

fn add(suite: &mut TestSuite, name: &str, mut status: TestCaseStatus, message: &str, details: &[u8]) {
    status.set_message(shown(message.as_bytes())).set_description(shown(details));
    let mut case = TestCase::new(shown(name.as_bytes()), status);
    case.set_classname(suite.name.clone());
    suite.add_test_case(case);
}

fn add_error(suite: &mut TestSuite, why: &str) {
    add(suite, "conclusion", TestCaseStatus::non_success(NonSuccessKind::Error), why, b"");
}

pub(crate) fn suite(path: &Path, pattern: &Pattern, validation: &Validation) -> TestSuite {
    let mut suite = empty_suite(path);
    suite.add_property(("pattern", shown(pattern.to_string().as_bytes()).as_str()));
    for caveat in validation.caveats() {
        suite.add_property(("caveat", shown(caveat.to_string().as_bytes()).as_str()));
    }
    let objections: HashSet<&[u8]> = validation.objections().map(|run| &run.input[..]).collect();
    for (number, run) in (1..).zip(validation.runs()) {
        let failure = || TestCaseStatus::non_success(NonSuccessKind::Failure);
        let error = || TestCaseStatus::non_success(NonSuccessKind::Error);
        let (counts, is_neighbour) = (objections.contains(&run.input[..]), run.role == Role::Neighbour);
        let (status, message) = match run.verdict {
            _ if counts && run.before == Some(Verdict::Pass) => (failure(), "regression: the input passed before"),
            Verdict::Fail if counts => (failure(), "the input still fails"),
            Verdict::OtherCrash if counts => (failure(), "the input crashes in another way"),
            // A thousand of these would bury the others.
            _ if is_neighbour => continue,
            Verdict::Fail | Verdict::OtherCrash => (TestCaseStatus::skipped(), "the input has a known bug"),
            Verdict::NotRun => (error(), "the test could not run"),
            Verdict::Timeout => (error(), "the test timed out"),
            Verdict::Invalid => (TestCaseStatus::skipped(), "the input is invalid"),
            _ => (TestCaseStatus::success(), ""),
        };
        let name = match &run.role {
            Role::Original(name) => name.clone(),
            Role::Control => format!("control {number}"),
            Role::Neighbour => format!("neighbour {number}"),
            _ => format!("instance {number}"),
        };
        // The report is passed on.
        add(&mut suite, &name, status, message, if run.is_private { b"" } else { &run.input });
    }
    for doubt in validation.doubts() {
        add_error(&mut suite, &doubt.to_string());
    }
    suite
}

/// The suite of a pattern that could not be checked.
pub(crate) fn unchecked(path: &Path, why: &str) -> TestSuite {
    let mut suite = empty_suite(path);
    add_error(&mut suite, why);
    suite
}

pub(crate) fn report(suites: &[TestSuite]) -> Result<String> {
    Ok(Report::new("ddset validate").add_test_suites(suites.iter().cloned()).to_string()?)
}
