//! The few quaternion operations that need trigonometry, which has to give the same bits on every machine.

use glam::DQuat;
use kinora_base::{DVec3, math};

/// `axis` is of unit length.
#[inline]
pub fn about(axis: DVec3, radians: f64) -> DQuat {
    if radians == 0.0 {
        return DQuat::IDENTITY;
    }
    let (sin, cos) = math::sin_cos(radians / 2.0);
    DQuat::from_vec4((axis * sin).extend(cos))
}

/// The turn about a vector by its length.
#[inline]
pub fn by_vector(vector: DVec3) -> DQuat {
    let (axis, radians) = vector.normalize_and_length();
    about(axis, radians)
}

/// The inverse of [`by_vector`], the short way round.
pub fn to_vector(turn: DQuat) -> DVec3 {
    let (axis, sin) = (turn.xyz() * turn.w.signum()).normalize_and_length();
    axis * (2.0 * math::atan2(sin, turn.w.abs()))
}

/// At even speed, the short way round. It goes on beyond 0 and 1.
pub fn between(from: DQuat, to: DQuat, share: f64) -> DQuat {
    by_vector(to_vector(to * from.conjugate()) * share) * from
}

/// The angle about a unit axis from one vector to another.
pub fn angle_about(axis: DVec3, from: DVec3, to: DVec3) -> f64 {
    math::atan2(axis.dot(from.cross(to)), from.dot(to) - from.dot(axis) * to.dot(axis))
}
