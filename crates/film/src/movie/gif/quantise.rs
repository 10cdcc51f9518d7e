//! Chooses a palette. K-means serves the common colours, and farthest-point sampling keeps the rare ones.
//!
//! Distances are Euclidean, in 8-bit sRGB levels.

use super::pixels::Pixel;
use kinora_base::Rgb;
use rayon::prelude::*;

/// A GIF has 256 indices, and one of them is transparent.
pub const MAX_COLOURS: usize = 255;
/// A colour that is farther than this from its palette entry looks like another colour.
pub const MAX_ERROR: f32 = 28.0;
/// A rare colour that is this near to an entry gets none of its own.
const SMALL_ERROR: f32 = 12.0;
/// The entries that may go to rare colours with more than a small error, and to those with more than the most.
const RARE_ENTRIES: [usize; 2] = [8, 128];
/// The most points that are clustered. More colours than this are merged with their neighbours first.
const MAX_POINTS: usize = 1 << 15;
const K_MEANS_ROUNDS: usize = 16;

/// A colour, and how many samples have it.
type Weighted = (Rgb, f32);

/// `present` holds every colour that occurs, once each, and `samples` holds colours as often as they are common.
pub fn choose_colours(present: &[Pixel], samples: &[Pixel]) -> Vec<Pixel> {
    if present.len() <= MAX_COLOURS {
        return present.to_vec();
    }
    let mut points = merged(samples, MAX_POINTS);
    let candidates: Vec<Rgb> = merged(present, 4 * MAX_POINTS).into_iter().map(|(point, _)| point).collect();
    // Each round leaves room for as many rare colours as the round before found.
    let mut reserved = 0;
    loop {
        let mut centres = split(&mut points, MAX_COLOURS - reserved);
        (0..K_MEANS_ROUNDS).for_each(|_| move_to_means(&mut centres, &points));
        let rare = farthest_points(&centres, &candidates);
        if centres.len() + rare.len() <= MAX_COLOURS {
            return centres.into_iter().chain(rare).map(Pixel::near).collect();
        }
        reserved = (rare.len() + rare.len() / 8).min(RARE_ENTRIES[1]);
    }
}

/// Counts the colours, in the finest grid that has at most `most` cells in use. A cell's point is its mean.
fn merged(colours: &[Pixel], most: usize) -> Vec<Weighted> {
    let mut sorted = colours.to_vec();
    sorted.sort_unstable();
    let mut cells: Vec<_> =
        sorted.chunk_by(|a, b| a == b).map(|run| (run[0].0, (run[0].point(), run.len() as f32))).collect();
    let mut dropped_bits = 0x01_0101;
    while cells.len() > most {
        cells.sort_by_key(|(cell, _)| cell & !dropped_bits);
        let groups = cells.chunk_by(|a, b| (a.0 ^ b.0) & !dropped_bits == 0);
        cells = groups.map(|group| (group[0].0, mean(group.iter().map(|(_, point)| point)))).collect();
        dropped_bits |= dropped_bits << 1;
    }
    cells.into_iter().map(|(_, point)| point).collect()
}

/// The weighted mean, and the sum of the weights.
fn mean<'a>(points: impl IntoIterator<Item = &'a Weighted>) -> Weighted {
    let add = |(sum, total): Weighted, &(point, weight): &Weighted| (sum + point * weight, total + weight);
    let (sum, total) = points.into_iter().fold((Rgb::ZERO, 0.0), add);
    (sum / total, total)
}

/// Makes up to `count` clusters, by cutting the one with the most squared error across its widest axis each time.
fn split(points: &mut [Weighted], count: usize) -> Vec<Rgb> {
    struct Cluster<'a> {
        points: &'a mut [Weighted],
        centre: Rgb,
        /// The squared error along each axis.
        error: Rgb,
    }
    fn cluster(points: &mut [Weighted]) -> Cluster<'_> {
        let centre = mean(&*points).0;
        let error = points.iter().map(|&(point, weight)| (point - centre) * (point - centre) * weight).sum();
        Cluster { points, centre, error }
    }
    let mut clusters = if points.is_empty() { Vec::new() } else { vec![cluster(points)] };
    while clusters.len() < count {
        let divisible = (0..clusters.len()).filter(|&at| clusters[at].points.len() > 1);
        let Some(worst) = divisible.max_by_key(|&at| clusters[at].error.element_sum().to_bits()) else { break };
        let Cluster { points, centre, error } = clusters.swap_remove(worst);
        let axis = error.max_position();
        points.sort_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));
        let cut = points.partition_point(|(point, _)| point[axis] < centre[axis]).clamp(1, points.len() - 1);
        let (below, above) = points.split_at_mut(cut);
        clusters.extend([cluster(below), cluster(above)]);
    }
    clusters.iter().map(|cluster| cluster.centre).collect()
}

/// The index of the nearest of up to 256 centres, and its squared distance.
#[inline]
pub fn nearest(centres: &[Rgb], point: Rgb) -> (usize, f32) {
    split_key(distance_keys(centres, point).fold(f32::MAX.to_bits(), u32::min))
}

/// A key for each of up to 256 centres, which sorts as its squared distance does. Floats that are not negative sort as
/// their bits do, and the index replaces the lowest bits, so one minimum finds both.
#[inline]
pub fn distance_keys(centres: &[Rgb], point: Rgb) -> impl Iterator<Item = u32> {
    centres.iter().zip(0..).map(move |(centre, index)| centre.distance_squared(point).to_bits() & !0xff | index)
}

/// The index and the squared distance in a key.
#[inline]
pub fn split_key(key: u32) -> (usize, f32) {
    (key as usize & 0xff, f32::from_bits(key & !0xff))
}

/// One round of k-means. A colour that outweighs the rest of its cluster becomes the centre, so flat areas stay exact.
fn move_to_means(centres: &mut [Rgb], points: &[Weighted]) {
    let owners: Vec<usize> =
        points.par_iter().with_min_len(1024).map(|&(point, _)| nearest(centres, point).0).collect();
    let mut clusters = vec![Vec::new(); centres.len()];
    owners.into_iter().zip(points).for_each(|(owner, &point)| clusters[owner].push(point));
    for (centre, cluster) in centres.iter_mut().zip(clusters).filter(|(_, cluster)| !cluster.is_empty()) {
        let (mean, total) = mean(&cluster);
        *centre = cluster.iter().find(|(_, weight)| 2.0 * weight > total).map_or(mean, |&(point, _)| point);
    }
}

/// Picks the candidate that is farthest from all entries so far, again and again, until each is near enough to one.
fn farthest_points(centres: &[Rgb], candidates: &[Rgb]) -> Vec<Rgb> {
    let is_far = |&(_, squared): &(Rgb, f32)| squared > SMALL_ERROR * SMALL_ERROR;
    let measured = candidates.par_iter().with_min_len(1024).map(|&point| (point, nearest(centres, point).1));
    let (mut far, mut picked): (Vec<_>, _) = (measured.filter(is_far).collect(), Vec::new());
    while let Some(&(point, squared)) = far.iter().max_by_key(|(_, squared)| squared.to_bits())
        && picked.len() < RARE_ENTRIES[usize::from(squared > MAX_ERROR * MAX_ERROR)]
    {
        picked.push(point);
        far.iter_mut().for_each(|(other, squared)| *squared = squared.min(other.distance_squared(point)));
        far.retain(is_far);
    }
    picked
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worst_error(present: &[Pixel], samples: &[Pixel]) -> f32 {
        let centres: Vec<_> = choose_colours(present, samples).into_iter().map(Pixel::point).collect();
        assert!(centres.len() <= MAX_COLOURS);
        present.iter().map(|colour| nearest(&centres, colour.point()).1.sqrt()).fold(0.0, f32::max)
    }

    #[test]
    fn a_colour_that_no_sample_has_is_kept_exactly_among_thousands() {
        let common: Vec<_> =
            (0..128 * 128).map(|at| Pixel::new([0, (at / 128 * 2) as u8, (at % 128 * 2) as u8])).collect();
        let rare = [[255, 0, 0], [255, 255, 0], [40, 100, 100]].map(Pixel::new);
        let palette = choose_colours(&[&common[..], &rare].concat(), &common);
        assert!(rare.iter().all(|colour| palette.contains(colour)));
    }

    #[test]
    fn the_error_is_bounded_even_if_the_whole_cube_occurs_and_only_greys_are_common() {
        let cube: Vec<_> =
            (0..16 * 16 * 16).map(|at| Pixel::new([0, 4, 8].map(|bit| (at >> bit & 15) as u8 * 17))).collect();
        let greys: Vec<_> = (0..=255).map(|level| Pixel::new([level; 3])).collect();
        assert!(worst_error(&cube, &greys) < 55.0);
        assert!(worst_error(&cube[..300], &[]) <= MAX_ERROR);
    }
}
