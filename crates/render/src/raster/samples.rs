//! The samples of a solid draft, for shading them and filling between them.

use super::{DRAWN, Draft};
use kinora_base::{DAffine3, DVec3};
use kinora_shape::{Hit, World};

/// A draft's grid of samples, with u running fastest. A cell has the number of its first corner.
pub struct Samples<'a> {
    draft: &'a Draft,
    to_world: DAffine3,
}

impl<'a> Samples<'a> {
    /// Returns the samples of a leaf, if it is drafted in the solid look.
    pub fn of(world: &'a World, leaf: usize) -> Option<Self> {
        let (draft, to_local) =
            world.downcast::<Draft>(leaf).filter(|(draft, _)| !draft.drawing.grid.points.is_empty())?;
        Some(Self { draft, to_world: to_local.map_or(DAffine3::IDENTITY, DAffine3::inverse) })
    }

    /// Returns the cell that a hit's part stands for, unless it was traced. Its coordinates are its place in the cell.
    #[inline]
    pub fn cell_of(part: u32) -> Option<usize> {
        (part & DRAWN != 0).then_some((part & !DRAWN) as usize)
    }

    /// Returns the parameters of the columns, and those of the rows.
    pub fn parameters(&self) -> &'a [Vec<f64>; 2] {
        &self.draft.drawing.grid.parameters
    }

    /// Counts, for each cell, the pixels in which it is the nearest of its surface.
    pub fn areas(&self) -> Vec<u32> {
        let mut areas = vec![0; self.draft.drawing.grid.points.len()];
        self.draft.drawing.buffers[0]
            .iter()
            .flat_map(|buffer| buffer.parts())
            .for_each(|cell| areas[cell as usize] += 1);
        areas
    }

    /// Returns the origin and unit direction of the camera's ray to a sample, and its hit there.
    pub fn sight(&self, sample: usize) -> (DVec3, DVec3, Hit) {
        let (camera, point) = (&self.draft.viewpoints[0], self.draft.drawing.grid.points[sample]);
        let origin = match camera.is_parallel {
            true => point - camera.axes.z_axis * (camera.axes.inverse() * (point - camera.location)).z,
            false => camera.location,
        };
        let (direction, distance) = self.to_world.transform_vector3(point - origin).normalize_and_length();
        let [width, height] = self.parameters().each_ref().map(Vec::len);
        let (column, row) = (sample % width, sample / width);
        let (across, down) = (column + 1 == width, row + 1 == height);
        let cell = sample - usize::from(across) - width * usize::from(down);
        let hit = Hit { distance, part: cell as u32 | DRAWN, coords: [across.into(), down.into()] };
        (self.to_world.transform_point3(origin), direction, hit)
    }
}
