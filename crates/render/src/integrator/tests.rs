//! Exact values, independence of batches, and limits. The picture tests cover the features one by one.

use super::{CameraRays, IndirectCache, Integrator, Radiance, RayObserver};
use crate::Options;
use kinora_base::{Aabb, Cancel, Column, DVec3, Rgb, Rgbft, Shared, Vec3s};
use kinora_field::{BlendMap, Normal, Pattern, PatternKind, Pigment};
use kinora_scene::{AreaLight, Body, Finish, Interior, Layer, Light, Media, Object, Scene, Stage, Texture};
use kinora_shape::{Primitive, RayKinds, Rays};

const CLEAR: Rgbft = Rgbft { rgb: Rgb::ONE, filter: 0.0, transmit: 1.0 };

fn layer(colour: Rgbft, reflection: f32) -> Layer {
    let mut finish = Finish { specular: 0.5, ..Finish::default() };
    (finish.reflection.min, finish.reflection.max) = (Rgb::splat(reflection), Rgb::splat(reflection));
    Layer { pigment: Pigment::plain(colour), normal: None, finish: finish.into() }
}

fn object(primitive: Primitive, texture: Texture, interior: Interior) -> Object {
    let mut object = Object::new(Body::Primitive(primitive));
    object.texture = Some(Shared::new(texture).into());
    object.flags.hollow = Some(true);
    object.extras_mut().interior = Some(Shared::new(interior).into());
    object
}

fn slab(near: f64, far: f64, layer: Layer, interior: Interior) -> Object {
    let bounds = Aabb::new(DVec3::new(-50.0, -50.0, near), DVec3::new(50.0, 50.0, far));
    object(Primitive::Box(bounds), Texture::Layers(vec![layer]), interior)
}

fn scene_of(objects: Vec<Object>) -> Scene {
    Scene { objects: vec![objects.into()], ..Scene::default() }
}

/// Traces rays from the origin, each given with its seed.
fn trace(scene: &Scene, rays: &[(DVec3, u32)], observer: Option<&mut dyn RayObserver>) -> Radiance {
    let rays = CameraRays {
        origins: Vec3s::zeros(rays.len()),
        directions: rays.iter().map(|(direction, _)| direction.normalize()).collect(),
        seeds: rays.iter().map(|&(_, seed)| seed).collect::<Column<u32>>(),
        t_max: 2e10,
    };
    Integrator::new(scene, &Stage::new(scene), &IndirectCache::default(), &Options::new(1, 1), &Cancel::default(), None)
        .trace(rays, observer)
}

fn straight_ahead(scene: &Scene) -> Rgb {
    trace(scene, &[(DVec3::Z, 0)], None).colours.get(0)
}

/// Returns blended and layered textures, glass and haze under a jittered area light.
fn busy_scene() -> Scene {
    let tinted = Rgbft { rgb: Rgb::new(0.9, 0.5, 0.2), filter: 0.5, transmit: 0.1 };
    let bumps = Normal { pattern: Pattern::new(PatternKind::named("wrinkles").unwrap()), ..Normal::default() };
    let layered = Texture::Layers(vec![layer(tinted, 0.3), Layer { normal: Some(bumps.into()), ..layer(tinted, 0.1) }]);
    let entries = [layered.clone(), Texture::Layers(vec![layer(CLEAR, 0.5)])].map(Shared::new);
    let blend = Texture::Patterned {
        pattern: Pattern::new(PatternKind::named("granite").unwrap()).into(),
        map: BlendMap::list(entries),
    };
    let mut haze = Media { jitter: 0.5, aa_threshold: 0.01, ..Media::default() };
    haze.scattering.colour = Rgb::splat(0.2);
    let ball = |x: f64| Primitive::Sphere { centre: DVec3::new(x, 0.0, 5.0), radius: 1.2 };
    let mut light = Light::point(DVec3::new(2.0, 5.0, -1.0), Rgb::ONE);
    let (axes, counts) = ([DVec3::X * 3.0, DVec3::Z * 3.0], [5, 5]);
    light.area = Some(AreaLight { axes, counts, adaptive: Some(0), jitter: true, ..AreaLight::default() });
    scene_of(vec![
        object(ball(-1.0), blend, Interior { ior: Some(1.3), dispersion: 1.1, ..Interior::default() }),
        object(ball(1.0), layered, Interior { media: vec![haze], ..Interior::default() }),
        slab(7.0, 8.0, layer(Rgbft::opaque(Rgb::ONE), 0.2), Interior::default()),
        Object::new(Body::Light(light.into())),
    ])
}

#[test]
fn a_ray_sees_the_same_in_any_batch() {
    let scene = busy_scene();
    let ray = |n: u32| (DVec3::new(f64::from(n % 15) - 7.0, f64::from(n / 15) - 5.0, 14.0), n);
    let rays: Vec<_> = (0..135).map(ray).collect();
    let together: Vec<Rgb> = trace(&scene, &rays, None).colours.iter().collect();
    assert!(together.iter().all(|colour| colour.min_element() > 0.0));
    for size in [1, 7] {
        let apart = rays.chunks(size).flat_map(|rays| trace(&scene, rays, None).colours.iter().collect::<Vec<_>>());
        assert_eq!(apart.collect::<Vec<_>>(), together);
    }
}

#[test]
fn the_observer_is_told_of_camera_shadow_and_reflected_rays() {
    struct Log(Vec<(RayKinds, f64)>);
    impl RayObserver for Log {
        fn traced(&mut self, rays: &Rays, lengths: &[f64]) {
            self.0.extend(rays.kinds.iter().copied().zip(lengths.iter().copied()));
        }

        fn unoccluded(&mut self, _: &kinora_shape::ShadowFrustum) {
            panic!("a point light has no shadow frusta");
        }
    }
    let light = Object::new(Body::Light(Light::point(DVec3::NEG_Z, Rgb::ONE).into()));
    let scene = scene_of(vec![slab(2.0, 3.0, layer(Rgbft::opaque(Rgb::ONE), 0.5), Interior::default()), light]);
    let mut log = Log(Vec::new());
    trace(&scene, &[(DVec3::Z, 0)], Some(&mut log));
    assert_eq!(log.0, [(RayKinds::CAMERA, 2.0), (RayKinds::SHADOW, 3.0 - 1e-3), (RayKinds::REFLECTION, f64::INFINITY)]);
}

#[test]
fn media_are_biased_as_in_povray() {
    for (samples, expected) in [(2, 0.3420), (10, 0.2542), (100, 0.2204)] {
        let (emission, absorption) = (Rgb::splat(0.5), Rgb::splat(2.0));
        let media = vec![Media { emission, absorption, min_samples: samples, ..Media::default() }];
        let scene = scene_of(vec![slab(1.0, 2.0, layer(CLEAR, 0.0), Interior { media, ..Interior::default() })]);
        assert!(straight_ahead(&scene).abs_diff_eq(Rgb::splat(expected), 1e-4), "{samples} samples");
    }
}

#[test]
fn clear_surfaces_cost_no_level_and_no_stack() {
    let pane = |n: u32| slab(f64::from(n) + 1.0, f64::from(n) + 1.5, layer(CLEAR, 0.0), Interior::default());
    let mut scene = scene_of((0..2000).map(pane).collect());
    scene.atmosphere.background = Some(Rgbft::opaque(Rgb::X));
    scene.settings.max_trace_level = 2;
    assert_eq!(straight_ahead(&scene), Rgb::X);
}

#[test]
fn shadows_are_dimmed_by_every_pane_and_fade_only_within_the_one_that_fades() {
    let lit = |panes: &[Interior]| {
        let tinted = layer(Rgbft { transmit: 0.95, ..CLEAR }, 0.0);
        let pane = |(n, interior): (u32, &Interior)| {
            slab(-2.0 - f64::from(n), -1.5 - f64::from(n), tinted.clone(), interior.clone())
        };
        let mut wall = layer(Rgbft::opaque(Rgb::ONE), 0.0);
        wall.finish.make_mut().ambient = Rgb::ZERO;
        let light = Object::new(Body::Light(Light::point(DVec3::NEG_Z * 40.0, Rgb::ONE).into()));
        let objects = (0..).zip(panes).map(pane).chain([slab(2.0, 3.0, wall, Interior::default()), light]);
        straight_ahead(&scene_of(objects.collect())).x
    };
    let (mut panes, dimmed) = (vec![Interior::default(); 20], lit(&[]) * (0..40).map(|_| 0.95).product::<f32>());
    assert!((lit(&panes) / dimmed - 1.0).abs() < 1e-4);
    // Light that goes one `fade_distance` is halved.
    panes[9] = Interior { fade_distance: 0.5, fade_power: 1.0, ..Interior::default() };
    assert!((lit(&panes) / dimmed - 0.5).abs() < 1e-4);
}

#[test]
fn facing_mirrors_add_up_to_the_deepest_level() {
    let mirror = |near: f64| slab(near, near + 1.0, layer(Rgbft::opaque(Rgb::ONE), 1.0), Interior::default());
    let mut scene = scene_of(vec![mirror(1.0), mirror(-2.0)]);
    scene.settings.max_trace_level = 256;
    assert!(straight_ahead(&scene).abs_diff_eq(Rgb::splat(25.6), 1e-3));
}

#[test]
fn senseless_values_never_give_nan() {
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0] {
        let mut layer = layer(Rgbft { rgb: Rgb::splat(bad), filter: 0.5, transmit: 0.0 }, 0.5);
        let finish = layer.finish.make_mut();
        (finish.brilliance, finish.reflection.exponent) = (bad, bad);
        let interior = Interior { ior: Some(bad), fade_distance: bad, fade_power: 0.5, ..Interior::default() };
        let light = Object::new(Body::Light(Light::point(DVec3::Z, Rgb::splat(bad)).into()));
        assert!(straight_ahead(&scene_of(vec![slab(1.0, 2.0, layer, interior), light])).is_finite(), "{bad}");
    }
}
