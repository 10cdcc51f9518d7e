//! Recording where file names are worked out, and what is done with the files.

use super::{Parser, extent, is_on, recorder, start_of_operand};
use crate::files::Contents;
use crate::output::recording::{DataRead, Datum, FileUse, Purpose};
use crate::values::Value;
use crate::values::variables::Slot;
use crate::vm::load::FileName;

#[derive(Default)]
pub(super) struct Files {
    pub done: Vec<FileUse>,
    /// The handle of each file that has been opened for `#read`, and the file's place in `done`.
    data: Vec<(Slot, usize)>,
}

/// Records the name whose last token has just been read.
pub fn file_name(p: &mut Parser, file: &FileName) {
    if is_on(p) {
        let extent = extent(p, start_of_operand(p, file.span).0..p.cursor.at);
        if let Some(recorder) = recorder(p) {
            recorder.files.done.push(FileUse { extent, name: file.name.clone(), purpose: Purpose::Read });
        }
    }
}

/// Says what the file of the last name is for.
pub fn file_purpose(p: &mut Parser, purpose: Purpose) {
    if let Some(file) = recorder(p).and_then(|recorder| recorder.files.done.last_mut()) {
        file.purpose = purpose;
    }
}

/// Records that the file of the last name has been opened for `#read`.
pub fn opened(p: &mut Parser, handle: Slot, file: &FileName) {
    if !is_on(p) {
        return;
    }
    let files = &mut p.job.assets.files;
    let bytes = match files.find(&file.name, &[]).map(|found| files.read(&found)) {
        Some(Ok((Contents::Bytes(bytes), _))) => bytes.into_owned(),
        _ => Vec::new(),
    };
    file_purpose(p, Purpose::Data(DataRead { bytes, ..DataRead::default() }));
    if let Some(Files { done, data }) = recorder(p).map(|recorder| &mut recorder.files) {
        data.retain(|(other, _)| *other != handle);
        data.extend(done.len().checked_sub(1).map(|last| (handle, last)));
    }
}

/// Records a value that `#read` has taken, and whether that closed the file.
#[inline]
pub fn datum(p: &mut Parser, handle: Slot, value: &Value, closes_file: bool) {
    let Some(Files { done, data }) = recorder(p).map(|recorder| &mut recorder.files) else { return };
    let file = data.iter().find(|(open, _)| *open == handle).and_then(|&(_, index)| done.get_mut(index));
    if let Some(FileUse { purpose: Purpose::Data(read), .. }) = file {
        read.values.extend(match value {
            Value::Text(text) => Some(Datum::Text(text.clone())),
            _ => value.numeric().map(|number| Datum::Number(number.parts[..number.size].into())),
        });
        read.is_closed_by_last = closes_file;
    }
}
