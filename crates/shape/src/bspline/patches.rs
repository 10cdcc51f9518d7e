//! The spans of a surface as Bezier patches, evaluated for eight rays at once.

use crate::lanes::{Points, Vectors, halves, splat};
use crate::{Crossing, Crossings, Lanes, each_lane};
use fearless_simd::{f64x8, prelude::*};
use fearless_simd_macros::simd;
use glam::DVec4;
use kinora_base::{DVec2, Triple, vectorized};
use kinora_kernel::select;
use kinora_surface::{MAX_ORDER, Net};

/// Normals are taken this far within a patch, whose edge may have shrunk to a point.
const RIM: f32 = 1e-5;

#[derive(Debug)]
pub(super) struct Patches {
    /// Homogeneous, patch after patch.
    points: Vec<DVec4>,
    pub orders: [usize; 2],
    is_rational: bool,
    /// The ends of the spans, as shares of the range.
    breaks: [Vec<f64>; 2],
}

/// A point of a patch, and its derivatives.
pub(super) type Jet<S> = [Vectors<S>; 3];

/// The Bernstein polynomials of an order, and their derivatives.
#[inline(always)]
fn bernstein<S: Simd, const ROOM: usize>(simd: S, order: usize, at: f64x8<S>) -> [[f64x8<S>; ROOM]; 2] {
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let (mut values, mut slopes, rest) = ([zero; ROOM], [zero; ROOM], one - at);
    values[0] = one;
    for degree in 1..order {
        let mut below = zero;
        for place in 0..=degree {
            let value = values[place];
            if degree + 1 == order {
                slopes[place] = (below - value) * degree as f64;
            }
            (values[place], below) = (value * rest + below * at, value);
        }
    }
    [values, slopes]
}

#[inline(always)]
fn jet_of<S: Simd, const ROOM: usize>(
    simd: S,
    (points, [across, down], is_rational): (&[DVec4], [usize; 2], bool),
    at: [f64x8<S>; 2],
) -> Jet<S> {
    let [[u_values, u_slopes], [v_values, v_slopes]] =
        [bernstein::<S, ROOM>(simd, across, at[0]), bernstein::<S, ROOM>(simd, down, at[1])];
    let (zero, points) = (splat(simd, 0.0), &points[..across * down]);
    let mut sums = [[zero; 3]; 4];
    for (axis, sums) in sums.iter_mut().enumerate().take(3 + usize::from(is_rational)) {
        let [mut value, mut along_u, mut along_v] = [zero; 3];
        for row in 0..down {
            let (mut line, mut slope) = (zero, zero);
            for column in 0..across {
                let coordinate = points[row * across + column].as_ref()[axis];
                line += u_values[column] * coordinate;
                slope += u_slopes[column] * coordinate;
            }
            value += line * v_values[row];
            along_u += slope * v_values[row];
            along_v += line * v_slopes[row];
        }
        *sums = [value, along_u, along_v];
    }
    let [x, y, z, weight] = sums;
    let mut jet = [Triple::new(x[0], y[0], z[0]), Triple::new(x[1], y[1], z[1]), Triple::new(x[2], y[2], z[2])];
    if is_rational {
        let scale = splat(simd, 1.0) / weight[0];
        jet[0] = jet[0].scaled(scale);
        jet[1] = (jet[1] - jet[0].scaled(weight[1])).scaled(scale);
        jet[2] = (jet[2] - jet[0].scaled(weight[2])).scaled(scale);
    }
    jet
}

#[simd]
fn any_jet<S: Simd>(simd: S, patch: (&[DVec4], [usize; 2], bool), at: [f64x8<S>; 2]) -> Jet<S> {
    jet_of::<S, MAX_ORDER>(simd, patch, at)
}

impl Patches {
    pub fn new(net: &Net) -> Self {
        let axes = net.axes().each_ref();
        Self {
            points: net.bezier_patches(),
            orders: axes.map(|axis| axis.order()),
            is_rational: net.weights().is_some(),
            breaks: axes.map(|axis| axis.breaks().iter().map(|&(knot, _)| axis.share_of(knot)).collect()),
        }
    }

    pub fn count(&self) -> usize {
        self.points.len() / (self.orders[0] * self.orders[1])
    }

    #[inline(always)]
    pub fn points(&self, patch: u32) -> &[DVec4] {
        let size = self.orders[0] * self.orders[1];
        &self.points[patch as usize * size..][..size]
    }

    /// Each patch has its own parameters, from 0 to 1.
    #[simd]
    pub fn jet<S: Simd>(&self, simd: S, patch: u32, at: [f64x8<S>; 2]) -> Jet<S> {
        let points = self.points(patch);
        // The commonest orders get unrolled code.
        match self.orders {
            [4, 4] => jet_of::<S, 4>(simd, (points, [4, 4], self.is_rational), at),
            [3, 4] => jet_of::<S, 4>(simd, (points, [3, 4], self.is_rational), at),
            orders => any_jet(simd, (points, orders, self.is_rational), at),
        }
    }

    pub fn normals(&self, crossings: &Crossings, active: Lanes, side: f64) -> Points {
        vectorized!(simd => self.normals_with(simd, crossings, active, side))
    }

    #[simd]
    fn normals_with<S: Simd>(&self, simd: S, crossings: &Crossings, mut left: Lanes, side: f64) -> Points {
        let mut normals = Points::default();
        let [us, vs] = crossings.coords.map(|coords| coords.map(|at| f64::from(at.clamp(RIM, 1.0 - RIM))));
        while left != 0 {
            let patch = crossings.part[left.trailing_zeros() as usize];
            let lanes = each_lane(left).filter(|&lane| crossings.part[lane] == patch).map(|lane| 1 << lane).sum();
            for half in halves(simd, lanes) {
                let [_, along_u, along_v] = self.jet(simd, patch, [half.load(&us), half.load(&vs)]);
                let normal = along_u.cross(along_v).scaled(splat(simd, side));
                let merged = select(half.mask(lanes), normal, half.load_vectors(&normals));
                half.store_vectors(&mut normals, merged);
            }
            left &= !lanes;
        }
        normals
    }

    pub fn uv(&self, crossing: Crossing) -> DVec2 {
        let (patch, across) = (crossing.part as usize, self.breaks[0].len() - 1);
        let along = |axis: usize, span: usize| {
            let breaks = &self.breaks[axis];
            breaks[span] + (breaks[span + 1] - breaks[span]) * f64::from(crossing.coords[axis])
        };
        DVec2::new(along(0, patch % across), along(1, patch / across))
    }
}
