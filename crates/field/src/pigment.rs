//! Pigments: a colour at every point.

use crate::columns::{map_columns, widen};
use crate::map::{any_within, average_weights, blend_colours};
use crate::{BlendMap, Blending, Colours, Pattern, PatternKind, TextureContext};
use kinora_base::{Column, Content, DAffine3, Rgbft, Rgbs, Shared, with_stack};
use kinora_kernel::shade::colour::grey;
use std::sync::LazyLock;

/// A `pigment` block, or a `density` of media.
#[derive(Clone, Debug, Content)]
pub struct Pigment {
    /// The pattern, which is shared so that a plain colour takes little memory.
    pub pattern: Shared<Pattern>,
    /// The colour while the pattern is [`PatternKind::Plain`].
    pub colour: Rgbft,
    /// The map. Without one, the pattern's default colours are used.
    pub map: Option<PigmentMap>,
    /// The colour that stands in for it at low quality.
    pub quick_colour: Option<Rgbft>,
}

/// The map of a pigment.
#[derive(Clone, Debug, Content)]
pub enum PigmentMap {
    /// A `color_map`.
    Colours(Shared<BlendMap<Rgbft>>),
    /// A `pigment_map`, or the entries of a list pattern.
    Pigments(Shared<BlendMap<Pigment>>),
}

impl Default for Pigment {
    fn default() -> Self {
        static PLAIN: LazyLock<Shared<Pattern>> = LazyLock::new(Shared::default);
        Self { pattern: PLAIN.clone(), colour: Rgbft::BLACK, map: None, quick_colour: None }
    }
}

impl Pigment {
    /// Makes a pigment of one colour.
    pub fn plain(colour: Rgbft) -> Self {
        Self { colour, ..Self::default() }
    }

    /// Returns the pigment's colour at each point.
    pub fn colours(&self, context: TextureContext) -> Colours {
        match (&self.pattern.kind, &self.map) {
            (PatternKind::Plain, _) => Colours::filled(context.points.len(), self.colour),
            (PatternKind::Image(image), _) => image.colours(&self.pattern.inner_points(context.points)),
            (PatternKind::ColourSource(colouring), _) => {
                let inner = self.pattern.inner_points(context.points);
                let points = context.surface.filter(|_| colouring.is_over_uv()).map_or(&*inner, |surface| surface.uvs);
                let rgb = Rgbs::from_fn(points.len(), |index| colouring.colour(points.get(index)));
                Colours { rgb, ..Colours::filled(points.len(), Rgbft::BLACK) }
            }
            (PatternKind::Channels { function, .. }, _) => {
                function.colours(&self.pattern.inner_points(context.points), context.noise)
            }
            (kind, None) => self.look_up(kind.default_colours(), context),
            (_, Some(PigmentMap::Colours(map))) => self.look_up(&map.entries, context),
            (_, Some(PigmentMap::Pigments(map))) => {
                if let Some(blending) = map.blending {
                    return with_stack(|| self.blend(map, blending, context));
                }
                let plain = map.entries.iter().map(|(key, pigment)| Some((*key, pigment.uniform()?)));
                match plain.collect::<Option<Vec<_>>>() {
                    Some(entries) => self.look_up(&entries, context),
                    None => with_stack(|| self.mix(map, context)),
                }
            }
        }
    }

    fn look_up(&self, entries: &[(f32, Rgbft)], context: TextureContext) -> Colours {
        if !matches!(self.pattern.kind, PatternKind::Average) {
            return blend_colours(entries, &self.pattern.values(context));
        }
        let mean = average_weights(entries).fold([0.0; 5], |sum, (weight, colour)| {
            std::array::from_fn(|channel| sum[channel] + weight * colour.to_array()[channel])
        });
        Colours::filled(context.points.len(), Rgbft::from_array(mean))
    }

    fn mix(&self, map: &BlendMap<Pigment>, context: TextureContext) -> Colours {
        let mut sums = Colours::filled(context.points.len(), Rgbft::BLACK).into_channels();
        for batch in map.split(&self.pattern, context) {
            for (channel, sum) in batch.entry.colours(batch.context()).into_channels().iter().zip(&mut sums) {
                batch.accumulate(channel, sum);
            }
        }
        Colours::from_channels(sums)
    }

    fn blend(&self, map: &BlendMap<Pigment>, blending: Blending, context: TextureContext) -> Colours {
        let mut sums = vec![(glam::Vec4::ZERO, 0.0, 0.0); context.points.len()];
        for batch in map.split(&self.pattern, context) {
            let colours = batch.entry.colours(batch.context());
            for (place, (&index, &weight)) in batch.indices.iter().zip(batch.weights.iter()).enumerate() {
                let (colour, (coordinates, filter, transmit)) = (colours.get(place), &mut sums[index as usize]);
                *coordinates += blending.coordinates(colour.rgb) * weight;
                *filter += colour.filter * weight;
                *transmit += colour.transmit * weight;
            }
        }
        Colours::from_fn(sums.len(), |index| {
            let (coordinates, filter, transmit) = sums[index];
            Rgbft { rgb: blending.colour(coordinates), filter, transmit }
        })
    }

    /// Returns the pigment's values as a `pigment_pattern`.
    pub(crate) fn greys(&self, context: TextureContext) -> Column<f64> {
        let colours = with_stack(|| self.colours(context));
        let greys = widen(&map_columns!(Column<f32>: rgb in colours.rgb => grey(rgb)));
        let has_gaps = |pigment: &Self| matches!(&pigment.pattern.kind, PatternKind::Image(image) if image.once);
        if !has_gaps(self) && !any_within(self.inner_map(), Self::inner_map, has_gaps) {
            return greys;
        }
        let coverage = self.coverage(context);
        Column::from_fn(greys.len(), |index| if coverage[index] > 0.0 { greys[index] } else { 0.0 })
    }

    /// Returns the share of each point's colour that does not come from beyond the edge of a `once` image.
    fn coverage(&self, context: TextureContext) -> Column<f32> {
        if let PatternKind::Image(image) = &self.pattern.kind {
            return image.coverage(&self.pattern.inner_points(context.points));
        }
        let Some(map) = self.inner_map() else { return Column::filled(context.points.len(), 1.0) };
        let mut sums = Column::zeros(context.points.len());
        for batch in map.split(&self.pattern, context) {
            batch.accumulate(&with_stack(|| batch.entry.coverage(batch.context())), &mut sums);
        }
        sums
    }

    /// Returns the pigment's colour, if that is the same everywhere.
    pub fn uniform(&self) -> Option<Rgbft> {
        matches!(self.pattern.kind, PatternKind::Plain).then_some(self.colour)
    }

    /// Returns true only if the pigment has no filter or transmit anywhere.
    pub fn is_opaque(&self) -> bool {
        !self.has_clear_colours() && !any_within(self.inner_map(), Self::inner_map, Self::has_clear_colours)
    }

    /// Tells whether the pigment has filter or transmit of its own, not counting the pigments in its map.
    fn has_clear_colours(&self) -> bool {
        match (&self.pattern.kind, &self.map) {
            (PatternKind::Plain, _) => !self.colour.is_opaque(),
            (PatternKind::Image(image), _) => !image.is_opaque(),
            (PatternKind::Channels { is_opaque, .. }, _) => !is_opaque,
            (_, Some(PigmentMap::Colours(map))) => map.entries.iter().any(|(_, colour)| !colour.is_opaque()),
            _ => false,
        }
    }

    fn inner_map(&self) -> Option<&BlendMap<Self>> {
        match (&self.pattern.kind, &self.map) {
            (PatternKind::Plain | PatternKind::Image(_) | PatternKind::Channels { .. }, _) => None,
            (_, Some(PigmentMap::Pigments(map))) => Some(map),
            _ => None,
        }
    }

    /// Tells whether the pigment, or any pigment in its map, needs the context's surface.
    pub fn reads_surface(&self) -> bool {
        let reads = |pigment: &Self| pigment.pattern.reads_surface();
        reads(self) || any_within(self.inner_map(), Self::inner_map, reads)
    }

    /// Moves the pattern by a transform.
    pub fn transform(&mut self, by: &DAffine3) {
        self.pattern.make_mut().transform(by);
    }
}
