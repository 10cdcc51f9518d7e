//! Evaluates the textures at hits, which gives them layers. Hits are grouped by texture only where a pattern must be
//! evaluated.

mod coloured;
mod flat;
mod parts;

use crate::integrator::Integrator;
use crate::integrator::groups::{gather, pick, slots_where};
use crate::integrator::interactions::Interactions;
use crate::integrator::layers::{Layers, layer_transmittance};
use crate::integrator::materials::{LayerMaterial, LayerPigment, Material, has_turbulent_film};
use crate::integrator::spaces::SpaceChange;
use kinora_base::{Column, Rgb, Vec3s, grey, vectorized, with_stack};
use kinora_field::{Colours, Normal, Pattern, SurfaceContext, TextureContext, Turbulence};
use kinora_scene::{Surface, SurfaceAttributes, Texture};
use std::borrow::Cow;

/// Hits that have the same texture.
struct HitGroup {
    /// The numbers of the hits, in rising order.
    hits: Vec<u32>,
    /// The hits' points, in the texture's space.
    points: Vec3s,
    /// The texture's share in a blend at each hit, or `None` if it is alone.
    weights: Option<Vec<f32>>,
}

struct Evaluator<'a> {
    integrator: &'a Integrator<'a>,
    interactions: &'a Interactions<'a>,
    layers: Layers<'a>,
    /// The frame of the texture that is being evaluated at each hit.
    frames: Column<u32>,
    /// The patterned textures around the one being evaluated, outermost first.
    enclosing: Vec<&'a Pattern>,
    /// Layers and their perturbed normals.
    bumps: Vec<(Vec<u32>, Vec3s)>,
    /// Each hit's normal as the textures so far have left it. These are kept only while a slope texture may read them.
    last_normals: Option<Vec3s>,
    cutoff: f32,
    wants_bumps: bool,
}

impl<'a> Integrator<'a> {
    /// Returns the layers at each hit. A layer is left out once no more than `cutoff` passes those above it. Without
    /// `wants_bumps`, normals are perturbed only where a pigment reads them.
    pub(super) fn evaluate_materials(
        &'a self,
        interactions: &'a Interactions,
        cutoff: f32,
        wants_bumps: bool,
    ) -> Layers<'a> {
        let mut evaluator = Evaluator {
            integrator: self,
            interactions,
            layers: Layers::new(interactions),
            frames: Column::zeros(interactions.len()),
            enclosing: Vec::new(),
            bumps: Vec::new(),
            last_normals: None,
            cutoff,
            wants_bumps,
        };
        let (groups, in_parts) = vectorized!(simd => evaluator.evaluate_flat(simd));
        for (texture, hits) in groups.into_vec() {
            evaluator.evaluate_texture(texture, hits, None);
        }
        if !in_parts.is_empty() {
            evaluator.evaluate_parts(&in_parts);
        }
        if self.stage.has_coloured_shapes {
            evaluator.apply_shape_colours();
        }
        let Evaluator { mut layers, bumps, .. } = evaluator;
        if !bumps.is_empty() {
            layers.set_normals(bumps);
        }
        if self.materials.has_turbulent_films && wants_bumps {
            layers.film_noise = self.film_noise(&layers);
        }
        layers
    }

    fn film_noise(&self, layers: &Layers) -> Column<f32> {
        let is_turbulent = |&layer: &usize| has_turbulent_film(self.materials.finish_of(layers, layer));
        let films: Vec<u32> = layers.all().filter(is_turbulent).map(|layer| layer as u32).collect();
        let points = films.iter().map(|&layer| layers.interactions.points.get(layers.hit(layer as usize))).collect();
        let turbulence = Turbulence { octaves: 5, ..Turbulence::default() };
        let mut noise = Column::zeros(layers.len());
        noise.scatter(&films, &turbulence.scalar(self.scene.settings.noise.generator, &points));
        noise
    }
}

impl<'a> Evaluator<'a> {
    fn surface(&self, hit: u32) -> &'a Surface {
        &self.integrator.stage.surfaces[self.interactions.leaf(hit as usize) as usize]
    }

    fn attributes(&self, hit: u32) -> &'a SurfaceAttributes {
        self.integrator.stage.attributes_of(self.interactions.leaf(hit as usize))
    }

    fn evaluate_texture(&mut self, texture: u32, hits: Vec<u32>, weights: Option<Vec<f32>>) {
        let material = &self.integrator.materials.by_texture[texture as usize];
        let points =
            if matches!(material, Material::Flat { .. }) { Vec3s::default() } else { self.texture_points(&hits) };
        self.evaluate_material(material, HitGroup { hits, points, weights });
    }

    fn texture_points(&self, hits: &[u32]) -> Vec3s {
        let mut points = pick(&self.interactions.points, hits).into_owned();
        if self.integrator.has_uv_mapping {
            for (index, &hit) in hits.iter().enumerate().filter(|&(_, &hit)| self.attributes(hit).uv_mapping) {
                points.set(index, self.interactions.uvs().get(hit as usize));
            }
        }
        self.integrator.change_space(&mut points, &gather(&self.frames, hits), SpaceChange::PointsIn);
        points
    }

    fn evaluate_material(&mut self, material: &'a Material<'a>, group: HitGroup) {
        match *material {
            Material::Flat { colour, finish } => {
                let material = LayerMaterial { pigment: LayerPigment::Uniform(colour), normal: None, finish };
                self.evaluate_layers(&[material], group);
            }
            Material::Layers(ref materials) => self.evaluate_layers(materials, group),
            Material::Patterned { pattern, map } => {
                // POV-Ray evaluates the later of two entries first, and a slope in the earlier one sees its bumps.
                let sees_bumps = map.entries.iter().any(
                    |(_, entry)| matches!(&**entry, Texture::Patterned { pattern, .. } if pattern.reads_surface()),
                );
                let shares = self.with_context(&group, pattern.reads_surface(), None, |context| match sees_bumps {
                    true => map.split_by(pattern, context, &|_, _| false),
                    false => map.split(pattern, context),
                });
                let starts_keeping = sees_bumps && self.last_normals.is_none();
                if starts_keeping {
                    self.last_normals = Some(self.interactions.normals().clone());
                }
                if group.weights.is_none() {
                    self.layers.clear_hits(&group.hits);
                }
                self.enclosing.push(pattern);
                for share in shares.into_iter().rev().take_while(|_| !self.integrator.cancel.is_set()) {
                    let outer = |index: u32| group.weights.as_ref().map_or(1.0, |weights| weights[index as usize]);
                    let weights = share.indices.iter().zip(share.weights.iter()).map(|(&index, w)| outer(index) * w);
                    let (hits, weights) = (gather(&group.hits, &share.indices), Some(weights.collect()));
                    let entry = self.integrator.materials.entry(share.entry);
                    with_stack(|| self.evaluate_material(entry, HitGroup { hits, points: share.points, weights }));
                }
                self.enclosing.pop();
                if starts_keeping {
                    self.last_normals = None;
                }
            }
        }
    }

    fn evaluate_layers(&mut self, materials: &[LayerMaterial], mut group: HitGroup) {
        let (mut layers, mut in_order) = match &group.weights {
            Some(weights) => (self.layers.add_stacks(&group.hits, weights), false),
            None => (group.hits.clone(), group.hits.len() == self.interactions.len()),
        };
        let (mut tops, mut transmittance) = (Vec::new(), Vec::new());
        for (depth, material) in materials.iter().enumerate() {
            let reads_surface = matches!(material.pigment, LayerPigment::Varied(pigment) if pigment.reads_surface());
            let normal = material.normal.filter(|_| self.wants_bumps || reads_surface);
            let perturbed = normal.map(|normal| self.perturb(normal, &group));
            if let (Some(last), Some(perturbed)) = (&mut self.last_normals, &perturbed) {
                last.scatter(&group.hits, perturbed);
            }
            let colours = match material.pigment {
                LayerPigment::Uniform(colour) => Colours::filled(layers.len(), colour),
                LayerPigment::Varied(pigment) => {
                    self.with_context(&group, reads_surface, perturbed.as_ref(), |at| pigment.colours(at))
                }
            };
            self.layers.set_colours(&layers, in_order, &colours, material.finish);
            if let Some(perturbed) = perturbed {
                self.bumps.push((layers.clone(), perturbed));
            }
            if depth + 1 == materials.len() {
                break;
            }

            if depth == 0 {
                (tops, transmittance) = (layers.clone(), vec![Rgb::ONE; layers.len()]);
            }
            let open = slots_where(layers.len(), |index| {
                transmittance[index] *= layer_transmittance(colours.get(index));
                grey(transmittance[index]).abs() > self.cutoff
            });
            if open.is_empty() {
                break;
            }
            if open.len() < layers.len() {
                (tops, transmittance) = (gather(&tops, &open), gather(&transmittance, &open));
                group =
                    HitGroup { hits: gather(&group.hits, &open), points: group.points.gather(&open), weights: None };
            }
            (layers, in_order) = (self.layers.add_below(&tops, &group.hits), true);
        }
    }

    fn perturb(&self, normal: &Normal, group: &HitGroup) -> Vec3s {
        let frames = gather(&self.frames, &group.hits);
        let mut normals = pick(self.interactions.normals(), &group.hits).into_owned();
        self.integrator.change_space(&mut normals, &frames, SpaceChange::NormalsIn);
        normals = self.enclosing.iter().fold(normals, |normals, pattern| pattern.normals_to_inner(&normals));
        normals = self.with_context(group, normal.reads_surface(), None, |context| normal.perturb(context, &normals));
        normals = self.enclosing.iter().rfold(normals, |normals, pattern| pattern.normals_to_outer(&normals));
        self.integrator.change_space(&mut normals, &frames, SpaceChange::NormalsOut);
        normals
    }

    /// Calls `evaluate` with a group's texture context. The surface's data is gathered only if the pattern reads it.
    fn with_context<T>(
        &self,
        group: &HitGroup,
        reads_surface: bool,
        perturbed: Option<&Vec3s>,
        evaluate: impl FnOnce(TextureContext) -> T,
    ) -> T {
        let context = TextureContext::in_space(self.integrator.scene.settings.noise, &group.points);
        if !reads_surface {
            return evaluate(context);
        }
        let interactions = self.interactions;
        let [positions, ray_directions, uvs] =
            &[&interactions.points, &interactions.directions, interactions.uvs()].map(|all| pick(all, &group.hits));
        let last = self.last_normals.as_ref().unwrap_or_else(|| interactions.normals());
        let normals = &perturbed.map_or_else(|| pick(last, &group.hits), Cow::Borrowed);
        let surface = Some(SurfaceContext { positions, normals, ray_directions, uvs });
        evaluate(TextureContext { surface, ..context })
    }
}
