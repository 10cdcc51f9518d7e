//! The mix, sample by sample.

use crate::files::*;
use kinora_base::{Cancel, math};
use kinora_sound::{Audio, Clip, Mixer, Tempo, write_wav};
use std::f64::consts::TAU;

/// The length of one sample, in seconds.
const STEP: f64 = 1.0 / 48_000.0;

fn tone(hertz: f64, rate: u32, index: i64) -> f32 {
    (0.5 * math::sin(TAU * hertz * index as f64 / f64::from(rate))) as f32
}

#[test]
fn at_skip_and_length_are_exact_to_the_sample() {
    let whole = Clip::new(mono(48_000, [0.1, 0.2, 0.3, 0.4, 0.5]));
    let part = Clip { at: 3600.0 + 2.0 * STEP, skip: STEP, length: Some(3.0 * STEP), ..whole.clone() };
    assert_eq!(left(mix(&[part], 3600 * 48_000, 6)), [0.0, 0.0, 0.2, 0.3, 0.4, 0.0]);
    assert_eq!(left(mix(&[Clip { at: -3.0 * STEP, length: Some(9.0), ..whole.clone() }], 0, 3)), [0.4, 0.5, 0.0]);
    assert_eq!(left(mix(&[Clip { skip: 1.0, ..whole }], 0, 2)), [0.0; 2]);
}

#[test]
fn gain_is_in_decibels_and_fades_are_straight() {
    let level = Clip::new(mono(48_000, [1.0; 20]));
    assert_eq!(mix(&[Clip { gain: -20.0, ..level.clone() }], 0, 1), [[0.1; 2]]);
    let faded = Clip { length: Some(8.0 * STEP), fade_in: 4.0 * STEP, fade_out: 2.0 * STEP, ..level };
    assert_eq!(left(mix(&[faded], 0, 9)), [0.0, 0.25, 0.5, 0.75, 1.0, 1.0, 1.0, 0.5, 0.0]);
}

#[test]
fn clips_add_up_and_clip_without_wrapping() {
    let (clip, mut file) = (Clip::new(mono(48_000, [0.25, 0.75, -0.75])), Vec::new());
    let mut mixer = Mixer::new([clip.clone(), clip]);
    write_wav(&mut mixer, 0..4, &mut file, &Cancel::default()).unwrap();
    let expected = [16384, 16384, i16::MAX, i16::MAX, i16::MIN, i16::MIN, 0, 0].map(i16::to_le_bytes);
    assert_eq!(file, wav(&format(1, 2, 48_000, 16), expected.as_flattened()));
    assert!(mixer.clipping().is_some_and(|decibels| (decibels - 3.5218).abs() < 1e-4));
}

#[test]
fn other_rates_keep_their_pitch_level_and_phase() {
    for (rate, hertz) in [(8000, 3e3), (22_050, 9e3), (44_100, 19e3), (44_101, 15e3), (96_000, 20e3), (192_000, 1e3)] {
        let clip = Clip::new(mono(rate, (0..i64::from(rate) / 10).map(|index| tone(hertz, rate, index))));
        let errors = (1000..).zip(left(mix(&[clip], 1000, 2000))).map(|(at, got)| got - tone(hertz, 48_000, at));
        let worst = errors.fold(0.0, |worst: f32, error| worst.max(error.abs()));
        assert!(worst < 5e-5, "{hertz} Hz at {rate} is out by {worst}, which is over -80 dB");
    }
}

#[test]
fn tones_too_high_for_the_mix_do_not_alias() {
    let clip = Clip::new(mono(96_000, (0..9600).map(|index| tone(25e3, 96_000, index))));
    assert!(left(mix(&[clip], 1000, 2000)).iter().all(|sample| sample.abs() < 5e-5));
}

#[test]
fn any_range_has_the_samples_of_the_whole() {
    let noise = |rate| {
        let mut random = kinora_fuzz::Rng::with_seed(1);
        mono(rate, (0..70_000).map(|_| random.f32() - 0.5))
    };
    let ramp = Audio::open(flac(&Vec::from_iter(0..192 * 100))).unwrap();
    let sounds = [noise(48_000), noise(44_100), noise(50_001), ramp];
    kinora_fuzz::run(3, |random| {
        let mut clip = |audio: &Audio| {
            let [at, skip, fade_in, fade_out] = [(); 4].map(|()| random.f64() / 3.0);
            Clip { at: at - 0.1, skip, fade_in, fade_out, gain: -3.0, ..Clip::new(audio.clone()) }
        };
        let clips: Vec<_> = sounds.iter().chain(&sounds[..2]).map(&mut clip).collect();
        let (whole, mut mixer) = (mix(&clips, 0, 60_000), Mixer::new(clips));
        for _ in 0..20 {
            let (start, mut part) = (random.usize(..57_000), vec![[0.0; 2]; random.usize(..3000)]);
            mixer.mix(start as i64, &mut part);
            assert!(part == whole[start..][..part.len()], "from {start}");
        }
    });
}

#[test]
fn peaks_show_what_is_heard_and_where() {
    let mut samples = vec![0.0; 32_000];
    (samples[12_000], samples[20_000]) = (0.8, -0.4);
    let audio = mono(8000, samples);
    let clip = Clip { at: 2.0, skip: 1.0, gain: 20.0, ..Clip::new(audio) };
    assert_eq!(clip.peaks(1.0..6.0, 5), [[0.0; 2], [0.0, 8.0], [-4.0, 0.0], [0.0; 2], [0.0; 2]]);
}

#[test]
fn beats_stay_on_the_music() {
    let tempo = Some(Tempo { beats_a_minute: 120.0, first_beat: 0.25 });
    let clip = Clip { at: 10.0, skip: 0.75, length: Some(1.5), tempo, ..Clip::new(mono(100, [0.0; 900])) };
    assert_eq!(Vec::from_iter(clip.beats(0.0..99.0)), [10.0, 10.5, 11.0]);
    assert_eq!(Vec::from_iter(clip.beats(10.1..11.0)), [10.5]);
    assert_eq!(Clip { tempo: None, ..clip }.beats(0.0..99.0).count(), 0);
}
