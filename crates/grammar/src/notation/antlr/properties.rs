//! The Unicode properties of `\p{...}`. ANTLR takes them from ICU, and adds a few of its own.

use std::iter::once;
use std::ops::RangeInclusive;

use icu_properties::props::{self, BinaryProperty, EnumeratedProperty, ParseableEnumeratedProperty};
use icu_properties::{CodePointMapData, CodePointSetData, EmojiSetData, PropertyParser};
use unicode_normalization::{self as normalization, IsNormalized, UnicodeNormalization};

use crate::charset::{CharSet, between};

/// The characters with the property `name`, which is `Name` or `Name=Value`.
pub(super) fn members(name: &str) -> Option<CharSet> {
    let name: String = name.chars().filter(|c| !"_- ".contains(*c)).map(|c| c.to_ascii_lowercase()).collect();
    let named = || match name.split_once('=') {
        Some((property, value)) => enumerated(property, value).or_else(|| of_normal_forms(property, value)),
        None => binary(&name)
            .or_else(|| with_value::<props::Script>("sc", &name))
            .or_else(|| with_value::<props::GeneralCategory>("gc", &name))
            .or_else(|| with_value::<props::Block>("blk", name.strip_prefix("in")?)),
    };
    of_antlr(&name).or_else(|| CharSet::property(&name)).or_else(named)
}

/// Where ANTLR departs from Unicode's names.
fn of_antlr(name: &str) -> Option<CharSet> {
    let emoji_without = |others: CharSet| Some(CharSet::property("Emoji")?.negated().union(&others).negated());
    let regional_or_keycap = || {
        let keycaps_and_signs = CharSet::of("#*0123456789©®™〰〽".chars().map(|c| (c, c)));
        Some(CharSet::property("Regional_Indicator")?.union(&keycaps_and_signs))
    };
    match name {
        "control" => CharSet::property("Other"),
        "ep" => CharSet::property("Extended_Pictographic"),
        "emojirk" => regional_or_keycap(),
        "emojinrk" => emoji_without(regional_or_keycap()?),
        "emojipresentation=emojidefault" => CharSet::property("Emoji_Presentation"),
        "emojipresentation=textdefault" => emoji_without(CharSet::property("Emoji_Presentation")?),
        "emojipresentation=text" => Some(CharSet::property("Emoji")?.negated()),
        // Of a property of strings, ANTLR keeps the single characters.
        "basicemoji" | "rgiemoji" => Some(CharSet::matching(|c| EmojiSetData::new::<props::BasicEmoji>().contains(c))),
        "emojikeycapsequence"
        | "rgiemojiflagsequence"
        | "rgiemojimodifiersequence"
        | "rgiemojitagsequence"
        | "rgiemojizwjsequence" => Some(CharSet::of([])),
        _ => None,
    }
}

/// The binary properties that regular expressions lack.
#[allow(deprecated, reason = "ICU4X discourages the properties that only ICU defines, and ANTLR has them")]
fn binary(name: &str) -> Option<CharSet> {
    let all = [
        having::<props::Alnum>,
        having::<props::Blank>,
        having::<props::CaseSensitive>,
        having::<props::ChangesWhenNfkcCasefolded>,
        having::<props::FullCompositionExclusion>,
        having::<props::Graph>,
        having::<props::NfcInert>,
        having::<props::NfdInert>,
        having::<props::NfkcInert>,
        having::<props::NfkdInert>,
        having::<props::Print>,
        having::<props::SegmentStarter>,
        having::<props::Xdigit>,
    ];
    all.iter().find_map(|members| members(name))
}

fn enumerated(property: &str, value: &str) -> Option<CharSet> {
    let all = [
        with_value::<props::BidiClass>,
        with_value::<props::Block>,
        with_value::<props::CanonicalCombiningClass>,
        with_value::<props::EastAsianWidth>,
        with_value::<props::GeneralCategory>,
        with_value::<props::GraphemeClusterBreak>,
        with_value::<props::HangulSyllableType>,
        with_value::<props::IndicConjunctBreak>,
        with_value::<props::IndicSyllabicCategory>,
        with_value::<props::JoiningGroup>,
        with_value::<props::JoiningType>,
        with_value::<props::LineBreak>,
        with_value::<props::NumericType>,
        with_value::<props::Script>,
        with_value::<props::SentenceBreak>,
        with_value::<props::VerticalOrientation>,
        with_value::<props::WordBreak>,
        paired_brackets,
    ];
    all.iter().find_map(|members| members(property, value))
}

fn paired_brackets(property: &str, value: &str) -> Option<CharSet> {
    let wanted = match (matches!(property, "bpt" | "bidipairedbrackettype").then_some(value))? {
        "o" | "open" => props::BidiPairedBracketType::Open,
        "c" | "close" => props::BidiPairedBracketType::Close,
        "n" | "none" => props::BidiPairedBracketType::None,
        _ => return None,
    };
    let ranges = CodePointMapData::<props::BidiMirroringGlyph>::new().iter_ranges();
    Some(of_codes(ranges.filter(|found| found.value.paired_bracket_type == wanted).map(|found| found.range)))
}

/// The properties that follow from how characters are normalized.
fn of_normal_forms(property: &str, value: &str) -> Option<CharSet> {
    let quick_check = |check: fn(std::iter::Once<char>) -> IsNormalized| {
        let wanted = match value {
            "y" | "yes" => IsNormalized::Yes,
            "n" | "no" => IsNormalized::No,
            "m" | "maybe" => IsNormalized::Maybe,
            _ => return None,
        };
        Some(CharSet::matching(|c| check(once(c)) == wanted))
    };
    let combining_class = |end_of_decomposed: fn(char) -> Option<char>| {
        let class = with_value::<props::CanonicalCombiningClass>("ccc", value)?;
        Some(CharSet::matching(|c| end_of_decomposed(c).is_some_and(|end| class.contains(end))))
    };
    match (property, value) {
        ("nfcqc" | "nfcquickcheck", _) => quick_check(normalization::is_nfc_quick),
        ("nfdqc" | "nfdquickcheck", _) => quick_check(normalization::is_nfd_quick),
        ("nfkcqc" | "nfkcquickcheck", _) => quick_check(normalization::is_nfkc_quick),
        ("nfkdqc" | "nfkdquickcheck", _) => quick_check(normalization::is_nfkd_quick),
        ("lccc" | "leadcanonicalcombiningclass", _) => combining_class(|c| c.nfd().next()),
        ("tccc" | "trailcanonicalcombiningclass", _) => combining_class(|c| c.nfd().last()),
        ("dt" | "decompositiontype", "none") => of_normal_forms("nfkdqc", "yes"),
        ("dt" | "decompositiontype", "can" | "canonical") => of_normal_forms("nfdqc", "no"),
        _ => None,
    }
}

fn having<P: BinaryProperty>(name: &str) -> Option<CharSet> {
    is_among(name, [P::NAME, P::SHORT_NAME]).then(|| of_codes(CodePointSetData::new::<P>().iter_ranges()))
}

fn with_value<P: EnumeratedProperty + ParseableEnumeratedProperty>(property: &str, value: &str) -> Option<CharSet> {
    let value = PropertyParser::<P>::new().get_loose(value).filter(|_| is_among(property, [P::NAME, P::SHORT_NAME]))?;
    Some(of_codes(CodePointMapData::<P>::new().iter_ranges_for_value(value)))
}

fn is_among(name: &str, names: [&[u8]; 2]) -> bool {
    names.iter().any(|known| known.iter().filter(|&&byte| byte != b'_').map(u8::to_ascii_lowercase).eq(name.bytes()))
}

fn of_codes(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> CharSet {
    CharSet::of(ranges.map(|range| between(*range.start(), *range.end())))
}
