//! Lists a film's shots, by an evaluation of the text outside them that prints and writes nothing.

use crate::diagnostic::{Result, Severity};
use crate::output::Shot;
use crate::setup::{Clock, ClockKind, Message, Setup, ShotClock};
use crate::state::Job;
use crate::state::shots::Listing;
use crate::vm::{Vm, list, scene};
use kinora_syntax::{Directive, SyntaxTree};
use std::sync::Arc;

/// A longer include file is taken to be the data of meshes, and is not searched for shots.
pub const LONGEST_SEARCHED: u64 = 4 << 20;

/// Whether a text has a `#shot`, as the lexer would read it.
pub fn has_shot(text: &[u8]) -> bool {
    memchr::memmem::find_iter(text, Directive::SHOT).any(|start| text[..start].trim_ascii_end().ends_with(b"#"))
        && SyntaxTree::new(String::from_utf8_lossy(text).into()).directives().any(|(_, kind)| kind == Directive::Shot)
}

/// Makes the interpreter that lists the shots of a job. It is kept apart, so that its warnings are not used up.
pub fn lister_for(job: &Job) -> Box<Vm> {
    let outer = job.setup.sink.clone();
    let sink = Arc::new(move |message: Message| {
        if let Message::Opening(_) | Message::Progress(_) = message {
            outer(message);
        }
    });
    Vm::new(Job::new(&job.scene, Setup { dry_run: true, record: false, sink, ..job.setup.clone() }))
}

/// Lists the shots. Unless it `is_certain` that there are any, a fault before the first is left for a frame to report.
pub fn list(vm: &mut Vm, frame_rate: f64, is_certain: bool) -> Result<Vec<Shot>> {
    // The film's length is not known yet, so the text sees the first frame of a film of a minute.
    let last = (60.0 * frame_rate).ceil();
    let first_frame = Clock {
        clock_delta: 1.0 / frame_rate,
        clock_on: true,
        frame_number: 1,
        final_clock: last / frame_rate,
        initial_frame: 1,
        final_frame: (last as i64).saturating_add(1),
        frame_rate,
        kind: ClockKind::Seconds,
        ..Clock::default()
    };
    let clock = Clock { shot: Some(ShotClock::new(0, "", &first_frame)), ..first_frame };
    let is_fault = |result: &Result<_>| result.as_ref().is_err_and(|error| error.severity != Severity::Cancelled);
    let (mut result, mut rewinds) = (attempt(vm, &clock, None, true), true);
    if is_fault(&result) && vm.job.assets.files.outputs.hides_leftovers() {
        rewinds = false;
        result = attempt(vm, &clock, None, rewinds);
    }
    let listed = vm.frame.shots.listing.as_ref().map_or(0, |listing| listing.shots.len());
    if !is_fault(&result) || listed < vm.frame.shots.count {
        return result;
    } else if listed == 0 {
        return if is_certain { result } else { Ok(Vec::new()) };
    }
    // The text after a shot may need names that every shot declares, so one of them is evaluated too.
    result = attempt(vm, &clock, Some(0), rewinds);
    if is_fault(&result) && listed > 1 { attempt(vm, &clock, Some(listed - 1), rewinds).or(result) } else { result }
}

fn attempt(vm: &mut Vm, clock: &Clock, played: Option<usize>, rewinds: bool) -> Result<Vec<Shot>> {
    vm.job.assets.files.outputs.start_film(rewinds);
    vm.start_frame(clock);
    vm.frame.shots.listing = Some(Listing { played, ..Listing::default() });
    kinora_base::with_stack(|| scene::read_scene(vm, &mut list::List::top_level()))?;
    vm.job.forget_unused_memos(true);
    vm.job.assets.finish_frame();
    Ok(vm.frame.shots.listing.take().unwrap_or_default().shots)
}
