//! Adding, splitting, trimming, moving and deleting shots.

use super::Session;
use super::evaluated::camera_numbers;
use super::ripple::Ripple;
use crate::rounding::to_places;
use kinora_lang::Transition;
use kinora_syntax::{Cut, Edit, SyntaxTree, WrittenShot, format_numbers, new_shot};
use rustc_hash::FxHashSet;

/// The length of a new shot.
const NEW_SHOT_SECONDS: f64 = 3.0;

/// Returns the first of "Shot 1", "Shot 2" and so on that is not taken, counting from a number.
pub(super) fn free_name<'a>(stem: &str, first: usize, taken: impl Iterator<Item = &'a str>) -> String {
    let taken = FxHashSet::from_iter(taken);
    (first..).map(|number| format!("{stem} {number}")).find(|name| !taken.contains(&**name)).unwrap_or_default()
}

impl Session {
    fn edit_shot(
        &mut self,
        label: &str,
        index: usize,
        make: impl FnOnce(&SyntaxTree, &WrittenShot) -> Option<Vec<Edit>>,
    ) -> bool {
        let shots = self.shots();
        let (file, shot) = shots.written(index).unzip();
        self.edit(label, file.unwrap_or(0), |tree| make(tree, shot?))
    }

    fn shot_seconds(&self, index: usize) -> f64 {
        self.shots().timeline.shots().get(index).map_or(0.0, |placed| placed.seconds())
    }

    fn free_shot_name(&self, stem: &str, first: usize) -> String {
        free_name(stem, first, self.shots().timeline.shots().iter().map(|placed| &*placed.shot.name))
    }

    /// Returns a name for a copy or a part of a shot: its own, with the next number.
    fn name_after(&self, index: usize) -> String {
        let shots = self.shots();
        let name = shots.timeline.shots().get(index).map_or("Shot", |placed| &placed.shot.name);
        let numbered = name.rsplit_once(' ').and_then(|(stem, number)| Some((stem, number.parse::<u16>().ok()?)));
        let (stem, number) = numbered.unwrap_or((name, 1));
        self.free_shot_name(stem, usize::from(number) + 1)
    }

    /// Returns the shot at the playhead. A film with none becomes a film of one, in seconds.
    fn ensure_shots(&mut self, label: &str) -> Option<usize> {
        if self.playing_shot().is_none() && (self.film().is_in_seconds() || self.convert_to_seconds(label)) {
            let seconds = self.film().span()[1];
            self.edit(label, 0, |tree| Some(tree.make_first_shot("Shot 1", seconds)));
        }
        self.playing_shot()
    }

    /// Moves the playhead to the first frame in which a shot is seen alone.
    pub fn go_to_shot(&mut self, index: usize) {
        if let Some(shot) = self.shots().timeline.shots().get(index) {
            self.go_to((shot.frames().start() + shot.transition_frames()).min(*shot.frames().end()));
        }
    }

    /// Moves the playhead into a shot, unless it is there.
    pub fn show_shot(&mut self, shot: Option<usize>) {
        if let Some(index) = shot.filter(|_| shot != self.playing_shot()) {
            self.go_to_shot(index);
        }
    }

    /// Moves the playhead to the next or last cut or marker.
    pub fn jump_to_cut(&mut self, forward: bool) {
        let (shots, markers) = (self.shots(), self.status.overview.markers.clone());
        let cuts = shots.timeline.shots().iter().map(|shot| *shot.frames().start());
        let marked = markers.iter().map(|marker| shots.film.frame_near(marker.cue.seconds));
        self.jump_among(cuts.chain(marked).collect(), forward);
    }

    /// Adds a shot after another, or after the one at the playhead. It starts with that one's camera as it ends.
    pub fn add_shot(&mut self, after: Option<usize>) {
        const LABEL: &str = "Add shot";
        let Some(index) = after.or_else(|| self.ensure_shots(LABEL)) else { return };
        let (film, name) =
            (self.shot_film(Some(index)), self.free_shot_name("Shot", self.shots().timeline.shots().len() + 1));
        let seen = self.snapshot().map(|snapshot| snapshot.scene.camera.clone()).unwrap_or_default();
        let value = |word: &str| camera_numbers(&seen, word).map(|numbers| format_numbers(&to_places(&numbers, 3)));
        let ripple = Ripple::after_shot(self, index, film.round_seconds(NEW_SHOT_SECONDS));
        let is_added = self.edit_shot(LABEL, index, |tree, shot| {
            let camera = tree.camera_at(shot, film.ends()[1], value).unwrap_or_default();
            Some(vec![tree.insert_shot(shot, &new_shot(&name, NEW_SHOT_SECONDS, &camera))?])
        });
        if is_added {
            self.ripple(LABEL, ripple);
            self.go_to_shot(index + 1);
        }
    }

    /// Cuts the shot at the playhead in two.
    pub fn split_shot(&mut self) {
        const LABEL: &str = "Split shot";
        let film = self.shot_film(self.playing_shot());
        let before = self.frame - film.frames_before - 1;
        if before == 0 {
            return self.notify("A shot starts here already. Move the playhead to where the cut is to be.");
        }
        let Some(index) = self.ensure_shots(LABEL) else { return };
        let cut = Cut { frames: [before, film.frame_count() - before], frame_rate: film.frame_rate };
        let name = self.name_after(index);
        let is_from_elsewhere = |block| {
            self.shots().written(index).is_some_and(|(file, shot)| {
                let place = self.document.find(block).filter(|place| place.file == file);
                !place.is_some_and(|place| {
                    shot.bytes.contains(&self.document.tree(file).keyword_bytes(place.block).start)
                })
            })
        };
        let own_sounds = self.status.overview.sounds.iter().filter(|sound| sound.cue.shot == Some(index));
        let repeats_sounds = own_sounds.filter_map(|sound| sound.block).any(is_from_elsewhere);
        if self.edit_shot(LABEL, index, |tree, shot| tree.split_shot(shot, cut, &name)) && repeats_sounds {
            self.notify("Both parts now have the sounds that the shot's macros and includes make.");
        }
    }

    /// Writes a shot again after itself.
    pub fn duplicate_shot(&mut self, index: usize) {
        const LABEL: &str = "Duplicate shot";
        let (name, ripple) = (self.name_after(index), Ripple::after_shot(self, index, self.shot_seconds(index)));
        if self.edit_shot(LABEL, index, |tree, shot| Some(vec![tree.duplicate_shot(shot, &name)?])) {
            self.ripple(LABEL, ripple);
            self.go_to_shot(index + 1);
        }
    }

    /// Deletes a shot, unless it is the only one.
    pub fn delete_shot(&mut self, index: usize) {
        const LABEL: &str = "Delete shot";
        if self.shots().timeline.shots().len() < 2 {
            return self.notify("A film needs at least one shot.");
        }
        let ripple = Ripple::after_shot(self, index, -self.shot_seconds(index));
        if self.edit_shot(LABEL, index, |tree, shot| Some(vec![tree.remove_shot(shot)?])) {
            self.ripple(LABEL, ripple);
        }
    }

    /// Gives a shot another name, unless that is taken.
    pub fn rename_shot(&mut self, index: usize, name: &str) {
        let shots = self.shots();
        match shots.timeline.shots().iter().position(|placed| placed.shot.name == name) {
            _ if name.is_empty() => self.notify("A shot needs a name."),
            Some(other) if other != index => self.notify(format!("Another shot is called {name}.")),
            _ => _ = self.edit_shot("Rename shot", index, |_, shot| Some(vec![shot.rename(name)?])),
        }
    }

    /// Sets a shot's length in frames, which moves all later shots. Call it on every frame of a drag.
    pub fn trim_shot(&mut self, index: usize, frames: u32) {
        const LABEL: &str = "Trim shot";
        let (shots, rate) = (self.shots(), self.film().frame_rate);
        let Some((file, written)) = shots.written(index) else { return };
        let number = self.document.tree(file).shots().partition_point(|other| other.bytes.start < written.bytes.start);
        // Each frame of a drag starts from the text before it, and so from the shot's first length.
        let first_length = self.document.before(LABEL, file).tree.shots().get(number).and_then(|it| it.length.float());
        let ripple = first_length.and_then(|seconds| {
            let old = shots.film.round_seconds(seconds);
            let mut ripple = Ripple::after_shot(self, index, f64::from(frames.max(1)) / rate - old)?;
            ripple.cut = shots.timeline.shots()[index].start() + old;
            Some(ripple)
        });
        let moved = |tree: &SyntaxTree, tracks: &[usize]| ripple.map(|it| it.edits(tree, tracks)).unwrap_or_default();
        let mut outside = self.tracks_outside_shots();
        let own = outside.remove(&file).unwrap_or_default();
        let is_trimmed = self.drag(LABEL, file, |tree| {
            Some([tree.shots().get(number)?.set_length(frames.max(1), rate)?, moved(tree, &own)].concat())
        });
        for (file, tracks) in outside.into_iter().filter(|_| is_trimmed) {
            self.drag(LABEL, file, |tree| Some(moved(tree, &tracks)));
        }
    }

    /// Sets how a shot comes in. With `None`, that is by a cut.
    pub fn set_transition(&mut self, index: usize, transition: Option<Transition>) {
        let Some(length) = self.shots().timeline.shots().get(index).map(|placed| placed.shot.seconds) else { return };
        let written = transition.filter(|it| it.seconds > 0.0).map(|it| (it.kind.word(), it.seconds.min(length)));
        self.edit_shot("Set transition", index, |_, shot| Some(vec![shot.set_transition(written)]));
    }

    /// Gives a shot another place in the order. The playhead goes with it.
    pub fn move_shot(&mut self, index: usize, to: usize) {
        let shots = self.shots();
        let files = [index, to].map(|shot| shots.written(shot).map(|(file, _)| file));
        let past = shots.written(to).filter(|_| files[0] == files[1]).map(|(_, shot)| shot);
        if index != to && self.edit_shot("Move shot", index, |tree, shot| tree.move_shot(shot, past?)) {
            self.go_to_shot(to);
        }
    }
}
