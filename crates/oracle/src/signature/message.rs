//! Masks a message, and compares masked messages word by word.
//!
//! A masked message is plain text with three marks:
//!
//! - `«total»` also occurs in the input. It is a name, or a word of the fixed message that the input has by chance.
//!   So it matches itself, or whatever the other message has from *its* input, but no other fixed word.
//! - `_` was a number, a path or a long piece of the input. It matches as a word from the input does.
//! - `…` varies from run to run, or was cut off. It matches any words, or none.

use std::ops::Range;

use bstr::ByteSlice;

use super::input::{Input, is_word_character};
use super::table::TABLE;

/// Longer messages end in dumps of the subject's data, which follow the input's shape.
const MOST_FIXED_WORDS: usize = 14;
/// These two bound the cost of masking and comparing.
const MOST_WORDS: usize = 60;
const MOST_BYTES: usize = 2000;
/// A longer quotation of the input is not there by chance, so its words need not be kept.
const LONGEST_KEPT_QUOTATION: usize = 40;
/// Comments and keywords put these in most inputs, and a message is hard to read without them.
const SMALL_WORDS: &str = "an and as at be by error for from if in is no not of on or the to was with";

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Subject,
    Input,
    Unknown,
}

/// A word, or a quoted sign such as the one in `expected ';'`. Other punctuation does not count.
struct Word<'a> {
    text: &'a str,
    span: Range<usize>,
    origin: Origin,
}

/// The quotation that opens at `at`, without its quotes. An unclosed one runs to the end, as one of several lines does.
fn quotation(text: &str, at: usize) -> Option<Range<usize>> {
    let open = text[at..].chars().next()?;
    let closers: &[char] = match open {
        '"' => &['"'],
        '\'' => &['\''],
        '‘' => &['’'],
        '`' if text[at + 1..].contains('`') => &['`'],
        '`' => &['\''],
        _ => return None,
    };
    if open == '\'' && text[..at].ends_with(is_word_character) {
        return None;
    }
    let start = at + open.len_utf8();
    match text[start..].find(closers) {
        Some(length) => Some(start..start + length),
        None => (open == '`').then_some(start..text.len()),
    }
}

/// The words of `text`, and the quotations that hold only signs.
fn spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut closing_quote = None;
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        let mut end = at + character.len_utf8();
        if is_word_character(character) {
            end = text[at..].find(|c| !is_word_character(c)).map_or(text.len(), |length| at + length);
            spans.push(at..end);
        } else if character == '…' {
            spans.push(at..end);
        } else if closing_quote.is_none_or(|closing| at > closing)
            && let Some(inside) = quotation(text, at)
        {
            closing_quote = Some(inside.end);
            if !inside.is_empty() && !text[inside.clone()].contains(|c| is_word_character(c) || c == '…') {
                end = inside.end;
                spans.push(inside);
            }
        }
        at = end;
    }
    spans
}

fn words(masked: &str) -> Vec<Word<'_>> {
    let word = |span: Range<usize>| {
        let text = &masked[span.clone()];
        let is_marked = text.starts_with('«') || masked[..span.start].ends_with('«');
        let origin = match text {
            "…" => Origin::Unknown,
            "_" => Origin::Input,
            _ if is_marked => Origin::Input,
            _ => Origin::Subject,
        };
        Word { text: text.trim_matches(['«', '»']), span, origin }
    };
    spans(masked).into_iter().map(word).collect()
}

/// Drops long and empty quotations of the input, and finds the others.
fn without_long_quotations(text: &str, input: &Input) -> (String, Vec<Range<usize>>) {
    let mut kept = String::new();
    let mut quotations = Vec::new();
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        kept.push(character);
        let Some(inside) = quotation(text, at) else {
            at += character.len_utf8();
            continue;
        };
        let quoted = &text[inside.clone()];
        // Compilers print types and expressions in a spelling of their own, so one name gives such a quotation away.
        let is_code = matches!(character, '`' | '‘');
        let is_from_input =
            input.contains(quoted) || is_code && spans(quoted).into_iter().any(|span| input.has_word(&quoted[span]));
        if quoted.trim().is_empty() || is_from_input && quoted.len() > LONGEST_KEPT_QUOTATION {
            kept.push('_');
        } else {
            if is_from_input {
                quotations.push(kept.len()..kept.len() + quoted.len());
            }
            kept.push_str(quoted);
        }
        let closer = text[inside.end..].chars().next();
        kept.push_str(&closer.map_or("`…".to_owned(), String::from));
        at = inside.end + closer.map_or(0, char::len_utf8);
    }
    (kept, quotations)
}

/// `text` in the notation of this module.
pub(super) fn masked(text: &str, input: &Input) -> String {
    let end = (0..=text.len().min(MOST_BYTES)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    let mut plain = text[..end].replace(['«', '»'], "\"").replace('…', "...");
    if input.name().contains('.') {
        plain = plain.replace(input.name(), "input.name:0");
    }
    let (plain, quotations) = without_long_quotations(&TABLE.asides.without(&plain), input);

    let volatile = TABLE.volatile.spans(&plain);
    let mut masked = String::new();
    let mut copied = 0;
    let mut fixed_words = 0;
    for (count, span) in spans(&plain).into_iter().enumerate() {
        if span.start < copied {
            continue;
        }
        if fixed_words == MOST_FIXED_WORDS || count >= MOST_WORDS {
            return tidy(&format!("{masked} …"));
        }
        let word = &plain[span.clone()];
        let overlaps = |other: &&Range<usize>| other.start < span.end && span.start < other.end;
        if let Some(volatile) = volatile.iter().find(overlaps) {
            masked += &plain[copied..span.start.min(volatile.start).max(copied)];
            masked += if masked.ends_with('_') { "" } else { "_" };
            let end = span.end.max(volatile.end);
            copied = plain[end..].find(|c| !is_word_character(c)).map_or(plain.len(), |length| end + length);
            continue;
        }
        masked += &plain[copied..span.start];
        copied = span.end;
        if word == "_" || word == "…" {
            masked += word;
        } else if quotations.iter().any(|quotation| overlaps(&quotation)) || input.has_word(word) {
            masked += &format!("«{word}»");
        } else {
            masked += word;
            fixed_words += 1;
        }
    }
    let cut = if end < text.len() { " …" } else { "" };
    tidy(&format!("{masked}{}{cut}", &plain[copied..]))
}

/// With single spaces, and nothing that a terminal would act on.
pub(super) fn tidy(text: &str) -> String {
    let pieces = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|piece| !piece.is_empty());
    pieces.collect::<Vec<_>>().join(" ")
}

/// For people: what comes from the input is left out.
pub(super) fn shown(masked: &str) -> String {
    let mut pieces = masked.split('«');
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (word, rest) = piece.split_once('»').unwrap_or((piece, ""));
        if SMALL_WORDS.split(' ').any(|small| small == word) {
            shown += word;
        } else if shown.ends_with("_ ") {
            shown.pop();
        } else {
            shown.push('_');
        }
        shown += rest;
    }
    shown
}

/// `masked` with `…` for all between two spaces that has a word of `text`. Masking may have left only a part of that.
pub(super) fn without_words_of(masked: &str, text: &str) -> String {
    /// A word of this length is not inside another by chance.
    const LONG_WORD: usize = 8;
    let private: Vec<&str> = text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty()).collect();
    let is_private =
        |word: &str| private.iter().any(|&own| word == own || own.len() >= LONG_WORD && word.contains(own));
    let mut pieces: Vec<&str> = Vec::new();
    for piece in masked.split(' ') {
        if !piece.split(|c| !is_word_character(c)).any(is_private) {
            pieces.push(piece);
        } else if pieces.last() != Some(&"…") {
            pieces.push("…");
        }
    }
    pieces.join(" ")
}

/// `masked` with `_` for each word from the input that `text` does not have.
pub(super) fn quoting_only(masked: &str, text: &[u8]) -> String {
    let mut pieces = masked.split('«');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (word, rest) = piece.split_once('»').unwrap_or((piece, ""));
        kept += &if text.contains_str(word) { format!("«{word}»{rest}") } else { format!("_{rest}") };
    }
    kept
}

/// A word that a text must have to agree with `masked`, which spares masking most other texts.
pub(super) fn needed_word(masked: &str) -> &str {
    let fixed = words(masked).into_iter().filter(|word| word.origin == Origin::Subject).map(|word| word.text);
    fixed.filter(|text| text.chars().all(char::is_alphabetic)).max_by_key(|text| text.len()).unwrap_or("")
}

/// How many words of `masked` are the subject's own.
pub(super) fn count_fixed_words(masked: &str) -> usize {
    words(masked).iter().filter(|word| word.origin == Origin::Subject).count()
}

/// Whether two masked messages can be the same message about different inputs.
pub(super) fn agree(ours: &str, theirs: &str) -> bool {
    if ours == theirs {
        return true;
    }
    let ours = words(ours);
    let theirs = words(theirs);
    let is = |words: &[Word], at: usize, origin| words.get(at).is_some_and(|word| word.origin == origin);
    // `reached[i][j]`: our first i words can stand for their first j. `in_run`: and both end in words from the input,
    // of which either side may have more.
    let mut reached = vec![vec![false; theirs.len() + 2]; ours.len() + 2];
    let mut in_run = reached.clone();
    reached[0][0] = true;
    for i in 0..=ours.len() {
        for j in 0..=theirs.len() {
            if in_run[i][j] {
                in_run[i + 1][j] |= is(&ours, i, Origin::Input);
                in_run[i][j + 1] |= is(&theirs, j, Origin::Input);
                reached[i][j] = true;
            }
            if !reached[i][j] {
                continue;
            }
            if is(&ours, i, Origin::Unknown) || is(&theirs, j, Origin::Unknown) {
                reached[i + 1][j] = true;
                reached[i][j + 1] = true;
            }
            in_run[i + 1][j + 1] |= is(&ours, i, Origin::Input) && is(&theirs, j, Origin::Input);
            reached[i + 1][j + 1] |= ours.get(i).zip(theirs.get(j)).is_some_and(|(a, b)| a.text == b.text);
        }
    }
    reached[ours.len()][theirs.len()]
}

/// What two messages about the same input share.
pub(super) struct Common {
    pub(super) text: String,
    /// Whether more words stayed than varied.
    pub(super) is_most: bool,
}

pub(super) fn common(first: &str, second: &str) -> Common {
    if agree(first, second) {
        return Common { text: first.to_owned(), is_most: true };
    }
    let ours = words(first);
    let theirs = words(second);
    let is_same = |(a, b): &(&Word, &Word)| a.text == b.text;
    let before = ours.iter().zip(&theirs).take_while(is_same).count();
    let after = ours[before..].iter().rev().zip(theirs[before..].iter().rev()).take_while(is_same).count();

    let varying: Vec<&Word> = if ours.len() == theirs.len() {
        ours.iter().zip(&theirs).filter(|pair| !is_same(pair)).map(|(word, _)| word).collect()
    } else {
        ours[before..ours.len() - after].iter().collect()
    };
    let mut text = first.to_owned();
    for word in varying.iter().rev() {
        text.replace_range(word.span.clone(), "…");
    }
    if varying.is_empty() {
        // The second message only adds words.
        let at = ours.get(before).map_or(first.len(), |word| first[..word.span.start].trim_end_matches('«').len());
        text.insert_str(at, " … ");
    }
    let stayed = ours.len() - varying.len();
    Common { text: tidy(&text.replace("«…»", "…")), is_most: 2 * stayed > ours.len().max(theirs.len()) }
}
