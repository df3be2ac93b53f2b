//! Finds a regular expression that tells the failing words in a place from the passing ones, as a person would write it.

use bstr::ByteSlice;
use indexmap::IndexSet;

use crate::examples::Examples;

/// The pieces of so many of the shortest failing words are tried.
const MODELS: usize = 4;
/// A longer piece in the middle of a word is rarely what matters.
const MAX_PIECE_CHARACTERS: usize = 4;
/// The ends of a longer word are tried only up to here.
const MAX_END_CHARACTERS: usize = 24;
/// What an alternative costs in the score, beside its text. One random word does not pay for it.
const ALTERNATIVE: f64 = 30.0;
/// More alternatives say more about the examples than about the bug.
const MAX_ALTERNATIVES: usize = 8;
/// A class with more marks is written as the characters that it lacks.
const MAX_LISTED_MARKS: usize = 8;

/// A text that stands in the hole, and what it adds to the score if the limit refuses it.
pub(super) type Fill<'a> = (&'a [u8], f64);

pub(super) fn loss(fills: &[Fill], admits: impl Fn(&[u8]) -> bool) -> f64 {
    fills.iter().filter(|(text, _)| !admits(text)).map(|(_, loss)| loss).sum()
}

/// Characters that are given by their source in an expression, and by their bytes.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Class {
    source: String,
    bytes: Vec<u8>,
}

/// One alternative of an expression.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Shape {
    Whole(String),
    InAnyCase(String),
    Start(String),
    /// What the word starts with, if that matters, and what it ends with.
    End(String, String),
    /// What the word starts with, if that matters, and a piece that it has after that.
    Piece(String, String),
    Has(Class),
    StartsWith(Class),
    Only(Class),
}

/// The notation ends an expression with `/>`, and a line break would end its line.
pub(super) fn escaped(text: &str) -> String {
    let shown = |c: char| match c {
        '>' => r"\x3e".to_owned(),
        '-' | '&' | '~' | '#' => c.to_string(),
        '\n' => r"\n".to_owned(),
        '\t' => r"\t".to_owned(),
        _ if c.is_control() => format!(r"\x{:02x}", c as u32),
        _ => regex::escape(c.encode_utf8(&mut [0; 4])),
    };
    text.chars().map(shown).collect()
}

fn listed(characters: impl IntoIterator<Item = char>) -> String {
    let shown = |c: char| {
        if r"\]^-[&~".contains(c) {
            format!(r"\{c}")
        } else if c == '>' || c.is_control() {
            escaped(&c.to_string())
        } else {
            c.to_string()
        }
    };
    characters.into_iter().map(shown).collect()
}

impl Class {
    fn new(source: &str, has: impl Fn(&u8) -> bool) -> Self {
        Self { source: source.to_owned(), bytes: (0..=u8::MAX).filter(has).collect() }
    }
}

impl Shape {
    fn fits(&self, text: &[u8]) -> bool {
        match self {
            Self::Whole(word) => text == word.as_bytes(),
            Self::InAnyCase(word) => text.eq_ignore_ascii_case(word.as_bytes()),
            Self::Start(start) => text.starts_with_str(start),
            Self::End(start, end) => text.strip_prefix(start.as_bytes()).is_some_and(|rest| rest.ends_with_str(end)),
            Self::Piece(start, piece) => {
                text.strip_prefix(start.as_bytes()).is_some_and(|rest| rest.contains_str(piece))
            }
            Self::Has(class) => text.find_byteset(&class.bytes).is_some(),
            Self::StartsWith(class) => text.first().is_some_and(|first| class.bytes.contains(first)),
            Self::Only(class) => !text.is_empty() && text.find_not_byteset(&class.bytes).is_none(),
        }
    }

    /// Its source as what comes before, its own text, and what comes after.
    fn parts(&self) -> (String, &str, &'static str) {
        match self {
            Self::Whole(word) => (String::new(), word, ""),
            Self::InAnyCase(word) => ("(?i)".to_owned(), word, ""),
            Self::Start(start) => (String::new(), start, ".*"),
            Self::End(start, end) => (format!("{}.*", escaped(start)), end, ""),
            Self::Piece(start, piece) => (format!("{}.*", escaped(start)), piece, ".*"),
            Self::Has(class) => (format!(".*{}", class.source), "", ".*"),
            Self::StartsWith(class) => (class.source.clone(), "", ".*"),
            Self::Only(class) => (class.source.clone(), "", "+"),
        }
    }

    /// The same without a cut through a run of letters that all of `words` have.
    fn rounded(self, words: &[&str]) -> Self {
        if let [first, others @ ..] = words
            && is_name(first)
            && others.iter().all(|other| other.eq_ignore_ascii_case(first))
        {
            return if others.is_empty() {
                Self::Whole((*first).to_owned())
            } else {
                Self::InAnyCase(first.to_lowercase())
            };
        }
        let (Self::Start(start), Some(first)) = (&self, words.first()) else { return self };
        let letters = first[start.len()..].bytes().take_while(u8::is_ascii_alphabetic).count();
        let longer = &first[..start.len() + letters];
        if !start.ends_with(|c: char| c.is_ascii_alphabetic())
            || letters == 0
            || !words.iter().all(|word| word.starts_with(longer))
        {
            return self;
        }
        if words.iter().all(|word| word == first) {
            Self::Whole((*first).to_owned())
        } else {
            Self::Start(longer.to_owned())
        }
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.chars().all(char::is_alphanumeric)
}

fn shapes_of(word: &str, found: &mut IndexSet<Shape>) {
    let edges: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
    found.extend([Shape::Whole(word.to_owned()), Shape::InAnyCase(word.to_lowercase())]);
    // Programs look at how a name starts or ends. One letter of it fits a few random names by chance.
    if is_name(word) {
        for &edge in edges.iter().take(MAX_END_CHARACTERS) {
            found.extend((edge > 1).then(|| Shape::Start(word[..edge].to_owned())));
            found.extend((word.len() - edge > 1).then(|| Shape::End(String::new(), word[edge..].to_owned())));
        }
        return;
    }
    found.extend(edges.iter().skip(1).take(MAX_END_CHARACTERS).map(|&edge| Shape::Start(word[..edge].to_owned())));
    for &edge in edges.iter().rev().skip(1).take(MAX_END_CHARACTERS) {
        let starts = edges.iter().take_while(|&&start| start <= edge).take(MAX_PIECE_CHARACTERS);
        found.extend(starts.map(|&start| Shape::End(word[..start].to_owned(), word[edge..].to_owned())));
    }
    for (index, &from) in edges.iter().enumerate().take(MAX_END_CHARACTERS) {
        for &to in edges[index + 1..].iter().take(MAX_PIECE_CHARACTERS) {
            found.insert(Shape::Piece(String::new(), word[from..to].to_owned()));
            found.extend((index > 0).then(|| Shape::Piece(word[..edges[1]].to_owned(), word[from..to].to_owned())));
        }
    }
}

/// The usual classes, and that of the marks which only failing words have.
fn classes(fills: &[Fill]) -> Vec<Class> {
    let having = |mark: u8, fails: bool| {
        fills.iter().filter(|(text, loss)| (*loss > 0.0) == fails && text.contains(&mark)).count()
    };
    let all_marks = (0..=b'~').filter(|mark| !mark.is_ascii_alphanumeric());
    let (harmless, others): (Vec<u8>, Vec<u8>) =
        all_marks.partition(|&mark| 4 * having(mark, false) > having(mark, true));
    let marks: Vec<u8> = others.into_iter().filter(|&mark| having(mark, true) > 0).collect();
    let own = if marks.len() > MAX_LISTED_MARKS {
        let source = format!("[^[:alnum:]{}]", listed(harmless.iter().map(|&mark| char::from(mark))));
        Class::new(&source, |byte| !byte.is_ascii_alphanumeric() && !harmless.contains(byte))
    } else {
        Class::new(&format!("[{}]", listed(marks.iter().map(|&mark| char::from(mark)))), |byte| marks.contains(byte))
    };
    let mut classes = vec![
        Class::new("[A-Z]", u8::is_ascii_uppercase),
        Class::new("[A-Za-z]", u8::is_ascii_alphabetic),
        Class::new("[0-9]", u8::is_ascii_digit),
        Class::new("[^ -~]", |byte| !(b' '..=b'~').contains(byte)),
    ];
    classes.extend((marks.len() > 1).then_some(own));
    classes
}

/// The source of any of the shapes. Those that differ in one character get a class there, as in `[+-]0[xX].*`.
fn source(shapes: &[Shape]) -> String {
    let mut merged: Vec<(String, Vec<IndexSet<char>>, &str)> = Vec::new();
    for shape in shapes {
        let (before, own, after) = shape.parts();
        let mut places: Vec<IndexSet<char>> = own.chars().map(|c| IndexSet::from([c])).collect();
        let differences = |one: &[IndexSet<char>], other: &[IndexSet<char>]| {
            one.iter().zip(other).filter(|(one, other)| one != other).count()
        };
        while let Some(alike) = merged.iter().position(|known| {
            (&known.0, known.1.len(), known.2) == (&before, places.len(), after) && differences(&known.1, &places) <= 1
        }) {
            places = merged.remove(alike).1.iter().zip(&places).map(|(known, new)| known | new).collect();
        }
        merged.push((before, places, after));
    }
    // A flag holds for all that follows it.
    merged.sort_by_key(|(before, ..)| before.starts_with("(?i)"));
    let place = |characters: &IndexSet<char>| match characters.len() {
        1 => escaped(&characters.iter().collect::<String>()),
        _ => format!("[{}]", listed(characters.iter().copied())),
    };
    let sources = merged
        .iter()
        .map(|(before, places, after)| format!("{before}{}{after}", places.iter().map(place).collect::<String>()));
    let joined = sources.collect::<Vec<_>>().join("|");
    joined
        .split_once("(?i)")
        .map_or(joined.clone(), |(before, after)| format!("{before}(?i){}", after.replace("(?i)", "")))
}

/// Takes the shape that gains most, for the words that are left, as long as one does.
pub(super) fn best_expression(examples: &Examples, fills: &[Fill]) -> Option<String> {
    let (mut left, mut chosen, mut shapes) = (fills.to_vec(), Vec::new(), IndexSet::new());
    for class in classes(fills) {
        shapes.extend([Shape::Has(class.clone()), Shape::StartsWith(class.clone()), Shape::Only(class)]);
    }
    // Zero is a special case in many programs, whatever its sign, its decimals and its unit.
    if fills.iter().all(|(text, _)| text.iter().any(u8::is_ascii_digit)) {
        shapes.insert(Shape::Only(Class::new("[^1-9]", |byte| !(b'1'..=b'9').contains(byte))));
    }
    for _ in 0..MAX_ALTERNATIVES {
        let mut words: Vec<&str> =
            left.iter().filter(|(_, loss)| *loss > 0.0).filter_map(|(text, _)| text.to_str().ok()).collect();
        words.retain(|word| !word.is_empty() && !examples.secrets.contains(word.as_bytes()));
        words.sort_by_key(|word| (word.len(), *word));
        words.dedup();
        for word in words.iter().take(MODELS) {
            shapes_of(word, &mut shapes);
        }
        let gain = |shape: &Shape| {
            let (before, own, after) = shape.parts();
            loss(&left, |text| !shape.fits(text)) - (before.len() + own.len() + after.len()) as f64 - ALTERNATIVE
        };
        let best = shapes.iter().map(|shape| (shape, gain(shape))).max_by(|one, other| one.1.total_cmp(&other.1));
        let Some((shape, _)) = best.filter(|(_, gain)| *gain > 0.0) else { break };
        words.retain(|word| shape.fits(word.as_bytes()));
        left.retain(|(text, _)| !shape.fits(text));
        let shape = shape.clone().rounded(&words);
        // The letters and digits of one word are a random fill, unless the grammar or the input has them.
        let mut pieces = shape.parts().1.split(|c: char| !c.is_alphanumeric()).filter(|piece| piece.len() > 1);
        if words.len() > 1
            || pieces.all(|piece| examples.vocabulary.contains(piece.as_bytes()))
            || words.iter().all(|word| examples.vocabulary.contains(word.as_bytes()))
        {
            chosen.push(shape);
        }
    }
    (!chosen.is_empty() && loss(&left, |_| false) < 0.0).then(|| source(&chosen))
}

#[cfg(test)]
mod tests {
    use super::{Shape, source};

    #[test]
    fn alternatives_that_differ_in_one_character_share_a_class() {
        let shapes = ["+0x", "-0x", "+0X", "-0X"].map(|start| Shape::Start(start.to_owned()));
        assert_eq!(source(&shapes), r"[+\-]0[xX].*");
    }

    #[test]
    fn no_run_of_letters_is_cut() {
        assert_eq!(source(&[Shape::Start("+I".to_owned()).rounded(&["+Infinity"])]), r"\+Infinity");
        assert_eq!(source(&[Shape::Start("mi".to_owned()).rounded(&["min(", "min-"])]), "min.*");
    }
}
