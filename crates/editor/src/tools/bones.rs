//! Bones over the picture, and handles that pose a rig's limbs.

use crate::document::BlockRef;
use crate::rounding::rounded;
use crate::session::Session;
use crate::tools::tool::Tool;
use crate::widgets::canvas::{Canvas, handle};
use crate::widgets::theme;
use eframe::egui::{Color32, Id, PointerButton, Ui};
use kinora_base::{DAffine3, DVec3};
use kinora_lang::Posed;
use kinora_motion::rig::{Pose, Rig};
use kinora_syntax::{Limb, Reach};

const LABEL: &str = "Move target";
/// A goal takes hold, and lets go, over so many seconds.
const BLEND_SECONDS: f64 = 0.4;
/// A wave swings so many times, each in so many seconds, and by this share of the limb's length.
const WAVE: (usize, f64, f64) = (6, 0.24, 0.25);

/// The tool for `rig` blocks, and for the objects that use their poses.
pub struct RigTool;

/// The rig block that the active block is or uses.
pub(super) struct Posing {
    pub place: BlockRef,
    /// The transform that the object which uses the pose gives it.
    pub to_world: DAffine3,
    /// One text stands for all the poses that a loop or macro makes of it, so only the first has handles.
    poses: Vec<Posed>,
}

impl Posing {
    pub fn of(session: &Session) -> Option<Self> {
        let snapshot =
            session.snapshot().filter(|snapshot| !snapshot.poses.is_empty() && session.selected().len() == 1)?;
        let BlockRef { file, block } = session.selected_block()?;
        let source = session.document.source(file);
        let (block, to_world) = match session.node() {
            Some(node) => {
                let own = source.tree.block_to_parent(block, session.playhead().clock)?;
                (source.tree.pose_used_by(block)?, node.to_world * own)
            }
            None => (block, DAffine3::IDENTITY),
        };
        let poses = snapshot.poses.iter().filter(|(id, _)| *id == source.ids[block]).map(|(_, posed)| posed.clone());
        Some(Self { place: BlockRef { file, block }, to_world, poses: poses.collect() })
            .filter(|it| !it.poses.is_empty())
    }
}

impl Tool for RigTool {
    fn keywords(&self) -> &'static [&'static str] {
        &["rig"]
    }

    fn overlay(&mut self, ui: &mut Ui, canvas: &Canvas, session: &mut Session) -> bool {
        let Some(posing) = Posing::of(session) else { return false };
        // Over a body, bones would hide what is being posed.
        for Posed { pose, .. } in posing.poses.iter().filter(|_| session.node().is_none()) {
            paint_bones(canvas, pose);
        }
        let source = session.document.source(posing.place.file).clone();
        let (reaches, Posed { pose, goals, .. }) = (source.tree.reaches(posing.place.block), &posing.poses[0]);
        let rig = pose.rig();
        for (joint, described) in rig.joints().iter().enumerate() {
            let reach = reaches.iter().rfind(|reach| reach.joint == described.name);
            let is_tip = described.parent.is_some() && rig.children(joint).next().is_none();
            let is_placed = || rig.limb(joint).any(|part| goals.iter().any(|goal| goal.joint == part));
            if reach.is_some() || (is_tip && !is_placed()) {
                Target { posing: &posing, joint, reach }.show(ui, canvas, session);
            }
        }
        false
    }
}

fn paint_bones(canvas: &Canvas, pose: &Pose) {
    for (number, joint) in pose.rig().joints().iter().enumerate() {
        if let Some(parent) = joint.parent {
            canvas.line(pose.position(parent), pose.position(number), (2.0, theme::TEXT));
        }
        if let Some(at) = canvas.project(pose.position(number)) {
            canvas.painter.circle_filled(at, 2.5, theme::TEXT);
        }
    }
}

/// Returns the highest joint that moves with a tip, unless that would be the tip itself or the root.
fn top_of(rig: &Rig, tip: usize) -> Option<usize> {
    rig.limb(tip).last().filter(|&top| top != tip && rig.joints()[top].parent.is_some())
}

/// Describes a tip's limb. An elbow that is bent at rest keeps pointing that way, and away from the shoulder.
fn limb_of(rig: &Rig, tip: usize) -> Limb<'_> {
    let (joints, limb) = (rig.joints(), Vec::from_iter(rig.limb(tip)));
    let pole = || {
        let &[_, .., knee, top] = &limb[..] else { return None };
        let [end, middle, base] = [tip, knee, top].map(|joint| joints[joint].rest);
        let (bone, bend) = (middle - base, (middle - base).reject_from(end - base));
        let point = middle + 2.0 * bone + bend.try_normalize()? * bone.length();
        (bend.length() > 0.05 * bone.length()).then(|| (&*joints[knee].name, rounded(point, 400.0 * bone.length())))
    };
    Limb { tip: &joints[tip].name, top: top_of(rig, tip).map(|top| &*joints[top].name), pole: pole() }
}

/// A joint that can be dragged, and its goal if it has one.
struct Target<'a> {
    posing: &'a Posing,
    joint: usize,
    reach: Option<&'a Reach>,
}

impl Target<'_> {
    fn pose(&self) -> &Pose {
        &self.posing.poses[0].pose
    }

    fn name(&self) -> &str {
        &self.pose().rig().joints()[self.joint].name
    }

    fn goal(&self) -> Option<&kinora_motion::rig::Goal> {
        let goals = self.posing.poses[0].goals.iter().filter(|_| self.reach.is_some());
        goals.into_iter().rfind(|goal| goal.joint == self.joint && goal.carried.is_none())
    }

    /// Returns the transform from the space that the goal's point is written in to the world.
    fn space(&self) -> DAffine3 {
        let top = self.goal().map_or(top_of(self.pose().rig(), self.joint), |goal| goal.from);
        let is_relative = self.reach.is_none_or(|reach| reach.is_relative);
        self.posing.to_world * if is_relative { self.pose().carrier(top) } else { DAffine3::IDENTITY }
    }

    /// Returns the sum of the limb's bones.
    fn length(&self) -> f64 {
        let rig = self.pose().rig();
        let places = Vec::from_iter(rig.limb(self.joint).map(|joint| rig.joints()[joint].rest));
        places.array_windows().map(|[a, b]| a.distance(*b)).sum::<f64>().max(1e-3)
    }

    /// Brings a point around the rig at rest back to where the limb can get, so that its handle stays on the hand.
    fn within_reach(&self, point: DVec3) -> DVec3 {
        let rig = self.pose().rig();
        let is_own = |top: &usize| {
            self.reach.is_none_or(|reach| reach.is_relative && self.goal().is_some_and(|goal| goal.from == Some(*top)))
        };
        let base = top_of(rig, self.joint).filter(is_own).map(|top| rig.joints()[top].rest);
        base.map_or(point, |base| base + (point - base).clamp_length_max(self.length()))
    }

    fn show(&self, ui: &Ui, canvas: &Canvas, session: &mut Session) -> Option<()> {
        let BlockRef { file, block } = self.posing.place;
        let playhead = session.playhead();
        let weight = self.reach.and_then(|reach| session.document.tree(file).weight_at(reach, playhead.clock));
        let held = self.goal().filter(|_| weight != Some(0.0)).map(|goal| goal.target);
        let [tip, point] = [None, held].map(|at| at.unwrap_or(self.pose().position(self.joint)));
        let [tip, point] = [tip, point].map(|at| self.posing.to_world.transform_point3(at));
        canvas.line(tip, point, (1.0, theme::ERROR));
        let colour = if held.is_some() { theme::READY } else { Color32::WHITE };
        let name = format!("Target of {}", self.name());
        let response = handle(ui, Id::unique((LABEL, self.joint)), &name, canvas.project(point)?, colour);
        let response = response.on_hover_text(format!("{}\nDrag to pose, and then right-click for more", self.name()));
        if self.reach.is_some() {
            response.context_menu(|ui| self.menu(ui, session));
        }
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged_by(PointerButton::Primary))?;
        if session.auto_key && !session.can_take_keys("Rename") {
            return None;
        }
        // The drag stays in the plane and the space that it began in, though the pose follows it.
        let (from, space) = ui.data_mut(|data| {
            if response.drag_started() {
                data.insert_temp(response.id, (point, self.space()));
            }
            data.get_temp::<(DVec3, DAffine3)>(response.id)
        })?;
        let to = self.within_reach(space.inverse().transform_point3(canvas.unproject(pointer, from)));
        let to = rounded(to, 20.0 * self.length());
        let (start, limb) = (session.clock_after(-BLEND_SECONDS), limb_of(self.pose().rig(), self.joint));
        let is_moved = session.drag(LABEL, file, |tree| {
            match tree.reaches(block).iter().rfind(|reach| reach.joint == self.name()) {
                Some(reach) => tree.move_reach(reach, to, start, playhead),
                None => Some(vec![tree.add_reach(block, limb, to, start, playhead)?]),
            }
        });
        if is_moved && session.auto_key {
            session.make_film(LABEL);
        }
        Some(())
    }

    fn menu(&self, ui: &mut Ui, session: &mut Session) {
        let (Some(reach), file) = (self.reach, self.posing.place.file) else { return };
        if ui.button("Wave from here").clicked() && session.can_take_keys("Wave") {
            self.wave(reach, session);
        }
        if ui.button("Let go from here").clicked() && session.can_take_keys("Let go") {
            let [start, clock] = session.span_from_playhead(BLEND_SECONDS);
            let end = kinora_syntax::Playhead { clock, ..session.playhead() };
            if session.edit("Let go", file, |tree| tree.key_weight(reach, 0.0, start, end)) {
                session.make_film("Let go");
            }
        }
        if ui.button("Remove the goal").clicked() {
            session.edit("Remove goal", file, |tree| Some(vec![tree.remove(reach.tokens.clone())]));
        }
    }

    /// Keys the point from side to side.
    fn wave(&self, reach: &Reach, session: &mut Session) {
        let ((swings, seconds, share), file) = (WAVE, self.posing.place.file);
        let times = Vec::from_iter((0..=swings).map(|swing| session.clock_after(swing as f64 * seconds)));
        let times = Vec::from_iter(times.chunk_by(|a, b| a == b).map(|same| same[0]));
        let (side, playhead) = (rounded(DVec3::X * share * self.length(), 20.0 * self.length()), session.playhead());
        if times.len() < 3 {
            session.notify("There is no time left for a wave. Move the playhead back, or lengthen the film.");
        } else if session.edit("Wave", file, |tree| tree.swing_reach(reach, side, &times, playhead)) {
            session.make_film("Wave");
        }
    }
}
