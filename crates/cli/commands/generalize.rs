//! `ddset abstract`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use console::style;
use ddset::Pattern;
use ddset_io::files;
use ddset_io::text::harmless;

use crate::args::{Abstract, Common};
use crate::console::{Console, MAX_PRINTED_BYTES, write_text};
use crate::ending::conclude;
use crate::hints;
use crate::input::{load_language, read_input, settle_start, telling_path};
use crate::session::{in_session, job_options};
use crate::status::Status;

pub(crate) fn run(args: &Abstract, common: Common, console: &Console) -> Result<Status> {
    let first = args.inputs.first().map(PathBuf::as_path);
    let language = load_language(&args.job.grammar, telling_path(first))?;
    let paths = std::iter::once(first).chain(args.inputs.iter().skip(1).map(|path| Some(path.as_path())));
    let inputs = paths.map(|path| read_input(path, language.extensions(), &[])).collect::<Result<Vec<_>>>()?;
    let language = settle_start(&args.job.grammar, &language, inputs[0].bytes(), console)?;
    let output = args.output.clone().unwrap_or_else(|| pattern_path(inputs[0].path()));
    let mut options = job_options(&args.job, common, &language, &output, console)?;
    options.reduce_first = !args.no_reduce;
    options.corpus.clone_from(&args.corpus);
    options.checks = args.checks as usize;
    let outcome =
        in_session(&args.job.test, options, console, |session| session.generalize_inputs(&language, &inputs))?;
    let pattern = &outcome.value;
    if !files::is_standard_output(&output) && pattern.reduced_input().len() <= MAX_PRINTED_BYTES {
        console.output(|out| write_pattern(out, pattern))?;
    }
    for remark in pattern.remarks() {
        console.note(remark);
    }
    let next = format!("Next, to check a fix: {}", hints::to_validate(&output, &args.job.test));
    conclude(&outcome, &output, &next, console)
}

/// `NAME.pattern.yaml` beside the input, or `NAME.EXT.pattern.yaml` if that is the pattern of another input.
fn pattern_path(input: &Path) -> PathBuf {
    let (short, long) = (input.with_extension("pattern.yaml"), files::with_suffix(input, ".pattern.yaml"));
    let is_of_another = |pattern: Pattern| {
        let other = Path::new(pattern.input_name());
        other.file_stem() == input.file_stem() && other.extension() != input.extension()
    };
    if long.exists() || short.is_file() && Pattern::read(&short).is_ok_and(is_of_another) { long } else { short }
}

/// Writes the pattern's text. On a terminal its holes are coloured.
fn write_pattern(out: &mut dyn Write, pattern: &Pattern) -> io::Result<()> {
    let text = pattern.to_string().into_bytes();
    if !io::stdout().is_terminal() {
        return write_text(out, &text);
    }
    let mut at = 0;
    for hole in pattern.hole_spans() {
        write!(out, "{}{}", harmless(&text[at..hole.start]), style(harmless(&text[hole.clone()])).cyan().bold())?;
        at = hole.end;
    }
    writeln!(out, "{}", harmless(&text[at..]))
}
