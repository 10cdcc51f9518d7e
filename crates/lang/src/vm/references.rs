//! The files that a model, a drawing or a text refers to, which are dependencies of the frame as much as it is.

use super::Vm;
use super::load::{self, FileName};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Found;
use crate::source::Span;
use crate::state::assets::{FileDependency, FileQuery, FixedPath};
use kinora_base::{Content, Digest};
use kinora_cel::sources::{Catalogue, FontBytes, Host};
use kinora_model::{Folder, ModelError};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What making a value has referred to and warned of.
#[derive(Default)]
struct References {
    /// The files that were asked for, whether they exist or not.
    files: Vec<FileDependency>,
    warnings: Vec<String>,
}

/// Reads the files that a value refers to while it is being made.
pub struct Resolver<'a> {
    pub vm: &'a mut Vm,
    span: Span,
    /// The name and the path of the file that the value is read from, if there is one.
    source: Option<(&'a str, &'a Path)>,
    references: References,
    /// Why a file that exists could not be read.
    fault: Option<Box<Diagnostic>>,
}

impl References {
    /// Whether the value would come out the same now.
    fn are_current(&self, vm: &mut Vm) -> bool {
        self.files.iter().all(|file| vm.job.assets.is_current(file))
    }

    /// Notes the files as dependencies of this frame, and gives the warnings after a prefix.
    fn note(&self, vm: &mut Vm, span: Span, prefix: &str) {
        self.files.iter().for_each(|file| load::note_file(vm, file.clone()));
        self.warnings.iter().for_each(|warning| vm.warn_with_text(span, &format!("{prefix}{warning}")));
    }
}

/// Finds a file and decodes it, unless neither it nor any file that it refers to has changed since.
/// `decode` is given the file's bytes and a digest of them with the `options`.
pub fn load<T: Send + Sync + 'static>(
    vm: &mut Vm,
    file: &FileName,
    extensions: &[&str],
    options: Digest,
    decode: impl FnOnce(&[u8], Digest, &mut Resolver) -> std::result::Result<T, String>,
) -> Result<Arc<T>> {
    let (query, found) = load::find(vm, file, extensions)?;
    let path = found.path().into_owned();
    let key = |digest: Digest| (digest, options, &*file.name, &*path.to_string_lossy()).digest();
    let read = |vm: &mut Vm, digest, contents| {
        let bytes = load::whole(vm, &found, file.span, contents)?;
        make(vm, key(digest), file.span, Some((&file.name, &path)), |resolver| {
            let unreadable = |why| format!("cannot read `{}`: {why}", path.display());
            decode(&bytes, key(digest), resolver).map_err(|why| resolver.vm.error(file.span, unreadable(why)))
        })
    };
    let ((value, references), digest) =
        load::load(vm, (&found, Some(file.span)), |vm, digest| known(vm, key(digest)), read)?;
    load::note_file(vm, FileDependency { query, found: Some(found), digest: Some(digest), is_source: false });
    references.note(vm, file.span, &format!("`{}`: ", file.name));
    Ok(value)
}

/// Does as [`load::cached`] for a value that may use installed fonts.
pub fn cached<T: Send + Sync + 'static>(
    vm: &mut Vm,
    key: Digest,
    span: Span,
    build: impl FnOnce(&mut Resolver) -> Result<T>,
) -> Result<Arc<T>> {
    let (value, references) = known(vm, key).map_or_else(|| make(vm, key, span, None, build), Ok)?;
    references.note(vm, span, "");
    Ok(value)
}

type Kept<T> = (Arc<T>, Arc<References>);

fn known<T: 'static>(vm: &mut Vm, key: Digest) -> Option<Kept<T>> {
    vm.job.assets.cached::<Kept<T>>(key).filter(|(_, references)| references.are_current(vm))
}

fn make<T: Send + Sync + 'static>(
    vm: &mut Vm,
    key: Digest,
    span: Span,
    source: Option<(&str, &Path)>,
    build: impl FnOnce(&mut Resolver) -> Result<T>,
) -> Result<Kept<T>> {
    let mut resolver = Resolver { vm, span, source, references: References::default(), fault: None };
    let value = build(&mut resolver);
    let kept = (Arc::new(resolver.fault.map_or(value, Err)?), Arc::new(resolver.references));
    vm.job.assets.keep(key, kept.clone(), || true);
    super::monitor::poll(vm).map(|()| kept)
}

impl Resolver<'_> {
    /// The path of the file that the value is read from.
    pub fn path(&self) -> &Path {
        self.source.map_or(Path::new(""), |(_, path)| path)
    }

    /// The digests of the files so far.
    pub fn digests(&self) -> Vec<Option<Digest>> {
        self.references.files.iter().map(|file| file.digest).collect()
    }

    /// Tells whether a file still lies in the source's folder once all links have been followed.
    fn holds(&self, file: &Path) -> bool {
        let folder: PathBuf = Path::new(".").join(self.path()).with_file_name("");
        folder.canonicalize().is_ok_and(|folder| file.canonicalize().ok().is_none_or(|real| real.starts_with(folder)))
    }

    /// Reads what a query has found, and records the query. `None` if there is no file, or it cannot be read.
    fn contents<T>(
        &mut self,
        (query, found): (FileQuery, Option<Found>),
        known: impl Fn(&mut Vm, Digest) -> Option<T>,
        make: impl FnOnce(&mut Vm, Digest, Vec<u8>) -> T,
    ) -> Option<T> {
        let span = self.span;
        let loaded = found.as_ref().map(|found| {
            let read = |vm: &mut Vm, digest, contents| {
                let bytes = load::whole(vm, found, span, contents)?.into_owned();
                Ok(make(vm, digest, bytes))
            };
            load::load(self.vm, (found, Some(span)), known, read)
        });
        let (value, digest) = loaded.transpose().map_err(|fault| self.fault = Some(fault)).ok()?.unzip();
        self.references.files.push(FileDependency { query, found, digest, is_source: false });
        value
    }

    fn find(&mut self, name: String, fixed_path: FixedPath) -> (FileQuery, Option<Found>) {
        let fixed_path = Some(Arc::new(fixed_path));
        let query = FileQuery { name: name.into(), extensions: Vec::new(), folder: None, fixed_path };
        let found = self.vm.job.assets.find(&query);
        (query, found)
    }
}

impl Folder for Resolver<'_> {
    fn read(&mut self, reference: &str) -> std::result::Result<Option<Vec<u8>>, ModelError> {
        let Some((name, path)) = self.source else { return Ok(None) };
        let folder = &name[..name.rfind(['/', '\\']).map_or(0, |end| end + 1)];
        let request = self.find(format!("{folder}{reference}"), FixedPath::Beside(path.into(), reference.into()));
        if request.1.as_ref().is_some_and(|found| !self.holds(&found.path())) {
            return Err(ModelError::Outside(reference.into()));
        }
        let bytes = self.contents(request, |_, _| None, |_, _, bytes| bytes);
        self.fault.as_ref().map_or(Ok(bytes), |fault| Err(ModelError::Invalid(fault.message.clone())))
    }
}

impl Host for Resolver<'_> {
    fn installed_fonts(&mut self) -> Arc<Catalogue> {
        self.vm.job.assets.files.installed_fonts()
    }

    fn font_file(&mut self, path: &Path) -> Option<FontBytes> {
        let request = self.find(path.to_string_lossy().into(), FixedPath::Installed(path.into()));
        let keep = |vm: &mut Vm, digest, bytes| {
            let bytes: FontBytes = Arc::new(bytes);
            vm.job.assets.keep(digest, bytes.clone(), || true);
            bytes
        };
        self.contents(request, |vm, digest| vm.job.assets.cached(digest), keep)
    }

    fn linked_file(&mut self, reference: &str) -> Option<Vec<u8>> {
        self.read(reference).ok()?
    }

    fn warn(&mut self, message: String) {
        if !self.references.warnings.contains(&message) {
            self.references.warnings.push(message);
        }
    }
}
