//! Textures and their parts, maps, interiors and media.

use super::objects::TRANSFORMS;
use super::patterns::{BUMP_MAP, IMAGE_MAP, MATERIAL_MAP, PATTERN_ITEMS};
use super::{BlockSpec, COUNT, OPTIONAL_FLOAT, Place, Value, Value::*, Word};

const ALBEDO: Value = Optional(&[Choice(&["albedo"])]);

blocks! {
    /// What may stand directly in an object or a blob's component, and in a texture.
    pub(super) TEXTURE_PARTS "" [] {
        "pigment" [Block(&PIGMENT)] "The surface's colour or pattern of colours.";
        "normal" [Block(&NORMAL)] "Bumps that change the shading but not the shape.";
        "finish" [Block(&FINISH)] "How the surface answers to light.";
    }

    pub(super) TEXTURE "texture" [TEXTURE_PARTS, PATTERN_ITEMS] {
        Argument "base" [Optional(&[Declared("texture")])] "A texture to start from.";
        "uv_mapping" [] "Lays the rest of the texture on by the surface's own coordinates.";
        "texture_map" after ["bozo"] [Block(&TEXTURE_MAP)] "Textures for the values of the pattern.";
        "texture" after ["checker", "brick", "hexagon", "square", "triangular", "cubic"] [Block(&TEXTURE)]
            "The texture of the pattern's next cell.";
        "material_map" [Block(&MATERIAL_MAP)] "Chooses among textures by the pixels of an image.";
        "tiles" [Block(&TILES)] "The old form of a checker of two textures.";
        "no_bump_scale" [Switch] "Keeps the depth of bumps when the texture is scaled.";
    }

    TILES "tiles" [] {
        "texture" [Block(&TEXTURE)] "A layer of the tile.";
        "tile2" [] "Starts the layers of the second tile.";
    }

    PIGMENT_ITEMS "" [PATTERN_ITEMS] {
        "uv_mapping" [] "Lays the rest of the block on by the surface's own coordinates.";
        "color_map" [Block(&COLOUR_MAP)] "Colours for the values of the pattern.";
        "pigment_map" [Block(&PIGMENT_MAP)] "Pigments for the values of the pattern.";
        "density_map" [Block(&DENSITY_MAP)] "Densities for the values of the pattern.";
        "image_map" [Block(&IMAGE_MAP)] "Takes the colours from an image.";
        "user_defined" [List(&[Repeated(&[Function])])] "Takes red, green, blue, filter and transmit from functions.";
        "quick_color" [Colour] "The colour for renders of low quality.";
        "pigment" after ["checker", "brick", "hexagon", "square", "triangular", "cubic"] [Block(&PIGMENT)]
            "The pigment of the pattern's next cell.";
        "density" after ["checker", "brick", "hexagon", "square", "triangular", "cubic"] [Block(&DENSITY)]
            "The density of the pattern's next cell.";
    }

    pub(super) PIGMENT "pigment" [PIGMENT_ITEMS] {
        Bare "colour" [Colour] "A plain colour, that of a pattern's next cell, or a pigment to start from.";
    }

    pub(super) PIGMENT_PATTERN "pigment_pattern" [PIGMENT_ITEMS] {
        Bare "colour" [Colour] "A plain colour, that of a pattern's next cell, or a pigment to start from.";
    }

    pub(super) DENSITY "density" [PIGMENT_ITEMS] {
        Bare "colour" [Colour] "An even density, that of a pattern's next cell, or a density to start from.";
    }

    pub(super) NORMAL "normal" [PATTERN_ITEMS] {
        Argument "base" [Optional(&[Declared("normal")])] "A normal to start from.";
        Bare "amount" [Float] "The depth of the bumps.";
        "uv_mapping" [] "Lays the rest of the normal on by the surface's own coordinates.";
        "bump_size" [Float] "The depth of the bumps.";
        "accuracy" [Float] "The step over which the pattern's slope is measured.";
        "no_bump_scale" [Switch] "Keeps the depth of the bumps when the normal is scaled.";
        "slope_map" [Block(&SLOPE_MAP)] "Heights and slopes for the values of the pattern.";
        "normal_map" [Block(&NORMAL_MAP)] "Normals for the values of the pattern.";
        "bump_map" [Block(&BUMP_MAP)] "Takes the heights from an image.";
        "normal" after ["checker", "brick", "hexagon", "square", "triangular", "cubic"] [Block(&NORMAL)]
            "The normal of the pattern's next cell.";
        "facets" [] "Flat faces, as on a cut stone.";
        "coords" after ["facets"] [Float] "Lays facets of this scale out in space.";
        "size" after ["facets"] [Float] "Lays facets of this size out by the surface's direction.";
    }

    BLENDING "" [] {
        Leading "blend_mode" [Integer(0, 3)] "The colour space in which entries are blended.";
        Leading "blend_gamma" [super::patterns::GAMMA] "The gamma for blend modes 2 and 3.";
    }

    pub(super) COLOUR_MAP "color_map" [BLENDING] {
        Argument "entries" [Either(&[&[Declared("color_map")], &[Repeated(&[Entry(&[OPTIONAL_FLOAT, Colour], None)])]])]
            "Values of the pattern, each with its colour.";
    }

    pub(super) PIGMENT_MAP "pigment_map" [BLENDING] {
        Argument "entries" [Either(&[&[Declared("pigment_map")], &[Repeated(&[Entry(&[OPTIONAL_FLOAT], Some(&PIGMENT))])]])]
            "Values of the pattern, each with its pigment.";
    }

    pub(super) DENSITY_MAP "density_map" [BLENDING] {
        Argument "entries" [Either(&[&[Declared("density_map")], &[Repeated(&[Entry(&[OPTIONAL_FLOAT], Some(&DENSITY))])]])]
            "Values of the pattern, each with its density.";
    }

    pub(super) NORMAL_MAP "normal_map" [] {
        Argument "entries" [Either(&[&[Declared("normal_map")], &[Repeated(&[Entry(&[OPTIONAL_FLOAT], Some(&NORMAL))])]])]
            "Values of the pattern, each with its normal.";
    }

    pub(super) SLOPE_MAP "slope_map" [] {
        Argument "entries" [Either(&[&[Declared("slope_map")], &[Repeated(&[Entry(&[Float, Uv], None)])]])]
            "Values of the pattern, each with a height and a slope.";
    }

    pub(super) TEXTURE_MAP "texture_map" [] {
        Argument "entries" [Either(&[&[Declared("texture_map")], &[Repeated(&[Entry(&[OPTIONAL_FLOAT], Some(&TEXTURE))])]])]
            "Values of the pattern, each with its texture.";
    }

    pub(super) FINISH "finish" [] {
        Argument "base" [Optional(&[Declared("finish")])] "A finish to start from.";
        "ambient" [Colour] "How bright the surface is where no light falls.";
        "emission" [Colour] "The light that the surface gives off.";
        "diffuse" [ALBEDO, Float, OPTIONAL_FLOAT] "The share of light that is scattered from the front, and from the back.";
        "brilliance" [Float] "How quickly diffuse light falls off as it slants.";
        "crand" [Float] "Darkens the surface with a random grain.";
        "phong" [ALBEDO, Float] "The brightness of Phong highlights.";
        "phong_size" [Float] "The tightness of Phong highlights.";
        "specular" [ALBEDO, Float] "The brightness of specular highlights.";
        "roughness" [Float] "The spread of specular highlights.";
        "metallic" [OPTIONAL_FLOAT] "How far highlights take the pigment's colour.";
        "reflection" [Either(&[&[Colour], &[Block(&REFLECTION)]])] "How much the surface mirrors.";
        "reflection_exponent" [Float] "Below 1, dims all but the brightest reflections.";
        "conserve_energy" [Switch] "Takes what is reflected away from what passes through.";
        "irid" [Block(&IRID)] "The colours of a thin film, as on a soap bubble.";
        "subsurface" [Block(&TRANSLUCENCY)] "Light that travels beneath the surface, as in wax.";
        "fresnel" [OPTIONAL_FLOAT] "How far the whole finish follows Fresnel's law.";
        "use_alpha" [Switch] "Fades highlights and reflections with the pigment's transparency.";
        "ior" [Float] "The old place for the interior's index of refraction.";
        "caustics" [Float] "The old place for the interior's caustics.";
        "refraction" [Float] "The old switch for bending rays.";
    }

    REFLECTION "reflection" [] {
        Argument "colour" [Colour, Optional(&[Colour])] "The reflection, or that seen head-on and that at a grazing angle.";
        "fresnel" [Switch] "Varies the reflection by Fresnel's law and the interior's ior.";
        "falloff" [Float] "The power by which reflection grows towards a grazing angle.";
        "exponent" [Float] "Below 1, dims all but the brightest reflections.";
        "metallic" [OPTIONAL_FLOAT] "How far reflections take the pigment's colour.";
    }

    IRID "irid" [] {
        Argument "amount" [Float] "The strength of the colours.";
        "thickness" [Float] "The film's thickness. More gives more bands.";
        "turbulence" [Float] "How much the film's thickness varies.";
    }

    TRANSLUCENCY "subsurface" [] {
        "translucency" [Colour] "How far each colour travels beneath the surface, in millimetres.";
        "anisotropy" [Colour] "Is read and never used, as in POV-Ray.";
    }

    pub(super) MATERIAL "material" [TRANSFORMS] {
        Argument "base" [Optional(&[Declared("material")])] "A material to start from.";
        "texture" [Block(&TEXTURE)] "A layer of the surface, over those before it.";
        "interior_texture" [Block(&TEXTURE)] "A layer of the surface's inner side.";
        "interior" [Block(&INTERIOR)] "What light meets inside the object.";
    }

    pub(super) INTERIOR "interior" [] {
        Argument "base" [Optional(&[Declared("interior")])] "An interior to start from.";
        "ior" [Float] "The index of refraction: 1.33 for water, and about 1.5 for glass.";
        "dispersion" [Float] "The ratio of the indices for violet and for red.";
        "dispersion_samples" [Integer(0, 1000)] "How many colours a dispersed ray is split into.";
        "caustics" [Float] "Fakes bright patches in the object's shadow.";
        "refraction" [Float] "The old switch for bending rays.";
        "fade_distance" [Float] "The distance over which light inside fades to half.";
        "fade_power" [Float] "How sharply light inside fades. From 1000 up, it fades exponentially.";
        "fade_color" [Colour] "The colour that light inside fades towards.";
        "media" [Block(&MEDIA)] "A medium that fills the object, which has to be hollow.";
    }

    pub(super) MEDIA "media" [TRANSFORMS] {
        Argument "base" [Optional(&[Declared("media")])] "A medium to start from.";
        "absorption" [Colour] "The light that the medium takes away.";
        "emission" [Colour] "The light that the medium gives off.";
        "scattering" [Block(&SCATTERING)] "The light that the medium turns towards the eye.";
        "density" [Block(&DENSITY)] "Multiplies the medium from place to place.";
        "method" [Integer(1, 3)] "How a ray is sampled: 1 at random, 2 evenly and 3 adaptively.";
        "intervals" [COUNT] "How many stretches a ray is cut into.";
        "samples" [COUNT, Optional(&[COUNT])] "The least and the most samples in each stretch.";
        "aa_level" [COUNT] "How many times method 3 may halve a step.";
        "aa_threshold" [Float] "The difference at which method 3 halves a step.";
        "jitter" [Float] "How unevenly the samples are placed.";
        "ratio" [Float] "The share of the stretches that go to lit parts.";
        "confidence" [Float] "How sure sampling has to be before it stops.";
        "variance" [Float] "The error at which sampling stops.";
        "collect" [Switch] "Whether photons light the medium.";
    }

    SCATTERING "scattering" [] {
        Argument "type" [Integer(1, 5)] "1 is even, 2 and 3 are Mie haze and murk, 4 is Rayleigh and 5 Henyey-Greenstein.";
        Argument "colour" [Colour] "How much of each colour is scattered.";
        "eccentricity" [Float] "How far type 5 scatters forwards, from -1 to 1.";
        "extinction" [Float] "How much of the scattered light is taken from the ray.";
    }
}
