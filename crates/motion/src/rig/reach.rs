//! Inverse kinematics: where a descent starts, and what is done when it stalls.
//!
//! Nothing is remembered from one call to the next. Smoothness comes from always starting the same way: from the given
//! pose, with knees kept to the side that they bend to, and each limb first pointed at its target.

use super::chain::{Chain, SolverOptions, Task};
use super::joint::{Setting, is_usable};
use super::{Pose, turn};
use glam::DQuat;
use kinora_base::{Content, DVec3, random};
use std::f64::consts::PI;

/// Something asked of a pose, in the world's space.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Goal {
    /// The index of the joint that has the goal.
    pub joint: usize,
    /// If given, this direction of the rig at rest, as the joint carries it, has to lie along the target.
    pub carried: Option<DVec3>,
    /// The goal's point or direction, in the world.
    pub target: DVec3,
    /// The highest joint that may move for it. By default, all may.
    pub from: Option<usize>,
    /// Where the limb's knee bends towards.
    pub pole: Option<Pole>,
}

/// A joint above the goal's, such as a knee, and a point that it should bend towards.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Pole {
    /// The index of the knee.
    pub joint: usize,
    /// The point that the knee bends towards.
    pub point: DVec3,
}

impl Goal {
    /// The most goals in one call to [`Pose::reach`], which ignores any more.
    pub const MAX_COUNT: usize = 63;

    /// A goal that puts a joint at a point.
    pub fn at(joint: usize, target: DVec3) -> Self {
        Self { joint, carried: None, target, from: None, pole: None }
    }

    /// A goal that lays a vector which the joint carries along a direction.
    pub fn along(joint: usize, carried: DVec3, direction: DVec3) -> Self {
        Self { carried: Some(carried), ..Self::at(joint, direction) }
    }
}

const CAREFUL: SolverOptions = SolverOptions { steps: 200, stall: 1e-15, least_damping: 0.1 };
const HASTY: SolverOptions = SolverOptions { steps: 60, stall: 1e-4, least_damping: 0.01 };
/// An error below this needs no second try.
const NEAR: f64 = 1e-7;
/// A restart that misses too has to come this much nearer, or equally good poses would take turns.
const WORTH_A_JUMP: f64 = 1e-3;
const RESTARTS: usize = 100;
/// The most that a straight limb is bent before it is solved, in radians.
const NUDGE: f64 = 0.2;
/// A radian of direction counts as this share of the chain's length.
const DIRECTION_WEIGHT: f64 = 0.3;

impl Pose {
    /// Moves the joints to meet all the goals, or to come as near as the limits allow. Goals that are not finite are
    /// ignored.
    pub fn reach(&mut self, goals: &[Goal]) {
        let goals = goals.iter().take(Goal::MAX_COUNT).filter(|goal| is_usable(goal.target));
        let mut groups: Vec<Vec<Limb>> = Vec::new();
        for limb in goals.map(|goal| Limb::new(self, goal)) {
            let shares_joints = |other: &Limb| other.task.movers.iter().any(|joint| limb.task.movers.contains(joint));
            let mut group: Vec<_> = groups.extract_if(.., |group| group.iter().any(shares_joints)).flatten().collect();
            group.push(limb);
            groups.push(group);
        }
        // A group that carries another goes first.
        groups.sort_by_key(|group| group.iter().map(|limb| self.rig.lineage(limb.top()).count()).min());
        for group in groups {
            solve(self, &group);
            self.update();
        }
    }

    /// Turns a joint further, about an axis of the rig's space, as far as its limits allow.
    pub(super) fn turn_by(&mut self, joint: usize, by: DQuat) {
        let turn = self.frame_above(joint).turn.conjugate() * by * self.frames[joint].turn;
        self.settings[joint] = self.rig.joint_limits[joint].setting(turn, self.settings[joint].shift);
    }
}

/// A goal in the rig's own space.
struct Limb {
    task: Task,
    pole: Option<Pole>,
}

impl Limb {
    fn new(pose: &Pose, goal: &Goal) -> Self {
        let (placement, mut movers) = (pose.placement, pose.rig.lineage(goal.joint).collect::<Vec<_>>());
        if let Some(top) = movers.iter().position(|&joint| Some(joint) == goal.from) {
            movers.truncate(top + 1);
        }
        // Joints that cannot move would tie together limbs that have nothing to do with each other.
        let is_stiff = |joint: &mut usize| pose.rig.joints[*joint].freedom == super::Freedom::Fixed;
        while movers.len() > 1 && movers.pop_if(is_stiff).is_some() {}
        let (target, weight) = match goal.carried {
            Some(_) => (placement.turn.conjugate() * goal.target.normalize_or_zero(), DIRECTION_WEIGHT),
            None => (placement.to_rig(goal.target), 1.0),
        };
        let is_knee = |joint| movers[1..].split_last().is_some_and(|(_, between)| between.contains(&joint));
        let pole = goal.pole.filter(|pole| is_knee(pole.joint) && is_usable(pole.point));
        Self {
            pole: pole.map(|pole| Pole { point: placement.to_rig(pole.point), ..pole }),
            task: Task {
                joint: goal.joint,
                carried: goal.carried.map(DVec3::normalize_or_zero),
                target,
                weight,
                movers,
            },
        }
    }

    fn top(&self) -> usize {
        self.task.movers[self.task.movers.len() - 1]
    }

    /// The highest ball that moves this limb and no other, unless something above it moves too.
    fn own_ball(&self, pose: &Pose, group: &[Self]) -> Option<usize> {
        let top = self.top();
        let users = group.iter().filter(|limb| limb.task.carried.is_none() && limb.task.movers.contains(&top));
        let range = &pose.rig.joint_limits[top];
        (self.task.carried.is_none() && range.swings() && !range.is_free && users.count() == 1).then_some(top)
    }
}

fn solve(pose: &mut Pose, group: &[Limb]) {
    let mut chain = Chain::new(pose, group.iter().map(|limb| limb.task.clone()).collect());
    bend_knees(pose, &mut chain, group);
    for limb in group {
        if let Some(ball) = limb.own_ball(pose, group) {
            let base = pose.frames[ball].position;
            let ends = [pose.frames[limb.task.joint].position, limb.task.target];
            if let [Some(from), Some(to)] = ends.map(|end| (end - base).try_normalize()) {
                pose.turn_by(ball, DQuat::from_rotation_arc(from, to));
                chain.update(pose);
            }
        }
    }
    let start = chain.settings(pose);
    let mut error = descend_by_poles(pose, &mut chain, group);
    chain.links.iter_mut().for_each(|link| link.range = pose.rig.joint_limits[link.joint]);
    if error > NEAR {
        error = chain.descend(pose, CAREFUL);
    }
    if error > NEAR {
        restart(pose, &mut chain, &start, error);
    }
}

/// Keeps each hinge from passing through straight, and gives straight joints a start, since no slope leads off them.
fn bend_knees(pose: &mut Pose, chain: &mut Chain, group: &[Limb]) {
    let has_pole = group.iter().any(|limb| limb.pole.is_some());
    let nudge = chain.error(pose).clamp(if has_pole { 1e-3 } else { 0.0 }, NUDGE);
    let triples = group.iter().filter(|limb| limb.task.carried.is_none()).flat_map(|limb| limb.task.movers.windows(3));
    for triple in triples {
        let (joint, inward, outward) = (triple[1], pose.rig.offset(triple[1]), pose.rig.offset(triple[0]));
        let Some(link) = chain.links.iter_mut().find(|link| link.joint == joint) else { continue };
        let (range, setting) = (&mut link.range, &mut pose.settings[joint]);
        if range.swings() {
            let [inward, outward] = [inward, range.turn(setting) * outward].map(DVec3::normalize_or_zero);
            let lack = nudge - inward.cross(outward).length();
            if lack > 0.0 && inward.dot(outward) > 0.0 {
                let axis = inward.cross(outward).reject_from_normalized(range.axis);
                let axis = if axis.length() > 1e-9 { axis.normalize() } else { range.axis.any_orthonormal_vector() };
                setting.swing += axis * lack;
            }
        } else if range.twists()
            && [inward, outward].iter().all(|bone| bone.cross(range.axis).length() > 0.5 * bone.length())
        {
            let ([low, high], straight) = (range.twist, -turn::angle_about(range.axis, inward, outward));
            let bend = setting.twist - straight;
            let bends_up = if bend.abs() > 1e-9 { bend > 0.0 } else { high - straight >= straight - low };
            if bend.abs() < PI {
                let side = if bends_up { [straight, straight + PI] } else { [straight - PI, straight] };
                range.twist = side.map(|end| end.clamp(low, high));
                setting.twist = straight + bend.abs().max(nudge) * if bends_up { 1.0 } else { -1.0 };
            }
        }
        *setting = range.limited(*setting);
    }
    chain.update(pose);
}

/// A ball above a knee can swivel it about the line to the target exactly. Any other knee is drawn towards its pole, and
/// then let go.
fn descend_by_poles(pose: &mut Pose, chain: &mut Chain, group: &[Limb]) -> f64 {
    let mut swivels = Vec::new();
    for (limb, pole) in group.iter().filter_map(|limb| Some((limb, limb.pole?))) {
        let mut above = limb.task.movers.iter().copied().skip_while(|&joint| joint != pole.joint).skip(1);
        if let Some(ball) = above.find(|&joint| pose.rig.joint_limits[joint].swings()) {
            let plane = bend_plane(pose, ball, pole.joint, limb.task.joint).normalize_or_zero();
            swivels.push((limb.task.joint, pole, ball, pose.frames[ball].turn.conjugate() * plane));
        } else {
            let movers = limb.task.movers.iter().copied().skip_while(|&joint| joint != pole.joint).collect();
            let pull = Task { joint: pole.joint, carried: None, target: pole.point, weight: 0.3, movers };
            let mut pulled = Chain::new(pose, chain.tasks.iter().cloned().chain([pull]).collect());
            pulled.descend(pose, CAREFUL);
            // The pull may have taken a hinge to its other side, which is then the one wanted.
            chain.links.iter_mut().for_each(|link| link.range = pose.rig.joint_limits[link.joint]);
        }
    }
    let mut error = 0.0;
    for _ in 0..if swivels.is_empty() { 1 } else { 3 } {
        for &(end, pole, ball, first_plane) in &swivels {
            let base = pose.frames[ball].position;
            let Some(axis) = (pose.frames[end].position - base).try_normalize() else { continue };
            // A limb that is stretched straight has no plane of its own, and keeps the one that it had.
            let remembered = pose.frames[ball].turn * first_plane * (1e-4 * chain.length);
            let plane = bend_plane(pose, ball, pole.joint, end) + remembered;
            pose.turn_by(ball, turn::about(axis, turn::angle_about(axis, plane, (pole.point - base).cross(axis))));
            chain.update(pose);
        }
        error = chain.descend(pose, CAREFUL);
    }
    error
}

/// The normal of the plane through three joints, as long as the knee is far from the line through the others.
fn bend_plane(pose: &Pose, base: usize, knee: usize, end: usize) -> DVec3 {
    let [base, knee, end] = [base, knee, end].map(|joint| pose.frames[joint].position);
    (knee - base).cross((end - base).normalize_or_zero())
}

/// Tries a fixed series of scattered poses.
fn restart(pose: &mut Pose, chain: &mut Chain, start: &[Setting], first_error: f64) {
    let (mut best, mut to_beat) = (chain.settings(pose), first_error - WORTH_A_JUMP);
    let mut has_jumped = false;
    let size = chain.links.len() * chain.tasks.len() * chain.tasks.len();
    for attempt in 0..RESTARTS.min(4000 / size) as u32 {
        let scattered = chain.links.iter().zip(start).zip(0..).map(|((link, start), number)| {
            let draw = |salt| f64::from(random::unit(random::mix(attempt, number), salt));
            let within = |[low, high]: [f64; 2], salt| {
                let low = low.max((-PI).min(high - 2.0 * PI));
                low + (high - low).min(2.0 * PI) * draw(salt)
            };
            let (range, (first, second)) = (&link.range, link.range.axis.any_orthonormal_pair());
            let swing = (first * (2.0 * draw(0) - 1.0) + second * (2.0 * draw(1) - 1.0)) * range.swing.min(2.0);
            range.limited(Setting { swing, twist: within(range.twist, 2), shift: start.shift })
        });
        chain.set(pose, scattered);
        let error = chain.descend(pose, HASTY);
        if error < NEAR || error < to_beat {
            (best, to_beat, has_jumped) = (chain.settings(pose), error - WORTH_A_JUMP, true);
        }
        if error < NEAR {
            break;
        }
    }
    chain.set(pose, best);
    if has_jumped {
        relax(pose, chain, start);
    }
}

/// Slides through equally good poses to the one nearest the start, so that the result does not show which restart won.
fn relax(pose: &mut Pose, chain: &mut Chain, start: &[Setting]) {
    let mut error = chain.descend(pose, CAREFUL);
    let mut share = 0.3;
    for _ in 0..16 {
        let kept = chain.settings(pose);
        let nearer =
            chain.links.iter().zip(&kept).zip(start).map(|((link, now), start)| link.range.between(now, start, share));
        chain.set(pose, nearer);
        let new_error = chain.descend(pose, SolverOptions { stall: 1e-9, ..HASTY });
        if new_error < error + NEAR / 16.0 {
            error = new_error;
        } else {
            chain.set(pose, kept);
            share /= 2.0;
        }
    }
    chain.descend(pose, CAREFUL);
}
