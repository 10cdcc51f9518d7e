//! The union of all the spheres along a spline of centres and radii.
//!
//! The sweep is cut into pieces that are nearly convex. A ray enters a piece where it first enters one of its
//! spheres, so the search is for the least of those distances along the piece. Unlike the roots of the envelope's
//! polynomial, that stays well defined when the ray is square to the curve.

use super::beam::{Beam, BlindSpot};
use super::outline::broadcast;
use super::roots::{Bracket, Roots, blend, evaluate, quadratic_roots, squared};
use super::shape::{Curved, Shape, normals_singly, within};
use super::spline::{Bezier, SplineKind, value_at};
use super::tree::{Queue, Round, Tree};
use super::{BuiltShape, ShapeError, require_finite};
use crate::lanes::Points;
use crate::{Crossings, Lanes};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use glam::DVec4;
use kinora_base::{Aabb, Content, DVec3, Triple};

/// How far a piece may stray from a straight one, as a share of its radius.
const STRAIGHTNESS: f64 = 0.08;
const MOST_HALVINGS: u32 = 5;

/// Spheres are (centre, radius). Crossings nearer than `tolerance` are ignored.
pub fn sphere_sweep(kind: SplineKind, spheres: &[(DVec3, f64)], tolerance: f64) -> Result<BuiltShape, ShapeError> {
    let points: Vec<DVec4> = spheres.iter().map(|&(centre, radius)| centre.extend(radius)).collect();
    require_finite("sphere_sweep", tolerance.is_finite() && points.iter().all(|point| point.is_finite()))?;
    kind.require_points("sphere_sweep", points.len(), kind.points_per_segment())?;
    let mut curves = Vec::new();
    kind.segments(&points).for_each(|curve| cut(curve, MOST_HALVINGS, &mut curves));
    let tree = Tree::new(curves.iter().map(|curve| around(&curve.0, 1.0)).enumerate());
    let (bounds, extent) = (tree.bounds, around(&points, if kind == SplineKind::Cubic { 2.0 } else { 1.0 }));
    let pieces = curves.into_iter().map(Piece::new).collect();
    let body = SphereSweep { pieces, tree, straight: kind == SplineKind::Linear, tolerance };
    Ok(Shape { name: "sphere_sweep", source: (kind, points, tolerance).digest(), bounds, extent, body }.made())
}

fn around(spheres: &[DVec4], swelling: f64) -> Aabb {
    let boxes = spheres.iter().map(|sphere| Aabb::around(sphere.truncate(), DVec3::splat(sphere.w * swelling)));
    boxes.fold(Aabb::EMPTY, Aabb::union)
}

/// How far the control points lie from those of a straight piece with the same ends, and the largest radius.
fn stray_and_radius(curve: Bezier<DVec4>) -> (f64, f64) {
    let line = Bezier::line(curve.0[0], curve.0[3]);
    let stray = curve.0[1].distance(line.0[1]).max(curve.0[2].distance(line.0[2]));
    (stray, curve.0.iter().fold(0.0, |most, sphere| sphere.w.abs().max(most)))
}

fn cut(curve: Bezier<DVec4>, halvings: u32, pieces: &mut Vec<Bezier<DVec4>>) {
    let (stray, radius) = stray_and_radius(curve);
    if halvings > 0 && stray > STRAIGHTNESS * radius.min(curve.0[0].distance(curve.0[3]) + 0.05 * radius) {
        curve.split(0.5).into_iter().for_each(|half| cut(half, halvings - 1, pieces));
    } else {
        pieces.push(curve);
    }
}

#[derive(Debug)]
struct Piece {
    /// The cubics of x, y, z and the radius.
    polynomials: [[f64; 4]; 4],
    /// The piece lies within `reach` of the line from `start` along `chord`.
    start: DVec3,
    chord: DVec3,
    reach: f64,
}

impl Piece {
    fn new(curve: Bezier<DVec4>) -> Self {
        let (polynomial, (stray, radius)) = (curve.polynomial(), stray_and_radius(curve));
        Self {
            polynomials: [0, 1, 2, 3].map(|axis| polynomial.map(|coefficient| coefficient[axis])),
            start: curve.0[0].truncate(),
            chord: (curve.0[3] - curve.0[0]).truncate(),
            reach: (radius + stray) * 1.001,
        }
    }

    /// False only for rays whose line misses the piece.
    #[inline(always)]
    fn is_near<S: Simd>(&self, simd: S, beam: &Beam<S>) -> mask64x8<S> {
        let across = beam.direction.cross(Triple::<f64x8<S>>::broadcast(simd, self.chord));
        let gap = across.dot(beam.origin - Triple::<f64x8<S>>::broadcast(simd, self.start));
        (gap * gap).simd_le(across.dot(across) * (self.reach * self.reach))
    }
}

#[derive(Debug)]
struct SphereSweep {
    pieces: Vec<Piece>,
    tree: Tree,
    straight: bool,
    tolerance: f64,
}

/// Where rays enter and leave a piece: each a distance, and the place along the piece of the sphere that is crossed.
struct Visit<S: Simd> {
    entry: [f64x8<S>; 2],
    exit: [f64x8<S>; 2],
}

impl<S: Simd> Visit<S> {
    #[inline(always)]
    fn include(&mut self, lanes: mask64x8<S>, distance: f64x8<S>, along: f64x8<S>) {
        let (earlier, later) = (distance.simd_lt(self.entry[0]), distance.simd_gt(self.exit[0]));
        blend(&mut self.entry, lanes & earlier, &[distance, along]);
        blend(&mut self.exit, lanes & later, &[distance, along]);
    }

    /// Includes the sphere at `along`, which rays cross at `middle` ± √`clearance`.
    #[inline(always)]
    fn include_sphere(&mut self, lanes: mask64x8<S>, middle: f64x8<S>, clearance: f64x8<S>, along: f64x8<S>) {
        let (lanes, half) = (lanes & clearance.simd_gt(0.0), clearance.max(0.0).sqrt());
        self.include(lanes, middle - half, along);
        self.include(lanes, middle + half, along);
    }
}

/// A piece as rays see it: how far along them its centre lies, and the offset of the centre from them.
struct View<S: Simd, const N: usize> {
    middle: [f64x8<S>; N],
    offset: [Triple<f64x8<S>>; N],
    radius: [f64x8<S>; N],
}

impl<S: Simd, const N: usize> View<S, N> {
    #[inline(always)]
    fn new(round: &Round<S, 16>, beam: &Beam<S>) -> Self {
        let mut view = Self { middle: [beam.exit; N], offset: [beam.origin; N], radius: [beam.exit; N] };
        for power in 0..N {
            let centre = Triple::new(round.cubic(0)[power], round.cubic(1)[power], round.cubic(2)[power]);
            let centre = if power == 0 { centre - beam.origin } else { centre };
            view.middle[power] = centre.dot(beam.direction);
            view.offset[power] = centre - beam.direction.scaled(view.middle[power]);
            view.radius[power] = round.cubic(3)[power];
        }
        view
    }

    /// The squared radius less the squared offset.
    #[inline(always)]
    fn clearance<const M: usize>(&self) -> [f64x8<S>; M] {
        let mut clearance = squared(&self.radius);
        for low in 0..N {
            for high in low..N {
                let product = self.offset[low].dot(self.offset[high]);
                clearance[low + high] -= if low == high { product } else { product + product };
            }
        }
        clearance
    }

    /// The visit to the spheres at the two ends.
    #[inline(always)]
    fn ends<const M: usize>(&self, lanes: mask64x8<S>, clearance: &[f64x8<S>; M]) -> Visit<S> {
        let (zero, one) = (f64x8::splat(lanes.token(), 0.0), f64x8::splat(lanes.token(), 1.0));
        let mut visit = Visit { entry: [zero + f64::INFINITY, zero], exit: [zero - f64::INFINITY, zero] };
        visit.include_sphere(lanes, self.middle[0], clearance[0], zero);
        visit.include_sphere(lanes, evaluate(&self.middle, one).0, evaluate(clearance, one).0, one);
        visit
    }
}

#[inline(always)]
fn visit_straight<S: Simd>(round: &Round<S, 16>, beam: &Beam<S>) -> Visit<S> {
    let view = View::<S, 2>::new(round, beam);
    let clearance @ [constant, linear, square] = view.clearance();
    let mut visit = view.ends(round.lanes, &clearance);
    // On the cone, the sphere that is crossed at `past` beyond the first middle is the one that reaches furthest.
    let (pace, half_linear) = (view.middle[1], linear * 0.5);
    let steepness = pace * pace - square;
    let (met, pasts) = quadratic_roots([steepness * constant + half_linear * half_linear, half_linear * pace, square]);
    let per_steepness = 1.0 / steepness;
    for past in pasts {
        let along = (half_linear + past * pace) * per_steepness;
        let on_side = round.lanes & met & steepness.simd_gt(0.0) & along.simd_ge(0.0) & along.simd_le(1.0);
        visit.include(on_side, view.middle[0] + past, along);
    }
    visit
}

/// The exit is complete only for rays that enter by `cursor`.
#[simd]
fn visit_curved<S: Simd>(cursor: f64x8<S>, round: &Round<S, 16>, beam: &Beam<S>) -> Visit<S> {
    let view = View::<S, 4>::new(round, beam);
    let clearance: [_; 7] = view.clearance();
    let mut visit = view.ends(round.lanes, &clearance);
    let mut widening = [cursor; 6];
    for power in 0..6 {
        widening[power] = clearance[power + 1] * (power + 1) as f64;
    }
    let [start_met, end_met] = [clearance[0].simd_gt(0.0), evaluate(&clearance, beam.all(1.0)).0.simd_gt(0.0)];
    let (one_end_met, towards_it) = (start_met ^ end_met, end_met.select(beam.all(1.0), beam.all(-1.0)));
    let mut lanes = round.lanes;
    for side in [-2.0, 2.0] {
        let pace = [view.middle[1] * side, view.middle[2] * (2.0 * side), view.middle[3] * (3.0 * side)];
        let reach = Reach { clearance: &clearance, widening: &widening, pace, one_end_met, towards_it };
        let (at_middle, _) = reach.gain(beam.all(0.5));
        let later = at_middle.simd_gt(0.0);
        let end = later.select(beam.all(1.0), beam.all(0.0));
        let (at_end, _) = reach.gain(end);
        let peaked = lanes & (at_end.simd_gt(0.0) ^ later);
        if peaked.any_true() {
            let along = Bracket { low: end.min(0.5), high: end.max(0.5), rising: !peaked }.refine(
                peaked,
                (end - 0.5) * at_middle / (at_middle - at_end) + 0.5,
                #[inline(always)]
                |along| reach.gain(along),
            );
            visit.include_sphere(peaked, evaluate(&view.middle, along).0, evaluate(&clearance, along).0, along);
        }
        lanes &= visit.entry[0].simd_le(cursor);
        if !lanes.any_true() {
            break;
        }
    }
    visit
}

/// How far one way along a ray the spheres of a piece reach.
struct Reach<'a, S: Simd> {
    clearance: &'a [f64x8<S>; 7],
    /// The slope of the clearance.
    widening: &'a [f64x8<S>; 6],
    /// Twice the speed at which the centre moves that way.
    pace: [f64x8<S>; 3],
    /// Where the ray meets the sphere at just one end, the way to that end.
    one_end_met: mask64x8<S>,
    towards_it: f64x8<S>,
}

impl<S: Simd> Reach<'_, S> {
    /// A value, and its slope, that is positive where later spheres reach further or, if they miss, come closer.
    #[inline(always)]
    fn gain(&self, along: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
        let (clearance, _) = evaluate(self.clearance, along);
        let ((widening, widening_slope), (pace, pace_slope)) =
            (evaluate(self.widening, along), evaluate(&self.pace, along));
        let half = clearance.max(0.0).sqrt();
        let half_slope = clearance.simd_gt(0.0).select(widening * 0.5 / half, half);
        // Spheres that miss may first draw further away, which must not lead the search from those that hit.
        let astray = self.one_end_met & clearance.simd_le(0.0) & (widening * self.towards_it).simd_le(0.0);
        (
            astray.select(self.towards_it, widening + pace * half),
            astray.select(half, widening_slope + pace_slope * half + pace * half_slope),
        )
    }
}

impl SphereSweep {
    /// Offers where `lanes` enter pieces beyond `cursor`. Returns the lanes that are within a piece at `cursor`, and
    /// moves their `exit` (distance, piece, place along it) to where they leave the last such piece.
    #[simd]
    fn pass<S: Simd>(&self, lanes: mask64x8<S>, exit: &mut [f64x8<S>; 3], beam: &mut Beam<S>) -> mask64x8<S> {
        let (simd, cursor, mut queue) = (lanes.token(), exit[0], Queue::new());
        self.tree.walk(
            #[inline(always)]
            |bounds, piece| {
                let stretch = beam.through(bounds);
                let near = lanes & beam.reaches(stretch) & stretch.exit.simd_ge(cursor);
                let enter = near.any_true();
                if enter && let Some(piece) = piece {
                    queue.push(near & self.pieces[piece].is_near(simd, beam), stretch, piece);
                }
                enter
            },
        );
        while let Some(round) = queue.next(beam.limit, |piece| self.pieces[piece].polynomials.as_flattened()) {
            let visit = if self.straight { visit_straight(&round, beam) } else { visit_curved(cursor, &round, beam) };
            let ahead = visit.entry[0].simd_gt(cursor);
            beam.offer_part(round.lanes & ahead, visit.entry[0], round.piece, visit.entry[1]);
            let further = round.lanes & !ahead & visit.exit[0].simd_gt(exit[0]);
            blend(exit, further, &[visit.exit[0], round.piece, visit.exit[1]]);
        }
        exit[0].simd_gt(cursor)
    }
}

impl Curved for SphereSweep {
    fn blind_spot(&self) -> BlindSpot {
        BlindSpot { own: 0.0, world: self.tolerance }
    }

    #[simd]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let (limit, mut exit) = (beam.limit, [beam.all(0.0); 3]);
        let inside = self.pass(lanes, &mut exit, beam);
        // Only the outer surface counts, so a ray within goes from piece to piece until none holds it.
        let mut moving = inside;
        for _ in 1..self.pieces.len() {
            moving &= exit[0].simd_lt(limit);
            if !moving.any_true() {
                break;
            }
            beam.withdraw(moving, exit[0]);
            moving = self.pass(moving, &mut exit, beam);
        }
        beam.withdraw(inside, limit);
        beam.offer_part(inside, exit[0], exit[1], exit[2]);
    }

    #[simd]
    fn contains<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        let mut outside = lanes;
        self.tree.walk(
            #[inline(always)]
            |bounds, piece| {
                let near = outside & within(point, bounds);
                let enter = near.any_true();
                if enter && let Some(piece) = piece {
                    let [centre @ .., radius] = &self.pieces[piece].polynomials;
                    let mut clearance: [_; 7] = squared(&broadcast(lanes.token(), radius));
                    for (centre, coordinate) in centre.iter().zip(point.into_array()) {
                        let mut offset = broadcast(lanes.token(), centre);
                        offset[0] -= coordinate;
                        for (clearance, square) in clearance.iter_mut().zip(squared::<S, 4, 7>(&offset)) {
                            *clearance -= square;
                        }
                    }
                    outside &= !near | clearance[0].simd_lt(0.0);
                    if let Some((touched, _)) = Roots::new(near, clearance).next(outside) {
                        outside &= !touched;
                    }
                }
                enter
            },
        );
        !outside
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes) -> Points {
        normals_singly(points, crossings, active, |point, crossing| {
            let [centre @ .., _] = &self.pieces[crossing.part as usize].polynomials;
            point - DVec3::from(centre.each_ref().map(|cubic| value_at(cubic, crossing.coords[0].into())))
        })
    }
}
