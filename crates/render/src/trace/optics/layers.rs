//! Follows light down through each coat: what each layer gets, what it reflects and what is left at the bottom.

use super::{Kind, Sheaf};
use crate::trace::Walk;
use crate::trace::interiors::Meetings;
use crate::trace::lanes::{Block3, Wide3, bits, grey, largest, load3, mask, power, store3};
use crate::trace::sheets::Sheets;
use crate::trace::spectrum::metal_tints;
use crate::trace::spots::Spots;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{BLOCK, Rgb, Triple};
use kinora_kernel::select;
use kinora_scene::Reflection;
use kinora_shape::{Lanes, each_lane};

/// The coats whose tops are one block of sheets, as far down as they have been followed.
#[derive(Clone, Copy, Default)]
pub(super) struct Coats {
    pub passing: Block3<f32>,
    /// Those that let enough through to go on.
    pub open: Lanes,
}

/// The rays' weights at a block of sheets, and which of them may branch.
#[inline(always)]
pub(super) fn vigour<S: Simd>(
    simd: S,
    walk: &Walk,
    spots: &Spots,
    sheets: &Sheets,
    block: usize,
) -> (f32x16<S>, Lanes) {
    let (mut weights, mut lanes) = ([0.0; BLOCK], 0);
    let (paths, owners) = (&spots.paths[..], sheets.spots_of_block(block));
    for (lane, weight) in weights.iter_mut().enumerate() {
        if let Some(path) = paths.get(owners.map_or(block * BLOCK + lane, |owners| owners[lane] as usize)) {
            (*weight, lanes) = (path.weight, lanes | Lanes::from(path.level < walk.rules.max_level) << lane);
        }
    }
    (f32x16::load_array(simd, weights), lanes)
}

#[inline(always)]
pub(super) fn clearness<S: Simd>(passing: Wide3<S>) -> f32x16<S> {
    grey(passing).abs().min_precise(1.0)
}

/// Returns the reflections, yet without directions, and the coats by block. `None` if all sheets are solid and matt.
#[simd]
pub(super) fn divide<S: Simd>(
    simd: S,
    walk: &Walk,
    spots: &Spots,
    sheets: &mut Sheets,
) -> Option<(Vec<Sheaf>, Vec<Coats>)> {
    let (palette, rules, white) = (&walk.tracer.palette, &walk.rules, Wide3::broadcast(simd, Rgb::ONE));
    let (mut sheaves, mut coats) = (Vec::new(), Vec::<Coats>::new());
    for block in 0..sheets.block_count() {
        let tops = sheets.tops_of_block(block).copied();
        let (mut live, mut above, mut weight) = (sheets.lanes(block), white, sheets.shares.x.load(simd, block));
        if let Some(tops) = &tops {
            let (gathered, weights) = coats_above(&coats, &sheets.shares.x, tops);
            (live, above) = (live & gathered.open, load3(simd, &gathered.passing));
            weight = f32x16::load_array(simd, weights);
            let black = Wide3::broadcast(simd, Rgb::ZERO);
            sheets.shares.store(block, select(mask(simd, live), above.scaled(weight), black));
        }
        live &= bits(weight.simd_ne(0.0));
        let mut passing = above * sheets.transmissions(simd, block);

        let (mut left, mut mirrors) = (if palette.has_mirrors { live } else { 0 }, 0);
        let (mut factors, mut strengths, mut exponents) = (white, white.x, white.x);
        while let Some((finish, lanes)) = palette.next_finish(simd, sheets, block, &mut left) {
            let reflection = &finish.reflection;
            if reflection.min == Rgb::ZERO && reflection.max == Rgb::ZERO {
                continue;
            }
            let (mut factor, strength) = reflectivity(simd, walk, spots, sheets, block, lanes, reflection);
            if finish.use_alpha {
                factor = factor.scaled(sheets.opacities(simd, block, rules.legacy));
            }
            let these = mask(simd, lanes);
            (factors, strengths) = (select(these, factor, factors), these.select(strength, strengths));
            exponents = these.select(f32x16::splat(simd, 1.0 / reflection.exponent), exponents);
            if finish.conserve_energy {
                let Triple { x, y, z } = white - factor;
                let kept = Triple::new(x.min_precise(1.0), y.min_precise(1.0), z.min_precise(1.0));
                passing = select(these, passing * kept, passing);
            }
            mirrors |= lanes;
        }
        if mirrors != 0 && rules.reflection {
            let (vigour, able) = vigour(simd, walk, spots, sheets, block);
            let weights = vigour * clearness(above) * strengths;
            let lanes = mirrors & able & bits(weights.simd_ge(rules.adc_bailout));
            if lanes != 0 {
                if sheaves.is_empty() {
                    sheaves.reserve(2 * (sheets.block_count() - block));
                }
                let (kind, weights) = (Kind::Mirrored { exponents: exponents.to_array() }, weights.to_array());
                let factors = store3(factors.scaled(weight));
                sheaves.push(Sheaf { block, lanes, kind, directions: Default::default(), factors, weights });
            }
        }

        let open = live & bits(clearness(passing).simd_gt(rules.adc_bailout));
        match &tops {
            Some(tops) => descend(&mut coats, tops, live, &Coats { passing: store3(passing), open }),
            None if open != 0 => {
                coats.resize(sheets.block_count(), Coats::default());
                coats[block] = Coats { passing: store3(passing), open };
            }
            None => {}
        }
    }
    (!sheaves.is_empty() || !coats.is_empty()).then_some((sheaves, coats))
}

/// The state and the weight of the coats with these tops.
fn coats_above(coats: &[Coats], shares: &[f32], tops: &[u32; BLOCK]) -> (Coats, [f32; BLOCK]) {
    let (mut above, mut weights) = (Coats::default(), [0.0; BLOCK]);
    for (lane, top) in tops.iter().map(|&top| top as usize).enumerate() {
        if let Some(coats) = coats.get(top / BLOCK) {
            (0..3).for_each(|channel| above.passing[channel][lane] = coats.passing[channel][top % BLOCK]);
            above.open |= (coats.open >> (top % BLOCK) & 1) << lane;
            weights[lane] = shares[top];
        }
    }
    (above, weights)
}

/// The reverse of [`coats_above`].
fn descend(coats: &mut [Coats], tops: &[u32; BLOCK], lanes: Lanes, below: &Coats) {
    for lane in each_lane(lanes) {
        let (coats, place) = (&mut coats[tops[lane] as usize / BLOCK], tops[lane] as usize % BLOCK);
        (0..3).for_each(|channel| coats.passing[channel][place] = below.passing[channel][lane]);
        coats.open &= !((!below.open >> lane & 1) << place);
    }
}

/// The share that is reflected, and the figure that the reflected ray's weight is multiplied by.
#[inline(always)]
fn reflectivity<S: Simd>(
    simd: S,
    walk: &Walk,
    spots: &Spots,
    sheets: &Sheets,
    block: usize,
    mut lanes: Lanes,
    reflection: &Reflection,
) -> (Wide3<S>, f32x16<S>) {
    let &Reflection { min, max, fresnel, falloff, metallic, .. } = reflection;
    let (mut share, mut most) = (Wide3::broadcast(simd, min), f32x16::splat(simd, min.max(max).max_element()));
    if min == max && metallic == 0.0 {
        return (share, most);
    }
    let normal = sheets.narrowed_normals(simd, spots.normals(), block);
    let cosine = -normal.dot(sheets.fetch_narrowed(simd, &spots.directions, block));
    if min != max && fresnel {
        let (meetings, mut ratios) = (Meetings::new(walk, spots, sheets, block), f32x16::splat(simd, 1.0));
        while let Some((nest, region, alike)) = meetings.next_alike(simd, &mut lanes) {
            ratios = mask(simd, alike).select(f32x16::splat(simd, walk.nests.fresnel_ratio(nest, region)), ratios);
        }
        let mut slant = cosine.to_array();
        for (slant, ratio) in slant.iter_mut().zip(ratios.to_array()) {
            *slant = fresnel_share(*slant, ratio);
        }
        share = share + Wide3::broadcast(simd, max - min).scaled(f32x16::load_array(simd, slant));
        most = largest(share);
    } else if min != max {
        let slant = power(simd, (-cosine + 1.0).max_precise(0.0), falloff);
        share = share + Wide3::broadcast(simd, max - min).scaled(slant);
    }
    if metallic != 0.0 {
        let white = Wide3::broadcast(simd, Rgb::ONE);
        let tint = (sheets.colours.rgb.load(simd, block) - white).scaled(metal_tints(simd, cosine) * metallic);
        share = share * (white + tint);
    }
    (share, most)
}

/// Vectorises.
#[inline(always)]
pub(in crate::trace) fn fresnel_share(cosine: f32, ior_ratio: f32) -> f32 {
    let root = (ior_ratio * ior_ratio + cosine * cosine - 1.0).sqrt();
    let (sum, difference) = (root + cosine, root - cosine);
    let (across, along) = (difference / sum, (cosine * sum - 1.0) / (cosine * difference + 1.0));
    let share = 0.5 * across * across * (1.0 + along * along);
    // Past the critical angle it is NaN.
    if share < 1.0 { share } else { 1.0 }
}
