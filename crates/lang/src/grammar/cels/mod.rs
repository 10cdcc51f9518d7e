//! `drawing`, `cel`, `extrude`, and the inbetweening of drawings.

mod extrude;
mod font;
mod formula;
pub mod fx;
pub mod layout;
mod pigment;
mod sketch;
mod source;
mod style;

pub use extrude::extrude;

use super::words;
use crate::diagnostic::Result;
use crate::source::{Span, Token};
use crate::state::scene::PendingCel;
use crate::values::{BlockValue, FigureValue, Value};
use crate::vm::Vm;
use crate::vm::directives::shots;
use crate::vm::expressions::keyed;
use crate::vm::other_times::{self, Site};
use kinora_base::Shared;
use kinora_cel::inbetween::{Equalise, Matching};
use kinora_cel::{Cel, DrawError, Figure, Moment, Movement, OtherClock, Recipe, Sketch, Style};
use kinora_motion::Track;
use source::Texts;

/// A drawing, or all of a frame's cels, may have this many points and steps, counting every copy of a declared one.
const MAX_COST: u64 = 20_000_000;
/// The end of a warning about a point that seems to be meant in the 3D scene.
const FLAT: &str = "a drawing lies flat on the picture, which is 1000 high with <500, 500> at its centre, \
                    and does not follow the camera; for words in the 3D scene, use `extrude` or a `text` object";

impl FigureValue {
    fn new(figure: Figure, points: usize) -> Self {
        Self { figure: figure.into(), cost: points as u64 + 1, depth: 1, is_outside_shot: false }
    }

    fn within(self, wrap: impl FnOnce(Shared<Figure>) -> Figure) -> Self {
        Self { figure: wrap(self.figure).into(), cost: self.cost + 1, depth: self.depth + 1, ..self }
    }

    fn of_all(members: &[Self], figure: Figure) -> Self {
        let cost = members.iter().map(|member| member.cost).sum::<u64>() + 1;
        let depth = members.iter().map(|member| member.depth).max().unwrap_or(0) + 1;
        Self { figure: figure.into(), cost, depth, is_outside_shot: false }
    }

    /// Makes a value of a drawing that has just been read.
    fn into_value(self, vm: &mut Vm) -> Value {
        Value::Block(BlockValue::Drawing(Self { is_outside_shot: vm.frame.is_outside_shot(), ..self }))
    }

    /// Lets a drawing that is carried into a shot or out of one stay on the clock of its own text, as an object does.
    fn used_here(self, vm: &mut Vm) -> Self {
        if self.is_outside_shot == vm.frame.is_outside_shot() || !self.figure.moves() {
            return self;
        }
        // No variable says how far into the film a shot starts.
        vm.frame.regions.mark_impure();
        let (film, here) = (vm.frame.shots.clock, vm.frame.shots.present_clock());
        let own = if self.is_outside_shot { film } else { film.in_shot() };
        let clock = OtherClock { frames: own.frames(), lead: (own.frame_number - here.frame_number) as f64 };
        self.within(|figure| Figure::OnClock(figure, clock))
    }

    fn checked(self, vm: &Vm, span: Span) -> Result<Self> {
        if self.depth > vm.job.limits().nesting {
            Err(vm.past_limit(span, "the depth of drawings inside one another", "nesting"))
        } else if self.cost > MAX_COST {
            Err(vm.error(span, format_args!("drawings may have {MAX_COST} points, but these have {}", self.cost)))
        } else {
            Ok(self)
        }
    }
}

/// Reads a drawing's name, or a `drawing` or `inbetween` block.
fn figure_value(vm: &mut Vm) -> Result<FigureValue> {
    if vm.peek_value()?.is_none() && !words::at_value(vm)? {
        return Err(vm.expected("a drawing"));
    }
    match (vm.next_span()?, vm.any_value()?) {
        (_, Value::Block(BlockValue::Drawing(value))) => Ok(value.used_here(vm)),
        (span, other) => Err(vm.error(span, format_args!("expected a drawing, found {}", other.kind()))),
    }
}

pub fn figure(vm: &mut Vm) -> Result<Shared<Figure>> {
    Ok(figure_value(vm)?.figure)
}

pub fn drawing(vm: &mut Vm, span: Span) -> Result<Value> {
    Ok(body(vm, span, None)?.into_value(vm))
}

pub fn cel(vm: &mut Vm, span: Span) -> Result<()> {
    let mut is_under = false;
    let mut value = body(vm, span, Some(&mut is_under))?;
    value.cost += vm.frame.globals_mut().cels.last().map_or(0, |before| before.cost);
    let FigureValue { figure, cost, .. } = value.checked(vm, span)?;
    let shot = vm.frame.shots.open;
    vm.frame.globals_mut().cels.push(PendingCel { figure, cost, is_under, span, shot });
    Ok(())
}

enum Step {
    /// An effect, with its place in the evaluation if it draws its figure at other times.
    Effect(kinora_cel::effects::Effect, Option<Site>),
    Move(Movement, Track),
    Anchor(kinora_cel::Anchor),
}

/// Reads a drawing's items. Whatever their order, the paint goes on first, then the effects and moves, then the
/// opacity.
fn body(vm: &mut Vm, span: Span, mut is_under: Option<&mut bool>) -> Result<FigureValue> {
    let (mut members, mut sketches, mut steps) = (Vec::new(), Vec::new(), Vec::new());
    let (mut style, mut opacity, mut texts) = (None, None, Texts::default());
    loop {
        let word = vm.word()?;
        let is_named = matches!(vm.peek_value()?, Some(Value::Block(BlockValue::Drawing(_))));
        let member = match &*word {
            _ if is_named => Some(figure_value(vm)?),
            "drawing" | "inbetween" => Some(figure_value(vm)?),
            "image" => Some(source::image(vm.past())?),
            _ => None,
        };
        if let Some(member) = member {
            members.extend(sketched(&mut sketches).into_iter().chain([member]));
            continue;
        }
        match (&*word, &mut is_under) {
            ("text", _) => {
                members.extend(sketched(&mut sketches));
                texts.open(vm.past(), members.len())?;
            }
            ("math", _) if !vm.at_string()? => {
                members.extend(sketched(&mut sketches));
                texts.open_formula(vm.past(), members.len())?;
            }
            ("anchor", _) if !vm.at_string()? => steps.push(Step::Anchor(layout::anchor(vm.past())?)),
            ("outline", _) => sketches.push(vm.past().braced(sketch::outline)?),
            ("circle", _) => sketches.push(vm.past().braced(sketch::circle)?),
            ("fx", _) => {
                let site = Site::here(vm, span, vm.span());
                let effect = fx::effect(vm.past())?;
                let site = effect.shifts_time().then_some(site);
                steps.push(Step::Effect(effect, site));
            }
            ("translate", _) => steps.push(Step::Move(Movement::Translate, point(vm.past())?)),
            ("rotate", _) => steps.push(Step::Move(Movement::Rotate, angle(vm.past())?)),
            ("scale", _) => steps.push(Step::Move(Movement::Scale, place(vm.past())?)),
            ("opacity", _) => opacity = Some(style::opacity(vm.past())?),
            ("under" | "over", Some(is_under)) => **is_under = vm.past().switch()? == (&*word == "under"),
            ("pigment" | "texture" | "color" | "rgb" | "rgbt" | "srgb", _) => {
                let error =
                    vm.error(vm.span(), format_args!("a drawing is painted by `fill` or `stroke`, not `{word}`"));
                return Err(error.with_help("write `fill rgb <1, 0, 0>`, or `fill linear { <0, 0>, <0, 1> MAP }`"));
            }
            _ if style::item(vm, &word, &mut style)? || texts.item(vm, &word)? => {}
            _ if vm.at_string()? => members.extend(sketched(&mut sketches).into_iter().chain([source::file(vm)?])),
            _ if matches!(vm.peek()?, Token::CloseBrace | Token::EndOfFile) => break,
            _ => {
                return Err(
                    vm.expected("a drawing, `outline`, `text`, `image`, `fill`, `stroke`, `opacity`, `fx` or `}`")
                );
            }
        }
    }
    members.extend(sketched(&mut sketches));
    let spares_coloured_glyphs = texts.have_colours();
    texts.insert_into(vm, &mut members)?;
    let mut value = match &members[..] {
        [only] => only.clone(),
        all => FigureValue::of_all(all, Figure::Group(all.iter().map(|member| member.figure.clone()).collect())),
    };
    if let Some(style) = style {
        value = value.within(|figure| Figure::Painted(figure, Box::new(Style { spares_coloured_glyphs, ..style })));
    }
    for step in steps {
        value = match step {
            Step::Effect(effect, site) => {
                if let Some(site) = site {
                    value.figure = other_times::figure_under_effect(vm, site, value.figure)?;
                }
                value.within(|figure| Figure::Effect(figure, effect))
            }
            Step::Move(movement, amount) => value.within(|figure| Figure::Moved(figure, movement, amount)),
            Step::Anchor(anchor) => value.within(|figure| Figure::Anchored(figure, anchor.into())),
        }
        .checked(vm, span)?;
    }
    if let Some(opacity) = opacity {
        value = value.within(|figure| Figure::Faded(figure, opacity));
    }
    value.checked(vm, span)
}

/// Makes one part of the outlines that have followed one another.
fn sketched(sketches: &mut Vec<Sketch>) -> Option<FigureValue> {
    let (points, sketches) = (sketches.iter().map(Sketch::most_points).sum(), std::mem::take(sketches));
    if points as u64 > MAX_COST || sketches.iter().any(Sketch::moves) {
        return Some(FigureValue::new(Figure::Sketch(sketches), points));
    }
    (!sketches.is_empty()).then(|| FigureValue::new(Figure::Still(Sketch::draw_all(&sketches, 0.0)), points))
}

/// Reads the rest of `inbetween { A, B, T }`.
pub fn inbetween(vm: &mut Vm, first: &FigureValue) -> Result<Value> {
    let (span, ends) = (vm.next_span()?, [first.clone().used_here(vm), figure_value(vm)?]);
    let (progress, mut matching) = (number(vm.then()?)?, Matching::default());
    loop {
        match &*vm.word()? {
            "match" => {
                let ways = [("pad", Equalise::Pad), ("split", Equalise::Split), ("even", Equalise::Even)];
                matching.equalise = one_of(vm.past(), &ways)?;
            }
            "pin" => matching.pins.push([vm.past().uv()?, vm.then()?.uv()?]),
            "arc" => matching.arc = vm.past().switch()?,
            "as_drawn" => matching.search = !vm.past().switch()?,
            _ => break,
        }
    }
    let figure = Figure::Inbetween(ends.each_ref().map(|end| end.figure.clone()), progress, matching);
    Ok(FigureValue::of_all(&ends, figure).checked(vm, span)?.into_value(vm))
}

/// Draws the scene's cels for this frame.
pub fn finish(vm: &mut Vm, pending_cels: &[PendingCel]) -> Result<Vec<Cel>> {
    let mut cels = Vec::new();
    for run in pending_cels.chunk_by(|one, next| one.shot.is_some() == next.shot.is_some()) {
        cels.extend(shots::on_clock_of(vm, run[0].shot, |vm| draw_cels(vm, run))?);
    }
    Ok(cels)
}

/// Draws cels at the present clock.
fn draw_cels(vm: &mut Vm, pending_cels: &[PendingCel]) -> Result<Vec<Cel>> {
    let moment = moment(vm, pending_cels.iter().any(|pending| pending.figure.moves()));
    let mut cels = vec![Cel::default(); pending_cels.len()];
    let mut waiting = Vec::from_iter(0..pending_cels.len());
    while !waiting.is_empty() {
        let figures: Vec<_> = waiting.iter().map(|&index| &*pending_cels[index].figure).collect();
        for (index, drawing) in std::mem::take(&mut waiting).into_iter().zip(Figure::draw_all(&figures, &moment)) {
            let PendingCel { figure, is_under, span, .. } = pending_cels[index].clone();
            match drawn(vm, span, drawing)? {
                Some(drawing) => {
                    let recipe = Recipe { figure, moment, origin: vm.origin(span).0 };
                    cels[index] = Cel { drawing, is_under, recipe: Some(recipe) };
                }
                None => waiting.push(index),
            }
        }
    }
    Ok(cels)
}

/// Draws a figure. Returns `None` if it first needed the scene at other times, and so has to be drawn again.
fn drawn<T>(vm: &mut Vm, span: Span, result: std::result::Result<T, DrawError>) -> Result<Option<T>> {
    match result {
        Ok(drawing) => Ok(Some(drawing)),
        Err(DrawError::Unevaluated(requests)) => {
            requests.iter().try_for_each(|request| other_times::answer(vm, request)).map(|()| None)
        }
        Err(problem) => Err(vm.error(span, problem)),
    }
}

/// Returns the time to draw at. The clock is read only if the figure `moves`.
fn moment(vm: &mut Vm, moves: bool) -> Moment {
    let time = if moves { [vm.frame.clock(), vm.frame.drift()] } else { [0.0; 2] };
    Moment::new(time, vm.frame.frames(), vm.frame.frame_rate(), vm.frame.image_size[1])
}

fn keyed(vm: &mut Vm, what: &str, sizes: &[usize]) -> Result<(Track, usize)> {
    let (span, (track, size)) = (vm.next_span()?, keyed::keyed_with_size(vm)?);
    if !sizes.contains(&size) {
        return Err(vm.error(span, format_args!("expected {what}")));
    }
    if !track.at(0.0).iter().all(|part| part.is_finite()) {
        return Err(vm.error(span, "this is infinite or undefined"));
    }
    Ok((track, size))
}

fn number(vm: &mut Vm) -> Result<Track> {
    Ok(keyed(vm, "a float", &[1])?.0)
}

/// Reads a place on the plane. A z suggests that it was meant in the 3D scene.
fn point(vm: &mut Vm) -> Result<Track> {
    let (span, (track, size)) = (vm.next_span()?, keyed(vm, "a place such as <500, 500>", &[1, 2, 3])?);
    warn_of_depth(vm, span, &track, size);
    Ok(track)
}

/// Warns if a vector of `size` components, where a place on the plane is wanted, has a z of its own.
pub fn warn_of_depth(vm: &mut Vm, span: Span, track: &Track, size: usize) {
    if size == 3 && track.keys().any(|[_, _, z, ..]| z != 0.0) {
        vm.warn(span, format_args!("the z of this point is dropped: {FLAT}"));
    }
}

/// Reads a place on the plane, and ignores any z.
fn place(vm: &mut Vm) -> Result<Track> {
    Ok(keyed(vm, "a place such as <500, 500>", &[1, 2, 3])?.0)
}

fn angle(vm: &mut Vm) -> Result<Track> {
    let (span, track) = (vm.next_span()?, keyed(vm, "an angle", &[1, 3])?.0);
    // A float counts in every component, so it passes as well as a multiple of z does.
    let is_about_z =
        |[x, y, z, ..]: [f64; 5]| [0.0, z].iter().any(|other| (x - other).abs().max((y - other).abs()) < 1e-9);
    if track.keys().all(is_about_z) {
        return Ok(track);
    }
    Err(vm.error(span, "a drawing rotates about z only").with_help("`fx flip` and `fx tumble` turn it in depth"))
}

fn one_of<T: Copy>(vm: &mut Vm, choices: &[(&str, T)]) -> Result<T> {
    let word = vm.word()?;
    let Some(&(_, chosen)) = choices.iter().find(|(name, _)| *name == &*word) else {
        return Err(vm.expected(&choices.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(" or ")));
    };
    vm.skip();
    Ok(chosen)
}
