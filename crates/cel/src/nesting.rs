//! Which outlines of a part lie within which: its shapes and their holes.

use crate::{Bands, FillRule, Outline, Part};

/// How many edges may be looked at.
const MAX_WORK: usize = 1 << 30;

pub(crate) struct Nesting {
    flat: Vec<Outline>,
    areas: Vec<f64>,
    bands: Bands,
}

impl Nesting {
    /// `None` if too many outlines lie within one another.
    pub fn new(part: &Part, tolerance: impl Fn(&Outline) -> f64) -> Option<Self> {
        let mut flat = part.outlines.clone();
        flat.iter_mut().for_each(|outline| outline.flatten(tolerance(outline)));
        let (areas, boxes) = flat.iter().map(|outline| (outline.area(), outline.bounds())).unzip();
        let nesting = Self { flat, areas, bands: Bands::new(boxes) };
        let starts = nesting.flat.iter().filter_map(|outline| outline.points.first());
        let work_left = (starts.flat_map(|&start| nesting.bands.holding(start)))
            .try_fold(MAX_WORK, |left, other| left.checked_sub(nesting.flat[other].points.len()));
        work_left.map(|_| nesting)
    }

    fn size(&self, outline: usize) -> f64 {
        self.areas[outline].abs()
    }

    /// The larger outlines that go round the start of one, and how often.
    fn around(&self, outline: usize) -> impl Iterator<Item = (usize, i32)> {
        self.flat[outline].points.first().into_iter().flat_map(move |&start| {
            let larger = self.bands.holding(start).filter(move |&other| self.size(other) > self.size(outline));
            larger.map(move |other| (other, self.flat[other].winding(start))).filter(|&(_, winding)| winding != 0)
        })
    }

    /// The largest outline around one, or else that one itself.
    pub fn outermost(&self, outline: usize) -> usize {
        let around = self.around(outline).map(|(other, _)| other);
        around.max_by(|&a, &b| self.size(a).total_cmp(&self.size(b))).unwrap_or(outline)
    }

    /// For each outline, whether it lies in a filled area and empties it.
    fn holes(&self, rule: FillRule) -> Vec<bool> {
        let is_hole = |(outline, area): (usize, &f64)| {
            let winding = self.around(outline).map(|(_, winding)| winding).sum();
            rule.fills(winding) && !rule.fills(winding + area.signum() as i32)
        };
        self.areas.iter().enumerate().map(is_hole).collect()
    }
}

impl Part {
    /// Each outline is straightened to suit its own size, whatever the picture's.
    fn nesting(&self) -> Option<Nesting> {
        Nesting::new(self, |outline| outline.bounds().size().max_element() * 1e-3)
    }

    /// For each outline, whether it is known to be a hole.
    pub(crate) fn holes(&self) -> Vec<bool> {
        let nesting = (self.outlines.len() > 1 && self.fill.is_some()).then(|| self.nesting()).flatten();
        nesting.map_or_else(|| vec![false; self.outlines.len()], |nesting| nesting.holes(self.rule))
    }

    /// Sets of outlines whose even-odd fills, taken together, make this part's fill. Under the non-zero rule that is each
    /// shape with its holes, so that shapes may overlap, as the strokes of many fonts do. `None` if it is too complex.
    pub fn even_odd_groups(&self) -> Option<Vec<Vec<Outline>>> {
        if self.rule == FillRule::EvenOdd {
            return Some(vec![self.outlines.clone()]);
        }
        let nesting = self.nesting()?;
        let holes = nesting.holes(self.rule);
        let mut groups: Vec<_> = self.outlines.iter().map(|outline| vec![outline.clone()]).collect();
        for (number, hole) in self.outlines.iter().enumerate().filter(|&(number, _)| holes[number]) {
            let mut around: Vec<_> = nesting.around(number).map(|(other, _)| other).collect();
            around.sort_by(|&a, &b| nesting.size(a).total_cmp(&nesting.size(b)));
            // A shape that lies beyond another hole is empty here already.
            for shape in around.into_iter().take_while(|&other| !holes[other]) {
                if hole.points.iter().all(|&at| nesting.flat[shape].winding(at) != 0) {
                    groups[shape].push(hole.clone());
                }
            }
        }
        Some(groups.into_iter().zip(holes).filter(|(_, is_hole)| !is_hole).map(|(group, _)| group).collect())
    }
}
