//! Moving, turning and scaling the selected objects together, and placing the camera.

use super::Session;
use crate::document::BlockRef;
use crate::preview::{Node, Role};
use crate::rounding::rounded;
use kinora_base::{DAffine3, DMat3, DVec3, math, rotation};
use kinora_syntax::{Edit, Pivot, Playhead, SyntaxTree, TransformDelta, TransformKind, format_numbers};

/// One of the blocks that a drag transforms, as it was when the drag began.
#[derive(Clone, Copy)]
struct Member {
    /// The block.
    place: BlockRef,
    /// The point that it rotates and scales about.
    pivot: Pivot,
    /// The transform from the space that it is written in to the world.
    to_world: DAffine3,
}

/// The blocks that a drag transforms together.
pub struct Grip {
    members: Vec<Member>,
    /// The mean of the members' pivots in the world, which the whole turns and grows about.
    pub centre: DVec3,
    /// The axes that amounts are given along.
    pub axes: DMat3,
}

impl Member {
    fn centre(&self) -> DVec3 {
        self.to_world.transform_point3(self.pivot.position)
    }
}

impl Grip {
    /// Takes blocks in the order of their files, if there are any. Amounts are in the space of the last.
    fn new(members: Vec<Member>) -> Option<Self> {
        let axes = members.last()?.to_world.matrix3;
        Some(Self { centre: members.iter().map(Member::centre).sum::<DVec3>() / members.len() as f64, axes, members })
    }

    /// Lists what one member has to do for the whole to be transformed: its own part, and then a move round the centre.
    fn deltas(&self, member: &Member, kind: TransformKind, by: DVec3) -> [TransformDelta; 2] {
        let to_member = member.to_world.matrix3.inverse();
        let in_space = |linear: DMat3| to_member * self.axes * linear * (to_member * self.axes).inverse();
        let (own, linear) = match kind {
            TransformKind::Translate if member.to_world.matrix3 == self.axes => (by, DMat3::IDENTITY),
            TransformKind::Translate => (rounded(to_member * self.axes * by, by.length()), DMat3::IDENTITY),
            TransformKind::Rotate if member.to_world.matrix3 == self.axes => (by, rotation(by)),
            TransformKind::Rotate => (rounded(angles_of(in_space(rotation(by))), 10.0), rotation(by)),
            TransformKind::Scale => (by, DMat3::from_diagonal(by)),
        };
        let arm = to_member * (member.centre() - self.centre);
        let shift = rounded(in_space(linear) * arm - arm, arm.length());
        [(kind, own), (TransformKind::Translate, shift)].map(|(kind, by)| TransformDelta {
            kind,
            by,
            pivot: member.pivot,
        })
    }

    fn edits(
        &self,
        tree: &SyntaxTree,
        members: &[Member],
        change: (TransformKind, DVec3),
        playheads: &[Playhead],
    ) -> Option<Vec<Edit>> {
        let mut edits = Vec::new();
        for (member, &playhead) in members.iter().zip(playheads) {
            for delta in self.deltas(member, change.0, change.1) {
                if delta.by != delta.kind.identity() && delta.by.is_finite() {
                    edits.extend(tree.transform_by(member.place.block, &delta, playhead)?);
                }
            }
        }
        Some(edits)
    }
}

/// Returns the angles that `rotate` takes to make a rotation.
fn angles_of(turn: DMat3) -> DVec3 {
    let DMat3 { x_axis, y_axis, z_axis } = turn;
    let level = x_axis.truncate().length();
    let [x, z] = match level > 1e-9 {
        true => [math::atan2(y_axis.z, z_axis.z), math::atan2(x_axis.y, x_axis.x)],
        false => [math::atan2(-z_axis.y, y_axis.y), 0.0],
    };
    DVec3::new(x, math::atan2(-x_axis.z, level), z).map(f64::to_degrees)
}

impl Session {
    fn pivot_of(&self, node: &Node, BlockRef { file, block }: BlockRef, kind: TransformKind) -> Pivot {
        let (tree, clock) = (self.document.tree(file), self.playhead_in(BlockRef { file, block }).clock);
        let keyed = || tree.keyed_pivot(block, clock).filter(|_| kind == TransformKind::Rotate);
        match tree.declared_pivot(block, clock).or_else(keyed) {
            Some(pivot) => pivot,
            None if tree.has_computed_origin(block, clock) => Pivot { position: node.position, offset: DVec3::ZERO },
            None => tree.pivot(block, node.bounds, clock),
        }
    }

    /// Takes hold of the selected objects. The camera is left out while the view looks through it.
    pub fn grip(&self, kind: TransformKind) -> Option<Grip> {
        let snapshot = self.snapshot()?;
        let members = self.selected_blocks().into_iter().filter_map(|(id, place)| {
            let node = snapshot.node(id).filter(|node| node.role != Role::Camera || self.orbit.is_some())?;
            Some(Member { place, pivot: self.pivot_of(node, place, kind), to_world: node.to_world })
        });
        Grip::new(members.collect())
    }

    /// Takes hold of the selected cels, on their plane.
    pub fn cel_grip(&self) -> Option<Grip> {
        let snapshot = self.snapshot()?;
        let members = self.selected_blocks().into_iter().filter_map(|(id, place)| {
            let middle = snapshot.middle_of_cels(id)?;
            let pivot = self.document.tree(place.file).pivot(place.block, middle, self.playhead_in(place).clock);
            Some(Member { place, pivot, to_world: DAffine3::IDENTITY })
        });
        Grip::new(members.collect())
    }

    /// Transforms blocks by the whole of a drag so far. With auto-key, that is keyed at the playhead.
    pub fn transform(&mut self, kind: TransformKind, by: DVec3, grip: &Grip) {
        // A drag starts again from the text before its step, so this needs a step of its own.
        if self.auto_key && !self.can_take_keys("Rename") {
            return;
        }
        let (label, mut is_changed) = (["Move", "Rotate", "Scale"][kind as usize], false);
        for members in grip.members.chunk_by(|a, b| a.place.file == b.place.file) {
            let playheads = Vec::from_iter(members.iter().map(|member| self.playhead_in(member.place)));
            is_changed |=
                self.drag(label, members[0].place.file, |tree| grip.edits(tree, members, (kind, by), &playheads));
        }
        if is_changed && self.auto_key && self.frame > 1 && by != kind.identity() {
            self.make_film(label);
        }
    }

    /// Puts the camera where the view is, and looks through it. With auto-key, that is keyed at the playhead.
    pub fn set_camera_from_view(&mut self) {
        const LABEL: &str = "Set camera";
        if self.auto_key && !self.can_take_keys(LABEL) {
            return;
        }
        let Some((orbit, snapshot)) = self.orbit.zip(self.status.snapshot.clone()) else { return };
        let ends = [orbit.location(), orbit.target];
        let camera = snapshot.camera().and_then(|node| self.document.find(node.id));
        let Some(place) = camera else {
            let [from, to] = ends.map(|end| format_numbers(&rounded(end, orbit.distance).to_array()));
            self.orbit = None;
            return self.add_block(LABEL, &format!("camera {{\n  location {from}\n  look_at {to}\n}}"));
        };
        let (old, playhead) = (&snapshot.scene.camera, self.playhead_in(place));
        let Some(placement) = self.document.tree(place.file).block_to_parent(place.block, playhead.clock) else {
            return self
                .notify("The camera's transforms are worked out by the scene, so set its location in the source.");
        };
        let local = |point| rounded(placement.inverse().transform_point3(point), orbit.distance);
        let ahead = || local(old.location + old.direction.normalize_or_zero() * orbit.distance);
        let old_ends = [local(old.location), old.look_at.map_or_else(ahead, |point| rounded(point, orbit.distance))];
        let is_set = self.edit(LABEL, place.file, |tree| {
            let set =
                |word, end: usize| tree.place_item(place.block, word, [old_ends[end], local(ends[end])], playhead);
            Some([set("location", 0)?, set("look_at", 1)?].concat())
        });
        if is_set {
            self.orbit = None;
            if self.auto_key && self.frame > 1 {
                self.make_film(LABEL);
            }
        }
    }
}
