//! Moving points and normals between the world and the spaces of textures and media.

use super::Tracer;
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Transform, Triple, Vec3s, vectorized};
use kinora_kernel::{select, vector};

#[derive(Clone, Copy)]
pub(super) enum Change {
    PointsIn,
    /// Not to unit length.
    NormalsIn,
    /// To unit length.
    NormalsOut,
}

impl Tracer<'_> {
    /// Changes each vector by the stage's frame of the number given for it.
    pub(super) fn reframe(&self, vectors: &mut Vec3s, frames: &[u32], change: Change) {
        if frames.iter().fold(0, |any, frame| any | frame) != 0 {
            vectorized!(simd => reframe(simd, &self.stage.frames, vectors, frames, change));
        }
    }
}

#[simd]
fn reframe<S: Simd>(simd: S, transforms: &[Transform], vectors: &mut Vec3s, frames: &[u32], change: Change) {
    for (group, frames) in frames.chunks(8).enumerate() {
        let before = vectors.load(simd, group);
        let mut after = before;
        let mut left = (1u64 << frames.len()) - 1;
        while left != 0 {
            let frame = frames[left.trailing_zeros() as usize];
            let lanes = frames.iter().rfold(0, |lanes, &other| lanes << 1 | u64::from(other == frame));
            left &= !lanes;
            if frame != 0 {
                let moved = changed(&transforms[frame as usize], before, change);
                after = select(mask64x8::from_bitmask(simd, lanes), moved, after);
            }
        }
        vectors.store(group, after);
    }
}

#[inline(always)]
fn changed<S: Simd>(frame: &Transform, vector: Triple<f64x8<S>>, change: Change) -> Triple<f64x8<S>> {
    match change {
        Change::PointsIn => vector.times_affine(&frame.to_inner),
        Change::NormalsIn => vector.times_matrix(&frame.to_outer.matrix3.transpose()),
        Change::NormalsOut => vector::normalize(vector.times_matrix(&frame.to_inner.matrix3.transpose())),
    }
}
