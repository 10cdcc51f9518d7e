//! Rainbows: bands of fog-like colour around a direction.

use super::groups::slots_where;
use super::{Attenuation, Segments};
use kinora_base::{Column, DVec3, Rgb, math, random};
use kinora_kernel::shade::{medium, smoothstep};
use kinora_scene::Rainbow;

/// Adds the rainbows to some slots of `attenuation`. Where rainbows overlap, they are averaged.
pub(super) fn add(rainbows: &[Rainbow], segments: &Segments, slots: &[u32], attenuation: &mut Attenuation) {
    let mut sums = vec![(Rgb::ZERO, Rgb::ZERO, 0.0); segments.paths.len()];
    for (number, rainbow) in rainbows.iter().enumerate() {
        let position = |slot: usize| {
            let draw = random::unit(segments.paths[slot].seed, 0x7a1b_0000 + number as u32);
            Some((slot, position_in_arc(rainbow, segments.rays.directions.get(slot), draw)?))
        };
        let positions: Vec<_> = slots.iter().filter_map(|&slot| position(slot as usize)).collect();
        let colours = rainbow.colours.colours(&positions.iter().map(|&(_, (across, _))| across).collect::<Column<_>>());
        for (index, (slot, (_, faded))) in positions.into_iter().enumerate() {
            let (colour, depth) = (colours.get(index), segments.length(slot) / rainbow.distance);
            let (transmittance, emitted) = medium::rainbow(colour.into(), depth as f32, faded);
            sums[slot].0 += Rgb::from(transmittance.into_array());
            sums[slot].1 += Rgb::from(emitted.into_array());
            sums[slot].2 += 1.0;
        }
    }
    let drawn = slots_where(sums.len(), |slot| sums[slot].2 > 0.0);
    let sums = drawn.iter().map(|&slot| sums[slot as usize]);
    let transmittances = sums.clone().map(|(transmittance, _, count)| transmittance / count).collect();
    let emitted = sums.map(|(_, emitted, count)| emitted / count).collect();
    attenuation.add_in_front(drawn.iter().copied(), &transmittances, Some(&emitted));
}

/// Returns how far across the band a direction lies, and how much the arc has faded there. Both run from 0 to 1.
fn position_in_arc(rainbow: &Rainbow, direction: DVec3, draw: f32) -> Option<(f64, f32)> {
    let cosine = Some(direction.dot(rainbow.direction)).filter(|&cosine| cosine >= 0.0)?;
    let across = (math::acos(cosine.min(1.0)) - rainbow.angle) / rainbow.width + 0.5;
    let across = Some(across + rainbow.jitter * f64::from(2.0 * draw - 1.0)).filter(|x| (0.0..1.0).contains(x))?;
    let sideways = direction.dot(rainbow.up.cross(rainbow.direction)).abs();
    let arc = Some(2.0 * math::atan2(sideways, direction.dot(rainbow.up))).filter(|&arc| arc <= rainbow.arc_angle)?;
    let zone = rainbow.arc_angle - rainbow.falloff_angle;
    Some((across, if zone > 0.0 { smoothstep(((arc - rainbow.falloff_angle) / zone) as f32) } else { 0.0 }))
}
