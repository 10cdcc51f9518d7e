//! Light that does not come straight from a lamp: radiosity, photons and subsurface scattering.

mod photons;
mod radiosity;
mod subsurface;

pub(super) use radiosity::PixelSize;

use super::Walk;
use super::sheets::Sheets;
use super::spots::Spots;
use kinora_base::{DVec2, DVec3, Rgb, Rgbs, math, random};
use std::sync::OnceLock;

/// What has been worked out about a stage's indirect light. None of it depends on the camera, so frames with the same
/// objects share it. After a cancelled render it holds anything.
#[derive(Default)]
pub(crate) struct Lighting {
    probes: radiosity::Probes,
    photons: OnceLock<photons::PhotonMaps>,
}

impl Walk<'_> {
    /// `sheets` must have their shares.
    pub(super) fn add_indirect_light(&mut self, spots: &Spots, sheets: &Sheets, colours: &mut Rgbs) {
        let settings = &self.tracer.scene.settings;
        if let Some(radiosity) = settings.radiosity.as_ref().filter(|_| self.rules.indirect) {
            self.add_radiosity(radiosity, spots, sheets, colours);
        }
        if let Some(subsurface) = settings.subsurface.as_ref().filter(|_| self.rules.subsurface) {
            self.add_subsurface(subsurface, spots, sheets, colours);
        }
        self.add_photons(spots, sheets, colours);
    }

    /// How much of a sheet's diffusely reflected light reaches the eye, apart from its pigment and finish.
    fn visibility(&self, sheets: &Sheets, sheet: usize) -> Rgb {
        let colour = sheets.colours.get(sheet);
        let filter = if self.rules.legacy { colour.filter * colour.rgb.max_element() } else { colour.filter };
        sheets.shares.get(sheet) * (1.0 - filter - colour.transmit)
    }
}

/// A random point of the unit square.
fn random_point(seed: u32, salt: u32) -> DVec2 {
    DVec2::new(random::unit(seed, salt).into(), random::unit(seed, salt + 1).into())
}

/// A direction about `axis`, at the given height along it and fraction of a turn round it.
fn direction_about(axis: DVec3, height: f64, turn: f64) -> DVec3 {
    let ((across, along), (sin, cos)) = (axis.any_orthonormal_pair(), math::sin_cos(std::f64::consts::TAU * turn));
    (across * cos + along * sin) * (1.0 - height * height).max(0.0).sqrt() + axis * height
}
