//! Culling in a plane: sixteen rectangles at a time against the one that holds all that some rays or points ask about.

use super::prelude::*;

/// The number of rectangles that are tested at once.
const BUNDLE: usize = 16;
/// Up to this many bundles are tested in turn. It is an estimate of where a tree starts to pay.
const FEW_BUNDLES: usize = 4;

/// Numbered rectangles in the plane z = 0. Neighbours in the list should be neighbours in the plane.
#[derive(Debug)]
pub struct Rectangles {
    /// The rectangles, padded for rounding.
    pub each: Box<[Aabb]>,
    /// For each sixteen rectangles, their least and greatest x, then y.
    bundles: Box<[[[f32; BUNDLE]; 4]]>,
    among_bundles: Tree,
}

/// The least and greatest x, then y, that any lane asks about. Rounding keeps order, so single precision loses no overlap.
#[derive(Clone, Copy)]
pub struct Window([f32; 4]);

impl Window {
    #[inline(always)]
    pub fn around<S: Simd>(lanes: mask64x8<S>, [left, right, bottom, top]: [f64x8<S>; 4]) -> Self {
        let far = f64x8::splat(lanes.token(), f64::INFINITY);
        let (across, up) = (lanes & left.simd_le(right), lanes & bottom.simd_le(top));
        let least = across.select(left, far).narrow(up.select(bottom, far));
        let greatest = across.select(-right, far).narrow(up.select(-top, far));
        let (even, odd) = least.deinterleave(greatest);
        let (even, odd) = even.min(odd).deinterleave(even.min(odd));
        let (even, odd) = even.min(odd).deinterleave(even.min(odd));
        let all = even.min(odd);
        Self([all[0], -all[2], all[1], -all[3]])
    }

    #[inline(always)]
    pub fn and_all_to_the_right(mut self) -> Self {
        self.0[1] = f32::INFINITY;
        self
    }
}

impl Rectangles {
    pub fn new(mut each: Vec<Aabb>) -> Self {
        let around = |some: &[Aabb]| some.iter().fold(Aabb::EMPTY, |all, &one| all.union(one));
        let all = around(&each);
        let among_bundles = Tree::new(each.chunks(BUNDLE).map(around).enumerate());
        for bounds in &mut each {
            *bounds = padded(*bounds, all);
        }
        let bundle = |some: &[Aabb]| {
            let mut sides = [[f32::NAN; BUNDLE]; 4];
            for (slot, Aabb { min, max }) in some.iter().enumerate() {
                sides.iter_mut().zip([min.x, max.x, min.y, max.y]).for_each(|(side, value)| side[slot] = value as f32);
            }
            sides
        };
        Self { bundles: each.chunks(BUNDLE).map(bundle).collect(), each: each.into(), among_bundles }
    }

    pub fn bounds(&self) -> Aabb {
        self.among_bundles.bounds
    }

    /// Does as [`Tree::traverse`], but passes over most of the rectangles that miss the `window`.
    #[inline(always)]
    pub fn traverse<S: Simd>(&self, simd: S, window: Window, mut visit: impl FnMut(&Aabb, Option<usize>) -> bool) {
        let Window([left, right, bottom, top]) = window;
        self.among_bundles.traverse(
            #[inline(always)]
            |bounds, bundle| {
                let enter = self.bundles.len() <= FEW_BUNDLES || visit(bounds, None);
                if enter && let Some(bundle) = bundle {
                    let sides = &self.bundles[bundle];
                    let near = (f32x16::load_array_ref(simd, &sides[0]).simd_le(right)
                        & f32x16::load_array_ref(simd, &sides[1]).simd_ge(left))
                        & (f32x16::load_array_ref(simd, &sides[2]).simd_le(top)
                            & f32x16::load_array_ref(simd, &sides[3]).simd_ge(bottom));
                    for number in each_lane(near.to_bitmask() as u16).map(|slot| bundle * BUNDLE + slot) {
                        visit(&self.each[number], Some(number));
                    }
                }
                enter
            },
        );
    }
}
