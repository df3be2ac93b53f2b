//! Reduces a file with a shell command, shows the progress, is cancelled, and goes on from its journal:
//! `cargo run -p ddset --example cancel_and_resume`.

use std::path::Path;

use ddset::{Event, Input, Language, Options, Outcome, Reason, Session, Test};

/// A program would cancel on Ctrl-C or a click. Here it happens after this many test runs.
const CANCEL_AFTER: usize = 15;

fn reduce(file: &Path, resume: bool) -> Result<Outcome<Input>, ddset::Error> {
    let mut test = Test::command(["sh", "-c", r#"grep -q '"17"' "$0" && grep -q '"71"' "$0""#, "{}"]);
    test.exit_code = Some(0);
    let mut options = Options::default();
    options.files.result = Some(file.with_extension("reduced.json"));
    options.files.journal = Some(file.with_extension("journal"));
    options.files.resume = resume;

    let mut session = Session::with_test(test, options);
    let canceller = session.canceller();
    session.on_event(move |event| match event {
        Event::Progress { counts, .. } if !resume && counts.tests >= CANCEL_AFTER => canceller.cancel(),
        Event::Progress { step, counts, best: Some(best), .. } => {
            println!("  run {}, {step}: {} bytes", counts.tests, best.size());
        }
        Event::Note(sentence) | Event::Warning(sentence) => println!("{sentence}"),
        _ => {}
    });
    session.reduce_input(&Language::for_file(file)?, &Input::read(file)?)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("numbers.json");
    let numbers: Vec<String> = (0..100).map(|number| number.to_string()).collect();
    std::fs::write(&file, format!("{numbers:?}"))?;

    let first = reduce(&file, false)?;
    assert!(matches!(first.reason, Reason::Cancelled));
    println!("Cancelled at {} bytes.", first.value.size());

    let second = reduce(&file, true)?;
    assert!(matches!(second.reason, Reason::Finished) && second.value.size() < first.value.size());
    println!("{}: {}", second.summary, String::from_utf8_lossy(second.value.bytes()));
    Ok(())
}
