//! Where light goes from a surface: mirrored, refracted, split into bands or totally reflected.

use super::layers::{Coats, vigour};
use super::{Kind, Sheaf, Transmitted};
use crate::trace::interiors::{Meetings, Nest, fade};
use crate::trace::sheets::Sheets;
use crate::trace::spectrum::{dispersion, ior};
use crate::trace::spots::Spots;
use crate::trace::{Walk, Wide3};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use kinora_base::lanes::{Block3, Half, Lanes, each_lane, to_lanes, to_mask};
use kinora_base::{BLOCK, Rgb, Triple};
use kinora_kernel::shade::{colour, or_zero, spectrum, specular};
use kinora_kernel::{select, vector};
use kinora_scene::{Interior, caps};
use smallvec::SmallVec;

/// How the rays meet a block of sheets.
struct Incidence {
    directions: Block3<f64>,
    plain_normals: Block3<f64>,
    /// With bumps, if any sheet has them.
    normals: Option<Block3<f64>>,
}

impl Incidence {
    #[inline(always)]
    fn new(spots: &Spots, sheets: &Sheets, block: usize) -> Self {
        Self {
            directions: sheets.fetch_vectors(&spots.directions, block),
            plain_normals: sheets.fetch_vectors(spots.normals(), block),
            normals: sheets.normals.as_ref().map(|all| all.as_ref().map(|column| column.blocks()[block])),
        }
    }
}

/// Gives directions to the reflections in `sheaves`, and adds what passes the `coats`.
#[simd]
pub(super) fn send<S: Simd>(
    simd: S,
    walk: &mut Walk,
    spots: &Spots,
    sheets: &Sheets,
    coats: &[Coats],
    sheaves: &mut Vec<Sheaf>,
) {
    let (reflections, mut trapped) = (sheaves.len(), Vec::new());
    for (block, coats) in coats.iter().enumerate() {
        if coats.open != 0 && walk.rules.transmission {
            let lanes = transmit(simd, walk, spots, sheets, block, coats, sheaves);
            if lanes != 0 {
                trapped.resize(sheets.block_count(), 0);
                trapped[block] = lanes;
            }
        }
    }
    for sheaf in &mut sheaves[..reflections] {
        if !trapped.is_empty() {
            sheaf.lanes &= !replaced_lanes(sheets, sheaf.block, &trapped);
        }
        mirror(simd, &Incidence::new(spots, sheets, sheaf.block), Lanes::MAX, &mut sheaf.directions);
    }
}

/// The sheets of a block whose reflection gives way to a total one: those with the normal of their coat's top.
fn replaced_lanes(sheets: &Sheets, block: usize, trapped: &[Lanes]) -> Lanes {
    let Some(tops) = sheets.tops_of_block(block) else { return trapped[block] };
    let is_replaced = |&lane: &usize| {
        let (sheet, top) = (block * BLOCK + lane, tops[lane] as usize);
        trapped[top / BLOCK] >> (top % BLOCK) & 1 != 0
            && sheets.normals.as_ref().is_none_or(|normals| normals.get(sheet) == normals.get(top))
    };
    (0..BLOCK).filter(is_replaced).fold(0, |lanes, lane| lanes | 1 << lane)
}

/// Returns the lanes that are totally reflected.
#[inline(always)]
fn transmit<S: Simd>(
    simd: S,
    walk: &mut Walk,
    spots: &Spots,
    sheets: &Sheets,
    block: usize,
    coats: &Coats,
    sheaves: &mut Vec<Sheaf>,
) -> Lanes {
    let (passing, (vigour, able)) = (coats.passing.load(simd), vigour(simd, walk, spots, sheets, block));
    let mut lanes = coats.open & able;
    if lanes == 0 {
        return 0;
    }
    let weights = vigour * colour::max_channel(vector::abs(passing));
    let (strong, weights) = (to_lanes(weights.simd_ge(walk.rules.adc_bailout)), weights.to_array());

    let (meetings, mut left) = (Meetings::new(walk, spots, sheets, block), lanes);
    let mut kept = Triple::splat(sheets.shares.x.load(simd, block));
    let (mut ratios, mut beyond, mut straight) = ([1.0; BLOCK], [Nest::AIR; BLOCK], 0);
    let mut splits: SmallVec<[(Lanes, [&Interior; 2], u32); 2]> = SmallVec::new();
    while let Some((nest, region, alike)) = meetings.next_alike(simd, &mut left) {
        let boundary = walk.nests.boundary(nest, region);
        let [before, behind] = boundary.sides;
        let mut factor = Wide3::broadcast(simd, Rgb::splat(boundary.own.refraction));
        if boundary.fades() {
            factor = factor * fade(simd, boundary.own, &sheets.fetch(&spots.hits.distances, block));
        }
        kept = select(to_mask(simd, alike), kept * factor, kept);
        let ratio = ior(before, 0.0) / ior(behind, 0.0);
        for lane in 0..BLOCK {
            let is_alike = alike >> lane & 1 != 0;
            ratios[lane] = if is_alike { ratio } else { ratios[lane] };
            beyond[lane] = if is_alike { boundary.beyond } else { beyond[lane] };
        }
        let disperses = dispersion(before) != dispersion(behind);
        if !disperses && ratio == 1.0 {
            straight |= alike;
        } else if disperses {
            let mut white = 0;
            for lane in each_lane(alike) {
                let wavelength = spots.paths[sheets.spot(block * BLOCK + lane)].wavelength;
                ratios[lane] = ior(before, wavelength) / ior(behind, wavelength);
                white |= Lanes::from(wavelength == 0.0) << lane;
            }
            let count = if dispersion(behind) == 1.0 { before } else { behind }.dispersion_samples;
            if white != 0 && count > 1 {
                splits.push((white & strong, boundary.sides, count.min(caps::DISPERSION_SAMPLES)));
                lanes &= !white;
            }
        }
    }

    let incidence = Incidence::new(spots, sheets, block);
    for (lanes, [before, behind], count) in splits {
        for (wavelength, colour) in (0..count).map(|band| spectrum::band(band as f32, count as f32)) {
            let (ratios, mut directions) =
                ([ior(before, wavelength) / ior(behind, wavelength); BLOCK], incidence.directions);
            let trapped = refract(simd, &incidence, &ratios, lanes, &mut directions);
            let sent =
                Transmitted { trapped, straight: 0, beyond, clearness: [0.0; BLOCK], wavelength: Some(wavelength) };
            let factors = (passing * kept * vector::splat(passing.x, colour)).to_block();
            sheaves.push(Sheaf { block, lanes, kind: Kind::Transmitted(sent), directions, factors, weights });
        }
    }
    let mut directions = incidence.directions;
    let trapped = refract(simd, &incidence, &ratios, lanes & !straight, &mut directions);
    let factors = select(to_mask(simd, trapped), kept, passing * kept).to_block();
    let clearness = or_zero(to_mask(simd, !trapped), colour::grey(kept) * colour::transparency(passing)).to_array();
    let kind = Kind::Transmitted(Transmitted { trapped, straight, beyond, clearness, wavelength: None });
    if sheaves.is_empty() {
        sheaves.reserve(sheets.block_count() - block);
    }
    sheaves.push(Sheaf { block, lanes: lanes & strong, kind, directions, factors, weights });
    trapped
}

/// Bends some lanes into `onward`, and returns those that are totally reflected instead.
#[simd]
fn refract<S: Simd>(
    simd: S,
    incidence: &Incidence,
    ratios: &[f64; BLOCK],
    lanes: Lanes,
    onward: &mut Block3<f64>,
) -> Lanes {
    if lanes == 0 {
        return 0;
    }
    let mut trapped = 0;
    for half in Half::both(simd) {
        let direction = half.load_vectors(&incidence.directions);
        let normal = half.load_vectors(incidence.normals.as_ref().unwrap_or(&incidence.plain_normals));
        let (refracted, is_total) = specular::refract(direction, normal, half.load(ratios));
        half.store_vectors(onward, select(half.mask(lanes), refracted, direction));
        trapped |= half.lanes(is_total) & lanes;
    }
    if trapped != 0 {
        mirror(simd, incidence, trapped, onward);
    }
    trapped
}

/// Reflects some lanes into `onward`.
#[simd]
fn mirror<S: Simd>(simd: S, incidence: &Incidence, lanes: Lanes, onward: &mut Block3<f64>) {
    for half in Half::both(simd) {
        let (direction, plain) = (half.load_vectors(&incidence.directions), &incidence.plain_normals);
        let normal = half.load_vectors(incidence.normals.as_ref().unwrap_or(plain));
        let mirrored = specular::reflect_above(direction, normal, half.load_vectors(plain));
        half.store_vectors(onward, select(half.mask(lanes), mirrored, half.load_vectors(onward)));
    }
}
