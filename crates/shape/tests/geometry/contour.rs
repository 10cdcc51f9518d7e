//! Contours of grids.

use kinora_base::DVec3;
use kinora_field::Grid;
use kinora_shape::MeshData;
use std::collections::HashMap;

fn grid(side: usize, value: impl FnMut(DVec3) -> f64) -> Grid {
    let place = |at: usize| DVec3::from([at / side / side, at / side % side, at % side].map(|index| index as f64));
    Grid::new([side; 3], (0..side.pow(3)).map(place).map(value).map(|value| value as f32).collect())
        .expect("a full grid")
}

#[test]
fn a_ball_has_its_radius_volume_and_normals() {
    let ball = grid(21, |point| -point.distance(DVec3::splat(10.0)));
    let mesh = MeshData::contour(&ball, -7.5, DVec3::splat(2.0), usize::MAX).unwrap();
    for (vertex, normal) in mesh.vertices.iter().zip(&mesh.normals) {
        assert!(((vertex - 1.0).length() - 0.75).abs() < 0.003 && normal.dot((vertex - 1.0).normalize()) > 0.999);
    }
    let corners = mesh.faces.iter().map(|face| face.map(|vertex| mesh.vertices[vertex as usize].as_dvec3()));
    let volume: f64 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    assert!((volume.abs() / 1.767 - 1.0).abs() < 0.02, "{volume}");
    assert_eq!(MeshData::contour(&ball, -7.5, DVec3::ONE, 9).err(), Some(mesh.vertices.len()));
}

#[test]
fn noise_gives_a_surface_whose_every_edge_joins_two_faces() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise =
        grid(24, |point| if point.min_element() == 0.0 || point.max_element() == 23.0 { 0.0 } else { random.f64() });
    let mut edges = HashMap::<_, u32>::new();
    for [a, b, c] in MeshData::contour(&noise, 0.5, DVec3::ONE, usize::MAX).unwrap().faces {
        [(a, b), (b, c), (c, a)].into_iter().for_each(|edge| *edges.entry(edge).or_default() += 1);
    }
    assert!(edges.len() > 50_000 && edges.iter().all(|(&(a, b), &count)| count == 1 && edges.contains_key(&(b, a))));
}
