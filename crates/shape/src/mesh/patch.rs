//! Bézier patches, which are drawn as the meshes that POV-Ray makes of them.

use super::{Mesh, MeshData};
use crate::prelude::*;
use rustc_hash::FxHashMap;

/// A `bicubic_patch`, as it was written.
#[derive(Clone, Debug, Content)]
pub struct BicubicPatch {
    /// The control points, in four rows of four.
    pub points: [DVec3; 16],
    /// How often the patch is halved from row to row.
    pub u_steps: u32,
    /// How often the patch is halved along the rows.
    pub v_steps: u32,
    /// A piece that lies this close to a plane, in the world, is not halved again.
    pub flatness: f64,
    /// The uvs at points 0, 3, 15 and 12.
    pub uvs: Option<[DVec2; 4]>,
}

#[derive(Debug, Content)]
struct Patch {
    description: BicubicPatch,
    /// The matrix through which flatness is measured.
    stretch: DMat3,
    #[content(skip)]
    mesh: Mesh,
}

impl BicubicPatch {
    /// Halving more often than this along one side changes no picture, and would take gigabytes.
    pub const MAX_STEPS: u32 = 9;
}

impl Primitive {
    /// Makes a patch, by cutting it into triangles.
    pub fn bicubic_patch(patch: &BicubicPatch) -> Result<Self, ShapeError> {
        Patch::new(patch, DMat3::IDENTITY).map(Self::shape)
    }
}

type Curve = [DVec3; 4];
type Net = [Curve; 4];

/// Splits a curve in two at a parameter, by de Casteljau's algorithm.
#[inline]
fn split([a, b, c, d]: Curve, at: f64) -> [Curve; 2] {
    let (ab, bc, cd) = (a.lerp(b, at), b.lerp(c, at), c.lerp(d, at));
    let (abc, bcd) = (ab.lerp(bc, at), bc.lerp(cd, at));
    [[a, ab, abc, abc.lerp(bcd, at)], [abc.lerp(bcd, at), bcd, cd, d]]
}

fn halve_rows(net: Net) -> [Net; 2] {
    let rows = net.map(|row| split(row, 0.5));
    [0, 1].map(|half| rows.map(|row| row[half]))
}

fn transposed(net: Net) -> Net {
    [0, 1, 2, 3].map(|column| net.map(|row| row[column]))
}

/// Returns a curve's point and, up to a factor, its derivative.
fn evaluate(curve: Curve, at: f64) -> (DVec3, DVec3) {
    let [[.., before, point], [_, after, ..]] = split(curve, at);
    (point, after - before)
}

/// A piece of the parameter square, in units of the finest step, as (row, column).
#[derive(Clone, Copy)]
struct Cell {
    start: [u32; 2],
    size: [u32; 2],
}

struct Tessellation<'a> {
    patch: &'a BicubicPatch,
    net: Net,
    stretch: DMat3,
    whole: [u32; 2],
    numbers: FxHashMap<[u32; 2], u32>,
    data: MeshData,
}

impl Tessellation<'_> {
    fn is_flat(&self, net: &Net) -> bool {
        let from_corner = |point: DVec3| self.stretch * (point - net[0][0]);
        let Some(normal) = from_corner(net[0][3]).cross(from_corner(net[3][0])).try_normalize() else { return false };
        net.as_flattened().iter().all(|&point| normal.dot(from_corner(point)).abs() < self.patch.flatness)
    }

    fn divide(&mut self, net: Net, cell: Cell) {
        if cell.size == [1, 1] || self.is_flat(&net) {
            return self.add_cell(cell);
        }
        let size = cell.size.map(|size| size.div_ceil(2));
        let strips = if cell.size[0] > 1 { &halve_rows(transposed(net)).map(transposed)[..] } else { &[net] };
        for (row, &strip) in (0..).zip(strips) {
            let pieces = if cell.size[1] > 1 { &halve_rows(strip)[..] } else { &[strip] };
            for (column, &piece) in (0..).zip(pieces) {
                self.divide(
                    piece,
                    Cell { start: [cell.start[0] + row * size[0], cell.start[1] + column * size[1]], size },
                );
            }
        }
    }

    fn add_cell(&mut self, Cell { start: [row, column], size }: Cell) {
        let (last_row, last_column) = (row + size[0], column + size[1]);
        let [a, b, c, d] =
            [[row, column], [row, last_column], [last_row, last_column], [last_row, column]].map(|at| self.vertex(at));
        self.data.faces.extend([[a, b, c], [a, c, d]]);
    }

    fn vertex(&mut self, at: [u32; 2]) -> u32 {
        if let Some(&number) = self.numbers.get(&at) {
            return number;
        }
        let [down, across] = [0, 1].map(|side| f64::from(at[side]) / f64::from(self.whole[side]));
        let surface = |down: f64, across: f64| {
            let rows = self.net.map(|row| evaluate(row, across));
            let (point, downward) = evaluate(rows.map(|row| row.0), down);
            (point, downward, evaluate(rows.map(|row| row.1), down).0)
        };
        let (point, mut downward, mut sideways) = surface(down, across);
        if downward.cross(sideways).length() <= 1e-12 * (downward.length_squared() + sideways.length_squared()) {
            // An edge that has shrunk to a point has the normal of the surface next to it.
            (_, downward, sideways) = surface(down + (0.5 - down) * 1e-4, across + (0.5 - across) * 1e-4);
        }
        let [a, b, c, d] = self.patch.uvs.unwrap_or([DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]);
        self.data.vertices.push(point.as_vec3());
        self.data.normals.push(downward.cross(sideways).normalize_or_zero().as_vec3());
        self.data.uvs.push(a.lerp(b, across).lerp(d.lerp(c, across), down).as_vec2());
        let number = self.numbers.len() as u32;
        self.numbers.insert(at, number);
        number
    }
}

impl Patch {
    fn new(patch: &BicubicPatch, stretch: DMat3) -> Result<Self, ShapeError> {
        let net = [0, 1, 2, 3].map(|row| patch.points.as_chunks().0[row]);
        let whole = [patch.u_steps, patch.v_steps].map(|steps| 1 << steps.min(BicubicPatch::MAX_STEPS));
        let mut tessellation =
            Tessellation { patch, net, stretch, whole, numbers: FxHashMap::default(), data: MeshData::default() };
        tessellation.divide(net, Cell { start: [0, 0], size: whole });
        Ok(Self { description: patch.clone(), stretch, mesh: Mesh::new(tessellation.data.checked()?) })
    }
}

impl Shape for Patch {
    fn name(&self) -> &'static str {
        "bicubic_patch"
    }

    fn bounds(&self) -> Aabb {
        self.mesh.bounds()
    }

    fn extent(&self, to_world: &DAffine3) -> Aabb {
        Aabb::of_points(self.description.points.map(|point| to_world.transform_point3(point)))
    }

    fn refitted(&self, to_world: &DAffine3) -> Option<Box<dyn Shape>> {
        let stretch = to_world.matrix3;
        if self.description.flatness <= 0.0 || (stretch.transpose() * stretch).abs_diff_eq(DMat3::IDENTITY, 1e-9) {
            return None;
        }
        Some(Box::new(Self::new(&self.description, stretch).ok()?))
    }

    fn prepare(&self, noise: NoiseSettings) {
        self.mesh.prepare(noise);
    }

    fn intersect(&self, rays: &RayPacket, noise: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        self.mesh.intersect(rays, noise, hits)
    }

    fn has_inside(&self) -> bool {
        false
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, noise: NoiseSettings) -> Points {
        self.mesh.normals(points, hits, active, noise)
    }

    fn uv(&self, point: DVec3, hit: Hit) -> Option<DVec2> {
        self.mesh.uv(point, hit)
    }
}
