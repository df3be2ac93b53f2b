//! Limits on the spelling of a word: a range of values or lengths, or a regular expression.

use ddset_pattern::template::Like;
use ddset_pattern::template::bounds::{Bounds, Quantity};
use indexmap::IndexSet;

use super::expressions::{Fill, best_expression, loss};
use super::rows::Row;
use super::term::Kind;
use crate::examples::Examples;

/// A limit must admit so many different failing words, and refuse as many passing ones.
const LEAST_WORDS: usize = 2;
/// Fewer passing words are excepted one by one, each at the price of a word.
const LEAST_EXCEPTED: usize = 6;
/// For each failing word that it refuses, it must admit so many.
const KEPT_PER_LOST: usize = 5;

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

/// A limit that few words speak for or against fits them by chance.
fn is_telling(fills: &[Fill], admits: &dyn Fn(&[u8]) -> bool) -> bool {
    let words = |fails: bool, is_admitted: bool| {
        let those = fills.iter().filter(|(text, loss)| (*loss > 0.0) == fails && admits(text) == is_admitted);
        those.map(|(text, _)| *text).collect::<IndexSet<_>>().len()
    };
    let (kept, lost, refused) = (words(true, true), words(true, false), words(false, false));
    loss(fills, admits) < 0.0 && kept >= LEAST_WORDS.max(KEPT_PER_LOST * lost) && refused >= LEAST_WORDS
}

fn like(examples: &Examples, fills: &[Fill]) -> Option<Like> {
    Like::new(&best_expression(examples, fills)?).ok().filter(|like| is_telling(fills, &|text| like.admits(text)))
}

/// The limits that would keep most failing rows and lose most passing ones.
pub(super) fn limits(examples: &Examples, rows: &[Row]) -> Vec<Kind> {
    let fills: Vec<Fill> =
        rows.iter().filter_map(|row| Some((row.example.text_of(row.way.marked().next()?), row.loss))).collect();
    let ranges = [Quantity::Value, Quantity::Length].into_iter().filter_map(|of| bounds(&fills, of));
    let ranges = ranges.filter(|bounds| is_telling(&fills, &|text| bounds.admit(text))).map(Kind::Bounded);
    ranges.chain(like(examples, &fills).map(Kind::Like)).collect()
}

/// An expression for the passing words, where those are the ones that have something in common.
pub(super) fn exception(examples: &Examples, rows: &[Row]) -> Option<Kind> {
    let fills: Vec<Fill> =
        rows.iter().filter_map(|row| Some((row.example.text_of(row.way.marked().next()?), -row.loss))).collect();
    let passing = || fills.iter().filter(|(_, loss)| *loss > 0.0).map(|(text, _)| *text);
    let is_no_list =
        |like: &Like| passing().filter(|text| like.admits(text)).collect::<IndexSet<_>>().len() >= LEAST_EXCEPTED;
    like(examples, &fills).filter(is_no_list).map(Kind::Like)
}

/// An expression for the text of a comment.
pub(super) fn wording<'a>(
    examples: &Examples,
    rows: &[Row<'a>],
    text: impl Fn(&Row<'a>) -> Option<&'a [u8]>,
) -> Option<Like> {
    like(examples, &rows.iter().filter_map(|row| Some((text(row)?, row.loss))).collect::<Vec<Fill>>())
}
