//! A drawing at one moment: painted parts, and the box that effects measure by.

use crate::plane::growth;
use crate::{Blur, Colour, Join, Matte, Outline, Paint, Stroke};
use glam::{DAffine2, DVec2};
use kinora_base::{Content, Shared};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A level box. It is empty if `min` lies above `max`.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Rect {
    /// The lower left corner.
    pub min: DVec2,
    /// The upper right corner.
    pub max: DVec2,
}

impl Default for Rect {
    fn default() -> Self {
        Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY }
    }
}

impl Rect {
    /// The smallest box that holds the points.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let mut bounds = Self::default();
        points.into_iter().for_each(|point| bounds.include(point));
        bounds
    }

    /// What a picture of this many pixels shows.
    pub fn of_picture([width, height]: [u32; 2]) -> Self {
        let size = DVec2::new(f64::from(width) / f64::from(height.max(1)), 1.0);
        Self::around([1.0 - size, 1.0 + size].map(|corner| corner * crate::FIELD / 2.0))
    }

    /// Grows the box to hold a point.
    pub fn include(&mut self, point: DVec2) {
        (self.min, self.max) = (self.min.min(point), self.max.max(point));
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn meets(&self, other: Self) -> bool {
        self.max.cmpge(other.min).all() && self.min.cmple(other.max).all()
    }

    pub(crate) fn grown(self, by: f64) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    /// Whether it sticks out of another by no more than `slack`.
    pub(crate) fn is_within(&self, other: Self, slack: f64) -> bool {
        (self.min + slack).cmpge(other.min).all() && (self.max - slack).cmple(other.max).all()
    }

    /// Whether the box holds no point.
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The width and height, which are 0 for an empty box.
    pub fn size(&self) -> DVec2 {
        if self.is_empty() { DVec2::ZERO } else { self.max - self.min }
    }

    /// The box's centre, or the origin if it is empty.
    pub fn centre(&self) -> DVec2 {
        if self.is_empty() { DVec2::ZERO } else { self.min.midpoint(self.max) }
    }

    /// The box around it, once it is moved.
    pub(crate) fn transformed(self, affine: &DAffine2) -> Self {
        if self.is_empty() { self } else { Self::around(self.corners().map(|corner| affine.transform_point2(corner))) }
    }

    /// The corners, anticlockwise from the lower left.
    pub fn corners(&self) -> [DVec2; 4] {
        [self.min, DVec2::new(self.max.x, self.min.y), self.max, DVec2::new(self.min.x, self.max.y)]
    }
}

/// Decides by the winding number which places a fill covers, as in SVG.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum FillRule {
    /// Odd winding numbers are filled.
    #[default]
    EvenOdd,
    /// All winding numbers but 0 are filled.
    NonZero,
}

impl FillRule {
    /// Whether a place with this winding number is filled.
    pub fn fills(self, winding: i32) -> bool {
        if self == Self::EvenOdd { winding % 2 != 0 } else { winding != 0 }
    }
}

/// Outlines that are filled together, then stroked: a shape with its holes, or a letter.
#[derive(Clone, Debug, Default, Content)]
pub struct Part {
    /// The shape's edges and holes.
    pub outlines: Vec<Outline>,
    /// Which places within the outlines are filled.
    pub rule: FillRule,
    /// The paint of the area, if it has any.
    pub fill: Option<Paint>,
    /// The line along the outlines, which is painted over the fill.
    pub stroke: Option<Stroke>,
    /// The groups that the part is composited in, innermost first. Neighbouring parts under equal layers are painted together, and then composited as one.
    pub layers: Vec<Shared<Layer>>,
    /// An SVG `id` or a D-MAC track's label. Inbetweening pairs parts of the same name.
    pub name: Option<Arc<str>>,
    /// The character that the part shows, if it is one glyph of text or of a formula.
    /// Inbetweening takes each glyph to a twin with the same character.
    pub glyph: Option<char>,
}

/// A group of parts that is composited as one, through a blur, a matte and an opacity.
#[derive(Clone, Debug, Content)]
pub struct Layer {
    /// From 0 for unseen to 1 for opaque.
    pub opacity: f32,
    /// The mask that limits where the parts show.
    pub matte: Option<Matte>,
    /// The blur or glow, which comes before the matte.
    pub blur: Option<Blur>,
    /// Tells apart neighbouring groups that are composited alike.
    pub group: u32,
}

impl Default for Layer {
    fn default() -> Self {
        Self { opacity: 1.0, matte: None, blur: None, group: 0 }
    }
}

impl Layer {
    /// Whether it has nothing but an opacity.
    pub(crate) fn is_plain(&self) -> bool {
        self.matte.is_none() && self.blur.is_none()
    }
}

impl Part {
    /// The character that a formula's rules go by, such as the bar of a fraction.
    pub(crate) const RULE: char = '─';

    pub(crate) fn is_rule(&self) -> bool {
        self.glyph == Some(Self::RULE)
    }

    /// Makes a part that is filled even-odd with [`Paint::Plain`].
    pub fn plain(outlines: Vec<Outline>) -> Self {
        Self { outlines, fill: Some(Paint::Plain), ..Self::default() }
    }

    /// Other outlines, painted like these.
    pub fn with_outlines(&self, outlines: Vec<Outline>) -> Self {
        let Self { rule, fill, stroke, layers, name, glyph, .. } = self;
        let (fill, stroke, layers, name) = (fill.clone(), stroke.clone(), layers.clone(), name.clone());
        Self { outlines, rule: *rule, fill, stroke, layers, name, glyph: *glyph }
    }

    /// The box around the outlines, without the stroke's width.
    pub fn bounds(&self) -> Rect {
        self.outlines.iter().map(Outline::bounds).fold(Rect::default(), Rect::union)
    }

    /// A box that holds all its paint. It is quicker to find than the bounds.
    pub(crate) fn reach(&self) -> Rect {
        Outline::hull_of(&self.outlines).grown(self.spill())
    }

    /// The part's stroke, and its blurred paint, lie no further than this from the outlines.
    pub(crate) fn spill(&self) -> f64 {
        let blurred: f64 = self.layers.iter().filter_map(|layer| Some(Blur::REACH * layer.blur?.deviation())).sum();
        blurred
            + self.stroke.as_ref().map_or(0.0, |stroke| {
                stroke.width.max(0.0) * if let Join::Mitre(limit) = stroke.join { limit.max(1.0) } else { 1.0 }
            })
    }

    /// Neighbours that share their outermost layer, or have none, once `lifted` layers are taken off.
    pub(crate) fn by_layer(parts: &[Self], lifted: usize) -> impl Iterator<Item = (Option<&Layer>, &[Self])> {
        let key = move |part: &Self| part.layers.iter().nth_back(lifted).map(Content::digest);
        let groups = parts.chunk_by(move |a, b| key(a) == key(b));
        groups.map(move |group| (group[0].layers.iter().nth_back(lifted).map(|layer| &**layer), group))
    }

    /// The paints of the fill and the stroke.
    pub fn paints_mut(&mut self) -> impl Iterator<Item = &mut Paint> {
        self.fill.iter_mut().chain(self.stroke.iter_mut().map(|stroke| &mut stroke.paint))
    }
}

/// Plain geometry and paint, at one moment.
#[derive(Clone, Debug, Default, Content)]
pub struct Drawing {
    /// The parts, from the back to the front.
    pub parts: Vec<Part>,
    /// The box before any effect. Effects measure by it and leave it alone.
    pub rest: Rect,
}

impl Drawing {
    /// Makes a drawing whose box at rest is its present bounds.
    pub fn new(parts: Vec<Part>) -> Self {
        let mut drawing = Self { parts, rest: Rect::default() };
        drawing.rest = drawing.bounds();
        drawing
    }

    /// The box around the outlines as they are now.
    pub fn bounds(&self) -> Rect {
        self.parts.iter().map(Part::bounds).fold(Rect::default(), Rect::union)
    }

    /// The box around the outlines and their strokes, as a round pen draws those.
    pub fn extent(&self) -> Rect {
        let half_width = |part: &Part| part.stroke.as_ref().map_or(0.0, |stroke| stroke.width.max(0.0) / 2.0);
        self.parts.iter().map(|part| part.bounds().grown(half_width(part))).fold(Rect::default(), Rect::union)
    }

    /// The outlines of all parts, in order.
    pub fn outlines(&self) -> impl Iterator<Item = &Outline> {
        self.parts.iter().flat_map(|part| &part.outlines)
    }

    /// The outlines of all parts, to be changed.
    pub fn outlines_mut(&mut self) -> impl Iterator<Item = &mut Outline> {
        self.parts.iter_mut().flat_map(|part| &mut part.outlines)
    }

    /// The number of points in all outlines, without handles.
    pub fn point_count(&self) -> usize {
        self.outlines().map(|outline| outline.points.len()).sum()
    }

    /// Replaces curves by straight edges that stray no further than `tolerance`.
    pub fn flatten(&mut self, tolerance: f64) {
        self.outlines_mut().for_each(|outline| outline.flatten(tolerance));
    }

    /// Moves outlines, paint and mattes, and scales strokes. Curves stay curves, and `rest` stays where it is.
    pub fn transform(&mut self, affine: &DAffine2) {
        let growth = growth(affine);
        for part in &mut self.parts {
            part.outlines.iter_mut().for_each(|outline| outline.transform(affine));
            part.paints_mut().for_each(|paint| paint.transform(affine));
            if let Some(stroke) = &mut part.stroke {
                stroke.width *= growth;
            }
        }
        self.change_layers(|layer| {
            layer.matte.iter_mut().for_each(|matte| matte.transform(affine));
            layer.blur.iter_mut().for_each(|blur| blur.radius *= growth);
        });
    }

    /// Transforms the drawing and its box at rest.
    pub(crate) fn moved(mut self, affine: &DAffine2) -> Self {
        self.transform(affine);
        Self { rest: self.rest.transformed(affine), ..self }
    }

    /// Scales the drawing evenly, and centres it, so that it just fits a box.
    pub fn fitted(mut self, place: Rect) -> Self {
        let bounds = self.bounds();
        let scale = (place.size() / bounds.size().max(DVec2::splat(1e-9))).min_element();
        self.transform(&DAffine2::from_cols(
            DVec2::X * scale,
            DVec2::Y * scale,
            place.centre() - bounds.centre() * scale,
        ));
        Self::new(self.parts)
    }

    /// Puts other parts in front. They are composited on their own, even if they are a copy of those behind.
    pub(crate) fn add_in_front(&mut self, parts: impl IntoIterator<Item = Part>) {
        let (behind, first) = (self.parts.last().and_then(|part| part.layers.last()).cloned(), self.parts.len());
        self.parts.extend(parts);
        let (Some(behind), mut own) = (behind, None) else { return };
        let outermost = self.parts[first..].iter_mut().map_while(|part| part.layers.last_mut());
        for layer in outermost.take_while(|layer| Shared::digest(layer) == behind.digest()) {
            *layer =
                own.get_or_insert_with(|| Shared::new(Layer { group: !behind.group, ..(*behind).clone() })).clone();
        }
    }

    /// Puts all parts under one more layer.
    pub fn add_layer(&mut self, layer: Layer) {
        let layer = Shared::new(layer);
        self.parts.iter_mut().for_each(|part| part.layers.push(layer.clone()));
    }

    /// Makes the drawing see-through as a whole: its parts still hide one another.
    pub fn fade(&mut self, opacity: f64) {
        if opacity < 1.0 {
            let group = self.digest().0[0] as u32;
            self.add_layer(Layer { opacity: opacity.max(0.0) as f32, group, ..Layer::default() });
        }
    }

    /// The number of pixels in its images, each counted once.
    pub(crate) fn pixel_count(&self) -> usize {
        let paints =
            self.parts.iter().flat_map(|part| part.fill.iter().chain(part.stroke.iter().map(|stroke| &stroke.paint)));
        let size = |paint: &Paint| {
            if let Paint::Image(bitmap, _) = paint { Some((bitmap.digest(), bitmap.pixels.len())) } else { None }
        };
        paints.filter_map(size).collect::<BTreeMap<_, _>>().into_values().sum()
    }

    /// Changes every colour but those of mattes. An image that many parts show is changed once.
    pub(crate) fn recolour(&mut self, change: impl Fn(Colour) -> Colour) {
        let mut changed = BTreeMap::new();
        for paint in self.parts.iter_mut().flat_map(Part::paints_mut) {
            match paint {
                Paint::Image(bitmap, _) => {
                    let new = changed.entry(bitmap.digest()).or_insert_with(|| Shared::new(bitmap.recoloured(&change)));
                    *bitmap = new.clone();
                }
                other => other.recolour(&change),
            }
        }
    }

    /// Changes each matte once, however many parts lie under it.
    pub fn change_mattes(&mut self, mut change: impl FnMut(&mut Matte)) {
        self.change_layers(|layer| layer.matte.iter_mut().for_each(&mut change));
    }

    /// Changes each layer that has a matte or a blur once.
    fn change_layers(&mut self, mut change: impl FnMut(&mut Layer)) {
        let mut changed = BTreeMap::new();
        for layer in self.parts.iter_mut().flat_map(|part| &mut part.layers).filter(|layer| !layer.is_plain()) {
            let entry = changed.entry(layer.digest()).or_insert_with(|| {
                let mut copy = (**layer).clone();
                change(&mut copy);
                Shared::new(copy)
            });
            *layer = entry.clone();
        }
    }
}
