//! A rig with a setting for each joint, and a place in the world.

use super::joint::Setting;
use super::{Rig, turn};
use glam::DQuat;
use kinora_base::{Content, DAffine3, DMat3, DVec3, Shared, rotation};

/// A rig with its joints set. They are always within their limits, and its bones as long as at rest.
#[derive(Clone, Debug, Content)]
pub struct Pose {
    pub(super) rig: Shared<Rig>,
    pub(super) settings: Vec<Setting>,
    /// Where the whole rig is.
    pub placement: Placement,
    /// For the rig of a model, the first step of the placement, which stands that model up and gives it its size.
    pub fitting: Placement,
    /// For the rig of a model, what each joint's node does before the joint turns it, such as scaling. Otherwise empty.
    pub stretches: Vec<DMat3>,
    /// The weight of each of the rig's morph targets.
    pub morph_weights: Vec<f64>,
    /// Follows from the settings.
    #[content(skip)]
    pub(super) frames: Vec<Frame>,
}

/// Where a joint is and how it has turned, in the rig's own space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    pub turn: DQuat,
    pub position: DVec3,
}

/// The similarity from the rig's own space to the world.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Placement {
    /// The even scale, which is applied first.
    pub scale: f64,
    /// The rotation.
    pub turn: DQuat,
    /// The translation, which is applied last.
    pub shift: DVec3,
}

impl Placement {
    /// The identity.
    pub const NONE: Self = Self { scale: 1.0, turn: DQuat::IDENTITY, shift: DVec3::ZERO };

    /// `None` if the matrix stretches, shears or mirrors.
    pub fn of(matrix: &DAffine3) -> Option<Self> {
        let scale = matrix.matrix3.x_axis.length();
        let axes = matrix.matrix3 / scale;
        let is_turn = (axes.transpose() * axes).abs_diff_eq(DMat3::IDENTITY, 1e-5) && axes.determinant() > 0.0;
        (is_turn && super::joint::is_usable(matrix.translation)).then(|| Self {
            scale,
            turn: DQuat::from_mat3(&axes).normalize(),
            shift: matrix.translation,
        })
    }

    /// The placement as an affine map.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(DVec3::splat(self.scale), self.turn, self.shift)
    }

    pub(super) fn to_world(self, point: DVec3) -> DVec3 {
        self.turn * point * self.scale + self.shift
    }

    pub(super) fn to_rig(self, point: DVec3) -> DVec3 {
        self.turn.conjugate() * (point - self.shift) / self.scale
    }
}

impl Pose {
    /// The pose in which no joint has moved.
    pub fn rest(rig: Shared<Rig>) -> Self {
        let settings = rig.joint_limits.iter().map(|range| range.limited(Setting::default())).collect();
        let frames = vec![Frame::default(); rig.joints.len()];
        let (stretches, morph_weights) = (Vec::new(), vec![0.0; rig.morphs.len()]);
        let [placement, fitting] = [Placement::NONE; 2];
        let mut pose = Self { rig, settings, placement, fitting, stretches, morph_weights, frames };
        pose.update();
        pose
    }

    /// Returns the pose that comes nearest to giving each joint a turn from rest and a position, in the rig's space.
    pub fn with_frames(rig: Shared<Rig>, frame: impl Fn(usize) -> (DQuat, DVec3)) -> Self {
        let mut pose = Self::rest(rig.clone());
        for &joint in &rig.order {
            let ((turn, position), above) = (frame(joint), pose.frame_above(joint));
            let back = above.turn.conjugate();
            let shift = back * (position - above.position) - rig.offset(joint);
            pose.settings[joint] = rig.joint_limits[joint].setting(back * turn, shift);
            pose.update_joint(joint);
        }
        pose
    }

    /// The rig that is posed.
    pub fn rig(&self) -> &Shared<Rig> {
        &self.rig
    }

    /// A joint's position in the world.
    pub fn position(&self, joint: usize) -> DVec3 {
        self.placement.to_world(self.frames[joint].position)
    }

    /// The unit direction of a joint's bone in the world.
    pub fn direction(&self, joint: usize) -> DVec3 {
        self.placement.turn * self.frames[joint].turn * self.rig.bone(joint)
    }

    /// Takes what was modelled around the rig at rest to where this joint carries it.
    pub fn matrix(&self, joint: usize) -> DAffine3 {
        let Frame { turn, position } = self.frames[joint];
        let shift = position - turn * self.rig.joints[joint].rest;
        self.placement.matrix() * DAffine3::from_rotation_translation(turn, shift)
    }

    /// A hinge's angle or a ball's twist from rest, in degrees.
    pub fn angle(&self, joint: usize) -> f64 {
        self.settings[joint].twist.to_degrees()
    }

    /// Starts a batch of changes to the joints.
    pub fn posing(&mut self) -> Posing<'_> {
        Posing(self)
    }

    /// This pose at 0 and the other at 1. `None` if they are not of the same rig.
    pub fn inbetween(&self, other: &Self, share: f64) -> Option<Self> {
        if self.rig.digest() != other.rig.digest() {
            return None;
        }
        let (from, to, mut pose) = (self.placement, other.placement, self.clone());
        pose.placement = Placement {
            scale: from.scale + (to.scale - from.scale) * share,
            turn: turn::between(from.turn, to.turn, share),
            shift: from.shift.lerp(to.shift, share),
        };
        for ((setting, to), range) in pose.settings.iter_mut().zip(&other.settings).zip(&self.rig.joint_limits) {
            *setting = range.between(setting, to, share);
        }
        pose.stretches.iter_mut().zip(&other.stretches).for_each(|(from, &to)| *from += (to - *from) * share);
        pose.morph_weights.iter_mut().zip(&other.morph_weights).for_each(|(from, to)| *from += (to - *from) * share);
        pose.update();
        Some(pose)
    }

    pub(super) fn update(&mut self) {
        (0..self.frames.len()).for_each(|rank| self.update_joint(self.rig.order[rank]));
    }

    /// Its parent's frame has to be up to date.
    #[inline]
    pub(super) fn update_joint(&mut self, joint: usize) {
        let (setting, above) = (&self.settings[joint], self.frame_above(joint));
        self.frames[joint] = Frame {
            turn: above.turn * self.rig.joint_limits[joint].turn(setting),
            position: above.position + above.turn * (self.rig.offset(joint) + setting.shift),
        };
    }

    #[inline]
    pub(super) fn frame_above(&self, joint: usize) -> Frame {
        let joint = &self.rig.joints[joint];
        joint.parent.map_or(Frame { turn: DQuat::IDENTITY, position: joint.rest }, |parent| self.frames[parent])
    }
}

/// Sets any number of joints. Their places are worked out once, when it is dropped.
pub struct Posing<'a>(&'a mut Pose);

impl Posing<'_> {
    /// Sets a joint's turn from rest, in degrees about x, y and z in that order. A hinge takes the part along its axis.
    pub fn turn(&mut self, joint: usize, degrees: DVec3) {
        let (range, shift) = (&self.0.rig.joint_limits[joint], self.0.settings[joint].shift);
        self.0.settings[joint] = match range.swings() {
            true => range.setting(DQuat::from_mat3(&rotation(degrees)), shift),
            false => range.limited(Setting { swing: DVec3::ZERO, twist: degrees.dot(range.axis).to_radians(), shift }),
        };
    }

    /// Sets how far a sliding or free joint is from rest. A sliding one takes the part along its axis.
    pub fn shift(&mut self, joint: usize, shift: DVec3) {
        self.0.settings[joint] = self.0.rig.joint_limits[joint].limited(Setting { shift, ..self.0.settings[joint] });
    }
}

impl Drop for Posing<'_> {
    fn drop(&mut self) {
        self.0.update();
    }
}
