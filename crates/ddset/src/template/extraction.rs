//! Makes a template of a node.

use ddset_grammar::NodeId;

use super::{Element, Template};
use crate::syntax::Syntax;
use crate::syntax::lists::{Opening, openings};
use crate::syntax::parsed::Parsed;
use crate::syntax::writing::{dedented, margin};

/// A node with some parts replaced by elements. The rest are its own words.
pub(crate) struct Skeleton {
    pub(crate) parts: Vec<(NodeId, Element)>,
    /// Where its own lists have room.
    pub(crate) openings: Vec<Opening>,
}

/// A gap, after so many words of the text.
pub(crate) type Gap = (usize, Element);

/// A hole for a node whose rule has more than one text.
pub(crate) fn hole_for(syntax: &Syntax, parsed: &Parsed, node: NodeId) -> Option<Element> {
    let rule = parsed.tree.rule(node).filter(|&rule| syntax.grammar.constant(rule).is_none())?;
    Some(Element::hole(syntax.canonical(rule)))
}

impl Skeleton {
    /// `part` gives the element for a node with words, unless that is to be spelt out.
    pub(crate) fn new(
        syntax: &Syntax,
        parsed: &Parsed,
        top: NodeId,
        mut part: impl FnMut(NodeId) -> Option<Element>,
    ) -> Self {
        let mut skeleton = Self { parts: Vec::new(), openings: Vec::new() };
        parsed.tree.walk(top, |node| {
            let words = parsed.words_of(node);
            let element = if words.is_empty() { None } else { part(node) };
            let word = || {
                (parsed.tree.size(node) == 1 && !words.is_empty())
                    .then(|| Element::Text(parsed.word(words.start).to_vec()))
            };
            match element.or_else(word) {
                Some(element) => skeleton.parts.push((node, element)),
                None => {
                    skeleton.openings.extend(openings(syntax, parsed, node));
                    return true;
                }
            }
            false
        });
        skeleton
    }

    /// The construct `top` with `element` for `kept`, and holes for all that is not on the way there.
    pub(crate) fn around(syntax: &Syntax, parsed: &Parsed, top: NodeId, kept: NodeId, element: &Element) -> Self {
        Self::new(syntax, parsed, top, |node| match node {
            _ if node == kept => Some(element.clone()),
            _ if parsed.tree.contains(node, kept) => None,
            _ => hole_for(syntax, parsed, node),
        })
    }

    /// The construct that a node is, with holes for its parts. Where the node is no more than a match of a rule for
    /// which `is_opened` does not hold, it is a hole of that rule.
    pub(crate) fn of_form(syntax: &Syntax, parsed: &Parsed, top: NodeId, is_opened: impl Fn(NodeId) -> bool) -> Self {
        Self::new(syntax, parsed, top, |node| {
            let is_whole = parsed.words_of(node) == parsed.words_of(top);
            let is_token = parsed.tree.rule(node).is_some_and(|rule| syntax.grammar.is_token(rule));
            hole_for(syntax, parsed, node).filter(|_| !is_whole || is_token || !is_opened(node))
        })
    }

    /// Whether an optional part is at an end. A gap for any item there would also take those of the list around.
    pub(crate) fn needs_label(&self, parsed: &Parsed, opening: &Opening) -> bool {
        let ends = self.parts.first().zip(self.parts.last());
        let ends = ends.map(|((first, _), (last, _))| [parsed.words_of(*first).start, parsed.words_of(*last).end]);
        !opening.is_repeated && ends.is_some_and(|ends| ends.contains(&opening.position))
    }

    /// The template with a gap wherever there is room.
    pub(crate) fn open_template(&self, syntax: &Syntax, parsed: &Parsed) -> Template {
        let label = |opening: &Opening| self.needs_label(parsed, opening).then(|| opening.label(syntax, parsed));
        let gaps: Vec<Gap> =
            self.openings.iter().map(|opening| (opening.position, Element::Gap(label(opening)))).collect();
        self.template(parsed, &gaps)
    }

    pub(crate) fn template(&self, parsed: &Parsed, gaps: &[Gap]) -> Template {
        let (text, mut template) = (parsed.text(), Template::new());
        let gaps_at = |position: usize, template: &mut Template| {
            let start = template.len();
            for (_, gap) in gaps.iter().filter(|(at, _)| *at == position) {
                let has_any = || gaps.contains(&(position, Element::Gap(None)));
                if !template[start..].contains(gap) && (*gap == Element::Gap(None) || !has_any()) {
                    template.push(gap.clone());
                }
            }
        };
        let (mut end, mut indentation) = (None, &b""[..]);
        for (node, element) in &self.parts {
            let words = parsed.words_of(*node);
            let start = parsed.bytes_of(words.clone()).start;
            let between = end.map(|end| dedented(&text[parsed.bytes_of(end..end).start..start], indentation));
            let between = between.filter(|between| !between.is_empty()).map(Element::Text);
            if end.is_none() {
                indentation = margin(&text[..start]);
            }
            template.extend(between);
            gaps_at(words.start, &mut template);
            template.push(element.clone());
            end = Some(words.end);
        }
        gaps_at(end.unwrap_or(0), &mut template);
        template
    }
}
