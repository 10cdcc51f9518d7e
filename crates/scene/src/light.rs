//! Light sources.

use crate::{Movement, Object, PhotonFlags};
use kinora_base::{Content, DVec3, Rgb};

#[derive(Clone, Debug, Content)]
pub struct Light {
    pub kind: LightKind,
    pub location: DVec3,
    pub colour: Rgb,
    pub point_at: DVec3,
    pub spot: Spotlight,
    pub parallel: bool,
    pub area: Option<AreaLight>,
    pub fade_distance: f64,
    pub fade_power: f64,
    /// What 3.8 makes of a `fade_distance` of 0: the light is divided by the distance to the `fade_power`.
    pub fades_from_a_point: bool,
    pub media_interaction: bool,
    pub media_attenuation: bool,
    pub photons: PhotonFlags,
    /// Whether photons leave from all of an area light.
    pub photons_from_area: bool,
    /// Already moved to the light's location.
    pub looks_like: Option<Object>,
    pub projected_through: Option<Object>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum LightKind {
    Point,
    Spot,
    Cylinder,
    Shadowless,
}

/// As written: degrees for a spotlight, lengths for a cylinder.
#[derive(Clone, Copy, Debug, Default, Content)]
pub struct Spotlight {
    pub radius: f64,
    pub falloff: f64,
    pub tightness: f64,
}

#[derive(Clone, Copy, Debug, Default, Content)]
pub struct AreaLight {
    pub axes: [DVec3; 2],
    pub counts: [u32; 2],
    /// `None` refines completely.
    pub adaptive: Option<u32>,
    pub jitter: bool,
    pub circular: bool,
    pub orient: bool,
    pub illumination: bool,
}

impl Light {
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
