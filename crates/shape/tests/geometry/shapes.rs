//! The shapes that have formulas.

use super::*;
use kinora_base::Aabb;

#[test]
fn a_ray_changes_sides_at_each_crossing_and_nowhere_else() {
    let mut random = Rng::with_seed(1);
    let mut crossings = 0;
    for _ in 0..300 {
        let shape = placed(random_primitive(&mut random), random_placement(&mut random), random.bool());
        let world = world([shape.clone()]);
        for (origin, direction) in random_lines(&mut random, 16) {
            let hit = trace(&world, origin, direction).filter(|hit| hit.distance < 100.0);
            let (started_inside, reach) = (holds(&world, origin), hit.as_ref().map_or(100.0, |hit| hit.distance));
            for _ in 0..20 {
                assert_eq!(
                    holds(&world, origin + direction.normalize() * reach * random.f64()),
                    started_inside,
                    "{shape:?}"
                );
            }
            let Some(hit) = hit else { continue };
            crossings += 1;
            assert_eq!(hit.normal.dot(direction) > 0.0, started_inside, "{shape:?}");
            let along = hit.normal.any_orthonormal_vector() * 1e-6;
            assert!(holds(&world, hit.point + along - hit.normal * 1e-8), "{shape:?} {hit:?}");
            assert!(!holds(&world, hit.point + along + hit.normal * 1e-8), "{shape:?} {hit:?}");
        }
    }
    assert!(crossings > 2000, "{crossings}");
}

#[test]
fn a_transform_moves_hits_with_the_shape() {
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let (primitive, placement) = (random_primitive(&mut random), random_placement(&mut random));
        let (still, moved) = (world([leaf(primitive.clone())]), world([placed(primitive.clone(), placement, false)]));
        let by = placement.unwrap_or_default();
        for (origin, direction) in random_lines(&mut random, 16) {
            let Some(before) = trace(&still, origin, direction).filter(|hit| hit.distance < 100.0) else { continue };
            let after = trace(&moved, by.transform_point3(origin), by.transform_vector3(direction)).unwrap();
            assert_close(after.point, by.transform_point3(before.point).into());
            if ["sphere", "box"].contains(&primitive.name()) {
                assert_close(after.uv, before.uv.into());
            }
        }
    }
}

#[test]
fn open_cones_have_no_caps_but_keep_their_inside() {
    let tube = |open| world([leaf(Primitive::cone([DVec3::ZERO, DVec3::Y], [1.0, 1.0], open).unwrap())]);
    assert_close(trace(&tube(false), DVec3::Y * 3.0, -DVec3::Y).unwrap().normal, [0.0, 1.0, 0.0]);
    assert!(trace(&tube(true), DVec3::Y * 3.0, -DVec3::Y).is_none());
    assert!(holds(&tube(true), DVec3::Y * 0.5));
    assert_close(trace(&tube(true), DVec3::Y * 1.5, DVec3::new(1.0, -1.0, 0.0)).unwrap().point, [1.0, 0.5, 0.0]);
}

#[test]
fn a_disc_is_a_ring_whose_inside_is_a_half_space() {
    let ring = world([leaf(Primitive::disc(DVec3::Y, DVec3::Y * 5.0, 2.0, 1.0).unwrap())]);
    let hit_at = |x| trace(&ring, DVec3::new(x, 4.0, 0.0), -DVec3::Y).map(|hit| hit.distance);
    assert_eq!([0.5, 1.5, 2.5].map(hit_at), [None, Some(3.0), None]);
    assert!(holds(&ring, DVec3::new(50.0, 0.9, 0.0)) && !holds(&ring, DVec3::new(1.5, 1.1, 0.0)));
}

#[test]
fn a_ray_in_the_face_of_a_box_hits_it() {
    let cube = world([leaf(Primitive::Box(Aabb::new(DVec3::ZERO, DVec3::ONE)))]);
    for x in [0.0, 1.0] {
        assert_close(trace(&cube, DVec3::new(x, 0.5, -2.0), DVec3::Z).unwrap().normal, [0.0, 0.0, -1.0]);
    }
}

#[test]
fn smooth_triangles_blend_their_normals_in_the_world() {
    let normals = [DVec3::new(0.0, 0.0, -3.0), DVec3::new(1.0, 0.0, -1.0), DVec3::new(0.0, 1.0, -1.0)];
    let triangle = Primitive::smooth_triangle([DVec3::ZERO, DVec3::X, DVec3::Y], normals);
    let stretched = world([placed(triangle, Some(DAffine3::from_scale(DVec3::new(3.0, 1.0, 1.0))), false)]);
    assert_close(
        trace(&stretched, DVec3::new(0.6, 0.3, -5.0), DVec3::Z).unwrap().normal,
        [0.068106, 0.228434, -0.971174],
    );
}

#[test]
fn a_smooth_triangle_with_normals_on_both_sides_is_not_drawn() {
    let twisted = Primitive::smooth_triangle([DVec3::ZERO, DVec3::X, DVec3::Y], [DVec3::Z, DVec3::Z, -DVec3::Z]);
    assert!(trace(&world([leaf(twisted)]), DVec3::new(0.2, 0.3, -5.0), DVec3::Z).is_none());
}

#[test]
fn boxes_are_seen_from_farther_than_spheres() {
    let seen = |primitive| trace(&world([leaf(primitive)]), DVec3::Z * -2e7, DVec3::Z).is_some();
    assert!(seen(Primitive::Box(Aabb::around(DVec3::ZERO, DVec3::ONE))) && !seen(sphere(DVec3::ZERO, 1e3)));
}

#[test]
fn spheres_and_boxes_have_uv_mappings() {
    let ball = world([leaf(sphere(DVec3::ZERO, 2.0))]);
    assert_close(trace(&ball, DVec3::ZERO, DVec3::new(0.0, 1.0, -1.0)).unwrap().uv, [0.75, 0.75, 0.0]);
    let cube = world([leaf(Primitive::Box(Aabb::new(DVec3::ZERO, DVec3::splat(2.0))))]);
    assert_close(trace(&cube, DVec3::new(0.4, 1.0, -1.0), DVec3::Z).unwrap().uv, [0.95, 0.5, 0.0]);
}

#[test]
fn extents_are_those_that_povray_reports() {
    let extent = |primitive: Result<Primitive, _>| Result::unwrap(primitive).extent(&DAffine3::IDENTITY);
    let cylinder = extent(Primitive::cone([DVec3::ZERO, DVec3::new(1.0, 2.0, 3.0)], [0.5; 2], false));
    assert_close(cylinder.min, [-0.680178344, -0.581070244, -0.40089187]);
    let cone = extent(Primitive::cone([DVec3::X, DVec3::new(2.0, 2.0, -3.0)], [0.0, 0.7], false));
    assert_close(cone.max, [2.95224977, 2.8134985, 0.561248541]);
    let disc = extent(Primitive::disc(DVec3::X, DVec3::new(1.0, 2.0, 3.0), 2.0, 1.0));
    assert_close(disc.min, [-1.07955372, -1.8419615, -1.60436928]);
}

#[test]
fn shapes_without_a_direction_are_refused() {
    let message = |made: Result<Primitive, kinora_shape::ShapeError>| made.unwrap_err().to_string();
    assert_eq!(message(Primitive::plane(DVec3::ZERO, 1.0)), "the normal of this plane has no length");
    assert_eq!(
        message(Primitive::cone([DVec3::X; 2], [1.0; 2], false)),
        "the two ends of this cylinder are the same point"
    );
}
