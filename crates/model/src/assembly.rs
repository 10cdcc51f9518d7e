//! The meshes that a scene has chosen from a model, each in its place.

use crate::error::{Result, invalid};
use crate::geometry::{GRAIN, Geometry, MIRROR, Mesh};
use crate::model::Model;
use glam::DQuat;
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec3};
use kinora_motion::rig::Pose;
use kinora_shape::{MeshData, Shape};
use rayon::prelude::*;

/// Some or all of a model, in a pose.
#[derive(Clone, Debug, Content)]
pub struct Assembly {
    /// The meshes. Instances of one share it.
    pub pieces: Vec<Piece>,
}

/// A mesh in its place.
#[derive(Clone, Debug, Content)]
pub struct Piece {
    /// The mesh.
    pub mesh: Mesh,
    /// The transform from the mesh's space.
    pub placement: DAffine3,
}

impl Model {
    /// Assembles the parts with these names and all under them, or with no names the whole model. The pose's
    /// placement is left to the caller.
    pub fn assemble(&self, parts: &[impl AsRef<str>], pose: Option<&Pose>) -> Result<Assembly> {
        if self.meshes.is_empty() {
            return Err(invalid!("it has no faces"));
        }
        let at_rest = || Ok(self.to_model(|node| self.nodes[node].local.to_parent()));
        let to_model = pose.map_or_else(at_rest, |pose| self.posed_nodes(pose))?;
        let (mut pieces, mut chosen) = (Vec::new(), Vec::new());
        let mut posed_weights = pose.map_or(&[][..], |pose| &pose.morph_weights);
        for (node, &placement) in self.nodes.iter().zip(&to_model) {
            let weights = posed_weights.split_off(..node.weights.len()).unwrap_or(&node.weights);
            let is_named = self.names_of(node).any(|name| parts.iter().any(|part| part.as_ref() == name));
            let is_chosen = is_named || node.parent.map_or(parts.is_empty(), |parent| chosen[parent]);
            chosen.push(is_chosen);
            let Some(shown) = node.mesh.filter(|_| is_chosen).map(|mesh| &self.meshes[mesh]) else { continue };
            let bones = node.skin.iter().flat_map(|&skin| &self.skins[skin].bones);
            let bones: Vec<_> = bones.map(|&(bone, from_mesh)| to_model[bone] * from_mesh).collect();
            // A skin's bones place it, and its own node does not.
            let placement = if bones.is_empty() { placement } else { DAffine3::IDENTITY };
            if !placement.is_finite() {
                return Err(invalid!("the transforms of its nodes are too large"));
            }
            let is_bent = !bones.is_empty() || weights.iter().any(|&weight| weight != 0.0);
            let mesh =
                if is_bent { shown.deformation.apply(&shown.mesh, weights, &bones)? } else { shown.mesh.clone() };
            // Animations hide a part by scaling it to nothing.
            if placement.inverse().is_finite() {
                pieces.push(Piece { mesh, placement });
            }
        }
        Ok(Assembly { pieces: with_shells_joined(pieces)? })
    }
}

/// Joins the open pieces if together they are closed, as the faces of a CAD solid are. Only then have they an inside.
fn with_shells_joined(pieces: Vec<Piece>) -> Result<Vec<Piece>> {
    let is_open = |piece: &Piece| piece.mesh.data().inside_vector.is_none();
    let open: Vec<_> = pieces.iter().filter(|piece| is_open(piece)).collect();
    let [first, _, ..] = open[..] else { return Ok(pieces) };
    let placement = first.placement;
    if open.iter().any(|piece| piece.placement != placement)
        || !MeshData::are_closed(&Vec::from_iter(open.iter().map(|piece| piece.mesh.data())))
    {
        return Ok(pieces);
    }
    let mut whole = Geometry::default();
    for Piece { mesh, .. } in open {
        whole.append(Geometry { data: mesh.data().clone(), swatches: Vec::clone(&mesh.swatches) });
    }
    let whole = Piece { mesh: whole.checked()?, placement };
    Ok(pieces.into_iter().filter(|piece| !is_open(piece)).chain([whole]).collect())
}

impl Assembly {
    /// Returns the turn that makes `up`, one of a file's axes or its opposite, point along y.
    pub fn upright(up: DVec3) -> DAffine3 {
        let turn = match up * MIRROR.as_dvec3() {
            DVec3::NEG_Y => DMat3::from_diagonal(DVec3::new(1.0, -1.0, -1.0)),
            up => DMat3::from_quat(DQuat::from_rotation_arc(up, DVec3::Y)),
        };
        DAffine3::from_mat3(DMat3::from_cols_array(&turn.to_cols_array().map(f64::round)))
    }

    /// Returns the transform that turns it by `upright`, gives its longest side the length `size`, centres it in x and z
    /// and stands it on y = 0.
    pub fn fitted(&self, upright: DAffine3, size: f64) -> DAffine3 {
        let bounds = self.pieces.iter().map(|piece| piece.bounds(upright)).fold(Aabb::EMPTY, Aabb::union);
        if bounds.is_empty() || bounds.size().max_element() == 0.0 {
            return upright;
        }
        let scale = DAffine3::from_scale(DVec3::splat(size / bounds.size().max_element()));
        scale * DAffine3::from_translation(-bounds.centre().with_y(bounds.min.y)) * upright
    }

    /// Returns the same pieces, moved.
    pub fn moved(&self, by: DAffine3) -> Self {
        let moved = |piece: &Piece| Piece { mesh: piece.mesh.clone(), placement: by * piece.placement };
        Self { pieces: self.pieces.iter().map(moved).collect() }
    }
}

impl Piece {
    /// Returns the tight bounds of the piece after a further transform.
    fn bounds(&self, then: DAffine3) -> Aabb {
        let (to_outer, shape) = (then * self.placement, self.mesh.shape());
        let keeps_axes = to_outer.matrix3.to_cols_array().iter().filter(|&&entry| entry != 0.0).count() == 3;
        if keeps_axes {
            return shape.bounds().transformed(&to_outer);
        }
        let of_face = |face| Aabb::of_points(shape.corners(face).map(|corner| to_outer.transform_point3(corner)));
        (0..shape.face_count()).into_par_iter().with_min_len(GRAIN).map(of_face).reduce(|| Aabb::EMPTY, Aabb::union)
    }
}
