//! `blend_mode`: the spaces in which the colours of a map can be blended.

use glam::Vec4;
use kinora_base::{Content, Gamma, Rgb, grey};

/// A map's `blend_mode` and `blend_gamma`.
#[derive(Clone, Copy, Debug, Content)]
pub struct Blending {
    /// 1 blends linear light, 2 light encoded by `gamma`, and 3 hue as 1 does and brightness as 2 does.
    pub mode: u8,
    /// The `blend_gamma`.
    pub gamma: Gamma,
    /// The gamma of the scene's colours.
    pub working: Gamma,
}

impl Blending {
    /// Converts a colour to the numbers that are blended linearly.
    pub fn coordinates(self, colour: Rgb) -> Vec4 {
        let light = colour.map(|part| self.working.decode(part));
        match self.mode {
            2 => light.map(|part| self.gamma.encode(part)).extend(0.0),
            _ => light.extend(self.gamma.encode(grey(light))),
        }
    }

    /// Reverses [`Self::coordinates`].
    pub fn colour(self, coordinates: Vec4) -> Rgb {
        let parts = coordinates.truncate();
        let light = match self.mode {
            2 => parts.map(|part| self.gamma.decode(part)),
            3 if grey(parts) > 0.0 => parts * (self.gamma.decode(coordinates.w) / grey(parts)),
            _ => parts,
        };
        light.map(|part| self.working.encode(part))
    }
}
