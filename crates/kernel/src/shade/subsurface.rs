//! The dipole model of subsurface scattering, by Jensen, Marschner, Levoy and Hanrahan.

use crate::{Mask, Single};
use kinora_base::math::expf;

/// The diffusion of one channel of light in a material.
#[derive(Clone, Copy)]
pub struct Dipole<R> {
    /// The reduced scattering albedo.
    pub albedo: R,
    /// The mean free path, which is the depth of the real source.
    pub depth: R,
    /// The height of the virtual source over the depth of the real one.
    mirror: R,
}

impl<R: Single> Dipole<R> {
    /// Finds, by bisection, the material of which a thick slab reflects `reflectance`.
    #[inline(always)]
    pub fn new(reflectance: R, depth: R, ior: R) -> Self {
        // This polynomial is the model's own fit to the diffuse Fresnel reflectance.
        let internal = (-1.44 / (ior * ior) + 0.71 / ior + 0.668 + ior * 0.0636).max_precise(0.0).min_precise(0.99);
        let mirror = (internal + 1.0) * (4f32 / 3f32) / (1.0 - internal) + 1.0;
        // The reflectance falls as the decay, the root of 3(1 − albedo), rises.
        let (mut decay, mut step) = (ior.splat(3f32.sqrt() / 2.0), 3f32.sqrt() / 4.0);
        for _ in 0..12 {
            let sources = (-decay).map_lanes(expf) + (-mirror * decay).map_lanes(expf);
            let slab = (1.0 - decay * decay / 3.0) / 2.0 * sources;
            (decay, step) = (slab.gt(reflectance).select(decay + step, decay - step), step / 2.0);
        }
        Self { albedo: 1.0 - decay * decay / 3.0, depth: depth.max(1e-12), mirror }
    }

    /// Returns the share of the light entering at a point that leaves by a unit of area at `distance` from it.
    #[inline(always)]
    pub fn profile(&self, distance: R) -> R {
        let (decay, aside) = (((1.0 - self.albedo) * 3.0).sqrt(), distance / self.depth);
        let mut sum = distance.constant(0.0);
        for height in [distance.constant(1.0), self.mirror] {
            let way = crate::vector::hypot(aside, height);
            sum += height * (decay * way + 1.0) * (-decay * way).map_lanes(expf) / (way * way * way);
        }
        self.albedo * sum / (self.depth * (4.0 * std::f32::consts::PI) * self.depth)
    }
}
