//! Height fields: a grid of samples over the unit square, with two triangles to a cell.

mod pyramid;

use crate::bvh::{PADDING, Traversal};
use crate::mesh::ClosestFacets;
use crate::prelude::*;
use kinora_base::Shared;
use kinora_kernel::shape::height_field::{height, sample_normal, smooth_normal};
use kinora_kernel::shape::triangle::Facet;
use pyramid::{Pyramid, Square};
use rayon::prelude::*;

/// The height of one step of a 16-bit sample. POV-Ray divides by 65,536, so the top is just under 1.
const HEIGHT_UNIT: f64 = 1.0 / 65536.0;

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
        let (far, near) = samples.split_at_mut(height / 2 * width);
        far.par_chunks_mut(width).zip(near.par_rchunks_mut(width)).for_each(|(far, near)| far.swap_with_slice(near));
        let grid = Grid::new(width, samples, smooth, water_level);
        Ok(Self::shape(HeightField { normal_to_world: DMat3::from_diagonal(grid.step.recip()), grid: grid.into() }))
    }
}

impl Grid {
    fn new(width: usize, samples: Vec<u16>, smooth: bool, water_level: f64) -> Self {
        let cells = [width - 1, samples.len() / width - 1];
        let pyramid = Pyramid::new(&samples, width, water_level);
        let rows = samples.par_chunks(width).map(|row| pyramid::range_of(row, row));
        let (low, high) = rows.reduce(|| (u16::MAX, 0), |a, b| (a.0.min(b.0), a.1.max(b.1)));
        let margin = 0.001 * HEIGHT_UNIT;
        let bounds = Aabb::new(
            DVec3::new(0.0, (f64::from(low) * HEIGHT_UNIT).max(water_level) - margin, 0.0),
            DVec3::new(1.0, f64::from(high) * HEIGHT_UNIT + margin, 1.0),
        );
        let step = DVec3::new(1.0 / cells[0] as f64, HEIGHT_UNIT, 1.0 / cells[1] as f64);
        Self { width, samples, smooth, water_level, step, pyramid, bounds }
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

    /// Returns the four by four samples around the cell that starts at a place, row by row, with NaN beyond the edges.
    #[inline(always)]
    fn around_cell(&self, place: usize) -> [[f64; 4]; 4] {
        let (column, mut around) = (place % self.width, [[f64::NAN; 4]; 4]);
        let skipped = usize::from(column == 0);
        for (row, heights) in around.iter_mut().enumerate() {
            let Some(start) = (place - column + row * self.width).checked_sub(self.width) else { continue };
            let samples = self.samples.get(start + column + skipped - 1..start + self.width).unwrap_or_default();
            heights[skipped..].iter_mut().zip(samples).for_each(|(height, &sample)| *height = sample.into());
        }
        around
    }

    /// Finds hits, whose `part` is twice the place of the cell's first sample, plus the number of the facet.
    #[simd]
    fn search<S: Simd>(&self, simd: S, rays: &RayPacket, hits: &mut HitPacket) -> Lanes {
        let Aabb { min, max } = self.bounds.grown(PADDING.into());
        let frame = (DVec3::ZERO, [min.as_vec3().into(), max.as_vec3().into()]);
        let Some(mut traversal) = Traversal::new(simd, rays, rays.active, frame, true) else { return 0 };
        let mut closest = ClosestFacets::new(rays);
        let floor = (self.water_level > 0.0).then_some(self.water_level);
        traversal.run(
            Square::top(self),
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
    /// Blends the normals at the four corners of each hit's cell. They are worked out anew, since a table of them would
    /// take four times the memory of the samples, and a picture sees few of a large field's cells.
    #[simd]
    fn smooth_normals<S: Simd>(&self, simd: S, hits: &HitPacket, active: Lanes) -> Points {
        let grid = &*self.grid;
        let (mut heights, mut across, mut along) = ([[[0.0; PACKET]; 4]; 4], [0.0; PACKET], [0.0; PACKET]);
        for lane in each_lane(active) {
            let (place, facet) = (hits.part[lane] as usize / 2, f64::from(hits.part[lane] % 2));
            across[lane] = (facet - f64::from(hits.coords[0][lane])).abs();
            along[lane] = (facet - f64::from(hits.coords[1][lane])).abs();
            for (heights, &height) in heights.as_flattened_mut().iter_mut().zip(grid.around_cell(place).as_flattened())
            {
                heights[lane] = height;
            }
        }
        let mut normals = Points::default();
        for half in halves(simd, active) {
            let (x, z) = (half.load(&across), half.load(&along));
            let mut corners = [Triple::splat(x); 4];
            for (corner, normal) in corners.iter_mut().enumerate() {
                let (row, column) = (1 + corner / 2, 1 + corner % 2);
                let own = half.load(&heights[row][column]);
                *normal = sample_normal(
                    [own - half.load(&heights[row][column - 1]), half.load(&heights[row][column + 1]) - own],
                    [own - half.load(&heights[row - 1][column]), half.load(&heights[row + 1][column]) - own],
                );
            }
            let sum = smooth_normal(corners, &self.normal_to_world, x, z);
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
        vectorized!(simd => self.grid.search(simd, rays, hits))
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
