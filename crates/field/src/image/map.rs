//! An image laid over space, and read as colours, heights or choices of material.

use super::spots::Spots;
use super::{Image, ImageError};
use crate::Colours;
use crate::lanes::{EPSILON, lanes, wrap};
use crate::wrapping::{latitudes, longitudes, ring_angles};
use fearless_simd::{f64x8, prelude::*};
use kinora_base::{Column, Content, DVec2, Rgb, Rgbft, Shared, Vec3s, grey};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Projection {
    Planar,
    Spherical,
    Cylindrical,
    Toroidal,
}

impl Projection {
    /// From the number after `map_type`.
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

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Interpolation {
    Nearest,
    Bilinear,
    Bicubic,
    NormalizedDistance,
    /// What POV-Ray usually makes of any other number: every pixel reads as 0.
    Blank,
}

impl Interpolation {
    /// From the number after `interpolate`.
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

/// `use_color`, `use_index` or `use_alpha`.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum ImageChannel {
    Colour,
    Index,
    Alpha,
}

#[derive(Clone, Debug, Content)]
pub struct ImageMap {
    pub image: Shared<Image>,
    pub projection: Projection,
    pub interpolation: Interpolation,
    pub channel: ImageChannel,
    pub once: bool,
    pub repeat: DVec2,
    pub offset: DVec2,
    /// The image's, with the scene's changes.
    palette: Shared<Vec<Rgbft>>,
    /// Filter and transmit for every pixel of an image without a palette.
    added: Rgbft,
}

impl ImageMap {
    pub fn new(image: Shared<Image>) -> Self {
        Self {
            palette: image.palette.clone().into(),
            image,
            projection: Projection::Planar,
            interpolation: Interpolation::Nearest,
            channel: ImageChannel::Colour,
            once: false,
            repeat: DVec2::ONE,
            offset: DVec2::ZERO,
            added: Rgbft::BLACK,
        }
    }

    /// `filter INDEX, amount`, or `filter all amount` without an index.
    pub fn set_filter(&mut self, index: Option<i64>, amount: f32) -> Result<(), ImageError> {
        self.entries(index).map(|colours| colours.iter_mut().for_each(|colour| colour.filter = amount))
    }

    /// Likewise for `transmit`.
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
        let spots = self.spots(points);
        let (texels, found): (_, &[bool]) = (self.texels(&spots), &spots.found());
        Colours::from_fn(points.len(), |index| if found[index] { self.finish(texels[index]) } else { CLEAR })
    }

    /// From the file's numbers to the pigment's.
    #[inline(always)]
    fn finish(&self, texel: Rgbft) -> Rgbft {
        let alpha = 1.0 - texel.transmit;
        let rgb = if self.image.premultiplied && alpha > EPSILON as f32 { texel.rgb / alpha } else { texel.rgb };
        Rgbft { rgb, filter: texel.filter + self.added.filter, transmit: texel.transmit + self.added.transmit }
    }

    /// 1 at the points that it covers, and otherwise 0.
    pub(crate) fn coverage(&self, points: &Vec3s) -> Column<f32> {
        self.spots(points).found().iter().map(|&found| f32::from(found)).collect()
    }

    /// Its values as an `image_pattern`.
    pub(crate) fn pattern_values(&self, points: &Vec3s) -> Column<f64> {
        let spots = self.spots(points);
        spots.keep(&self.texels(&spots), |texel| {
            let value = match self.channel {
                ImageChannel::Alpha if self.image.has_alpha => texel.transmit,
                ImageChannel::Alpha => texel.rgb.x,
                _ => grey(texel.rgb),
            };
            value.clamp(0.0, 1.0).into()
        })
    }

    /// Which of `count` textures each point of a `material_map` gets.
    pub(crate) fn materials(&self, points: &Vec3s, count: usize) -> Column<u32> {
        let spots = self.spots(points);
        let reds = || self.texels(&spots).iter().map(|texel| texel.rgb.x * 255.0).collect();
        spots.keep(&self.indices(&spots).unwrap_or_else(reds), |number| {
            // Rounding must not take a run of equal numbers below their own.
            let number = (number + 1e-3) as usize;
            (if number == count { count - 1 } else { number % count }) as u32
        })
    }

    /// For a `bump_map`: the heights at each point, and one pixel down to its left and right.
    pub(crate) fn bump_heights(&self, points: &Vec3s) -> Column<Option<[f32; 3]>> {
        let heights = |spots: &Spots| {
            let indices = if self.channel == ImageChannel::Index { self.indices(spots) } else { None };
            // POV-Ray makes a whole number of an interpolated index here.
            let indices = indices.map(|indices| indices.into_iter().map(f32::trunc).collect::<Vec<_>>());
            indices.unwrap_or_else(|| self.texels(spots).iter().map(|texel| grey(texel.rgb)).collect())
        };
        let spots = self.spots(points);
        let beside = |step| heights(&spots.moved(DVec2::new(step, 1.0), &self.image));
        let (here, left, right, found) = (heights(&spots), beside(-1.0), beside(1.0), spots.found());
        Column::from_fn(points.len(), |index| found[index].then(|| [here[index], left[index], right[index]]))
    }

    fn texels(&self, spots: &Spots) -> Vec<Rgbft> {
        let mut sums = vec![Rgbft::BLACK; spots.len()];
        spots.for_each_tap(self, |pixels, weights| self.image.add_texels(&self.palette, pixels, weights, &mut sums));
        sums
    }

    /// Those of a palette image, interpolated like any other numbers.
    fn indices(&self, spots: &Spots) -> Option<Vec<f32>> {
        let (indices, mut sums) = (self.image.indices()?, vec![0.0; spots.len()]);
        spots.for_each_tap(self, |pixels, weights| {
            for ((sum, &pixel), weight) in sums.iter_mut().zip(pixels).zip(weights) {
                *sum += f32::from(indices[pixel as usize]) * weight;
            }
        });
        Some(sums)
    }

    fn spots(&self, points: &Vec3s) -> Spots {
        let (across, up) = match self.projection {
            Projection::Planar => (Cow::Borrowed(&points.x), Cow::Borrowed(&points.y)),
            Projection::Spherical => (Cow::Owned(longitudes(points)), Cow::Owned(latitudes(points))),
            Projection::Cylindrical => (Cow::Owned(longitudes(points)), Cow::Borrowed(&points.y)),
            Projection::Toroidal => (Cow::Owned(longitudes(points)), Cow::Owned(ring_angles(points, 1.0))),
        };
        let columns = self.positions(&across, 0, self.image.width, matches!(across, Cow::Borrowed(_)));
        let rows = self.positions(&up, 1, self.image.height, matches!(up, Cow::Borrowed(_)));
        if self.projection == Projection::Planar {
            return Spots { columns, rows };
        }
        let columns = lanes!(Column<f64>: column in columns, p in points => {
            let reach = p.x.abs() + p.z.abs();
            let reach = if self.projection == Projection::Spherical { reach + p.y.abs() } else { reach };
            reach.simd_eq(0.0).select(f64x8::splat(reach.simd, f64::NAN), column)
        });
        Spots { columns, rows }
    }

    /// From coordinates along one axis to pixels. Only straight axes repeat; the others are angles.
    fn positions(&self, coordinates: &Column<f64>, axis: usize, side: usize, straight: bool) -> Column<f64> {
        let (side, repeat, offset) = (side as f64, self.repeat[axis], self.offset[axis]);
        let direction = if axis == 0 { 1.0 } else { -1.0 };
        lanes!(Column<f64>: coordinate in coordinates => {
            let share = if straight { coordinate.fract() } else { coordinate };
            let position = (share * repeat - offset) * side + EPSILON;
            let wrapped = wrap(position * (direction / side)) * side;
            let inside = coordinate.simd_ge(0.0) & coordinate.simd_le(1.0) & position.simd_ge(0.0) & position.simd_lt(side);
            if self.once { inside.select(wrapped, f64x8::splat(share.simd, f64::NAN)) } else { wrapped }
        })
    }
}
