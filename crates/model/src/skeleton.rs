//! A model's nodes as the joints of a rig.
//!
//! A rig's joints only turn and move. Whatever else a node's transform does, such as scaling, is kept in the pose as
//! the joint's stretch, so an animation comes out exactly as the file has it and can still be posed further.

use crate::animation::{Animation, Property};
use crate::error::{Result, invalid};
use crate::model::{Model, Node};
use glam::DQuat;
use kinora_base::{Content, DAffine3, DMat3, DVec3, Shared};
use kinora_motion::rig::{Freedom, Joint, Placement, Pose, Rig};
use rustc_hash::FxHashSet;

/// A key that differs from rest by less than this share of it is taken for rounding.
const ROUNDING: f64 = 1e-5;

#[derive(Debug)]
pub struct Skeleton {
    rig: Shared<Rig>,
    /// The node of each joint.
    nodes: Vec<usize>,
    /// The transform of each node to the model's space at rest.
    rest: Vec<DAffine3>,
}

/// What any of a model's skins and animations does with a node.
#[derive(Clone, Copy, Default)]
struct Role {
    is_bone: bool,
    is_animated: bool,
    is_shifted: bool,
    is_scaled: bool,
}

fn roles(model: &Model) -> Vec<Role> {
    let mut roles = vec![Role::default(); model.nodes.len()];
    model.skins.iter().flat_map(|skin| &skin.bones).for_each(|&(node, _)| roles[node].is_bone = true);
    for channel in model.animations.iter().flat_map(|animation| &animation.channels) {
        let (role, local) = (&mut roles[channel.node], model.nodes[channel.node].local);
        // Blender writes keys for every property of every bone, whether they change or not.
        let leaves = |rest: DVec3| {
            (0..channel.times.len())
                .any(|key| DVec3::from_slice(channel.key(key)).distance(rest) > ROUNDING * rest.length())
        };
        role.is_animated |= channel.property != Property::Weights;
        role.is_shifted |= channel.property == Property::Translation && leaves(local.translation);
        role.is_scaled |= channel.property == Property::Scale && leaves(local.scale);
    }
    for (number, node) in model.nodes.iter().enumerate() {
        if node.parent.is_some_and(|parent| roles[parent].is_scaled) {
            (roles[number].is_shifted, roles[number].is_scaled) = (true, true);
        }
    }
    roles
}

impl Skeleton {
    /// Bones and animated nodes become joints. In a model without skins all nodes do, if a rig can hold them.
    pub fn new(model: &Model) -> Result<Self> {
        if model.nodes.is_empty() {
            return Err(invalid!("it has no nodes"));
        }
        let (roles, rest) = (roles(model), model.to_model(|node| model.nodes[node].local.to_parent()));
        let takes_all = model.skins.is_empty() && model.nodes.len() <= Rig::MAX_JOINTS;
        let (mut joints, mut nodes, mut names) = (Vec::new(), Vec::new(), FxHashSet::default());
        // The joint that carries each node.
        let mut carriers: Vec<Option<usize>> = Vec::new();
        for (number, (node, role)) in model.nodes.iter().zip(roles).enumerate() {
            let parent = node.parent.and_then(|parent| carriers[parent]);
            let is_joint =
                takes_all || role.is_bone || role.is_animated || number + 1 == model.nodes.len() && joints.is_empty();
            carriers.push(if is_joint { Some(joints.len()) } else { parent });
            if is_joint && joints.len() <= Rig::MAX_JOINTS {
                let mut name = if node.name.is_empty() { format!("joint{}", joints.len()) } else { node.name.clone() };
                while !names.insert(name.clone()) {
                    name = format!("{name}.{}", joints.len());
                }
                let freedom = if role.is_shifted { Freedom::Free } else { Freedom::BALL };
                joints.push(Joint { name, rest: rest[number].translation, parent, freedom });
                nodes.push(number);
            }
        }
        let target_names = |node: &Node| {
            node.mesh
                .iter()
                .flat_map(|&mesh| &model.meshes[mesh].deformation.targets)
                .map(|target| target.name.clone())
                .collect::<Vec<_>>()
        };
        let rig = Rig::new(joints).map_err(|error| invalid!("{error}"))?;
        Ok(Self { rig: rig.with_morphs(model.nodes.iter().flat_map(target_names).collect()).into(), nodes, rest })
    }
}

/// Returns the turn that is nearest to a matrix, unless that flattens space.
fn nearest_turn(matrix: DMat3) -> Option<DQuat> {
    let x = matrix.x_axis.try_normalize()?;
    let y = matrix.y_axis.reject_from_normalized(x).try_normalize()?;
    Some(DQuat::from_mat3(&DMat3::from_cols(x, y, x.cross(y))).normalize())
}

impl Model {
    fn skeleton(&self) -> Result<&Skeleton> {
        let skeleton = self.skeleton.as_ref().ok_or_else(|| invalid!("only a glTF or GLB model has joints"))?;
        skeleton.as_ref().map_err(Clone::clone)
    }

    /// Returns the model's rig at rest, or at a second of one of its animations.
    pub fn pose(&self, moment: Option<(&Animation, f64)>) -> Result<Pose> {
        let Skeleton { rig, nodes, rest } = self.skeleton()?;
        let mut locals: Vec<_> = self.nodes.iter().map(|node| node.local).collect();
        let mut weights: Vec<_> = self.nodes.iter().map(|node| node.weights.clone()).collect();
        if let Some((animation, seconds)) = moment {
            animation.apply(seconds, &mut locals, &mut weights);
        }
        let now = self.to_model(|node| locals[node].to_parent());
        if !nodes.iter().all(|&node| now[node].abs_diff_eq(DAffine3::ZERO, f32::MAX.into())) {
            return Err(invalid!("the transforms of its nodes are too large"));
        }
        let turn = |node: usize| nearest_turn(now[node].matrix3 * rest[node].matrix3.inverse()).unwrap_or_default();
        let mut pose = Pose::with_frames(rig.clone(), |joint| (turn(nodes[joint]), now[nodes[joint]].translation));
        let stretch = |(joint, &node): (usize, &usize)| pose.matrix(joint).matrix3.transpose() * now[node].matrix3;
        pose.stretches = nodes.iter().enumerate().map(stretch).collect();
        pose.morph_weights = weights.concat();
        Ok(pose)
    }

    /// Returns each node's transform to the model's space in a pose, before that pose's placement.
    pub(crate) fn posed_nodes(&self, pose: &Pose) -> Result<Vec<DAffine3>> {
        let Skeleton { rig, nodes, rest } = self.skeleton()?;
        if rig.digest() != pose.rig().digest() {
            return Err(invalid!("this is no pose of the model's own rig, which `rig {{ \"FILE\" }}` gives"));
        }
        let (mut unplaced, mut all) = (pose.clone(), Vec::<DAffine3>::new());
        unplaced.placement = Placement::NONE;
        for (number, node) in self.nodes.iter().enumerate() {
            all.push(match nodes.binary_search(&number) {
                Ok(joint) => {
                    let stretch = pose.stretches.get(joint).copied().unwrap_or(rest[number].matrix3);
                    unplaced.matrix(joint) * DAffine3::from_mat3_translation(stretch, rest[number].translation)
                }
                Err(_) => node.parent.map_or(DAffine3::IDENTITY, |parent| all[parent]) * node.local.to_parent(),
            });
        }
        Ok(all)
    }
}
