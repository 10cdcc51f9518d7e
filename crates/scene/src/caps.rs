//! Caps on sampling. A scene that asks for more gets the cap, and a warning.
//! Each is kinora's own choice, unless it says otherwise.

/// The most points along a side of an area light. A finer grid looks no different.
pub const AREA_LIGHT_SIDE: u32 = 257;
/// The most bands of dispersed light. More look no different.
pub const DISPERSION_SAMPLES: u32 = 1000;
/// The most intervals of media, and the most samples in each. More look no different.
pub const MEDIA_STEPS: u32 = 10_000;
/// The highest `aa_level` of media. More halvings show nothing new.
pub const MEDIA_AA_LEVEL: u32 = 9;
/// The most samples of focal blur at one place.
pub const BLUR_SAMPLES: u32 = 1 << 16;
/// The most rays for each pixel of a mesh camera.
pub const MESH_CAMERA_RAYS: u32 = 100_000;
/// The most radiosity rays from one place. It is a power of two, since each round doubles them.
pub const RADIOSITY_RAYS: u32 = 8192;
/// The most rays of photons in all. Past this their spacing widens.
pub const PHOTON_RAYS: u32 = 20_000_000;
/// The most photons in one gather.
pub const GATHERED_PHOTONS: u32 = 10_000;
/// The most photons that one ray leaves in media between two surfaces.
pub const PHOTON_STEPS: u32 = 1000;
/// The most subsurface samples. Stratified rays reach the converged look with far fewer than scenes ask of POV-Ray.
pub const SUBSURFACE_SAMPLES: u32 = 128;
/// The most clear surfaces that one ray crosses. They cost no trace level, so only this bounds them.
pub const CROSSINGS: u32 = 10_000;
/// The most sources of the `waves` and `ripples` patterns.
pub const WAVES: u32 = 10_000;
/// The highest `max_trace_level`, as in POV-Ray.
pub const TRACE_LEVEL: u32 = 256;
