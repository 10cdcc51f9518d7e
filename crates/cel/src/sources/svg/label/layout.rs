//! The sizes and places of a label's boxes.

use super::boxes::{Content, Element, Item};
use super::decoration::Decoration;
use super::{flex, markers, share};
use crate::Rect;
use crate::sources::SourceError;
use crate::sources::fonts::Fonts;
use crate::sources::svg::cascade::Computed;
use crate::sources::svg::shorthands::{MARGINS, PADDINGS};
use crate::sources::svg::values::{self, origin};
use crate::sources::svg::xml::escaped;
use glam::{DAffine2, DVec2};

/// The names of a box's size, greatest size and least size along each axis.
const SIZES: [[&str; 3]; 2] = [["width", "max-width", "min-width"], ["height", "max-height", "min-height"]];

/// What a box lies in.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub width: f64,
    /// Known only if it does not depend on the content.
    pub height: Option<f64>,
    /// Whether the box is one block among others, so that its margins may overlap its children's.
    pub is_in_flow: bool,
}

/// The room outside a box's border, and that from there to its content: at the top left, and at the bottom right.
pub(super) struct Edges {
    pub margins: [DVec2; 2],
    pub insets: [DVec2; 2],
}

/// A box or a line as SVG, with its top left at the origin.
#[derive(Default)]
pub(super) struct Fragment {
    pub size: DVec2,
    pub margins: [DVec2; 2],
    /// The heights of its first and last lines.
    pub baselines: Option<[f64; 2]>,
    /// The box around all that lies within it, which may overflow.
    pub reach: Rect,
    pub svg: String,
}

/// Lengths in CSS's order of sides, as those at the top left and those at the bottom right.
pub(super) fn corners([top, right, bottom, left]: [f64; 4]) -> [DVec2; 2] {
    [DVec2::new(left, top), DVec2::new(right, bottom)]
}

/// The room that two margins take where they meet.
fn collapsed(a: f64, b: f64) -> f64 {
    a.max(b).max(0.0) + a.min(b).min(0.0)
}

impl Edges {
    /// Percentages are of `whole`.
    pub fn of(style: &Computed, whole: f64) -> Self {
        let length = |name| style.get(name).and_then(|length| style.basis.length(length, whole)).unwrap_or(0.0);
        let [margins, paddings] = [MARGINS, PADDINGS].map(|names| corners(names.map(length)));
        let borders = corners(Decoration::border_widths(style));
        Self { margins, insets: [0, 1].map(|corner| paddings[corner] + borders[corner]) }
    }

    pub fn margin(&self) -> DVec2 {
        self.margins[0] + self.margins[1]
    }

    pub fn inset(&self) -> DVec2 {
        self.insets[0] + self.insets[1]
    }
}

impl Fragment {
    pub fn outer_size(&self) -> DVec2 {
        self.size + self.margins[0] + self.margins[1]
    }

    pub fn svg_at(self, DVec2 { x, y }: DVec2) -> String {
        match self.svg.is_empty() || (x, y) == (0.0, 0.0) {
            true => self.svg,
            false => format!("<g transform='translate({x} {y})'>{}</g>", self.svg),
        }
    }

    /// Draws another in it, after all that it has so far.
    pub fn add(&mut self, inner: Self, corner: DVec2) {
        if let Some([first, last]) = inner.baselines.map(|both| both.map(|height| height + corner.y)) {
            self.baselines = Some([self.baselines.map_or(first, |own| own[0]), last]);
        }
        let reach = inner.reach.union(Rect::around([DVec2::ZERO, inner.size]));
        self.reach = self.reach.union(Rect { min: reach.min + corner, max: reach.max + corner });
        self.svg += &inner.svg_at(corner);
    }
}

impl Element<'_> {
    /// A size that its style states, with its borders. Percentages are of `whole`, and without that count for nothing.
    fn stated(&self, name: &str, axis: usize, whole: Option<f64>) -> Option<f64> {
        let text = self.style.get(name)?;
        let length = self.style.basis.length(text, if text.contains('%') { whole? } else { 0.0 })?;
        let inset = Edges::of(&self.style, 0.0).inset()[axis];
        Some(if self.style.get("box-sizing") == Some("border-box") { length.max(inset) } else { length + inset })
    }

    pub fn stated_size(&self, axis: usize, whole: Option<f64>) -> Option<f64> {
        self.stated(SIZES[axis][0], axis, whole)
    }

    /// Its size along an axis, which is `natural` unless its style says otherwise. Tables grow to hold their content.
    fn size(&self, axis: usize, natural: f64, whole: Option<f64>) -> f64 {
        let [stated, most, least] = SIZES[axis].map(|name| self.stated(name, axis, whole));
        let size = stated.unwrap_or(natural).min(most.unwrap_or(f64::INFINITY)).max(least.unwrap_or(0.0));
        match axis {
            _ if !["table", "td", "th"].iter().any(|&tag| self.node.has_tag_name(tag)) => size,
            0 => size.max(self.widths[0] + Edges::of(&self.style, 0.0).inset().x),
            // A cell's stated height goes to its row, within which its content is aligned.
            _ if !self.node.has_tag_name("table") => natural,
            _ => size.max(natural),
        }
    }

    /// The widths of its content, where a picture keeps its shape at a stated height.
    fn natural_widths(&self, inset: DVec2) -> [f64; 2] {
        match (&self.content, self.stated_size(1, None)) {
            (Content::Picture(_, size), Some(height)) if size.y > 0.0 => [(height - inset.y) * size.x / size.y; 2],
            _ => self.widths,
        }
    }

    /// Its width with its margins, with every line broken that can be, and with none.
    pub fn outer_widths(&self) -> [f64; 2] {
        let edges = Edges::of(&self.style, 0.0);
        self.natural_widths(edges.inset()).map(|width| self.size(0, width + edges.inset().x, None) + edges.margin().x)
    }

    /// The width that it takes where it need not fill its room. It leaves that only if it must, or if it `may_overflow`.
    pub fn fitted_width(&self, room: f64, may_overflow: bool) -> f64 {
        let edges = Edges::of(&self.style, room);
        let [least, most] = self.natural_widths(edges.inset()).map(|width| width + edges.inset().x);
        self.size(0, if may_overflow { most } else { (room - edges.margin().x).max(least).min(most) }, Some(room))
    }

    pub fn clips(&self) -> bool {
        self.style.get("overflow").is_some_and(|overflow| overflow != "visible")
    }

    /// It with all that it draws, at a width.
    pub fn laid_out(&self, width: f64, room: Room, fonts: &mut Fonts) -> Result<Fragment, SourceError> {
        Ok(self.decorated(self.bare(width, room, fonts)?))
    }

    /// Its content alone, so that its box can still be stretched.
    pub fn bare(&self, width: f64, room: Room, fonts: &mut Fonts) -> Result<Fragment, SourceError> {
        let edges = Edges::of(&self.style, room.width);
        let height = self.stated_size(1, room.height).map(|it| self.size(1, it, room.height) - edges.inset().y);
        let inner = Room { width: (width - edges.inset().x).max(0.0), height, is_in_flow: false };
        let mut whole = Fragment { margins: edges.margins, ..Fragment::default() };
        let mut content = kinora_base::with_stack(|| match &self.content {
            Content::Flow(items) => {
                let is_open = |corner: usize| room.is_in_flow && !self.clips() && edges.insets[corner].y == 0.0;
                self.flow(items, inner, [is_open(0), is_open(1) && height.is_none()], fonts)
            }
            Content::Flex(items) => flex::laid_out(&self.style, items, inner, fonts),
            Content::Table(table) => table.laid_out(inner, fonts),
            Content::Picture(svg, natural) => {
                let scale = inner.width / natural.x.max(f64::MIN_POSITIVE);
                let size = DVec2::new(inner.width, height.unwrap_or(natural.y * scale));
                let svg = format!("<g transform='scale({scale} {})'>{svg}</g>", size.y / natural.y);
                Ok(Fragment { size, svg: if natural.y > 0.0 { svg } else { String::new() }, ..Fragment::default() })
            }
        })?;
        if self.style.get("display") == Some("list-item") {
            markers::add(self, &mut content, fonts)?;
        }
        for (own, inner) in whole.margins.iter_mut().zip(content.margins) {
            own.y = collapsed(own.y, inner.y);
        }
        whole.size = DVec2::new(width, self.size(1, content.size.y + edges.inset().y, room.height));
        whole.add(content, edges.insets[0]);
        Ok(whole)
    }

    /// Stacks blocks and lines. At an end that `is_open`, the margin is left for the box to take as its own.
    fn flow(&self, items: &[Item], room: Room, is_open: [bool; 2], fonts: &mut Fonts) -> Result<Fragment, SourceError> {
        let (mut whole, mut margin, mut is_at_top) = (Fragment::default(), 0.0, is_open[0]);
        for item in items {
            let fragments = match item {
                Item::Paragraph(paragraph) => paragraph.lines(&self.strut, room, fonts)?,
                Item::Block(block) => vec![self.block(block, room, fonts)?],
            };
            for fragment in fragments {
                let ([before, after], height) = (fragment.margins, fragment.size.y);
                let is_empty = height == 0.0 && fragment.baselines.is_none();
                margin = collapsed(margin, before.y);
                if !is_empty && std::mem::take(&mut is_at_top) {
                    whole.margins[0].y = std::mem::take(&mut margin);
                }
                whole.add(fragment, DVec2::new(before.x, whole.size.y + if is_at_top { 0.0 } else { margin }));
                if !is_empty {
                    whole.size.y += std::mem::take(&mut margin) + height;
                }
                margin = collapsed(margin, after.y);
            }
        }
        *if is_open[1] { &mut whole.margins[1].y } else { &mut whole.size.y } += margin;
        whole.size.x = room.width;
        Ok(whole)
    }

    /// One of its blocks, with a left margin that puts it in its place.
    fn block(&self, block: &Self, room: Room, fonts: &mut Fonts) -> Result<Fragment, SourceError> {
        let (style, filled) = (&block.style, room.width - Edges::of(&block.style, room.width).margin().x);
        let shrinks = matches!(block.content, Content::Picture(..))
            || style.get("display").is_some_and(|kind| kind.starts_with("table"))
            || style.get("width").is_some_and(|width| width.ends_with("content"));
        let width =
            if shrinks { block.fitted_width(room.width, false) } else { block.size(0, filled, Some(room.width)) };
        let mut fragment = block.laid_out(width, Room { is_in_flow: !shrinks, ..room }, fonts)?;
        let before = match ["margin-left", "margin-right"].map(|name| style.get(name) == Some("auto")) {
            [true, is_centred] => 1.0 - f64::from(is_centred) / 2.0,
            _ => self.style.typography.get("text-align").strip_prefix("-webkit-").map_or(0.0, share),
        };
        fragment.margins[0].x += (filled - width).max(0.0) * before;
        Ok(fragment)
    }

    /// Adds its background and borders to its content, and clips, fades and moves the whole.
    pub fn decorated(&self, mut fragment: Fragment) -> Fragment {
        let (style, size, decoration) = (&self.style, fragment.size, Decoration::of(&self.style));
        let frame = Rect::around([DVec2::ZERO, size]);
        if self.clips() && !fragment.reach.is_within(frame, 0.5) {
            let (id, shape) = (self.node.id().get(), decoration.inside(size));
            let clip = format!("<clipPath id='kinora-clip-{id}'>{shape}</clipPath>");
            fragment.svg = format!("{clip}<g clip-path='url(#kinora-clip-{id})'>{}</g>", fragment.svg);
            fragment.reach = frame;
        }
        fragment.svg.insert_str(0, &decoration.svg(frame, [true; 2]));
        let pivot = style.get("transform-origin").and_then(|text| origin(text, size)).unwrap_or(size / 2.0);
        let turn = style.get("transform").and_then(|list| style.basis.transform(list, size)).unwrap_or_default();
        let moved = DAffine2::from_translation(pivot + offset(style)) * turn * DAffine2::from_translation(-pivot);
        let mut attributes = String::new();
        if !moved.abs_diff_eq(DAffine2::IDENTITY, 1e-9) {
            attributes += &format!(" transform='{}'", values::matrix(moved));
            fragment.reach = fragment.reach.union(frame).transformed(&moved);
        }
        for (name, value) in ["opacity", "filter"].into_iter().filter_map(|name| Some((name, style.get(name)?))) {
            attributes += &format!(" {name}=\"{}\"", escaped(value));
        }
        if !attributes.is_empty() {
            fragment.svg = format!("<g{attributes}>{}</g>", fragment.svg);
        }
        fragment
    }
}

/// How far `position: relative` moves an element.
pub(super) fn offset(style: &Computed) -> DVec2 {
    let length = |name| style.basis.length(style.get(name)?, 0.0);
    let along = |[start, end]: [&'static str; 2]| length(start).or_else(|| Some(-length(end)?)).unwrap_or(0.0);
    match style.get("position") {
        Some("relative") => [["left", "right"], ["top", "bottom"]].map(along).into(),
        _ => DVec2::ZERO,
    }
}
