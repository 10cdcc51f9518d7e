//! What the name of a font says: its generic family, its style, and which other fonts have its widths.

use super::FontStyle;

pub(super) const SANS: &str = "dejavusans";
const SERIF: &str = "dejavuserif";
const MONO: &str = "dejavusansmono";

const ARIAL: &[&str] = &["arial", "helvetica", "liberationsans", "arimo", "nimbussans", "nimbussansl", "freesans"];
const TIMES: &[&str] = &["timesnewroman", "times", "liberationserif", "tinos", "nimbusroman", "freeserif"];
const COURIER: &[&str] = &["couriernew", "courier", "liberationmono", "cousine", "nimbusmonops", "freemono"];

/// Families whose letters are equally wide, so that one takes another's place without upsetting a layout.
const METRIC_TWINS: [&[&str]; 9] = [
    ARIAL,
    TIMES,
    COURIER,
    &["calibri", "carlito"],
    &["cambria", "caladea"],
    &["georgia", "gelasio"],
    &[SANS, "bitstreamverasans"],
    &[SERIF, "bitstreamveraserif"],
    &[MONO, "bitstreamverasansmono"],
];

/// A word comes before any that it ends with.
const WEIGHTS: [(&str, u16); 14] = [
    ("thin", 100),
    ("extralight", 200),
    ("ultralight", 200),
    ("light", 300),
    ("regular", 400),
    ("book", 400),
    ("medium", 500),
    ("semibold", 600),
    ("demibold", 600),
    ("extrabold", 800),
    ("ultrabold", 800),
    ("bold", 700),
    ("black", 900),
    ("heavy", 900),
];

/// The spelling that all ways to write a name share.
pub(super) fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The built-in family for one of CSS's generic names.
pub(super) fn generic(key: &str) -> Option<&'static str> {
    match key {
        "sansserif" | "sans" | "systemui" | "uisansserif" | "cursive" | "fantasy" => Some(SANS),
        "serif" | "uiserif" => Some(SERIF),
        "monospace" | "mono" | "uimonospace" => Some(MONO),
        _ => None,
    }
}

pub(super) fn metric_twins(key: &str) -> &'static [&'static str] {
    METRIC_TWINS.into_iter().find(|twins| twins.contains(&key)).unwrap_or_default()
}

/// The families to try for one that is not installed. The last is built in.
pub(super) fn stand_ins(key: &str) -> [&'static str; 2] {
    let has_any = |words: &[&str]| words.iter().any(|word| key.contains(word));
    if has_any(&["mono", "courier", "consol", "menlo", "monaco", "code", "typewriter"]) {
        [COURIER[0], MONO]
    } else if has_any(&["verdana"]) {
        [SANS, SANS]
    } else if !has_any(&["sans"]) && has_any(&["serif", "times", "roman", "georgia", "garamond", "cambria", "minion"]) {
        [TIMES[0], SERIF]
    } else {
        [ARIAL[0], SANS]
    }
}

/// The name itself, and then shorter ones as each word for a style is taken off its end: `Arial-BoldMT` is bold Arial.
pub(super) fn readings(key: &str, style: FontStyle) -> impl Iterator<Item = (&str, FontStyle)> {
    let shorter = std::iter::successors(Some((key, style)), |&(key, style)| {
        let without = |words: &[&str]| words.iter().find_map(|word| key.strip_suffix(word));
        let weighted = WEIGHTS.iter().find_map(|&(word, weight)| Some((key.strip_suffix(word)?, weight)));
        if let Some((rest, weight)) = weighted {
            Some((rest, if weight == 400 { style } else { FontStyle { weight, ..style } }))
        } else if let Some(rest) = without(&["italic", "oblique"]) {
            Some((rest, FontStyle { is_italic: true, ..style }))
        } else if let Some(rest) = without(&["condensed", "narrow"]) {
            Some((rest, FontStyle { width: 3, ..style }))
        } else {
            Some((without(&["mt", "ps", "roman", "normal"])?, style))
        }
    });
    shorter.take(8)
}
