//! Points that follow the bones near them.

use super::{Pose, Rig};
use glam::{DQuat, DVec4};
use kinora_base::{DAffine3, DVec3, math};

const BONES_A_POINT: usize = 4;

/// How much each point follows which joints. It is worked out once, for the rig at rest.
#[derive(Debug)]
pub struct Skin {
    /// The strongest first. The weights need not add up to 1.
    weights: Vec<[(u16, f32); BONES_A_POINT]>,
}

impl Skin {
    /// The default power by which a bone's weight falls with distance.
    pub const USUAL_FALLOFF: f64 = 6.0;

    /// A joint's weight is the distance to its bones to the power of `-falloff`. `joints` must not be empty.
    pub fn bound_to(rig: &Rig, joints: &[usize], points: &[DVec3], falloff: f64) -> Self {
        let bones_of = |joint: usize| rig.children(joint).map(|child| rig.offset(child)).collect::<Vec<_>>();
        let bones: Vec<_> =
            joints.iter().map(|&joint| (joint as u16, rig.joints[joint].rest, bones_of(joint))).collect();
        let weigh = |&point: &DVec3| {
            let mut nearest = [(joints[0] as u16, f64::INFINITY); BONES_A_POINT + 1];
            for (joint, rest, bones) in &bones {
                let offset = point - *rest;
                let to_bone =
                    |bone: &DVec3| offset - *bone * (offset.dot(*bone) / bone.length_squared()).clamp(0.0, 1.0);
                let square =
                    bones.iter().map(to_bone).map(DVec3::length_squared).fold(offset.length_squared(), f64::min);
                if let Some(rank) = nearest.iter().position(|&(_, other)| square < other) {
                    nearest[rank..].rotate_right(1);
                    nearest[rank] = (*joint, square.max(1e-200));
                }
            }
            let weights = nearest.map(|(_, square)| math::pow(nearest[0].1 / square, falloff / 2.0));
            // Taking away the weight of the first one left out lets a bone fade in where it joins the nearest.
            let cut = weights[BONES_A_POINT] * 0.999;
            std::array::from_fn(|rank| (nearest[rank].0, (weights[rank] - cut) as f32))
        };
        Self { weights: points.iter().map(weigh).collect() }
    }

    /// For each point, the rigid motion that takes it to its place in the rig's own space, before the pose's placement.
    /// Motions are blended as dual quaternions, so a limb keeps its thickness where it bends or twists.
    pub fn apply(&self, pose: &Pose) -> impl Iterator<Item = DAffine3> {
        let motion = |(frame, joint): (&super::pose::Frame, &super::Joint)| {
            let shift = frame.position - frame.turn * joint.rest;
            [frame.turn, DQuat::from_vec4(shift.extend(0.0)) * frame.turn].map(DVec4::from)
        };
        let motions: Vec<_> = pose.frames.iter().zip(&pose.rig.joints).map(motion).collect();
        self.weights.iter().map(move |weights| {
            let (strongest, mut turn, mut dual) = (motions[usize::from(weights[0].0)][0], DVec4::ZERO, DVec4::ZERO);
            for &(joint, weight) in weights {
                let motion = motions[usize::from(joint)];
                let weight = f64::from(weight).copysign(motion[0].dot(strongest));
                (turn, dual) = (turn + motion[0] * weight, dual + motion[1] * weight);
            }
            let [turn, dual] = [turn, dual].map(|part| DQuat::from_vec4(part / turn.length()));
            DAffine3::from_rotation_translation(turn, (dual * turn.conjugate()).xyz())
        })
    }
}
