//! `drawing`, `cel`, `extrude`, and the inbetweening of drawings.

mod extrude;
pub mod fx;
mod pigment;
mod sketch;
mod source;
mod style;

pub use extrude::extrude;

use super::words;
use crate::diagnostic::Result;
use crate::source::token::{Span, Token};
use crate::state::scene::Sheet;
use crate::values::Value;
use crate::values::block::{Art, BlockValue};
use crate::vm::Parser;
use crate::vm::expressions::keyed;
use crate::vm::other_times::{self, Site};
use kinora_base::{Gamma, Shared};
use kinora_cel::inbetween::{Equalise, Matching};
use kinora_cel::{Cel, DrawError, Figure, Moment, Movement, Recipe, Sketch, Style};
use kinora_motion::Track;
use source::Texts;

/// A drawing, or all of a frame's cels, may have this many points and steps, counting every copy of a declared one.
const MOST_WEIGHT: u64 = 20_000_000;
/// Ends a warning about a point that seems to be meant in the 3D scene.
const FLAT: &str = "a drawing lies flat on the picture, which is 1000 high with <500, 500> at its centre, \
                    and does not follow the camera; for words in the 3D scene, use `extrude` or a `text` object";

impl Art {
    fn new(figure: Figure, points: usize) -> Self {
        Self { figure: figure.into(), weight: points as u64 + 1, depth: 1 }
    }

    fn within(self, wrap: impl FnOnce(Shared<Figure>) -> Figure) -> Self {
        Self { figure: wrap(self.figure).into(), weight: self.weight + 1, depth: self.depth + 1 }
    }

    fn of_all(members: &[Self], figure: Figure) -> Self {
        let weight = members.iter().map(|member| member.weight).sum::<u64>() + 1;
        Self { figure: figure.into(), weight, depth: members.iter().map(|member| member.depth).max().unwrap_or(0) + 1 }
    }

    fn checked(self, p: &Parser, span: Span) -> Result<Self> {
        if self.depth > p.job.limits().nesting {
            Err(p.past_limit(span, "the depth of drawings inside one another", "nesting"))
        } else if self.weight > MOST_WEIGHT {
            Err(p.error(span, format_args!("drawings may have {MOST_WEIGHT} points, but these have {}", self.weight)))
        } else {
            Ok(self)
        }
    }
}

/// A drawing's name, or a `drawing` or `inbetween` block.
fn art(p: &mut Parser) -> Result<Art> {
    if p.peek_value()?.is_none() && !words::at_value(p)? {
        return Err(p.expected("a drawing"));
    }
    match (p.next_span()?, p.any_value()?) {
        (_, Value::Block(BlockValue::Drawing(art))) => Ok(art),
        (span, other) => Err(p.error(span, format_args!("expected a drawing, found {}", other.kind()))),
    }
}

pub fn figure(p: &mut Parser) -> Result<Shared<Figure>> {
    Ok(art(p)?.figure)
}

pub fn drawing(p: &mut Parser, span: Span) -> Result<Value> {
    Ok(Value::Block(BlockValue::Drawing(body(p, span, None)?)))
}

pub fn cel(p: &mut Parser, span: Span) -> Result<()> {
    let mut is_under = false;
    let mut art = body(p, span, Some(&mut is_under))?;
    art.weight += p.frame.globals_mut().cels.last().map_or(0, |before| before.weight);
    let Art { figure, weight, .. } = art.checked(p, span)?;
    p.frame.globals_mut().cels.push(Sheet { figure, weight, is_under, span });
    Ok(())
}

enum Step {
    /// An effect on time has its site.
    Effect(kinora_cel::effects::Effect, Option<Site>),
    Move(Movement, Track),
}

/// Whatever their order in the text, the paint goes on first, then come the effects and moves, and last the opacity.
fn body(p: &mut Parser, span: Span, mut is_under: Option<&mut bool>) -> Result<Art> {
    let (mut members, mut sketches, mut steps) = (Vec::new(), Vec::new(), Vec::new());
    let (mut style, mut opacity, mut texts) = (None, None, Texts::default());
    loop {
        let word = p.word()?;
        let is_named = matches!(p.peek_value()?, Some(Value::Block(BlockValue::Drawing(_))));
        let member = match &*word {
            _ if is_named => Some(art(p)?),
            "drawing" | "inbetween" => Some(art(p)?),
            "image" => Some(source::image(p.past())?),
            _ => None,
        };
        if let Some(member) = member {
            members.extend(sketched(&mut sketches).into_iter().chain([member]));
            continue;
        }
        match (&*word, &mut is_under) {
            ("text", _) => {
                members.extend(sketched(&mut sketches));
                texts.open(p.past(), members.len())?;
            }
            ("outline", _) => sketches.push(p.past().braced(sketch::outline)?),
            ("circle", _) => sketches.push(p.past().braced(sketch::circle)?),
            ("fx", _) => {
                let site = Site::here(p, span, p.span());
                let effect = fx::effect(p.past())?;
                let site = effect.shifts_time().then_some(site);
                steps.push(Step::Effect(effect, site));
            }
            ("translate", _) => steps.push(Step::Move(Movement::Translate, point(p.past())?)),
            ("rotate", _) => steps.push(Step::Move(Movement::Rotate, angle(p.past())?)),
            ("scale", _) => steps.push(Step::Move(Movement::Scale, place(p.past())?)),
            ("opacity", _) => opacity = Some(number(p.past())?),
            ("under" | "over", Some(is_under)) => **is_under = p.past().switch()? == (&*word == "under"),
            ("pigment" | "texture" | "color" | "rgb" | "rgbt" | "srgb", _) => {
                let error = p.error(p.span(), format_args!("a drawing is painted by `fill` or `stroke`, not `{word}`"));
                return Err(error.with_help("write `fill rgb <1, 0, 0>`, or `fill linear { <0, 0>, <0, 1> MAP }`"));
            }
            _ if style::item(p, &word, &mut style)? || texts.item(p, &word)? => {}
            _ if p.at_string()? => members.extend(sketched(&mut sketches).into_iter().chain([source::file(p)?])),
            _ if matches!(p.peek()?, Token::CloseBrace | Token::EndOfFile) => break,
            _ => {
                return Err(
                    p.expected("a drawing, `outline`, `text`, `image`, `fill`, `stroke`, `opacity`, `fx` or `}`")
                );
            }
        }
    }
    members.extend(sketched(&mut sketches));
    texts.insert_into(p, &mut members)?;
    let mut art = match &members[..] {
        [only] => only.clone(),
        all => Art::of_all(all, Figure::Group(all.iter().map(|member| member.figure.clone()).collect())),
    };
    if let Some(style) = style {
        art = art.within(|figure| Figure::Painted(figure, Box::<Style>::new(style)));
    }
    for step in steps {
        art = match step {
            Step::Effect(effect, site) => {
                if let Some(site) = site {
                    art.figure = other_times::figure_under_effect(p, site, art.figure)?;
                }
                art.within(|figure| Figure::Effect(figure, effect))
            }
            Step::Move(movement, amount) => art.within(|figure| Figure::Moved(figure, movement, amount)),
        }
        .checked(p, span)?;
    }
    if let Some(opacity) = opacity {
        art = art.within(|figure| Figure::Faded(figure, opacity));
    }
    art.checked(p, span)
}

/// Outlines that follow one another are one part.
fn sketched(sketches: &mut Vec<Sketch>) -> Option<Art> {
    let (points, sketches) = (sketches.iter().map(Sketch::most_points).sum(), std::mem::take(sketches));
    if points as u64 > MOST_WEIGHT || sketches.iter().any(Sketch::moves) {
        return Some(Art::new(Figure::Sketch(sketches), points));
    }
    (!sketches.is_empty()).then(|| Art::new(Figure::Still(Sketch::draw_all(&sketches, 0.0)), points))
}

/// The rest of `inbetween { A, B, T }`.
pub fn inbetween(p: &mut Parser, first: &Art) -> Result<Value> {
    let (span, ends) = (p.next_span()?, [first.clone(), art(p)?]);
    let (progress, mut matching) = (number(p.then()?)?, Matching::default());
    loop {
        match &*p.word()? {
            "match" => {
                let ways = [("pad", Equalise::Pad), ("split", Equalise::Split), ("even", Equalise::Even)];
                matching.equalise = one_of(p.past(), &ways)?;
            }
            "pin" => matching.pins.push([p.past().uv()?, p.then()?.uv()?]),
            "arc" => matching.arc = p.past().switch()?,
            "as_drawn" => matching.search = !p.past().switch()?,
            _ => break,
        }
    }
    let figure = Figure::Inbetween(ends.each_ref().map(|end| end.figure.clone()), progress, matching);
    Ok(Value::Block(BlockValue::Drawing(Art::of_all(&ends, figure).checked(p, span)?)))
}

/// Draws the scene's cels for this frame.
pub fn finish(p: &mut Parser, sheets: &[Sheet]) -> Result<Vec<Cel>> {
    if sheets.is_empty() {
        return Ok(Vec::new());
    }
    let moment = moment(p, sheets.iter().any(|sheet| sheet.figure.moves()));
    let mut cels = vec![Cel::default(); sheets.len()];
    let mut waiting = Vec::from_iter(0..sheets.len());
    while !waiting.is_empty() {
        let figures: Vec<_> = waiting.iter().map(|&index| &*sheets[index].figure).collect();
        for (index, drawing) in std::mem::take(&mut waiting).into_iter().zip(Figure::draw_all(&figures, &moment)) {
            let Sheet { figure, is_under, span, .. } = sheets[index].clone();
            match drawn(p, span, drawing)? {
                Some(drawing) => {
                    let recipe = Recipe { figure, moment, origin: p.origin(span).0 };
                    cels[index] = Cel { drawing, is_under, recipe: Some(recipe) };
                }
                None => waiting.push(index),
            }
        }
    }
    Ok(cels)
}

/// `None` if the figure needed the scene at other times. Those have been evaluated, and it has to be drawn again.
fn drawn<T>(p: &mut Parser, span: Span, result: std::result::Result<T, DrawError>) -> Result<Option<T>> {
    match result {
        Ok(drawing) => Ok(Some(drawing)),
        Err(DrawError::Unevaluated(requests)) => {
            requests.iter().try_for_each(|request| other_times::answer(p, request)).map(|()| None)
        }
        Err(problem) => Err(p.error(span, problem)),
    }
}

/// The clock is read only if it matters.
fn moment(p: &mut Parser, moves: bool) -> Moment {
    let time = if moves { [p.frame.clock(), p.frame.drift()] } else { [0.0; 2] };
    Moment::new(time, p.frame.frames(), p.frame.frame_rate(), p.frame.image_size[1])
}

/// The space that the sRGB colours of files are converted to. With no gamma, they go to the picture as they are.
fn working_space(p: &Parser) -> Gamma {
    p.frame.gamma().unwrap_or(if p.frame.version_is_stated() && p.frame.version() >= 370 {
        Gamma::Linear
    } else {
        Gamma::Srgb
    })
}

fn keyed(p: &mut Parser, what: &str, sizes: &[usize]) -> Result<(Track, usize)> {
    let (span, (track, size)) = (p.next_span()?, keyed::keyed_with_size(p)?);
    if !sizes.contains(&size) {
        return Err(p.error(span, format_args!("expected {what}")));
    }
    if !track.at(0.0).iter().all(|part| part.is_finite()) {
        return Err(p.error(span, "this is infinite or undefined"));
    }
    Ok((track, size))
}

fn number(p: &mut Parser) -> Result<Track> {
    Ok(keyed(p, "a float", &[1])?.0)
}

/// A place on the plane. A z suggests that it was meant in the 3D scene.
fn point(p: &mut Parser) -> Result<Track> {
    let (span, (track, size)) = (p.next_span()?, keyed(p, "a place such as <500, 500>", &[1, 2, 3])?);
    warn_of_depth(p, span, &track, size);
    Ok(track)
}

/// Warns if a vector of `size` components, where a place on the plane is wanted, has a z of its own.
pub fn warn_of_depth(p: &mut Parser, span: Span, track: &Track, size: usize) {
    if size == 3 && track.keys().any(|[_, _, z, ..]| z != 0.0) {
        p.warn(span, format_args!("the z of this point is dropped: {FLAT}"));
    }
}

/// Any z is ignored.
fn place(p: &mut Parser) -> Result<Track> {
    Ok(keyed(p, "a place such as <500, 500>", &[1, 2, 3])?.0)
}

fn angle(p: &mut Parser) -> Result<Track> {
    let (span, track) = (p.next_span()?, keyed(p, "an angle", &[1, 3])?.0);
    match [0.0, 0.5, 1.0]
        .map(|clock| track.at(clock))
        .iter()
        .any(|&[x, y, z, ..]| [x, y] != [0.0; 2] && [x, y] != [z; 2])
    {
        true => {
            Err(p.error(span, "a drawing rotates about z only").with_help("`fx flip` and `fx tumble` turn it in depth"))
        }
        false => Ok(track),
    }
}

fn one_of<T: Copy>(p: &mut Parser, choices: &[(&str, T)]) -> Result<T> {
    let word = p.word()?;
    let Some(&(_, chosen)) = choices.iter().find(|(name, _)| *name == &*word) else {
        return Err(p.expected(&choices.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>().join(" or ")));
    };
    p.skip();
    Ok(chosen)
}
