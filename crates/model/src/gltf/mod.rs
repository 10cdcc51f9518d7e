//! glTF 2.0, as JSON or in a GLB.

mod animations;
mod buffers;
mod json;
mod materials;
mod meshes;

use crate::error::{Result, invalid};
use crate::folder::Folder;
use crate::geometry::MIRROR;
use crate::model::{Local, Model, Node, Options, no_faces};
use crate::skeleton::Skeleton;
use crate::skinning::Skin;
use crate::text;
use buffers::Buffers;
use glam::{DMat4, DQuat};
use json::{Document, Preamble, item};
use kinora_base::{DAffine3, DVec3};
use materials::Materials;
use rustc_hash::FxHashSet;

/// The extensions that a file may require. Those of materials only refine a look, so all of them pass too.
const KNOWN_EXTENSIONS: [&str; 5] = [
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub fn read(bytes: &[u8], folder: &mut dyn Folder, options: &Options) -> Result<Model> {
    let (json, binary) = buffers::split(bytes)?;
    let document = parse(text::decode(json).trim_end_matches('\0'))?;
    let buffers = Buffers::load(&document, binary, folder, options)?;
    let mut model = Model::default();
    let numbers = add_nodes(&mut model, &document, &buffers)?;
    let mut materials = Materials::new(&document, &buffers, folder, options);
    // The model's number for each mesh of the file that has been read, unless that has no faces.
    let (mut meshes, mut points) = (vec![None; document.meshes.len()], 0);
    for node in &mut model.nodes {
        let Some(number) = node.mesh else { continue };
        let source = item(&document.meshes, number, "mesh")?;
        if meshes[number].is_none() {
            let mesh = meshes::read(source, &buffers, &mut materials, &mut points);
            let mesh = mesh.map_err(|error| error.within(format_args!("mesh {number}")))?;
            meshes[number] = Some(mesh.is_some().then_some(model.meshes.len()));
            model.meshes.extend(mesh);
        }
        node.mesh = meshes[number].flatten();
        let Some(mesh) = node.mesh.map(|mesh| &model.meshes[mesh]) else { continue };
        node.skin = node.skin.filter(|_| !mesh.deformation.influences.is_empty());
        if node.weights.is_empty() {
            node.weights.clone_from(&source.weights);
        }
        buffers.spend(mesh.deformation.targets.len())?;
        node.weights.resize(mesh.deformation.targets.len(), 0.0);
        if let Some(skin) = node.skin {
            let count = item(&document.skins, skin, "skin")?.joints.len();
            if let Some(joint) = mesh.deformation.last_joint().filter(|&joint| joint >= count) {
                return Err(invalid!("mesh {number}: the joint index {joint} is out of range: its skin has {count}"));
            }
        }
        // A node that bends its mesh has a copy of its own.
        if node.skin.is_some() || !node.weights.is_empty() {
            buffers.spend(mesh.mesh.data().faces.len())?;
        }
    }
    if model.meshes.is_empty() && document.skins.is_empty() && document.animations.is_empty() {
        return Err(no_faces(points));
    }
    if materials.has_tinted_pictures {
        let warning = "its vertex colours are left out where it has a texture: bake them into the texture";
        model.warnings.push(warning.into());
    }
    model.materials = materials.finish();
    let used: FxHashSet<_> = model.nodes.iter().filter_map(|node| node.skin).collect();
    for (number, skin) in document.skins.iter().enumerate() {
        let is_used = model.meshes.is_empty() || used.contains(&number);
        let skin = if is_used { read_skin(skin, &numbers, &buffers) } else { Ok(Skin::default()) };
        model.skins.push(skin.map_err(|error| error.within(format_args!("skin {number}")))?);
    }
    for (number, animation) in document.animations.iter().enumerate() {
        let animation = animations::read(animation, &numbers, &model.nodes, &buffers);
        model.animations.push(animation.map_err(|error| error.within(format_args!("animation {number}")))?);
    }
    model.skeleton = Some(Skeleton::new(&model));
    Ok(model)
}

fn parse(json: &str) -> Result<Document> {
    let damaged = |error| invalid!("its JSON is damaged: {error}");
    let Preamble { asset, extensions_required } = serde_json::from_str(json).map_err(damaged)?;
    if asset.version.starts_with(['0', '1', '3']) {
        return Err(invalid!("it is version {} of glTF, and only version 2 can be read", asset.version));
    }
    let is_known = |name: &str| KNOWN_EXTENSIONS.contains(&name) || name.starts_with("KHR_materials_");
    if let Some(name) = extensions_required.iter().find(|name| !is_known(name)) {
        let feature = match &**name {
            "KHR_draco_mesh_compression" => "Draco compression",
            "EXT_meshopt_compression" | "KHR_meshopt_compression" => "meshopt compression",
            "KHR_texture_basisu" => "KTX2 textures",
            _ => "it",
        };
        return Err(invalid!("it needs the extension `{name}`, which cannot be read: export it without {feature}"));
    }
    json::document(json).map_err(damaged)
}

/// Adds the nodes of the scene that the file shows, and returns the model's number for each node of the file.
fn add_nodes(model: &mut Model, document: &Document, buffers: &Buffers) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    for (parent, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            if item(&parents, child, "node")?.is_some() {
                return Err(invalid!("node {child} has more than one parent"));
            }
            parents[child] = Some(parent);
        }
    }
    let shown = match document.scenes.is_empty() {
        true => (0..parents.len()).collect(),
        false => item(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes.clone(),
    };
    // Some programs leave the bones out of the scene, or list a node that has a parent.
    let bones = document.skins.iter().flat_map(|skin| &skin.joints).map(|&node| (node, false));
    let (mut numbers, mut waiting) = (vec![None; parents.len()], Vec::new());
    for (start, is_shown) in shown.into_iter().map(|node| (node, true)).chain(bones) {
        if item(&numbers, start, "node")?.is_some() {
            continue;
        }
        let mut lineage = std::iter::successors(Some(start), |&node| parents[node]).take(parents.len());
        let root = lineage.find(|&node| parents[node].is_none());
        waiting.push(root.ok_or_else(|| invalid!("node {start} is its own ancestor, or lies under one that is"))?);
        while let Some(number) = waiting.pop() {
            let source = &document.nodes[number];
            waiting.extend(source.children.iter().rev());
            numbers[number] = Some(model.nodes.len());
            let node = Node {
                name: source.name.clone().unwrap_or_default(),
                parent: parents[number].and_then(|parent| numbers[parent]),
                local: local(source),
                mesh: source.mesh.filter(|_| is_shown),
                skin: source.skin,
                weights: source.weights.clone().unwrap_or_default(),
            };
            add_with_instances(model, node, source, buffers)?;
        }
    }
    if document.nodes.is_empty() {
        model.nodes.extend((0..document.meshes.len()).map(|mesh| Node { mesh: Some(mesh), ..Node::default() }));
    }
    Ok(numbers)
}

/// Adds a node, and a child for each of its instances that takes over its mesh.
fn add_with_instances(model: &mut Model, node: Node, source: &json::Node, buffers: &Buffers) -> Result<()> {
    let Some(json::Instancing { attributes }) = &source.extensions.instancing else {
        model.nodes.push(node);
        return Ok(());
    };
    let instance = Node { parent: Some(model.nodes.len()), mesh: node.mesh, ..Node::default() };
    model.nodes.push(Node { mesh: None, ..node });
    let vectors = |name| attributes.get(name).map_or(Ok(Vec::new()), |&index| buffers.read(index, DVec3::from_array));
    let (shifts, scales) = (vectors("TRANSLATION")?, vectors("SCALE")?);
    let turns = attributes.get("ROTATION").map_or(Ok(Vec::new()), |&index| buffers.read(index, rotation))?;
    let count = shifts.len().max(scales.len()).max(turns.len());
    buffers.spend(count.saturating_mul(size_of::<Node>() / size_of::<glam::Vec3>()))?;
    model.nodes.extend((0..count).map(|number| {
        let local = Local {
            translation: shifts.get(number).map_or(DVec3::ZERO, |shift| shift * MIRROR.as_dvec3()),
            rotation: turns.get(number).copied().unwrap_or_default(),
            scale: scales.get(number).copied().unwrap_or(DVec3::ONE),
            matrix: DAffine3::IDENTITY,
        };
        Node { local, ..instance.clone() }
    }));
    Ok(())
}

fn local(node: &json::Node) -> Local {
    Local {
        translation: DVec3::from(node.translation) * MIRROR.as_dvec3(),
        rotation: node.rotation.map_or(DQuat::IDENTITY, rotation),
        scale: node.scale.map_or(DVec3::ONE, DVec3::from),
        matrix: node.matrix.map_or(DAffine3::IDENTITY, matrix),
    }
}

/// Takes a quaternion from the file's space to a scene's.
fn rotation([x, y, z, w]: [f64; 4]) -> DQuat {
    glam::DVec4::new(-x, -y, z, w).try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4)
}

/// Takes a matrix from the file's space to a scene's.
fn matrix(columns: [f64; 16]) -> DAffine3 {
    let mirror = DAffine3::from_scale(MIRROR.as_dvec3());
    mirror * DAffine3::from_mat4(DMat4::from_cols_array(&columns)) * mirror
}

fn read_skin(skin: &json::Skin, numbers: &[Option<usize>], buffers: &Buffers) -> Result<Skin> {
    let usual = || Ok(vec![DAffine3::IDENTITY; skin.joints.len()]);
    let matrices = skin.inverse_bind_matrices.map_or_else(usual, |index| buffers.read(index, matrix))?;
    if matrices.len() < skin.joints.len() {
        return Err(invalid!("it has {} joints, but only {} inverse bind matrices", skin.joints.len(), matrices.len()));
    }
    Ok(Skin { bones: skin.joints.iter().filter_map(|&node| numbers[node]).zip(matrices).collect() })
}
