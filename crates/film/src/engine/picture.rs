//! Frames as pictures in memory.

use super::{Composite, Destinations, Engine, InputGuard, render_mean};
use crate::{Error, Event, Job, Observer, Output, Result, Target, Timeline};
use kinora_lang::Clock;
use kinora_render::{Caps, Picture, Watch};
use kinora_scene::{Scene, enter_pool};
use std::sync::OnceLock;

impl Engine {
    /// Evaluates and renders one frame by itself, with its transition. The scene's files are taken as they are.
    pub fn picture(&mut self, timeline: &Timeline, number: u32) -> Result<Picture> {
        enter_pool!(self.picture(timeline, number));
        let watch = Watch { cancel: self.source.setup.cancel.clone(), ..Watch::default() };
        let mut render = |clock: Clock| {
            let scene = self.source.evaluate(&clock)?.scene;
            Result::Ok(self.renderer.render(&scene, &self.options, &watch)?)
        };
        let Some(blend) = timeline.blend(number, 0.0) else { return render(timeline.clock(number, 0.0)) };
        let [shows_outgoing, shows_incoming] = blend.shows();
        let outgoing = timeline.outgoing_clock(number, 0.0).filter(|_| shows_outgoing).map(&mut render).transpose()?;
        let incoming = shows_incoming.then(|| render(timeline.clock(number, 0.0))).transpose()?;
        Ok(blend.mix([self.options.width, self.options.height], [outgoing.as_ref(), incoming.as_ref()]))
    }

    /// Returns the picture that [`Self::run`] would write for a frame of the job, whose output is ignored. Ask for the
    /// job's frames in order, from its first.
    pub fn job_picture(&mut self, job: &Job, number: u32, observe: Observer) -> Result<Picture> {
        enter_pool!(self.job_picture(job, number, observe));
        if job.frames.first() == Some(&number) {
            self.prepare(job);
            self.source.start_film(job);
        }
        let output = Output::new(Target::Nowhere, job.output.format.clone());
        let (part, evaluated) = (Job { frames: vec![number], output, ..job.clone() }, OnceLock::new());
        let take = |_, _, composite: &Composite<Vec<Scene>>| {
            evaluated.get_or_init(|| (composite.blend, composite.side_scenes().map(<[Scene]>::to_vec)));
            Ok(false)
        };
        let guard = InputGuard::new(&part, &self.source)?;
        self.run_pipeline(&part, (&Destinations::open(&part)?, guard), observe, &take)?;
        let (blend, sides) = evaluated.into_inner().ok_or(Error::Cancelled)?;

        let moments = (sides[0].len() + sides[1].len()) as f64;
        let progress = |share: f64| observe(Event::Traced(share / moments));
        let watch = Watch { cancel: self.source.setup.cancel.clone(), progress: Some(&progress), ..Watch::default() };
        let outgoing = render_mean(&mut self.renderer, &sides[0], &self.options, &watch)?;
        let incoming = render_mean(&mut self.renderer, &sides[1], &self.options, &watch)?;
        Caps::default().learn(self.renderer.effort().caps).for_each(|cap| observe(Event::Capped(cap)));
        match blend {
            Some(blend) => {
                Ok(blend.mix([self.options.width, self.options.height], [outgoing.as_ref(), incoming.as_ref()]))
            }
            None => outgoing.or(incoming).ok_or(Error::Cancelled),
        }
    }
}
