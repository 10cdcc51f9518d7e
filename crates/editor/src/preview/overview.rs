//! Finds the shots, sounds and markers of the whole film, on a thread of its own so that no picture waits for them.

use super::display::Display;
use super::film::Film;
use super::message::Request;
use super::shared::Shared;
use crate::document::{BlockId, Source, Sources, Version};
use kinora_base::Cancel;
use kinora_film::{Error, Marker, STACK_BYTES, Sound, Soundtrack};
use kinora_lang::{Cue, Diagnostic, Evaluator, Location, Setup, Severity, Shot, Transition, TransitionKind};
use kinora_syntax::{Directive, WrittenShot};
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// What is known of the whole film. After an error, the last good lists stay.
#[derive(Clone, Default)]
pub struct Overview {
    /// The shots.
    pub listing: Option<Arc<Listing>>,
    /// The sounds, on the movie's clock.
    pub sounds: Arc<[PlacedCue<Sound>]>,
    /// The markers, in the order of their times.
    pub markers: Arc<[PlacedCue<Marker>]>,
    /// The included files that hold shots, sounds or markers.
    pub includes: Vec<Arc<Source>>,
    /// The revision of the text that was last evaluated to the end, or to an error.
    pub revision: Option<u64>,
    /// That error.
    pub error: Option<Arc<Diagnostic>>,
}

/// The shots of one revision of the text.
pub struct Listing {
    /// The revision.
    pub revision: u64,
    /// The shots in the order in which they play.
    pub shots: Vec<ListedShot>,
    /// Whether they are just those that [`plain_shots`] finds.
    pub are_plain: bool,
}

/// A shot, and where it is written.
#[derive(Clone)]
pub struct ListedShot {
    /// What its header says.
    pub shot: Shot,
    /// Its file, and its index among that file's written shots.
    pub place: Option<(PathBuf, usize)>,
}

/// A sound or a marker, and the block that states it.
#[derive(Clone)]
pub struct PlacedCue<T> {
    /// The sound or the marker.
    pub cue: T,
    /// The block.
    pub block: Option<BlockId>,
}

/// Reads a scene's shots without evaluating it, if all stand at its top level and have plain headers.
pub fn plain_shots(scene: &Source) -> Option<Vec<ListedShot>> {
    let read = |(number, written): (usize, &WrittenShot)| {
        let seconds = written.length.float().filter(|&seconds| seconds > 0.0 && written.is_top_level)?;
        let transition = match &written.transition {
            Some((word, length)) => {
                let kind = TransitionKind::ALL.into_iter().find(|kind| kind.word() == word)?;
                Some(Transition { kind, seconds: length.float()?.min(seconds) }).filter(|it| it.seconds > 0.0)
            }
            None => None,
        };
        let clock = if written.clock.is_some() { Some(written.range()?) } else { None };
        let line = scene.line_of(written.bytes.start);
        let location = Location { file: scene.path.clone(), line, column: 1, excerpt: String::new(), marked: 0..0 };
        let (name, bytes) = (written.name.clone()?, written.bytes.clone());
        let shot = Shot { name, seconds, transition, clock, location, bytes };
        Some(ListedShot { shot, place: Some((scene.path.clone(), number)) })
    };
    scene.tree.shots().iter().enumerate().map(read).collect()
}

struct Job {
    version: Arc<Version>,
    film: Film,
    cancel: Cancel,
}

/// The window's handle on the thread, which ends when this is dropped.
pub(super) struct OverviewThread {
    jobs: Sender<Job>,
    last: Option<(u64, Film)>,
    cancel: Cancel,
}

impl OverviewThread {
    pub fn new(shared: Arc<Shared>, base_setup: Setup) -> Self {
        let (jobs, received) = channel();
        let thread = std::thread::Builder::new().name("overview".into()).stack_size(STACK_BYTES);
        thread.spawn(move || run(&received, &shared, &base_setup)).expect("the system has a thread to spare");
        Self { jobs, last: None, cancel: Cancel::default() }
    }

    /// Starts over if the request is of another text or film than the last.
    pub fn submit(&mut self, Request { version, film, .. }: &Request) {
        if self.last.replace((version.revision, *film)) != self.last {
            std::mem::take(&mut self.cancel).set();
            // The thread takes jobs for as long as there is a sender.
            let _ = self.jobs.send(Job { version: version.clone(), film: *film, cancel: self.cancel.clone() });
        }
    }

    pub fn stop(&self) {
        self.cancel.set();
    }
}

impl Drop for OverviewThread {
    fn drop(&mut self) {
        self.stop();
    }
}

fn run(jobs: &Receiver<Job>, shared: &Shared, base_setup: &Setup) {
    let (mut kept, mut includes) = (None::<(PathBuf, Evaluator)>, Sources::default());
    for job in jobs.iter().filter(|job| !job.cancel.is_set()) {
        let (version, scene) = (&job.version, &job.version.scene.path);
        kept.take_if(|(path, _)| path != scene);
        let (_, evaluator) = kept.get_or_insert_with(|| {
            let setup = Setup {
                image_size: Display::default().image_size,
                sink: Arc::new(|_| {}),
                ..version.setup(base_setup)
            };
            (scene.clone(), Evaluator::new(scene, setup))
        });
        evaluator.revise(version.unsaved(), job.cancel.clone());
        includes.retain(|path, _| !version.sources.contains_key(path));
        let error = match update(evaluator, &job, &mut Files { version, includes: &mut includes }, shared) {
            Ok(()) => None,
            Err(Error::Cancelled) => continue,
            Err(Error::Scene(error)) if error.severity == Severity::Cancelled => continue,
            Err(Error::Scene(error)) => Some(*error),
            Err(other) => Some(Diagnostic { severity: Severity::Error, ..Diagnostic::warning(other) }),
        };
        shared.publish(|status| {
            (status.overview.revision, status.overview.error) = (Some(version.revision), error.map(Arc::new))
        });
    }
}

fn update(evaluator: &mut Evaluator, job: &Job, files: &mut Files, shared: &Shared) -> Result<(), Error> {
    // Searching the text is far cheaper than making tokens of it.
    let may_have_shots = evaluator.may_have_cues() || evaluator.mentions(&[Directive::SHOT.into()]);
    let shots = if may_have_shots { evaluator.shots()? } else { Vec::new() };
    let (_, timeline) = job.film.with_shots(shots.clone())?;
    let listing = Arc::new(files.listing(shots));
    shared.publish(|status| (status.overview.listing, status.overview.includes) = (Some(listing), files.opened()));
    let soundtrack = Soundtrack::of_film(evaluator, &timeline, |_| {})?;
    let sounds = soundtrack.sounds().map(|sound| PlacedCue { block: files.block_of(&sound.cue), cue: sound }).collect();
    let markers = soundtrack.markers().into_iter();
    let markers = markers.map(|marker| PlacedCue { block: files.block_of(&marker.cue), cue: marker }).collect();
    shared.publish(|status| {
        (status.overview.sounds, status.overview.markers, status.overview.includes) = (sounds, markers, files.opened());
    });
    Ok(())
}

/// The document's files, and others that it does not hold yet.
struct Files<'a> {
    version: &'a Version,
    includes: &'a mut Sources,
}

impl Files<'_> {
    fn opened(&self) -> Vec<Arc<Source>> {
        self.includes.values().cloned().collect()
    }

    fn block_of(&mut self, cue: &Cue) -> Option<BlockId> {
        let source = self.version.source_at(&cue.location.file, self.includes)?;
        Some(source.ids[source.tree.block_near(source.offset_of(&cue.location)?)?])
    }

    fn listing(&mut self, shots: Vec<Shot>) -> Listing {
        let mut written = FxHashMap::default();
        let list = |shot: Shot| {
            let place = self.version.source_at(&shot.location.file, self.includes).and_then(|source| {
                let written = written.entry(source.path.clone()).or_insert_with(|| source.tree.shots());
                let offset = source.offset_of(&shot.location)?;
                Some((source.path.clone(), written.partition_point(|it| it.bytes.start <= offset).checked_sub(1)?))
            });
            ListedShot { shot, place }
        };
        let shots: Vec<_> = shots.into_iter().map(list).collect();
        let has_names_of =
            |plain: Vec<ListedShot>| plain.iter().map(|it| &it.shot.name).eq(shots.iter().map(|it| &it.shot.name));
        let are_plain = plain_shots(&self.version.scene).is_some_and(has_names_of);
        Listing { revision: self.version.revision, shots, are_plain }
    }
}
