//! How the channels of a file are shared between left and right.

use crate::Stereo;
use std::f32::consts::FRAC_1_SQRT_2;

/// Speakers other than the front pair are 3 dB down, and the subwoofer is left out, as in ITU-R BS.775.
const CENTRE: Stereo = [FRAC_1_SQRT_2; 2];
const LEFT: Stereo = [FRAC_1_SQRT_2, 0.0];
const RIGHT: Stereo = [0.0, FRAC_1_SQRT_2];

/// The weights of the speakers, in the order of the bits of a WAV file's channel mask.
#[rustfmt::skip]
const SPEAKERS: [Stereo; 18] = [
    [1.0, 0.0], [0.0, 1.0], CENTRE, [0.0; 2], // The front, and the subwoofer.
    LEFT, RIGHT,                              // The back.
    LEFT, RIGHT,                              // Beside the front centre.
    [0.5; 2],                                 // The back centre.
    LEFT, RIGHT,                              // The sides.
    [0.5; 2],                                 // Overhead.
    LEFT, [0.5; 2], RIGHT,                    // The top front.
    LEFT, [0.5; 2], RIGHT,                    // The top back.
];

/// The masks of stereo, 3.0, quadraphonic sound, 5.0, 5.1, 6.1 and 7.1, for files that name no speakers.
const USUAL_MASKS: [u64; 7] = [0x3, 0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];

/// How much of each channel goes to the left and to the right. Mono goes to both in full.
pub fn weights(channels: usize, mask: u64) -> Vec<Stereo> {
    if channels == 1 {
        return vec![[1.0; 2]];
    }
    let usual = USUAL_MASKS.get(channels - 2).copied().unwrap_or(0);
    let mask = if (mask.count_ones() as usize) < channels { usual } else { mask };
    let named = SPEAKERS.into_iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, weights)| weights);
    named.chain(std::iter::repeat(CENTRE)).take(channels).collect()
}
