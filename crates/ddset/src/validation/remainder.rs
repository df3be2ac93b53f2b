//! Says which part of a pattern a fix has covered, and which it has missed.

use ddset_grammar::Encoding;
use ddset_io::text::counted;
use ddset_oracle::Verdict;
use indexmap::IndexMap;

use crate::pattern::body::Body;
use crate::template::printing::Printer;
use crate::template::{Element, SetId};

/// So many forms are named. The others are counted.
const NAMED_FORMS: usize = 3;
/// The middle of a longer form, such as a set of operators, is left out.
const MAX_FORM_WORDS: usize = 8;

/// How the instances with one member have fared.
#[derive(Default)]
struct Tally {
    passing: usize,
    failing: usize,
}

/// The members that are each other's alternatives: those of one set, or with `None`, the fragments of all clauses.
type Choices = IndexMap<Option<SetId>, IndexMap<(SetId, usize), Tally>>;

fn shortened(form: &str) -> String {
    let words: Vec<&str> = form.split_whitespace().collect();
    match &words[..] {
        all if all.len() <= MAX_FORM_WORDS => all.join(" "),
        all => format!("{} … {}", all[..MAX_FORM_WORDS / 2].join(" "), all[all.len() - MAX_FORM_WORDS / 2..].join(" ")),
    }
}

fn listed(forms: &[String]) -> String {
    let named: Vec<String> = forms.iter().take(NAMED_FORMS).map(|form| shortened(form)).collect();
    match forms.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {}", named.join(", "), counted(more, "other form")),
    }
}

/// A sentence on the choice in the pattern that explains the most passing instances, if some still fail.
pub(super) fn remainder(body: &Body, results: &[(Vec<u8>, Verdict)]) -> Option<String> {
    results.iter().find(|(_, verdict)| *verdict == Verdict::Fail)?;
    let (family, mut choices) = (&body.family, Choices::new());
    for (text, verdict) in results {
        let found = family.find(&body.syntax, &body.syntax.parse(&Encoding::decode(text).1));
        for (set, member) in found.into_iter().flat_map(|found| found.members) {
            let is_fragment = family.clauses.iter().any(|clause| clause.fragments[0].set == set);
            let tally = choices.entry((!is_fragment).then_some(set)).or_default().entry((set, member)).or_default();
            tally.passing += usize::from(*verdict == Verdict::Pass);
            tally.failing += usize::from(*verdict == Verdict::Fail);
        }
    }
    let is_fixed = |tally: &Tally| tally.passing > 0 && tally.failing == 0;
    let explained = |members: &IndexMap<_, Tally>| {
        members.values().filter(|tally| is_fixed(tally)).map(|tally| tally.passing).sum::<usize>()
    };
    let best = choices
        .values()
        .filter(|members| members.values().any(|tally| tally.failing > 0))
        .max_by_key(|members| explained(members))?;
    // One or two instances of a member may pass for a reason that lies elsewhere.
    let passing = results.iter().filter(|(_, verdict)| *verdict == Verdict::Pass).count();
    let printer = Printer::new(&body.syntax, family);
    // A sentence is not read back, so a plain word such as `||` needs no quoting.
    let form = |set: SetId, member: usize| match &family.sets[set][member][..] {
        [Element::Text(text)] => String::from_utf8_lossy(text).into_owned(),
        _ => printer.template(&family.sets[set][member]).text,
    };
    let forms = |wanted: &dyn Fn(&Tally) -> bool| {
        let members = best.iter().filter(|(_, tally)| wanted(tally));
        listed(&members.map(|(&(set, member), _)| form(set, member)).collect::<Vec<_>>())
    };
    (2 * explained(best) > passing)
        .then(|| format!("Fixed for {}; still fails for {}.", forms(&is_fixed), forms(&|tally| tally.failing > 0)))
}
