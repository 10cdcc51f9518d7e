//! Plays a mix through the speakers, for the editor.
//!
//! The system's clock keeps the time and the sound follows it, so playback is the same with no audio device, or with one
//! that is unplugged. miniaudio drives the device. It loads the system's sound library at run time, so building needs
//! none of its headers.

#![deny(missing_docs)]

mod voice;

use kinora_sound::{Clip, Mixer, RATE, sample_at};
use maudio::audio::sample_rate::SampleRate;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;
use voice::{Command, Voice};

/// The seconds that the device asks for at once. They leave time to decode, and are under a frame of most films.
const PERIOD: f64 = 0.02;
/// The seconds that are heard of each place while scrubbing.
const SCRUB_SECONDS: f64 = 0.08;

/// Plays clips from any time of the film. No method waits for the device.
#[derive(Default)]
pub struct Player {
    clips: Vec<Clip>,
    /// Whether it opens the audio device, which it does when it is first given a clip.
    is_audible: bool,
    /// The way to the device's thread. Dropping the second sender closes the device.
    device: Option<(Sender<Command>, Sender<()>)>,
    /// The film's time when playback started, and the instant of that.
    started: Option<(f64, Instant)>,
}

impl Player {
    /// Makes a player for the system's default device. Without one, or if it is not audible, it only keeps time.
    pub fn new(is_audible: bool) -> Self {
        Self { is_audible, ..Self::default() }
    }

    /// Replaces what is heard, also during playback. It costs only a comparison if the clips are the same as before.
    pub fn set_clips(&mut self, clips: &[Clip]) {
        if self.clips == clips {
            return;
        }
        self.clips = clips.to_vec();
        if self.is_audible && self.device.is_none() {
            let ((commands, received), (open, closed)) = (channel(), channel());
            // Connecting to a sound server can take seconds.
            std::thread::spawn(move || run_device(Voice::new(received), &closed));
            self.device = Some((commands, open));
            if let Some((seconds, instant)) = self.started {
                self.send(Command::Play(sample_at(seconds), instant));
            }
        }
        if self.device.is_some() {
            self.send(Command::Mix(Box::new(Mixer::new(self.clips.clone()))));
        }
    }

    /// Plays on from a time of the film, in seconds. To loop, call it again at the end.
    pub fn play(&mut self, seconds: f64) {
        let now = Instant::now();
        self.started = Some((seconds, now));
        self.send(Command::Play(sample_at(seconds), now));
    }

    /// Stops playback and plays a moment of the sound at this time. Call it whenever the playhead is dragged.
    pub fn scrub(&mut self, seconds: f64) {
        self.started = None;
        self.send(Command::Scrub(sample_at(seconds)..sample_at(seconds + SCRUB_SECONDS)));
    }

    /// Stops playback.
    pub fn stop(&mut self) {
        self.started = None;
        self.send(Command::Stop);
    }

    /// The time of the film that playback has reached, in seconds, unless it is stopped.
    pub fn position(&self) -> Option<f64> {
        self.started.map(|(seconds, instant)| seconds + instant.elapsed().as_secs_f64())
    }

    fn send(&self, command: Command) {
        if let Some((commands, _)) = &self.device {
            // Nothing receives it if there is no device.
            let _ = commands.send(command);
        }
    }
}

/// Feeds the default device from `voice`, until the player is dropped.
fn run_device(mut voice: Voice, closed: &Receiver<()>) {
    let device = DeviceBuilder::playback()
        .f32()
        .playback_channels(2)
        .sample_rate(SampleRate::Custom(RATE))
        .period_size_millis((PERIOD * 1000.0) as u32)
        .with_callback(move |_, output| voice.fill(output.as_chunks_mut().0, Instant::now()));
    if let Ok(mut device) = device
        && device.device_start().is_ok()
    {
        let _ = closed.recv();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::Duration;

    #[test]
    fn it_keeps_time_without_a_device() {
        let mut player = Player::new(false);
        player.play(3.0);
        std::thread::sleep(Duration::from_millis(10));
        assert!(player.position().is_some_and(|seconds| seconds >= 3.01));
        player.scrub(1.0);
        assert_eq!(player.position(), None);
    }
}
