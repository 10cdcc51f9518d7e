//! Evaluates the hits that have one plain colour, and groups the rest by texture.

use super::Evaluator;
use crate::integrator::groups::Groups;
use crate::integrator::materials::Material;
use crate::simd::*;
use kinora_base::{BLOCK, Rgbft};
use kinora_field::Colours;

impl Evaluator<'_> {
    /// Evaluates the hits that need only a look-up. Returns the rest by texture, and those whose parts have textures.
    #[simd]
    pub(super) fn evaluate_flat<S: Simd>(&mut self, simd: S) -> (Groups, Vec<u32>) {
        let (mut groups, mut in_parts, interactions) = (Groups::default(), Vec::new(), self.interactions);
        for (block, leaves) in interactions.hits.leaves.blocks().iter().enumerate() {
            let (start, mut left) = ((block * BLOCK) as u32, lanes_within(interactions.len(), block));
            let (mut textures, mut patterned, mut parted) = ([0; BLOCK], 0, 0);
            while left != 0 {
                let first = left.trailing_zeros();
                let mut lanes = left & to_lanes(u32x16::load_array_ref(simd, leaves).simd_eq(leaves[first as usize]));
                let attributes = self.attributes(start + first);
                let inside = attributes.inside.filter(|_| interactions.is_back_face((start + first) as usize));
                if attributes.inside.is_some() {
                    lanes &= if inside.is_some() {
                        interactions.back_face_lanes(block)
                    } else {
                        !interactions.back_face_lanes(block)
                    };
                }
                left &= !lanes;
                let (instance, chosen) = (inside.unwrap_or(self.surface(start + first).outside), to_mask(simd, lanes));
                let material = &self.integrator.materials.by_texture[instance.texture as usize];
                if inside.is_none() && attributes.parts.is_some() {
                    parted |= lanes;
                } else if let Material::Flat { colour, finish } = *material {
                    self.fill(block, chosen, Rgbft { rgb: colour.rgb * instance.tint, ..colour }, finish);
                } else {
                    store_masked(&mut self.frames.blocks_mut()[block], chosen, instance.frame);
                    store_masked(&mut textures, chosen, instance.texture);
                    patterned |= lanes;
                }
            }
            in_parts.extend(each_lane(parted).map(|lane| start + lane as u32));
            while patterned != 0 {
                let texture = textures[patterned.trailing_zeros() as usize];
                let lanes = patterned & to_lanes(u32x16::load_array(simd, textures).simd_eq(texture));
                match lanes {
                    Lanes::MAX => groups.of(texture).extend(start..start + BLOCK as u32),
                    _ => groups.of(texture).extend(each_lane(lanes).map(|lane| start + lane as u32)),
                }
                patterned &= !lanes;
            }
        }
        (groups, in_parts)
    }

    #[inline(always)]
    fn fill<S: Simd>(&mut self, block: usize, lanes: mask32x16<S>, colour: Rgbft, finish: u32) {
        let (simd, Colours { rgb, filter, transmit }) = (lanes.token(), &mut self.layers.colours);
        for (channel, value) in
            [&mut rgb.x, &mut rgb.y, &mut rgb.z, filter, transmit].into_iter().zip(colour.to_array())
        {
            channel.store(block, lanes.select(f32x16::splat(simd, value), channel.load(simd, block)));
        }
        store_masked(&mut self.layers.finishes.blocks_mut()[block], lanes, finish);
    }
}

#[inline(always)]
fn store_masked<S: Simd>(block: &mut [u32; BLOCK], lanes: mask32x16<S>, value: u32) {
    let simd = lanes.token();
    lanes.select(u32x16::splat(simd, value), u32x16::load_array_ref(simd, block)).store_array(block);
}
