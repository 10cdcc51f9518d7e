//! Light sources.

use crate::{Movement, Object, PhotonFlags};
use kinora_base::{Content, DVec3, Rgb};

/// A `light_source`.
#[derive(Clone, Debug, Content)]
pub struct Light {
    /// The shape of the beam.
    pub kind: LightKind,
    /// Where the light is.
    pub location: DVec3,
    /// The light's colour and strength.
    pub colour: Rgb,
    /// The point that a beam or parallel light aims at.
    pub point_at: DVec3,
    /// The profile of a spotlight or a cylinder.
    pub spot: Spotlight,
    /// Whether all its rays run the same way.
    pub parallel: bool,
    /// The grid that softens its shadows.
    pub area: Option<AreaLight>,
    /// The distance at which a fading light has its full strength.
    pub fade_distance: f64,
    /// The exponent of the fading.
    pub fade_power: f64,
    /// Whether the light is divided by the distance to the `fade_power`, which is what version 3.8 makes of a
    /// `fade_distance` of 0.
    pub fades_from_a_point: bool,
    /// Whether media scatter its light.
    pub media_interaction: bool,
    /// Whether fog and media dim its light.
    pub media_attenuation: bool,
    /// The light's `photons` block.
    pub photons: PhotonFlags,
    /// Whether photons leave from all of an area light.
    pub photons_from_area: bool,
    /// The object that stands for the light. It has already been moved to the light's location.
    pub looks_like: Option<Object>,
    /// The object that light must pass through to count.
    pub projected_through: Option<Object>,
}

/// The shape of a light's beam, or its lack of shadows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum LightKind {
    /// The light shines every way.
    Point,
    /// The light shines in a cone.
    Spot,
    /// The light shines in a cylinder.
    Cylinder,
    /// The light casts no shadows and makes no highlights.
    Shadowless,
}

/// A beam's profile as written: in degrees for a spotlight, and in lengths for a cylinder.
#[derive(Clone, Copy, Debug, Default, Content)]
pub struct Spotlight {
    /// The radius within which the light has its full strength.
    pub radius: f64,
    /// The radius beyond which there is no light.
    pub falloff: f64,
    /// How sharply the light falls off from the axis.
    pub tightness: f64,
}

/// An `area_light`: a grid of points that casts soft shadows.
#[derive(Clone, Copy, Debug, Default, Content)]
pub struct AreaLight {
    /// The two sides of the grid.
    pub axes: [DVec3; 2],
    /// The number of points along each side.
    pub counts: [u32; 2],
    /// The level from which the grid is refined only where its samples differ. `None` refines it completely.
    pub adaptive: Option<u32>,
    /// Whether the points move at random.
    pub jitter: bool,
    /// Whether the grid is bent into a disc.
    pub circular: bool,
    /// Whether the grid turns to face each point that it lights.
    pub orient: bool,
    /// Whether diffuse light and highlights come from the whole grid, as `area_illumination` asks.
    pub illumination: bool,
}

impl Light {
    /// Makes a point light with POV-Ray's defaults.
    pub fn point(location: DVec3, colour: Rgb) -> Self {
        Self {
            kind: LightKind::Point,
            location,
            colour,
            point_at: DVec3::Z,
            spot: Spotlight::default(),
            parallel: false,
            area: None,
            fade_distance: 0.0,
            fade_power: 0.0,
            fades_from_a_point: false,
            media_interaction: true,
            media_attenuation: false,
            photons: PhotonFlags::default(),
            photons_from_area: false,
            looks_like: None,
            projected_through: None,
        }
    }

    /// Applies a transform to the light and its objects.
    pub fn transform(&mut self, movement: &Movement) {
        let by = &movement.matrix;
        self.location = by.transform_point3(self.location);
        self.point_at = by.transform_point3(self.point_at);
        if let Some(area) = &mut self.area {
            area.axes = area.axes.map(|axis| by.transform_vector3(axis));
        }
        self.looks_like.iter_mut().chain(&mut self.projected_through).for_each(|object| object.transform(movement));
    }
}
