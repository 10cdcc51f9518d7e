//! Height fields: a grid of samples over the unit square, with two triangles to a cell.

mod pyramid;

use crate::bvh::{PADDING, Traversal};
use crate::mesh::ClosestFacets;
use crate::prelude::*;
use fearless_simd::i64x8;
use kinora_base::Shared;
use kinora_kernel::shape::height_field::{height, smooth_normal};
use kinora_kernel::shape::triangle::Facet;
use pyramid::Pyramid;
use rayon::prelude::*;

const HEIGHT_UNIT: f64 = 1.0 / 65536.0;

/// A normal's x, y and z as signed numbers of sixteen bits, from the highest bits down.
type PackedNormal = i64;

#[derive(Debug, Content)]
struct HeightField {
    grid: Shared<Grid>,
    /// The matrix that takes normals from the grid's space to the world, where smooth ones are blended.
    normal_to_world: DMat3,
}

/// A field's samples. In the grid's space, x and z count cells and y counts [`HEIGHT_UNIT`]s.
#[derive(Debug, Content)]
struct Grid {
    width: usize,
    /// The heights, row by row from z = 0.
    samples: Vec<u16>,
    smooth: bool,
    water_level: f64,
    #[content(skip)]
    step: DVec3,
    /// The normal at each sample, if the field is smooth.
    #[content(skip)]
    normals: Vec<PackedNormal>,
    #[content(skip)]
    pyramid: Pyramid,
    #[content(skip)]
    bounds: Aabb,
}

impl Primitive {
    /// Makes a height field. `samples` holds `height` rows of `width`, as an image does: the first row lies at z = 1.
    pub fn height_field(
        width: usize,
        height: usize,
        mut samples: Vec<u16>,
        smooth: bool,
        water_level: f64,
    ) -> Result<Self, ShapeError> {
        if width < 2 || height < 2 {
            return Err(ShapeError::SmallHeightField(width, height));
        }
        assert_eq!(samples.len(), width * height, "a height field needs a sample for each pixel");
        samples.reverse();
        samples.chunks_exact_mut(width).for_each(<[u16]>::reverse);
        let grid = Grid::new(width, samples, smooth, water_level);
        Ok(Self::shape(HeightField { normal_to_world: DMat3::from_diagonal(grid.step.recip()), grid: grid.into() }))
    }
}

/// Returns the sum of the unit normals of the triangles that a sample makes with its four neighbours.
fn sample_normal(samples: &[u16], width: usize, place: usize) -> PackedNormal {
    let rise = |neighbour: usize| f64::from(samples[neighbour]) - f64::from(samples[place]);
    let column = place % width;
    let along_x = [(column > 0).then(|| -rise(place - 1)), (column + 1 < width).then(|| rise(place + 1))];
    let along_z =
        [(place >= width).then(|| -rise(place - width)), (place + width < samples.len()).then(|| rise(place + width))];
    let mut sum = DVec3::ZERO;
    for x_slope in along_x.into_iter().flatten() {
        for z_slope in along_z.into_iter().flatten() {
            sum += DVec3::new(-x_slope, 1.0, -z_slope).normalize();
        }
    }
    let [x, y, z] =
        (sum.normalize() * f64::from(i16::MAX)).to_array().map(|component| i64::from(component as i16 as u16));
    x << 48 | y << 32 | z << 16
}

impl Grid {
    fn new(width: usize, samples: Vec<u16>, smooth: bool, water_level: f64) -> Self {
        let cells = [width - 1, samples.len() / width - 1];
        let pyramid = Pyramid::new(cells, |column, row| {
            let [a, b, c, d] = [0, 1, width, width + 1].map(|offset| samples[row * width + column + offset]);
            let (low, high) = (a.min(b).min(c).min(d), a.max(b).max(c).max(d));
            (f64::from(high) * HEIGHT_UNIT >= water_level).then_some((low, high))
        });
        let places = (0..if smooth { samples.len() } else { 0 }).into_par_iter().with_min_len(1 << 14);
        let normals = places.map(|place| sample_normal(&samples, width, place)).collect();
        let (low, high) =
            samples.iter().fold((u16::MAX, 0), |(low, high), &sample| (low.min(sample), high.max(sample)));
        let margin = 0.001 * HEIGHT_UNIT;
        let bounds = Aabb::new(
            DVec3::new(0.0, (f64::from(low) * HEIGHT_UNIT).max(water_level) - margin, 0.0),
            DVec3::new(1.0, f64::from(high) * HEIGHT_UNIT + margin, 1.0),
        );
        let step = DVec3::new(1.0 / cells[0] as f64, HEIGHT_UNIT, 1.0 / cells[1] as f64);
        Self { width, samples, smooth, water_level, step, normals, pyramid, bounds }
    }

    /// Returns a cell's triangles. The first has its right angle at the cell's least corner, and the second at its
    /// greatest.
    #[inline(always)]
    fn facets(&self, column: usize, row: usize) -> [Facet; 2] {
        let corner = |column: usize, row: usize| {
            let sample = self.samples[row * self.width + column];
            DVec3::new(f64::from(column as u32), sample.into(), f64::from(row as u32)) * self.step
        };
        let (along_x, along_z) = (corner(column + 1, row), corner(column, row + 1));
        [
            Facet::new([corner(column, row), along_x, along_z]),
            Facet::new([corner(column + 1, row + 1), along_z, along_x]),
        ]
    }

    /// Finds hits, whose `part` is twice the place of the cell's first sample, plus the number of the facet.
    #[simd]
    fn search<S: Simd>(&self, simd: S, rays: &RayPacket, mode: TraceMode, hits: &mut HitPacket) -> Lanes {
        let Aabb { min, max } = self.bounds.grown(PADDING.into());
        let frame = (DVec3::ZERO, [min.as_vec3().into(), max.as_vec3().into()]);
        let Some(mut traversal) = Traversal::new(simd, rays, rays.active, frame, true) else { return 0 };
        let mut closest = ClosestFacets::new(rays, mode);
        let floor = (self.water_level > 0.0).then_some(self.water_level);
        traversal.run(
            self.pyramid.top(),
            mode,
            #[inline(always)]
            |(column, row), lanes| {
                let mut any_hit = false;
                for (part, facet) in (2 * (row * self.width + column) as u32..).zip(&self.facets(column, row)) {
                    any_hit |= closest.test(simd, facet, part, floor, lanes);
                }
                if any_hit { Some(closest.rounded_t_max(simd)) } else { None }
            },
        );
        closest.finish(simd, hits)
    }

    fn contains(&self, point: DVec3) -> bool {
        if !((0.0..1.0).contains(&point.x) && (0.0..1.0).contains(&point.z) && point.y < self.bounds.max.y) {
            return false;
        }
        let DVec3 { x, y, z } = point / self.step;
        let (column, row) = ((x as usize).min(self.width - 2), (z as usize).min(self.samples.len() / self.width - 2));
        let corners = [0, 1, self.width, self.width + 1].map(|offset| {
            f64::from(self.samples[row * self.width + column + offset]).max(self.water_level / HEIGHT_UNIT)
        });
        y < height(corners, x - column as f64, z - row as f64)
    }
}

impl HeightField {
    /// Blends the normals at the four corners of each hit's cell.
    #[simd]
    fn smooth_normals<S: Simd>(&self, simd: S, hits: &HitPacket, active: Lanes) -> Points {
        let grid = &*self.grid;
        let (mut corners, mut across, mut along) = ([[0; PACKET]; 4], [0.0; PACKET], [0.0; PACKET]);
        for lane in each_lane(active) {
            let (place, facet) = (hits.part[lane] as usize / 2, f64::from(hits.part[lane] % 2));
            across[lane] = (facet - f64::from(hits.coords[0][lane])).abs();
            along[lane] = (facet - f64::from(hits.coords[1][lane])).abs();
            for (corner, offset) in corners.iter_mut().zip([0, 1, grid.width, grid.width + 1]) {
                corner[lane] = grid.normals[place + offset];
            }
        }
        let mut normals = Points::default();
        for half in halves(simd, active) {
            let (x, z) = (half.load(&across), half.load(&along));
            let mut unpacked = [Triple::splat(x); 4];
            for (normal, corner) in unpacked.iter_mut().zip(&corners) {
                let bits = i64x8::load_array_ref(simd, &corner.as_chunks().0[half.index]);
                *normal =
                    Triple::new((bits >> 48).to_float(), (bits << 16 >> 48).to_float(), (bits << 32 >> 48).to_float());
            }
            let sum = smooth_normal(unpacked, &self.normal_to_world, x, z);
            half.store_vectors(&mut normals, sum * kinora_kernel::vector::splat(x, grid.step.recip()));
        }
        normals
    }
}

impl Shape for HeightField {
    fn name(&self) -> &'static str {
        "height_field"
    }

    fn bounds(&self) -> Aabb {
        self.grid.bounds
    }

    fn bounds_hold_inside(&self) -> bool {
        false
    }

    fn refitted(&self, to_world: &DAffine3) -> Option<Box<dyn Shape>> {
        self.grid.smooth.then(|| {
            let normal_to_world = to_world.matrix3.inverse().transpose() * self.normal_to_world;
            Box::new(Self { grid: self.grid.clone(), normal_to_world }) as Box<dyn Shape>
        })
    }

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        vectorized!(simd => self.grid.search(simd, rays, TraceMode::ClosestHit, hits))
    }

    fn intersect_any(&self, rays: &RayPacket, _: NoiseSettings, scratch: &mut HitPacket) -> Lanes {
        vectorized!(simd => self.grid.search(simd, rays, TraceMode::AnyHit, scratch))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        lanes_where(active, |lane| self.grid.contains(points.lane(lane)))
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        if self.grid.smooth {
            return vectorized!(simd => self.smooth_normals(simd, hits, active));
        }
        map_hits(points, hits, active, |_, hit| {
            let (place, facet) = (hit.part as usize / 2, hit.part as usize % 2);
            self.grid.facets(place % self.grid.width, place / self.grid.width)[facet].normal
        })
    }
}
