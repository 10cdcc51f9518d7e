//! What the audio device is given, from moment to moment.

use kinora_sound::{Mixer, RATE, Stereo, sample_at};
use std::ops::Range;
use std::sync::mpsc::Receiver;
use std::time::Instant;

/// The samples that the sound may stray from the clock before it jumps back. Devices ask in bursts, so it is not tight.
const MAX_DRIFT: i64 = RATE as i64 / 10;
/// The samples over which the sound fades at each start, stop and jump, so that it does not click.
const FADE: usize = RATE as usize / 250;

pub enum Command {
    Mix(Box<Mixer>),
    /// Plays on from the sample that was due at this instant.
    Play(i64, Instant),
    /// Plays these samples once.
    Scrub(Range<i64>),
    Stop,
}

pub struct Voice {
    commands: Receiver<Command>,
    mixer: Mixer,
    /// The samples that are still to be played.
    remaining: Range<i64>,
    /// During playback, a sample and the instant at which it was due.
    clock: Option<(i64, Instant)>,
    /// The sample that would continue the last output, unless that ended in silence.
    continuation: Option<i64>,
}

impl Voice {
    pub fn new(commands: Receiver<Command>) -> Self {
        Self { commands, mixer: Mixer::new([]), remaining: 0..0, clock: None, continuation: None }
    }

    /// Fills the device's next period.
    pub fn fill(&mut self, output: &mut [Stereo], now: Instant) {
        for command in self.commands.try_iter() {
            match command {
                Command::Mix(mixer) => self.mixer = *mixer,
                Command::Play(sample, at) => (self.remaining, self.clock) = (sample..i64::MAX, Some((sample, at))),
                Command::Scrub(samples) => (self.remaining, self.clock) = (samples, None),
                Command::Stop => (self.remaining, self.clock) = (0..0, None),
            }
        }
        if let Some((sample, instant)) = self.clock {
            let due = sample + sample_at(now.duration_since(instant).as_secs_f64());
            if (due - self.remaining.start).abs() > MAX_DRIFT {
                self.remaining.start = due;
            }
        }
        let next = (!self.remaining.is_empty()).then_some(self.remaining.start);
        self.mix(next, output);
        if next != self.continuation {
            self.cross_fade(output);
        }
        self.continuation = next.map(|start| start + output.len() as i64);
        self.remaining.start = self.continuation.unwrap_or(self.remaining.start);
    }

    fn mix(&mut self, start: Option<i64>, output: &mut [Stereo]) {
        match start {
            Some(start) => self.mixer.mix(start, output),
            None => output.fill([0.0; 2]),
        }
    }

    /// Blends the start of `output` in from what would have been heard.
    fn cross_fade(&mut self, output: &mut [Stereo]) {
        let (mut old, length) = ([[0.0; 2]; FADE], FADE.min(output.len()));
        self.mix(self.continuation, &mut old);
        for (index, (new, old)) in output.iter_mut().zip(old).enumerate() {
            let share = index as f32 / length as f32;
            *new = [0, 1].map(|channel| old[channel] + (new[channel] - old[channel]) * share);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use kinora_sound::{Audio, Clip};
    use std::sync::mpsc::{Sender, channel};
    use std::time::Duration;

    /// A voice for a sound in which each sample is its own index, out of 32,768.
    fn ramp() -> (Sender<Command>, Voice) {
        let header =
            b"RIFF\0\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\xbb\0\0\0\x77\x01\0\x02\0\x10\0data\xff\xff\xff\xff";
        let file = header.iter().copied().chain((0..i16::MAX).flat_map(i16::to_le_bytes)).collect();
        let (commands, received) = channel();
        commands.send(Command::Mix(Box::new(Mixer::new([Clip::new(Audio::open(file).unwrap())])))).unwrap();
        (commands, Voice::new(received))
    }

    /// The first and the last sample of the next period.
    fn period(voice: &mut Voice, now: Instant) -> [f32; 2] {
        let mut output = [[9.0; 2]; 1000];
        voice.fill(&mut output, now);
        [output[0][0], output[999][0]].map(|sample| sample * 32768.0)
    }

    #[test]
    fn playback_fades_in_runs_on_and_catches_up_with_the_clock() {
        let ((commands, mut voice), start) = (ramp(), Instant::now());
        commands.send(Command::Play(2000, start)).unwrap();
        let heard = [5, 20, 500].map(|millis| period(&mut voice, start + Duration::from_millis(millis)));
        assert_eq!(heard, [[0.0, 2999.0], [3000.0, 3999.0], [4000.0, 26_999.0]]);
        commands.send(Command::Stop).unwrap();
        assert_eq!([(); 2].map(|()| period(&mut voice, start)), [[27_000.0, 0.0], [0.0; 2]]);
    }

    #[test]
    fn a_scrub_plays_its_moment_once() {
        let ((commands, mut voice), now) = (ramp(), Instant::now());
        commands.send(Command::Scrub(5000..6000)).unwrap();
        assert_eq!([(); 3].map(|()| period(&mut voice, now)), [[0.0, 5999.0], [6000.0, 0.0], [0.0; 2]]);
    }
}
