//! Files as ffmpeg encodes them, compared with what it decodes from them.

use crate::files::*;
use kinora_sound::{Audio, Clip, Stereo};
use std::process::Command;

/// A sweep on the left, and noise on the right, which makes a lossy encoder change its block sizes and bit rate.
const SOURCE: &str = "aevalsrc=0.4*sin(2000*t*t+900*t)|0.3*(random(0)-0.5)*gt(sin(20*t)\\,0):s=48000:d=2";

fn ffmpeg(command: &mut Command) -> Vec<u8> {
    let output = command.args(["-loglevel", "error"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Returns the file that ffmpeg writes with these options. They end in its name, or in `-` for a pipe.
fn encode(options: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let piped = ffmpeg(
        Command::new("ffmpeg").current_dir(&folder).args(["-f", "lavfi", "-i", SOURCE]).args(options.split(' ')),
    );
    std::fs::read(folder.path().join(options.rsplit(' ').next().unwrap())).unwrap_or(piped)
}

fn decode(file: &[u8]) -> Vec<Stereo> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sound"), file).unwrap();
    let bytes = ffmpeg(Command::new("ffmpeg").current_dir(&folder).args("-i sound -f f32le -".split(' ')));
    let samples: Vec<_> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    samples.as_chunks().0.to_vec()
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_encoding_has_the_length_and_the_samples_that_ffmpeg_finds() {
    let exact = Some(96_000);
    for (options, length, tolerance) in [
        ("-c:a pcm_s24le -write_bext 1 a.wav", exact, 0.0),
        ("-rf64 always a.wav", exact, 0.0),
        ("-f wav -", exact, 0.0),
        ("-c:a pcm_alaw a.wav", exact, 0.0),
        ("-c:a pcm_mulaw a.wav", exact, 0.0),
        // Decoders of ADPCM round in different ways, and their errors add up through a block.
        ("-c:a adpcm_ms a.wav", None, 0.02),
        ("-c:a adpcm_ima_wav a.wav", None, 0.02),
        ("a.flac", exact, 0.0),
        ("-f flac -", exact, 0.0),
        ("-c:a flac a.oga", exact, 0.0),
        ("a.mp3", exact, 1e-4),
        ("-q:a 2 -write_id3v1 1 -metadata title=Sweep a.mp3", exact, 1e-4),
        ("-ar 16000 -b:a 16k a.mp3", Some(32_000), 1e-4),
        ("-q:a 4 -write_xing 0 a.mp3", None, 1e-4),
        ("-c:a libvorbis a.ogg", exact, 1e-4),
    ] {
        let file = encode(options);
        let (theirs, audio) = (decode(&file), Audio::open(file).unwrap_or_else(|error| panic!("{options}: {error}")));
        audio.check_complete().unwrap_or_else(|error| panic!("{options}: {error}"));
        assert_eq!(audio.length(), length.unwrap_or(theirs.len() as i64), "{options}");
        let ours: Vec<_> = audio.samples().collect();
        let errors = ours.as_flattened().iter().zip(theirs.as_flattened()).map(|(a, b)| (a - b).abs());
        let worst = errors.fold(0.0, f32::max);
        assert!(worst <= tolerance, "{options} is out by {worst}");
        if audio.rate() == 48_000 {
            assert!(mix(&[Clip::new(audio)], 70_001, 999) == ours[70_001..71_000], "{options}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn mp3_files_may_be_joined_or_start_within_a_frame() {
    let (tagged, bare) = (encode("a.mp3"), encode("-write_xing 0 a.mp3"));
    let seconds = |file| Audio::open(file).unwrap().seconds();
    assert!((4.0..4.1).contains(&seconds(tagged.repeat(2))));
    assert!((1.9..2.0).contains(&seconds(bare[1000..].to_vec())));
}

#[test]
#[ignore = "needs ffmpeg"]
fn other_codecs_and_lost_parts_are_named() {
    let outcome = |file| Audio::open(file).and_then(|audio| audio.check_complete().map(|()| audio));
    let refusal = |file| outcome(file).map_or_else(|error| error.to_string(), |audio| format!("{audio:?}"));
    assert!(refusal(encode("-c:a libopus a.ogg")).starts_with("it holds Opus, which kinora cannot decode"));
    for options in ["a.m4a", "a.aac", "a.aiff"] {
        assert!(refusal(encode(options)).starts_with("it is not a WAV"), "{options}");
    }
    for options in ["a.mp3", "a.flac", "-c:a libvorbis -page_duration 200000 a.ogg"] {
        let file = encode(options);
        let (half, most) = (&file[..file.len() / 2], &file[file.len() * 3 / 4..]);
        for lost in [half.to_vec(), [half, most].concat()] {
            let message = refusal(lost);
            assert!(message.starts_with("it is damaged"), "{options}: {message}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn mutated_files_are_refused_or_play() {
    let files = ["a.mp3", "a.flac", "-c:a libvorbis a.ogg", "-c:a adpcm_ms a.wav", "-c:a adpcm_ima_wav a.wav"];
    let files = files.map(|options| encode(&format!("-t 0.2 {options}")));
    kinora_fuzz::run(600, |random| play_damaged(random, &files));
}
