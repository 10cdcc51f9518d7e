//! The cells of height fields. Their corners come in the order: least, along x, along z, greatest.

use crate::vector::{length, normalize};
use crate::{Double, Mask};
use kinora_base::{DMat3, Triple};

/// Returns the height of a cell's two triangles at the shares `x` and `z` of its sides.
#[inline(always)]
pub fn height<R: Double>([least, along_x, along_z, greatest]: [R; 4], x: R, z: R) -> R {
    let first = least + (along_x - least) * x + (along_z - least) * z;
    (x + z).lt(1.0).select(first, greatest + (along_z - greatest) * (1.0 - x) + (along_x - greatest) * (1.0 - z))
}

/// Returns the normal at a sample, given the rise per cell before and after it, along x and along z. A rise is NaN
/// beyond the field's edge.
///
/// It is the sum of the unit normals of the four triangles there, rounded to sixteen bits as POV-Ray stores it.
#[inline(always)]
pub fn sample_normal<R: Double>(along_x: [R; 2], along_z: [R; 2]) -> Triple<R> {
    let mut sum = Triple::splat(along_x[0].splat(0.0));
    for x in along_x {
        for z in along_z {
            let normal = Triple::new(-x, x.splat(1.0), -z);
            sum = (x + z).is_nan().select(sum, sum + normal * (1.0 / length(normal)));
        }
    }
    let scaled = normalize(sum) * sum.x.splat(f64::from(i16::MAX));
    Triple::new(scaled.x.trunc(), scaled.y.trunc(), scaled.z.trunc())
}

/// Blends the normals at a cell's corners, each at the length that makes it a unit vector in the world.
#[inline(always)]
pub fn smooth_normal<R: Double>(corners: [Triple<R>; 4], to_world: &DMat3, x: R, z: R) -> Triple<R> {
    let mut sum = Triple::splat(x.splat(0.0));
    for (normal, weight) in corners.into_iter().zip([(1.0 - x) * (1.0 - z), x * (1.0 - z), (1.0 - x) * z, x * z]) {
        sum = sum + normal * (weight / length(normal.times_matrix(to_world)));
    }
    sum
}
