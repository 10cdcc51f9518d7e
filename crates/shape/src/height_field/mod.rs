//! Height fields: a grid of samples over the unit square, with two triangles to a cell.

mod pyramid;

use crate::basic::Facet;
use crate::bvh::{PADDING, Walk};
use crate::lanes::{Points, Vectors, broadcast, halves, point_of, set_point};
use crate::mesh::FacetSearch;
use crate::{Crossings, Form, Goal, Lanes, PACKET, Packet, Primitive, ShapeError, each_lane};
use fearless_simd::{i64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DAffine3, DMat3, DVec3, Shared, Triple, vectorized};
use kinora_field::NoiseSettings;
use pyramid::Pyramid;
use rayon::prelude::*;

const HEIGHT_UNIT: f64 = 1.0 / 65536.0;

/// x, y and z as signed numbers of sixteen bits, from the highest bits down.
type PackedNormal = i64;

#[derive(Debug, Content)]
struct HeightField {
    grid: Shared<Grid>,
    /// Takes normals from the grid's space to the world, where smooth ones are blended.
    normal_to_world: DMat3,
}

/// In its own space, x and z count cells and y counts [`HEIGHT_UNIT`]s.
#[derive(Debug, Content)]
struct Grid {
    width: usize,
    /// Row by row, from z = 0.
    samples: Vec<u16>,
    smooth: bool,
    water_level: f64,
    #[content(skip)]
    step: DVec3,
    /// One for each sample, if the field is smooth.
    #[content(skip)]
    normals: Vec<PackedNormal>,
    #[content(skip)]
    pyramid: Pyramid,
    #[content(skip)]
    bounds: Aabb,
}

impl Primitive {
    /// `samples` holds `height` rows of `width`, as an image does: the first row lies at z = 1.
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
        Ok(Self::form(HeightField { normal_to_world: DMat3::from_diagonal(grid.step.recip()), grid: grid.into() }))
    }
}

/// The sum of the unit normals of the triangles that a sample makes with its four neighbours.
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

    /// The first has its right angle at the cell's least corner, and the second at its greatest.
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

    /// A crossing's `part` is twice the place of the cell's first sample, plus the number of the facet.
    #[simd]
    fn search<S: Simd>(&self, simd: S, rays: &Packet, goal: Goal, found: &mut Crossings) -> Lanes {
        let Aabb { min, max } = self.bounds.grown(PADDING.into());
        let frame = (DVec3::ZERO, [min.as_vec3().into(), max.as_vec3().into()]);
        let Some(mut walk) = Walk::new(simd, rays, rays.active, frame, true) else { return 0 };
        let mut search = FacetSearch::new(rays, goal);
        let floor = (self.water_level > 0.0).then_some(self.water_level);
        walk.run(
            self.pyramid.top(),
            goal,
            #[inline(always)]
            |(column, row), lanes| {
                let mut crossed = false;
                for (part, facet) in (2 * (row * self.width + column) as u32..).zip(&self.facets(column, row)) {
                    crossed |= search.test(simd, facet, part, floor, lanes);
                }
                if crossed { Some(search.reach(simd)) } else { None }
            },
        );
        search.finish(simd, found)
    }

    fn holds(&self, point: DVec3) -> bool {
        if !((0.0..1.0).contains(&point.x) && (0.0..1.0).contains(&point.z) && point.y < self.bounds.max.y) {
            return false;
        }
        let DVec3 { x, y, z } = point / self.step;
        let (column, row) = ((x as usize).min(self.width - 2), (z as usize).min(self.samples.len() / self.width - 2));
        let (across, along) = (x - column as f64, z - row as f64);
        let [least, along_x, along_z, greatest] = [0, 1, self.width, self.width + 1].map(|offset| {
            f64::from(self.samples[row * self.width + column + offset]).max(self.water_level / HEIGHT_UNIT)
        });
        y < if across + along < 1.0 {
            least + (along_x - least) * across + (along_z - least) * along
        } else {
            greatest + (along_z - greatest) * (1.0 - across) + (along_x - greatest) * (1.0 - along)
        }
    }
}

impl HeightField {
    /// Blends the normals at the four corners of each crossing's cell.
    #[simd]
    fn smooth_normals<S: Simd>(&self, simd: S, crossings: &Crossings, active: Lanes) -> Points {
        let grid = &*self.grid;
        let (mut corners, mut across, mut along) = ([[0; PACKET]; 4], [0.0; PACKET], [0.0; PACKET]);
        for lane in each_lane(active) {
            let (place, facet) = (crossings.part[lane] as usize / 2, f64::from(crossings.part[lane] % 2));
            across[lane] = (facet - f64::from(crossings.coords[0][lane])).abs();
            along[lane] = (facet - f64::from(crossings.coords[1][lane])).abs();
            for (corner, offset) in corners.iter_mut().zip([0, 1, grid.width, grid.width + 1]) {
                corner[lane] = grid.normals[place + offset];
            }
        }
        let mut normals = Points::default();
        for half in halves(simd, active) {
            let (x, z) = (half.load(&across), half.load(&along));
            let mut sum = broadcast(simd, DVec3::ZERO);
            for (corner, weight) in corners.iter().zip([(1.0 - x) * (1.0 - z), x * (1.0 - z), (1.0 - x) * z, x * z]) {
                let packed = i64x8::load_array_ref(simd, &corner.as_chunks().0[half.index]);
                let normal: Vectors<S> = Triple::new(
                    (packed >> 48).to_float(),
                    (packed << 16 >> 48).to_float(),
                    (packed << 32 >> 48).to_float(),
                );
                let in_world = normal.times_matrix(&self.normal_to_world);
                sum = sum + normal.scaled(weight / in_world.dot(in_world).sqrt());
            }
            half.store_vectors(&mut normals, sum * broadcast(simd, grid.step.recip()));
        }
        normals
    }
}

impl Form for HeightField {
    fn name(&self) -> &'static str {
        "height_field"
    }

    fn bounds(&self) -> Aabb {
        self.grid.bounds
    }

    fn bounds_hold_inside(&self) -> bool {
        false
    }

    fn refitted(&self, to_world: &DAffine3) -> Option<Box<dyn Form>> {
        self.grid.smooth.then(|| {
            let normal_to_world = to_world.matrix3.inverse().transpose() * self.normal_to_world;
            Box::new(Self { grid: self.grid.clone(), normal_to_world }) as Box<dyn Form>
        })
    }

    fn first_crossings(&self, rays: &Packet, _: NoiseSettings, found: &mut Crossings) -> Lanes {
        vectorized!(simd => self.grid.search(simd, rays, Goal::Nearest, found))
    }

    fn any_crossings(&self, rays: &Packet, _: NoiseSettings, scratch: &mut Crossings) -> Lanes {
        vectorized!(simd => self.grid.search(simd, rays, Goal::Any, scratch))
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        each_lane(active).filter(|&lane| self.grid.holds(point_of(points, lane))).map(|lane| 1 << lane).sum()
    }

    fn normals(&self, _: &Points, crossings: &Crossings, active: Lanes, _: NoiseSettings) -> Points {
        if self.grid.smooth {
            return vectorized!(simd => self.smooth_normals(simd, crossings, active));
        }
        let mut normals = Points::default();
        for lane in each_lane(active) {
            let (place, facet) = (crossings.part[lane] as usize / 2, crossings.part[lane] as usize % 2);
            set_point(
                &mut normals,
                lane,
                self.grid.facets(place % self.grid.width, place / self.grid.width)[facet].normal,
            );
        }
        normals
    }
}
