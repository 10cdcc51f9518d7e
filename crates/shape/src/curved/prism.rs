//! An outline swept along an axis: prisms, and the solid of a line of text.

use super::outline::{Outline, Region, SAME_POINT, straight_loops};
use super::prelude::*;
use super::rectangles::Window;
use super::spline::{Bezier, SplineKind, reported_bounds};
use crate::analytic::ConvexPrism;
use kinora_kernel::shape::plane::Plane;
use kinora_kernel::shape::polyhedron::Face;
use kinora_kernel::shape::prism::{FIRST_WALL, ProjectedRay, project};

/// An outline with more edges is not traced as a polyhedron, each ray of which meets all the planes.
const MAX_CONVEX_EDGES: usize = 32;

/// How a prism's section changes with the height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Content)]
pub enum Sweep {
    /// The section is the same at every height.
    #[default]
    Linear,
    /// The section at each height is the outline times that height.
    Conic,
}

/// Makes a prism from the points of its outline, which are (x, z).
pub fn prism(
    kind: SplineKind,
    sweep: Sweep,
    heights: [f64; 2],
    points: &[DVec2],
    open: bool,
) -> Result<BuiltShape, ShapeError> {
    require_finite("prism", DVec2::from(heights).is_finite() && points.iter().all(|point| point.is_finite()))?;
    let least = if kind == SplineKind::Bezier { 4 } else { kind.points_per_segment() + 1 };
    kind.require_points("prism", points.len(), least)?;
    let (curves, was_open) =
        if kind == SplineKind::Linear { straight_loops(points) } else { curved_loops(kind, points) };
    let heights = [heights[0].min(heights[1]), heights[0].max(heights[1])];
    let section = reported_bounds(kind, &curves);
    let outline = Outline::new([Region::new(&curves).into()]);
    let to_shape = DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y);
    // POV-Ray turns the normal of a prism's base inwards.
    let formula = Extrusion { outline, sweep, heights, cap_normals: (!open).then_some([1.0, 1.0]), to_shape };
    let (bounds, extent) = (formula.swept(formula.outline.bounds()), formula.swept(section));
    if was_open && kind != SplineKind::Linear {
        let warning = "this prism is left out, because its outline does not end where it began";
        return Ok(empty("prism", extent).warned(Some(warning)));
    }
    let warning = was_open.then_some("this prism's outline does not end where it began, so it was closed");
    if let Some(faces) = formula.convex_faces() {
        let prism = ConvexPrism { faces: faces.into(), bounds: padded(bounds, bounds), extent };
        return Ok(BuiltShape::of(Primitive::shape(prism)).warned(warning));
    }
    let shape =
        CurvedShape { name: "prism", source: (kind, sweep, heights, points, open).digest(), bounds, extent, formula };
    Ok(shape.build().warned(warning))
}

/// Returns the curves of loops that each bring their own control points, and whether one is left open.
fn curved_loops(kind: SplineKind, mut points: &[DVec2]) -> (Vec<Bezier<DVec2>>, bool) {
    let mut curves: Vec<Bezier<DVec2>> = Vec::new();
    let mut broken = false;
    while points.len() >= kind.points_per_segment() {
        let (first, mut closed) = (curves.len(), false);
        for mut curve in kind.segments(points) {
            if let Some(previous) = curves[first..].last() {
                broken |= !curve.0[0].abs_diff_eq(previous.0[3], SAME_POINT);
                curve.0[0] = previous.0[3];
            }
            let start = curves.get(first).unwrap_or(&curve).0[0];
            closed = curve.0[3].abs_diff_eq(start, SAME_POINT);
            curves.push(Bezier([curve.0[0], curve.0[1], curve.0[2], if closed { start } else { curve.0[3] }]));
            if closed {
                break;
            }
        }
        broken |= !closed;
        let count = curves.len() - first;
        points = &points[if kind == SplineKind::Bezier { 4 * count } else { count + kind.points_per_segment() - 1 }..];
    }
    (curves, broken)
}

/// A swept outline. In its own frame the outline lies in x and y, and is swept along z.
#[derive(Debug)]
pub struct Extrusion {
    pub outline: Outline,
    pub sweep: Sweep,
    /// The heights of the caps. If they are out of order there are no walls.
    pub heights: [f64; 2],
    /// The z of the normal of each cap, if there are caps.
    pub cap_normals: Option<[f64; 2]>,
    /// The orthogonal matrix from the frame to the shape's space.
    pub to_shape: DMat3,
}

impl Extrusion {
    /// Returns the box, in the shape's space, that a rectangle of the outline's plane sweeps.
    pub fn swept(&self, section: Aabb) -> Aabb {
        if section.is_empty() {
            return section;
        }
        let corners = self.heights.into_iter().flat_map(|height| {
            let scale = if self.sweep == Sweep::Conic { height } else { 1.0 };
            [section.min, section.max].map(|corner| (corner * scale).with_z(height))
        });
        Aabb::of_points(corners).transformed(&DAffine3::from_mat3(self.to_shape))
    }

    /// Commits a hit on the cap whose plane the rays meet `first`, or else on the other.
    #[inline(always)]
    fn intersect_cap<S: Simd>(&self, lanes: mask64x8<S>, ray: &Projected8<S>, first: bool, query: &mut Query8<S>) {
        let (t, cap) =
            if first { (ray.between_caps.entry, ray.first_cap) } else { (ray.between_caps.exit, 1.0 - ray.first_cap) };
        let lanes = lanes & query.in_range(t);
        if self.cap_normals.is_some() && lanes.any_true() {
            let point = ray.at(t);
            query.commit_part(self.outline.contains(lanes, point.x, point.y), t, cap, query.splat(0.0));
        }
    }

    #[simd]
    fn intersect_walls<S: Simd>(&self, lanes: mask64x8<S>, ray: &Projected8<S>, query: &mut Query8<S>) {
        let regions = match &self.outline {
            Outline::SmallPolygon(segments, _) => {
                for (number, segment) in segments.iter().enumerate() {
                    ray.intersect_flat_wall(lanes, segment, number, query);
                }
                return;
            }
            Outline::Regions(regions) => regions,
        };
        let (rectangle, mut queue) = (ray.rectangle(query.t_max), Queue::new());
        let window = Window::around(lanes, rectangle);
        regions.traverse(
            lanes.token(),
            window,
            #[inline(always)]
            |bounds, segment| {
                let near = lanes & ray.may_enter(rectangle, bounds);
                match segment {
                    _ if !near.any_true() => {}
                    Some((number, segment)) if segment.straight => {
                        ray.intersect_flat_wall(near, segment, number, query)
                    }
                    Some((number, segment)) => queue.push(near, ray.level, (number, segment.cubics.as_flattened())),
                    None => return true,
                }
                if queue.is_full() {
                    intersect_curved_walls(lanes.token(), &mut queue, ray, query);
                }
                false
            },
        );
        intersect_curved_walls(lanes.token(), &mut queue, ray, query);
    }

    #[inline(always)]
    fn intersect<S: Simd>(&self, query: &mut Query8<S>) {
        let ray = ProjectedRay::new(query, &self.to_shape.transpose(), self.heights, self.sweep == Sweep::Conic);
        self.intersect_cap(query.active, &ray, true, query);
        let mut lanes = query.active & !query.hit & query.reaches(ray.level);
        if self.heights[0] < self.heights[1] && lanes.any_true() {
            self.intersect_walls(lanes, &ray, query);
            if self.sweep == Sweep::Linear {
                // A ray from outside meets the near cap or a wall before the far cap.
                let in_section = Cuboid(self.outline.bounds()).contains(Triple { z: query.splat(0.0), ..ray.origin });
                lanes &= ray.between_caps.entry.simd_le(0.0) & in_section;
            }
        }
        self.intersect_cap(lanes, &ray, false, query);
    }

    /// Returns the caps and walls, if the prism is closed and its outline is one convex polygon. Their normals, and the
    /// sides on which their own points fall, are those that the outline gives.
    fn convex_faces(&self) -> Option<Vec<Face>> {
        let (segments, [base, top]) =
            (Vec::from_iter(self.outline.segments().take(MAX_CONVEX_EDGES + 1)), self.heights);
        let ([first, later @ ..], Some(cap_normals)) = (&segments[..], self.cap_normals) else { return None };
        let is_upright = base < top && (self.sweep == Sweep::Linear || base >= 0.0);
        let is_one_loop = later
            .iter()
            .zip(&segments)
            .all(|(next, last)| next.ends[0] == last.ends[1] && next.ends[0] != first.ends[0]);
        let is_polygon = segments.len() <= MAX_CONVEX_EDGES && segments.iter().all(|segment| segment.straight);
        if !(is_upright && is_one_loop && is_polygon) {
            return None;
        }
        let face = |normal: DVec3, distance: f64, is_closed: bool, is_flipped: bool| Face {
            plane: Plane { normal: self.to_shape * normal, distance },
            is_closed,
            is_flipped,
        };
        let mut faces = Vec::with_capacity(FIRST_WALL + segments.len());
        faces.push(face(-DVec3::Z, -base, true, cap_normals[0] > 0.0));
        faces.push(face(DVec3::Z, top, false, cap_normals[1] < 0.0));
        let tolerance = 1e-14 * self.outline.bounds().magnitude();
        for [start, end] in segments.iter().map(|segment| segment.ends) {
            let left = (end - start).perp().try_normalize()?;
            let reaches = |side: DVec2| segments.iter().any(|other| side.dot(other.ends[0] - start) > tolerance);
            let is_flipped = reaches(-left);
            if reaches(left) == is_flipped {
                return None;
            }
            let normal = if is_flipped { left } else { -left };
            let is_closed = normal.x > 0.0 || normal.x == 0.0 && normal.y < 0.0;
            faces.push(match self.sweep {
                Sweep::Linear => face(normal.extend(0.0), normal.dot(start), is_closed, is_flipped),
                Sweep::Conic => face(normal.extend(-normal.dot(start)).normalize(), 0.0, is_closed, is_flipped),
            });
        }
        Some(faces)
    }

    fn normal(&self, part: usize, u: f64) -> DVec3 {
        if let Some(&z) = self.cap_normals.as_ref().and_then(|caps| caps.get(part)) {
            return self.to_shape.z_axis * z;
        }
        let segment = self.outline.segment(part - FIRST_WALL);
        let normal = segment.normal(u);
        self.to_shape * normal.extend(if self.sweep == Sweep::Conic { -normal.dot(segment.at(u)) } else { 0.0 })
    }
}

type Projected8<S> = ProjectedRay<f64x8<S>>;

/// Empties a queue of the numbers and cubics of curved segments.
#[simd]
fn intersect_curved_walls<S: Simd>(
    _: S,
    queue: &mut Queue<S, (usize, &[f64])>,
    ray: &Projected8<S>,
    query: &mut Query8<S>,
) {
    while let Some(next) = queue.pop_with(query.t_max, |segment| segment) {
        ray.intersect_curved_wall(&next, query);
    }
}

impl Shape for CurvedShape<Extrusion> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::NONE, |query| self.formula.intersect(query))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |lanes, point| {
            let Extrusion { outline, sweep, heights, to_shape, .. } = &self.formula;
            let point = project(point.times_matrix(&to_shape.transpose()), *sweep == Sweep::Conic);
            outline.contains(lanes & point.z.simd_ge(heights[0]) & point.z.simd_lt(heights[1]), point.x, point.y)
        })
    }

    fn is_costly(&self) -> bool {
        false
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        map_hits(points, hits, active, |_, hit| self.formula.normal(hit.part as usize, hit.coords[0].into()))
    }
}
