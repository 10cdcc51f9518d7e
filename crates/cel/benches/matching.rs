//! Times the matching of two titles, and of two outlines of 10,000 points.

use kinora_base::math;
use kinora_cel::inbetween::{Match, Matching};
use kinora_cel::sources::{Lettering, text};
use kinora_cel::{DVec2, Drawing, Outline, Part};
use std::hint::black_box;
use std::time::Instant;

fn flower(petals: f64, start: f64) -> Drawing {
    let place =
        |angle: f64| DVec2::new(math::cos(angle), math::sin(angle)) * (300.0 + 90.0 * math::sin(petals * angle));
    let points = (0..10_000).map(|i| place(start + std::f64::consts::TAU * f64::from(i) / 1e4));
    Drawing::new(vec![Part::plain(vec![Outline::polygon(points.collect())])])
}

fn report<T>(name: &str, mut work: impl FnMut() -> T) {
    let times = (0..20).map(|_| {
        let started = Instant::now();
        black_box(work());
        started.elapsed()
    });
    println!("{name}: {:.2?} (best of 20)", times.min().unwrap_or_default());
}

fn main() {
    let titles = ["Once upon a time", "THE END OF IT ALL"].map(|string| {
        text(dejavu::sans::regular(), string, &Lettering::default()).expect("the font has the letters").drawing()
    });
    report("matching two titles", || Match::new(titles.each_ref(), &Matching::default(), false));
    let drawings = [&flower(5.0, 0.0), &flower(7.0, 2.0)];
    report("matching, once a film", || Match::new(drawings, &Matching::default(), false));
    let found = Match::new(drawings, &Matching::default(), false);
    report("blending, each frame", || found.blend(drawings, 0.5, 0.1));
}
