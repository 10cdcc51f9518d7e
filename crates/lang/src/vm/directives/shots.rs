//! `#shot (name, seconds, ..) .. #end`. One shot plays in an evaluation, and the others are jumped over.
//!
//! Every `#shot` marks the work that is being recorded around it as impure, since which one plays is no variable's value.

use super::parenthesised;
use crate::diagnostic::spelling::did_you_mean;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::identity::has_extension;
use crate::output::recording::Extension;
use crate::output::{Shot, Transition, TransitionKind};
use crate::setup::ShotClock;
use crate::source::animation;
use crate::source::{Directive, Keyword, Span, Token};
use crate::state::scene::hundredths;
use crate::state::shots::OpenShot;
use crate::values::Value;
use crate::vm::{Vm, monitor, record};
use kinora_base::digits::brief;
use kinora_base::{Content, Gamma};

/// A transition may be longer than its shot by this many seconds, which comes of rounding.
const ROUNDING: f64 = 1e-9;

/// What stands in the parentheses of a `#shot`.
#[derive(Clone)]
struct Header {
    name: String,
    seconds: f64,
    transition: Option<Transition>,
    clock: Option<[f64; 2]>,
}

/// Runs the `#shot` at `span`, whose `#end` is at `end`. The cursor is on the word `shot`.
pub fn run(vm: &mut Vm, span: Span, end: u32) -> Result<()> {
    vm.frame.regions.mark_impure();
    vm.skip();
    if let Some(outer) = vm.frame.shots.open {
        return Err(nested(vm, span, outer.directive));
    }
    let index = vm.frame.shots.count;
    vm.frame.shots.count += 1;
    let shot = match (&vm.frame.shots.listing, vm.frame.shots.clock.shot) {
        (Some(_), _) => list(vm, span, end)?,
        (None, Some(playing)) if playing.index == index => {
            let shot = read_header(vm)?;
            if shot.name.digest() != playing.name && !vm.other_times.is_second_vm() {
                return Err(unlisted(vm.error(span, format_args!("the shot \"{}\" has changed its place", shot.name))));
            }
            Some(shot)
        }
        (None, Some(_)) if has_effects(vm, end) => read_header(vm).map(|_| None)?,
        (None, Some(_)) => None,
        (None, None) => return Err(unlisted(vm.error(span, "this shot is not on the film's timeline"))),
    };
    match shot {
        Some(shot) => {
            vm.frame.shots.open = Some(OpenShot {
                directive: span,
                body: Span(vm.cursor.at),
                has_range: shot.clock.is_some(),
                set_aside: None,
            });
            vm.frame.read_clock = true;
            set_clock(vm);
        }
        None => vm.jump(end + 1),
    }
    Ok(())
}

/// Runs the `#end` of a shot.
pub fn end(vm: &mut Vm) {
    vm.frame.regions.mark_impure();
    if let Some((site, version, gamma)) = vm.frame.shots.open.take().and_then(|shot| shot.set_aside) {
        let is_linear_anyway = gamma == Some(Gamma::Linear) && vm.frame.context.version >= Some(370);
        if (version.is_some() && !vm.frame.version_is_stated())
            || (gamma.is_some() && vm.frame.gamma().is_none() && !is_linear_anyway)
        {
            let what =
                "a scene without the film's `#version` or `assumed_gamma` as a shot: move those into the other shots";
            record::unsupported(vm, site, what);
        }
    }
    vm.frame.context.folder = None;
    set_clock(vm);
}

/// Refuses a frame that has ended without coming to its shot.
pub fn check_played(vm: &Vm) -> Result<()> {
    match vm.frame.shots.clock.shot {
        Some(ShotClock { index, .. }) if index >= vm.frame.shots.count => {
            Err(unlisted(Diagnostic::error(format_args!("the scene has ended before its shot number {}", index + 1))))
        }
        _ => Ok(()),
    }
}

/// Runs `work` on the clock of text that has been read already: that of its `shot`, or else the film's.
pub fn on_clock_of<T>(vm: &mut Vm, shot: Option<OpenShot>, work: impl FnOnce(&mut Vm) -> T) -> T {
    if shot.is_some() == vm.frame.shots.open.is_some() {
        return work(vm);
    }
    vm.frame.regions.mark_impure();
    let open = std::mem::replace(&mut vm.frame.shots.open, shot);
    set_clock(vm);
    let result = work(vm);
    vm.frame.shots.open = open;
    set_clock(vm);
    result
}

/// Gives the built-in variables the values of the shot or of the film, whichever the cursor is in.
fn set_clock(vm: &mut Vm) {
    vm.frame.set_clock(&vm.frame.shots.present_clock());
    // An outgoing shot's frame is evaluated once more for the next shot, and the film's own state must move only once.
    vm.job.assets.files.outputs.is_provisional = vm.frame.shots.clock.is_outgoing() && vm.frame.shots.open.is_none();
}

/// Lets a `.pov` file that a shot includes find its files as it does alone. If that `#include`, at `site`, opens the
/// shot and the file is an animation, it also starts with no version and no gamma, as it does alone.
pub fn note_include(vm: &mut Vm, site: Span, name: &str, start: Span) {
    let Some(shot) = vm.frame.shots.open else { return };
    if !has_extension(name, &["pov"]) {
        return;
    }
    vm.frame.regions.mark_impure();
    if vm.frame.context.folder.is_none() {
        vm.frame.context.folder = name.rfind(['/', '\\']).map(|end| name[..=end].into());
    }
    let has_length = || animation::read(vm.job.sources.source(start)).is_ok_and(|it| it.milliseconds.is_some());
    if site == shot.body && (shot.has_range || has_length()) {
        let version = vm.job.setup.version.map(hundredths);
        let set_aside = Some((site, vm.frame.context.version, vm.frame.gamma()));
        vm.frame.shots.open = Some(OpenShot { set_aside, ..shot });
        vm.frame.defaults_for_version(version.unwrap_or(370));
        (vm.frame.context.version, vm.frame.globals_mut().settings.gamma) = (version, None);
    }
}

/// Explains a `#shot` that the lexer could not pair with an `#end`. The cursor is on the word `shot`.
pub fn malformed(vm: &Vm) -> Box<Diagnostic> {
    let hash = Span(vm.cursor.at - 1);
    match vm.following() {
        Token::OpenParen => vm.error(hash, "this `#shot` has no `#end` in this file"),
        _ => vm
            .error(hash, "`#shot` takes its name and its length in parentheses")
            .with_help("write `#shot (\"Open\", 4)`"),
    }
}

fn nested(vm: &Vm, inner: Span, outer: Span) -> Box<Diagnostic> {
    vm.error(inner, "a shot cannot lie inside another shot")
        .with_note("that one starts here", vm.job.sources.locate(outer))
        .with_help("to play another film's shots, include it outside any shot")
}

fn unlisted(error: Box<Diagnostic>) -> Box<Diagnostic> {
    error
        .with_help("shots are listed once before the first frame, so they cannot depend on the clock or on one another")
}

/// Whether the header at the cursor calls a macro or draws a random number, so that skipping it would show.
fn has_effects(vm: &Vm, end: u32) -> bool {
    let (variables, mut depth) = (&vm.frame.variables, 0);
    for token in (vm.cursor.at..end).map(|at| vm.job.sources.token(at)) {
        match token {
            Token::OpenParen => depth += 1,
            Token::CloseParen if depth == 1 => return false,
            Token::CloseParen => depth -= 1,
            Token::Keyword(Keyword::Rand | Keyword::Seed) | Token::Directive(..) => break,
            Token::Word(name) if matches!(variables.get(variables.slot(name)), Value::Macro(_)) => break,
            _ => {}
        }
    }
    true
}

/// Adds the shot to the listing, and returns its header if it is to be played.
fn list(vm: &mut Vm, span: Span, end: u32) -> Result<Option<Header>> {
    monitor::tick(vm)?;
    if vm.frame.shots.count as u64 > vm.job.setup.limits.frames {
        return Err(vm.past_limit(span, "the number of shots", "frames"));
    }
    vm.frame.read_clock = false;
    let header = read_header(vm)?;
    if vm.frame.read_clock {
        return Err(vm.error(span, "a shot's header cannot depend on the clock, since the headers make the timeline"));
    } else if let Some(inner) = (vm.cursor.at..end).find(|&at| vm.job.sources.directive_at(at).0 == Directive::Shot) {
        return Err(nested(vm, Span(inner), span));
    }
    let (Header { name, seconds, transition, clock }, sources) = (header.clone(), &vm.job.sources);
    let offset = |at| sources.offsets.get(at) as usize;
    let bytes = offset(span.0)..offset(end) + sources.locate(Span(end)).marked.len();
    let shot = Shot { name, seconds, transition, clock, location: sources.locate(span), bytes };
    let listing = vm.frame.shots.listing.get_or_insert_default();
    if let Some(earlier) = listing.indices.insert(shot.name.clone(), listing.shots.len()) {
        let earlier = listing.shots[earlier].location.clone();
        let error = vm.error(span, format_args!("two shots are named \"{}\"", shot.name));
        return Err(match earlier == shot.location {
            true => error.with_help("give each a name of its own, as `concat(\"Take \", str(I, 0, 0))` does in a loop"),
            false => error.with_note("the other one is here", earlier),
        });
    }
    let played = (listing.played == Some(listing.shots.len())).then_some(header);
    listing.shots.push(shot);
    Ok(played)
}

fn read_header(vm: &mut Vm) -> Result<Header> {
    parenthesised(vm, |vm| {
        if !vm.at_string()? {
            return Err(vm.expected("the shot's name in quotes"));
        }
        let name = vm.then_comma(Vm::string)?.to_string();
        if vm.peek()? == Token::CloseParen {
            return Err(vm.expected("the shot's length in seconds"));
        }
        let (at_length, seconds) = (vm.cursor.span, vm.then_comma(Vm::float)?);
        if !(seconds > 0.0 && seconds.is_finite()) {
            let seconds = brief(seconds);
            return Err(vm.error(at_length, format_args!("a shot has to last longer than 0 seconds, not {seconds}")));
        }
        let mut shot = Header { name, seconds, transition: None, clock: None };
        let (mut has_transition, after_length) =
            (false, vm.cursor.at - u32::from(vm.job.sources.token(vm.cursor.at - 1) == Token::Comma));
        while vm.peek()? != Token::CloseParen {
            let at_word = vm.cursor.span;
            let is_repeated = if vm.accept_keyword(Keyword::Clock)? {
                shot.clock.replace(read_range(vm, at_word)?).is_some()
            } else {
                shot.transition = read_transition(vm, seconds)?;
                std::mem::replace(&mut has_transition, true)
            };
            if is_repeated {
                return Err(vm.error(at_word, "a shot takes one transition and one clock range at most"));
            }
        }
        record::extension_over(vm, after_length..vm.cursor.at, Extension::Superfluous);
        Ok(shot)
    })
}

fn read_range(vm: &mut Vm, span: Span) -> Result<[f64; 2]> {
    let first = vm.then_comma(Vm::float)?;
    match vm.then_comma(Vm::optional_float)? {
        Some(last) if (first as f32).is_finite() && (last as f32).is_finite() => Ok([first, last]),
        _ => Err(vm.error(span, "`clock` takes its first and its last value here, as in `clock 0, 1`")),
    }
}

/// Reads a transition into a shot of so many seconds. One that takes no time is a cut.
fn read_transition(vm: &mut Vm, length: f64) -> Result<Option<Transition>> {
    let (span, word) = (vm.cursor.span, if let Token::Name(word) = vm.cursor.token { vm.job.name(word) } else { "" });
    let Some(kind) = TransitionKind::ALL.into_iter().find(|kind| kind.word() == word) else {
        let mut error = vm.error(span, "expected `dissolve`, `fade`, `wipe`, `clock` or `)` in this shot's header");
        error.help.extend(did_you_mean(word, TransitionKind::ALL.map(TransitionKind::word)));
        return Err(error);
    };
    vm.skip();
    let word = kind.word();
    match vm
        .then()?
        .then_comma(|vm| if vm.peek_keyword()? == Some(Keyword::Clock) { Ok(None) } else { vm.optional_float() })?
    {
        Some(seconds) if (0.0..=length + ROUNDING).contains(&seconds) => {
            Ok((seconds > 0.0).then_some(Transition { kind, seconds: seconds.min(length) }))
        }
        Some(seconds) if seconds > length => {
            let (seconds, length) = (brief(seconds), brief(length));
            Err(vm.error(
                span,
                format_args!("this `{word}` of {seconds} s is longer than its shot, which lasts {length} s"),
            ))
        }
        _ => Err(vm.error(span, format_args!("`{word}` takes its length in seconds, as in `{word} 0.5`"))),
    }
}
