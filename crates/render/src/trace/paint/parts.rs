//! Spots where textures are blended by the shape: faces of meshes, components of blobs, and cutaways.

use super::Painter;
use crate::trace::groups::{Groups, pick};
use crate::trace::palette::Cloth;
use kinora_base::{Rgb, Rgbft};
use kinora_scene::{PartTextures, TextureInstance};

/// One of the textures at a spot.
struct Portion {
    spot: u32,
    dress: TextureInstance,
    weight: f32,
}

impl Painter<'_> {
    /// Paints every spot's first portion, then every second, and so on, which keeps each spot's coats in order.
    pub(super) fn paint_parts(&mut self, spots: &[u32]) {
        self.sheets.strip(spots);
        let (mut groups, mut ranks) = (Groups::default(), Vec::new());
        spots.iter().for_each(|&spot| groups.of(self.traits(spot).parts.unwrap_or_default()).push(spot));
        for (parts, spots) in groups.into_vec() {
            self.find_portions(&self.tracer.stage.parts[parts as usize], &spots, &mut ranks);
        }
        for mut portions in ranks {
            portions.sort_by_key(|portion| portion.spot);
            let mut groups = Groups::default();
            for (index, portion) in portions.iter().enumerate() {
                self.frames[portion.spot as usize] = portion.dress.frame;
                groups.of(portion.dress.texture).push(index as u32);
            }
            for (texture, members) in groups.into_vec() {
                let members = members.iter().map(|&index| &portions[index as usize]);
                let (spots, weights) = members.map(|portion| (portion.spot, portion.weight)).unzip();
                self.paint_texture(texture, spots, Some(weights));
            }
        }
    }

    fn find_portions(&mut self, parts: &PartTextures, spots: &[u32], ranks: &mut Vec<Vec<Portion>>) {
        let mut blend = Vec::new();
        match parts {
            PartTextures::Numbered { textures, frame } => {
                for &spot in spots {
                    let point = self.spots.points.get(spot as usize);
                    for &(number, weight) in
                        &self.tracer.stage.world.texture_weights(point, &self.spots.hits, spot as usize)
                    {
                        let texture = number.and_then(|number| textures.get(number as usize));
                        let dress = texture.map(|&(texture, tint)| TextureInstance { texture, frame: *frame, tint });
                        blend.push((dress.unwrap_or_else(|| self.surface(spot).outside), weight));
                    }
                    self.take_blend(spot, &mut blend, ranks);
                }
            }
            PartTextures::Cutaway(cutaway) => {
                let held = cutaway.pieces_containing(&pick(&self.spots.points, spots));
                for (index, &spot) in spots.iter().enumerate() {
                    let holders = held.iter().filter(|(holds, _)| holds[index]);
                    let weight = 1.0 / holders.clone().count() as f32;
                    blend.extend(holders.map(|&(_, dress)| (dress, weight)));
                    self.take_blend(spot, &mut blend, ranks);
                }
            }
        }
    }

    /// Paints a spot's blend if that is quick, or else files its portions by rank. An empty one is the object's own.
    #[inline(always)]
    fn take_blend(&mut self, spot: u32, blend: &mut Vec<(TextureInstance, f32)>, ranks: &mut Vec<Vec<Portion>>) {
        if blend.is_empty() {
            blend.push((self.surface(spot).outside, 1.0));
        }
        let least = self.tracer.rules.adc_bailout;
        let visible = blend.iter().filter(|&&(_, weight)| weight >= least);
        if let Some((colour, finish, weight)) = self.mixed_colour(visible.clone()) {
            self.sheets.set_only_coat(spot as usize, colour, finish, weight);
        } else {
            for (rank, &(dress, weight)) in visible.enumerate() {
                ranks.resize_with(ranks.len().max(rank + 1), Vec::new);
                ranks[rank].push(Portion { spot, dress, weight });
            }
        }
        blend.clear();
    }

    /// Shading is linear in the colour, so textures that differ in nothing else, as a mesh's vertex colours do, can be
    /// mixed first and shaded once. Gives the colour, the finish and the whole weight.
    #[inline(always)]
    fn mixed_colour<'b>(&self, blend: impl Iterator<Item = &'b (TextureInstance, f32)>) -> Option<(Rgbft, u32, f32)> {
        let (mut sum, mut whole, mut common) = (Rgb::ZERO, 0.0, None);
        for &(dress, weight) in blend {
            let Cloth::Flat { colour, finish } = self.tracer.palette.cloths[dress.texture as usize] else {
                return None;
            };
            if colour.filter != 0.0 || *common.get_or_insert((colour.transmit, finish)) != (colour.transmit, finish) {
                return None;
            }
            (sum, whole) = (sum + colour.rgb * dress.tint * weight, whole + weight);
        }
        let (transmit, finish) = common.filter(|_| whole > 0.0)?;
        Some((Rgbft { rgb: sum / whole, filter: 0.0, transmit }, finish, whole))
    }
}
