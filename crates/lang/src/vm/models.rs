//! Loads a model with the files that it refers to, and notes them all as dependencies.

use super::load::{self, FileName};
use super::{Vm, monitor};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Found;
use crate::state::assets::{FileDependency, FileQuery};
use kinora_base::{Content, Digest, Gamma};
use kinora_model::{Folder, Model, ModelError, Options};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A model, and what it was read from.
pub struct LoadedModel {
    pub model: Model,
    /// Stands for the contents of all its files, and the options that they were read with.
    pub digest: Digest,
    /// The files that it has referred to, whether they exist or not.
    references: Vec<FileDependency>,
}

/// Finds and reads a model, unless none of its files has changed since it was last read.
pub fn load(vm: &mut Vm, file: &FileName) -> Result<Arc<LoadedModel>> {
    let (query, found) = load::find(vm, file, &kinora_model::EXTENSIONS)?;
    let (path, options) = (found.path().into_owned(), options(vm));
    let key = |digest: Digest| (digest, options, &*file.name, &*path.to_string_lossy()).digest();
    let known = |vm: &mut Vm, digest| {
        let loaded: Arc<LoadedModel> = vm.job.assets.cached(key(digest))?;
        loaded.references.iter().all(|reference| vm.job.assets.is_current(reference)).then_some(loaded)
    };
    let read = |vm: &mut Vm, digest, contents| {
        let bytes = load::whole(vm, &found, file.span, contents)?;
        let mut folder = ModelFolder { vm, file, path: &path, references: Vec::new(), fault: None };
        let model = Model::read(&bytes, &path.extension().unwrap_or_default().to_string_lossy(), &mut folder, &options);
        let ModelFolder { references, fault, .. } = folder;
        let unreadable = |why| vm.error(file.span, format_args!("cannot read `{}`: {why}", path.display()));
        let model = model.map_err(|why| fault.unwrap_or_else(|| unreadable(why)))?;
        let all = (key(digest), Vec::from_iter(references.iter().map(|reference| reference.digest))).digest();
        let loaded = Arc::new(LoadedModel { model, digest: all, references });
        vm.job.assets.keep(key(digest), loaded.clone(), || true);
        monitor::poll(vm).map(|()| loaded)
    };
    let (loaded, digest) = load::load(vm, (&found, Some(file.span)), known, read)?;
    load::note_file(vm, FileDependency { query, found: Some(found), digest: Some(digest), is_source: false });
    loaded.references.iter().for_each(|reference| load::note_file(vm, reference.clone()));
    for warning in &loaded.model.warnings {
        vm.warn_with_text(file.span, &format!("`{}`: {warning}", file.name));
    }
    Ok(loaded)
}

fn options(vm: &Vm) -> Options {
    // An old scene without a gamma is shown as it is computed, so its numbers are those of a screen.
    let is_linear = vm.frame.version_is_stated() && vm.frame.version() >= 370;
    let working = vm.frame.gamma().unwrap_or(if is_linear { Gamma::Linear } else { Gamma::Srgb });
    Options { working, max_elements: vm.job.limits().elements, max_pixels: vm.job.limits().pixels }
}

/// The folder of a model that is being read.
struct ModelFolder<'a> {
    vm: &'a mut Vm,
    file: &'a FileName,
    /// The model's path.
    path: &'a Path,
    references: Vec<FileDependency>,
    /// Why a file that exists could not be read.
    fault: Option<Box<Diagnostic>>,
}

impl ModelFolder<'_> {
    /// Tells whether a file still lies in the folder once all links have been followed.
    fn holds(&self, file: &Path) -> bool {
        let folder: PathBuf = Path::new(".").join(self.path).with_file_name("");
        folder.canonicalize().is_ok_and(|folder| file.canonicalize().ok().is_none_or(|real| real.starts_with(folder)))
    }

    fn contents(&mut self, found: &Found) -> Result<(Vec<u8>, Digest)> {
        let span = self.file.span;
        let read = |vm: &mut Vm, _, contents| Ok(load::whole(vm, found, span, contents)?.into_owned());
        load::load(self.vm, (found, Some(span)), |_, _| None, read)
    }
}

impl Folder for ModelFolder<'_> {
    fn read(&mut self, reference: &str) -> std::result::Result<Option<Vec<u8>>, ModelError> {
        let folder = &self.file.name[..self.file.name.rfind(['/', '\\']).map_or(0, |end| end + 1)];
        let (name, beside) = (format!("{folder}{reference}").into(), (self.path.into(), reference.into()));
        let query = FileQuery { name, extensions: Vec::new(), folder: None, beside: Some(Arc::new(beside)) };
        let found = self.vm.job.assets.find(&query);
        if found.as_ref().is_some_and(|found| !self.holds(&found.path())) {
            return Err(ModelError::Outside(reference.into()));
        }
        let contents = found.as_ref().map(|found| self.contents(found)).transpose();
        let contents = contents.map_err(|fault| ModelError::Invalid(self.fault.insert(fault).message.clone()))?;
        let (bytes, digest) = contents.unzip();
        self.references.push(FileDependency { query, found, digest, is_source: false });
        Ok(bytes)
    }
}
