//! CSS's colours, lengths and transforms.

use super::sheets::{bracketed, split};
use crate::Colour;
use crate::plane::rotation;
use glam::{DAffine2, DVec2};
use kinora_base::math;

/// A browser's usual font size.
pub(super) const MEDIUM: f64 = 16.0;
/// The colour `transparent`, as [`hex`] writes it.
pub(super) const TRANSPARENT: &str = "#00000000";
/// How many functions may lie within one another.
const DEEPEST: usize = 16;

/// What relative lengths are measured by, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Basis {
    pub em: f64,
    pub rem: f64,
    pub viewport: DVec2,
}

/// The lower-case name and the arguments of a value that is one function.
pub(super) fn function(value: &str) -> Option<(String, &str)> {
    let (name, rest) = value.split_at(value.find('(')?);
    let (arguments, after) = bracketed(rest)?;
    after.trim().is_empty().then(|| (name.trim().to_ascii_lowercase(), arguments))
}

pub(super) fn arguments(list: &str) -> Vec<&str> {
    split(list, |letter| letter == ',').collect()
}

pub(super) fn words(list: &str) -> Vec<&str> {
    split(list, |letter| letter == ',' || letter.is_whitespace()).collect()
}

pub(super) fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

/// Any colour of CSS, such as `#f80` or `oklch(0.7 0.1 30)`, as the nearest in sRGB.
pub fn css_colour(text: &str) -> Option<Colour> {
    let [red, green, blue, alpha] =
        colour(text, 0)?.to_alpha_color::<color::Srgb>().components.map(|it| it.clamp(0.0, 1.0));
    Some(Colour { rgb: [red, green, blue].into(), alpha })
}

fn colour(text: &str, depth: usize) -> Option<color::DynamicColor> {
    let Some((_, list)) = function(text).filter(|(name, _)| name == "color-mix" && depth < DEEPEST) else {
        return color::parse_color(text.trim()).ok();
    };
    let [space, first, second] = arguments(list)[..] else { return None };
    let part = |text| {
        let (shares, colours): (Vec<_>, Vec<_>) = words(text).into_iter().partition(|word| word.ends_with('%'));
        Some((colour(colours.first()?, depth + 1)?, shares.first().and_then(|share| number(share))))
    };
    let ((first, own), (second, other)) = (part(first)?, part(second)?);
    let own = own.or(other.map(|other| 1.0 - other)).unwrap_or(0.5);
    let other = other.unwrap_or(1.0 - own);
    let mix = first.interpolate(second, words(space).get(1)?.parse().ok()?, color::HueDirection::Shorter);
    Some(mix.eval((other / (own + other)) as f32).multiply_alpha((own + other).min(1.0) as f32))
}

/// A colour as `#rrggbbaa`.
pub(super) fn hex(text: &str) -> Option<String> {
    let Colour { rgb, alpha } = css_colour(text)?;
    let bytes = rgb.extend(alpha).to_array().map(|part| (part * 255.0).round() as u8);
    Some(format!("#{:08x}", u32::from_be_bytes(bytes)))
}

/// A number, and its unit in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let digits = text.trim().trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
    let number = digits.parse().ok().filter(|number: &f64| number.is_finite())?;
    Some((number, text.trim()[digits.len()..].to_ascii_lowercase()))
}

/// A plain number or a percentage.
pub(super) fn number(text: &str) -> Option<f64> {
    match quantity(text)? {
        (number, unit) if unit.is_empty() => Some(number),
        (number, unit) => (unit == "%").then_some(number / 100.0),
    }
}

/// An angle in radians.
pub(super) fn angle(text: &str) -> Option<f64> {
    let (number, unit) = quantity(text)?;
    match &*unit {
        "" | "deg" => Some(number.to_radians()),
        "rad" => Some(number),
        "grad" => Some((number * 0.9).to_radians()),
        "turn" => Some(number * std::f64::consts::TAU),
        _ => None,
    }
}

impl Basis {
    /// A length in pixels. `whole` is what 100% comes to.
    pub fn length(&self, text: &str, whole: f64) -> Option<f64> {
        self.term(text, whole, 0).filter(|length| length.is_finite())
    }

    fn term(&self, text: &str, whole: f64, depth: usize) -> Option<f64> {
        if let Some((name, list)) = function(text).filter(|_| depth < DEEPEST) {
            let sums: Option<Vec<_>> = arguments(list).into_iter().map(|it| self.sum(it, whole, depth + 1)).collect();
            return match (&*name, &sums?[..]) {
                ("" | "calc", &[only]) => Some(only),
                ("min", all) => all.iter().copied().reduce(f64::min),
                ("max", all) => all.iter().copied().reduce(f64::max),
                ("clamp", &[least, wanted, most]) => Some(wanted.min(most).max(least)),
                _ => None,
            };
        }
        let (number, unit) = quantity(text)?;
        let pixels = match &*unit {
            "" | "px" => 1.0,
            "%" => whole / 100.0,
            "em" => self.em,
            "ex" | "ch" => self.em / 2.0,
            "rem" => self.rem,
            "in" => 96.0,
            "cm" => 96.0 / 2.54,
            "mm" => 96.0 / 25.4,
            "q" => 96.0 / 101.6,
            "pt" => 96.0 / 72.0,
            "pc" => 16.0,
            "vw" => self.viewport.x / 100.0,
            "vh" => self.viewport.y / 100.0,
            "vmin" => self.viewport.min_element() / 100.0,
            "vmax" => self.viewport.max_element() / 100.0,
            _ => return None,
        };
        Some(number * pixels)
    }

    /// The inside of a `calc()`, where `+` and `-` always stand between spaces.
    fn sum(&self, text: &str, whole: f64, depth: usize) -> Option<f64> {
        let spaced = text.replace('*', " * ").replace('/', " / ");
        let words = words(&spaced);
        let (mut sum, mut product) = (0.0, self.term(words.first()?, whole, depth)?);
        for pair in words[1..].chunks(2) {
            let operand = self.term(pair.get(1)?, whole, depth)?;
            (sum, product) = match pair[0] {
                "+" => (sum + product, operand),
                "-" => (sum + product, -operand),
                "*" => (sum, product * operand),
                "/" => (sum, product / operand),
                _ => return None,
            };
        }
        Some(sum + product)
    }

    /// A list of transform functions, flattened onto the plane. Percentages are of `size`.
    pub fn transform(&self, list: &str, size: DVec2) -> Option<DAffine2> {
        let (mut whole, mut rest) = (DAffine2::IDENTITY, list.trim());
        while !rest.is_empty() && !rest.eq_ignore_ascii_case("none") {
            let (name, call) = rest.split_at(rest.find('(')?);
            let (inside, after) = bracketed(call)?;
            whole *= self.transform_function(&name.trim().to_ascii_lowercase(), &words(inside), size)?;
            rest = after.trim_start_matches(|letter: char| letter == ',' || letter.is_whitespace());
        }
        Some(whole).filter(DAffine2::is_finite)
    }

    pub fn transform_function(&self, name: &str, arguments: &[&str], size: DVec2) -> Option<DAffine2> {
        let shift =
            |x, y| Some(DAffine2::from_translation(DVec2::new(self.length(x, size.x)?, self.length(y, size.y)?)));
        let scale = |x: Option<f64>, y: Option<f64>| Some(DAffine2::from_scale(DVec2::new(x?, y?)));
        let turn = |by| Some(DAffine2::from_mat2(rotation(angle(by)?)));
        let skew =
            |x, y| Some(DAffine2::from_cols_array(&[1.0, math::tan(angle(y)?), math::tan(angle(x)?), 1.0, 0.0, 0.0]));
        let matrix = |entries: [&str; 6]| {
            let numbers: Option<Vec<_>> = entries.into_iter().map(number).collect();
            Some(DAffine2::from_cols_slice(&numbers?))
        };
        match (name, arguments) {
            ("translate" | "translatex", &[x]) => shift(x, "0"),
            ("translatey", &[y]) => shift("0", y),
            ("translate" | "translate3d", &[x, y] | &[x, y, _]) => shift(x, y),
            ("scale", &[both]) => scale(number(both), number(both)),
            ("scalex", &[x]) => scale(number(x), Some(1.0)),
            ("scaley", &[y]) => scale(Some(1.0), number(y)),
            ("scale" | "scale3d", &[x, y] | &[x, y, _]) => scale(number(x), number(y)),
            ("rotate" | "rotatez", &[by]) | ("rotate", &["z", by]) | ("rotate3d", &["0", "0", "1", by]) => turn(by),
            ("rotate", &[by, x, y]) => Some(shift(x, y)? * turn(by)? * shift(x, y)?.inverse()),
            ("rotatex", &[by]) | ("rotate", &["x", by]) => scale(Some(1.0), angle(by).map(math::cos)),
            ("rotatey", &[by]) | ("rotate", &["y", by]) => scale(angle(by).map(math::cos), Some(1.0)),
            ("skew" | "skewx", &[x]) => skew(x, "0"),
            ("skewy", &[y]) => skew("0", y),
            ("skew", &[x, y]) => skew(x, y),
            ("matrix", &[a, b, c, d, e, f]) | ("matrix3d", &[a, b, _, _, c, d, _, _, _, _, _, _, e, f, _, _]) => {
                matrix([a, b, c, d, e, f])
            }
            ("translatez" | "scalez", [_]) => Some(DAffine2::IDENTITY),
            _ => None,
        }
    }
}

/// The place that a `transform-origin` names in a box.
pub(super) fn origin(text: &str, size: DVec2) -> Option<DVec2> {
    let stated = text.parse::<svgtypes::TransformOrigin>().ok()?;
    let offset = |length: svgtypes::Length, whole: f64| match length.unit {
        svgtypes::LengthUnit::Percent => length.number * whole / 100.0,
        _ => length.number,
    };
    Some(DVec2::new(offset(stated.x_offset, size.x), offset(stated.y_offset, size.y)))
}

pub(super) fn matrix(transform: DAffine2) -> String {
    let [a, b, c, d, e, f] = transform.to_cols_array();
    format!("matrix({a} {b} {c} {d} {e} {f})")
}
