//! The playhead: its clocks, playing with sound, and where new text goes.

use super::key_clipboard::CopiedTrack;
use super::{Generation, KeyId, Row, Session, ShotList};
use crate::document::{BlockId, BlockRef};
use crate::memo::Memo;
use crate::preview::{Film, PlacedCue, Playback};
use kinora_film::Sound;
use kinora_film::ini::IniFilm;
use kinora_player::Player;
use kinora_syntax::{ClockLine, Edit, Playhead, TrackSubject};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

/// The sound is started again once it is this many seconds away from the picture, as it is when playback loops.
const MAX_DRIFT: f64 = 0.02;

/// A revision of the text, with the number of files that were open.
type TextState = (u64, usize);

/// What a session keeps about time, beside its playhead.
#[derive(Default)]
pub(super) struct TimeState {
    /// The selected keys, as long as the active key is among them.
    pub keys: BTreeSet<KeyId>,
    pub copied: Vec<CopiedTrack>,
    pub rows: Memo<(Generation, Option<u64>, Option<usize>), [Row]>,
    pub subjects: Memo<TextState, [TrackSubject]>,
    /// Whether the scene has been converted to seconds, which its INI file's clock must not override.
    pub is_converted: bool,
    shots: Memo<(TextState, Option<u64>, Film), ShotList>,
    /// The selection that auto-key is recording, and the frame at which that began.
    recording: Option<(Option<BlockId>, u32)>,
    player: Player,
    /// The sounds that the player has.
    sounds: Arc<[PlacedCue<Sound>]>,
}

impl Session {
    /// Returns the film's shots and clocks.
    pub fn shots(&self) -> Rc<ShotList> {
        let own = Film::of(self.document.tree(0).animation());
        let ini = self.timed_ini();
        let (header, listing) =
            (ini.map_or(own, |ini| own.with_timing(&ini.timing)), self.status.overview.listing.as_deref());
        let from = ((self.document.revision(), self.document.sources().count()), listing.map(|it| it.revision), header);
        self.time.shots.get(from, || Rc::new(ShotList::new(&self.document, header, listing)))
    }

    /// Returns the INI file that gives the film its frames and clock. Converting the scene to seconds ends that.
    pub fn timed_ini(&self) -> Option<&IniFilm> {
        let has_own_clock = || self.document.tree(0).clock_line() == Some(ClockLine::Seconds);
        self.ini.as_ref().filter(|_| !(self.time.is_converted && has_own_clock()))
    }

    /// Returns the whole film's length, rate and clock.
    pub fn film(&self) -> Film {
        self.shots().film
    }

    /// Whether the scene's header, its shots or its INI file make it a film.
    pub fn has_length(&self) -> bool {
        self.document.tree(0).animation().milliseconds.is_some()
            || self.ini.iter().any(|ini| ini.timing.frames.is_some())
            || self.playing_shot().is_some()
    }

    /// Returns the index of the shot at the playhead, if the film has shots.
    pub fn playing_shot(&self) -> Option<usize> {
        self.shots().timeline.shot_index(self.frame)
    }

    /// Returns a shot's frames and clock, or with `None` the film's.
    pub fn shot_film(&self, shot: Option<usize>) -> Film {
        let shots = self.shots();
        shot.and_then(|index| shots.timeline.shots().get(index)).map_or(shots.film, |shot| shots.film.in_shot(shot))
    }

    /// Returns the clock that a byte of a file sees: that of its shot, or else the film's.
    pub fn film_at(&self, file: usize, offset: usize) -> Film {
        self.shot_film(self.shots().shot_at(file, offset, self.playing_shot()))
    }

    /// Returns the clock that a block sees.
    pub fn block_film(&self, place: BlockRef) -> Film {
        self.shot_film(self.shot_of(place))
    }

    /// Returns the index of the shot that a block is part of, unless it is part of all.
    pub fn shot_of(&self, BlockRef { file, block }: BlockRef) -> Option<usize> {
        self.shots().shot_at(file, self.document.tree(file).keyword_bytes(block).start, self.playing_shot())
    }

    /// Returns the clock that the active block sees, or with none that of new text.
    fn active_film(&self) -> Film {
        self.shot_film(
            self.playing_shot()
                .and_then(|playing| self.selected_block().map_or(Some(playing), |place| self.shot_of(place))),
        )
    }

    /// Returns the active block's clock at the frame so many seconds after the playhead, within its shot or film.
    pub fn clock_after(&self, seconds: f64) -> f64 {
        let film = self.active_film();
        film.clock_of(film.frame_near(self.seconds() + seconds))
    }

    /// Returns the active block's clocks for a move that starts at the playhead and lasts so many seconds.
    pub fn span_from_playhead(&self, seconds: f64) -> [f64; 2] {
        self.span_on(self.active_film(), seconds)
    }

    /// Returns the clocks of a move from the playhead, as far as there is room. At the last frame, the move ends there.
    pub(super) fn span_on(&self, film: Film, seconds: f64) -> [f64; 2] {
        let now = film.seconds_of(film.frame_near(self.seconds()));
        let start = if self.frame >= film.last_frame() { now - seconds } else { now };
        [start, start + seconds].map(|time| film.clock_of(film.frame_near(time)))
    }

    /// Returns the clock that a key's times are values of.
    pub fn key_film(&self, key: KeyId) -> Film {
        self.track(key).map_or(self.film(), |track| self.film_at(key.file, track.bytes.start))
    }

    /// Returns the scene's own number for the frame at the playhead. An INI file need not count its frames from 1.
    pub fn frame_number(&self) -> u32 {
        self.film().first_frame + self.frame - 1
    }

    /// Returns the movie's time at the playhead, in seconds.
    pub fn seconds(&self) -> f64 {
        self.film().seconds_of(self.frame)
    }

    /// Returns the clock at the playhead, as the active block sees it.
    pub fn clock(&self) -> f64 {
        self.playhead().clock
    }

    /// Returns the moment at which edits are made to the active block, or with none to new text.
    pub fn playhead(&self) -> Playhead {
        self.playhead_on(self.active_film())
    }

    /// Returns the moment at which edits are made to a block, on the clock of the shot that it is in.
    pub fn playhead_in(&self, place: BlockRef) -> Playhead {
        self.playhead_on(self.block_film(place))
    }

    /// Returns the playhead on the clock of the film or of one of its shots.
    pub fn playhead_on(&self, film: Film) -> Playhead {
        let start = self.recording_start().unwrap_or(1).clamp(film.frames_before + 1, film.last_frame());
        Playhead {
            clock: film.clock_of(self.frame),
            tolerance: film.step().abs() / 2.0,
            auto_key: self.auto_key,
            start: film.clock_of(start),
            is_in_seconds: film.is_in_seconds(),
        }
    }

    /// Returns the frame from which auto-key starts a new track: where the playhead was when auto-key was turned on or
    /// the object was selected, whichever came later.
    pub fn recording_start(&self) -> Option<u32> {
        let recording = self.time.recording.filter(|(selection, _)| *selection == self.selection);
        self.auto_key.then(|| recording.map_or(self.frame, |(_, frame)| frame))
    }

    /// Returns the file and the edit that put lines, parted by `\n`, where new text goes: at the end of the shot that
    /// is playing, or else of the scene.
    pub fn insertion(&self, lines: &str) -> (usize, Edit) {
        let shots = self.shots();
        match self.playing_shot().and_then(|index| shots.written(index)) {
            Some((file, shot)) => (file, self.document.tree(file).append_to_shot(shot, lines)),
            None => (0, self.document.tree(0).append_lines(lines)),
        }
    }

    /// Makes the [`Self::insertion`] of some lines, and returns whether that could be done.
    pub fn insert_lines(&mut self, label: &str, lines: &str) -> bool {
        let (file, edit) = self.insertion(lines);
        self.edit(label, file, |_| Some(vec![edit]))
    }

    /// Moves the playhead, and stops playback. A moment of the sound is heard there.
    pub fn go_to(&mut self, frame: u32) {
        let old = self.frame;
        (self.frame, self.playback) = (frame.clamp(1, self.film().last_frame()), None);
        if self.frame != old {
            let seconds = self.seconds();
            self.time.player.scrub(seconds);
        }
    }

    /// Moves the playhead to the next of these frames, or the last before it.
    pub(super) fn jump_among(&mut self, frames: Vec<u32>, forward: bool) {
        let (frames, now) = (frames.into_iter(), self.frame);
        let found = if forward { frames.filter(|&at| at > now).min() } else { frames.filter(|&at| at < now).max() };
        self.go_to(found.unwrap_or(now));
    }

    /// Plays or pauses. At the last frame, playback starts from the first.
    pub fn toggle_play(&mut self) {
        let first = if self.frame == self.film().last_frame() { 1 } else { self.frame };
        self.playback = self.playback.is_none().then(|| Playback { began: Instant::now(), first, loops: self.loops });
    }

    /// Lets the film's sounds be heard through the system's audio device, or silences them.
    pub fn set_audible(&mut self, is_audible: bool) {
        self.time.player = Player::new(is_audible);
        self.time.sounds = Arc::default();
    }

    /// Returns the movie's time that the sound has reached, while it plays.
    pub fn sound_position(&self) -> Option<f64> {
        self.time.player.position()
    }

    /// Takes in the shots and sounds that have been found.
    pub(super) fn take_overview(&mut self) {
        let overview = &self.status.overview;
        for include in &overview.includes {
            self.document.adopt(include);
        }
        if !Arc::ptr_eq(&self.time.sounds, &overview.sounds) {
            self.time.sounds = overview.sounds.clone();
            self.time.player.set_clips(&Vec::from_iter(overview.sounds.iter().map(|sound| sound.cue.clip.clone())));
        }
        if self.status.error.is_none() && overview.revision == Some(self.document.revision()) {
            self.status.error = overview.error.clone();
        }
    }

    /// Moves the playhead on during playback, and keeps the sound with it.
    pub(super) fn advance_playhead(&mut self) {
        let film = self.film();
        if let Some(playback) = self.playback {
            let due = playback.frame(&film);
            (self.playback, self.frame) = (due.map(|_| playback), due.unwrap_or(u32::MAX));
        }
        self.frame = self.frame.clamp(1, film.last_frame());
        self.time.recording = self.recording_start().map(|frame| (self.selection, frame));
        match (self.playback.map(|playback| playback.seconds(&film)), self.time.player.position()) {
            (Some(due), heard) if heard.is_none_or(|heard| (heard - due).abs() > MAX_DRIFT) => {
                self.time.player.play(due)
            }
            (None, Some(_)) => self.time.player.stop(),
            _ => {}
        }
    }
}
