//! Caps on sampling. A scene that asks for more gets the cap, and a warning.

/// Points along a side of an area light. A finer grid looks no different.
pub const AREA_LIGHT_SIDE: u32 = 257;
/// Bands of dispersed light. More look no different.
pub const DISPERSION_SAMPLES: u32 = 1000;
/// The intervals of media, and the samples in each. More look no different.
pub const MEDIA_STEPS: u32 = 10_000;
/// The `aa_level` of media. More halvings show nothing new.
pub const MEDIA_AA_LEVEL: u32 = 9;
/// Samples of focal blur at one place.
pub const BLUR_SAMPLES: u32 = 1 << 16;
/// Rays for each pixel of a mesh camera.
pub const MESH_CAMERA_RAYS: u32 = 100_000;
/// Radiosity rays from one place. It is a power of two, since each round doubles them.
pub const RADIOSITY_RAYS: u32 = 8192;
/// Rays of photons in all. Past this their spacing widens.
pub const PHOTON_RAYS: u32 = 20_000_000;
/// Photons in one gather.
pub const GATHERED_PHOTONS: u32 = 10_000;
/// Photons that one ray leaves in media between two surfaces.
pub const PHOTON_STEPS: u32 = 1000;
/// Subsurface samples. Stratified rays reach the converged look with far fewer than scenes ask of POV-Ray.
pub const SUBSURFACE_SAMPLES: u32 = 128;
/// Clear surfaces that one ray crosses. They cost no trace level, so only this bounds them.
pub const CROSSINGS: u32 = 10_000;
/// Sources of the `waves` and `ripples` patterns.
pub const WAVES: u32 = 10_000;
/// The `max_trace_level`, as in POV-Ray.
pub const TRACE_LEVEL: u32 = 256;
