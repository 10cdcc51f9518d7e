//! The files that a frame reads, and what is made of them and kept from frame to frame.

use super::reuse::Event;
use super::{Parser, record};
use crate::diagnostic::{Diagnostic, Result};
use crate::evaluator::FileRead;
use crate::files::data::DataText;
use crate::files::{Contents, Files, Found, ReadError, Reliance, long, similar_file};
use crate::output::recording::Purpose;
use crate::setup::{Clock, Message, Setup};
use crate::source::lexer::Findings;
use crate::source::token::{Span, Token};
use kinora_base::{Content, Digest, Shared};
use kinora_field::NoiseSettings;
use kinora_scene::{Object, Volume};
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::{Any, TypeId};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file name as written, and where.
#[derive(Clone, Debug)]
pub struct FileName {
    pub name: Arc<str>,
    pub span: Span,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Request {
    name: Arc<str>,
    extensions: Vec<String>,
}

/// What came of a request.
#[derive(Clone)]
pub struct Answer {
    request: Request,
    found: Option<Found>,
    /// `None` if only its existence mattered.
    digest: Option<Digest>,
    /// Whether it was read as text.
    is_source: bool,
}

pub struct Assets {
    pub files: Files,
    /// These two hold for a frame, or until it writes a file.
    lookups: FxHashMap<Request, Option<Found>>,
    digests: FxHashMap<PathBuf, Digest>,
    /// The epoch in which a request for a file's existence (false) or content (true) was last logged.
    logged: FxHashMap<(Request, bool), u32>,
    read: Vec<FileRead>,
    listed: FxHashSet<(Arc<str>, Digest)>,
    cache: FxHashMap<(Digest, TypeId), Kept>,
    added_since_sweep: usize,
    last_volume: Option<(Shared<Object>, NoiseSettings, Shared<Volume>)>,
    frame: u32,
}

struct Kept {
    value: Box<dyn Any + Send>,
    /// The frame.
    last_used: u32,
    is_wanted: Box<dyn FnMut() -> bool + Send>,
}

const FRAMES_TO_KEEP: u32 = 2;

/// A file has other tokens as data than as source text.
fn data_key(contents: Digest) -> Digest {
    (contents, "data").digest()
}

impl Assets {
    pub fn new(scene: &Path, setup: &Setup) -> Self {
        Self {
            files: Files::new(scene, setup),
            lookups: FxHashMap::default(),
            digests: FxHashMap::default(),
            logged: FxHashMap::default(),
            read: Vec::new(),
            listed: FxHashSet::default(),
            cache: FxHashMap::default(),
            added_since_sweep: 0,
            last_volume: None,
            frame: 0,
        }
    }

    pub fn start_frame(&mut self, clock: &Clock) {
        self.frame += 1;
        self.files.outputs.start_frame(clock);
        self.files.reliance = Reliance::None;
        self.forget_lookups();
        self.logged.clear();
        self.read.clear();
        self.files.found.clear();
        self.listed.clear();
        self.last_volume = None;
    }

    /// The files read and written.
    pub fn finish_frame(&mut self) -> (Vec<FileRead>, Vec<PathBuf>) {
        self.cache.retain(|_, kept| self.frame - kept.last_used < FRAMES_TO_KEEP);
        let written = Vec::from_iter(std::mem::take(&mut self.files.outputs.paths));
        (std::mem::take(&mut self.read), written)
    }

    pub fn forget_lookups(&mut self) {
        self.lookups.clear();
        self.digests.clear();
        self.files.listings.forget();
    }

    fn find(&mut self, request: &Request) -> Option<Found> {
        let find = || self.files.find(&request.name, &request.extensions);
        self.lookups.entry(request.clone()).or_insert_with(find).clone()
    }

    fn known_digest(&mut self, found: &Found) -> Option<Digest> {
        let digest = self.digests.get(&*found.path()).copied().or_else(|| self.files.known_digest(found))?;
        self.digests.insert(found.path().into_owned(), digest);
        Some(digest)
    }

    fn read(&mut self, found: &Found) -> std::result::Result<(Contents, Digest), ReadError> {
        let (contents, digest) = self.files.read(found)?;
        self.digests.insert(found.path().into_owned(), digest);
        Ok((contents, digest))
    }

    fn list(&mut self, name: &Arc<str>, found: &Found, digest: Digest, is_source: bool) {
        if self.listed.insert((name.clone(), digest)) {
            let path = if let Found::File { path, .. } = found { Some(path.clone()) } else { None };
            let is_own_output = path.as_ref().is_some_and(|path| self.files.emptied.contains(path));
            self.read.push(FileRead { name: name.to_string(), path, digest, is_source, is_own_output });
        }
    }

    fn cached<T: Clone + 'static>(&mut self, key: Digest) -> Option<T> {
        let kept = self.cache.get_mut(&(key, TypeId::of::<T>()))?;
        kept.last_used = self.frame;
        kept.value.downcast_ref().cloned()
    }

    fn keep<T: Send + 'static>(&mut self, key: Digest, value: T, is_wanted: impl FnMut() -> bool + Send + 'static) {
        self.added_since_sweep += 1;
        if self.added_since_sweep > 64 + self.cache.len() / 8 {
            self.cache.retain(|_, kept| (kept.is_wanted)());
            self.added_since_sweep = 0;
        }
        let kept = Kept { value: Box::new(value), last_used: self.frame, is_wanted: Box::new(is_wanted) };
        self.cache.insert((key, TypeId::of::<T>()), kept);
    }
}

impl Parser {
    /// A string in which backslashes are not escapes.
    pub fn file_name(&mut self) -> Result<FileName> {
        let (token, span) = (self.peek()?, self.span);
        let value = self.string()?;
        let name =
            if let Token::Text(index) = token { self.library.texts[index as usize].written.clone() } else { value };
        let file = FileName { name, span };
        record::file_name(self, &file);
        Ok(file)
    }

    pub fn file_exists(&mut self) -> Result<bool> {
        let request = Request { name: self.file_name()?.name, extensions: Vec::new() };
        let found = self.assets.find(&request);
        let exists = found.is_some();
        record::file_purpose(self, Purpose::Test(exists));
        self.note(Answer { request, found, digest: None, is_source: false });
        Ok(exists)
    }

    /// Enters a file in the frame's list and in the log of the work being recorded.
    pub fn note(&mut self, answer: Answer) {
        let mut is_data = answer.digest.is_none();
        if let (Some(found), Some(digest)) = (&answer.found, answer.digest) {
            self.library.find(&found.path(), digest);
            is_data = self.library.find(&found.path(), data_key(digest)).is_some();
            self.assets.list(&answer.request.name, found, digest, answer.is_source);
        }
        if is_data {
            self.assets.files.reliance = self.assets.files.reliance.max(Reliance::Data);
        }
        let epoch = self.memory.epoch();
        let logged = self.assets.logged.entry((answer.request.clone(), answer.digest.is_some())).or_default();
        if *logged < epoch {
            *logged = epoch;
            self.log(|| Event::File(answer));
        }
    }

    /// Whether the request would come out the same now.
    pub fn still_holds(&mut self, answer: &Answer) -> bool {
        let assets = &mut self.assets;
        let is_found_alike = assets.find(&answer.request) == answer.found;
        let mut digest_of = |found| assets.known_digest(found).or_else(|| Some(assets.read(found).ok()?.1));
        is_found_alike && (answer.digest.is_none() || answer.found.as_ref().and_then(&mut digest_of) == answer.digest)
    }

    fn find(&mut self, file: &FileName, extensions: &[&str]) -> Result<(Request, Found)> {
        let request =
            Request { name: file.name.clone(), extensions: extensions.iter().map(|&text| text.to_owned()).collect() };
        let found = self.assets.find(&request).ok_or_else(|| self.not_found(file))?;
        match &found {
            Found::File { path, other_case: true } => {
                self.warn(file.span, format_args!("the real name of `{}` is `{}`", file.name, path.display()));
            }
            Found::BuiltIn { name, .. } if name.ends_with(".ttf") => {
                self.warn(
                    file.span,
                    format_args!("POV-Ray's font `{name}` is not installed, so DejaVu stands in for it"),
                );
            }
            _ => {}
        }
        Ok((request, found))
    }

    /// What `known` has for the file's digest, or else what `make` makes of its contents.
    fn load<T>(
        &mut self,
        (found, span): (&Found, Option<Span>),
        known: impl Fn(&mut Self, Digest) -> Option<T>,
        make: impl FnOnce(&mut Self, Digest, Contents) -> Result<T>,
    ) -> Result<(T, Digest)> {
        if let Some(digest) = self.assets.known_digest(found)
            && let Some(value) = known(self, digest)
        {
            return Ok((value, digest));
        }
        let (contents, digest) =
            self.assets.read(found).map_err(|error| self.unreadable(&found.path(), span, error))?;
        Ok((known(self, digest).map_or_else(|| make(self, digest, contents), Ok)?, digest))
    }

    fn unreadable(&self, path: &Path, span: Option<Span>, error: ReadError) -> Box<Diagnostic> {
        let error = match error {
            ReadError::Io(why) => {
                let error = Diagnostic::error(format_args!("cannot read `{}`: {why}", path.display()));
                similar_file(path).into_iter().fold(error, |error, help| error.with_help(help))
            }
            ReadError::Megabytes(size) => {
                self.limit_error(format_args!("`{}`, at {size} megabytes,", path.display()), "file")
            }
        };
        if let Some(span) = span { self.placed(error, span) } else { error }
    }

    /// Finds a file, also with each of `extensions` (such as "png") appended, and decodes it: once for each content
    /// and `options`. A missing file, or `decode`'s message, is an error at the name.
    pub fn asset<T: Clone + Send + 'static>(
        &mut self,
        file: &FileName,
        extensions: &[&str],
        options: &impl Content,
        decode: impl FnOnce(&[u8]) -> std::result::Result<T, String>,
    ) -> Result<T> {
        let (request, found) = self.find(file, extensions)?;
        let key = |digest: Digest| (digest, options).digest();
        let make = |p: &mut Self, digest, contents| {
            let bytes = match contents {
                Contents::Bytes(bytes) => bytes,
                Contents::LongText(_) => std::fs::read(found.path())
                    .map_err(|why| p.unreadable(&found.path(), Some(file.span), ReadError::Io(why)))?
                    .into(),
            };
            let undecodable =
                |p: &Self, why| p.error(file.span, format_args!("cannot read `{}`: {why}", found.path().display()));
            p.cached(key(digest), |p| decode(&bytes).map_err(|why| undecodable(p, why)))
        };
        let (value, digest) = self.load((&found, Some(file.span)), |p, digest| p.assets.cached(key(digest)), make)?;
        self.note(Answer { request, found: Some(found), digest: Some(digest), is_source: false });
        Ok(value)
    }

    /// Keeps any costly pure result from use to use and from frame to frame.
    pub fn cached<T: Clone + Send + 'static>(
        &mut self,
        key: Digest,
        make: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.cached_while(key, || true, make)
    }

    /// For results of which a frame may make very many. Now and then, those that are no longer wanted are dropped.
    pub fn cached_while<T: Clone + Send + 'static>(
        &mut self,
        key: Digest,
        is_wanted: impl FnMut() -> bool + Send + 'static,
        make: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if let Some(value) = self.assets.cached(key) {
            return Ok(value);
        }
        let value = make(self)?;
        self.assets.keep(key, value.clone(), is_wanted);
        self.look_around()?;
        Ok(value)
    }

    /// It is kept while the scene holds the object.
    pub fn volume(&mut self, object: &Shared<Object>) -> Shared<Volume> {
        let (noise, assets) = (self.noise(), &mut self.assets);
        if let Some((last, last_noise, volume)) = &assets.last_volume
            && last.ptr_eq(object)
            && *last_noise == noise
        {
            return volume.clone();
        }
        let key = (object, noise).digest();
        let volume = assets.cached(key).unwrap_or_else(|| {
            let (volume, mut held) = (Shared::new(Volume::new(object, noise)), object.clone());
            assets.keep(key, volume.clone(), move || held.get_mut().is_none());
            volume
        });
        assets.last_volume = Some((object.clone(), noise, volume.clone()));
        volume
    }

    /// The first token of an include file.
    pub fn source_named(&mut self, file: &FileName, extensions: &[&str]) -> Result<Span> {
        let (request, found) = self.find(file, extensions)?;
        let (start, digest) = self.load_source(&found, Some(file.span))?;
        self.note(Answer { request, found: Some(found), digest: Some(digest), is_source: true });
        Ok(start)
    }

    /// The first token of a file for `#read`.
    pub fn data_named(&mut self, file: &FileName) -> Result<Span> {
        let (request, found) = self.find(file, &[])?;
        let path = found.path();
        let lex = |p: &mut Self, digest, contents| {
            let (mut data, key) = (DataText::default(), data_key(digest));
            let start = match contents {
                Contents::Bytes(bytes) => {
                    let text = data.prepare(&encoding_rs::UTF_8.decode(&bytes).0);
                    p.library.add(&path, key, text.as_bytes(), &p.setup.cancel)
                }
                Contents::LongText(size) => long::pieces(&path)
                    .map(|pieces| pieces.map(|piece| Ok(data.prepare(&piece?))))
                    .and_then(|pieces| p.library.add_long(&path, key, (pieces, size), &p.setup.cancel))
                    .map_err(|why| p.unreadable(&path, Some(file.span), ReadError::Io(why)))?,
            };
            let Some(fault) = data.fault else { return p.begin_source(start) };
            // The tokens are forgotten, so that the next frame finds the fault too.
            p.library.forget(&path);
            let error = p.error(file.span, format_args!("cannot read `{}`: {fault}", path.display()));
            Err(error.with_help("write decimals with a point, and one kind of separator between values"))
        };
        let known = |p: &mut Self, digest| p.library.find(&path, data_key(digest));
        let (start, digest) = self.load((&found, Some(file.span)), known, lex)?;
        self.note(Answer { request, found: Some(found.clone()), digest: Some(digest), is_source: true });
        self.if_well_formed(start)
    }

    /// The first token of the scene file.
    pub fn source_at(&mut self, path: PathBuf) -> Result<Span> {
        (self.setup.sink)(Message::Opening(&path));
        self.source_of(self.scene.to_string_lossy().into(), &Found::File { path, other_case: false })
    }

    /// The first token of a file that the job names, not the scene.
    pub fn source_of(&mut self, name: Arc<str>, found: &Found) -> Result<Span> {
        let (start, digest) = self.load_source(found, None)?;
        self.assets.list(&name, found, digest, true);
        Ok(start)
    }

    fn load_source(&mut self, found: &Found, span: Option<Span>) -> Result<(Span, Digest)> {
        let path = found.path();
        let lex = |p: &mut Self, digest, contents| match contents {
            Contents::Bytes(bytes) => p.source_from(&path, digest, &bytes),
            Contents::LongText(size) => {
                let added = long::pieces(&path)
                    .and_then(|pieces| p.library.add_long(&path, digest, (pieces, size), &p.setup.cancel));
                let start = added.map_err(|why| p.unreadable(&path, span, ReadError::Io(why)))?;
                p.begin_source(start)
            }
        };
        let (start, digest) = self.load((found, span), |p, digest| p.library.find(&path, digest), lex)?;
        Ok((self.if_well_formed(start)?, digest))
    }

    pub fn source_from(&mut self, path: &Path, digest: Digest, bytes: &[u8]) -> Result<Span> {
        let start = self
            .library
            .find(path, digest)
            .unwrap_or_else(|| self.library.add(path, digest, bytes, &self.setup.cancel));
        self.begin_source(start)
    }

    fn begin_source(&mut self, start: Span) -> Result<Span> {
        self.memory.grow(self.library.symbol_count());
        self.span = start;
        self.look_around()?;
        self.if_well_formed(start)
    }

    fn if_well_formed(&mut self, start: Span) -> Result<Span> {
        let Findings { fault, no_break_space, damaged_string, .. } = self.library.source(start).findings;
        if let Some(span) = damaged_string {
            self.warn(span, "some letters of this string are lost, because they are not UTF-8: save the file as UTF-8");
        }
        if let Some(span) = no_break_space {
            self.warn(span, "a no-break space before this was read as a plain space, which POV-Ray would not do");
        }
        fault.map_or(Ok(start), |(span, message)| Err(self.error(span, message)))
    }
}
