//! The warnings and notes that the user is shown when an export ends.

use kinora_film::{Event, locked};
use std::sync::{Mutex, PoisonError};

/// Lines of text, which any of an export's threads may add to.
#[derive(Default)]
pub struct Remarks(Mutex<String>);

impl Remarks {
    pub fn add(&self, line: &str) {
        locked(&self.0).extend(["\n", line]);
    }

    /// Adds the warning that an event calls for, if any.
    pub fn observe(&self, event: Event) {
        if matches!(event, Event::NoSoundTrack) {
            // The usual advice names a command, and the dialog has buttons instead.
            self.add("This format has no sound track. MP4, WebM and MOV have one.");
        } else if let Some(warning) = event.warning() {
            self.add(&format!("Warning: {}.", warning.replace('\n', "; ")));
        }
    }

    /// Returns `verdict`, with the lines below it.
    pub fn after(self, verdict: &str) -> String {
        format!("{verdict}{}", self.0.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kinora_render::Cap;
    use std::path::Path;

    #[test]
    fn each_warning_gets_a_line() {
        let remarks = Remarks::default();
        for event in [Event::Traced(0.5), Event::Edited(Path::new("a.png"), 7), Event::Capped(Cap::PhotonBranches)] {
            remarks.observe(event);
        }
        let expected = [
            "Done",
            "Warning: a.png changed before frame 7; run the job again to bring the earlier frames up to date.",
            "Warning: some photons split too often to be followed to their max_trace_level.",
        ];
        assert_eq!(remarks.after("Done"), expected.join("\n"));
    }
}
