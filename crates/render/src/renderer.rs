//! Renders a frame's tiles on all threads.

use crate::antialias::Borders;
use crate::camera::Positions;
use crate::cels::Underlay;
use crate::integrator::Integrator;
use crate::picture::pixel_of;
use crate::reuse::{Frame, KeptTile};
use crate::sampling::R2_STEPS;
use crate::tile::{TileImage, render_tile};
use crate::{Caps, Options, Picture, Rect, Stats, TILE, cels};
use kinora_base::{Cancel, Cancelled};
use kinora_scene::{Scene, Stage};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// The caller's means to cancel, follow and resume a render.
#[derive(Clone, Default)]
pub struct Watch<'a> {
    /// A flag that stops the render soon after it is set.
    pub cancel: Cancel,
    /// A function that is told the share of the frame that each finished tile adds.
    pub progress: Option<&'a (dyn Fn(f64) + Sync)>,
    /// Where finished tiles are stored, and looked for.
    pub journal: Option<&'a dyn Journal>,
    /// Where rays and tests are counted.
    pub stats: Option<&'a Stats>,
}

impl Watch<'_> {
    fn turn_page(&self) {
        if let Some(journal) = self.journal {
            journal.turn_page();
        }
    }

    fn advance(&self, share: f64) {
        if let Some(progress) = self.progress {
            progress(share);
        }
    }
}

/// Keeps finished tiles where they outlast the program, so that a render can go on where it was stopped.
pub trait Journal: Sync {
    /// Says that the tiles from now on are those of the next picture.
    fn turn_page(&self);

    /// Returns a tile that an earlier run stored for this picture.
    fn recall(&self, tile: Rect) -> Option<TileImage>;

    /// Stores a finished tile. `cost` is the time that it took.
    fn note(&self, tile: Rect, image: &TileImage, cost: Duration);
}

/// Renders frames on kinora's [threads](kinora_scene::threads), keeping from each what the next can use. A picture never
/// depends on the frames before it.
#[derive(Default)]
pub struct Renderer {
    expects_more: bool,
    last: Option<Frame>,
    /// The stage of the frame about to be traced, if it was taken from its scene.
    taken: Option<Stage>,
    effort: Effort,
    /// Whether the camera sees nothing where it would see the sky.
    hides_sky: bool,
    /// The renderer that hides the sky for an [`Underlay`].
    skyless: Option<Box<Self>>,
}

/// The work that a frame took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Wall time outside the tiles: the stage, its BVH, photons and cels.
    pub preparing: Duration,
    /// The time spent in tiles, summed over threads.
    pub tracing: Duration,
    /// The number of pixels that were traced.
    pub pixels_traced: usize,
    /// The number of pixels that were taken from earlier frames.
    pub pixels_kept: usize,
    /// The caps on sampling that cut the work short.
    pub caps: Caps,
}

impl Effort {
    fn plus(self, other: Self) -> Self {
        Self {
            preparing: self.preparing + other.preparing,
            tracing: self.tracing + other.tracing,
            pixels_traced: self.pixels_traced + other.pixels_traced,
            pixels_kept: self.pixels_kept + other.pixels_kept,
            caps: self.caps.union(other.caps),
        }
    }
}

/// A function that tells whether a tile is wanted.
type TileFilter<'a> = &'a (dyn Fn(Rect) -> bool + Sync);

/// A function that fills a slice with what some pixels of a [`Picture`] become.
pub type Conversion<'a, T> = &'a (dyn Fn(&[[f32; 4]], &mut [T]) + Sync);

/// The outcome of work that can be cancelled.
type Result<T> = std::result::Result<T, Cancelled>;

impl Renderer {
    /// Returns a renderer that spends a little on its first frame so that the second can reuse tiles.
    pub fn for_film() -> Self {
        Self { expects_more: true, ..Self::default() }
    }

    /// Renders a frame, and keeps what the next one can reuse.
    pub fn render(&mut self, scene: &Scene, options: &Options, watch: &Watch) -> Result<Picture> {
        kinora_scene::enter_pool!(self.render(scene, options, watch));
        let traced = (!scene.is_flat()).then(|| self.trace(scene, options, watch, &|_| true)).transpose()?;
        if traced.is_none() {
            watch.cancel.check()?;
            watch.advance(1.0);
        }
        Ok(self.compose(traced, scene, options))
    }

    /// Saves memory on a scene that no other will resemble, which has to be the next that is rendered.
    pub fn take_objects(&mut self, scene: &mut Scene) {
        kinora_scene::enter_pool!(self.take_objects(scene));
        // Without its objects, a scene with cels would pass for a flat one.
        (self.last, self.taken) = (None, scene.cels.is_empty().then(|| Stage::taken_from(scene)));
    }

    /// Like [`Self::render`], but returns only what `convert` makes of the pixels, piece by piece. That is quicker than
    /// converting a [`Picture`], whose floats fill more memory than any cache.
    ///
    /// It does nothing and returns `None` if a region or depths are wanted, or if the scene has both cels and objects.
    pub fn render_converted<T: Copy + Default + Send + Sync>(
        &mut self,
        scene: &Scene,
        options: &Options,
        watch: &Watch,
        convert: Conversion<T>,
    ) -> Result<Option<Vec<T>>> {
        kinora_scene::enter_pool!(self.render_converted(scene, options, watch, convert));
        if options.region.is_some() || options.depth || !(scene.cels.is_empty() || scene.is_flat()) {
            return Ok(None);
        }
        let (started, width) = (Instant::now(), options.width as usize);
        let mut picture = vec![T::default(); width * options.height as usize];
        if scene.is_flat() {
            cels::paint_flat(scene, options, &mut picture, convert);
            watch.cancel.check()?;
            watch.advance(1.0);
            self.effort = Effort { preparing: started.elapsed(), ..Effort::default() };
            return Ok(Some(picture));
        }
        self.skyless = None;
        watch.turn_page();
        let bands: Vec<_> = picture.chunks_mut((width * TILE as usize).max(1)).map(Mutex::new).collect();
        self.run(scene, options, watch, &|_| true, &|tile, image| {
            let pixels = Vec::from_iter(image.values.iter().map(|&value| pixel_of(value, options.alpha)));
            let mut converted = vec![T::default(); pixels.len()];
            convert(&pixels, &mut converted);
            let mut band = bands[(tile.top / TILE) as usize].lock().unwrap_or_else(PoisonError::into_inner);
            for (row, converted) in band.chunks_mut(width).zip(converted.chunks(tile.width as usize)) {
                row[tile.left as usize..][..converted.len()].copy_from_slice(converted);
            }
        })?;
        drop(bands);
        Ok(Some(picture))
    }

    fn compose(&mut self, traced: Option<Picture>, scene: &Scene, options: &Options) -> Picture {
        if traced.is_none() {
            self.effort = Effort { pixels_kept: options.wanted().area(), ..Effort::default() };
        }
        let started = Instant::now();
        let picture = cels::compose(traced, scene, options);
        self.effort.preparing += started.elapsed();
        picture
    }

    /// Traces the chosen tiles, and blends in the cels that lie under them.
    fn trace(&mut self, scene: &Scene, options: &Options, watch: &Watch, is_chosen: TileFilter) -> Result<Picture> {
        let started = Instant::now();
        let Some(underlay) = Underlay::of(scene, options) else {
            self.skyless = None;
            return self.trace_tiles(scene, options, watch, is_chosen);
        };
        let mut needed = [Vec::new(), Vec::new()];
        let (mut chosen, mut area) = (0, 0);
        for tile in Rect::tiles(options).into_iter().filter(|&tile| is_chosen(tile)) {
            (chosen, area) = (chosen + 1, area + tile.area());
            for (tiles, _) in needed.iter_mut().zip(underlay.needs(tile)).filter(|&(_, is_needed)| is_needed) {
                tiles.push((tile.top, tile.left));
            }
        }
        // A tile that is traced twice still counts once.
        let weight = f64::from(chosen) / (needed[0].len() + needed[1].len()) as f64;
        let progress = |share| watch.advance(share * weight);
        let watch = Watch { progress: Some(&progress), ..watch.clone() };
        let mut effort = Effort { preparing: started.elapsed(), ..Effort::default() };
        let mut trace = |renderer: &mut Self, options: &Options, tiles: &[(u32, u32)]| {
            if tiles.is_empty() {
                return Ok(Picture::blank(options, scene.settings.gamma));
            }
            let is_needed = |tile: Rect| tiles.binary_search(&(tile.top, tile.left)).is_ok();
            let picture = renderer.trace_tiles(scene, options, &watch, &is_needed)?;
            effort = effort.plus(renderer.effort);
            Ok(picture)
        };
        let plain = trace(self, options, &needed[0])?;
        let expects_more = self.expects_more;
        let skyless =
            self.skyless.get_or_insert_with(|| Self { expects_more, hides_sky: true, ..Self::default() }.into());
        let skyless = trace(skyless, &Options { alpha: true, ..options.clone() }, &needed[1])?;
        let traced_share = effort.pixels_traced as f64 / (effort.pixels_traced + effort.pixels_kept).max(1) as f64;
        let pixels_traced = (area as f64 * traced_share) as usize;
        self.effort = Effort { pixels_traced, pixels_kept: area - pixels_traced, ..effort };
        Ok(underlay.blend(plain, &skyless))
    }

    fn trace_tiles(&mut self, scene: &Scene, options: &Options, watch: &Watch, chosen: TileFilter) -> Result<Picture> {
        watch.turn_page();
        let mut picture = Picture::blank(options, scene.settings.gamma);
        let bands: Vec<_> = picture.bands().map(Mutex::new).collect();
        self.run(scene, options, watch, chosen, &|tile, image| {
            let band = &bands[(tile.top / TILE) as usize];
            band.lock().unwrap_or_else(PoisonError::into_inner).paste(tile, image, options);
        })?;
        drop(bands);
        Ok(picture)
    }

    /// Does the work of [`Self::render`], reuse included, on about one tile in `one_in`, and makes no picture. Each
    /// `phase` below `one_in` takes other tiles. Scale the effort by the pixels that it covers.
    pub fn rehearse(
        &mut self,
        scene: &Scene,
        options: &Options,
        [one_in, phase]: [u32; 2],
        watch: &Watch,
    ) -> Result<Effort> {
        kinora_scene::enter_pool!(self.rehearse(scene, options, [one_in, phase], watch));
        // A lattice with irrational steps spreads the chosen tiles evenly, whatever the picture's width.
        let is_chosen = |tile: Rect| {
            let draw = (tile.corner() / f64::from(TILE)).dot(R2_STEPS).fract();
            (draw * f64::from(one_in)) as u32 == phase % one_in.max(1)
        };
        if scene.cels.is_empty() {
            self.run(scene, options, watch, &is_chosen, &|_, _| {})?;
        } else {
            let traced = (!scene.is_flat()).then(|| self.trace(scene, options, watch, &is_chosen)).transpose()?;
            self.compose(traced, scene, options);
        }
        Ok(self.effort)
    }

    /// Returns what the last frame took.
    pub fn effort(&self) -> Effort {
        self.effort
    }

    fn run(
        &mut self,
        scene: &Scene,
        options: &Options,
        watch: &Watch,
        is_chosen: TileFilter,
        deliver: &(dyn Fn(Rect, &TileImage) + Sync),
    ) -> Result<()> {
        let started = Instant::now();
        let tiles = Rect::tiles(options);
        // What is reused depends on timing and on which renderer had the frame before, so counted frames reuse nothing.
        let (may_reuse, last) = (watch.stats.is_none(), self.last.take().filter(|_| watch.stats.is_none()));
        let hopeful = self.expects_more && may_reuse;
        let mut frame = Frame::following(last, self.taken.take(), scene, options, tiles.len(), hopeful);
        let mut integrator =
            Integrator::new(scene, &frame.stage, &frame.indirect_cache, options, &watch.cancel, watch.stats);
        integrator.hides_sky = self.hides_sky;
        let (eye, preparing) = (scene.camera.location, started.elapsed());

        // An earlier run may not have asked for depths.
        let recall = |tile| watch.journal?.recall(tile).filter(|image| !options.depth || !image.depth.is_empty());
        // A kept tile's record must hold all the rays that it depends on, and counts must not depend on timing.
        let borders = if may_reuse && !frame.keeps_tiles { Borders::new(options) } else { Borders::default() };
        let waiting = AtomicUsize::new(tiles.len());
        // Once no tile of a still is left to start, the threads that fall idle help with those that are running.
        let is_short_of_tiles = || waiting.load(Relaxed) == 0 && may_reuse && !self.expects_more;
        let finish_tile = |(&tile, kept): (&Rect, &mut KeptTile)| {
            waiting.fetch_sub(1, Relaxed);
            let mut effort = Effort::default();
            if let Some(image) = &kept.image {
                deliver(tile, image);
                effort.pixels_kept = tile.area();
            } else if let Some(image) = recall(tile).filter(|_| may_reuse) {
                deliver(tile, &image);
                (*kept, effort.pixels_kept) = (KeptTile::default(), tile.area());
            } else {
                watch.cancel.check()?;
                let started = Instant::now();
                let mut sample = |positions: &Positions| match frame.keeps_tiles {
                    true => {
                        kept.record.sample(tile, eye, positions, |new, record| integrator.sample(new, Some(record)))
                    }
                    false if is_short_of_tiles() => integrator.sample_in_parallel(positions),
                    false => integrator.sample(positions, None),
                };
                let image = render_tile(&mut sample, tile, options, scene.settings.gamma, &borders);
                // A tile that was cut short has unspecified pixels.
                if watch.cancel.is_set() {
                    *kept = KeptTile::default();
                    return Err(Cancelled);
                }
                deliver(tile, &image);
                kept.cost = started.elapsed();
                if let Some(journal) = watch.journal {
                    journal.note(tile, &image, kept.cost);
                }
                kept.image = frame.keeps_tiles.then_some(image);
                (effort.tracing, effort.pixels_traced) = (kept.cost, tile.area());
            }
            watch.advance(1.0 / tiles.len() as f64);
            Ok(effort)
        };
        // Threads race for the irradiance cache, which changes no pixel but would change the counts.
        let run = if watch.stats.is_some() && scene.settings.radiosity.is_some() { tiles.len().max(1) } else { 1 };
        let work = tiles.par_iter().zip(&mut frame.tiles).with_min_len(run).with_max_len(run);
        let work = work.filter(|(tile, _)| is_chosen(**tile));
        let effort = work.map(finish_tile).try_reduce(Effort::default, |a, b| Ok(a.plus(b)));
        let caps = integrator.caps.get();
        drop(integrator);
        if watch.cancel.is_set() {
            // An indirect cache that was cut short has unspecified contents.
            frame.indirect_cache = Default::default();
        }
        self.last = Some(frame);
        self.effort = Effort { preparing, caps, ..effort? };
        Ok(())
    }
}
