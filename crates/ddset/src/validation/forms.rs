//! The forms of a pattern, which are its clauses and the members of its sets, and how the instances of each have fared.

use ddset_grammar::Encoding;
use ddset_io::text::counted;
use ddset_oracle::Verdict;
use indexmap::IndexMap;

use crate::pattern::Pattern;
use ddset_pattern::body::Body;
use ddset_pattern::template::printing::Printer;
use ddset_pattern::template::{Element, SetId};

/// So many forms are named. The others are counted.
const NAMED_FORMS: usize = 3;
/// The middle of a longer form, such as a set of operators, is left out.
const MAX_FORM_WORDS: usize = 8;

/// A set, and the index of a member. Each fragment of a clause is a set too.
pub(super) type Form = (SetId, usize);

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) passing: usize,
    pub(super) failing: usize,
    pub(super) invalid: usize,
}

#[derive(Clone, Default)]
pub(super) struct Forms(pub(super) IndexMap<Form, Tally>);

/// The forms that the pattern's match in an input is made of.
pub(super) fn forms_in(pattern: &Pattern, input: &[u8]) -> Vec<Form> {
    let Body { family, syntax, .. } = &*pattern.body;
    let found = family.find(syntax, &syntax.parse(&Encoding::decode(input).1));
    found.map(|found| found.members).unwrap_or_default()
}

impl Forms {
    /// Each clause, and each member that an input can be matched by. One that another member hides adds nothing.
    pub(super) fn of(pattern: &Pattern) -> Self {
        let mut forms = IndexMap::new();
        let body = &pattern.body;
        for example in &body.stock().examples {
            forms.extend(example.found.members.iter().map(|&form| (form, Tally::default())));
        }
        for set in body.family.reached(body.family.fragments().map(|fragment| fragment.set)) {
            for member in 0..body.family.sets[set].len() {
                if body.lacks_instance(set, member) {
                    forms.insert((set, member), Tally::default());
                }
            }
        }
        Self(forms)
    }

    pub(super) fn add(&mut self, pattern: &Pattern, input: &[u8], verdict: Verdict) {
        for form in forms_in(pattern, input) {
            let Some(tally) = self.0.get_mut(&form) else { continue };
            tally.passing += usize::from(verdict == Verdict::Pass);
            tally.failing += usize::from(verdict == Verdict::Fail);
            tally.invalid += usize::from(verdict == Verdict::Invalid);
        }
    }

    pub(super) fn those(&self, is_wanted: impl Fn(&Tally) -> bool) -> Vec<Form> {
        self.0.iter().filter(|(_, tally)| is_wanted(tally)).map(|(form, _)| *form).collect()
    }
}

/// The forms as the pattern spells them, shortened for a sentence.
pub(super) fn spelt(pattern: &Pattern, forms: &[Form]) -> Vec<String> {
    let Body { family, syntax, .. } = &*pattern.body;
    let printer = Printer::new(syntax, family);
    let spell = |&(set, member): &Form| match &family.sets[set][member][..] {
        // A sentence is not read back, so a plain word such as `||` needs no quoting.
        [Element::Text(text)] => shortened(&String::from_utf8_lossy(text)),
        _ => shortened(&printer.template(&family.sets[set][member]).text),
    };
    forms.iter().map(spell).collect()
}

fn shortened(form: &str) -> String {
    let words: Vec<&str> = form.split_whitespace().collect();
    if words.len() <= MAX_FORM_WORDS {
        return words.join(" ");
    }
    let half = MAX_FORM_WORDS / 2;
    format!("{} … {}", words[..half].join(" "), words[words.len() - half..].join(" "))
}

pub(super) fn listed(forms: &[String]) -> String {
    let named = forms[..forms.len().min(NAMED_FORMS)].join(", ");
    match forms.len().saturating_sub(NAMED_FORMS) {
        0 => named,
        more => format!("{named} and {}", counted(more, "other form")),
    }
}
