//! The members of a zip archive, as sources that can be read at any place.

use crate::inflate::Inflated;
use crate::source::{Part, Source, Stream, cut_short};
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};
use std::io::{self, BufRead, BufReader};
use std::sync::Arc;

/// A larger member is not read through for its checksum, since a film may need little of it.
const MAX_CHECKED: u64 = 32 << 20;
/// Deflating shrinks nothing by more than this factor.
const MAX_DEFLATION: u64 = 1032;

pub(super) struct Archive {
    zip: ZipArchive<Whole>,
    /// The members that hold arrays.
    pub members: Vec<Member>,
}

pub(super) struct Member {
    /// The name, without its `.npy`.
    pub name: Arc<str>,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    checksum: u32,
}

struct Whole(Arc<dyn Source>);

impl ReaderAt for Whole {
    fn read_at(&self, into: &mut [u8], offset: u64) -> io::Result<usize> {
        self.0.read_some(offset, into)
    }
}

impl Archive {
    pub fn open(source: Arc<dyn Source>) -> Result<Self, rawzip::Error> {
        let (mut buffer, size) = (vec![0; rawzip::RECOMMENDED_BUFFER_SIZE], source.size());
        let zip = ZipLocator::new().locate_in_reader(Whole(source), &mut buffer, size).map_err(|(_, why)| why)?;
        let (mut entries, mut members) = (zip.entries(&mut buffer), Vec::new());
        while let Some(entry) = entries.next_entry()? {
            if let Some(name) = String::from_utf8_lossy(entry.file_path().as_bytes()).strip_suffix(".npy") {
                let (place, method, checksum) = (entry.wayfinder(), entry.compression_method(), entry.crc32());
                members.push(Member { name: name.into(), place, method, checksum });
            }
        }
        Ok(Self { zip, members })
    }

    pub fn contents(&self, member: &Member) -> io::Result<Arc<dyn Source>> {
        let (start, end) = self.zip.get_entry(member.place).map_err(io::Error::other)?.compressed_data_range();
        let (whole, inflated_size) = (self.zip.get_ref().0.clone(), member.place.uncompressed_size_hint());
        if end < start || end > whole.size() || inflated_size / MAX_DEFLATION > end - start {
            return Err(cut_short());
        }
        let part = Part { whole, start, size: end - start };
        let contents: Arc<dyn Source> = match member.method {
            CompressionMethod::STORE => Arc::new(part),
            CompressionMethod::DEFLATE => Arc::new(Inflated::new(part, inflated_size)),
            _ => return Err(io::Error::other("it is compressed in a way that NumPy does not use")),
        };
        if contents.size() <= MAX_CHECKED && checksum(&*contents)? != member.checksum {
            return Err(io::Error::other("its checksum shows that it is damaged"));
        }
        Ok(contents)
    }
}

fn checksum(source: &dyn Source) -> io::Result<u32> {
    let (mut stream, mut hasher) = (BufReader::with_capacity(1 << 16, Stream::new(source)), crc32fast::Hasher::new());
    while let bytes @ [_, ..] = stream.fill_buf()? {
        hasher.update(bytes);
        let count = bytes.len();
        stream.consume(count);
    }
    Ok(hasher.finalize())
}
