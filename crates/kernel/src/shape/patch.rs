//! Bézier patches, of which B-spline surfaces are made.

use super::{Interval, Ray};
use crate::{Double, Mask};
use kinora_base::{Aabb, DAffine3, DVec2, Triple};

/// Newton steps converge on the only hit while the derivatives, seen along the ray, stray by less than this. It is a
/// choice: a lower limit halves more cells, and a higher one needs more steps.
const MAX_STRAY: f64 = 0.6;
/// The most Newton steps in one cell.
const MAX_NEWTON_STEPS: usize = 8;
/// After a step this small, in cells, the error is about its square.
const NEWTON_TOLERANCE: f64 = 2e-5;
/// Neighbouring cells overlap by this share, so that no ray slips between them.
const OVERLAP: f64 = 1e-7;
/// A search is stuck at the cell's edge if it can make less than this share of its step.
const MIN_PROGRESS: f64 = 1e-3;
/// A step that aims outside the cell by so many times its length and the stray has no hit in the cell. The factor is a
/// chosen margin of safety.
const MAX_OVERSHOOT: f64 = 2.5;

/// Returns the Bernstein polynomials of an order, and their derivatives.
#[inline(always)]
fn bernstein<R: Double, const MAX_ORDER: usize>(order: usize, u: R) -> [[R; MAX_ORDER]; 2] {
    let (mut values, mut slopes, rest) = ([u.splat(0.0); MAX_ORDER], [u.splat(0.0); MAX_ORDER], 1.0 - u);
    values[0] = u.splat(1.0);
    for degree in 1..order {
        let mut below = u.splat(0.0);
        for index in 0..=degree {
            let value = values[index];
            if degree + 1 == order {
                slopes[index] = (below - value) * degree as f64;
            }
            (values[index], below) = (value * rest + below * u, value);
        }
    }
    [values, slopes]
}

/// Returns a patch's point at (`u`, `v`), and its derivatives by each. The control points are homogeneous, and come in
/// `rows` of `columns`.
#[inline(always)]
pub fn evaluate<R: Double, const MAX_ORDER: usize>(
    (points, [columns, rows], is_rational): (&[impl AsRef<[f64; 4]>], [usize; 2], bool),
    [u, v]: [R; 2],
) -> [Triple<R>; 3] {
    debug_assert!(columns.max(rows) <= MAX_ORDER);
    let [u_values, u_slopes] = bernstein::<R, MAX_ORDER>(columns, u);
    let [v_values, v_slopes] = bernstein::<R, MAX_ORDER>(rows, v);
    let (zero, points) = (u.splat(0.0), &points[..columns * rows]);
    let mut sums = [[zero; 3]; 4];
    for (axis, sums) in sums.iter_mut().enumerate().take(3 + usize::from(is_rational)) {
        let [mut value, mut by_u, mut by_v] = [zero; 3];
        for row in 0..rows {
            let (mut line, mut slope) = (zero, zero);
            for column in 0..columns {
                let coordinate = points[row * columns + column].as_ref()[axis];
                line += u_values[column] * coordinate;
                slope += u_slopes[column] * coordinate;
            }
            value += line * v_values[row];
            by_u += slope * v_values[row];
            by_v += line * v_slopes[row];
        }
        *sums = [value, by_u, by_v];
    }
    let [x, y, z, w] = sums;
    let [point, dp_du, dp_dv] =
        [Triple::new(x[0], y[0], z[0]), Triple::new(x[1], y[1], z[1]), Triple::new(x[2], y[2], z[2])];
    if !is_rational {
        return [point, dp_du, dp_dv];
    }
    let inv_w = 1.0 / w[0];
    let point = point * inv_w;
    [point, (dp_du - point * w[1]) * inv_w, (dp_dv - point * w[2]) * inv_w]
}

/// How finely a [`Cell`] divides its patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flatness {
    /// Halving would make the cell flatter.
    Curved,
    /// The cell is as flat as the numbers can tell.
    Flat,
    /// The cell is no wider than the tolerance, as at a pole, and its box stands for it.
    Sliver,
}

/// A rectangle of a patch. It has a frame in which it is nearly the square from -1 to 1 in x and y. How far its
/// derivatives stray from that square's tells which rays can hit it once at most.
#[derive(Debug)]
pub struct Cell {
    /// The transform into the frame.
    pub to_frame: DAffine3,
    /// The bounds in the frame.
    pub bounds: Aabb,
    /// A bound on how far the derivatives of x and y stray.
    pub skew: f64,
    /// A bound on the derivatives of z.
    pub slope: f64,
    /// The centre, in the patch's parameters.
    pub centre: DVec2,
    /// Half the size, in the patch's parameters.
    pub half_size: DVec2,
    /// Whether halving would help.
    pub flatness: Flatness,
}

impl Cell {
    /// Hands `commit` the lanes that hit the cell, their distance and their parameters in the patch. `patch` does as
    /// [`evaluate`]. Returns the lanes for which the cell must be halved, because they graze it.
    #[inline(always)]
    pub fn intersect<R: Double>(
        &self,
        ray: &Ray<R>,
        patch: impl Fn([R; 2]) -> [Triple<R>; 3],
        mut commit: impl FnMut(R::Mask, R, [R; 2]),
    ) -> R::Mask {
        let origin = ray.origin.times_affine(&self.to_frame);
        let direction = ray.direction.times_matrix(&self.to_frame.matrix3);
        let inv_direction = direction.map(
            #[inline(always)]
            |x: R| 1.0 / x.abs().lt(1e-200).select(x.splat(1e-200), x),
        );
        let within = Interval::of_box(origin, inv_direction, &self.bounds);
        let inside = ray.active & within.exists() & within.exit.gt(ray.t_min) & within.entry.le(ray.t_max);
        let (middle, none) = ((within.entry + within.exit) * 0.5, inside.constant(false));
        if !inside.any() {
            return none;
        }
        if self.flatness == Flatness::Sliver {
            commit(inside & middle.gt(ray.t_min), middle, self.in_patch([middle.splat(0.0); 2]));
            return none;
        }
        let stray = direction.x.abs().max(direction.y.abs()) / direction.z.abs() * self.slope + self.skew;
        let mut open = if self.flatness == Flatness::Flat { inside } else { inside & stray.lt(MAX_STRAY) };
        let (grazing, guess, start) = (inside & !open, origin + direction * middle, ray.at(middle));
        let mut at = clamp_to_cell([guess.x, guess.y]);
        for _ in 0..MAX_NEWTON_STEPS {
            if !open.any() {
                break;
            }
            let [point, dp_du, dp_dv] = patch(self.in_patch(at));
            let (normal, gap) = (dp_du.cross(dp_dv), point - start);
            let (inv_det, moment) = (1.0 / normal.dot(ray.direction), ray.direction.cross(gap));
            let du = dp_dv.dot(moment) * inv_det * (-1.0 / self.half_size.x);
            let dv = dp_du.dot(moment) * inv_det * (1.0 / self.half_size.y);
            let (step, aim) = (du.abs().max(dv.abs()), [at[0] + du, at[1] + dv]);
            let (next, overshoot) = (clamp_to_cell(aim), aim[0].abs().max(aim[1].abs()) - (1.0 + OVERLAP));
            let is_stuck = (next[0] - at[0]).abs().max((next[1] - at[1]).abs()).lt(step * MIN_PROGRESS);
            open &= (du + dv).abs().lt(f64::INFINITY);

            let (converged, t) = (step.lt(NEWTON_TOLERANCE), middle + normal.dot(gap) * inv_det);
            commit(open & converged & overshoot.le(0.0) & t.gt(ray.t_min), t, self.in_patch(next));
            open &= !(converged | is_stuck | overshoot.gt(step * stray * MAX_OVERSHOOT));
            at = next;
        }
        if self.flatness == Flatness::Flat { none } else { grazing | open }
    }

    #[inline(always)]
    fn in_patch<R: Double>(&self, [x, y]: [R; 2]) -> [R; 2] {
        [x * self.half_size.x + self.centre.x, y * self.half_size.y + self.centre.y]
    }
}

#[inline(always)]
fn clamp_to_cell<R: Double>([x, y]: [R; 2]) -> [R; 2] {
    [x.max(-1.0).min(1.0), y.max(-1.0).min(1.0)]
}
