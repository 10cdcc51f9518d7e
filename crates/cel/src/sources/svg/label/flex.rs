//! One row or column of a flex box.

use super::boxes::Element;
use super::layout::{Edges, Fragment, Room};
use super::share;
use crate::sources::SourceError;
use crate::sources::fonts::Fonts;
use crate::sources::svg::cascade::Computed;
use crate::sources::svg::values::words;
use glam::DVec2;

pub(super) fn is_column(style: &Computed) -> bool {
    style.get("flex-direction").is_some_and(|direction| direction.starts_with("column"))
}

/// The room between two items.
pub(super) fn gap(style: &Computed) -> f64 {
    let lengths = words(style.get("gap").unwrap_or_default());
    let length = if is_column(style) { lengths.first() } else { lengths.last() };
    length.and_then(|length| style.basis.length(length, 0.0)).unwrap_or(0.0)
}

/// The widths of a row's items, which grow into spare room if they ask to, and shrink as far as their content lets them.
fn row_widths(items: &[Element], room: f64, gaps: f64) -> Vec<f64> {
    let edges: Vec<_> = items.iter().map(|item| Edges::of(&item.style, room)).collect();
    let mut widths: Vec<_> = items.iter().map(|item| item.fitted_width(room, true)).collect();
    let spare = room - gaps - widths.iter().sum::<f64>() - edges.iter().map(|edges| edges.margin().x).sum::<f64>();
    let give = |((item, edges), width): ((&Element, &Edges), &f64)| match spare > 0.0 {
        true => item.style.get("flex-grow").and_then(|factor| factor.parse().ok()).unwrap_or(0.0),
        false => (width - edges.inset().x - if item.clips() { 0.0 } else { item.widths[0] }).max(0.0),
    };
    let gives: Vec<f64> = items.iter().zip(&edges).zip(&widths).map(give).collect();
    let total: f64 = gives.iter().sum();
    if total > 0.0 {
        widths.iter_mut().zip(gives).for_each(|(width, give)| *width += give * (spare / total).max(-1.0));
    }
    widths
}

pub(super) fn laid_out(
    style: &Computed,
    items: &[Element],
    room: Room,
    fonts: &mut Fonts,
) -> Result<Fragment, SourceError> {
    let (main, cross) = if is_column(style) { (1, 0) } else { (0, 1) };
    let (count, gaps) = (items.len() as f64, gap(style) * items.len().saturating_sub(1) as f64);
    let alignment = |item: &Element| {
        let word = item.style.get("align-self").filter(|&word| word != "auto").or(style.get("align-items"));
        let stretches =
            matches!(word, None | Some("normal" | "stretch")) && item.stated_size(cross, Some(0.0)).is_none();
        (share(word.unwrap_or_default()), stretches)
    };
    let across = |item: &Element| match alignment(item) {
        (_, true) => room.width - Edges::of(&item.style, room.width).margin().x,
        _ => item.fitted_width(room.width, false),
    };
    let widths = if main == 0 { row_widths(items, room.width, gaps) } else { items.iter().map(across).collect() };
    let fragments = items.iter().zip(widths).map(|(item, width)| item.bare(width, room, fonts));
    let fragments = fragments.collect::<Result<Vec<_>, _>>()?;
    let mut needed = fragments.iter().map(Fragment::outer_size).fold(DVec2::ZERO, DVec2::max);
    needed[main] = fragments.iter().map(|fragment| fragment.outer_size()[main]).sum::<f64>() + gaps;
    let size = DVec2::new(room.width, room.height.unwrap_or(needed.y));
    let spare = size[main] - needed[main];
    let (mut along, between) = match style.get("justify-content").unwrap_or_default() {
        "space-between" => (0.0, spare.max(0.0) / (count - 1.0).max(1.0)),
        "space-around" => (spare.max(0.0) / count / 2.0, spare.max(0.0) / count),
        "space-evenly" => (spare.max(0.0) / (count + 1.0), spare.max(0.0) / (count + 1.0)),
        word => (spare * share(word), 0.0),
    };
    let mut pairs: Vec<_> = items.iter().zip(fragments).collect();
    if style.get("flex-direction").is_some_and(|direction| direction.ends_with("reverse")) {
        along = spare - along - between * (count - 1.0);
        pairs.reverse();
    }
    let mut whole = Fragment { size, ..Fragment::default() };
    for (item, mut fragment) in pairs {
        let ((before, stretches), outer) = (alignment(item), fragment.outer_size());
        let mut corner = fragment.margins[0];
        corner[main] += along;
        corner[cross] += (size[cross] - outer[cross]) * before;
        if stretches {
            fragment.size[cross] += size[cross] - outer[cross];
        }
        along += outer[main] + between + gap(style);
        whole.add(item.decorated(fragment), corner);
    }
    Ok(whole)
}
