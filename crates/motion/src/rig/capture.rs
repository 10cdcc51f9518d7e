//! Motion capture in the Biovision Hierarchy (BVH) format.
//!
//! Its space is right-handed. Here z is reversed, so that a left hand is still a left hand in a scene.

use super::joint::LARGEST;
use super::{Freedom, Joint, Pose, Rig, turn};
use glam::DQuat;
use kinora_base::{DVec3, Shared};

/// A BVH motion capture: a rig and its frames.
#[derive(Debug)]
pub struct Capture {
    rig: Shared<Rig>,
    channels: Vec<Channel>,
    /// A row of channels for each frame.
    values: Vec<f64>,
    frame_time: f64,
    /// The number of frames in the header, which programs often get wrong.
    stated_frames: usize,
}

#[derive(Clone, Copy, Debug)]
struct Channel {
    joint: usize,
    axis: usize,
    is_rotation: bool,
}

/// Why a BVH file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct CaptureError {
    /// The number of the line at fault.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

type Result<T> = std::result::Result<T, CaptureError>;

const MIRROR: DVec3 = DVec3::new(1.0, 1.0, -1.0);

impl Capture {
    /// Reads the text of a BVH file.
    pub fn read(text: &str) -> Result<Self> {
        let mut words = Words { rest: text, line: 1 };
        words.expect("HIERARCHY")?;
        let (rig, channels) = hierarchy(&mut words)?;
        words.expect("Frames")?;
        let stated_frames = words.count("the number of frames")?;
        words.expect("Frame")?;
        words.expect("Time")?;
        let frame_time = words.number()?;
        let no_time = words.error("the frame time has to be above 0");
        let values = rows(&mut words, channels.len(), stated_frames)?;
        if frame_time <= 0.0 && values.len() > channels.len() {
            return Err(no_time);
        }
        Ok(Self { rig: rig.into(), channels, values, frame_time, stated_frames })
    }

    /// Returns the number of frames that the header states and the number that was read, if they differ.
    pub fn miscount(&self) -> Option<[usize; 2]> {
        Some([self.stated_frames, self.frames()]).filter(|[stated, read]| stated != read && !self.channels.is_empty())
    }

    /// The captured skeleton.
    pub fn rig(&self) -> &Shared<Rig> {
        &self.rig
    }

    fn frames(&self) -> usize {
        self.values.len() / self.channels.len().max(1)
    }

    /// The seconds from the first frame to the last.
    pub fn seconds(&self) -> f64 {
        self.frames().saturating_sub(1) as f64 * self.frame_time
    }

    /// Blended between frames, and held before the first and after the last.
    pub fn pose(&self, seconds: f64) -> Pose {
        let Some(last) = self.frames().checked_sub(1) else { return Pose::rest(self.rig.clone()) };
        let place = if last > 0 && seconds > 0.0 { (seconds / self.frame_time).min(last as f64) } else { 0.0 };
        let [before, after] = [place.floor(), place.ceil()].map(|frame| self.frame(frame as usize));
        before.inbetween(&after, place.fract()).unwrap_or(before)
    }

    fn frame(&self, number: usize) -> Pose {
        let mut pose = Pose::rest(self.rig.clone());
        let mut motions = vec![(DQuat::IDENTITY, DVec3::ZERO); self.rig.joints.len()];
        for (&Channel { joint, axis, is_rotation }, value) in
            self.channels.iter().zip(&self.values[number * self.channels.len()..])
        {
            let (turn, shift) = &mut motions[joint];
            if is_rotation {
                *turn *= turn::about(DVec3::AXES[axis], -MIRROR[axis] * value.to_radians());
            } else {
                // A position takes the place of the joint's offset.
                let Joint { rest, parent, .. } = self.rig.joints[joint];
                shift[axis] = value * MIRROR[axis] - parent.map_or(rest, |_| self.rig.offset(joint))[axis];
            }
        }
        for ((setting, range), (turn, shift)) in pose.settings.iter_mut().zip(&self.rig.joint_limits).zip(motions) {
            *setting = range.setting(turn, shift);
        }
        pose.update();
        pose
    }
}

/// Reads the frames. Unless their numbers make just the stated count, each has to be one line.
fn rows(words: &mut Words, channels: usize, stated_frames: usize) -> Result<Vec<f64>> {
    let (mut values, mut odd_row) = (Vec::new(), None);
    while !words.is_at_end() {
        let (line, first) = (words.line, values.len());
        while !words.is_at_end() && words.line == line {
            values.push(words.number()?);
        }
        if values.len() - first != channels {
            odd_row.get_or_insert((line, values.len() - first));
        }
    }
    match odd_row {
        Some((line, found)) if Some(values.len()) != stated_frames.checked_mul(channels) => {
            Err(CaptureError { line, message: format!("this frame has {found} numbers for {channels} channels") })
        }
        _ if values.is_empty() && stated_frames > 0 && channels > 0 => {
            Err(words.error(format!("the file ends before the first of its {stated_frames} frames")))
        }
        _ => Ok(values),
    }
}

/// Reads up to and including `MOTION`.
fn hierarchy(words: &mut Words) -> Result<(Rig, Vec<Channel>)> {
    let (mut joints, mut lines, mut channels) = (Vec::<Joint>::new(), Vec::new(), Vec::new());
    let mut open: Option<usize> = None;
    loop {
        let word = words.next();
        match (&*word.to_ascii_uppercase(), open) {
            (kind @ "ROOT", None) | (kind @ ("JOINT" | "END"), Some(_)) => {
                let name = match (words.name(), open) {
                    (_, Some(parent)) if kind == "END" => format!("{}_end", joints[parent].name),
                    (name, _) => name.to_owned(),
                };
                lines.push(words.line);
                words.expect("{")?;
                words.expect("OFFSET")?;
                let offset = DVec3::new(words.number()?, words.number()?, words.number()?) * MIRROR;
                let rest = open.map_or(offset, |parent| joints[parent].rest + offset);
                joints.push(Joint { name, rest, parent: open, freedom: Freedom::BALL });
                open = Some(joints.len() - 1);
                if joints.len() > Rig::MAX_JOINTS {
                    break;
                }
            }
            ("CHANNELS", Some(joint)) => {
                for _ in 0..words.count("the number of channels")? {
                    let word = words.next();
                    let names = ["Xposition", "Yposition", "Zposition", "Xrotation", "Yrotation", "Zrotation"];
                    let kind = names.iter().position(|name| name.eq_ignore_ascii_case(word));
                    let kind = kind.ok_or_else(|| words.expected("a channel such as `Xrotation`", word))?;
                    channels.push(Channel { joint, axis: kind % 3, is_rotation: kind >= 3 });
                    if kind < 3 {
                        joints[joint].freedom = Freedom::Free;
                    }
                }
            }
            ("}", Some(joint)) => open = joints[joint].parent,
            ("MOTION", None) if !joints.is_empty() => break,
            (_, None) => return Err(words.expected(if joints.is_empty() { "`ROOT`" } else { "`MOTION`" }, word)),
            (_, Some(_)) => return Err(words.expected("`JOINT`, `End Site` or `}`", word)),
        }
    }
    let rig = Rig::new(joints).map_err(|error| CaptureError { line: lines[error.joint], message: error.message })?;
    Ok((rig, channels))
}

struct Words<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Words<'a> {
    /// Steps over blanks, and the colons after `Frames` and `Time`.
    fn is_at_end(&mut self) -> bool {
        let rest = self.rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ':');
        let blanks = self.take(self.rest.len() - rest.len());
        if !rest.is_empty() {
            self.line += blanks.matches(['\n', '\r']).count() - blanks.matches("\r\n").count();
        }
        rest.is_empty()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// Takes the next word, which is empty at the end.
    fn next(&mut self) -> &'a str {
        if self.is_at_end() {
            return "";
        }
        let end = self.rest.find(|letter: char| letter.is_whitespace() || "{}:".contains(letter));
        self.take(end.unwrap_or(self.rest.len()).max(1))
    }

    /// The rest of the line, since a name may hold blanks and colons.
    fn name(&mut self) -> &'a str {
        self.take(self.rest.find(['\n', '\r', '{']).unwrap_or(self.rest.len())).trim()
    }

    fn expect(&mut self, wanted: &str) -> Result<()> {
        let word = self.next();
        if word.eq_ignore_ascii_case(wanted) { Ok(()) } else { Err(self.expected(&format!("`{wanted}`"), word)) }
    }

    fn number(&mut self) -> Result<f64> {
        let word = self.next();
        word.parse().ok().filter(|number: &f64| number.abs() <= LARGEST).ok_or_else(|| self.expected("a number", word))
    }

    fn count(&mut self, what: &str) -> Result<usize> {
        let word = self.next();
        word.parse().map_err(|_| self.expected(what, word))
    }

    fn expected(&self, what: &str, found: &str) -> CaptureError {
        match found {
            "" => self.error(format!("expected {what}, found the end of the file")),
            _ => self
                .error(format!("expected {what}, found `{}`", found[..found.floor_char_boundary(40)].escape_debug())),
        }
    }

    fn error(&self, message: impl Into<String>) -> CaptureError {
        CaptureError { line: self.line, message: message.into() }
    }
}
