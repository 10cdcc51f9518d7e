//! Where a job's pictures go.

use crate::{Format, ImageKind, Movie, MovieKind, Names, Result, refuse};
use std::path::{Path, PathBuf};

/// All the files that a job makes, and whether earlier ones are reused.
#[derive(Clone, Debug)]
pub struct Output {
    /// Where the colour pictures go.
    pub target: Target,
    /// The format of image files. For a movie, only `alpha` and `dither` count.
    pub format: Format,
    /// A second image of each frame, whose format has a `depth_scale`.
    pub depth: Option<(Names, Format)>,
    /// An image of numbered thumbnails of the frames.
    pub contact_sheet: Option<PathBuf>,
    /// Whether other jobs render the other frames. If so, movies and contact sheets are left to a job of all frames.
    pub is_shard: bool,
    /// Where the stamps of finished files are stored.
    pub stamp_storage: StampStorage,
    /// Whether frames that are on disk and current are left alone.
    pub reuse: bool,
}

/// Where a job's colour pictures go.
#[derive(Clone, Debug)]
pub enum Target {
    /// The pictures are rendered and dropped.
    Nowhere,
    /// Image files go to standard output, one after another.
    Stdout,
    /// Image files go to standard error, one after another.
    Stderr,
    /// Each frame is an image file.
    Files(Names),
    /// The frames make one movie.
    Movie(Movie),
}

/// Where stamps are stored. A stamp proves that a file is whole and shows the current scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StampStorage {
    /// Each image file holds its stamp in a comment, so that nothing else is left. Folders must exist.
    InPictures,
    /// Stamps and the frames of movies lie in `.kinora` beside the output. Folders are created.
    InFolder {
        /// The most that is kept of the frames of movies.
        most_bytes: u64,
    },
}

impl StampStorage {
    /// The default for the most that is kept of the frames of movies.
    pub const DEFAULT_BYTES: u64 = 4_000_000_000;
}

impl Output {
    /// Makes an output that reuses current frames, with its stamps in `.kinora`.
    pub fn new(target: Target, format: Format) -> Self {
        let stamp_storage = StampStorage::InFolder { most_bytes: StampStorage::DEFAULT_BYTES };
        Self { target, format, depth: None, contact_sheet: None, is_shard: false, stamp_storage, reuse: true }
    }

    /// A movie or image files, by the extension. The frame number of an image takes the place of `####` or `%04d`.
    /// Failing that, `numbered` images get six digits before the extension.
    pub fn at(path: &Path, numbered: bool) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        if let Some(kind) = MovieKind::from_extension(&extension) {
            if Names::from_pattern(path, 0).is_sequence() {
                refuse!("{} has a place for a frame number, but a movie is one file", path.display());
            }
            let movie = Movie { path: path.into(), kind, audio: None };
            return Ok(Self::new(Target::Movie(movie), Format::new(ImageKind::Png)));
        }
        let Some(kind) = ImageKind::from_extension(&extension) else {
            refuse!(
                "cannot tell the format of {} from its name: end it in .gif .apng .mp4 .webm .mov or .mpg for a \
                 movie, or in .png .jpg .ppm .tga .bmp .exr or .hdr for images",
                path.display()
            );
        };
        let format = Format { jpeg_quality: 92, ..Format::new(kind) };
        Ok(Self::new(Target::Files(Names::of_output(path, numbered)), format))
    }

    /// The image files of each frame that have names of the user's.
    pub(crate) fn sequences(&self) -> impl Iterator<Item = (&Names, &Format)> {
        let main = if let Target::Files(names) = &self.target { Some((names, &self.format)) } else { None };
        main.into_iter().chain(self.depth.iter().map(|(names, format)| (names, format)))
    }

    /// The formats of each frame's images: that of the colours, then that of any depths.
    pub(crate) fn formats(&self) -> impl Iterator<Item = &Format> {
        [&self.format].into_iter().chain(self.depth.iter().map(|(_, format)| format))
    }

    pub(crate) fn is_stream(&self) -> bool {
        matches!(self.target, Target::Stdout | Target::Stderr)
    }

    pub(crate) fn movie(&self) -> Option<&Movie> {
        if let Target::Movie(movie) = &self.target { Some(movie) } else { None }
    }

    /// Whether the output is a movie that can hold sound.
    pub(crate) fn has_sound_track(&self) -> bool {
        self.movie().is_some_and(|movie| movie.kind.needs_ffmpeg())
    }

    /// The files that are made of all frames.
    pub(crate) fn combined_files(&self) -> impl Iterator<Item = &Path> {
        self.movie().map(|movie| &*movie.path).into_iter().chain(self.contact_sheet.as_deref())
    }

    /// Where the script goes that converts a sequence of PPM files, and their names.
    pub(crate) fn script(&self) -> Option<(PathBuf, &Names)> {
        let Target::Files(names) = &self.target else { return None };
        let is_wanted =
            self.format.kind == ImageKind::Ppm && self.stamp_storage != StampStorage::InPictures && !self.is_shard;
        (is_wanted && names.is_sequence()).then(|| (names.companion("-to-gif.sh"), names))
    }

    /// Refuses a picture whose sides are too long for one of the formats.
    pub(crate) fn check_size(&self, size: [u32; 2]) -> Result<()> {
        let images = self.formats().map(|format| (format.kind.extension(), format.kind.longest_side()));
        let movie = self.movie().map(|movie| (movie.kind.extension(), movie.kind.longest_side()));
        for (extension, longest) in images.chain(movie) {
            if size.iter().any(|&side| side > longest) {
                refuse!("{} x {} is too large for .{extension}, whose sides end at {longest} pixels", size[0], size[1]);
            }
        }
        Ok(())
    }
}
