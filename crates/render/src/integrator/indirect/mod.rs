//! Light that does not come straight from a light: radiosity, photons and subsurface scattering.

mod photons;
mod radiosity;
mod subsurface;

pub(super) use radiosity::PixelSize;

use super::{Layers, Wavefront};
use kinora_base::{Rgb, Rgbs};
use kinora_kernel::shade::colour::LayerColour;
use std::sync::OnceLock;

/// The irradiance cache and the photon maps of a stage. Neither depends on the camera, so frames with the same objects
/// share them. After a cancelled render their contents are unspecified.
#[derive(Default)]
pub(crate) struct IndirectCache {
    irradiance: radiosity::IrradianceCache,
    photons: OnceLock<photons::PhotonMaps>,
}

impl Wavefront<'_> {
    /// Adds radiosity, subsurface scattering and photons to the hits' `colours`. The layers must have their
    /// throughputs.
    pub fn add_indirect_light(&mut self, layers: &Layers, colours: &mut Rgbs) {
        let settings = &self.integrator.scene.settings;
        if let Some(radiosity) = settings.radiosity.as_ref().filter(|_| self.config.indirect) {
            self.add_radiosity(radiosity, layers, colours);
        }
        if let Some(subsurface) = settings.subsurface.as_ref().filter(|_| self.config.subsurface) {
            self.add_subsurface(subsurface, layers, colours);
        }
        self.add_photons(layers, colours);
    }

    /// Returns how much of a layer's diffusely reflected light reaches the eye, apart from its pigment and finish.
    fn diffuse_throughput(&self, layers: &Layers, layer: usize) -> Rgb {
        let colour = layers.colours.get(layer);
        let filter = LayerColour::from(colour).effective_filter(self.config.legacy);
        layers.throughputs.get(layer) * (1.0 - filter - colour.transmit)
    }
}
