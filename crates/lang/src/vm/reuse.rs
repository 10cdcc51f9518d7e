//! Reuse across frames: recording what a stretch of the scene read and did, and replaying it when it would read the same.
//!
//! A stretch runs from one gap between the items of a list to a later one in the same macro call and turn of a loop. It
//! is a statement, a declaration, or a whole loop, include or macro call. There are two sorts:
//!
//! - **Outer** stretches are the top-level ones outside loops. They cut the scene's objects into runs, which a replay
//!   shares. Where they fall depends on the scene alone, so a frame has the same runs however it was come by.
//! - **Inner** stretches lie in loops, unions and deeper macros. They are tried where an outer one keeps having to be
//!   evaluated, and given up where they prove cheap or never the same twice.

use super::directives::io;
use super::list::List;
use super::{Parser, load};
use crate::source::token::{Directive, Span, Symbol, Token};
use crate::state::cursor::Flow;
use crate::state::reuse::{Event, Record, Recording, Stretch};
use kinora_base::{Content, Digest, Digester};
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
/// Longer files are taken in chunks of many statements.
const LONG_FILE: u32 = 50_000;

/// Ends the list's stretches that are over, and starts or replays the next. True if it replayed one.
#[inline(always)]
pub fn between_items(p: &mut Parser, list: &mut List, outer_stretches: usize) -> bool {
    let is_idle =
        |stretch: &Stretch| p.cursor.loops.len() > stretch.flow.loops && (!stretch.is_volatile || is_given_up(p));
    !p.frame.regions.open.last().is_some_and(is_idle) && change_stretches(p, list, outer_stretches)
}

#[inline(always)]
fn is_given_up(p: &Parser) -> bool {
    p.job.reuse.given_up.get(p.cursor.at as usize) == Some(&true)
}

fn change_stretches(p: &mut Parser, list: &mut List, outer_stretches: usize) -> bool {
    match p.cursor.token {
        // Its subscripts have been evaluated, so this is not a place to resume at.
        Token::Element => return false,
        // The next stretch has to be seen to look it up.
        Token::Name(_) => p.jump(p.cursor.at),
        _ => {}
    }
    let (flow, at) = (p.cursor.position(), p.cursor.at);
    let is_over = |stretch: &mut Stretch| {
        flow.calls <= stretch.flow.calls
            && flow.loops <= stretch.flow.loops
            && (at >= stretch.end || flow != stretch.flow)
    };
    while p.frame.regions.open.len() > outer_stretches
        && let Some(stretch) = p.frame.regions.open.pop_if(is_over)
    {
        let is_whole = stretch.flow == flow;
        end_stretch(p, stretch, list, is_whole);
    }
    start_stretch(p, list, flow)
}

/// At the end of a list.
pub fn abandon_stretches(p: &mut Parser, list: &mut List, outer_stretches: usize) {
    while p.frame.regions.open.len() > outer_stretches
        && let Some(stretch) = p.frame.regions.open.pop()
    {
        end_stretch(p, stretch, list, false);
    }
}

fn start_stretch(p: &mut Parser, list: &mut List, flow: Flow) -> bool {
    let is_compound = match p.cursor.token {
        Token::Directive(Directive::While | Directive::For | Directive::Include, _) => true,
        Token::Directive(Directive::Declare | Directive::Local, _) | Token::Keyword(_) | Token::Word(_) => false,
        _ => return false,
    };
    let parent = p.frame.regions.open.last();
    let is_outer = list.is_top_level
        && flow.loops == 0
        && p.cursor.macro_depth() <= 1
        && parent.is_none_or(|parent| parent.is_outer && !parent.is_chunk);
    let is_volatile = parent.is_some_and(|parent| parent.is_volatile);
    let can_record =
        p.job.setup.reuse && p.frame.regions.open.len() < DEEPEST && p.frame.variables.local_count() < MOST_LOCALS;
    let mut stretch = Stretch { flow, end: p.cursor.at + 1, is_outer, is_chunk: false, is_volatile, recording: None };
    if is_outer {
        list.cut();
        let file = &p.job.sources.source(Span(p.cursor.at)).tokens;
        if file.end - file.start > LONG_FILE {
            let chunk = (file.end - file.start) / 64;
            let end = file.start + (p.cursor.at - file.start + 1).next_multiple_of(chunk);
            (stretch.end, stretch.is_chunk) = (end.min(file.end - 1), true);
        }
    } else if !can_record || !(is_volatile || (is_compound && flow.loops == 0)) || is_given_up(p) {
        return false;
    }
    if can_record && replay_or_record(p, &mut stretch, list) {
        return true;
    }
    if is_outer || stretch.recording.is_some() {
        p.frame.regions.open.push(stretch);
    }
    false
}

/// True if it replayed.
fn replay_or_record(p: &mut Parser, stretch: &mut Stretch, list: &mut List) -> bool {
    let key = (Span(p.cursor.at), p.cursor.origin_of_calls(&mut p.job.origins));
    let site = p.job.reuse.sites.entry(key).or_default();
    if site.frame != p.job.reuse.frame {
        if stretch.is_outer {
            stretch.is_volatile = site.frame != 0;
        }
        (site.frame, site.visits, site.is_outer) = (p.job.reuse.frame, 0, stretch.is_outer);
    }
    let visit = site.visits;
    site.visits += 1;
    let record = site.records.get(visit).cloned().flatten();
    let situation = environment_digest(p, stretch, list);
    let is_replayed = record.as_ref().is_some_and(|record| record.situation == situation && replay(p, record, list));
    if let Some(site) = p.job.reuse.sites.get_mut(&key).filter(|_| record.is_some()) {
        site.strikes = if is_replayed { 0 } else { site.strikes.saturating_add(1) };
    }
    if !is_replayed {
        stretch.recording = Some(Recording {
            site: key,
            visit,
            situation,
            mark: p.frame.variables.start_recording(),
            started: Instant::now(),
            is_spoilt: false,
            events: p.frame.regions.events.len(),
            copying: p.job.reuse.copying,
            runs: list.runs.len(),
            loose: list.loose.len(),
            count: list.count,
        });
    }
    is_replayed
}

/// All that a stretch depends on besides the values of variables and the files. The names of the locals are part
/// of it, so that each name means the same slot as it did.
fn environment_digest(p: &Parser, stretch: &Stretch, list: &List) -> Digest {
    let mut digester = Digester::default();
    (&p.frame.context, p.frame.gamma(), p.frame.globals.settings.noise, p.frame.charset()).feed(&mut digester);
    (stretch.is_outer, list.is_top_level, list.read_item as usize).feed(&mut digester);
    (p.cursor.calls.len(), p.cursor.macro_depth(), p.cursor.calls.last().map(|call| call.locals)).feed(&mut digester);
    p.frame.variables.local_names().for_each(|name| name.feed(&mut digester));
    digester.finish()
}

/// False, with nothing done, if the stretch would not read now what it read then.
fn replay(p: &mut Parser, record: &Record, list: &mut List) -> bool {
    let holds = p.frame.variables.agrees_with(&record.effects)
        && record.events.iter().all(|event| !matches!(event, Event::File(answer) if !p.job.assets.is_current(answer)));
    if !holds {
        return false;
    }
    p.frame.variables.replay(&record.effects);
    for event in record.events.iter().cloned() {
        match event {
            Event::Debug(text) => io::debug(p, text),
            Event::File(answer) => load::note_file(p, answer),
            Event::Pose(posed) => p.frame.note_pose(posed),
        }
    }
    p.frame.context = record.context.clone();
    list.runs.extend_from_slice(&record.runs);
    list.loose.extend_from_slice(&record.loose);
    list.count += record.count;
    p.jump(record.end);
    true
}

fn end_stretch(p: &mut Parser, stretch: Stretch, list: &mut List, is_whole: bool) {
    if stretch.is_outer {
        list.cut();
    }
    let Some(recording) = stretch.recording else { return };
    // Copies do not count, or the one that a record causes would pay for the next record.
    let took = recording.started.elapsed().saturating_sub(p.job.reuse.copying - recording.copying);
    let is_wanted = is_whole && !recording.is_spoilt && (stretch.is_outer || took >= WORTHWHILE);
    let effects = is_wanted.then(|| p.frame.variables.effects(recording.mark)).filter(|effects| {
        let is_moving = effects.has_read(Symbol::CLOCK) || effects.has_read(Symbol::FRAME_NUMBER);
        !is_moving && effects.shares_at_most(FEW_ELEMENTS.max(took.div_duration_f64(ELEMENT_COPY) as usize))
    });
    let record = effects.map(|effects| Record {
        situation: recording.situation,
        effects,
        events: p.frame.regions.events[recording.events..].to_vec(),
        context: p.frame.context.clone(),
        end: p.cursor.at,
        runs: list.runs[recording.runs..].to_vec(),
        loose: list.loose[recording.loose..].to_vec(),
        count: list.count - recording.count,
    });
    p.frame.variables.stop_recording(recording.mark);
    if p.frame.variables.epoch() == 0 {
        p.frame.regions.events.clear();
    }
    let site = p.job.reuse.sites.entry(recording.site).or_default();
    if record.is_some() {
        site.records.resize(site.records.len().max(recording.visit + 1), None);
    } else {
        site.strikes = site.strikes.saturating_add(1);
    }
    if let Some(kept) = site.records.get_mut(recording.visit) {
        *kept = record.map(Arc::new);
    }
    if !stretch.is_outer && site.strikes >= STRIKES {
        let (given_up, at) = (&mut p.job.reuse.given_up, recording.site.0.0 as usize);
        given_up.resize(given_up.len().max(at + 1), false);
        given_up[at] = true;
        p.job.reuse.sites.remove(&recording.site);
    }
}
