//! The colour of a paint at each pixel.

use super::image::Texture;
use super::{Pixel, View, lay_over};
use crate::{Gradient, GradientShape, Paint, Spread};
use glam::{DAffine2, DVec2, Vec4};
use std::ops::Range;

/// A gradient is tabulated in this many steps.
const SHADES: usize = 1024;

pub(super) enum Shader {
    Even(Vec4),
    Gradient(Ramp),
    Image(Texture),
}

pub(super) struct Ramp {
    from_pixels: DAffine2,
    gradient: Gradient,
    /// Empty for a shape so small that it would ask for fewer.
    shades: Vec<Vec4>,
}

impl Shader {
    /// For the pixels in `area`.
    pub fn new(paint: &Paint, view: &View, area: [Range<usize>; 2]) -> Self {
        match paint {
            Paint::Plain => Self::Even(Vec4::ONE),
            Paint::Colour(colour) => Self::Even(colour.premultiplied()),
            Paint::Gradient(gradient) => {
                let count = if area[0].len() * area[1].len() < SHADES { 0 } else { SHADES + 2 };
                let from_pixels = (view.to_pixels * gradient.placement).inverse();
                let shades = (0..count).map(|step| shade(gradient, step)).collect();
                Self::Gradient(Ramp { from_pixels, gradient: (**gradient).clone(), shades })
            }
            Paint::Image(bitmap, lattice) => Self::Image(Texture::new(bitmap, lattice, view, area)),
        }
    }

    /// Paints a run of pixels in one row.
    #[inline]
    pub fn paint(&self, run: &mut [Pixel], [column, row]: [usize; 2], cover: f32) {
        match self {
            Self::Even(colour) if colour.w * cover >= 1.0 => run.fill(colour.to_array()),
            Self::Even(colour) => {
                let (top, through) = (colour * cover, 1.0 - colour.w * cover);
                run.iter_mut().for_each(|pixel| *pixel = (top + Vec4::from(*pixel) * through).into());
            }
            Self::Gradient(ramp) => {
                run.iter_mut().zip(column..).for_each(|(pixel, x)| lay_over(pixel, ramp.at(centre(x, row)) * cover));
            }
            Self::Image(texture) => {
                run.iter_mut().zip(column..).for_each(|(pixel, x)| lay_over(pixel, texture.at(x, row) * cover));
            }
        }
    }
}

#[inline]
pub(super) fn centre(column: usize, row: usize) -> DVec2 {
    DVec2::new(column as i64 as f64 + 0.5, row as i64 as f64 + 0.5)
}

#[inline(never)]
fn shade(gradient: &Gradient, step: usize) -> Vec4 {
    gradient.at(step as f32 / SHADES as f32).premultiplied()
}

impl Ramp {
    #[inline]
    fn at(&self, pixel: DVec2) -> Vec4 {
        let place = self.from_pixels.transform_point2(pixel);
        let way = match self.gradient.shape {
            GradientShape::Linear => place.x,
            // The circle that is `way` from the focus to the unit circle, and passes through the place.
            GradientShape::Radial { focus } => {
                let (offset, room) = (place - focus, 1.0 - focus.length_squared());
                let lean = offset.dot(focus);
                (lean + (lean * lean + room * offset.length_squared()).sqrt()) / room
            }
        };
        let way = match self.gradient.spread {
            Spread::Pad => way,
            Spread::Repeat => way.rem_euclid(1.0),
            Spread::Reflect => 1.0 - (way.rem_euclid(2.0) - 1.0).abs(),
        };
        let position = if way.is_nan() { 1.0 } else { way.clamp(0.0, 1.0) as f32 } * SHADES as f32;
        let step = position as u32;
        let [low, high] = match self.shades.get(step as usize..step as usize + 2) {
            Some(&[low, high]) => [low, high],
            _ => [0, 1].map(|next| shade(&self.gradient, step as usize + next)),
        };
        low + (high - low) * (position - step as f32)
    }
}
