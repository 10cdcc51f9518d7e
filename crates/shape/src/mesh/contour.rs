//! The surface on which a grid has one value, by marching cubes.

use super::MeshData;
use glam::Vec3;
use kinora_base::DVec3;
use kinora_field::Grid;
use rayon::prelude::*;
use std::sync::LazyLock;

/// An edge of a cell: the corner that it starts at, with one bit for each axis, and the axis that it runs along.
type Edge = (usize, usize);

/// The triangles of a cell, for each set of its corners that lie above the level.
static CASES: LazyLock<Vec<Vec<[Edge; 3]>>> = LazyLock::new(|| (0..256).map(triangles_of_case).collect());

/// Cuts off the high corners of each face, joins those cuts into loops, and fills each loop with a fan. A face is cut
/// by its own corners alone, so neighbouring cells agree and the surface has no holes.
fn triangles_of_case(case: usize) -> Vec<[Edge; 3]> {
    let is_high = |corner: usize| case >> corner & 1 == 1;
    let mut cuts: Vec<[Edge; 2]> = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        let (u, v) = (1 << ((axis + 1 + side) % 3), 1 << ((axis + 2 - side) % 3));
        let corner = |turn: usize| -> usize { side << axis | [0, u, u | v, v][turn % 4] };
        let edge = |turn: usize| (corner(turn) & corner(turn + 1), (corner(turn) ^ corner(turn + 1)).ilog2() as usize);
        for rise in (0..4).filter(|&turn| !is_high(corner(turn)) && is_high(corner(turn + 1))) {
            cuts.extend(
                (rise + 1..rise + 4).find(|&turn| !is_high(corner(turn + 1))).map(|fall| [edge(rise), edge(fall)]),
            );
        }
    }
    let mut triangles = Vec::new();
    while let Some([first, mut last]) = cuts.pop() {
        let mut ring = vec![first];
        while let Some(place) = cuts.iter().position(|cut| cut[0] == last) {
            ring.push(last);
            last = cuts.swap_remove(place)[1];
        }
        // A diagonal that lay in a face could coincide with one of the neighbouring cell's.
        let share_face = |(a, along): Edge, (b, other): Edge| {
            (0..3).any(|axis| axis != along && axis != other && (a ^ b) >> axis & 1 == 0)
        };
        let count = ring.len();
        let hub = (0..count)
            .min_by_key(|&hub| (2..count - 1).filter(|step| share_face(ring[hub], ring[(hub + step) % count])).count());
        ring.rotate_left(hub.unwrap_or(0));
        triangles.extend(ring[1..].windows(2).map(|pair| [ring[0], pair[0], pair[1]]));
    }
    triangles
}

struct Contour<'a> {
    grid: &'a Grid,
    level: f64,
}

impl Contour<'_> {
    #[inline(always)]
    fn is_high(&self, sample: f32) -> bool {
        f64::from(sample) > self.level
    }

    #[inline(always)]
    fn row(&self, x: usize, y: usize) -> &[f32] {
        let [_, height, depth] = self.grid.size();
        &self.grid.samples()[(x * height + y) * depth..][..depth]
    }

    /// Lists in order the edges that start in the plane at `x` and cross the level, each as its y, z and axis.
    fn crossings(&self, x: usize) -> Vec<[u32; 3]> {
        let ([width, height, _], mut found) = (self.grid.size(), Vec::new());
        for y in 0..height {
            let row = self.row(x, y);
            let neighbours = [self.row((x + 1).min(width - 1), y), self.row(x, (y + 1).min(height - 1)), &row[1..]];
            let start = found.len();
            for (axis, next) in (0..).zip(neighbours) {
                let crossing =
                    (0..).zip(row.iter().zip(next)).filter(|(_, (a, b))| self.is_high(**a) != self.is_high(**b));
                found.extend(crossing.map(|(z, _)| [y as u32, z, axis]));
            }
            found[start..].sort_unstable();
        }
        found
    }

    /// Returns the slope at a sample, from its neighbours.
    fn gradient(&self, at: [usize; 3]) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| {
            let (mut before, mut after) = (at, at);
            (before[axis], after[axis]) = (at[axis].saturating_sub(1), (at[axis] + 1).min(self.grid.size()[axis] - 1));
            (f64::from(self.grid.at(after)) - f64::from(self.grid.at(before))) / (after[axis] - before[axis]) as f64
        }))
    }

    /// Returns where an edge crosses the level, and the way down from there, both in cells.
    fn vertex(&self, from: [usize; 3], axis: usize) -> (DVec3, DVec3) {
        let mut to = from;
        to[axis] += 1;
        let [start, end] = [from, to].map(|at| f64::from(self.grid.at(at)));
        let share = (self.level - start) / (end - start);
        let mut gradient = self.gradient(from).lerp(self.gradient(to), share);
        // In noise, the neighbours further off may slope the other way.
        if gradient[axis] * (end - start) <= 0.0 {
            gradient[axis] = end - start;
        }
        (DVec3::from(from.map(|index| index as f64)) + DVec3::AXES[axis] * share, -gradient)
    }

    /// Lists the faces between the planes at `x` and after it. `vertex` numbers a crossing of a plane.
    fn faces(&self, x: usize, vertex: impl Fn(usize, [u32; 3]) -> u32) -> Vec<[u32; 3]> {
        let ([_, height, depth], cases, mut faces) = (self.grid.size(), &*CASES, Vec::new());
        for y in 0..height - 1 {
            let rows = [self.row(x, y), self.row(x + 1, y), self.row(x, y + 1), self.row(x + 1, y + 1)];
            let side =
                |z: usize| (0..4).map(|corner| usize::from(self.is_high(rows[corner][z])) << corner).sum::<usize>();
            let mut near = side(0);
            for z in 0..depth - 1 {
                let far = side(z + 1);
                let number = |(corner, axis): Edge| {
                    vertex(x + (corner & 1), [(y + (corner >> 1 & 1)) as u32, (z + (corner >> 2)) as u32, axis as u32])
                };
                faces.extend(cases[near | far << 4].iter().map(|edges| edges.map(number)));
                near = far;
            }
        }
        faces
    }
}

impl MeshData {
    /// Makes the smooth surface on which a grid has the value `level`. Its first sample lies at the origin, and its last
    /// at `size`. Normals point to lower values. The error is the number of vertices, if that is over `max_vertices`.
    pub fn contour(grid: &Grid, level: f64, size: DVec3, max_vertices: usize) -> Result<Self, usize> {
        let (contour, spacing) = (Contour { grid, level }, size / grid.cells());
        let planes: Vec<_> = (0..grid.size()[0]).into_par_iter().map(|x| contour.crossings(x)).collect();
        let mut count = 0;
        let firsts = Vec::from_iter(planes.iter().map(|plane| {
            count += plane.len();
            count - plane.len()
        }));
        if count > max_vertices.min(u32::MAX as usize) {
            return Err(count);
        }
        let vertex = |x: usize, &[y, z, axis]: &[u32; 3]| -> (Vec3, Vec3) {
            let (place, down) = contour.vertex([x, y as usize, z as usize], axis as usize);
            ((place * spacing).as_vec3(), (down / spacing).normalize_or_zero().as_vec3())
        };
        let in_planes = planes.par_iter().enumerate();
        let (vertices, normals) =
            in_planes.flat_map_iter(|(x, plane)| plane.iter().map(move |edge| vertex(x, edge))).unzip();
        let number = |x: usize, edge: [u32; 3]| (firsts[x] + planes[x].partition_point(|other| *other < edge)) as u32;
        let faces = (0..planes.len() - 1).into_par_iter().flat_map_iter(|x| contour.faces(x, number)).collect();
        Ok(Self { vertices, normals, faces, ..Self::default() })
    }
}
