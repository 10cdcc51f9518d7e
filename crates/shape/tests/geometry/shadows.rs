//! Shadow rays, their crossings and their frusta.

use super::*;
use kinora_base::Aabb;
use kinora_shape::curved::torus;
use kinora_shape::{Crossings, Occlusion};

#[test]
fn crossings_are_the_hits_of_rays_that_go_on_from_each() {
    let mut random = Rng::with_seed(14);
    let mut crossed = 0;
    for _ in 0..40 {
        let shells = (1..20).map(|number| leaf(sphere(DVec3::ZERO, 0.1 * f64::from(number))));
        let ring = placed(torus(1.0, 0.3).unwrap().primitive, random_placement(&mut random), false);
        let parts = [(); 3].map(|()| placed(random_primitive(&mut random), random_placement(&mut random), false));
        let ramp = leaf(Primitive::height_field(2, 2, vec![0, 32768, 0, 32768], false, 0.0).unwrap());
        let world = world(shells.chain([ring, ramp, csg(Operation::Merge, parts)]));
        let mut rays = Rays {
            t_min: Column::filled(32, 1e-3),
            t_max: Column::filled(32, 9.0),
            ..rays(&random_lines(&mut random, 32))
        };
        let mut crossings = Crossings::new(32);
        while !rays.t_max.is_empty() {
            let (hits, expected) = (crossings.next_hits(&world, &rays, |_, _| false), world.intersect(&rays));
            assert_eq!(*hits.leaves, *expected.leaves);
            let going: Vec<u32> = (0..).zip(hits.leaves.iter()).filter(|hit| *hit.1 != MISS).map(|hit| hit.0).collect();
            for slot in going.iter().map(|&slot| slot as usize) {
                assert!((hits.distances[slot] - expected.distances[slot]).abs() < 1e-8);
                rays.origins.set(slot, rays.origins.get(slot) + rays.directions.get(slot) * hits.distances[slot]);
                rays.t_max[slot] -= hits.distances[slot];
            }
            crossings.keep(&going);
            (rays, crossed) = (rays.gather(&going), crossed + going.len());
        }
    }
    assert!(crossed > 10_000, "{crossed}");
}

#[test]
fn shadows_tell_glass_from_stone_and_skip_hidden_solids() {
    let ball = |x: f64, z: f64, opaque, hidden_from| {
        let primitive = sphere(DVec3::new(x, 0.0, z), 1.0);
        Solid { hidden_from, ..solid(SolidKind::Leaf(Leaf { primitive, to_world: None, inverted: false, opaque })) }
    };
    let seen = RayKinds::NONE;
    let world = world([
        ball(0.0, 3.0, false, seen),
        ball(3.0, 3.0, false, seen),
        ball(3.0, 6.0, true, seen),
        ball(6.0, 3.0, true, RayKinds::SHADOW),
    ]);
    let mut rays = rays(&[0.0, 3.0, 6.0, 6.0].map(|x| (DVec3::X * x, DVec3::Z)));
    rays.kinds[2] = RayKinds::SHADOW;
    assert_eq!(*world.occluded(&rays), [Occlusion::Filtered, Occlusion::Blocked, Occlusion::Clear, Occlusion::Blocked]);
}

#[test]
fn no_shadow_ray_in_a_clear_frustum_hits_anything() {
    let (mut random, mut clear) = (Rng::with_seed(11), 0);
    let somewhere = |random: &mut Rng, reach: f64| random_vector(random) * reach;
    for _ in 0..600 {
        let floor = match random.bool() {
            true => Primitive::plane(DVec3::Y, -9.0).unwrap(),
            false => Primitive::Box(Aabb::around(DVec3::ZERO, DVec3::splat(9.0))),
        };
        let balls: Vec<_> = (0..20).map(|_| leaf(sphere(somewhere(&mut random, 9.0), 0.5))).collect();
        let world = world(balls.into_iter().chain([leaf(floor), leaf(sphere(DVec3::ZERO, 15.0))]));
        let from = Aabb::around(somewhere(&mut random, 9.0).with_y(-9.0), DVec3::new(0.3, 0.0, 0.3));
        let to = Aabb::around(somewhere(&mut random, 10.0), DVec3::splat(0.5));
        if world.is_unoccluded(&kinora_shape::ShadowFrustum { from, to, skipped: 1e-5 }) {
            clear += 1;
            let ends = [(); 64].map(|()| [from, to].map(|end| end.centre() + end.size() * somewhere(&mut random, 0.5)));
            let mut rays = rays(&ends.map(|[start, end]| (start, end - start)));
            (rays.t_min, rays.t_max) =
                (Column::filled(64, 1e-3), ends.iter().map(|[start, end]| start.distance(*end)).collect());
            assert!(world.intersect(&rays).leaves.iter().all(|&leaf| leaf == MISS), "{from:?} to {to:?}");
        }
    }
    assert!((200..550).contains(&clear), "{clear} frusta were clear");
}
