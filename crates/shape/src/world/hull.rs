//! Automatic bounds for intersections: the box around what the planes of their shapes leave of space.

use super::Part;
use super::shape::Kind;
use crate::Form;
use crate::basic::Plane;
use kinora_base::{Aabb, DAffine3, DVec3};
use smallvec::SmallVec;

pub(super) const ALL: Aabb = Aabb { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY };

/// The work grows with the square of the number of planes.
const WALL_LIMIT: usize = 400;

type Walls = SmallVec<[Plane; 16]>;
type Polygon = SmallVec<[DVec3; 16]>;

/// With room for the rounding of the exact tests. Sides at the edge of space become endless.
pub(super) fn loosened(bounds: Aabb) -> Aabb {
    if bounds.is_empty() {
        return Aabb::EMPTY;
    }
    let endless =
        |side: DVec3, sign: f64| side.map(|at| if at * sign >= Aabb::FAR / 2.0 { f64::INFINITY * sign } else { at });
    let (min, max) = if bounds.is_unbounded() {
        (endless(bounds.min, -1.0), endless(bounds.max, 1.0))
    } else {
        (bounds.min, bounds.max)
    };
    let margin = |side: DVec3| side.abs() * 1e-12 + Plane::THICKNESS * 2.0;
    Aabb { min: min - margin(min), max: max + margin(max) }
}

/// The bounds in the world of a box that may be open on some sides.
pub(super) fn placed(local: Aabb, to_world: Option<&DAffine3>) -> Aabb {
    match to_world {
        Some(to_world) if local.is_unbounded() => upright_bounds(&box_walls(local, Some(&to_world.inverse()))),
        Some(to_world) => local.transformed(to_world),
        None => local,
    }
}

/// The box that those of the walls make which face along an axis.
pub(super) fn upright_bounds(walls: &[Plane]) -> Aabb {
    let mut bounds = ALL;
    for &Plane { normal, distance } in walls {
        let axis = normal.abs().max_position();
        if normal == DVec3::AXES[axis] {
            bounds.max[axis] = bounds.max[axis].min(distance);
        } else if normal == -DVec3::AXES[axis] {
            bounds.min[axis] = bounds.min[axis].max(-distance);
        }
    }
    bounds
}

fn sides(bounds: Aabb) -> impl Iterator<Item = Plane> {
    (0..3).flat_map(move |axis| {
        let normal = DVec3::AXES[axis];
        [Plane { normal, distance: bounds.max[axis] }, Plane { normal: -normal, distance: -bounds.min[axis] }]
    })
}

/// The sides of a box, but for those at the edge of space.
fn box_walls(bounds: Aabb, to_local: Option<&DAffine3>) -> Walls {
    let walls = sides(bounds).filter(|wall| wall.distance.abs() < Aabb::FAR / 2.0);
    walls.map(|wall| to_local.map_or(wall, |to_local| wall.seen_through(to_local))).collect()
}

/// Half-spaces that each hold the whole inside of a part.
fn walls_of(part: &Part) -> Walls {
    let to_local = part.shape.to_local.as_deref();
    match &part.shape.kind {
        _ if part.inverted => Walls::new(),
        Kind::Plane(plane) => Walls::from_slice(&[*plane]),
        Kind::Cuboid(cuboid) if to_local.is_some() => box_walls(cuboid.0, to_local),
        Kind::Quadric(quadric) => box_walls(quadric.bounds(), to_local),
        Kind::Form(form) if form.0.bounds_hold_inside() => box_walls(form.0.bounds(), to_local),
        _ => Walls::new(),
    }
}

fn box_is_behind(bounds: Aabb, wall: Plane) -> bool {
    let farthest = DVec3::select(wall.normal.cmpgt(DVec3::ZERO), bounds.max, bounds.min);
    !bounds.is_unbounded() && wall.normal.dot(farthest) < wall.distance
}

/// Whether all the inside of a part is known to lie behind a wall.
fn is_behind(part: &Part, wall: Plane) -> bool {
    let wall = part.shape.to_local.as_ref().map_or(wall, |to_local| wall.seen_through(&to_local.inverse()));
    match &part.shape.kind {
        Kind::Sphere(sphere, _) => sphere.centre.dot(wall.normal) + sphere.radius.abs() < wall.distance,
        Kind::Cuboid(cuboid) => box_is_behind(cuboid.0, wall),
        Kind::Cone(cone) => cone.reach_along(wall.normal) < wall.distance,
        Kind::Form(form) => form.0.bounds_hold_inside() && box_is_behind(form.0.bounds(), wall),
        _ => false,
    }
}

/// What a subtracted box leaves, if it is so big that only one of its faces cuts the other `parts`.
fn cutting_wall(cutter: &Part, parts: &[&Part], within: Aabb) -> Option<Plane> {
    let (Kind::Cuboid(cuboid), true) = (&cutter.shape.kind, cutter.inverted) else { return None };
    let mut faces = box_walls(cuboid.0, cutter.shape.to_local.as_deref());
    faces.retain(|face| {
        let clear = Plane { distance: face.distance - face.distance.abs() * 1e-9 - 1e-9, ..*face };
        !box_is_behind(within, clear) && !parts.iter().take(4).any(|part| !part.inverted && is_behind(part, clear))
    });
    let has_all_faces = cuboid.0.magnitude() < Aabb::FAR / 2.0;
    (has_all_faces && faces.len() == 1).then(|| faces[0].reversed())
}

/// The bounds of the face that a plane makes among `walls`, within a box of limited size.
fn face_bounds(plane: Plane, walls: &[Plane], within: Aabb) -> Aabb {
    let reach = within.size().length();
    let tolerance = (reach + within.centre().length()) * 1e-13 + Plane::THICKNESS * 2.0;
    let middle = within.centre() + plane.normal * (plane.distance - plane.normal.dot(within.centre()));
    let (across, along) = plane.normal.any_orthonormal_pair();
    let mut face: Polygon =
        [across, along, -across, -along].into_iter().map(|corner| middle + corner * reach).collect();
    for wall in walls {
        let height = |point: DVec3| wall.normal.dot(point) - wall.distance - tolerance;
        if face.iter().all(|&corner| height(corner) <= 0.0) {
            continue;
        }
        let mut kept = Polygon::new();
        for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
            let (start, end) = (height(from), height(to));
            kept.extend((start <= 0.0).then_some(from));
            kept.extend(((start <= 0.0) != (end <= 0.0)).then(|| from + (to - from) * (start / (start - end))));
        }
        face = kept;
    }
    Aabb::of_points(face).grown(tolerance).intersection(within)
}

/// A convex region, which may be open.
struct Hull {
    walls: Walls,
    /// Holds the region, or what of it is within reach.
    bounds: Aabb,
}

impl Hull {
    fn new(mut walls: Walls, within: Aabb) -> Self {
        let mut bounds = within.intersection(loosened(upright_bounds(&walls))).intersection(Aabb::EVERYTHING);
        walls.retain(|wall| !DVec3::AXES.contains(&wall.normal.abs()));
        let slanting = !walls.is_empty();
        walls.extend(sides(bounds));
        if slanting && !bounds.is_empty() {
            bounds = walls
                .iter()
                .map(|&wall| face_bounds(wall, &walls, bounds))
                .filter(|face| !face.is_empty())
                .fold(Aabb::EMPTY, Aabb::union);
        }
        Self { walls, bounds }
    }
}

/// Bounds of the intersection of `parts` that lies `within` a box, and bounds of the face of each that is a plane.
pub(super) fn tighten(parts: &[&Part], within: Aabb) -> Option<(Aabb, Vec<Aabb>)> {
    let is_open = |part: &&Part| matches!(part.shape.kind, Kind::Plane(_) | Kind::Quadric(_));
    let mut walls: Walls = parts.iter().take(WALL_LIMIT).filter_map(|part| cutting_wall(part, parts, within)).collect();
    if within.is_empty() || (walls.is_empty() && !parts.iter().any(is_open)) {
        return None;
    }
    walls.extend(parts.iter().flat_map(|part| walls_of(part)).take(WALL_LIMIT));
    for part in parts.iter().take(WALL_LIMIT / 10) {
        // A cone or a hyperboloid is bounded once something limits its length, which shows in its own space.
        let Kind::Quadric(quadric) = &part.shape.kind else { continue };
        let quadric = if part.inverted { quadric.reversed() } else { **quadric };
        let to_local = part.shape.to_local.as_deref();
        let to_world = to_local.map_or(DAffine3::IDENTITY, DAffine3::inverse);
        let limits = walls.iter().copied().chain(box_walls(within, None)).map(|wall| wall.seen_through(&to_world));
        let local = quadric.bounds_within(Hull::new(limits.collect(), ALL).bounds);
        let reliable = |side: DVec3, open: f64| side.map(|at| if at.abs() < Aabb::FAR * 1e-5 { at } else { open });
        walls.extend(box_walls(
            Aabb { min: reliable(local.min, -Aabb::FAR), max: reliable(local.max, Aabb::FAR) },
            to_local,
        ));
    }
    let hull = Hull::new(walls, within);
    let faces = parts.iter().map(|part| match part.shape.kind {
        Kind::Plane(plane) if !hull.bounds.is_empty() => loosened(face_bounds(plane, &hull.walls, hull.bounds)),
        _ => ALL,
    });
    Some((loosened(hull.bounds), faces.collect()))
}
