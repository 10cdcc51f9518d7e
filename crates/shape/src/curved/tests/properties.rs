//! What must hold for every closed shape and any ray.

use super::*;
use fastrand::Rng;
use kinora_base::{Aabb, Content};

fn in_cube(random: &mut Rng) -> DVec3 {
    v(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
}

/// Rays towards the shape from within, near and far, of any length, and often along or square to an axis.
fn aimed_ray(shape: &dyn Shape, random: &mut Rng) -> Ray {
    let bounds = shape.bounds().intersection(Aabb::around(DVec3::ZERO, DVec3::splat(2.0)));
    let target = bounds.centre() + in_cube(random) * bounds.size() * 0.5;
    let mut direction = in_cube(random);
    for _ in 0..random.usize(0..3) {
        direction[random.usize(0..3)] *= [0.0, 1e-13, 1e-8, 1e-4, 1e-2][random.usize(0..5)];
    }
    let direction = direction.normalize();
    let longest = if shape.name() == "blob" { 2.0 } else { 1e3 };
    let (back, scale) = ([0.0, 6.0, 6.0, 1e5][random.usize(0..4)], [1.0, 1e-3, longest][random.usize(0..3)]);
    Ray { t_min: 0.02 / scale, ..ray(target - direction * back, direction * scale) }
}

/// Runs a check on many rays for each shape, and reports the first failure of each.
fn check_rays(count: usize, check: impl Fn(&dyn Shape, Ray, &mut Rng) -> Result<(), String>) {
    let mut report = String::new();
    for (name, built) in solids() {
        let mut random = Rng::with_seed(7);
        let failures: Vec<_> = (0..count)
            .filter_map(|_| {
                let ray = aimed_ray(as_shape(&built), &mut random);
                check(as_shape(&built), ray, &mut random).err().map(|failure| format!("{failure} on {ray:?}"))
            })
            .collect();
        if let Some(failure) = failures.first() {
            report += &format!("{name}, {} times: {failure}\n", failures.len());
        }
    }
    assert!(report.is_empty(), "{report}");
}

fn all_distances(shape: &dyn Shape, ray: Ray) -> Vec<f64> {
    let next = |&t_min: &f64| first(shape, Ray { t_min, ..ray }).map(|hit| hit.distance);
    std::iter::successors(next(&ray.t_min), next).take(100).collect()
}

#[test]
fn crossings_are_where_inside_changes_and_nowhere_else() {
    check_rays(3000, |shape, ray, random| {
        let unit = ray.direction.length_recip();
        let (distances, margin) = (all_distances(shape, ray), 1e-3 * unit);
        let middle = -ray.origin.dot(ray.direction) * unit * unit;
        let beside = distances.iter().flat_map(|distance| [distance - 1.1 * margin, distance + 1.1 * margin]);
        let anywhere = std::iter::repeat_with(|| middle + (random.f64() * 6.0 - 3.0) * unit).take(12);
        for distance in beside.chain(anywhere).chain([ray.t_min * 1.001]) {
            if distance > ray.t_min && distances.iter().all(|hit| (hit - distance).abs() > margin) {
                let ahead = distances.iter().filter(|&&hit| hit > distance).count();
                // A sweep's pieces are only nearly convex, which shows on rays that skim along it.
                let skin = if shape.name() == "sphere_sweep" { 1e-3 } else { 0.0 };
                let mut nudges = DVec3::AXES.into_iter().flat_map(|axis| [axis * skin, axis * -skin]);
                if nudges.all(|nudge| inside(shape, ray.at(distance) + nudge) != (ahead % 2 == 1)) {
                    return Err(format!("the point at {distance} disagrees with the crossings {distances:?}"));
                }
            }
        }
        Ok(())
    });
}

#[test]
fn normals_are_square_to_the_surface() {
    check_rays(500, |shape, ray, random| {
        let Some(hit) = first(shape, ray) else { return Ok(()) };
        let point = ray.at(hit.distance);
        let normal = normal(shape, point, hit);
        let shift = in_cube(random) * 1e-6;
        let beside = Ray { origin: ray.origin + shift, ..ray };
        let step = first(shape, beside).map(|hit| beside.at(hit.distance) - point);
        match step {
            Some(step) if step.dot(normal).abs() < 1e-2 * step.length().max(1e-6) => Ok(()),
            _ => Err(format!("the normal is {normal}, but the surface runs along {step:?}")),
        }
    });
}

#[test]
fn a_ray_that_leaves_a_surface_does_not_meet_it_again_at_once() {
    check_rays(500, |shape, towards, _| {
        let Some(hit) = first(shape, towards) else { return Ok(()) };
        let back = ray(towards.at(hit.distance), -towards.direction.normalize());
        let clear = (hit.distance - towards.t_min) * towards.direction.length();
        first(shape, Ray { t_max: clear * 0.999, ..back }).map_or(Ok(()), |again| Err(format!("{again:?}")))
    });
}

#[test]
fn a_hit_depends_neither_on_other_lanes_nor_on_t_max() {
    let bits = |hit: Option<Hit>| hit.map(|c| (c.distance.to_bits(), c.part, c.coords.map(f32::to_bits)));
    check_rays(60, |shape, _, random| {
        let rays: [Ray; PACKET] = std::array::from_fn(|_| aimed_ray(shape, random));
        let active = if random.bool() { Lanes::MAX } else { random.u16(..) };
        let together = trace(shape, &rays, active);
        for lane in kinora_base::lanes::each_lane(active) {
            let distance = together[lane].map_or(1e10, |hit| hit.distance);
            let alone = first(shape, Ray { t_max: distance * (1.0 + 1e-9), ..rays[lane] });
            if bits(alone) != bits(together[lane]) || first(shape, Ray { t_max: distance, ..rays[lane] }).is_some() {
                return Err(format!("{alone:?} alone, but {:?} in a packet", together[lane]));
            }
        }
        Ok(())
    });
}

#[test]
fn undefined_rays_cross_nothing() {
    for (name, built) in solids() {
        for odd in [DVec3::NAN, DVec3::INFINITY, DVec3::splat(1e300)] {
            for ray in [ray(odd, DVec3::X), ray(DVec3::ONE, odd), ray(DVec3::ONE, DVec3::ZERO)] {
                assert!(first(as_shape(&built), ray).is_none(), "{name}: {ray:?}");
            }
        }
    }
}

#[test]
fn shapes_keep_their_form_at_any_size() {
    for size in [1e-2, 1.0, 1e6] {
        let profile = points(&[(0.0, -size), (size, 0.0), (size, size), (0.0, 2.0 * size)]);
        let path = [-3.0, -1.0, 1.0, 3.0].map(|y| (DVec3::Y * y * size, size));
        for (built, radius) in [
            (torus(0.75 * size, 0.25 * size), 1.0),
            (lathe(SplineKind::Cubic, &profile), 1.0),
            (sphere_sweep(SplineKind::Cubic, &path, 1e-6), 1.0),
            (blob(0.25, &[ball(DVec3::ZERO, size, 1.0)]), 0.5_f64.sqrt()),
            (polynomial(2, &[([2, 0, 0], 1.0), ([0, 2, 0], 1.0), ([0, 0, 0], -size * size)]), 1.0),
        ] {
            let built = built.unwrap();
            let distance = first(as_shape(&built), ray(v(9.0, 1e-12, 0.0) * size, -DVec3::X)).unwrap().distance;
            assert!((distance / size - (9.0 - radius)).abs() < 1e-9, "{} of size {size}", as_shape(&built).name());
        }
    }
}

#[test]
fn different_shapes_have_different_digests() {
    let digests: std::collections::BTreeSet<_> = solids().iter().map(|(_, built)| built.primitive.digest()).collect();
    assert_eq!(digests.len(), solids().len());
}

#[test]
fn a_convex_prism_is_the_solid_that_its_outline_gives() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut house = points(&[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.5, 2.0), (0.0, 1.0), (0.0, 0.0)]);
    // A second loop, far from all the rays, keeps a prism from being traced as a polyhedron.
    let island = points(&[(1e5, 0.0), (1e5, 1e-3), (1e5 + 1e-3, 0.0), (1e5, 0.0)]);
    for sweep in [Sweep::Linear, Sweep::Linear, Sweep::Conic, Sweep::Conic] {
        house.reverse();
        let built = [house.clone(), [&house[..], &island].concat()]
            .map(|outline| prism(SplineKind::Linear, sweep, [0.5, 1.0], &outline, false).unwrap());
        let [convex, general] = built.each_ref().map(as_shape);
        assert!(convex.convex_faces().is_some() && general.convex_faces().is_none());
        let mut hit_count = 0;
        for _ in 0..500 {
            let mut point = || v(random.f64(), random.f64(), random.f64()) * 2.0 - 0.25;
            let (origin, target) = (point(), point());
            // The points of this lattice fall on the faces that are square to the axes.
            let snapped =
                if sweep == Sweep::Linear { (origin * 2.0).round().min(DVec3::ONE * 2.0) / 2.0 } else { origin };
            assert_eq!(inside(convex, snapped), inside(general, snapped), "{snapped}");
            let ray = Ray { t_min: 0.0, t_max: 9.0, ..ray(origin, (target - origin).normalize()) };
            let [found, expected] = [convex, general].map(|shape| {
                first(shape, ray).map(|hit| normal(shape, ray.at(hit.distance), hit).extend(hit.distance))
            });
            if expected.is_none_or(|hit| hit.w > 1e-3) && found.is_none_or(|hit| hit.w > 1e-3) {
                assert!(found.unwrap_or_default().abs_diff_eq(expected.unwrap_or_default(), 1e-9), "{ray:?}");
            }
            hit_count += usize::from(found.is_some());
        }
        assert!(hit_count > 50, "{hit_count}");
    }
}

#[test]
fn flat_and_doubled_outlines_enclose_nothing() {
    let triangle = [(0.0, 0.0), (2.0, 0.0), (0.0, 2.0), (0.0, 0.0)];
    for outline in [&[triangle, triangle].concat()[..], &[(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (0.0, 0.0)]] {
        let built = prism(SplineKind::Linear, Sweep::Linear, [0.0, 1.0], &points(outline), false).unwrap();
        assert!([0.5, -0.5].iter().all(|&z| !inside(as_shape(&built), v(0.5, 0.5, z))));
    }
}
