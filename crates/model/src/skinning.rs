//! Bends meshes by their morph targets and by the weights of their joints.

use crate::error::Result;
use crate::geometry::{GRAIN, Geometry, Mesh};
use glam::Vec3;
use kinora_base::DAffine3;
use rayon::prelude::*;

/// The bones that a mesh's vertices follow.
#[derive(Debug, Default)]
pub struct Skin {
    /// Each bone's node, and the transform from the mesh's space to that node's.
    pub bones: Vec<(usize, DAffine3)>,
}

/// The ways in which a mesh can bend.
#[derive(Debug, Default)]
pub struct Deformation {
    /// Sets of four bones for each vertex. A set may end before the vertices do.
    pub influences: Vec<Vec<Influence>>,
    pub targets: Vec<Target>,
}

/// Four bones of a skin, and how much a vertex follows each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Influence {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

/// A morph target: the vertices that it changes, and what it adds to them at a weight of 1.
#[derive(Debug, Default)]
pub struct Target {
    pub name: String,
    pub positions: Vec<(u32, Vec3)>,
    pub normals: Vec<(u32, Vec3)>,
}

impl Influence {
    fn bones(&self) -> impl Iterator<Item = (usize, f64)> {
        let bones = self.joints.into_iter().zip(self.weights).filter(|&(_, weight)| weight > 0.0);
        bones.map(|(joint, weight)| (joint.into(), weight.into()))
    }
}

impl Deformation {
    /// Returns the highest number of a bone that any vertex follows.
    pub fn last_joint(&self) -> Option<usize> {
        self.influences.iter().flatten().flat_map(Influence::bones).map(|(joint, _)| joint).max()
    }

    /// Returns the mesh with its targets mixed in, and then moved by the transforms of its bones if there are any.
    /// Those are blended linearly, as glTF lays down.
    pub fn apply(&self, mesh: &Mesh, weights: &[f64], bones: &[DAffine3]) -> Result<Mesh> {
        let mut data = mesh.data().clone();
        for (target, &weight) in self.targets.iter().zip(weights).filter(|&(_, &weight)| weight != 0.0) {
            for (list, shifts) in [(&mut data.vertices, &target.positions), (&mut data.normals, &target.normals)] {
                for &(vertex, shift) in if list.is_empty() { &[][..] } else { shifts } {
                    list[vertex as usize] += shift * weight as f32;
                }
            }
        }
        if !bones.is_empty() {
            let motions: Vec<_> = (0..data.vertices.len())
                .into_par_iter()
                .with_min_len(GRAIN)
                .map(|vertex| self.motion(vertex, bones))
                .collect();
            data.skin_by_vertex(&motions);
        }
        // Vertices on a seam of the uvs have the same weights, so a closed mesh stays closed.
        Geometry { data, swatches: Vec::clone(&mesh.swatches) }.checked()
    }

    fn motion(&self, vertex: usize, bones: &[DAffine3]) -> DAffine3 {
        let (mut sum, mut whole) = (DAffine3::ZERO, 0.0);
        for (joint, weight) in self.influences.iter().filter_map(|set| set.get(vertex)).flat_map(Influence::bones) {
            sum.matrix3 += bones[joint].matrix3 * weight;
            sum.translation += bones[joint].translation * weight;
            whole += weight;
        }
        if whole > 0.0 {
            DAffine3::from_mat3_translation(sum.matrix3 / whole, sum.translation / whole)
        } else {
            DAffine3::IDENTITY
        }
    }
}
