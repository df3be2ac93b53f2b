//! How good the pattern is that `ddset abstract` finds for one case.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::case::{Case, Truth};
use super::script::{CountedTest, quoted};
use super::{places, without_white_space};
use crate::process::{cannot_start, check_interruption};

const INSTANCES: usize = 200;
const PATTERN: &str = "pattern.yaml";

pub(super) struct Score {
    pub(super) tests: u64,
    pub(super) distinct: usize,
    pub(super) valid_percent: f64,
    pub(super) precision_percent: f64,
    /// None unless the right pattern is known.
    pub(super) is_exact: Option<bool>,
    pub(super) wider_covered: usize,
    /// Of the case's further inputs that fail, and of those that pass: how many match, and how many there are.
    pub(super) recall: (usize, usize),
    pub(super) false_matches: (usize, usize),
    pub(super) pattern: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Fail,
    Pass,
    Invalid,
}

pub(super) fn measure(ddset: &Path, case: &Case, input: &Path, seed: u64, options: &[String]) -> Result<Score> {
    let scratch = places::scratch()?;
    let scorer = Scorer { ddset, case, folder: scratch.path(), seed };
    fs::write(scratch.path().join(&case.input), fs::read(input)?)?;
    let (pattern, tests) = scorer.find_pattern(options)?;
    let instances = scorer.instances()?;
    let texts = instances.iter().map(|file| Ok(without_white_space(&fs::read(file)?)));
    let distinct = texts.collect::<Result<HashSet<_>>>()?.len();

    let verdicts = scorer.ask(&instances)?;
    let [recall, false_matches] = scorer.further_inputs()?;
    let count = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    let (failing, valid) = (count(Verdict::Fail), INSTANCES - count(Verdict::Invalid));
    let is_precise = valid > 0 && failing == valid;
    let is_known = !case.truth.members.is_empty();
    Ok(Score {
        tests,
        distinct,
        valid_percent: percent(valid, INSTANCES),
        precision_percent: percent(failing, valid),
        is_exact: if is_known { Some(is_precise && scorer.agrees_with(&case.truth)?) } else { None },
        wider_covered: scorer.covered(&case.truth.wider_members)?,
        recall,
        false_matches,
        pattern,
    })
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

struct Scorer<'a> {
    ddset: &'a Path,
    case: &'a Case,
    folder: &'a Path,
    seed: u64,
}

impl Scorer<'_> {
    fn command(&self, subcommand: &str) -> Command {
        let mut command = super::binary::counting(self.ddset);
        command.current_dir(self.folder).args([subcommand, "--seed", &self.seed.to_string()]);
        command
    }

    /// The pattern's text, and the test runs that it took.
    fn find_pattern(&self, options: &[String]) -> Result<(String, u64)> {
        let mut command = self.command("abstract");
        command.arg(&self.case.input).args(self.case.grammar_arguments()).args(["--jobs", "1", "--output", PATTERN]);
        let test = match self.case.server() {
            Some(server) => {
                // A fixed limit, so that a pause of the server's runtime does not change a verdict.
                command.args(["--persistent", "--timeout", "30"]);
                CountedTest::persistent(self.folder, &server)?
            }
            None => CountedTest::new(self.folder, &format!("exec {} \"$@\"", quoted(self.case.test())?))?,
        };
        let pattern = stdout_of(command.arg("--test").arg(&test.path).args(options), &[0])?;
        Ok((pattern, test.runs()))
    }

    fn instances(&self) -> Result<Vec<PathBuf>> {
        let (folder, count) = (self.folder.join("instances"), INSTANCES.to_string());
        stdout_of(self.command("generate").args([PATTERN, "--count", &count, "--out-dir"]).arg(&folder), &[0])?;
        let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        ensure!(files.len() == INSTANCES, "asked for {INSTANCES} instances, and got {}", files.len());
        files.sort();
        Ok(files)
    }

    fn ask(&self, files: &[PathBuf]) -> Result<Vec<Verdict>> {
        match self.case.server().filter(|_| !files.is_empty()) {
            Some(server) => self.ask_server(&server, files),
            None => files.iter().map(|file| self.ask_test(file)).collect(),
        }
    }

    /// For the further inputs that fail and for those that pass: how many match, and how many there are.
    fn further_inputs(&self) -> Result<[(usize, usize); 2]> {
        let Truth { family, near_misses, unsorted, .. } = &self.case.truth;
        let mut texts = [&family[..], near_misses].concat();
        if let Some(folder) = unsorted.as_ref().and_then(|files| files.parent()) {
            for entry in fs::read_dir(places::home()?.join(folder))? {
                let path = Some(entry?.path())
                    .filter(|path| path.extension() == unsorted.as_ref().and_then(|files| files.extension()));
                texts.extend(path.map(fs::read_to_string).transpose()?);
            }
        }
        let files: Vec<PathBuf> =
            (0..texts.len()).map(|index| self.folder.join(format!("further-{index}-{}", self.case.input))).collect();
        files.iter().zip(&texts).try_for_each(|(file, text)| fs::write(file, text))?;
        let verdicts = self.ask(&files)?;
        let share = |wanted: Verdict| {
            let judged = texts.iter().zip(&verdicts).filter(|(_, verdict)| **verdict == wanted);
            let texts: Vec<String> = judged.map(|(text, _)| text.clone()).collect();
            self.covered(&texts).map(|count| (count, texts.len()))
        };
        Ok([share(Verdict::Fail)?, share(Verdict::Pass)?])
    }

    fn ask_test(&self, file: &Path) -> Result<Verdict> {
        check_interruption()?;
        let mut test = Command::new(self.case.test());
        test.current_dir(self.folder).arg(file).stdin(File::open(file)?).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(match test.status().with_context(|| cannot_start(&test))?.code() {
            Some(0) => Verdict::Fail,
            Some(125) => Verdict::Invalid,
            _ => Verdict::Pass,
        })
    }

    fn ask_server(&self, server: &Path, files: &[PathBuf]) -> Result<Vec<Verdict>> {
        let requests = self.folder.join("requests");
        fs::write(&requests, files.iter().map(|file| format!("{}\n", file.display())).collect::<String>())?;
        let answers = stdout_of(Command::new(server).current_dir(self.folder).stdin(File::open(requests)?), &[0])?;
        let count = answers.lines().count();
        ensure!(count == files.len(), "the server gave {count} answers for {} instances", files.len());
        let verdict = |answer: &str| match answer.trim() {
            "fail" => Ok(Verdict::Fail),
            "pass" => Ok(Verdict::Pass),
            "invalid" => Ok(Verdict::Invalid),
            other => bail!("the server answered {other:?}"),
        };
        answers.lines().map(verdict).collect()
    }

    fn agrees_with(&self, truth: &Truth) -> Result<bool> {
        let covers_all = |texts: &[String]| self.covered(texts).map(|count| count == texts.len());
        let mut covers_a_group = truth.members_one_of.is_empty();
        for group in &truth.members_one_of {
            covers_a_group |= covers_all(group)?;
        }
        Ok(covers_a_group && covers_all(&truth.members)? && self.covered(&truth.non_members)? == 0)
    }

    /// How many of `texts` the pattern matches.
    fn covered(&self, texts: &[String]) -> Result<usize> {
        if texts.is_empty() {
            return Ok(0);
        }
        let names: Vec<String> = (0..texts.len()).map(|index| format!("probe-{index}-{}", self.case.input)).collect();
        for (name, text) in names.iter().zip(texts) {
            fs::write(self.folder.join(name), text)?;
        }
        let matched = stdout_of(self.command("match").arg(PATTERN).args(&names), &[0, 1])?;
        Ok(names.iter().filter(|name| matched.contains(name.as_str())).count())
    }
}

fn stdout_of(command: &mut Command, good_codes: &[i32]) -> Result<String> {
    let output = command.output().with_context(|| cannot_start(command))?;
    let (status, complaint) = (output.status, String::from_utf8_lossy(&output.stderr));
    let is_good = status.code().is_some_and(|code| good_codes.contains(&code));
    ensure!(is_good, "{} failed ({status}): {}", command.get_program().display(), complaint.trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
