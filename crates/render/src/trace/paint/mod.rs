//! From spots to the texture layers there. Spots are grouped by texture only where a pattern must be evaluated.

mod flat;
mod parts;

use crate::trace::Tracer;
use crate::trace::frames::Change;
use crate::trace::groups::{gather, pick, slots_where};
use crate::trace::palette::{Cloth, Coating, Paint, has_turbulent_film};
use crate::trace::sheets::{Sheets, transmission};
use crate::trace::spots::Spots;
use kinora_base::{Column, Rgb, Vec3s, grey, vectorized, with_stack};
use kinora_field::{Colours, Normal, Pattern, SurfaceContext, TextureContext, Turbulence};
use kinora_scene::{Surface, SurfaceAttributes, Texture};
use std::borrow::Cow;

/// Spots that wear one texture.
struct Patch {
    /// Rising.
    spots: Vec<u32>,
    /// In the texture's space.
    points: Vec3s,
    /// The texture's share in a blend; `None` where it is alone.
    weights: Option<Vec<f32>>,
}

struct Painter<'a> {
    tracer: &'a Tracer<'a>,
    spots: &'a Spots<'a>,
    sheets: Sheets,
    /// For each spot, the frame of the texture being painted there.
    frames: Column<u32>,
    /// The patterned textures around the one being painted, outermost first.
    enclosing: Vec<&'a Pattern>,
    /// Sheets and their tilted normals.
    bumps: Vec<(Vec<u32>, Vec3s)>,
    /// For each spot, the normal as the textures so far have left it. Kept only while a slope texture may read it.
    last_normals: Option<Vec3s>,
    cutoff: f32,
    wants_bumps: bool,
}

impl Tracer<'_> {
    /// Layers are left out once no more than `cutoff` passes those above. Without `wants_bumps`, normals are tilted
    /// only where a pigment reads them.
    pub(in crate::trace) fn paint(&self, spots: &Spots, cutoff: f32, wants_bumps: bool) -> Sheets {
        let mut painter = Painter {
            tracer: self,
            spots,
            sheets: Sheets::new(spots.len()),
            frames: Column::zeros(spots.len()),
            enclosing: Vec::new(),
            bumps: Vec::new(),
            last_normals: None,
            cutoff,
            wants_bumps,
        };
        let (groups, in_parts) = vectorized!(simd => painter.paint_flat_spots(simd));
        for (texture, spots) in groups.into_vec() {
            painter.paint_texture(texture, spots, None);
        }
        if !in_parts.is_empty() {
            painter.paint_parts(&in_parts);
        }
        let Painter { mut sheets, bumps, .. } = painter;
        if !bumps.is_empty() {
            sheets.set_normals(spots.normals(), bumps);
        }
        if self.palette.has_turbulent_films && wants_bumps {
            sheets.film_noise = self.film_noise(spots, &sheets);
        }
        sheets
    }

    fn film_noise(&self, spots: &Spots, sheets: &Sheets) -> Column<f32> {
        let is_turbulent = |&sheet: &usize| has_turbulent_film(self.palette.finish_of(sheets, sheet));
        let films: Vec<u32> = sheets.all().filter(is_turbulent).map(|sheet| sheet as u32).collect();
        let spot = |film: usize| sheets.spot(films[film] as usize);
        let points = Vec3s::from_fn(films.len(), |film| spots.points.get(spot(film)));
        let turbulence = Turbulence { octaves: 5, ..Turbulence::default() };
        let mut noise = Column::zeros(sheets.len());
        noise.scatter(&films, &turbulence.scalar(self.scene.settings.noise.generator, &points));
        noise
    }
}

impl<'a> Painter<'a> {
    fn surface(&self, spot: u32) -> &'a Surface {
        &self.tracer.stage.surfaces[self.spots.leaf(spot as usize) as usize]
    }

    fn traits(&self, spot: u32) -> &'a SurfaceAttributes {
        self.tracer.stage.attributes_of(self.spots.leaf(spot as usize))
    }

    fn paint_texture(&mut self, texture: u32, spots: Vec<u32>, weights: Option<Vec<f32>>) {
        let cloth = &self.tracer.palette.cloths[texture as usize];
        let points = if matches!(cloth, Cloth::Flat { .. }) { Vec3s::default() } else { self.texture_points(&spots) };
        self.paint_cloth(cloth, Patch { spots, points, weights });
    }

    fn texture_points(&self, spots: &[u32]) -> Vec3s {
        let mut points = pick(&self.spots.points, spots).into_owned();
        if self.tracer.has_uv_mapping {
            for (index, &spot) in spots.iter().enumerate().filter(|&(_, &spot)| self.traits(spot).uv_mapping) {
                points.set(index, self.spots.uvs().get(spot as usize));
            }
        }
        self.tracer.reframe(&mut points, &gather(&self.frames, spots), Change::PointsIn);
        points
    }

    fn paint_cloth(&mut self, cloth: &'a Cloth<'a>, patch: Patch) {
        match *cloth {
            Cloth::Flat { colour, finish } => {
                self.paint_layers(&[Coating { paint: Paint::Uniform(colour), normal: None, finish }], patch);
            }
            Cloth::Layers(ref layers) => self.paint_layers(layers, patch),
            Cloth::Patterned { pattern, map } => {
                // POV-Ray paints the later of two entries first, and a slope in the earlier one sees its bumps.
                let sees_bumps = map.entries.iter().any(
                    |(_, entry)| matches!(&**entry, Texture::Patterned { pattern, .. } if pattern.reads_surface()),
                );
                let shares = self.ask(&patch, pattern.reads_surface(), None, |context| match sees_bumps {
                    true => map.split_by(pattern, context, &|_, _| false),
                    false => map.split(pattern, context),
                });
                let starts_keeping = sees_bumps && self.last_normals.is_none();
                if starts_keeping {
                    self.last_normals = Some(self.spots.normals().clone());
                }
                if patch.weights.is_none() {
                    self.sheets.strip(&patch.spots);
                }
                self.enclosing.push(pattern);
                for share in shares.into_iter().rev().take_while(|_| !self.tracer.cancel.is_set()) {
                    let outer = |index: u32| patch.weights.as_ref().map_or(1.0, |weights| weights[index as usize]);
                    let weights = share.indices.iter().zip(share.weights.iter()).map(|(&index, w)| outer(index) * w);
                    let (spots, weights) = (gather(&patch.spots, &share.indices), Some(weights.collect()));
                    let entry = self.tracer.palette.entry(share.entry);
                    with_stack(|| self.paint_cloth(entry, Patch { spots, points: share.points, weights }));
                }
                self.enclosing.pop();
                if starts_keeping {
                    self.last_normals = None;
                }
            }
        }
    }

    fn paint_layers(&mut self, layers: &[Coating], mut patch: Patch) {
        let (mut sheets, mut in_order) = match &patch.weights {
            Some(weights) => (self.sheets.add_coats(&patch.spots, weights), false),
            None => (patch.spots.clone(), patch.spots.len() == self.spots.len()),
        };
        let (mut tops, mut passing) = (Vec::new(), Vec::new());
        for (depth, layer) in layers.iter().enumerate() {
            let reads_surface = matches!(layer.paint, Paint::Varied(pigment) if pigment.reads_surface());
            let normal = layer.normal.filter(|_| self.wants_bumps || reads_surface);
            let tilted = normal.map(|normal| self.tilt(normal, &patch));
            if let (Some(last), Some(tilted)) = (&mut self.last_normals, &tilted) {
                last.scatter(&patch.spots, tilted);
            }
            let colours = match layer.paint {
                Paint::Uniform(colour) => Colours::filled(sheets.len(), colour),
                Paint::Varied(pigment) => self.ask(&patch, reads_surface, tilted.as_ref(), |at| pigment.colours(at)),
            };
            self.sheets.set_colours(&sheets, in_order, &colours, layer.finish);
            if let Some(tilted) = tilted {
                self.bumps.push((sheets.clone(), tilted));
            }
            if depth + 1 == layers.len() {
                break;
            }

            if depth == 0 {
                (tops, passing) = (sheets.clone(), vec![Rgb::ONE; sheets.len()]);
            }
            let open = slots_where(sheets.len(), |index| {
                passing[index] *= transmission(colours.get(index));
                grey(passing[index]).abs() > self.cutoff
            });
            if open.is_empty() {
                break;
            }
            if open.len() < sheets.len() {
                (tops, passing) = (gather(&tops, &open), gather(&passing, &open));
                patch = Patch { spots: gather(&patch.spots, &open), points: patch.points.gather(&open), weights: None };
            }
            (sheets, in_order) = (self.sheets.add_below(&tops, &patch.spots), true);
        }
    }

    fn tilt(&self, normal: &Normal, patch: &Patch) -> Vec3s {
        let frames = gather(&self.frames, &patch.spots);
        let mut normals = pick(self.spots.normals(), &patch.spots).into_owned();
        self.tracer.reframe(&mut normals, &frames, Change::NormalsIn);
        normals = self.enclosing.iter().fold(normals, |normals, pattern| pattern.normals_to_inner(&normals));
        normals = self.ask(patch, normal.reads_surface(), None, |context| normal.perturb(context, &normals));
        normals = self.enclosing.iter().rfold(normals, |normals, pattern| pattern.normals_to_outer(&normals));
        self.tracer.reframe(&mut normals, &frames, Change::NormalsOut);
        normals
    }

    /// Puts a question to a field. What it may read of the surface is gathered only if it does.
    fn ask<T>(
        &self,
        patch: &Patch,
        reads_surface: bool,
        tilted: Option<&Vec3s>,
        ask: impl FnOnce(TextureContext) -> T,
    ) -> T {
        let context = TextureContext::in_space(self.tracer.scene.settings.noise, &patch.points);
        if !reads_surface {
            return ask(context);
        }
        let spots = self.spots;
        let [positions, ray_directions, uvs] =
            &[&spots.points, &spots.directions, spots.uvs()].map(|all| pick(all, &patch.spots));
        let last = self.last_normals.as_ref().unwrap_or_else(|| spots.normals());
        let normals = &tilted.map_or_else(|| pick(last, &patch.spots), Cow::Borrowed);
        ask(TextureContext { surface: Some(SurfaceContext { positions, normals, ray_directions, uvs }), ..context })
    }
}
