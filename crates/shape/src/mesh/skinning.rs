//! Moves each vertex of a mesh by a transform of its own.

use super::MeshData;
use glam::Vec3;
use kinora_base::DAffine3;
use rayon::prelude::*;

/// Fewer vertices than this are not worth a task.
const GRAIN: usize = 1 << 14;

impl MeshData {
    /// Moves each vertex by its motion, and turns the normals with them.
    ///
    /// The indices have to be in range, as those of a built mesh are, and there has to be a motion for each vertex.
    pub fn skin(&mut self, motions: &[DAffine3]) {
        if self.normal_faces.is_empty() {
            return self.skin_by_vertex(motions);
        }
        // A normal that several vertices share has to become one for each. A flat face stays flat.
        let normals = std::mem::take(&mut self.normals);
        self.skin_by_vertex(motions);
        for (corners, face) in self.normal_faces.iter_mut().zip(&self.faces) {
            let (first, at_rest) = (self.normals.len() as u32, corners.map(|corner| normals[corner as usize]));
            self.normals.extend((0..3).map(|corner| turned(at_rest[corner], &motions[face[corner] as usize])));
            *corners = if at_rest == [at_rest[0]; 3] { [first; 3] } else { [first, first + 1, first + 2] };
        }
    }

    /// Does as [`Self::skin`] where each normal is that of the vertex with its number, whatever `normal_faces` holds.
    pub fn skin_by_vertex(&mut self, motions: &[DAffine3]) {
        self.vertices.par_iter_mut().zip(motions).with_min_len(GRAIN).for_each(|(vertex, motion)| {
            *vertex = motion.transform_point3(vertex.as_dvec3()).as_vec3();
        });
        let normals = self.normals.par_iter_mut().zip(motions).with_min_len(GRAIN);
        normals.for_each(|(normal, motion)| *normal = turned(*normal, motion));
    }
}

fn turned(normal: Vec3, motion: &DAffine3) -> Vec3 {
    (motion.matrix3.inverse().transpose() * normal.as_dvec3()).as_vec3()
}

#[cfg(test)]
mod tests {
    use super::*;
    use kinora_base::DVec3;

    #[test]
    fn a_shared_normal_turns_with_each_of_its_vertices() {
        let mut mesh = MeshData {
            vertices: vec![Vec3::X, Vec3::Y, Vec3::Z],
            normals: vec![Vec3::X, Vec3::Y],
            faces: vec![[0, 1, 2]],
            normal_faces: vec![[0, 0, 1]],
            ..MeshData::default()
        };
        mesh.skin(&[DAffine3::IDENTITY, DAffine3::from_scale(DVec3::splat(2.0)), DAffine3::from_translation(DVec3::X)]);
        assert_eq!(mesh.vertices, [Vec3::X, 2.0 * Vec3::Y, Vec3::X + Vec3::Z]);
        assert_eq!(mesh.normals, [Vec3::X, 0.5 * Vec3::X, Vec3::Y]);
        assert_eq!(mesh.normal_faces, [[0, 1, 2]]);
    }
}
