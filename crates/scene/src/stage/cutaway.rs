//! For `cutaway_textures`, finds the textured pieces of a CSG, whose mix its cut faces show.

use super::TextureInstance;
use super::materials::Materials;
use crate::pose::Pose;
use crate::{Body, Combination, Csg, Object, Volume};
use kinora_base::{Column, Content, Vec3s, with_stack};
use kinora_field::{Inside, NoiseSettings};

/// Textured primitives, each after the intersections and differences that lie between it and the object being cut.
pub struct Cutaway(Vec<Piece>);

struct Piece {
    volume: Volume,
    /// The number of the piece outside which this one does not count.
    within: Option<usize>,
    /// The piece's texture. A CSG has none, and only limits other pieces.
    texture: Option<TextureInstance>,
}

/// What a child has from the objects between it and the one being cut.
#[derive(Clone, Copy, Default)]
struct Inherited {
    within: Option<usize>,
    texture: Option<TextureInstance>,
    /// Whether the child holds every point of `within`, and so limits nothing further.
    is_implied: bool,
}

struct Collector<'a> {
    materials: &'a mut Materials,
    noise: NoiseSettings,
    pieces: Vec<Piece>,
}

/// Returns the first child of a difference, if that is a difference whose cutaway serves both.
///
/// The outer cutaway would only add the child as a limit, and shows only on faces that lie inside the child.
pub(super) fn earlier_cut<'a>(object: &'a Object, pose: &Pose) -> Option<&'a Object> {
    let uncut = |object: &'a Object, pose: &Pose| match &object.body {
        Body::Csg(csg) if csg.combination == Combination::Difference && !pose.within(object).inverted => {
            csg.children.first().filter(|_| object.flags.cutaway_textures)
        }
        _ => None,
    };
    uncut(object, pose).filter(|child| child.texture.is_none() && uncut(child, &pose.within(object)).is_some())
}

impl Cutaway {
    /// Collects an object's pieces, or returns `None` if nothing in it has a texture.
    pub(super) fn new(object: &Object, pose: &Pose, materials: &mut Materials, noise: NoiseSettings) -> Option<Self> {
        let mut collector = Collector { materials, noise, pieces: Vec::new() };
        let (mut object, mut pose) = (object, *pose);
        while let Some(earlier) = earlier_cut(object, &pose) {
            (object, pose) = (earlier, pose.within(object));
        }
        collector.add_children(object, &pose, Inherited::default());
        Some(Self(collector.pieces)).filter(|cutaway| cutaway.textures().next().is_some())
    }

    pub(super) fn textures(&self) -> impl Iterator<Item = TextureInstance> {
        self.0.iter().filter_map(|piece| piece.texture)
    }

    /// Returns, for each textured piece, the points that it holds and its texture.
    pub fn pieces_containing(&self, points: &Vec3s) -> Vec<(Column<bool>, TextureInstance)> {
        let mut all: Vec<Column<bool>> = Vec::with_capacity(self.0.len());
        for piece in &self.0 {
            let mut inside = piece.volume.contains(points);
            if let Some(within) = piece.within {
                inside.iter_mut().zip(all[within].iter()).for_each(|(inside, within)| *inside &= within);
            }
            all.push(inside);
        }
        all.into_iter().zip(&self.0).filter_map(|(inside, piece)| Some((inside, piece.texture?))).collect()
    }

    /// Returns what stands for the cutaway in digests.
    pub(super) fn digest_of(&self, materials: &Materials) -> impl Content {
        let digest_of = |piece: &Piece| {
            (&piece.volume, piece.within, piece.texture.map(|texture| materials.digest_of(texture))).digest()
        };
        self.0.iter().map(digest_of).collect::<Vec<_>>()
    }
}

fn intersects(csg: &Csg) -> bool {
    matches!(csg.combination, Combination::Intersection | Combination::Difference)
}

impl Collector<'_> {
    fn add_children(&mut self, object: &Object, pose: &Pose, inherited: Inherited) {
        let Body::Csg(csg) = &object.body else { return };
        let pose = pose.within(object);
        let asked = if csg.combination == Combination::Difference { 1 } else { usize::MAX };
        let is_implied = inherited.is_implied && intersects(csg) && !pose.inverted;
        for child in csg.children.iter().take(asked) {
            let own = child.texture.as_ref().map(|texture| self.materials.instance(texture, child, &pose));
            let mut inherited = Inherited { texture: own.or(inherited.texture), is_implied, ..inherited };
            match &child.body {
                Body::Csg(inner) => {
                    if intersects(inner) && !is_implied {
                        inherited.within = self.add(child, &pose, Inherited { texture: None, ..inherited });
                        inherited.is_implied = true;
                    }
                    with_stack(|| self.add_children(child, &pose, inherited));
                }
                _ if inherited.texture.is_some() => _ = self.add(child, &pose, inherited),
                _ => {}
            }
        }
    }

    /// Adds a piece and returns its number, unless the object is a light.
    fn add(&mut self, object: &Object, pose: &Pose, Inherited { within, texture, .. }: Inherited) -> Option<usize> {
        let solid = pose.solid(object)?;
        let (digest, texture) = (solid.digest(), texture.map(|texture| self.materials.untinted(texture)));
        self.pieces.push(Piece { volume: Volume::of_solid(Some(solid), digest, self.noise), within, texture });
        Some(self.pieces.len() - 1)
    }
}
