//! Finds the line that names a crash, in a form that stays the same while the input shrinks.

use std::sync::LazyLock;

use regex::{Captures, Regex, RegexBuilder};

struct Rule {
    regex: Regex,
}

fn compile(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern).multi_line(true).size_limit(64 << 20).build().ok()
}

fn table() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("signatures.txt").lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '))
}

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    // The Unicode classes would take long to compile.
    let ascii = |pattern: &str| pattern.replace(r"\w", "[0-9A-Za-z_]").replace(r"\b", r"(?-u:\b)");
    let rule = |(_, pattern)| Some(Rule { regex: compile(&ascii(pattern))? });
    table().filter_map(rule).collect()
});

/// For a program that just exits with an error, which must not turn into another one.
static ERROR_LINE: LazyLock<Option<Rule>> = LazyLock::new(|| {
    let regex = compile(r"(?i)^([^\n]*?(?-u:\b)(?:error|fatal|failed|failure|panic|bug|crash(?:ed)?)(?-u:\b)[^\n]*)")?;
    Some(Rule { regex })
});

static COLOURS: LazyLock<Option<Regex>> = LazyLock::new(|| compile(r"\x1b\[[0-9;]*[A-Za-z]|\r"));

/// Quoted texts, paths and file names with their positions, addresses, and numbers.
static MOVING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    compile(
        r#"\B'[^'\n]*'|"[^"\n]*"|‘[^’\n]*’|[^\s(\[]*/[^\s)\],]*|\S+\.[a-zA-Z]+(?::\d+)+|(?:0x|@)[0-9a-fA-F]+|-?\b\d+(?:[.:]\d+)*"#,
    )
});

fn replace(regex: &Option<Regex>, text: &str, with: &str) -> String {
    regex.as_ref().map_or_else(|| text.to_owned(), |regex| regex.replace_all(text, with).into_owned())
}

impl Rule {
    fn line(&self, found: &Captures) -> String {
        let groups = self.regex.capture_names().zip(found.iter()).skip(1);
        let parts = groups.filter_map(|(name, text)| match name {
            Some(_) => Some(text?.as_str().to_owned()),
            None => Some(replace(&MOVING, text?.as_str(), "_")),
        });
        parts.collect::<Vec<_>>().join(" ").split_whitespace().collect::<Vec<_>>().join(" ").replace(" :", ":")
    }

    fn lines<'a>(&'a self, output: &'a str) -> impl Iterator<Item = String> + 'a {
        self.regex.captures_iter(output).map(|found| self.line(&found))
    }
}

fn plain(output: &[u8]) -> String {
    replace(&COLOURS, &String::from_utf8_lossy(output), "")
}

pub(crate) fn is_in(output: &[u8], line: &str) -> bool {
    let output = plain(output);
    RULES.iter().chain(ERROR_LINE.as_ref()).any(|rule| rule.lines(&output).any(|found| found == line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_table_compiles() {
        assert_eq!(RULES.len(), table().count());
        assert!(ERROR_LINE.is_some() && COLOURS.is_some() && MOVING.is_some());
    }

    /// In each crash, `#` is a number or a folder that moves, and `%` is what tells two bugs apart.
    #[test]
    fn a_signature_survives_moves_and_tells_bugs_apart() {
        for (crash, expected) in [
            (
                "thread 'main' (#) panicked at /b#/src/eval.rs:#:#:\nno % for slot #\n",
                "panicked at eval.rs no type for slot _",
            ),
            ("thread 'main' panicked at 'no %', /b#/eval.rs:#:#\n", "panicked at no type eval.rs"),
            (
                "Exception in thread \"main\" java.lang.RuntimeException: oops\n\tat a.Main.main(Main.java:#)\n\
                 Caused by: java.lang.IllegalStateException: node@#f\n\tat java.base/java.util.Objects.check(O.java:#)\n\
                 \tat a.Pass.%(Pass.java:#)\n",
                "java.lang.IllegalStateException: node_ at a.Pass.type",
            ),
            (
                "Traceback (most recent call last):\n  File \"/b#/x.py\", line #, in <module>\n    f()\n  \
                 File \"/b#/x.py\", line #, in %\n    d[k]\n    ~^^^\nKeyError: 'k#'\n",
                "in type KeyError: _",
            ),
            ("cc: /b#/fold.c:#: fold: Assertion `% > 0' failed.\n", "Assertion `type > 0' failed"),
            (
                "/b#/in.c:#:#: \x1b[1minternal compiler error: in %, at expr.cc:#\n",
                "internal compiler error in type, at _",
            ),
            (
                "==#==ERROR: AddressSanitizer: heap-use-after-free on address 0x#f\n\
                 SUMMARY: AddressSanitizer: heap-use-after-free /b#/x.c:# in %\n",
                "AddressSanitizer heap-use-after-free in type",
            ),
            ("/b#/in.sql:#: Error: bad % near 'x#'\n", "_ Error: bad type near _"),
        ] {
            let output = |moving: &str, bug: &str| crash.replace('#', moving).replace('%', bug).into_bytes();
            assert!(is_in(&output("3456", "type"), expected), "{crash}");
            assert!(!is_in(&output("12", "size"), expected), "{crash}");
        }
    }
}
