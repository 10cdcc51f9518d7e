//! How finishes answer light. All sheets of a batch go through in lanes, each block once for each finish in it.

use super::{Lamp, Receivers};
use crate::trace::rules::Rules;
use crate::trace::sheets::Sheets;
use crate::trace::spots::Spots;
use crate::trace::{Tracer, Wide3};
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::lanes::{Block3, Lanes, each_lane, to_lanes, to_mask};
use kinora_base::{BLOCK, Rgb, Rgbs, Triple, random, vectorized};
use kinora_kernel::shade::{brdf, or_zero, spectrum, specular};
use kinora_kernel::{select, vector};
use kinora_scene::{Finish, Iridescence};

/// A light must stand this far above the horizon, which is more than single precision can be wrong by.
const HORIZON: f32 = 2e-7;

/// The sheets of a batch with what all lamps need of them.
pub(in crate::trace) struct Responder<'a> {
    tracer: &'a Tracer<'a>,
    spots: &'a Spots<'a>,
    sheets: &'a Sheets,
    highlights: bool,
    subsurface: bool,
    blocks: Vec<SheetBlock>,
}

struct SheetBlock {
    normals: Block3<f32>,
    /// Of the rays.
    directions: Block3<f32>,
    opacity: [f32; BLOCK],
    /// The sheets that can be seen.
    live: Lanes,
    two_sided: Lanes,
}

impl<'a> Responder<'a> {
    /// Also returns each spot's colour by ambient light and emission.
    pub fn new(tracer: &'a Tracer, rules: &Rules, spots: &'a Spots, sheets: &'a Sheets) -> (Self, Rgbs) {
        let Rules { highlights, subsurface, .. } = *rules;
        let mut responder = Self { tracer, spots, sheets, highlights, subsurface, blocks: Vec::new() };
        let glows = vectorized!(simd => prepare(simd, &mut responder, rules));
        (responder, glows)
    }

    /// Adds `share` of each spot's colour under this lamp, were it white and nothing in its way.
    pub fn add_response(&self, lamp: &Lamp, receivers: &Receivers, share: f32, response: &mut Rgbs) {
        vectorized!(simd => respond(simd, self, lamp, receivers, share, response));
    }

    /// Adds the colours in some lanes of a block of sheets to those of their spots.
    #[inline(always)]
    fn deposit<S: Simd>(&self, simd: S, colour: Wide3<S>, block: usize, lanes: Lanes, totals: &mut Rgbs) {
        if let Some(spots) = self.sheets.spots_of_block(block) {
            return add_at(totals, spots, &colour.to_block(), lanes);
        }
        let before = totals.load(simd, block);
        totals.store(block, select(to_mask(simd, lanes), before + colour, before));
    }
}

fn add_at(totals: &mut Rgbs, spots: &[u32; BLOCK], colours: &Block3<f32>, lanes: Lanes) {
    for (totals, values) in totals.as_mut().into_array().into_iter().zip(colours.as_ref().into_array()) {
        let totals: &mut [f32] = totals;
        each_lane(lanes).for_each(|lane| totals[spots[lane] as usize] += values[lane]);
    }
}

#[simd]
fn prepare<S: Simd>(simd: S, responder: &mut Responder, rules: &Rules) -> Rgbs {
    let &mut Responder { tracer, spots, sheets, .. } = responder;
    let mut glows = Rgbs::zeros(spots.len());
    responder.blocks.reserve_exact(sheets.shares.groups());
    for block in 0..sheets.shares.groups() {
        let (colour, share) = (sheets.colours.rgb.load(simd, block), sheets.shares.load(simd, block));
        let opacity = sheets.load_colours(simd, block).opacity(rules.legacy);
        let normal = sheets.narrowed_normals(simd, spots.normals(), block);
        let direction = sheets.fetch_narrowed(simd, &spots.directions, block);
        let live = to_lanes(vector::l1_norm(share).simd_gt(0.0)) & sheets.lanes(block);

        let (mut glow, mut left) = (Wide3::broadcast(simd, Rgb::ZERO), live);
        while let Some((finish, lanes)) = responder.tracer.palette.next_finish(simd, sheets, block, &mut left) {
            let mut own = Wide3::broadcast(simd, finish.ambient * rules.ambient_light + finish.emission);
            if finish.fresnel != 0.0 {
                own = own * (1.0 - reflectances(simd, responder, finish, block, normal.dot(direction), lanes));
            }
            glow = select(to_mask(simd, lanes), own, glow);
        }
        responder.deposit(simd, (glow * colour * share) * opacity, block, live, &mut glows);

        let mut two_sided = 0;
        if tracer.has_two_sided_surfaces {
            for lane in each_lane(live) {
                let leaf = spots.leaf(sheets.spot(block * BLOCK + lane));
                two_sided |= Lanes::from(tracer.stage.attributes_of(leaf).double_illuminate) << lane;
            }
        }
        let (normals, directions) = (normal.to_block(), direction.to_block());
        responder.blocks.push(SheetBlock { normals, directions, opacity: opacity.to_array(), live, two_sided });
    }
    glows
}

#[simd]
fn respond<S: Simd>(
    simd: S,
    responder: &Responder,
    lamp: &Lamp,
    receivers: &Receivers,
    lamp_share: f32,
    response: &mut Rgbs,
) {
    let sheets = responder.sheets;
    let highlights = responder.highlights && !lamp.is_shadowless();
    for (block, prepared) in responder.blocks.iter().enumerate() {
        let strength = f32x16::load_array(simd, sheets.fetch(&receivers.strengths, block)) * lamp_share;
        let mut left = prepared.live & to_lanes(strength.simd_gt(0.0));
        if left == 0 {
            continue;
        }
        let to_light = sheets.fetch_narrowed(simd, &receivers.rays.directions, block);
        let (normal, direction) = (prepared.normals.load(simd), prepared.directions.load(simd));
        let (cosine, colour) = (normal.dot(to_light), sheets.colours.rgb.load(simd, block));
        let front = to_lanes(cosine.simd_ge(HORIZON)) | prepared.two_sided;

        let (mut total, mut lit) = (Wide3::broadcast(simd, Rgb::ZERO), 0);
        while let Some((finish, mut lanes)) = responder.tracer.palette.next_finish(simd, sheets, block, &mut left) {
            if finish.diffuse_back == 0.0 {
                lanes &= front;
            }
            if lanes == 0 {
                continue;
            }
            let is_translucent = responder.subsurface && finish.subsurface.is_some();
            let [on_front, on_back] = if is_translucent { [0.0; 2] } else { [finish.diffuse, finish.diffuse_back] };
            let amount = to_mask(simd, front).select(f32x16::splat(simd, on_front), f32x16::splat(simd, on_back));
            let opacity = f32x16::load_array_ref(simd, &prepared.opacity);
            let mut diffuse = brdf::diffuse(opacity * amount, cosine, finish.brilliance);
            if finish.fresnel != 0.0 {
                for cosine in [cosine, normal.dot(direction)] {
                    diffuse *= 1.0 - reflectances(simd, responder, finish, block, cosine, lanes);
                }
            }
            if finish.crand > 0.0 {
                diffuse -= f32x16::load_array(simd, grain(responder, lamp, block)) * finish.crand;
            }
            let mut answer = colour * or_zero(amount.simd_gt(0.0), diffuse);
            if highlights && (finish.phong > 0.0 || finish.specular > 0.0) {
                let (vectors, facing) = ([direction, normal, to_light], to_mask(simd, lanes & front));
                let mut gleam = f32x16::splat(simd, 0.0);
                if finish.phong > 0.0 {
                    gleam += brdf::phong(vectors, finish.phong_size, facing) * finish.phong;
                }
                if finish.specular > 0.0 {
                    gleam += brdf::blinn(vectors, finish.specular_exponent, facing) * finish.specular;
                }
                if finish.fresnel != 0.0 {
                    let to_halfway = brdf::half_angle_cosine(direction, to_light);
                    gleam *= reflectances(simd, responder, finish, block, to_halfway, lanes);
                }
                if finish.use_alpha {
                    gleam *= opacity;
                }
                answer = answer + Triple::splat(gleam);
                if finish.metallic != 0.0 && gleam.simd_gt(0.0).any_true() {
                    let amount = gleam * brdf::metallic_weight(cosine) * finish.metallic;
                    answer = answer + brdf::metallic_tint(colour, amount);
                }
            }
            if finish.iridescence.amount > 0.0 {
                let cosines = cosine.abs() + normal.dot(direction).abs();
                answer = answer * film_colours(simd, responder, &finish.iridescence, block, cosines);
            }
            (total, lit) = (select(to_mask(simd, lanes), answer, total), lit | lanes);
        }
        if lit != 0 {
            responder.deposit(simd, (total * sheets.shares.load(simd, block)) * strength, block, lit, response);
        }
    }
}

/// The finish's `fresnel` times the share of light that its object, in air, reflects at these cosines.
#[simd]
fn reflectances<S: Simd>(
    simd: S,
    responder: &Responder,
    finish: &Finish,
    block: usize,
    cosines: f32x16<S>,
    lanes: Lanes,
) -> f32x16<S> {
    let mut iors = [1.0; BLOCK];
    for lane in each_lane(lanes) {
        let leaf = responder.spots.leaf(responder.sheets.spot(block * BLOCK + lane));
        iors[lane] = responder.tracer.interior_of(leaf).ior.unwrap_or(1.0);
    }
    specular::fresnel_dielectric(cosines.abs(), f32x16::load_array(simd, iors)) * finish.fresnel
}

/// The random numbers of `crand`.
fn grain(responder: &Responder, lamp: &Lamp, block: usize) -> [f32; BLOCK] {
    std::array::from_fn(|lane| {
        let sheet = block * BLOCK + lane;
        let path = responder.spots.paths.get(responder.sheets.spot(sheet));
        path.map_or(0.0, |path| random::unit(path.seed, 0xc4a0_0000 + lamp.number))
    })
}

/// Returns the factor of a thin film on a block of layers.
#[simd]
fn film_colours<S: Simd>(
    simd: S,
    responder: &Responder,
    film: &Iridescence,
    block: usize,
    cosines: f32x16<S>,
) -> Wide3<S> {
    let noise = responder.sheets.film_noise.blocks().get(block).copied().unwrap_or_default();
    let thickness = spectrum::film_thickness(film.thickness, film.turbulence, f32x16::load_array(simd, noise));
    spectrum::thin_film(film.amount, thickness, cosines, responder.tracer.scene.settings.irid_wavelength)
}
