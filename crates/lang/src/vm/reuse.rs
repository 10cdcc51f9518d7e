//! Reuse across frames: recording what a stretch of the scene read and did, and replaying it when it would read the same.
//!
//! A stretch runs from one gap between the items of a list to a later one in the same macro call and turn of a loop. It
//! is a statement, a declaration, or a whole loop, include or macro call. There are two sorts:
//!
//! - **Outer** stretches are the top-level ones outside loops. They cut the scene's objects into runs, which a replay
//!   shares. Where they fall depends on the scene alone, so a frame has the same runs however it was come by.
//! - **Inner** stretches lie in loops, unions and deeper macros. They are tried where an outer one keeps having to be
//!   evaluated, and given up where they prove cheap or never the same twice.

use super::list::List;
use super::load::Answer;
use super::{Context, Parser};
use crate::grammar::rigs::Posed;
use crate::source::token::{Directive, Span, Symbol, Token};
use crate::values::variables::{Effects, Mark};
use kinora_base::{Content, Digest, Digester, Shared};
use kinora_scene::{Object, Origin};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// An inner stretch that takes less is not worth keeping.
const WORTHWHILE: Duration = Duration::from_micros(10);
/// What it costs to copy an element of an array that a record shares, generously.
const ELEMENT_COPY: Duration = Duration::from_nanos(20);
/// Copying so many costs nothing to speak of.
pub const FEW_ELEMENTS: usize = 50;
/// A site is given up after this many fruitless visits in a row.
const STRIKES: u8 = 8;
const DEEPEST: usize = 12;
const MOST_LOCALS: usize = 2000;
const FRAMES_TO_KEEP: u32 = 8;
/// Longer files are taken in chunks of many statements.
const LONG_FILE: u32 = 50_000;

#[derive(Default)]
pub struct Reuse {
    sites: FxHashMap<SiteKey, Site>,
    /// Outermost first.
    open: Vec<Stretch>,
    /// Those of the open stretches.
    events: Vec<Event>,
    frame: u32,
    /// For each token so far, whether inner stretches have been given up there.
    given_up: Vec<bool>,
    /// The time spent so far on copying shared containers in order to change them.
    pub copying: Duration,
}

/// Where a stretch starts, and the macro calls that led there.
type SiteKey = (Span, Origin);

#[derive(Default)]
struct Site {
    /// The frame of the last visit, and the number of visits in it.
    frame: u32,
    visits: usize,
    strikes: u8,
    is_outer: bool,
    /// One for each visit in a frame.
    records: Vec<Option<Arc<Record>>>,
}

/// What a stretch did to the world outside the parser, or learnt from it.
#[derive(Clone)]
pub enum Event {
    Debug(Arc<str>),
    File(Answer),
    Pose(Posed),
}

struct Record {
    situation: Digest,
    effects: Effects,
    events: Vec<Event>,
    context: Context,
    end: u32,
    runs: Vec<Shared<Vec<Object>>>,
    loose: Vec<Object>,
    count: u64,
}

/// How many calls and loops are running, and the serial number of the innermost of each.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Flow {
    calls: usize,
    loops: usize,
    serials: [u64; 2],
}

struct Stretch {
    flow: Flow,
    /// It goes on at least to this token.
    end: u32,
    is_outer: bool,
    is_chunk: bool,
    /// Whether it, or the outer stretch that it lies in, had to be evaluated in an earlier frame too.
    is_volatile: bool,
    recording: Option<Recording>,
}

struct Recording {
    site: SiteKey,
    visit: usize,
    situation: Digest,
    mark: Mark,
    started: Instant,
    /// It did something that cannot be replayed.
    is_spoilt: bool,
    /// How much there was of each at its start.
    events: usize,
    copying: Duration,
    runs: usize,
    loose: usize,
    count: u64,
}

impl Reuse {
    pub fn start_frame(&mut self) {
        self.frame += 1;
        self.open.clear();
        self.events.clear();
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    fn recordings(&mut self) -> impl Iterator<Item = &mut Recording> {
        self.open.iter_mut().filter_map(|stretch| stretch.recording.as_mut())
    }

    /// The open stretches have done something that cannot be replayed.
    pub fn spoil(&mut self) {
        self.recordings().for_each(|recording| recording.is_spoilt = true);
    }

    /// For `#undef` of the local at this index, which a replay cannot do to a local that it did not make.
    pub fn spoil_if_begun_after(&mut self, local: usize) {
        self.recordings().for_each(|recording| recording.is_spoilt |= recording.mark.locals > local);
    }
}

impl Parser {
    pub fn log(&mut self, event: impl FnOnce() -> Event) {
        if self.memory.epoch() != 0 {
            self.reuse.events.push(event());
        }
    }

    #[inline(always)]
    fn flow(&self) -> Flow {
        let serials =
            [self.calls.last().map_or(0, |call| call.serial), self.loops.last().map_or(0, |turn| turn.serial)];
        Flow { calls: self.calls.len(), loops: self.loops.len(), serials }
    }

    /// Ends the list's stretches that are over, and starts or replays the next. True if it replayed one.
    #[inline(always)]
    pub fn between_items(&mut self, list: &mut List, outer_stretches: usize) -> bool {
        let is_idle =
            |stretch: &Stretch| self.loops.len() > stretch.flow.loops && (!stretch.is_volatile || self.is_given_up());
        !self.reuse.open.last().is_some_and(is_idle) && self.change_stretches(list, outer_stretches)
    }

    #[inline(always)]
    fn is_given_up(&self) -> bool {
        self.reuse.given_up.get(self.at as usize) == Some(&true)
    }

    fn change_stretches(&mut self, list: &mut List, outer_stretches: usize) -> bool {
        match self.token {
            // Its subscripts have been evaluated, so this is not a place to resume at.
            Token::Element => return false,
            // The next stretch has to be seen to look it up.
            Token::Name(_) => self.jump(self.at),
            _ => {}
        }
        let (flow, at) = (self.flow(), self.at);
        let is_over = |stretch: &mut Stretch| {
            flow.calls <= stretch.flow.calls
                && flow.loops <= stretch.flow.loops
                && (at >= stretch.end || flow != stretch.flow)
        };
        while self.reuse.open.len() > outer_stretches
            && let Some(stretch) = self.reuse.open.pop_if(is_over)
        {
            let is_whole = stretch.flow == flow;
            self.end_stretch(stretch, list, is_whole);
        }
        self.start_stretch(list, flow)
    }

    /// At the end of a list.
    pub fn abandon_stretches(&mut self, list: &mut List, outer_stretches: usize) {
        while self.reuse.open.len() > outer_stretches
            && let Some(stretch) = self.reuse.open.pop()
        {
            self.end_stretch(stretch, list, false);
        }
    }

    fn start_stretch(&mut self, list: &mut List, flow: Flow) -> bool {
        let is_compound = match self.token {
            Token::Directive(Directive::While | Directive::For | Directive::Include, _) => true,
            Token::Directive(Directive::Declare | Directive::Local, _) | Token::Keyword(_) | Token::Word(_) => false,
            _ => return false,
        };
        let parent = self.reuse.open.last();
        let is_outer = list.is_top_level
            && flow.loops == 0
            && self.macro_depth() <= 1
            && parent.is_none_or(|parent| parent.is_outer && !parent.is_chunk);
        let is_volatile = parent.is_some_and(|parent| parent.is_volatile);
        let can_record = self.setup.reuse && self.reuse.open.len() < DEEPEST && self.memory.local_count() < MOST_LOCALS;
        let mut stretch = Stretch { flow, end: self.at + 1, is_outer, is_chunk: false, is_volatile, recording: None };
        if is_outer {
            list.cut();
            let file = &self.library.source(Span(self.at)).tokens;
            if file.end - file.start > LONG_FILE {
                let chunk = (file.end - file.start) / 64;
                let end = file.start + (self.at - file.start + 1).next_multiple_of(chunk);
                (stretch.end, stretch.is_chunk) = (end.min(file.end - 1), true);
            }
        } else if !can_record || !(is_volatile || (is_compound && flow.loops == 0)) || self.is_given_up() {
            return false;
        }
        if can_record && self.replay_or_record(&mut stretch, list) {
            return true;
        }
        if is_outer || stretch.recording.is_some() {
            self.reuse.open.push(stretch);
        }
        false
    }

    /// True if it replayed.
    fn replay_or_record(&mut self, stretch: &mut Stretch, list: &mut List) -> bool {
        let key = (Span(self.at), self.origin_of_calls());
        let site = self.reuse.sites.entry(key).or_default();
        if site.frame != self.reuse.frame {
            if stretch.is_outer {
                stretch.is_volatile = site.frame != 0;
            }
            (site.frame, site.visits, site.is_outer) = (self.reuse.frame, 0, stretch.is_outer);
        }
        let visit = site.visits;
        site.visits += 1;
        let record = site.records.get(visit).cloned().flatten();
        let situation = self.situation(stretch, list);
        let is_replayed =
            record.as_ref().is_some_and(|record| record.situation == situation && self.replay(record, list));
        if let Some(site) = self.reuse.sites.get_mut(&key).filter(|_| record.is_some()) {
            site.strikes = if is_replayed { 0 } else { site.strikes.saturating_add(1) };
        }
        if !is_replayed {
            stretch.recording = Some(Recording {
                site: key,
                visit,
                situation,
                mark: self.memory.start_recording(),
                started: Instant::now(),
                is_spoilt: false,
                events: self.reuse.events.len(),
                copying: self.reuse.copying,
                runs: list.runs.len(),
                loose: list.loose.len(),
                count: list.count,
            });
        }
        is_replayed
    }

    /// All that a stretch depends on besides the values of variables and the files. The names of the locals are part
    /// of it, so that each name means the same slot as it did.
    fn situation(&self, stretch: &Stretch, list: &List) -> Digest {
        let mut digester = Digester::default();
        (&self.context, self.gamma(), self.globals.settings.noise, self.charset()).feed(&mut digester);
        (stretch.is_outer, list.is_top_level, list.read_item as usize).feed(&mut digester);
        (self.calls.len(), self.macro_depth(), self.calls.last().map(|call| call.locals)).feed(&mut digester);
        self.memory.local_names().for_each(|name| name.feed(&mut digester));
        digester.finish()
    }

    /// False, with nothing done, if the stretch would not read now what it read then.
    fn replay(&mut self, record: &Record, list: &mut List) -> bool {
        let holds = self.memory.agrees_with(&record.effects)
            && record.events.iter().all(|event| !matches!(event, Event::File(answer) if !self.still_holds(answer)));
        if !holds {
            return false;
        }
        self.memory.replay(&record.effects);
        for event in record.events.iter().cloned() {
            match event {
                Event::Debug(text) => self.debug(text),
                Event::File(answer) => self.note(answer),
                Event::Pose(posed) => self.note_pose(posed),
            }
        }
        self.context = record.context.clone();
        list.runs.extend_from_slice(&record.runs);
        list.loose.extend_from_slice(&record.loose);
        list.count += record.count;
        self.jump(record.end);
        true
    }

    fn end_stretch(&mut self, stretch: Stretch, list: &mut List, is_whole: bool) {
        if stretch.is_outer {
            list.cut();
        }
        let Some(recording) = stretch.recording else { return };
        // Copies do not count, or the one that a record causes would pay for the next record.
        let took = recording.started.elapsed().saturating_sub(self.reuse.copying - recording.copying);
        let is_wanted = is_whole && !recording.is_spoilt && (stretch.is_outer || took >= WORTHWHILE);
        let effects = is_wanted.then(|| self.memory.effects(recording.mark)).filter(|effects| {
            let is_moving = effects.has_read(Symbol::CLOCK) || effects.has_read(Symbol::FRAME_NUMBER);
            !is_moving && effects.shares_at_most(FEW_ELEMENTS.max(took.div_duration_f64(ELEMENT_COPY) as usize))
        });
        let record = effects.map(|effects| Record {
            situation: recording.situation,
            effects,
            events: self.reuse.events[recording.events..].to_vec(),
            context: self.context.clone(),
            end: self.at,
            runs: list.runs[recording.runs..].to_vec(),
            loose: list.loose[recording.loose..].to_vec(),
            count: list.count - recording.count,
        });
        self.memory.stop_recording(recording.mark);
        if self.memory.epoch() == 0 {
            self.reuse.events.clear();
        }
        let site = self.reuse.sites.entry(recording.site).or_default();
        if record.is_some() {
            site.records.resize(site.records.len().max(recording.visit + 1), None);
        } else {
            site.strikes = site.strikes.saturating_add(1);
        }
        if let Some(kept) = site.records.get_mut(recording.visit) {
            *kept = record.map(Arc::new);
        }
        if !stretch.is_outer && site.strikes >= STRIKES {
            let (given_up, at) = (&mut self.reuse.given_up, recording.site.0.0 as usize);
            given_up.resize(given_up.len().max(at + 1), false);
            given_up[at] = true;
            self.reuse.sites.remove(&recording.site);
        }
    }

    pub fn forget_unused_records(&mut self) {
        let frame = self.reuse.frame;
        self.reuse.sites.retain(|(span, _), site| {
            // Outer records share their objects with those around them, so keeping them costs little.
            let is_recent = site.is_outer || frame - site.frame < FRAMES_TO_KEEP;
            site.frame == frame || (is_recent && self.library.is_in_use(*span))
        });
    }
}
