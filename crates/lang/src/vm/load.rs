//! The files that a frame reads, and what is made of them and kept from frame to frame.

use super::{Parser, errors, monitor, record};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::data::DataText;
use crate::files::{Contents, Found, ReadError, Reliance, long, similar_file};
use crate::output::recording::Purpose;
use crate::setup::Message;
use crate::source::lexer::Findings;
use crate::source::token::Span;
use crate::state::assets::{Answer, Request};
use crate::state::reuse::Event;
use kinora_base::{Content, Digest, Shared};
use kinora_scene::{Object, Volume};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A file name as written, and where.
#[derive(Clone, Debug)]
pub struct FileName {
    pub name: Arc<str>,
    pub span: Span,
}

/// A file has other tokens as data than as source text.
fn data_key(contents: Digest) -> Digest {
    (contents, "data").digest()
}

pub fn file_exists(p: &mut Parser) -> Result<bool> {
    let request = Request { name: p.file_name()?.name, extensions: Vec::new() };
    let found = p.job.assets.find(&request);
    let exists = found.is_some();
    record::file_purpose(p, Purpose::Test(exists));
    note_file(p, Answer { request, found, digest: None, is_source: false });
    Ok(exists)
}

/// Enters a file in the frame's list and in the log of the work being recorded.
pub fn note_file(p: &mut Parser, answer: Answer) {
    let mut is_data = answer.digest.is_none();
    if let (Some(found), Some(digest)) = (&answer.found, answer.digest) {
        p.job.sources.find(&found.path(), digest);
        is_data = p.job.sources.find(&found.path(), data_key(digest)).is_some();
        p.job.assets.list(&answer.request.name, found, digest, answer.is_source);
    }
    if is_data {
        p.job.assets.files.reliance = p.job.assets.files.reliance.max(Reliance::Data);
    }
    let epoch = p.frame.variables.epoch();
    let logged = p.job.assets.in_frame.logged.entry((answer.request.clone(), answer.digest.is_some())).or_default();
    if *logged < epoch {
        *logged = epoch;
        p.frame.log(|| Event::File(answer));
    }
}

fn find(p: &mut Parser, file: &FileName, extensions: &[&str]) -> Result<(Request, Found)> {
    let request =
        Request { name: file.name.clone(), extensions: extensions.iter().map(|&text| text.to_owned()).collect() };
    let found = p.job.assets.find(&request).ok_or_else(|| errors::not_found(p, file))?;
    match &found {
        Found::File { path, other_case: true } => {
            p.warn(file.span, format_args!("the real name of `{}` is `{}`", file.name, path.display()));
        }
        Found::BuiltIn { name, .. } if name.ends_with(".ttf") => {
            p.warn(file.span, format_args!("POV-Ray's font `{name}` is not installed, so DejaVu stands in for it"));
        }
        _ => {}
    }
    Ok((request, found))
}

/// What `known` has for the file's digest, or else what `make` makes of its contents.
fn load<T>(
    p: &mut Parser,
    (found, span): (&Found, Option<Span>),
    known: impl Fn(&mut Parser, Digest) -> Option<T>,
    make: impl FnOnce(&mut Parser, Digest, Contents) -> Result<T>,
) -> Result<(T, Digest)> {
    if let Some(digest) = p.job.assets.known_digest(found)
        && let Some(value) = known(p, digest)
    {
        return Ok((value, digest));
    }
    let (contents, digest) = p.job.assets.read(found).map_err(|error| unreadable(p, &found.path(), span, error))?;
    Ok((known(p, digest).map_or_else(|| make(p, digest, contents), Ok)?, digest))
}

fn unreadable(p: &Parser, path: &Path, span: Option<Span>, error: ReadError) -> Box<Diagnostic> {
    let error = match error {
        ReadError::Io(why) => {
            let error = Diagnostic::error(format_args!("cannot read `{}`: {why}", path.display()));
            similar_file(path).into_iter().fold(error, |error, help| error.with_help(help))
        }
        ReadError::Megabytes(size) => {
            p.job.limit_error(format_args!("`{}`, at {size} megabytes,", path.display()), "file")
        }
    };
    if let Some(span) = span { p.placed(error, span) } else { error }
}

/// Finds a file, also with each of `extensions` (such as "png") appended, and decodes it: once for each content
/// and `options`. A missing file, or `decode`'s message, is an error at the name.
pub fn asset<T: Clone + Send + 'static>(
    p: &mut Parser,
    file: &FileName,
    extensions: &[&str],
    options: &impl Content,
    decode: impl FnOnce(&[u8]) -> std::result::Result<T, String>,
) -> Result<T> {
    let (request, found) = find(p, file, extensions)?;
    let key = |digest: Digest| (digest, options).digest();
    let make = |p: &mut Parser, digest, contents| {
        let bytes = match contents {
            Contents::Bytes(bytes) => bytes,
            Contents::LongText(_) => std::fs::read(found.path())
                .map_err(|why| unreadable(p, &found.path(), Some(file.span), ReadError::Io(why)))?
                .into(),
        };
        let undecodable =
            |p: &Parser, why| p.error(file.span, format_args!("cannot read `{}`: {why}", found.path().display()));
        cached(p, key(digest), |p| decode(&bytes).map_err(|why| undecodable(p, why)))
    };
    let (value, digest) = load(p, (&found, Some(file.span)), |p, digest| p.job.assets.cached(key(digest)), make)?;
    note_file(p, Answer { request, found: Some(found), digest: Some(digest), is_source: false });
    Ok(value)
}

/// Keeps any costly pure result from use to use and from frame to frame.
pub fn cached<T: Clone + Send + 'static>(
    p: &mut Parser,
    key: Digest,
    make: impl FnOnce(&mut Parser) -> Result<T>,
) -> Result<T> {
    cached_while(p, key, || true, make)
}

/// For results of which a frame may make very many. Now and then, those that are no longer wanted are dropped.
pub fn cached_while<T: Clone + Send + 'static>(
    p: &mut Parser,
    key: Digest,
    is_wanted: impl FnMut() -> bool + Send + 'static,
    make: impl FnOnce(&mut Parser) -> Result<T>,
) -> Result<T> {
    if let Some(value) = p.job.assets.cached(key) {
        return Ok(value);
    }
    let value = make(p)?;
    p.job.assets.keep(key, value.clone(), is_wanted);
    monitor::poll(p)?;
    Ok(value)
}

/// It is kept while the scene holds the object.
pub fn volume_of(p: &mut Parser, object: &Shared<Object>) -> Shared<Volume> {
    let (noise, assets) = (p.frame.noise(), &mut p.job.assets);
    if let Some((last, last_noise, volume)) = &assets.in_frame.last_volume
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
    assets.in_frame.last_volume = Some((object.clone(), noise, volume.clone()));
    volume
}

/// The first token of an include file.
pub fn source_named(p: &mut Parser, file: &FileName, extensions: &[&str]) -> Result<Span> {
    let (request, found) = find(p, file, extensions)?;
    let (start, digest) = load_source(p, &found, Some(file.span))?;
    note_file(p, Answer { request, found: Some(found), digest: Some(digest), is_source: true });
    Ok(start)
}

/// The first token of a file for `#read`.
pub fn data_named(p: &mut Parser, file: &FileName) -> Result<Span> {
    let (request, found) = find(p, file, &[])?;
    let path = found.path();
    let lex = |p: &mut Parser, digest, contents| {
        let (mut data, key) = (DataText::default(), data_key(digest));
        let start = match contents {
            Contents::Bytes(bytes) => {
                let text = data.prepare(&encoding_rs::UTF_8.decode(&bytes).0);
                p.job.sources.add(&path, key, text.as_bytes(), &p.job.setup.cancel)
            }
            Contents::LongText(size) => long::pieces(&path)
                .map(|pieces| pieces.map(|piece| Ok(data.prepare(&piece?))))
                .and_then(|pieces| p.job.sources.add_long(&path, key, (pieces, size), &p.job.setup.cancel))
                .map_err(|why| unreadable(p, &path, Some(file.span), ReadError::Io(why)))?,
        };
        let Some(fault) = data.fault else { return begin_source(p, start) };
        // The tokens are forgotten, so that the next frame finds the fault too.
        p.job.sources.forget(&path);
        let error = p.error(file.span, format_args!("cannot read `{}`: {fault}", path.display()));
        Err(error.with_help("write decimals with a point, and one kind of separator between values"))
    };
    let known = |p: &mut Parser, digest| p.job.sources.find(&path, data_key(digest));
    let (start, digest) = load(p, (&found, Some(file.span)), known, lex)?;
    note_file(p, Answer { request, found: Some(found.clone()), digest: Some(digest), is_source: true });
    if_well_formed(p, start)
}

/// The first token of the scene file.
pub fn source_at(p: &mut Parser, path: PathBuf) -> Result<Span> {
    (p.job.setup.sink)(Message::Opening(&path));
    source_of(p, p.job.scene.to_string_lossy().into(), &Found::File { path, other_case: false })
}

/// The first token of a file that the job names, not the scene.
pub fn source_of(p: &mut Parser, name: Arc<str>, found: &Found) -> Result<Span> {
    let (start, digest) = load_source(p, found, None)?;
    p.job.assets.list(&name, found, digest, true);
    Ok(start)
}

fn load_source(p: &mut Parser, found: &Found, span: Option<Span>) -> Result<(Span, Digest)> {
    let path = found.path();
    let lex = |p: &mut Parser, digest, contents| match contents {
        Contents::Bytes(bytes) => source_from(p, &path, digest, &bytes),
        Contents::LongText(size) => {
            let added = long::pieces(&path)
                .and_then(|pieces| p.job.sources.add_long(&path, digest, (pieces, size), &p.job.setup.cancel));
            let start = added.map_err(|why| unreadable(p, &path, span, ReadError::Io(why)))?;
            begin_source(p, start)
        }
    };
    let (start, digest) = load(p, (found, span), |p, digest| p.job.sources.find(&path, digest), lex)?;
    Ok((if_well_formed(p, start)?, digest))
}

pub fn source_from(p: &mut Parser, path: &Path, digest: Digest, bytes: &[u8]) -> Result<Span> {
    let start =
        p.job.sources.find(path, digest).unwrap_or_else(|| p.job.sources.add(path, digest, bytes, &p.job.setup.cancel));
    begin_source(p, start)
}

fn begin_source(p: &mut Parser, start: Span) -> Result<Span> {
    p.frame.variables.grow(p.job.sources.symbol_count());
    p.cursor.span = start;
    monitor::poll(p)?;
    if_well_formed(p, start)
}

fn if_well_formed(p: &mut Parser, start: Span) -> Result<Span> {
    let Findings { fault, no_break_space, damaged_string, .. } = p.job.sources.source(start).findings;
    if let Some(span) = damaged_string {
        p.warn(span, "some letters of this string are lost, because they are not UTF-8: save the file as UTF-8");
    }
    if let Some(span) = no_break_space {
        p.warn(span, "a no-break space before this was read as a plain space, which POV-Ray would not do");
    }
    fault.map_or(Ok(start), |(span, message)| Err(p.error(span, message)))
}
