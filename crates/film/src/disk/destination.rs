//! Where one image of each frame is put, and found again.

use super::kept::{KeptFrames, read_intact};
use super::stamp::{self, Freshness, Stamp};
use super::{CacheFolder, FrameStore, Names, OutputLock, TileFile, digest_stream, folder_of, read_regular};
use crate::{Error, Format, ImageKind, Result, StampStorage};
use kinora_base::{Content, Digest};
use std::path::{Path, PathBuf};

/// The files that take one image of each frame, locked for one job.
pub struct Destination {
    pub format: Format,
    place: Place,
    output_lock: OutputLock,
    /// Set for an image sequence whose pictures may get other numbers.
    kept: Option<KeptFrames>,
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
        Ok(Self { format: format.clone(), place, output_lock, kept: None })
    }

    /// Makes an image sequence with a cache keep the pictures that it replaces, and find them under any number.
    pub fn keeping_frames(mut self) -> Result<Self> {
        if let Place::StampedInCache(names, cache) = &self.place {
            self.kept = names.is_sequence().then(|| KeptFrames::open(names, cache)).transpose()?;
        }
        Ok(self)
    }

    /// Opens the destination of a movie's frames.
    pub fn stored(movie: &Names, format: &Format, frames: &[u32]) -> Result<Self> {
        let cache = CacheFolder::create_beside(&movie.pattern())?;
        let output_lock = cache.lock(&movie.pattern(), frames)?;
        Ok(Self { format: format.clone(), output_lock, place: Place::Stored(cache.store()?), kept: None })
    }

    /// Opens the destination of a farm worker's frames. Destinations in one folder need different `name`s.
    pub fn in_folder(folder: &Path, name: &str, format: &Format) -> Result<Self> {
        let place = Place::Stored(FrameStore::open(folder.into())?);
        Ok(Self {
            format: format.clone(),
            output_lock: OutputLock::take(folder, name.as_ref(), &[0])?,
            place,
            kept: None,
        })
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
        match read_regular(&path) {
            Ok(bytes) => stamp::embedded_freshness(self.format.kind, key, bytes),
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
        match &self.place {
            Place::StampedInCache(_, cache) => {
                if let Some((old_key, old)) = self.kept.as_ref().and_then(|_| read_intact(cache, &path))
                    && old_key != key
                {
                    self.write_to_store(old_key, old)?;
                }
                self.output_lock.write(&path, &file)?;
                cache.record(&path, key, digest_stream(&file[..]).map_err(Error::writing(&path))?)
            }
            Place::StampedInside(_) => {
                stamp::embed(self.format.kind, key, &mut file);
                self.output_lock.write(&path, &file)
            }
            Place::Stored(_) => self.write_to_store(key, file),
        }
    }

    fn store(&self) -> Option<&FrameStore> {
        if let Place::Stored(store) = &self.place { Some(store) } else { self.kept.as_ref().map(|kept| &kept.store) }
    }

    fn write_to_store(&self, key: Digest, mut file: Vec<u8>) -> Result<()> {
        let Some(path) = self.store().map(|store| store.path(key)) else { return Ok(()) };
        stamp::embed(self.format.kind, key, &mut file);
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            // A link to a device or a pipe would be fed.
            let _ = std::fs::remove_file(&path);
        }
        self.output_lock.write(&path, &file)
    }

    /// Keeps the file of a picture that is no frame by itself, if there is a store for it.
    pub fn keep(&self, picture: Digest, file: Vec<u8>) -> Result<()> {
        self.write_to_store(self.key(picture), file)
    }

    /// The file of a picture that an earlier run has made, under any number or as a side of a transition.
    pub fn kept(&self, picture: Digest) -> Option<Vec<u8>> {
        let (key, store) = (self.key(picture), self.store()?);
        // The store comes second, since a picture goes there before it loses its name.
        if let (Place::StampedInCache(names, cache), Some(kept)) = (&self.place, &self.kept)
            && let Some((found, file)) = kept.number_of(key).and_then(|number| read_intact(cache, &names.of(number)))
            && found == key
        {
            return Some(file);
        }
        let file = read_regular(&store.path(key)).ok()?;
        store.touch(key);
        let (plain, recorded) = stamp::extract(self.format.kind, &file)?;
        (Stamp::new(key, Digest::of_bytes(&plain)).as_bytes() == recorded).then_some(plain)
    }

    /// Moves the images after frame `last` into the store, and counts them. It takes only untouched images of the scene
    /// that `picture` is of.
    pub fn remove_after(&self, last: u32, picture: Digest) -> Result<usize> {
        let (Place::StampedInCache(names, cache), Some(kept)) = (&self.place, &self.kept) else { return Ok(0) };
        let mut removed = 0;
        for path in kept.numbers_after(last).map(|number| names.of(number)) {
            if let Some((key, file)) =
                read_intact(cache, &path).filter(|&(key, _)| stamp::with_mark_of(key, picture) == key)
            {
                self.write_to_store(key, file)?;
                std::fs::remove_file(&path).map_err(|source| Error::File { action: "remove", path, source })?;
                removed += 1;
            }
        }
        Ok(removed)
    }

    /// Reads a frame's image back.
    pub fn get(&self, number: u32, picture: Digest) -> Result<image::DynamicImage> {
        let path = self.path(number, picture);
        std::fs::read(&path).and_then(|file| self.format.kind.decode(&file)).map_err(Error::reading(&path))
    }

    /// Brings the cache within its bounds, once the job needs no more of it.
    pub fn tidy(&self, most_bytes: u64) {
        if let Place::StampedInCache(_, cache) = &self.place {
            cache.tidy();
        }
        if let Some(store) = self.store() {
            store.trim(most_bytes);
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
