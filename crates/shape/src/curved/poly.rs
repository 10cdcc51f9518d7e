//! Algebraic surfaces: the zeros of a polynomial in x, y and z.

use super::prelude::*;
use kinora_base::math;
use kinora_kernel::shape::poly::{MAX_ORDER, Poly, Step};
use std::collections::BTreeMap;

/// Coefficients by their powers of x, y and z.
type Terms = BTreeMap<[usize; 3], f64>;

fn checked_order(order: i64) -> Result<usize, ShapeError> {
    require((2..=MAX_ORDER as i64).contains(&order), || {
        format!("the order of a polynomial must be from 2 to {MAX_ORDER}, but this is {order}")
    })?;
    Ok(order as usize)
}

/// Returns how many coefficients a `poly` of this order has.
pub fn poly_term_count(order: i64) -> Result<usize, ShapeError> {
    checked_order(order).map(|order| (order + 1) * (order + 2) * (order + 3) / 6)
}

/// Makes a `poly`, a `cubic` (order 3) or a `quartic` (order 4) from all its coefficients.
pub fn poly(order: i64, coefficients: &[f64]) -> Result<BuiltShape, ShapeError> {
    let (wanted, count) = (poly_term_count(order)?, coefficients.len());
    require(count == wanted, || format!("a poly of order {order} needs {wanted} coefficients, but this has {count}"))?;
    let falling = |most: usize| (0..=most).rev();
    let order = order as usize;
    let powers = falling(order)
        .flat_map(|x| falling(order - x).flat_map(move |y| falling(order - x - y).map(move |z| [x, y, z])));
    from_terms(powers.zip(coefficients.iter().copied()).collect())
}

/// Makes a `polynomial` from terms, which are the powers of x, y and z and a coefficient. Of two with the same powers
/// the later counts.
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
    let mut largest = [0.0_f64; MAX_ORDER + 1];
    for (powers, coefficient) in &terms {
        let degree: usize = powers.iter().sum();
        largest[degree] = largest[degree].max(coefficient.abs());
    }
    let degree = largest.iter().rposition(|&coefficient| coefficient > 0.0).unwrap_or(0);
    let crossovers =
        (0..degree).map(|lower| math::pow(largest[lower] / largest[degree], 1.0 / (degree - lower) as f64));
    let size =
        Some(crossovers.fold(0.0, f64::max)).filter(|&size| size > 0.0).map_or(1.0, |size| size.clamp(1e-6, 1e6));
    let mut steps = Vec::new();
    nest(&terms, 0, &mut steps);
    let (bounds, formula) = (Aabb::EVERYTHING, Poly::new(steps, degree, size));
    Ok(CurvedShape { name: "poly", source: terms.digest(), bounds, extent: bounds, formula }.build())
}

/// Adds the steps of Horner's rule for terms in falling order that agree in their powers of the earlier axes.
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

impl Shape for CurvedShape<Poly<Vec<Step>>> {
    name_and_bounds!(no_extent);

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, MinDistance::ALGEBRAIC, |query| self.formula.intersect(query))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |_, point| self.formula.contains(point))
    }

    fn normals(&self, points: &Points, _: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        normals_with!(points, active, |_, point| self.formula.normal(point))
    }

    fn bounds_hold_inside(&self) -> bool {
        false
    }

    fn extent(&self, _: &DAffine3) -> Aabb {
        self.extent
    }
}
