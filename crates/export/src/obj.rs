//! A scene's B-spline surfaces as Wavefront OBJ files, one for each frame.

use crate::destination::Destination;
use kinora_base::{DAffine3, DVec3, Gamma, Transform, with_stack};
use kinora_film::{Engine, Job, Names, Result, refuse};
use kinora_scene::{Body, Combination, Object, Scene};
use std::fmt::Write;
use std::path::{Path, PathBuf};

/// What an OBJ export wrote.
#[derive(Clone, Copy, Debug, Default)]
pub struct ObjExport {
    /// The number of files.
    pub files: usize,
    /// Whether CSG or clipping cuts some surface, which was written whole.
    pub has_uncut: bool,
}

#[derive(Default)]
struct Obj {
    text: String,
    surfaces: usize,
    vertices: u32,
    has_uncut: bool,
    working: Option<Gamma>,
}

impl Obj {
    fn of(scene: &Scene) -> Self {
        let mut obj = Self { working: scene.settings.gamma, ..Self::default() };
        // POV-Ray's space is left-handed, and OBJ's is right-handed.
        let mirror = DAffine3::from_scale(DVec3::new(1.0, 1.0, -1.0));
        scene.objects.iter().flat_map(|run| run.iter()).for_each(|object| obj.add(object, mirror, false));
        obj
    }

    fn add(&mut self, object: &Object, outer: DAffine3, mut is_cut: bool) {
        let to_world = outer * object.placement.as_deref().copied().unwrap_or_default();
        is_cut |= !object.extras().clipped_by.is_empty();
        if let Body::Csg(csg) = &object.body {
            is_cut |= !matches!(csg.combination, Combination::Union | Combination::LightGroup { .. });
            with_stack(|| csg.children.iter().for_each(|child| self.add(child, to_world, is_cut)));
        }
        let Some(spline) = object.as_bspline() else { return };
        let (mesh, net, transform) = (spline.triangles(), spline.net(), Transform::new(to_world));
        self.surfaces += 1;
        self.has_uncut |= is_cut;
        let text = &mut self.text;
        _ = writeln!(text, "o surface{}", self.surfaces);
        for ((vertex, normal), uv) in mesh.vertices.iter().zip(&mesh.normals).zip(&mesh.uvs) {
            let point = to_world.transform_point3(vertex.as_dvec3()).as_vec3();
            _ = write!(text, "v {} {} {}", point.x, point.y, point.z);
            if let Some(colour) = net.colour(net.at_share(uv.as_dvec2())) {
                let colour = colour.map(|part| self.working.map_or(part, |working| working.convert(Gamma::Srgb, part)));
                _ = write!(text, " {} {} {}", colour.x, colour.y, colour.z);
            }
            let normal = transform.normal_to_outer(normal.as_dvec3()).normalize_or_zero().as_vec3();
            _ = writeln!(text, "\nvn {} {} {}\nvt {} {}", normal.x, normal.y, normal.z, uv.x, uv.y);
        }
        for face in &mesh.faces {
            let [a, mut b, mut c] = face.map(|vertex| self.vertices + vertex + 1);
            if to_world.matrix3.determinant() < 0.0 {
                (b, c) = (c, b);
            }
            _ = writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}");
        }
        self.vertices += mesh.vertices.len() as u32;
    }
}

/// Writes `NAME.obj` into `folder`, or `NAME000001.obj` and so on if the scene moves.
pub fn to_obj(engine: &mut Engine, job: &Job, folder: &Path) -> Result<ObjExport> {
    kinora_scene::enter_pool!(to_obj(engine, job, folder));
    let name = PathBuf::from(engine.scene_path().with_extension("obj").file_name().unwrap_or_default());
    let mut destination = Destination::open(folder, &format!("obj {}", name.display()))?;
    let (mut has_surfaces, mut has_uncut) = (false, false);
    engine.try_each_frame(job, |number, frame, _| {
        destination.spare_inputs(frame);
        let obj = Obj::of(&frame.scene);
        if obj.surfaces == 0 {
            return Ok(());
        }
        has_surfaces = true;
        has_uncut |= obj.has_uncut;
        let digits = if job.timeline.is_animated() && frame.may_vary() { Names::DEFAULT_DIGITS } else { 0 };
        destination.put(Names::new(&name, digits).of(number), obj.text.as_bytes())
    })?;
    if !has_surfaces {
        refuse!("an OBJ export holds a scene's B-spline surfaces, and this scene has none");
    }
    Ok(ObjExport { files: destination.publish()?, has_uncut })
}
