//! What a field is evaluated with, and the colours that it returns.

use crate::NoiseSettings;
use kinora_base::{Column, Content, DVec3, Rgb, Rgbft, Rgbs, Vec3s};

/// A batch of points at which a pigment, normal or pattern is evaluated.
#[derive(Clone, Copy)]
pub struct TextureContext<'a> {
    /// The scene's noise settings.
    pub noise: NoiseSettings,
    /// The points, in the space that the field's own transforms lead to.
    pub points: &'a Vec3s,
    /// The surface that the points lie on. Only fields whose `reads_surface()` is true need it.
    pub surface: Option<SurfaceContext<'a>>,
}

impl<'a> TextureContext<'a> {
    /// Makes the context of points that lie on no surface, as in media, functions and the sky.
    pub fn in_space(noise: NoiseSettings, points: &'a Vec3s) -> Self {
        Self { noise, points, surface: None }
    }

    /// Returns the context of the same hits, with their points in another space.
    pub fn at(self, points: &'a Vec3s) -> Self {
        Self { points, ..self }
    }
}

/// What `slope`, `aoi` and `uv_mapping` read of a surface, in world space.
#[derive(Clone, Copy)]
pub struct SurfaceContext<'a> {
    /// The points that were hit.
    pub positions: &'a Vec3s,
    /// The unit normals there.
    pub normals: &'a Vec3s,
    /// The directions of the rays that hit them.
    pub ray_directions: &'a Vec3s,
    /// The surface coordinates, as (u, v, 0).
    pub uvs: &'a Vec3s,
}

/// A batch of colours with their transparency.
#[derive(Clone, Debug)]
pub struct Colours {
    /// The colours.
    pub rgb: Rgbs,
    /// The transparency that tints what passes.
    pub filter: Column<f32>,
    /// The transparency that does not.
    pub transmit: Column<f32>,
}

impl Colours {
    /// Repeats one colour.
    pub fn filled(len: usize, colour: Rgbft) -> Self {
        Self::from_channels(colour.to_array().map(|value| Column::filled(len, value)))
    }

    /// Joins columns of red, green, blue, filter and transmit.
    pub fn from_channels([red, green, blue, filter, transmit]: [Column<f32>; 5]) -> Self {
        Self { rgb: Rgbs::new(red, green, blue), filter, transmit }
    }

    /// Reverses [`Self::from_channels`].
    pub fn into_channels(self) -> [Column<f32>; 5] {
        [self.rgb.x, self.rgb.y, self.rgb.z, self.filter, self.transmit]
    }

    /// Makes each colour from its index.
    #[inline(always)]
    pub fn from_fn(len: usize, mut colour: impl FnMut(usize) -> Rgbft) -> Self {
        let mut channels = std::array::from_fn(|_| Column::zeros(len));
        let [red, green, blue, filter, transmit] = channels.each_mut().map(|channel| &mut channel[..len]);
        for index in 0..len {
            [red[index], green[index], blue[index], filter[index], transmit[index]] = colour(index).to_array();
        }
        Self::from_channels(channels)
    }

    /// Returns one colour.
    #[inline]
    pub fn get(&self, index: usize) -> Rgbft {
        Rgbft { rgb: self.rgb.get(index), filter: self.filter[index], transmit: self.transmit[index] }
    }
}

/// A solid, as the object pattern sees it.
pub trait Inside: Content + std::fmt::Debug + Send + Sync {
    /// Tells which points lie inside.
    fn contains(&self, points: &Vec3s) -> Column<bool>;
}

impl<T: Inside> Inside for kinora_base::Shared<T> {
    fn contains(&self, points: &Vec3s) -> Column<bool> {
        (**self).contains(points)
    }
}

/// Opaque colours that are worked out elsewhere, such as those on a surface's control points.
pub trait ColourSource: Content + std::fmt::Debug + Send + Sync {
    /// Tells whether the source is evaluated at (u, v, 0), and not at points in space.
    fn is_over_uv(&self) -> bool;
    /// Returns the colour at a point.
    fn colour(&self, point: DVec3) -> Rgb;
}
