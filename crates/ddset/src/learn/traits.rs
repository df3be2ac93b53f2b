//! What the runs of one search say that its input needs. Two searches with mostly the same traits are about one bug.
//!
//! Traits are counted in the runs, and not read off the pattern, since one cause can be written in many ways.

use ddset_grammar::RuleId;
use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};

use crate::examples::{Example, ExampleId, Examples, Label, Subtree};

/// A trait is needed if this share of the failing examples that the pattern explains have it.
const LEAST_NEEDED: f64 = 0.85;
/// What any name or any number counts beside a keyword. Often only the syntax asks for it.
const ANY_TOKEN: f64 = 0.5;

/// Something that a text has or lacks.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Trait {
    /// The rule of a construct, with one of its keywords, or with all its marks if it has none.
    Construct(Option<RuleId>, Vec<u8>),
    /// Any name or literal of one rule.
    Token(Option<RuleId>),
    /// A name or a literal, in lower case.
    Word(Vec<u8>),
    /// Some name stands twice.
    RepeatedName,
}

/// The needed traits of an input, each with how much it says.
#[derive(Clone)]
pub(crate) struct Traits(IndexMap<Trait, f64>);

fn traits_in(examples: &Examples, example: &Example) -> IndexSet<Trait> {
    let (mut traits, mut names) = (IndexSet::new(), IndexSet::new());
    let mut constructs: IndexMap<Option<usize>, IndexSet<&[u8]>> = IndexMap::new();
    for node in &example.nodes {
        let subtree = &examples.subtrees[node.subtree];
        let word = &subtree.word[..];
        match subtree.label {
            // Separators only say that a list is longer.
            Label::Word { is_fixed: true, .. } if matches!(word.trim_ascii(), b"" | b"," | b";") => {}
            Label::Word { is_fixed: true, .. } => _ = constructs.entry(node.owner).or_default().insert(word),
            Label::Word { rule, .. } => {
                traits.insert(Trait::Token(rule));
                let is_name = word.first().is_some_and(|&first| first.is_ascii_alphabetic() || first == b'_');
                if is_name && !names.insert(word) {
                    traits.insert(Trait::RepeatedName);
                }
                let is_letter = is_name && word.len() == 1;
                if !is_letter && !examples.is_placeholder(word) {
                    traits.insert(Trait::Word(word.to_ascii_lowercase()));
                }
            }
            _ => {}
        }
    }
    for (owner, words) in constructs {
        let (keywords, marks): (Vec<&[u8]>, Vec<&[u8]>) = words.iter().partition(|word| word[0].is_ascii_alphabetic());
        let rule = owner.and_then(|owner| examples.subtree(example, owner).label.rule());
        if keywords.is_empty() {
            traits.insert(Trait::Construct(rule, marks.concat()));
        }
        traits.extend(keywords.into_iter().map(|keyword| Trait::Construct(rule, keyword.to_vec())));
    }
    traits
}

/// The words of the first example whose spelling matters: it passes with another word of the same rule in that one place.
/// One digit or letter is only what a reduction leaves.
fn limited_words(examples: &Examples) -> IndexSet<Trait> {
    let words = |id: ExampleId| -> Vec<&Subtree> {
        let subtrees = examples.all[id].nodes.iter().map(|node| &examples.subtrees[node.subtree]);
        subtrees.filter(|subtree| matches!(subtree.label, Label::Word { .. })).collect()
    };
    let (input, mut limited) = (words(0), IndexSet::new());
    for other in examples.passing.ones().map(words).filter(|other| other.len() == input.len()) {
        let changes: Vec<_> = input.iter().zip(other).filter(|(old, new)| old.word != new.word).collect();
        if let [(old, new)] = changes[..]
            && old.label == new.label
            && old.word.len() > 1
        {
            limited.insert(Trait::Word(old.word.to_ascii_lowercase()));
        }
    }
    limited
}

impl Traits {
    /// Those of the first example. The pattern matches the `covered` ones.
    pub(crate) fn of(examples: &Examples, covered: &FixedBitSet) -> Self {
        let all: Vec<IndexSet<Trait>> = examples.all.iter().map(|example| traits_in(examples, example)).collect();
        let share = |own: &Trait, ids: &[ExampleId]| {
            ids.iter().filter(|&&id| all[id].contains(own)).count() as f64 / ids.len().max(1) as f64
        };
        let explained: Vec<ExampleId> = examples.failing.intersection(covered).collect();
        // With those that have been set aside: what they do without may not be the cause after all.
        let (failing, passing): (Vec<ExampleId>, Vec<ExampleId>) =
            (0..examples.all.len()).partition(|&id| examples.all[id].fails);
        let mut needed = IndexMap::new();
        for own in all[0].iter().filter(|own| share(own, &explained) >= LEAST_NEEDED) {
            // What all passing examples have too, such as `SELECT`, says nothing.
            let weight = share(own, &failing) * (1.0 - share(own, &passing));
            needed.insert(own.clone(), if matches!(own, Trait::Token(_)) { ANY_TOKEN * weight } else { weight });
        }
        // Other spellings may fail too, as where a word must have some part. Then the input's stands for them all.
        for own in limited_words(examples).intersection(&all[0]) {
            needed.entry(own.clone()).or_insert(1.0 - share(own, &passing));
        }
        Self(needed)
    }

    fn share_in(&self, other: &Self) -> f64 {
        let shared: f64 = self.0.iter().filter(|(own, _)| other.0.contains_key(*own)).map(|(_, weight)| weight).sum();
        if shared > 0.0 { shared / self.0.values().sum::<f64>() } else { 0.0 }
    }

    /// From 0 to 1: each has at least this share in the other.
    pub(crate) fn overlap(&self, other: &Self) -> f64 {
        self.share_in(other).min(other.share_in(self))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::learnt_by;
    use super::*;

    fn traits(language: &str, failing: &[&str], passing: &[&str]) -> Traits {
        let (examples, hypothesis) = learnt_by(true, language, failing, passing);
        Traits::of(&examples, &hypothesis.covered)
    }

    #[test]
    fn what_every_text_has_is_not_shared() {
        let passing = ["SELECT a", "SELECT 1", "SELECT a + 1", "SELECT (b)"];
        let distinct = traits("sql", &["SELECT DISTINCT a", "SELECT DISTINCT 1"], &passing);
        let negated = traits("sql", &["SELECT NOT a", "SELECT NOT 1"], &passing);
        assert_eq!(distinct.overlap(&negated), 0.0);
    }

    #[test]
    fn two_forms_that_need_a_keyword_and_a_name_twice_are_near() {
        let passing = ["import a\nb = 0\n", "a = 0\n", "lambda a: 0\n", "import a\nlambda b: 0\n", "a\n", "0\n"];
        let assigned = traits("python", &["import a\na = 0\n", "import b\nb = c\n"], &passing);
        let shadowed = traits("python", &["import a\nlambda a: 0\n", "import b\nlambda b: c\n"], &passing);
        let starred = traits("python", &["*a, *b = 0\n", "*c, *d = e\n"], &passing);
        assert!(assigned.overlap(&shadowed) > 0.6);
        assert!(assigned.overlap(&starred) < 0.4);
    }

    #[test]
    fn two_limits_on_one_kind_of_word_are_far_apart() {
        let passing = [r#"["x"]"#, r#"["beta"]"#, r#""alpha""#, r#""omega""#, "[1]", "[]"];
        let alpha = traits("json", &[r#"["alpha"]"#, r#"["alphas"]"#, r#"["an alpha"]"#], &passing);
        let omega = traits("json", &[r#"["omega"]"#, r#"["omegas"]"#, r#"["an omega"]"#], &passing);
        assert!(alpha.overlap(&omega) < 0.45);
    }

    #[test]
    fn without_a_grammar_the_marks_tell_two_causes_apart() {
        let passing = ["a=0", "a=b", "b=[]", "a=1", "c=\"d\""];
        let braces = traits("generic", &["a={}", "b={}", "c={ }"], &passing);
        let dollar = traits("generic", &["a=$s", "b=$t", "c=$u"], &passing);
        assert!(braces.overlap(&dollar) < 0.3);
        assert_eq!(braces.overlap(&traits("generic", &["b={}", "x={}"], &passing)), 1.0);
    }
}
