//! How light is divided at a surface: among its layers, into reflections, and through to what lies behind.
//!
//! Lane code turns each block of sheets into sheaves of rays, and those are then packed into the next batch.

mod bend;
mod layers;

use super::Walk;
use super::batch::{Batch, ENDLESS, Link, Path};
use super::interiors::Nest;
use super::sheets::Sheets;
use super::spots::Spots;
use kinora_base::lanes::{Block3, Lanes, each_lane};
use kinora_base::{BLOCK, DVec3, Rgb, Vec3s, random, vectorized};
use kinora_kernel::shade::spectrum;
use kinora_shape::RayKinds;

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
        if self.tracer.palette.has_films {
            sheaves.iter_mut().for_each(|sheaf| self.colour_by_films(spots, sheets, sheaf));
        }
        if !sheets.is_simple() {
            merge_twins(spots, sheets, &mut sheaves);
        }
        pack(spots, sheets, &sheaves)
    }

    /// Iridescence colours what is reflected.
    fn colour_by_films(&self, spots: &Spots, sheets: &Sheets, sheaf: &mut Sheaf) {
        let reflected = match &sheaf.kind {
            Kind::Mirrored { .. } => sheaf.lanes,
            Kind::Transmitted(Transmitted { trapped, wavelength: None, .. }) => sheaf.lanes & trapped,
            Kind::Transmitted(_) => 0,
        };
        let wavelengths = self.tracer.scene.settings.irid_wavelength;
        for lane in each_lane(reflected) {
            let sheet = sheaf.block * BLOCK + lane;
            let (film, spot) = (&self.tracer.palette.finish_of(sheets, sheet).iridescence, sheets.spot(sheet));
            if film.amount > 0.0 {
                let normal = sheets.normals.as_ref().map_or_else(|| spots.normals().get(spot), |all| all.get(sheet));
                let ways = [spots.directions.get(spot), sheaf.directions.lane(lane)];
                let cosines = ways.iter().map(|&way| normal.dot(way).abs() as f32).sum();
                let noise = sheets.film_noise.get(sheet).copied().unwrap_or_default();
                let thickness = spectrum::film_thickness(film.thickness, film.turbulence, noise);
                let colour = spectrum::thin_film(film.amount, thickness, cosines, wavelengths);
                sheaf.factors.set_lane(lane, sheaf.factors.lane::<Rgb>(lane) * Rgb::from(colour.into_array()));
            }
        }
    }
}

/// Layers and coats often send the same ray from a spot. This leaves the first of them to count for all.
fn merge_twins(spots: &Spots, sheets: &Sheets, sheaves: &mut [Sheaf]) {
    let mut latest = vec![(usize::MAX, 0); spots.len()];
    for number in 0..sheaves.len() {
        let (earlier, [sheaf, ..]) = sheaves.split_at_mut(number) else { break };
        for lane in each_lane(sheaf.lanes) {
            let latest = &mut latest[sheets.spot(sheaf.block * BLOCK + lane)];
            if earlier.get_mut(latest.0).is_some_and(|first| first.absorb(latest.1, sheaf, lane)) {
                sheaf.lanes &= !(1 << lane);
            } else {
                *latest = (number, lane);
            }
        }
    }
}

fn pack(spots: &Spots, sheets: &Sheets, sheaves: &[Sheaf]) -> Branches {
    let count = sheaves.iter().map(|sheaf| sheaf.lanes.count_ones() as usize).sum();
    let (mut origins, mut directions) = (Vec3s::zeros(count), Vec3s::zeros(count));
    let (mut paths, mut links) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for sheaf in sheaves {
        let (mut lanes, mut count) = ([0; BLOCK], 0);
        each_lane(sheaf.lanes).for_each(|lane| (lanes[count % BLOCK], count) = (lane as u8, count + 1));
        let lanes = &lanes[..count];
        place(&sheets.fetch_vectors(&spots.points, sheaf.block), lanes, &mut origins, paths.len());
        place(&sheaf.directions, lanes, &mut directions, paths.len());
        sheaf.add_children(lanes, spots, sheets.spots_of_block(sheaf.block), &mut paths, &mut links);
    }
    Branches { batch: Batch::new(origins, directions, ENDLESS, paths), links }
}

/// Copies some lanes of a block into `vectors`, from the slot `first` on.
#[inline(always)]
fn place(block: &Block3<f64>, lanes: &[u8], vectors: &mut Vec3s, first: usize) {
    for (values, column) in block.as_ref().into_array().into_iter().zip(vectors.as_mut().into_array()) {
        let slots = &mut column[first..first + lanes.len()];
        match <&mut [f64; BLOCK]>::try_from(&mut *slots) {
            Ok(whole) => *whole = *values,
            Err(_) => slots.iter_mut().zip(lanes).for_each(|(slot, &lane)| *slot = values[usize::from(lane) % BLOCK]),
        }
    }
}

impl Sheaf {
    /// Adds a lane of another sheaf from the same spot to one of its own, if they are the same ray.
    #[inline]
    fn absorb(&mut self, lane: usize, other: &Self, other_lane: usize) -> bool {
        if self.directions.lane::<DVec3>(lane) != other.directions.lane(other_lane) {
            return false;
        }
        match (&mut self.kind, &other.kind) {
            (Kind::Mirrored { exponents }, Kind::Mirrored { exponents: others })
                if exponents[lane] == others[other_lane] => {}
            (Kind::Transmitted(own), Kind::Transmitted(others)) if own.wavelength == others.wavelength => {
                own.clearness[lane] += others.clearness[other_lane];
            }
            _ => return false,
        }
        self.weights[lane] = self.weights[lane].max(other.weights[other_lane]);
        self.factors.set_lane(lane, self.factors.lane::<Rgb>(lane) + other.factors.lane::<Rgb>(other_lane));
        true
    }

    fn add_children(
        &self,
        lanes: &[u8],
        spots: &Spots,
        owners: Option<&[u32; BLOCK]>,
        paths: &mut Vec<Path>,
        links: &mut Vec<Link>,
    ) {
        let own_numbers = std::array::from_fn(|lane| (self.block * BLOCK + lane) as u32);
        let (owners, all_paths, slots) = (owners.unwrap_or(&own_numbers), &spots.paths[..], &spots.slots[..]);
        let lanes = lanes.iter().map(|&lane| usize::from(lane) % BLOCK);
        let parents = lanes.clone().map(|lane| (lane, &all_paths[owners[lane] as usize]));
        let reflected = |parent: &Path| RayKinds(parent.kinds.0 & !RayKinds::CAMERA.0 | RayKinds::REFLECTION.0);
        let (exponents, clearness, is_mirrored) = match &self.kind {
            Kind::Mirrored { exponents } => {
                paths.extend(parents.map(|(lane, parent)| {
                    let (seed, level) = (random::mix(parent.seed, 1), parent.level + 1);
                    Path { weight: self.weights[lane], seed, level, kinds: reflected(parent), ..*parent }
                }));
                (exponents, &[0.0; BLOCK], true)
            }
            Kind::Transmitted(Transmitted { trapped, straight, beyond, clearness, wavelength }) => {
                paths.extend(parents.map(|(lane, parent)| {
                    let (nest, kinds) = if trapped >> lane & 1 != 0 {
                        (parent.nest, reflected(parent))
                    } else {
                        (beyond[lane], parent.kinds)
                    };
                    let (level, wavelength) =
                        (parent.level + (!straight >> lane & 1), wavelength.unwrap_or(parent.wavelength));
                    let seed = random::mix(parent.seed, wavelength.to_bits());
                    Path { weight: self.weights[lane], nest, seed, wavelength, level, kinds, ..*parent }
                }));
                (&[1.0; BLOCK], clearness, false)
            }
        };
        links.extend(lanes.map(|lane| Link {
            slot: slots[owners[lane] as usize],
            factor: self.factors.lane(lane),
            exponent: exponents[lane],
            clearness: clearness[lane],
            is_mirrored,
        }));
    }
}
