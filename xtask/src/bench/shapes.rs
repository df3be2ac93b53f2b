//! `cargo xtask bench-shapes`: ddset's own cost on inputs that stay large, each at two sizes.

use std::fs;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::binary::Binary;
use super::script::CountedTest;
use super::{places, table, usage};

const NEEDED: &str = "KEEP";
const NEEDLESS: &str = "junk";
/// With so many needed words, no large part can go.
const NEEDED_SHARE: f64 = 0.1;
const SIZE_FACTOR: usize = 10;
/// With a folder of a megabyte, that makes three thousand files.
const ITEMS_PER_FILE: usize = 4;
const FILES_PER_FOLDER: usize = 50;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shapes to measure [default: all]
    shapes: Vec<Shape>,
    /// The larger size
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u32).range(1000..))]
    bytes: u32,
    /// After how many test runs each job is stopped
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_tests: u32,
    #[command(flatten)]
    binary: Binary,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Shape {
    List,
    Functions,
    Names,
    Nest,
    Token,
    Holes,
    Folder,
}

fn function(number: usize, word: &str) -> String {
    format!("int f{number}(int a) {{\n    int {word} = a * {number};\n    if (a > 3) a--;\n    return a + 1;\n}}\n")
}

impl Shape {
    /// The part of some number, with a word in it.
    fn item(self, number: usize, word: &str) -> String {
        match self {
            Self::List | Self::Holes => format!("int {word}{number} = {number};\n"),
            Self::Functions | Self::Folder => function(number, word),
            Self::Names => format!("int v{number} = v{} + v{} + {word};\n", number / 2, number.saturating_sub(1)),
            Self::Nest => format!("{{\"{word}\": [{number}, "),
            Self::Token => format!("{word} {number} "),
        }
    }

    /// Writes about `bytes` into `folder`. Returns the input's name, and the number of its needed words.
    fn write(self, folder: &Path, bytes: usize) -> Result<(&'static str, usize)> {
        let (mut random, mut items, mut size) = (ChaCha8Rng::seed_from_u64(0), Vec::new(), 0);
        while size < bytes {
            let item = self.item(items.len(), if random.random_bool(NEEDED_SHARE) { NEEDED } else { NEEDLESS });
            size += item.len();
            items.push(item);
        }
        let all = items.concat();
        let needed = all.matches(NEEDED).count();
        let (name, text) = match self {
            Self::Nest => ("input.json", format!("{all}0{}\n", "]}".repeat(items.len()))),
            Self::Token => ("input.json", format!("[\"{all}\"]\n")),
            Self::Folder => return write_files(&folder.join("input"), &items).map(|()| ("input", needed)),
            _ => ("input.c", all),
        };
        fs::write(folder.join(name), text)?;
        Ok((name, needed))
    }

    fn command(self) -> &'static [&'static str] {
        if matches!(self, Self::Holes) { &["abstract", "--no-reduce"] } else { &["reduce"] }
    }
}

fn write_files(root: &Path, items: &[String]) -> Result<()> {
    for (number, part) in items.chunks(ITEMS_PER_FILE).enumerate() {
        let folder = root.join(format!("part{}", number / FILES_PER_FOLDER));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("file{number}.c")), part.concat())?;
    }
    Ok(())
}

/// The milliseconds of CPU time for each run, and the MiB of memory.
fn cost(ddset: &Path, shape: Shape, bytes: usize, max_tests: u32) -> Result<[f64; 2]> {
    let scratch = places::scratch()?;
    let (input, needed) = shape.write(scratch.path(), bytes)?;
    let test = CountedTest::new(scratch.path(), &format!("[ \"$(grep -rho {NEEDED} \"$1\" | wc -l)\" = {needed} ]"))?;
    let mut command = super::binary::counting(ddset);
    command.current_dir(&scratch).args(shape.command()).args([input, "--jobs", "1", "--test"]).arg(&test.path);
    let used = usage::measure(command.args(["--max-tests", &max_tests.to_string()]))?;
    Ok([used.cpu.as_secs_f64() * 1e3 / test.runs() as f64, used.peak_kib as f64 / 1024.0])
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (ddset, large) = (args.binary.path()?, args.bytes as usize);
    let sizes = [large / SIZE_FACTOR, large];
    let [small_title, large_title] = sizes.map(|bytes| format!("{} KB", bytes / 1000));
    table::header(&["Shape", &small_title, &large_title, "Growth of time", "Growth of memory"])?;
    for &shape in if args.shapes.is_empty() { Shape::value_variants() } else { &args.shapes } {
        let [small, large] = sizes.map(|bytes| cost(&ddset, shape, bytes, args.max_tests));
        let (small, large) = (small?, large?);
        let cell = |[time, memory]: [f64; 2]| format!("{time:.1} ms / {memory:.0} MiB");
        let growth = |index: usize| format!("{:.1}", large[index] / small[index]);
        table::row(&[format!("{shape:?}"), cell(small), cell(large), growth(0), growth(1)])?;
    }
    table::note("ddset's own CPU time for each test run / its peak memory.")
}
