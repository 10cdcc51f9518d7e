//! POV-Ray 3.7's rules on which items a block takes, and in what order. kinora takes them in any order.
//!
//! Each rule was found by trying the `povray` program.

use kinora_lang::recording::Item::{self, Colour, Keyword, Name, Number, Switch};
use kinora_lang::recording::{Block, Extent};

/// The items that POV-Ray takes without `on` or `off`.
const PLAIN_FLAGS: &str = "open once smooth no_shadow inverse uv_mapping cutaway_textures parallel jitter circular \
    orient conserve_energy no_bump_scale solid area_light";
const TRANSFORMS: &str = "translate rotate scale matrix transform";
const PROJECTIONS: &str =
    "perspective orthographic fisheye ultra_wide_angle omnimax panoramic spherical cylinder mesh_camera";
const PATTERNS: &str = "agate aoi average boxed bozo brick bump_map bumps cells checker crackle cubic cylindrical \
    density_file dents facets function gradient granite hexagon image_map image_pattern julia leopard magnet mandel \
    marble object onion pavement pigment_pattern planar quilted radial ripples slope spherical spiral1 spiral2 spotted \
    square tiling triangular waves wood wrinkles";
/// The patterns whose colours come from elsewhere than a map.
const MAPLESS_PATTERNS: &str = "brick checker cubic hexagon image_map object square triangular";
/// The items that all objects take and lights do not.
const OBJECT_MODIFIERS: &str = "pigment normal finish texture interior_texture material interior hollow inverse \
    no_shadow no_image no_reflection no_radiosity double_illuminate uv_mapping clipped_by bounded_by radiosity";
/// The objects that take each of these items. An object that starts with a name may be any of them.
const SPECIAL_MODIFIERS: [(&str, &str); 4] = [
    ("sturm", "blob cubic lathe ovus poly polynomial prism quartic sor torus"),
    ("hierarchy", "blob height_field mesh mesh2"),
    ("split_union", "union merge composite light_group"),
    ("cutaway_textures", "difference intersection"),
];
/// The items of a block that have to come in this order. Those in one string may come in any.
const ORDERS: [(&str, &[&str]); 7] = [
    ("mesh", &["triangle smooth_triangle inside_vector", "hierarchy"]),
    (
        "mesh2",
        &[
            "vertex_vectors normal_vectors uv_vectors",
            "texture_list",
            "face_indices",
            "normal_indices uv_indices",
            "inside_vector",
            "hierarchy",
        ],
    ),
    ("blob", &["threshold sphere cylinder component", "sturm hierarchy"]),
    ("height_field", &["smooth water_level", "hierarchy"]),
    ("sor", &["open", "sturm"]),
    ("prism", &["open", "sturm"]),
    ("triangle", &["uv_vectors", "texture texture_list"]),
];

fn is_among(item: Item, words: &str) -> bool {
    matches!(item, Keyword(word) if words.split(' ').any(|known| known == word))
}

/// The first item of a block that POV-Ray refuses, and words that complete "POV-Ray 3.7 does not accept".
pub fn fault(block: &Block) -> Option<(&Extent, String)> {
    let items: Vec<Item> = block.items.iter().map(|(item, _)| *item).collect();
    let fault_at = |index: usize| Some((&block.items[index].1, fault_of(block, &items[..index], items[index])?));
    (0..items.len()).find_map(fault_at).or_else(|| {
        let lacks_spline = block.keywords[0] == "sphere_sweep"
            && items[0] != Name
            && !is_among(items[0], "linear_spline b_spline cubic_spline");
        let what = "a `sphere_sweep` that does not start with `linear_spline`, `b_spline` or `cubic_spline`";
        lacks_spline.then(|| (&block.items[0].1, what.into()))
    })
}

/// What is wrong with an item that follows the items `before`.
fn fault_of(block: &Block, before: &[Item], item: Item) -> Option<String> {
    let [own, parent, grandparent] = block.keywords;
    let starts_with_name = before.first() == Some(&Name);
    let follows = |words: &str| before.iter().any(|&earlier| is_among(earlier, words));
    let word = if let Keyword(word) = item { word } else { "" };
    if let (Switch, Some(&last @ Keyword(flag))) = (item, before.last())
        && is_among(last, PLAIN_FLAGS)
        && !matches!(own, "global_settings" | "radiosity" | "media")
    {
        return Some(format!("a value after `{flag}`: write the word alone, or leave it out"));
    }
    if let Some((_, takers)) = SPECIAL_MODIFIERS.iter().find(|(modifier, _)| *modifier == word)
        && !is_among(Keyword(own), takers)
        && !(starts_with_name || matches!(own, "object" | "" | "looks_like" | "projected_through"))
    {
        return Some(format!("`{word}` in `{own}`: leave it out"));
    }
    if let Some((_, order)) = ORDERS.iter().find(|(keyword, _)| *keyword == own)
        && let Some(rank) = order.iter().position(|words| is_among(item, words))
        && let Some(Keyword(later)) =
            before.iter().find(|&&it| order[rank + 1..].iter().any(|words| is_among(it, words)))
    {
        return Some(format!("`{word}` after `{later}`: put it before"));
    }
    match own {
        "camera" if block.version >= 350 => camera_fault(before, item),
        "light_source" => light_fault(before, item),
        "texture" if grandparent == "mesh" && parent.ends_with("triangle") && item != Name => {
            Some("more than a name in the texture of a mesh's triangle: declare the texture first".into())
        }
        "texture" if block.version < 300 => None,
        "texture" if item == Name && before.iter().any(|&earlier| earlier != Name) => {
            Some("a name after other items of a texture: put it in `pigment { }`, `normal { }` or `finish { }`".into())
        }
        "texture" | "pigment" | "normal" | "density" | "pattern" | "pigment_pattern" | "[" => {
            pattern_fault(own, before, item)
        }
        "finish" if is_among(item, "fresnel use_alpha") => Some(newer(word, own)),
        "torus" if is_among(item, "difference intersection merge union") => Some(newer(word, own)),
        "ovus" if is_among(item, "distance radius precision") => Some(newer(word, own)),
        "image_map" if is_among(item, "use_alpha alpha") => Some(misplaced(word, own)),
        "image_pattern" if is_among(item, "filter transmit alpha") => Some(misplaced(word, own)),
        "bump_map" if is_among(item, "filter transmit alpha use_alpha") => Some(misplaced(word, own)),
        "lathe" | "prism" if word == "b_spline" => Some(misplaced(word, own)),
        "photons" if word == "steps" => Some(misplaced(word, own)),
        "photons" if parent == "light_source" && word == "target" => Some(misplaced(word, "a light's photons")),
        "photons" if parent != "light_source" && word == "area_light" => Some(misplaced(word, "an object's photons")),
        _ if word == "uv_mapping" && follows("pigment normal finish texture material") => {
            Some("`uv_mapping` after an object's texture: put it before".into())
        }
        _ => None,
    }
}

fn newer(word: &str, block: &str) -> String {
    format!("`{word}` in `{block}`, which is syntax of 3.8")
}

fn misplaced(word: &str, block: &str) -> String {
    format!("`{word}` in {block}")
}

fn camera_fault(before: &[Item], item: Item) -> Option<String> {
    let is_first = before.iter().all(|&earlier| is_among(earlier, PROJECTIONS));
    match item {
        Name if !before.is_empty() => Some("a camera's name after other items: put it first".into()),
        Keyword(word) if before.first() == Some(&Name) && !is_among(item, TRANSFORMS) => {
            Some(format!("`{word}` after a camera's name, where only transforms may follow"))
        }
        Keyword(word) if is_among(item, PROJECTIONS) && !is_first => {
            Some(format!("`{word}` after other items of a camera: put it first"))
        }
        _ => None,
    }
}

fn light_fault(before: &[Item], item: Item) -> Option<String> {
    let Keyword(word) = item else { return None };
    let kind =
        before.iter().rev().find(|&&earlier| earlier == Name || is_among(earlier, "spotlight cylinder shadowless"));
    let has_beam = kind.is_some_and(|&kind| kind != Keyword("shadowless"));
    match word {
        "radius" | "falloff" | "tightness" if !has_beam => {
            Some(format!("`{word}` without `spotlight` or `cylinder` before it, and no `shadowless` between"))
        }
        "point_at" if !has_beam && !before.contains(&Keyword("parallel")) => {
            Some("`point_at` without `spotlight`, `cylinder` or `parallel` before it".into())
        }
        _ => is_among(item, OBJECT_MODIFIERS).then(|| format!("`{word}` in a light: leave it out")),
    }
}

fn pattern_fault(own: &str, before: &[Item], item: Item) -> Option<String> {
    let is_first = before.iter().all(|&earlier| earlier == Name || is_among(earlier, "uv_mapping magnet"));
    let takes_no_map = before.iter().any(|&earlier| earlier == Colour || is_among(earlier, MAPLESS_PATTERNS));
    match item {
        Keyword(word) if is_among(item, PATTERNS) && !is_first => {
            Some(format!("`{word}` after other items: a pattern comes first in its block, and only once"))
        }
        Keyword(word @ "slope_map") if before.contains(&Keyword("checker")) => Some(misplaced(word, "a `checker`")),
        Keyword(word @ ("color_map" | "pigment_map")) if takes_no_map => {
            Some(format!("a `{word}` with a plain colour, an image or a pattern that lists its colours"))
        }
        Keyword(word @ "density_map") if own == "pigment" => Some(misplaced(word, "a pigment: write `pigment_map`")),
        Number
            if own == "normal"
                && before.last().is_some_and(|&last| {
                    is_among(last, TRANSFORMS) || is_among(last, "turbulence frequency phase")
                }) =>
        {
            Some("a normal's depth after its modifiers: put it straight after the pattern".into())
        }
        _ => None,
    }
}
