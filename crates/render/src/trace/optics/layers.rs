//! Follows light down through each coat: what each layer gets, what it reflects and what is left at the bottom.

use super::{Kind, Sheaf};
use crate::trace::interiors::Meetings;
use crate::trace::sheets::Sheets;
use crate::trace::spots::Spots;
use crate::trace::{Walk, Wide3};
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::lanes::{Block3, Lanes, each_lane, to_lanes, to_mask};
use kinora_base::{BLOCK, Rgb};
use kinora_kernel::select;
use kinora_kernel::shade::{brdf, colour, specular};
use kinora_scene::Reflection;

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
            (live, above) = (live & gathered.open, gathered.passing.load(simd));
            weight = f32x16::load_array(simd, weights);
            let black = Wide3::broadcast(simd, Rgb::ZERO);
            sheets.shares.store(block, select(to_mask(simd, live), above * weight, black));
        }
        live &= to_lanes(weight.simd_ne(0.0));
        let mut passing = above * sheets.load_colours(simd, block).transmittance();

        let (mut left, mut mirrors) = (if palette.has_mirrors { live } else { 0 }, 0);
        let (mut factors, mut strengths, mut exponents) = (white, white.x, white.x);
        while let Some((finish, lanes)) = palette.next_finish(simd, sheets, block, &mut left) {
            let reflection = &finish.reflection;
            if reflection.min == Rgb::ZERO && reflection.max == Rgb::ZERO {
                continue;
            }
            let (mut factor, strength) = reflectivity(simd, walk, spots, sheets, block, lanes, reflection);
            if finish.use_alpha {
                factor = factor * sheets.load_colours(simd, block).opacity(rules.legacy);
            }
            let these = to_mask(simd, lanes);
            (factors, strengths) = (select(these, factor, factors), these.select(strength, strengths));
            exponents = these.select(f32x16::splat(simd, 1.0 / reflection.exponent), exponents);
            if finish.conserve_energy {
                passing = select(these, passing * specular::unreflected(factor), passing);
            }
            mirrors |= lanes;
        }
        if mirrors != 0 && rules.reflection {
            let (vigour, able) = vigour(simd, walk, spots, sheets, block);
            let weights = vigour * colour::transparency(above) * strengths;
            let lanes = mirrors & able & to_lanes(weights.simd_ge(rules.adc_bailout));
            if lanes != 0 {
                if sheaves.is_empty() {
                    sheaves.reserve(2 * (sheets.block_count() - block));
                }
                let (kind, weights) = (Kind::Mirrored { exponents: exponents.to_array() }, weights.to_array());
                let factors = (factors * weight).to_block();
                sheaves.push(Sheaf { block, lanes, kind, directions: Default::default(), factors, weights });
            }
        }

        let open = live & to_lanes(colour::transparency(passing).simd_gt(rules.adc_bailout));
        match &tops {
            Some(tops) => descend(&mut coats, tops, live, &Coats { passing: passing.to_block(), open }),
            None if open != 0 => {
                coats.resize(sheets.block_count(), Coats::default());
                coats[block] = Coats { passing: passing.to_block(), open };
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
            above.passing.set_lane(lane, coats.passing.lane::<Rgb>(top % BLOCK));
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
        coats.passing.set_lane(place, below.passing.lane::<Rgb>(lane));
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
            ratios = to_mask(simd, alike).select(f32x16::splat(simd, walk.nests.fresnel_ratio(nest, region)), ratios);
        }
        share = share + Wide3::broadcast(simd, max - min) * specular::fresnel_dielectric(cosine, ratios);
        most = colour::max_channel(share);
    } else if min != max {
        share = share + Wide3::broadcast(simd, max - min) * specular::grazing_weight(cosine, falloff);
    }
    if metallic != 0.0 {
        let tint = brdf::metallic_tint(sheets.colours.rgb.load(simd, block), brdf::metallic_weight(cosine) * metallic);
        share = share * (tint + Rgb::ONE);
    }
    (share, most)
}
