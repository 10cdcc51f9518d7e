//! Random numbers and smooth noise that depend on nothing but their arguments.

use super::context::smooth_step;
use glam::{DVec2, DVec3};
use kinora_base::random;

/// Two numbers from -1 to 1.
pub(super) fn scatter(seed: u32, salt: u32) -> DVec2 {
    let bits = random::mix(seed, salt);
    DVec2::new(f64::from(bits >> 16), f64::from(bits & 0xffff)) / 32767.5 - 1.0
}

/// Two numbers from -1 to 1, which wander with features about 1 apart.
pub(super) fn wander(seed: u32, at: DVec3) -> DVec2 {
    let (cell, share) = (at.floor().as_i64vec3().as_uvec3(), (at - at.floor()).map(smooth_step));
    let row = |seed| scatter(seed, cell.x).lerp(scatter(seed, cell.x.wrapping_add(1)), share.x);
    let across = |seed, cell: u32, share, inner: &dyn Fn(u32) -> DVec2| {
        inner(random::mix(seed, cell)).lerp(inner(random::mix(seed, cell.wrapping_add(1))), share)
    };
    across(seed, cell.z, share.z, &|seed| across(seed, cell.y, share.y, &row))
}
