//! Drafts: a surface drawn into a Z-buffer for the camera and a shadow buffer for each light.
//!
//! A draft stands in for its surface as a shape, so it is shaded, and hides and is hidden, like any other. A ray from
//! the camera or towards a light is answered from a buffer. Any other ray is traced.

mod buffer;
mod lens;
mod samples;

pub use lens::Viewpoint;
pub use samples::Samples;

use super::{BSpline, Look, beads};
use crate::lanes::{Points, set_point};
use crate::primitive::AnyForm;
use crate::{Crossing, Crossings, Form, Goal, Lanes, Packet, Ray, each_lane};
use buffer::Buffer;
use kinora_base::{Aabb, Content, DAffine3, DVec2, DVec3, Shared};
use kinora_field::NoiseSettings;
use kinora_surface::Grid;
use lens::Lens;
use rayon::prelude::*;

/// The solid look is sampled at least every so many pixels, and so that it strays by no more than `STRAY` pixels.
const SPACING: f64 = 6.0;
const STRAY: f64 = 0.15;
/// Traced rays ignore their first few pixels, since they may start from what is drawn, a little off the true surface.
const CLEARANCE: f64 = 3.0;
/// Later surfaces and lights are traced: that is quicker for a crowd, and bounds the memory.
const MOST_DRAFTS: usize = 48;
const MOST_LIGHTS: usize = 8;
/// For all shadow buffers together, and for a side of one.
const SHADOW_PIXELS: f64 = (1 << 23) as f64;
const SHADOW_SIDE: f64 = 768.0;
/// Marks the crossings that came from a buffer.
const DRAWN: u32 = 1 << 31;

#[derive(Debug, Content)]
struct Draft {
    surface: Shared<AnyForm>,
    /// The camera's first, in the surface's space.
    viewpoints: Vec<Viewpoint>,
    shadow_side: f64,
    #[content(skip)]
    drawing: Drawing,
}

#[derive(Debug)]
struct Drawing {
    bounds: Aabb,
    /// Empty unless the look is solid.
    grid: Grid,
    /// For each viewpoint.
    buffers: Vec<Vec<Buffer>>,
    camera: Lens,
}

/// A leaf of the world: its shape, the way into its space, and whether a draft can stand for it.
pub(crate) type Sitter<'a> = (&'a mut Shared<AnyForm>, Option<&'a DAffine3>, bool);

/// Readies the B-spline surfaces among some shapes: as drafts if there are viewpoints, and otherwise for tracing.
/// Returns whether there are drafts.
pub(crate) fn redraw<'a>(shapes: impl Iterator<Item = Sitter<'a>>, viewpoints: &[Viewpoint]) -> bool {
    let viewpoints = &viewpoints[..viewpoints.len().min(1 + MOST_LIGHTS)];
    let mut drafts = Vec::new();
    for (form, to_local, can_be_drafted) in shapes {
        let surface = form.downcast::<Draft>().map_or(&*form, |draft| &draft.surface);
        let Some(spline) = surface.downcast::<BSpline>() else { continue };
        if can_be_drafted && !viewpoints.is_empty() && drafts.len() < MOST_DRAFTS {
            spline.beads();
            drafts.push((surface.clone(), form, to_local.unwrap_or(&DAffine3::IDENTITY)));
        } else {
            spline.index();
            *form = surface.clone();
        }
    }
    let shadow_side = (SHADOW_PIXELS / (drafts.len() * viewpoints.len()) as f64).sqrt().min(SHADOW_SIDE);
    let any = !drafts.is_empty();
    drafts.into_par_iter().for_each(|(surface, form, to_local)| {
        let viewpoints: Vec<_> = viewpoints.iter().map(|viewpoint| viewpoint.transformed(to_local)).collect();
        if form.downcast::<Draft>().is_none_or(|old| old.viewpoints != viewpoints || old.shadow_side != shadow_side) {
            let drawing = Drawing::new(spline_of(&surface), &viewpoints, shadow_side);
            *form = AnyForm::shared(Box::new(Draft { surface, viewpoints, shadow_side, drawing }));
        }
    });
    any
}

fn spline_of(surface: &AnyForm) -> &BSpline {
    surface.downcast().expect("only B-spline surfaces are drafted")
}

impl Drawing {
    fn new(spline: &BSpline, viewpoints: &[Viewpoint], shadow_side: f64) -> Self {
        let (bounds, net) = (spline.bounds(), &spline.net);
        let camera = Lens::of_camera(&viewpoints[0], bounds);
        let mut grid = Grid::default();
        if matches!(spline.look, Look::Solid) {
            let cuts = net.spaced(|span| {
                let scale = camera.detail(span.middle, span.length);
                (span.length * scale / SPACING).max((span.bow * scale / STRAY).sqrt())
            });
            grid = net.grid(cuts, true);
        }
        let size = bounds.size().length();
        let scale = camera.detail(bounds.centre(), size);
        let buffers_of = |(number, viewpoint): (usize, &Viewpoint)| {
            let side = (2.0 * size * scale).max(128.0).min(shadow_side);
            let lenses = if number == 0 { vec![camera] } else { Lens::of_light(viewpoint, bounds, side) };
            lenses.into_iter().map(|lens| Buffer::new(lens, number > 0, &grid, spline.beads())).collect()
        };
        let buffers = viewpoints.par_iter().enumerate().map(buffers_of).collect();
        Self { bounds, grid, buffers, camera }
    }

    /// The four samples around a crossing of the solid look, blended.
    fn blend<T>(&self, crossing: Crossing, value: impl Fn(usize, usize) -> T) -> T
    where
        T: std::ops::Mul<f64, Output = T> + std::ops::Add<Output = T>,
    {
        let (corner, width) = ((crossing.part & !DRAWN) as usize, self.grid.parameters[0].len());
        let (column, row, [across, down]) = (corner % width, corner / width, crossing.coords.map(f64::from));
        let line = |row| value(column, row) * (1.0 - across) + value(column + 1, row) * across;
        line(row) * (1.0 - down) + line(row + 1) * down
    }
}

impl Draft {
    fn search(&self, rays: &Packet, goal: Goal, found: &mut Crossings) -> Lanes {
        let (mut drawn, mut crossed, mut others) = (Crossings::default(), 0, 0);
        for lane in each_lane(rays.active) {
            let ray = rays.ray(lane);
            let fits = |&number: &usize| self.viewpoints[number].is_along(&ray, number > 0);
            let Some(number) = (0..self.viewpoints.len()).find(fits) else {
                others |= 1 << lane;
                continue;
            };
            if let Some(crossing) = self.look_up(number, &ray) {
                drawn.set(lane, crossing);
                crossed |= 1 << lane;
            }
        }
        let mut traced = 0;
        if others != 0 {
            let mut rays = Packet { active: others, ..*rays };
            for lane in each_lane(others) {
                let ray = rays.ray(lane);
                let error = CLEARANCE / self.drawing.camera.detail(ray.origin, 0.0);
                rays.near[lane] = ray.near.max(error / ray.direction.length());
            }
            traced = spline_of(&self.surface).search(&rays, goal, found);
        }
        each_lane(crossed).for_each(|lane| found.set(lane, drawn.get(lane)));
        crossed | traced
    }

    fn look_up(&self, viewpoint: usize, ray: &Ray) -> Option<Crossing> {
        let mut crossing = self.drawing.buffers[viewpoint].iter().find_map(|buffer| buffer.look_up(ray))?;
        // A crossing before the bounds would be found or not by the order of the search.
        let sides = [self.drawing.bounds.min, self.drawing.bounds.max].map(|side| (side - ray.origin) / ray.direction);
        crossing.distance = crossing.distance.max(sides[0].min(sides[1]).max_element());
        crossing.part |= DRAWN;
        (ray.near < crossing.distance && crossing.distance < ray.far).then_some(crossing)
    }
}

impl Form for Draft {
    fn name(&self) -> &'static str {
        self.surface.0.name()
    }

    fn bounds(&self) -> Aabb {
        self.drawing.bounds
    }

    fn first_crossings(&self, rays: &Packet, _: NoiseSettings, found: &mut Crossings) -> Lanes {
        self.search(rays, Goal::Nearest, found)
    }

    fn any_crossings(&self, rays: &Packet, _: NoiseSettings, scratch: &mut Crossings) -> Lanes {
        self.search(rays, Goal::Any, scratch)
    }

    fn has_inside(&self) -> bool {
        self.surface.0.has_inside()
    }

    fn contains(&self, points: &Points, active: Lanes, noise: NoiseSettings) -> Lanes {
        self.surface.0.contains(points, active, noise)
    }

    fn normals(&self, points: &Points, crossings: &Crossings, active: Lanes, noise: NoiseSettings) -> Points {
        let (spline, grid) = (spline_of(&self.surface), &self.drawing.grid);
        if grid.points.is_empty() {
            let crossings = Crossings { part: crossings.part.map(|part| part & !DRAWN), ..*crossings };
            return beads::normals(spline.beads(), points, &crossings, active);
        }
        let traced = each_lane(active).filter(|&lane| crossings.part[lane] & DRAWN == 0).map(|lane| 1 << lane).sum();
        let mut normals =
            if traced == 0 { Points::default() } else { spline.normals(points, crossings, traced, noise) };
        let (side, width) = (spline.enclosure().side, grid.parameters[0].len());
        for lane in each_lane(active & !traced) {
            let normal = self.drawing.blend(crossings.get(lane), |column, row| grid.normals[row * width + column]);
            set_point(&mut normals, lane, normal * side);
        }
        normals
    }

    fn uv(&self, point: DVec3, crossing: Crossing) -> Option<DVec2> {
        let (spline, grid) = (spline_of(&self.surface), &self.drawing.grid);
        if grid.points.is_empty() {
            return Some(beads::uv(spline.beads(), Crossing { part: crossing.part & !DRAWN, ..crossing }));
        }
        if crossing.part & DRAWN == 0 {
            return spline.uv(point, crossing);
        }
        let ([us, vs], [u, v]) = (&grid.parameters, spline.net.axes());
        let at = self.drawing.blend(crossing, |column, row| DVec2::new(us[column], vs[row]));
        Some(DVec2::new(u.share_of(at.x), v.share_of(at.y)))
    }
}
