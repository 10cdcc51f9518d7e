//! How light is divided at a surface: among its layers, into reflections, and through to what lies behind.

use super::Walk;
use super::batch::{Branch, Link, Path};
use super::sheets::{Sheets, transmission};
use super::spectrum::{bands, dispersion, film_colour, ior, metal_tint};
use super::spots::Spots;
use kinora_base::{DVec3, Rgb, grey, math, random};
use kinora_scene::Reflection;
use kinora_shape::RayKinds;
use smallvec::SmallVec;

/// More bands than this look no different.
const MOST_BANDS: u32 = 1000;

/// Rays yet to be traced, and how each counts.
#[derive(Default)]
pub(super) struct Branches {
    pub rays: Vec<Branch>,
    pub links: Vec<Link>,
}

/// Collects branches of one kind. Layers and coats often send the same ray from a spot, and it is traced once.
struct Collector {
    branches: Branches,
    /// For each spot, its latest branch; empty if no spot has two sheets.
    latest: Vec<u32>,
}

/// A ray at the surface that it hit.
struct Meeting {
    spot: usize,
    slot: u32,
    path: Path,
    point: DVec3,
    direction: DVec3,
    /// Without bumps.
    normal: DVec3,
    region: u32,
    length: f64,
}

struct Mirror {
    sheet: usize,
    factor: Rgb,
    weight: f32,
}

impl Walk<'_> {
    /// Gives the lower sheets their shares, and returns the rays that go on.
    pub(super) fn branch(&mut self, spots: &Spots, sheets: &mut Sheets) -> Branches {
        let latest = if sheets.is_simple() { Vec::new() } else { vec![u32::MAX; spots.len()] };
        let [mut reflected, mut transmitted] =
            [latest.clone(), latest].map(|latest| Collector { branches: Branches::default(), latest });
        let reflects = &self.tracer.palette.reflects;
        for top in sheets.coats() {
            let is_solid = sheets.colours.filter[top] == 0.0 && sheets.colours.transmit[top] == 0.0;
            if !is_solid || reflects[sheets.finishes[top] as usize] {
                self.branch_at_coat(spots, sheets, top, &mut reflected, &mut transmitted);
            }
        }
        // Like goes with like, for coherent packets.
        let (mut all, mut rest) = (reflected.branches, transmitted.branches);
        if all.rays.is_empty() {
            return rest;
        }
        all.rays.append(&mut rest.rays);
        all.links.append(&mut rest.links);
        all
    }

    fn branch_at_coat(
        &mut self,
        spots: &Spots,
        sheets: &mut Sheets,
        top: usize,
        reflected: &mut Collector,
        transmitted: &mut Collector,
    ) {
        let (tracer, rules, spot) = (self.tracer, self.rules, sheets.spot(top));
        let meeting = Meeting {
            spot,
            slot: spots.slots[spot],
            path: spots.paths[spot],
            point: spots.points.get(spot),
            direction: spots.directions.get(spot),
            normal: spots.normals().get(spot),
            region: tracer.stage.surfaces[spots.hits.leaves[spot] as usize].region,
            length: spots.hits.distances[spot],
        };
        let normal = |sheets: &Sheets, sheet| sheets.normals.as_ref().map_or(meeting.normal, |all| all.get(sheet));
        let coat_weight = sheets.shares.x[top];

        let mut mirrors: SmallVec<[Mirror; 4]> = SmallVec::new();
        let (mut passing, mut clearness, mut next) = (Rgb::ONE, 1.0, Some(top));
        while let Some(sheet) = next {
            sheets.shares.set(sheet, passing * coat_weight);
            let (colour, number) = (sheets.colours.get(sheet), sheets.finishes[sheet] as usize);
            passing *= transmission(colour);
            if tracer.palette.reflects[number] {
                let finish = tracer.palette.finishes[number];
                let cosine = -normal(sheets, sheet).dot(meeting.direction) as f32;
                let ratio = || self.nests.fresnel_ratio(meeting.path.nest, meeting.region);
                let (factor, most) = reflectivity(&finish.reflection, colour.rgb, cosine, ratio);
                mirrors.push(Mirror { sheet, factor, weight: meeting.path.weight * clearness * most });
                if finish.conserve_energy {
                    passing *= (1.0 - factor).min(Rgb::ONE);
                }
            }
            clearness = grey(passing).abs().min(1.0);
            next = sheets.below(sheet).filter(|_| clearness > rules.adc_bailout);
        }
        if meeting.path.level >= rules.max_level || coat_weight == 0.0 {
            return;
        }

        let top_normal = normal(sheets, top);
        let film = |sheet: usize, normal: DVec3, onward: DVec3| {
            let film = &tracer.palette.finishes[sheets.finishes[sheet] as usize].iridescence;
            if film.amount <= 0.0 {
                return Rgb::ONE;
            }
            let cosines = (normal.dot(onward).abs() + normal.dot(meeting.direction).abs()) as f32;
            let noise = sheets.film_noise.get(sheet).copied().unwrap_or_default();
            film_colour(film, tracer.scene.settings.irid_wavelength, noise, cosines)
        };
        let is_trapped = rules.transmission
            && clearness > rules.adc_bailout
            && self.transmit(
                &meeting,
                top_normal,
                passing,
                coat_weight,
                |onward| film(top, top_normal, onward),
                transmitted,
            );
        for (rank, mirror) in mirrors.iter().enumerate() {
            let normal = normal(sheets, mirror.sheet);
            if !rules.reflection || mirror.weight < rules.adc_bailout || (is_trapped && normal == top_normal) {
                continue;
            }
            let finish = tracer.palette.finishes[sheets.finishes[mirror.sheet] as usize];
            let branch = meeting.reflected(normal, mirror.weight, rank as u32 + 1);
            let factor = mirror.factor * coat_weight * film(mirror.sheet, normal, branch.direction);
            let exponent = 1.0 / finish.reflection.exponent;
            reflected.add(
                spot,
                branch,
                Link { slot: meeting.slot, factor, exponent, clearness: 0.0, is_mirrored: true },
            );
        }
    }

    /// Sends on what passes all layers. Returns whether it is totally reflected instead, which `film` colours.
    fn transmit(
        &mut self,
        meeting: &Meeting,
        normal: DVec3,
        passing: Rgb,
        share: f32,
        film: impl Fn(DVec3) -> Rgb,
        into: &mut Collector,
    ) -> bool {
        let boundary = self.nests.boundary(meeting.path.nest, meeting.region);
        let [before, behind] = boundary.sides;
        let kept = boundary.fade(meeting.length) * (boundary.own.refraction * share);
        let weight = meeting.path.weight * passing.abs().max_element();
        let mut send = |branch: Branch, factor: Rgb, clearness: f32| {
            if weight >= self.rules.adc_bailout {
                into.add(
                    meeting.spot,
                    branch,
                    Link { slot: meeting.slot, factor, exponent: 1.0, clearness, is_mirrored: false },
                );
            }
        };
        let onward = |direction: DVec3, level: u16, wavelength: f32| {
            let seed = random::mix(meeting.path.seed, wavelength.to_bits());
            let path = Path { weight, nest: boundary.beyond, seed, wavelength, level, ..meeting.path };
            Branch { origin: meeting.point, direction, path }
        };
        let bent = |wavelength: f32| {
            let direction = refracted(meeting.direction, normal, ior(before, wavelength) / ior(behind, wavelength))?;
            Some(onward(direction, meeting.path.level + 1, wavelength))
        };

        let disperses = dispersion(before) != dispersion(behind);
        let samples = if dispersion(behind) == 1.0 { before.dispersion_samples } else { behind.dispersion_samples };
        if disperses && samples > 1 && meeting.path.wavelength == 0.0 {
            for (wavelength, colour) in bands(samples.min(MOST_BANDS)) {
                let mut branch = bent(wavelength).unwrap_or_else(|| meeting.reflected(normal, weight, 0));
                branch.path.wavelength = wavelength;
                send(branch, passing * kept * colour, 0.0);
            }
            return false;
        }
        let Path { level, wavelength, .. } = meeting.path;
        let is_straight = !disperses && before.ior.unwrap_or(1.0) == behind.ior.unwrap_or(1.0);
        let branch = if is_straight { Some(onward(meeting.direction, level, wavelength)) } else { bent(wavelength) };
        match branch {
            Some(branch) => send(branch, passing * kept, grey(kept) * grey(passing).abs().min(1.0)),
            None => {
                let mirrored = meeting.reflected(normal, weight, 0);
                send(mirrored, kept * film(mirrored.direction), 0.0);
            }
        }
        branch.is_none()
    }
}

impl Meeting {
    #[inline]
    fn reflected(&self, normal: DVec3, weight: f32, salt: u32) -> Branch {
        let mut direction = self.direction.reflect(normal);
        // Bumps must not send it under the surface.
        if direction.dot(self.normal) < 0.0 {
            direction = if direction.dot(normal) < 0.0 { self.direction } else { direction }.reflect(self.normal);
        }
        let kinds = RayKinds(self.path.kinds.0 & !RayKinds::CAMERA.0 | RayKinds::REFLECTION.0);
        let seed = random::mix(self.path.seed, salt);
        Branch {
            origin: self.point,
            direction,
            path: Path { weight, seed, level: self.path.level + 1, kinds, ..self.path },
        }
    }
}

impl Collector {
    #[inline]
    fn add(&mut self, spot: usize, branch: Branch, link: Link) {
        let Branches { rays, links } = &mut self.branches;
        if let Some(latest) = self.latest.get_mut(spot) {
            if let (Some(twin), Some(twin_link)) = (rays.get_mut(*latest as usize), links.get_mut(*latest as usize))
                && twin.direction == branch.direction
                && twin.path.wavelength == branch.path.wavelength
                && twin_link.exponent == link.exponent
            {
                twin.path.weight = twin.path.weight.max(branch.path.weight);
                twin_link.factor += link.factor;
                twin_link.clearness += link.clearness;
                return;
            }
            *latest = rays.len() as u32;
        }
        rays.push(branch);
        links.push(link);
    }
}

/// The share that is reflected, and the figure that the reflected ray's weight is multiplied by.
#[inline]
fn reflectivity(reflection: &Reflection, colour: Rgb, cosine: f32, ior_ratio: impl Fn() -> f32) -> (Rgb, f32) {
    let &Reflection { min, max, fresnel, falloff, metallic, .. } = reflection;
    let slant = match falloff {
        _ if min == max => 0.0,
        _ if fresnel => fresnel_share(cosine, ior_ratio()),
        1.0 => 1.0 - cosine,
        _ => math::powf((1.0 - cosine).max(0.0), falloff),
    };
    let share = min + (max - min) * slant;
    let most = if fresnel { share } else { min.max(max) }.max_element();
    if metallic == 0.0 { (share, most) } else { (share * (1.0 + metallic * metal_tint(cosine) * (colour - 1.0)), most) }
}

pub(super) fn fresnel_share(cosine: f32, ior_ratio: f32) -> f32 {
    let square = ior_ratio * ior_ratio + cosine * cosine - 1.0;
    if square <= 0.0 {
        return 1.0;
    }
    let (sum, difference) = (square.sqrt() + cosine, square.sqrt() - cosine);
    let (across, along) = (difference / sum, (cosine * sum - 1.0) / (cosine * difference + 1.0));
    (0.5 * across * across * (1.0 + along * along)).min(1.0)
}

/// `None` for total internal reflection.
#[inline]
fn refracted(direction: DVec3, normal: DVec3, ior_ratio: f64) -> Option<DVec3> {
    let cosine = -direction.dot(normal);
    let (normal, cosine) = if cosine < 0.0 { (-normal, -cosine) } else { (normal, cosine) };
    let square = 1.0 - ior_ratio * ior_ratio * (1.0 - cosine * cosine);
    (square >= 0.0).then(|| direction * ior_ratio + normal * (ior_ratio * cosine - square.sqrt()))
}
