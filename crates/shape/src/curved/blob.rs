//! Blobs: the level surface of a sum of fields, each of which falls from a point or a segment to nothing at its radius.

use super::prelude::*;
use crate::{Bvh, TextureWeights};
use kinora_field::function::{Graph, Term};
use kinora_kernel::shape::blob::{self, Component};
use kinora_kernel::vector::splat;
use smallvec::SmallVec;

/// Points where the field is within this of the threshold are inside, as in POV-Ray.
const INSIDE_MARGIN: f64 = 1e-6;
/// POV-Ray ignores a blob within 0.01 of a ray's origin, in the world's units.
const IGNORED: MinDistance = MinDistance { object: 0.0, world: 1e-2 };

/// With so few components, a search stops wherever one begins or ends. This and the next three numbers are choices of
/// where one method becomes quicker than another.
const FEW_COMPONENTS: usize = 8;
/// With more, it steps past those places by up to this share of a component's width.
const LONGEST_STEP: f64 = 0.2;

/// From so many components on, rays go through a BVH of them.
const MANY_COMPONENTS: usize = 64;
/// So few rays are quicker to test against a component one by one.
const FEW_RAYS: u32 = 2;
/// The terms of eight rays have room for this many entries at first.
const USUAL_TERMS: usize = 96;

/// A sphere or cylinder of a blob, as it was written.
#[derive(Clone, Copy, Debug, Content)]
pub struct BlobComponent {
    /// A sphere's centre, or one end of a cylinder.
    pub start: DVec3,
    /// A cylinder's other end.
    pub end: Option<DVec3>,
    /// The distance at which the field has fallen to nothing.
    pub radius: f64,
    /// The field at the centre or on the axis.
    pub strength: f64,
    /// The component's own transform.
    pub to_blob: Option<DAffine3>,
    /// The component's number in the blob's own list of textures.
    pub texture: Option<u32>,
}

impl BlobComponent {
    fn transform(&self) -> DAffine3 {
        self.to_blob.unwrap_or(DAffine3::IDENTITY)
    }

    /// Returns the bounds of the points within a share of the radius.
    fn bounds(&self, share: f64) -> Aabb {
        let transform = self.transform();
        let reach = DVec3::from([0, 1, 2].map(|axis| transform.matrix3.row(axis).length())) * self.radius * share;
        let around = |end: DVec3| Aabb::around(transform.transform_point3(end), reach);
        around(self.start).union(around(self.end.unwrap_or(self.start)))
    }

    /// Returns the component as its formulas take it, or `None` if it has no field.
    fn in_unit_space(&self) -> Option<Component> {
        let (radius, segment) = (self.radius.abs(), self.end.map_or(DVec3::ZERO, |end| end - self.start));
        let axis = segment.normalize_or(DVec3::Z);
        let (first, second) = axis.any_orthonormal_pair();
        let to_blob =
            self.transform() * DAffine3::from_cols(first * radius, second * radius, axis * radius, self.start);
        let (gram, to_unit) = (to_blob.matrix3.transpose() * to_blob.matrix3, to_blob.inverse());
        let is_round = self.end.is_none() && gram.abs_diff_eq(DMat3::IDENTITY * gram.x_axis.x, 1e-14 * gram.x_axis.x);
        let (length, sphere) =
            (segment.length() / radius, is_round.then(|| (to_blob.translation, gram.x_axis.x.sqrt())));
        (self.strength != 0.0 && to_unit.is_finite()).then_some(Component {
            to_unit,
            length,
            strength: self.strength,
            sphere,
        })
    }

    /// Returns POV-Ray's looser box.
    fn extent(&self) -> Aabb {
        let transform = self.transform();
        let swelling = (transform.matrix3.abs() * DVec3::ONE).max_element();
        let around =
            |centre, radius: f64| Aabb::around(transform.transform_point3(centre), DVec3::splat(radius * swelling));
        let end = self.end.unwrap_or(self.start);
        let middle_radius = (self.radius * self.radius + self.start.distance_squared(end) / 4.0).sqrt();
        around(self.start, self.radius)
            .union(around(end, self.radius))
            .union(around(self.start.midpoint(end), middle_radius))
    }
}

/// Makes the solid in which the sum of the components' fields exceeds the threshold.
pub fn blob(threshold: f64, components: &[BlobComponent]) -> Result<BuiltShape, ShapeError> {
    require(!components.is_empty(), || "a blob needs at least one sphere or cylinder".into())?;
    for (number, component) in (1..).zip(components) {
        let BlobComponent { start, end, radius, strength, .. } = *component;
        let ends_finite = start.is_finite() && end.is_none_or(|end| end.is_finite());
        require_finite(
            "blob",
            ends_finite && (threshold + radius + strength).is_finite() && component.transform().is_finite(),
        )?;
        require(end != Some(start), || format!("the two ends of component {number} of this blob are the same point"))?;
    }
    let attracting = || components.iter().filter(|component| component.strength > 0.0);
    let extent = attracting().map(BlobComponent::extent).fold(Aabb::EMPTY, Aabb::union);
    // To reach the threshold, some component must give at least its even share of it.
    let even_share = threshold / attracting().map(|component| component.strength).sum::<f64>();
    let reach = (1.0 - (even_share - INSIDE_MARGIN).clamp(0.0, 1.0).sqrt()).sqrt();
    let bounds = attracting().map(|component| component.bounds(reach)).fold(Aabb::EMPTY, Aabb::union);

    let textured = components.iter().any(|component| component.texture.is_some());
    let with_box = |written: &BlobComponent| Some(((written.in_unit_space()?, written.texture), written.bounds(1.0)));
    let (fields, boxes): (Vec<_>, Vec<_>) = components.iter().filter_map(with_box).unzip();
    // A threshold of zero would make a surface of all the space between components.
    let level = if threshold > 0.0 { threshold } else { threshold - INSIDE_MARGIN };
    let mean_width = boxes.iter().map(|bounds| bounds.size().min_element()).sum::<f64>() / boxes.len().max(1) as f64;
    let longest_step = if boxes.len() > FEW_COMPONENTS { LONGEST_STEP * mean_width } else { 0.0 };
    let bvh = (boxes.len() >= MANY_COMPONENTS).then(|| Bvh::new(&boxes));
    let tree = Tree::new(boxes.into_iter().enumerate());
    let formula = Blob { components: fields, tree, bvh, threshold, level, longest_step, textured };
    Ok(CurvedShape { name: "blob", source: (threshold, components).digest(), bounds, extent, formula }.build())
}

/// A component and the number of its texture.
type Textured = (Component, Option<u32>);

#[derive(Debug)]
struct Blob {
    /// The components that have a field.
    components: Vec<Textured>,
    tree: Tree,
    /// The hierarchy that rays go through, if there are many components.
    bvh: Option<Bvh>,
    threshold: f64,
    /// The field on the surface.
    level: f64,
    /// How far a search may step past the places where components begin and end.
    longest_step: f64,
    textured: bool,
}

impl Blob {
    /// Visits each component that may reach one of the points.
    #[inline(always)]
    fn each_near<S: Simd>(&self, lanes: mask64x8<S>, point: Triple<f64x8<S>>, mut visit: impl FnMut(&Textured)) {
        self.tree.traverse(
            #[inline(always)]
            |bounds, number| {
                let enter = (lanes & Cuboid(*bounds).contains(point)).any_true();
                if enter && let Some(number) = number {
                    visit(&self.components[number]);
                }
                enter
            },
        );
    }

    /// Returns the size of the field that each texture has at a point.
    #[simd]
    fn texture_fields<S: Simd>(&self, simd: S, point: DVec3) -> TextureWeights {
        let (mut fields, point) = (TextureWeights::new(), splat(f64x8::splat(simd, 0.0), point));
        self.each_near(
            mask64x8::splat(simd, true),
            point,
            #[inline(always)]
            |(component, texture)| {
                let falloff = component.falloff(point).1[0];
                let field = (component.strength.abs() * falloff * falloff) as f32;
                match fields.iter_mut().find(|(other, _)| other == texture) {
                    Some((_, sum)) => *sum += field,
                    None if field > 0.0 => fields.push((*texture, field)),
                    None => {}
                }
            },
        );
        fields
    }
}

/// The terms of the field along eight rays. Rays that pass through different components share entries, so that the
/// list is about as long as the longest ray's own. Each ray's terms stay in order.
struct PackedTerms<S: Simd> {
    list: Vec<blob::Term<f64x8<S>>>,
    /// For each lane, the number of entries up to its last term.
    lengths: [usize; 8],
}

impl<S: Simd> PackedTerms<S> {
    /// Returns an entry that comes after all the terms of these lanes.
    #[inline(always)]
    fn next_entry(&mut self, simd: S, lanes: u8) -> &mut blob::Term<f64x8<S>> {
        let place = each_lane(lanes).map(|lane| self.lengths[lane]).max().unwrap_or(0);
        each_lane(lanes).for_each(|lane| self.lengths[lane] = place + 1);
        if place == self.list.len() {
            self.list.push(blob::Term::absent(f64x8::splat(simd, 0.0)));
        }
        &mut self.list[place]
    }

    #[inline(always)]
    fn push(&mut self, lanes: mask64x8<S>, mut term: blob::Term<f64x8<S>>) {
        let (entry, numbers) =
            (self.next_entry(lanes.token(), lanes.to_bitmask() as u8).numbers_mut(), term.numbers_mut());
        for index in 0..numbers.len() {
            *entry[index] = lanes.select(*numbers[index], *entry[index]);
        }
    }

    #[inline(always)]
    fn push_single(&mut self, simd: S, lane: usize, mut term: blob::Term<f64>) {
        let (entry, numbers) = (self.next_entry(simd, 1 << lane).numbers_mut(), term.numbers_mut());
        for index in 0..numbers.len() {
            entry[index][lane] = *numbers[index];
        }
    }
}

impl Blob {
    #[inline(always)]
    fn intersect_few<S: Simd>(&self, query: &mut Query8<S>) {
        let (mut terms, mut start) = (SmallVec::<[_; 24]>::new(), query.splat(f64::INFINITY));
        self.tree.traverse(
            #[inline(always)]
            |bounds, number| {
                let near = query.active & query.clip(bounds).exists();
                let enter = near.any_true();
                if enter && let Some((component, _)) = number.map(|number| &self.components[number]) {
                    component.terms(
                        near,
                        query,
                        &mut start,
                        #[inline(always)]
                        |_, term| terms.push(term),
                    );
                }
                enter
            },
        );
        blob::intersect(&terms, self.level, self.longest_step, start, query);
    }

    /// Among many components the rays part ways, so a component that few of them come to takes those one at a time.
    #[simd]
    fn intersect_many<S: Simd>(&self, simd: S, bvh: &Bvh, query: &mut Query8<S>) {
        let mut rays = RayPacket { t_max: [f64::INFINITY; PACKET], mode: TraceMode::AnyHit, ..RayPacket::default() };
        Half { simd, index: 0 }.store_vectors(&mut rays.origin, query.origin);
        Half { simd, index: 0 }.store_vectors(&mut rays.direction, query.direction);
        // With no frustum and no wish for the closest hit, components come in one order for all rays, as sums need.
        let Some((mut traversal, root)) = bvh.start_with(simd, &rays, query.active.to_bitmask() as Lanes, false) else {
            return;
        };
        let singles: [_; 8] = std::array::from_fn(|lane| query.single(move |lanes: f64x8<S>| lanes[lane]));
        let mut terms = PackedTerms { list: Vec::with_capacity(USUAL_TERMS), lengths: [0; 8] };
        let mut start = query.splat(f64::INFINITY);
        traversal.run(
            root,
            #[inline(always)]
            |number, lanes| {
                let (component, _) = &self.components[number as usize];
                if lanes.count_ones() > FEW_RAYS {
                    component.terms(
                        mask64x8::from_bitmask(simd, lanes.into()),
                        query,
                        &mut start,
                        #[inline(always)]
                        |lanes, term| terms.push(lanes, term),
                    );
                    return None;
                }
                for lane in each_lane(lanes as u8) {
                    component.terms(
                        true,
                        &singles[lane],
                        &mut start[lane],
                        #[inline(always)]
                        |_, term| terms.push_single(simd, lane, term),
                    );
                }
                None
            },
        );
        blob::intersect(&terms.list, self.level, self.longest_step, start, query);
    }
}

impl Shape for CurvedShape<Blob> {
    name_and_bounds!();

    fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
        intersect_with!(self, rays, hits, IGNORED, |query| match &self.formula.bvh {
            Some(bvh) => self.formula.intersect_many(query.active.token(), bvh, query),
            None => self.formula.intersect_few(query),
        })
    }

    fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
        contains_with!(self, points, active, |lanes, point| {
            let mut field = f64x8::splat(lanes.token(), 0.0);
            self.formula.each_near(
                lanes,
                point,
                #[inline(always)]
                |(component, _)| field += component.field(point),
            );
            field.simd_gt(self.formula.threshold - INSIDE_MARGIN)
        })
    }

    fn normals(&self, points: &Points, _: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
        normals_with!(points, active, |lanes, point| {
            let mut sum = Triple::splat(f64x8::splat(lanes.token(), 0.0));
            self.formula.each_near(
                lanes,
                point,
                #[inline(always)]
                |(component, _)| sum = sum + component.normal(point),
            );
            sum
        })
    }

    fn potential<'g>(&self, graph: &'g Graph, point: Triple<Term<'g>>) -> Option<(Term<'g>, f64)> {
        let field = self.formula.components.iter().fold(graph.constant(0.0), |field, (component, _)| {
            let Triple { x, y, z } = point.times_affine(&component.to_unit);
            let z = z - z.max(0.0).min(component.length);
            field + (1.0 - x.squared() - y.squared() - z.squared()).max(0.0).squared() * component.strength
        });
        Some((field, self.formula.threshold))
    }

    fn texture_weights(&self, point: DVec3, _: Hit) -> TextureWeights {
        if !self.formula.textured {
            return TextureWeights::new();
        }
        let fields = vectorized!(simd => self.formula.texture_fields(simd, point));
        let total: f32 = fields.iter().map(|(_, field)| field).sum();
        fields.into_iter().map(|(texture, field)| (texture, field / total)).collect()
    }
}
