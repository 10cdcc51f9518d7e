//! Drawing each piece of a figure at a time of its own.

use super::context::{EffectContext, bulk};
use super::cut::{pieces, runs};
use super::{Effect, Result};
use crate::error::collect_all;
use crate::{Drawing, Figure, Layer, Moment, Movement};
use kinora_base::{Content, Digest, Shared, random};
use kinora_motion::Track;
use std::collections::btree_map::{BTreeMap, Entry};

pub(super) fn stagger(fx: &EffectContext, figure: &Figure) -> Result<Drawing> {
    let moment = fx.repeated(2)?;
    let mut drawing = figure.draw(&moment)?;
    let count = pieces(fx, &drawing)?.len();
    let ancestors =
        Ancestors { moment, is_lone: drawing.parts.len() == 1, zooms: false, measures: false, measures_group: false };
    let version =
        |then: &Moment| if let Figure::Varying(varying) = figure { varying.at(then).map(Some) } else { Ok(None) };
    let present = version(&moment)?;
    let singles = apart(fx, present.as_deref().unwrap_or(figure), ancestors)?.filter(|singles| singles.len() == count);
    fx.afford(bulk(&drawing) * if singles.is_some() { 1.0 } else { count as f64 })?;
    let moment = fx.repeated(count)?;
    let mut shuffled: Vec<usize> = (0..count).collect();
    shuffled.sort_by_key(|&index| random::mix(fx.seed(), index as u32));
    let (mut bases, mut total) = (BTreeMap::new(), 0.0);
    let drawn = collect_all(shuffled.into_iter().enumerate().map(|(index, chance)| {
        let from_edge = index.min(count - 1 - index);
        let rank = match fx.choice("order") {
            "backward" => count - 1 - index,
            "outward" => (count - 1) / 2 - from_edge,
            "inward" => from_edge,
            "random" => chance,
            _ => index,
        };
        let then = moment.delayed(fx.number("delay") * rank as f64);
        let piece = match (&singles, version(&then)?.zip(present.as_ref())) {
            (Some(singles), None) => Some(singles[index].draw(&then)?),
            (Some(_), Some((version, present))) => {
                let single = single_of_version(fx, [&version, present], index, ancestors, &mut bases)?;
                single.map(|single| single.draw(&then)).transpose()?
            }
            (None, _) => None,
        };
        piece.map_or_else(
            || {
                let whole = figure.draw(&then)?;
                total += bulk(&whole);
                fx.afford(total)?;
                Ok(pieces(fx, &whole)?.into_iter().nth(index).unwrap_or_default())
            },
            Ok,
        )
    }))?;
    drawing.parts = drawn.into_iter().flat_map(|piece| piece.parts).collect();
    Ok(drawing)
}

/// The pieces of a figure, and whether all or none of them are filled, so that a fill can be given to each alone.
type Base = Option<(Vec<Piece>, bool)>;

/// One piece of a figure's version at another time, if that differs from the present one only in what is done to a common
/// base. Each base is taken apart once.
fn single_of_version(
    fx: &EffectContext,
    [version, present]: [&Shared<Figure>; 2],
    index: usize,
    ancestors: Ancestors,
    bases: &mut BTreeMap<Digest, Base>,
) -> Result<Option<Piece>> {
    let (mut base, mut other, mut wrappers) = (version, present, Vec::new());
    let mut ancestors = Ancestors { measures: true, ..ancestors };
    while base.digest() != other.digest() {
        let Some((inner, other_inner)) = piecewise_inner(base, ancestors).zip(piecewise_inner(other, ancestors)) else {
            return Ok(None);
        };
        ancestors.zooms |= matches!(**base, Figure::Moved(_, Movement::Scale, _));
        wrappers.push(base);
        (base, other) = (inner, other_inner);
    }
    let known = match bases.entry((base, ancestors.zooms).digest()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => {
            let parts = base.draw(&ancestors.moment)?.parts;
            let is_even = parts.is_sorted_by(|a, b| a.fill.is_some() == b.fill.is_some());
            new.insert(apart(fx, base, ancestors)?.map(|singles| (singles, is_even)))
        }
    };
    let Some((singles, is_even)) = known else { return Ok(None) };
    let is_painted =
        wrappers.iter().any(|wrapper| matches!(&***wrapper, Figure::Painted(_, style) if style.fill.is_some()));
    let Some(single) = singles.get(index).filter(|_| *is_even || !is_painted) else { return Ok(None) };
    let figure = wrappers.into_iter().rfold(single.figure.clone(), |piece, wrapper| {
        let mut wrapper = (**wrapper).clone();
        if let Figure::Painted(inner, _)
        | Figure::Faded(inner, _)
        | Figure::Moved(inner, ..)
        | Figure::Effect(inner, _) = &mut wrapper
        {
            *inner = piece.into();
        }
        wrapper
    });
    Ok(Some(Piece { figure, source: single.source, layers: single.layers.clone() }))
}

/// What a figure paints, fades, moves or changes, if it treats each piece of that singly.
fn piecewise_inner(figure: &Figure, ancestors: Ancestors) -> Option<&Shared<Figure>> {
    match figure {
        Figure::Painted(inner, style) if style.hatch.is_none() => Some(inner),
        Figure::Faded(inner, _) | Figure::Moved(inner, ..) => Some(inner),
        Figure::Effect(inner, effect) if treats_pieces_singly(effect, ancestors) => Some(inner),
        _ => None,
    }
}

/// A piece of a still drawing, with all that is done to that drawing.
struct Piece {
    figure: Figure,
    /// Tells apart the still drawings.
    source: u32,
    /// The digests of the layers that the piece has in its still drawing.
    layers: Vec<Digest>,
}

impl Piece {
    fn draw(&self, moment: &Moment) -> Result<Drawing> {
        let mut drawing = self.figure.draw(moment)?;
        // Pieces of one drawing that are faded alike still hide one another.
        let layers = drawing.parts.iter_mut().flat_map(|part| &mut part.layers);
        for layer in layers.filter(|layer| layer.is_plain() && !self.layers.contains(&layer.digest())) {
            *layer = Shared::new(Layer { group: self.source, ..(**layer).clone() });
        }
        Ok(drawing)
    }
}

/// What lies between a figure and the stagger.
#[derive(Clone, Copy)]
struct Ancestors {
    moment: Moment,
    /// All is one part, which falls into its shapes.
    is_lone: bool,
    /// A keyed scale, so that how finely the figure is drawn depends on the time.
    zooms: bool,
    /// Something measures by the box at rest.
    measures: bool,
    /// Something measures by the box of a group that the figure is in.
    measures_group: bool,
}

/// The figure's pieces, if each can be drawn without the others.
fn apart(fx: &EffectContext, figure: &Figure, ancestors: Ancestors) -> Result<Option<Vec<Piece>>> {
    let through = |inner: &Figure, ancestors, wrap: &dyn Fn(Shared<Figure>) -> Figure| {
        let wrapped = |single: Piece| Piece { figure: wrap(single.figure.into()), ..single };
        let singles = kinora_base::with_stack(|| apart(fx, inner, ancestors))?;
        Result::Ok(singles.map(|singles| singles.into_iter().map(wrapped).collect::<Vec<_>>()))
    };
    let of_one_source = |singles: &Vec<Piece>| singles.is_sorted_by(|a, b| a.source == b.source);
    Ok(match figure {
        _ if matches!(figure, Figure::Still(_) | Figure::Text(_)) || !ancestors.zooms && !figure.moves() => {
            let drawing = figure.draw(&ancestors.moment)?;
            let single = |piece: Drawing| {
                let layers = piece.parts.iter().flat_map(|part| &part.layers).map(Content::digest).collect();
                Piece { figure: Figure::Still(piece), source: 0, layers }
            };
            Some(
                if ancestors.is_lone { pieces(fx, &drawing)? } else { runs(&drawing) }
                    .into_iter()
                    .map(single)
                    .collect(),
            )
        }
        Figure::Group(members) => members_apart(fx, figure, members, ancestors)?,
        Figure::Painted(inner, style) if style.hatch.is_none() => {
            // Whether a fill reaches mere lines depends on the other parts.
            let parts = if style.fill.is_some() { inner.draw(&ancestors.moment)?.parts } else { Vec::new() };
            let is_even = parts.is_sorted_by(|a, b| a.fill.is_some() == b.fill.is_some());
            let ancestors = Ancestors { measures: ancestors.measures || style.has_gradient(), ..ancestors };
            through(inner, ancestors, &|inner| Figure::Painted(inner, style.clone()))?.filter(|_| is_even)
        }
        Figure::Faded(inner, opacity) => {
            through(inner, ancestors, &|inner| Figure::Faded(inner, opacity.clone()))?.filter(of_one_source)
        }
        Figure::Moved(inner, movement, amount) if amount.is_constant() || !ancestors.measures_group => {
            let moment = ancestors.moment.before(&movement.affine(amount, &ancestors.moment));
            let zooms = ancestors.zooms || *movement == Movement::Scale && !amount.is_constant();
            through(inner, Ancestors { moment, zooms, ..ancestors }, &|inner| {
                Figure::Moved(inner, *movement, amount.clone())
            })?
        }
        Figure::Effect(inner, effect) if treats_pieces_singly(effect, ancestors) => {
            let singles = through(inner, Ancestors { measures: true, ..ancestors }, &|inner| {
                Figure::Effect(inner, effect.clone())
            })?;
            singles.filter(|singles| effect.kind.name != "fade" || of_one_source(singles))
        }
        _ => None,
    })
}

fn members_apart(
    fx: &EffectContext,
    group: &Figure,
    members: &[Shared<Figure>],
    ancestors: Ancestors,
) -> Result<Option<Vec<Piece>>> {
    // An empty drawing gives each piece the box of the whole group.
    let rest = ancestors.measures.then(|| group.draw(&ancestors.moment)).transpose()?.map(|whole| whole.rest);
    let frame = rest.map(|rest| Shared::new(Figure::Still(Drawing { parts: Vec::new(), rest })));
    let (ancestors, mut all) = (Ancestors { measures_group: ancestors.measures, ..ancestors }, Vec::new());
    for member in members {
        let Some(singles) = kinora_base::with_stack(|| apart(fx, member, ancestors))? else { return Ok(None) };
        let first = all.len() as u32;
        all.extend(singles.into_iter().map(|Piece { figure, source, layers }| {
            let figure = Figure::Group(frame.iter().cloned().chain([figure.into()]).collect());
            Piece { figure, source: first + source, layers }
        }));
    }
    Ok(Some(all))
}

/// Whether it does the same to a piece whatever others there are, and keeps them all in their order.
fn treats_pieces_singly(effect: &Effect, ancestors: Ancestors) -> bool {
    let fx = EffectContext::new(effect, &ancestors.moment);
    match effect.kind.name {
        "fade" | "round" | "facet" | "zigzag" | "bloat" | "fourier" => true,
        // These merge or drop the shapes of a part.
        "offset" | "brush" => !ancestors.is_lone,
        "trim" => !ancestors.is_lone && fx.is_on("each") && fx.track("each").is_some_and(Track::is_constant),
        "flip" => !fx.is_given("back") && !fx.is_given("color"),
        "tumble" => !fx.is_given("depths"),
        "random" => false,
        _ => effect.is_in(&["placement", "bends", "waves"]),
    }
}
