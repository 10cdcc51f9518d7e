//! Walks the objects, handing down what children inherit.

use super::cutaway::earlier_cut;
use super::enclosures::Enclosures;
use super::interner::Interner;
use super::materials::{Materials, PartsNumber};
use super::{Instance, Region, Stage, Surface, SurfaceAttributes, TextureInstance};
use crate::pose::Pose;
use crate::{Body, Combination, Light, Movement, Object, PhotonFlags};
use kinora_base::{Aabb, Content, Digest, Shared, with_stack};
use kinora_field::NoiseSettings;
use kinora_shape::{Operation, Primitive, RayKinds, Solid, SolidKind, WorldBuilder};
use std::ptr::from_ref;

#[derive(Default)]
pub(super) struct Builder {
    noise: NoiseSettings,
    wants_digests: bool,
    world: WorldBuilder,
    materials: Materials,
    surfaces: Vec<Surface>,
    attributes: Vec<SurfaceAttributes>,
    instances: Vec<Instance>,
    enclosures: Enclosures,
    bounds: Vec<Aabb>,
    digests: Vec<Digest>,
    regions: Vec<Region>,
    photon_flags: Interner<PhotonFlags>,
    lights: Vec<Light>,
    /// The light groups. Number 0 is the scene itself.
    groups: Vec<LightGroup>,
    /// The `looks_like` objects that wait to join the world until the instance that holds their light is complete.
    light_bodies: Vec<(Object, u32, Option<TextureInstance>)>,
    /// Whether all leaves of the current instance are opaque.
    instance_is_opaque: bool,
    /// Whether any of its leaves is a target of photons.
    instance_is_target: bool,
    has_coloured_shapes: bool,
}

#[derive(Default)]
struct LightGroup {
    parent: usize,
    inherits: bool,
    global_lights: bool,
    lights: Vec<u32>,
}

/// What an object has from itself and those around it.
#[derive(Clone, Copy, Default)]
struct Inherited {
    outside: Option<TextureInstance>,
    inside: Option<TextureInstance>,
    cutaway: Option<PartsNumber>,
    /// The address of the child whose own cutaway is `cutaway` too.
    earlier_cut: Option<*const Object>,
    region: Option<u32>,
    hollow: bool,
    hidden_from: RayKinds,
    double_illuminate: bool,
    uv_mapping: bool,
    photon_flags: u32,
    light_group: u32,
    /// The group that a light here belongs to. One within any other CSG shines on the whole scene.
    group_for_lights: u32,
}

impl Builder {
    pub fn new(noise: NoiseSettings, wants_digests: bool) -> Self {
        Self {
            noise,
            wants_digests,
            world: WorldBuilder::new(noise),
            groups: vec![LightGroup::default()],
            ..Self::default()
        }
    }

    /// Makes room for these objects, since growing the lists step by step would double a huge scene's memory.
    pub fn reserve<'a>(&mut self, objects: impl Iterator<Item = &'a Object>) {
        let (count, compounds) = objects.fold((0, 0), |(count, compounds), object| {
            (count + object.count() as usize, compounds + count_compounds(object))
        });
        self.world.reserve(count);
        self.world.reserve_compounds(compounds);
        self.surfaces.reserve_exact(count);
        self.instances.reserve_exact(count);
        self.regions.reserve_exact(count);
    }

    pub fn add(&mut self, object: &Object) {
        self.dissolve(object, &Pose::default(), &Inherited::default());
        while let Some((body, light_group, outside)) = self.light_bodies.pop() {
            let inherited = Inherited { hidden_from: RayKinds::SHADOW, light_group, outside, ..Inherited::default() };
            self.dissolve(&body, &Pose::default(), &inherited);
        }
    }

    /// Makes an instance of the object, or of each of its children if it is a plain union.
    fn dissolve(&mut self, object: &Object, pose: &Pose, outer: &Inherited) {
        let inherited = self.inherit(object, pose, outer);
        if let Some(children) = loose_children(object) {
            let pose = pose.within(object);
            return with_stack(|| children.iter().for_each(|child| self.dissolve(child, &pose, &inherited)));
        }
        // A sphere of negative radius has a box that is inside out, so POV-Ray's rays never reach it.
        if object.is_round && matches!(object.body, Body::Primitive(Primitive::Sphere { radius: ..0.0, .. })) {
            return;
        }
        (self.instance_is_opaque, self.instance_is_target) = (true, false);
        let Some(mut solid) = self.solid(object, pose, &inherited) else { return };
        solid.hidden_from = inherited.hidden_from;
        let drops_bounds = matches!(&object.body, Body::Primitive(primitive) if !keeps_bounds(primitive));
        if drops_bounds {
            solid.bounded_by.clear();
        }
        if (drops_bounds || matches!(object.body, Body::Csg(_)))
            && let Some(crop_box) = object.crop_box()
        {
            let crop_box = Object::new(Body::Primitive(Primitive::Box(crop_box)));
            solid.bounded_by.extend(Pose { inverted: false, ..*pose }.solid(&crop_box));
        }
        if self.wants_digests {
            self.digests.push(self.instance_digest(object, pose, &inherited));
        }
        self.enclosures.add(self.instances.len() as u32, &solid, self.noise, || pose.extent(object));
        let (bounds, region) = (self.world.add(solid), inherited.region.unwrap_or_default());
        if self.wants_digests || self.instance_is_target {
            self.bounds.resize(self.instances.len(), Aabb::EMPTY);
            self.bounds.push(bounds);
        }
        self.instances.push(Instance { region, origin: object.origin });
    }

    fn inherit(&mut self, object: &Object, pose: &Pose, outer: &Inherited) -> Inherited {
        let (flags, extras, mut inherited) = (&object.flags, object.extras(), *outer);
        if let Some(texture) = &object.texture {
            inherited.outside = Some(self.materials.instance(texture, object, pose));
            inherited.cutaway = None;
        }
        if let Some(texture) = &extras.interior_texture {
            inherited.inside = Some(self.materials.instance(texture, object, pose));
        }
        if flags.cutaway_textures && matches!(object.body, Body::Csg(_)) && outer.earlier_cut != Some(object) {
            inherited.cutaway = self.materials.cutaway_parts(object, pose, self.noise).or(inherited.cutaway);
        }
        inherited.earlier_cut = if flags.cutaway_textures { earlier_cut(object, pose).map(from_ref) } else { None };
        inherited.hollow = flags.hollow.unwrap_or(outer.hollow);
        inherited.hidden_from.0 |= flags.hidden_from.0;
        inherited.double_illuminate |= flags.double_illuminate;
        inherited.uv_mapping |= flags.uv_mapping;
        if extras.photons != PhotonFlags::default() {
            let outer_flags = self.photon_flags.values[outer.photon_flags as usize];
            inherited.photon_flags = self.photon_flags.number(&extras.photons.or(outer_flags));
        }
        match &object.body {
            Body::Light(_) => return inherited,
            Body::Csg(csg) => {
                inherited.group_for_lights = 0;
                if let Combination::LightGroup { global_lights } = csg.combination {
                    inherited.light_group = self.groups.len() as u32;
                    inherited.group_for_lights = inherited.light_group;
                    let (parent, inherits) = (outer.light_group as usize, flags.inherits_lights);
                    self.groups.push(LightGroup { parent, inherits, global_lights, lights: vec![] });
                }
            }
            Body::Primitive(_) => {}
        }
        let region = outer.region.filter(|_| extras.interior.is_none()).unwrap_or_else(|| {
            self.regions.push(self.materials.region(extras.interior.as_ref(), pose));
            self.regions.len() as u32 - 1
        });
        // As in POV-Ray, the last object to share a region decides whether it is hollow.
        self.regions[region as usize].hollow = inherited.hollow;
        inherited.region = Some(region);
        inherited
    }

    fn solid(&mut self, object: &Object, pose: &Pose, inherited: &Inherited) -> Option<Solid> {
        if let Body::Light(light) = &object.body {
            self.add_light(light, pose, inherited.group_for_lights, inherited.outside);
        }
        let mut solid = pose.node(object, |child, pose, operation| {
            let inherited = self.inherit(child, pose, inherited);
            let hidden_from = RayKinds(inherited.hidden_from.0 & honoured_within(operation).0);
            self.solid(child, pose, &inherited).map(|solid| Solid { hidden_from, ..solid })
        })?;
        if let SolidKind::Leaf(leaf) = &mut solid.kind {
            self.has_coloured_shapes |= leaf.primitive.as_coloured().is_some();
            let list = object.extras().part_textures.as_ref();
            let to_world = leaf.to_world.filter(|_| !inherited.uv_mapping);
            let parts = list.map(|list| self.materials.numbered_parts(list, to_world)).or(inherited.cutaway);
            // A blob whose components have textures shows those from within too.
            let inside = inherited.inside.filter(|_| list.is_none() || leaf.primitive.name() != "blob");
            leaf.opaque = self.add_surface(&Inherited { inside, ..*inherited }, parts);
        }
        Some(solid)
    }

    /// Adds the surface of a leaf, and returns whether it is opaque.
    fn add_surface(&mut self, inherited: &Inherited, parts: Option<PartsNumber>) -> bool {
        let Inherited { inside, double_illuminate, uv_mapping, photon_flags, light_group: light_set, .. } = *inherited;
        let outside = inherited.outside.unwrap_or(Materials::DEFAULT);
        let region = inherited.region.unwrap_or_default();
        self.materials.apply_finish(outside, &mut self.regions[region as usize]);
        let outside = if parts.is_some() { self.materials.untinted(outside) } else { outside };
        let (parts_are_opaque, parts) = (parts.is_none_or(|parts| parts.opaque), parts.map(|parts| parts.number));
        let attributes = SurfaceAttributes { inside, parts, light_set, photon_flags, double_illuminate, uv_mapping };
        if self.attributes.last() != Some(&attributes) {
            self.attributes.push(attributes);
        }
        let (instance, attributes) = (self.instances.len() as u32, self.attributes.len() as u32 - 1);
        self.surfaces.push(Surface { outside, region, instance, attributes });
        self.instance_is_target |= self.photon_flags.values[photon_flags as usize].target.is_some();
        let opaque = self.materials.is_opaque(outside)
            && inside.is_none_or(|inside| self.materials.is_opaque(inside))
            && parts_are_opaque;
        self.instance_is_opaque &= opaque;
        opaque
    }

    fn add_light(&mut self, light: &Shared<Light>, pose: &Pose, group: u32, texture: Option<TextureInstance>) {
        let mut light = Light::clone(light);
        if let Some(to_world) = pose.to_world {
            light.transform(&Movement::matrix(to_world));
        }
        if let Some(body) = light.looks_like.take() {
            self.light_bodies.push((body, group, texture));
        }
        self.groups[group as usize].lights.push(self.lights.len() as u32);
        self.lights.push(light);
    }

    fn instance_digest(&self, object: &Object, pose: &Pose, inherited: &Inherited) -> Digest {
        let looks = [inherited.outside, inherited.inside]
            .map(|texture| texture.map(|texture| self.materials.digest_of(texture)));
        let flags = ([inherited.hollow, inherited.double_illuminate, inherited.uv_mapping], inherited.hidden_from);
        // Which instances share a region, and which lights a group within has, show in the numbers alone.
        let numbers = (inherited.region.filter(|_| !self.instance_is_opaque), inherited.light_group, self.groups.len());
        let cutaway = inherited.cutaway.map(|parts| match &self.materials.parts[parts.number as usize] {
            super::PartTextures::Cutaway(cutaway) => Some(cutaway.digest_of(&self.materials)),
            super::PartTextures::Numbered { .. } => None,
        });
        ((object, pose.to_world), looks, flags, numbers, cutaway).digest()
    }

    pub fn finish(mut self) -> Stage {
        let Materials { textures, interiors, frames, parts, .. } = self.materials;
        // A later object can change a shared region, so regions enter the digests last.
        for (instance, digest) in self.instances.iter().zip(&mut self.digests) {
            let Region { interior, frame, hollow } = self.regions[instance.region as usize];
            *digest = (*digest, &interiors.values[interior as usize], &frames[frame as usize], hollow).digest();
        }
        // An object far away can decide which of two copies is seen.
        let world = self.world.build();
        for item in world.shown_copies().filter(|_| self.wants_digests) {
            self.digests[item] = (self.digests[item], "shown copy").digest();
        }
        Stage {
            world,
            surfaces: self.surfaces,
            attributes: self.attributes,
            instances: self.instances,
            enclosures: self.enclosures,
            bounds: self.bounds,
            digests: self.digests,
            textures: textures.values,
            frames,
            regions: self.regions,
            interiors: interiors.values,
            parts,
            photon_flags: self.photon_flags.values,
            has_coloured_shapes: self.has_coloured_shapes,
            lights: self.lights,
            light_sets: (0..self.groups.len()).map(|group| light_set(&self.groups, group)).collect(),
        }
    }
}

/// Returns the children of a union that needs no node of its own.
fn loose_children(object: &Object) -> Option<&[Object]> {
    let Body::Csg(csg) = &object.body else { return None };
    let extras = object.extras();
    let is_whole = object.flags.inverse
        || object.flags.keep_whole
        || !extras.clipped_by.is_empty()
        || !extras.bounded_by.is_empty();
    let is_union = matches!(csg.combination, Combination::Union | Combination::LightGroup { .. });
    (is_union && !is_whole).then_some(&csg.children)
}

/// Returns how many of the instances that an object becomes hold further objects.
fn count_compounds(object: &Object) -> usize {
    match loose_children(object) {
        Some(children) => with_stack(|| children.iter().map(count_compounds).sum()),
        None => usize::from(object.count() > 1),
    }
}

/// Tells whether a top-level shape keeps its `bounded_by`. POV-Ray discards that of shapes that it can bound itself.
fn keeps_bounds(primitive: &Primitive) -> bool {
    match primitive {
        Primitive::Shape(shape) if primitive.name() == "quadric" => {
            let bounds = shape.0.bounds();
            bounds.min.cmple(Aabb::EVERYTHING.min).all() && bounds.max.cmpge(Aabb::EVERYTHING.max).all()
        }
        _ => matches!(primitive.name(), "text" | "poly"),
    }
}

/// Returns the `no_` flags that POV-Ray heeds on a child of a CSG that is not dissolved.
fn honoured_within(operation: Operation) -> RayKinds {
    let indirect = RayKinds::REFLECTION.0 | RayKinds::RADIOSITY.0;
    match operation {
        Operation::Merge => RayKinds(indirect | RayKinds::CAMERA.0),
        Operation::Union => RayKinds(indirect),
        Operation::Intersection => RayKinds::NONE,
    }
}

/// Returns the lights of the groups from this one outwards, up to the first that has some and does not inherit, and the
/// scene's if the outermost group asks for them.
fn light_set(groups: &[LightGroup], group: usize) -> Vec<u32> {
    let chain = std::iter::successors(Some(group), |&group| Some(groups[group].parent).filter(|&parent| parent > 0));
    let passing = chain.clone().take_while(|&group| groups[group].inherits || groups[group].lights.is_empty()).count();
    let global = chain.clone().last().filter(|&outermost| groups[outermost].global_lights).map(|_| 0);
    chain.take(passing + 1).chain(global).flat_map(|group| groups[group].lights.iter().copied()).collect()
}
