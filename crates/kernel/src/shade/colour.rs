//! Measures of a colour, and how one texture layer divides the light that reaches it.

use super::{exp, ln, or_zero};
use crate::Single;
use kinora_base::{Rgb, Rgbft, Triple};

/// Returns the luminance, by the weights of [`kinora_base::grey`].
#[inline(always)]
pub fn grey<R: Single>(colour: Triple<R>) -> R {
    colour.dot(crate::vector::splat(colour.x, Rgb::from(Rgb::AXES.map(kinora_base::grey))))
}

/// Returns the greatest channel.
#[inline(always)]
pub fn max_channel<R: Single>(colour: Triple<R>) -> R {
    colour.x.max_precise(colour.y).max_precise(colour.z)
}

/// Returns a transmittance as one number from 0 to 1.
#[inline(always)]
pub fn transparency<R: Single>(transmittance: Triple<R>) -> R {
    grey(transmittance).abs().min_precise(1.0)
}

/// The colour of a texture layer, with POV-Ray's two kinds of transparency.
#[derive(Clone, Copy)]
pub struct LayerColour<R> {
    /// The red, green and blue of the pigment.
    pub rgb: Triple<R>,
    /// The share of light that passes, tinted by `rgb`.
    pub filter: R,
    /// The share of light that passes unchanged.
    pub transmit: R,
}

impl From<Rgbft> for LayerColour<f32> {
    #[inline(always)]
    fn from(Rgbft { rgb, filter, transmit }: Rgbft) -> Self {
        Self { rgb: rgb.into(), filter, transmit }
    }
}

impl<R: Single> LayerColour<R> {
    /// Returns what `filter` takes from the opacity. Before POV-Ray 3.7 (`legacy`), a dark colour's took less.
    #[inline(always)]
    pub fn effective_filter(self, legacy: bool) -> R {
        if legacy { self.filter * max_channel(self.rgb) } else { self.filter }
    }

    /// Returns the share of light that the layer itself scatters.
    #[inline(always)]
    pub fn opacity(self, legacy: bool) -> R {
        1.0 - (self.effective_filter(legacy) + self.transmit)
    }

    /// Returns the share of light that passes through the layer.
    #[inline(always)]
    pub fn transmittance(self) -> Triple<R> {
        self.rgb * self.filter + Triple::splat(self.transmit)
    }
}

/// Returns the factor by which an interior's faked `caustics` brighten a shadow ray that crosses its surface.
#[inline(always)]
pub fn fake_caustics<R: Single>(cosine: R, caustics: R) -> R {
    or_zero(caustics.ne(0.0), exp(ln(cosine.abs()) * caustics)) + 1.0
}
