//! Runs a scene's text from its start to its end.

use super::{Vm, data, list, load, record};
use crate::diagnostic::{Diagnostic, Result};
use crate::setup::DECLARATIONS;
use crate::source::{Span, animation};
use kinora_base::{Content, Digest};
use std::path::Path;

pub fn read_scene(vm: &mut Vm, list: &mut list::List) -> Result<()> {
    let scene = scene_source(vm)?;
    if vm.job.sources.source(scene).text.is_empty() {
        vm.warn(scene, "the scene file is empty (0 bytes)");
    }
    let source = vm.job.sources.source(scene);
    let doubts = [animation::length_warning, animation::clock_doubt, animation::rate_doubt, animation::block_doubt];
    for warning in doubts.into_iter().filter_map(|doubt| doubt(source)) {
        vm.job.warnings.say(*warning, &vm.job.setup);
    }
    data::declare_given(vm)?;
    for start in [declarations_source(vm)?, header_source(vm)?, Some(scene)].into_iter().flatten() {
        record::check_file(vm, start);
        vm.jump(start.0);
        list::read_list(vm, list)?;
        debug_assert!(vm.cursor.nesting == 0 && vm.cursor.arguments.is_empty() && vm.cursor.text.is_empty());
    }
    Ok(())
}

pub fn scene_source(vm: &mut Vm) -> Result<Span> {
    let path = vm.job.setup.working_folder.join(&vm.job.scene);
    match vm.job.setup.text.clone() {
        Some(text) => load::source_from(vm, &path, Digest::of_bytes(&text), &text),
        None => load::source_at(vm, path),
    }
}

fn header_source(vm: &mut Vm) -> Result<Option<Span>> {
    let Some(header) = &vm.job.setup.header else { return Ok(None) };
    let found = vm.job.assets.files.find(&header.to_string_lossy(), &["inc".to_owned()]);
    let missing = || Diagnostic::error(format!("cannot find the header file `{}`", header.display()));
    load::source_of(vm, header.to_string_lossy().into(), &found.ok_or_else(missing)?).map(Some)
}

fn declarations_source(vm: &mut Vm) -> Result<Option<Span>> {
    let lines = vm.job.setup.declarations.iter().map(|(name, value)| format!("#declare {name} = {value};\n"));
    let text: String = lines.collect();
    let source = || load::source_from(vm, Path::new(DECLARATIONS), text.digest(), text.as_bytes());
    (!text.is_empty()).then(source).transpose()
}
