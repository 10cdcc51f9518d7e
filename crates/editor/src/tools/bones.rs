//! Bones over the picture, and handles for a pose's targets.

use crate::session::Session;
use crate::tools::tool::Tool;
use crate::widgets::canvas::{Canvas, handle};
use crate::widgets::theme;
use eframe::egui::{Id, Ui};
use kinora_lang::Posed;

const LABEL: &str = "Move target";

/// The tool for `rig` blocks.
pub struct RigTool;

impl Tool for RigTool {
    fn keywords(&self) -> &'static [&'static str] {
        &["rig"]
    }

    fn overlay(&mut self, ui: &mut Ui, canvas: &Canvas, session: &mut Session) -> bool {
        let (Some(snapshot), Some(place)) = (session.status.snapshot.clone(), session.selected_block()) else {
            return false;
        };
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
        let source = session.document.source(place.file).clone();
        let written = source.tree.reach_targets(place.block);
        for (number, joint) in pose.rig().joints().iter().enumerate() {
            let goal = goals.iter().find(|goal| goal.joint == number && goal.carried.is_none());
            let is_written = written.iter().any(|(name, _)| *name == joint.name);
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
                if session.auto_key {
                    session.make_film(LABEL);
                }
                let (from, to, playhead) = (point, canvas.unproject(pointer, point), session.playhead());
                // A new target starts from where the joint was when the drag began.
                let from = ui.data_mut(|data| {
                    if response.drag_started() {
                        data.insert_temp(response.id, from);
                    }
                    data.get_temp(response.id).unwrap_or(from)
                });
                session.drag(LABEL, place.file, |tree| {
                    tree.set_reach_target(place.block, &joint.name, [from, to], playhead)
                });
            }
        }
        true
    }
}
