//! What can be learnt about an isosurface's function before any ray arrives.

use kinora_base::{Aabb, DVec3, Vec3s, random};
use kinora_field::function::Interval;
use kinora_field::{Function, NoiseSettings};

/// Returns a box within `bounds` outside which the function is proved to exceed `threshold`.
pub(super) fn solid_bounds(function: &Function, threshold: f64, mut bounds: Aabb) -> Aabb {
    /// Each side of the box is found by this many bisections, and so to 1 part in 128.
    const HALVINGS: usize = 7;
    // Splitting a slab tightens its interval, but a long function cannot afford much of it.
    /// The limit is a choice.
    const MAX_COST_TO_SPLIT: usize = 2000;
    let splits = if function.cost() < MAX_COST_TO_SPLIT { 4 } else { 0 };
    for face in 0..6 {
        let axis = face / 2;
        let mut thickness = bounds.size()[axis];
        for _ in 0..HALVINGS {
            thickness /= 2.0;
            let (mut slab, mut rest) = (bounds, bounds);
            let (low, high) = if face % 2 == 0 { (&mut slab, &mut rest) } else { (&mut rest, &mut slab) };
            let cut = if face % 2 == 0 { bounds.min[axis] + thickness } else { bounds.max[axis] - thickness };
            (low.max[axis], high.min[axis]) = (cut, cut);
            if exceeds(function, threshold, slab, splits) {
                bounds = rest;
            }
        }
    }
    bounds
}

fn exceeds(function: &Function, threshold: f64, bounds: Aabb, splits: u32) -> bool {
    let range = function.range(&[0, 1, 2].map(|axis| Interval::new(bounds.min[axis], bounds.max[axis])));
    if range.grown(1e-9).low > threshold {
        return true;
    }
    let (mut low, mut high, axis) = (bounds, bounds, bounds.size().max_position());
    (low.max[axis], high.min[axis]) = (bounds.centre()[axis], bounds.centre()[axis]);
    splits > 0 && [low, high].into_iter().all(|half| exceeds(function, threshold, half, splits - 1))
}

/// Returns the steepest slope among the sample points that lie nearest the surface.
pub(super) fn steepest_slope(function: &Function, threshold: f64, bounds: Aabb) -> f64 {
    const SAMPLES: usize = 2048;
    let step = bounds.size().min_element() / 256.0;
    let points = Vec3s::from_fn(4 * SAMPLES, |index| {
        point_within(bounds, index / 4) + DVec3::AXES.get(index % 4).map_or(DVec3::ZERO, |&axis| axis * step)
    });
    let values = function.values(&points, NoiseSettings::default());
    let mut slopes: Vec<_> = (values.as_chunks().0.iter())
        .map(|&[x, y, z, here]| ((here - threshold).abs(), (DVec3::new(x, y, z) - here).length() / step))
        .filter(|(height, slope)| (height + slope).is_finite())
        .collect();
    slopes.sort_by(|a, b| a.0.total_cmp(&b.0));
    slopes.iter().take(SAMPLES / 8).fold(0.0, |steepest, &(_, slope)| slope.max(steepest))
}

/// Returns how far rounding usually moves the surface. That matters where the function holds noise, which has single
/// precision.
pub(super) fn roughness(function: &Function, bounds: Aabb) -> f64 {
    const ROWS: usize = 15;
    let step = DVec3::splat(1e-6 * bounds.size().max_element());
    let points = Vec3s::from_fn(5 * ROWS, |index| point_within(bounds, index / 5) + step * (index % 5) as f64);
    let values = function.values(&points, NoiseSettings::default());
    // A fourth difference cancels all that is smooth, and leaves about six times the error of one value.
    let mut shifts: Vec<f64> = (values.as_chunks().0.iter())
        .map(|&[a, b, c, d, e]| (((a + e - 4.0 * (b + d)) / 6.0 + c) * 4.0 * step.length() / (e - a)).abs())
        .filter(|shift| shift.is_finite())
        .collect();
    shifts.sort_by(f64::total_cmp);
    shifts.get(shifts.len() / 2).copied().unwrap_or(0.0)
}

/// Returns one of a fixed series of random points.
pub(super) fn point_within(bounds: Aabb, number: usize) -> DVec3 {
    bounds.min + DVec3::from_array([0, 1, 2].map(|axis| random::unit(number as u32, axis).into())) * bounds.size()
}
