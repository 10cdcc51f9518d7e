//! What fills and strokes are made of.

use glam::{DAffine2, DVec2};
use kinora_base::{Content, Digester, Gamma, Rgb, Shared};

/// In the scene's working space, and not multiplied by its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Colour {
    pub rgb: Rgb,
    pub alpha: f32,
}

impl Colour {
    pub const WHITE: Self = Self::opaque(Rgb::ONE);
    pub const BLACK: Self = Self::opaque(Rgb::ZERO);

    pub const fn opaque(rgb: Rgb) -> Self {
        Self { rgb, alpha: 1.0 }
    }

    /// From the language's red, green, blue, filter and transmit.
    pub fn from_numbers(numbers: kinora_motion::Parts) -> Self {
        let [red, green, blue, filter, transmit] = numbers.map(|part| if part.is_finite() { part as f32 } else { 0.0 });
        Self { rgb: Rgb::new(red, green, blue), alpha: (1.0 - filter - transmit).clamp(0.0, 1.0) }
    }

    /// From one that is multiplied by its alpha.
    pub fn from_pixel([red, green, blue, alpha]: [f32; 4]) -> Self {
        Self { rgb: Rgb::new(red, green, blue) / alpha.max(1e-6), alpha }
    }

    /// The reverse of [`Self::from_pixel`].
    pub(crate) fn premultiplied(self) -> glam::Vec4 {
        (self.rgb * self.alpha).extend(self.alpha)
    }

    pub fn converted(self, from: Gamma, to: Gamma) -> Self {
        Self { rgb: self.rgb.map(|part| from.convert(to, part)), ..self }
    }

    pub fn lerp(self, other: Self, share: f32) -> Self {
        let alpha = self.alpha + (other.alpha - self.alpha) * share;
        Self { rgb: self.rgb + (other.rgb - self.rgb) * share, alpha }
    }
}

#[derive(Clone, Debug, Content)]
pub enum Paint {
    /// White, for a drawing that has not been given a fill. A stroke takes its place.
    Plain,
    Colour(Colour),
    Gradient(Box<Gradient>),
    Image(Shared<Bitmap>, Lattice),
}

#[derive(Clone, Debug)]
pub struct Gradient {
    pub shape: GradientShape,
    /// From the shape's own space to the plane.
    pub placement: DAffine2,
    /// In rising order, and never empty.
    pub stops: Shared<Vec<(f32, Colour)>>,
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

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum GradientShape {
    /// From x = 0 to x = 1.
    Linear,
    /// From the focus to the unit circle.
    Radial { focus: DVec2 },
}

/// What lies past a gradient's ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Spread {
    Pad,
    Reflect,
    Repeat,
}

/// Pixels in the scene's working space, multiplied by their alpha, top row first.
#[derive(Debug, Content)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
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
    pub cells: usize,
    pub points: Vec<DVec2>,
}

impl Paint {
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

#[derive(Clone, Debug, Content)]
pub struct Stroke {
    pub paint: Paint,
    pub width: f64,
    pub cap: Cap,
    pub join: Join,
}

impl Stroke {
    pub fn round(paint: Paint, width: f64) -> Self {
        Self { paint, width, cap: Cap::Round, join: Join::Round }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Cap {
    Butt,
    Round,
    Square,
}

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Join {
    /// Bevelled where the point would be longer than this many widths.
    Mitre(f64),
    Round,
    Bevel,
}
