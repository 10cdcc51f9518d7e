//! Sets the pieces of one line side by side.

use super::boxes::Element;
use super::layout::Fragment;
use super::look::{Look, Span, rise};
use super::paragraph::{Kind, Piece};
use super::share;
use crate::Rect;
use crate::sources::SourceError;
use crate::sources::fonts::{Fonts, marked_rtl};
use glam::DVec2;
use std::ops::Range;
use std::rc::Rc;
use unicode_bidi::{Level, ParagraphBidiInfo};

/// The bidirectional level at which each piece starts.
fn levels(pieces: &[Piece], strut: &Look) -> Vec<Level> {
    // Whatever is not text counts as a neutral sign.
    let texts: Vec<_> = pieces.iter().map(|piece| piece.text().unwrap_or("\u{fffc}")).collect();
    let (line, base) =
        (texts.concat(), if strut.typography.get("direction") == "rtl" { Level::rtl() } else { Level::ltr() });
    let levels = ParagraphBidiInfo::new(&line, Some(base)).levels;
    texts.iter().scan(0, |start, text| Some(levels[std::mem::replace(start, *start + text.len())])).collect()
}

/// The left and right ends of some pieces together.
fn extent(ends: &[Range<f64>]) -> Range<f64> {
    ends.iter().cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
}

/// How far the top of a box's margin lies above the baseline. `None` if it goes by the line's top or bottom.
fn height_above(element: &Element, fragment: &Fragment, look: &Look) -> Option<f64> {
    let height = fragment.outer_size().y;
    let own = match element.style.get("vertical-align") {
        Some("top" | "bottom") => return None,
        Some("middle") => height / 2.0 + look.size / 4.0,
        Some("text-top") => look.ascent,
        Some("text-bottom") => height - look.descent,
        _ => {
            let baseline = fragment.baselines.filter(|_| !element.clips());
            baseline.map_or(height, |[_, last]| last + fragment.margins[0].y) + rise(&element.style, look)
        }
    };
    Some(own + look.rise)
}

/// `boxes` are the pieces that are boxes, laid out. Each space is wider by `stretch`.
pub(super) fn line(
    pieces: &[Piece],
    widths: &[f64],
    boxes: &mut [Option<Fragment>],
    strut: &Look,
    stretch: f64,
    fonts: &mut Fonts,
) -> Result<Fragment, SourceError> {
    let (mut above, mut below, mut least) = (strut.above, strut.below, 0.0_f64);
    for (Piece { kind, look, .. }, fragment) in pieces.iter().zip(&*boxes) {
        (above, below) = (above.max(look.above + look.rise), below.max(look.below - look.rise));
        if let (Kind::Box(element), Some(fragment)) = (kind, fragment) {
            match (height_above(element, fragment, look), fragment.outer_size().y) {
                (Some(top), height) => (above, below) = (above.max(top), below.max(height - top)),
                (None, height) => least = least.max(height),
            }
        }
    }
    let (levels, mut ends, mut x) = (levels(pieces, strut), vec![0.0..0.0; pieces.len()], 0.0);
    for piece in ParagraphBidiInfo::reorder_visual(&levels) {
        ends[piece] = x..x + widths[piece];
        x += widths[piece];
    }
    let size = DVec2::new(x, least.max(above + below));
    let mut line = Fragment { size, svg: span_decorations(pieces, &ends, above), ..Fragment::default() };
    let is_one_text = |&a: &usize, &b: &usize| {
        Rc::ptr_eq(&pieces[a].look, &pieces[b].look)
            && pieces[a].text().and(pieces[b].text()).is_some()
            && levels[a] == levels[b]
    };
    for numbers in Vec::from_iter(0..pieces.len()).chunk_by(is_one_text) {
        let (first, run) = (numbers[0], &pieces[numbers[0]..][..numbers.len()]);
        let left = extent(&ends[first..][..run.len()]).start;
        let Piece { kind, look, .. } = &run[0];
        if let (Kind::Box(element), Some(fragment)) = (kind, boxes[first].take()) {
            let by_edge = (size.y - fragment.outer_size().y) * element.style.get("vertical-align").map_or(0.0, share);
            let top = height_above(element, &fragment, look).map_or(by_edge, |top| above - top);
            let corner = DVec2::new(left, top) + fragment.margins[0];
            line.add(fragment, corner);
        }
        let kept = run.iter().zip(&widths[first..]).filter(|&(piece, &width)| piece.is_solid() || width != 0.0);
        let text: String = kept.filter_map(|(piece, _)| piece.text()).collect();
        if !text.is_empty() {
            let text = if levels[first].is_rtl() { marked_rtl(&text) } else { text };
            line.svg += &look.svg(&text, DVec2::new(left, above), stretch, fonts)?;
        }
    }
    Ok(Fragment { baselines: Some([above; 2]), ..line })
}

/// The backgrounds and borders of the spans on a line. `ends` are those of its pieces.
fn span_decorations(pieces: &[Piece], ends: &[Range<f64>], baseline: f64) -> String {
    let mut svg = String::new();
    for depth in 0..pieces.iter().map(|piece| piece.look.spans.len()).max().unwrap_or(0) {
        let (span_of, mut first) = (|piece: &Piece| piece.look.spans.get(depth).map(Rc::as_ptr), 0);
        for run in pieces.chunk_by(|a, b| span_of(a) == span_of(b)) {
            let Range { start: left, end: right } = extent(&ends[first..][..run.len()]);
            if let Some(Span { decoration, heights }) = run[0].look.spans.get(depth).map(|span| &**span)
                && right > left
            {
                let frame = [(left, heights[0]), (right, heights[1])].map(|(x, y)| DVec2::new(x, baseline + y));
                let has_ends = [&run[0], &run[run.len() - 1]].map(|end| matches!(end.kind, Kind::Gap));
                svg += &decoration.svg(Rect::around(frame), has_ends);
            }
            first += run.len();
        }
    }
    svg
}
