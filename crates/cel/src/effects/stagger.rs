//! Drawing each piece of a figure at a time of its own.

use super::cue::{Cue, bulk};
use super::cut::{pieces, runs};
use super::{Effect, Result};
use crate::error::collect_all;
use crate::{Drawing, Figure, Moment, Movement, Veil};
use kinora_base::{Content, Digest, Shared, random};
use kinora_motion::Track;
use std::collections::btree_map::{BTreeMap, Entry};

pub(super) fn stagger(cue: &Cue, figure: &Figure) -> Result<Drawing> {
    let moment = cue.repeated(2)?;
    let mut drawing = figure.draw(&moment)?;
    let count = pieces(cue, &drawing)?.len();
    let above =
        Above { moment, is_lone: drawing.parts.len() == 1, zooms: false, measures: false, measures_group: false };
    let version =
        |then: &Moment| if let Figure::Varying(varying) = figure { varying.at(then).map(Some) } else { Ok(None) };
    let present = version(&moment)?;
    let singles = apart(cue, present.as_deref().unwrap_or(figure), above)?.filter(|singles| singles.len() == count);
    cue.afford(bulk(&drawing) * if singles.is_some() { 1.0 } else { count as f64 })?;
    let moment = cue.repeated(count)?;
    let mut shuffled: Vec<usize> = (0..count).collect();
    shuffled.sort_by_key(|&index| random::mix(cue.seed(), index as u32));
    let (mut bases, mut total) = (BTreeMap::new(), 0.0);
    let drawn = collect_all(shuffled.into_iter().enumerate().map(|(index, chance)| {
        let from_edge = index.min(count - 1 - index);
        let rank = match cue.choice("order") {
            "backward" => count - 1 - index,
            "outward" => (count - 1) / 2 - from_edge,
            "inward" => from_edge,
            "random" => chance,
            _ => index,
        };
        let then = moment.delayed(cue.number("delay") * rank as f64);
        let piece = match (&singles, version(&then)?.zip(present.as_ref())) {
            (Some(singles), None) => Some(singles[index].draw(&then)?),
            (Some(_), Some((version, present))) => {
                let single = single_of_version(cue, [&version, present], index, above, &mut bases)?;
                single.map(|single| single.draw(&then)).transpose()?
            }
            (None, _) => None,
        };
        piece.map_or_else(
            || {
                let whole = figure.draw(&then)?;
                total += bulk(&whole);
                cue.afford(total)?;
                Ok(pieces(cue, &whole)?.into_iter().nth(index).unwrap_or_default())
            },
            Ok,
        )
    }))?;
    drawing.parts = drawn.into_iter().flat_map(|piece| piece.parts).collect();
    Ok(drawing)
}

/// The pieces of a figure, and whether all or none of them are filled, so that a fill can be given to each alone.
type Base = Option<(Vec<Single>, bool)>;

/// One piece of a figure's version at another time, if that differs from the present one only in what is done to a common
/// base. Each base is taken apart once.
fn single_of_version(
    cue: &Cue,
    [version, present]: [&Shared<Figure>; 2],
    index: usize,
    above: Above,
    bases: &mut BTreeMap<Digest, Base>,
) -> Result<Option<Single>> {
    let (mut base, mut other, mut layers) = (version, present, Vec::new());
    let mut above = Above { measures: true, ..above };
    while base.digest() != other.digest() {
        let Some((inner, other_inner)) = piecewise_inner(base, above).zip(piecewise_inner(other, above)) else {
            return Ok(None);
        };
        above.zooms |= matches!(**base, Figure::Moved(_, Movement::Scale, _));
        layers.push(base);
        (base, other) = (inner, other_inner);
    }
    let known = match bases.entry((base, above.zooms).digest()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => {
            let parts = base.draw(&above.moment)?.parts;
            let is_even = parts.is_sorted_by(|a, b| a.fill.is_some() == b.fill.is_some());
            new.insert(apart(cue, base, above)?.map(|singles| (singles, is_even)))
        }
    };
    let Some((singles, is_even)) = known else { return Ok(None) };
    let is_painted = layers.iter().any(|layer| matches!(&***layer, Figure::Painted(_, style) if style.fill.is_some()));
    let Some(single) = singles.get(index).filter(|_| *is_even || !is_painted) else { return Ok(None) };
    let figure = layers.into_iter().rfold(single.figure.clone(), |piece, layer| {
        let mut layer = (**layer).clone();
        if let Figure::Painted(inner, _)
        | Figure::Faded(inner, _)
        | Figure::Moved(inner, ..)
        | Figure::Effect(inner, _) = &mut layer
        {
            *inner = piece.into();
        }
        layer
    });
    Ok(Some(Single { figure, source: single.source, veils: single.veils.clone() }))
}

/// What a figure paints, fades, moves or changes, if it treats each piece of that singly.
fn piecewise_inner(figure: &Figure, above: Above) -> Option<&Shared<Figure>> {
    match figure {
        Figure::Painted(inner, style) if style.hatch.is_none() => Some(inner),
        Figure::Faded(inner, _) | Figure::Moved(inner, ..) => Some(inner),
        Figure::Effect(inner, effect) if treats_pieces_singly(effect, above) => Some(inner),
        _ => None,
    }
}

/// A piece of a still drawing, with all that is done to that drawing.
struct Single {
    figure: Figure,
    /// Tells apart the still drawings.
    source: u32,
    /// Those that it has there.
    veils: Vec<Digest>,
}

impl Single {
    fn draw(&self, moment: &Moment) -> Result<Drawing> {
        let mut drawing = self.figure.draw(moment)?;
        // Pieces of one drawing that are faded alike still hide one another.
        let veils = drawing.parts.iter_mut().flat_map(|part| &mut part.veils);
        for veil in veils.filter(|veil| veil.matte.is_none() && !self.veils.contains(&veil.digest())) {
            *veil = Shared::new(Veil { group: self.source, ..(**veil).clone() });
        }
        Ok(drawing)
    }
}

/// What lies between a figure and the stagger.
#[derive(Clone, Copy)]
struct Above {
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
fn apart(cue: &Cue, figure: &Figure, above: Above) -> Result<Option<Vec<Single>>> {
    let through = |inner: &Figure, above, wrap: &dyn Fn(Shared<Figure>) -> Figure| {
        let wrapped = |single: Single| Single { figure: wrap(single.figure.into()), ..single };
        let singles = kinora_base::with_stack(|| apart(cue, inner, above))?;
        Result::Ok(singles.map(|singles| singles.into_iter().map(wrapped).collect::<Vec<_>>()))
    };
    let of_one_source = |singles: &Vec<Single>| singles.is_sorted_by(|a, b| a.source == b.source);
    Ok(match figure {
        _ if matches!(figure, Figure::Still(_) | Figure::Text(_)) || !above.zooms && !figure.moves() => {
            let drawing = figure.draw(&above.moment)?;
            let single = |piece: Drawing| {
                let veils = piece.parts.iter().flat_map(|part| &part.veils).map(Content::digest).collect();
                Single { figure: Figure::Still(piece), source: 0, veils }
            };
            Some(if above.is_lone { pieces(cue, &drawing)? } else { runs(&drawing) }.into_iter().map(single).collect())
        }
        Figure::Group(members) => members_apart(cue, figure, members, above)?,
        Figure::Painted(inner, style) if style.hatch.is_none() => {
            // Whether a fill reaches mere lines depends on the other parts.
            let parts = if style.fill.is_some() { inner.draw(&above.moment)?.parts } else { Vec::new() };
            let is_even = parts.is_sorted_by(|a, b| a.fill.is_some() == b.fill.is_some());
            let above = Above { measures: above.measures || style.has_gradient(), ..above };
            through(inner, above, &|inner| Figure::Painted(inner, style.clone()))?.filter(|_| is_even)
        }
        Figure::Faded(inner, opacity) => {
            through(inner, above, &|inner| Figure::Faded(inner, opacity.clone()))?.filter(of_one_source)
        }
        Figure::Moved(inner, movement, amount) if amount.is_constant() || !above.measures_group => {
            let moment = above.moment.before(&movement.affine(amount, &above.moment));
            let zooms = above.zooms || *movement == Movement::Scale && !amount.is_constant();
            through(inner, Above { moment, zooms, ..above }, &|inner| Figure::Moved(inner, *movement, amount.clone()))?
        }
        Figure::Effect(inner, effect) if treats_pieces_singly(effect, above) => {
            let singles =
                through(inner, Above { measures: true, ..above }, &|inner| Figure::Effect(inner, effect.clone()))?;
            singles.filter(|singles| effect.kind.name != "fade" || of_one_source(singles))
        }
        _ => None,
    })
}

fn members_apart(cue: &Cue, group: &Figure, members: &[Shared<Figure>], above: Above) -> Result<Option<Vec<Single>>> {
    // An empty drawing gives each piece the box of the whole group.
    let rest = above.measures.then(|| group.draw(&above.moment)).transpose()?.map(|whole| whole.rest);
    let frame = rest.map(|rest| Shared::new(Figure::Still(Drawing { parts: Vec::new(), rest })));
    let (above, mut all) = (Above { measures_group: above.measures, ..above }, Vec::new());
    for member in members {
        let Some(singles) = kinora_base::with_stack(|| apart(cue, member, above))? else { return Ok(None) };
        let first = all.len() as u32;
        all.extend(singles.into_iter().map(|Single { figure, source, veils }| {
            let figure = Figure::Group(frame.iter().cloned().chain([figure.into()]).collect());
            Single { figure, source: first + source, veils }
        }));
    }
    Ok(Some(all))
}

/// Whether it does the same to a piece whatever others there are, and keeps them all in their order.
fn treats_pieces_singly(effect: &Effect, above: Above) -> bool {
    let cue = Cue::new(effect, &above.moment);
    match effect.kind.name {
        "fade" | "round" | "facet" | "zigzag" | "bloat" | "fourier" => true,
        // These merge or drop the shapes of a part.
        "offset" | "brush" => !above.is_lone,
        "trim" => !above.is_lone && cue.is_on("each") && cue.track("each").is_some_and(Track::is_constant),
        "flip" => !cue.is_given("back") && !cue.is_given("color"),
        "tumble" => !cue.is_given("depths"),
        "random" => false,
        _ => effect.is_in(&["placement", "bends", "waves"]),
    }
}
