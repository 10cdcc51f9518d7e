//! Triangle meshes. All copies of one share its lists and its BVH.

mod closest;
mod contour;
mod data;
mod patch;
mod skinning;

pub(crate) use closest::ClosestFacets;
pub use data::{MeshData, MeshTriangle};
pub use patch::BicubicPatch;

use crate::prelude::*;
use crate::{Bvh, TextureWeights};
use kinora_base::Shared;
use kinora_kernel::shape::triangle::Facet;
use rayon::prelude::*;
use std::sync::OnceLock;

/// Meshes with more faces give up a little speed for a smaller BVH. This limit and [`LARGE_BOX_COST`] are choices.
const LARGE: usize = 1 << 19;
/// In such a mesh a box is taken to cost as much as so many faces, and in others as much as one.
const LARGE_BOX_COST: f64 = 6.0;
/// The most consecutive faces that share a box.
const MAX_RUN: usize = 8;
/// So few runs need no BVH. Some exporters write a mesh for each triangle.
const FEW_RUNS: usize = 2;
/// Runs are found in batches of so many faces at a time.
const BATCH: usize = 1 << 15;
/// Tilts the ray of an inside test, which would otherwise often run exactly through the edges of a regular mesh.
const TILT: DVec3 = DVec3::new(1.414_213e-5, -1.732_051e-5, 2.236_068e-5);
/// A direction that no face of an ordinary model lies along.
const SKEW: DVec3 = DVec3::new(0.31, 0.87, 0.43);

/// A mesh that has passed its checks.
#[derive(Clone, Debug, Content)]
pub struct Mesh {
    faces: Shared<Faces>,
    /// The direction of the rays that test for the inside, in the mesh's own space.
    inside_direction: Option<DVec3>,
}

#[derive(Debug, Content)]
struct Faces {
    data: MeshData,
    /// The items of the BVH.
    #[content(skip)]
    runs: Vec<Run>,
    /// The BVH is not built before it is needed. By then a still has freed its tokens, which are as large.
    #[content(skip)]
    bvh: OnceLock<Bvh>,
    #[content(skip)]
    bounds: Aabb,
    /// Whether the mesh has an inside that spills out through a hole.
    #[content(skip)]
    leaks: bool,
}

/// Faces that follow one another and are cheaper to test together than to box apart, such as the halves of a quad.
type Run = std::ops::Range<u32>;

impl Primitive {
    /// Makes a mesh, unless its lists do not fit together.
    pub fn mesh(data: MeshData) -> Result<Self, ShapeError> {
        Ok(Self::shape(Mesh::new(data.checked()?)))
    }

    /// Makes a mesh that has an inside if it is closed, and otherwise none.
    pub fn solid_if_closed(data: MeshData) -> Result<Self, ShapeError> {
        let data = data.checked()?;
        let inside_vector = MeshData::are_closed(&[&data]).then(|| SKEW.normalize());
        Ok(Self::shape(Mesh::build(MeshData { inside_vector, ..data }, false)))
    }

    /// Returns the mesh, if the primitive is one.
    pub fn as_mesh(&self) -> Option<&Mesh> {
        if let Self::Shape(shape) = self { shape.downcast() } else { None }
    }
}

/// Finds the runs in the batch of faces from `first`, and their bounds.
fn find_runs(data: &MeshData, first: usize) -> (Vec<Run>, Aabb) {
    // Costs are in units of the test of one face.
    let box_cost = if data.faces.len() > LARGE { LARGE_BOX_COST } else { 1.0 };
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
        match runs.last_mut().filter(|run| run.end == face && run.len() < MAX_RUN) {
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
        let leaks = data.inside_vector.is_some() && data.rim_hash(0.0) != 0;
        Self::build(data, leaks)
    }

    fn build(data: MeshData, leaks: bool) -> Self {
        let (batches, bounds): (Vec<_>, Vec<_>) = match data.faces.len() {
            ..=BATCH => [find_runs(&data, 0)].into_iter().unzip(),
            faces => (0..faces).into_par_iter().step_by(BATCH).map(|first| find_runs(&data, first)).unzip(),
        };
        let (runs, bounds) = ({ batches }.concat(), bounds.into_iter().fold(Aabb::EMPTY, Aabb::union));
        let bvh = OnceLock::new();
        Self { inside_direction: data.inside_vector, faces: Shared::new(Faces { data, runs, bvh, bounds, leaks }) }
    }

    fn bvh(&self) -> &Bvh {
        let Faces { data, runs, bvh, .. } = &*self.faces;
        get_or_build(bvh, || Bvh::from_fn(runs.len(), |run| data.bounds_of(runs[run].clone())))
    }

    /// Returns the mesh's lists.
    pub fn data(&self) -> &MeshData {
        &self.faces.data
    }

    /// Returns the number of faces.
    pub fn face_count(&self) -> usize {
        self.faces.data.faces.len()
    }

    /// Returns the corners of a face.
    pub fn corners(&self, face: usize) -> [DVec3; 3] {
        self.faces.data.corners(face)
    }

    /// Returns the uvs at a face's corners.
    pub fn corner_uvs(&self, face: usize) -> [DVec2; 3] {
        self.faces.data.corner_uvs(face)
    }

    /// Visits the runs that the rays may meet, as [`Traversal::run`](crate::bvh::Traversal::run) does items.
    #[inline(always)]
    fn traverse<S: Simd>(&self, simd: S, rays: &RayPacket, mut visit: impl FnMut(Run, Lanes) -> Option<f32x16<S>>) {
        let runs = &self.faces.runs;
        if runs.len() <= FEW_RUNS {
            for run in runs {
                visit(run.clone(), rays.active);
            }
        } else if let Some((mut traversal, root)) = self.bvh().start(simd, rays, rays.active) {
            traversal.run(
                root,
                #[inline(always)]
                |run, lanes| visit(runs[run as usize].clone(), lanes),
            );
        }
    }

    #[simd]
    fn search<S: Simd>(&self, simd: S, rays: &RayPacket, hits: &mut HitPacket) -> Lanes {
        let (data, mut closest) = (self.data(), ClosestFacets::new(rays));
        self.traverse(
            simd,
            rays,
            #[inline(always)]
            |run, lanes| {
                let mut any_hit = false;
                for face in run {
                    any_hit |= closest.test(simd, &Facet::new(data.corners(face as usize)), face, None, lanes);
                }
                if any_hit { Some(closest.rounded_t_max(simd)) } else { None }
            },
        );
        closest.finish(simd, hits)
    }

    /// Returns the rays that cross an odd number of faces.
    #[simd]
    fn odd_hits<S: Simd>(&self, simd: S, rays: &RayPacket) -> Lanes {
        let mut odd = 0;
        self.traverse(
            simd,
            rays,
            #[inline(always)]
            |run, lanes| {
                for face in run {
                    let facet = Facet::new(self.corners(face as usize));
                    for half in halves(simd, lanes) {
                        odd ^= half.lanes(facet.intersect(&rays.load(half, lanes, None)).0);
                    }
                }
                None
            },
        );
        odd
    }
}

/// Returns the weights of a face's corners at a hit.
fn corner_weights(hit: Hit) -> [f32; 3] {
    let [second, third] = hit.coords;
    [1.0 - second - third, second, third]
}

impl Shape for Mesh {
    fn name(&self) -> &'static str {
        "mesh"
    }

    fn bounds(&self) -> Aabb {
        self.faces.bounds
    }

    fn bounds_hold_inside(&self) -> bool {
        !self.faces.leaks
    }

    fn refitted(&self, to_world: &DAffine3) -> Option<Box<dyn Shape>> {
        let inside_direction = Some((to_world.matrix3.inverse() * self.inside_direction?).normalize());
        Some(Box::new(Self { faces: self.faces.clone(), inside_direction }))
    }

    fn prepare(&self, _: NoiseSettings) {
        if self.faces.runs.len() > FEW_RUNS {
            self.bvh();
        }
    }

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        vectorized!(simd => self.search(simd, rays, hits))
    }

    fn has_inside(&self) -> bool {
        self.inside_direction.is_some()
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        let Some(direction) = self.inside_direction else { return 0 };
        let rays = RayPacket { mode: TraceMode::AnyHit, ..RayPacket::parallel(*points, direction + TILT, active) };
        vectorized!(simd => self.odd_hits(simd, &rays))
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        map_hits(points, hits, active, |_, hit| {
            let (face, [first, second, third]) = (hit.part as usize, corner_weights(hit));
            match self.faces.data.corner_normals(face) {
                Some(normals) => (normals[0] * first + normals[1] * second + normals[2] * third).as_dvec3(),
                None => Facet::new(self.corners(face)).normal,
            }
        })
    }

    fn uv(&self, _: DVec3, hit: Hit) -> Option<DVec2> {
        let [first, second, third] = self.corner_uvs(hit.part as usize);
        Some(first + (second - first) * f64::from(hit.coords[0]) + (third - first) * f64::from(hit.coords[1]))
    }

    fn texture_weights(&self, _: DVec3, hit: Hit) -> TextureWeights {
        let Some(textures) = self.faces.data.face_textures.get(hit.part as usize) else {
            return TextureWeights::from_slice(&[(None, 1.0)]);
        };
        let [first, second, third] = textures.map(|texture| (texture != MeshData::NO_TEXTURE).then_some(texture));
        if first == second && first == third {
            return TextureWeights::from_slice(&[(first, 1.0)]);
        }
        [first, second, third].into_iter().zip(corner_weights(hit)).collect()
    }
}
