//! A surface as a `mesh2` that POV-Ray reads.

use super::colours;
use crate::baked::{is_modified, mesh_lists};
use kinora_base::Content;
use kinora_scene::{Object, Texture};
use kinora_shape::bspline::BSpline;

/// Its error completes "this cannot be exported, because".
pub fn baked(object: &Object, spline: &BSpline, default: &Texture) -> Result<String, &'static str> {
    let own = colours::pigment(spline.net()).map(|pigment| {
        let mut texture = default.clone();
        colours::paint(&mut texture, pigment);
        texture.digest()
    });
    if object.texture.as_ref().map(|texture| texture.value.digest()) != own || is_modified(object) {
        return Err("it takes a texture or flags from another surface: declare that one without them");
    }
    let mesh = spline.triangles();
    Ok(match mesh.faces.is_empty() {
        true => "sphere { 0, 0 }".into(),
        false => {
            format!("mesh2 {{\n{}{} }}", mesh_lists(&mesh), colours::baked_pigment(spline.net()).unwrap_or_default())
        }
    })
}
