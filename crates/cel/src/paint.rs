//! What fills and strokes are made of.

use glam::{DAffine2, DVec2};
use kinora_base::{Content, Digester, Gamma, Rgb, Shared};

/// A colour in the scene's working space, and not multiplied by its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Colour {
    /// Red, green and blue.
    pub rgb: Rgb,
    /// From 0 for clear to 1 for opaque.
    pub alpha: f32,
}

impl Colour {
    /// Opaque white.
    pub const WHITE: Self = Self::opaque(Rgb::ONE);
    /// Opaque black.
    pub const BLACK: Self = Self::opaque(Rgb::ZERO);

    /// A colour with an alpha of 1.
    pub const fn opaque(rgb: Rgb) -> Self {
        Self { rgb, alpha: 1.0 }
    }

    /// Converts the language's red, green, blue, filter and transmit.
    pub fn from_numbers(numbers: kinora_motion::Parts) -> Self {
        let [red, green, blue, filter, transmit] = numbers.map(|part| if part.is_finite() { part as f32 } else { 0.0 });
        Self { rgb: Rgb::new(red, green, blue), alpha: (1.0 - filter - transmit).clamp(0.0, 1.0) }
    }

    /// Converts a colour that is multiplied by its alpha.
    pub fn from_pixel([red, green, blue, alpha]: [f32; 4]) -> Self {
        Self { rgb: Rgb::new(red, green, blue) / alpha.max(1e-6), alpha }
    }

    /// The reverse of [`Self::from_pixel`].
    pub(crate) fn premultiplied(self) -> glam::Vec4 {
        (self.rgb * self.alpha).extend(self.alpha)
    }

    /// The same colour in another space.
    pub fn converted(self, from: Gamma, to: Gamma) -> Self {
        Self { rgb: self.rgb.map(|part| from.convert(to, part)), ..self }
    }

    /// The colour that lies `share` of the way to another.
    pub fn lerp(self, other: Self, share: f32) -> Self {
        let alpha = self.alpha + (other.alpha - self.alpha) * share;
        Self { rgb: self.rgb + (other.rgb - self.rgb) * share, alpha }
    }
}

/// What a fill or a stroke is coloured with.
#[derive(Clone, Debug, Content)]
pub enum Paint {
    /// White, for a drawing that has not been given a fill. A stroke takes its place.
    Plain,
    /// One colour all over.
    Colour(Colour),
    /// Colours that change across the plane.
    Gradient(Box<Gradient>),
    /// An image, and where it lies.
    Image(Shared<Bitmap>, Lattice),
}

/// Colours that change along a line, or outward from a point.
#[derive(Clone, Debug)]
pub struct Gradient {
    /// Whether the gradient is linear or radial.
    pub shape: GradientShape,
    /// The map from the shape's own space to the plane.
    pub placement: DAffine2,
    /// The stops, in rising order and never empty.
    pub stops: Shared<Vec<(f32, Colour)>>,
    /// What lies beyond its ends.
    pub spread: Spread,
}

impl Gradient {
    /// Stops that give the same shades when they are mixed in another space.
    pub(crate) fn converted_stops(&self, from: Gamma, to: Gamma) -> Vec<(f32, Colour)> {
        let (mut ahead, mut stops) = (self.stops.iter().rev().copied().collect::<Vec<_>>(), Vec::new());
        while let Some(here) = ahead.pop() {
            let converted = here.1.converted(from, to);
            while let Some(&next) = ahead.last().filter(|next| next.0 - here.0 > 0.004) {
                let (wanted, got) = (here.1.lerp(next.1, 0.5), converted.lerp(next.1.converted(from, to), 0.5));
                if wanted.converted(from, Gamma::Srgb).rgb.abs_diff_eq(got.converted(to, Gamma::Srgb).rgb, 1.0 / 255.0)
                {
                    break;
                }
                ahead.push((here.0.midpoint(next.0), wanted));
            }
            stops.push((here.0, converted));
        }
        stops
    }

    /// The colour at a share of the way from its start to its end.
    pub fn at(&self, way: f32) -> Colour {
        let next = self.stops.partition_point(|stop| stop.0 <= way);
        match (self.stops.get(next.wrapping_sub(1)), self.stops.get(next)) {
            (Some(from), Some(to)) => from.1.lerp(to.1, (way - from.0) / (to.0 - from.0)),
            (from, to) => from.or(to).map_or(Colour::default(), |stop| stop.1),
        }
    }
}

impl Content for Gradient {
    fn feed(&self, digester: &mut Digester) {
        (self.shape, self.placement.to_cols_array(), &self.stops, self.spread).feed(digester);
    }
}

/// How a gradient runs in its own space.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum GradientShape {
    /// The gradient runs from x = 0 to x = 1.
    Linear,
    /// The gradient runs from the focus to the unit circle.
    Radial {
        /// The point where the gradient starts.
        focus: DVec2,
    },
}

/// What lies past a gradient's ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Spread {
    /// The colours at the ends go on.
    Pad,
    /// The gradient runs to and fro.
    Reflect,
    /// The gradient starts again.
    Repeat,
}

/// Pixels in the scene's working space, multiplied by their alpha, top row first.
#[derive(Debug, Content)]
pub struct Bitmap {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// Premultiplied RGBA, in reading order.
    pub pixels: Vec<[f32; 4]>,
}

impl Bitmap {
    pub(crate) fn recoloured(&self, change: impl Fn(Colour) -> Colour) -> Self {
        let changed = |&pixel: &[f32; 4]| change(Colour::from_pixel(pixel)).premultiplied().to_array();
        Self { pixels: self.pixels.iter().map(changed).collect(), ..*self }
    }
}

/// Where an image lies: the corners of a grid of `cells` by `cells`, row by row from its top left.
#[derive(Clone, Debug, Content)]
pub struct Lattice {
    /// The number of cells along each side.
    pub cells: usize,
    /// The cells' corners, in reading order.
    pub points: Vec<DVec2>,
}

impl Paint {
    /// Moves a gradient or an image by an affine map.
    pub fn transform(&mut self, affine: &DAffine2) {
        match self {
            Self::Plain | Self::Colour(_) => {}
            Self::Gradient(gradient) => gradient.placement = *affine * gradient.placement,
            Self::Image(_, lattice) => lattice.points.iter_mut().for_each(|at| *at = affine.transform_point2(*at)),
        }
    }

    /// One colour to stand for it.
    pub fn mean(&self) -> Colour {
        let weighted = |colour: Colour| colour.premultiplied().as_dvec4();
        let (sum, count): (glam::DVec4, _) = match self {
            Self::Plain => return Colour::WHITE,
            Self::Colour(colour) => return *colour,
            Self::Gradient(gradient) => ((0..=16).map(|step| weighted(gradient.at(step as f32 / 16.0))).sum(), 17),
            Self::Image(bitmap, _) => {
                (bitmap.pixels.iter().map(|&pixel| glam::Vec4::from(pixel).as_dvec4()).sum(), bitmap.pixels.len())
            }
        };
        Colour::from_pixel((sum / count as f64).as_vec4().into())
    }

    /// Changes every colour, an image's too.
    pub fn recolour(&mut self, change: impl Fn(Colour) -> Colour) {
        match self {
            Self::Plain => *self = Self::Colour(change(Colour::WHITE)),
            Self::Colour(colour) => *colour = change(*colour),
            Self::Gradient(gradient) => gradient.stops.make_mut().iter_mut().for_each(|stop| stop.1 = change(stop.1)),
            Self::Image(bitmap, _) => *bitmap = bitmap.recoloured(change).into(),
        }
    }
}

/// A line along outlines.
#[derive(Clone, Debug, Content)]
pub struct Stroke {
    /// What the line is coloured with.
    pub paint: Paint,
    /// The line's whole width.
    pub width: f64,
    /// The shape of its ends.
    pub cap: Cap,
    /// The shape of its corners.
    pub join: Join,
}

impl Stroke {
    /// A stroke with round caps and joins.
    pub fn round(paint: Paint, width: f64) -> Self {
        Self { paint, width, cap: Cap::Round, join: Join::Round }
    }
}

/// The shape of a stroke's end, as in SVG.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Cap {
    /// The stroke stops at the end point.
    Butt,
    /// A half disc is added.
    Round,
    /// A half square is added.
    Square,
}

/// The shape of a stroke's corner, as in SVG.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Join {
    /// Bevelled where the point would be longer than this many widths.
    Mitre(f64),
    /// The corner is an arc.
    Round,
    /// The corner is cut straight across.
    Bevel,
}
