//! `model { "file" .. }`: a model from another program.

use super::reading::named;
use super::{interior, modifiers, object, texture};
use crate::diagnostic::Result;
use crate::grammar::models::{self, Fitting};
use crate::grammar::rigs;
use crate::output::recording::{Extension, Outcome, ShownModel};
use crate::source::{Keyword as K, Span, Token};
use crate::vm::models::LoadedModel;
use crate::vm::record::ConstructStart;
use crate::vm::{self, Vm, load, record};
use kinora_base::{Content, DAffine3, Rgb, Shared};
use kinora_model::{Assembly, Look, Looks};
use kinora_motion::rig::Pose;
use kinora_scene::{Finish, Interior, Layer, Object, Placed, Texture};
use std::sync::Arc;

/// The words of a `model` that come before its modifiers.
struct Items {
    loaded: Arc<LoadedModel>,
    parts: Vec<Arc<str>>,
    fitting: Fitting,
    pose: Option<Shared<Pose>>,
    looks: Looks,
    /// The scene's default finish.
    usual: Shared<Finish>,
}

/// What a scene has written for one material, or for all.
#[derive(Default)]
struct Change {
    texture: Option<Placed<Texture>>,
    /// Whether the texture has colours, and not only a finish or bumps for the model's own.
    has_pigment: bool,
    interior: Option<Placed<Interior>>,
}

/// Reads a model with its modifiers. The cursor is on its word. One that `stands_alone` can inherit no texture.
pub fn model(vm: &mut Vm, stands_alone: bool) -> Result<Object> {
    let (span, begun) = (vm.span(), record::begin_construct(vm));
    let origin = vm.origin(span);
    let object = vm.past().braced(|vm| contents(vm, span, begun, stands_alone))?;
    Ok(object::finished(vm, span, origin, object))
}

fn contents(vm: &mut Vm, span: Span, begun: ConstructStart, stands_alone: bool) -> Result<Object> {
    let (file, shown) = (vm.file_name()?, ShownModel::default());
    let mut items = Items::new(vm::models::load(vm, &file)?, vm);
    while items.read_shape_word(vm)? {}
    record::end_construct(vm, begun, |_| Outcome::Model(shown.clone(), None))?;
    for number in 0.. {
        if &*vm.word()? == "material" && vm.following() != Token::OpenBrace {
            items.read_material(vm, number, &shown)?;
        } else if is_shape_word(&vm.word()?) {
            let begun = record::begin_construct(vm);
            items.read_shape_word(vm)?;
            record::end_construct(vm, begun, |_| Outcome::ModelItem)?;
        } else {
            break;
        }
    }

    let (assembly, mut object) = items.assemble(vm, span)?;
    let has_pigment = modifiers::read(vm, &mut object)? && object.texture.is_some();
    let word = vm.word()?;
    if is_shape_word(&word) {
        return Err(vm.error(vm.span(), format_args!("`{word}` has to come before a model's transforms and textures")));
    }
    let Items { mut looks, usual, .. } = items;
    apply_modifiers(&mut looks, &object, has_pigment, &usual);
    object.body = load::cached(vm, (&assembly, &looks).digest(), |vm| {
        assembly.textured_body(&looks).map_err(|why| vm.error(span, why))
    })?;
    // An export writes the model from its looks, so there it can have the grey too.
    if stands_alone && let Some(grey) = grey_if_bare(vm, &mut object) {
        looks.set_bare(grey);
    }
    shown.get_or_init(|| (assembly, looks));
    Ok(object)
}

/// Makes the texture of an object light grey, if it would leave the bare faces of a model black, and returns that look.
/// The object can take no more modifiers.
fn grey_if_bare(vm: &mut Vm, object: &mut Object) -> Option<Look> {
    if !std::mem::take(&mut object.has_bare_model) {
        return None;
    }
    let defaults = vm.frame.defaults();
    let texture = texture::fixed(object.texture.clone().unwrap_or_else(|| defaults.texture.clone().into()));
    let is_black = |layer: &&Layer| layer.pigment.uniform().is_some_and(|colour| colour.rgb == Rgb::ZERO);
    let (layer, usual) = (texture.top_layer().filter(is_black)?, &defaults.layer().finish);
    let mut grey = Look::grey(usual);
    grey.refinish(layer, usual);
    object.texture = grey.own_texture(None, None).map(Placed::from);
    Some(grey)
}

/// Does as [`grey_if_bare`] outside the model's own block, where an export cannot follow.
#[cold]
pub(super) fn finish_bare(vm: &mut Vm, span: Span, object: &mut Object) {
    if grey_if_bare(vm, object).is_some() {
        record::unsupported(vm, span, "the light grey of a model without colours here: give this object a `pigment`");
    }
}

fn is_shape_word(word: &str) -> bool {
    matches!(word, "fit" | "up" | "part" | "pose")
}

/// Lets the texture and interior of the whole model reach the materials that no item has changed.
fn apply_modifiers(looks: &mut Looks, object: &Object, has_pigment: bool, usual: &Finish) {
    let mut texture = object.texture.clone().filter(|_| !has_pigment);
    if let Some((texture, placement)) = texture.as_mut().zip(object.placement.as_deref()) {
        texture.transform(&placement.inverse());
    }
    let texture = texture.map(texture::fixed);
    for look in looks.0.iter_mut().filter(|look| look.item.is_none()) {
        if has_pigment {
            *look = Look::default();
        } else if let Some(layer) = texture.as_ref().and_then(|texture| texture.top_layer()) {
            look.refinish(layer, usual);
        }
        look.ior = look.ior.filter(|_| object.extras().interior.is_none());
    }
}

impl Items {
    fn new(loaded: Arc<LoadedModel>, vm: &Vm) -> Self {
        let usual = vm.frame.defaults().layer().finish.clone();
        let looks = Looks::of(&loaded.model, &usual);
        Self { loaded, parts: Vec::new(), fitting: Fitting::default(), pose: None, looks, usual }
    }

    /// Reads `fit`, `up`, `part` or `pose`, if one comes next.
    fn read_shape_word(&mut self, vm: &mut Vm) -> Result<bool> {
        match &*vm.word()? {
            "fit" => self.fitting.read_size(vm)?,
            "up" => self.fitting.read_axis(vm)?,
            "pose" => self.pose = Some(rigs::pose(vm.past())?),
            "part" => {
                let (span, name, model) = (vm.past().next_span()?, vm.string()?, &self.loaded.model);
                if !model.part_names().any(|known| *known == *name) {
                    return Err(models::unknown(vm, span, "the model has no part", &name, model.part_names()));
                }
                self.parts.push(name);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads `material "name" { .. }`. The cursor is on its word.
    fn read_material(&mut self, vm: &mut Vm, number: usize, shown: &ShownModel) -> Result<()> {
        let begun = record::begin_construct(vm);
        let (span, name) = (vm.past().next_span()?, vm.string()?);
        let names = || self.loaded.model.materials.iter().map(|material| &*material.name);
        if !names().any(|known| *known == *name) {
            return Err(models::unknown(vm, span, "the model has no material", &name, names()));
        }
        let change = vm.braced(|vm| {
            record::end_construct(vm, begun, |_| Outcome::Model(shown.clone(), Some(number)))?;
            Change::read(vm)
        })?;
        let own = Looks::of(&self.loaded.model, &self.usual);
        for ((look, own), _) in self.looks.0.iter_mut().zip(own.0).zip(names()).filter(|(_, known)| **known == *name) {
            *look = own;
            (look.item, look.interior) = (Some(number), change.interior.clone());
            if change.has_pigment {
                (look.components, look.texture) = (Vec::new(), change.texture.clone());
            } else if let Some(layer) = change.texture.as_ref().and_then(|texture| texture.value.top_layer()) {
                look.refinish(layer, &self.usual);
            }
        }
        Ok(())
    }

    /// Returns the pieces in their places, and their union without textures.
    fn assemble(&self, vm: &mut Vm, span: Span) -> Result<(Shared<Assembly>, Object)> {
        let pose = self.pose.as_deref();
        let posed = models::assembly(vm, span, &self.loaded, &self.parts, pose)?;
        // The model's own `fit` and `up` take the place of those of its rig.
        let placement = match (pose, self.fitting.matrix(vm, span, &self.loaded, &self.parts)?) {
            (Some(pose), Some(fitting)) => pose.placement.matrix() * pose.fitting.matrix().inverse() * fitting,
            (Some(pose), None) => pose.placement.matrix(),
            (None, fitting) => fitting.unwrap_or(DAffine3::IDENTITY),
        };
        load::cached(vm, (&posed, placement).digest(), |_| {
            let assembly = Shared::new(posed.moved(placement));
            Ok((assembly.clone(), assembly.bare_object()))
        })
    }
}

impl Change {
    fn read(vm: &mut Vm) -> Result<Self> {
        let mut change = Self::default();
        let first = vm.next_span()?;
        if let Some(material) = named!(vm, Material) {
            record::extension_over(vm, record::start_of_operand(vm, first).0..first.0 + 1, Extension::BareMaterial);
            (change.texture, change.interior) = (material.texture.clone(), material.interior.clone());
            change.has_pigment = change.texture.is_some();
        }
        loop {
            match vm.item()? {
                Some(keyword @ (K::Texture | K::Pigment | K::Normal | K::Finish)) => {
                    texture::edit_own_texture(vm, keyword, &mut change.texture)?;
                    change.has_pigment |= matches!(keyword, K::Texture | K::Pigment);
                }
                Some(K::Interior) => change.interior = Some(interior::interior(vm.past(), change.interior.take())?),
                _ => return Ok(change),
            }
        }
    }
}
