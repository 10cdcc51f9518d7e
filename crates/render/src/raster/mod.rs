//! Drafts: a surface drawn into a Z-buffer for the camera and a shadow buffer for each light.
//!
//! A draft stands in for its surface as a shape, so it is shaded, and hides and is hidden, like any other. A ray from
//! the camera or towards a light is answered from a buffer. Any other ray is traced.

mod buffer;
mod projection;
mod samples;

pub use projection::Viewpoint;
pub use samples::Samples;

use buffer::Buffer;
use kinora_base::Shared;
use kinora_base::lanes::{Lanes, each_lane};
use kinora_base::{Aabb, Content, DAffine3, DVec2, DVec3};
use kinora_field::NoiseSettings;
use kinora_shape::bspline::{BSpline, Look};
use kinora_shape::{AnyShape, Hit, HitPacket, Points, Ray, RayPacket, Shape, World};
use kinora_surface::Grid;
use projection::Projection;
use rayon::prelude::*;

/// The solid look is sampled at least every so many pixels. This and the numbers below are choices, which trade a
/// draft's speed for its likeness to the traced picture.
const SPACING: f64 = 6.0;
/// The samples are also so close that the look strays by no more than this many pixels.
const STRAY: f64 = 0.15;
/// Traced rays ignore their first few pixels, since they may start from what is drawn, a little off the true surface.
const CLEARANCE: f64 = 3.0;
/// Later surfaces are traced, which is quicker for many of them and bounds the memory.
const MAX_DRAFTS: usize = 48;
/// Later lights have their shadows traced, for the same reasons.
const MAX_LIGHTS: usize = 8;
/// The most pixels in all shadow buffers together.
const SHADOW_PIXELS: f64 = (1 << 23) as f64;
/// The most pixels along a side of one shadow buffer.
const SHADOW_SIDE: f64 = 768.0;
/// Marks the hits that came from a buffer.
const DRAWN: u32 = 1 << 31;
/// A shadow buffer has this many pixels along a side however small its surface looks, if the budget allows.
const MIN_SHADOW_SIDE: f64 = 128.0;

#[derive(Debug, Content)]
struct Draft {
    surface: Shared<AnyShape>,
    /// The viewpoints in the surface's space. The camera comes first.
    viewpoints: Vec<Viewpoint>,
    shadow_side: f64,
    #[content(skip)]
    drawing: Drawing,
}

#[derive(Debug)]
struct Drawing {
    bounds: Aabb,
    /// The samples of the surface. There are none unless the look is solid.
    grid: Grid,
    /// The buffers of each viewpoint.
    buffers: Vec<Vec<Buffer>>,
    camera: Projection,
}

/// Readies the B-spline surfaces of a world: as drafts if there are viewpoints, and otherwise for tracing.
/// Returns whether there are drafts.
pub(crate) fn prepare_surfaces(world: &mut World, viewpoints: &[Viewpoint]) -> bool {
    let viewpoints = &viewpoints[..viewpoints.len().min(1 + MAX_LIGHTS)];
    let mut drafts = Vec::new();
    for (shape, to_local, can_be_drafted) in world.shapes_mut() {
        let surface = shape.downcast::<Draft>().map_or(&*shape, |draft| &draft.surface);
        let Some(spline) = surface.downcast::<BSpline>() else { continue };
        if can_be_drafted && !viewpoints.is_empty() && drafts.len() < MAX_DRAFTS {
            spline.vertices();
            drafts.push((surface.clone(), shape, to_local.unwrap_or(&DAffine3::IDENTITY)));
        } else {
            spline.prepare_for_rays();
            *shape = surface.clone();
        }
    }
    let shadow_side = (SHADOW_PIXELS / (drafts.len() * viewpoints.len()) as f64).sqrt().min(SHADOW_SIDE);
    let any = !drafts.is_empty();
    drafts.into_par_iter().for_each(|(surface, shape, to_local)| {
        let viewpoints: Vec<_> = viewpoints.iter().map(|viewpoint| viewpoint.transformed(to_local)).collect();
        if shape.downcast::<Draft>().is_none_or(|old| old.viewpoints != viewpoints || old.shadow_side != shadow_side) {
            let drawing = Drawing::new(spline_of(&surface), &viewpoints, shadow_side);
            *shape = AnyShape::shared(Box::new(Draft { surface, viewpoints, shadow_side, drawing }));
        }
    });
    any
}

fn spline_of(surface: &AnyShape) -> &BSpline {
    surface.downcast().expect("only B-spline surfaces are drafted")
}

impl Drawing {
    fn new(spline: &BSpline, viewpoints: &[Viewpoint], shadow_side: f64) -> Self {
        let (bounds, net) = (spline.bounds(), spline.net());
        let camera = Projection::of_camera(&viewpoints[0], bounds);
        let mut grid = Grid::default();
        if matches!(spline.look(), Look::Solid) {
            let cuts = net.spaced(|span| {
                let scale = camera.detail(span.middle, span.length);
                (span.length * scale / SPACING).max((span.bow * scale / STRAY).sqrt())
            });
            grid = net.grid(cuts, true);
        }
        let size = bounds.size().length();
        let scale = camera.detail(bounds.centre(), size);
        let buffers_of = |(number, viewpoint): (usize, &Viewpoint)| {
            let side = (2.0 * size * scale).max(MIN_SHADOW_SIDE).min(shadow_side);
            let projections = if number == 0 { vec![camera] } else { Projection::of_light(viewpoint, bounds, side) };
            projections
                .into_iter()
                .map(|projection| Buffer::new(projection, number > 0, &grid, spline.vertices()))
                .collect()
        };
        let buffers = viewpoints.par_iter().enumerate().map(buffers_of).collect();
        Self { bounds, grid, buffers, camera }
    }

    /// Blends the four samples around a hit on the solid look.
    fn blend<T>(&self, hit: Hit, value: impl Fn(usize, usize) -> T) -> T
    where
        T: std::ops::Mul<f64, Output = T> + std::ops::Add<Output = T>,
    {
        let (corner, width) = ((hit.part & !DRAWN) as usize, self.grid.parameters[0].len());
        let (column, row, [across, down]) = (corner % width, corner / width, hit.coords.map(f64::from));
        let line = |row| value(column, row) * (1.0 - across) + value(column + 1, row) * across;
        line(row) * (1.0 - down) + line(row + 1) * down
    }
}

impl Draft {
    fn look_up(&self, viewpoint: usize, ray: &Ray) -> Option<Hit> {
        let mut hit = self.drawing.buffers[viewpoint].iter().find_map(|buffer| buffer.look_up(ray))?;
        // A hit before the bounds would be found or not by the order of the search.
        let sides = [self.drawing.bounds.min, self.drawing.bounds.max].map(|side| (side - ray.origin) / ray.direction);
        hit.distance = hit.distance.max(sides[0].min(sides[1]).max_element());
        hit.part |= DRAWN;
        (ray.t_min < hit.distance && hit.distance < ray.t_max).then_some(hit)
    }
}

impl Shape for Draft {
    fn name(&self) -> &'static str {
        self.surface.0.name()
    }

    fn bounds(&self) -> Aabb {
        self.drawing.bounds
    }

    fn intersect(&self, rays: &RayPacket, noise: NoiseSettings, found: &mut HitPacket) -> Lanes {
        let (mut drawn, mut hit_lanes, mut others) = (HitPacket::default(), 0, 0);
        for lane in each_lane(rays.active) {
            let ray = rays.ray(lane);
            let fits = |&number: &usize| self.viewpoints[number].is_along(&ray, number > 0);
            let Some(number) = (0..self.viewpoints.len()).find(fits) else {
                others |= 1 << lane;
                continue;
            };
            if let Some(hit) = self.look_up(number, &ray) {
                drawn.set(lane, hit);
                hit_lanes |= 1 << lane;
            }
        }
        let mut traced = 0;
        if others != 0 {
            let mut rays = RayPacket { active: others, ..*rays };
            for lane in each_lane(others) {
                let ray = rays.ray(lane);
                let error = CLEARANCE / self.drawing.camera.detail(ray.origin, 0.0);
                rays.t_min[lane] = ray.t_min.max(error / ray.direction.length());
            }
            traced = self.surface.0.intersect(&rays, noise, found);
        }
        for lane in each_lane(hit_lanes) {
            found.set(lane, drawn.get(lane));
        }
        hit_lanes | traced
    }

    fn has_inside(&self) -> bool {
        self.surface.0.has_inside()
    }

    fn contains(&self, points: &Points, active: Lanes, noise: NoiseSettings) -> Lanes {
        self.surface.0.contains(points, active, noise)
    }

    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, noise: NoiseSettings) -> Points {
        let (spline, grid) = (spline_of(&self.surface), &self.drawing.grid);
        if grid.points.is_empty() {
            let hits = HitPacket { part: hits.part.map(|part| part & !DRAWN), ..*hits };
            return spline.normals(points, &hits, active, noise);
        }
        let traced = each_lane(active).filter(|&lane| hits.part[lane] & DRAWN == 0).map(|lane| 1 << lane).sum();
        let mut normals = if traced == 0 { Points::default() } else { spline.normals(points, hits, traced, noise) };
        let (side, width) = (spline.enclosure().side, grid.parameters[0].len());
        for lane in each_lane(active & !traced) {
            let normal = self.drawing.blend(hits.get(lane), |column, row| grid.normals[row * width + column]);
            normals.set_lane(lane, normal * side);
        }
        normals
    }

    fn uv(&self, point: DVec3, hit: Hit) -> Option<DVec2> {
        let (spline, grid) = (spline_of(&self.surface), &self.drawing.grid);
        if grid.points.is_empty() {
            return spline.uv(point, Hit { part: hit.part & !DRAWN, ..hit });
        }
        if hit.part & DRAWN == 0 {
            return spline.uv(point, hit);
        }
        let ([us, vs], [u, v]) = (&grid.parameters, spline.net().axes());
        let at = self.drawing.blend(hit, |column, row| DVec2::new(us[column], vs[row]));
        Some(DVec2::new(u.share_of(at.x), v.share_of(at.y)))
    }
}
