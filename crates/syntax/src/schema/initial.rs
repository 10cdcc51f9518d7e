//! The values with which an editor shows and adds the items that a block does not have yet.

use super::{BlockSpec, Place, Value, Word};

/// How an item starts out.
#[derive(Clone, Copy, Debug)]
pub struct Initial {
    word: &'static str,
    /// The text that follows the word.
    pub text: &'static str,
    /// Whether the item is shown even where it is not written. The text is then its default.
    pub is_principal: bool,
    /// The least and the most that its numbers can sensibly be.
    pub range: [f64; 2],
    /// The items without which it does nothing, and which are added with it.
    pub needs: &'static [&'static str],
}

const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

const fn shown(word: &'static str, text: &'static str) -> Initial {
    Initial { word, text, is_principal: true, range: UNBOUNDED, needs: &[] }
}

const fn offered(word: &'static str, text: &'static str) -> Initial {
    Initial { is_principal: false, ..shown(word, text) }
}

impl Initial {
    const fn within(self, least: f64, most: f64) -> Self {
        Self { range: [least, most], ..self }
    }

    const fn needing(self, needs: &'static [&'static str]) -> Self {
        Self { needs, ..self }
    }

    const fn share(self) -> Self {
        self.within(0.0, 1.0)
    }

    const fn positive(self) -> Self {
        self.within(0.0, f64::INFINITY)
    }
}

const OBJECT: &[Initial] = &[
    shown("translate", "<0, 0, 0>"),
    shown("rotate", "<0, 0, 0>"),
    shown("scale", "1"),
    shown("pigment", "{ }"),
    shown("finish", "{ }"),
    shown("interior", "{ }"),
    offered("normal", "{ bumps 0.3 scale 0.1 }"),
    offered("photons", "{ target 1 refraction on reflection on }"),
    offered("open", ""),
    offered("no_shadow", ""),
    offered("no_image", ""),
    offered("no_reflection", ""),
    offered("hollow", ""),
    offered("double_illuminate", ""),
];

const DRAWING: &[Initial] = &[
    shown("size", "120").positive(),
    shown("at", "<500, 500>"),
    shown("align", "centre"),
    shown("font", "\"cyrvetic.ttf\""),
    offered("leading", "1.25"),
    offered("weight", "400").within(1.0, 1000.0),
    offered("fill", "rgb 1"),
    offered("stroke", "rgb 0"),
    offered("width", "4").positive(),
    offered("cap", "round"),
    offered("join", "round"),
    offered("hatch", "12, 45"),
    shown("translate", "<0, 0>"),
    shown("rotate", "<0, 0, 0>"),
    shown("scale", "1"),
    shown("opacity", "1").share(),
];

const PLACING: &[Initial] = &[offered("scale", "1"), offered("rotate", "<0, 0, 0>"), offered("translate", "<0, 0, 0>")];

/// The items of each kind of block, by its name. An object takes those of [`OBJECT`] too.
const BLOCKS: &[(&str, &[Initial])] = &[
    ("cel", DRAWING),
    ("drawing", DRAWING),
    ("pigment", &[shown("colour", "rgb <0, 0, 0>"), offered("turbulence", "0.5")]),
    ("pigment", PLACING),
    ("normal", PLACING),
    ("texture", PLACING),
    ("material", PLACING),
    (
        "finish",
        &[
            shown("ambient", "0.1").positive(),
            shown("emission", "0").positive(),
            shown("diffuse", "0.6").positive(),
            offered("brilliance", "1").positive(),
            offered("phong", "0").positive(),
            offered("phong_size", "40").positive(),
            shown("specular", "0").positive(),
            shown("roughness", "0.05").within(1e-4, 1.0),
            shown("metallic", "0").share(),
            shown("reflection", "0").share(),
            offered("conserve_energy", ""),
            offered("irid", "{ 0.3 thickness 0.4 turbulence 0.3 }"),
        ],
    ),
    ("reflection", &[offered("falloff", "1").positive(), offered("metallic", "1").share()]),
    (
        "interior",
        &[
            shown("ior", "1").within(0.01, 10.0),
            offered("dispersion", "1").within(0.5, 2.0),
            offered("caustics", "0").positive(),
            offered("fade_distance", "1").positive().needing(&["fade_power", "fade_color"]),
            offered("fade_power", "2").positive(),
            offered("fade_color", "rgb 0").positive(),
        ],
    ),
    (
        "light_source",
        &[
            offered("spotlight", "").needing(&["point_at", "radius", "falloff"]),
            offered("parallel", "").needing(&["point_at"]),
            offered("point_at", "<0, 0, 0>"),
            offered("radius", "30").positive(),
            offered("falloff", "45").positive(),
            offered("tightness", "0").positive(),
            offered("area_light", "<1, 0, 0>, <0, 0, 1>, 5, 5"),
            offered("adaptive", "1"),
            offered("media_interaction", "off"),
            offered("fade_distance", "5").positive().needing(&["fade_power"]),
            offered("fade_power", "2").positive(),
            offered("translate", "<0, 0, 0>"),
            offered("rotate", "<0, 0, 0>"),
        ],
    ),
    (
        "camera",
        &[
            shown("location", "<0, 0, 0>"),
            shown("look_at", "<0, 0, 1>"),
            offered("sky", "<0, 1, 0>"),
            shown("angle", "67.2478").within(0.1, 360.0),
            shown("aperture", "0").positive().needing(&["focal_point", "blur_samples"]),
            offered("focal_point", "<0, 0, 0>"),
            offered("blur_samples", "32"),
            offered("translate", "<0, 0, 0>"),
            offered("rotate", "<0, 0, 0>"),
        ],
    ),
    ("model", &[offered("fit", "2").within(1e-6, f64::INFINITY), offered("up", "z")]),
    (
        "sound",
        &[
            shown("at", "0"),
            shown("skip", "0").positive(),
            offered("length", "1").positive(),
            shown("gain", "0").within(-120.0, 120.0),
            shown("fade_in", "0").positive(),
            shown("fade_out", "0").positive(),
            offered("tempo", "120").within(1.0, 1000.0),
            offered("first_beat", "0").positive(),
        ],
    ),
    ("rig", PLACING),
    (
        "walk",
        &[
            offered("gait", "wave"),
            offered("stride", "0.6").within(1e-3, f64::INFINITY),
            offered("lift", "0.1").positive(),
            offered("duty", "0.6").within(0.05, 0.95),
            shown("facing", "<0, 0, 1>"),
            offered("distance", "0"),
            offered("progress", "0"),
        ],
    ),
    (
        "fog",
        &[offered("fog_type", "2"), offered("fog_offset", "0"), offered("fog_alt", "1"), offered("turbulence", "0.5")],
    ),
    (
        "global_settings",
        &[
            offered("ambient_light", "rgb 1").positive(),
            offered("max_trace_level", "8"),
            offered("radiosity", "{ }"),
            offered("photons", "{ count 20000 }"),
        ],
    ),
    (
        "radiosity",
        &[
            shown("count", "35"),
            shown("error_bound", "1.8").within(0.01, 10.0),
            shown("recursion_limit", "2"),
            shown("brightness", "1").positive(),
        ],
    ),
];

impl BlockSpec {
    /// Whether the block is a shape or a group of them, and so has a surface.
    pub fn is_solid(&self) -> bool {
        self.has("no_shadow") && self.name != "light_source"
    }

    /// Says how one of the block's rows starts out, if it is one that an editor offers.
    pub fn initial(&self, row: &Word) -> Option<Initial> {
        let own = BLOCKS.iter().filter(|(name, _)| *name == self.name).flat_map(|(_, items)| *items);
        let listed = own.chain(OBJECT.iter().filter(|_| self.is_solid())).find(|item| item.word == row.name);
        // A word that needs no value is offered by any block that has it among its own.
        let is_flag = row.place == Place::Item
            && matches!(row.values, [] | [Value::Switch])
            && self.own.iter().any(|own| std::ptr::eq(own, row));
        listed.copied().filter(|_| row.place != Place::Argument).or(is_flag.then(|| offered(row.name, "")))
    }
}
