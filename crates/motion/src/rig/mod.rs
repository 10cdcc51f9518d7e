//! Trees of joints: posing, inverse kinematics, walking, skinning and motion capture.

mod capture;
mod chain;
mod joint;
mod layer;
mod pose;
mod reach;
mod skin;
#[cfg(test)]
mod tests;
mod turn;
mod walk;

pub use capture::{Capture, CaptureError};
pub use joint::{Freedom, Joint};
pub use pose::{Placement, Pose, Posing};
pub use reach::{Goal, Pole};
pub use skin::Skin;
pub use turn::between as blend_turns;
pub use walk::{Footing, Gait, Walk, WalkError};

use joint::JointLimits;
use kinora_base::{Content, DVec3};
use std::collections::HashMap;

/// Joints at their rest positions. They are numbered as they were given.
#[derive(Debug, Content)]
pub struct Rig {
    joints: Vec<Joint>,
    /// The names of the morph targets of the model that it belongs to. They may repeat.
    morphs: Vec<String>,
    #[content(skip)]
    joint_limits: Vec<JointLimits>,
    /// Parents come before their children.
    #[content(skip)]
    order: Vec<usize>,
    #[content(skip)]
    children: Vec<Vec<usize>>,
    #[content(skip)]
    numbers: HashMap<String, usize>,
}

/// What is wrong with which joint.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct RigError {
    /// The index of the joint at fault.
    pub joint: usize,
    /// What is wrong with it.
    pub message: String,
}

impl Rig {
    /// The most joints that a rig may have.
    pub const MAX_JOINTS: usize = 1000;

    /// Checks the joints, whose parents may come in any order.
    pub fn new(joints: Vec<Joint>) -> Result<Self, RigError> {
        let fault = |joint: usize, problem: &str| RigError {
            joint,
            message: format!("the joint \"{}\" {problem}", joints[joint].name),
        };
        if joints.len() > Self::MAX_JOINTS {
            return Err(fault(Self::MAX_JOINTS, &format!("is past the limit of {} in a rig", Self::MAX_JOINTS)));
        }
        let (mut numbers, mut depths, mut children) = (HashMap::new(), Vec::new(), vec![Vec::new(); joints.len()]);
        for (number, joint) in joints.iter().enumerate() {
            if numbers.insert(joint.name.clone(), number).is_some() {
                return Err(fault(number, "has the name of an earlier one"));
            } else if joint.parent.is_some_and(|parent| parent >= joints.len()) {
                return Err(fault(number, "has a parent that is not in the rig"));
            }
            joint.check().map_err(|problem| fault(number, problem))?;
            if let Some(parent) = joint.parent {
                children[parent].push(number);
            }
        }
        for number in 0..joints.len() {
            let above = || std::iter::successors(joints[number].parent, |&at| joints[at].parent).take(joints.len());
            if let Some(steps) = above().position(|ancestor| ancestor == number) {
                let names: Vec<_> = above().take(steps + 1).map(|at| format!("\"{}\"", joints[at].name)).collect();
                return Err(fault(number, &format!("is its own ancestor: its parents are {}", names.join(", "))));
            }
            depths.push(above().count());
        }
        let mut order: Vec<usize> = (0..joints.len()).collect();
        order.sort_by_key(|&joint| depths[joint]);
        let mut rig = Self { joints, morphs: Vec::new(), joint_limits: Vec::new(), order, children, numbers };
        rig.joint_limits =
            (0..rig.joints.len()).map(|joint| JointLimits::new(rig.joints[joint].freedom, rig.bone(joint))).collect();
        Ok(rig)
    }

    /// Returns the rig with the names of a model's morph targets.
    pub fn with_morphs(self, morphs: Vec<String>) -> Self {
        Self { morphs, ..self }
    }

    /// The names of the morph targets, in the order of [`Pose::morph_weights`].
    pub fn morphs(&self) -> &[String] {
        &self.morphs
    }

    /// The joints, by index.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// The index of the joint with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    /// The joint, its parent, and so on to the root.
    pub fn lineage(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.joints[joint].parent)
    }

    /// The indices of the joints that hang from one.
    pub fn children(&self, joint: usize) -> impl Iterator<Item = usize> {
        self.children[joint].iter().copied()
    }

    /// The unit direction of a joint's bone at rest: to its first child, or for a tip, on from its parent.
    pub fn bone(&self, joint: usize) -> DVec3 {
        let directions = self.children(joint).chain([joint]).map(|end| self.offset(end));
        directions.filter_map(DVec3::try_normalize).next().unwrap_or(DVec3::Y)
    }

    /// A joint's offset from its parent, at rest. Zero for a root.
    fn offset(&self, joint: usize) -> DVec3 {
        let Joint { rest, parent, .. } = self.joints[joint];
        parent.map_or(DVec3::ZERO, |parent| rest - self.joints[parent].rest)
    }
}
