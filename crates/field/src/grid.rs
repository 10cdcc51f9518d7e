//! Samples on a regular grid, and the `volume` pattern that shows them.

use crate::columns::map_points;
use kinora_base::{Column, Content, DVec3, Shared, Vec3s};

/// Finite numbers at the points of a grid that has at least two along each axis.
#[derive(Clone, Debug, Content)]
pub struct Grid {
    size: [usize; 3],
    /// The samples, with z changing fastest.
    samples: Vec<f32>,
}

impl Grid {
    /// Makes a grid of samples in which z changes fastest, unless they do not fill it or it has no cell.
    pub fn new(size: [usize; 3], samples: Vec<f32>) -> Option<Self> {
        let count = size.iter().try_fold(1usize, |count, &side| count.checked_mul(side).filter(|_| side >= 2));
        (count == Some(samples.len())).then_some(Self { size, samples })
    }

    /// Returns the number of samples along each axis.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// Returns the samples, with z changing fastest.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// Returns the number of cells along each axis.
    #[inline(always)]
    pub fn cells(&self) -> DVec3 {
        DVec3::from(self.size.map(|side| (side - 1) as f64))
    }

    /// Returns one sample.
    #[inline(always)]
    pub fn at(&self, [x, y, z]: [usize; 3]) -> f32 {
        self.samples[(x * self.size[1] + y) * self.size[2] + z]
    }

    /// Interpolates linearly at a point of the unit cube, whose corners are the first and the last sample.
    #[inline(always)]
    pub fn interpolated(&self, point: DVec3) -> f64 {
        let place = point.max(DVec3::ZERO).min(DVec3::ONE) * self.cells();
        let cell = place.floor().min(self.cells() - 1.0);
        let (share, [x, y, z]) = (place - cell, [cell.x as usize, cell.y as usize, cell.z as usize]);
        let mix = |from: f64, to: f64, share: f64| from + (to - from) * share;
        let row = |x, y| mix(self.at([x, y, z]).into(), self.at([x, y, z + 1]).into(), share.z);
        mix(mix(row(x, y), row(x, y + 1), share.y), mix(row(x + 1, y), row(x + 1, y + 1), share.y), share.x)
    }
}

/// A grid that is laid in a box, as a pattern. Outside the box it is 0.
#[derive(Clone, Debug, Content)]
pub struct GridPattern {
    /// The samples.
    pub grid: Shared<Grid>,
    /// Where the first and the last sample lie. They differ along every axis.
    pub corners: [DVec3; 2],
    /// The two different values that give 0 and 1. The pattern holds beyond them.
    pub range: [f64; 2],
}

impl GridPattern {
    /// The box reaches this share of its size further, so that rounding does not speckle its own faces.
    pub const MARGIN: f64 = 1e-6;

    pub(crate) fn values(&self, points: &Vec3s) -> Column<f64> {
        let ([first, last], [low, high]) = (self.corners, self.range);
        let (per_size, per_range) = ((last - first).recip(), 1.0 / (high - low));
        map_points!(point in points => {
            let point = (point - first) * per_size;
            match (point - 0.5).abs().cmple(DVec3::splat(0.5 + Self::MARGIN)).all() {
                true => ((self.grid.interpolated(point) - low) * per_range).clamp(0.0, 1.0),
                false => 0.0,
            }
        })
    }
}
