//! Lets the moved copies of a large union share one BVH for `trace()` and `inside()`.
//!
//! The BVH only picks the children that can matter. They are then placed as usual, since asking them in the union's own
//! space would round differently, and so change the answer at an edge.

use crate::pose::{Pose, bounds_hold_inside};
use crate::{Body, Combination, Csg, Object};
use kinora_base::{Aabb, DVec3, Shared, Triple};
use kinora_field::NoiseSettings;
use kinora_shape::{Bvh, PACKET, RayPacket, WorldBuilder, get_or_build};
use std::sync::OnceLock;

/// A union of fewer children is about as quick to build whole. The number is an estimate.
const INDEXED_FROM: usize = 64;

/// The BVH of one union's children in its own space, and the children that have no box. It is built on first use.
#[derive(Debug, Default)]
pub struct UnionIndex(OnceLock<(Bvh, Vec<usize>)>);

impl UnionIndex {
    /// Returns the object's body, if that is a union or merge which is worth an index.
    pub fn union_of(object: &Object) -> Option<&Shared<Csg>> {
        let Body::Csg(csg) = &object.body else { return None };
        let is_union = matches!(csg.combination, Combination::Union | Combination::Merge) && !object.flags.inverse;
        (is_union && csg.children.len() >= INDEXED_FROM).then_some(csg)
    }

    /// Returns a copy of the union with only the children that may meet a ray, or hold its origin if it has no direction.
    pub(crate) fn pruned(
        &self,
        copy: &Object,
        noise: NoiseSettings,
        origin: DVec3,
        direction: Option<DVec3>,
    ) -> Option<Object> {
        let Csg { combination, children } = &**Self::union_of(copy)?;
        let (bvh, unboxed) = get_or_build(&self.0, || index(children, noise));
        let to_local = copy.to_parent().inverse();
        let origin = Triple::from(to_local.transform_point3(origin)).map(|component: f64| [component; PACKET]);
        let way = to_local.transform_vector3(direction.unwrap_or(DVec3::X)).try_normalize()?;
        let mut ray = RayPacket::parallel(origin, way, 1);
        if direction.is_none() {
            ray.t_max = [0.0; PACKET];
        }
        let mut near = unboxed.clone();
        bvh.traverse(&ray, &mut |child, _, _| near.push(child));
        // The order as written decides between surfaces that coincide.
        near.sort_unstable();
        let children = near.into_iter().map(|child| children[child].clone()).collect();
        let mut pruned = Object::new(Body::Csg(Csg { combination: *combination, children }.into()));
        pruned.placement = copy.placement.clone();
        *pruned.extras_mut() = copy.extras().clone();
        Some(pruned)
    }
}

fn index(children: &[Object], noise: NoiseSettings) -> (Bvh, Vec<usize>) {
    let bounds = |child| match Pose::default().solid(child) {
        Some(solid) if bounds_hold_inside(&solid) => WorldBuilder::new(noise).add(solid),
        _ => Aabb::EVERYTHING,
    };
    let boxes = Vec::from_iter(children.iter().map(bounds));
    let has_box = |child: usize| !boxes[child].is_unbounded();
    let bvh = Bvh::from_fn(boxes.len(), |child| if has_box(child) { boxes[child] } else { Aabb::EMPTY });
    (bvh, (0..boxes.len()).filter(|&child| !has_box(child)).collect())
}
