//! Where one image of each frame is put, and found again.

use super::stamp::{self, Freshness, Stamp};
use super::{CacheFolder, FrameStore, Names, OutputLock, TileFile, digest_stream, folder_of, open_regular};
use crate::{Error, Format, ImageKind, Result, StampStorage};
use kinora_base::{Content, Digest};
use std::io::Read;
use std::path::{Path, PathBuf};

/// The files that take one image of each frame, locked for one job.
pub struct Destination {
    pub format: Format,
    place: Place,
    output_lock: OutputLock,
}

enum Place {
    /// The files have the user's names, and carry their own stamps.
    StampedInside(Names),
    /// The files have the user's names, and their stamps lie in `.kinora`.
    StampedInCache(Names, CacheFolder),
    /// The files are named by their keys, and carry their own stamps.
    Stored(FrameStore),
}

impl Destination {
    /// Opens the destination of image files that the user has named.
    pub fn named(names: &Names, format: &Format, stamp_storage: StampStorage, frames: &[u32]) -> Result<Self> {
        let (pattern, frames) = (names.pattern(), if names.is_sequence() { frames } else { &[0] });
        let (output_lock, place) = match stamp_storage {
            StampStorage::InPictures => {
                (OutputLock::take(folder_of(&pattern), &pattern, frames)?, Place::StampedInside(names.clone()))
            }
            StampStorage::InFolder { .. } => {
                let cache = CacheFolder::create_beside(&pattern)?;
                (cache.lock(&pattern, frames)?, Place::StampedInCache(names.clone(), cache))
            }
        };
        Ok(Self { format: format.clone(), place, output_lock })
    }

    /// Opens the destination of a movie's frames.
    pub fn stored(movie: &Names, format: &Format, frames: &[u32]) -> Result<Self> {
        let cache = CacheFolder::create_beside(&movie.pattern())?;
        let output_lock = cache.lock(&movie.pattern(), frames)?;
        Ok(Self { format: format.clone(), output_lock, place: Place::Stored(cache.store()?) })
    }

    /// Opens the destination of a farm worker's frames. Destinations in one folder need different `name`s.
    pub fn in_folder(folder: &Path, name: &str, format: &Format) -> Result<Self> {
        let place = Place::Stored(FrameStore::open(folder.into())?);
        Ok(Self { format: format.clone(), output_lock: OutputLock::take(folder, name.as_ref(), &[0])?, place })
    }

    /// The file of a frame whose picture has the key `picture`.
    pub fn path(&self, number: u32, picture: Digest) -> PathBuf {
        match &self.place {
            Place::StampedInside(names) | Place::StampedInCache(names, _) => names.of(number),
            Place::Stored(store) => store.path(self.key(picture)),
        }
    }

    /// Whether the frame's file is there, whole and current.
    pub fn freshness(&self, number: u32, picture: Digest) -> Freshness {
        let (path, key) = (self.path(number, picture), self.key(picture));
        match &self.place {
            Place::StampedInCache(_, cache) => return cache.freshness(&path, key),
            Place::Stored(store) => store.touch(key),
            Place::StampedInside(_) => {}
        }
        let mut bytes = Vec::new();
        match open_regular(&path).and_then(|mut file| file.read_to_end(&mut bytes)) {
            Ok(_) => stamp::embedded_freshness(self.format.kind, key, bytes),
            Err(_) => Freshness::Nothing,
        }
    }

    /// The file that holds a frame's finished tiles until its picture is written.
    pub fn tiles(&self, number: u32, picture: Digest, resumes: bool) -> TileFile {
        TileFile::new(self.output_lock.tiles(number), picture, resumes)
    }

    /// Writes a frame's encoded image with its stamp, and removes its tiles.
    pub fn put(&self, number: u32, picture: Digest, file: Vec<u8>) -> Result<()> {
        self.write(number, picture, file)?;
        let _ = std::fs::remove_file(self.output_lock.tiles(number));
        Ok(())
    }

    fn write(&self, number: u32, picture: Digest, mut file: Vec<u8>) -> Result<()> {
        let (path, key) = (self.path(number, picture), self.key(picture));
        if let Place::StampedInCache(_, cache) = &self.place {
            self.output_lock.write(&path, &file)?;
            return cache.record(&path, key, digest_stream(&file[..]).map_err(Error::writing(&path))?);
        }
        stamp::embed(self.format.kind, key, &mut file);
        if matches!(self.place, Place::Stored(_)) && path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            // A link to a device or a pipe would be fed.
            let _ = std::fs::remove_file(&path);
        }
        self.output_lock.write(&path, &file)
    }

    /// Reads a frame's image back.
    pub fn get(&self, number: u32, picture: Digest) -> Result<image::DynamicImage> {
        let path = self.path(number, picture);
        let decode = || {
            let mut reader = image::ImageReader::open(&path)?;
            reader.no_limits();
            if let Some(format) = image::ImageFormat::from_extension(self.format.kind.extension()) {
                reader.set_format(format);
            }
            reader.decode().map_err(std::io::Error::other)
        };
        decode().map_err(Error::reading(&path))
    }

    /// Brings the cache within its bounds, once the job needs no more of it.
    pub fn tidy(&self, most_bytes: u64) {
        match &self.place {
            Place::StampedInside(_) => {}
            Place::StampedInCache(_, cache) => cache.tidy(),
            Place::Stored(store) => store.trim(most_bytes),
        }
    }

    fn key(&self, picture: Digest) -> Digest {
        stored_key(picture, &self.format)
    }
}

/// The key of a picture's file.
pub fn stored_key(picture: Digest, format: &Format) -> Digest {
    stamp::with_mark_of((picture, format).digest(), picture)
}

/// The stamp of an output, if kinora made the file and it is unchanged. A movie has no `kind`.
pub fn intact_stamp(path: &Path, kind: Option<ImageKind>, stamp_storage: StampStorage) -> Option<Stamp> {
    match (kind, stamp_storage) {
        (Some(kind), StampStorage::InPictures) => {
            let file = std::fs::read(path).ok()?;
            let (plain, recorded) = stamp::extract(kind, &file)?;
            Stamp::if_intact(recorded, Digest::of_bytes(&plain))
        }
        _ => CacheFolder::intact_stamp(path),
    }
}
