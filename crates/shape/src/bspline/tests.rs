//! Rays against B-spline surfaces.

use super::{BSpline, Look};
use crate::prelude::*;
use fastrand::Rng;
use kinora_surface::{Axis, Direction, Net};

/// The exact unit sphere, which has two poles and a seam.
fn sphere() -> Net {
    let along = Axis::new(Direction::V, 3, 5, false, vec![0.0, 0.0, 0.0, 0.5, 0.5, 1.0, 1.0, 1.0]).expect("an axis");
    let profile = [(0.0, -1.0), (1.0, -1.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(x, y)| DVec3::new(x, y, 0.0));
    let net = Net::revolved(along, &profile).expect("a net");
    let weight = |at: usize| [1.0, std::f64::consts::FRAC_1_SQRT_2][at % 2];
    net.with_weights((0..40).map(|at| weight(at) * weight(at / 8)).collect()).expect("weights")
}

/// A bicubic closed surface with deep dents, which keeps clear of the origin.
fn lumpy(random: &mut Rng) -> Net {
    let axes = [Axis::uniform(Direction::U, 4, 12, true), Axis::uniform(Direction::V, 4, 11, false)];
    let point = |at: usize| {
        let point = sphere().point([(at % 12) as f64 / 12.0, (at / 12) as f64 / 10.0].into());
        point * if (12..120).contains(&at) { 0.6 + random.f64() } else { 1.0 }
    };
    Net::new(axes.map(|axis| axis.expect("an axis")), (0..132).map(point).collect()).expect("a net")
}

fn shape(net: Net, look: Look) -> Primitive {
    Primitive::bspline(net, look).expect("a sound look")
}

fn anywhere(random: &mut Rng) -> DVec3 {
    DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
}

fn cast(spline: &BSpline, mut ray: impl FnMut() -> (DVec3, DVec3)) -> (RayPacket, Lanes, HitPacket) {
    let (mut origin, mut direction, mut hits) = (Points::default(), Points::default(), HitPacket::default());
    for lane in 0..PACKET {
        let (from, to) = ray();
        origin.set_lane(lane, from);
        direction.set_lane(lane, (to - from).normalize());
    }
    let rays = RayPacket { origin, direction, t_max: [1e9; PACKET], active: !0, ..RayPacket::default() };
    (rays, spline.intersect(&rays, NoiseSettings::default(), &mut hits), hits)
}

#[test]
fn a_rational_sphere_is_crossed_where_the_formula_says_even_at_its_rim() {
    let (random, sphere) = (&mut Rng::with_seed(1), shape(sphere(), Look::Solid));
    let sphere = sphere.as_bspline().expect("a surface");
    for round in 0..600 {
        let (rays, hit_lanes, hits) = cast(sphere, || {
            let out = anywhere(random).normalize();
            let clearance = [0.7 * random.f64(), 1.0 - 1e-3, 1.0 + 1e-6, 1.0 - 1e-6][round % 4];
            (out * clearance + out.cross(anywhere(random)).normalize() * 3.0, out * clearance)
        });
        let normals = sphere.normals(&rays.origin, &hits, hit_lanes, NoiseSettings::default());
        for lane in 0..PACKET {
            let ray = rays.ray(lane);
            let expected = 3.0 - (1.0 - ray.at(3.0).length_squared()).sqrt();
            assert_eq!(hit_lanes >> lane & 1 == 1, expected.is_finite(), "{ray:?}");
            if expected.is_finite() {
                assert!((hits.distance[lane] - expected).abs() < 1e-8, "{ray:?}: {}", hits.distance[lane]);
                assert!(normals.lane::<DVec3>(lane).normalize().distance(ray.at(expected)) < 1e-4);
            }
        }
    }
}

/// Half of the rays aim at poles, seams and the joins of spans and cells.
fn assert_no_leak(rays: usize) {
    let random = &mut Rng::with_seed(2);
    for net in [sphere(), lumpy(random)] {
        let shape = shape(net.clone(), Look::Solid);
        let spline = shape.as_bspline().expect("a surface");
        assert!(spline.has_inside());
        for round in 0..rays / PACKET {
            let (rays, hit_lanes, _) = cast(spline, || {
                let join = [f64::from(random.u8(..=48)) / 48.0, f64::from(random.u8(..=32)) / 32.0];
                (anywhere(random) * 0.2, if round % 2 == 0 { net.point(join.into()) } else { anywhere(random) })
            });
            assert_eq!(hit_lanes, !0, "{:?} leaks", rays.ray(hit_lanes.trailing_ones() as usize % PACKET));
            assert_eq!(spline.contains(&rays.origin, !0, NoiseSettings::default()), !0);
            let outside = rays.direction.map(|parts| parts.map(|part| part * 1.7));
            assert_eq!(spline.contains(&outside, !0, NoiseSettings::default()), 0);
        }
    }
}

#[test]
fn closed_surfaces_do_not_leak() {
    assert_no_leak(10_000);
}

#[test]
#[ignore = "a million rays take too long for every run of the tests"]
fn a_million_rays_find_no_leak() {
    assert_no_leak(1_000_000);
}

#[test]
fn a_fibre_is_a_round_tube_with_gaps_beside_it() {
    let axes = Direction::BOTH.map(|way| Axis::uniform(way, 2, 2, false).expect("an axis"));
    let square = Net::new(axes, vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::X + DVec3::Y]).expect("a net");
    let fibres = shape(square, Look::Fibres { counts: [3, 0], radius: 0.05 });
    for (x, expected) in [(0.5, Some(0.95)), (0.53, Some(0.96)), (0.56, None), (1.04, Some(0.97))] {
        let ray = || (DVec3::new(x, 0.3, -1.0), DVec3::new(x, 0.3, 0.0));
        let (_, hit_lanes, hits) = cast(fibres.as_bspline().expect("a surface"), ray);
        assert_eq!((hit_lanes != 0).then(|| (hits.distance[0] * 1e9).round() / 1e9), expected);
    }
}
