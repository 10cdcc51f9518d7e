//! Affine maps between an inner space (an object's or a pattern's) and the space around it.

use crate::{Content, DAffine3, DMat3, DVec3, math};

/// An affine map with its inverse.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Transform {
    /// The map from the inner space to the outer one.
    pub to_outer: DAffine3,
    /// The inverse of `to_outer`.
    #[content(skip)]
    pub to_inner: DAffine3,
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self = Self { to_outer: DAffine3::IDENTITY, to_inner: DAffine3::IDENTITY };

    /// Pairs the map with its inverse.
    pub fn new(to_outer: DAffine3) -> Self {
        Self { to_outer, to_inner: to_outer.inverse() }
    }

    /// Returns this map followed by `next`.
    pub fn then(&self, next: &DAffine3) -> Self {
        Self::new(*next * self.to_outer)
    }

    /// Takes a normal to the outer space, and does not normalise it.
    #[inline]
    pub fn normal_to_outer(&self, normal: DVec3) -> DVec3 {
        self.to_inner.matrix3.transpose() * normal
    }
}

/// Returns the matrix of a `rotate`: about x, then y, then z, in degrees.
pub fn rotation(degrees: DVec3) -> DMat3 {
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.to_array().map(|angle| math::sin_cos(angle.to_radians()));
    DMat3::from_cols(
        DVec3::new(cy * cz, cy * sz, -sy),
        DVec3::new(sx * sy * cz - cx * sz, sx * sy * sz + cx * cz, sx * cy),
        DVec3::new(cx * sy * cz + sx * sz, cx * sy * sz - sx * cz, cx * cy),
    )
}

/// Returns a rotation about a unit axis, in the same sense as [`rotation`].
pub fn axis_rotation(axis: DVec3, radians: f64) -> DMat3 {
    let (sin, cos) = math::sin_cos(radians);
    let turn = |v: DVec3| v * cos + axis.cross(v) * sin + axis * (axis.dot(v) * (1.0 - cos));
    DMat3::from_cols(turn(DVec3::X), turn(DVec3::Y), turn(DVec3::Z))
}
