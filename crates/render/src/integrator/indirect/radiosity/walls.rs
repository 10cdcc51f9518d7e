//! The walls beside a probe, past which its light must not leak.

use glam::{Vec3A, Vec4};
use kinora_base::DVec3;

/// The number of rays that search for walls.
pub(super) const WALL_RAYS: usize = 8;
/// How steeply those rays climb. An overhang above them, such as a ball beside its foot, is no wall.
const RISE: f64 = 0.03;
/// Two rays have hit one flat wall if its planes differ by less than this share. The choice allows for a gentle curve.
const SAME_PLANE: f64 = 0.05;

/// For each ray, the normal of a plane over its distance from the probe in spacings, or 0 where there is no wall. The
/// outer index is the component.
#[derive(Default)]
pub(super) struct Walls([[Vec4; 2]; 3]);

/// Where one of the rays has hit a wall.
#[derive(Clone, Copy)]
pub(super) struct WallHit {
    /// The way from the probe to the hit, in spacings.
    pub offset: DVec3,
    pub normal: DVec3,
}

/// Returns the directions of the rays, in turn about a surface's normal.
pub(super) fn wall_directions(normal: DVec3) -> [DVec3; WALL_RAYS] {
    let ((across, along), d) = (normal.any_orthonormal_pair(), std::f64::consts::FRAC_1_SQRT_2);
    [[1.0, 0.0], [d, d], [0.0, 1.0], [-d, d], [-1.0, 0.0], [-d, -d], [0.0, -1.0], [d, -d]]
        .map(|[x, y]| (across * x + along * y) * (1.0 - RISE * RISE).sqrt() + normal * RISE)
}

impl Walls {
    /// Makes the walls from the hit of each ray, unless there are none.
    ///
    /// A wall that two neighbouring rays hit is taken as its own plane, since any other would cut across open floor and
    /// show as an edge. A narrower obstacle is taken as square to its ray, since its own plane runs on far past it.
    pub fn new(hits: [Option<WallHit>; WALL_RAYS]) -> Option<Box<Self>> {
        let planes = hits.map(|hit| hit.map(|WallHit { offset, normal }| normal / normal.dot(offset)));
        let mut walls: Option<Box<Self>> = None;
        for (ray, (hit, plane)) in hits.into_iter().zip(planes).enumerate() {
            let (Some(hit), Some(plane)) = (hit, plane) else { continue };
            let mut neighbours = [1, WALL_RAYS - 1].into_iter().filter_map(|step| planes[(ray + step) % WALL_RAYS]);
            let is_wide = neighbours.any(|other| other.distance(plane) < SAME_PLANE * plane.length());
            let wall = if is_wide { plane } else { hit.offset / hit.offset.length_squared() };
            for (halves, component) in walls.get_or_insert_default().0.iter_mut().zip(wall.to_array()) {
                halves[ray / 4][ray % 4] = component as f32;
            }
        }
        walls
    }

    /// Returns how far an offset from the probe goes towards the walls, which is 1 on the first that it reaches.
    #[inline(always)]
    pub fn reach(&self, offset: Vec3A) -> f32 {
        let [x, y, z] = &self.0;
        let [first, second] = [0, 1].map(|half| x[half] * offset.x + y[half] * offset.y + z[half] * offset.z);
        first.max(second).max_element()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns the walls around a probe on the floor, given which of its rays hit the plane x = 0.5.
    fn walls_of(is_hit: impl Fn(DVec3) -> bool) -> Box<Walls> {
        let hit = |ray: DVec3| is_hit(ray).then(|| WallHit { offset: ray * (0.5 / ray.x), normal: DVec3::X });
        Walls::new(wall_directions(DVec3::Y).map(hit)).expect("a wall")
    }

    #[test]
    fn a_long_wall_hides_no_floor_along_it() {
        let walls = walls_of(|ray| ray.x > 0.1);
        assert_eq!([-1.5, 0.0, 1.5].map(|z| walls.reach(Vec3A::new(0.25, 0.0, z))), [0.5; 3]);
    }

    #[test]
    fn a_post_hides_only_the_floor_that_lies_its_way() {
        let walls = walls_of(|ray| ray.x > 0.1 && ray.z > 0.1);
        assert!(walls.reach(Vec3A::new(0.6, 0.0, 0.6)) > 1.0 && walls.reach(Vec3A::new(0.6, 0.0, -0.6)) < 0.1);
    }
}
