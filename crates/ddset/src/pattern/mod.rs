//! A pattern: the family of inputs that fail in the same way.

pub(crate) mod cover;
pub(crate) mod evidence;
mod file;
pub(crate) mod findings;
mod first_format;
pub(crate) mod original;
mod remarks;

use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ddset_grammar::{Encoding, Fault, Grammar, MAX_INPUT_BYTES, pointing_at, to_text, yaml};
use ddset_io::files;
use ddset_oracle::Conditions;
use rustc_hash::{FxBuildHasher, FxHashSet};

use self::evidence::Evidence;
use self::findings::{Control, Findings, Reason};
use self::original::hash_of;
use crate::error::Error;
use crate::language::Language;
use crate::random::{Purpose, stream};
use ddset_pattern::body::Body;
use ddset_pattern::occurrence::{self, Occurrence};

/// Text of a language with holes, which stands for the inputs that fail in one way. It displays as `((<expr>))`.
#[derive(Clone)]
pub struct Pattern {
    pub(crate) body: Arc<Body>,
    pub(crate) findings: Findings,
}

/// How often an instance is drawn again because it is a repeat.
const REDRAWS: usize = 8;

impl Pattern {
    pub(crate) fn new(body: Body, findings: Findings) -> Self {
        Self { body: Arc::new(body), findings }
    }

    /// Notes which of its inputs the text does not describe.
    pub(crate) fn checked_against_originals(mut self) -> Self {
        let mut originals = std::mem::take(&mut self.findings.originals);
        for original in &mut originals {
            original.is_unexplained = !original.bytes.as_ref().is_some_and(|bytes| self.matches(bytes));
        }
        self.findings.originals = originals;
        self
    }

    /// The same pattern for other people, who do not have its inputs.
    pub(crate) fn without_paths(&self) -> Self {
        let mut shared = self.clone();
        for original in &mut shared.findings.originals {
            original.path = None;
        }
        shared
    }

    /// The paths of the inputs that it was made from, as far as they are still there.
    pub fn originals(&self) -> impl Iterator<Item = &Path> {
        self.findings
            .originals
            .iter()
            .filter(|original| original.content().is_some())
            .filter_map(|original| original.path.as_deref())
    }

    /// The inputs that it was made from and that its text does not describe, by their paths where they have one.
    pub fn unexplained(&self) -> Vec<String> {
        let mut names = Vec::new();
        for original in &self.findings.originals {
            let content = if self.is_edited() { original.content() } else { None };
            if content.map_or(original.is_unexplained, |bytes| !self.matches(&bytes)) {
                names.push(original.name());
            }
        }
        let is_as_made = !self.findings.is_by_hand && !self.is_edited();
        if is_as_made && names.is_empty() && !self.matches(&self.reduced_input()) {
            names.push("the reduced input".to_owned());
        }
        names
    }

    /// Inputs that passed on the build with the bug: those that were kept for that, and its reasons.
    pub(crate) fn controls(&self) -> Vec<Control> {
        let mut controls = self.findings.controls.clone();
        for Reason { passes, .. } in &self.findings.reasons {
            if !passes.trim_ascii().is_empty() && controls.iter().all(|control| control.text != *passes) {
                controls.push(Control { text: passes.clone(), exit_code: None });
            }
        }
        // An edit may have taken one in.
        controls.retain(|control| !self.matches(&self.encoded(&control.text)));
        controls
    }

    /// Whether the text has changed since its evidence was gathered.
    pub(crate) fn is_edited(&self) -> bool {
        self.findings.evidence_for.as_ref().is_some_and(|hash| *hash != hash_of(self.to_string().as_bytes()))
    }

    /// The language that it was made with.
    pub fn language(&self) -> Language {
        Language { grammar: self.grammar().clone() }
    }

    /// The options that say what it takes for a failure of a command, as `ddset` spells them.
    pub fn failure_options(&self) -> Vec<String> {
        self.findings.failure.as_ref().map(Conditions::as_options).unwrap_or_default()
    }

    pub(crate) fn grammar(&self) -> &Arc<Grammar> {
        &self.body.syntax.grammar
    }

    fn from_file(name: &str, text: &str) -> Result<Self, Fault> {
        yaml::check_format(text, file::FORMAT).map_err(|why| format!("{name} {why}"))?;
        if !yaml::has_format(text, 1) {
            return file::read(name, text).map(|(body, findings)| Self::new(body, findings));
        }
        let (body, findings) = first_format::read(text).map_err(|(offset, why)| {
            let damage = format!("the pattern file is damaged: {why}");
            let shown = offset
                .map_or_else(|| format!("{name}: {damage}").into(), |offset| pointing_at(name, text, offset, &damage));
            shown.and("Restore it, or make it again with `ddset abstract`.")
        })?;
        Ok(Self::new(body, findings))
    }

    /// Reads the text of a pattern file. No command is run and no other file is read.
    pub fn from_yaml(yaml: &str) -> Result<Self, Error> {
        Self::from_file("the pattern file", yaml).map_err(Error::Pattern)
    }

    /// Reads a pattern file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = to_text(&files::read(path, MAX_INPUT_BYTES)?);
        let mut pattern = Self::from_file(&path.to_string_lossy(), &text).map_err(Error::Pattern)?;
        pattern.findings.source = Some(path.to_owned());
        for relative in pattern.findings.originals.iter_mut().filter_map(|original| original.path.as_mut()) {
            *relative = path.parent().unwrap_or(path).join(&relative);
        }
        Ok(pattern)
    }

    /// The text of a pattern file, which includes the grammar.
    pub fn to_yaml(&self) -> String {
        file::write(&self.body, &self.findings)
    }

    /// Where the holes and gaps are in the text that the pattern displays as. In a text that was laid out by hand, they
    /// are not told.
    pub fn hole_spans(&self) -> Vec<Range<usize>> {
        self.body.printed().holes
    }

    /// The input from which the pattern was made, after reduction.
    pub fn reduced_input(&self) -> Vec<u8> {
        let is_missing = self.findings.is_by_hand && self.findings.reduced.is_empty();
        if is_missing { self.minimal_instance() } else { self.encoded(&self.findings.reduced) }
    }

    /// Fails if no input can be made that the pattern matches, and then names the part that is at fault. Matching needs
    /// no instance.
    pub fn expect_instances(&self) -> Result<(), Error> {
        match self.body.obstacle().filter(|_| self.findings.reduced.is_empty()) {
            Some(why) => Err(Error::Pattern(
                format!("{why}. If there is one, list it under `examples` in the pattern file").into(),
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn encoded(&self, text: &[u8]) -> Vec<u8> {
        self.findings.encoding.encode(text).into_owned()
    }

    /// The name of the file in which tests expect an instance.
    pub fn input_name(&self) -> &str {
        &self.findings.input_name
    }

    /// How the instances fared when the pattern was made.
    pub fn evidence(&self) -> Evidence {
        self.findings.evidence
    }

    /// If the pattern is a fragment that fails wherever it stands, the places that this means, as in `any term`.
    pub fn context(&self) -> Option<String> {
        let Body { family, syntax, .. } = &*self.body;
        let rule = family.fragments().next()?.rule.filter(|&rule| rule != syntax.grammar.start())?;
        let is_free = family.fragments().all(|fragment| {
            fragment.rule == Some(rule) && fragment.places()[..3].iter().all(|&(_, set)| family.sets[set].is_empty())
        });
        is_free.then(|| format!("any {}", syntax.grammar.name(rule)))
    }

    /// Whether a budget or an interruption cut the search short.
    pub fn is_partial(&self) -> bool {
        self.findings.is_partial
    }

    /// Whether too few of its instances were seen to fail for a lack of failures to show a fix.
    pub fn is_weak(&self) -> bool {
        !self.findings.is_by_hand && self.evidence().is_weak()
    }

    /// Whether `input` belongs to the pattern. No test is run.
    pub fn matches(&self, input: &[u8]) -> bool {
        !self.search(input, 1).is_empty()
    }

    /// Where the pattern occurs in `input`, in the order of the text. No test is run.
    pub fn occurrences(&self, input: &[u8]) -> Vec<Occurrence> {
        self.search(input, occurrence::MAX_OCCURRENCES)
    }

    fn search(&self, input: &[u8], most: usize) -> Vec<Occurrence> {
        if input.len() > MAX_INPUT_BYTES {
            return Vec::new();
        }
        let (_, text) = Encoding::decode(input);
        occurrence::find(&self.body, &text, most)
    }

    /// Endless instances, the same for the same seed. They repeat only when new ones are hard to find.
    pub fn instances(&self, seed: u64) -> impl Iterator<Item = Vec<u8>> + '_ {
        let (mut rng, mut seen) = (stream(seed, Purpose::Instances), FxHashSet::default());
        std::iter::repeat_with(move || {
            let mut instance = Vec::new();
            for redraws in 0..REDRAWS {
                instance = self.body.instance(redraws, &mut rng).unwrap_or_else(|| self.findings.reduced.clone());
                if seen.insert(FxBuildHasher.hash_one(&instance)) {
                    break;
                }
            }
            self.encoded(&instance)
        })
    }

    /// The instance with the shortest text in each hole.
    pub fn minimal_instance(&self) -> Vec<u8> {
        self.encoded(&self.body.minimal_instance().unwrap_or_else(|| self.findings.reduced.clone()))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.body.text)
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pattern").field(&self.to_string()).finish()
    }
}
