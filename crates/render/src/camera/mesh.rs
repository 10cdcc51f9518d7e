//! The mesh camera, whose rays leave from faces along their normals.

use super::{Positions, RawRays, Sensor};
use crate::Options;
use crate::integrator::Radiance;
use glam::Vec4;
use kinora_base::{Aabb, DMat3, DVec2, DVec3, Transform, Triple, random};
use kinora_scene::{Body, Camera, MeshCamera};
use kinora_shape::{Bvh, Mesh, PACKET};

/// How far outside a face's uv triangle a position may lie, so that none falls between two faces.
const UV_SLACK: f64 = 1e-6;

pub(super) struct MeshCameraView<'a> {
    settings: &'a MeshCamera,
    meshes: Vec<(&'a Mesh, Transform)>,
    /// A BVH over the uv triangles of all faces, for distribution 3.
    uv_tree: Option<Bvh>,
    /// How far along the normal the rays start.
    offset: f64,
    reversed: bool,
    /// The picture's width and height in pixels.
    size: [usize; 2],
}

impl<'a> MeshCameraView<'a> {
    pub fn new(camera: &Camera, settings: &'a MeshCamera, options: &Options) -> Self {
        let meshes: Vec<_> = (settings.meshes.iter())
            .filter_map(|object| {
                let Body::Primitive(primitive) = &object.body else { return None };
                let placement = object.to_parent();
                Some((primitive.as_mesh()?, Transform::new(placement)))
            })
            .collect();
        let uv_tree = (settings.distribution == 3).then(|| {
            let triangles =
                meshes.iter().flat_map(|(mesh, _)| (0..mesh.face_count()).map(|face| mesh.corner_uvs(face)));
            let bounds = |uvs: [DVec2; 3]| Aabb::of_points(uvs.map(|uv| uv.extend(0.0))).grown(UV_SLACK);
            Bvh::new(&triangles.map(bounds).collect::<Vec<_>>())
        });
        let (offset, reversed) = (camera.location.z, camera.direction.z < -1e-10);
        Self { settings, meshes, uv_tree, offset, reversed, size: [options.width as usize, options.height as usize] }
    }

    pub fn t_max(&self) -> Option<f64> {
        Some(self.settings.max_distance).filter(|&t_max| t_max > 1e-10)
    }

    /// Returns the mean of the rays that each position has.
    pub fn sample(&self, sensor: &mut Sensor, positions: &Positions) -> Radiance {
        let mut result = Radiance::clear(positions.len());
        let mut sums = vec![(Vec4::ZERO, 0.0); positions.len()];
        let rays = if self.settings.distribution < 2 { self.settings.rays_per_pixel } else { 1 };
        for number in 0..rays {
            let raw = self.generate_rays(positions, number as usize);
            let slots = raw.slots.clone().unwrap_or_else(|| (0..positions.len() as u32).collect());
            if slots.is_empty() {
                break;
            }
            let radiance =
                sensor.trace(raw, positions, positions.seeds().iter().map(|&seed| random::mix(seed, number)).collect());
            for slot in slots.into_iter().map(|slot| slot as usize) {
                let (sum, count) = &mut sums[slot];
                (*sum, *count) = (*sum + radiance.value(slot), *count + 1.0);
                result.set_value(slot, *sum / *count);
                result.distances[slot] = result.distances[slot].min(radiance.distances[slot]);
            }
        }
        result
    }

    /// Returns the `number`th ray of each position.
    pub fn generate_rays(&self, positions: &Positions, number: usize) -> RawRays {
        let [width, height] = self.size;
        RawRays::from_fn(positions.len(), |slot| {
            // POV-Ray aims from a pixel's corner and takes faces one row late. Scenes are built to make up for both.
            let position = positions.get(slot) - 0.5;
            let column = ((position.x + 0.5) as usize).min(width - 1);
            let row = ((position.y - 0.5) as usize).min(height - 1);
            let (mesh, face) = match self.settings.distribution {
                0 => (number, row * width + column),
                1 => self.find_face((number * height + row) * width + column)?,
                2 => {
                    let block = (width / self.meshes.len().max(1)).max(1);
                    (column / block, row * block + column % block)
                }
                _ => return self.ray_at_uv(DVec2::new(position.x / width as f64, 1.0 - position.y / height as f64)),
            };
            self.ray(mesh, face, DVec3::splat(1.0 / 3.0), false)
        })
    }

    /// Returns the mesh and face for a face number that runs on from one mesh to the next.
    fn find_face(&self, mut face: usize) -> Option<(usize, usize)> {
        for (index, (mesh, _)) in self.meshes.iter().enumerate() {
            match face.checked_sub(mesh.face_count()) {
                Some(later) => face = later,
                None => return Some((index, face)),
            }
        }
        None
    }

    fn ray_at_uv(&self, uv: DVec2) -> Option<(DVec3, DVec3)> {
        let mut first: Option<((usize, usize), DVec3)> = None;
        let point = Triple::new([uv.x; PACKET], [uv.y; PACKET], [0.0; PACKET]);
        self.uv_tree.as_ref()?.traverse_points(&point, 1, &mut |item, _| {
            if let Some((mesh, face)) = self.find_face(item) {
                let [a, b, c] = self.meshes[mesh].0.corner_uvs(face).map(|corner| corner.extend(1.0));
                let weights = DMat3::from_cols(a, b, c).inverse() * uv.extend(1.0);
                if weights.cmpge(DVec3::splat(-UV_SLACK)).all() && first.is_none_or(|(found, _)| (mesh, face) < found) {
                    first = Some(((mesh, face), weights));
                }
            }
            0
        });
        first.and_then(|((mesh, face), weights)| self.ray(mesh, face, weights, self.settings.smooth))
    }

    fn ray(&self, mesh: usize, face: usize, weights: DVec3, smooth: bool) -> Option<(DVec3, DVec3)> {
        let (mesh, placement) = self.meshes.get(mesh).filter(|(mesh, _)| face < mesh.face_count())?;
        let blend = |[a, b, c]: [DVec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let corners @ [a, b, c] = mesh.corners(face);
        let normals = mesh.data().corner_normals(face).filter(|_| smooth);
        let normal = normals.map_or((c - a).cross(b - a), |all| blend(all.map(DVec3::from))).try_normalize()?;
        let origin = placement.to_outer.transform_point3(blend(corners) + normal * self.offset);
        Some((origin, placement.normal_to_outer(if self.reversed { -normal } else { normal })))
    }
}
