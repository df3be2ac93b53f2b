//! Deletes bytes of a binary file together with lowering the length fields that span them.
//!
//! Any byte could be a length. It is taken for one if it starts a row of records, each with its length, that ends exactly
//! where the file or the record around it does. The test weeds out the rows that do so by chance.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use ddset_oracle::Stop;
use rustc_hash::FxHashSet;

use crate::ddmin::{Ddmin, DdminOptions};
use crate::engine::{Engine, Proposal, Search};

const PASS: &str = "lengths";
/// A row's first length stands among so many bytes at the start of what holds it.
const MAX_HEADER: usize = 24;
/// The bytes between one record's content and the next length: nothing, a tag, or a tag and a checksum.
const GAPS: [usize; 5] = [0, 1, 2, 4, 8];
/// A module, a section, a function and a block.
const MAX_DEPTH: usize = 4;
/// Rows that end well by chance have records too, so their number needs a limit.
const MAX_RECORDS: usize = 256;
/// A record in which no deletion has held is given up after so many.
const PATIENCE: usize = 14;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Format {
    /// Seven bits a byte, the lowest first, as in WebAssembly and Protocol Buffers.
    Leb128,
    LittleEndian(usize),
    BigEndian(usize),
}

const FORMATS: [Format; 6] = [
    Format::LittleEndian(4),
    Format::BigEndian(4),
    Format::LittleEndian(2),
    Format::BigEndian(2),
    Format::Leb128,
    Format::BigEndian(1),
];

#[derive(Clone, PartialEq, Eq, Hash)]
struct Field {
    format: Format,
    /// Its own bytes, and the bytes that it counts.
    range: Range<usize>,
    content: Range<usize>,
}

impl Field {
    fn at(bytes: &[u8], start: usize, format: Format) -> Option<Self> {
        /// Enough for 32 bits.
        const MAX_LEB128: usize = 5;
        let rest = bytes.get(start..)?;
        let width = match format {
            Format::Leb128 => 1 + rest.iter().take(MAX_LEB128).position(|byte| byte & 0x80 == 0)?,
            Format::LittleEndian(width) | Format::BigEndian(width) => width,
        };
        let own = rest.get(..width)?.iter().map(|&byte| usize::from(byte));
        let length = match format {
            Format::Leb128 => own.rev().fold(0, |high, byte| high << 7 | byte & 0x7f),
            Format::LittleEndian(_) => own.rev().fold(0, |high, byte| high << 8 | byte),
            Format::BigEndian(_) => own.fold(0, |high, byte| high << 8 | byte),
        };
        let end = start + width;
        (length <= bytes.len() - end).then_some(Self { format, range: start..end, content: end..end + length })
    }

    /// It keeps its width, so that nothing else moves.
    fn lower(&self, bytes: &mut [u8], by: usize) {
        let (length, width) = (self.content.len() - by, self.range.len());
        for (index, byte) in bytes[self.range.clone()].iter_mut().enumerate() {
            *byte = match self.format {
                Format::Leb128 => (length >> (7 * index)) as u8 & 0x7f | u8::from(index + 1 < width) << 7,
                Format::LittleEndian(_) => (length >> (8 * index)) as u8,
                Format::BigEndian(_) => (length >> (8 * (width - 1 - index))) as u8,
            };
        }
    }
}

/// The rows of records that end with `bytes`, and start soon after `from`. The least likely by chance come first.
fn rows(bytes: &[u8], from: usize) -> Vec<Vec<Field>> {
    let mut rows = Vec::new();
    for (format, gap) in FORMATS.into_iter().flat_map(|format| GAPS.map(|gap| (format, gap))) {
        for start in from..bytes.len().min(from + MAX_HEADER) {
            let next = |last: &Field| Field::at(bytes, last.content.end + gap, format);
            let row: Vec<Field> = std::iter::successors(Field::at(bytes, start, format), next).collect();
            // Zeros are a row of empty records in any format.
            let full = row.iter().filter(|field| !field.content.is_empty()).count();
            if row.last().is_some_and(|last| last.content.end == bytes.len()) && 2 * full >= row.len() {
                rows.push(row);
            }
        }
    }
    rows.sort_by_key(|row| Reverse(row.iter().map(|field| field.range.len()).sum::<usize>()));
    rows
}

/// Bytes that may go, and the fields that count them, the outermost first.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Stretch {
    fields: Vec<Field>,
    /// Where each unit starts, and where the last ends. A unit is a byte or a whole record.
    bounds: Vec<usize>,
}

fn stretches(bytes: &[u8]) -> Vec<Stretch> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending: VecDeque<Vec<Field>> = VecDeque::from([Vec::new()]);
    while let Some(fields) = pending.pop_front() {
        let inside = fields.last().map_or(0..bytes.len(), |field| field.content.clone());
        for row in if fields.len() < MAX_DEPTH { rows(&bytes[..inside.end], inside.start) } else { Vec::new() } {
            // Each record has the gap before it, which holds its tag.
            if let [first, second, ..] = &row[..] {
                let start = first.range.start.saturating_sub(second.range.start - first.content.end).max(inside.start);
                let bounds = std::iter::once(start).chain(row.iter().map(|field| field.content.end)).collect();
                found.push(Stretch { fields: fields.clone(), bounds });
            }
            for field in row.into_iter().filter(|field| !field.content.is_empty()) {
                let path = [&fields[..], &[field]].concat();
                let places: Vec<Range<usize>> = path.iter().map(|field| field.range.clone()).collect();
                if seen.len() < MAX_RECORDS && seen.insert(places) {
                    pending.push_back(path);
                }
            }
        }
        if !fields.is_empty() {
            found.push(Stretch { fields, bounds: (inside.start..=inside.end).collect() });
        }
    }
    found
}

#[derive(Clone)]
struct Shortening<'a> {
    bytes: &'a [u8],
    stretch: &'a Stretch,
    search: Ddmin,
    /// The refusals that are left, until a deletion holds.
    patience: Option<usize>,
}

impl Search for Shortening<'_> {
    fn propose(&mut self) -> Option<Proposal> {
        let (kept, bounds) = (self.search.next().filter(|_| self.patience != Some(0))?, &self.stretch.bounds);
        let mut bytes = self.bytes[..bounds[0]].to_vec();
        for unit in kept {
            bytes.extend(&self.bytes[bounds[unit]..bounds[unit + 1]]);
        }
        bytes.extend(&self.bytes[bounds[bounds.len() - 1]..]);
        let deleted = self.bytes.len() - bytes.len();
        for field in &self.stretch.fields {
            field.lower(&mut bytes, deleted);
        }
        Some(Proposal::text(bytes, PASS))
    }

    fn advance(&mut self, fails: bool) {
        self.patience = self.patience.filter(|_| !fails).map(|left| left - 1);
        self.search.advance(fails);
    }
}

/// Reduces the file in focus.
pub(crate) fn run(engine: &mut Engine) -> Result<(), Stop> {
    // A stretch is known by its bytes and its depth, since its place changes.
    let mut tried: FxHashSet<(Vec<u8>, usize, usize)> = FxHashSet::default();
    loop {
        let bytes = engine.text.clone();
        for stretch in &stretches(&bytes) {
            let (bounds, units) = (&stretch.bounds, stretch.bounds.len() - 1);
            if tried.insert((bytes[bounds[0]..bounds[units]].to_vec(), units, stretch.fields.len())) {
                let search = Ddmin::new(units, DdminOptions { subsets: false, ..DdminOptions::default() });
                engine.run(Shortening { bytes: &bytes, stretch, search, patience: Some(PATIENCE) })?;
            }
            if engine.text != bytes {
                break;
            }
        }
        if engine.text == bytes {
            return Ok(());
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_lowered_field_reads_as_that_much_less() {
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        let mut checked = 0;
        for _ in 0..2000 {
            let mut bytes: Vec<u8> =
                (0..400).map(|_| if rng.random_bool(0.6) { rng.random_range(0..2) } else { rng.random() }).collect();
            let format = FORMATS[rng.random_range(0..FORMATS.len())];
            let Some(field) = Field::at(&bytes, 0, format) else { continue };
            let by = rng.random_range(0..=field.content.len());
            field.lower(&mut bytes, by);
            assert_eq!(Field::at(&bytes, 0, format).unwrap().content, field.content.start..field.content.end - by);
            checked += usize::from(by > 0);
        }
        assert!(checked > 200, "{checked}");
    }

    #[test]
    fn records_inside_records_are_found() {
        let bytes = b"MAGIC\0\x08\x03abc\x03def";
        let is_inner = |stretch: &&Stretch| stretch.bounds == [12, 13, 14, 15] && stretch.fields.len() == 2;
        assert!(stretches(bytes).iter().filter(is_inner).any(|stretch| stretch.fields[0].range == (5..7)));
    }
}
