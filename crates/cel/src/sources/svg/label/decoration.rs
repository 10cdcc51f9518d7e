//! What a box draws besides its content: its shadows, background and borders.

use super::conic::conic_gradient;
use super::layout::corners;
use crate::Rect;
use crate::sources::svg::cascade::Computed;
use crate::sources::svg::shorthands::BORDERS;
use crate::sources::svg::values::{TRANSPARENT, arguments, hex, words};
use glam::DVec2;

/// The shades of a border that is sunk or raised, and has no colour of its own.
const DARK: &str = "#9a9a9a";
const LIGHT: &str = "#eee";
/// Each shadow is a copy of what casts it, so only the foremost of a long list are drawn.
const MAX_SHADOWS: usize = 32;

pub(super) struct Decoration {
    shadows: Vec<Shadow>,
    background: Option<String>,
    /// The link of an image that fills the box.
    image: Option<String>,
    /// In CSS's order of sides.
    borders: [Border; 4],
    /// The radius of its corners, as a length and as a share of its size.
    radius: (f64, f64),
}

#[derive(PartialEq)]
struct Border {
    width: f64,
    colour: String,
    /// The length of its dashes and gaps, in widths.
    dashes: Option<[f64; 2]>,
}

pub(super) struct Shadow {
    pub offset: DVec2,
    blur: f64,
    spread: f64,
    pub colour: String,
}

impl Shadow {
    /// The shadows in a list of CSS's, from the back to the front.
    pub fn all(list: &str, style: &Computed) -> Vec<Self> {
        let shadow = |text: &str| {
            let parts = words(text);
            let lengths: Vec<_> = parts.iter().filter_map(|part| style.basis.length(part, 0.0)).collect();
            let colour = parts.iter().find_map(|part| hex(part)).or_else(|| hex(style.typography.colour()))?;
            let [blur, spread] = [2, 3].map(|place| lengths.get(place).copied().unwrap_or(0.0));
            Some(Self { offset: DVec2::new(*lengths.first()?, *lengths.get(1)?), blur, spread, colour })
        };
        arguments(list)
            .into_iter()
            .take(MAX_SHADOWS)
            .rev()
            .filter(|text| !text.contains("inset"))
            .filter_map(shadow)
            .collect()
    }

    /// The attribute that blurs it, if any.
    pub fn filter(&self) -> String {
        if self.blur > 0.0 { format!(" filter='blur({}px)'", self.blur / 2.0) } else { String::new() }
    }
}

impl Decoration {
    pub fn border_widths(style: &Computed) -> [f64; 4] {
        BORDERS.map(|[width, kind, _]| match (style.get(kind), style.get(width)) {
            (None | Some("none" | "hidden"), _) => 0.0,
            (_, Some("thin")) => 1.0,
            (_, Some("thick")) => 5.0,
            (_, width) => width.and_then(|width| style.basis.length(width, 0.0)).unwrap_or(3.0).max(0.0),
        })
    }

    pub fn of(style: &Computed) -> Self {
        let (widths, is_visible) = (Self::border_widths(style), style.typography.get("visibility") != "hidden");
        let shown = |name| style.get(name).filter(|_| is_visible);
        let border = |side: usize| {
            let [_, kind, colour] = BORDERS[side].map(|name| style.get(name).unwrap_or_default());
            let colour = hex(colour).or_else(|| match kind {
                "inset" | "outset" if (kind == "inset") == [0, 3].contains(&side) => Some(DARK.into()),
                "inset" | "outset" => Some(LIGHT.into()),
                _ => hex(style.typography.colour()),
            });
            let dashes = [("dashed", [3.0, 2.0]), ("dotted", [1.0, 1.0])].into_iter().find(|entry| entry.0 == kind);
            let colour = colour.filter(|_| is_visible).unwrap_or(TRANSPARENT.into());
            Border { width: widths[side], colour, dashes: dashes.map(|entry| entry.1) }
        };
        let radius = |whole| style.basis.length(words(style.get("border-radius")?).first()?, whole);
        let [fixed, whole] = [0.0, 1.0].map(|whole| radius(whole).unwrap_or(0.0));
        Self {
            shadows: Shadow::all(shown("box-shadow").unwrap_or_default(), style),
            background: shown("background-color").and_then(hex).filter(|colour| !colour.ends_with("00")),
            image: shown("background-image").and_then(conic_gradient).and_then(|gradient| gradient.link()),
            borders: [0, 1, 2, 3].map(border),
            radius: (fixed, whole - fixed),
        }
    }

    /// A rectangle that lies so far outside a box, and has corners to suit.
    fn rectangle(&self, frame: Rect, growth: f64, attributes: &str) -> String {
        let radii = self.radius.1 * frame.size() + self.radius.0.min(frame.size().min_element() / 2.0);
        let DVec2 { x: rx, y: ry } = if radii.x > 0.0 { (radii + growth).max(DVec2::ZERO) } else { DVec2::ZERO };
        let (DVec2 { x, y }, size) = (frame.min - growth, (frame.size() + 2.0 * growth).max(DVec2::ZERO));
        format!("<rect x='{x}' y='{y}' width='{}' height='{}' rx='{rx}' ry='{ry}' {attributes}/>", size.x, size.y)
    }

    /// The shape within the borders of a box.
    pub fn inside(&self, size: DVec2) -> String {
        let [start, end] = corners(self.borders.each_ref().map(|border| border.width));
        self.rectangle(Rect::around([start, size - end]), 0.0, "")
    }

    /// Draws it around a box. A span that is broken over lines has borders only at the ends that it `has_ends` at.
    pub fn svg(&self, frame: Rect, has_ends: [bool; 2]) -> String {
        let mut svg = String::new();
        for shadow in &self.shadows {
            let frame = Rect { min: frame.min + shadow.offset, max: frame.max + shadow.offset };
            svg += &self.rectangle(frame, shadow.spread, &format!("fill='{}'{}", shadow.colour, shadow.filter()));
        }
        if let Some(colour) = &self.background {
            svg += &self.rectangle(frame, 0.0, &format!("fill='{colour}'"));
        }
        if let Some(link) = &self.image {
            // The image is square, so that its angles stay true, and the viewport cuts it to the box.
            let (DVec2 { x, y }, DVec2 { x: width, y: height }) = (frame.min, frame.size());
            svg += &format!(
                "<image x='{x}' y='{y}' width='{width}' height='{height}' preserveAspectRatio='xMidYMid slice' \
                 href='{link}'/>"
            );
        }
        let stroke = |Border { width, colour, dashes }: &Border| {
            let dashes = dashes.map_or("none".into(), |[dash, gap]| format!("{} {}", dash * width, gap * width));
            format!("fill='none' stroke='{colour}' stroke-width='{width}' stroke-dasharray='{dashes}'")
        };
        let is_drawn = |border: &Border| border.width > 0.0 && border.colour != TRANSPARENT;
        let first = &self.borders[0];
        if has_ends == [true; 2] && is_drawn(first) && self.borders.iter().all(|border| border == first) {
            return svg + &self.rectangle(frame, -first.width / 2.0, &stroke(first));
        }
        let Rect { min, max } = frame;
        for (side, border) in self.borders.iter().enumerate().rev().filter(|(_, border)| is_drawn(border)) {
            let half = border.width / 2.0;
            let data = match side {
                0 => format!("M{} {}H{}", min.x, min.y + half, max.x),
                2 => format!("M{} {}H{}", min.x, max.y - half, max.x),
                1 if has_ends[1] => format!("M{} {}V{}", max.x - half, min.y, max.y),
                3 if has_ends[0] => format!("M{} {}V{}", min.x + half, min.y, max.y),
                _ => continue,
            };
            svg += &format!("<path d='{data}' {}/>", stroke(border));
        }
        svg
    }
}
