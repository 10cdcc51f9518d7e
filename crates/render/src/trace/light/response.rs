//! How finishes answer light. All sheets of a batch go through in lanes, each block once for each finish in it.

use super::{Lamp, Receivers};
use crate::trace::Tracer;
use crate::trace::lanes::{Block3, Wide3, bits, load3, mask, not_black, or_zero, power, store3};
use crate::trace::optics::fresnel_share;
use crate::trace::rules::Rules;
use crate::trace::sheets::Sheets;
use crate::trace::spectrum::{film_colour, metal_tints};
use crate::trace::spots::Spots;
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{BLOCK, Rgb, Rgbs, Triple, random, vectorized};
use kinora_kernel::select;
use kinora_scene::Finish;
use kinora_shape::{Lanes, each_lane};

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
        let mut responder = Self {
            tracer,
            spots,
            sheets,
            highlights: rules.highlights,
            subsurface: rules.subsurface,
            blocks: Vec::new(),
        };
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
            return add_at(totals, spots, &store3(colour), lanes);
        }
        let before = totals.load(simd, block);
        totals.store(block, select(mask(simd, lanes), before + colour, before));
    }
}

fn add_at(totals: &mut Rgbs, spots: &[u32; BLOCK], colours: &Block3<f32>, lanes: Lanes) {
    for (totals, values) in totals.as_mut().into_array().into_iter().zip(colours) {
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
        let opacity = sheets.opacities(simd, block, rules.legacy);
        let normal = sheets.narrowed_normals(simd, spots.normals(), block);
        let direction = sheets.fetch_narrowed(simd, &spots.directions, block);
        let live = not_black(share) & sheets.lanes(block);

        let (mut glow, mut left) = (Wide3::broadcast(simd, Rgb::ZERO), live);
        while let Some((finish, lanes)) = responder.tracer.palette.next_finish(simd, sheets, block, &mut left) {
            let mut own = Wide3::broadcast(simd, finish.ambient * rules.ambient_light + finish.emission);
            if finish.fresnel != 0.0 {
                own = own.scaled(1.0 - reflectances(simd, responder, finish, block, normal.dot(direction), lanes));
            }
            glow = select(mask(simd, lanes), own, glow);
        }
        responder.deposit(simd, (glow * colour * share).scaled(opacity), block, live, &mut glows);

        let mut two_sided = 0;
        if tracer.has_two_sided_surfaces {
            for lane in each_lane(live) {
                let leaf = spots.hits.leaves[sheets.spot(block * BLOCK + lane)];
                two_sided |= Lanes::from(tracer.stage.attributes_of(leaf).double_illuminate) << lane;
            }
        }
        let (normals, directions) = (store3(normal), store3(direction));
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
        let mut left = prepared.live & bits(strength.simd_gt(0.0));
        if left == 0 {
            continue;
        }
        let to_light = sheets.fetch_narrowed(simd, &receivers.rays.directions, block);
        let (normal, direction) = (load3(simd, &prepared.normals), load3(simd, &prepared.directions));
        let (cosine, colour) = (normal.dot(to_light), sheets.colours.rgb.load(simd, block));
        let front = bits(cosine.simd_ge(HORIZON)) | prepared.two_sided;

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
            let amount = mask(simd, front).select(f32x16::splat(simd, on_front), f32x16::splat(simd, on_back));
            let opacity = f32x16::load_array_ref(simd, &prepared.opacity);
            let mut diffuse = opacity * amount * power(simd, cosine.abs(), finish.brilliance);
            if finish.fresnel != 0.0 {
                for cosine in [cosine, normal.dot(direction)] {
                    diffuse *= 1.0 - reflectances(simd, responder, finish, block, cosine, lanes);
                }
            }
            if finish.crand > 0.0 {
                diffuse -= f32x16::load_array(simd, grain(responder, lamp, block)) * finish.crand;
            }
            let mut answer = colour.scaled(or_zero(simd, amount.simd_gt(0.0), diffuse));
            if highlights && (finish.phong > 0.0 || finish.specular > 0.0) {
                let mut gleam = gleam(simd, finish, normal, direction, to_light, lanes & front);
                if finish.fresnel != 0.0 {
                    let to_halfway = ((1.0 - to_light.dot(direction)) * 0.5).max_precise(0.0).sqrt();
                    gleam *= reflectances(simd, responder, finish, block, to_halfway, lanes);
                }
                if finish.use_alpha {
                    gleam *= opacity;
                }
                answer = answer + Triple::splat(gleam);
                if finish.metallic != 0.0 && gleam.simd_gt(0.0).any_true() {
                    let tinted = gleam * metal_tints(simd, cosine) * finish.metallic;
                    answer = answer + (colour - Wide3::broadcast(simd, Rgb::ONE)).scaled(tinted);
                }
            }
            if finish.iridescence.amount > 0.0 {
                let cosines = (cosine.abs() + normal.dot(direction).abs()).to_array();
                answer = answer * load3(simd, &film_colours(responder, finish, block, &cosines, lanes));
            }
            (total, lit) = (select(mask(simd, lanes), answer, total), lit | lanes);
        }
        if lit != 0 {
            responder.deposit(simd, (total * sheets.shares.load(simd, block)).scaled(strength), block, lit, response);
        }
    }
}

/// The phong and specular highlights together, in some lanes.
#[inline(always)]
fn gleam<S: Simd>(
    simd: S,
    finish: &Finish,
    normal: Wide3<S>,
    direction: Wide3<S>,
    to_light: Wide3<S>,
    lanes: Lanes,
) -> f32x16<S> {
    let mut gleam = f32x16::splat(simd, 0.0);
    if finish.phong > 0.0 {
        let mirrored = direction - normal.scaled(direction.dot(normal) * 2.0);
        gleam += lobe(simd, mirrored.dot(to_light), finish.phong_size, lanes) * finish.phong;
    }
    if finish.specular > 0.0 {
        let halfway = to_light - direction;
        let cosine = normal.dot(halfway) / halfway.dot(halfway).sqrt();
        gleam += lobe(simd, cosine, finish.specular_exponent, lanes) * finish.specular;
    }
    gleam
}

/// The power of a positive cosine, taken as 0 where it must be less than one part in a million.
#[inline(always)]
fn lobe<S: Simd>(simd: S, cosine: f32x16<S>, exponent: f32, lanes: Lanes) -> f32x16<S> {
    let lanes = lanes & bits(cosine.simd_gt(0.0) & ((cosine - 1.0) * exponent).simd_gt(-14.0));
    if lanes == 0 {
        return f32x16::splat(simd, 0.0);
    }
    or_zero(simd, mask(simd, lanes), power(simd, cosine.max_precise(1e-20).min_precise(1.0), exponent))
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
    let (stage, cosines, mut shares) = (responder.tracer.stage, cosines.abs().to_array(), [0.0; BLOCK]);
    for lane in each_lane(lanes) {
        let leaf = responder.spots.hits.leaves[responder.sheets.spot(block * BLOCK + lane)];
        let region = stage.regions[stage.surfaces[leaf as usize].region as usize];
        shares[lane] = fresnel_share(cosines[lane], stage.interiors[region.interior as usize].ior.unwrap_or(1.0));
    }
    f32x16::load_array(simd, shares) * finish.fresnel
}

/// The random numbers of `crand`.
fn grain(responder: &Responder, lamp: &Lamp, block: usize) -> [f32; BLOCK] {
    std::array::from_fn(|lane| {
        let sheet = block * BLOCK + lane;
        let path = responder.spots.paths.get(responder.sheets.spot(sheet));
        path.map_or(0.0, |path| random::unit(path.seed, 0xc4a0_0000 + lamp.number))
    })
}

fn film_colours(
    responder: &Responder,
    finish: &Finish,
    block: usize,
    cosines: &[f32; BLOCK],
    lanes: Lanes,
) -> Block3<f32> {
    let wavelengths = responder.tracer.scene.settings.irid_wavelength;
    let [mut red, mut green, mut blue] = [[1.0; BLOCK]; 3];
    for lane in each_lane(lanes) {
        let noise = responder.sheets.film_noise.get(block * BLOCK + lane).copied().unwrap_or_default();
        (red[lane], green[lane], blue[lane]) =
            film_colour(&finish.iridescence, wavelengths, noise, cosines[lane]).into();
    }
    [red, green, blue]
}
