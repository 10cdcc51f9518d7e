//! Rainbows: bands of fog-like colour around a direction.

use super::air::{Purpose, Segments, Veil};
use super::groups::slots_where;
use kinora_base::{Column, DVec3, Rgb, math, random};
use kinora_kernel::shade::{medium, smoothstep};
use kinora_scene::Rainbow;

/// Where rainbows overlap, they are averaged.
pub(super) fn draw(rainbows: &[Rainbow], segments: &Segments, slots: &[u32], veil: &mut Veil) {
    let mut sums = vec![(Rgb::ZERO, Rgb::ZERO, 0.0); segments.paths.len()];
    for (number, rainbow) in rainbows.iter().enumerate() {
        let place = |slot: usize| {
            let chance = random::unit(segments.paths[slot].seed, 0x7a1b_0000 + number as u32);
            Some((slot, place_in_arc(rainbow, segments.rays.directions.get(slot), chance)?))
        };
        let places: Vec<_> = slots.iter().filter_map(|&slot| place(slot as usize)).collect();
        let colours = rainbow.colours.colours(&places.iter().map(|&(_, (across, _))| across).collect::<Column<_>>());
        for (index, (slot, (_, faded))) in places.into_iter().enumerate() {
            let (colour, depth) = (colours.get(index), segments.length(slot, Purpose::Sight) / rainbow.distance);
            let (factor, glow) = medium::rainbow(colour.into(), depth as f32, faded);
            let ([factor, glow], sum) = ([factor, glow].map(|part| Rgb::from(part.into_array())), &mut sums[slot]);
            *sum = (sum.0 + factor, sum.1 + glow, sum.2 + 1.0);
        }
    }
    let drawn = slots_where(sums.len(), |slot| sums[slot].2 > 0.0);
    let sums = drawn.iter().map(|&slot| sums[slot as usize]);
    let factors = sums.clone().map(|(factor, _, count)| factor / count).collect();
    veil.cover(drawn.iter().copied(), &factors, Some(&sums.map(|(_, glow, count)| glow / count).collect()));
}

/// How far across the band a direction lies, and how much the arc has faded there. Both run from 0 to 1.
fn place_in_arc(rainbow: &Rainbow, direction: DVec3, chance: f32) -> Option<(f64, f32)> {
    let cosine = Some(direction.dot(rainbow.direction)).filter(|&cosine| cosine >= 0.0)?;
    let across = (math::acos(cosine.min(1.0)) - rainbow.angle) / rainbow.width + 0.5;
    let across = Some(across + rainbow.jitter * f64::from(2.0 * chance - 1.0)).filter(|x| (0.0..1.0).contains(x))?;
    let sideways = direction.dot(rainbow.up.cross(rainbow.direction)).abs();
    let arc = Some(2.0 * math::atan2(sideways, direction.dot(rainbow.up))).filter(|&arc| arc <= rainbow.arc_angle)?;
    let zone = rainbow.arc_angle - rainbow.falloff_angle;
    Some((across, if zone > 0.0 { smoothstep(((arc - rainbow.falloff_angle) / zone) as f32) } else { 0.0 }))
}
