//! A surface whose points are functions of u and v.
//!
//! Rays first meet a fine grid of triangles, built once. Newton's method then moves each hit onto the true surface.

use super::Container;
use crate::prelude::*;
use crate::{Bvh, Ray};
use kinora_base::Vec3s;
use kinora_field::Function;
use kinora_kernel::shape::triangle::Facet;
use smallvec::SmallVec;
use std::sync::OnceLock;

/// The grid starts with this many cells a side: a prime, so that periodic functions do not look flat.
const FIRST_CELLS: usize = 19;
/// The most cells in the grid.
const MAX_CELLS: usize = 1 << 17;
/// The grid is refined until it strays from the surface by no more than this share of the surface's size. The choice
/// trades memory for a better first guess.
const FLATNESS: f64 = 2e-4;
/// A hit on the grid takes this many Newton steps towards the true surface.
const NEWTON_STEPS: usize = 3;

/// A `parametric`, as it was written.
#[derive(Clone, Debug, Content)]
pub struct Parametric {
    /// The function from u and v to x, y and z.
    pub function: Function,
    /// Two corners of the range of u and v.
    pub corners: [DVec2; 2],
    /// The region outside which the surface is cut away.
    pub container: Container,
    /// The step in u and v from which normals are taken.
    pub accuracy: f64,
}

impl Parametric {
    /// Makes the shape. Its grid is built when it is staged.
    pub fn build(self) -> Primitive {
        Primitive::shape(ParametricShape { shape: self, grids: Default::default() })
    }

    fn points(&self, places: impl Iterator<Item = DVec2>, noise: NoiseSettings) -> Vec3s {
        let (us, vs): (Vec<_>, Vec<_>) = places.map(|place| (place.x, place.y)).unzip();
        let mut points = Vec3s::zeros(us.len());
        self.function.evaluate(&[&us, &vs], &mut [&mut points.x, &mut points.y, &mut points.z], noise);
        points
    }

    /// Returns, for each place and step, the point there and how it changes over the step in u and in v.
    fn frames(&self, places: &[(DVec2, DVec2)], noise: NoiseSettings) -> impl Iterator<Item = [DVec3; 3]> + use<> {
        let stepped = |&(place, step): &(DVec2, DVec2)| [place, place + step * DVec2::X, place + step * DVec2::Y];
        let points = self.points(places.iter().flat_map(stepped), noise);
        (0..places.len()).map(move |index| {
            let [point, along_u, along_v] = [0, 1, 2].map(|offset| points.get(3 * index + offset));
            [point, along_u - point, along_v - point]
        })
    }
}

#[derive(Debug, Content)]
struct ParametricShape {
    shape: Parametric,
    /// A grid for each noise generator, since the scene's is not known until the shape is staged.
    #[content(skip)]
    grids: [OnceLock<Grid>; 4],
}

#[derive(Debug)]
struct Grid {
    /// The points row by row, with u running fastest.
    points: Vec<DVec3>,
    columns: usize,
    cell_size: DVec2,
    /// The first corner of each cell that reaches into the container.
    cells: Vec<u32>,
    bvh: Bvh,
}

/// A hit on its way to the true surface.
#[derive(Clone, Copy)]
struct Candidate {
    lane: usize,
    place: DVec2,
    distance: f64,
    /// The length of its cell's diagonal, as a distance along the ray.
    reach: f64,
}

impl Grid {
    fn new(shape: &Parametric, noise: NoiseSettings) -> Self {
        let ([first, last], container) = (shape.corners, shape.container.bounds());
        let mut counts = [FIRST_CELLS; 2];
        loop {
            let (columns, cell_size) = (counts[0] + 1, (last - first) / DVec2::from(counts.map(|count| count as f64)));
            let places = (0..columns * (counts[1] + 1)).map(|index| first + grid_place(index, columns) * cell_size);
            let points: Vec<_> = shape.points(places, noise).iter().collect();
            let finite = points.iter().copied().filter(|point| point.is_finite());
            let tolerance = FLATNESS * Aabb::of_points(finite).intersection(container).size().length();
            let sags = sags(&points, columns);
            let axis = usize::from(sags[1] > sags[0]);
            if sags[axis] > tolerance && 2 * counts[0] * counts[1] <= MAX_CELLS {
                counts[axis] *= 2;
                continue;
            }
            let (cells, boxes): (Vec<_>, Vec<_>) = (0..columns * counts[1])
                .filter(|first| first % columns < counts[0])
                .map(|first| (first as u32, corners(&points, columns, first)))
                .filter(|(_, corners)| corners.iter().all(|corner| corner.is_finite()))
                .map(|(first, corners)| (first, Aabb::of_points(corners)))
                .filter(|(_, bounds)| !bounds.intersection(container).is_empty())
                .unzip();
            return Self { points, columns, cell_size, cells, bvh: Bvh::new(&boxes) };
        }
    }

    /// Finds where a ray's line meets the two triangles of a cell. Places count from the grid's first corner.
    fn intersect_cell(&self, first: usize, lane: usize, ray: &Ray, mut keep: impl FnMut(Candidate)) {
        // Neighbours overlap a little, so that no ray slips between them.
        const OVERLAP: f64 = 1e-7;
        let [low, right, up, high] = corners(&self.points, self.columns, first);
        for (corner, along_u, along_v, sign) in [(low, right, up, 1.0), (high, up, right, -1.0)] {
            let (shares, distance) = intersect_plane(ray, [corner, along_u - corner, along_v - corner]);
            if shares.x >= -OVERLAP && shares.y >= -OVERLAP && shares.x + shares.y <= 1.0 + OVERLAP {
                let place = (grid_place(first, self.columns) + 0.5 + (shares - 0.5) * sign) * self.cell_size;
                let reach = low.distance(high).max(right.distance(up)) / ray.direction.length();
                keep(Candidate { lane, place, distance, reach });
            }
        }
    }
}

fn grid_place(index: usize, columns: usize) -> DVec2 {
    DVec2::new((index % columns) as f64, (index / columns) as f64)
}

fn corners(points: &[DVec3], columns: usize, first: usize) -> [DVec3; 4] {
    [0, 1, columns, columns + 1].map(|offset| points[first + offset])
}

/// Returns how far the grid typically strays from the surface because of its spacing in u and in v.
fn sags(points: &[DVec3], columns: usize) -> [f64; 2] {
    let (mut sums, mut count) = (DVec2::ZERO, 0.0);
    for index in (columns..points.len() - columns).filter(|index| (1..columns - 1).contains(&(index % columns))) {
        let [low, right, up, high] = corners(points, columns, index);
        let twist = (low + high - right - up).length();
        let bends =
            DVec2::from([1, columns].map(|step| (points[index - step] + points[index + step] - 2.0 * low).length()));
        if bends.is_finite() && twist.is_finite() {
            // Twist is laid mostly to the longer side, since halving either side halves it.
            let sides = DVec2::new(low.distance(right), low.distance(up)).normalize_or_zero();
            (sums, count) = (sums + (bends + twist * sides) / 8.0, count + 1.0);
        }
    }
    (sums / count).to_array()
}

/// Returns where a ray's line meets the plane of a point and two edges: shares of the edges, and the distance.
fn intersect_plane(ray: &Ray, [point, along_u, along_v]: [DVec3; 3]) -> (DVec2, f64) {
    let (distance, [v, u]) =
        Facet::from_edges(point, [along_v, along_u]).intersect_plane(ray.origin.into(), ray.direction.into());
    (DVec2::new(u, v), distance)
}

impl ParametricShape {
    fn grid(&self, noise: NoiseSettings) -> &Grid {
        crate::get_or_build(&self.grids[usize::from(noise.generator) % 4], || Grid::new(&self.shape, noise))
    }
}

impl Shape for ParametricShape {
    fn name(&self) -> &'static str {
        "parametric"
    }

    fn bounds(&self) -> Aabb {
        self.shape.container.bounds()
    }

    fn prepare(&self, noise: NoiseSettings) {
        self.grid(noise);
    }

    fn intersect(&self, rays: &RayPacket, noise: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        let (shape, [first, last]) = (&self.shape, self.shape.corners);
        let grid = self.grid(noise);
        // Refining moves hits along the ray, so `t_max` cannot end the search.
        let endless = RayPacket { t_max: [f64::MAX; _], ..*rays };
        let mut candidates = SmallVec::<[Candidate; 64]>::new();
        grid.bvh.traverse(&endless, &mut |cell, lanes, _| {
            for lane in each_lane(lanes) {
                let ray = rays.ray(lane);
                grid.intersect_cell(grid.cells[cell] as usize, lane, &ray, |hit| {
                    if hit.distance > ray.t_min && hit.distance - hit.reach < ray.t_max {
                        candidates.push(Candidate { place: first + hit.place, ..hit });
                    }
                });
            }
        });
        if candidates.is_empty() {
            return 0;
        }
        let (step, range) = (grid.cell_size * 1e-3, [first.min(last), first.max(last)]);
        let mut places: SmallVec<[_; 64]> = candidates.iter().map(|hit| (hit.place, step)).collect();
        // These are each hit's distance, and how far its last step moved it, in thousandths of a cell.
        let mut refined: SmallVec<[_; 64]> = candidates.iter().map(|_| (0.0, 0.0)).collect();
        for _ in 0..NEWTON_STEPS {
            for (index, frame) in shape.frames(&places, noise).enumerate() {
                let (shares, distance) = intersect_plane(&rays.ray(candidates[index].lane), frame);
                places[index].0 = (places[index].0 + shares * step).max(range[0]).min(range[1]);
                refined[index] = (distance, shares.length());
            }
        }
        let mut hit_lanes = 0;
        for ((rough, (place, _)), (distance, last_move)) in candidates.into_iter().zip(places).zip(refined) {
            let ray = rays.ray(rough.lane);
            // At creases and poles the triangle's hit stands, unless it may be the surface that the ray is leaving.
            let (place, distance) = match last_move < 1.0 && (distance - rough.distance).abs() < rough.reach {
                true => (place, distance),
                false if rough.distance - ray.t_min > rough.reach => (rough.place, rough.distance),
                false => continue,
            };
            let hit = Hit { distance, part: 0, coords: place.as_vec2().to_array() };
            let order = |hit: Hit| (hit.distance, hit.coords);
            let is_first = hit_lanes & 1 << rough.lane == 0 || order(hit) < order(hits.get(rough.lane));
            // A hit that was rejected is found again, up to rounding, from the cell next to its own.
            let is_new = distance - ray.t_min > rough.reach * 1e-6;
            if is_first && is_new && distance < ray.t_max && shape.container.contains(ray.at(distance)) {
                hits.set(rough.lane, hit);
                hit_lanes |= 1 << rough.lane;
            }
        }
        hit_lanes
    }

    fn has_inside(&self) -> bool {
        false
    }

    fn normals(&self, _: &Points, hits: &HitPacket, active: Lanes, noise: NoiseSettings) -> Points {
        let step = DVec2::splat(self.shape.accuracy);
        let places: SmallVec<[_; 16]> = each_lane(active).map(|lane| (place_of(hits.get(lane)), step)).collect();
        let mut normals = Points::default();
        for (lane, [_, along_u, along_v]) in each_lane(active).zip(self.shape.frames(&places, noise)) {
            normals.set_lane(lane, along_u.cross(along_v).normalize_or(DVec3::X));
        }
        normals
    }

    fn uv(&self, _: DVec3, hit: Hit) -> Option<DVec2> {
        Some(place_of(hit))
    }
}

fn place_of(hit: Hit) -> DVec2 {
    DVec2::from(hit.coords.map(f64::from))
}
