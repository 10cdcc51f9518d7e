//! A film's sounds and markers, on the movie's clock.
//!
//! Every frame of a shot has to state the same ones. So one frame of each shot tells all, and a part of a film gets the
//! sound that the whole has there, without the other frames being evaluated.

use crate::movie::exact_frame_rate;
use crate::{Error, Result, Timeline};
use kinora_lang::{Cue, CueKind, Diagnostic, Evaluator, Frame, Severity};
use kinora_sound::{Clip, sample_at};
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// The sounds and markers of a film. A [`Mixer`](kinora_sound::Mixer) of its [`clips`](Self::clips) gives the samples.
#[derive(Clone, Debug)]
pub struct Soundtrack {
    timeline: Timeline,
    /// The cues outside any shot and then those of each shot, with the number of the frame that stated them.
    cues: BTreeMap<Option<usize>, (u32, Vec<Arc<Cue>>)>,
}

/// A sound on the movie's clock.
#[derive(Clone, Debug)]
pub struct Sound {
    /// What is heard and when. It also gives the waveform and the beats.
    pub clip: Clip,
    /// The index of the shot that it stands in.
    pub shot: Option<usize>,
    /// The statement: its file name, its own times and its place in the text.
    pub cue: Arc<Cue>,
}

/// A marker on the movie's clock.
#[derive(Clone, Debug)]
pub struct Marker {
    /// The time in the movie.
    pub seconds: f64,
    /// The index of the shot that it stands in.
    pub shot: Option<usize>,
    /// The statement: its name, its own time and its place in the text.
    pub cue: Arc<Cue>,
}

impl Soundtrack {
    /// Makes an empty soundtrack, for [`Self::add_frame`].
    pub fn new(timeline: &Timeline) -> Self {
        Self { timeline: timeline.clone(), cues: BTreeMap::new() }
    }

    /// Finds a film's sounds and markers by evaluating the first frame of each shot, which `visit` is shown. Nothing is
    /// evaluated if the scene's text can have none. The evaluator should be making a dry run.
    pub fn of_film(evaluator: &mut Evaluator, timeline: &Timeline, visit: impl FnMut(&Frame)) -> Result<Self> {
        let starts = timeline.shots().iter().map(|shot| *shot.frames().start());
        let frames = Vec::from_iter(starts.chain(timeline.frames().take(usize::from(timeline.shots().is_empty()))));
        Self::of_frames(evaluator, timeline, &frames, visit)
    }

    /// Like [`Self::of_film`], for the shots of these frames alone.
    pub(crate) fn of_frames(
        evaluator: &mut Evaluator,
        timeline: &Timeline,
        frames: &[u32],
        mut visit: impl FnMut(&Frame),
    ) -> Result<Self> {
        if !evaluator.may_have_cues() {
            return Ok(Self::new(timeline));
        }
        let mut attempt = |evaluator: &mut Evaluator, numbers: &mut dyn Iterator<Item = u32>, rewinds| {
            let mut soundtrack = Self::new(timeline);
            evaluator.start_film(rewinds);
            for number in numbers {
                let frame = evaluator.evaluate(&timeline.clock(number, 0.0))?;
                soundtrack.add_frame(number, &frame)?;
                visit(&frame);
            }
            Ok(soundtrack)
        };
        let mut result = attempt(evaluator, &mut frames.iter().copied(), true);
        // A shot may need the files that the frames before it write, or those that an earlier run has left.
        for rewinds in [true, false] {
            if matches!(result, Err(Error::Scene(_)))
                && if rewinds { evaluator.may_need_earlier_frames(None) } else { evaluator.hides_leftovers() }
            {
                let mut all = timeline.frames().take_while(|number| Some(number) <= frames.last());
                result = attempt(evaluator, &mut all, rewinds);
            }
        }
        result
    }

    /// Takes the cues of a frame, and refuses them if an earlier frame has stated others.
    pub fn add_frame(&mut self, number: u32, frame: &Frame) -> Result<()> {
        let shot = frame.clock.shot.map(|shot| (Some(shot.index), &frame.cues.of_shot));
        for (place, cues) in [(None, &frame.cues.of_film)].into_iter().chain(shot) {
            let (first, known) = self.cues.entry(place).or_insert_with(|| (number, cues.clone()));
            let is_same = |(a, b): &(&Arc<Cue>, &Arc<Cue>)| a.kind == b.kind && a.name == b.name;
            let same = known.iter().zip(cues).take_while(is_same).count();
            if let Some(cue) = if known.len() > cues.len() { known.get(same) } else { cues.get(same) } {
                return Err(varies(cue, [*first, number]));
            }
        }
        Ok(())
    }

    /// The sounds: first those outside any shot, then those of each shot.
    ///
    /// A sound plays on past the end of its shot. One that has no `length` ends with the film at the latest, so that its
    /// `fade_out` is heard.
    pub fn sounds(&self) -> impl Iterator<Item = Sound> {
        let end = self.start_of(u64::from(*self.timeline.frames().end()) + 1);
        self.placed().filter_map(move |(shot, start, cue)| {
            let CueKind::Sound(clip) = &cue.kind else { return None };
            let at = start + clip.at;
            let rest = (sample_at(end) - sample_at(at)).max(0) as f64 / f64::from(kinora_sound::RATE);
            let length = clip.length.or(self.timeline.is_animated().then_some(rest));
            Some(Sound { clip: Clip { at, length, ..clip.clone() }, shot, cue: cue.clone() })
        })
    }

    /// The clips of all sounds.
    pub fn clips(&self) -> Vec<Clip> {
        self.sounds().map(|sound| sound.clip).collect()
    }

    /// The markers, in the order of their times.
    pub fn markers(&self) -> Vec<Marker> {
        let marker = |(shot, start, cue): (_, f64, &Arc<Cue>)| match cue.kind {
            CueKind::Marker(seconds) => Some(Marker { seconds: start + seconds, shot, cue: cue.clone() }),
            CueKind::Sound(_) => None,
        };
        let mut markers: Vec<_> = self.placed().filter_map(marker).collect();
        markers.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        markers
    }

    /// The samples of the mix that play during these frames. The ranges of neighbouring frames meet exactly.
    pub fn samples_of(&self, frames: RangeInclusive<u32>) -> Range<i64> {
        sample_at(self.start_of((*frames.start()).into()))..sample_at(self.start_of(u64::from(*frames.end()) + 1))
    }

    /// Each cue, with its shot and the time from which its own times count.
    fn placed(&self) -> impl Iterator<Item = (Option<usize>, f64, &Arc<Cue>)> {
        self.cues.iter().flat_map(|(&shot, (_, cues))| {
            let placed = shot.and_then(|index| self.timeline.shots().get(index)).filter(|_| !cues.is_empty());
            let start = placed.map_or(0.0, |placed| self.start_of((*placed.frames().start()).into()));
            cues.iter().map(move |cue| (shot, start, cue))
        })
    }

    /// The time at which a movie shows a frame.
    fn start_of(&self, number: u64) -> f64 {
        let before = number.saturating_sub((*self.timeline.frames().start()).into());
        before as f64 / exact_frame_rate(self.timeline.frame_rate)
    }
}

fn varies(cue: &Cue, [first, second]: [u32; 2]) -> Error {
    let (word, time) = if let CueKind::Sound(_) = cue.kind { ("sound", "`at`") } else { ("marker", "its number") };
    let frames =
        if first == second { format!("throughout frame {first}") } else { format!("in frames {first} and {second}") };
    Error::Scene(Box::new(Diagnostic {
        severity: Severity::Error,
        location: Some(cue.location.clone()),
        help: vec![format!("state it in every frame, with no `clock` in it or in an `#if` round it: {time} says when")],
        ..Diagnostic::warning(format_args!("this `{word}` is not the same {frames}"))
    }))
}
