//! The grammar and language files that are built into ddset.
//!
//! This crate is a part of ddset. The interface that stays stable is that of the `ddset` crate.

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!($name))),*] };
}

/// The name and the text of each file.
pub const FILES: &[(&str, &str)] = files![
    "C.g4",
    "c.yaml",
    "Clojure.g4",
    "clojure.yaml",
    "Css.g4",
    "css.yaml",
    "expr.pest",
    "Html.g4",
    "html.yaml",
    "Java.g4",
    "java.yaml",
    "JavaScript.g4",
    "javascript.yaml",
    "Json.g4",
    "json.yaml",
    "Lua.g4",
    "lua.yaml",
    "Pdf.g4",
    "pdf.yaml",
    "python.yaml",
    "PythonLexer.g4",
    "PythonParser.g4",
    "Sql.g4",
    "sql.yaml",
    "Xml.g4",
    "xml.yaml"
];

/// The text of the file called `name`.
pub fn file(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}
