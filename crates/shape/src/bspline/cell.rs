//! Cuts patches into cells, and measures each by the convex hull of its control points.

use super::patches::Patches;
use glam::DVec4;
use kinora_base::{Aabb, DAffine3, DMat3, DVec2, DVec3};
use kinora_kernel::shape::patch::{self, Flatness};
use smallvec::SmallVec;
use std::sync::OnceLock;

/// Boxes are padded by this share of a cell, which is more than a hit may lie outside it.
const PADDING: f64 = 1e-6;
/// A cell this many tolerances thick is flat. This and the limits below are choices, which trade more cells for fewer
/// halvings while rays are traced.
const FLAT: f64 = 30.0;
/// A cell is flat only if its skew is below this.
const MAX_FLAT_SKEW: f64 = 0.4;
/// A cell that is this many tolerances wide in two directions is a sliver.
const SLIVER: f64 = 4.0;
/// Cells are halved beforehand until rays of up to this slope stray by less than `MAX_TYPICAL_STRAY`.
const TYPICAL_SLOPE: f64 = 2.5;
/// This is half of the stray up to which the kernel takes Newton steps.
const MAX_TYPICAL_STRAY: f64 = 0.3;

/// A rectangle of a patch, which can be halved.
#[derive(Debug)]
pub(super) struct Cell {
    pub formula: patch::Cell,
    pub patch: u32,
    /// The direction in which halving helps most.
    split: u8,
    pub kept_halves: OnceLock<Box<[Cell; 2]>>,
}

/// Narrows a Bezier curve to the parameters from `start` to `end`, by de Casteljau's algorithm.
fn narrow(points: &mut [DVec4], (first, step, order): (usize, usize, usize), start: f64, end: f64) {
    let at = |place: usize| first + place * step;
    for round in (1..order).filter(|_| end < 1.0) {
        for place in (round..order).rev() {
            points[at(place)] = points[at(place - 1)].lerp(points[at(place)], end);
        }
    }
    let share = start / end;
    for round in (1..order).filter(|_| start > 0.0) {
        for place in 0..order - round {
            points[at(place)] = points[at(place)].lerp(points[at(place + 1)], share);
        }
    }
}

/// Returns a cell's axes, and whether they follow its tangents. They do if those span a plane wider than `tolerance`,
/// and are otherwise square with the longer one.
fn frame(tangents: [DVec3; 2], tolerance: f64) -> (DMat3, bool) {
    let [first, second] = tangents.map(DVec3::length);
    let (normal, longer) = (tangents[0].cross(tangents[1]), tangents[usize::from(second > first)]);
    if normal.length() > tolerance * first.max(second) {
        return (DMat3::from_cols(tangents[0], tangents[1], normal.normalize() * first.min(second)), true);
    }
    let along = longer.normalize_or(DVec3::X);
    let (side, up) = along.any_orthonormal_pair();
    (DMat3::from_cols(along, side, up), false)
}

impl Cell {
    /// Measures a cell, and also returns its bounds in the shape's space. Lengths below `tolerance` count as none.
    pub fn new(patches: &Patches, patch: u32, middle: DVec2, half_size: DVec2, tolerance: f64) -> (Self, Aabb) {
        let [across, down] = patches.orders;
        let mut weighted = SmallVec::<[DVec4; 16]>::from_slice(patches.points(patch));
        let (start, end) = (middle - half_size, middle + half_size);
        (0..down).for_each(|row| narrow(&mut weighted, (row * across, 1, across), start.x, end.x));
        (0..across).for_each(|column| narrow(&mut weighted, (column, across, down), start.y, end.y));
        let mut points: SmallVec<[DVec3; 16]> = weighted.iter().map(|point| point.truncate() / point.w).collect();
        let (points, weighted) = (&mut points[..], &weighted[..]);

        let bounds = Aabb::of_points(points.iter().copied());
        let [a, b, c, d] = [0, across - 1, across * (down - 1), across * down - 1].map(|corner| points[corner]);
        let (axes, is_plane) = frame([(b - a + d - c) / 4.0, (c - a + d - b) / 4.0], tolerance);
        let (inverse, centre) = (axes.inverse(), bounds.centre());
        points.iter_mut().for_each(|point| *point = inverse * (*point - centre));
        let frame_bounds = Aabb::of_points(points.iter().copied());
        let rows = inverse.transpose();
        let per_length = DVec3::new(rows.x_axis.length(), rows.y_axis.length(), rows.z_axis.length());

        // These are, for each direction, how far the derivative strays, how fast it changes, and how much the weights
        // change.
        let (mut strays, mut bends, mut weight_changes, mut twist) =
            ([DVec3::ZERO; 2], [DVec3::ZERO; 2], [0.0; 2], DVec3::ZERO);
        let scales = [(across - 1) as f64 / 2.0, (down - 1) as f64 / 2.0];
        for (row, column) in (0..down).flat_map(|row| (0..across).map(move |column| (row, column))) {
            let at = row * across + column;
            for (way, step, room) in [(0, 1, across - column), (1, across, down - row)] {
                if room > 1 {
                    let derivative = (points[at + step] - points[at]) * scales[way];
                    strays[way] = strays[way].max((derivative - DVec3::AXES[way]).abs());
                    weight_changes[way] =
                        f64::max(weight_changes[way], (weighted[at + step].w / weighted[at].w - 1.0).abs());
                }
                if room > 2 {
                    bends[way] = bends[way].max((points[at + 2 * step] - 2.0 * points[at + step] + points[at]).abs());
                }
            }
            if row > 0 && column > 0 {
                twist = twist.max((points[at] - points[at - 1] - points[at - across] + points[at - across - 1]).abs());
            }
        }
        let weight_changes = [0, 1].map(|way| 4.0 * scales[way] * weight_changes[way]);
        let (stray, weight_change) = (strays[0] + strays[1], weight_changes[0] + weight_changes[1]);
        let skew = if is_plane { stray.x.max(stray.y) + weight_change } else { f64::INFINITY };

        let twist = twist * scales[0] * scales[1];
        let lengths = [a.distance(b).max(c.distance(d)), a.distance(c).max(b.distance(d))];
        let split_gain = |way: usize| {
            let bend = bends[way].element_sum() * scales[way] * scales[way];
            if !is_plane {
                return lengths[way] + bend;
            }
            // A twist along one tangent means that its length changes in the other direction.
            bend + twist[1 - way] + weight_changes[way] + if lengths[way] >= lengths[1 - way] { twist.z } else { 0.0 }
        };
        let extents = frame_bounds.size() / per_length;
        let flatness = if extents.cmple(DVec3::splat(SLIVER * tolerance)).bitmask().count_ones() >= 2 {
            Flatness::Sliver
        } else if extents.z <= FLAT * tolerance && skew < MAX_FLAT_SKEW {
            Flatness::Flat
        } else {
            Flatness::Curved
        };
        let padding = per_length * tolerance + frame_bounds.size() * PADDING;
        let to_frame = DAffine3::from_mat3_translation(inverse, -(inverse * centre));
        let (in_frame, slope) = (
            Aabb { min: frame_bounds.min - padding, max: frame_bounds.max + padding },
            stray.z * (1.0 + weight_change),
        );
        let formula = patch::Cell { to_frame, bounds: in_frame, skew, slope, centre: middle, half_size, flatness };
        let cell =
            Self { formula, patch, split: u8::from(split_gain(1) > split_gain(0)), kept_halves: OnceLock::new() };
        (cell, bounds.grown(tolerance + bounds.size().max_element() * PADDING))
    }

    pub fn halves(&self, patches: &Patches, tolerance: f64) -> [(Self, Aabb); 2] {
        let patch::Cell { centre, half_size, .. } = self.formula;
        let step = DVec2::AXES[usize::from(self.split)] * half_size / 2.0;
        [-step, step].map(|offset| Self::new(patches, self.patch, centre + offset, half_size - step, tolerance))
    }

    /// Tells whether most rays hit the cell once at most.
    pub fn is_fine_enough(&self) -> bool {
        let patch::Cell { flatness, skew, slope, .. } = self.formula;
        flatness != Flatness::Curved || skew + TYPICAL_SLOPE * slope < MAX_TYPICAL_STRAY
    }
}
