//! The readers, through the crate's public interface.

#![cfg(test)]

mod formats;
mod gltf;
mod mutation;
mod samples;

use kinora_base::{Aabb, DVec3, Gamma};
use kinora_model::{Assembly, Folder, Model, ModelError, Options};

const OPTIONS: Options = Options { working: Gamma::Linear, max_elements: 1 << 20, max_pixels: 1 << 16 };
const WHOLE: &[&str] = &[];

/// Files in memory, and the names that were asked for.
struct Files(Vec<(&'static str, Vec<u8>)>, Vec<String>);

impl Default for Files {
    fn default() -> Self {
        let files = [
            ("cube.mtl", samples::MTL.into()),
            ("maps/dots.ppm", samples::PICTURE.into()),
            ("the arm.bin", samples::gltf_parts().1),
        ];
        Self(files.into(), Vec::new())
    }
}

impl Folder for Files {
    fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, ModelError> {
        assert!(!name.contains([':', '\\']) && name.split('/').all(|part| !["", ".", ".."].contains(&part)), "{name}");
        self.1.push(name.into());
        Ok(self.0.iter().rfind(|(known, _)| *known == name).map(|(_, bytes)| bytes.clone()))
    }
}

#[track_caller]
fn read(extension: &str, bytes: impl AsRef<[u8]>) -> Model {
    Model::read(bytes.as_ref(), extension, &mut Files::default(), &OPTIONS).unwrap()
}

#[track_caller]
fn assert_refused(extension: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let fault = Model::read(bytes.as_ref(), extension, &mut Files::default(), &OPTIONS).unwrap_err().to_string();
    assert!(fault.contains(cause), "no `{cause}` in `{fault}`");
}

fn triangles(assembly: &Assembly) -> Vec<[DVec3; 3]> {
    let of_piece = |piece: &kinora_model::Piece| {
        let (shape, place) = (piece.mesh.shape(), |corner| piece.placement.transform_point3(corner));
        Vec::from_iter((0..shape.face_count()).map(|face| shape.corners(face).map(place)))
    };
    assembly.pieces.iter().flat_map(of_piece).collect()
}

fn area(assembly: &Assembly) -> f64 {
    triangles(assembly).iter().map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

#[track_caller]
fn assert_bounds(assembly: &Assembly, min: [f64; 3], max: [f64; 3]) {
    let bounds = Aabb::of_points(triangles(assembly).into_iter().flatten());
    assert!(bounds.min.abs_diff_eq(min.into(), 1e-5) && bounds.max.abs_diff_eq(max.into(), 1e-5), "{bounds:?}");
}

fn is_closed(assembly: &Assembly) -> bool {
    assembly.pieces.iter().all(|piece| piece.mesh.data().inside_vector.is_some())
}
