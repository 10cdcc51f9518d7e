//! The last stages: pictures into files, and files into movies.

use super::composite::{Composite, Side, SidePicture};
use super::{Observer, Work};
use crate::disk::{CacheFolder, Destination, TileFile};
use crate::movie::{Assembly, FinishedFrames, contact_sheet, conversion_script};
use crate::still::{Raster, Rendered};
use crate::{Encoder, Error, Event, Job, Names, Result, Soundtrack, StampStorage, Summary, Target, refuse};
use kinora_base::{Cancel, Digest};
use kinora_render::Options;
use std::io::{self, Write};
use std::path::Path;

/// The destinations of a job's colour and depth images.
#[derive(Default)]
pub struct Destinations {
    colour: Option<Destination>,
    depth: Option<Destination>,
}

impl Destinations {
    pub fn open(job: &Job) -> Result<Self> {
        let output = &job.output;
        let named = |names, format| {
            let destination = Destination::named(names, format, output.stamp_storage, &job.frames)?;
            if job.timeline.can_move_frames() { destination.keeping_frames() } else { Ok(destination) }
        };
        let colour = match &output.target {
            Target::Files(names) => Some(named(names, &output.format)?),
            Target::Movie(movie) => {
                Some(Destination::stored(&Names::new(&movie.path, 0), &output.format, &job.frames)?)
            }
            Target::Nowhere | Target::Stdout | Target::Stderr => None,
        };
        Ok(Self { colour, depth: output.depth.as_ref().map(|(names, format)| named(names, format)).transpose()? })
    }

    pub fn in_folder(job: &Job, folder: &Path) -> Result<Self> {
        let depth = job.output.depth.as_ref().map(|(_, format)| Destination::in_folder(folder, "depth", format));
        Ok(Self {
            colour: Some(Destination::in_folder(folder, "colour", &job.output.format)?),
            depth: depth.transpose()?,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Destination> {
        self.colour.iter().chain(&self.depth)
    }

    /// A picture's file for each destination, if earlier runs have made them all.
    pub fn kept(&self, key: Digest) -> Option<Vec<Vec<u8>>> {
        self.all().map(|destination| destination.kept(key)).collect()
    }
}

/// Turns one frame at a time into its files.
pub struct Encoders<'a> {
    job: &'a Job,
    destinations: &'a Destinations,
    /// There is one encoder for each destination, or one for a stream.
    each: Vec<Encoder>,
}

/// The encoded images of one frame.
#[derive(Default)]
pub struct Files {
    /// There is one file from each encoder.
    pub contents: Vec<Vec<u8>>,
    /// The quantised colours, which spare a movie from decoding the frame again.
    colours: Option<Raster>,
    /// The keys and the files of the sides of a transition that have just been traced.
    new_sides: Vec<(Digest, Vec<Vec<u8>>)>,
    /// The number of pictures that were traced for the frame.
    traced: usize,
    /// Whether an earlier run made the contents, under another number.
    is_kept: bool,
}

impl<'a> Encoders<'a> {
    pub fn new(job: &'a Job, destinations: &'a Destinations) -> Self {
        let stream = job.output.is_stream().then_some(&job.output.format);
        let each = destinations
            .all()
            .map(|destination| &destination.format)
            .chain(stream)
            .cloned()
            .map(Encoder::new)
            .collect();
        Self { job, destinations, each }
    }

    /// Where a frame's tiles are kept while it is traced, unless it goes to no file.
    pub(crate) fn tiles(&self, number: u32, key: Digest) -> Option<TileFile> {
        Some(self.destinations.all().next()?.tiles(number, key, self.job.output.reuse))
    }

    pub fn another(&self) -> Self {
        Self::new(self.job, self.destinations)
    }

    /// Makes a frame's files. The sides of a transition become files too, and those are mixed, so that a side that was
    /// kept gives the same bytes as one that has just been traced.
    pub(crate) fn encode_composite(
        &mut self,
        number: u32,
        key: Digest,
        composite: Composite<Rendered>,
        size: [u32; 2],
    ) -> Result<Files> {
        let (traced, is_kept) = (composite.new_sides(), composite.is_kept());
        let mut encode = |Side { key, picture }| match picture {
            SidePicture::New(rendered) => self.encode(number, key, rendered).map(|files| (files, Some(key))),
            SidePicture::Kept(contents) => Ok((Files { contents, ..Files::default() }, None)),
        };
        let [outgoing, incoming] = composite.sides.map(|side| side.map(&mut encode).transpose());
        let sides = [outgoing?, incoming?];
        let Some(blend) = composite.blend else {
            let (files, _) = sides.into_iter().flatten().next().unwrap_or_default();
            return Ok(Files { traced, is_kept, ..files });
        };
        let formats = Vec::from_iter(self.each.iter().map(Encoder::format));
        let contents = sides.each_ref().map(|side| side.as_ref().map(|(files, _)| &files.contents[..]));
        let mixed =
            blend.mix_files(size, &formats, contents).map_err(Error::reading("a side of a transition".as_ref()))?;
        let new_sides = sides.into_iter().flatten().filter_map(|(files, key)| Some((key?, files.contents))).collect();
        Ok(Files { new_sides, traced, ..self.encode(number, key, Rendered::Picture(mixed))? })
    }

    pub(crate) fn encode(&mut self, number: u32, key: Digest, rendered: Rendered) -> Result<Files> {
        let (mut files, mut destinations) = (Files::default(), self.destinations.all());
        for encoder in &mut self.each {
            let path =
                destinations.next().map_or(stream_name(self.job).into(), |destination| destination.path(number, key));
            let (file, raster) = encoder.encode_rendered(&rendered).map_err(Error::writing(&path))?;
            if files.contents.is_empty() {
                files.colours = raster;
            }
            files.contents.push(file);
        }
        if let Rendered::Raster(raster, _) = rendered {
            files.colours = Some(raster);
        }
        Ok(files)
    }
}

/// Writes frames in order, and then the files that are made of all of them.
pub struct Writer<'a> {
    job: &'a Job,
    destinations: &'a Destinations,
    /// The frames so far, if anything is to be made of all of them.
    finished: Option<FinishedFrames<'a>>,
    assembly: Option<Assembly<'a>>,
    summary: Summary,
    last_key: Option<Digest>,
}

impl<'a> Writer<'a> {
    pub fn new(
        job: &'a Job,
        destinations: &'a Destinations,
        options: &Options,
        soundtrack: &Soundtrack,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let output = &job.output;
        let combines_frames = !output.is_shard && !job.frames.is_empty() && output.combined_files().next().is_some();
        if let Some(movie) = output.movie().filter(|_| combines_frames && !job.is_whole_film())
            && movie.path.is_file()
            && !CacheFolder::of(&movie.path).is_excerpt(&movie.path)
        {
            refuse!(
                "{} may hold the whole film, so a part of the film does not replace it\n\
                 name another output with -o, or remove that file",
                movie.path.display()
            );
        }
        let destination = destinations.colour.as_ref().filter(|_| combines_frames);
        let finished = destination
            .map(|destination| FinishedFrames::new(destination, [options.width, options.height], job, cancel));
        let assembly = output
            .movie()
            .zip(finished.as_ref())
            .map(|(movie, finished)| Assembly::new(movie, finished, soundtrack))
            .transpose()?;
        Ok(Self { job, destinations, finished, assembly, summary: Summary::default(), last_key: None })
    }

    pub(super) fn encoders(&self) -> Encoders<'a> {
        Encoders::new(self.job, self.destinations)
    }

    pub(super) fn put(&mut self, work: Work<Files>, observe: Observer) -> Result<()> {
        let Work { number, key, payload: files, pending_write } = work;
        let (reused, mut destinations) = (files.as_ref().is_none_or(|files| files.is_kept), self.destinations.all());
        let Files { contents, colours, new_sides, traced, .. } = files.unwrap_or_default();
        self.summary.traced += traced;
        for (key, files) in new_sides {
            self.destinations.all().zip(files).try_for_each(|(destination, file)| destination.keep(key, file))?;
        }
        for file in contents {
            match (destinations.next(), &self.job.output.target) {
                (Some(destination), _) => destination.put(number, key, file),
                (None, Target::Stderr) => send(&file, io::stderr().lock(), self.job),
                (None, _) => send(&file, io::stdout().lock(), self.job),
            }?;
        }
        drop(pending_write);
        self.add(number, key, reused, colours, observe)
    }

    /// Takes the next frame, whose files have been written.
    pub fn add(
        &mut self,
        number: u32,
        key: Digest,
        reused: bool,
        raster: Option<Raster>,
        observe: Observer,
    ) -> Result<()> {
        *(if reused { &mut self.summary.reused } else { &mut self.summary.rendered }) += 1;
        self.last_key = Some(key);
        observe(Event::Finished { number, reused });
        if let Some(finished) = &mut self.finished {
            finished.push(number, key, raster);
            if let Some(assembly) = self.assembly.as_mut().filter(|_| !reused) {
                assembly.advance(finished, observe)?;
            }
        }
        Ok(())
    }

    pub fn finish(self, observe: Observer) -> Result<Summary> {
        let output = &self.job.output;
        if let Some(finished) = &self.finished {
            if let Some(path) = &output.contact_sheet {
                contact_sheet(finished, path)?;
            }
            if let Some(assembly) = self.assembly {
                assembly.finish(finished, output.reuse, observe)?;
            }
            if let Some(movie) = output.movie() {
                CacheFolder::of(&movie.path).set_excerpt(&movie.path, !self.job.is_whole_film())?;
            }
        }
        if let Some(key) = self.last_key.filter(|_| self.job.is_whole_film() && !output.is_shard) {
            let last = *self.job.timeline.frames().end();
            let removed = self.destinations.all().map(|destination| destination.remove_after(last, key));
            if let removed @ 1.. = removed.sum::<Result<usize>>()? {
                observe(Event::Shortened(removed));
            }
        }
        if let Some((path, names)) = output.script() {
            conversion_script(&path, names, self.job.timeline.frames(), observe)?;
        }
        if let (StampStorage::InFolder { most_bytes }, false) = (output.stamp_storage, output.is_shard) {
            self.destinations.all().for_each(|destination| destination.tidy(most_bytes));
        }
        Ok(self.summary)
    }
}

fn stream_name(job: &Job) -> &'static Path {
    Path::new(if matches!(job.output.target, Target::Stderr) { "to standard error" } else { "to standard output" })
}

fn send(file: &[u8], mut stream: impl Write, job: &Job) -> Result<()> {
    stream.write_all(file).and_then(|()| stream.flush()).map_err(Error::writing(stream_name(job)))
}
