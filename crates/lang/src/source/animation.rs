//! The film's length and rate, from the comments that the lexer has noted.

use super::SourceFile;
use crate::diagnostic::{Diagnostic, Result};
pub use kinora_syntax::header::Animation;
use kinora_syntax::header::{Quantity, Setting};

/// A shorter length than this was probably meant in seconds or frames.
const MIN_MILLISECONDS: f64 = 80.0;

/// Reads the first line of each setting.
pub fn read(source: &SourceFile) -> Result<Animation> {
    let mut animation = Animation::default();
    for comment in &source.notes.header_comments {
        let text = source.text.part(comment.clone());
        let Some((setting, reading)) = Setting::read(&text) else { continue };
        let value = if setting == Setting::Length { &mut animation.milliseconds } else { &mut animation.frame_rate };
        if value.is_none() {
            *value = Some(reading.map_err(|fault| placed(source, comment.start, fault))?.value);
        }
    }
    Ok(animation)
}

/// Returns a warning if the length has no unit and is too short to have been meant in milliseconds.
pub fn length_warning(source: &SourceFile) -> Option<Box<Diagnostic>> {
    let (start, milliseconds, has_unit) = source.notes.header_comments.iter().find_map(|comment| {
        let text = source.text.part(comment.clone());
        let (Setting::Length, Ok(Quantity { value, has_unit, .. })) = Setting::read(&text)? else { return None };
        Some((comment.start, value, has_unit))
    })?;
    (milliseconds < MIN_MILLISECONDS && !has_unit).then(|| {
        placed(source, start, format!("`ANIMATION` counts milliseconds, so this film lasts {milliseconds} ms"))
            .with_help(format_args!("for seconds, write `// ANIMATION {milliseconds} s`"))
    })
}

fn placed(source: &SourceFile, offset: usize, message: String) -> Box<Diagnostic> {
    let mut diagnostic = Diagnostic::error(message);
    diagnostic.location = Some(source.text.locate(offset, str::len));
    diagnostic
}
