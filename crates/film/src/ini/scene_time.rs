//! How POV-Ray's options meet a scene that keeps its own time, with shots or a `CLOCK` line.

use super::Settings;
use crate::{Engine, Job, Result, Timeline, refuse};
use kinora_lang::ClockLine;

impl Settings {
    /// Gives a job of these settings the scene's own time. Frame numbers then pick frames of a film of shots, and
    /// `Clock` picks its picture at so many seconds. A `CLOCK` line counts unless the settings give a clock.
    pub fn with_scene_time(&self, job: Job, engine: &mut Engine) -> Result<Job> {
        // POV-Ray renders a scene whatever its comments say, and a shell command may be about to write the file.
        let animation = engine.animation().unwrap_or_default();
        if engine.source.evaluator.names_shots() && !engine.source.evaluator.shots()?.is_empty() {
            return self.in_film(job, engine.timeline()?);
        }
        let has_clock = ["Clock", "Initial_Clock", "Final_Clock"].iter().any(|key| self.get(key).is_some());
        let mut timeline = job.timeline.clone();
        if animation.clock == Some(ClockLine::Seconds) && timeline.is_animated() && !has_clock {
            let (first, last) = timeline.frames().into_inner();
            timeline = Timeline::animation(first.min(1)..=last, [0.0; 2], timeline.is_cyclic());
            timeline.frame_rate = Timeline::checked_rate(animation.frame_rate)?;
        }
        Ok(Job { timeline: timeline.with_clock(animation.clock.filter(|_| !has_clock)), ..job })
    }

    fn in_film(&self, mut job: Job, film: Timeline) -> Result<Job> {
        if job.timeline.is_animated() {
            job.frames.retain(|number| film.frames().contains(number));
            if job.frames.is_empty() {
                refuse!("the options pick none of the frames of the scene's shots, 1 to {}", film.frames().end());
            }
        } else {
            // The option has single precision, which must not move it off a frame's time.
            let seconds = crate::six_digits(self.real("Clock").unwrap_or(0.0).into());
            if !(0.0..=film.seconds()).contains(&seconds) {
                refuse!("the clock {seconds} lies outside the scene's shots, which last {} s", film.seconds());
            }
            let (number, offset) = film.moment_at(seconds);
            (job.frames, job.offset) = (vec![number], offset);
        }
        Ok(Job { timeline: film, ..job })
    }
}
