//! Small sound files, and ways to play them.

pub use crate::wav::{chunk, format, riff, wav};
use kinora_fuzz::Rng;
use kinora_sound::{Audio, Clip, Mixer, Stereo};

pub fn extensible(tag: u16, channels: u16, bits: u16, mask: u32) -> Vec<u8> {
    let rest_of_guid = b"\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    let plain = format(0xfffe, channels, 48_000, bits);
    [&plain[..], &[22, 0], &bits.to_le_bytes(), &mask.to_le_bytes(), &tag.to_le_bytes(), rest_of_guid].concat()
}

pub fn floats(samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    samples.into_iter().flat_map(f32::to_le_bytes).collect()
}

pub fn mono(rate: u32, samples: impl IntoIterator<Item = f32>) -> Audio {
    Audio::open(wav(&format(3, 1, rate, 32), &floats(samples))).unwrap()
}

/// Returns a FLAC file of 16-bit mono at 48 kHz, in up to 128 verbatim frames of 192 samples.
pub fn flac(samples: &[i16]) -> Vec<u8> {
    fn crc(bytes: &[u8], polynomial: u32, bits: u32) -> u32 {
        let step = |crc: u32, _| if crc >> (bits - 1) == 1 { crc << 1 ^ polynomial } else { crc << 1 };
        bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte) << (bits - 8), step))
    }
    let layout = (48_000 << 44 | 15 << 36 | samples.len() as u64).to_be_bytes();
    let mut file = [&b"fLaC\x80\0\0\x22\0\xc0\0\xc0"[..], &[0; 6], &layout, &[0; 16]].concat();
    for (number, block) in samples.chunks(192).enumerate() {
        let mut frame = vec![0xff, 0xf8, 0x1a, 0x08, number as u8];
        frame.extend([crc(&frame, 0x107, 8) as u8, 2]);
        frame.extend(block.iter().flat_map(|sample| sample.to_be_bytes()));
        frame.extend((crc(&frame, 0x1_8005, 16) as u16).to_be_bytes());
        file.extend(frame);
    }
    file
}

pub fn mix(clips: &[Clip], start: i64, count: usize) -> Vec<Stereo> {
    let mut output = vec![[9.0; 2]; count];
    Mixer::new(clips.to_vec()).mix(start, &mut output);
    output
}

pub fn left(samples: impl IntoIterator<Item = Stereo>) -> Vec<f32> {
    samples.into_iter().map(|[left, _]| left).collect()
}

/// Damages one of the files, most often in its header, and plays it if it still opens.
pub fn play_damaged(random: &mut Rng, files: &[Vec<u8>]) {
    let mut file = files[random.usize(..files.len())].clone();
    for _ in 0..random.usize(1..5) {
        let reach = if random.bool() { file.len().min(64) } else { file.len() };
        let (at, any) = (random.usize(..reach), random.u8(..));
        match random.u8(..8) {
            0 => file.truncate(at + 1),
            1 => file.insert(at, any),
            2 => file[at..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
            3 => file[at] = 0,
            _ => file[at] = any,
        }
    }
    if let Ok(audio) = Audio::open(file) {
        let clip = Clip::new(audio);
        let samples = mix(std::slice::from_ref(&clip), random.i64(-9..=clip.samples().end), 200);
        assert!(samples.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
        assert!(clip.peaks(0.0..1.0, 9).as_flattened().iter().all(|peak| peak.is_finite()));
    }
}
