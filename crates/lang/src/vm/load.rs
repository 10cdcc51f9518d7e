//! Loads the files that a scene names, and notes each as a dependency of the frame and of its open regions.

use super::{Vm, errors, monitor, record};
use crate::diagnostic::{Diagnostic, DiagnosticKind, INSTALL_ADVICE, Result};
use crate::files::data::DataText;
use crate::files::{Contents, Found, ReadError, Reliance, long, similar_file};
use crate::output::recording::Purpose;
use crate::setup::{Message, standard};
use crate::source::Span;
use crate::source::lexer::LexerNotes;
use crate::state::assets::{Assets, FileDependency, FileQuery};
use crate::state::reuse::Event;
use kinora_base::{Content, Digest, Shared};
use kinora_field::NoiseSettings;
use kinora_scene::{Object, UnionIndex, Volume};
use kinora_sound::Audio;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file name as written, and where.
#[derive(Clone, Debug)]
pub struct FileName {
    pub name: Arc<str>,
    pub span: Span,
}

/// Returns the key of a file's tokens as data, which differ from its tokens as source text.
fn data_key(contents: Digest) -> Digest {
    (contents, "data").digest()
}

pub fn file_exists(vm: &mut Vm) -> Result<bool> {
    let (name, folder) = (vm.file_name()?.name, vm.frame.context.folder.clone());
    let query = FileQuery { name, extensions: Vec::new(), folder, fixed_path: None };
    let found = vm.job.assets.find(&query);
    // POV-Ray always finds its own files, so a scene takes the same branch whether they are installed or not.
    let exists = found.is_some() || standard::is_povrays(&query.name);
    record::file_purpose(vm, Purpose::Test(exists));
    note_file(vm, FileDependency { query, found, digest: None, is_source: false });
    Ok(exists)
}

/// Enters a file in the frame's list and in the log of the work being recorded.
pub fn note_file(vm: &mut Vm, dependency: FileDependency) {
    let mut is_data = dependency.digest.is_none();
    if let (Some(found), Some(digest)) = (&dependency.found, dependency.digest) {
        vm.job.sources.find(&found.path(), digest);
        is_data = vm.job.sources.find(&found.path(), data_key(digest)).is_some();
        vm.job.assets.list(&dependency.query.name, found, digest, dependency.is_source);
    }
    if is_data {
        vm.job.assets.files.reliance = vm.job.assets.files.reliance.max(Reliance::Data);
    }
    let epoch = vm.frame.variables.epoch();
    let logged =
        vm.job.assets.in_frame.logged.entry((dependency.query.clone(), dependency.digest.is_some())).or_default();
    if *logged < epoch {
        *logged = epoch;
        vm.frame.log(|| Event::File(dependency));
    }
}

pub fn find(vm: &mut Vm, file: &FileName, extensions: &[&str]) -> Result<(FileQuery, Found)> {
    let query = FileQuery {
        name: file.name.clone(),
        extensions: extensions.iter().map(|&text| text.to_owned()).collect(),
        folder: vm.frame.context.folder.clone(),
        fixed_path: None,
    };
    let found = vm.job.assets.find(&query).ok_or_else(|| errors::not_found(vm, file))?;
    match &found {
        Found::File { path, other_case: true } => {
            vm.warn(file.span, format_args!("the real name of `{}` is `{}`", file.name, path.display()));
        }
        Found::BuiltIn { name, .. } if name.ends_with(".ttf") => {
            let message = format!("POV-Ray's font `{name}` is not installed, so DejaVu stands in for it");
            vm.warn_of_kind(file.span, DiagnosticKind::NotInstalled, &message, INSTALL_ADVICE);
        }
        _ => {}
    }
    Ok((query, found))
}

/// Returns what `known` has for the file's digest, or else what `make` makes of its contents.
pub(super) fn load<T>(
    vm: &mut Vm,
    (found, span): (&Found, Option<Span>),
    known: impl Fn(&mut Vm, Digest) -> Option<T>,
    make: impl FnOnce(&mut Vm, Digest, Contents) -> Result<T>,
) -> Result<(T, Digest)> {
    if let Some(digest) = vm.job.assets.known_digest(found)
        && let Some(value) = known(vm, digest)
    {
        return Ok((value, digest));
    }
    let (contents, digest) = vm.job.assets.read(found).map_err(|error| unreadable(vm, &found.path(), span, error))?;
    Ok((known(vm, digest).map_or_else(|| make(vm, digest, contents), Ok)?, digest))
}

fn unreadable(vm: &Vm, path: &Path, span: Option<Span>, error: ReadError) -> Box<Diagnostic> {
    let error = match error {
        ReadError::Io(why) => {
            let error = Diagnostic::error(format_args!("cannot read `{}`: {why}", path.display()));
            error.with_optional_help(similar_file(path))
        }
        ReadError::Megabytes(size) => {
            vm.job.limit_error(format_args!("`{}`, at {size} megabytes,", path.display()), "file")
        }
    };
    if let Some(span) = span { vm.placed(error, span) } else { error }
}

/// Finds a file, also with each of `extensions` (such as "png") appended, and decodes it: once for each content
/// and `options`. A missing file, or `decode`'s message, is an error at the name.
pub fn asset<T: Clone + Send + 'static>(
    vm: &mut Vm,
    file: &FileName,
    extensions: &[&str],
    options: &impl Content,
    decode: impl FnOnce(&[u8]) -> std::result::Result<T, String>,
) -> Result<T> {
    owned_asset(vm, file, extensions, options, |bytes| decode(&bytes))
}

/// Finds a sound file, and checks all of it.
pub fn sound(vm: &mut Vm, file: &FileName) -> Result<Audio> {
    let open =
        |bytes: Cow<[u8]>| Audio::open(bytes.into_owned()).and_then(|audio| audio.check_complete().map(|()| audio));
    owned_asset(vm, file, kinora_sound::EXTENSIONS, &0u8, |bytes| open(bytes).map_err(|why| why.to_string()))
}

/// Like [`asset`], for a value that keeps the file's bytes.
pub fn owned_asset<T: Clone + Send + 'static>(
    vm: &mut Vm,
    file: &FileName,
    extensions: &[&str],
    options: &impl Content,
    decode: impl FnOnce(Cow<'static, [u8]>) -> std::result::Result<T, String>,
) -> Result<T> {
    let (query, found) = find(vm, file, extensions)?;
    let key = |digest: Digest| (digest, options).digest();
    let make = |vm: &mut Vm, digest, contents| {
        let bytes = whole(vm, &found, file.span, contents)?;
        let undecodable =
            |vm: &Vm, why| vm.error(file.span, format_args!("cannot read `{}`: {why}", found.path().display()));
        cached(vm, key(digest), |vm| decode(bytes).map_err(|why| undecodable(vm, why)))
    };
    let (value, digest) = load(vm, (&found, Some(file.span)), |vm, digest| vm.job.assets.cached(key(digest)), make)?;
    note_file(vm, FileDependency { query, found: Some(found), digest: Some(digest), is_source: false });
    Ok(value)
}

/// Returns all the bytes of a file that has been read.
pub(super) fn whole(vm: &Vm, found: &Found, span: Span, contents: Contents) -> Result<Cow<'static, [u8]>> {
    match contents {
        Contents::Bytes(bytes) => Ok(bytes),
        Contents::LongText(_) => std::fs::read(found.path())
            .map(Cow::Owned)
            .map_err(|why| unreadable(vm, &found.path(), Some(span), ReadError::Io(why))),
        Contents::Arrays => Err(holds_arrays(vm, &found.path(), Some(span))),
    }
}

fn holds_arrays(vm: &Vm, path: &Path, span: Option<Span>) -> Box<Diagnostic> {
    unreadable(vm, path, span, ReadError::Io(std::io::Error::other("it holds arrays, which only a `data` block reads")))
}

/// Keeps any costly pure result from use to use and from frame to frame.
pub fn cached<T: Clone + Send + 'static>(
    vm: &mut Vm,
    key: Digest,
    make: impl FnOnce(&mut Vm) -> Result<T>,
) -> Result<T> {
    cached_while(vm, key, || true, make)
}

/// Does as [`cached`] for results of which a frame may make very many. Those no longer wanted are dropped now and then.
pub fn cached_while<T: Clone + Send + 'static>(
    vm: &mut Vm,
    key: Digest,
    is_wanted: impl FnMut() -> bool + Send + 'static,
    make: impl FnOnce(&mut Vm) -> Result<T>,
) -> Result<T> {
    if let Some(value) = vm.job.assets.cached(key) {
        return Ok(value);
    }
    let value = make(vm)?;
    vm.job.assets.keep(key, value.clone(), is_wanted);
    monitor::poll(vm)?;
    Ok(value)
}

/// Returns an object ready for `trace` and `inside`. It is cached while the scene holds the object.
pub fn volume_of(vm: &mut Vm, object: &Shared<Object>) -> Shared<Volume> {
    let (noise, assets) = (vm.frame.noise(), &mut vm.job.assets);
    if let Some((last, last_noise, volume)) = &assets.in_frame.last_volume
        && last.ptr_eq(object)
        && *last_noise == noise
    {
        return volume.clone();
    }
    let key = (object, noise).digest();
    let volume = assets.cached(key).unwrap_or_else(|| {
        let (volume, mut held) = (Shared::new(new_volume(assets, object, noise)), object.clone());
        assets.keep(key, volume.clone(), move || held.get_mut().is_none());
        volume
    });
    assets.in_frame.last_volume = Some((object.clone(), noise, volume.clone()));
    volume
}

/// The first copy of a large union is built whole, as most are the only one. The later copies share an index.
fn new_volume(assets: &mut Assets, object: &Object, noise: NoiseSettings) -> Volume {
    if let Some(union) = UnionIndex::union_of(object) {
        let (key, mut held) = ((union, noise).digest(), union.clone());
        match assets.cached(key) {
            Some(index) => return Volume::indexed(object, noise, index),
            None => assets.keep(key, Arc::<UnionIndex>::default(), move || held.get_mut().is_none()),
        }
    }
    Volume::new(object, noise)
}

/// Loads an include file, and returns its first token.
pub fn source_named(vm: &mut Vm, file: &FileName, extensions: &[&str]) -> Result<Span> {
    let (query, found) = find(vm, file, extensions)?;
    let (start, digest) = load_source(vm, &found, Some(file.span))?;
    note_file(vm, FileDependency { query, found: Some(found), digest: Some(digest), is_source: true });
    Ok(start)
}

/// Loads a file for `#read`, and returns its first token.
pub fn data_named(vm: &mut Vm, file: &FileName) -> Result<Span> {
    let (query, found) = find(vm, file, &[])?;
    let path = found.path();
    let lex = |vm: &mut Vm, digest, contents| {
        let (mut data, key) = (DataText::default(), data_key(digest));
        let start = match contents {
            Contents::Bytes(bytes) => {
                let text = data.prepare(&encoding_rs::UTF_8.decode(&bytes).0);
                vm.job.sources.add(&path, key, text.as_bytes(), &vm.job.setup.cancel)
            }
            Contents::LongText(size) => long::pieces(&path)
                .map(|pieces| pieces.map(|piece| Ok(data.prepare(&piece?))))
                .and_then(|pieces| vm.job.sources.add_long(&path, key, (pieces, size), &vm.job.setup.cancel))
                .map_err(|why| unreadable(vm, &path, Some(file.span), ReadError::Io(why)))?,
            Contents::Arrays => return Err(holds_arrays(vm, &path, Some(file.span))),
        };
        let Some(fault) = data.fault else { return begin_source(vm, start) };
        // The tokens are forgotten, so that the next frame finds the fault too.
        vm.job.sources.forget(&path);
        let error = vm.error(file.span, format_args!("cannot read `{}`: {fault}", path.display()));
        Err(error.with_help("write decimals with a point, and one kind of separator between values"))
    };
    let known = |vm: &mut Vm, digest| vm.job.sources.find(&path, data_key(digest));
    let (start, digest) = load(vm, (&found, Some(file.span)), known, lex)?;
    note_file(vm, FileDependency { query, found: Some(found.clone()), digest: Some(digest), is_source: true });
    if_well_formed(vm, start)
}

/// Loads the scene file, and returns its first token.
pub fn source_at(vm: &mut Vm, path: PathBuf) -> Result<Span> {
    (vm.job.setup.sink)(Message::Opening(&path));
    source_of(vm, vm.job.scene.to_string_lossy().into(), &Found::File { path, other_case: false })
}

/// Loads a file that the job names and the scene does not, and returns its first token.
pub fn source_of(vm: &mut Vm, name: Arc<str>, found: &Found) -> Result<Span> {
    let (start, digest) = load_source(vm, found, None)?;
    vm.job.assets.list(&name, found, digest, true);
    Ok(start)
}

fn load_source(vm: &mut Vm, found: &Found, span: Option<Span>) -> Result<(Span, Digest)> {
    let path = found.path();
    let lex = |vm: &mut Vm, digest, contents| match contents {
        Contents::Bytes(bytes) => source_from(vm, &path, digest, &bytes),
        Contents::LongText(size) => {
            let added = long::pieces(&path)
                .and_then(|pieces| vm.job.sources.add_long(&path, digest, (pieces, size), &vm.job.setup.cancel));
            let start = added.map_err(|why| unreadable(vm, &path, span, ReadError::Io(why)))?;
            begin_source(vm, start)
        }
        Contents::Arrays => Err(holds_arrays(vm, &path, span)),
    };
    let (start, digest) = load(vm, (found, span), |vm, digest| vm.job.sources.find(&path, digest), lex)?;
    Ok((if_well_formed(vm, start)?, digest))
}

pub fn source_from(vm: &mut Vm, path: &Path, digest: Digest, bytes: &[u8]) -> Result<Span> {
    let start = vm
        .job
        .sources
        .find(path, digest)
        .unwrap_or_else(|| vm.job.sources.add(path, digest, bytes, &vm.job.setup.cancel));
    begin_source(vm, start)
}

fn begin_source(vm: &mut Vm, start: Span) -> Result<Span> {
    vm.frame.variables.grow(vm.job.sources.symbol_count());
    vm.cursor.span = start;
    monitor::poll(vm)?;
    if_well_formed(vm, start)
}

fn if_well_formed(vm: &mut Vm, start: Span) -> Result<Span> {
    let LexerNotes { fault, no_break_space, damaged_string, .. } = vm.job.sources.source(start).notes;
    if let Some(span) = damaged_string {
        vm.warn(span, "some letters of this string are lost, because they are not UTF-8: save the file as UTF-8");
    }
    if let Some(span) = no_break_space {
        vm.warn(span, "a no-break space before this was read as a plain space, which POV-Ray would not do");
    }
    fault.map_or(Ok(start), |(span, message)| Err(vm.error(span, message)))
}
