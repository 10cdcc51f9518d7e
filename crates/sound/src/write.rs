//! Writes the mix as a WAV file.

use crate::{Mixer, RATE};
use kinora_base::Cancel;
use std::io::{self, Write};
use std::ops::Range;

const BYTES_IN_A_SAMPLE: u32 = 4;

/// Writes a range of the mix as 16-bit stereo, a second at a time. Past the 4 GB that WAV can hold, it writes RF64.
///
/// Samples are rounded without dither, so those of a 16-bit file at 48 kHz come out as they went in.
pub fn write_wav(mixer: &mut Mixer, range: Range<i64>, file: &mut dyn Write, cancel: &Cancel) -> io::Result<()> {
    file.write_all(&header((range.end - range.start).max(0) as u64))?;
    let mut samples = vec![[0.0; 2]; RATE as usize];
    for start in range.clone().step_by(samples.len()) {
        cancel.check().map_err(|_| io::ErrorKind::Interrupted)?;
        samples.truncate((range.end - start) as usize);
        mixer.mix(start, &mut samples);
        let quantise = |sample: &f32| ((sample * 32768.0).round_ties_even() as i16).to_le_bytes();
        file.write_all(samples.as_flattened().iter().map(quantise).collect::<Vec<_>>().as_flattened())?;
    }
    Ok(())
}

fn header(samples: u64) -> Vec<u8> {
    let [pcm, channels, block, bits] = [1, 2, BYTES_IN_A_SAMPLE as u16, 16].map(u16::to_le_bytes);
    let [size, rate, byte_rate] = [16, RATE, RATE * BYTES_IN_A_SAMPLE].map(u32::to_le_bytes);
    let format = [&b"fmt "[..], &size, &pcm, &channels, &rate, &byte_rate, &block, &bits, b"data"].concat();
    let data = samples * u64::from(BYTES_IN_A_SAMPLE);
    match u32::try_from(data + 36) {
        Ok(all) => [&b"RIFF"[..], &all.to_le_bytes(), b"WAVE", &format, &(data as u32).to_le_bytes()].concat(),
        Err(_) => {
            let (unknown, lengths) = ([0xff; 4], [data + 72, data, samples].map(u64::to_le_bytes));
            let ds64 = [&b"ds64"[..], &28u32.to_le_bytes(), lengths.as_flattened(), &[0; 4]].concat();
            [&b"RF64"[..], &unknown, b"WAVE", &ds64, &format, &unknown].concat()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seven_hours_get_an_rf64_header_that_can_be_read_back() {
        let file = [header(7 * 3600 * 48_000), vec![0, 0x40, 0, 0xc0]].concat();
        assert_eq!((&file[..4], file.len()), (&b"RF64"[..], 84));
        assert_eq!(Vec::from_iter(crate::Audio::open(file).unwrap().samples()), [[0.5, -0.5]]);
    }
}
