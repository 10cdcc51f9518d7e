//! An image laid over space, and read as colours, heights or choices of material.

use super::{Image, ImageError, is_opaque};
use crate::Colours;
use crate::lanes::{EPSILON, lanes, wrap};
use crate::wrapping::{latitudes, longitudes, ring_angles};
use fearless_simd::{f64x8, prelude::*};
use glam::Vec4;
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

/// Positions in pixels from the top left corner. The first is NaN where the image gives no colour.
struct Spots(Column<f64>, Column<f64>);

impl Spots {
    #[inline(always)]
    fn get(&self, index: usize) -> Option<DVec2> {
        Some(DVec2::new(self.0[index], self.1[index])).filter(|spot| !spot.is_nan())
    }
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
        !self.once && self.image.opaque && is_opaque(&self.added) && self.palette.iter().all(is_opaque)
    }

    pub(crate) fn colours(&self, points: &Vec3s) -> Colours {
        const CLEAR: Rgbft = Rgbft { rgb: Rgb::ONE, filter: 0.0, transmit: 1.0 };
        let spots = self.spots(points);
        Colours::from_fn(points.len(), |index| spots.get(index).map_or(CLEAR, |spot| self.colour_at(spot)))
    }

    pub(crate) fn greys(&self, points: &Vec3s) -> Column<f64> {
        self.read(points, |spot| grey(self.colour_at(spot).rgb).into())
    }

    /// Its values as an `image_pattern`.
    pub(crate) fn pattern_values(&self, points: &Vec3s) -> Column<f64> {
        let has_alpha = !self.image.opaque || matches!(self.image.channels, 2 | 4 | 5);
        self.read(points, |spot| {
            let colour = self.colour_at(spot);
            let value = match self.channel {
                ImageChannel::Alpha if has_alpha => colour.transmit,
                ImageChannel::Alpha => colour.rgb.x,
                _ => grey(colour.rgb),
            };
            value.clamp(0.0, 1.0).into()
        })
    }

    /// Which of `count` textures each point of a `material_map` gets.
    pub(crate) fn materials(&self, points: &Vec3s, count: usize) -> Column<u32> {
        self.read(points, |spot| {
            let number = self.index_at(spot).unwrap_or_else(|| self.colour_at(spot).rgb.x * 255.0) as usize;
            (if number == count { count - 1 } else { number % count }) as u32
        })
    }

    /// For a `bump_map`: the heights at each point, and one pixel down to its left and right.
    pub(crate) fn bump_heights(&self, points: &Vec3s) -> Column<Option<[f32; 3]>> {
        let size = DVec2::new(self.image.width as f64, self.image.height as f64);
        let height = |spot: DVec2| {
            let spot = DVec2::select(spot.cmplt(DVec2::ZERO), spot + size, spot);
            let spot = DVec2::select(spot.cmpge(size), spot - size, spot);
            let index = if self.channel == ImageChannel::Index { self.index_at(spot) } else { None };
            index.unwrap_or_else(|| grey(self.colour_at(spot).rgb))
        };
        self.read(points, |spot| Some([spot, spot + DVec2::new(-1.0, 1.0), spot + DVec2::ONE].map(height)))
    }

    /// Where there is no colour the result is the default.
    fn read<T: Copy + Default>(&self, points: &Vec3s, value: impl Fn(DVec2) -> T) -> Column<T> {
        let spots = self.spots(points);
        Column::from_fn(points.len(), |index| spots.get(index).map(&value).unwrap_or_default())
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
            return Spots(columns, rows);
        }
        let columns = lanes!(Column<f64>: column in columns, p in points => {
            let reach = p.x.abs() + p.z.abs();
            let reach = if self.projection == Projection::Spherical { reach + p.y.abs() } else { reach };
            reach.simd_eq(0.0).select(f64x8::splat(reach.simd, f64::NAN), column)
        });
        Spots(columns, rows)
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

    fn colour_at(&self, spot: DVec2) -> Rgbft {
        let (mut sum, mut filter) = (Vec4::ZERO, 0.0);
        self.for_each_tap(
            spot,
            #[inline(always)]
            |at, weight| {
                let texel = self.image.texel(at, &self.palette);
                sum += texel.rgb.extend(texel.transmit) * weight;
                filter += texel.filter * weight;
            },
        );
        let alpha = 1.0 - sum.w;
        let rgb =
            if self.image.premultiplied && alpha > EPSILON as f32 { sum.truncate() / alpha } else { sum.truncate() };
        Rgbft { rgb, filter: filter + self.added.filter, transmit: sum.w + self.added.transmit }
    }

    /// Indices are interpolated like any other numbers.
    fn index_at(&self, spot: DVec2) -> Option<f32> {
        self.image.index(0)?;
        let mut sum = 0.0;
        self.for_each_tap(spot, |at, weight| sum += f32::from(self.image.index(at).unwrap_or_default()) * weight);
        // Rounding must not take a run of equal indices below their own.
        Some(sum + 1e-3)
    }

    /// Visits the pixels that make up the value at a spot, with their weights.
    #[inline(always)]
    fn for_each_tap(&self, spot: DVec2, mut visit: impl FnMut(usize, f32)) {
        let (width, height) = (self.image.width as i64, self.image.height as i64);
        let fit = |index: i64, side: i64| match index {
            _ if (0..side).contains(&index) => index,
            _ if self.once => index.clamp(0, side - 1),
            _ => index.rem_euclid(side),
        };
        let at = |column, row| (fit(row, height) * width + fit(column, width)) as usize;
        if self.interpolation == Interpolation::Nearest {
            return visit(at(spot.x as i64, spot.y as i64), 1.0);
        }
        let next = (spot + 0.5).as_i64vec2();
        let [across, down] = (spot + 0.5 - next.as_dvec2()).as_vec2().to_array();
        if self.interpolation == Interpolation::Bicubic {
            let column_weights = catmull_rom(across);
            for (row, row_weight) in (next.y - 2..).zip(catmull_rom(down)) {
                for (column, column_weight) in (next.x - 2..).zip(column_weights) {
                    visit(at(column, row), row_weight * column_weight);
                }
            }
            return;
        }
        let (x_gaps, y_gaps) = (Vec4::new(0.0, 1.0, 0.0, 1.0) - across, Vec4::new(0.0, 0.0, 1.0, 1.0) - down);
        let weights = if self.interpolation == Interpolation::Bilinear {
            (1.0 - x_gaps.abs()) * (1.0 - y_gaps.abs())
        } else {
            let nearness = 1.0 / (x_gaps * x_gaps + y_gaps * y_gaps + 1e-20);
            nearness / nearness.to_array().iter().sum::<f32>()
        };
        for (corner, weight) in (0..).zip(weights.to_array()) {
            visit(at(next.x - 1 + corner % 2, next.y - 1 + corner / 2), weight);
        }
    }
}

/// The weights of four samples for a point between the middle two.
#[inline(always)]
pub(crate) fn catmull_rom(along: f32) -> [f32; 4] {
    let short = 1.0 - along;
    let inner = |gap: f32| (1.5 * gap - 2.5) * gap * gap + 1.0;
    [-0.5 * along * short * short, inner(along), inner(short), -0.5 * along * along * short]
}
