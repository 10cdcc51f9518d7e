//! What the recordings of all frames show, gathered before anything is written.

use super::constructs::Constructs;
use super::models::ModelFiles;
use super::rays::RayLimits;
use super::sources::{Place, Sources};
use super::uses::Uses;
use super::{arrays, cels, grammar};
use crate::destination::Destination;
use kinora_film::{Engine, Job, Result};
use kinora_lang::recording::{Extension, Outcome};
use std::collections::BTreeSet;

/// The findings of all frames.
#[derive(Default)]
pub struct Analysis {
    pub sources: Sources,
    pub constructs: Constructs,
    pub extensions: BTreeSet<(Place, Extension)>,
    pub uses: Uses,
    pub has_cels: bool,
    /// Whether one frame may differ from another.
    pub may_vary: bool,
}

impl Analysis {
    /// Analyses a film, and refuses it at the first frame that has something for which there is no translation.
    pub fn of(engine: &mut Engine, job: &Job, destination: &mut Destination, may_repeat: bool) -> Result<Self> {
        let (mut analysis, mut model_files) = (Self::default(), ModelFiles::default());
        let mut volume_files = BTreeSet::new();
        let (scene, setup, quality) = (engine.scene_path().to_owned(), engine.setup().clone(), engine.options.quality);
        let mut ray_limits = RayLimits::new(&engine.options, setup.cancel.clone());
        engine.try_each_side(job, |_, frame, evaluator| {
            destination.spare_inputs(frame);
            let (sources, recording) = (&mut analysis.sources, &frame.recording);
            sources.add_frame(&scene, &setup, frame, evaluator);
            for (extent, extension) in &recording.extensions {
                let place = sources.place(extent);
                if let Extension::Other(what) = extension {
                    return Err(sources.not_accepted(&place, what));
                }
                analysis.extensions.insert((place, extension.clone()));
            }
            if let Some((extent, what)) = recording.blocks.iter().find_map(grammar::fault) {
                let place = sources.place(extent);
                return Err(sources.not_accepted(&place, &what));
            }
            analysis.constructs.add_frame(recording, sources)?;
            for construct in &recording.constructs {
                if let Outcome::Model(shown, item) = &construct.outcome
                    && let Some((assembly, looks)) = shown.get()
                {
                    model_files.put(assembly, looks, *item, destination)?;
                } else if let Outcome::Volume(volume) = &construct.outcome
                    && volume_files.insert(arrays::volume_path(volume))
                {
                    destination.put(arrays::volume_path(volume), &arrays::df3(&volume.grid))?;
                }
            }
            analysis.uses.add_frame(frame, sources, evaluator);
            analysis.has_cels |= cels::are_in(frame, quality, sources)?;
            ray_limits.check(&frame.scene, evaluator)?;
            analysis.may_vary |= frame.may_vary();
            Ok(())
        })?;
        // The engine has now learnt which files of an earlier run to ignore.
        if engine.has_shown_stale_state() && may_repeat {
            Self::of(engine, job, destination, false)
        } else {
            Ok(analysis)
        }
    }
}
