//! A drawing's colours as a pigment that runs through its extrusion.

use kinora_base::{Content, DVec2, DVec3, Rgb, Shared};
use kinora_cel::{Bands, Colour, FIELD, Rect, sides};
use kinora_field::{ColourSource, PatternKind, Pigment};
use std::sync::Arc;

/// An area's colour reaches this far beyond its edge, in the drawing's units, so that its walls are sure to have it.
const EDGE_MARGIN: f64 = 0.1;

#[derive(Clone, Debug, Content)]
pub struct AreaColours {
    /// The areas, from the back of the drawing to the front.
    areas: Shared<Vec<Area>>,
    #[content(skip)]
    bands: Arc<Bands>,
}

#[derive(Debug, Content)]
struct Area {
    /// The edges of the area, which is filled by the even-odd rule.
    edges: Vec<[DVec2; 2]>,
    colour: Colour,
}

impl AreaColours {
    pub fn new(areas: &[kinora_cel::Area]) -> Self {
        let area = |kinora_cel::Area { outlines, colour, .. }: &kinora_cel::Area| {
            let mut edges = Vec::new();
            for outline in outlines {
                let mut points = Vec::new();
                outline.trace(EDGE_MARGIN / 2.0, |point| points.push(point));
                edges.extend(sides(&points).map(<[DVec2; 2]>::from));
            }
            let bounds = Rect::around(edges.iter().flat_map(|edge| [edge[0] - EDGE_MARGIN, edge[0] + EDGE_MARGIN]));
            (Area { edges, colour: *colour }, bounds)
        };
        let (areas, boxes) = areas.iter().map(area).unzip();
        Self { areas: Shared::new(areas), bands: Bands::new(boxes).into() }
    }

    pub fn pigment(&self) -> Pigment {
        let mut pigment = Pigment::default();
        pigment.pattern.make_mut().set_kind(PatternKind::ColourSource(Arc::new(self.clone())));
        pigment
    }
}

impl Area {
    fn holds(&self, place: DVec2) -> bool {
        let mut is_inside = false;
        for &[start, end] in &self.edges {
            let (from, along) = (place - start, end - start);
            if from.y.min(place.y - end.y) > EDGE_MARGIN || from.y.max(place.y - end.y) < -EDGE_MARGIN {
                continue;
            }
            let share = (from.dot(along) / along.length_squared()).clamp(0.0, 1.0);
            if from.distance_squared(along * share) < EDGE_MARGIN * EDGE_MARGIN {
                return true;
            }
            is_inside ^= (start.y <= place.y) != (end.y <= place.y) && (along.perp_dot(from) > 0.0) == (along.y > 0.0);
        }
        is_inside
    }
}

impl ColourSource for AreaColours {
    fn is_over_uv(&self) -> bool {
        false
    }

    fn colour(&self, point: DVec3) -> Rgb {
        let place = point.truncate() * FIELD;
        let (mut sum, mut through) = (Rgb::ZERO, 1.0);
        for area in self.bands.holding(place).rev().map(|number| &self.areas[number]).filter(|area| area.holds(place)) {
            sum += area.colour.rgb * (area.colour.alpha * through);
            through *= 1.0 - area.colour.alpha;
            if through == 0.0 {
                break;
            }
        }
        sum + self.areas.first().map_or(Rgb::ZERO, |area| area.colour.rgb) * through
    }
}
