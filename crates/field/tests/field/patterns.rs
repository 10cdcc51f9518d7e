//! Particular patterns and maps.

use kinora_base::{DVec3, Rgbft};
use kinora_field::*;

#[test]
fn a_face_just_above_a_doubled_key_takes_the_later_colour() {
    // 0.1 is stored as a little more than itself, and 0.7 as a little less.
    let shade = |key, level| (key, Rgbft::from_array([level; 5]));
    let entries = vec![shade(0.1, 0.0), shade(0.1, 1.0), shade(0.7, 1.0), shade(0.7, 2.0), shade(1.0, 2.0)];
    let map = Some(PigmentMap::Colours(BlendMap::new(entries).into()));
    let pigment = Pigment { pattern: Pattern::new(PatternKind::Gradient(DVec3::X)).into(), map, ..Pigment::default() };
    let points = [0.1, 0.7].map(DVec3::splat).into_iter().collect();
    assert_eq!(*pigment.colours(TextureContext::in_space(NoiseSettings::default(), &points)).filter, [0.0, 2.0]);
}

#[test]
fn a_map_that_holds_the_last_one_twice_is_not_walked_twice() {
    let mut pigment = Pigment::plain(Rgbft::BLACK);
    for _ in 0..100 {
        let map = Some(PigmentMap::Pigments(BlendMap::list([pigment.clone(), pigment]).into()));
        pigment =
            Pigment { pattern: Pattern::new(PatternKind::named("checker").unwrap()).into(), map, ..Pigment::default() };
    }
    assert!(pigment.is_opaque() && !pigment.reads_surface());
}

#[test]
fn tilings_and_pavements_that_do_not_exist_are_named() {
    let pavement =
        |sides, tiles, pattern| PatternKind::Pavement(Pavement { sides, tiles, pattern, ..Pavement::default() });
    assert_eq!(
        [PatternKind::Tiling(27), pavement(4, 6, 35), pavement(6, 5, 22)].map(|kind| kind.fault()),
        [None, None, None]
    );
    for (kind, words) in [
        (PatternKind::Tiling(0), "1 to 27"),
        (pavement(5, 1, 1), "number_of_sides"),
        (pavement(6, 6, 1), "number_of_tiles"),
        (pavement(3, 6, 13), "patterns 1 to 12"),
    ] {
        assert!(kind.fault().unwrap().contains(words), "{kind:?}");
    }
}
