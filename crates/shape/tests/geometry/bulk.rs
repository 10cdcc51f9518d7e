//! Many spheres or tubes as one shape.

use glam::Vec3;
use kinora_base::{DVec3, lanes::Lanes};
use kinora_field::NoiseSettings;
use kinora_shape::bulk::{Bulk, Elements, Radii, Spheres, Tubes};
use kinora_shape::{HitPacket, PACKET, Primitive, RayPacket, Shape};

/// Checks a bulk shape against a search through all its elements, and each hit against the surface's definition.
fn check<E: Elements>(elements: E, random: &mut fastrand::Rng) {
    let Some(Primitive::Shape(shape)) = Primitive::bulk(elements).expect("lists that fit") else { panic!("no shape") };
    let (bulk, noise, mut hit_count) =
        (shape.downcast::<Bulk<E>>().expect("a bulk shape"), NoiseSettings::default(), 0);
    let elements = bulk.elements();
    let all = || (0..elements.count()).filter(|&number| elements.radius(number) > 0.0);
    for _ in 0..6 {
        let mut rays = RayPacket { t_max: [f64::INFINITY; PACKET], active: Lanes::MAX, ..RayPacket::default() };
        for lane in 0..PACKET {
            rays.origin.set_lane(lane, point(random).as_dvec3());
            rays.direction.set_lane(lane, if lane == 0 { DVec3::X } else { point(random).as_dvec3() });
        }
        let mut hits = HitPacket::default();
        let (found, inside) = (bulk.intersect(&rays, noise, &mut hits), bulk.contains(&rays.origin, Lanes::MAX, noise));
        let shadow_rays = RayPacket { mode: kinora_shape::TraceMode::AnyHit, ..rays };
        assert_eq!(bulk.intersect(&shadow_rays, noise, &mut HitPacket::default()), found);
        for lane in 0..PACKET {
            let own = rays.ray(lane);
            let (origin, direction) = (own.origin.into(), own.direction.into());
            let ray = kinora_kernel::shape::Ray { origin, direction, t_min: 0.0, t_max: f64::INFINITY, active: true };
            let first = all().map(|number| elements.first_hit(number, &ray)).fold(f64::INFINITY, f64::min);
            let depth = |number: usize, t: f64| elements.radius(number) - elements.outward(number, own.at(t)).length();
            assert_eq!(inside >> lane & 1 == 1, all().any(|number| depth(number, 0.0) > 0.0));
            assert_eq!(found >> lane & 1 == 1, first.is_finite());
            if first.is_finite() {
                assert_eq!(hits.distance[lane], first);
                assert!(depth(hits.part[lane] as usize, first).abs() < 1e-9);
                // The ray crosses no surface on its way.
                assert!(all().all(|number| (depth(number, 0.0) > 0.0) == (depth(number, 0.99 * first) > 0.0)));
                hit_count += 1;
            }
        }
    }
    assert!(hit_count > 10, "{hit_count}");
}

fn point(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32()) * 20.0 - 10.0
}

#[test]
fn rays_and_points_find_what_a_search_through_all_elements_finds() {
    let random = &mut fastrand::Rng::with_seed(3);
    for count in [600, 20_000] {
        let mut points = Vec::from_iter((0..count).map(|_| point(random)));
        // One lies far off, and many coincide.
        points[0] = Vec3::splat(1e7);
        points[1..40].fill(Vec3::ONE);
        let size = if count < 1000 { 0.8 } else { 0.25 };
        let radii = Radii::Each((0..count).map(|_| size * (random.f32() - 0.1).max(0.0)).collect());
        check(Spheres { centres: points.clone(), radii: radii.clone() }, random);
        let ends = Vec::from_iter(points.iter().map(|&start| start + point(random) * 0.1 * f32::from(random.u8(0..3))));
        let pairs = (0..count).map(|number| [number, count + number]).collect();
        check(Tubes { points: [points, ends].concat(), pairs, radii }, random);
    }
}

#[test]
fn a_ray_along_a_tube_meets_its_round_ends() {
    let tubes = Tubes { points: vec![Vec3::ZERO, Vec3::X * 3.0], pairs: vec![[0, 1]], radii: Radii::Same(0.5) };
    let hit = |t_min: f64| {
        let (origin, direction) = (DVec3::new(-2.0, 0.3, 0.0).into(), DVec3::X.into());
        tubes.first_hit(0, &kinora_kernel::shape::Ray { origin, direction, t_min, t_max: 9.0, active: true })
    };
    assert!((hit(0.0) - 1.6).abs() < 1e-12 && (hit(1.7) - 5.4).abs() < 1e-12 && hit(5.5).is_infinite());
}
