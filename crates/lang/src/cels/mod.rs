//! `drawing`, `cel`, `extrude`, and the inbetweening of drawings.

mod enamel;
mod extrude;
mod sketch;
mod source;
mod style;

pub use extrude::extrude;

use crate::blocks::BlockValue;
use crate::diagnostic::Result;
use crate::parser::Parser;
use crate::token::{Span, Token};
use crate::value::Value;
use crate::words;
use kinora_base::{Content, Gamma, Shared};
use kinora_cel::inbetween::{Equalise, Matching};
use kinora_cel::{Cel, Figure, Moment, Movement, Recipe, Sketch, Style};
use kinora_motion::Track;

/// A drawing, or all of a frame's cels, may have this many points and steps, counting every copy of a declared one.
const MOST_WEIGHT: u64 = 20_000_000;
/// How far, in pixels, effects may let straight edges stray from curves.
const TOLERANCE: f64 = 0.15;

/// A figure as a value of the language.
#[derive(Clone, Debug, Content)]
pub struct Art {
    figure: Shared<Figure>,
    /// A measure of the work of drawing it.
    weight: u64,
    depth: u64,
}

/// A cel that has been read, and is drawn when the scene ends.
#[derive(Clone, Debug, Content)]
pub struct Sheet {
    figure: Shared<Figure>,
    /// Of this cel and all before it.
    weight: u64,
    is_under: bool,
    span: Span,
}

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
        if self.depth > p.limits().nesting {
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
    art.weight += p.globals_mut().cels.last().map_or(0, |before| before.weight);
    let Art { figure, weight, .. } = art.checked(p, span)?;
    p.globals_mut().cels.push(Sheet { figure, weight, is_under, span });
    Ok(())
}

enum Step {
    Effect(kinora_cel::effects::Effect),
    Move(Movement, Track),
}

/// Whatever their order in the text, the paint goes on first, then come the effects and moves, and last the opacity.
fn body(p: &mut Parser, span: Span, mut is_under: Option<&mut bool>) -> Result<Art> {
    let (mut members, mut sketches, mut steps) = (Vec::new(), Vec::new(), Vec::new());
    let (mut style, mut opacity) = (None, None);
    loop {
        let word = p.word()?;
        let is_named = matches!(p.peek_value()?, Some(Value::Block(BlockValue::Drawing(_))));
        let member = match &*word {
            _ if is_named => Some(art(p)?),
            "drawing" | "inbetween" => Some(art(p)?),
            "text" => Some(source::text(p.past())?),
            "image" => Some(source::image(p.past())?),
            _ => None,
        };
        if let Some(member) = member {
            members.extend(sketched(&mut sketches).into_iter().chain([member]));
            continue;
        }
        match (&*word, &mut is_under) {
            ("outline", _) => sketches.push(p.past().braced(sketch::outline)?),
            ("circle", _) => sketches.push(p.past().braced(sketch::circle)?),
            ("fx", _) => steps.push(Step::Effect(crate::fx::effect(p.past())?)),
            ("translate", _) => steps.push(Step::Move(Movement::Translate, place(p.past())?)),
            ("rotate", _) => steps.push(Step::Move(Movement::Rotate, angle(p.past())?)),
            ("scale", _) => steps.push(Step::Move(Movement::Scale, place(p.past())?)),
            ("opacity", _) => opacity = Some(number(p.past())?),
            ("under" | "over", Some(is_under)) => **is_under = p.past().switch()? == (&*word == "under"),
            _ if style::item(p, &word, &mut style)? => {}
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
    let mut art = match &members[..] {
        [only] => only.clone(),
        all => Art::of_all(all, Figure::Group(all.iter().map(|member| member.figure.clone()).collect())),
    };
    if let Some(style) = style {
        art = art.within(|figure| Figure::Painted(figure, Box::<Style>::new(style)));
    }
    for step in steps {
        let wrap = |figure| match step {
            Step::Effect(effect) => Figure::Effect(figure, effect),
            Step::Move(movement, amount) => Figure::Moved(figure, movement, amount),
        };
        art = art.within(wrap).checked(p, span)?;
    }
    if let Some(opacity) = opacity {
        art = art.within(|figure| Figure::Faded(figure, opacity));
    }
    art.checked(p, span)
}

/// Outlines that follow one another are one part.
fn sketched(sketches: &mut Vec<Sketch>) -> Option<Art> {
    let (points, sketches) = (sketches.iter().map(|sketch| sketch.steps.len()).sum(), std::mem::take(sketches));
    if sketches.iter().any(Sketch::moves) {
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
    let figures: Vec<_> = sheets.iter().map(|sheet| &*sheet.figure).collect();
    let cel = |(drawing, sheet): (std::result::Result<_, String>, &Sheet)| {
        let drawing = drawing.map_err(|problem| p.error(sheet.span, problem))?;
        let recipe = Recipe { figure: sheet.figure.clone(), moment, origin: p.origin(sheet.span).0 };
        Ok(Cel { drawing, is_under: sheet.is_under, recipe: Some(recipe) })
    };
    Figure::draw_all(&figures, &moment).into_iter().zip(sheets).map(cel).collect()
}

/// The clock is read only if it matters.
fn moment(p: &mut Parser, moves: bool) -> Moment {
    let ([clock, drift], step) = (if moves { [p.clock(), p.drift()] } else { [0.0; 2] }, p.frame_times()[1].abs());
    // A still counts as part of a film of four seconds.
    let frame = if step > 0.0 { step } else { 0.01 };
    let tolerance = TOLERANCE * kinora_cel::FIELD / f64::from(p.image_size()[1].max(1));
    Moment { clock, drift, frame, second: frame * p.frame_rate(), tolerance, repeats: 1.0 }
}

/// The space that the sRGB colours of files are converted to. With no gamma, they go to the picture as they are.
fn working_space(p: &Parser) -> Gamma {
    p.gamma().unwrap_or(if p.version_is_stated() && p.version() >= 370 { Gamma::Linear } else { Gamma::Srgb })
}

fn keyed(p: &mut Parser, what: &str, sizes: &[usize]) -> Result<(Track, usize)> {
    let (span, (track, size)) = (p.next_span()?, p.keyed_with_size()?);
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
