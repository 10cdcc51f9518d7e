//! Hits on implicit shapes, against POV-Ray's `trace` and against geometry.

use super::*;
use crate::prelude::*;
use glam::DVec4;
use kinora_base::math;
use kinora_field::Function;
use kinora_field::function::{Graph, Term};
use std::f64::consts::{PI, TAU};

fn function(value: impl for<'g> Fn([Term<'g>; 3]) -> Term<'g>) -> Function {
    let graph = Graph::default();
    graph.finish(3, &[value(std::array::from_fn(|index| graph.parameter(index)))]).unwrap()
}

fn as_shape(primitive: &Primitive) -> &dyn Shape {
    let Primitive::Shape(shape) = primitive else { panic!("{primitive:?} is held in place") };
    &*shape.0
}

fn packet(rays: &[(DVec3, DVec3)]) -> RayPacket {
    let (origin, direction, active) =
        (Points::default(), Points::default(), kinora_base::lanes::lanes_within(rays.len(), 0));
    let mut packet = RayPacket { origin, direction, t_min: [1e-4; _], t_max: [1e7; _], active, ..RayPacket::default() };
    for (lane, &(origin, direction)) in rays.iter().enumerate() {
        packet.origin.set_lane(lane, origin);
        packet.direction.set_lane(lane, direction.normalize());
    }
    packet
}

/// Returns each ray's hit point and unit normal.
fn hits(primitive: &Primitive, rays: &RayPacket) -> [Option<(DVec3, DVec3)>; PACKET] {
    let (mut found, mut points) = (HitPacket::default(), Points::default());
    let hit_lanes = as_shape(primitive).intersect(rays, NoiseSettings::default(), &mut found);
    (0..PACKET).for_each(|lane| points.set_lane(lane, rays.ray(lane).at(found.distance[lane])));
    let normals = as_shape(primitive).normals(&points, &found, hit_lanes, NoiseSettings::default());
    let hit = |lane| (points.lane::<DVec3>(lane), normals.lane::<DVec3>(lane).normalize());
    std::array::from_fn(|lane| (hit_lanes >> lane & 1 == 1).then(|| hit(lane)))
}

/// Returns where a ray along x from `start` hits, to POV-Ray's six decimals.
fn hit_along_x(shape: &Isosurface, start: f64) -> Option<f64> {
    hits(&shape.clone().build(), &packet(&[(DVec3::X * start, DVec3::X)]))[0].map(|hit| (hit.0.x * 1e6).round() / 1e6)
}

/// Returns rays from outside towards points near the origin.
fn random_rays(random: &mut fastrand::Rng, spread: f64) -> [(DVec3, DVec3); PACKET] {
    let mut vector = || DVec3::from_array([0; 3].map(|_| random.f64() * 2.0 - 1.0));
    std::array::from_fn(|_| {
        let origin = vector().normalize() * 5.0;
        (origin, vector() * spread - origin)
    })
}

#[test]
fn isosurfaces_are_hit_on_povrays_grid() {
    let ramp = Isosurface::new(function(|[x, ..]| x - 0.3));
    assert_eq!(hit_along_x(&ramp, -3.0), Some(-1.0));
    assert_eq!(hit_along_x(&Isosurface { open: true, ..ramp.clone() }, -3.0), Some(0.300781));
    assert_eq!([0.0, 0.294, 0.299].map(|start| hit_along_x(&ramp, start)), [Some(0.300391), Some(0.300369), None]);
    assert_eq!(hit_along_x(&Isosurface::new(function(|[x, ..]| x * 0.0 - 1.0)), 0.0), Some(1.0));
}

#[test]
fn too_small_a_gradient_moves_and_loses_hits_as_in_povray() {
    let found = [0.0, 1.0, 5.0, 6.0, 7.0]
        .map(|step| hit_along_x(&Isosurface::new(function(|[x, ..]| (step * 0.0937 - 0.41 - x) * 5.0)), -3.0));
    assert_eq!(found, [Some(-0.374023), Some(0.000977), Some(0.063477), Some(0.157227), None]);
}

#[test]
fn a_ray_that_leaves_the_wall_does_not_hit_it() {
    let full = Isosurface::new(function(|[x, ..]| x * 0.0 - 1.0));
    assert_eq!([1.0 - 1e-12, 0.998, 0.99].map(|start| hit_along_x(&full, start)), [None, None, Some(1.0)]);
}

#[test]
fn max_trace_limits_the_hits_on_a_ray() {
    let slab = Isosurface::new(function(|[x, ..]| x.abs() - 0.3));
    let mut rays = packet(&[(DVec3::X * -3.0, DVec3::X)]);
    (rays.t_min[0], rays.rejected[0]) = (hits(&slab.clone().build(), &rays)[0].unwrap().0.x + 3.0, 1);
    assert_eq!(hits(&slab.clone().build(), &rays)[0], None);
    assert!((hits(&Isosurface { max_trace: 2, ..slab }.build(), &rays)[0].unwrap().0.x - 0.300123).abs() < 1e-6);
}

#[test]
fn a_hit_depends_on_neither_its_neighbours_nor_t_max() {
    let ribbed = function(|[x, y, z]| (x * x + y * y + z * z).sqrt() - 0.8 + 0.1 * (x * 20.0).sin());
    let mut random = fastrand::Rng::with_seed(3);
    let shapes =
        [1.1, 2.5, 300.0].map(|max_gradient| Isosurface { max_gradient, ..Isosurface::new(ribbed.clone()) }.build());
    for shape in shapes.into_iter().chain([globe(), JuliaFractal::new(DVec4::new(-0.2, 0.3, 0.1, 0.0)).build()]) {
        for _ in 0..10 {
            let rays = random_rays(&mut random, 0.8);
            let [first, any] = [TraceMode::ClosestHit, TraceMode::AnyHit].map(|mode| {
                let rays = RayPacket { mode, ..packet(&rays) };
                as_shape(&shape).intersect(&rays, NoiseSettings::default(), &mut HitPacket::default())
            });
            assert_eq!(first, any);
            for (&ray, together) in rays.iter().zip(hits(&shape, &packet(&rays))) {
                let mut alone = packet(&[ray]);
                alone.t_max[0] = together.map_or(1e7, |hit| hit.0.distance(ray.0) + 1e-9);
                assert_eq!(hits(&shape, &alone)[0], together);
            }
        }
    }
}

#[test]
fn ground_in_a_vast_container_does_not_shade_itself() {
    let container = Container::Sphere { centre: DVec3::ZERO, radius: 1e8 };
    let ground = Isosurface { container, ..Isosurface::new(function(|[_, y, _]| y)) }.build();
    let (point, up) = hits(&ground, &packet(&[(DVec3::new(0.0, 7.3, 0.0), DVec3::new(1.0, -1.0, 0.0))]))[0].unwrap();
    assert!(point.y.abs() < 0.1);
    assert_eq!(hits(&ground, &packet(&[(point, up)]))[0], None);
}

#[test]
fn bounds_shrink_to_the_solid() {
    let ball = Isosurface::new(function(|[x, y, z]| x * x + y * y + z * z - 0.09)).build();
    let bounds = as_shape(&ball).bounds();
    assert!([bounds.max, -bounds.min].iter().all(|corner| corner.min_element() >= 0.3 && corner.max_element() < 0.32));
}

fn globe() -> Primitive {
    let graph = Graph::default();
    let (u, v) = (graph.parameter(0), graph.parameter(1));
    let function = graph.finish(2, &[u.sin() * v.cos(), u.sin() * v.sin(), u.cos()]).unwrap();
    let container = Container::Sphere { centre: DVec3::ZERO, radius: 1.1 };
    Parametric { function, corners: [DVec2::ZERO, DVec2::new(PI, TAU)], container, accuracy: 1e-4 }.build()
}

#[test]
fn a_parametric_sphere_is_hit_on_the_sphere_and_does_not_shade_itself() {
    let (globe, mut random) = (globe(), fastrand::Rng::with_seed(4));
    for _ in 0..20 {
        let found = hits(&globe, &packet(&random_rays(&mut random, 0.5))).map(Option::unwrap);
        assert!(found.iter().all(|&(point, normal)| (point.length() - 1.0).abs() < 1e-6 && normal.dot(point) > 0.999));
        assert_eq!(hits(&globe, &packet(&found)), [None; PACKET]);
        let opposite = hits(&globe, &packet(&found.map(|(point, _)| (point, -point))));
        assert!(found.iter().zip(opposite).all(|(hit, opposite)| (hit.0 + opposite.unwrap().0).length() < 1e-3));
    }
}

#[test]
fn the_julia_set_of_zero_is_a_ball() {
    for formula in [JuliaFormula::Square, JuliaFormula::Cube] {
        let ball = JuliaFractal { formula, max_iteration: 6, ..JuliaFractal::new(DVec4::ZERO) }.build();
        for (point, normal) in
            hits(&ball, &packet(&random_rays(&mut fastrand::Rng::with_seed(1), 0.4))).map(Option::unwrap)
        {
            assert!((point.length() - 1.0).abs() < 1e-6 && normal.dot(point) > 0.999);
        }
    }
}

#[test]
fn complex_formulas_undo_one_another() {
    use JuliaFormula::*;
    let of = |formula: JuliaFormula, z: &[f64]| formula.function().unwrap().at(z, NoiseSettings::default());
    let powers = (Power(DVec2::X * 0.5), Power(DVec2::X * 2.0));
    let waves = [(Asin, Sin), (Acos, Cos), (Atan, Tan), (Asinh, Sinh), (Acosh, Cosh), (Atanh, Tanh)];
    for (inverse, formula) in waves.into_iter().chain([(Ln, Exp), (Reciprocal, Reciprocal), powers]) {
        let [real, imaginary, ..] = of(formula, &of(inverse, &[0.3, -0.7]));
        assert!(math::hypot(real - 0.3, imaginary + 0.7) < 1e-12, "{formula:?}");
    }
}

#[test]
fn an_isosurface_holds_the_points_where_its_function_is_nan() {
    let shape = Isosurface::new(function(|[x, ..]| x.sqrt() - 0.5)).build();
    let mut points = Points::default();
    points.x[..4].copy_from_slice(&[-0.5, 0.1, 0.5, -1.5]);
    assert_eq!(as_shape(&shape).contains(&points, 0b1111, NoiseSettings::default()), 0b0011);
}
