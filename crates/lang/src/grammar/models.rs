//! What `model` and the `rig` of a model share: its size, its parts and the names in it.

use crate::diagnostic::{Diagnostic, Result, spelling};
use crate::source::Span;
use crate::vm::models::LoadedModel;
use crate::vm::{Vm, load};
use kinora_base::{Content, DAffine3, DVec3, Shared};
use kinora_model::Assembly;
use kinora_motion::rig::{Placement, Pose};
use std::sync::Arc;

/// The words `fit` and `up`.
#[derive(Clone, Copy, Default, Content)]
pub struct Fitting {
    size: Option<f64>,
    up: Option<DVec3>,
}

impl Fitting {
    /// Reads `fit SIZE`. The cursor is on the word.
    pub fn read_size(&mut self, vm: &mut Vm) -> Result<()> {
        let (span, size) = (vm.past().next_span()?, vm.float()?);
        if !(size > 0.0 && size.is_finite()) {
            return Err(vm.error(span, "the size to fit has to be above 0"));
        }
        self.size = Some(size);
        Ok(())
    }

    /// Reads `up AXIS`. The cursor is on the word.
    pub fn read_axis(&mut self, vm: &mut Vm) -> Result<()> {
        let (span, up) = (vm.past().next_span()?, vm.vector()?);
        if !up.is_finite() || up.cmpne(DVec3::ZERO).bitmask().count_ones() != 1 {
            return Err(vm.error(span, "`up` takes one of the model's axes, such as `z` or `-y`"));
        }
        self.up = Some(up.map(|part| if part == 0.0 { 0.0 } else { part.signum() }));
        Ok(())
    }

    /// Returns the transform, if either word was given. It goes by the parts at rest, so no pose changes their size.
    pub fn matrix(self, vm: &mut Vm, span: Span, loaded: &LoadedModel, parts: &[Arc<str>]) -> Result<Option<DAffine3>> {
        let upright = self.up.map(Assembly::upright);
        let Some(size) = self.size else { return Ok(upright) };
        load::cached(vm, (loaded.digest, parts, self).digest(), |vm| {
            Ok(Some(assembly(vm, span, loaded, parts, None)?.fitted(upright.unwrap_or_default(), size)))
        })
    }
}

/// Returns a model's parts in a pose, before that pose's placement.
pub fn assembly(
    vm: &mut Vm,
    span: Span,
    loaded: &LoadedModel,
    parts: &[Arc<str>],
    pose: Option<&Pose>,
) -> Result<Shared<Assembly>> {
    let mut pose = pose.cloned();
    if let Some(pose) = &mut pose {
        pose.placement = Placement::NONE;
    }
    load::cached(vm, (loaded.digest, parts, &pose).digest(), |vm| {
        let assembly = loaded.model.assemble(parts, pose.as_ref());
        assembly.map(Shared::new).map_err(|why| vm.error(span, format_args!("this model cannot be shown: {why}")))
    })
}

/// Makes the error for a name that is none of a kind, such as "the model has no part".
pub fn unknown<'a>(
    vm: &Vm,
    span: Span,
    lack: &str,
    name: &str,
    names: impl Iterator<Item = &'a str>,
) -> Box<Diagnostic> {
    const MAX_SHOWN: usize = 12;
    let mut seen = rustc_hash::FxHashSet::default();
    let mut names: Vec<_> = names.filter(|name| !name.is_empty() && seen.insert(*name)).collect();
    names.sort_by_cached_key(|other| spelling::distance(name, other));
    let shown: Vec<_> = names.iter().take(MAX_SHOWN).map(|name| format!("\"{name}\"")).collect();
    let more = if names.len() > MAX_SHOWN { " and more" } else { "" };
    let error = vm.error(span, format_args!("{lack} \"{name}\""));
    if names.is_empty() {
        return error.with_help("it has none with a name");
    }
    error.with_help(format_args!("the nearest names are {}{more}", shown.join(", ")))
}
