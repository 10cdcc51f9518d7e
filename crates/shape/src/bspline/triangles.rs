//! Surfaces as triangles, for other programs.

use super::CurveVertex;
use super::{BSpline, Look};
use crate::MeshData;
use kinora_base::{DVec2, DVec3, math};

/// How far triangles may stray from the surface, as a share of its size. The choice trades smoothness for the number of
/// triangles.
const MAX_ERROR: f64 = 1e-4;
/// Twisted spans bow along no curve of u or v, so no edge is longer than this share of the size either.
const LONGEST_EDGE: f64 = 1.0 / 48.0;
/// The number of flat sides that stand for a tube.
const TUBE_SIDES: usize = 8;

impl MeshData {
    fn push_vertex(&mut self, point: DVec3, normal: DVec3, uv: DVec2) {
        self.vertices.push(point.as_vec3());
        self.normals.push(normal.as_vec3());
        self.uvs.push(uv.as_vec2());
    }

    /// Joins the vertices from `first` on, in rows of `width`, with faces that turn as their normals say.
    fn join_rows(&mut self, first: usize, width: usize) {
        for at in (first..self.vertices.len() - width).filter(|at| (at - first) % width + 1 < width) {
            for mut face in [[at, at + 1, at + width + 1], [at, at + width + 1, at + width]] {
                let [a, b, c] = face.map(|vertex| self.vertices[vertex].as_dvec3());
                let turn = (b - a).cross(c - a).dot(face.iter().map(|&vertex| self.normals[vertex].as_dvec3()).sum());
                if turn < 0.0 {
                    face.reverse();
                }
                if turn != 0.0 {
                    self.faces.push(face.map(|vertex| vertex as u32));
                }
            }
        }
    }

    /// Adds a tube with round ends.
    fn push_strand(&mut self, vertices: &[CurveVertex]) {
        let (first, last, mut side) = (self.vertices.len(), vertices.len() - 1, DVec3::X);
        for (place, vertex) in vertices.iter().enumerate() {
            let way = (vertices[(place + 1).min(last)].ball.centre - vertices[place.saturating_sub(1)].ball.centre)
                .normalize_or(DVec3::Y);
            side = side.reject_from_normalized(way).try_normalize().unwrap_or_else(|| way.any_orthonormal_vector());
            for eighth in (if place == 0 { -2 } else { 0 })..=(if place == last { 2 } else { 0 }) {
                let rise = math::sin(f64::from(eighth) * std::f64::consts::FRAC_PI_4);
                for corner in 0..=TUBE_SIDES {
                    let (sin, cos) =
                        math::sin_cos((corner % TUBE_SIDES) as f64 * std::f64::consts::TAU / TUBE_SIDES as f64);
                    let normal = (side * cos + way.cross(side) * sin) * (1.0 - rise * rise).sqrt() + way * rise;
                    self.push_vertex(vertex.ball.centre + normal * vertex.ball.radius, normal, vertex.uv);
                }
            }
        }
        self.join_rows(first, TUBE_SIDES + 1);
    }
}

impl BSpline {
    /// Returns a mesh with a normal and a uv for each vertex.
    pub fn triangles(&self) -> MeshData {
        let mut mesh = MeshData::default();
        if !matches!(self.look, Look::Solid) {
            self.vertices().split_inclusive(|vertex| !vertex.is_joined).for_each(|strand| mesh.push_strand(strand));
            return mesh;
        }
        let (size, enclosure, [u, v]) = (self.net.hull().size().length(), self.enclosure(), self.net.axes());
        let cuts =
            self.net.spaced(|span| (span.bow / (MAX_ERROR * size)).sqrt().max(span.length / (LONGEST_EDGE * size)));
        let grid = self.net.grid(cuts, true);
        let [us, vs] = &grid.parameters;
        for (at, (&point, &normal)) in grid.points.iter().zip(&grid.normals).enumerate() {
            let uv = DVec2::new(u.share_of(us[at % us.len()]), v.share_of(vs[at / us.len()]));
            mesh.push_vertex(point, normal * enclosure.side, uv);
        }
        mesh.join_rows(0, us.len());
        mesh.inside_vector = enclosure.is_solid.then_some(super::solid::INSIDE_DIRECTION);
        mesh
    }
}
