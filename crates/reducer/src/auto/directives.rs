//! Reads the lines of C's preprocessor, which a grammar skips like comments.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

/// A line that starts with `#`, and those that backslashes add to it.
static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m-u)^[ \t]*(#[ \t]*([a-z]+)((?:\\\r?\n|[^\r\n])*))").unwrap());
static HEAD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)^[ \t]+(\w+)(?:\(([^)]*)\))?").unwrap());
/// Literals and comments come first, so that nothing inside them is taken for a word or a bracket.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|//.*|(?s:/\*.*?\*/)|\w+|##|\S"#).unwrap()
});

/// The name that stands for the arguments after the named ones.
const REST: &[u8] = b"__VA_ARGS__";

pub(super) struct Macro<'t> {
    pub(super) range: Range<usize>,
    pub(super) name: &'t [u8],
    /// Without the brackets. A macro without brackets takes no arguments.
    pub(super) parameters: Option<Range<usize>>,
    pub(super) body: Range<usize>,
}

pub(super) struct Use {
    pub(super) range: Range<usize>,
    pub(super) arguments: Vec<Range<usize>>,
}

/// An `#if` and each `#elif`, `#else` and `#endif` that belongs to it.
pub(super) type Conditional = Vec<Range<usize>>;

pub(super) fn macros(text: &[u8]) -> Vec<Macro<'_>> {
    let mut found = Vec::new();
    for groups in DIRECTIVE.captures_iter(text).filter(|groups| &groups[2] == b"define") {
        let (Some(whole), Some(rest)) = (groups.get(1), groups.get(3)) else { continue };
        let Some(head) = HEAD.captures(rest.as_bytes()) else { continue };
        let placed = |group: usize| head.get(group).map(|part| rest.start() + part.start()..rest.start() + part.end());
        let body = rest.start() + head.get_match().end()..rest.end();
        found.extend(placed(1).map(|name| Macro {
            range: whole.range(),
            name: &text[name],
            parameters: placed(2),
            body,
        }));
    }
    found
}

pub(super) fn conditionals(text: &[u8]) -> Vec<Conditional> {
    let (mut found, mut open): (Vec<Conditional>, Vec<Conditional>) = (Vec::new(), Vec::new());
    for groups in DIRECTIVE.captures_iter(text) {
        let (Some(line), word) = (groups.get(1), &groups[2]) else { continue };
        if word.starts_with(b"if") {
            open.push(Vec::new());
        }
        let belongs = word.starts_with(b"if") || word.starts_with(b"el") || word == b"endif";
        if let Some(innermost) = open.last_mut().filter(|_| belongs) {
            innermost.push(line.range());
        }
        if word == b"endif" {
            found.extend(open.pop());
        }
    }
    found
}

/// The tokens of a stretch of the text.
pub(super) fn tokens(text: &[u8], within: Range<usize>) -> Vec<Range<usize>> {
    let start = within.start;
    TOKEN.find_iter(&text[within]).map(|token| start + token.start()..start + token.end()).collect()
}

/// The same bytes with spaces for each backslash at the end of a line, and for that end.
pub(super) fn on_one_line(body: &[u8]) -> Vec<u8> {
    body.replace("\\\r\n", "   ").replace("\\\n", "  ")
}

impl Macro<'_> {
    /// Each parameter with the blanks around it.
    pub(super) fn parameters(&self, text: &[u8]) -> Vec<Range<usize>> {
        let Some(all) = self.parameters.clone().filter(|all| !text[all.clone()].trim().is_empty()) else {
            return Vec::new();
        };
        let commas = text[all.clone()].find_iter(",").map(|comma| all.start + comma);
        let mut start = all.start;
        commas.chain([all.end]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
    }

    /// The use that starts with the first of `tokens`, which is its name.
    pub(super) fn use_at(&self, text: &[u8], tokens: &[Range<usize>]) -> Option<Use> {
        let name = tokens.first().filter(|name| !self.range.contains(&name.start))?;
        if self.parameters.is_none() {
            return Some(Use { range: name.clone(), arguments: Vec::new() });
        }
        let mut start = tokens.get(1).filter(|&open| &text[open.clone()] == b"(")?.end;
        let (mut depth, mut arguments) = (0, Vec::new());
        for token in &tokens[2..] {
            match &text[token.clone()] {
                b"(" => depth += 1,
                b")" if depth > 0 => depth -= 1,
                b"," if depth == 0 => arguments.push(std::mem::replace(&mut start, token.end)..token.start),
                b")" => {
                    arguments.push(start..token.start);
                    return Some(Use { range: name.start..token.end, arguments });
                }
                _ => {}
            }
        }
        None
    }

    /// What a use stands for. Other macros in that stay as they are.
    pub(super) fn expanded(&self, text: &[u8], used: &Use) -> Vec<u8> {
        let parameters: Vec<&[u8]> = self.parameters(text).into_iter().map(|name| text[name].trim()).collect();
        let argument = |word: &[u8]| {
            let index = parameters.iter().position(|&name| name == if word == REST { b"..." } else { word })?;
            let Some(first) = used.arguments.get(index) else { return Some(&text[..0]) };
            let last = if word == REST { used.arguments.last()? } else { first };
            Some(text[first.start..last.end].trim())
        };
        let body = on_one_line(&text[self.body.clone()]);
        let (mut result, mut copied, mut last): (Vec<u8>, usize, &[u8]) = (Vec::new(), 0, b"");
        for token in tokens(&body, 0..body.len()).into_iter().filter(|token| !body[token.clone()].starts_with(b"//")) {
            let word = &body[token.clone()];
            if token.start > copied && !result.is_empty() && word != b"##" && last != b"##" {
                result.push(b' ');
            }
            match argument(word) {
                Some(value) if last == b"#" => {
                    result.truncate(result.rfind_byte(b'#').unwrap_or(0));
                    result.extend([b"\"", &value.replace("\\", "\\\\").replace("\"", "\\\"")[..], b"\""].concat());
                }
                Some(value) => result.extend(value),
                None if word == b"##" => {}
                None => result.extend(word),
            }
            (copied, last) = (token.end, word);
        }
        result
    }
}
