//! Where two frames differ.

use kinora_base::{Aabb, Content, Digest};
use kinora_scene::{Scene, Stage};
use rustc_hash::FxHashMap;

/// Beyond this many boxes, neighbours in the list are merged, which bounds the cost of testing a tile.
const MAX_BOXES: usize = 64;

/// Tells whether two frames have the same objects. It stops at the first that differs, and skips runs that they share.
pub(crate) fn same_objects(before: &Scene, after: &Scene) -> bool {
    before.settings.noise == after.settings.noise
        && before.objects.len() == after.objects.len()
        && before.objects.iter().zip(&after.objects).all(|(before, after)| {
            before.ptr_eq(after)
                || before.len() == after.len() && before.iter().zip(after.iter()).all(|(a, b)| a.digest() == b.digest())
        })
}

/// Returns the digest of all but the objects.
pub(crate) fn surroundings(scene: &Scene) -> Digest {
    (&scene.settings, &scene.camera, &scene.atmosphere).digest()
}

/// Returns the old and new bounds of the instances that differ, or `None` if the change can show anywhere. Both stages
/// must have digests.
pub(crate) fn changed_bounds(before: &Stage, after: &Stage) -> Option<Vec<Aabb>> {
    debug_assert!([before, after].iter().all(|stage| stage.digests.len() == stage.instances.len()));
    if (&before.lights, &before.light_sets).digest() != (&after.lights, &after.light_sets).digest() {
        return None;
    }
    let mut places: FxHashMap<Digest, Vec<usize>> = FxHashMap::default();
    for (place, &digest) in before.digests.iter().enumerate().rev() {
        places.entry(digest).or_default().push(place);
    }
    // Order settles equal hits, so an instance counts as kept only if it still follows the last one kept.
    let (mut changed, mut next): (Vec<Aabb>, _) = (Vec::new(), 0);
    for (instance, digest) in after.digests.iter().enumerate() {
        let mut candidates = std::iter::from_fn(|| places.get_mut(digest)?.pop());
        match candidates.find(|&place| place >= next) {
            Some(place) => {
                changed.extend((next..place).map(|instance| before.instance_bounds(instance)));
                next = place + 1;
            }
            None => changed.push(after.instance_bounds(instance)),
        }
    }
    changed.extend((next..before.instances.len()).map(|instance| before.instance_bounds(instance)));
    if changed.iter().any(|bounds| bounds.is_unbounded()) {
        return None;
    }
    let merged = changed.chunks(changed.len().div_ceil(MAX_BOXES).max(1)).map(|boxes| {
        let bounds = boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union);
        bounds.grown(1e-6 * (1.0 + bounds.magnitude()))
    });
    Some(merged.filter(|bounds| !bounds.is_empty()).collect())
}
