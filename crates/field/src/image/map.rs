//! An image laid over space, and read as colours, heights or choices of material.

use super::texels::TexelCoords;
use super::{Image, ImageError};
use crate::Colours;
use crate::columns::map_columns;
use kinora_base::{Column, Content, DVec2, Rgb, Rgbft, Shared, Vec3s, grey};
use kinora_kernel::pattern::EPSILON;
use kinora_kernel::warp::{image_position, latitude, longitude, poloidal_angle};
use kinora_kernel::{Mask, Real};
use std::borrow::Cow;

/// The surface that an image is wrapped around.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Projection {
    /// The unit square in x and y.
    Planar,
    /// A sphere about the origin.
    Spherical,
    /// A cylinder about the y axis.
    Cylindrical,
    /// A torus whose ring has the radius 1.
    Toroidal,
}

impl Projection {
    /// Reads the number after `map_type`.
    pub fn from_number(number: i32) -> Option<Self> {
        match number {
            0 => Some(Self::Planar),
            1 => Some(Self::Spherical),
            2 => Some(Self::Cylindrical),
            5 => Some(Self::Toroidal),
            _ => None,
        }
    }
}

/// How an image is read between the centres of its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Interpolation {
    /// The nearest pixel is taken.
    Nearest,
    /// Four pixels are blended linearly.
    Bilinear,
    /// Sixteen pixels are blended with Catmull-Rom weights.
    Bicubic,
    /// Four pixels are blended by inverse squared distance.
    NormalizedDistance,
    /// Every pixel reads as 0, which is what POV-Ray usually makes of any other number.
    Blank,
}

impl Interpolation {
    /// Reads the number after `interpolate`.
    pub fn from_number(number: i32) -> Option<Self> {
        match number {
            0 => Some(Self::Nearest),
            2 => Some(Self::Bilinear),
            3 => Some(Self::Bicubic),
            4 => Some(Self::NormalizedDistance),
            _ => None,
        }
    }
}

/// What a bump map or a pattern reads of an image.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum ImageChannel {
    /// `use_color`: its grey value.
    Colour,
    /// `use_index`: its place in the palette.
    Index,
    /// `use_alpha`: its transparency.
    Alpha,
}

/// An image with the modifiers of its `image_map`, `bump_map`, `image_pattern` or `material_map`.
#[derive(Clone, Debug, Content)]
pub struct ImageMap {
    /// The pixels.
    pub image: Shared<Image>,
    /// Its `map_type`.
    pub projection: Projection,
    /// Its `interpolate`.
    pub interpolation: Interpolation,
    /// What a bump map or a pattern reads of it.
    pub channel: ImageChannel,
    /// Whether it does not tile.
    pub once: bool,
    /// Whether the pixels at its edges go on for ever along x and along y, as in some textures of models.
    pub is_clamped: [bool; 2],
    /// How many times it fits in a unit along each axis.
    pub repeat: DVec2,
    /// How far it is shifted, in its own widths and heights.
    pub offset: DVec2,
    /// The image's palette, with the scene's changes.
    palette: Shared<Vec<Rgbft>>,
    /// The filter and transmit that every pixel of an image without a palette gains.
    added: Rgbft,
}

impl ImageMap {
    /// Lays an image over the unit square, with no interpolation.
    pub fn new(image: Shared<Image>) -> Self {
        Self {
            palette: image.palette.clone().into(),
            image,
            projection: Projection::Planar,
            interpolation: Interpolation::Nearest,
            channel: ImageChannel::Colour,
            once: false,
            is_clamped: [false; 2],
            repeat: DVec2::ONE,
            offset: DVec2::ZERO,
            added: Rgbft::BLACK,
        }
    }

    /// Applies `filter INDEX, amount`, or `filter all amount` without an index.
    pub fn set_filter(&mut self, index: Option<i64>, amount: f32) -> Result<(), ImageError> {
        self.entries(index).map(|colours| colours.iter_mut().for_each(|colour| colour.filter = amount))
    }

    /// Like [`Self::set_filter`], for `transmit`.
    pub fn set_transmit(&mut self, index: Option<i64>, amount: f32) -> Result<(), ImageError> {
        self.entries(index).map(|colours| colours.iter_mut().for_each(|colour| colour.transmit = amount))
    }

    fn entries(&mut self, index: Option<i64>) -> Result<&mut [Rgbft], ImageError> {
        match (index, self.palette.len()) {
            (None, 0) => Ok(std::slice::from_mut(&mut self.added)),
            (Some(_), 0) => Err(ImageError::NoPalette),
            (None, _) => Ok(self.palette.make_mut()),
            (Some(index), len) if !(0..len as i64).contains(&index) => Err(ImageError::NoSuchColour(index, len - 1)),
            (Some(index), _) => Ok(&mut self.palette.make_mut()[index as usize..][..1]),
        }
    }

    pub(crate) fn is_opaque(&self) -> bool {
        !self.once && self.image.opaque && self.added.is_opaque() && self.palette.iter().all(Rgbft::is_opaque)
    }

    pub(crate) fn colours(&self, points: &Vec3s) -> Colours {
        const CLEAR: Rgbft = Rgbft { rgb: Rgb::ONE, filter: 0.0, transmit: 1.0 };
        let coords = self.coords(points);
        let (texels, covered): (_, &[bool]) = (self.texels(&coords), &coords.covered());
        Colours::from_fn(points.len(), |index| if covered[index] { self.finish(texels[index]) } else { CLEAR })
    }

    /// Turns the file's numbers into the pigment's.
    #[inline(always)]
    fn finish(&self, texel: Rgbft) -> Rgbft {
        let alpha = 1.0 - texel.transmit;
        let rgb = if self.image.premultiplied && alpha > EPSILON as f32 { texel.rgb / alpha } else { texel.rgb };
        Rgbft { rgb, filter: texel.filter + self.added.filter, transmit: texel.transmit + self.added.transmit }
    }

    /// Returns 1 at the points that the image covers, and 0 elsewhere.
    pub(crate) fn coverage(&self, points: &Vec3s) -> Column<f32> {
        self.coords(points).covered().iter().map(|&covered| f32::from(covered)).collect()
    }

    /// Returns the image's values as an `image_pattern`.
    pub(crate) fn pattern_values(&self, points: &Vec3s) -> Column<f64> {
        let coords = self.coords(points);
        coords.map_covered(&self.texels(&coords), |texel| {
            let value = match self.channel {
                ImageChannel::Alpha if self.image.has_alpha => texel.transmit,
                ImageChannel::Alpha => texel.rgb.x,
                _ => grey(texel.rgb),
            };
            value.clamp(0.0, 1.0).into()
        })
    }

    /// Tells which of `count` textures each point of a `material_map` gets.
    pub(crate) fn materials(&self, points: &Vec3s, count: usize) -> Column<u32> {
        let coords = self.coords(points);
        let reds = || self.texels(&coords).iter().map(|texel| texel.rgb.x * 255.0).collect();
        coords.map_covered(&self.indices(&coords).unwrap_or_else(reds), |number| {
            // Rounding must not take a run of equal numbers below their own.
            let number = (number + 1e-3) as usize;
            (if number == count { count - 1 } else { number % count }) as u32
        })
    }

    /// Returns a `bump_map`'s heights at each point, and one pixel down to its left and right. They are NaN where the
    /// image does not reach.
    pub(crate) fn bump_heights(&self, points: &Vec3s) -> [Column<f32>; 3] {
        let heights = |coords: &TexelCoords| {
            let indices = if self.channel == ImageChannel::Index { self.indices(coords) } else { None };
            // POV-Ray makes a whole number of an interpolated index here.
            let indices = indices.map(|indices| indices.into_iter().map(f32::trunc).collect::<Vec<_>>());
            indices.unwrap_or_else(|| self.texels(coords).iter().map(|texel| grey(texel.rgb)).collect())
        };
        let coords = self.coords(points);
        let beside = |step| heights(&coords.moved(DVec2::new(step, 1.0), &self.image));
        let covered = coords.covered();
        [heights(&coords), beside(-1.0), beside(1.0)].map(|heights| {
            Column::from_fn(points.len(), |index| if covered[index] { heights[index] } else { f32::NAN })
        })
    }

    fn texels(&self, coords: &TexelCoords) -> Vec<Rgbft> {
        let mut sums = vec![Rgbft::BLACK; coords.len()];
        coords.for_each_tap(self, |pixels, weights| self.image.add_texels(&self.palette, pixels, weights, &mut sums));
        sums
    }

    /// Returns the indices of a palette image, interpolated like any other numbers.
    fn indices(&self, coords: &TexelCoords) -> Option<Vec<f32>> {
        let (indices, mut sums) = (self.image.indices()?, vec![0.0; coords.len()]);
        coords.for_each_tap(self, |pixels, weights| {
            for ((sum, &pixel), weight) in sums.iter_mut().zip(pixels).zip(weights) {
                *sum += f32::from(indices[pixel as usize]) * weight;
            }
        });
        Some(sums)
    }

    fn coords(&self, points: &Vec3s) -> TexelCoords {
        let longitudes = || Cow::Owned(map_columns!(Column<f64>: p in points => longitude(p)));
        let (across, up) = match self.projection {
            Projection::Planar => (Cow::Borrowed(&points.x), Cow::Borrowed(&points.y)),
            Projection::Spherical => (longitudes(), Cow::Owned(map_columns!(Column<f64>: p in points => latitude(p)))),
            Projection::Cylindrical => (longitudes(), Cow::Borrowed(&points.y)),
            Projection::Toroidal => {
                (longitudes(), Cow::Owned(map_columns!(Column<f64>: p in points => poloidal_angle(p, 1.0))))
            }
        };
        let columns = self.positions(&across, 0, self.image.width, matches!(across, Cow::Borrowed(_)));
        let rows = self.positions(&up, 1, self.image.height, matches!(up, Cow::Borrowed(_)));
        if self.projection == Projection::Planar {
            return TexelCoords { columns, rows };
        }
        let columns = map_columns!(Column<f64>: column in columns, p in points => {
            let reach = p.x.abs() + p.z.abs();
            let reach = if self.projection == Projection::Spherical { reach + p.y.abs() } else { reach };
            reach.eq(0.0).select(reach.constant(f64::NAN), column)
        });
        TexelCoords { columns, rows }
    }

    /// Turns coordinates along one axis into pixels. Only straight axes repeat, since the others are angles.
    fn positions(&self, coordinates: &Column<f64>, axis: usize, side: usize, straight: bool) -> Column<f64> {
        let (side, repeat, offset) = (side as f64, self.repeat[axis], self.offset[axis]);
        let direction = if axis == 0 { 1.0 } else { -1.0 };
        if self.is_clamped[axis] {
            let from_start = |coordinate: f64| if axis == 0 { coordinate } else { 1.0 - coordinate };
            return coordinates.iter().map(|&at| (from_start(at) * side).clamp(0.5, side - 0.5)).collect();
        }
        let layout = [side, direction, repeat, offset];
        map_columns!(Column<f64>: at in coordinates => image_position(at, layout, straight, self.once))
    }
}
