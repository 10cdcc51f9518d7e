//! The zeros of a polynomial in x, y and z.

use super::beam::{Beam, BlindSpot};
use super::roots::{Suspects, shifted, signs_differ};
use super::shape::{Curved, Shape, normals_by_eights};
use super::{BuiltShape, ShapeError, require, require_finite};
use crate::lanes::Points;
use crate::{Crossings, Lanes};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DAffine3, DVec3, Triple, math, vectorized};
use std::collections::BTreeMap;

const HIGHEST_ORDER: i64 = 35;
/// Points where the polynomial is below this are inside.
const INSIDE_BELOW: f64 = 1e-4;
const FARTHEST: f64 = 1e7;

/// Coefficients by their powers of x, y and z.
type Terms = BTreeMap<[usize; 3], f64>;

fn checked_order(order: i64) -> Result<usize, ShapeError> {
    require((2..=HIGHEST_ORDER).contains(&order), || {
        format!("the order of a polynomial must be from 2 to {HIGHEST_ORDER}, but this is {order}")
    })?;
    Ok(order as usize)
}

/// How many coefficients a `poly` of this order has.
pub fn poly_term_count(order: i64) -> Result<usize, ShapeError> {
    checked_order(order).map(|order| (order + 1) * (order + 2) * (order + 3) / 6)
}

/// Also `cubic` (order 3) and `quartic` (order 4).
pub fn poly(order: i64, coefficients: &[f64]) -> Result<BuiltShape, ShapeError> {
    let (wanted, count) = (poly_term_count(order)?, coefficients.len());
    require(count == wanted, || format!("a poly of order {order} needs {wanted} coefficients, but this has {count}"))?;
    let falling = |most: usize| (0..=most).rev();
    let order = order as usize;
    let powers = falling(order)
        .flat_map(|x| falling(order - x).flat_map(move |y| falling(order - x - y).map(move |z| [x, y, z])));
    from_terms(powers.zip(coefficients.iter().copied()).collect())
}

/// Terms are (powers of x, y and z; coefficient). Of two with the same powers the later counts.
pub fn polynomial(order: i64, terms: &[([i64; 3], f64)]) -> Result<BuiltShape, ShapeError> {
    checked_order(order)?;
    for &(powers @ [x, y, z], _) in terms {
        require(powers.iter().all(|power| (0..=order).contains(power)) && x + y + z <= order, || {
            format!("the powers in xyz({x}, {y}, {z}) must not be negative, nor add up to more than the order, {order}")
        })?;
    }
    from_terms(terms.iter().map(|&(powers, coefficient)| (powers.map(|power| power as usize), coefficient)).collect())
}

fn from_terms(mut terms: Terms) -> Result<BuiltShape, ShapeError> {
    require_finite("polynomial", terms.values().all(|coefficient| coefficient.is_finite()))?;
    terms.retain(|_, coefficient| *coefficient != 0.0);
    let terms: Vec<_> = terms.into_iter().rev().collect();
    let mut largest = [0.0_f64; HIGHEST_ORDER as usize + 1];
    for (powers, coefficient) in &terms {
        let degree: usize = powers.iter().sum();
        largest[degree] = largest[degree].max(coefficient.abs());
    }
    let degree = largest.iter().rposition(|&coefficient| coefficient > 0.0).unwrap_or(0);
    let rivals = (0..degree).map(|lower| math::pow(largest[lower] / largest[degree], 1.0 / (degree - lower) as f64));
    let size = Some(rivals.fold(0.0, f64::max)).filter(|&size| size > 0.0).map_or(1.0, |size| size.clamp(1e-6, 1e6));
    let mut steps = Vec::new();
    nest(&terms, 0, &mut steps);
    // Intervals are as long as they can be while losing no more than about five digits.
    let order = degree.max(4) as f64;
    let (growth, core_step) = ((1.0 + math::pow(10.0, 5.0 / order)) / 2.0, 8.0 / order);
    let (bounds, body) = (Aabb::EVERYTHING, Poly { steps, degree, size, growth, core_step });
    Ok(Shape { name: "poly", source: terms.digest(), bounds, extent: bounds, body }.made())
}

/// A step of Horner's rule, nested once for each axis, with a running sum for each.
#[derive(Clone, Copy, Debug)]
enum Step {
    /// Adds to the sum for z.
    Add(f64),
    /// Multiplies an axis's sum by that coordinate.
    Multiply(usize),
    /// Moves the next axis's sum into this one's.
    Collect(usize),
}

/// Takes terms in falling order that agree in their powers of the earlier axes.
fn nest(terms: &[([usize; 3], f64)], axis: usize, steps: &mut Vec<Step>) {
    let mut groups = terms.chunk_by(|a, b| a.0[axis] == b.0[axis]).peekable();
    while let Some(group) = groups.next() {
        if axis == 2 {
            steps.push(Step::Add(group[0].1));
        } else {
            nest(group, axis + 1, steps);
            steps.push(Step::Collect(axis));
        }
        let next_power = groups.peek().map_or(0, |next| next[0].0[axis]);
        steps.extend(std::iter::repeat_n(Step::Multiply(axis), group[0].0[axis] - next_power));
    }
}

#[derive(Debug)]
struct Poly {
    steps: Vec<Step>,
    degree: usize,
    /// About how far from the origin the highest terms take over.
    size: f64,
    /// Beyond that core, how many times further out an interval's far end is than its near one.
    growth: f64,
    /// Within the core, the length of an interval as a share of the core's radius.
    core_step: f64,
}

impl Poly {
    /// The lowest `N` coefficients of the polynomial along lines.
    #[simd]
    fn along<S: Simd, const N: usize>(
        &self,
        simd: S,
        origin: Triple<f64x8<S>>,
        direction: Triple<f64x8<S>>,
    ) -> [f64x8<S>; N] {
        let zeros = [f64x8::splat(simd, 0.0); N];
        let (origin, direction, mut sums) = (origin.into_array(), direction.into_array(), [zeros; 3]);
        for &step in &self.steps {
            match step {
                Step::Add(coefficient) => sums[2][0] += coefficient,
                Step::Multiply(axis) => {
                    let (sum, origin, direction) = (&mut sums[axis], origin[axis], direction[axis]);
                    for power in (1..N).rev() {
                        sum[power] = sum[power] * origin + sum[power - 1] * direction;
                    }
                    sum[0] *= origin;
                }
                Step::Collect(axis) => {
                    let inner = std::mem::replace(&mut sums[axis + 1], zeros);
                    for (sum, inner) in sums[axis].iter_mut().zip(inner) {
                        *sum += inner;
                    }
                }
            }
        }
        sums[0]
    }

    /// The polynomial is formed where each ray passes nearest the origin, which keeps its digits however far away
    /// the ray starts, and is searched in intervals that grow with their distance from there.
    #[simd]
    fn march<S: Simd, const N: usize>(&self, mut lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let closest = -beam.origin.dot(beam.direction);
        let centre = beam.at(closest);
        let polynomial: [_; N] = self.along(lanes.token(), centre, beam.direction);
        let core = (centre.dot(centre) + self.size * self.size).sqrt();
        let mut start = -closest;
        while lanes.any_true() {
            let mut suspects = Suspects::new(lanes.token());
            let mut marching = lanes;
            while marching.any_true() {
                let ahead = shifted(polynomial, start);
                // By Descartes' rule, coefficients of one sign leave no root ahead.
                lanes &= !marching | (signs_differ(&ahead) & (start + closest).simd_lt(beam.limit.min(FARTHEST)));
                marching &= lanes;
                let outside_core = start.simd_lt(0.0).select((start / self.growth).min(-core), start * self.growth);
                let end =
                    (start.simd_ge(-core) & start.simd_lt(core)).select(start + core * self.core_step, outside_core);
                suspects.examine(marching, ahead, start + closest, end + closest);
                start = marching.select(end, start);
                marching &= !suspects.lanes;
            }
            if let Some((found, distance)) = suspects.solve() {
                beam.offer(found, distance);
                lanes &= !found;
            }
        }
    }

    #[simd]
    fn gradient<S: Simd>(&self, simd: S, point: Triple<f64x8<S>>) -> Triple<f64x8<S>> {
        Triple::new(DVec3::X, DVec3::Y, DVec3::Z).map(
            #[inline(always)]
            |axis| self.along::<S, 2>(simd, point, Triple::<f64x8<S>>::broadcast(simd, axis))[1],
        )
    }
}

impl Curved for Poly {
    const BOUNDS_HOLD_INSIDE: bool = false;

    fn blind_spot(&self) -> BlindSpot {
        BlindSpot::ALGEBRAIC
    }

    #[inline(always)]
    fn search<S: Simd>(&self, lanes: mask64x8<S>, beam: &mut Beam<S>) {
        match self.degree {
            0..=4 => self.march::<S, 5>(lanes, beam),
            5..=8 => self.march::<S, 9>(lanes, beam),
            _ => self.march::<S, { HIGHEST_ORDER as usize + 1 }>(lanes, beam),
        }
    }

    #[inline(always)]
    fn contains<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        self.along::<S, 1>(lanes.token(), point, point)[0].simd_lt(INSIDE_BELOW)
    }

    fn normals(&self, points: &Points, _: &Crossings, active: Lanes) -> Points {
        vectorized!(simd => normals_by_eights(simd, points, active, |_, point| self.gradient(simd, point)))
    }

    fn extent(&self, own: Aabb, _: &DAffine3) -> Aabb {
        own
    }
}
