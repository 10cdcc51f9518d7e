//! Triangle meshes. All copies of one share its lists and its BVH.

mod data;
mod patch;
mod search;

pub use data::{MeshData, MeshTriangle};
pub use patch::BicubicPatch;
pub(crate) use search::FacetSearch;

use crate::basic::Facet;
use crate::form::made;
use crate::lanes::{Points, halves, set_point};
use crate::{Bvh, Crossing, Crossings, Form, Goal, Lanes, Packet, Primitive, ShapeError, TextureWeights, each_lane};
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DAffine3, DVec2, DVec3, Shared, vectorized};
use kinora_field::NoiseSettings;
use rayon::prelude::*;
use std::sync::OnceLock;

/// Meshes with more faces give up a little speed for a smaller BVH.
const LARGE: usize = 1 << 19;
/// So few need no BVH. Some exporters write a mesh for each triangle.
const FEW_RUNS: usize = 2;
/// Runs are found in batches of so many faces at a time.
const BATCH: usize = 1 << 15;
/// Leans the ray of an inside test, which would otherwise often run exactly through the edges of a regular mesh.
const LEAN: DVec3 = DVec3::new(1.414_213e-5, -1.732_051e-5, 2.236_068e-5);

#[derive(Clone, Debug, Content)]
pub struct Mesh {
    faces: Shared<Faces>,
    /// In the mesh's own space.
    inside_direction: Option<DVec3>,
}

#[derive(Debug, Content)]
struct Faces {
    data: MeshData,
    /// The items of the BVH.
    #[content(skip)]
    runs: Vec<Run>,
    /// Not built before it is needed. By then a still has freed its tokens, which are as large.
    #[content(skip)]
    bvh: OnceLock<Bvh>,
    #[content(skip)]
    bounds: Aabb,
    /// Whether it has an inside that spills out through a hole.
    #[content(skip)]
    leaks: bool,
}

/// Faces that follow one another and are cheaper to test together than to box apart, such as the halves of a quad.
type Run = std::ops::Range<u32>;

impl Primitive {
    pub fn mesh(data: MeshData) -> Result<Self, ShapeError> {
        Ok(Self::form(Mesh::new(data.checked()?)))
    }

    pub fn as_mesh(&self) -> Option<&Mesh> {
        if let Self::Shape(form) = self { form.downcast() } else { None }
    }
}

/// For the batch of faces from `first`. Also gives their bounds.
fn find_runs(data: &MeshData, first: usize) -> (Vec<Run>, Aabb) {
    // In units of the cost of testing a face.
    let box_cost = if data.faces.len() > LARGE { 6.0 } else { 1.0 };
    let cost = |bounds: Aabb, faces: usize| {
        let size = bounds.size();
        (size.x * size.y + size.y * size.z + size.z * size.x) * (box_cost + faces as f64)
    };
    let mut runs: Vec<Run> = Vec::new();
    let (mut run_bounds, mut all) = (Aabb::EMPTY, Aabb::EMPTY);
    for face in first as u32..data.faces.len().min(first + BATCH) as u32 {
        let corners = data.corners(face as usize);
        if Facet::new(corners).is_degenerate() {
            continue;
        }
        let bounds = Aabb::of_points(corners);
        all = all.union(bounds);
        let joined = run_bounds.union(bounds);
        match runs.last_mut().filter(|run| run.end == face && run.len() < 8) {
            Some(run) if cost(joined, run.len() + 1) < cost(run_bounds, run.len()) + cost(bounds, 1) => {
                (run.end, run_bounds) = (face + 1, joined);
            }
            _ => {
                runs.push(face..face + 1);
                run_bounds = bounds;
            }
        }
    }
    (runs, all)
}

impl Mesh {
    fn new(data: MeshData) -> Self {
        let (batches, bounds): (Vec<_>, Vec<_>) = match data.faces.len() {
            ..=BATCH => [find_runs(&data, 0)].into_iter().unzip(),
            faces => (0..faces).into_par_iter().step_by(BATCH).map(|first| find_runs(&data, first)).unzip(),
        };
        let (runs, bounds) = ({ batches }.concat(), bounds.into_iter().fold(Aabb::EMPTY, Aabb::union));
        let bvh = OnceLock::new();
        let leaks = data.inside_vector.is_some() && data.has_rim();
        Self { inside_direction: data.inside_vector, faces: Shared::new(Faces { data, runs, bvh, bounds, leaks }) }
    }

    fn bvh(&self) -> &Bvh {
        let Faces { data, runs, bvh, .. } = &*self.faces;
        made(bvh, || Bvh::from_fn(runs.len(), |run| data.bounds_of(runs[run].clone())))
    }

    pub fn data(&self) -> &MeshData {
        &self.faces.data
    }

    pub fn face_count(&self) -> usize {
        self.faces.data.faces.len()
    }

    pub fn corners(&self, face: usize) -> [DVec3; 3] {
        self.faces.data.corners(face)
    }

    /// `None` for a flat face.
    pub fn corner_normals(&self, face: usize) -> Option<[DVec3; 3]> {
        Some(self.faces.data.corner_normals(face)?.map(|normal| normal.as_dvec3()))
    }

    pub fn corner_uvs(&self, face: usize) -> [DVec2; 3] {
        self.faces.data.corner_uvs(face)
    }

    /// Visits the runs that the rays may meet, as [`Walk::run`](crate::bvh::Walk::run) does items.
    #[inline(always)]
    fn along<S: Simd>(
        &self,
        simd: S,
        rays: &Packet,
        goal: Goal,
        mut visit: impl FnMut(Run, Lanes) -> Option<f32x16<S>>,
    ) {
        let runs = &self.faces.runs;
        if runs.len() <= FEW_RUNS {
            runs.iter().for_each(
                #[inline(always)]
                |run| _ = visit(run.clone(), rays.active),
            );
        } else if let Some((mut walk, root)) = self.bvh().start(simd, rays, rays.active) {
            walk.run(
                root,
                goal,
                #[inline(always)]
                |run, lanes| visit(runs[run as usize].clone(), lanes),
            );
        }
    }

    #[simd]
    fn search<S: Simd>(&self, simd: S, rays: &Packet, goal: Goal, found: &mut Crossings) -> Lanes {
        let (data, mut search) = (self.data(), FacetSearch::new(rays, goal));
        self.along(
            simd,
            rays,
            goal,
            #[inline(always)]
            |run, lanes| {
                let mut crossed = false;
                for face in run {
                    crossed |= search.test(simd, &Facet::new(data.corners(face as usize)), face, None, lanes);
                }
                if crossed { Some(search.reach(simd)) } else { None }
            },
        );
        search.finish(simd, found)
    }

    /// The rays that cross an odd number of faces.
    #[simd]
    fn odd_crossings<S: Simd>(&self, simd: S, rays: &Packet) -> Lanes {
        let mut odd = 0;
        self.along(
            simd,
            rays,
            Goal::Any,
            #[inline(always)]
            |run, lanes| {
                for face in run {
                    let facet = Facet::new(self.corners(face as usize));
                    for half in halves(simd, lanes) {
                        odd ^= half.lanes(facet.meet(simd, &half.load_rays(rays, lanes, None)).crossed);
                    }
                }
                None
            },
        );
        odd
    }
}

/// The weights of a face's corners at a crossing.
fn corner_weights(crossing: Crossing) -> [f32; 3] {
    let [second, third] = crossing.coords;
    [1.0 - second - third, second, third]
}

impl Form for Mesh {
    fn name(&self) -> &'static str {
        "mesh"
    }

    fn bounds(&self) -> Aabb {
        self.faces.bounds
    }

    fn bounds_hold_inside(&self) -> bool {
        !self.faces.leaks
    }

    fn refitted(&self, to_world: &DAffine3) -> Option<Box<dyn Form>> {
        let inside_direction = Some((to_world.matrix3.inverse() * self.inside_direction?).normalize());
        Some(Box::new(Self { faces: self.faces.clone(), inside_direction }))
    }

    fn get_ready(&self, _: NoiseSettings) {
        if self.faces.runs.len() > FEW_RUNS {
            self.bvh();
        }
    }

    fn first_crossings(&self, rays: &Packet, _: NoiseSettings, found: &mut Crossings) -> Lanes {
        vectorized!(simd => self.search(simd, rays, Goal::Nearest, found))
    }

    fn any_crossings(&self, rays: &Packet, _: NoiseSettings, scratch: &mut Crossings) -> Lanes {
        vectorized!(simd => self.search(simd, rays, Goal::Any, scratch))
    }

    fn has_inside(&self) -> bool {
        self.inside_direction.is_some()
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        let Some(direction) = self.inside_direction else { return 0 };
        let rays = Packet::parallel(*points, direction + LEAN, active);
        vectorized!(simd => self.odd_crossings(simd, &rays))
    }

    fn normals(&self, _: &Points, crossings: &Crossings, active: Lanes, _: NoiseSettings) -> Points {
        let mut normals = Points::default();
        for lane in each_lane(active) {
            let face = crossings.part[lane] as usize;
            let [first, second, third] = corner_weights(crossings.get(lane));
            let normal = match self.faces.data.corner_normals(face) {
                Some(normals) => (normals[0] * first + normals[1] * second + normals[2] * third).as_dvec3(),
                None => Facet::new(self.corners(face)).normal,
            };
            set_point(&mut normals, lane, normal);
        }
        normals
    }

    fn uv(&self, _: DVec3, crossing: Crossing) -> Option<DVec2> {
        let [first, second, third] = self.corner_uvs(crossing.part as usize);
        Some(first + (second - first) * f64::from(crossing.coords[0]) + (third - first) * f64::from(crossing.coords[1]))
    }

    fn texture_weights(&self, _: DVec3, crossing: Crossing) -> TextureWeights {
        let Some(textures) = self.faces.data.face_textures.get(crossing.part as usize) else {
            return TextureWeights::from_slice(&[(None, 1.0)]);
        };
        let [first, second, third] = textures.map(|texture| (texture != MeshData::NO_TEXTURE).then_some(texture));
        if first == second && first == third {
            return TextureWeights::from_slice(&[(first, 1.0)]);
        }
        [first, second, third].into_iter().zip(corner_weights(crossing)).collect()
    }
}
