//! Gives hits the colours that their spheres, tubes or vertices have from data.

use super::Evaluator;
use kinora_shape::bulk::Coloured;

impl Evaluator<'_> {
    /// Replaces the colour of the top layer of each texture at such hits. Its transparency and finish stay.
    pub(super) fn apply_shape_colours(&mut self) {
        let (world, interactions) = (&self.integrator.stage.world, self.interactions);
        let mut last = (kinora_shape::MISS, None);
        for block in 0..self.layers.block_count() {
            if self.layers.tops_of_block(block).is_some() {
                continue;
            }
            for lane in kinora_base::lanes::each_lane(self.layers.lanes(block)) {
                let layer = block * kinora_base::BLOCK + lane;
                let hit = self.layers.hit(layer);
                let leaf = interactions.leaf(hit);
                if leaf != last.0 {
                    last = (leaf, world.downcast::<Coloured>(leaf as usize));
                }
                if let Some((shape, to_local)) = last.1 {
                    let point = || {
                        let point = interactions.points.get(hit);
                        to_local.map_or(point, |to_local| to_local.transform_point3(point))
                    };
                    self.layers.colours.rgb.set(layer, shape.colour(interactions.hits.get(hit), point));
                }
            }
        }
    }
}
