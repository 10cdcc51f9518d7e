//! Adding and changing sounds and markers, and snapping to them.

use super::Session;
use super::shots::free_name;
use crate::document::BlockId;
use kinora_lang::CueKind;
use kinora_sound::Clip;
use kinora_syntax::{Edit, SyntaxTree, new_marker, new_sound};

/// Beats attract only while they lie this many times the reach apart, so that the frames between can be chosen.
const MIN_BEAT_SPACING: f64 = 2.5;
/// Trimming leaves at least so much of a sound.
const MIN_SOUND_SECONDS: f64 = 0.02;

impl Session {
    /// Adds a sound that starts at the playhead. It goes into the playing shot, and moves with that. One that starts
    /// with the film stands outside the shots, as music does.
    pub fn add_sound(&mut self, name: &str) {
        const LABEL: &str = "Add sound";
        let shot = self.playing_shot().filter(|_| self.frame > 1);
        let sound = new_sound(name, self.seconds() - self.shot_film(shot).span()[0]);
        let (file, edit) =
            if shot.is_some() { self.insertion(&sound) } else { (0, self.document.tree(0).add_cue(&sound)) };
        if self.edit(LABEL, file, |_| Some(vec![edit])) && !self.has_length() {
            let milliseconds = self.film().milliseconds;
            self.edit(LABEL, 0, |tree| Some(vec![tree.set_duration(milliseconds)]));
        }
    }

    /// Adds a marker at the playhead. It stands outside the shots, so it stays with the music when cuts move.
    pub fn add_marker(&mut self) {
        // Markers that were added a moment ago are in the text, but may not have been evaluated.
        let tree = self.document.tree(0);
        let written = (0..tree.blocks().len()).filter(|&block| tree.keyword(block) == "marker");
        let names = written.filter_map(|block| tree.string(tree.blocks()[block].keyword + 2));
        let marker = new_marker(&free_name("Marker", 1, names), self.seconds());
        self.edit("Add marker", 0, |tree| Some(vec![tree.add_cue(&marker)]));
    }

    fn edit_cue(
        &mut self,
        label: &str,
        cue: BlockId,
        make: impl FnOnce(&SyntaxTree, usize) -> Option<Vec<Edit>>,
    ) -> bool {
        self.document.find(cue).is_some_and(|place| self.edit(label, place.file, |tree| make(tree, place.block)))
    }

    /// Moves a sound or a marker of a shot, or of the film, to a time of the movie. Returns whether that could be done.
    pub fn move_cue(&mut self, cue: BlockId, shot: Option<usize>, seconds: f64) -> bool {
        let own = seconds - self.shot_film(shot).span()[0];
        self.edit_cue("Move in time", cue, |tree, block| tree.set_cue_time(block, own))
    }

    /// Moves the start (0) or the end (1) of a sound to a time of the movie, while the rest plays when it did as `clip`.
    pub fn trim_sound(&mut self, cue: BlockId, shot: Option<usize>, clip: &Clip, end: usize, seconds: f64) {
        let (heard, file_start) = (clip.seconds(), clip.at - clip.skip);
        if end == 1 {
            let length = (seconds - clip.at).min(clip.audio.seconds() - clip.skip).max(MIN_SOUND_SECONDS);
            return self.set_sound(cue, &[("length", length)]);
        }
        let start = seconds.min(heard.end - MIN_SOUND_SECONDS).max(file_start);
        let mut numbers = vec![("at", start - self.shot_film(shot).span()[0]), ("skip", start - file_start)];
        numbers.extend((self.cue_number(cue, "length") != Some(0.0)).then_some(("length", heard.end - start)));
        self.set_sound(cue, &numbers);
    }

    /// Returns one of a sound's numbers, unless it is worked out.
    pub fn cue_number(&self, cue: BlockId, word: &str) -> Option<f64> {
        let place = self.document.find(cue)?;
        self.document.tree(place.file).cue_number(place.block, word)
    }

    /// Sets some of a sound's numbers, or none if one of them is worked out.
    pub fn set_sound(&mut self, cue: BlockId, numbers: &[(&str, f64)]) {
        self.edit_cue("Change sound", cue, |tree, block| {
            let edits = numbers.iter().map(|&(word, number)| tree.set_cue_number(block, word, number));
            Some(edits.collect::<Option<Vec<_>>>()?.concat())
        });
    }

    /// Gives a marker another name.
    pub fn rename_marker(&mut self, cue: BlockId, name: &str) {
        self.edit_cue("Rename marker", cue, |tree, block| Some(vec![tree.rename_marker(block, name)?]));
    }

    /// Deletes a sound or a marker.
    pub fn delete_cue(&mut self, cue: BlockId) {
        self.edit_cue("Delete", cue, |tree, block| Some(vec![tree.remove_block(block)?]));
    }

    /// Finds the marker or beat nearest to a time of the movie, among those within `reach` seconds that `heeds` takes.
    /// That is given the block and the shot of each marker and sound.
    pub fn cue_near(
        &self,
        seconds: f64,
        reach: f64,
        heeds: impl Fn(Option<BlockId>, Option<usize>) -> bool,
    ) -> Option<f64> {
        let overview = &self.status.overview;
        let markers = overview.markers.iter().filter(|it| heeds(it.block, it.cue.shot)).map(|it| it.cue.seconds);
        // The film's end cuts a sound short, and may itself be dragged to a later beat.
        let sounds = overview.sounds.iter().filter(|it| heeds(it.block, it.cue.shot));
        let clips = sounds.filter_map(|it| match &it.cue.cue.kind {
            CueKind::Sound(written) => Some(Clip { at: it.cue.clip.at, ..written.clone() }),
            CueKind::Marker(_) => None,
        });
        let sparse =
            clips.filter(|clip| clip.tempo.is_some_and(|it| 60.0 / it.beats_a_minute >= MIN_BEAT_SPACING * reach));
        let times = markers.chain(sparse.flat_map(|clip| clip.beats(seconds - reach..seconds + reach)));
        let distance = |time: &f64| (time - seconds).abs();
        times.filter(|time| distance(time) <= reach).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
