//! Bones over the picture, and handles for a pose's targets.

use super::{Canvas, Tool, handle, theme};
use crate::Session;
use eframe::egui::{Id, Ui};
use kinora_base::DVec3;
use kinora_lang::Posed;
use kinora_lang::edit::{Edit, Key, Script, spell};

const LABEL: &str = "Move target";

pub struct Bones;

impl Tool for Bones {
    fn keywords(&self) -> &'static [&'static str] {
        &["rig"]
    }

    fn overlay(&mut self, ui: &mut Ui, canvas: &Canvas, session: &mut Session) -> bool {
        let (Some(snapshot), Some(place)) = (session.news.snapshot.clone(), session.place()) else { return false };
        let poses: Vec<_> = snapshot.poses.iter().filter(|(id, _)| Some(*id) == session.selection).collect();
        for (_, Posed { pose, .. }) in &poses {
            for (number, joint) in pose.rig().joints().iter().enumerate() {
                let position = pose.position(number);
                joint
                    .parent
                    .into_iter()
                    .for_each(|parent| canvas.line(pose.position(parent), position, (2.0, theme::TEXT)));
                canvas
                    .project(position)
                    .into_iter()
                    .for_each(|at| _ = ui.painter().circle_filled(at, 2.5, theme::TEXT));
            }
        }
        // One text stands for all the poses that a loop or macro makes of it, so only the first has handles.
        let Some((_, Posed { pose, goals, .. })) = poses.first() else { return false };
        for (number, joint) in pose.rig().joints().iter().enumerate() {
            let goal = goals.iter().find(|goal| goal.joint == number && goal.carried.is_none());
            let is_written = target_token(session.document.script(place.file), place.block, &joint.name).is_some();
            let (point, colour) = match goal {
                Some(goal) if is_written => (goal.target, theme::READY),
                None if joint.parent.is_some() && pose.rig().children(number).next().is_none() => {
                    (pose.position(number), theme::WEAK)
                }
                _ => continue,
            };
            canvas.line(pose.position(number), point, (1.0, theme::ERROR));
            let Some(at) = canvas.project(point) else { continue };
            let response = handle(ui, Id::unique((LABEL, number)), &format!("Target of {}", joint.name), at, colour);
            if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
                let is_keyed = session.auto_key;
                if is_keyed {
                    session.make_film(LABEL);
                }
                let half_frame = session.film().step() / 2.0;
                let (from, to, clock) = (point, canvas.unproject(pointer, point), session.clock());
                // A new target starts from where the joint was when the drag began.
                let from = ui.data_mut(|data| {
                    if response.drag_started() {
                        data.insert_temp(response.id, from);
                    }
                    data.get_temp(response.id).unwrap_or(from)
                });
                let change = Change { joint: &joint.name, from, to, clock, half_frame, is_keyed };
                session.drag(LABEL, place.file, |script| change.edits(script, place.block));
            }
        }
        true
    }
}

/// Where the point of `reach "joint", point` starts.
fn target_token(script: &Script, block: usize, joint: &str) -> Option<usize> {
    let reach = script.items(block).find(|&at| script.word(at) == "reach" && script.string(at + 1) == Some(joint))?;
    Some(reach + 2 + usize::from(script.word(reach + 2) == ","))
}

struct Change<'a> {
    joint: &'a str,
    from: DVec3,
    to: DVec3,
    clock: f64,
    half_frame: f64,
    is_keyed: bool,
}

impl Change<'_> {
    /// A target that has keys gets one at the playhead, with or without auto-key.
    fn edits(&self, script: &Script, block: usize) -> Option<Vec<Edit>> {
        let to = self.to.to_array();
        let text = match self.is_keyed && self.clock > 0.0 {
            true => Key { times: [0.0, self.clock], values: [self.from.to_array().into(), to.into()] }.to_string(),
            false => spell(&to),
        };
        let Some(at) = target_token(script, block, self.joint) else {
            let name = self.joint.replace('\\', "\\\\").replace('"', "\\\"");
            return Some(vec![script.append(block, &[format!("reach \"{name}\", {text}")])?]);
        };
        match script.tracks().iter().find(|track| track.tokens.start == at) {
            Some(track) => script.set_stop(track, self.clock, self.half_frame, &to),
            None => script
                .field_at(at)
                .filter(|field| field.numbers.is_some())
                .map(|field| vec![Edit::replace(field.range, text)]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dragged(text: &str, clock: f64, is_keyed: bool) -> Option<String> {
        let change = Change { joint: "foot", from: DVec3::X, to: DVec3::Y, clock, half_frame: 0.01, is_keyed };
        change.edits(&Script::new(text.into()), 0).map(|edits| kinora_lang::edit::apply(text, edits))
    }

    #[test]
    fn a_drag_adds_moves_or_keys_a_target() {
        let (moved, track) = (format!("reach \"foot\", {}", spell(&[0.0, 1.0, 0.0])), "From (0, <1, 0, 0>)");
        assert!(dragged("rig { Leg }", 0.5, false).unwrap().contains(&moved));
        assert_eq!(
            dragged("rig { Leg reach \"foot\", <2, 2, 2> }", 0.5, false),
            Some(format!("rig {{ Leg {moved} }}"))
        );
        let keyed = dragged("rig { Leg reach \"foot\", <1, 0, 0> }", 0.5, true).unwrap();
        assert!(keyed.contains(track) && keyed.contains("To (0.5, <0, 1, 0>)"), "{keyed}");
        assert!(dragged(&keyed, 0.75, false).unwrap().contains("To (0.75, <0, 1, 0>)"));
        assert_eq!(dragged("rig { Leg reach \"foot\", Ball + y }", 0.5, false), None);
    }
}
