//! The spans of a surface as Bezier patches, evaluated for eight rays at once.

use crate::prelude::*;
use glam::DVec4;
use kinora_kernel::shape::patch;
use kinora_surface::{MAX_ORDER, Net};

/// Normals are taken this far within a patch, whose edge may have shrunk to a point.
const NORMAL_MARGIN: f32 = 1e-5;

#[derive(Debug)]
pub(super) struct Patches {
    /// The homogeneous control points, patch after patch.
    points: Vec<DVec4>,
    pub orders: [usize; 2],
    is_rational: bool,
    /// The ends of the spans, as shares of the range.
    breaks: [Vec<f64>; 2],
}

/// A point of a patch, and its derivatives by u and by v.
type Derivatives<S> = [Triple<f64x8<S>>; 3];

#[simd]
fn evaluate_any<S: Simd>(_: S, patch: (&[DVec4], [usize; 2], bool), at: [f64x8<S>; 2]) -> Derivatives<S> {
    patch::evaluate::<_, MAX_ORDER>(patch, at)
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

    /// Evaluates a patch at its own parameters, which run from 0 to 1.
    #[simd]
    pub fn evaluate<S: Simd>(&self, simd: S, patch: u32, at: [f64x8<S>; 2]) -> Derivatives<S> {
        let points = self.points(patch);
        // The commonest orders get unrolled code.
        match self.orders {
            [4, 4] => patch::evaluate::<_, 4>((points, [4, 4], self.is_rational), at),
            [3, 4] => patch::evaluate::<_, 4>((points, [3, 4], self.is_rational), at),
            orders => evaluate_any(simd, (points, orders, self.is_rational), at),
        }
    }

    #[simd]
    pub fn normals<S: Simd>(&self, simd: S, hits: &HitPacket, mut left: Lanes, side: f64) -> Points {
        let mut normals = Points::default();
        let [us, vs] =
            hits.coords.map(|coords| coords.map(|at| f64::from(at.clamp(NORMAL_MARGIN, 1.0 - NORMAL_MARGIN))));
        while left != 0 {
            let patch = hits.part[left.trailing_zeros() as usize];
            let lanes = lanes_where(left, |lane| hits.part[lane] == patch);
            for half in halves(simd, lanes) {
                let [_, along_u, along_v] = self.evaluate(simd, patch, [half.load(&us), half.load(&vs)]);
                let normal = along_u.cross(along_v) * f64x8::splat(simd, side);
                let merged = select(half.mask(lanes), normal, half.load_vectors(&normals));
                half.store_vectors(&mut normals, merged);
            }
            left &= !lanes;
        }
        normals
    }

    pub fn uv(&self, hit: Hit) -> DVec2 {
        let (patch, across) = (hit.part as usize, self.breaks[0].len() - 1);
        let along = |axis: usize, span: usize| {
            let breaks = &self.breaks[axis];
            breaks[span] + (breaks[span + 1] - breaks[span]) * f64::from(hit.coords[axis])
        };
        DVec2::new(along(0, patch % across), along(1, patch / across))
    }
}
