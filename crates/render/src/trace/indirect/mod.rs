//! Light that does not come straight from a lamp: radiosity, photons and subsurface scattering.

mod photons;
mod radiosity;
mod subsurface;

pub(super) use radiosity::PixelSize;

use super::Walk;
use super::sheets::Sheets;
use super::spots::Spots;
use kinora_base::{Rgb, Rgbs};
use kinora_kernel::shade::colour::LayerColour;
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
        let filter = LayerColour::from(colour).effective_filter(self.rules.legacy);
        sheets.shares.get(sheet) * (1.0 - filter - colour.transmit)
    }
}
