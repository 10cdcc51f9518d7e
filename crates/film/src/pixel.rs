//! Replays one pixel of a job's frame.

use crate::{Engine, Job, Result, refuse};
use kinora_base::{DVec3, Rgb};
use kinora_lang::Provenance;
use kinora_render::{PixelReplay, RayKind, RayRecord};
use kinora_scene::Origin;
use kinora_syntax::format_numbers;

/// Rays with more ancestors than this are indented no further.
const MAX_INDENTS: u32 = 24;

impl Engine {
    /// Replays a pixel of the job's first frame, by its column and row from 0. No picture is written.
    pub fn replay_pixel(&mut self, job: &Job, [x, y]: [u32; 2]) -> Result<PixelReplay> {
        let Some(&number) = job.frames.first() else { refuse!("the job has no frames") };
        if job.timeline.blend(number, job.offset).is_some() {
            refuse!(
                "frame {number} mixes two shots in a transition, so its pixels cannot be replayed\npick another frame"
            );
        }
        self.source.catch_up(&Job { frames: vec![number], ..job.clone() })?;
        let scene = self.source.evaluate(&job.timeline.clock(number, job.offset))?.scene;
        let Some(replay) = PixelReplay::new(&scene, &self.options, [x, y], &self.source.setup.cancel)? else {
            let (right, bottom) = (self.options.width - 1, self.options.height - 1);
            refuse!("there is no pixel {x},{y}: the picture's pixels run from 0,0 to {right},{bottom}")
        };
        Ok(replay)
    }

    /// Tells of each ray of the pixel that was replayed last, with its descendants indented below it.
    pub fn describe_pixel(&self, replay: &PixelReplay, pixel: [u32; 2]) -> String {
        let mut text = String::new();
        for sample in &replay.samples {
            text += &format!("sample at {}\n", format_numbers(&sample.position.to_array()));
            for ray in &sample.rays {
                let indent = "  ".repeat(1 + 2 * ray.generation.min(MAX_INDENTS) as usize);
                text.extend(describe(ray, self).iter().map(|line| format!("{indent}{line}\n")));
            }
        }
        let ([x, y], [red, green, blue, alpha]) = (pixel, replay.colour);
        format!("{text}pixel {x},{y}: colour <{red}, {green}, {blue}>, alpha {alpha}\n")
    }

    /// Returns the place in the scene's text that made an object of the frame that was evaluated last.
    pub fn provenance(&self, object: Origin) -> Option<Provenance> {
        self.source.evaluator.provenance(object)
    }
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
        heading += &format!(" at {} nm", format_numbers(&[ray.wavelength.into()]));
    }
    let (weight, throughput) = (format_numbers(&[ray.weight.into()]), colour(ray.throughput));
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

fn vector(vector: DVec3) -> String {
    format_numbers(&vector.to_array())
}

fn colour(colour: Rgb) -> String {
    vector(colour.as_dvec3())
}
