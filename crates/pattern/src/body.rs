//! A pattern of today's format: its text, the family that this says, and examples from which instances are bred.

use std::sync::{Arc, OnceLock};

use rand_chacha::ChaCha8Rng;

use crate::breeding::Daring;
use crate::seeds::{is_plausible, sow};
use crate::stock::{Example, Feature, Maker, Stock};
use crate::syntax::Syntax;
use crate::template::printing::{Printed, Printer};
use crate::template::reading::{self, Reading, Slip};
use crate::template::{Clause, Element, Family, Limit, SetId};

/// The shortest texts that have stood in a hole are the likeliest to give a minimal instance.
const SHORTEST_TEXTS: usize = 4;

/// A longer text would not be read by anyone, and is slow to check.
const MAX_CONCRETE_BYTES: usize = 10_000;

pub struct Body {
    pub syntax: Arc<Syntax>,
    pub text: String,
    pub family: Family,
    /// Inputs that were seen to fail. Those that the family does not match are kept, in case the text is edited.
    pub examples: Vec<Vec<u8>>,
    pub daring: Daring,
    stock: OnceLock<Stock>,
}

impl Body {
    fn empty(syntax: Arc<Syntax>) -> Self {
        let (text, family, examples, daring, stock) = Default::default();
        Self { syntax, text, family, examples, daring, stock }
    }

    /// A body that matches only this text, or nothing if that is long.
    pub fn concrete(syntax: Arc<Syntax>, text: &[u8]) -> Self {
        let mut body = Self::empty(syntax);
        if (1..=MAX_CONCRETE_BYTES).contains(&text.trim_ascii().len()) {
            let set = body.family.add_set(vec![vec![Element::Text(text.trim_ascii().to_vec())]]);
            let whole = body.family.fragment(set, None);
            body.family.clauses.push(Clause { fragments: vec![whole], conditions: Vec::new() });
            body.text = Printer::new(&body.syntax, &body.family).family().text;
            body.examples.push(text.to_vec());
        }
        body
    }

    pub fn read(syntax: Arc<Syntax>, text: &str, examples: Vec<Vec<u8>>) -> Result<Self, Slip> {
        let Reading { family, origins } = reading::read(&syntax, text)?;
        let body = Self { text: text.trim_end().to_owned(), family, examples, ..Self::empty(syntax) };
        let family = &body.family;
        let needed = family.reached(family.fragments().map(|fragment| fragment.set));
        let places = family.reached(family.fragments().flat_map(|fragment| fragment.places()).map(|(_, set)| set));
        let exceptions = &places - &needed;
        for (set, member, offset) in origins.into_iter().filter(|(set, ..)| !exceptions.contains(set)) {
            let is_seen = || body.stock().features.contains_key(&Feature::Member(set, member));
            if !is_plausible(&body.syntax, family, set, member) && !is_seen() {
                return Err((offset, "the language has no text like this".to_owned()));
            }
        }
        Ok(body)
    }

    /// The same with only those examples that it matches: one for each member and place, and others up to `most` bytes.
    pub fn with_fewer_examples(self, most: usize) -> Self {
        let stock = self.maker().stock(self.examples.iter().map(|text| self.syntax.parse(text)));
        let (mut examples, mut bytes) = (indexmap::IndexSet::new(), 0);
        // With many members, each in a long text, the file would be their product.
        let covering = stock.covering().map(|example| (example, 4 * most));
        for (example, most) in covering.chain(stock.examples.iter().map(|example| (example, most))) {
            if bytes < most && examples.insert(example.text().to_vec()) {
                bytes += example.text().len();
            }
        }
        Self { examples: examples.into_iter().collect(), stock: OnceLock::new(), ..self }
    }

    pub fn maker(&self) -> Maker<'_> {
        Maker { syntax: &self.syntax, family: &self.family }
    }

    pub fn stock(&self) -> &Stock {
        self.stock.get_or_init(|| {
            let mut stock = self.maker().stock(self.examples.iter().map(|text| self.syntax.parse(text)));
            sow(&self.syntax, &self.family, &mut stock);
            stock
        })
    }

    /// Whether no example has a member, and the reason is not that an earlier member matches its texts too.
    pub fn lacks_instance(&self, set: SetId, member: usize) -> bool {
        let is_excepted =
            |element: &Element| matches!(element, Element::Hole(hole) if hole.limit == Limit::Except(set));
        let stock = self.stock();
        !stock.features.contains_key(&Feature::Member(set, member))
            && !stock.hidden.contains(&(set, member))
            && !self.family.sets.iter().flatten().flatten().any(is_excepted)
    }

    /// An example for each text that has stood in a hole with few texts.
    pub fn choices(&self) -> Vec<&Example> {
        let (stock, mut choices) = (self.stock(), Vec::new());
        for (feature, examples) in &stock.features {
            if let Feature::Form(site, _) = feature
                && matches!(self.family.element(*site), Element::Hole(hole) if hole.is_choice(&self.syntax))
            {
                choices.push(&stock.examples[examples[0]]);
            }
        }
        choices
    }

    /// Why no instance can be made, if none can: the first line of the text with which that is so.
    pub fn obstacle(&self) -> Option<String> {
        if !self.stock().examples.is_empty() {
            return None;
        }
        let (lines, mut last) = (self.text.lines().collect::<Vec<_>>(), "");
        let sets = lines.iter().position(|line| line.starts_with("where ")).unwrap_or(lines.len());
        for count in 1..=sets {
            let shorter =
                Self::read(self.syntax.clone(), &[&lines[..count], &lines[sets..]].concat().join("\n"), Vec::new());
            last = lines[count - 1];
            if shorter.is_ok_and(|shorter| shorter.stock().examples.is_empty()) {
                break;
            }
        }
        Some(format!("no input was found that fits this part of the pattern: `{}`", last.trim()))
    }

    /// Where the notation is, unless the text was laid out by hand.
    pub fn printed(&self) -> Printed {
        let printed = Printer::new(&self.syntax, &self.family).family();
        if printed.text == self.text { printed } else { Printed { text: self.text.clone(), holes: Vec::new() } }
    }

    /// The more `pressing` it is to get an instance that is new, the more is risked.
    pub fn instance(&self, pressing: usize, rng: &mut ChaCha8Rng) -> Option<Vec<u8>> {
        Some(self.maker().breed(self.stock(), &self.daring, pressing, rng)?.text().to_vec())
    }

    /// The shortest example, with the shortest text in each hole that is known to work or has no reason not to.
    pub fn minimal_instance(&self) -> Option<Vec<u8>> {
        let (maker, stock) = (self.maker(), self.stock());
        let (base, mut best): (_, Option<Example>) =
            (stock.examples.iter().min_by_key(|example| example.text().trim_ascii().len())?, None);
        for index in 0..base.spots(&self.family).len() {
            let example = best.as_ref().unwrap_or(base);
            let Some(spot) = example.spots(&self.family).into_iter().nth(index) else { break };
            let Some(hole) = maker.hole(&spot) else { continue };
            let is_free =
                hole.limit.takes_any_text() && maker.kind(&spot).is_some_and(|kind| !self.daring.contains_key(kind));
            let minimal = hole.rule.filter(|_| is_free).and_then(|rule| self.syntax.grammar.minimal(rule));
            let mut texts: Vec<&[u8]> =
                minimal.map(str::as_bytes).into_iter().chain(stock.texts(spot.part).map(Vec::as_slice)).collect();
            texts.sort_by_key(|text| text.len());
            let own = spot.node.map(|node| example.parsed.lifted(node)).unwrap_or_default();
            let mut shorter =
                texts.into_iter().take_while(|text| text.len() <= own.len() && *text != own).take(SHORTEST_TEXTS);
            best = shorter.find_map(|text| Some(maker.with_text(example, &spot, text)?.0)).or(best.take());
        }
        Some(best.as_ref().unwrap_or(base).text().to_vec())
    }
}
