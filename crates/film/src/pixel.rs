//! Replays one pixel of a job's frame.

use crate::{Engine, Job, Result, refuse};
use kinora_lang::Provenance;
use kinora_render::PixelReplay;
use kinora_scene::Origin;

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

    /// Returns the place in the scene's text that made an object of the frame that was evaluated last.
    pub fn provenance(&self, object: Origin) -> Option<Provenance> {
        self.source.evaluator.provenance(object)
    }
}
