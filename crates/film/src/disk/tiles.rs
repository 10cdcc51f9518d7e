//! The finished tiles of a slow frame, kept until its picture is written.

use super::{is_unlinked_file, open_regular};
use crate::locked;
use kinora_base::{Content, Digest};
use kinora_render::{Journal, Rect, TILE, TileImage};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

/// A frame that is done sooner writes nothing, so this much of its work can be lost.
const GRACE: Duration = Duration::from_secs(5);
/// A tile that takes less is about as quick to trace again as to write and read.
const WORTH_KEEPING: Duration = Duration::from_millis(1);

/// The five words that start a record: its place and its two counts.
const HEADER_BYTES: usize = 5 * 4;

/// The number of the frame's moment, and the tile's left and top.
type Place = [u32; 3];

/// A file of records in little-endian words. Each has a tile's place, its numbers of colours and of depths, those values,
/// and a checksum of all that with the frame's key. Records are valid up to the first that is cut short or does not match.
pub struct TileFile {
    path: PathBuf,
    key: Digest,
    writes_from: Instant,
    page: AtomicU32,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Where the records of earlier runs start.
    earlier: HashMap<Place, u64>,
    file: Option<File>,
    /// Where the valid records end.
    end: u64,
}

impl TileFile {
    /// The tiles of earlier runs are used only if it `resumes`.
    pub(super) fn new(path: PathBuf, key: Digest, resumes: bool) -> Self {
        let mut state = State::default();
        if resumes
            && is_unlinked_file(&path)
            && let Ok(file) = open_regular(&path)
        {
            let mut reader = BufReader::new(file);
            while let (Some((place, _)), Ok(end)) = (read_record(&mut reader, key), reader.stream_position()) {
                state.earlier.insert(place, std::mem::replace(&mut state.end, end));
            }
        }
        let writes_from = Instant::now() + if state.end == 0 { GRACE } else { Duration::ZERO };
        Self { path, key, writes_from, page: AtomicU32::new(0), state: Mutex::new(state) }
    }

    fn place(&self, tile: Rect) -> Place {
        [self.page.load(Ordering::Relaxed), tile.left, tile.top]
    }

    fn append(&self, record: &[u8]) -> io::Result<()> {
        let state = &mut *locked(&self.state);
        let file = match &mut state.file {
            Some(file) => file,
            unopened if state.end > 0 => unopened.insert(File::options().write(true).open(&self.path)?),
            unopened => {
                let _ = fs::remove_file(&self.path);
                unopened.insert(File::create_new(&self.path)?)
            }
        };
        file.seek(SeekFrom::Start(state.end))?;
        file.write_all(record)?;
        state.end += record.len() as u64;
        Ok(())
    }
}

impl Journal for TileFile {
    fn turn_page(&self) {
        self.page.fetch_add(1, Ordering::Relaxed);
    }

    fn recall(&self, tile: Rect) -> Option<TileImage> {
        let start = *locked(&self.state).earlier.get(&self.place(tile))?;
        let mut file = open_regular(&self.path).ok()?;
        file.seek(SeekFrom::Start(start)).ok()?;
        read_record(&mut file, self.key).filter(|(place, _)| *place == self.place(tile)).map(|(_, image)| image)
    }

    fn note(&self, tile: Rect, image: &TileImage, cost: Duration) {
        if cost < WORTH_KEEPING || Instant::now() < self.writes_from {
            return;
        }
        let head = self.place(tile).into_iter().chain([image.values.len() as u32, image.depth.len() as u32]);
        let values = image.values.iter().flat_map(|value| value.to_array()).chain(image.depth.iter().copied());
        let mut record: Vec<u8> = head.chain(values.map(f32::to_bits)).flat_map(u32::to_le_bytes).collect();
        record.extend(checksum(self.key, &record));
        // A full disk costs only the means to resume, until the picture itself is written.
        let _ = self.append(&record);
    }
}

fn checksum(key: Digest, body: &[u8]) -> [u8; 8] {
    (key, Digest::of_bytes(body)).digest().0[0].to_le_bytes()
}

fn read_record(reader: &mut impl Read, key: Digest) -> Option<(Place, TileImage)> {
    let words = |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect::<Vec<_>>();
    let mut record = vec![0; HEADER_BYTES];
    reader.read_exact(&mut record).ok()?;
    let [page, left, top, colours, depths] = words(&record).try_into().ok()?;
    if colours.max(depths) > TILE * TILE {
        return None;
    }
    record.resize(HEADER_BYTES + 16 * colours as usize + 4 * depths as usize + 8, 0);
    reader.read_exact(&mut record[HEADER_BYTES..]).ok()?;
    let (body, _) = record.split_last_chunk().filter(|(body, sum)| checksum(key, body) == **sum)?;
    let mut numbers: Vec<f32> = words(&body[HEADER_BYTES..]).into_iter().map(f32::from_bits).collect();
    let depth = numbers.split_off(4 * colours as usize);
    let values = numbers.as_chunks::<4>().0.iter().map(|&value| value.into()).collect();
    Some(([page, left, top], TileImage { values, depth }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use kinora_render::{Options, Renderer, Watch};

    const KEY: Digest = Digest([1, 2]);

    fn tile(left: u32) -> Rect {
        Rect { left, top: 0, width: TILE, height: 1 }
    }

    fn image(grey: f32) -> TileImage {
        TileImage { values: vec![[grey, grey, grey, 0.0].into(); TILE as usize], depth: Vec::new() }
    }

    /// Notes tiles as a slow frame would.
    fn run(path: &std::path::Path, tiles: &[(u32, f32)]) {
        let file = TileFile { writes_from: Instant::now(), ..TileFile::new(path.into(), KEY, true) };
        file.turn_page();
        tiles.iter().for_each(|&(left, grey)| file.note(tile(left), &image(grey), WORTH_KEEPING));
    }

    #[test]
    fn a_render_takes_the_whole_tiles_of_earlier_runs_with_its_key() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tiles");
        run(&path, &[(0, 0.25), (32, 0.5)]);
        // The second record is cut short, and a later run writes over it.
        File::options().write(true).open(&path).unwrap().set_len(fs::metadata(&path).unwrap().len() - 3).unwrap();
        run(&path, &[(64, 0.75)]);
        let greys = |key, resumes| {
            let file = TileFile::new(path.clone(), key, resumes);
            let watch = Watch { journal: Some(&file), ..Watch::default() };
            let options = Options::new(96, 1);
            [(); 2].map(|()| {
                let picture = Renderer::default().render(&Default::default(), &options, &watch).unwrap();
                [0, 32, 64].map(|left| picture.pixels[left][0])
            })
        };
        assert_eq!(greys(KEY, true), [[0.25, 0.0, 0.75], [0.0; 3]]);
        assert_eq!([greys(KEY, false), greys(Digest([1, 3]), true)], [[[0.0; 3]; 2]; 2]);
    }

    #[test]
    fn tiles_without_depths_are_traced_again_for_a_depth_pass() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tiles");
        run(&path, &[(0, 0.25)]);
        let file = TileFile::new(path, KEY, true);
        let watch = Watch { journal: Some(&file), ..Watch::default() };
        let options = Options { depth: true, ..Options::new(TILE, 1) };
        let picture = Renderer::default().render(&Default::default(), &options, &watch).unwrap();
        assert_eq!((picture.pixels[0][0], picture.depth.unwrap()[0]), (0.0, f32::INFINITY));
    }

    #[test]
    fn a_quick_frame_writes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let file =
            TileFile { writes_from: Instant::now() + 100 * GRACE, ..TileFile::new(folder.path().join("t"), KEY, true) };
        file.note(tile(0), &image(1.0), WORTH_KEEPING);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
