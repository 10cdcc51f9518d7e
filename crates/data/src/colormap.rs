//! Colour maps, under the names that matplotlib gives them.

use crate::error::{DataError, Result};
use Ramp::{Library, Stops};
use colorous as c;
use glam::Vec3;

/// A run of colours for the numbers from 0 to 1.
#[derive(Clone, Copy)]
pub struct Colormap {
    ramp: &'static Ramp,
    is_reversed: bool,
}

enum Ramp {
    Library(colorous::Gradient),
    /// Colours at rising places from 0 to 1, with straight lines between them.
    Stops(&'static [(f32, [u8; 3])]),
}

/// Kenneth Moreland's diverging map, at every eighth.
const COOL_WARM: &[(f32, [u8; 3])] = &[
    (0.0, [59, 76, 192]),
    (0.125, [98, 130, 234]),
    (0.25, [141, 176, 254]),
    (0.375, [184, 208, 249]),
    (0.5, [221, 221, 221]),
    (0.625, [245, 196, 173]),
    (0.75, [244, 154, 123]),
    (0.875, [222, 96, 77]),
    (1.0, [180, 4, 38]),
];

static RAMPS: &[(&str, Ramp)] = &[
    ("viridis", Library(c::VIRIDIS)),
    ("plasma", Library(c::PLASMA)),
    ("inferno", Library(c::INFERNO)),
    ("magma", Library(c::MAGMA)),
    ("cividis", Library(c::CIVIDIS)),
    ("turbo", Library(c::TURBO)),
    ("coolwarm", Stops(COOL_WARM)),
    ("gray", Stops(&[(0.0, [0; 3]), (1.0, [255; 3])])),
    ("hot", Stops(&[(0.0, [11, 0, 0]), (0.365, [255, 0, 0]), (0.746, [255, 255, 0]), (1.0, [255; 3])])),
    ("Blues", Library(c::BLUES)),
    ("Greens", Library(c::GREENS)),
    ("Greys", Library(c::GREYS)),
    ("Oranges", Library(c::ORANGES)),
    ("Purples", Library(c::PURPLES)),
    ("Reds", Library(c::REDS)),
    ("RdBu", Library(c::RED_BLUE)),
    ("RdGy", Library(c::RED_GREY)),
    ("RdYlBu", Library(c::RED_YELLOW_BLUE)),
    ("RdYlGn", Library(c::RED_YELLOW_GREEN)),
    ("Spectral", Library(c::SPECTRAL)),
    ("BrBG", Library(c::BROWN_GREEN)),
    ("PRGn", Library(c::PURPLE_GREEN)),
    ("PiYG", Library(c::PINK_GREEN)),
    ("PuOr", Library(c::PURPLE_ORANGE)),
    ("BuGn", Library(c::BLUE_GREEN)),
    ("BuPu", Library(c::BLUE_PURPLE)),
    ("GnBu", Library(c::GREEN_BLUE)),
    ("OrRd", Library(c::ORANGE_RED)),
    ("PuBu", Library(c::PURPLE_BLUE)),
    ("PuBuGn", Library(c::PURPLE_BLUE_GREEN)),
    ("PuRd", Library(c::PURPLE_RED)),
    ("RdPu", Library(c::RED_PURPLE)),
    ("YlGn", Library(c::YELLOW_GREEN)),
    ("YlGnBu", Library(c::YELLOW_GREEN_BLUE)),
    ("YlOrBr", Library(c::YELLOW_ORANGE_BROWN)),
    ("YlOrRd", Library(c::YELLOW_ORANGE_RED)),
];

impl Colormap {
    /// Finds a map by its name, in any capitals. `_r` at its end reverses it.
    pub fn named(name: &str) -> Result<Self> {
        let folded = name.to_lowercase();
        let (forward, is_reversed) = folded.strip_suffix("_r").map_or((&*folded, false), |rest| (rest, true));
        let forward = if forward == "grey" { "gray" } else { forward };
        let Some((known, ramp)) = RAMPS.iter().find(|(known, _)| known.eq_ignore_ascii_case(forward)) else {
            let names = Vec::from_iter(Self::names()).join(", ");
            let error = DataError::new(format_args!("there is no colour map \"{name}\""));
            return Err(error.with_help(format_args!("the maps are {names}")));
        };
        // The library runs this one from purple, and matplotlib from orange.
        Ok(Self { ramp, is_reversed: is_reversed != (*known == "PuOr") })
    }

    /// Lists the names of the maps.
    pub fn names() -> impl Iterator<Item = &'static str> {
        RAMPS.iter().map(|(name, _)| *name)
    }

    /// Returns red, green and blue in sRGB, from 0 to 1. Places beyond the ends have the colours of the ends.
    pub fn srgb(&self, place: f64) -> [f32; 3] {
        let place = if place > 0.0 { place.min(1.0) } else { 0.0 };
        let place = if self.is_reversed { 1.0 - place } else { place };
        let of = |bytes: [u8; 3]| Vec3::from(bytes.map(f32::from)) / 255.0;
        match self.ramp {
            Library(gradient) => of(gradient.eval_continuous(place).into_array()),
            Stops(stops) => {
                let next = stops.partition_point(|stop| stop.0 < place as f32).clamp(1, stops.len() - 1);
                let [(start, from), (end, to)] = [stops[next - 1], stops[next]];
                of(from).lerp(of(to), (place as f32 - start) / (end - start))
            }
        }
        .to_array()
    }
}
