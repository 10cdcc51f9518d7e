//! Evaluates the scene again at another time, to find what one place in it gives then.
//!
//! Effects and functions on time come here when the [dependence graph](crate::analysis::dependence) says that what they read can
//! vary with the clock. A second interpreter runs the statements that the place needs, and prints and writes nothing. It is
//! steered into the branches and turns of loops that lead to the place, since those lie outside the effect.

use super::directives::shots;
use super::expressions::retime;
use super::list::List;
use super::{Vm, monitor, scene};
use crate::analysis::dependence::{CAMERAS, Graph, Slice};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::FileRead;
use crate::numeric::Numeric;
use crate::output::Frame;
use crate::setup::{Clock, Message, Setup};
use crate::source::{Directive, Span};
use crate::state::Job;
use crate::state::shots::OpenShot;
use kinora_base::{Content, Digest, Shared};
use kinora_cel::Figure;
use kinora_scene::Camera;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{swap, take};
use std::sync::Arc;

/// The most times that the scene is evaluated again for one frame.
const MAX_PASSES: usize = 20_000;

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
    /// The shot that it lies in, whose clock its times are on.
    #[content(skip)]
    shot: Option<OpenShot>,
}

/// What a site gave at one time.
#[derive(Clone)]
enum Version {
    Number(Numeric),
    Figure(Shared<Figure>),
}

/// An interpreter's part in evaluating other times.
#[derive(Default)]
pub struct OtherTimes {
    /// The graph and the versions so far, which are lent to the second interpreter while it runs.
    known: Known,
    second_vm: Option<Box<Vm>>,
    /// The interpreter that finds cameras. It runs other statements than the second one, and so keeps its own work.
    camera_vm: Option<Box<Vm>>,
    /// The pass that is running, if this is a second interpreter.
    pass: Option<Pass>,
    /// The functions on time whose arguments are being read, as in [`Site::enclosing`].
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
    /// What the scene's cameras need.
    camera_slice: Option<Arc<Slice>>,
    frame: KnownInFrame,
}

#[derive(Default)]
struct KnownInFrame {
    sites: FxHashMap<Digest, Arc<Site>>,
    /// What each site gave, by its digest and by the bits of the clock and its drift.
    versions: FxHashMap<(Digest, [u64; 2]), Version>,
    times: FxHashSet<[u64; 2]>,
    /// The camera that the scene ends with, by the bits of the clock and its drift.
    cameras: FxHashMap<[u64; 2], Arc<Camera>>,
    is_finding_camera: bool,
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
    pub fn start_evaluation(&mut self) {
        self.shifts = 0;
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

    /// Drops the second interpreter, whose copy of the setup is out of date.
    pub fn forget_setup(&mut self) {
        (self.second_vm, self.camera_vm) = (None, None);
    }

    /// Whether this is a pass for the camera, or one that such a pass has asked for.
    pub fn is_finding_camera(&self) -> bool {
        self.known.frame.is_finding_camera
    }

    /// Notes that the key track at this token has been read for its value at one time.
    pub fn note_sampled_keys(&mut self, from: u32) {
        if self.known.sampled_keys.insert(from) {
            self.known.varies.clear();
        }
    }

    /// Returns the token after the top-level statement at `start`, if this is a pass that does not need it.
    #[inline(always)]
    pub fn skip(&self, start: u32) -> Option<u32> {
        self.pass.as_ref()?.slice.skip(start)
    }

    #[inline(always)]
    pub fn is_second_vm(&self) -> bool {
        self.pass.is_some()
    }
}

/// Returns the dependence graph of the text read so far.
fn graph(vm: &mut Vm) -> &Graph {
    let known = &mut vm.other_times.known;
    if !known.graph.is_current(&vm.job.sources) {
        (known.graph, known.slice, known.camera_slice) = (Graph::of(&vm.job.sources), None, None);
        known.varies.clear();
    }
    &known.graph
}

/// Whether the block or call at `start` needs passes.
fn varies(vm: &mut Vm, start: u32) -> bool {
    graph(vm);
    let Known { graph, sampled_keys, varies, starts, slice, .. } = &mut vm.other_times.known;
    let varies = *varies.entry(start).or_insert_with(|| graph.varies(start, sampled_keys));
    if varies && starts.insert(start) {
        *slice = None;
    }
    varies
}

impl Site {
    /// Names the present visit to the effect or function at `span`, in the block or call at `start`.
    pub fn here(vm: &Vm, start: Span, span: Span) -> Self {
        Self {
            start: start.0,
            tokens: vm.cursor.calls.iter().map(|call| call.site.0).chain([span.0]).collect(),
            turns: vm.cursor.loops.iter().map(|running| (running.opener, running.turn)).collect(),
            enclosing: vm.other_times.open_functions.clone(),
            shot: vm.frame.shots.open,
        }
    }

    /// Returns the token that leads to this site from the running macro or file, if the running calls and loops lead to
    /// it.
    fn next_token(&self, vm: &Vm, loops: usize) -> Option<u32> {
        let is_on_course =
            vm.cursor.calls.iter().map(|call| &call.site.0).eq(self.tokens.iter().take(vm.cursor.calls.len()))
                && vm.cursor.loops[..loops].iter().map(|running| (running.opener, running.turn)).eq(self
                    .turns
                    .iter()
                    .copied()
                    .take(loops));
        self.tokens.get(vm.cursor.calls.len()).copied().filter(|_| is_on_course)
    }
}

/// Decides whether a pass takes the clause that runs from the cursor to the directive at `next`.
#[cold]
pub fn steer_clause(vm: &mut Vm, is_taken: bool, next: u32) -> bool {
    let mut end = next;
    while end >= vm.cursor.at && !matches!(vm.job.sources.directive_at(end).0, Directive::End) {
        end = vm.job.sources.directive_at(end).1;
    }
    let token = vm.other_times.pass.as_ref().and_then(|pass| pass.target.next_token(vm, vm.cursor.loops.len()));
    steered(vm, is_taken, token.filter(|token| (vm.cursor.at..end).contains(token)).map(|token| token < next))
}

/// Decides whether, in a pass, the loop at `opener`, which lies in `loops` others, has to run a turn past its end.
#[cold]
pub fn steer_loop(vm: &mut Vm, loops: usize, (opener, turn): (u32, u64)) -> bool {
    let leads_on = |pass: &Pass| {
        pass.target.next_token(vm, loops).is_some()
            && pass.target.turns.get(loops).is_some_and(|&(own, last)| own == opener && turn <= last)
    };
    steered(vm, false, vm.other_times.pass.as_ref().is_some_and(leads_on).then_some(true))
}

fn steered(vm: &mut Vm, natural: bool, needed: Option<bool>) -> bool {
    let (Some(pass), Some(needed)) = (&mut vm.other_times.pass, needed) else { return natural };
    pass.is_steered |= needed != natural;
    needed
}

/// Ends a pass that has done its work.
fn stop() -> Box<Diagnostic> {
    Diagnostic::error("the evaluation at another time is over")
}

/// Keeps what a site gives at a pass's own time.
fn record(vm: &mut Vm, site: &Site, version: Version) -> Result<()> {
    let OtherTimes { pass: Some(pass), known, shifts: 0, .. } = &mut vm.other_times else { return Ok(()) };
    let key = site.digest();
    let is_target = key == pass.target.digest();
    if is_target || (pass.goes_on && !pass.is_steered && pass.slice.serves(site.start)) {
        known.frame.versions.insert((key, pass.time), version);
    }
    pass.has_arrived |= is_target;
    if pass.has_arrived && (pass.is_steered || !pass.goes_on) { Err(stop()) } else { Ok(()) }
}

/// Returns what an effect on time at `site` is to draw, given what comes before it at the present time.
pub fn figure_under_effect(vm: &mut Vm, site: Site, figure: Shared<Figure>) -> Result<Shared<Figure>> {
    // A pass has to come by here, and the versions belong to this frame.
    vm.frame.regions.mark_impure();
    record(vm, &site, Version::Figure(figure.clone()))?;
    if !varies(vm, site.start) {
        return Ok(figure);
    }
    let key = site.digest();
    vm.other_times.known.frame.sites.insert(key, site.into());
    Ok(Figure::Varying(kinora_cel::Varying::new(key, figure, [vm.frame.clock(), vm.frame.drift()]).into()).into())
}

/// Evaluates the version of a figure that drawing it has asked for.
pub fn answer(vm: &mut Vm, request: &kinora_cel::Request) -> Result<()> {
    let site = vm.other_times.known.frame.sites.get(&request.figure.site).cloned();
    let found = site.map(|site| shots::on_clock_of(vm, site.shot, |vm| version(vm, &site, request.time)));
    request.answer(match found.transpose()?.flatten() {
        Some(Version::Figure(figure)) => figure,
        _ => request.figure.present.clone(),
    });
    Ok(())
}

/// Reads the last argument of the function at `span`, and gives its value at `time`, a clock and its drift.
pub fn number_at(vm: &mut Vm, span: Span, time: [f64; 2], read: fn(&mut Vm) -> Result<Numeric>) -> Result<Numeric> {
    let function = (vm.cursor.calls.len(), span.0);
    let site = varies(vm, span.0).then(|| Site::here(vm, span, span));
    let mut is_shifted = true;
    if let Some(pass) = &vm.other_times.pass {
        // The target is wanted at the pass's time, whatever clock the functions around it would give it.
        let encloses =
            pass.target.enclosing.contains(&function) && pass.target.next_token(vm, vm.cursor.loops.len()).is_some();
        let is_target = site.as_ref().is_some_and(|site| site.digest() == pass.target.digest());
        let is_now = vm.other_times.shifts == 0 && time.map(f64::to_bits) == pass.time;
        let is_used = !is_now && pass.slice.uses(span.0);
        is_shifted = !encloses && !is_target && (site.is_none() || is_used);
        if is_shifted && site.is_some() && pass.has_arrived {
            return Err(stop());
        }
        steered(vm, false, Some(encloses || (is_target && is_used)));
    }
    vm.other_times.open_functions.push(function);
    vm.other_times.shifts += usize::from(is_shifted);
    // Reading the argument with another clock is exact unless a variable varies, and gets past its text anyway.
    let value = if is_shifted { retime::at_time(vm, time, read) } else { read(vm) }?;
    vm.other_times.shifts -= usize::from(is_shifted);
    vm.other_times.open_functions.pop();
    match site {
        Some(site) if is_shifted => match version(vm, &site.into(), time)? {
            Some(Version::Number(exact)) => Ok(exact),
            _ => Ok(value),
        },
        Some(site) => record(vm, &site, Version::Number(value)).map(|()| value),
        None => Ok(value),
    }
}

/// Returns what a site gives at a time, or `None` if the scene cannot be brought to it then.
fn version(vm: &mut Vm, site: &Arc<Site>, time: [f64; 2]) -> Result<Option<Version>> {
    let (key, span) = ((site.digest(), time.map(f64::to_bits)), Span(site.tokens[site.tokens.len() - 1]));
    let mut failure = None;
    // A failure may come of what was left out or replayed, so a second try runs everything.
    for is_whole in [false, true] {
        if !vm.other_times.known.frame.versions.contains_key(&key) {
            failure = run_pass(vm, site, time, is_whole, span)?;
        }
    }
    let Clock { initial_clock, final_clock, .. } = vm.frame.shots.present_clock();
    let ends = if initial_clock == final_clock { [0.0, 1.0] } else { [initial_clock, final_clock] };
    let within_film = time[0].max(ends[0].min(ends[1])).min(ends[0].max(ends[1]));
    match (vm.other_times.known.frame.versions.get(&key), failure) {
        (Some(version), _) => Ok(Some(version.clone())),
        (None, Some(_)) if within_film != time[0] => version(vm, site, [within_film, 0.0]),
        (None, Some(error)) => Err(error.with_note(
            format_args!("that is at clock {}, which this asks for", time[0] as f32),
            vm.job.sources.locate(span),
        )),
        (None, None) => Ok(None),
    }
}

/// Returns the camera that the scene ends with at a clock. If the scene fails then, that is the last camera before the error.
pub fn camera_at(vm: &mut Vm, clock: &Clock, span: Span) -> Result<Arc<Camera>> {
    let time = [clock.clock, clock.drift].map(f64::to_bits);
    if let Some(camera) = vm.other_times.known.frame.cameras.get(&time) {
        return Ok(camera.clone());
    }
    // No token leads to this site, so the pass keeps to the scene's own course and runs to its end.
    let target =
        Arc::new(Site { start: CAMERAS, tokens: Vec::new(), turns: Vec::new(), enclosing: Vec::new(), shot: None });
    let mut second = vm.other_times.camera_vm.take().unwrap_or_else(|| second_vm(vm));
    // What the pass draws with a camera that is not yet the last one must not be kept.
    let versions = take(&mut vm.other_times.known.frame.versions);
    vm.other_times.known.frame.is_finding_camera = true;
    for is_whole in [false, true] {
        let depth = count_pass(vm, span)?;
        let Known { graph, camera_slice, .. } = &mut vm.other_times.known;
        let needed = || graph.slice(&FxHashSet::from_iter([CAMERAS])).into();
        let slice = if is_whole { Arc::default() } else { camera_slice.get_or_insert_with(needed).clone() };
        let target = target.clone();
        let pass = Pass { target, time, slice, depth, goes_on: false, has_arrived: false, is_steered: false };
        if run_on(vm, &mut second, pass, clock)?.is_none() && vm.other_times.known.graph.is_current(&vm.job.sources) {
            break;
        }
    }
    let mut camera = second.frame.globals.view.camera.clone();
    if vm.job.setup.reframes {
        camera.reframe(vm.job.setup.image_size);
    }
    let known = &mut vm.other_times.known.frame;
    (known.versions, known.is_finding_camera, vm.other_times.camera_vm) = (versions, false, Some(second));
    Ok(known.cameras.entry(time).or_insert(camera.into()).clone())
}

/// Gets ready for one more pass, and returns how many passes it lies in.
fn count_pass(vm: &mut Vm, span: Span) -> Result<u64> {
    let depth = vm.other_times.pass.as_ref().map_or(1, |pass| pass.depth + 1);
    vm.other_times.known.frame.passes += 1;
    if depth > vm.job.setup.limits.recursion {
        return Err(vm.past_limit(span, "the depth of other times that depend on one another", "recursion"));
    } else if vm.other_times.known.frame.passes > MAX_PASSES {
        let error = vm.error(span, format_args!("this frame needs the scene at more than {MAX_PASSES} other times"));
        return Err(error.with_help("keys cost nothing at other times: write them in place of a declared name"));
    }
    monitor::poll(vm)?;
    graph(vm);
    Ok(depth)
}

/// Evaluates the scene at another time on the way to a site, and returns the scene's error if it has one then.
fn run_pass(
    vm: &mut Vm,
    site: &Arc<Site>,
    time: [f64; 2],
    is_whole: bool,
    span: Span,
) -> Result<Option<Box<Diagnostic>>> {
    let depth = count_pass(vm, span)?;
    let Known { graph, starts, slice, frame, .. } = &mut vm.other_times.known;
    let slice = match is_whole {
        true => Arc::default(),
        false => slice.get_or_insert_with(|| graph.slice(starts).into()).clone(),
    };
    let bits = time.map(f64::to_bits);
    let goes_on = !frame.times.insert(bits) && !is_whole;
    let pass = Pass { target: site.clone(), time: bits, slice, depth, goes_on, has_arrived: false, is_steered: false };
    let clock = vm.frame.shots.clock.at_time(retime::variables_at(vm, time), vm.frame.shots.open.is_some());

    let mut second = vm.other_times.second_vm.take().unwrap_or_else(|| second_vm(vm));
    let failure = run_on(vm, &mut second, pass, &clock);
    vm.other_times.second_vm = Some(second);
    let known = &mut vm.other_times.known;
    // A file that is new to the graph may need what the pass left out.
    if !is_whole && !known.graph.is_current(&vm.job.sources) {
        known.frame.versions.retain(|(_, time), _| *time != bits);
    }
    failure
}

/// Runs a pass on a second interpreter, and gives the scene's error if it has one.
fn run_on(vm: &mut Vm, second: &mut Vm, pass: Pass, clock: &Clock) -> Result<Option<Box<Diagnostic>>> {
    if !second.other_times.pass.as_ref().is_some_and(|last| Arc::ptr_eq(&last.slice, &pass.slice)) {
        second.job.reuse = Default::default();
    }
    second.other_times.pass = Some(pass);
    let files = &vm.job.assets.files;
    second.job.assets.files.outputs.start_beside(&files.outputs, files.found.iter().map(|(_, path)| path));
    swap(&mut vm.job.sources, &mut second.job.sources);
    second.start_evaluation(clock);
    let trade = |vm: &mut Vm, second: &mut Vm| {
        swap(&mut vm.job.formulas, &mut second.job.formulas);
        swap(&mut vm.other_times.known, &mut second.other_times.known);
    };
    trade(vm, second);
    let result = kinora_base::with_stack(|| scene::read_scene(second, &mut List::top_level()));
    trade(vm, second);
    swap(&mut vm.job.sources, &mut second.job.sources);
    vm.frame.variables.grow(vm.job.sources.symbol_count());

    let ((read, written), found) = (second.job.assets.finish_frame(), take(&mut second.job.assets.files.found));
    vm.job.assets.files.reliance = vm.job.assets.files.reliance.max(second.job.assets.files.reliance);
    let is_steered = second.other_times.pass.as_ref().is_some_and(|pass| pass.is_steered);
    let known = &mut vm.other_times.known;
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

fn second_vm(vm: &Vm) -> Box<Vm> {
    let outer = vm.job.setup.sink.clone();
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
        unsaved: vm.job.assets.files.unsaved.clone(),
        ..vm.job.setup.clone()
    };
    Vm::new(Job::new(&vm.job.scene, setup))
}
