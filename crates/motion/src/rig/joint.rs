//! One joint: how it may move, and how it has moved.

use super::turn;
use glam::DQuat;
use kinora_base::{Content, DVec3, math};

/// A node of a rig.
#[derive(Clone, Debug, Content)]
pub struct Joint {
    /// The name that scenes call it by.
    pub name: String,
    /// The joint's position at rest, in the rig's space.
    pub rest: DVec3,
    /// The index of the joint that it hangs from.
    pub parent: Option<usize>,
    /// How the joint may move.
    pub freedom: Freedom,
}

/// Angles are in radians from rest, and axes are as at rest. Limits may be infinite.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Freedom {
    /// The joint's bone may lean by `swing` in any direction, and turn about itself within `twist`.
    Ball {
        /// The greatest lean.
        swing: f64,
        /// The least and the greatest turn about the bone.
        twist: [f64; 2],
    },
    /// The joint turns about one axis.
    Hinge {
        /// The axis, as it lies at rest.
        axis: DVec3,
        /// The least and the greatest angle.
        limits: [f64; 2],
    },
    /// The joint moves along one axis.
    Slide {
        /// The axis, as it lies at rest.
        axis: DVec3,
        /// The least and the greatest shift.
        limits: [f64; 2],
    },
    /// The joint turns and moves in any way.
    Free,
    /// The joint moves only with its parent.
    Fixed,
}

impl Freedom {
    /// Limits that allow everything.
    pub const UNLIMITED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
    /// A ball joint with no limits.
    pub const BALL: Self = Self::Ball { swing: f64::INFINITY, twist: Self::UNLIMITED };

    /// The error follows "the joint".
    pub fn check(&self) -> Result<(), &'static str> {
        match *self {
            Self::Hinge { axis, .. } | Self::Slide { axis, .. } if axis.try_normalize().is_none() => {
                Err("has an axis with no direction")
            }
            Self::Ball { swing, .. } if swing < 0.0 || swing.is_nan() => Err("has a swing limit below 0"),
            Self::Ball { twist: [low, high], .. }
            | Self::Hinge { limits: [low, high], .. }
            | Self::Slide { limits: [low, high], .. } => match low <= high {
                false => Err("has crossed limits: the lower one comes first"),
                true if low > LARGEST || high < -LARGEST => Err("has limits that allow nothing finite"),
                true => Ok(()),
            },
            Self::Free | Self::Fixed => Ok(()),
        }
    }
}

/// Squares and products of larger numbers could overflow.
pub(super) const LARGEST: f64 = 1e50;

pub(super) fn is_usable(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(LARGEST)).all()
}

impl Joint {
    pub(super) fn check(&self) -> Result<(), &'static str> {
        if is_usable(self.rest) { self.freedom.check() } else { Err("has an infinite or undefined position") }
    }
}

/// Every kind of freedom in one form: a twist about an axis, then a swing of that axis, and a shift.
#[derive(Clone, Copy, Debug)]
pub(super) struct JointLimits {
    pub axis: DVec3,
    pub swing: f64,
    pub twist: [f64; 2],
    /// The limits of the shift along the axis.
    pub slide: [f64; 2],
    /// It may be shifted across the axis too.
    pub is_free: bool,
}

/// How far a joint is from rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub(super) struct Setting {
    /// A rotation vector at right angles to the axis.
    pub swing: DVec3,
    pub twist: f64,
    pub shift: DVec3,
}

impl JointLimits {
    pub fn new(freedom: Freedom, bone: DVec3) -> Self {
        let none = Self { axis: bone, swing: 0.0, twist: [0.0; 2], slide: [0.0; 2], is_free: false };
        match freedom {
            Freedom::Ball { swing, twist } => Self { swing, twist, ..none },
            Freedom::Hinge { axis, limits } => Self { axis: axis.normalize(), twist: limits, ..none },
            Freedom::Slide { axis, limits } => Self { axis: axis.normalize(), slide: limits, ..none },
            Freedom::Free => Self { slide: Freedom::UNLIMITED, is_free: true, ..Self::new(Freedom::BALL, bone) },
            Freedom::Fixed => none,
        }
    }

    pub fn swings(&self) -> bool {
        self.swing > 0.0
    }

    pub fn twists(&self) -> bool {
        self.twist[0] < self.twist[1]
    }

    pub fn slides(&self) -> bool {
        self.slide[0] < self.slide[1]
    }

    #[inline]
    pub fn turn(&self, setting: &Setting) -> DQuat {
        let twist = turn::about(self.axis, setting.twist);
        if self.swings() { turn::by_vector(setting.swing) * twist } else { twist }
    }

    /// The nearest setting within the limits.
    #[inline]
    pub fn limited(&self, Setting { swing, twist, shift }: Setting) -> Setting {
        Setting {
            swing: if self.swings() { swing.clamp_length_max(self.swing) } else { DVec3::ZERO },
            twist: twist.clamp(self.twist[0], self.twist[1]),
            shift: if self.is_free {
                shift
            } else {
                self.axis * shift.dot(self.axis).clamp(self.slide[0], self.slide[1])
            },
        }
    }

    /// The setting that comes nearest to a turn.
    pub fn setting(&self, turn: DQuat, shift: DVec3) -> Setting {
        let twist = 2.0 * math::atan2(turn.xyz().dot(self.axis) * turn.w.signum(), turn.w.abs());
        let swing = turn::to_vector(turn * turn::about(self.axis, -twist));
        self.limited(Setting { swing, twist, shift })
    }

    /// A ball takes the short way round; a hinge goes through every angle between the two.
    pub fn between(&self, from: &Setting, to: &Setting, share: f64) -> Setting {
        let shift = from.shift.lerp(to.shift, share);
        if self.swings() {
            self.setting(turn::between(self.turn(from), self.turn(to), share), shift)
        } else {
            self.limited(Setting { swing: DVec3::ZERO, twist: from.twist + (to.twist - from.twist) * share, shift })
        }
    }
}
