//! POV-Ray's two kinds of adaptive anti-aliasing, as rounds of refinement over a tile.

mod borders;
pub(crate) mod grid;
pub(crate) mod recursive;

pub(crate) use borders::Borders;

use crate::Antialias;
use crate::camera::seed_at;
use crate::sampling::random_point;
use crate::simd::*;
use glam::Vec4;
use kinora_base::{Column, DVec2, Gamma, Rgbs, vectorized};
use kinora_kernel::math;

/// The power curve that stands in for those of BT.709 and BT.2020, which is near enough for judging contrast.
const VIDEO_POWER: f32 = 1.9;

/// Decides whether two samples differ enough to look closer.
pub(crate) struct Contrast {
    working: Gamma,
    exponent: f32,
    threshold: f32,
}

/// A sample on the scale on which samples are compared.
#[derive(Clone, Copy, Default)]
struct Perceived(Vec4);

impl Contrast {
    pub fn new(antialias: &Antialias, working: Option<Gamma>) -> Self {
        Self {
            working: working.unwrap_or(Gamma::Linear),
            exponent: 1.0 / antialias.gamma,
            threshold: antialias.threshold,
        }
    }

    fn perceive(&self, colours: &Rgbs) -> Rgbs {
        colours.as_ref().map(|channel| vectorized!(simd => self.perceive_channel(simd, channel)))
    }

    fn perceive_values(&self, values: &[Vec4]) -> Vec<Perceived> {
        let colours = self.perceive(&Rgbs::from_fn(values.len(), |index| values[index].truncate()));
        colours.iter().zip(values).map(|(colour, value)| Perceived(colour.extend(value.w))).collect()
    }

    #[simd]
    fn perceive_channel<S: Simd>(&self, simd: S, channel: &Column<f32>) -> Column<f32> {
        let mut perceived = Column::<f32>::zeros(channel.len());
        let (srgb, exponent) = match self.working {
            Gamma::Linear => (false, self.exponent),
            Gamma::Power(power) => (false, self.exponent * power),
            Gamma::Srgb => (true, self.exponent),
            Gamma::Bt709 | Gamma::Bt2020 => (false, self.exponent * VIDEO_POWER),
        };
        for group in 0..channel.groups() {
            let mut value = channel.load(simd, group);
            if srgb {
                // This is the sRGB standard's decoding curve.
                value = value.simd_lt(0.04045).select(value / 12.92, power((value + 0.055) / 1.055, 2.4));
            }
            perceived.store(group, power(value, exponent));
        }
        perceived
    }

    #[inline(always)]
    fn differ(&self, a: Perceived, b: Perceived) -> bool {
        let [red, green, blue, transparency] = (a.0 - b.0).abs().to_array();
        (red + green) + (blue + transparency) >= self.threshold
    }
}

/// Returns `base` to the power of `exponent`, or 0 where the base is not positive.
#[inline(always)]
fn power<S: Simd>(base: f32x16<S>, exponent: f32) -> f32x16<S> {
    or_zero(base.simd_gt(0.0), math::exp(math::ln(base) * exponent))
}

/// Moves a position at random within a square of side `size`, alike in every frame.
#[inline]
fn jittered(position: DVec2, size: f64) -> DVec2 {
    if size == 0.0 {
        return position;
    }
    position + (random_point(seed_at(position), 0) - 0.5) * size
}
