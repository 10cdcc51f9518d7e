//! Normals: patterns that tilt a surface without moving it.

use crate::lanes::{lanes, widen_vectors};
use crate::map::{Places, any_within};
use crate::pattern::{Metric, nearest_sites};
use crate::{BlendMap, Facets, ImageMap, Pattern, PatternKind, TextureContext, vector_noise};
use fearless_simd::{f64x8, prelude::*};
use kinora_base::{Column, Content, DAffine3, DVec2, DVec3, Shared, Triple, Vec3s, with_stack};

#[derive(Clone, Debug, Content)]
pub struct Normal {
    pub pattern: Pattern,
    /// The number after the pattern, or `bump_size`.
    pub amount: f32,
    pub accuracy: f32,
    pub map: Option<NormalMap>,
}

#[derive(Clone, Debug, Content)]
pub enum NormalMap {
    /// Height and slope.
    Slopes(Shared<BlendMap<DVec2>>),
    Normals(Shared<BlendMap<Normal>>),
}

impl Default for Normal {
    fn default() -> Self {
        Self { pattern: Pattern::default(), amount: 0.5, accuracy: 0.02, map: None }
    }
}

impl Normal {
    /// `normals` are in the space of the context's points and need not be of unit length. The results are.
    pub fn perturb(&self, context: TextureContext, normals: &Vec3s) -> Vec3s {
        self.tilt(context, normals, false)
    }

    fn tilt(&self, context: TextureContext, normals: &Vec3s, inherits_no_bump_scale: bool) -> Vec3s {
        let no_bump_scale = inherits_no_bump_scale || self.pattern.no_bump_scale;
        let normals = self.pattern.turn_inward(normals, !no_bump_scale);
        let inner_points = || self.pattern.inner_points(context.points);
        let tilted = match (&self.pattern.kind, &self.map) {
            (PatternKind::Plain, _) => normals,
            (PatternKind::Image(image), _) => bump_map(image, self.amount.into(), &inner_points(), &normals),
            (PatternKind::Facets(facets), _) => facets.tilt(&inner_points(), &normals),
            (_, Some(NormalMap::Normals(map))) => with_stack(|| self.mix(map, context, &normals, no_bump_scale)),
            _ if self.amount == 0.0 => normals,
            _ => {
                let (pushes, amount) = (self.pushes(context.at(&inner_points())), f64::from(self.amount));
                lanes!(Vec3s: normal in normals, push in pushes => normal + push.scaled(f64x8::splat(push.x.simd, amount)))
            }
        };
        self.pattern.normals_to_outer(&tilted)
    }

    fn mix(&self, map: &BlendMap<Normal>, context: TextureContext, normals: &Vec3s, no_bump_scale: bool) -> Vec3s {
        let mut sums = Vec3s::zeros(normals.len());
        for share in map.split(&self.pattern, context) {
            let tilted = share.entry.tilt(share.context(), &normals.gather(&share.indices), no_bump_scale);
            tilted.zip(sums.as_mut(), |component, sum| share.accumulate(&component, sum));
        }
        sums
    }

    /// What an amount of 1 adds to the normals.
    fn pushes(&self, context: TextureContext) -> Vec3s {
        if let PatternKind::Named(named) = &self.pattern.kind
            && let Some(pushes) = named.row.pushes
        {
            return pushes(&self.pattern, named.settings, context);
        }
        self.downhill(context)
    }

    /// The slope of the pattern's value, from four samples at the corners of a tetrahedron.
    fn downhill(&self, context: TextureContext) -> Vec3s {
        const CORNERS: [DVec3; 4] = [
            DVec3::new(0.942_809_041, -0.333_333_333, 0.0),
            DVec3::new(-0.471_404_521, -0.333_333_333, 0.816_496_581),
            DVec3::new(-0.471_404_521, -0.333_333_333, -0.816_496_581),
            DVec3::Y,
        ];
        let accuracy = f64::from(self.accuracy);
        let [first, second, third, fourth] = CORNERS.map(|corner| {
            let step = corner * accuracy;
            let points = lanes!(Vec3s: p in context.points => p + Triple::<f64x8<_>>::broadcast(p.x.simd, step));
            let values = self.pattern.inner_values(context.at(&points));
            match &self.map {
                Some(NormalMap::Slopes(map)) if !map.entries.is_empty() => heights(&map.entries, &values),
                _ => values,
            }
        });
        let gain = if accuracy == 0.0 { 0.0 } else { -0.1 / accuracy };
        lanes!(Vec3s: first in first, second in second, third in third, fourth in fourth => {
            let mut sum = Triple::splat(f64x8::splat(first.simd, 0.0));
            for (height, corner) in [first, second, third, fourth].into_iter().zip(CORNERS) {
                sum = sum + Triple::<f64x8<_>>::broadcast(height.simd, corner * gain).scaled(height);
            }
            sum
        })
    }

    fn inner_map(&self) -> Option<&BlendMap<Self>> {
        if let Some(NormalMap::Normals(map)) = &self.map { Some(map) } else { None }
    }

    pub fn reads_surface(&self) -> bool {
        let reads = |normal: &Self| normal.pattern.reads_surface();
        reads(self) || any_within(self.inner_map(), Self::inner_map, reads)
    }

    pub fn transform(&mut self, by: &DAffine3) {
        self.pattern.transform(by);
    }

    /// The entries of its map inherit the flag.
    pub fn set_no_bump_scale(&mut self) {
        self.pattern.no_bump_scale = true;
    }
}

/// Looks values up in a slope map, which joins its entries with Hermite curves.
fn heights(entries: &[(f32, DVec2)], values: &Column<f64>) -> Column<f64> {
    let places = Places::find(entries, values);
    let mut heights = Column::zeros(values.len());
    for ((height, &upper), &along) in heights.iter_mut().zip(places.upper.iter()).zip(places.along.iter()) {
        let (from, to) = (entries[upper.saturating_sub(1) as usize].1, entries[upper as usize].1);
        let (along, rise) = (f64::from(along), to.x - from.x);
        let short = 1.0 - along;
        *height = from.x + along * (rise + short * ((from.y - rise) * short - (to.y - rise) * along));
    }
    heights
}

impl Facets {
    fn tilt(&self, points: &Vec3s, normals: &Vec3s) -> Vec3s {
        // POV-Ray forgets the absolute values here.
        let metric = if self.metric == 1.0 { Metric::Signed } else { Metric::new(self.metric) };
        let (scale, coords) = (1.0 / self.size.max(1e-6), self.coords);
        let source = if coords == 0.0 { normals } else { points };
        let sites = nearest_sites(metric, &lanes!(Vec3s: p in source => p.scaled(f64x8::splat(p.x.simd, scale))));
        if coords == 0.0 {
            return sites;
        }
        lanes!(Vec3s: normal in normals, push in widen_vectors(&vector_noise(&sites)) => {
            normal + (push - normal.scaled(push.dot(normal))).scaled(f64x8::splat(push.x.simd, coords))
        })
    }
}

fn bump_map(image: &ImageMap, amount: f64, points: &Vec3s, normals: &Vec3s) -> Vec3s {
    let heights = image.bump_heights(points);
    Vec3s::from_fn(points.len(), |index| {
        let normal = normals.get(index);
        let Some([here, left, right]) = heights[index].map(|three| three.map(|height| amount * f64::from(height)))
        else {
            return normal;
        };
        let bump = DVec3::new(left - right, 2.0, 2.0 * here - left - right).normalize();
        let (across, normal) = match normal.cross(DVec3::Y) {
            side if side.length() < crate::lanes::EPSILON => (DVec3::X, DVec3::Y.copysign(normal)),
            side => (side.normalize(), normal),
        };
        across * bump.x + normal * bump.y - across.cross(normal).normalize() * bump.z
    })
}
