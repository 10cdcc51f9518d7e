//! Loads a model with the files that it refers to, and notes them all as dependencies.

use super::load::FileName;
use super::{Vm, references};
use crate::diagnostic::Result;
use kinora_base::{Content, Digest};
use kinora_cel::sources::Host;
use kinora_model::{Model, Options};
use std::sync::Arc;

/// A model, and what it was read from.
pub struct LoadedModel {
    pub model: Model,
    /// Stands for the contents of all its files, and the options that they were read with.
    pub digest: Digest,
}

/// Finds and reads a model, unless none of its files has changed since it was last read.
pub fn load(vm: &mut Vm, file: &FileName) -> Result<Arc<LoadedModel>> {
    let options = options(vm);
    references::load(vm, file, &kinora_model::EXTENSIONS, options.digest(), |bytes, digest, folder| {
        let extension = folder.path().extension().unwrap_or_default().to_string_lossy().into_owned();
        let model = Model::read(bytes, &extension, folder, &options).map_err(|why| why.to_string())?;
        model.warnings.iter().for_each(|warning| folder.warn(warning.to_string()));
        Ok(LoadedModel { model, digest: (digest, folder.digests()).digest() })
    })
}

fn options(vm: &Vm) -> Options {
    let working = vm.frame.working_space();
    Options { working, max_elements: vm.job.limits().elements, max_pixels: vm.job.limits().pixels }
}
