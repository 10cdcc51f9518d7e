//! The question that every field answers: what are your values at these points?

use crate::NoiseSettings;
use kinora_base::{Column, Content, DVec3, Rgb, Rgbft, Rgbs, Vec3s};

/// Where a field is asked for its values.
#[derive(Clone, Copy)]
pub struct TextureContext<'a> {
    pub noise: NoiseSettings,
    /// In the space that the field's own transforms lead to.
    pub points: &'a Vec3s,
    /// Needed only by fields whose `reads_surface()` is true.
    pub surface: Option<SurfaceContext<'a>>,
}

impl<'a> TextureContext<'a> {
    /// Points that lie on no surface, as in media, functions and the sky.
    pub fn in_space(noise: NoiseSettings, points: &'a Vec3s) -> Self {
        Self { noise, points, surface: None }
    }

    /// The same hits, seen from another space.
    pub fn at(self, points: &'a Vec3s) -> Self {
        Self { points, ..self }
    }
}

/// What slope, aoi and uv_mapping read, in world space.
#[derive(Clone, Copy)]
pub struct SurfaceContext<'a> {
    pub positions: &'a Vec3s,
    pub normals: &'a Vec3s,
    pub ray_directions: &'a Vec3s,
    /// (u, v, 0).
    pub uvs: &'a Vec3s,
}

/// A batch of colours with their transparency.
#[derive(Clone, Debug)]
pub struct Colours {
    pub rgb: Rgbs,
    pub filter: Column<f32>,
    pub transmit: Column<f32>,
}

impl Colours {
    pub fn filled(len: usize, colour: Rgbft) -> Self {
        Self::from_channels(colour.to_array().map(|value| Column::filled(len, value)))
    }

    pub fn from_channels([red, green, blue, filter, transmit]: [Column<f32>; 5]) -> Self {
        Self { rgb: Rgbs::new(red, green, blue), filter, transmit }
    }

    pub fn into_channels(self) -> [Column<f32>; 5] {
        [self.rgb.x, self.rgb.y, self.rgb.z, self.filter, self.transmit]
    }

    #[inline(always)]
    pub fn from_fn(len: usize, mut colour: impl FnMut(usize) -> Rgbft) -> Self {
        let mut channels = std::array::from_fn(|_| Column::zeros(len));
        let [red, green, blue, filter, transmit] = channels.each_mut().map(|channel| &mut channel[..len]);
        for index in 0..len {
            [red[index], green[index], blue[index], filter[index], transmit[index]] = colour(index).to_array();
        }
        Self::from_channels(channels)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Rgbft {
        Rgbft { rgb: self.rgb.get(index), filter: self.filter[index], transmit: self.transmit[index] }
    }
}

/// A solid, as the object pattern sees it.
pub trait Inside: Content + std::fmt::Debug + Send + Sync {
    fn contains(&self, points: &Vec3s) -> Column<bool>;
}

impl<T: Inside> Inside for kinora_base::Shared<T> {
    fn contains(&self, points: &Vec3s) -> Column<bool> {
        (**self).contains(points)
    }
}

/// Opaque colours that are worked out elsewhere, such as those on a surface's control points.
pub trait ColourSource: Content + std::fmt::Debug + Send + Sync {
    /// Whether it is asked at (u, v, 0), and not at places in space.
    fn is_over_uv(&self) -> bool;
    fn colour(&self, point: DVec3) -> Rgb;
}
