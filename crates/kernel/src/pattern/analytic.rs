//! The patterns that vary continuously. Their constants are POV-Ray's.

use crate::math::{atan2_turns, fract, powf, saturate, sin_turns, triangle_wave};
use crate::vector::{hypot, l1_norm, length};
use crate::{Double, Mask, Real};
use kinora_base::{DVec3, Triple};
use std::f64::consts::TAU;

/// Makes bands along z, which `turbulence` bends by `amount`.
#[inline(always)]
pub fn agate<R: Double>(p: Triple<R>, turbulence: R, amount: f64) -> R {
    powf((sin_turns(turbulence * (1.3 * amount) + p.z * 1.1) * 0.5 + 0.5).max(0.0), 0.77)
}

/// Falls from 1 at the origin to 0 on the cube of side 2.
#[inline(always)]
pub fn boxed<R: Double>(p: Triple<R>) -> R {
    saturate(1.0 - p.x.abs().max(p.y.abs()).max(p.z.abs()))
}

/// Falls from 1 on the y axis to 0 on the unit cylinder.
#[inline(always)]
pub fn cylindrical<R: Double>(p: Triple<R>) -> R {
    saturate(1.0 - hypot(p.x, p.z))
}

/// Cubes the noise, which leaves scattered peaks.
#[inline(always)]
pub fn dents<R: Real>(noise: R) -> R {
    noise * noise * noise
}

/// Rises by 1 in each unit along a unit vector.
#[inline(always)]
pub fn gradient<R: Double>(p: Triple<R>, direction: DVec3) -> R {
    wrap_above_one(p.x * direction.x + p.y * direction.y + p.z * direction.z)
}

/// Drops the whole part of a value above 1, as `gradient` and `function` do.
#[inline(always)]
pub fn wrap_above_one<R: Double>(value: R) -> R {
    value.gt(1.0).select(fract(value), value)
}

/// Makes regular spots: the squared mean of the sines of the coordinates.
#[inline(always)]
pub fn leopard<R: Double>(p: Triple<R>) -> R {
    let sum = sin_turns(p.x * (1.0 / TAU)) + sin_turns(p.y * (1.0 / TAU)) + sin_turns(p.z * (1.0 / TAU));
    sum * sum * (1.0 / 9.0)
}

/// Makes concentric shells, one unit apart.
#[inline(always)]
pub fn onion<R: Double>(p: Triple<R>) -> R {
    fract(length(p))
}

/// Falls from 1 on the plane y = 0 to 0 one unit from it.
#[inline(always)]
pub fn planar<R: Double>(p: Triple<R>) -> R {
    saturate(1.0 - p.y.abs())
}

/// Returns the offset from the middle of the point's unit cell, scaled by a Bézier curve of its length.
#[inline(always)]
pub fn quilt_offset<R: Double>(p: Triple<R>, [control0, control1]: [f64; 2]) -> Triple<R> {
    /// 2/√3, to POV-Ray's digits: the reciprocal of the distance to a cell's corner.
    const TO_CORNER: f64 = 1.154_700_538;
    let offset = Triple::new(fract(p.x) - 0.5, fract(p.y) - 0.5, fract(p.z) - 0.5);
    let t = length(offset);
    let s = 1.0 - t;
    let curve = t * (t * t + s * (s * control0 + t * control1) * 3.0);
    offset * (curve * TO_CORNER)
}

/// Makes a pillow in each unit cell.
#[inline(always)]
pub fn quilted<R: Double>(p: Triple<R>, controls: [f64; 2]) -> R {
    l1_norm(quilt_offset(p, controls)) * (1.0 / 3.0)
}

/// Rises by 1 in a turn about the y axis.
#[inline(always)]
pub fn radial<R: Double>(p: Triple<R>) -> R {
    // POV-Ray gives a fixed value this near the axis.
    let on_axis = p.x.abs().max(p.z.abs()).lt(0.001);
    on_axis.select(p.x.constant(0.25), atan2_turns(p.x, p.z) + 0.75)
}

/// Falls from 1 at the origin to 0 on the unit sphere.
#[inline(always)]
pub fn spherical<R: Double>(p: Triple<R>) -> R {
    saturate(1.0 - length(p))
}

/// Winds `arms` arms about the z axis. This is `spiral1` before its turbulence.
#[inline(always)]
pub fn spiral<R: Double>(p: Triple<R>, arms: f64) -> R {
    let radius = hypot(p.x, p.y);
    p.z + radius + radius.eq(0.0).select(radius, fract(atan2_turns(p.y, p.x) + 0.25)) * arms
}

/// Crosses the arms of a [`spiral`] with rings about the z axis.
#[inline(always)]
pub fn spiral2<R: Double>(p: Triple<R>, spiral: R) -> R {
    triangle_wave(wood(p)) + triangle_wave(spiral)
}

/// Makes rings about the z axis.
#[inline(always)]
pub fn wood<R: Double>(p: Triple<R>) -> R {
    hypot(p.x, p.y)
}

/// Makes the rings of [`wood`] wander, by a sine of each coordinate and its turbulence.
#[inline(always)]
pub fn turbulent_wood<R: Double>(p: Triple<R>, turbulence: Triple<R>, amount: DVec3) -> R {
    hypot(p.x + sin_turns((p.x + turbulence.x) * amount.x), p.y + sin_turns((p.y + turbulence.y) * amount.y))
}

/// One of the spherical waves that `ripples` and `waves` add up.
#[derive(Clone, Copy)]
pub struct Ripple {
    /// The point that it spreads from.
    pub centre: DVec3,
    /// Its crests in each unit of distance.
    pub frequency: f64,
    /// Its phase at the centre, in turns.
    pub phase: f64,
    /// The height of a crest.
    pub amplitude: f64,
}

impl Ripple {
    /// Returns the phase at a distance from the centre, in turns.
    #[inline(always)]
    pub fn phase_at<R: Double>(&self, distance: R) -> R {
        distance * self.frequency + self.phase
    }

    /// Returns the height at a point.
    #[inline(always)]
    pub fn height<R: Double>(&self, p: Triple<R>) -> R {
        sin_turns(self.phase_at(length(p - self.centre))) * self.amplitude
    }

    /// Returns what the wave adds to a normal, at an `offset` from its centre that has this `distance` and `phase`.
    #[inline(always)]
    pub fn bump<R: Real>(&self, offset: Triple<R>, distance: R, phase: R) -> Triple<R> {
        offset * (sin_turns(phase) * phase.constant(self.amplitude) / distance.max(distance.constant(1e-20)))
    }
}
