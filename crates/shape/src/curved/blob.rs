//! The level surface of a sum of fields, each of which falls from a point or a segment to nothing at its radius.

use super::beam::{Beam, BlindSpot, Stretch, nonzero};
use super::roots::{Suspects, squared};
use super::shape::{Curved, Shape, normals_by_eights, within};
use super::tree::Tree;
use super::{BuiltShape, ShapeError, require, require_finite};
use crate::lanes::Points;
use crate::{Crossings, Lanes, TextureWeights};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Aabb, Content, DAffine3, DVec3, Triple, vectorized};
use kinora_field::function::{Graph, Term};
use smallvec::SmallVec;

/// Points where the field is within this of the threshold are inside.
const INSIDE_MARGIN: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Content)]
pub struct BlobComponent {
    /// A sphere's centre, or one end of a cylinder.
    pub start: DVec3,
    /// A cylinder's other end.
    pub end: Option<DVec3>,
    pub radius: f64,
    pub strength: f64,
    pub to_blob: Option<DAffine3>,
    /// Its number in the blob's own list of textures.
    pub texture: Option<u32>,
}

impl BlobComponent {
    fn placed(&self) -> DAffine3 {
        self.to_blob.unwrap_or(DAffine3::IDENTITY)
    }

    /// The bounds of the points within a share of the radius.
    fn bounds(&self, share: f64) -> Aabb {
        let placed = self.placed();
        let reach = DVec3::from([0, 1, 2].map(|axis| placed.matrix3.row(axis).length())) * self.radius * share;
        let around = |end: DVec3| Aabb::around(placed.transform_point3(end), reach);
        around(self.start).union(around(self.end.unwrap_or(self.start)))
    }

    /// POV-Ray's looser box.
    fn extent(&self) -> Aabb {
        let placed = self.placed();
        let swelling = (placed.matrix3.abs() * DVec3::ONE).max_element();
        let around =
            |centre, radius: f64| Aabb::around(placed.transform_point3(centre), DVec3::splat(radius * swelling));
        let end = self.end.unwrap_or(self.start);
        let middle_radius = (self.radius * self.radius + self.start.distance_squared(end) / 4.0).sqrt();
        around(self.start, self.radius)
            .union(around(end, self.radius))
            .union(around(self.start.midpoint(end), middle_radius))
    }
}

pub fn blob(threshold: f64, components: &[BlobComponent]) -> Result<BuiltShape, ShapeError> {
    require(!components.is_empty(), || "a blob needs at least one sphere or cylinder".into())?;
    for (number, component) in (1..).zip(components) {
        let BlobComponent { start, end, radius, strength, .. } = *component;
        let ends_finite = start.is_finite() && end.is_none_or(|end| end.is_finite());
        require_finite(
            "blob",
            ends_finite && (threshold + radius + strength).is_finite() && component.placed().is_finite(),
        )?;
        require(end != Some(start), || format!("the two ends of component {number} of this blob are the same point"))?;
    }
    let attracting = || components.iter().filter(|component| component.strength > 0.0);
    let extent = attracting().map(BlobComponent::extent).fold(Aabb::EMPTY, Aabb::union);
    // To reach the threshold, some component must give at least its even share of it.
    let even_share = threshold / attracting().map(|component| component.strength).sum::<f64>();
    let reach = (1.0 - (even_share - INSIDE_MARGIN).clamp(0.0, 1.0).sqrt()).sqrt();
    let bounds = attracting().map(|component| component.bounds(reach)).fold(Aabb::EMPTY, Aabb::union);

    let felt = components.iter().filter_map(|component| Some((Source::new(component)?, component.bounds(1.0))));
    let (sources, boxes): (Vec<_>, Vec<_>) = felt.unzip();
    let textured = components.iter().any(|component| component.texture.is_some());
    // A threshold of zero would make a surface of all the space between components.
    let level = if threshold > 0.0 { threshold } else { threshold - INSIDE_MARGIN };
    let body = Blob { sources, tree: Tree::new(boxes.into_iter().enumerate()), threshold, level, textured };
    Ok(Shape { name: "blob", source: (threshold, components).digest(), bounds, extent, body }.made())
}

/// A component in its own space, where its radius is 1 and its segment runs from the origin up the z axis.
#[derive(Debug)]
struct Source {
    to_own: DAffine3,
    length: f64,
    strength: f64,
    /// The centre and radius, if it is a round sphere in the blob's space.
    ball: Option<(DVec3, f64)>,
    texture: Option<u32>,
}

impl Source {
    /// `None` if it has no field.
    fn new(component: &BlobComponent) -> Option<Self> {
        let (radius, segment) =
            (component.radius.abs(), component.end.map_or(DVec3::ZERO, |end| end - component.start));
        let axis = segment.normalize_or(DVec3::Z);
        let (first, second) = axis.any_orthonormal_pair();
        let to_blob =
            component.placed() * DAffine3::from_cols(first * radius, second * radius, axis * radius, component.start);
        let stretches = to_blob.matrix3.transpose() * to_blob.matrix3;
        let square = stretches.x_axis.x;
        let round = stretches.abs_diff_eq(kinora_base::DMat3::IDENTITY * square, 1e-14 * square);
        let to_own = to_blob.inverse();
        (component.strength != 0.0 && to_own.is_finite()).then(|| Self {
            to_own,
            length: segment.length() / radius,
            strength: component.strength,
            ball: (round && component.end.is_none()).then(|| (to_blob.translation, square.sqrt())),
            texture: component.texture,
        })
    }

    /// The offset of points from the segment, and 1 less its square or else 0. The field is strength times that squared.
    #[inline(always)]
    fn falloff<S: Simd>(&self, point: Triple<f64x8<S>>) -> (Triple<f64x8<S>>, f64x8<S>) {
        let own = point.times_affine(&self.to_own);
        let offset = Triple { z: own.z - own.z.max(0.0).min(self.length), ..own };
        (offset, (1.0 - offset.dot(offset)).max(0.0))
    }
}

/// A part of a source along rays. Within `stretch` its falloff at distance `s` is `peak - bend * (s - closest)²`.
struct Bump<S: Simd> {
    stretch: Stretch<S>,
    closest: f64x8<S>,
    peak: f64x8<S>,
    bend: f64x8<S>,
    /// The most that it adds to the field.
    most: f64x8<S>,
    strength: f64,
}

/// The field along rays, as bumps in the tree's order.
struct Field<S: Simd> {
    bumps: SmallVec<[Bump<S>; 24]>,
    /// Where the first bump begins.
    start: f64x8<S>,
}

impl<S: Simd> Field<S> {
    #[inline(always)]
    fn add_source(&mut self, lanes: mask64x8<S>, source: &Source, beam: &Beam<S>) {
        if let Some((centre, radius)) = source.ball {
            let origin = beam.origin - Triple::<f64x8<S>>::broadcast(lanes.token(), centre);
            let closest = -origin.dot(beam.direction);
            let (gap, bend) = (origin + beam.direction.scaled(closest), 1.0 / (radius * radius));
            let parabola = [closest, 1.0 - gap.dot(gap) * bend, beam.all(bend), beam.all(radius * radius)];
            return self.add_bump(lanes, parabola, beam.whole(), source.strength);
        }
        let origin = beam.origin.times_affine(&source.to_own);
        let direction = beam.direction.times_matrix(&source.to_own.matrix3);
        if source.length == 0.0 {
            return self.add_bump(lanes, parabola(origin, direction), beam.whole(), source.strength);
        }
        let (zero, per_length) = (beam.all(0.0), 1.0 / nonzero(direction.z, 1e-30));
        let side = parabola(Triple { z: zero, ..origin }, Triple { z: zero, ..direction });
        let lanes = lanes & side[1].simd_gt(0.0);
        if !lanes.any_true() {
            return;
        }
        for (heights, end) in [
            ([0.0, source.length], None),
            ([-2.0, 0.0], Some(0.0)),
            ([source.length, source.length + 2.0], Some(source.length)),
        ] {
            let stretch = Stretch::slab(origin.z, per_length, heights[0], heights[1]).overlap(beam.whole());
            let parabola = match end {
                Some(end) => parabola(Triple { z: origin.z - end, ..origin }, direction),
                None => side,
            };
            self.add_bump(lanes, parabola, stretch, source.strength);
        }
    }

    #[inline(always)]
    fn add_bump(&mut self, lanes: mask64x8<S>, parabola: [f64x8<S>; 4], within: Stretch<S>, strength: f64) {
        let [closest, peak, bend, reciprocal_bend] = parabola;
        let lanes = lanes & peak.simd_gt(0.0);
        if !lanes.any_true() {
            return;
        }
        let half = (peak * reciprocal_bend).sqrt();
        let stretch = Stretch { entry: closest - half, exit: closest + half }.overlap(within);
        let lanes = lanes & stretch.entry.simd_lt(stretch.exit);
        if lanes.any_true() {
            let past = closest.max(stretch.entry).min(stretch.exit) - closest;
            let highest = peak - bend * past * past;
            let behind = f64x8::splat(lanes.token(), f64::NEG_INFINITY);
            self.start = lanes.select(self.start.min(stretch.entry), self.start);
            let stretch = Stretch::choose(lanes, stretch, Stretch { entry: behind, exit: behind });
            self.bumps.push(Bump {
                stretch,
                closest,
                peak,
                bend,
                most: highest * highest * strength.max(0.0),
                strength,
            });
        }
    }

    /// The field as a polynomial of the distance past `start`; where that polynomial stops being true; and a bound
    /// on the field from `start` onwards.
    #[inline(always)]
    fn ahead(&self, lanes: mask64x8<S>, start: f64x8<S>) -> ([f64x8<S>; 5], f64x8<S>, f64x8<S>) {
        let zero = f64x8::splat(lanes.token(), 0.0);
        let (mut quartic, mut end, mut most) = ([zero; 5], zero + f64::INFINITY, zero);
        for bump in &self.bumps {
            let (begun, unfinished) = (bump.stretch.entry.simd_le(start), bump.stretch.exit.simd_gt(start));
            end = unfinished.select(end.min(begun.select(bump.stretch.exit, bump.stretch.entry)), end);
            most = unfinished.select(most + bump.most, most);
            let felt = lanes & begun & unfinished;
            if felt.any_true() {
                let past = start - bump.closest;
                let fall = bump.bend * past;
                // The falloff's negative has the same square.
                let square: [_; 5] = squared(&[fall * past - bump.peak, fall + fall, bump.bend]);
                for (sum, term) in quartic.iter_mut().zip(square) {
                    *sum = felt.select(*sum + term * bump.strength, *sum);
                }
            }
        }
        (quartic, end, most)
    }
}

/// The closest distance, peak, bend and reciprocal bend of 1 less the squared length of points on rays.
#[inline(always)]
fn parabola<S: Simd>(origin: Triple<f64x8<S>>, direction: Triple<f64x8<S>>) -> [f64x8<S>; 4] {
    let bend = direction.dot(direction).max(1e-60);
    let reciprocal_bend = 1.0 / bend;
    let closest = -origin.dot(direction) * reciprocal_bend;
    let gap = origin + direction.scaled(closest);
    [closest, 1.0 - gap.dot(gap), bend, reciprocal_bend]
}

#[derive(Debug)]
struct Blob {
    sources: Vec<Source>,
    tree: Tree,
    threshold: f64,
    /// The field on the surface.
    level: f64,
    textured: bool,
}

impl Blob {
    /// Calls `feel` with each source that may reach one of the points, and its [`Source::falloff`] there.
    #[inline(always)]
    fn each_source<S: Simd>(
        &self,
        lanes: mask64x8<S>,
        point: Triple<f64x8<S>>,
        mut feel: impl FnMut(&Source, Triple<f64x8<S>>, f64x8<S>),
    ) {
        self.tree.walk(
            #[inline(always)]
            |bounds, source| {
                let enter = (lanes & within(point, bounds)).any_true();
                if enter && let Some(source) = source {
                    let (offset, falloff) = self.sources[source].falloff(point);
                    feel(&self.sources[source], offset, falloff);
                }
                enter
            },
        );
    }

    /// The direction in which the field falls.
    #[simd]
    fn descent<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> Triple<f64x8<S>> {
        let mut sum = Triple::splat(f64x8::splat(lanes.token(), 0.0));
        self.each_source(
            lanes,
            point,
            #[inline(always)]
            |source, offset, falloff| {
                sum = sum + offset.times_matrix(&source.to_own.matrix3.transpose()).scaled(falloff * source.strength);
            },
        );
        sum
    }

    /// The size of the field that each texture has at a point.
    #[simd]
    fn texture_fields<S: Simd>(&self, simd: S, point: DVec3) -> TextureWeights {
        let mut fields = TextureWeights::new();
        self.each_source(
            mask64x8::splat(simd, true),
            Triple::<f64x8<S>>::broadcast(simd, point),
            #[inline(always)]
            |source, _, falloff| {
                let field = (source.strength.abs() * falloff[0] * falloff[0]) as f32;
                match fields.iter_mut().find(|(texture, _)| *texture == source.texture) {
                    Some((_, sum)) => *sum += field,
                    None if field > 0.0 => fields.push((source.texture, field)),
                    None => {}
                }
            },
        );
        fields
    }
}

impl Curved for Blob {
    fn blind_spot(&self) -> BlindSpot {
        BlindSpot { own: 0.0, world: 1e-2 }
    }

    #[simd]
    fn search<S: Simd>(&self, mut lanes: mask64x8<S>, beam: &mut Beam<S>) {
        let mut field = Field { bumps: SmallVec::new(), start: beam.all(f64::INFINITY) };
        self.tree.walk(
            #[inline(always)]
            |bounds, source| {
                let near = lanes & beam.through(bounds).exists();
                let enter = near.any_true();
                if enter && let Some(source) = source {
                    field.add_source(near, &self.sources[source], beam);
                }
                enter
            },
        );
        let mut start = field.start;
        lanes &= start.simd_lt(beam.limit);
        while lanes.any_true() {
            let mut suspects = Suspects::new(lanes.token());
            let mut marching = lanes;
            while marching.any_true() {
                let (mut quartic, end, most) = field.ahead(marching, start);
                lanes &= !marching | (most.simd_ge(self.level) & start.simd_lt(beam.limit) & end.is_finite());
                marching &= lanes;
                quartic[0] -= self.level;
                suspects.examine(marching, quartic, start, end);
                start = marching.select(end, start);
                marching &= !suspects.lanes;
            }
            if let Some((found, distance)) = suspects.solve() {
                beam.offer(found, distance);
                lanes &= !found;
            }
        }
    }

    #[simd]
    fn contains<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>) -> mask64x8<S> {
        let mut field = f64x8::splat(lanes.token(), 0.0);
        self.each_source(
            lanes,
            point,
            #[inline(always)]
            |source, _, falloff| field += falloff * falloff * source.strength,
        );
        field.simd_gt(self.threshold - INSIDE_MARGIN)
    }

    fn normals(&self, points: &Points, _: &Crossings, active: Lanes) -> Points {
        vectorized!(simd => normals_by_eights(simd, points, active, |lanes, point| self.descent(lanes, point)))
    }

    fn potential<'g>(&self, graph: &'g Graph, point: Triple<Term<'g>>) -> Option<(Term<'g>, f64)> {
        let field = self.sources.iter().fold(graph.constant(0.0), |field, source| {
            let own = point.times_affine(&source.to_own);
            let along = own.z - own.z.max(0.0).min(source.length);
            field + (1.0 - own.x.squared() - own.y.squared() - along.squared()).max(0.0).squared() * source.strength
        });
        Some((field, self.threshold))
    }

    fn texture_weights(&self, point: DVec3) -> TextureWeights {
        if !self.textured {
            return TextureWeights::new();
        }
        let mut weights = vectorized!(simd => self.texture_fields(simd, point));
        let total: f32 = weights.iter().map(|(_, field)| field).sum();
        weights.iter_mut().for_each(|(_, field)| *field /= total);
        weights
    }
}
