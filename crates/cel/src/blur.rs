//! A blur or a glow on a group of parts.

use crate::Colour;
use kinora_base::Content;

/// A blur that is close to a Gaussian one.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Blur {
    /// Twice the standard deviation, as for shadows in CSS.
    pub radius: f64,
    /// If there is one, the blurred paint lies behind the sharp paint as a halo. Otherwise it takes its place.
    pub glow: Option<Glow>,
}

/// How blurred paint becomes a halo.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Glow {
    /// The factor on the blurred paint's opacity, which then stops at 1.
    pub strength: f32,
    /// The halo's colour. Its alpha is the share of the paint's own colour that it replaces.
    pub tint: Colour,
}

impl Blur {
    /// How many standard deviations the paint spreads.
    pub(crate) const REACH: f64 = 3.0;

    pub(crate) fn deviation(&self) -> f64 {
        self.radius / 2.0
    }

    /// The blur on the way between two, either of which may be missing.
    pub(crate) fn between(ends: [Option<Self>; 2], t: f64) -> Option<Self> {
        let given = ends[0].or(ends[1])?;
        let none = match given.glow {
            Some(glow) => Self { glow: Some(Glow { strength: 0.0, ..glow }), ..given },
            None => Self { radius: 0.0, glow: None },
        };
        let [from, to] = ends.map(|end| end.unwrap_or(none));
        let glow = from.glow.zip(to.glow).map(|(from, to)| Glow {
            strength: from.strength + (to.strength - from.strength) * t as f32,
            tint: from.tint.lerp(to.tint, t as f32),
        });
        Some(Self { radius: from.radius + (to.radius - from.radius) * t, glow })
    }
}

impl Glow {
    /// The halo's pixel for a blurred one. Both are multiplied by their alpha.
    pub(crate) fn halo(&self, blurred: glam::Vec4) -> glam::Vec4 {
        let tinted = blurred + (self.tint.rgb.extend(1.0) * blurred.w - blurred) * self.tint.alpha;
        tinted * self.strength.min(1.0 / blurred.w.max(1e-6))
    }
}
