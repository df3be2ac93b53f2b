//! `ddset grammar`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use ddset_grammar::{Grammar, RuleId};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::args::{Common, ShowGrammar};
use crate::console::{Console, write_text};
use crate::input::load_grammar;
use crate::status::Status;

/// About how many bytes a sample is longer than the shortest sentence, at most.
const SAMPLE_SLACK: usize = 120;

pub(crate) fn run(args: &ShowGrammar, common: Common, console: &Console) -> Result<Status> {
    if args.grammar.grammars.is_empty() {
        console.output(write_builtins)?;
        return Ok(Status::Done);
    }
    let grammar = &load_grammar(&args.grammar, "".as_ref())?;
    match args.sample {
        Some(count) => {
            let mut rng = ChaCha8Rng::seed_from_u64(common.seed);
            let sentences: Option<Vec<String>> = (0..count).map(|_| grammar.sentence(SAMPLE_SLACK, &mut rng)).collect();
            let sentences =
                sentences.context("found no sentence that parses again; look for rules without a minimal string")?;
            console.output(|out| sentences.iter().try_for_each(|sentence| write_text(out, sentence.as_bytes())))?;
        }
        None => console.output(|out| write_tables(out, grammar))?,
    }
    Ok(Status::Done)
}

fn write_builtins(out: &mut dyn Write) -> io::Result<()> {
    for (file, extensions) in ddset_grammars::languages() {
        let extensions: Vec<String> = extensions.iter().map(|extension| format!(".{extension}")).collect();
        let line = format!("{:12}{}", file.split('.').next().unwrap_or(file), extensions.join(" "));
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out, "{:12}any other file", "generic")
}

fn write_tables(out: &mut dyn Write, grammar: &Grammar) -> io::Result<()> {
    let width = grammar.rules().map(|rule| grammar.name(rule).len()).max().unwrap_or(0).min(40);
    let row = |out: &mut dyn Write, rule: RuleId, value: &str| {
        write_text(out, format!("  {:width$}  {value}", grammar.name(rule)).as_bytes())
    };
    writeln!(out, "Start rule: {}", grammar.name(grammar.start()))?;
    grammar.ignored().iter().try_for_each(|line| writeln!(out, "Embedded {line}"))?;
    let missing: Vec<&str> = grammar.rules_not_generated().into_iter().map(|rule| grammar.name(rule)).collect();
    if !missing.is_empty() {
        writeln!(out, "Rules that are parsed, but cannot be generated: {}", missing.join(", "))?;
    }
    writeln!(out, "\nMinimal strings")?;
    for rule in grammar.rules() {
        row(out, rule, &grammar.minimal(rule).map_or("none".to_owned(), |text| format!("{text:?}")))?;
    }
    writeln!(out, "\nRules, and what can stand in for them")?;
    for rule in grammar.rules().filter(|&rule| !grammar.is_token(rule)) {
        let names: Vec<&str> = grammar
            .stand_ins(grammar.body(rule))
            .iter()
            .filter(|&&other| other != rule)
            .map(|&other| grammar.name(other))
            .collect();
        if !names.is_empty() {
            row(out, rule, &names.join(", "))?;
        }
    }
    Ok(())
}
