//! Evaluates the scene again at another time, to find what one place in it gives then.
//!
//! Effects and functions on time come here when the [dependence graph](crate::analysis::dependence) says that what they read can
//! vary with the clock. A second parser runs the statements that the place needs, and prints and writes nothing. It is
//! steered into the branches and turns of loops that lead to the place, since those lie outside the effect.

use super::expressions::retime;
use super::list::List;
use super::{Parser, monitor, scene};
use crate::analysis::dependence::{Graph, Slice};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::FileRead;
use crate::numeric::Numeric;
use crate::output::Frame;
use crate::setup::{Clock, Message, Setup};
use crate::source::token::{Directive, Span};
use crate::state::job::Job;
use kinora_base::{Content, Digest, Shared};
use kinora_cel::Figure;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{swap, take};
use std::sync::Arc;

/// The most times that the scene is evaluated again for one frame.
const MOST_PASSES: usize = 20_000;

/// One visit to an effect or function on time, named so that it can be found at another time.
#[derive(Content)]
pub struct Site {
    /// The first token of the block that holds the effect, or of the function's call.
    start: u32,
    /// The token of each running call, and then that of the effect or function.
    tokens: Vec<u32>,
    /// The first token and the turn of each running loop.
    turns: Vec<(u32, u64)>,
    /// The functions on time whose arguments it lies in, each as a depth of calls and a token.
    #[content(skip)]
    enclosing: Vec<(usize, u32)>,
}

/// What a site gave at one time.
#[derive(Clone)]
enum Version {
    Number(Numeric),
    Figure(Shared<Figure>),
}

/// A parser's part in evaluating other times.
#[derive(Default)]
pub struct OtherTimes {
    /// The built-in variables that the evaluation began with.
    clock: Clock,
    /// Lent to the second parser while it runs.
    known: Known,
    second_parser: Option<Box<Parser>>,
    /// Set in a second parser.
    pass: Option<Pass>,
    /// As in [`Site::enclosing`].
    open_functions: Vec<(usize, u32)>,
    /// How many of those have changed the clock.
    shifts: usize,
}

/// What has been learnt about the text, and about this frame's other times.
#[derive(Default)]
struct Known {
    graph: Graph,
    /// The key tracks that have been read for their value at one time.
    sampled_keys: FxHashSet<u32>,
    /// The answers of [`Graph::varies`].
    varies: FxHashMap<u32, bool>,
    /// The starts of the sites that vary, and what they need.
    starts: FxHashSet<u32>,
    slice: Option<Arc<Slice>>,
    frame: KnownInFrame,
}

#[derive(Default)]
struct KnownInFrame {
    sites: FxHashMap<Digest, Arc<Site>>,
    /// By site, and by the bits of the clock and its drift.
    versions: FxHashMap<(Digest, [u64; 2]), Version>,
    times: FxHashSet<[u64; 2]>,
    passes: usize,
    /// The files that the passes read and found, as [`Frame`] lists them.
    files: Vec<FileRead>,
    found: Vec<(std::path::PathBuf, std::path::PathBuf)>,
}

/// One evaluation at another time.
struct Pass {
    target: Arc<Site>,
    time: [u64; 2],
    slice: Arc<Slice>,
    /// How many passes it lies in.
    depth: u64,
    /// Whether it goes on after the target, for the other sites that will ask for the same time.
    goes_on: bool,
    has_arrived: bool,
    /// Whether it has left the scene's own course, after which only the target is of use.
    is_steered: bool,
}

impl OtherTimes {
    pub fn start_evaluation(&mut self, clock: &Clock) {
        (self.clock, self.shifts) = (*clock, 0);
        self.open_functions.clear();
        self.known.frame = KnownInFrame::default();
    }

    /// Adds the files that were read only at other times.
    pub fn finish_frame(&mut self, frame: &mut Frame) {
        let KnownInFrame { mut files, mut found, .. } = take(&mut self.known.frame);
        files.retain(|file| !frame.files_read.contains(file));
        found.retain(|file| !frame.files_found.contains(file));
        frame.files_read.append(&mut files);
        frame.files_found.append(&mut found);
    }

    /// For when the setup changes.
    pub fn forget_setup(&mut self) {
        self.second_parser = None;
    }

    /// Notes that the key track at this token has been read for its value at one time.
    pub fn note_sampled_keys(&mut self, from: u32) {
        if self.known.sampled_keys.insert(from) {
            self.known.varies.clear();
        }
    }

    /// The token after the top-level statement at `start`, if this is a pass that does not need it.
    #[inline(always)]
    pub fn skip(&self, start: u32) -> Option<u32> {
        self.pass.as_ref()?.slice.skip(start)
    }

    #[inline(always)]
    pub fn is_second_parser(&self) -> bool {
        self.pass.is_some()
    }
}

/// The dependence graph of the text read so far.
fn graph(p: &mut Parser) -> &Graph {
    let known = &mut p.other_times.known;
    if !known.graph.is_current(&p.job.sources) {
        (known.graph, known.slice) = (Graph::of(&p.job.sources), None);
        known.varies.clear();
    }
    &known.graph
}

/// Whether the block or call at `start` needs passes.
fn varies(p: &mut Parser, start: u32) -> bool {
    graph(p);
    let Known { graph, sampled_keys, varies, starts, slice, .. } = &mut p.other_times.known;
    let varies = *varies.entry(start).or_insert_with(|| graph.varies(start, sampled_keys));
    if varies && starts.insert(start) {
        *slice = None;
    }
    varies
}

impl Site {
    /// The present visit to the effect or function at `span`, in the block or call at `start`.
    pub fn here(p: &Parser, start: Span, span: Span) -> Self {
        Self {
            start: start.0,
            tokens: p.cursor.calls.iter().map(|call| call.site.0).chain([span.0]).collect(),
            turns: p.cursor.loops.iter().map(|running| (running.opener, running.turn)).collect(),
            enclosing: p.other_times.open_functions.clone(),
        }
    }

    /// The token that leads to this site from the running macro or file, if the running calls and loops lead to it.
    fn next_token(&self, p: &Parser, loops: usize) -> Option<u32> {
        let is_on_course =
            p.cursor.calls.iter().map(|call| &call.site.0).eq(self.tokens.iter().take(p.cursor.calls.len()))
                && p.cursor.loops[..loops].iter().map(|running| (running.opener, running.turn)).eq(self
                    .turns
                    .iter()
                    .copied()
                    .take(loops));
        self.tokens.get(p.cursor.calls.len()).copied().filter(|_| is_on_course)
    }
}

/// In a pass, whether to take the clause that runs from the cursor to the directive at `next`.
#[cold]
pub fn steer_clause(p: &mut Parser, is_taken: bool, next: u32) -> bool {
    let mut end = next;
    while end >= p.cursor.at && !matches!(p.job.sources.directive_at(end).0, Directive::End) {
        end = p.job.sources.directive_at(end).1;
    }
    let token = p.other_times.pass.as_ref().and_then(|pass| pass.target.next_token(p, p.cursor.loops.len()));
    steered(p, is_taken, token.filter(|token| (p.cursor.at..end).contains(token)).map(|token| token < next))
}

/// In a pass, whether the loop at `opener`, which lies in `loops` others, has to run a turn past its end.
#[cold]
pub fn steer_loop(p: &mut Parser, loops: usize, (opener, turn): (u32, u64)) -> bool {
    let leads_on = |pass: &Pass| {
        pass.target.next_token(p, loops).is_some()
            && pass.target.turns.get(loops).is_some_and(|&(own, last)| own == opener && turn <= last)
    };
    steered(p, false, p.other_times.pass.as_ref().is_some_and(leads_on).then_some(true))
}

fn steered(p: &mut Parser, natural: bool, needed: Option<bool>) -> bool {
    let (Some(pass), Some(needed)) = (&mut p.other_times.pass, needed) else { return natural };
    pass.is_steered |= needed != natural;
    needed
}

/// Ends a pass that has done its work.
fn stop() -> Box<Diagnostic> {
    Diagnostic::error("the evaluation at another time is over")
}

/// In a pass, keeps what a site gives at the pass's own time.
fn record(p: &mut Parser, site: &Site, version: Version) -> Result<()> {
    let OtherTimes { pass: Some(pass), known, shifts: 0, .. } = &mut p.other_times else { return Ok(()) };
    let key = site.digest();
    let is_target = key == pass.target.digest();
    if is_target || (pass.goes_on && !pass.is_steered && pass.slice.serves(site.start)) {
        known.frame.versions.insert((key, pass.time), version);
    }
    pass.has_arrived |= is_target;
    if pass.has_arrived && (pass.is_steered || !pass.goes_on) { Err(stop()) } else { Ok(()) }
}

/// What an effect on time at `site` is to draw, given what comes before it at the present time.
pub fn figure_under_effect(p: &mut Parser, site: Site, figure: Shared<Figure>) -> Result<Shared<Figure>> {
    // A pass has to come by here, and the versions belong to this frame.
    p.frame.regions.spoil();
    record(p, &site, Version::Figure(figure.clone()))?;
    if !varies(p, site.start) {
        return Ok(figure);
    }
    let key = site.digest();
    p.other_times.known.frame.sites.insert(key, site.into());
    Ok(Figure::Varying(kinora_cel::Varying::new(key, figure, [p.frame.clock(), p.frame.drift()]).into()).into())
}

/// Evaluates the version of a figure that drawing it has asked for.
pub fn answer(p: &mut Parser, request: &kinora_cel::Request) -> Result<()> {
    let site = p.other_times.known.frame.sites.get(&request.figure.site).cloned();
    request.answer(match site.map(|site| version(p, &site, request.time)).transpose()?.flatten() {
        Some(Version::Figure(figure)) => figure,
        _ => request.figure.present.clone(),
    });
    Ok(())
}

/// Reads the last argument of the function at `span`, and gives its value at `time`, a clock and its drift.
pub fn number_at(
    p: &mut Parser,
    span: Span,
    time: [f64; 2],
    read: fn(&mut Parser) -> Result<Numeric>,
) -> Result<Numeric> {
    let function = (p.cursor.calls.len(), span.0);
    let site = varies(p, span.0).then(|| Site::here(p, span, span));
    let mut is_shifted = true;
    if let Some(pass) = &p.other_times.pass {
        // The target is wanted at the pass's time, whatever clock the functions around it would give it.
        let encloses =
            pass.target.enclosing.contains(&function) && pass.target.next_token(p, p.cursor.loops.len()).is_some();
        let is_target = site.as_ref().is_some_and(|site| site.digest() == pass.target.digest());
        let is_now = p.other_times.shifts == 0 && time.map(f64::to_bits) == pass.time;
        let is_used = !is_now && pass.slice.uses(span.0);
        is_shifted = !encloses && !is_target && (site.is_none() || is_used);
        if is_shifted && site.is_some() && pass.has_arrived {
            return Err(stop());
        }
        steered(p, false, Some(encloses || (is_target && is_used)));
    }
    p.other_times.open_functions.push(function);
    p.other_times.shifts += usize::from(is_shifted);
    // Reading the argument with another clock is exact unless a variable varies, and gets past its text anyway.
    let value = if is_shifted { retime::at_time(p, time, read) } else { read(p) }?;
    p.other_times.shifts -= usize::from(is_shifted);
    p.other_times.open_functions.pop();
    match site {
        Some(site) if is_shifted => match version(p, &site.into(), time)? {
            Some(Version::Number(exact)) => Ok(exact),
            _ => Ok(value),
        },
        Some(site) => record(p, &site, Version::Number(value)).map(|()| value),
        None => Ok(value),
    }
}

/// What a site gives at a time. `None` if the scene cannot be brought to it then.
fn version(p: &mut Parser, site: &Arc<Site>, time: [f64; 2]) -> Result<Option<Version>> {
    let (key, span) = ((site.digest(), time.map(f64::to_bits)), Span(site.tokens[site.tokens.len() - 1]));
    let mut failure = None;
    // A failure may come of what was left out or replayed, so a second try runs everything.
    for is_whole in [false, true] {
        if !p.other_times.known.frame.versions.contains_key(&key) {
            failure = run_pass(p, site, time, is_whole, span)?;
        }
    }
    let Clock { initial_clock, final_clock, .. } = p.other_times.clock;
    let ends = if initial_clock == final_clock { [0.0, 1.0] } else { [initial_clock, final_clock] };
    let within_film = time[0].max(ends[0].min(ends[1])).min(ends[0].max(ends[1]));
    match (p.other_times.known.frame.versions.get(&key), failure) {
        (Some(version), _) => Ok(Some(version.clone())),
        (None, Some(_)) if within_film != time[0] => version(p, site, [within_film, 0.0]),
        (None, Some(error)) => Err(error.with_note(
            format_args!("that is at clock {}, which this asks for", time[0] as f32),
            p.job.sources.locate(span),
        )),
        (None, None) => Ok(None),
    }
}

/// Gives the error that the scene has at that time, if any.
fn run_pass(
    p: &mut Parser,
    site: &Arc<Site>,
    time: [f64; 2],
    is_whole: bool,
    span: Span,
) -> Result<Option<Box<Diagnostic>>> {
    let depth = p.other_times.pass.as_ref().map_or(1, |pass| pass.depth + 1);
    p.other_times.known.frame.passes += 1;
    if depth > p.job.setup.limits.recursion {
        return Err(p.past_limit(span, "the depth of other times that depend on one another", "recursion"));
    } else if p.other_times.known.frame.passes > MOST_PASSES {
        let error = p.error(span, format_args!("this frame needs the scene at more than {MOST_PASSES} other times"));
        return Err(error.with_help("keys cost nothing at other times: write them in place of a declared name"));
    }
    monitor::poll(p)?;
    graph(p);
    let Known { graph, starts, slice, frame, .. } = &mut p.other_times.known;
    let slice = match is_whole {
        true => Arc::default(),
        false => slice.get_or_insert_with(|| graph.slice(starts).into()).clone(),
    };
    let bits = time.map(f64::to_bits);
    let goes_on = !frame.times.insert(bits) && !is_whole;
    let pass = Pass { target: site.clone(), time: bits, slice, depth, goes_on, has_arrived: false, is_steered: false };
    let [clock, drift, frame_number] = retime::variables_at(p, time);
    let clock = Clock { clock, drift, frame_number: frame_number as i64, ..p.other_times.clock };

    let mut second = p.other_times.second_parser.take().unwrap_or_else(|| second_parser(p));
    if !second.other_times.pass.as_ref().is_some_and(|last| Arc::ptr_eq(&last.slice, &pass.slice)) {
        second.job.reuse = Default::default();
    }
    second.other_times.pass = Some(pass);
    let files = &p.job.assets.files;
    second.job.assets.files.outputs.start_beside(&files.outputs, files.found.iter().map(|(_, path)| path));
    swap(&mut p.job.sources, &mut second.job.sources);
    second.start_evaluation(&clock);
    let trade = |p: &mut Parser, second: &mut Parser| {
        swap(&mut p.job.formulas, &mut second.job.formulas);
        swap(&mut p.other_times.known, &mut second.other_times.known);
    };
    trade(p, &mut second);
    let result = kinora_base::with_stack(|| scene::read_scene(&mut second, &mut List::top_level()));
    trade(p, &mut second);
    swap(&mut p.job.sources, &mut second.job.sources);
    p.frame.variables.grow(p.job.sources.symbol_count());

    let ((read, written), found) = (second.job.assets.finish_frame(), take(&mut second.job.assets.files.found));
    p.job.assets.files.reliance = p.job.assets.files.reliance.max(second.job.assets.files.reliance);
    let is_steered = second.other_times.pass.as_ref().is_some_and(|pass| pass.is_steered);
    p.other_times.second_parser = Some(second);
    let known = &mut p.other_times.known;
    // A file that is new to the graph may need what the pass left out.
    if !is_whole && !known.graph.is_current(&p.job.sources) {
        known.frame.versions.retain(|(_, time), _| *time != bits);
    }
    // What a pass wrote was never on disk.
    for file in read.into_iter().filter(|file| file.path.as_ref().is_none_or(|path| !written.contains(path))) {
        if !known.frame.files.contains(&file) {
            known.frame.files.push(file);
        }
    }
    for file in found.into_iter().filter(|(_, path)| !written.contains(path)) {
        if !known.frame.found.contains(&file) {
            known.frame.found.push(file);
        }
    }
    match result {
        Err(error) if error.severity == Severity::Cancelled => Err(error),
        result => Ok(result.err().filter(|_| !is_steered)),
    }
}

fn second_parser(p: &Parser) -> Box<Parser> {
    let outer = p.job.setup.sink.clone();
    let sink = Arc::new(move |message: Message| {
        if let Message::Opening(_) = message {
            outer(message);
        }
    });
    let setup = Setup {
        dry_run: true,
        reuse: true,
        record: false,
        sink,
        unsaved: p.job.assets.files.unsaved.clone(),
        ..p.job.setup.clone()
    };
    Parser::new(Job::new(&p.job.scene, setup))
}
