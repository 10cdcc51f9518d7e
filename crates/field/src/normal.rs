//! Normals: patterns that tilt a surface without moving it.

use crate::columns::{map_columns, widen, widen_vectors};
use crate::map::{Segments, any_within};
use crate::pattern::nearest_sites;
use crate::{BlendMap, Facets, ImageMap, Pattern, PatternKind, TextureContext, vector_noise};
use kinora_base::{Column, Content, DAffine3, DVec2, Shared, Vec3s, with_stack};
use kinora_kernel::noise::Metric;
use kinora_kernel::pattern::bump::{self, TETRAHEDRON};
use kinora_kernel::{Mask, Real};

/// A `normal` block.
#[derive(Clone, Debug, Content)]
pub struct Normal {
    /// The pattern whose values are the heights of the bumps.
    pub pattern: Pattern,
    /// The number after the pattern, or `bump_size`.
    pub amount: f32,
    /// The step of the finite differences that find the pattern's gradient.
    pub accuracy: f32,
    /// Its `slope_map` or `normal_map`.
    pub map: Option<NormalMap>,
}

/// The map of a normal.
#[derive(Clone, Debug, Content)]
pub enum NormalMap {
    /// A `slope_map`, whose entries are a height and a slope.
    Slopes(Shared<BlendMap<DVec2>>),
    /// A `normal_map`, or the entries of a list pattern.
    Normals(Shared<BlendMap<Normal>>),
}

impl Default for Normal {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self { pattern: Pattern::default(), amount: 0.5, accuracy: 0.02, map: None }
    }
}

impl Normal {
    /// Tilts `normals`, which are in the space of the context's points and may have any length. The results have unit
    /// length.
    pub fn perturb(&self, context: TextureContext, normals: &Vec3s) -> Vec3s {
        self.tilt(context, normals, false)
    }

    fn tilt(&self, context: TextureContext, normals: &Vec3s, inherits_no_bump_scale: bool) -> Vec3s {
        let no_bump_scale = inherits_no_bump_scale || self.pattern.no_bump_scale;
        let normals = self.pattern.transform_inward(normals, !no_bump_scale);
        let inner_points = || self.pattern.inner_points(context.points);
        let tilted = match (&self.pattern.kind, &self.map) {
            (PatternKind::Plain, _) => normals,
            (PatternKind::Image(image), _) => bump_map(image, self.amount.into(), &inner_points(), &normals),
            (PatternKind::Facets(facets), _) => facets.tilt(&inner_points(), &normals),
            (_, Some(NormalMap::Normals(map))) => with_stack(|| self.mix(map, context, &normals, no_bump_scale)),
            _ if self.amount == 0.0 => normals,
            _ => {
                let (bumps, amount) = (self.bumps(context.at(&inner_points())), f64::from(self.amount));
                map_columns!(Vec3s: normal in normals, bump in bumps => normal + bump * bump.x.constant(amount))
            }
        };
        self.pattern.normals_to_outer(&tilted)
    }

    fn mix(&self, map: &BlendMap<Normal>, context: TextureContext, normals: &Vec3s, no_bump_scale: bool) -> Vec3s {
        let mut sums = Vec3s::zeros(normals.len());
        for batch in map.split(&self.pattern, context) {
            let tilted = batch.entry.tilt(batch.context(), &normals.gather(&batch.indices), no_bump_scale);
            tilted.zip(sums.as_mut(), |component, sum| batch.accumulate(&component, sum));
        }
        sums
    }

    /// Returns what an amount of 1 adds to the normals.
    fn bumps(&self, context: TextureContext) -> Vec3s {
        if let PatternKind::Named(named) = &self.pattern.kind
            && let Some(bumps) = named.row.bumps
        {
            return bumps(&self.pattern, named.parameters, context);
        }
        self.downhill(context)
    }

    /// Finds the bumps from the gradient of the pattern's values.
    fn downhill(&self, context: TextureContext) -> Vec3s {
        let accuracy = f64::from(self.accuracy);
        let [a, b, c, d] = TETRAHEDRON.map(|corner| {
            let step = corner * accuracy;
            let points = map_columns!(Vec3s: p in context.points => p + step);
            let values = self.pattern.inner_values(context.at(&points));
            match &self.map {
                Some(NormalMap::Slopes(map)) if !map.entries.is_empty() => heights(&map.entries, &values),
                _ => values,
            }
        });
        map_columns!(Vec3s: a in a, b in b, c in c, d in d => bump::downhill([a, b, c, d], accuracy))
    }

    fn inner_map(&self) -> Option<&BlendMap<Self>> {
        if let Some(NormalMap::Normals(map)) = &self.map { Some(map) } else { None }
    }

    /// Tells whether the normal, or any normal in its map, needs the context's surface.
    pub fn reads_surface(&self) -> bool {
        let reads = |normal: &Self| normal.pattern.reads_surface();
        reads(self) || any_within(self.inner_map(), Self::inner_map, reads)
    }

    /// Moves the pattern by a transform.
    pub fn transform(&mut self, by: &DAffine3) {
        self.pattern.transform(by);
    }

    /// Applies `no_bump_scale`, which the entries of its map inherit.
    pub fn set_no_bump_scale(&mut self) {
        self.pattern.no_bump_scale = true;
    }
}

/// Looks values up in a slope map, which joins its entries with Hermite curves.
fn heights(entries: &[(f32, DVec2)], values: &Column<f64>) -> Column<f64> {
    let segments = Segments::find(entries, values);
    let mut heights = Column::zeros(values.len());
    for ((height, &upper), &along) in heights.iter_mut().zip(segments.upper.iter()).zip(segments.along.iter()) {
        let (from, to) = (entries[upper.saturating_sub(1) as usize].1, entries[upper as usize].1);
        *height = bump::hermite(from.into(), to.into(), f64::from(along));
    }
    heights
}

impl Facets {
    fn tilt(&self, points: &Vec3s, normals: &Vec3s) -> Vec3s {
        // POV-Ray takes no absolute values for this exponent.
        let metric = if self.metric == 1.0 { Metric::Signed } else { Metric::new(self.metric) };
        // POV-Ray's facets are at least this large.
        let (scale, coords) = (1.0 / self.size.max(1e-6), self.coords);
        let source = if coords == 0.0 { normals } else { points };
        let sites = nearest_sites(metric, &map_columns!(Vec3s: p in source => p * p.x.constant(scale)));
        if coords == 0.0 {
            return sites;
        }
        let noise = widen_vectors(&vector_noise(&sites));
        map_columns!(Vec3s: normal in normals, noise in noise => bump::facet(normal, noise, coords))
    }
}

fn bump_map(image: &ImageMap, amount: f64, points: &Vec3s, normals: &Vec3s) -> Vec3s {
    let [here, left, right] = image.bump_heights(points).each_ref().map(widen);
    map_columns!(Vec3s: normal in normals, here in here, left in left, right in right => {
        here.is_nan().select(normal, bump::bump_map(normal, [here * amount, left * amount, right * amount]))
    })
}
