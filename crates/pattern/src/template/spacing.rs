//! Puts spaces into a template where people would, in a language that skips them.

use super::{Element, Family, Template};
use crate::syntax::Syntax;

fn is_one_of(element: &Element, marks: &[u8]) -> bool {
    matches!(element, Element::Text(text) if text.len() == 1 && marks.contains(&text[0]))
}

fn is_word(element: &Element) -> bool {
    !matches!(element, Element::Text(text) if !text.iter().all(u8::is_ascii_alphanumeric))
}

fn is_infix(family: &Family, template: &Template, index: usize) -> bool {
    let (Some(before), Some(after)) = (index.checked_sub(1).map(|last| &template[last]), template.get(index + 1))
    else {
        return false;
    };
    let is_sign = match &template[index] {
        Element::Text(text) if text == b":" => template[..index].iter().any(|earlier| is_one_of(earlier, b"?")),
        Element::Text(text) => text.iter().all(|byte| b"+-*/%<>=!&|^?".contains(byte)),
        Element::Set(set) => family.is_plain(*set),
        _ => false,
    };
    let is_operand =
        |element: &Element, brackets: &[u8]| !matches!(element, Element::Text(_)) || is_one_of(element, brackets);
    is_sign && is_operand(before, b")]") && is_operand(after, b"([{")
}

/// Spaces go around gaps and binary operators, between words, and after separators. A gap is not repeated.
fn spaced(family: &Family, template: &Template) -> Template {
    let (mut spaced, space) = (Template::new(), Element::Text(b" ".to_vec()));
    for (index, element) in template.iter().enumerate() {
        let is_gap = matches!(element, Element::Gap(_));
        if is_gap && spaced.iter().rfind(|last| !last.is_layout()) == Some(element) {
            spaced.pop_if(|last| *last == space);
            continue;
        }
        if let Some(last) = spaced.last().filter(|last| !last.is_layout() && !element.is_layout()) {
            let is_apart = is_gap
                || matches!(last, Element::Gap(_))
                || (is_word(last) || is_one_of(last, b")}")) && (is_word(element) || is_one_of(element, b"{"))
                || is_infix(family, template, index)
                || is_infix(family, template, index - 1)
                || is_one_of(last, b",;:");
            if is_apart && !is_one_of(last, b"([") && !is_one_of(element, b")];") {
                spaced.push(space.clone());
            }
        }
        spaced.push(element.clone());
    }
    spaced
}

impl Family {
    pub fn space_out(&mut self, syntax: &Syntax) {
        for set in (0..self.sets.len()).filter(|_| syntax.skips_spaces) {
            self.sets[set] = self.sets[set].iter().map(|member| spaced(self, member)).collect();
        }
    }
}
