//! A frame's objects, each traced back to the block that made it.

use crate::document::{BlockId, Source, Sources, Version};
use crate::viewpoint::Viewpoint;
use kinora_base::{Aabb, DAffine3, DVec3};
use kinora_lang::{Evaluator, FileRead, Frame, Provenance};
use kinora_scene::{Body, Light, LightKind, Object, Origin, Scene};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Beyond these limits, the parts of groups are not listed, and copies get no box.
const MAX_VISITS: usize = 50_000;
const MAX_NODES: usize = 5000;
const MAX_BOXES: usize = 64;
const MAX_DEPTH: usize = 12;

/// An evaluated frame, with the blocks that made its objects.
pub struct Snapshot {
    /// The frame's scene.
    pub scene: Scene,
    /// The frame's number.
    pub frame: u32,
    /// The revision of the text that was evaluated.
    pub revision: u64,
    /// The outliner's entries, each before its parts.
    pub nodes: Vec<Node>,
    numbers: FxHashMap<BlockId, usize>,
    files: Vec<FileRead>,
    /// Whether the scene read the clock.
    pub read_clock: bool,
    /// Each pose, with the block that made it.
    pub poses: Vec<(BlockId, kinora_lang::Posed)>,
    /// The block of each of the scene's cels.
    pub cel_blocks: Vec<Option<BlockId>>,
    /// The included files that hold blocks of the nodes, in the order that they were met.
    pub includes: Vec<Arc<Source>>,
}

/// What kind of thing a block makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The scene's camera.
    Camera,
    /// A light, with the point that it is aimed at if it is aimed.
    Light(Option<DVec3>),
    /// A single shape.
    Shape,
    /// A union or other CSG object.
    Group,
}

/// One block, and all the objects that it made.
#[derive(Clone, Debug)]
pub struct Node {
    /// The block.
    pub id: BlockId,
    /// What the outliner calls the block.
    pub label: String,
    /// What the block makes.
    pub role: Role,
    /// The origin of its first object.
    pub origin: Origin,
    /// The index of the node that this one is part of.
    pub parent: Option<usize>,
    /// How many objects the block made.
    pub copies: usize,
    /// The macro that the block is written in.
    pub macro_name: Option<String>,
    /// The bounds of the first copy, in the space that its block is written in.
    pub bounds: Aabb,
    /// Where the first copy's transforms have taken its origin, in that space.
    pub position: DVec3,
    /// The transform from that space to the world.
    pub to_world: DAffine3,
    /// The bounds of the first few copies, in the world.
    pub boxes: Vec<Aabb>,
    /// The first copy, if it is a B-spline surface.
    pub surface: Option<Object>,
}

impl Snapshot {
    /// Lists the files on disk that the frame read.
    pub fn files_read(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter_map(|file| file.path.as_ref())
    }

    /// Lists the files that were found from a scene's folder, by their paths from there.
    pub fn files_beside(&self, scene: &Path) -> Vec<PathBuf> {
        let way = |file: &FileRead| {
            // A name may leave out its extension.
            let name = Path::new(&file.name).with_file_name(file.path.as_ref()?.file_name()?);
            (file.path == Some(scene.with_file_name(&name))).then_some(name)
        };
        self.files.iter().filter_map(way).collect()
    }

    /// Finds a block's node.
    pub fn node(&self, id: BlockId) -> Option<&Node> {
        self.numbers.get(&id).map(|&number| &self.nodes[number])
    }

    /// Finds the camera's node, if a block makes the camera.
    pub fn camera(&self) -> Option<&Node> {
        self.nodes.first().filter(|node| node.role == Role::Camera)
    }

    /// Returns the middle of a block's cels on the plane, as bounds that a pivot can be chosen by.
    pub fn middle_of_cels(&self, id: BlockId) -> Option<Aabb> {
        let all = self.cels_of(id).map(|cel| cel.drawing.bounds()).filter(|bounds| !bounds.is_empty());
        let middle = all.reduce(kinora_cel::Rect::union)?.centre().round().extend(0.0);
        Some(Aabb::new(middle, middle))
    }

    /// Lists the cels that a block made.
    pub fn cels_of(&self, id: BlockId) -> impl Iterator<Item = &kinora_cel::Cel> {
        self.scene.cels.iter().zip(&self.cel_blocks).filter(move |(_, block)| **block == Some(id)).map(|(cel, _)| cel)
    }

    /// Returns the centre of the shape at the median depth, among those that the camera sees.
    pub fn middle(&self) -> DVec3 {
        let viewpoint = Viewpoint::of(&self.scene.camera);
        let shapes = self.nodes.iter().filter(|node| matches!(node.role, Role::Shape | Role::Group));
        let centres = shapes.flat_map(|node| &node.boxes).filter(|bounds| !bounds.is_unbounded()).map(|it| it.centre());
        let mut seen: Vec<_> =
            centres.filter(|&at| viewpoint.project(at).is_some_and(|at| at.abs().max_element() < 0.6)).collect();
        seen.sort_by(|a, b| viewpoint.to_view(*a).z.total_cmp(&viewpoint.to_view(*b).z));
        seen.get(seen.len() / 2).copied().unwrap_or_default()
    }
}

pub(super) fn objects(scene: &Scene) -> impl Iterator<Item = &Object> {
    scene.objects.iter().flat_map(|run| run.iter())
}

pub(super) fn parts(object: &Object) -> &[Object] {
    if let Body::Csg(csg) = &object.body { &csg.children } else { &[] }
}

/// Returns the transform from the space of an object's parts to the world.
pub(super) fn inner_space(object: &Object, to_world: DAffine3) -> DAffine3 {
    object.placement.as_deref().map_or(to_world, |placement| to_world * *placement)
}

pub(super) fn bounds(object: &Object) -> Aabb {
    if let Body::Light(light) = &object.body { Aabb::new(light.location, light.location) } else { object.extent() }
}

fn aim(light: &Light) -> Option<DVec3> {
    (light.parallel || light.kind == LightKind::Spot).then_some(light.point_at)
}

/// Finds the blocks of the frame that was evaluated last.
pub(super) struct BlockResolver<'a> {
    evaluator: &'a Evaluator,
    version: &'a Version,
    /// Files that the document does not hold yet.
    includes: &'a mut Sources,
    ids: FxHashMap<Origin, Option<BlockId>>,
    /// Each block's label, and the macro that it is written in.
    names: FxHashMap<BlockId, (String, Option<String>)>,
}

#[derive(Default)]
struct Listing {
    nodes: Vec<Node>,
    numbers: FxHashMap<BlockId, usize>,
    visits: usize,
}

impl<'a> BlockResolver<'a> {
    pub fn new(evaluator: &'a Evaluator, version: &'a Version, includes: &'a mut Sources) -> Self {
        Self { evaluator, version, includes, ids: FxHashMap::default(), names: FxHashMap::default() }
    }

    /// Finds the block that an origin points to.
    pub fn id(&mut self, origin: Origin) -> Option<BlockId> {
        if let Some(&known) = self.ids.get(&origin) {
            return known;
        }
        let found = self.look_up(origin);
        *self.ids.entry(origin).or_insert(found)
    }

    fn look_up(&mut self, origin: Origin) -> Option<BlockId> {
        let Provenance { location, calls } = self.evaluator.provenance(origin)?;
        let source = self.version.source_at(&location.file, self.includes)?;
        let (block, tree) = (source.tree.block_near(source.offset_of(&location)?)?, &source.tree);
        let macro_name = calls.into_iter().next().map(|(name, _)| name);
        let is_body = tree.blocks()[block].parent.is_none();
        let label = tree.block_name(block).or(macro_name.as_deref().filter(|_| is_body)).unwrap_or(tree.keyword(block));
        self.names.insert(source.ids[block], (label.to_owned(), macro_name));
        Some(source.ids[block])
    }

    /// Lists a frame's objects by their blocks.
    pub fn snapshot(mut self, evaluated: &Frame, frame: u32) -> Snapshot {
        let (scene, mut listing) = (evaluated.scene.clone(), Listing::default());
        let eye = Aabb::new(scene.camera.location, scene.camera.location);
        self.note(&mut listing, scene.camera.origin, || (Role::Camera, eye), None, DAffine3::IDENTITY);
        objects(&scene).for_each(|object| self.visit(&mut listing, object, None, DAffine3::IDENTITY, 0));
        let poses = evaluated.poses.iter().filter_map(|posed| Some((self.id(posed.origin)?, posed.clone()))).collect();
        let cel_blocks = scene.cels.iter().map(|cel| self.id(Origin(cel.recipe.as_ref()?.origin))).collect();
        let files = evaluated.files_read.clone();
        let mut includes: Vec<_> = self.includes.values().cloned().collect();
        includes.sort_by_key(|source| source.ids.first().copied());
        let (Listing { nodes, numbers, .. }, revision, read_clock) =
            (listing, self.version.revision, evaluated.read_clock);
        Snapshot { poses, cel_blocks, scene, frame, revision, nodes, numbers, files, read_clock, includes }
    }

    fn visit(
        &mut self,
        listing: &mut Listing,
        object: &Object,
        parent: Option<usize>,
        to_world: DAffine3,
        depth: usize,
    ) {
        let describe = || match &object.body {
            Body::Light(light) => (Role::Light(aim(light).map(|at| to_world.transform_point3(at))), bounds(object)),
            Body::Csg(_) => (Role::Group, bounds(object)),
            _ => (Role::Shape, bounds(object)),
        };
        let own = self.note(listing, object.origin, describe, parent, to_world);
        if let Some(own) = own.filter(|_| object.as_bspline().is_some()) {
            listing.nodes[own].surface.get_or_insert_with(|| object.clone());
        }
        if let Some((own, placement)) = own.filter(|&own| listing.nodes[own].copies == 1).zip(object.placement.as_ref())
        {
            listing.nodes[own].position = placement.translation;
        }
        let number = own.or(parent);
        listing.visits += 1;
        if listing.visits < MAX_VISITS && listing.nodes.len() < MAX_NODES && depth < MAX_DEPTH {
            let inner = inner_space(object, to_world);
            parts(object).iter().for_each(|part| self.visit(listing, part, number, inner, depth + 1));
        }
    }

    /// Counts an object towards its block's node, and returns that node's index.
    fn note(
        &mut self,
        listing: &mut Listing,
        origin: Origin,
        describe: impl Fn() -> (Role, Aabb),
        parent: Option<usize>,
        to_world: DAffine3,
    ) -> Option<usize> {
        let id = self.id(origin)?;
        let number = *listing.numbers.entry(id).or_insert_with(|| {
            let ((role, bounds), (label, macro_name)) = (describe(), self.names[&id].clone());
            listing.nodes.push(Node {
                id,
                label,
                role,
                origin,
                parent,
                copies: 0,
                macro_name,
                bounds,
                position: bounds.centre(),
                to_world,
                boxes: Vec::new(),
                surface: None,
            });
            listing.nodes.len() - 1
        });
        let node = &mut listing.nodes[number];
        node.copies += 1;
        if node.boxes.len() < MAX_BOXES {
            node.boxes.push(describe().1.transformed(&to_world));
        }
        Some(number)
    }

    /// Finds the first object that a block made, and the transform from its space to the world.
    pub fn first<'o>(
        &mut self,
        id: BlockId,
        among: &mut dyn Iterator<Item = &'o Object>,
        to_world: DAffine3,
    ) -> Option<(&'o Object, DAffine3)> {
        among.take(MAX_VISITS).find_map(|object| match self.id(object.origin) == Some(id) {
            true => Some((object, to_world)),
            false => self.first(id, &mut parts(object).iter(), inner_space(object, to_world)),
        })
    }
}
