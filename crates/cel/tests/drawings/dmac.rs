//! D-MAC files.

use super::*;
use kinora_base::Gamma;
use kinora_cel::sources;

const TAPE: &str = "PAGE,1\nORIGINS\nE5882 F1013\nE7972 F0997\nE7979 F1996\nE5892 F2009\nTRACK,CURVE\nE5985 F1111\nE7084 F1918\nE7875 F1180\n";

#[test]
fn a_tape_is_levelled_and_scaled_by_its_origins() {
    let drawing = read(TAPE);
    let track = &drawing.parts[0].outlines[0];
    assert!(
        track.points[0].abs_diff_eq(DVec2::new(48.9, 47.3), 0.05)
            && track.points[2].abs_diff_eq(DVec2::new(952.9, 87.2), 0.05)
    );
    assert!(!track.closed);
    let bounds = read("TRACK\nE0100 F0100\nE0300 F0200").rest;
    assert_eq!((bounds.min, bounds.max), (DVec2::new(0.0, 250.0), DVec2::new(1000.0, 750.0)));
}

#[test]
fn a_tape_reads_alike_however_it_was_saved() {
    let wide: Vec<u8> = format!("\u{feff}{TAPE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        TAPE.replace('\n', " \r\n\r\n"),
        TAPE.replace('\n', "\r"),
        TAPE.to_lowercase(),
        format!("\u{feff}{}", TAPE.replace(' ', " \t")),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([wide]) {
        assert_eq!(sources::drawing(&bytes, Gamma::Srgb).unwrap().parts[0].outlines, read(TAPE).parts[0].outlines);
    }
}

#[test]
fn a_bad_tape_is_refused_by_line() {
    assert!(refusal(&TAPE.replace("TRACK,", "LINES,")).starts_with("line 7: `LINES,CURVE` is not"));
    assert!(refusal(&TAPE.replace("F1180", "F11")).starts_with("line 10: "));
    assert_eq!(refusal(&TAPE.replace("E7979 F1996\n", "")), "line 2: ORIGINS needs 4 corners, but has 3");
    assert_eq!(refusal("E0001 F0001"), "line 1: this point comes before any TRACK");
}

#[test]
fn mutated_tapes_never_panic() {
    let loose = "track, hill\rE0100 F0100\rE0300F0200\r\rPAGE,2\rTRACK\rE9999 F0000\rTRACK\r";
    let samples = [TAPE, include_str!("../../../../examples/hills.dmac"), loose, &(TAPE.repeat(2) + loose)];
    let extras = ["TRACK", "ORIGINS", "PAGE,2", "E0000 F0000", "\nE9999 F9999\n", "\nE5882 F1013\n", "\n", ",", "é"];
    kinora_fuzz::run(3000, |random| {
        if let Ok(drawing) = sources::drawing(&kinora_fuzz::damage(random, &samples, &extras), Gamma::Srgb) {
            assert!(drawing.outlines().flat_map(|outline| &outline.points).all(|at| at.is_finite()));
        }
    });
}
