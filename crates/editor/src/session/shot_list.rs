//! The film's shots, and which of them any place in the text belongs to.

use crate::document::Document;
use crate::preview::{Film, Listing, plain_shots};
use kinora_film::Timeline;
use kinora_syntax::{Directive, WrittenShot};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::path::Path;

/// A file's index in the document, and a byte of that file.
type Place = (usize, usize);

/// The film as one revision of the text makes it.
pub struct ShotList {
    /// The whole film's length, rate and clock.
    pub film: Film,
    /// Its frames and shots, as a render would have them.
    pub timeline: Timeline,
    /// The revision of the text that was last evaluated for shots.
    pub(super) revision: Option<u64>,
    /// Each shot's file, and its index among that file's written shots.
    places: Vec<Option<(usize, usize)>>,
    files: Vec<FileOutline>,
}

/// The parts of a file that decide whose clock its text sees.
#[derive(Default)]
struct FileOutline {
    /// The written shots, each with the indices of the shots that it makes.
    shots: Vec<(WrittenShot, Vec<usize>)>,
    /// The bytes of each macro, and the places that call it.
    macros: Vec<(Range<usize>, Vec<Place>)>,
    /// The places that include the file.
    includers: Vec<Place>,
}

impl ShotList {
    /// Takes the shots from the text where that is plain, so that an edit shows at once, and else from a listing.
    pub(super) fn new(document: &Document, header: Film, listing: Option<&Listing>) -> Self {
        let plain = listing.is_none_or(|it| it.are_plain).then(|| plain_shots(document.source(0))).flatten();
        let listed = plain.or_else(|| Some(listing?.shots.clone())).unwrap_or_default();
        let shots = listed.iter().map(|it| it.shot.clone()).collect();
        let (film, timeline) = header.with_shots(shots).unwrap_or_else(|_| (header, header.timeline()));
        let place = |(path, number): &(std::path::PathBuf, usize)| Some((document.file_at(path)?, *number));
        let places = Vec::from_iter(listed.iter().take(timeline.shots().len()).map(|it| place(it.place.as_ref()?)));
        let mut files = if places.is_empty() { Vec::new() } else { outlines(document) };
        for (index, (file, number)) in places.iter().enumerate().filter_map(|(index, it)| Some((index, (*it)?))) {
            if let Some((_, made)) = files[file].shots.get_mut(number) {
                made.push(index);
            }
        }
        Self { film, timeline, revision: listing.map(|it| it.revision), places, files }
    }

    /// Returns the file and the text of a shot.
    pub fn written(&self, shot: usize) -> Option<(usize, &WrittenShot)> {
        let (file, number) = (*self.places.get(shot)?)?;
        Some((file, &self.files[file].shots.get(number)?.0))
    }

    /// Returns the shot whose clock a byte of a file sees, or `None` for the film's. Text in a macro or an include is
    /// followed to where it is used. Where several shots use it, the one that is `playing` comes first.
    pub fn shot_at(&self, file: usize, offset: usize, playing: Option<usize>) -> Option<usize> {
        let (mut pending, mut followed, mut found) = (vec![(file, offset)], FxHashSet::default(), None);
        while let Some((file, offset)) = pending.pop() {
            let FileOutline { shots, macros, includers } = self.files.get(file)?;
            let shot = shots[..shots.partition_point(|(shot, _)| shot.bytes.start <= offset)].last();
            if let Some((_, made)) = shot.filter(|(shot, _)| shot.bytes.contains(&offset)) {
                if playing.is_some_and(|playing| made.binary_search(&playing).is_ok()) {
                    return playing;
                }
                found = found.into_iter().chain(made.first().copied()).min();
                continue;
            }
            let around = macros[..macros.partition_point(|(bytes, _)| bytes.start <= offset)].last();
            let (start, users) = match around.filter(|(bytes, _)| bytes.contains(&offset)) {
                Some((bytes, calls)) => (Some(bytes.start), calls),
                None if includers.is_empty() => return None,
                None => (None, includers),
            };
            if followed.insert((file, start)) {
                pending.extend(users);
            }
        }
        found
    }
}

fn outlines(document: &Document) -> Vec<FileOutline> {
    let mut files = Vec::from_iter(document.sources().map(|_| FileOutline::default()));
    let own = || document.sources().enumerate().filter(|(_, source)| !source.is_library);
    let numbers: FxHashMap<_, _> = own().skip(1).map(|(file, source)| (source.path.file_name(), file)).collect();
    let mut macros = FxHashMap::default();
    for (file, source) in own() {
        let tree = &source.tree;
        files[file].shots = tree.shots().into_iter().map(|shot| (shot, Vec::new())).collect();
        for (at, directive) in tree.directives() {
            if let Some(defined) = tree.macro_at(at) {
                macros.insert(tree.word(defined.name), (file, files[file].macros.len()));
                files[file].macros.push((tree.bytes_of(at..defined.body.end), Vec::new()));
            } else if directive == Directive::Include
                && let Some(&included) = tree.string(at + 1).and_then(|name| numbers.get(&Path::new(name).file_name()))
            {
                files[included].includers.push((file, tree.bytes(at).start));
            }
        }
    }
    for (file, source) in own().filter(|_| !macros.is_empty()) {
        let tree = &source.tree;
        for at in (0..tree.token_count()).filter(|&at| tree.is_call(at, tree.word(at))) {
            if let Some(&(home, number)) = macros.get(tree.word(at)) {
                files[home].macros[number].1.push((file, tree.bytes(at).start));
            }
        }
    }
    files
}
