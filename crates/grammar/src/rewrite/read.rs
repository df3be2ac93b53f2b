//! Reads a rewrite. Each template is checked by parsing it with the shortest text in each hole.

use std::ops::Range;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{Element, Output, Rewrite};
use crate::limits::MAX_SELECTOR_BYTES;
use crate::names::OneOrMore;
use crate::rule_set::RuleId;
use crate::selector::Reader;
use crate::slip::Slip;
use crate::tree::Tree;

const LIST_MARK: &str = "...";

/// An entry of the key `rewrites` of a language file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RewriteSource {
    rule: String,
    #[serde(default, skip_serializing_if = "OneOrMore::is_empty")]
    at: OneOrMore,
    from: OneOrMore,
    to: OneOrMore,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    early: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    grows: bool,
}

/// What reading a template needs of its language.
pub(crate) trait Language {
    fn shortest(&self, rule: RuleId) -> Option<&str>;

    /// The tree of a piece of an input, or where and why it leaves the grammar.
    fn parse_piece(&self, rule: RuleId, text: &[u8]) -> Result<Tree, (usize, String)>;
}

/// A hole as it is written: `<rule>`, or with a name `<$rule1>`, and either with `...` for a list.
struct Hole<'a> {
    range: Range<usize>,
    rule: RuleId,
    name: Option<&'a str>,
    is_list: bool,
}

struct Template<'a> {
    source: &'a str,
    holes: Vec<Hole<'a>>,
    /// With the holes filled.
    tree: Tree,
    /// Where the holes are in that.
    fills: Vec<Range<usize>>,
}

impl RewriteSource {
    /// How many selectors and templates it has.
    pub(crate) fn size(&self) -> usize {
        self.at.len() + self.from.len() * self.to.len().max(1)
    }

    pub(crate) fn read(&self, reader: &Reader, language: &dyn Language) -> Result<Vec<Rewrite>, Slip> {
        let rule = reader.rule(&self.rule).map_err(|why| Slip::new(&self.rule, 0, why))?;
        if self.from.is_empty() || self.to.is_empty() {
            return Err(Slip::new(&self.rule, 0, "a rewrite needs a template in `from`, and one in `to`"));
        }
        let template = |source| Template::read(reader, language, rule, source);
        let results: Vec<Template> = self.to.iter().map(|source| template(source)).collect::<Result<_, _>>()?;
        let rewrite = |from: Template| {
            let names: IndexSet<&str> = from.holes.iter().filter_map(|hole| hole.name).collect();
            Ok(Rewrite {
                rule,
                at: reader.read(&self.at)?,
                from: from.elements(&names)?,
                to: results.iter().map(|result| result.outputs(&names)).collect::<Result<_, _>>()?,
                holes: names.len() + from.holes.len(),
                any_case: reader.any_case,
                is_early: self.early,
                grows: self.grows,
            })
        };
        self.from.iter().map(|source| rewrite(template(source)?)).collect()
    }
}

impl<'a> Template<'a> {
    fn read(reader: &Reader, language: &dyn Language, rule: RuleId, source: &'a str) -> Result<Self, Slip> {
        if source.len() > MAX_SELECTOR_BYTES {
            let why = format!("the template is longer than the limit of {MAX_SELECTOR_BYTES} bytes");
            return Err(Slip::new(source, 0, why));
        }
        let holes: Vec<Hole> =
            source.match_indices('<').filter_map(|(at, _)| hole_at(reader, source, at)).collect::<Result<_, _>>()?;
        let (mut text, mut fills, mut copied) = (String::new(), Vec::new(), 0);
        for hole in &holes {
            let endless = || Slip::new(source, hole.range.start, "this rule has no minimal string; give it one");
            text += &source[copied..hole.range.start];
            let start = text.len();
            text += language.shortest(hole.rule).ok_or_else(endless)?;
            fills.push(start..text.len());
            copied = hole.range.end;
        }
        text += &source[copied..];
        match language.parse_piece(rule, text.as_bytes()) {
            Ok(tree) => Ok(Self { source, holes, tree, fills }),
            Err((offset, why)) => {
                let last = holes.iter().zip(&fills).rfind(|(_, fill)| fill.start <= offset);
                let offset = last.map_or(offset, |(hole, fill)| match offset.checked_sub(fill.end) {
                    Some(after) => hole.range.end + after,
                    None => hole.range.start,
                });
                let name = &reader.rule_set[rule].name;
                Err(Slip::new(source, offset, format!("this is no `{name}`, if read as {text:?}: {why}")))
            }
        }
    }

    /// The words and the holes. A hole without a name has a number of its own, after those of `names`.
    fn elements(&self, names: &IndexSet<&str>) -> Result<Vec<Element>, Slip> {
        let (tree, mut elements, mut from) = (&self.tree, Vec::new(), 0);
        let words = |range: Range<usize>| {
            let leaves = if range.is_empty() { &[] } else { tree.leaves_in(range) };
            let texts = leaves.iter().map(|&leaf| tree.text_of(leaf).trim_ascii());
            texts.filter(|text| !text.is_empty()).map(|text| Element::Word(text.to_vec()))
        };
        let splits_a_word = |offset: usize| {
            tree.first_leaf_in(offset..offset).is_some_and(|leaf| !tree.text_of(leaf).trim_ascii().is_empty())
        };
        for (index, (hole, fill)) in self.holes.iter().zip(&self.fills).enumerate() {
            if splits_a_word(fill.start) || splits_a_word(fill.end) {
                return Err(Slip::new(self.source, hole.range.start, "a hole cannot be a part of a token"));
            }
            elements.extend(words(from..fill.start));
            let number = hole.name.and_then(|name| names.get_index_of(name)).unwrap_or(names.len() + index);
            elements.push(Element::Hole { rule: hole.rule, number, is_list: hole.is_list });
            from = fill.end;
        }
        elements.extend(words(from..tree.text().len()));
        Ok(elements)
    }

    fn outputs(&self, names: &IndexSet<&str>) -> Result<Vec<Output>, Slip> {
        let (mut outputs, mut from) = (Vec::new(), 0);
        let text = |text: &str| (!text.is_empty()).then(|| Output::Text(text.to_owned()));
        for hole in &self.holes {
            let why = "a hole in `to` needs a name, such as `<$expression1>`, which `from` has too";
            let number = hole.name.and_then(|name| names.get_index_of(name));
            outputs.extend(text(&self.source[from..hole.range.start]));
            outputs.push(Output::Hole(number.ok_or_else(|| Slip::new(self.source, hole.range.start, why))?));
            from = hole.range.end;
        }
        outputs.extend(text(&self.source[from..]));
        Ok(outputs)
    }
}

/// Without a `$`, what names no rule is text of the language, as in `List<T>`.
fn hole_at<'a>(reader: &Reader, source: &'a str, start: usize) -> Option<Result<Hole<'a>, Slip>> {
    let (inside, _) = source[start + 1..].split_once('>')?;
    let (is_list, name) = inside.strip_suffix(LIST_MARK).map_or((false, inside), |name| (true, name));
    let (is_named, name) = name.strip_prefix('$').map_or((false, name), |name| (true, name));
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return None;
    }
    let rule = match reader.rule_set.find(reader.part, name) {
        Some(rule) => Ok(rule),
        None if is_named => reader.rule(name.trim_end_matches(|c: char| c.is_ascii_digit())),
        None => return None,
    };
    let range = start..start + inside.len() + "<>".len();
    let hole = |rule| Hole { range, rule, name: is_named.then_some(name), is_list };
    Some(rule.map(hole).map_err(|why| Slip::new(source, start, why)))
}
