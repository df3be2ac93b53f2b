//! `ddset abstract`.

use anyhow::Result;
use ddset::internal::{Lab, generalize, grammar_of};
use ddset_oracle::{Candidate, Entry};

use super::Status;
use crate::args::{Abstract, Common};
use crate::console::{Console, counted, write_text};
use crate::input::Input;
use crate::{files, testing};

pub(crate) fn run(args: &Abstract, common: Common, console: &Console) -> Result<Status> {
    let input = Input::read(args.input.as_deref(), &args.grammar, console)?;
    let output = args.output.clone().unwrap_or_else(|| input.path.with_extension("pattern.yaml"));
    args.stats
        .iter()
        .chain([&output])
        .try_for_each(|path| files::check_output(path, [&*input.path, &*args.test.test]))?;
    let mut oracle = testing::oracle(&args.test)?;
    let wrap = |text: &[u8]| Candidate::new(vec![Entry::file(input.name(), text)]);
    testing::expect_failure(&mut oracle, &wrap(&input.bytes))?;
    let mut reduced = input.bytes.clone();
    if !args.no_reduce {
        reduced =
            ddset_reducer::reduce(grammar_of(&input.language), &reduced, &mut oracle, &wrap, &mut |_| Ok(())).text;
    }
    let mut lab = Lab { oracle: &mut oracle, wrap: &wrap, observer: &mut |_| Ok(()) };
    let pattern = generalize(
        &input.language,
        &input.name().to_string_lossy(),
        &reduced,
        &mut lab,
        common.seed,
        args.checks as usize,
    )?;
    files::write(&output, pattern.to_yaml().as_bytes())?;
    if let Some(path) = &args.stats {
        files::write(path, &serde_json::to_vec_pretty(oracle.counts())?)?;
    }
    console.output(|out| write_text(out, pattern.to_string().as_bytes()))?;
    console.note(format_args!("{}: {}", counted(oracle.counts().tests, "test run"), output.display()));
    Ok(Status::Done)
}
