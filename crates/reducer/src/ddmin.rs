//! Delta debugging on any list, after "Generalizing the Split Factor of the Minimizing Delta Debugging Algorithm".

use std::ops::Range;
use std::sync::Arc;

/// Fewer parts would be no split. It is also the factor of the original algorithm.
const MIN_SPLIT_FACTOR: usize = 2;
/// Splits into this many parts, or more, are one kind. It is the most that fits the two bits that a kind has for it.
const MANY_PARTS: usize = 3;

/// How many needed parts are remembered. Each guess looks at all of them.
const MAX_NEEDED: usize = 256;

/// The variants of delta debugging.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DdminOptions {
    /// Into how many parts a list is split at first, and by what factor their number grows. At least 2.
    pub split_factor: usize,
    /// Whether each part is tried alone, before the list is tried without it.
    pub subsets: bool,
    /// Whether the parts are tried from last to first.
    pub backward: bool,
}

impl Default for DdminOptions {
    fn default() -> Self {
        Self { split_factor: MIN_SPLIT_FACTOR, subsets: true, backward: false }
    }
}

/// A search for a 1-minimal sublist of `0..length`.
#[derive(Clone)]
pub(crate) struct Ddmin {
    options: DdminOptions,
    kept: Arc<Vec<usize>>,
    /// Ranges of `kept`.
    parts: Arc<Vec<Range<usize>>>,
    /// How many of this round's configurations have been tried.
    tried: usize,
    /// Where the complements start, so that a round goes on from the last success.
    offset: f64,
    /// The first and the last index of parts that could not go. Only the guesses at verdicts use them.
    needed: Arc<Vec<(usize, usize)>>,
}

impl Ddmin {
    pub(crate) fn new(length: usize, options: DdminOptions) -> Self {
        let mut search = Self {
            options,
            kept: Arc::default(),
            parts: Arc::default(),
            tried: 0,
            offset: 0.0,
            needed: Arc::default(),
        };
        search.restart((0..length).collect());
        search
    }

    /// The smallest sublist found so far.
    pub(crate) fn kept(&self) -> &[usize] {
        &self.kept
    }

    /// The next sublist to try.
    pub(crate) fn next(&self) -> Option<Vec<usize>> {
        let (is_subset, part) = self.step()?;
        let Range { start, end } = self.parts[part];
        Some(if is_subset { self.kept[start..end].to_vec() } else { [&self.kept[..start], &self.kept[end..]].concat() })
    }

    /// Sorts the next sublists into those that tend to fare alike.
    pub(crate) fn kind(&self) -> u64 {
        let (is_subset, count) = (self.step().is_some_and(|(is_subset, _)| is_subset), self.parts.len());
        u64::from(is_subset)
            | (count.min(MANY_PARTS) as u64) << 1
            | u64::from(self.tried == 0) << 3
            | u64::from(count == self.kept.len()) << 4
            | self.step().map_or(0, |(is_subset, part)| self.doubt(is_subset, part)) << 5
    }

    /// 2 if the next sublist lacks all of a needed part, 1 if it lacks some of one, and else 0.
    fn doubt(&self, is_subset: bool, part: usize) -> u64 {
        let (part, position) = (&self.parts[part], |index: usize| self.kept.partition_point(|&kept| kept < index));
        let loss = |&(first, last): &(usize, usize)| {
            let needed = position(first)..position(last + 1);
            let shared = (needed.start.max(part.start)..needed.end.min(part.end)).len();
            let lost = if is_subset { needed.len() - shared } else { shared };
            u64::from(lost > 0) + u64::from(lost > 0 && lost == needed.len())
        };
        self.needed.iter().map(loss).max().unwrap_or(0)
    }

    /// A needed part explains the larger ones around it.
    fn note_needed(&mut self, part: usize) {
        let part = &self.kept[self.parts[part].clone()];
        let (first, last, needed) = (part[0], part[part.len() - 1], Arc::make_mut(&mut self.needed));
        needed.retain(|&(from, to)| first < from || to < last);
        needed.drain(..(needed.len() + 1).saturating_sub(MAX_NEEDED));
        needed.push((first, last));
    }

    pub(crate) fn advance(&mut self, fails: bool) {
        let Some((is_subset, part)) = self.step() else { return };
        let count = self.parts.len();
        if !fails {
            if !is_subset {
                self.note_needed(part);
            }
            self.tried += 1;
            if self.step().is_none() && count < self.kept.len() {
                self.split(count);
                self.offset = self.offset * self.parts.len() as f64 / count as f64;
            }
            return;
        }
        let kept = self.next().unwrap_or_default();
        self.offset = if is_subset { 0.0 } else { part as f64 };
        if is_subset || count <= 2 {
            return self.restart(kept);
        }
        let removed = self.parts[part].len();
        let later = self.parts[part + 1..].iter().map(|later| later.start - removed..later.end - removed);
        self.parts = Arc::new(self.parts[..part].iter().cloned().chain(later).collect());
        (self.kept, self.tried) = (Arc::new(kept), 0);
    }

    /// Whether the next configuration is a part alone or its complement, and which part.
    fn step(&self) -> Option<(bool, usize)> {
        let count = self.parts.len();
        let subsets = if self.options.subsets && count > 1 { count } else { 0 };
        let ordered = |index: usize| if self.options.backward { count - 1 - index } else { index };
        match self.tried.checked_sub(subsets) {
            None => Some((true, ordered(self.tried))),
            Some(index) if index < count => Some((false, (ordered(index) + self.offset as usize) % count)),
            Some(_) => None,
        }
    }

    fn restart(&mut self, kept: Vec<usize>) {
        self.kept = Arc::new(kept);
        self.split(1);
    }

    fn split(&mut self, parts_before: usize) {
        let length = self.kept.len();
        let count = length.min(parts_before.saturating_mul(self.options.split_factor.max(MIN_SPLIT_FACTOR)));
        let mut end = 0;
        let parts = (0..count).map(|index| {
            let start = end;
            end += (length - start) / (count - index);
            start..end
        });
        (self.parts, self.tried) = (Arc::new(parts.collect()), 0);
    }
}

/// The indices below `length` that the sorted `kept` lacks.
pub(crate) fn dropped(length: usize, kept: &[usize]) -> Vec<usize> {
    let mut kept = kept.iter().peekable();
    (0..length).filter(|index| kept.next_if_eq(&index).is_none()).collect()
}

/// Reduces any list, of which `fails` holds, to a 1-minimal one: `fails` is false without any one of its items.
pub fn ddmin<T: Clone>(items: &[T], options: DdminOptions, mut fails: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let pick = |indices: &[usize]| indices.iter().map(|&index| items[index].clone()).collect::<Vec<T>>();
    let (mut search, mut refuted) = (Ddmin::new(items.len(), options), rustc_hash::FxHashSet::default());
    while let Some(indices) = search.next() {
        let is_failure = !refuted.contains(&indices) && fails(&pick(&indices));
        refuted.extend((!is_failure).then_some(indices));
        search.advance(is_failure);
    }
    pick(search.kept())
}
