//! Effects on outlines.

use super::Result;
use super::area::{boundary, moved_right};
use super::context::{EffectContext, PART_BULK, bulk, scaling};
use super::cut::HalfPlane;
use super::line::Line;
use super::table::{Kind, Parameter, Sort, amount, number, pair, span, switch};
use super::writing::{WRITE, traced};
use crate::outline::thirds;
use crate::plane::{angle_between, direction, rotation};
use crate::{Cap, Drawing, FillRule, Outline, Part, Stroke};
use glam::DVec2;
use kinora_base::math;
use std::f64::consts::{PI, TAU};

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "trim",
        "Keeps only a stretch of the outlines, taken one after another: writing on, or rubbing out. A fill shows only while most of its outline does.",
        &[
            amount("end", 1.0, "where the stretch ends, as a share of the length").within(0.0, 1.0).shown("0.15"),
            amount("start", 0.0, "where it starts").within(0.0, 1.0),
            amount("slide", 0.0, "moves the stretch along; what passes the end comes back at the start"),
            switch("each", "trim each outline on its own, all at once"),
        ],
        trim,
    ),
    WRITE,
    Kind::new(
        "dash",
        "Cuts the stroke into dashes. A part with no stroke is replaced by a dashed line.",
        &[
            amount("gap", 0.0, "between dashes").at_least(0.0).shown("0.06"),
            span("dash", 0.05, "the length of a dash").shown("0.07"),
            number("phase", 0.0, "in dashes; key it to make them march").shown("4*clock"),
        ],
        dash,
    ),
    Kind::new(
        "offset",
        "Moves the edge of the area outward or inward. Shapes merge and holes close cleanly.",
        &[
            amount("distance", 0.0, "outward; a negative one is inward").shown("0.07"),
            Parameter::new("join", Sort::Choice(&["round", "mitre", "bevel"]), "what happens at corners"),
        ],
        offset,
    ),
    Kind::new(
        "round",
        "Replaces corners by arcs, which take at most half of each edge.",
        &[amount("radius", 0.0, "of the arcs").at_least(0.0).shown("0.15")],
        |fx, drawing| each_flat(fx, drawing, |outline| round(outline, fx.length("radius"))),
    ),
    Kind::new(
        "facet",
        "Drops the points that lie near a simpler polygon.",
        &[amount("tolerance", 0.0, "how near").at_least(0.0).shown("0.09")],
        |fx, drawing| each_flat(fx, drawing, |outline| facet(outline, fx.length("tolerance"))),
    ),
    Kind::new(
        "zigzag",
        "Pushes evenly spaced places out and in by turns: teeth, or frills.",
        &[
            amount("size", 0.0, "how far").shown("0.03"),
            number("count", 20.0, "teeth on each outline").within(1.0, 10_000.0),
            switch("smooth", "make waves, not points"),
        ],
        zigzag,
    ),
    Kind::new(
        "bloat",
        "Bows each edge outward between its corners.",
        &[amount("k", 0.0, "how far, as a share of the edge's length; a negative one makes a star").shown("0.3")],
        bloat,
    ),
    Kind::new(
        "fourier",
        "Multiplies a band of each closed outline's harmonics.",
        &[
            amount("gain", 1.0, "0 smooths them away, and above 1 makes a caricature").shown("0"),
            pair("band", [4.0, 256.0], "the lowest and the highest, in waves round the outline")
                .at_least(0.0)
                .shown("<3, 256>"),
        ],
        |fx, drawing| {
            fx.afford((drawing.outlines().count() * SAMPLES * 4) as f64)?;
            each_flat(fx, drawing, |outline| fourier(outline, fx.number("gain"), fx.pair("band")))
        },
    ),
    Kind::new(
        "brush",
        "Turns each outline into a filled stroke of changing width.",
        &[
            number("width", 0.0, "of the brush")
                .at_least(0.0)
                .required()
                .shown("From (0, 0.03) To (0.5, 0.1) To (1, 0.03)"),
            Parameter::new("profile", Sort::Numbers, "factors for the width, spread evenly along the line")
                .at_least(0.0)
                .shown("{ 0.3, 1, 0.3 }"),
            number("nib", 0.0, "the angle of a flat nib, in degrees; without it the brush is round").shown("40"),
        ],
        brush,
    ),
    Kind::new(
        "hatch",
        "Replaces the fill by parallel lines, as a plotter would draw it.",
        &[
            span("gap", 0.0, "from line to line").required().shown("From (0, 0.025) To (0.5, 0.06) To (1, 0.025)"),
            number("angle", 90.0, "of the lines, in degrees"),
        ],
        hatch,
    ),
    Kind::new(
        "stipple",
        "Replaces the fill, or an unfilled line, by dots that later effects move singly.",
        &[
            span("gap", 0.0, "from dot to dot").required().shown("From (0, 0.04) To (0.5, 0.08) To (1, 0.04)"),
            number("dot", 0.7, "the width of a dot, in gaps").at_least(0.0),
        ],
        stipple,
    ),
];

fn each_flat(fx: &EffectContext, drawing: &mut Drawing, change: impl Fn(&mut Outline)) -> Result<()> {
    drawing.flatten(fx.moment.tolerance);
    fx.afford(bulk(drawing))?;
    drawing.outlines_mut().filter(|outline| outline.points.len() > 2).for_each(change);
    Ok(())
}

pub(super) fn measure(fx: &EffectContext, part: &Part) -> Vec<Line> {
    part.outlines.iter().map(|outline| Line::new(outline, fx.moment.tolerance)).collect()
}

fn trim(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let lines: Vec<_> = drawing.parts.iter().map(|part| measure(fx, part)).collect();
    let (start, share) =
        ((fx.number("start") + fx.number("slide")).rem_euclid(1.0), fx.number("end") - fx.number("start"));
    let (total, mut passed) = (lines.iter().flatten().map(Line::length).sum::<f64>(), 0.0);
    if share >= 1.0 {
        return Ok(());
    }
    for (number, (part, lines)) in std::mem::take(&mut drawing.parts).into_iter().zip(&lines).enumerate() {
        let (mut kept, mut lost) = (Vec::new(), 0.0);
        for (outline, line) in part.outlines.iter().zip(lines) {
            let (length, before) = if fx.is_on("each") { (line.length(), 0.0) } else { (total, passed) };
            passed += line.length();
            let [main, wrapped] =
                [start, start - 1.0].map(|start| (start * length - before, (start + share) * length - before));
            if [main, wrapped].iter().any(|&(from, to)| from <= 0.0 && to >= line.length() && from < to) {
                kept.push(outline.clone());
                continue;
            }
            let first = kept.len();
            match [main, wrapped].map(|(from, to)| line.stretch(from, to)) {
                [Some(mut tail), Some(head)] if line.closed => {
                    tail.points.extend(head.points.iter().skip(1));
                    kept.push(tail);
                }
                stretches => kept.extend(stretches.into_iter().flatten()),
            }
            lost += line.length() - kept[first..].iter().map(Outline::length).sum::<f64>();
        }
        if lost > 0.0 {
            let share = 1.0 - lost / lines.iter().map(Line::length).sum::<f64>();
            drawing.parts.extend(traced(fx, part, number, kept, share));
        } else {
            drawing.parts.push(Part { outlines: kept, ..part });
        }
    }
    Ok(())
}

fn dash(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (dash, period, mut made) = (fx.length("dash"), fx.length("dash") + fx.length("gap"), 0.0);
    let first = (fx.number("phase").rem_euclid(1.0) - 1.0) * period;
    for mut part in std::mem::take(&mut drawing.parts) {
        let mut dashes = Vec::new();
        for line in measure(fx, &part) {
            let count = (line.length() / period).ceil() + 1.0;
            made += count * 4.0;
            fx.afford(made)?;
            let starts = (0..count as usize).map(|index| first + index as f64 * period);
            dashes.extend(starts.filter_map(|start| line.stretch(start, start + dash)));
        }
        let thin = |paint| Stroke { cap: Cap::Butt, ..Stroke::round(paint, fx.side * 0.01) };
        let stroke = part.stroke.take().or_else(|| part.fill.take().map(thin));
        let dashed = Part { fill: None, stroke, ..part.with_outlines(dashes) };
        drawing.parts.extend([part].into_iter().filter(|part| part.fill.is_some()).chain([dashed]));
    }
    Ok(())
}

fn offset(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (distance, join) = (fx.length("distance"), fx.choice("join"));
    drawing.flatten(fx.moment.tolerance);
    for part in &mut drawing.parts {
        let (areas, lines) =
            std::mem::take(&mut part.outlines).into_iter().partition(|outline| outline.closed || part.fill.is_some());
        let moved = |edge: &Outline| {
            moved_right(
                &edge.points.iter().map(|&point| (point, distance)).collect::<Vec<_>>(),
                join,
                fx.moment.tolerance,
            )
        };
        let edges = boundary(fx.side, &|work| fx.afford(work), areas, |winding| part.rule.fills(winding))?;
        part.outlines = [
            boundary(fx.side, &|work| fx.afford(work), edges.iter().map(moved).collect(), |winding| winding > 0)?,
            lines,
        ]
        .concat();
    }
    Ok(())
}

fn round(outline: &mut Outline, radius: f64) {
    outline.points.dedup();
    let (points, count) = (&outline.points, outline.points.len());
    let mut rounded = Outline::default();
    for (index, &corner) in points.iter().enumerate() {
        let (back, on) = (points[(index + count - 1) % count] - corner, points[(index + 1) % count] - corner);
        let turn = angle_between(-back, on).abs();
        if turn < 1e-6 || !outline.closed && (index == 0 || index + 1 == count) {
            rounded.push(None, corner);
            continue;
        }
        let cut = (radius * math::tan(turn / 2.0)).min(back.length() / 2.0).min(on.length() / 2.0);
        let ends = [back, on].map(|edge| corner + edge.normalize_or_zero() * cut);
        // How far toward the corner the handles of a circular arc lie.
        let reach = 4.0 / 3.0 * math::tan(turn / 4.0) / math::tan(turn / 2.0);
        rounded.push(None, ends[0]);
        rounded.push(Some(ends.map(|end| end.lerp(corner, reach))), ends[1]);
    }
    if outline.closed {
        rounded.close();
    }
    *outline = rounded;
}

/// Douglas and Peucker's method. Its time can go as the square of a stretch, so very long ones are halved first.
fn facet(outline: &mut Outline, tolerance: f64) {
    const LONGEST_STRETCH: usize = 2048;
    let (points, count) = (&outline.points, outline.points.len());
    let last = count - usize::from(!outline.closed);
    let (mut is_kept, mut stretches) = (vec![false; count + 1], vec![(0, last)]);
    (is_kept[0], is_kept[last]) = (true, true);
    while let Some((from, to)) = stretches.pop() {
        let (start, edge) = (points[from], points[to % count] - points[from]);
        let distance = |index: usize| {
            let along = (points[index] - start).dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE);
            (points[index] - start).distance(edge * along.clamp(0.0, 1.0))
        };
        // Of points that are as good as equally far the first counts, whatever rounding says.
        let farthest = (from + 1..to)
            .map(|index| (distance(index), index))
            .reduce(|best, next| if next.0 > best.0 * (1.0 + 1e-9) { next } else { best });
        if let Some((_, index)) = farthest.filter(|&(distance, _)| distance > tolerance) {
            let is_lopsided = to - from > LONGEST_STRETCH && (index - from).min(to - index) < (to - from) / 16;
            let split = if is_lopsided { from.midpoint(to) } else { index };
            is_kept[split] = true;
            stretches.extend([(from, split), (split, to)]);
        }
    }
    let mut is_kept = is_kept.into_iter();
    outline.points.retain(|_| is_kept.next() == Some(true));
}

fn zigzag(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (size, tips, is_smooth) = (fx.length("size"), 2 * fx.count("count"), fx.is_on("smooth"));
    let pieces = if is_smooth { tips * 8 } else { tips };
    fx.afford((drawing.outlines().count() * pieces) as f64)?;
    for outline in drawing.outlines_mut() {
        let line = Line::new(outline, fx.moment.tolerance);
        let step = line.length() / tips as f64;
        let push = |tip: f64| line.heading(tip * step, step).perp() * if tip % 2.0 == 0.0 { -size } else { size };
        let moved = |distance: f64| {
            let (tip, share) = ((distance / step).floor(), (distance / step).fract());
            line.at(distance)
                + push(tip).lerp(push(tip + 1.0), if is_smooth { 0.5 - 0.5 * math::cos(PI * share) } else { share })
        };
        if step > 0.0 {
            (outline.points, outline.handles) = (line.stations(pieces).into_iter().map(moved).collect(), Vec::new());
        }
    }
    Ok(())
}

fn bloat(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    for outline in drawing.outlines_mut() {
        // A cubic goes three quarters of the way to its handles.
        let bow = fx.number("k") * if outline.closed && outline.area() > 0.0 { -4.0 / 3.0 } else { 4.0 / 3.0 };
        let bowed = |(start, handles, end): (DVec2, Option<[DVec2; 2]>, DVec2)| {
            Some(handles.unwrap_or_else(|| thirds(start, end)).map(|handle| handle + (end - start).perp() * bow))
        };
        outline.handles = outline.edges().map(bowed).collect();
    }
    Ok(())
}

const SAMPLES: usize = 512;

/// Points are complex numbers here, and `rotate` is their product.
fn fourier(outline: &mut Outline, gain: f64, band: DVec2) {
    static ROOTS: std::sync::LazyLock<[DVec2; SAMPLES]> =
        std::sync::LazyLock::new(|| std::array::from_fn(|i| direction(TAU * i as f64 / SAMPLES as f64)));
    if !outline.closed {
        return;
    }
    let (line, roots) = (Line::new(outline, 0.0), &*ROOTS);
    let samples: Vec<DVec2> = (0..SAMPLES).map(|i| line.at(line.length() * i as f64 / SAMPLES as f64)).collect();
    // Only the harmonics in the band, or those outside it if they are fewer, are worked out.
    let is_in_band = |harmonic: usize| (band.x.max(1.0)..=band.y).contains(&(harmonic.min(SAMPLES - harmonic) as f64));
    let is_wide = (0..SAMPLES).filter(|&harmonic| is_in_band(harmonic)).count() > SAMPLES / 2;
    let (whole, each) = if is_wide { (gain, 1.0 - gain) } else { (1.0, gain - 1.0) };
    outline.points = samples.iter().map(|&sample| sample * whole).collect();
    for harmonic in (0..SAMPLES).filter(|&harmonic| is_in_band(harmonic) != is_wide) {
        let sum: DVec2 = samples
            .iter()
            .enumerate()
            .map(|(i, sample)| sample.rotate(roots[(SAMPLES - harmonic) * i % SAMPLES]))
            .sum();
        let change = sum * (each / SAMPLES as f64);
        outline
            .points
            .iter_mut()
            .enumerate()
            .for_each(|(i, point)| *point += change.rotate(roots[harmonic * i % SAMPLES]));
    }
}

fn brush(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    const NIB_THICKNESS: f64 = 0.15;
    let (radius, profile) = (fx.length("width") / 2.0, fx.list("profile"));
    let factor = |share: f64| {
        let place = share * profile.len().saturating_sub(1) as f64;
        let at = |index: usize| profile.get(index).or(profile.last()).map_or(1.0, |factor| factor[0]);
        at(place as usize) + (at(place as usize + 1) - at(place as usize)) * place.fract()
    };
    // A flat nib is round in a stretched space.
    let nib = rotation(fx.angle("nib")) * scaling(1.0, if fx.is_given("nib") { NIB_THICKNESS } else { 1.0 });
    let (to_round, pieces) = (nib.inverse(), profile.len().max(2) - 1);
    fx.afford(bulk(drawing) * 32.0 + (drawing.outlines().count() * pieces * 2) as f64)?;
    for part in &mut drawing.parts {
        let mut sides = Vec::new();
        for line in measure(fx, part).into_iter().filter(|line| line.length() > 0.0) {
            let corner = |distance: f64| (to_round * line.at(distance), radius * factor(distance / line.length()));
            let there: Vec<_> = line.stations(pieces).into_iter().map(corner).collect();
            let back: Vec<_> = there.iter().rev().copied().collect();
            let loops = if line.closed { vec![there, back] } else { vec![[there, back].concat()] };
            sides.extend(loops.iter().map(|corners| moved_right(corners, "round", fx.moment.tolerance)));
        }
        sides.iter_mut().for_each(|side| side.move_points(|point| nib * point));
        let fill = part.stroke.take().map(|stroke| stroke.paint).or(part.fill.take());
        *part = Part { rule: FillRule::NonZero, fill, ..part.with_outlines(sides) };
    }
    Ok(())
}

fn hatch(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let gap = fx.length("gap");
    drawing.flatten(fx.moment.tolerance);
    fx.afford(drawing.outlines().map(Outline::length).sum::<f64>() / gap)?;
    drawing.hatch(gap, fx.number("angle"), &fx.moment)
}

fn stipple(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (gap, mut made) = (fx.length("gap"), 0.0);
    let (radius, row_gap) = (gap * fx.number("dot") / 2.0, gap * 0.75f64.sqrt());
    drawing.flatten(fx.moment.tolerance);
    for part in std::mem::take(&mut drawing.parts) {
        let (bounds, mut centres) = (part.bounds(), Vec::new());
        let fill = part.fill.clone().or(part.stroke.clone().map(|stroke| stroke.paint));
        let dot = Part { fill, stroke: None, name: None, glyph: None, ..part.with_outlines(Vec::new()) };
        let dot_bulk = bulk(&Drawing::new(vec![Part { layers: Vec::new(), ..dot.clone() }])) + PART_BULK;
        if part.fill.is_some() && !bounds.is_empty() {
            let cells = bounds.size() / gap + 1.0;
            made += cells.y
                * (cells.x * dot_bulk + part.outlines.iter().map(Outline::edge_count).sum::<usize>() as f64 / 32.0);
            fx.afford(made)?;
            for row in (bounds.min.y / row_gap).ceil() as i64..=(bounds.max.y / row_gap).floor() as i64 {
                let (y, indent) = (row as f64 * row_gap, if row % 2 == 0 { 0.0 } else { 0.5 });
                for span in (HalfPlane { through: DVec2::Y * y, inward: DVec2::NEG_Y }).spans(&part) {
                    let (from, to) = (span.points[0].x, span.points[1].x);
                    let columns = (from / gap - indent).ceil() as i64..(to / gap - indent).ceil() as i64;
                    centres.extend(columns.map(|column| DVec2::new((column as f64 + indent) * gap, y)));
                }
            }
        } else {
            for line in measure(fx, &part) {
                let count = (line.length() / gap).round().max(1.0);
                made += count * dot_bulk;
                fx.afford(made)?;
                centres.extend(
                    (0..count as usize + usize::from(!line.closed)).map(|i| line.at(line.length() * i as f64 / count)),
                );
            }
        }
        drawing.parts.extend(centres.into_iter().map(|centre| dot.with_outlines(vec![circle(centre, radius)])));
    }
    Ok(())
}

pub(super) fn circle(centre: DVec2, radius: f64) -> Outline {
    const HANDLE: f64 = 0.552_284_75;
    let spokes = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|spoke| spoke * radius);
    let handles = spokes.map(|spoke| {
        Some([spoke + spoke.perp() * HANDLE, spoke.perp() + spoke * HANDLE].map(|handle| centre + handle))
    });
    Outline { points: spokes.map(|spoke| centre + spoke).into(), handles: handles.into(), closed: true }
}
