//! A drawing that says where others are seen.

use crate::plane::growth;
use crate::{Bands, DAffine2, Drawing, Outline, Part, Rect};
use kinora_base::{Content, Digester, Shared};
use std::collections::BTreeMap;

/// A mask. Its drawing is shared and only its placement moves, so the pieces of what it layers each take it along for nothing.
#[derive(Clone, Debug)]
pub struct Matte {
    stencil: Shared<Stencil>,
    placement: DAffine2,
    /// Which places the matte lets through.
    pub shows: Shows,
    /// The width of its blurred edge.
    pub soft: f64,
}

impl Content for Matte {
    fn feed(&self, digester: &mut Digester) {
        let Self { stencil, placement, shows, soft } = self;
        (stencil, placement.to_cols_array(), shows, soft).feed(digester);
    }
}

/// Which places a matte lets through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum Shows {
    /// What lies under the matte's paint.
    Inside,
    /// What lies outside the matte's paint.
    Outside,
    /// As much as the paint is light. Its greys are plain shares, in no colour space.
    Light,
}

#[derive(Debug, Content)]
struct Stencil {
    drawing: Drawing,
    /// For each outline, its part and its number there.
    #[content(skip)]
    places: Vec<[usize; 2]>,
    #[content(skip)]
    hulls: Bands,
    /// The furthest that any part's stroke lies from its outlines.
    #[content(skip)]
    spill: f64,
    /// The number of points, with those of its own mattes.
    #[content(skip)]
    point_count: f64,
}

impl Matte {
    /// Makes a matte whose edge is blurred over the width `soft`.
    pub fn new(drawing: Drawing, shows: Shows, soft: f64) -> Self {
        let parts = drawing.parts.iter().enumerate();
        let stencil = Stencil {
            places: parts.flat_map(|(i, part)| (0..part.outlines.len()).map(move |k| [i, k])).collect(),
            hulls: Bands::new(drawing.outlines().map(Outline::hull).collect()),
            spill: drawing.parts.iter().map(Part::spill).fold(0.0, f64::max),
            point_count: drawing.point_count() as f64 + drawing.matte_point_count(),
            drawing,
        };
        Self { stencil: stencil.into(), placement: DAffine2::IDENTITY, shows, soft }
    }

    pub(crate) fn transform(&mut self, affine: &DAffine2) {
        self.placement = *affine * self.placement;
        self.soft *= growth(affine);
    }

    /// All of it, where it lies now.
    pub(crate) fn drawing(&self) -> Drawing {
        self.placed(self.stencil.drawing.parts.clone())
    }

    /// The outlines that may paint within `area`, where they lie now. The blur is not allowed for.
    pub(crate) fn drawing_in(&self, area: Rect) -> Drawing {
        let Stencil { drawing, places, hulls, spill, .. } = &*self.stencil;
        let area = area.grown(spill * growth(&self.placement)).transformed(&self.placement.inverse());
        let near: Vec<_> = hulls.meeting(area).into_iter().map(|number| places[number]).collect();
        let part = |run: &[[usize; 2]]| {
            let part = &drawing.parts[run[0][0]];
            part.with_outlines(run.iter().map(|&[_, k]| part.outlines[k].clone()).collect())
        };
        self.placed(near.chunk_by(|a, b| a[0] == b[0]).map(part).collect())
    }

    /// The outlines that bear on some parts, or come within `margin` of that.
    pub(crate) fn drawing_over(&self, parts: &[Part], margin: f64) -> Drawing {
        self.drawing_in(parts.iter().map(Part::reach).fold(Rect::default(), Rect::union).grown(self.soft + margin))
    }

    fn placed(&self, parts: Vec<Part>) -> Drawing {
        let mut drawing = Drawing { parts, rest: self.stencil.drawing.rest };
        drawing.transform(&self.placement);
        drawing
    }
}

impl Drawing {
    /// The number of points in the drawing's mattes, once for each place that they lie in.
    pub(crate) fn matte_point_count(&self) -> f64 {
        let layers = self.parts.iter().flat_map(|part| &part.layers);
        let counts =
            layers.filter_map(|layer| layer.matte.as_ref().map(|matte| (layer.digest(), matte.stencil.point_count)));
        counts.collect::<BTreeMap<_, _>>().into_values().sum()
    }
}
