//! How light is divided at a surface: among its layers, into reflections, and through to what lies behind.
//!
//! Lane code turns each block of sheets into sheaves of rays, and those are then packed into the next batch.

mod bend;
mod layers;

pub(super) use layers::fresnel_share;

use super::Walk;
use super::batch::{Batch, ENDLESS, Link, Path};
use super::interiors::Nest;
use super::lanes::{Block3, lane_of};
use super::sheets::Sheets;
use super::spectrum::film_colour;
use super::spots::Spots;
use kinora_base::{BLOCK, DVec3, Rgb, Vec3s, random, vectorized};
use kinora_shape::{Lanes, RayKinds, each_lane};

/// Rays yet to be traced, and how each counts.
#[derive(Default)]
pub(super) struct Branches {
    pub batch: Batch,
    pub links: Vec<Link>,
}

/// Rays of one kind that leave a block of sheets.
struct Sheaf {
    block: usize,
    lanes: Lanes,
    kind: Kind,
    directions: Block3<f64>,
    factors: Block3<f32>,
    weights: [f32; BLOCK],
}

enum Kind {
    Mirrored { exponents: [f32; BLOCK] },
    Transmitted(Transmitted),
}

struct Transmitted {
    /// Those that are totally reflected.
    trapped: Lanes,
    /// Those that are not bent, which costs no level.
    straight: Lanes,
    beyond: [Nest; BLOCK],
    clearness: [f32; BLOCK],
    /// Of one band of white light that is split here.
    wavelength: Option<f32>,
}

impl Walk<'_> {
    /// Gives the lower sheets their shares, and returns the rays that go on.
    pub(super) fn branch(&mut self, spots: &Spots, sheets: &mut Sheets) -> Branches {
        let Some((mut sheaves, coats)) = vectorized!(simd => layers::divide(simd, self, spots, sheets)) else {
            return Branches::default();
        };
        vectorized!(simd => bend::send(simd, self, spots, sheets, &coats, &mut sheaves));
        self.pack(spots, sheets, &sheaves)
    }

    fn pack(&self, spots: &Spots, sheets: &Sheets, sheaves: &[Sheaf]) -> Branches {
        let most = sheaves.iter().map(|sheaf| sheaf.lanes.count_ones() as usize).sum();
        let (mut origins, mut directions) = (Vec3s::zeros(most), Vec3s::zeros(most));
        let (mut paths, mut links) = (Vec::<Path>::with_capacity(most), Vec::<Link>::with_capacity(most));
        // Layers and coats often send the same ray from a spot, and it is traced once.
        let mut latest = vec![usize::MAX; if sheets.is_simple() { 0 } else { spots.len() }];
        let (points, parents) = (spots.points.slices(), &spots.paths[..]);
        let (mut new_origins, mut new_directions) = (origins.slices_mut(), directions.slices_mut());
        for sheaf in sheaves {
            let owners = sheets.spots_of_block(sheaf.block);
            for lane in each_lane(sheaf.lanes) {
                let sheet = sheaf.block * BLOCK + lane;
                let spot = owners.map_or(sheet, |owners| owners[lane] as usize);
                let direction = DVec3::from(lane_of(&sheaf.directions, lane));
                let (path, mut link) = sheaf.child(lane, &parents[spot], spots.slots[spot]);
                if self.tracer.palette.has_films && sheaf.is_filmed(lane) {
                    link.factor *= self.film(spots, sheets, sheet, direction);
                }
                if let Some(latest) = latest.get_mut(spot) {
                    if let (Some(twin), Some(twin_link)) = (paths.get_mut(*latest), links.get_mut(*latest))
                        && new_directions.get(*latest) == direction
                        && (twin.wavelength, twin.level) == (path.wavelength, path.level)
                        && (twin_link.exponent, twin_link.is_mirrored) == (link.exponent, link.is_mirrored)
                    {
                        twin.weight = twin.weight.max(path.weight);
                        twin_link.factor += link.factor;
                        twin_link.clearness += link.clearness;
                        continue;
                    }
                    *latest = paths.len();
                }
                new_origins.set(paths.len(), points.get(spot));
                new_directions.set(paths.len(), direction);
                paths.push(path);
                links.push(link);
            }
        }
        for vectors in [&mut origins, &mut directions] {
            vectors.as_mut().map(|column| column.resize(paths.len(), 0.0));
        }
        Branches { batch: Batch::new(origins, directions, ENDLESS, paths), links }
    }

    /// The factor of a sheet's iridescence on light that it reflects.
    fn film(&self, spots: &Spots, sheets: &Sheets, sheet: usize, onward: DVec3) -> Rgb {
        let (film, spot) =
            (&self.tracer.palette.finishes[sheets.finishes[sheet] as usize].iridescence, sheets.spot(sheet));
        if film.amount <= 0.0 {
            return Rgb::ONE;
        }
        let normal = sheets.normals.as_ref().map_or_else(|| spots.normals().get(spot), |all| all.get(sheet));
        let cosines = (normal.dot(onward).abs() + normal.dot(spots.directions.get(spot)).abs()) as f32;
        let noise = sheets.film_noise.get(sheet).copied().unwrap_or_default();
        film_colour(film, self.tracer.scene.settings.irid_wavelength, noise, cosines)
    }
}

impl Sheaf {
    #[inline(always)]
    fn child(&self, lane: usize, parent: &Path, slot: u32) -> (Path, Link) {
        let (weight, factor) = (self.weights[lane], lane_of(&self.factors, lane).into());
        let reflected = RayKinds(parent.kinds.0 & !RayKinds::CAMERA.0 | RayKinds::REFLECTION.0);
        match &self.kind {
            Kind::Mirrored { exponents } => (
                Path {
                    weight,
                    seed: random::mix(parent.seed, 1),
                    level: parent.level + 1,
                    kinds: reflected,
                    ..*parent
                },
                Link { slot, factor, exponent: exponents[lane], clearness: 0.0, is_mirrored: true },
            ),
            Kind::Transmitted(Transmitted { trapped, straight, beyond, clearness, wavelength }) => {
                let (nest, kinds) =
                    if trapped >> lane & 1 != 0 { (parent.nest, reflected) } else { (beyond[lane], parent.kinds) };
                let (level, wavelength) =
                    (parent.level + (!straight >> lane & 1), wavelength.unwrap_or(parent.wavelength));
                let seed = random::mix(parent.seed, wavelength.to_bits());
                (
                    Path { weight, nest, seed, wavelength, level, kinds, ..*parent },
                    Link { slot, factor, exponent: 1.0, clearness: clearness[lane], is_mirrored: false },
                )
            }
        }
    }

    fn is_filmed(&self, lane: usize) -> bool {
        match &self.kind {
            Kind::Mirrored { .. } => true,
            Kind::Transmitted(sent) => sent.trapped >> lane & 1 != 0 && sent.wavelength.is_none(),
        }
    }
}
