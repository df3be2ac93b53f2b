//! From a failing input to a pattern, and on to the check of a fix: `cargo run -p ddset --example main_job`.

use ddset::{Language, Options, Session, Verdict};

fn main() -> Result<(), ddset::Error> {
    let crashes = |input: &[u8]| input.windows(2).any(|pair| pair == b"((") && input.ends_with(b"))");
    let test = move |input: &[u8]| if crashes(input) { Verdict::Fail } else { Verdict::Pass };
    let mut session = Session::new(test, Options::default());
    let pattern = session.generalize(&Language::load(&["expr"])?, b"1 + ((2 * 3 / 4))")?;
    println!("{pattern}, after {} tests", session.tests());

    let mut fixed = Session::new(|_| Verdict::Pass, Options::default());
    println!("{:?}", fixed.validate(&pattern, 100)?.conclusion());
    Ok(())
}
