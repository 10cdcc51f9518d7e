//! Cutting drawings along straight lines, and taking them apart.

use super::Result;
use super::context::EffectContext;
use crate::nesting::Nesting;
use crate::{Drawing, EffectError, FillRule, Outline, Part};
use glam::DVec2;

/// The side of a line that is kept.
#[derive(Clone, Copy)]
pub(super) struct HalfPlane {
    pub through: DVec2,
    /// Toward the kept side.
    pub inward: DVec2,
}

impl HalfPlane {
    /// What lies to the left of an edge.
    pub fn left_of(start: DVec2, end: DVec2) -> Self {
        Self { through: start, inward: (end - start).perp() }
    }

    /// The two that keep x from `left` to `right`.
    pub fn strip(left: f64, right: f64) -> [Self; 2] {
        [(left, DVec2::X), (right, DVec2::NEG_X)].map(|(x, inward)| Self { through: DVec2::new(x, 0.0), inward })
    }

    fn depth(&self, point: DVec2) -> f64 {
        (point - self.through).dot(self.inward)
    }

    fn crossing(&self, start: DVec2, end: DVec2) -> Option<DVec2> {
        let (from, to) = (self.depth(start), self.depth(end));
        ((from < 0.0) != (to < 0.0)).then(|| start.lerp(end, from / (from - to)))
    }

    /// The winding number of every kept place stays as it was, so this is right for any fill rule.
    pub fn cut_polygon(&self, points: &mut Vec<DVec2>) {
        if points.iter().any(|&point| self.depth(point) < 0.0) {
            let kept = crate::sides(points)
                .flat_map(|(start, end)| [(self.depth(start) >= 0.0).then_some(start), self.crossing(start, end)]);
            *points = kept.flatten().collect();
        }
    }

    /// The stretches of its edge that a part of straight edges fills.
    pub fn spans(&self, part: &Part) -> Vec<Outline> {
        let edges = part.outlines.iter().flat_map(|outline| crate::sides(&outline.points));
        let crossing = |(start, end)| Some((self.crossing(start, end)?, if self.depth(start) < 0.0 { 1 } else { -1 }));
        let (mut crossings, mut winding): (Vec<(DVec2, i32)>, _) = (edges.filter_map(crossing).collect(), 0);
        crossings.sort_by(|a, b| self.inward.perp_dot(a.0).total_cmp(&self.inward.perp_dot(b.0)));
        let filled = crossings.array_windows().filter_map(|[from, to]| {
            winding += from.1;
            part.rule.fills(winding).then(|| Outline::line(vec![from.0, to.0]))
        });
        filled.collect()
    }

    fn cut_line(&self, mut outline: Outline, kept: &mut Vec<Outline>) {
        let Some(outside) = outline.points.iter().position(|&point| self.depth(point) < 0.0) else {
            return kept.push(outline);
        };
        if outline.closed {
            outline.points.rotate_left(outside);
        }
        let mut run: Vec<DVec2> =
            outline.points.first().copied().filter(|&first| self.depth(first) >= 0.0).into_iter().collect();
        for (start, _, end) in outline.edges() {
            run.extend(self.crossing(start, end));
            if self.depth(end) >= 0.0 {
                run.push(end);
            } else if !run.is_empty() {
                kept.push(Outline::line(std::mem::take(&mut run)));
            }
        }
        if !run.is_empty() {
            kept.push(Outline::line(run));
        }
    }
}

/// Straightens curves and parts each stroke from its fill, since a cut closes a fill but leaves a stroke open.
pub(super) fn prepare(fx: &EffectContext, drawing: &mut Drawing) {
    drawing.flatten(fx.moment.tolerance);
    for mut part in std::mem::take(&mut drawing.parts) {
        if part.fill.is_some() && part.stroke.is_some() {
            drawing.parts.push(Part { stroke: None, ..part.clone() });
            part.fill = None;
        }
        drawing.parts.push(part);
    }
}

/// Turns the strokes of a prepared drawing into the areas that they cover, so that a cut goes straight through them.
pub(super) fn fill_strokes(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (tolerance, mut made) = (fx.moment.tolerance, 0.0);
    for part in &mut drawing.parts {
        let Some(stroke) = part.stroke.take() else { continue };
        made += part.outlines.iter().map(|outline| stroke.rim_point_count(outline, tolerance)).sum::<f64>();
        fx.afford(made)?;
        part.outlines = part.outlines.iter().flat_map(|outline| stroke.area(outline, tolerance)).collect();
        (part.fill, part.rule) = (Some(stroke.paint), FillRule::NonZero);
    }
    Ok(())
}

/// What lies within all the half planes, where the rest is out of sight round a fold. A filled shape's stroke goes on
/// along the fold, which is now its edge.
pub(super) fn before_fold(fx: &EffectContext, drawing: &Drawing, sides: &[HalfPlane]) -> Drawing {
    let mut parts = Vec::new();
    for part in &drawing.parts {
        let mut alone = Drawing { parts: vec![part.clone()], rest: drawing.rest };
        prepare(fx, &mut alone);
        parts.extend(within(&alone, sides).parts);
        if let [fill, stroke] = &alone.parts[..] {
            let folds = sides.iter().enumerate().flat_map(|(number, side)| {
                let others = [&sides[..number], &sides[number + 1..]].concat();
                within(&Drawing { parts: vec![stroke.with_outlines(side.spans(fill))], rest: alone.rest }, &others)
                    .parts
            });
            let folds: Vec<_> = folds.flat_map(|part| part.outlines).collect();
            if !folds.is_empty() {
                parts.push(stroke.with_outlines(folds));
            }
        }
    }
    Drawing { parts, rest: drawing.rest }
}

/// What lies within all the half planes, of a drawing that has been prepared.
pub(super) fn within(drawing: &Drawing, sides: &[HalfPlane]) -> Drawing {
    let cut = |part: &Part| {
        let mut outlines = part.outlines.clone();
        for side in sides {
            if part.fill.is_some() {
                outlines.iter_mut().for_each(|outline| side.cut_polygon(&mut outline.points));
                outlines.retain(|outline| outline.points.len() > 2);
            } else {
                std::mem::take(&mut outlines).into_iter().for_each(|outline| side.cut_line(outline, &mut outlines));
            }
        }
        (!outlines.is_empty()).then(|| part.with_outlines(outlines))
    };
    Drawing { parts: drawing.parts.iter().filter_map(cut).collect(), rest: drawing.rest }
}

/// Strip `index` of `count` upright ones across `width`. The first and the last have no outer edge.
pub(super) fn strip(drawing: &Drawing, width: f64, index: usize, count: usize) -> Drawing {
    let edge = |index: usize| (index as f64 / count as f64 - 0.5) * width;
    let sides = HalfPlane::strip(edge(index), edge(index + 1));
    within(drawing, &sides[usize::from(index == 0)..(1 + usize::from(index + 1 < count))])
}

/// Names all parts alike, so that later effects move them as one.
pub(super) fn into_piece(drawing: Drawing, number: usize) -> impl Iterator<Item = Part> {
    let name: std::sync::Arc<str> = format!("piece {number}").into();
    drawing.parts.into_iter().map(move |part| Part { name: Some(name.clone()), ..part })
}

/// Each part, or each run of parts with one name.
pub(super) fn runs(drawing: &Drawing) -> Vec<Drawing> {
    let runs = drawing.parts.chunk_by(|a, b| a.name.is_some() && a.name == b.name);
    runs.map(|run| Drawing { parts: run.to_vec(), rest: drawing.rest }).collect()
}

/// What moves singly: the [`runs`], or the shapes of a lone part.
pub(super) fn pieces(fx: &EffectContext, drawing: &Drawing) -> Result<Vec<Drawing>> {
    let piece = |parts| Drawing { parts, rest: drawing.rest };
    let [part] = &drawing.parts[..] else { return Ok(runs(drawing)) };
    let nesting = Nesting::new(part, |_| fx.moment.tolerance);
    let nesting = nesting.ok_or_else(|| fx.error(EffectError::TooDeeplyNested))?;
    let mut shapes = vec![Vec::new(); part.outlines.len()];
    for (index, outline) in part.outlines.iter().enumerate() {
        shapes[nesting.outermost(index)].push(outline.clone());
    }
    Ok(shapes
        .into_iter()
        .filter(|shape| !shape.is_empty())
        .map(|shape| piece(vec![part.with_outlines(shape)]))
        .collect())
}
