//! WAV and FLAC files, written byte by byte.

use crate::files::*;
use kinora_sound::Audio;

const SHORTS: [u8; 6] = [0, 0x40, 0, 0xc0, 0, 0x20];
const LEVELS: [f32; 3] = [0.5, -0.5, 0.25];

fn read(file: Vec<u8>) -> Vec<f32> {
    let audio = Audio::open(file).unwrap();
    audio.check_complete().unwrap();
    left(audio.samples())
}

fn refusal(file: Vec<u8>) -> String {
    Audio::open(file).and_then(|audio| audio.check_complete()).unwrap_err().to_string()
}

fn sample_formats() -> Vec<Vec<u8>> {
    let widened = |zeros| SHORTS.chunks(2).flat_map(|short| [&[0; 2][..zeros], short].concat()).collect::<Vec<_>>();
    let doubles = LEVELS.map(|level| f64::from(level).to_le_bytes());
    vec![
        wav(&format(1, 1, 8000, 8), &[192, 64, 160]),
        wav(&format(1, 1, 8000, 12), &SHORTS),
        wav(&format(1, 1, 8000, 16), &SHORTS),
        wav(&format(1, 1, 8000, 20), &widened(1)),
        wav(&format(1, 1, 8000, 24), &widened(1)),
        wav(&format(1, 1, 8000, 32), &widened(2)),
        wav(&format(3, 1, 8000, 32), &floats(LEVELS)),
        wav(&format(3, 1, 8000, 64), doubles.as_flattened()),
        wav(&extensible(1, 1, 24, 4), &widened(1)),
        wav(&extensible(3, 1, 32, 0), &floats(LEVELS)),
    ]
}

fn chunk_layouts() -> Vec<Vec<u8>> {
    let (format, data) = (chunk(b"fmt ", &format(1, 1, 8000, 16)), chunk(b"data", &SHORTS));
    let (odd, list) = (chunk(b"bext", b"odd"), chunk(b"LIST", b"INFO"));
    let piped = |length: u32| [&b"RIFF\0\0\0\0WAVE"[..], &format, b"data", &length.to_le_bytes(), &SHORTS].concat();
    let long = |data_length: u64| {
        let ds64 = chunk(b"ds64", &[[0, data_length, 3].map(u64::to_le_bytes).as_flattened(), &[0; 4]].concat());
        [&b"RF64\xff\xff\xff\xffWAVE"[..], &ds64, &format, b"data\xff\xff\xff\xff", &SHORTS].concat()
    };
    vec![
        riff(&[&odd, &format, &list, &data, &list]),
        riff(&[&format, &odd[..odd.len() - 1], &data]),
        riff(&[&data, &format]),
        piped(0),
        piped(0x7fff_f000),
        piped(u32::MAX),
        long(0),
        [long(6), list].concat(),
    ]
}

/// Returns one block of IMA ADPCM, and one of Microsoft's. Each starts at half of full scale and stays there.
fn adpcm() -> [Vec<u8>; 2] {
    [(0x11, &[0, 0x40, 0, 0, 0, 0, 0, 0][..]), (2, &[0, 16, 0, 0, 0x40, 0, 0x40, 0])].map(|(tag, block)| {
        let mut format = format(tag, 1, 8000, 4);
        format[12] = 8;
        wav(&format, block)
    })
}

fn ramp() -> Vec<i16> {
    (0..192 * 40).map(|index| index * 4).collect()
}

#[test]
fn every_sample_format_and_layout_of_chunks_gives_the_same_samples() {
    for (index, file) in [sample_formats(), chunk_layouts()].concat().into_iter().enumerate() {
        assert_eq!(read(file), LEVELS, "file {index}");
    }
}

#[test]
fn companded_and_adpcm_samples_are_expanded() {
    assert_eq!(read(wav(&format(6, 1, 8000, 8), &[0xaa, 0x2a])), [32256.0 / 32768.0, -32256.0 / 32768.0]);
    assert_eq!(read(wav(&format(7, 1, 8000, 8), &[0x80, 0xff])), [32124.0 / 32768.0, 0.0]);
    assert_eq!(adpcm().map(read), [vec![0.5; 9], vec![0.5; 4]]);
}

#[test]
fn flac_is_lossless_with_or_without_tags() {
    let expected: Vec<_> = ramp().into_iter().map(|sample| f32::from(sample) / 32768.0).collect();
    assert_eq!(read(flac(&ramp())), expected);
    assert_eq!(read([&b"ID3\x03\0\0\0\0\0\x02\xff\xfb"[..], &flac(&ramp()), b"TAG", &[0; 125]].concat()), expected);
}

#[test]
fn surround_is_mixed_down_without_the_subwoofer() {
    let alone = |format: &[u8], channel| {
        let file = wav(format, &floats((0..6).map(|index| f32::from(index == channel))));
        Audio::open(file).unwrap().samples().next().unwrap()
    };
    let down = std::f32::consts::FRAC_1_SQRT_2;
    for format in [extensible(3, 6, 32, 0x60f), format(3, 6, 48_000, 32)] {
        let heard = [0, 1, 2, 3, 4, 5].map(|channel| alone(&format, channel));
        assert_eq!(heard, [[1.0, 0.0], [0.0, 1.0], [down; 2], [0.0; 2], [down, 0.0], [0.0, down]]);
    }
}

#[test]
fn samples_that_are_no_numbers_are_silent() {
    assert_eq!(left(mono(8000, [f32::NAN, f32::INFINITY, 0.5]).samples()), [0.0, 0.0, 0.5]);
}

#[test]
fn damage_is_named() {
    let (second, mut flipped) = (wav(&format(1, 1, 8000, 16), &[0; 16_000]), flac(&ramp()));
    flipped[5000] ^= 1;
    for (file, cause) in [
        (Vec::new(), "not a WAV, FLAC, MP3 or Ogg"),
        (b"<html>Not found</html>".to_vec(), "not a WAV, FLAC, MP3 or Ogg"),
        (second[..30].to_vec(), "no data chunk"),
        (second[..44].to_vec(), "ends before its first sample"),
        (second[..8044].to_vec(), "only 0.50 of its 1.00 seconds"),
        (flac(&ramp())[..5000].to_vec(), "damaged"),
        (flipped, "damaged"),
        (wav(&format(0x31, 1, 8000, 0), &[0; 65]), "WAV format 0x31"),
        (wav(&format(1, 0, 8000, 16), &SHORTS), "1 to 64 channels"),
        (wav(&format(1, 1, 0, 16), &SHORTS), "100 to 768,000"),
        (wav(&format(1, 1, 100, 8), &vec![0; 8_640_001]), "24 hours"),
    ] {
        let message = refusal(file);
        assert!(message.contains(cause), "`{message}` does not say `{cause}`");
    }
}

#[test]
fn mutated_files_are_refused_or_play() {
    let files = [sample_formats(), chunk_layouts(), adpcm().into(), vec![flac(&ramp()[..192 * 3]); 4]].concat();
    kinora_fuzz::run(1500, |random| play_damaged(random, &files));
}
