//! Goals that are laid over a finished pose, as a wave is laid over a walk.

use super::{Goal, Pole, Pose, Rig};
use kinora_base::DAffine3;

impl Rig {
    /// Lists a joint and those above it that carry nothing else: a hand, its elbow and its shoulder.
    pub fn limb(&self, tip: usize) -> impl Iterator<Item = usize> {
        self.lineage(tip).take_while(move |&joint| joint == tip || self.children[joint].len() == 1)
    }
}

impl Pose {
    /// Returns the transform from the rig at rest to the world, as the joint above `top` carries it.
    pub fn carrier(&self, top: Option<usize>) -> DAffine3 {
        top.and_then(|top| self.rig.joints[top].parent).map_or(self.placement.matrix(), |parent| self.matrix(parent))
    }

    /// Takes a goal that is given around the rig at rest to where the body has carried it.
    pub fn carried(&self, goal: Goal) -> Goal {
        let by = self.carrier(goal.from);
        Goal {
            target: goal.carried.map_or(by.transform_point3(goal.target), |_| by.transform_vector3(goal.target)),
            pole: goal.pole.map(|pole| Pole { point: by.transform_point3(pole.point), ..pole }),
            ..goal
        }
    }

    /// Turns the joints a share of the way, from 0 to 1, to where they would meet a goal.
    pub fn reach_partly(&mut self, goal: Goal, weight: f64) {
        if weight > 0.0 {
            let mut reached = self.clone();
            reached.reach(&[goal]);
            *self = self.inbetween(&reached, weight).filter(|_| weight < 1.0).unwrap_or(reached);
        }
    }
}
