//! The properties that CSS's shorthands stand for.

use super::values::{TRANSPARENT, hex, words};

/// These list the sides in CSS's order.
pub(super) const MARGINS: [&str; 4] = ["margin-top", "margin-right", "margin-bottom", "margin-left"];
pub(super) const PADDINGS: [&str; 4] = ["padding-top", "padding-right", "padding-bottom", "padding-left"];
pub(super) const BORDERS: [[&str; 3]; 4] = [
    ["border-top-width", "border-top-style", "border-top-color"],
    ["border-right-width", "border-right-style", "border-right-color"],
    ["border-bottom-width", "border-bottom-style", "border-bottom-color"],
    ["border-left-width", "border-left-style", "border-left-color"],
];
const LINE_STYLES: [&str; 10] =
    ["none", "hidden", "solid", "dashed", "dotted", "double", "groove", "ridge", "inset", "outset"];

pub(super) const SHORTHANDS: &str = "background border border-top border-right border-bottom border-left border-width \
    border-style border-color flex font list-style margin marker overflow-x overflow-y padding padding-inline-start \
    text-decoration-line text-wrap white-space word-wrap";

/// Each property that a shorthand sets, with its value. `None` if the name is no shorthand.
pub(super) fn expanded<'v>(name: &str, value: &'v str) -> Option<Vec<(&'static str, &'v str)>> {
    let parts = || words(value).into_iter();
    let by_side = |names: [&'static str; 4]| {
        let all = words(value);
        let of_side = |(side, name)| Some((name, *all.get(side).or(all.get(side % 2)).or(all.first())?));
        names.into_iter().enumerate().filter_map(of_side).collect()
    };
    let border = |sides: &[[&'static str; 3]]| {
        let (style, colour) = (parts().find(|it| LINE_STYLES.contains(it)), parts().find(|it| hex(it).is_some()));
        let width = parts().find(|&part| Some(part) != style && Some(part) != colour && part != "currentcolor");
        let values = [width.unwrap_or("medium"), style.unwrap_or("none"), colour.unwrap_or("currentcolor")];
        sides.iter().flat_map(|names| names.iter().copied().zip(values)).collect()
    };
    Some(match name {
        "marker" => ["marker-start", "marker-mid", "marker-end"].map(|end| (end, value)).into(),
        "text-decoration-line" => vec![("text-decoration", value)],
        "word-wrap" => vec![("overflow-wrap", value)],
        "overflow-x" | "overflow-y" => vec![("overflow", value)],
        "padding-inline-start" => vec![("padding-left", value)],
        "text-wrap" => vec![("text-wrap-mode", value)],
        "flex" => vec![("flex-grow", parts().next().map_or("0", |first| if first == "auto" { "1" } else { first }))],
        "list-style" => {
            parts().filter(|part| !part.ends_with("side")).take(1).map(|kind| ("list-style-type", kind)).collect()
        }
        "white-space" => {
            let (collapse, wrap) = match value {
                "inherit" => (value, value),
                "pre" => ("preserve", "nowrap"),
                "pre-wrap" | "break-spaces" => ("preserve", "wrap"),
                "pre-line" => ("preserve-breaks", "wrap"),
                "nowrap" => ("collapse", value),
                _ => ("collapse", "wrap"),
            };
            vec![("white-space-collapse", collapse), ("text-wrap-mode", wrap)]
        }
        "background" => {
            let image = parts().find(|part| part.starts_with("url(") || part.contains("gradient("));
            let colour = parts().find(|part| hex(part).is_some());
            vec![("background-color", colour.unwrap_or(TRANSPARENT)), ("background-image", image.unwrap_or("none"))]
        }
        "margin" => by_side(MARGINS),
        "padding" => by_side(PADDINGS),
        "border-width" => by_side(BORDERS.map(|names| names[0])),
        "border-style" => by_side(BORDERS.map(|names| names[1])),
        "border-color" => by_side(BORDERS.map(|names| names[2])),
        "border" => border(&BORDERS),
        "border-top" => border(&BORDERS[..1]),
        "border-right" => border(&BORDERS[1..2]),
        "border-bottom" => border(&BORDERS[2..3]),
        "border-left" => border(&BORDERS[3..]),
        "font" => {
            let Ok(font) = svgtypes::FontShorthand::from_str(value) else { return Some(Vec::new()) };
            let parts = [
                ("font-style", font.font_style),
                ("font-variant", font.font_variant),
                ("font-weight", font.font_weight),
                ("font-stretch", font.font_stretch),
                ("font-size", Some(font.font_size)),
                ("line-height", value.split_once('/').and_then(|(_, rest)| rest.split_whitespace().next())),
                ("font-family", Some(font.font_family)),
            ];
            parts.map(|(name, value)| (name, value.unwrap_or("normal"))).into()
        }
        _ => return None,
    })
}
