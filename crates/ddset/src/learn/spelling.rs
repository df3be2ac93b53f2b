//! Limits on the spelling of a word: a range of values or lengths, or a regular expression.

use bstr::ByteSlice;
use ddset_pattern::template::Like;
use ddset_pattern::template::bounds::{Bounds, Quantity};
use indexmap::{IndexMap, IndexSet};

use super::rows::Row;
use super::term::Kind;
use crate::examples::Examples;

/// The pieces of so many of the shortest failing words are tried.
const MODELS: usize = 4;
/// A longer piece in the middle of a word is rarely what matters.
const MAX_PIECE_CHARACTERS: usize = 4;
/// The ends of a longer word are tried only up to here.
const MAX_END_CHARACTERS: usize = 24;

/// A limit must admit so many different failing words, and refuse as many passing ones.
const LEAST_WORDS: usize = 2;
/// For each failing word that it refuses, it must admit so many.
const KEPT_PER_LOST: usize = 5;

/// A text that stands in the hole, and what it adds to the score if the limit refuses it.
type Fill<'a> = (&'a [u8], f64);
type Test = Box<dyn Fn(&[u8]) -> bool>;

fn loss(fills: &[Fill], admits: impl Fn(&[u8]) -> bool) -> f64 {
    fills.iter().filter(|(text, _)| !admits(text)).map(|(_, loss)| loss).sum()
}

/// The best lower bound, and then the best upper one, among the amounts of the failing fills.
fn bounds(fills: &[Fill], of: Quantity) -> Option<Bounds> {
    let mut amounts: Vec<u64> =
        fills.iter().filter(|(_, loss)| *loss > 0.0).filter_map(|(text, _)| of.of(text)).collect();
    amounts.sort_unstable();
    amounts.dedup();
    let best = |all: Vec<Bounds>| {
        let losses = all.into_iter().map(|bounds| (bounds, loss(fills, |text| bounds.admit(text))));
        losses.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(bounds, _)| bounds)
    };
    let lower = best(std::iter::once(&0).chain(&amounts).map(|&least| Bounds { of, least, most: None }).collect())?;
    let uppers =
        amounts.iter().rev().filter(|&&most| most >= lower.least).map(|&most| Bounds { most: Some(most), ..lower });
    best(std::iter::once(lower).chain(uppers).collect())
}

/// The notation ends an expression with `/>`, and a line break would end its line.
fn escaped(text: &str) -> String {
    let shown = |c: char| match c {
        '>' => r"\x3e".to_owned(),
        '-' | '&' | '~' | '#' => c.to_string(),
        _ if c.is_control() => format!(r"\x{:02x}", c as u32),
        _ => regex::escape(c.encode_utf8(&mut [0; 4])),
    };
    text.chars().map(shown).collect()
}

/// Expressions that a word fits, each with a test that is quicker than compiling it.
fn expressions_for(word: &str, found: &mut IndexMap<String, Test>) {
    let edges: Vec<usize> = word.char_indices().map(|(at, _)| at).chain([word.len()]).collect();
    let owned = |piece: &str| piece.as_bytes().to_vec();
    let whole = owned(word);
    found.insert(format!("(?i){}", escaped(word)), Box::new(move |text| text.eq_ignore_ascii_case(&whole)));
    for &edge in edges.iter().skip(1).take(MAX_END_CHARACTERS) {
        let start = owned(&word[..edge]);
        found.insert(format!("{}.*", escaped(&word[..edge])), Box::new(move |text| text.starts_with(&start)));
    }
    for &edge in edges.iter().rev().skip(1).take(MAX_END_CHARACTERS) {
        let end = owned(&word[edge..]);
        found.insert(format!(".*{}", escaped(&word[edge..])), Box::new(move |text| text.ends_with(&end)));
    }
    for (index, &from) in edges.iter().enumerate().take(MAX_END_CHARACTERS) {
        for &to in edges[index + 1..].iter().take(MAX_PIECE_CHARACTERS) {
            let (piece, shown) = (owned(&word[from..to]), escaped(&word[from..to]));
            let (inner, quote) = (piece.clone(), owned(&word[..edges[1]]));
            found.insert(format!(".*{shown}.*"), Box::new(move |text| text.contains_str(&piece)));
            if index > 0 {
                let fits =
                    move |text: &[u8]| text.strip_prefix(&quote[..]).is_some_and(|rest| rest.contains_str(&inner));
                found.insert(format!("{}.*{shown}.*", escaped(&word[..edges[1]])), Box::new(fits));
            }
        }
    }
}

/// Words with any character of a class, which is a usual one or those marks that only failing words have.
fn classes(fills: &[Fill], found: &mut IndexMap<String, Test>) {
    let is_telling = |&mark: &u8| {
        loss(fills, |text| !text.contains(&mark)) > 0.0
            && fills.iter().filter(|(text, loss)| *loss < 0.0 && text.contains(&mark)).count() <= 1
    };
    let marks: Vec<u8> = (b' '..=b'~').filter(|mark| !mark.is_ascii_alphanumeric()).filter(is_telling).collect();
    if marks.len() > 1 {
        let class: String = marks
            .iter()
            .map(|&mark| format!("{}{}", if b"\\]^-[&~".contains(&mark) { "\\" } else { "" }, mark as char))
            .collect();
        found.insert(
            format!(".*[{}].*", class.replace("/>", ">/")),
            Box::new(move |text| text.find_byteset(&marks).is_some()),
        );
    }
    found.insert(".*[A-Z].*".to_owned(), Box::new(|text| text.iter().any(u8::is_ascii_uppercase)));
    found.insert(".*[A-Za-z].*".to_owned(), Box::new(|text| text.iter().any(u8::is_ascii_alphabetic)));
    found.insert(".*[0-9].*".to_owned(), Box::new(|text| text.iter().any(u8::is_ascii_digit)));
    found.insert("[0-9]+".to_owned(), Box::new(|text| !text.is_empty() && text.iter().all(u8::is_ascii_digit)));
    found.insert(".*[^ -~].*".to_owned(), Box::new(|text| text.iter().any(|byte| !(b' '..=b'~').contains(byte))));
}

/// The best expression, or the best two or three of which any suffices.
fn like(examples: &Examples, fills: &[Fill]) -> Option<Like> {
    let mut models: Vec<&str> =
        fills.iter().filter(|(_, loss)| *loss > 0.0).filter_map(|(text, _)| text.to_str().ok()).collect();
    models.retain(|word| !examples.secrets.contains(word.as_bytes()));
    models.sort_by_key(|word| (word.len(), *word));
    models.dedup();
    let mut found = IndexMap::new();
    classes(fills, &mut found);
    for word in models.into_iter().filter(|word| !word.is_empty()).take(MODELS) {
        expressions_for(word, &mut found);
    }
    let (mut left, mut chosen) = (fills.to_vec(), Vec::new());
    loop {
        // A second expression must explain more than one word.
        let price = if chosen.is_empty() { 0.0 } else { left.iter().map(|(_, loss)| *loss).fold(0.0, f64::max) };
        let gain = |(source, fits): (&String, &Test)| loss(&left, |text| !fits(text)) - source.len() as f64 - price;
        let best = found.iter().map(|entry| (entry, gain(entry))).max_by(|one, other| one.1.total_cmp(&other.1));
        let Some(((source, fits), _)) = best.filter(|(_, gain)| *gain > 0.0) else { break };
        left.retain(|(text, _)| !fits(text));
        chosen.push(source.as_str());
    }
    // A flag holds for all that follows it.
    chosen.sort_by_key(|source| source.starts_with("(?i)"));
    let is_useful = !chosen.is_empty() && loss(&left, |_| false) < 0.0;
    Like::new(&chosen.join("|")).ok().filter(|like| is_useful && is_telling(fills, &|text| like.admits(text)))
}

/// A limit that few words speak for or against fits them by chance.
fn is_telling(fills: &[Fill], admits: &dyn Fn(&[u8]) -> bool) -> bool {
    let words = |fails: bool, is_admitted: bool| {
        let those = fills.iter().filter(|(text, loss)| (*loss > 0.0) == fails && admits(text) == is_admitted);
        those.map(|(text, _)| *text).collect::<IndexSet<_>>().len()
    };
    let (kept, lost, refused) = (words(true, true), words(true, false), words(false, false));
    loss(fills, admits) < 0.0 && kept >= LEAST_WORDS.max(KEPT_PER_LOST * lost) && refused >= LEAST_WORDS
}

/// The limits that would keep most failing rows and lose most passing ones.
pub(super) fn limits(examples: &Examples, rows: &[Row]) -> Vec<Kind> {
    let fills: Vec<Fill> =
        rows.iter().filter_map(|row| Some((row.example.text_of(row.way.marked().next()?), row.loss))).collect();
    let ranges = [Quantity::Value, Quantity::Length].into_iter().filter_map(|of| bounds(&fills, of));
    let ranges = ranges.filter(|bounds| is_telling(&fills, &|text| bounds.admit(text))).map(Kind::Bounded);
    ranges.chain(like(examples, &fills).map(Kind::Like)).collect()
}

/// The same for the text of a comment.
pub(super) fn wording<'a>(
    examples: &Examples,
    rows: &[Row<'a>],
    text: impl Fn(&Row<'a>) -> Option<&'a [u8]>,
) -> Option<Like> {
    like(examples, &rows.iter().filter_map(|row| Some((text(row)?, row.loss))).collect::<Vec<Fill>>())
}
