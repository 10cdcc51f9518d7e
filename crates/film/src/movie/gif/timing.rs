//! Which frames a GIF shows, and for how long.

use super::histogram::Gamut;
use crate::movie::rate::Rate;

const HUNDREDTHS: Rate = Rate::whole(100);
/// Browsers show a frame of under two hundredths for ten, so faster films drop frames and keep their length.
const FASTEST: Rate = Rate::whole(50);
/// How many frames a GIF may fall behind the film in order to show flashes.
const MAX_LAG: usize = 5;

pub fn drops_frames(rate: Rate) -> bool {
    rate.per_second() > FASTEST.per_second()
}

/// Each shown frame's index and its delay in hundredths of a second. `gamuts` is needed only if frames are dropped.
///
/// A frame with a colour that its neighbours lack is shown even if it is due to be dropped. A later one goes instead.
pub fn schedule(rate: Rate, count: usize, gamuts: &[Gamut]) -> Vec<(usize, u16)> {
    if !drops_frames(rate) {
        return (0..count).map(|index| (index, rate.ticks_of(index, HUNDREDTHS) as u16)).collect();
    }
    let mut shown = vec![(0, 2)];
    let mut due = rate.ticks_of(0, FASTEST);
    for index in 1..count {
        due += rate.ticks_of(index, FASTEST);
        let last_shown = &gamuts[shown[shown.len() - 1].0];
        let is_flash = || gamuts[index].stands_out_from(&[last_shown, gamuts.get(index + 1).unwrap_or(last_shown)]);
        if shown.len() < due || shown.len() < due + MAX_LAG && is_flash() {
            shown.push((index, 2));
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::movie::gif::pixels::Pixel;

    #[test]
    fn a_flash_in_any_frame_of_a_fast_film_is_shown() {
        for (rate, flash) in [60, 120].into_iter().flat_map(|rate| (0..20).map(move |flash| (rate, flash))) {
            let gamut = |index| Gamut::of(&[Pixel::new([if index == flash { 255 } else { 0 }, 0, 0])]);
            let shown = schedule(Rate::whole(rate), 24, &(0..24).map(gamut).collect::<Vec<_>>());
            assert!(shown.contains(&(flash, 2)), "{rate} {flash}");
            assert_eq!(shown.len() as u32, 24 * 50 / rate, "{rate} {flash}");
        }
    }
}
