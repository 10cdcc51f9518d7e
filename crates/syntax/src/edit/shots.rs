//! Adding, changing, moving, splitting and deleting shots.

use super::retime::Retiming;
use super::{Edit, apply, format_numbers};
use crate::directive::Directive;
use crate::header::Setting;
use crate::strings::quote;
use crate::tree::{SyntaxTree, TokenKind};
use crate::views::{TRACK_WORDS, WrittenShot};
use std::ops::Range;

/// Writes a shot around some lines. All are parted by `\n`.
pub fn new_shot(name: &str, seconds: f64, lines: &str) -> String {
    format!("#shot ({}, {})\n{}#end", quote(name), format_numbers(&[seconds]), indented(lines, "  "))
}

fn indented(lines: &str, by: &str) -> String {
    lines.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("{by}{line}\n") }).collect()
}

/// Where a shot is cut in two.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// The numbers of frames in the two parts, each at least 1.
    pub frames: [u32; 2],
    /// The film's frames a second.
    pub frame_rate: f64,
}

impl WrittenShot {
    /// Gives the shot another name, unless its name is worked out.
    pub fn rename(&self, name: &str) -> Option<Edit> {
        self.name.as_ref().map(|_| Edit::replace(self.name_bytes.clone(), quote(name)))
    }

    /// Sets the transition's word and seconds, or makes it a cut.
    pub fn set_transition(&self, transition: Option<(&str, f64)>) -> Edit {
        let text = transition.map(|(word, seconds)| format!(", {word} {}", format_numbers(&[seconds])));
        Edit::replace(self.transition_bytes.clone(), text.unwrap_or_default())
    }

    /// Sets the length, and shortens a transition that no longer fits. A range of the clock stretches with the shot,
    /// unless it runs at the pace of seconds.
    pub fn set_length(&self, frames: u32, frame_rate: f64) -> Option<Vec<Edit>> {
        /// A range this near to the shot's own seconds runs at their pace.
        const SLACK: f64 = 1e-4;
        let old_frames = (self.length.float()? * frame_rate).round();
        let mut edits = self.set_seconds(f64::from(frames) / frame_rate);
        if let Some(([first, last], [_, written])) = self.range().zip(self.clock.as_ref())
            && (last - first - (old_frames - 1.0) / frame_rate).abs() < SLACK
        {
            let last = first + f64::from(frames - 1) / frame_rate;
            edits.push(Edit::replace(written.bytes.clone(), format_numbers(&[last])));
        }
        Some(edits)
    }

    fn set_seconds(&self, seconds: f64) -> Vec<Edit> {
        let transition = self.transition.iter().map(|(_, length)| length);
        let too_long = transition.filter(|length| length.float().is_some_and(|length| length > seconds));
        too_long.chain([&self.length]).map(|it| Edit::replace(it.bytes.clone(), format_numbers(&[seconds]))).collect()
    }

    /// Returns the clock's range, if the header gives one in plain numbers.
    pub fn range(&self) -> Option<[f64; 2]> {
        let [first, last] = self.clock.as_ref()?;
        Some([first.float()?, last.float()?])
    }
}

impl SyntaxTree {
    /// Puts lines, parted by `\n`, at the end of a shot.
    pub fn append_to_shot(&self, shot: &WrittenShot, lines: &str) -> Edit {
        let outer = self.indentation(shot.bytes.start);
        let first_line = self.siblings(shot.body.clone()).find(|&at| self.starts_line(at));
        let inner = first_line.map_or(format!("{outer}  "), |at| self.indentation(self.bytes(at).start).to_owned());
        let (lines, close) = (indented(lines, &inner), self.bytes(shot.body.end).start);
        let (bytes, text) = match self.starts_line(shot.body.end) {
            true => (self.start_of_line(close)..self.start_of_line(close), lines),
            false => (self.text()[..close].trim_end().len()..close, format!("\n{lines}{outer}")),
        };
        Edit::replace(bytes, text.replace('\n', self.line_end()))
    }

    /// Puts lines, parted by `\n`, where all shots see them: before the first, or else at the end of the file.
    pub fn insert_before_shots(&self, lines: &str) -> Edit {
        match self.shots().first().filter(|shot| shot.is_top_level) {
            Some(shot) => Edit::insert(self.extent(shot).start, format!("{lines}\n\n").replace('\n', self.line_end())),
            None => self.append_lines(lines),
        }
    }

    /// Returns the bytes of a shot together with its remarks: the comment lines above it, and one after its `#end`.
    fn extent(&self, shot: &WrittenShot) -> Range<usize> {
        let (text, Range { mut start, mut end }) = (self.text(), shot.bytes.clone());
        // The comments that open a file are the film's.
        let floor = shot.start.checked_sub(1).map_or(start, |last| self.bytes(last).end);
        loop {
            let above = text[..start].trim_end();
            let line = above.len() - text[self.start_of_line(above.len())..above.len()].trim_start().len();
            let is_adjacent = text[above.len()..start].matches(self.line_end()).count() == 1;
            let is_setting = || self.header_comments.iter().any(|comment| comment.start == line + 2);
            if line < floor || !is_adjacent || !text[line..].starts_with("//") || is_setting() {
                break;
            }
            start = line;
        }
        if text[end..self.end_of_line(end)].trim_start().starts_with("//") {
            end = self.end_of_line(end);
        }
        start..end
    }

    /// Returns the blanks that part a shot from its neighbour.
    fn gap_beside(&self, shot: &WrittenShot) -> Range<usize> {
        let (text, Range { start, end }) = (self.text(), self.extent(shot));
        let is_followed = self.directive(shot.body.end + 1) == Some(Directive::Shot);
        match is_followed || shot.start == 0 {
            true => end..text.len() - text[end..].trim_start().len(),
            false => text[..start].trim_end().len()..start,
        }
    }

    /// Returns what is to part a shot from a new neighbour.
    fn shot_separator(&self, shot: &WrittenShot) -> String {
        let gap = &self.text()[self.gap_beside(shot)];
        if gap.contains(['\n', '\r']) { gap.into() } else { self.line_end().into() }
    }

    /// Puts the lines of another shot, parted by `\n`, after a shot.
    pub fn insert_shot(&self, after: &WrittenShot, lines: &str) -> Option<Edit> {
        self.place_shot(after, &lines.replace('\n', self.line_end()))
    }

    fn place_shot(&self, after: &WrittenShot, text: &str) -> Option<Edit> {
        after.is_top_level.then(|| Edit::insert(self.extent(after).end, self.shot_separator(after) + text))
    }

    /// Deletes a shot.
    pub fn remove_shot(&self, shot: &WrittenShot) -> Option<Edit> {
        let (bytes, gap) = (self.extent(shot), self.gap_beside(shot));
        shot.is_top_level.then(|| Edit::replace(bytes.start.min(gap.start)..bytes.end.max(gap.end), ""))
    }

    /// Moves a shot to the far side of another.
    pub fn move_shot(&self, shot: &WrittenShot, past: &WrittenShot) -> Option<Vec<Edit>> {
        let text = &self.text()[self.extent(shot)];
        let arrival = match past.start > shot.start {
            true => self.place_shot(past, text)?,
            false => Edit::insert(self.extent(past).start, format!("{text}{}", self.shot_separator(shot))),
        };
        past.is_top_level.then_some(vec![self.remove_shot(shot)?, arrival])
    }

    /// Writes a shot again after itself, under another name.
    pub fn duplicate_shot(&self, shot: &WrittenShot, name: &str) -> Option<Edit> {
        self.place_shot(shot, &self.edited_copy(shot.bytes.clone(), vec![shot.rename(name)?]))
    }

    /// Returns some of the text, with edits that lie within it.
    fn edited_copy(&self, bytes: Range<usize>, edits: Vec<Edit>) -> String {
        let within = |offset: usize| offset.clamp(bytes.start, bytes.end) - bytes.start;
        let edits = edits.into_iter().map(|it| Edit::replace(within(it.range.start)..within(it.range.end), it.text));
        apply(&self.text()[bytes.clone()], edits.collect())
    }

    /// Cuts a shot in two that show the same pictures. The second part is a copy with the given name.
    ///
    /// Its keys and its uses of `clock` are shifted. If other text may read the clock for it, such as a macro or an
    /// include, it gets a range of the clock instead. Each sound and marker stays in one part.
    pub fn split_shot(&self, shot: &WrittenShot, cut: Cut, name: &str) -> Option<Vec<Edit>> {
        let Cut { frames: [before, after], frame_rate } = cut;
        let seconds = |frames: u32| f64::from(frames) / frame_rate;
        let mut first = shot.set_seconds(seconds(before));
        let length = Edit::replace(shot.length.bytes.clone(), format_numbers(&[seconds(after)]));
        let mut second = vec![shot.rename(name)?, length];
        let (cues, range) = (self.cues_in(shot), |ends: [f64; 2]| ends.map(|end| format_numbers(&[end])));
        for &(block, is_direct) in &cues {
            match self.cue_time(block).filter(|&time| is_direct && time >= seconds(before)) {
                Some(time) => {
                    first.extend(self.remove_block(block));
                    second.extend(self.set_cue_time(block, time - seconds(before))?);
                }
                None => second.extend(self.remove_block(block)),
            }
        }
        second.push(shot.set_transition(None));
        if let Some(written) = &shot.clock {
            let [start, end] = shot.range()?;
            let clock_of = |frame: u32| start + (end - start) * f64::from(frame) / f64::from(before + after - 1);
            let [last, next] = range([clock_of(before - 1), clock_of(before)]);
            first.push(Edit::replace(written[1].bytes.clone(), last));
            second.push(Edit::replace(written[0].bytes.clone(), next));
        } else if shot.body.clone().any(|at| self.may_read_clock_elsewhere(at)) {
            let ends = range([seconds(before), seconds(before + after - 1)]).join(", ");
            second.push(Edit::insert(self.bytes(shot.body.start - 1).start, format!(", clock {ends}")));
        } else {
            let shift = Retiming { first: seconds(before), span: 1.0, seconds: 1.0 };
            second.extend(self.retime(shot.body.clone(), shift).edits);
        }
        let numbers = shot.body.clone().filter(|&at| self.word(at) == "frame_number");
        second.extend(numbers.map(|at| Edit::replace(self.bytes(at), format!("(frame_number + {before})"))));
        first.push(self.place_shot(shot, &self.edited_copy(shot.bytes.clone(), second))?);
        Some(first)
    }

    /// Whether a token includes a file, or calls what is neither part of a track nor a function of POV-Ray's.
    fn may_read_clock_elsewhere(&self, token: usize) -> bool {
        let word = self.word(token);
        let is_call = self.kind(token) == TokenKind::Name && self.is_call(token, word);
        let is_own = word.starts_with(char::is_uppercase) || (is_call && self.defines(word));
        self.directive(token) == Some(Directive::Include) || (is_call && is_own && !TRACK_WORDS.contains(&word))
    }

    /// Lists the sounds and markers in a shot, each with whether no loop or conditional is around it there.
    fn cues_in(&self, shot: &WrittenShot) -> Vec<(usize, bool)> {
        let blocks = self.blocks_before(shot.bytes.start)..self.blocks_before(shot.bytes.end);
        let cues = blocks.filter(|&block| self.is_cue(block));
        cues.map(|block| (block, self.construct_around(self.blocks()[block].keyword) == Some(shot.start))).collect()
    }

    /// Makes a film of one shot from one that has none. The camera goes into the shot, so that others can have their
    /// own, and all else stays common to all shots.
    pub fn make_first_shot(&self, name: &str, seconds: f64) -> Vec<Edit> {
        let cameras = Vec::from_iter(self.cameras());
        let is_free = |&block: &usize| cameras.len() == 1 && self.is_outermost(self.blocks()[block].keyword);
        let camera = cameras.first().copied().filter(is_free);
        let (mut edits, mut lines) = (Vec::new(), String::new());
        if let Some(tokens) = camera.and_then(|block| self.removable_tokens(block)) {
            lines = self.unindented(tokens.clone(), Vec::new());
            edits.push(self.cut(tokens));
        }
        for line in self.header_lines().filter(|line| line.setting == Setting::Length) {
            let (start, end) = (line.bytes.start - 2, self.end_of_line(line.bytes.end));
            let is_alone = start == self.start_of_line(start) && self.text()[end..].starts_with(self.line_end());
            edits.push(Edit::replace(start..end + if is_alone { self.line_end().len() } else { 0 }, ""));
        }
        edits.push(self.append_lines(&new_shot(name, seconds, &lines)));
        edits
    }

    /// Returns the lines of the last camera in a shot, with its tracks stopped at a clock.
    ///
    /// A name that the shot declares has no meaning in another, so an item that uses one gets the text that `value`
    /// has for its word.
    pub fn camera_at(&self, shot: &WrittenShot, clock: f64, value: impl Fn(&str) -> Option<String>) -> Option<String> {
        let camera = self.cameras().filter(|&block| shot.body.contains(&self.blocks()[block].keyword)).last()?;
        let mut edits = Vec::new();
        for item in self.items(camera) {
            if self.uses_names_from(item.tokens.clone(), shot.body.clone()) {
                let tokens = item.values.first()?.tokens.start..item.tokens.end;
                edits.push(Edit::replace(self.bytes_of(tokens), value(item.name())?));
                continue;
            }
            for track in item.tokens.filter_map(|at| self.track_at(at)) {
                let last = || Some(format!("({})", &self.text()[track.keyframes.last()?.value.bytes.clone()]));
                let stopped = track.value_at(clock).map(|numbers| format_numbers(&numbers)).or_else(last)?;
                edits.push(Edit::replace(track.bytes.clone(), stopped));
            }
        }
        Some(self.unindented(self.blocks()[camera].keyword..self.blocks()[camera].end, edits))
    }

    /// Whether some tokens use a name that is declared outside them, among the `other` tokens.
    fn uses_names_from(&self, tokens: Range<usize>, other: Range<usize>) -> bool {
        let mut definitions =
            tokens.clone().filter(|&at| self.kind(at) == TokenKind::Name).filter_map(|at| self.definition_of(at));
        definitions.any(|definition| other.contains(&definition.token) && !tokens.contains(&definition.token))
    }

    /// Takes an object out of a shot that starts at so many seconds, to where all shots see it. Its keys keep their
    /// times in the movie.
    pub fn move_out_of_shot(&self, block: usize, shot: &WrittenShot, start: f64) -> Option<Vec<Edit>> {
        let tokens = self.object_tokens(block)?;
        let is_direct =
            self.blocks()[block].parent.is_none() && self.construct_around(tokens.start) == Some(shot.start);
        let first_shot = self.shots().first()?.start;
        let is_free = is_direct && !self.uses_names_from(tokens.clone(), first_shot..self.token_count());
        is_free.then(|| vec![self.cut(tokens.clone()), self.insert_before_shots(&self.shifted(tokens, start))])
    }

    /// Puts an object that all shots see into one, which starts at so many seconds.
    pub fn move_into_shot(&self, block: usize, shot: &WrittenShot, start: f64) -> Option<Vec<Edit>> {
        let tokens = self.object_tokens(block)?;
        let is_needed = self.uses_names_from(tokens.end..self.token_count(), tokens.clone());
        let is_free = !is_needed && !self.uses_names_from(tokens.clone(), shot.body.end..self.token_count());
        (is_free && self.is_outermost(tokens.start))
            .then(|| vec![self.cut(tokens.clone()), self.append_to_shot(shot, &self.shifted(tokens, -start))])
    }

    /// Returns the lines of some tokens, for a clock that is so many seconds ahead of theirs.
    fn shifted(&self, tokens: Range<usize>, seconds: f64) -> String {
        let retimed = self.retime(tokens.clone(), Retiming { first: -seconds, span: 1.0, seconds: 1.0 });
        self.unindented(tokens, retimed.edits)
    }

    /// Returns the lines of some tokens after edits to them, parted by `\n`, and as if they stood at the left margin.
    pub(super) fn unindented(&self, tokens: Range<usize>, edits: Vec<Edit>) -> String {
        let bytes = self.bytes_of(tokens);
        let margin = format!("\n{}", self.indentation(bytes.start));
        self.edited_copy(bytes, edits).replace("\r\n", "\n").replace('\r', "\n").replace(&margin, "\n")
    }
}
