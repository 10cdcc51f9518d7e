//! Blend maps, and the lists that follow patterns such as `checker`.

use super::reading::named;
use super::{image, normal, pigment, texture};
use crate::diagnostic::Result;
use crate::source::{Keyword as K, Token};
use crate::vm::{Vm, record};
use glam::FloatExt;
use kinora_base::{DVec2, Gamma, Rgbft, Shared};
use kinora_field::{BlendMap, Blending, Normal, PatternKind, Pigment};
use kinora_scene::Texture;

/// The most entries that POV-Ray 3.7 takes in a map.
const POVRAY_MAX_ENTRIES: usize = 256;

type Map<T> = Shared<BlendMap<T>>;

pub(super) fn colours(vm: &mut Vm) -> Result<Map<Rgbft>> {
    vm.braced(|vm| named!(vm, ColourMap).map_or_else(|| blended_colours(vm), Ok))
}

/// Reads the `blend_mode` and `blend_gamma` that may come before a map's entries.
fn blending(vm: &mut Vm) -> Result<Option<Blending>> {
    let mut blending =
        Blending { mode: 0, gamma: Gamma::Power(2.5), working: vm.frame.gamma().unwrap_or(Gamma::Linear) };
    loop {
        match vm.then()?.spelling_ahead()? {
            "blend_mode" => blending.mode = vm.past().choice("the blend_mode", 0..=3)?,
            "blend_gamma" => blending.gamma = image::gamma(vm.past())?,
            _ => return Ok((blending.mode != 0).then_some(blending)),
        }
    }
}

fn blended_colours(vm: &mut Vm) -> Result<Map<Rgbft>> {
    const STEPS: u8 = 64;
    let (blending, map) = (blending(vm)?, bracketed(vm, colour_entry)?);
    let Some(blending) = blending else { return Ok(map) };
    // Short straight steps follow the curve, and cost less at each point than it does.
    let steps = map.entries.windows(2).flat_map(|pair| {
        let [(start, first), (end, second)] = [pair[0], pair[1]];
        let [from, to] = [first, second].map(|colour| blending.coordinates(colour.rgb));
        (1..=STEPS).map(move |step| {
            let share = f32::from(step) / f32::from(STEPS);
            let rgb = blending.colour(from.lerp(to, share));
            let (filter, transmit) =
                (first.filter.lerp(second.filter, share), first.transmit.lerp(second.transmit, share));
            (if step == STEPS { end } else { start.lerp(end, share) }, Rgbft { rgb, filter, transmit })
        })
    });
    Ok(BlendMap::new(map.entries[..1].iter().copied().chain(steps).collect()).into())
}

pub(super) fn pigments(vm: &mut Vm) -> Result<Map<Pigment>> {
    vm.braced(|vm| named!(vm, PigmentMap).map_or_else(|| blended_pigments(vm, pigment::body), Ok))
}

pub(super) fn densities(vm: &mut Vm) -> Result<Map<Pigment>> {
    vm.braced(|vm| named!(vm, PigmentMap).map_or_else(|| blended_pigments(vm, pigment::blank_body), Ok))
}

fn blended_pigments(vm: &mut Vm, read: fn(&mut Vm) -> Result<Pigment>) -> Result<Map<Pigment>> {
    let (blending, mut map) = (blending(vm)?, keyed(vm, read)?);
    map.make_mut().blending = blending;
    Ok(map)
}

pub(super) fn normals(vm: &mut Vm) -> Result<Map<Normal>> {
    vm.braced(|vm| named!(vm, NormalMap).map_or_else(|| keyed(vm, normal::body), Ok))
}

pub(super) fn slopes(vm: &mut Vm) -> Result<Map<DVec2>> {
    vm.braced(|vm| named!(vm, SlopeMap).map_or_else(|| keyed(vm, Vm::uv), Ok))
}

pub(super) fn textures(vm: &mut Vm) -> Result<Map<Shared<Texture>>> {
    vm.braced(|vm| named!(vm, TextureMap).map_or_else(|| keyed(vm, |vm| texture::body(vm).map(texture::fixed)), Ok))
}

fn keyed<T>(vm: &mut Vm, read: fn(&mut Vm) -> Result<T>) -> Result<Map<T>> {
    bracketed(vm, |vm, key, entries| {
        entries.push((key, read(vm)?));
        Ok(())
    })
}

/// Reads `[key ..]` entries. The key is 1 if left out, which suits the weights of `average`.
fn bracketed<T>(vm: &mut Vm, read: impl Fn(&mut Vm, f32, &mut Vec<(f32, T)>) -> Result<()>) -> Result<Map<T>> {
    let mut entries = Vec::new();
    while vm.accept(Token::OpenBracket)? {
        if entries.len() >= POVRAY_MAX_ENTRIES {
            record::unsupported(vm, vm.span(), format_args!("a map of more than {POVRAY_MAX_ENTRIES} entries"));
        }
        record::open_block(vm);
        let key = if vm.at_colour()? { 1.0 } else { vm.float_or(1.0)? };
        read(vm.then()?, key as f32, &mut entries)?;
        vm.then()?.expect(Token::CloseBracket)?;
        record::close_block(vm);
        vm.then()?;
    }
    if entries.is_empty() {
        return Err(vm.expected("`[` to begin the map's first entry"));
    }
    Ok(BlendMap::new(entries).into())
}

/// Reads one colour, or the old form with a second key and a colour for each.
fn colour_entry(vm: &mut Vm, key: f32, entries: &mut Vec<(f32, Rgbft)>) -> Result<()> {
    if vm.at_colour()? {
        entries.push((key, vm.colour()?));
        return Ok(());
    }
    let second = record::bare_colour(vm, Vm::numeric, |number, next| {
        (2..5).contains(&number.size) || (number.size == 1 && next == Token::CloseBracket)
    })?;
    if second.size == 1 && vm.then()?.peek()? != Token::CloseBracket {
        entries.extend([(key, vm.colour()?), (second.parts[0] as f32, vm.then()?.colour()?)]);
    } else {
        let parts = if second.size == 1 { [second.parts[0]; 5] } else { second.parts };
        entries.push((key, Rgbft::from_array(parts.map(|part| if part.is_nan() { 0.0 } else { part as f32 }))));
    }
    Ok(())
}

/// Reads the blocks of a list pattern, each starting with `keyword`. `missing` stands in for those left out.
pub(super) fn list<T: Clone>(
    vm: &mut Vm,
    kind: &PatternKind,
    keyword: K,
    read: fn(&mut Vm) -> Result<T>,
    missing: T,
) -> Result<BlendMap<T>> {
    let count = kind.list_len().unwrap_or(0);
    let mut entries = Vec::with_capacity(count);
    while entries.len() < count && vm.item()? == Some(keyword) {
        entries.push(read(vm.past())?);
    }
    vm.comma()?;
    entries.resize(count, missing);
    Ok(BlendMap::list(entries))
}

/// Reads the colours of a list pattern. Those left out are the pattern's own.
pub(super) fn colour_list(vm: &mut Vm, kind: &PatternKind) -> Result<Map<Rgbft>> {
    let mut entries = kind.default_colours().to_vec();
    for (_, colour) in &mut entries {
        if vm.then()?.at_colour_or_number()? {
            *colour = vm.colour()?;
        }
    }
    vm.comma()?;
    Ok(BlendMap::new(entries).into())
}
