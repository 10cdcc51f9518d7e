//! Cuts polygons into triangles.
//!
//! A reader adds each polygon as a fan, since it may not have the vertices yet. [`Faces::triangulate_concave`] then
//! cuts the concave ones anew, in place: a polygon of n corners always makes n - 2 triangles.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// The triangles of a run of polygons. A list of uvs or normals is empty or as long as that of vertices.
#[derive(Default)]
pub struct Faces {
    pub vertices: Vec<[u32; 3]>,
    pub uvs: Vec<[u32; 3]>,
    pub normals: Vec<[u32; 3]>,
    /// The first triangle and the number of corners of each polygon with over three.
    polygons: Vec<(u32, u32)>,
}

impl Faces {
    /// Adds a polygon. One with fewer than three corners has no surface, and is left out.
    #[inline]
    pub fn push(&mut self, vertices: &[u32], uvs: &[u32], normals: &[u32]) {
        if vertices.len() > 3 {
            self.polygons.push((self.vertices.len() as u32, vertices.len() as u32));
        }
        for (list, corners) in [(&mut self.vertices, vertices), (&mut self.uvs, uvs), (&mut self.normals, normals)] {
            for last in 2..corners.len() {
                list.push([corners[0], corners[last - 1], corners[last]]);
            }
        }
    }

    /// Cuts the concave polygons anew. All their indices have to be within `positions`.
    pub fn triangulate_concave(&mut self, positions: &[Vec3]) {
        let (mut points, mut corners, mut cutter) = (Vec::new(), Vec::new(), earcut::Earcut::new());
        for &(first, count) in &self.polygons {
            let fan = first as usize..(first + count - 2) as usize;
            points.clear();
            points.extend(outline(&self.vertices[fan.clone()]).map(|vertex| positions[vertex as usize].as_dvec3()));
            let Some(triangles) = cut_if_concave(&points, &mut cutter) else { continue };
            for list in [&mut self.vertices, &mut self.uvs, &mut self.normals] {
                let Some(faces) = list.get_mut(fan.clone()) else { continue };
                corners.clear();
                corners.extend(outline(faces));
                // Triangles that are left over get no area.
                faces.fill([corners[0]; 3]);
                for (face, triangle) in faces.iter_mut().zip(&triangles) {
                    *face = triangle.map(|corner| corners[corner]);
                }
            }
        }
    }
}

/// Joins lists that threads have made.
pub fn join<B, T: Copy + Send + Sync + Default>(batches: &[B], list: impl Fn(&B) -> &[T]) -> Vec<T> {
    let lists: Vec<_> = batches.iter().map(list).collect();
    let mut all = Vec::new();
    all.par_extend(rayon::iter::repeat_n(T::default(), lists.iter().map(|list| list.len()).sum()));
    let mut rest = &mut all[..];
    let places: Vec<_> = lists.iter().filter_map(|list| rest.split_off_mut(..list.len())).collect();
    places.into_par_iter().zip(lists).for_each(|(place, list)| place.copy_from_slice(list));
    all
}

/// Returns the corners of the polygon that a fan was made of.
fn outline(fan: &[[u32; 3]]) -> impl Iterator<Item = u32> {
    [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|face| face[2]))
}

/// Returns triangles of corner numbers, wound as the polygon is, unless its fan covers it rightly.
fn cut_if_concave(points: &[DVec3], cutter: &mut earcut::Earcut<f64>) -> Option<Vec<[usize; 3]>> {
    let area = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[a]);
    let fan = || (2..points.len()).map(|last| area([0, last - 1, last]));
    let normal = fan().sum::<DVec3>().try_normalize()?;
    if fan().all(|area| area.dot(normal) >= 0.0) {
        return None;
    }
    // Dropping an axis, unlike turning the polygon, keeps corners that are in line exactly in line.
    let axis = normal.abs().max_position();
    let mut corners: Vec<usize> = Vec::new();
    cutter.earcut(points.iter().map(|point| [point[(axis + 1) % 3], point[(axis + 2) % 3]]), &[], &mut corners);
    let wound = |&[a, b, c]: &[usize; 3]| if area([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    let mut triangles: Vec<_> = corners.as_chunks().0.iter().map(wound).collect();
    // Ear clipping skips corners that are in line. Triangles of no area bring them back, so that a solid stays closed.
    corners.sort_unstable();
    corners.dedup();
    for (&used, next) in corners.iter().zip(corners.iter().skip(1).copied().chain([corners.first()? + points.len()])) {
        triangles.extend((used + 1..next).map(|skipped| [used, skipped, skipped + 1].map(|at| at % points.len())));
    }
    Some(triangles)
}
