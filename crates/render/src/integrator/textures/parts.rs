//! Evaluates the textures that a shape blends: at faces of meshes, components of blobs, and cutaways.

use super::Evaluator;
use crate::integrator::groups::{Groups, pick};
use crate::integrator::materials::Material;
use kinora_base::{Rgb, Rgbft};
use kinora_scene::{PartTextures, TextureInstance};

/// One of the textures at a hit.
struct WeightedTexture {
    hit: u32,
    instance: TextureInstance,
    weight: f32,
}

impl Evaluator<'_> {
    /// Evaluates every hit's first texture, then every second, and so on, which keeps each hit's stacks in order.
    pub(super) fn evaluate_parts(&mut self, hits: &[u32]) {
        self.layers.clear_hits(hits);
        let (mut groups, mut ranks) = (Groups::default(), Vec::new());
        hits.iter().for_each(|&hit| groups.of(self.attributes(hit).parts.unwrap_or_default()).push(hit));
        for (parts, hits) in groups.into_vec() {
            self.find_blends(&self.integrator.stage.parts[parts as usize], &hits, &mut ranks);
        }
        for mut entries in ranks {
            entries.sort_by_key(|entry| entry.hit);
            let mut groups = Groups::default();
            for (index, entry) in entries.iter().enumerate() {
                self.frames[entry.hit as usize] = entry.instance.frame;
                groups.of(entry.instance.texture).push(index as u32);
            }
            for (texture, members) in groups.into_vec() {
                let members = members.iter().map(|&index| &entries[index as usize]);
                let (hits, weights) = members.map(|entry| (entry.hit, entry.weight)).unzip();
                self.evaluate_texture(texture, hits, Some(weights));
            }
        }
    }

    fn find_blends(&mut self, parts: &PartTextures, hits: &[u32], ranks: &mut Vec<Vec<WeightedTexture>>) {
        let mut blend = Vec::new();
        match parts {
            PartTextures::Numbered { textures, frame } => {
                for &hit in hits {
                    let point = self.interactions.points.get(hit as usize);
                    for &(number, weight) in
                        &self.integrator.stage.world.texture_weights(point, &self.interactions.hits, hit as usize)
                    {
                        let texture = number.and_then(|number| textures.get(number as usize));
                        let instance = texture.map(|&(texture, tint)| TextureInstance { texture, frame: *frame, tint });
                        blend.push((instance.unwrap_or_else(|| self.surface(hit).outside), weight));
                    }
                    self.take_blend(hit, &mut blend, ranks);
                }
            }
            PartTextures::Cutaway(cutaway) => {
                let held = cutaway.pieces_containing(&pick(&self.interactions.points, hits));
                for (index, &hit) in hits.iter().enumerate() {
                    let holders = held.iter().filter(|(holds, _)| holds[index]);
                    let weight = 1.0 / holders.clone().count() as f32;
                    blend.extend(holders.map(|&(_, instance)| (instance, weight)));
                    self.take_blend(hit, &mut blend, ranks);
                }
            }
        }
    }

    /// Evaluates a hit's blend if that is quick, or else files its textures by rank. An empty blend is the object's own
    /// texture.
    #[inline(always)]
    fn take_blend(&mut self, hit: u32, blend: &mut Vec<(TextureInstance, f32)>, ranks: &mut Vec<Vec<WeightedTexture>>) {
        if blend.is_empty() {
            blend.push((self.surface(hit).outside, 1.0));
        }
        let least = self.integrator.config.adc_bailout;
        let visible = blend.iter().filter(|&&(_, weight)| weight >= least);
        if let Some((colour, finish, weight)) = self.mixed_colour(visible.clone()) {
            self.layers.set_only_layer(hit as usize, colour, finish, weight);
        } else {
            for (rank, &(instance, weight)) in visible.enumerate() {
                ranks.resize_with(ranks.len().max(rank + 1), Vec::new);
                ranks[rank].push(WeightedTexture { hit, instance, weight });
            }
        }
        blend.clear();
    }

    /// Returns the mixed colour, the finish and the whole weight of textures that differ only in colour, as a mesh's
    /// vertex colours do. Shading is linear in the colour, so they can be shaded as one.
    #[inline(always)]
    fn mixed_colour<'b>(&self, blend: impl Iterator<Item = &'b (TextureInstance, f32)>) -> Option<(Rgbft, u32, f32)> {
        let (mut sum, mut whole, mut common) = (Rgb::ZERO, 0.0, None);
        for &(instance, weight) in blend {
            let Material::Flat { colour, finish } = self.integrator.materials.by_texture[instance.texture as usize]
            else {
                return None;
            };
            if colour.filter != 0.0 || *common.get_or_insert((colour.transmit, finish)) != (colour.transmit, finish) {
                return None;
            }
            (sum, whole) = (sum + colour.rgb * instance.tint * weight, whole + weight);
        }
        let (transmit, finish) = common.filter(|_| whole > 0.0)?;
        Some((Rgbft { rgb: sum / whole, filter: 0.0, transmit }, finish, whole))
    }
}
