//! Automatic bounds for intersections: the box around what the planes of their shapes leave of space.

use super::Prim;
use super::geometry::GeometryKind;
use crate::Planes;
use crate::prelude::*;
use kinora_kernel::shape::plane::Plane;
use smallvec::SmallVec;

pub(crate) const ALL: Aabb = Aabb { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY };

/// No more planes than this are used, since the work grows with the square of their number.
const MAX_PLANES: usize = 400;
/// No more quadrics than this are bounded by the planes, for the same reason.
const MAX_QUADRICS: usize = 40;
/// Only the first few operands are asked whether they lie behind a face of a subtracted box.
const MAX_OPERANDS_ASKED: usize = 4;

type Polygon = SmallVec<[DVec3; 16]>;

/// Pads bounds for the rounding of the exact tests. Sides at the edge of space become endless.
pub(super) fn padded(bounds: Aabb) -> Aabb {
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

/// Returns the bounds in the world of a box that may be open on some sides.
pub(crate) fn world_bounds(local: Aabb, to_world: &DAffine3) -> Aabb {
    if local.is_unbounded() {
        return axis_aligned_bounds(&box_planes(local, Some(&to_world.inverse())));
    }
    local.transformed(to_world)
}

/// Returns the box that is made by those of the planes which face along an axis.
pub(super) fn axis_aligned_bounds(planes: &[Plane]) -> Aabb {
    let mut bounds = ALL;
    for &Plane { normal, distance } in planes {
        let axis = normal.abs().max_position();
        if normal == DVec3::AXES[axis] {
            bounds.max[axis] = bounds.max[axis].min(distance);
        } else if normal == -DVec3::AXES[axis] {
            bounds.min[axis] = bounds.min[axis].max(-distance);
        }
    }
    bounds
}

pub(crate) fn sides(bounds: Aabb) -> impl Iterator<Item = Plane> {
    (0..3).flat_map(move |axis| {
        let normal = DVec3::AXES[axis];
        [Plane { normal, distance: bounds.max[axis] }, Plane { normal: -normal, distance: -bounds.min[axis] }]
    })
}

/// Returns the sides of a box, but for those at the edge of space.
pub(super) fn box_planes(bounds: Aabb, to_local: Option<&DAffine3>) -> Planes {
    let planes = sides(bounds).filter(|plane| plane.distance.abs() < Aabb::FAR / 2.0);
    planes.map(|plane| to_local.map_or(plane, |to_local| plane.inverse_transformed(to_local))).collect()
}

/// Returns half-spaces that each hold the whole inside of a primitive.
fn planes_of(prim: &Prim) -> Planes {
    let to_local = prim.geometry.to_local.as_deref();
    match &prim.geometry.kind {
        _ if prim.inverted => Planes::new(),
        GeometryKind::Plane(plane) => Planes::from_slice(&[*plane]),
        GeometryKind::Cuboid(cuboid) if to_local.is_some() => box_planes(cuboid.0, to_local),
        GeometryKind::Quadric(quadric) => box_planes(quadric.bounds(), to_local),
        GeometryKind::ConvexPrism(prism) => box_planes(prism.bounds, to_local),
        GeometryKind::Shape(shape) if shape.0.bounds_hold_inside() => box_planes(shape.0.bounds(), to_local),
        _ => Planes::new(),
    }
}

/// Returns how far a box reaches along a unit vector.
pub(crate) fn box_support(bounds: Aabb, direction: DVec3) -> f64 {
    let farthest = DVec3::select(direction.cmpgt(DVec3::ZERO), bounds.max, bounds.min);
    if bounds.is_unbounded() { f64::INFINITY } else { direction.dot(farthest) }
}

/// Tells whether all the inside of a primitive is known to lie behind a plane.
fn is_behind(prim: &Prim, plane: Plane) -> bool {
    let plane =
        prim.geometry.to_local.as_ref().map_or(plane, |to_local| plane.inverse_transformed(&to_local.inverse()));
    prim.geometry.shape().support(plane.normal) < plane.distance
}

/// Returns what a subtracted box leaves, if it is so big that only one of its faces cuts the other `prims`.
fn cutting_plane(cutter: &Prim, prims: &[&Prim], within: Aabb) -> Option<Plane> {
    let (GeometryKind::Cuboid(cuboid), true) = (&cutter.geometry.kind, cutter.inverted) else { return None };
    let mut faces = box_planes(cuboid.0, cutter.geometry.to_local.as_deref());
    faces.retain(|face| {
        let clear = Plane { distance: face.distance - face.distance.abs() * 1e-9 - 1e-9, ..*face };
        box_support(within, clear.normal) >= clear.distance
            && !prims.iter().take(MAX_OPERANDS_ASKED).any(|prim| !prim.inverted && is_behind(prim, clear))
    });
    let has_all_faces = cuboid.0.magnitude() < Aabb::FAR / 2.0;
    (has_all_faces && faces.len() == 1).then(|| faces[0].reversed())
}

/// Returns the bounds of the face that a plane makes among `planes`, within a box of limited size.
pub(super) fn face_bounds(own: Plane, planes: &[Plane], within: Aabb) -> Aabb {
    let diagonal = within.size().length();
    let tolerance = (diagonal + within.centre().length()) * 1e-13 + Plane::THICKNESS * 2.0;
    let middle = within.centre() + own.normal * (own.distance - own.normal.dot(within.centre()));
    let (across, along) = own.normal.any_orthonormal_pair();
    let mut face: Polygon =
        [across, along, -across, -along].into_iter().map(|corner| middle + corner * diagonal).collect();
    for plane in planes {
        let height = |point: DVec3| plane.normal.dot(point) - plane.distance - tolerance;
        if face.iter().all(|&corner| height(corner) <= 0.0) {
            continue;
        }
        let mut kept = Polygon::new();
        for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
            let (start, end) = (height(from), height(to));
            if start <= 0.0 {
                kept.push(from);
            }
            if (start <= 0.0) != (end <= 0.0) {
                kept.push(from + (to - from) * (start / (start - end)));
            }
        }
        if kept.is_empty() {
            return Aabb::EMPTY;
        }
        face = kept;
    }
    Aabb::of_points(face).grown(tolerance).intersection(within)
}

/// A convex region, which may be open.
struct Polytope {
    planes: Planes,
    /// A box around the region, or around what of it is within reach.
    bounds: Aabb,
}

impl Polytope {
    fn new(mut planes: Planes, within: Aabb) -> Self {
        let mut bounds = within.intersection(padded(axis_aligned_bounds(&planes))).intersection(Aabb::EVERYTHING);
        planes.retain(|plane| !DVec3::AXES.contains(&plane.normal.abs()));
        let slanting = !planes.is_empty();
        planes.extend(sides(bounds));
        if slanting && !bounds.is_empty() {
            bounds = planes
                .iter()
                .map(|&plane| face_bounds(plane, &planes, bounds))
                .filter(|face| !face.is_empty())
                .fold(Aabb::EMPTY, Aabb::union);
        }
        Self { planes, bounds }
    }
}

/// Returns bounds of the intersection of `prims` that lies `within` a box, and bounds of the face of each that is a
/// plane.
pub(super) fn tighten(prims: &[&Prim], within: Aabb) -> Option<(Aabb, Vec<Aabb>)> {
    let is_open = |prim: &&Prim| matches!(prim.geometry.kind, GeometryKind::Plane(_) | GeometryKind::Quadric(_));
    let mut planes: Planes =
        prims.iter().take(MAX_PLANES).filter_map(|prim| cutting_plane(prim, prims, within)).collect();
    if within.is_empty() || (planes.is_empty() && !prims.iter().any(is_open)) {
        return None;
    }
    planes.extend(prims.iter().flat_map(|prim| planes_of(prim)).take(MAX_PLANES));
    for prim in prims.iter().take(MAX_QUADRICS) {
        // A cone or a hyperboloid is bounded once something limits its length, which shows in its own space.
        let GeometryKind::Quadric(quadric) = &prim.geometry.kind else { continue };
        let quadric = if prim.inverted { quadric.reversed() } else { **quadric };
        let to_local = prim.geometry.to_local.as_deref();
        let to_world = to_local.map_or(DAffine3::IDENTITY, DAffine3::inverse);
        let limits =
            planes.iter().copied().chain(box_planes(within, None)).map(|plane| plane.inverse_transformed(&to_world));
        let local = quadric.bounds_within(Polytope::new(limits.collect(), ALL).bounds);
        let reliable = |side: DVec3, open: f64| side.map(|at| if at.abs() < Aabb::FAR * 1e-5 { at } else { open });
        planes.extend(box_planes(
            Aabb { min: reliable(local.min, -Aabb::FAR), max: reliable(local.max, Aabb::FAR) },
            to_local,
        ));
    }
    let polytope = Polytope::new(planes, within);
    let faces = prims.iter().map(|prim| match prim.geometry.kind {
        GeometryKind::Plane(plane) if !polytope.bounds.is_empty() => {
            padded(face_bounds(plane, &polytope.planes, polytope.bounds))
        }
        _ => ALL,
    });
    Some((padded(polytope.bounds), faces.collect()))
}
