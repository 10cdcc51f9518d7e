//! Keys that move a model's nodes.

use crate::model::Local;
use glam::{DQuat, DVec4};
use kinora_base::DVec3;
use kinora_motion::rig::blend_turns;

/// One named movement of a model, such as a walk.
#[derive(Debug)]
pub struct Animation {
    /// The name, which may be empty.
    pub name: String,
    pub(crate) channels: Vec<Channel>,
}

/// The keys of one property of one node. There is at least one.
#[derive(Debug)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub blend: Blend,
    /// The numbers in a value.
    pub width: usize,
    /// The keys' times in seconds, in order.
    pub times: Vec<f64>,
    pub values: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

/// How a value gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Blend {
    Step,
    Linear,
    /// Each key has the slope before it, its value and the slope after it.
    Cubic,
}

impl Blend {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

impl Animation {
    /// Returns the time of the last key.
    pub fn seconds(&self) -> f64 {
        self.channels.iter().flat_map(|channel| channel.times.last()).fold(0.0, |last, &time| time.max(last))
    }

    /// Sets the transforms and the morph targets' weights of the nodes that it moves.
    pub(crate) fn apply(&self, seconds: f64, locals: &mut [Local], weights: &mut [Vec<f64>]) {
        for channel in &self.channels {
            let (value, local) = (channel.value_at(seconds), &mut locals[channel.node]);
            match channel.property {
                Property::Translation => local.translation = DVec3::from_slice(&value),
                Property::Rotation => local.rotation = turn(&value),
                Property::Scale => local.scale = DVec3::from_slice(&value),
                Property::Weights => weights[channel.node] = value,
            }
        }
    }
}

fn turn(parts: &[f64]) -> DQuat {
    DVec4::from_slice(parts).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

impl Channel {
    /// Returns the value at a key.
    pub fn key(&self, number: usize) -> &[f64] {
        self.row(number * self.blend.values_per_key() + usize::from(self.blend == Blend::Cubic))
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    /// The first and last values hold before and after the keys.
    fn value_at(&self, seconds: f64) -> Vec<f64> {
        let next = self.times.partition_point(|&time| time <= seconds);
        if next == 0 || next == self.times.len() || self.blend == Blend::Step {
            return self.key(next.saturating_sub(1)).into();
        }
        let (from, to, span) = (self.key(next - 1), self.key(next), self.times[next] - self.times[next - 1]);
        let share = (seconds - self.times[next - 1]) / span;
        let blended = |part: usize| match self.blend {
            Blend::Cubic => {
                let (leaving, arriving, left) = (self.row(3 * next - 1)[part], self.row(3 * next)[part], 1.0 - share);
                let eased = from[part] + (to[part] - from[part]) * share * share * (3.0 - 2.0 * share);
                eased + span * share * left * (leaving * left - arriving * share)
            }
            _ => from[part] + (to[part] - from[part]) * share,
        };
        match (self.property, self.blend) {
            (Property::Rotation, Blend::Linear) => blend_turns(turn(from), turn(to), share).to_array().into(),
            _ => (0..self.width).map(blended).collect(),
        }
    }
}
