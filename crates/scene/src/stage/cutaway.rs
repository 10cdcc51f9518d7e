//! `cutaway_textures`: the textured pieces of a CSG, whose mix its cut faces show.

use super::TextureInstance;
use super::wardrobe::Wardrobe;
use crate::pose::Pose;
use crate::{Body, Combination, Object, Volume};
use kinora_base::{Column, Content, Vec3s, with_stack};
use kinora_field::{Inside, NoiseSettings};

/// Textured primitives, each after the intersections and differences that lie between it and the object being cut.
pub struct Cutaway(Vec<Piece>);

struct Piece {
    volume: Volume,
    /// The number of the piece outside which this one does not count.
    within: Option<usize>,
    /// `None` for a CSG, which only limits others.
    dress: Option<TextureInstance>,
}

/// What a child has from the objects between it and the one being cut.
#[derive(Clone, Copy, Default)]
struct Around {
    within: Option<usize>,
    worn: Option<TextureInstance>,
}

struct Collector<'a> {
    wardrobe: &'a mut Wardrobe,
    noise: NoiseSettings,
    pieces: Vec<Piece>,
}

impl Cutaway {
    /// `None` if nothing in the object has a texture.
    pub(super) fn new(object: &Object, pose: &Pose, wardrobe: &mut Wardrobe, noise: NoiseSettings) -> Option<Self> {
        let mut collector = Collector { wardrobe, noise, pieces: Vec::new() };
        collector.add_children(object, pose, Around::default());
        Some(Self(collector.pieces)).filter(|cutaway| cutaway.dresses().next().is_some())
    }

    pub(super) fn dresses(&self) -> impl Iterator<Item = TextureInstance> {
        self.0.iter().filter_map(|piece| piece.dress)
    }

    /// For each textured piece, the points that it holds and what it wears.
    pub fn pieces_containing(&self, points: &Vec3s) -> Vec<(Column<bool>, TextureInstance)> {
        let mut all: Vec<Column<bool>> = Vec::with_capacity(self.0.len());
        for piece in &self.0 {
            let mut held = piece.volume.contains(points);
            if let Some(within) = piece.within {
                held.iter_mut().zip(all[within].iter()).for_each(|(held, within)| *held &= within);
            }
            all.push(held);
        }
        all.into_iter().zip(&self.0).filter_map(|(held, piece)| Some((held, piece.dress?))).collect()
    }

    /// Stands for it in digests.
    pub(super) fn look(&self, wardrobe: &Wardrobe) -> impl Content {
        let look =
            |piece: &Piece| (&piece.volume, piece.within, piece.dress.map(|dress| wardrobe.look(dress))).digest();
        self.0.iter().map(look).collect::<Vec<_>>()
    }
}

impl Collector<'_> {
    fn add_children(&mut self, object: &Object, pose: &Pose, around: Around) {
        let Body::Csg(csg) = &object.body else { return };
        let pose = pose.within(object);
        let asked = if csg.combination == Combination::Difference { 1 } else { usize::MAX };
        for child in csg.children.iter().take(asked) {
            let Around { mut within, worn } = around;
            let worn = child.texture.as_ref().map(|texture| self.wardrobe.dress(texture, child, &pose)).or(worn);
            match &child.body {
                Body::Csg(inner) => {
                    if matches!(inner.combination, Combination::Intersection | Combination::Difference) {
                        within = self.add(child, &pose, within, None);
                    }
                    with_stack(|| self.add_children(child, &pose, Around { within, worn }));
                }
                _ if worn.is_some() => _ = self.add(child, &pose, within, worn),
                _ => {}
            }
        }
    }

    /// Returns the piece's number, unless the object is a light.
    fn add(
        &mut self,
        object: &Object,
        pose: &Pose,
        within: Option<usize>,
        worn: Option<TextureInstance>,
    ) -> Option<usize> {
        let solid = pose.solid(object)?;
        let (digest, dress) = (solid.digest(), worn.map(|dress| self.wardrobe.untinted(dress)));
        self.pieces.push(Piece { volume: Volume::of_solid(Some(solid), digest, self.noise), within, dress });
        Some(self.pieces.len() - 1)
    }
}
