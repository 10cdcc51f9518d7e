//! Light that does not come straight from a lamp: radiosity, photons and subsurface scattering.

mod photons;
mod radiosity;
mod subsurface;

pub(super) use radiosity::PixelSize;

use super::Wavefront;
use super::interactions::Interactions;
use super::layers::Layers;
use kinora_base::{Rgb, Rgbs};
use kinora_kernel::shade::colour::LayerColour;
use std::sync::OnceLock;

/// What has been worked out about a stage's indirect light. None of it depends on the camera, so frames with the same
/// objects share it. After a cancelled render it holds anything.
#[derive(Default)]
pub(crate) struct IndirectCache {
    irradiance: radiosity::IrradianceCache,
    photons: OnceLock<photons::PhotonMaps>,
}

impl Wavefront<'_> {
    /// `layers` must have their shares.
    pub(super) fn add_indirect_light(&mut self, interactions: &Interactions, layers: &Layers, colours: &mut Rgbs) {
        let settings = &self.integrator.scene.settings;
        if let Some(radiosity) = settings.radiosity.as_ref().filter(|_| self.config.indirect) {
            self.add_radiosity(radiosity, interactions, layers, colours);
        }
        if let Some(subsurface) = settings.subsurface.as_ref().filter(|_| self.config.subsurface) {
            self.add_subsurface(subsurface, interactions, layers, colours);
        }
        self.add_photons(interactions, layers, colours);
    }

    /// How much of a sheet's diffusely reflected light reaches the eye, apart from its pigment and finish.
    fn diffuse_throughput(&self, layers: &Layers, layer: usize) -> Rgb {
        let colour = layers.colours.get(layer);
        let filter = LayerColour::from(colour).effective_filter(self.config.legacy);
        layers.throughputs.get(layer) * (1.0 - filter - colour.transmit)
    }
}
