//! The lattices that probes stand on, and the nodes around a point.

use super::Query;
use kinora_base::{DVec3, random};

/// Where each lattice has its node 0, in spacings. Walls tend to stand at round numbers, and a probe in the very foot
/// of a wall would see through it.
const ORIGIN: DVec3 = DVec3::new(0.381_966, 0.414_214, 0.302_776);

/// A lattice counts for a normal that faces it at least this share as much as it faces the best one. It is a choice: a
/// lower share blends lattices more smoothly, and needs more probes.
const MIN_FACING: f32 = 0.85;

/// A node of a lattice. There are six lattices of each size, one facing along each half axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    /// The lattice's spacing is 2 to this power.
    pub level: i16,
    /// Twice the lattice's axis, plus one if the surfaces that it sees face down that axis.
    pub facing: u16,
    /// The node's coordinates along the two axes that follow the lattice's own, and then along its own.
    pub cell: [i64; 3],
}

/// The 3x3 nodes nearest to a tangent plane.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    middle: Node,
    /// Each node's height over the middle one, plus 8, in four bits.
    rises: u64,
}

pub(super) fn spacing(level: i16) -> f64 {
    f64::from_bits(((1023 + i64::from(level)) as u64) << 52)
}

pub(super) fn level_below(size: f64) -> i16 {
    (size.to_bits() >> 52) as i16 - 1023
}

/// Returns a seed for the points that are nearest to one node of a level.
pub(super) fn seed_near(point: DVec3, level: i16) -> u32 {
    let cell = (point * spacing(-level) - ORIGIN).to_array().map(nearest);
    cell.into_iter().fold(level as u32, |seed, step| random::mix(seed, step as u32))
}

impl Node {
    fn axis(&self) -> usize {
        usize::from(self.facing / 2)
    }

    pub fn outward(&self) -> DVec3 {
        DVec3::AXES[self.axis()] * if self.facing % 2 == 1 { -1.0 } else { 1.0 }
    }

    pub fn position(&self) -> DVec3 {
        let along = |(step, cell): (usize, i64)| DVec3::AXES[(self.axis() + 1 + step) % 3] * cell as f64;
        (self.cell.into_iter().enumerate().map(along).sum::<DVec3>() + ORIGIN) * spacing(self.level)
    }

    /// Returns the seed that each 2x2 nodes share. Nodes one behind the other find the same point, and must find the
    /// same light there.
    pub fn seed(&self) -> u32 {
        let lattice = random::mix(self.level as u32, self.facing.into());
        random::mix(random::mix(lattice, (self.cell[0] >> 1) as u32), (self.cell[1] >> 1) as u32)
    }

    /// Returns which of the four nodes with its seed this one is.
    pub fn corner(&self) -> u8 {
        ((self.cell[0] & 1) + 2 * (self.cell[1] & 1)) as u8
    }
}

impl Patch {
    pub fn nodes(&self) -> [Node; 9] {
        std::array::from_fn(|index| {
            let steps = [index as i64 / 3 - 1, index as i64 % 3 - 1, (self.rises >> (4 * index) & 15) as i64 - 8];
            Node { cell: std::array::from_fn(|axis| self.middle.cell[axis].wrapping_add(steps[axis])), ..self.middle }
        })
    }
}

/// Visits the patch of the lattice that a query faces most, or of each that it faces about as much. The nodes' weights
/// are those of a quadratic B-spline, and sum to 1.
#[inline(always)]
pub(super) fn each_patch(query: &Query, level: i16, mut visit: impl FnMut(Patch, [f32; 9])) {
    let (point, normal) = ((query.point * spacing(-level) - ORIGIN).to_array(), query.normal);
    let middle = point.map(nearest);
    let offset: [f32; 3] = std::array::from_fn(|axis| (point[axis] - middle[axis] as f64) as f32);
    let facing = (normal.abs() - normal.abs().max_element() * MIN_FACING).max(glam::Vec3A::ZERO);
    for (axis, across, along) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        if facing[axis] > 0.0 {
            let [across_side, along_side] = [across, along].map(|other| {
                let (offset, slope) = (offset[other], normal[other] / normal[axis]);
                let weights = [
                    (0.5 - offset) * (0.5 - offset) / 2.0,
                    0.75 - offset * offset,
                    (0.5 + offset) * (0.5 + offset) / 2.0,
                ];
                (weights, [(offset + 1.0) * slope, offset * slope, (offset - 1.0) * slope])
            });
            let share = facing[axis] / facing.element_sum();
            let (mut weights, mut rises) = ([0.0; 9], 0);
            for (index, weight) in weights.iter_mut().enumerate() {
                *weight = share * across_side.0[index / 3] * along_side.0[index % 3];
                let rise = offset[axis] + across_side.1[index / 3] + along_side.1[index % 3];
                rises |= u64::from((rise + 8.5) as u8 & 15) << (4 * index);
            }
            let facing = 2 * axis as u16 + u16::from(normal[axis] < 0.0);
            let cell = [middle[across], middle[along], middle[axis]];
            visit(Patch { middle: Node { level, facing, cell }, rises }, weights);
        }
    }
}

/// Rounds to the nearest whole number. Unlike `round`, this is no library call on the baseline instruction set.
#[inline(always)]
fn nearest(value: f64) -> i64 {
    (value + 0.5f64.copysign(value)) as i64
}
