//! Colours and transfer curves.

use crate::{Content, math};

/// Red, green and blue (as x, y and z) in the scene's working space, unclamped.
pub type Rgb = glam::Vec3;

/// Returns POV-Ray's grey value.
#[inline(always)]
pub fn grey(colour: Rgb) -> f32 {
    0.297 * colour.x + 0.589 * colour.y + 0.114 * colour.z
}

/// A colour with POV-Ray's two kinds of transparency: `filter` tints what passes, `transmit` does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Rgbft {
    /// The red, green and blue, in linear light.
    pub rgb: Rgb,
    /// The share of light that passes through, tinted by `rgb`.
    pub filter: f32,
    /// The share of light that passes through untinted.
    pub transmit: f32,
}

impl Rgbft {
    /// Opaque black.
    pub const BLACK: Self = Self::opaque(Rgb::ZERO);

    /// Returns the colour with no filter or transmit.
    pub const fn opaque(rgb: Rgb) -> Self {
        Self { rgb, filter: 0.0, transmit: 0.0 }
    }

    /// Tells whether no light passes through.
    #[inline]
    pub fn is_opaque(&self) -> bool {
        self.filter == 0.0 && self.transmit == 0.0
    }

    /// Takes red, green, blue, filter and transmit, in that order.
    pub const fn from_array([red, green, blue, filter, transmit]: [f32; 5]) -> Self {
        Self { rgb: Rgb::new(red, green, blue), filter, transmit }
    }

    /// Returns red, green, blue, filter and transmit, in that order.
    pub const fn to_array(self) -> [f32; 5] {
        [self.rgb.x, self.rgb.y, self.rgb.z, self.filter, self.transmit]
    }
}

/// How stored numbers relate to linear light.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Gamma {
    /// Values are stored as linear light.
    Linear,
    /// Linear light is the stored value to this power.
    Power(f32),
    /// The curve of sRGB.
    Srgb,
    /// The curve of ITU-R BT.709.
    Bt709,
    /// The curve of ITU-R BT.2020, which is that of BT.709 with more digits.
    Bt2020,
}

impl Gamma {
    /// Returns the curve that has this name in small letters.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "srgb" => Some(Self::Srgb),
            "bt709" => Some(Self::Bt709),
            "bt2020" => Some(Self::Bt2020),
            _ => None,
        }
    }

    /// Returns the gain of a television curve, and the light at which its straight toe ends.
    fn gain_and_toe(self) -> (f32, f32) {
        if self == Self::Bt709 { (1.099, 0.018) } else { (1.099_296_8, 0.018_053_97) }
    }

    /// Makes a power curve. As in POV-Ray, one within 1% of linear counts as linear.
    pub fn power(exponent: f32) -> Self {
        if (exponent - 1.0).abs() <= 0.01 { Self::Linear } else { Self::Power(exponent) }
    }

    /// Converts a stored number to linear light.
    pub fn decode(self, stored: f32) -> f32 {
        match self {
            Self::Linear => stored,
            Self::Power(exponent) => math::powf(stored.max(0.0), exponent),
            Self::Srgb if stored < 0.04045 => stored / 12.92,
            Self::Srgb => math::powf((stored + 0.055) / 1.055, 2.4),
            Self::Bt709 | Self::Bt2020 => match self.gain_and_toe() {
                (_, toe) if stored < 4.5 * toe => stored / 4.5,
                (gain, _) => math::powf((stored + gain - 1.0) / gain, 1.0 / 0.45),
            },
        }
    }

    /// Converts linear light to a stored number.
    pub fn encode(self, light: f32) -> f32 {
        match self {
            Self::Linear => light,
            Self::Power(exponent) => math::powf(light.max(0.0), 1.0 / exponent),
            Self::Srgb if light <= 0.003_130_8 => light * 12.92,
            Self::Srgb => 1.055 * math::powf(light, 1.0 / 2.4) - 0.055,
            Self::Bt709 | Self::Bt2020 => match self.gain_and_toe() {
                (_, toe) if light < toe => light * 4.5,
                (gain, _) => gain * math::powf(light, 0.45) - (gain - 1.0),
            },
        }
    }

    /// Converts a number of this curve to one of `target`.
    pub fn convert(self, target: Self, stored: f32) -> f32 {
        if self == target { stored } else { target.encode(self.decode(stored)) }
    }
}
