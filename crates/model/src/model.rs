//! A model as a tree of nodes, whatever its format.

use crate::animation::Animation;
use crate::error::{ModelError, Result, invalid};
use crate::folder::Folder;
use crate::geometry::Mesh;
use crate::material::Material;
use crate::skeleton::Skeleton;
use crate::skinning::{Deformation, Skin};
use crate::{gltf, obj, ply, stl};
use glam::DQuat;
use kinora_base::{Content, DAffine3, DVec3, Gamma};

/// The extensions of the formats that can be read.
pub const EXTENSIONS: [&str; 5] = ["glb", "gltf", "obj", "ply", "stl"];

/// What a scene says about how a model is read.
#[derive(Clone, Copy, Debug, Content)]
pub struct Options {
    /// The curve that colours are converted to.
    pub working: Gamma,
    /// The most items in a list of vertices, faces or keys. glTF's lists can share bytes, so there they count together.
    pub max_elements: u64,
    /// The most pixels in a texture.
    pub max_pixels: u64,
}

impl Options {
    /// Refuses a list that is too long, before it takes any memory.
    pub(crate) fn allow(&self, count: usize) -> Result<()> {
        // Indices have 32 bits.
        let most = self.max_elements.min(u64::from(u32::MAX) / 4);
        if count as u64 > most { Err(ModelError::TooLarge(most)) } else { Ok(()) }
    }
}

/// The contents of a model's file, in a scene's left-handed space.
#[derive(Debug, Default)]
pub struct Model {
    /// The nodes, with parents before their children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) meshes: Vec<NamedMesh>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) skeleton: Option<Result<Skeleton>>,
    /// The materials.
    pub materials: Vec<Material>,
    /// The animations.
    pub animations: Vec<Animation>,
    /// What the model lacks, such as a texture's file.
    pub warnings: Vec<String>,
}

/// A mesh that any number of nodes may show.
#[derive(Debug)]
pub(crate) struct NamedMesh {
    pub name: String,
    pub mesh: Mesh,
    pub deformation: Deformation,
}

/// A place in the model, which may show a mesh.
#[derive(Clone, Debug, Default)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub local: Local,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// The weights of the mesh's morph targets at rest.
    pub weights: Vec<f64>,
}

/// A node's transform to its parent's space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Local {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    /// A transform that comes before the others. It may shear.
    pub matrix: DAffine3,
}

impl Default for Local {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE, matrix: DAffine3::IDENTITY }
    }
}

impl Local {
    pub fn to_parent(self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation) * self.matrix
    }
}

impl Model {
    /// Reads a model. Its first bytes settle its format if they can, and otherwise its extension does.
    pub fn read(bytes: &[u8], extension: &str, folder: &mut dyn Folder, options: &Options) -> Result<Self> {
        match (bytes, &*extension.to_ascii_lowercase()) {
            ([], _) => Err(invalid!("it is empty")),
            _ if bytes.starts_with(b"version https://git-lfs") => {
                Err(invalid!("it is a Git LFS pointer, and `git lfs pull` fetches the model itself"))
            }
            (_, "stl") if stl::has_binary_length(bytes) => stl::read(bytes, options),
            ([b'g', b'l', b'T', b'F', ..], _) => gltf::read(bytes, folder, options),
            ([b'p', b'l', b'y', b'\n' | b'\r', ..], _) | (_, "ply") => ply::read(bytes, folder, options),
            (_, "glb" | "gltf") => gltf::read(bytes, folder, options),
            (_, "obj") => obj::read(bytes, folder, options),
            (_, "stl") => stl::read(bytes, options),
            _ => Err(invalid!("a model has to be an OBJ, STL, PLY, glTF or GLB file, with that extension")),
        }
    }

    /// Adds a node that shows a mesh of its own.
    pub(crate) fn add_part(&mut self, name: String, parent: Option<usize>, mesh: Mesh) {
        self.nodes.push(Node { name, parent, mesh: Some(self.meshes.len()), ..Node::default() });
        self.meshes.push(NamedMesh { name: String::new(), mesh, deformation: Deformation::default() });
    }

    /// Returns the names that choose something to show. They may repeat.
    pub fn part_names(&self) -> impl Iterator<Item = &str> {
        let mut shows: Vec<_> = self.nodes.iter().map(|node| node.mesh.is_some()).collect();
        for (number, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                shows[parent] |= shows[number];
            }
        }
        self.nodes.iter().zip(shows).filter(|(_, shows)| *shows).flat_map(|(node, _)| self.names_of(node))
    }

    /// Returns the names of a node and its mesh.
    pub(crate) fn names_of<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a str> {
        [&*node.name].into_iter().chain(node.mesh.map(|mesh| &*self.meshes[mesh].name)).filter(|name| !name.is_empty())
    }

    /// Returns each node's transform to the model's space, given that to its parent's.
    pub(crate) fn to_model(&self, to_parent: impl Fn(usize) -> DAffine3) -> Vec<DAffine3> {
        let mut all: Vec<DAffine3> = Vec::with_capacity(self.nodes.len());
        for (number, node) in self.nodes.iter().enumerate() {
            all.push(node.parent.map_or(DAffine3::IDENTITY, |parent| all[parent]) * to_parent(number));
        }
        all
    }
}

/// Makes the error for a file without faces.
pub(crate) fn no_faces(points: usize) -> ModelError {
    match points {
        0 => invalid!("it has no faces"),
        _ => {
            invalid!("it has {points} points but no faces: make a mesh of the point cloud first, in MeshLab or Blender")
        }
    }
}
