//! What lies under a click.

use super::snapshot::{BlockResolver, Snapshot, inner_space, objects, parts};
use crate::document::BlockId;
use kinora_base::{Aabb, Column, DAffine3, DVec3, Shared, Vec3s};
use kinora_scene::{Movement, Object, Scene, Stage};
use kinora_shape::{MISS, RayKinds, Rays};

/// The search for a part starts at this share of the distance to the surface that was hit.
const JUST_BEFORE: f64 = 0.9999;

/// A surface nearer to the ray's start than this is passed over.
const NEAREST: f64 = 1e-4;

/// The blocks of the object that was hit, from the whole down to its smallest part. The sky has none.
pub type Pick = Vec<BlockId>;

/// Returns the object as it stands in the world.
pub(super) fn placed(object: &Object, to_world: DAffine3) -> Object {
    let mut object = object.clone();
    if to_world != DAffine3::IDENTITY {
        object.transform(&Movement::matrix(to_world));
    }
    object
}

fn hits_bounds(bounds: Aabb, (origin, direction): (DVec3, DVec3)) -> bool {
    let bounds = bounds.grown(1e-4 * bounds.size().max_element());
    let (a, b) = ((bounds.min - origin) / direction, (bounds.max - origin) / direction);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element()
}

fn distance(scene: &Scene, object: &Object, to_world: DAffine3, ray: (DVec3, DVec3), near: f64) -> Option<f64> {
    if !object.flags.inverse && !hits_bounds(object.extent().transformed(&to_world), ray) {
        return None;
    }
    let objects = vec![Shared::new(vec![placed(object, to_world)])];
    let hits =
        Stage::new(&Scene { objects, settings: scene.settings.clone(), ..Scene::default() }).world.intersect(&Rays {
            origins: Vec3s::filled(1, ray.0),
            directions: Vec3s::filled(1, ray.1),
            t_min: Column::filled(1, near),
            t_max: Column::filled(1, Aabb::FAR),
            kinds: Column::filled(1, RayKinds::CAMERA),
        });
    (hits.leaves[0] != MISS).then(|| hits.distances[0])
}

impl Snapshot {
    /// Returns the first point of any surface on a ray.
    pub fn surface_on(&self, ray: (DVec3, DVec3)) -> Option<DVec3> {
        let hits =
            objects(&self.scene).filter_map(|object| distance(&self.scene, object, DAffine3::IDENTITY, ray, NEAREST));
        hits.min_by(f64::total_cmp).map(|distance| ray.0 + ray.1 * distance)
    }
}

pub(super) fn pick(scene: &Scene, resolver: &mut BlockResolver, ray: (DVec3, DVec3)) -> Pick {
    let (mut among, mut to_world): (Vec<&Object>, _) = (objects(scene).collect(), DAffine3::IDENTITY);
    let (mut pick, mut near) = (Vec::new(), NEAREST);
    loop {
        let hits = among.iter().filter_map(|&object| Some((object, distance(scene, object, to_world, ray, near)?)));
        let Some((object, distance)) = hits.min_by(|a, b| a.1.total_cmp(&b.1)) else { return pick };
        pick.extend(resolver.id(object.origin));
        // The surface that was seen belongs to the part that has one there, whatever was cut away before it.
        (among, to_world, near) =
            (parts(object).iter().collect(), inner_space(object, to_world), distance * JUST_BEFORE);
    }
}
