//! Effects on time: they draw all that comes before them at other moments.

use super::context::{EffectContext, bulk};
use super::line::Line;
use super::loudness::BANDS;
use super::stagger::stagger;
use super::table::{AT, Kind, Parameter, Sort, TimeKind, VARIANT, amount, number};
use super::{Argument, Result};
use crate::error::collect_all;
use crate::outline::on_edge;
use crate::{Drawing, Figure, Outline};
use glam::DVec2;
use kinora_motion::retime;

pub(super) const KINDS: &[Kind] = &[
    Kind::drawing(
        "hold",
        "Shows only every so many frames: shooting on twos.",
        &[amount("frames", 1.0, "how long each is held").at_least(1.0).shown("5")],
        |fx, figure| retimed(fx, figure, |_| fx.moment.frames.held(fx.moment.frame_clock(), fx.number("frames"))),
    )
    .on_time(),
    Kind::drawing(
        "loop",
        "Runs the clock through the whole film or shot several times over.",
        &[
            amount("count", 1.0, "how many times").at_least(0.0).shown("3"),
            Parameter::new(
                "mode",
                Sort::Choice(&["restart", "mirror", "build"]),
                "`mirror` goes to and fro, and `build` carries each point on from where it got to",
            ),
        ],
        repeat,
    )
    .on_time(),
    Kind::drawing(
        "retime",
        "Runs on a clock of your own: slow, frozen or backward.",
        &[number("map", 0.0, "the clock to use")
            .timed(TimeKind::Instant)
            .required()
            .shown("From (0, 0) To (0.15, 0.4) To (0.6, 0.5) To (0.7, 0.5) To (1, 0)")],
        |fx, figure| retimed(fx, figure, |clock| fx.at(clock).number("map")),
    )
    .on_time(),
    Kind::drawing(
        "stagger",
        "Starts each part later than the one before: letters arriving in turn.",
        &[
            amount("delay", 0.0, "the clock from each part to the next").timed(TimeKind::Duration).shown("0.06"),
            Parameter::new(
                "order",
                Sort::Choice(&["forward", "backward", "outward", "inward", "random"]),
                "which parts go first",
            ),
            VARIANT,
        ],
        stagger,
    )
    .moving_pieces()
    .on_time(),
    Kind::drawing(
        "drag",
        "Makes each point of the outlines run late by its distance from a place, so that they bend: follow-through.",
        &[
            amount("delay", 0.0, "the clock by which a point at a distance of 1, when the film starts, is late")
                .timed(TimeKind::Duration)
                .shown("0.2"),
            AT.shown("<1, 0.5>"),
        ],
        drag,
    )
    .on_time(),
    Kind::drawing(
        "sound",
        "Uses a sound's loudness as the clock: 0 in silence, and 1 at its loudest.",
        &[
            Parameter::new("track", Sort::Sound, "a sound file, which starts with the film or the shot")
                .required()
                .shown("\"beat.wav\""),
            Parameter::new("band", Sort::Choice(BANDS), "what is listened to; they part at 250 and 2500 Hz"),
            number("smoothing", 0.1, "the seconds that it takes to fall from 1 to 0").at_least(0.0).shown("0.3"),
        ],
        |fx, figure| {
            let Some(Argument::Sound(sound)) = fx.argument("track").1 else { return figure.draw(&fx.moment) };
            let band = BANDS.iter().position(|&band| band == fx.choice("band")).unwrap_or_default();
            retimed(fx, figure, |clock| sound.at(band, fx.at(clock).seconds(), fx.number("smoothing")))
        },
    )
    .on_time(),
];

fn retimed(fx: &EffectContext, figure: &Figure, time: impl Fn(f64) -> f64) -> Result<Drawing> {
    figure.draw(&fx.moment.retimed(time))
}

fn repeat(fx: &EffectContext, figure: &Figure) -> Result<Drawing> {
    let count = fx.number("count");
    let frames = fx.moment.frames;
    let laps = retime::lap(frames.share(fx.moment.clock), count).0;
    let in_lap = |clock| frames.by_share(clock, |share| retime::lap(share, count).1);
    match fx.choice("mode") {
        "mirror" => retimed(fx, figure, |clock| frames.by_share(clock, |share| retime::to_and_fro(share, count))),
        "build" if laps > 0.0 => {
            let moment = fx.repeated(3)?;
            let [now, first, last] =
                [moment.retimed(in_lap), moment.at(frames.at_share(0.0)), moment.at(frames.at_share(1.0))]
                    .map(|then| figure.draw(&then));
            blend_times(fx, now?, &[first?, last?], &|now, others| now + (others[1] - others[0]) * laps)
        }
        _ => retimed(fx, figure, in_lap),
    }
}

fn drag(fx: &EffectContext, figure: &Figure) -> Result<Drawing> {
    const STEPS: usize = 16;
    let moment = fx.repeated(STEPS + 2)?;
    let start = figure.draw(&moment.at(moment.frames.start))?;
    let measured = fx.about(start.rest);
    let leader = start.rest.centre() + measured.place("at");
    let farthest =
        start.bounds().corners().iter().map(|corner| corner.distance(leader)).fold(measured.side * 1e-6, f64::max);
    let step = fx.number("delay") * farthest / measured.side / STEPS as f64;
    let mut others = collect_all((1..=STEPS).map(|age| figure.draw(&moment.delayed(step * age as f64))))?;
    others.push(start);
    blend_times(fx, figure.draw(&moment)?, &others, &|now, others| {
        let age = (others[STEPS].distance(leader) / farthest * STEPS as f64).min(STEPS as f64);
        let newer = (age as usize).min(STEPS - 1);
        newer.checked_sub(1).map_or(now, |index| others[index]).lerp(others[newer], age - newer as f64)
    })
}

/// Moves each place on the outlines to `blend` of where it is, and where it is in each of `others`. Places are matched
/// edge by edge if they can be, and otherwise by their share of the length.
fn blend_times(
    fx: &EffectContext,
    mut drawing: Drawing,
    others: &[Drawing],
    blend: &dyn Fn(DVec2, &[DVec2]) -> DVec2,
) -> Result<Drawing> {
    const SAMPLES: usize = 192;
    fx.afford((bulk(&drawing) * 4.0 + (drawing.outlines().count() * SAMPLES) as f64) * others.len() as f64 / 4.0)?;
    fx.afford_bending_paints(&drawing)?;
    drawing.blend_paints(others, blend);
    drawing.blend_mattes(others, |matte, others| blend_times(fx, matte, others, blend))?;
    let mut others: Vec<_> = others.iter().map(Drawing::outlines).collect();
    for outline in drawing.outlines_mut() {
        let versions: Vec<&Outline> =
            [&*outline].into_iter().chain(others.iter_mut().map(|other| other.next().unwrap_or(outline))).collect();
        let edges = outline.edge_count();
        if edges == 0 {
            continue;
        }
        let is_matched = versions.iter().all(|version| version.edge_count() == edges);
        let pieces = (SAMPLES / edges).max(if outline.handles.is_empty() { 1 } else { 4 });
        let sample = |version: &&Outline| -> Vec<DVec2> {
            if is_matched {
                let places = |(start, handles, end)| {
                    (0..pieces).map(move |i| on_edge(start, handles, end, i as f64 / pieces as f64))
                };
                version.edges().flat_map(places).chain(version.edges().last().map(|edge| edge.2)).collect()
            } else {
                let line = Line::new(version, fx.moment.tolerance);
                (0..=edges * pieces).map(|i| line.at(line.length() * i as f64 / (edges * pieces) as f64)).collect()
            }
        };
        let (samples, mut places): (Vec<_>, _) = (versions.iter().map(sample).collect(), Vec::new());
        let blended = (0..edges * pieces + usize::from(!outline.closed)).map(|index| {
            places.clear();
            places.extend(samples[1..].iter().map(|version| version[index]));
            blend(samples[0][index], &places)
        });
        (outline.points, outline.handles) = (blended.collect(), Vec::new());
    }
    Ok(drawing)
}
