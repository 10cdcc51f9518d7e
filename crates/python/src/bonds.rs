//! The bonds between atoms, by their distances.

use kinora::glam::DVec3;

pub type Pairs = Vec<[u32; 2]>;

/// Returns the pairs of atoms that are nearer than the sum of their radii, with the lower index first.
pub fn find(positions: &[[f64; 3]], radii: &[f64]) -> Pairs {
    // Bonded atoms lie in the same cell of this size, or in neighbouring ones.
    let cell_size = 2.0 * radii.iter().copied().fold(0.0, f64::max);
    let cell_of = |position: &[f64; 3]| position.map(|along| i64::from((along / cell_size).floor() as i32));
    let mut atoms = Vec::from_iter(positions.iter().map(cell_of).zip(0..positions.len()));
    atoms.retain(|&(_, atom)| DVec3::from(positions[atom]).is_finite());
    atoms.sort_unstable();

    let mut pairs = Vec::new();
    for inside in atoms.chunk_by(|one, other| one.0 == other.0) {
        let [x, y, z] = inside[0].0;
        for (x, y) in (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| (x, y))) {
            let from_first = &atoms[atoms.partition_point(|&(cell, _)| cell < [x, y, z - 1])..];
            for &(_, other) in from_first.iter().take_while(|&&(cell, _)| cell <= [x, y, z + 1]) {
                for &(_, one) in inside.iter().filter(|&&(_, one)| one < other) {
                    if DVec3::from(positions[one]).distance(positions[other].into()) < radii[one] + radii[other] {
                        pairs.push([one as u32, other as u32]);
                    }
                }
            }
        }
    }
    pairs
}
