//! Recording where file names are worked out, and what is done with the files.

use super::{Added, Vm, check_room, extent, is_on, recorder, start_of_operand};
use crate::files::Contents;
use crate::output::recording::{DataRead, Datum, FileUse, Purpose};
use crate::source::Token;
use crate::values::{Slot, Value};
use crate::vm::load::FileName;

#[derive(Default)]
pub(super) struct Files {
    pub done: Vec<FileUse>,
    /// The handle of each file that has been opened for `#read`, and the file's place in `done`.
    data: Vec<(Slot, usize)>,
}

/// Records the name whose last token has just been read.
pub fn file_name(vm: &mut Vm, file: &FileName) {
    if is_on(vm) {
        if !matches!(vm.job.sources.token(file.span.0), Token::Text(_)) {
            check_room(vm, file.span, Added::MACRO);
        }
        let extent = extent(vm, start_of_operand(vm, file.span).0..vm.cursor.at);
        if let Some(recorder) = recorder(vm) {
            recorder.files.done.push(FileUse { extent, name: file.name.clone(), purpose: Purpose::Read });
        }
    }
}

/// Says what the file of the last name is for.
pub fn file_purpose(vm: &mut Vm, purpose: Purpose) {
    if let Some(file) = recorder(vm).and_then(|recorder| recorder.files.done.last_mut()) {
        file.purpose = purpose;
    }
}

/// Records that the file of the last name has been opened for `#read`.
pub fn opened(vm: &mut Vm, handle: Slot, file: &FileName) {
    if !is_on(vm) {
        return;
    }
    let files = &mut vm.job.assets.files;
    let bytes = match files.find(&file.name, &[]).map(|found| files.read(&found)) {
        Some(Ok((Contents::Bytes(bytes), _))) => bytes.into_owned(),
        _ => Vec::new(),
    };
    file_purpose(vm, Purpose::Data(DataRead { bytes, ..DataRead::default() }));
    if let Some(Files { done, data }) = recorder(vm).map(|recorder| &mut recorder.files) {
        data.retain(|(other, _)| *other != handle);
        data.extend(done.len().checked_sub(1).map(|last| (handle, last)));
    }
}

/// Records a value that `#read` has taken, and whether that closed the file.
#[inline]
pub fn datum(vm: &mut Vm, handle: Slot, value: &Value, closes_file: bool) {
    let Some(Files { done, data }) = recorder(vm).map(|recorder| &mut recorder.files) else { return };
    let file = data.iter().find(|(open, _)| *open == handle).and_then(|&(_, index)| done.get_mut(index));
    if let Some(FileUse { purpose: Purpose::Data(read), .. }) = file {
        read.values.extend(Datum::of(value));
        read.is_closed_by_last = closes_file;
    }
}
