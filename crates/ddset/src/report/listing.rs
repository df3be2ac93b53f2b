//! The original with its surviving parts marked. Long stretches without any are folded.

use std::ops::Range;

use bstr::ByteSlice;
use ddset_io::text::{counted, harmless};
use serde::Serialize;

/// A stretch that is gone is shown whole up to this size, and the first ones up to a larger one.
const SHOWN_BYTES: usize = 400;
const FOLDED_BYTES: usize = 1 << 20;

#[derive(Serialize)]
pub(super) struct Stretch {
    /// `kept`, `gone`, `folded` with the text inside it, or `omitted`.
    class: &'static str,
    text: String,
    note: String,
}

fn stretch(class: &'static str, text: &[u8]) -> Stretch {
    Stretch { class, text: harmless(text), note: String::new() }
}

/// `room` is how many more bytes may be folded away inside the page.
fn gone(text: &[u8], room: &mut usize) -> Vec<Stretch> {
    if text.len() <= SHOWN_BYTES {
        return vec![stretch("gone", text)];
    }
    let edge = SHOWN_BYTES / 3;
    let boundary = |at: usize| (at..text.len()).find(|&at| text[at] & 0xc0 != 0x80).unwrap_or(text.len());
    let from = text[..edge].rfind_byte(b'\n').map_or(boundary(edge), |newline| newline + 1);
    let to = text[text.len() - edge..]
        .find_byte(b'\n')
        .map_or(boundary(text.len() - edge), |newline| text.len() - edge + newline + 1);
    let middle = &text[from..to.max(from)];
    let fold = match room.checked_sub(middle.len()) {
        Some(left) => {
            *room = left;
            stretch("folded", middle)
        }
        None => stretch("omitted", b""),
    };
    let note = format!("{} removed", counted(middle.len(), "byte"));
    vec![stretch("gone", &text[..from]), Stretch { note, ..fold }, stretch("gone", &text[to.max(from)..])]
}

/// A comparison cannot tell which of two equal words has stayed. The one right before the next survivor is likelier.
fn gathered(text: &[u8], mut kept: Vec<Range<usize>>) -> Vec<Range<usize>> {
    for index in (1..kept.len()).rev() {
        let (word, before_next) = (kept[index - 1].clone(), text[..kept[index].start].trim_ascii_end());
        let starts_line =
            text[..word.start].iter().rev().take_while(|&&byte| byte != b'\n').all(u8::is_ascii_whitespace);
        let is_attached = index > 1 && !starts_line && text[..word.start].trim_ascii_end().len() == kept[index - 2].end;
        let is_on_same_line = !text[before_next.len()..kept[index].start].contains(&b'\n');
        if !is_attached && is_on_same_line && before_next.ends_with(&text[word.clone()]) {
            kept[index - 1] = before_next.len() - word.len()..before_next.len();
        }
    }
    kept
}

pub(super) fn listing(text: &[u8], kept: impl Iterator<Item = Range<usize>>) -> Vec<Stretch> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for range in gathered(text, kept.collect()) {
        match runs.last_mut() {
            Some(last) if range.start < last.end => {}
            Some(last) if text[last.end..range.start].iter().all(|&byte| byte == b' ') => last.end = range.end,
            _ => runs.push(range),
        }
    }
    let (mut stretches, mut at, mut room) = (Vec::new(), 0, FOLDED_BYTES);
    for run in runs {
        stretches.extend(gone(&text[at..run.start], &mut room));
        stretches.push(stretch("kept", &text[run.clone()]));
        at = run.end;
    }
    stretches.extend(gone(&text[at..], &mut room));
    stretches
}
