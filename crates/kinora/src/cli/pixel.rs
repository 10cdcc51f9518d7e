//! `kinora render --pixel`, which prints the rays of one pixel.

use super::arguments::JobOptions;
use super::console::{Console, print};
use kinora_base::{DVec3, Rgb};
use kinora_film::{Engine, Result};
use kinora_render::{RayKind, RayRecord};
use std::sync::Arc;

/// Rays with more ancestors than this are indented no further.
const MAX_INDENTS: u32 = 24;

pub fn run(options: &JobOptions, pixel: [u32; 2], console: &Arc<Console>) -> Result<()> {
    let engine = super::leak(options.engine(options.scene.dry_run_setup(console)?, false)?);
    let job = options.job(engine)?;
    let replay = engine.replay_pixel(&job, pixel)?;
    console.end_progress();
    let mut text = String::new();
    for sample in &replay.samples {
        text += &format!("sample at {}\n", numbers(&sample.position.to_array()));
        for ray in &sample.rays {
            let indent = "  ".repeat(1 + 2 * ray.generation.min(MAX_INDENTS) as usize);
            text.extend(describe(ray, engine).iter().map(|line| format!("{indent}{line}\n")));
        }
    }
    let ([x, y], [red, green, blue, alpha]) = (pixel, replay.colour);
    print(&format!("{text}pixel {x},{y}: colour <{red}, {green}, {blue}>, alpha {alpha}\n"))
}

/// Returns the lines that tell of one ray.
fn describe(ray: &RayRecord, engine: &Engine) -> Vec<String> {
    let kind = match ray.kind {
        RayKind::Camera => "camera",
        RayKind::Reflected => "reflected",
        RayKind::Transmitted => "transmitted",
    };
    let mut heading = format!("{kind} ray from {} along {}", vector(ray.origin), vector(ray.direction));
    if ray.wavelength != 0.0 {
        heading += &format!(" at {} nm", number(ray.wavelength.into()));
    }
    let (weight, throughput) = (number(ray.weight.into()), colour(ray.throughput));
    let mut lines = vec![heading, format!("  weight {weight}, throughput {throughput}, colour {}", colour(ray.colour))];
    let Some(hit) = &ray.hit else {
        lines.push("  escapes to the sky".into());
        return lines;
    };
    let place = engine.provenance(hit.object).map(|made| made.location);
    let object = place.map_or("an object".into(), |place| format!("{}:{}", place.file.display(), place.line));
    lines.push(format!("  hits {object} at {}, normal {}", vector(hit.point), vector(hit.normal)));
    for &(light, transmittance) in &hit.shadows {
        lines.push(format!("  shadow rays to {} let through {}", vector(light), colour(transmittance)));
    }
    lines
}

/// Writes a number to six decimal places, without trailing zeros.
fn number(value: f64) -> String {
    // Adding 0 turns -0 into 0.
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}

fn numbers(values: &[f64]) -> String {
    format!("<{}>", values.iter().map(|&value| number(value)).collect::<Vec<_>>().join(", "))
}

fn vector(vector: DVec3) -> String {
    numbers(&vector.to_array())
}

fn colour(colour: Rgb) -> String {
    vector(colour.as_dvec3())
}
