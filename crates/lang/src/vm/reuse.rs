//! Reuse across frames: recording what a region of the scene read and did, and replaying it when it would read the same.
//!
//! A region runs from one gap between the items of a list to a later one in the same macro call and turn of a loop. It
//! is a statement, a declaration, or a whole loop, include or macro call. There are two sorts:
//!
//! - **Outer** regions are the top-level ones outside loops. They cut the scene's objects into runs, which a replay
//!   shares. Where they fall depends on the scene alone, so a frame has the same runs however it was come by.
//! - **Inner** regions lie in loops, unions and deeper macros. They are tried where an outer one keeps having to be
//!   evaluated, and given up where they prove cheap or never the same twice.

use super::directives::io;
use super::list::List;
use super::{Vm, load};
use crate::source::{Directive, Span, Symbol, Token};
use crate::state::Position;
use crate::state::reuse::{Event, Memo, PendingMemo, Region};
use kinora_base::{Content, Digest, Digester};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// An inner region that takes less is not worth keeping.
const MIN_REGION_TIME: Duration = Duration::from_micros(10);
/// What it costs to copy an element of an array that a record shares, generously.
const ELEMENT_COPY: Duration = Duration::from_nanos(20);
/// The number of elements that cost nothing to speak of to copy.
pub const FEW_ELEMENTS: usize = 50;
/// A site is given up after this many fruitless visits in a row.
const MAX_MISSES: u8 = 8;
const MAX_OPEN_REGIONS: usize = 12;
const MAX_LOCALS: usize = 2000;
/// A file of more tokens than this is taken in chunks of many statements.
const LONG_FILE: u32 = 50_000;
/// The number of chunks that a long file is taken in.
const CHUNKS_A_FILE: u32 = 64;

/// Ends the list's regions that are over, and starts or replays the next. True if it replayed one.
#[inline(always)]
pub fn between_items(vm: &mut Vm, list: &mut List, outer_regions: usize) -> bool {
    let is_idle =
        |region: &Region| vm.cursor.loops.len() > region.position.loops && (!region.is_volatile || is_given_up(vm));
    !vm.frame.regions.open.last().is_some_and(is_idle) && change_regions(vm, list, outer_regions)
}

#[inline(always)]
fn is_given_up(vm: &Vm) -> bool {
    vm.job.reuse.given_up.get(vm.cursor.at as usize) == Some(&true)
}

fn change_regions(vm: &mut Vm, list: &mut List, outer_regions: usize) -> bool {
    match vm.cursor.token {
        // Its subscripts have been evaluated, so this is not a place to resume at.
        Token::Element => return false,
        // The next region has to be seen to look it up.
        Token::Name(_) => vm.jump(vm.cursor.at),
        _ => {}
    }
    let (position, at) = (vm.cursor.position(), vm.cursor.at);
    let is_over = |region: &mut Region| {
        position.calls <= region.position.calls
            && position.loops <= region.position.loops
            && (at >= region.end || position != region.position)
    };
    while vm.frame.regions.open.len() > outer_regions
        && let Some(region) = vm.frame.regions.open.pop_if(is_over)
    {
        let is_whole = region.position == position;
        end_region(vm, region, list, is_whole);
    }
    start_region(vm, list, position)
}

/// Drops a list's open regions at its end.
pub fn abandon_regions(vm: &mut Vm, list: &mut List, outer_regions: usize) {
    while vm.frame.regions.open.len() > outer_regions
        && let Some(region) = vm.frame.regions.open.pop()
    {
        end_region(vm, region, list, false);
    }
}

fn start_region(vm: &mut Vm, list: &mut List, position: Position) -> bool {
    let is_compound = match vm.cursor.token {
        Token::Directive(Directive::While | Directive::For | Directive::Include, _) => true,
        Token::Directive(Directive::Declare | Directive::Local, _) | Token::Keyword(_) | Token::Word(_) => false,
        _ => return false,
    };
    let parent = vm.frame.regions.open.last();
    let is_outer = list.is_top_level
        && position.loops == 0
        && vm.cursor.macro_depth() <= 1
        && parent.is_none_or(|parent| parent.is_outer && !parent.is_chunk);
    let is_volatile = parent.is_some_and(|parent| parent.is_volatile);
    let can_record = vm.job.setup.reuse
        && vm.frame.regions.open.len() < MAX_OPEN_REGIONS
        && vm.frame.variables.local_count() < MAX_LOCALS;
    let mut region =
        Region { position, end: vm.cursor.at + 1, is_outer, is_chunk: false, is_volatile, recording: None };
    if is_outer {
        list.cut();
        let file = &vm.job.sources.source(Span(vm.cursor.at)).tokens;
        if file.end - file.start > LONG_FILE {
            let chunk = (file.end - file.start) / CHUNKS_A_FILE;
            let end = file.start + (vm.cursor.at - file.start + 1).next_multiple_of(chunk);
            (region.end, region.is_chunk) = (end.min(file.end - 1), true);
        }
    } else if !can_record || !(is_volatile || (is_compound && position.loops == 0)) || is_given_up(vm) {
        return false;
    }
    if can_record && replay_or_record(vm, &mut region, list) {
        return true;
    }
    if is_outer || region.recording.is_some() {
        vm.frame.regions.open.push(region);
    }
    false
}

/// Replays a region's memo and returns true, or else starts recording a new one.
fn replay_or_record(vm: &mut Vm, region: &mut Region, list: &mut List) -> bool {
    let key = (Span(vm.cursor.at), vm.cursor.origin_of_calls(&mut vm.job.origins));
    let site = vm.job.reuse.sites.entry(key).or_default();
    if site.frame != vm.job.reuse.frame {
        if region.is_outer {
            region.is_volatile = site.frame != 0;
        }
        (site.frame, site.visits, site.is_outer) = (vm.job.reuse.frame, 0, region.is_outer);
    }
    let visit = site.visits;
    site.visits += 1;
    let memo = site.memos.get(visit).cloned().flatten();
    let environment = environment_digest(vm, region, list);
    let is_replayed = memo.as_ref().is_some_and(|memo| memo.environment == environment && replay(vm, memo, list));
    if let Some(site) = vm.job.reuse.sites.get_mut(&key).filter(|_| memo.is_some()) {
        site.misses = if is_replayed { 0 } else { site.misses.saturating_add(1) };
    }
    if !is_replayed {
        region.recording = Some(PendingMemo {
            site: key,
            visit,
            environment,
            mark: vm.frame.variables.start_recording(),
            started: Instant::now(),
            is_impure: false,
            events: vm.frame.regions.events.len(),
            copying: vm.job.reuse.copying,
            runs: list.runs.len(),
            loose: list.loose.len(),
            count: list.count,
        });
    }
    is_replayed
}

/// Returns all that a region depends on besides the values of variables and the files. The names of the locals are part
/// of it, so that each name means the same slot as it did.
fn environment_digest(vm: &Vm, region: &Region, list: &List) -> Digest {
    let mut digester = Digester::default();
    (&vm.frame.context, vm.frame.gamma(), vm.frame.globals.settings.noise, vm.frame.charset()).feed(&mut digester);
    (region.is_outer, list.is_top_level, list.read_item as usize).feed(&mut digester);
    (vm.cursor.calls.len(), vm.cursor.macro_depth(), vm.cursor.calls.last().map(|call| call.locals))
        .feed(&mut digester);
    vm.frame.variables.local_names().for_each(|name| name.feed(&mut digester));
    digester.finish()
}

/// Replays a memo. Returns false, with nothing done, if the region would not read now what it read then.
fn replay(vm: &mut Vm, memo: &Memo, list: &mut List) -> bool {
    let holds = vm.frame.variables.agrees_with(&memo.effects)
        && memo
            .events
            .iter()
            .all(|event| !matches!(event, Event::File(dependency) if !vm.job.assets.is_current(dependency)));
    if !holds {
        return false;
    }
    vm.frame.variables.replay(&memo.effects);
    for event in memo.events.iter().cloned() {
        match event {
            Event::Debug(text) => io::debug(vm, text),
            Event::File(dependency) => load::note_file(vm, dependency),
            Event::Cue(cue) => vm.frame.note_cue(cue),
            Event::Pose(posed) => vm.frame.note_pose(posed),
        }
    }
    vm.frame.context = memo.context.clone();
    list.runs.extend_from_slice(&memo.runs);
    list.loose.extend_from_slice(&memo.loose);
    list.count += memo.count;
    vm.jump(memo.end);
    true
}

fn end_region(vm: &mut Vm, region: Region, list: &mut List, is_whole: bool) {
    if region.is_outer {
        list.cut();
    }
    let Some(recording) = region.recording else { return };
    // Copies do not count, or the one that a record causes would pay for the next record.
    let took = recording.started.elapsed().saturating_sub(vm.job.reuse.copying - recording.copying);
    let is_wanted = is_whole && !recording.is_impure && (region.is_outer || took >= MIN_REGION_TIME);
    let effects = is_wanted.then(|| vm.frame.variables.effects(recording.mark)).filter(|effects| {
        let is_moving = effects.has_read(Symbol::CLOCK) || effects.has_read(Symbol::FRAME_NUMBER);
        !is_moving && effects.shares_at_most(FEW_ELEMENTS.max(took.div_duration_f64(ELEMENT_COPY) as usize))
    });
    let memo = effects.map(|effects| Memo {
        environment: recording.environment,
        effects,
        events: vm.frame.regions.events[recording.events..].to_vec(),
        context: vm.frame.context.clone(),
        end: vm.cursor.at,
        runs: list.runs[recording.runs..].to_vec(),
        loose: list.loose[recording.loose..].to_vec(),
        count: list.count - recording.count,
    });
    vm.frame.variables.stop_recording(recording.mark);
    if vm.frame.variables.epoch() == 0 {
        vm.frame.regions.events.clear();
    }
    let site = vm.job.reuse.sites.entry(recording.site).or_default();
    if memo.is_some() {
        site.memos.resize(site.memos.len().max(recording.visit + 1), None);
    } else {
        site.misses = site.misses.saturating_add(1);
    }
    if let Some(entry) = site.memos.get_mut(recording.visit) {
        *entry = memo.map(Arc::new);
    }
    if !region.is_outer && site.misses >= MAX_MISSES {
        let (given_up, at) = (&mut vm.job.reuse.given_up, recording.site.0.0 as usize);
        given_up.resize(given_up.len().max(at + 1), false);
        given_up[at] = true;
        vm.job.reuse.sites.remove(&recording.site);
    }
}
