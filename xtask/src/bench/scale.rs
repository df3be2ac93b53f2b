//! `cargo xtask bench-scale`: large generated inputs, in which one word matters.

use std::fs;

use anyhow::Result;

use super::binary::Binary;
use super::script::CountedTest;
use super::{places, size_of_file, table, usage};

const NEEDLE: &str = "needle";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The sizes of the inputs
    #[arg(long, value_name = "N", num_args = 1.., default_values_t = [1, 10])]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    megabytes: Vec<u16>,
    /// As for `ddset reduce`
    #[arg(long, value_name = "NAME", default_value = "auto")]
    algorithm: String,
    #[command(flatten)]
    binary: Binary,
}

/// A file that is one long list of items.
struct Haystack {
    extension: &'static str,
    opening: &'static str,
    separator: &'static str,
    closing: &'static str,
    /// The item of some number, with a word deep inside.
    item: fn(usize, &str) -> String,
}

const HAYSTACKS: [Haystack; 2] = [
    Haystack { extension: "json", opening: "[\n", separator: ",\n", closing: "\n]\n", item: json_record },
    Haystack { extension: "c", opening: "int report(int);\n", separator: "\n", closing: "", item: c_function },
];

fn json_record(number: usize, word: &str) -> String {
    format!(
        r#"  {{"id": {number}, "open": true, "owner": {{"name": "user {number}", "tags": ["{word}", null, 2.5]}}}}"#
    )
}

fn c_function(number: usize, word: &str) -> String {
    format!(
        "int sum_{number}(const int *values, int count) {{
    int total = {number};
    for (int i = 0; i < count; i++) {{
        if (values[i] % 3 == 1) {{
            int {word} = values[i] * 2;
            total += report(total - i);
        }}
    }}
    return total;
}}
"
    )
}

impl Haystack {
    fn text(&self, bytes: usize) -> String {
        // Five digits are typical of an item's number.
        let count = bytes / ((self.item)(10_000, "straw").len() + self.separator.len());
        // Off the middle, where halving would meet it at a border.
        let word = |number| if number == count * 5 / 7 { NEEDLE } else { "straw" };
        let items: Vec<String> = (0..count).map(|number| (self.item)(number, word(number))).collect();
        [self.opening, &items.join(self.separator), self.closing].concat()
    }
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let ddset = args.binary.path()?;
    table::header(&["Input", "Result, bytes", "Test runs", "Time", "ddset's CPU time", "Peak memory"])?;
    for haystack in &HAYSTACKS {
        for &megabytes in &args.megabytes {
            let scratch = places::scratch()?;
            let (input, output) = (format!("input.{}", haystack.extension), scratch.path().join("reduced"));
            fs::write(scratch.path().join(&input), haystack.text(usize::from(megabytes) * 1_000_000))?;
            let test = CountedTest::new(scratch.path(), &format!("exec grep -q {NEEDLE} \"$1\""))?;
            let mut command = super::binary::counting(&ddset);
            command.current_dir(&scratch).args(["reduce", &input, "--strict", "--jobs", "1"]);
            command.args(["--algorithm", &args.algorithm]).arg("--test").arg(&test.path).arg("--output").arg(&output);
            let used = usage::measure(&mut command)?;
            table::row(&[
                format!("{megabytes} MB of {}", haystack.extension.to_uppercase()),
                size_of_file(&output)?.to_string(),
                test.runs().to_string(),
                format!("{:.1} s", used.elapsed.as_secs_f64()),
                format!("{:.1} s", used.cpu.as_secs_f64()),
                format!("{} MiB", used.peak_kib / 1024),
            ])?;
        }
    }
    Ok(())
}
