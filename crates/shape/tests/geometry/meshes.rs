//! Meshes, patches and height fields.

use super::*;
use kinora_base::DVec2;
use kinora_shape::{BicubicPatch, MeshData, MeshTriangle, Occlusion};

fn mesh_of(triangles: &[[DVec3; 3]]) -> MeshData {
    let mut data = MeshData::default();
    triangles.iter().for_each(|&corners| data.push(&MeshTriangle { corners, ..MeshTriangle::default() }));
    data
}

fn assert_same_surface(whole: Primitive, triangles: &[[DVec3; 3]], random: &mut Rng) {
    let placement =
        Some(DAffine3::from_scale_rotation_translation(DVec3::new(3.0, 1.0, 2.0), Default::default(), -DVec3::ONE));
    let whole = world([placed(whole, placement, false)]);
    let pieces = world(triangles.iter().map(|&corners| placed(Primitive::triangle(corners), placement, false)));
    let lines = random_lines(random, 2000);
    let (hits, occlusion) = (whole.intersect(&rays(&lines)), whole.occluded(&rays(&lines)));
    for (slot, &(origin, direction)) in lines.iter().enumerate() {
        let (actual, expected) = (trace(&whole, origin, direction), trace(&pieces, origin, direction));
        assert_eq!(
            [actual.is_some(), hits.leaves[slot] == 0, occlusion[slot] == Occlusion::Blocked],
            [expected.is_some(); 3]
        );
        if let (Some(actual), Some(expected)) = (actual, expected) {
            assert_eq!(hits.distances[slot], actual.distance);
            assert_close(actual.point, expected.point.into());
            assert_close(actual.normal, expected.normal.into());
        }
    }
    assert!(hits.leaves.iter().filter(|&&leaf| leaf == 0).count() > 300);
}

#[test]
fn a_mesh_is_its_triangles() {
    let mut random = Rng::with_seed(7);
    let mut triangles = vec![[DVec3::ZERO, DVec3::X, DVec3::X * 2.0], [DVec3::NAN; 3]];
    for _ in 0..3000 {
        let centre = random_vector(&mut random) * 0.5 + 0.5;
        triangles.push([(); 3].map(|_| (centre + random_vector(&mut random) * 0.05).as_vec3().as_dvec3()));
    }
    assert_same_surface(Primitive::mesh(mesh_of(&triangles)).unwrap(), &triangles, &mut random);
}

#[test]
fn a_height_field_is_two_triangles_to_a_cell() {
    let mut random = Rng::with_seed(8);
    let (width, height) = (71, 19);
    let samples: Vec<u16> = (0..width * height).map(|_| random.u16(..)).collect();
    let vertex = |column: usize, row: usize| {
        let sample = f64::from(samples[(height - 1 - row) * width + column]);
        DVec3::new(column as f64 / (width - 1) as f64, sample / 65536.0, row as f64 / (height - 1) as f64)
    };
    let cell = |x, z| {
        [[vertex(x, z), vertex(x + 1, z), vertex(x, z + 1)], [vertex(x + 1, z + 1), vertex(x, z + 1), vertex(x + 1, z)]]
    };
    let triangles: Vec<_> = (0..width - 1).flat_map(|x| (0..height - 1).flat_map(move |z| cell(x, z))).collect();
    let field = Primitive::height_field(width, height, samples.clone(), false, 0.0).unwrap();
    assert_same_surface(field.clone(), &triangles, &mut random);

    let field = world([leaf(field)]);
    for _ in 0..200 {
        let hit = trace(&field, DVec3::new(random.f64(), 2.0, random.f64()), -DVec3::Y).unwrap();
        assert!(
            hit.normal.y > 0.0
                && holds(&field, hit.point - DVec3::Y * 1e-6)
                && !holds(&field, hit.point + DVec3::Y * 1e-6)
        );
    }
}

#[test]
fn water_cuts_a_height_field_away() {
    let ramp = world([leaf(Primitive::height_field(2, 2, vec![0, 32768, 0, 32768], true, 0.25).unwrap())]);
    assert!(trace(&ramp, DVec3::new(0.4, 1.0, 0.5), -DVec3::Y).is_none());
    let hit = trace(&ramp, DVec3::new(0.6, 1.0, 0.5), -DVec3::Y).unwrap();
    assert_close(hit.point, [0.6, 0.3, 0.5]);
}

fn octahedron() -> MeshData {
    let face = |number: u8| [0, 1, 2].map(|axis| DVec3::AXES[axis] * if number >> axis & 1 == 0 { 1.0 } else { -1.0 });
    MeshData { inside_vector: Some(DVec3::Y), ..mesh_of(&(0..8).map(face).collect::<Vec<_>>()) }
}

#[test]
fn a_closed_mesh_has_an_inside_and_no_gaps_at_its_edges() {
    let world = world([leaf(Primitive::mesh(octahedron()).unwrap())]);
    for step in -9..10 {
        let along = f64::from(step) / 10.0;
        assert!(holds(&world, DVec3::X * along) && !holds(&world, DVec3::new(along, -1.5, 0.0)));
        assert!(trace(&world, DVec3::splat(0.01), DVec3::new(along, 1.0 - along.abs(), 0.0) - 0.01).is_some());
    }
}

#[test]
fn transforms_do_not_turn_the_inside_vector() {
    let data = MeshData { inside_vector: Some(DVec3::Z), ..mesh_of(&[[DVec3::ZERO, DVec3::X, DVec3::Y]]) };
    let turned = Some(DAffine3::from_mat3(rotation(DVec3::Y * 180.0)));
    assert!(holds(&world([placed(Primitive::mesh(data).unwrap(), turned, false)]), DVec3::new(-0.2, 0.2, -1.0)));
}

#[test]
fn corners_blend_normals_uvs_and_textures() {
    let mut data = mesh_of(&[[DVec3::ZERO, -DVec3::X, -DVec3::Y]]);
    data.push(&MeshTriangle {
        corners: [DVec3::ZERO, DVec3::X, DVec3::Y],
        normals: Some([DVec3::new(0.0, 0.0, -3.0), DVec3::new(1.0, 0.0, -1.0), DVec3::new(0.0, 1.0, -1.0)]),
        uvs: Some([DVec2::ONE, DVec2::new(2.0, 1.0), DVec2::new(1.0, 3.0)]),
        textures: Some([4, 5, 6]),
    });
    let world = world([leaf(Primitive::mesh(data).unwrap())]);
    let smooth = trace(&world, DVec3::new(0.2, 0.3, -5.0), DVec3::Z).unwrap();
    assert_close(smooth.normal, [0.158755, 0.238132, -0.958170]);
    assert_close(smooth.uv, [1.2, 1.6, 0.0]);
    let flat = trace(&world, DVec3::new(-0.2, -0.3, -5.0), DVec3::Z).unwrap();
    assert_eq!((flat.normal, flat.uv), (-DVec3::Z, DVec3::ZERO));

    let weights =
        |point| world.texture_weights(point, &world.intersect(&rays(&[(point - DVec3::Z, DVec3::Z)])), 0).to_vec();
    assert_eq!(weights(DVec3::new(0.25, 0.5, 0.0)), [(Some(4), 0.25), (Some(5), 0.25), (Some(6), 0.5)]);
    assert_eq!(weights(flat.point), [(None, 1.0)]);
}

#[test]
fn faults_in_a_mesh_are_named() {
    let message = |data| Primitive::mesh(data).unwrap_err().to_string();
    assert_eq!(message(MeshData::default()), "this mesh has no triangles");
    assert!(
        message(MeshData { vertices: vec![Default::default(); 24], faces: vec![[0, 1, 24]], ..octahedron() })
            .contains("names vertex 24, but the mesh has only 24")
    );
    assert!(message(MeshData { normals: vec![Default::default()], ..octahedron() }).contains("needs normal_indices"));
}

#[test]
fn a_patch_is_the_mesh_that_povray_makes() {
    let points = std::array::from_fn(|number| {
        let (column, row) = (number % 4, number / 4);
        DVec3::new(column as f64, row as f64, f64::from(u8::from(column % 3 != 0 && row % 3 != 0)))
    });
    let patch = BicubicPatch { points, u_steps: 1, v_steps: 1, flatness: 0.0, uvs: None };
    let hit = |patch| {
        trace(&world([leaf(Primitive::bicubic_patch(&patch).unwrap())]), DVec3::new(1.0, 0.4, -5.0), DVec3::Z).unwrap()
    };
    let curved = hit(patch.clone());
    assert_close(curved.point, [1.0, 0.4, 0.15]);
    assert_close(curved.normal, [0.0, 0.252422, -0.967617]);
    assert_close(curved.uv, [1.0 / 3.0, 0.4 / 3.0, 0.0]);
    assert_close(hit(BicubicPatch { flatness: 1.1, ..patch }).point, [1.0, 0.4, 0.0]);
}
