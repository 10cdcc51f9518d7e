//! Shapes and worlds, checked against known values and against brute force.

mod bulk;
mod contour;
mod csg;
mod meshes;
mod reference;
mod shadows;
mod shapes;
mod worlds;

use fastrand::Rng;
use kinora_base::{Column, DAffine3, DMat3, DVec3, Vec3s, rotation};
use kinora_field::NoiseSettings;
use kinora_shape::{Leaf, MISS, Operation, Primitive, RayKinds, Rays, Solid, SolidKind, World, WorldBuilder};

const NEAR: f64 = 1e-7;

fn solid(kind: SolidKind) -> Solid {
    Solid { kind, clipped_by: Vec::new(), bounded_by: Vec::new(), hidden_from: RayKinds::NONE }
}

fn placed(primitive: Primitive, to_world: Option<DAffine3>, inverted: bool) -> Solid {
    solid(SolidKind::Leaf(Leaf { primitive, to_world, inverted, opaque: true }))
}

fn leaf(primitive: Primitive) -> Solid {
    placed(primitive, None, false)
}

fn csg(operation: Operation, children: impl IntoIterator<Item = Solid>) -> Solid {
    solid(SolidKind::Csg(operation, children.into_iter().collect()))
}

fn sphere(centre: DVec3, radius: f64) -> Primitive {
    Primitive::Sphere { centre, radius }
}

fn world(solids: impl IntoIterator<Item = Solid>) -> World {
    let mut builder = WorldBuilder::new(NoiseSettings::default());
    solids.into_iter().for_each(|solid| _ = builder.add(solid));
    builder.build()
}

fn rays(lines: &[(DVec3, DVec3)]) -> Rays {
    Rays {
        origins: lines.iter().map(|line| line.0).collect(),
        directions: lines.iter().map(|line| line.1.normalize()).collect(),
        t_min: Column::filled(lines.len(), NEAR),
        t_max: Column::filled(lines.len(), 1e13),
        kinds: Column::filled(lines.len(), RayKinds::CAMERA),
    }
}

#[derive(Debug)]
struct Hit {
    leaf: u32,
    distance: f64,
    point: DVec3,
    normal: DVec3,
    uv: DVec3,
}

fn trace(world: &World, origin: DVec3, direction: DVec3) -> Option<Hit> {
    let hits = world.intersect(&rays(&[(origin, direction)]));
    let (leaf, distance) = (hits.leaves[0], hits.distances[0]);
    let points = Vec3s::filled(1, origin + direction.normalize() * distance);
    let (normal, uv) = (world.normals(&points, &hits).get(0), world.uvs(&points, &hits).get(0));
    (leaf != MISS).then(|| Hit { leaf, distance, point: points.get(0), normal, uv })
}

fn holds(world: &World, point: DVec3) -> bool {
    world.contains(&Vec3s::filled(1, point))[0]
}

#[track_caller]
fn assert_close(actual: DVec3, expected: [f64; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 2e-6), "{actual} should be {expected:?}");
}

/// Returns a point within the cube from -1 to 1.
fn random_vector(random: &mut Rng) -> DVec3 {
    DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
}

/// Returns no transform, or one of the kinds of transform that shapes treat differently.
fn random_placement(random: &mut Rng) -> Option<DAffine3> {
    let (turn, stretch) =
        (rotation(random_vector(random) * 180.0), DMat3::from_diagonal(random_vector(random) * 0.5 + 1.0));
    let matrix =
        [DMat3::IDENTITY, turn * 1.3, stretch, turn * stretch, -stretch * turn].get(random.usize(..6)).copied();
    matrix.map(|matrix| DAffine3::from_mat3_translation(matrix, random_vector(random) * 0.5))
}

fn random_primitive(random: &mut Rng) -> Primitive {
    let (a, b, size) = (random_vector(random), random_vector(random), 0.3 + random.f64());
    match random.u8(..7) {
        0 => sphere(a, size),
        1 => Primitive::Box(kinora_base::Aabb::around(a, b.abs() + 0.2)),
        2 => Primitive::Plane { normal: a.normalize(), distance: size },
        3 => Primitive::Plane { normal: DVec3::AXES[random.usize(..3)], distance: size },
        4 => Primitive::Cone { ends: [a, b], radii: [size; 2], open: false },
        5 => Primitive::Cone { ends: [a, b], radii: [size, random.f64() * f64::from(random.u8(..2))], open: false },
        _ => Primitive::quadric(DVec3::new(1.0, f64::from(random.i8(-1..2)), size), DVec3::ZERO, b * 0.5, -size),
    }
}

/// Returns runs of rays that are close together, scattered, or along the axes, towards the cube from -1 to 1.
fn random_lines(random: &mut Rng, count: usize) -> Vec<(DVec3, DVec3)> {
    let mut lines = Vec::new();
    while lines.len() < count {
        let (eye, target, spread) =
            (random_vector(random) * 4.0, random_vector(random), [0.02, 0.3, 2.0][random.usize(..3)]);
        let style = random.u8(..4);
        lines.extend((0..16).map(|_| match style {
            0 => (eye, target + random_vector(random) * spread - eye),
            1 => (target * 2.0 + random_vector(random) * spread, DVec3::AXES[eye.max_position()] * eye.x),
            _ => (eye + random_vector(random) * spread, target + random_vector(random) * spread - eye),
        }));
    }
    lines.truncate(count);
    lines
}
