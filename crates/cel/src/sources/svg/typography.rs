//! The inherited properties of text, for the text that is laid out here and not by the SVG library.

use super::cascade::Computed;
use super::values::{self, unquoted};
use crate::sources::fonts::FontStyle;
use std::rc::Rc;
use usvg::roxmltree::Node;

/// A browser's usual font.
pub(super) const USUAL_FAMILIES: &str = "'Times New Roman','serif'";
const XML: &str = "http://www.w3.org/XML/1998/namespace";
const WIDTHS: [&str; 9] = [
    "ultra-condensed",
    "extra-condensed",
    "condensed",
    "semi-condensed",
    "normal",
    "semi-expanded",
    "expanded",
    "extra-expanded",
    "ultra-expanded",
];
/// These are handed down as they are written, but for lengths, which become pixels.
const KEPT: [&str; 20] = [
    "color",
    "direction",
    "fill",
    "font-family",
    "letter-spacing",
    "line-height",
    "list-style-type",
    "overflow-wrap",
    "text-align",
    "text-anchor",
    "text-decoration",
    "text-indent",
    "text-shadow",
    "text-transform",
    "text-wrap-mode",
    "visibility",
    "white-space-collapse",
    "word-break",
    "word-spacing",
    "writing-mode",
];

#[derive(Clone, Default)]
pub(super) struct Typography {
    pub style: FontStyle,
    values: [Option<Rc<str>>; KEPT.len()],
}

pub(super) fn styled(mut style: FontStyle, weight: Option<&str>, slant: Option<&str>) -> FontStyle {
    style.weight = match weight.unwrap_or_default() {
        "normal" => 400,
        "bold" => 700,
        "bolder" => (style.weight + 300).clamp(400, 900),
        "lighter" => style.weight.saturating_sub(300).clamp(100, 700),
        number => number.parse().ok().filter(|weight| (1..=1000).contains(weight)).unwrap_or(style.weight),
    };
    let slant = slant.filter(|&slant| slant != "inherit");
    FontStyle { is_italic: slant.map_or(style.is_italic, |slant| slant != "normal"), ..style }
}

impl Typography {
    /// What an element's own properties make of it, if they change anything.
    pub fn changed_by(&self, own: &Computed, node: Node) -> Option<Self> {
        let mut style = styled(self.style, own.get("font-weight"), own.get("font-style"));
        if let Some(place) = WIDTHS.iter().position(|&width| Some(width) == own.get("font-stretch")) {
            style.width = place as u16 + 1;
        }
        let mut changed = (style != self.style).then(|| Self { style, ..self.clone() });
        for (place, name) in KEPT.into_iter().enumerate() {
            let value: Option<Rc<str>> = match (name, own.get(name)) {
                (_, Some("inherit" | "currentColor")) | ("text-decoration", Some("none")) => None,
                // A line's height is handed down in pixels, unless it is a plain factor.
                ("line-height", Some(height)) if height.parse::<f64>().is_err() && height != "normal" => {
                    own.basis.length(height, own.basis.em).map(|pixels| format!("{pixels}px").into())
                }
                ("letter-spacing" | "word-spacing" | "text-indent", Some(length)) => {
                    own.basis.length(length, own.basis.em).map(|pixels| pixels.to_string().into())
                }
                ("white-space-collapse", None) => node
                    .attribute((XML, "space"))
                    .map(|space| if space == "preserve" { space } else { "collapse" }.into()),
                (_, value) => value.map(Into::into),
            };
            if value.is_some() {
                changed.get_or_insert_with(|| self.clone()).values[place] = value;
            }
        }
        changed
    }

    /// The value of an inherited property, or "".
    pub fn get(&self, name: &str) -> &str {
        KEPT.iter().position(|&kept| kept == name).and_then(|place| self.values[place].as_deref()).unwrap_or_default()
    }

    pub fn pixels(&self, name: &str) -> f64 {
        self.get(name).parse().unwrap_or(0.0)
    }

    /// The room that is added after each letter, and after each space.
    pub fn spacing(&self) -> [f64; 2] {
        ["letter-spacing", "word-spacing"].map(|name| self.pixels(name))
    }

    pub fn colour(&self) -> &str {
        Some(self.get("color")).filter(|colour| !colour.is_empty()).unwrap_or("black")
    }

    pub fn families(&self) -> Vec<String> {
        let list = Some(self.get("font-family")).filter(|list| !list.is_empty()).unwrap_or(USUAL_FAMILIES);
        values::arguments(list).into_iter().map(|name| unquoted(name).into()).collect()
    }

    pub fn keeps_spaces(&self) -> bool {
        matches!(self.get("white-space-collapse"), "preserve" | "break-spaces")
    }

    /// Text in the capitals that it is shown in.
    pub fn cased(&self, text: &str) -> String {
        match self.get("text-transform") {
            "uppercase" => text.to_uppercase(),
            "lowercase" => text.to_lowercase(),
            "capitalize" => {
                let words =
                    text.split_inclusive(char::is_whitespace).map(|word| word.split_at(word.ceil_char_boundary(1)));
                words.map(|(initial, rest)| initial.to_uppercase() + rest).collect()
            }
            _ => text.into(),
        }
    }
}
