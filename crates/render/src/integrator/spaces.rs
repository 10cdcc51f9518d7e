//! Moves points and normals between the world and the spaces of textures and media.

use super::Integrator;
use crate::simd::*;
use kinora_base::{Transform, Triple, Vec3s, vectorized};

#[derive(Clone, Copy)]
pub(super) enum SpaceChange {
    PointsIn,
    /// Takes normals from the world, and does not normalise them.
    NormalsIn,
    /// Takes normals to the world, and normalises them.
    NormalsOut,
}

impl Integrator<'_> {
    /// Changes each vector by the stage's frame of the number given for it.
    pub(super) fn change_space(&self, vectors: &mut Vec3s, frames: &[u32], change: SpaceChange) {
        if frames.iter().fold(0, |any, frame| any | frame) != 0 {
            vectorized!(simd => change_space(simd, &self.stage.frames, vectors, frames, change));
        }
    }
}

#[simd]
fn change_space<S: Simd>(simd: S, transforms: &[Transform], vectors: &mut Vec3s, frames: &[u32], change: SpaceChange) {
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
fn changed<S: Simd>(frame: &Transform, vector: Triple<f64x8<S>>, change: SpaceChange) -> Triple<f64x8<S>> {
    match change {
        SpaceChange::PointsIn => vector.times_affine(&frame.to_inner),
        SpaceChange::NormalsIn => vector.times_matrix(&frame.to_outer.matrix3.transpose()),
        SpaceChange::NormalsOut => vector::normalize(vector.times_matrix(&frame.to_inner.matrix3.transpose())),
    }
}
