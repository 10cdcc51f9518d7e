//! What a render of the scene has to be told about its time.

use super::Session;
use kinora_film::Timing;

impl Session {
    /// Whether the scene has a length or moves without one, and so is no still.
    pub fn is_film(&self) -> bool {
        self.has_length() || self.snapshot().is_some_and(|snapshot| snapshot.read_clock)
    }

    /// Returns what makes a render play as the editor does: the INI file's timing, or a length for a scene that has none.
    pub fn timing(&self) -> Timing {
        let given = self.timed_ini().map(|ini| ini.timing.clone()).unwrap_or_default();
        let assumed = (self.is_film() && !self.has_length()).then(|| self.film().milliseconds / 1e3);
        Timing { seconds: assumed.or(given.seconds), ..given }
    }
}
