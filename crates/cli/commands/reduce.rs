//! `ddset reduce`.

use anyhow::Result;
use ddset::internal::grammar_of;
use ddset_oracle::{Candidate, Entry, Stop};

use super::Status;
use crate::args::{Common, Reduce};
use crate::console::{Console, counted, write_text};
use crate::input::Input;
use crate::{files, testing};

pub(crate) fn run(args: &Reduce, _: Common, console: &Console) -> Result<Status> {
    let input = Input::read(args.input.as_deref(), &args.grammar, console)?;
    let output = args.output.clone().unwrap_or_else(|| input.reduced_path());
    args.stats
        .iter()
        .chain([&output])
        .try_for_each(|path| files::check_output(path, [&*input.path, &*args.test.test]))?;
    let grammar = grammar_of(&input.language);
    if args.strict {
        grammar.parse_strict(&input.path.to_string_lossy(), &input.bytes)?;
    }
    input.report_errors(&grammar.parse(&ddset_grammar::Encoding::decode(&input.bytes).1), console);
    let mut oracle = testing::oracle(&args.test)?;
    let wrap = |text: &[u8]| Candidate::new(vec![Entry::file(input.name(), text)]);
    testing::expect_failure(&mut oracle, &wrap(&input.bytes))?;
    let reduction = ddset_reducer::reduce(grammar, &input.bytes, &mut oracle, &wrap, &mut |_| Ok(()));
    files::write(&output, &reduction.text)?;
    if let Some(stop @ Stop::Broken(_)) = reduction.stop {
        return Err(stop.into());
    }
    if let Some(path) = &args.stats {
        files::write(path, &serde_json::to_vec_pretty(oracle.counts())?)?;
    }
    console.output(|out| write_text(out, &reduction.text))?;
    console.note(format_args!(
        "{} bytes after {}: {}",
        reduction.text.len(),
        counted(oracle.counts().tests, "test run"),
        output.display()
    ));
    Ok(Status::Done)
}
