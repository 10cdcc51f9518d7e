//! Grids of densities in the df3 format.

use crate::ImageError;
use crate::columns::map_points;
use kinora_base::{Column, Content, DVec3, Vec3s};
use kinora_kernel::filter::catmull_rom;

/// A grid of densities.
#[derive(Clone, Debug, Content)]
pub struct DensityFile {
    size: [usize; 3],
    /// The bytes in a voxel: 1, 2 or 4.
    depth: usize,
    /// The voxels, big-endian, with x changing fastest.
    bytes: Vec<u8>,
}

impl DensityFile {
    /// Reads the bytes of a df3 file.
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        let (header, voxels) =
            bytes.split_first_chunk::<6>().ok_or_else(|| ImageError::malformed("it has no header"))?;
        let size = [0, 2, 4].map(|at| usize::from(u16::from_be_bytes([header[at], header[at + 1]])));
        let count: u64 = size.iter().map(|&side| side as u64).product();
        let depth = [1, 2, 4].into_iter().find(|&depth| count > 0 && count * depth as u64 == voxels.len() as u64);
        let depth = depth.ok_or_else(|| {
            let [x, y, z] = size;
            ImageError::malformed(format!(
                "{} bytes do not make {x} x {y} x {z} voxels of 1, 2 or 4 bytes",
                voxels.len()
            ))
        })?;
        Ok(Self { size, depth, bytes: voxels.to_vec() })
    }

    /// Returns the number of voxels along each axis.
    pub fn size(&self) -> [usize; 3] {
        self.size
    }

    /// Returns the density at each point. The grid fills the unit cube, and outside that the density is 0.
    pub(crate) fn values(&self, interpolation: u8, points: &Vec3s) -> Column<f64> {
        map_points!(point in points => {
            if !(point.cmpge(DVec3::ZERO) & point.cmplt(DVec3::ONE)).all() {
                0.0
            } else if interpolation == 0 {
                self.filtered(point, 0, |_| [1.0])
            } else if interpolation == 1 {
                self.filtered(point, 0, |along| [1.0 - along, along])
            } else {
                self.filtered(point, 1, catmull_rom).max(0.0)
            }
        })
    }

    /// Returns a weighted sum of `TAPS` voxels along each axis, starting `behind` the point's own.
    #[inline(always)]
    fn filtered<const TAPS: usize>(&self, point: DVec3, behind: u64, weights: impl Fn(f32) -> [f32; TAPS]) -> f64 {
        let mut taps = [[(0, 0.0); TAPS]; 3];
        let mut stride = self.depth;
        for (axis, side) in self.size.into_iter().enumerate() {
            let position = point[axis] * side as f64;
            let own = u64::from(position as u32);
            for (tap, weight) in weights((position - own as f64) as f32).into_iter().enumerate() {
                // As in POV-Ray, the voxel before the first is found by wrapping an unsigned number.
                let voxel = (own + tap as u64).wrapping_sub(behind);
                let voxel = if voxel < side as u64 { voxel } else { voxel % side as u64 };
                taps[axis][tap] = (voxel as usize * stride, weight);
            }
            stride *= side;
        }
        let mut sum = 0.0;
        for (z, z_weight) in taps[2] {
            for (y, y_weight) in taps[1] {
                let mut row = 0.0;
                for (x, x_weight) in taps[0] {
                    row += self.voxel(x + y + z) * x_weight;
                }
                sum += row * (y_weight * z_weight);
            }
        }
        f64::from(sum) / ((1u64 << (8 * self.depth)) - 1) as f64
    }

    #[inline(always)]
    fn voxel(&self, at: usize) -> f32 {
        match self.bytes[at..at + self.depth] {
            [only] => only.into(),
            [high, low] => u16::from_be_bytes([high, low]).into(),
            [a, b, c, d] => u32::from_be_bytes([a, b, c, d]) as f32,
            _ => 0.0,
        }
    }
}
