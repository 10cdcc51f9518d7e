//! Damped least squares over the joints that some goals share.
//!
//! Each step solves the linearised problem exactly within the limits, and the damping changes gradually, so the pose
//! that a descent ends in is a continuous function of the targets.

use super::Pose;
use super::joint::{JointLimits, Setting};
use kinora_base::DVec3;

/// An error this small, as a share of the chain's length, counts as none.
const MET: f64 = 1e-10;
/// Past this error, in lengths of the chain, a slide covers a share of the way in each step and not a fixed distance.
const FAR: f64 = 50.0;

/// Three rows of the problem, in the rig's own space.
#[derive(Clone)]
pub struct Task {
    pub joint: usize,
    /// If given, it is this vector, carried by the joint, that has to become the target, and not the joint's position.
    pub carried: Option<DVec3>,
    pub target: DVec3,
    pub weight: f64,
    /// The joints that may move for it, from its own joint upwards.
    pub movers: Vec<usize>,
}

/// How hard a descent tries.
#[derive(Clone, Copy)]
pub struct SolverOptions {
    pub steps: usize,
    /// It stops once a step promises to remove less than this share of the squared error.
    pub stall: f64,
    pub least_damping: f64,
}

/// One way in which one joint can move.
#[derive(Clone, Copy)]
struct Motion {
    link: usize,
    kind: Kind,
    /// Where its column starts in the Jacobian.
    column: usize,
    /// The rows that the column holds, from the first up to the second. Most joints move few of the tasks.
    rows: [usize; 2],
    /// The range of a step.
    room: [f64; 2],
    step: f64,
    /// The end of the range that the step is held at, if any.
    held: Option<usize>,
}

impl Motion {
    /// Its first row, and its column from there on.
    #[inline]
    fn effect<'a>(&self, jacobian: &'a [f64]) -> (usize, &'a [f64]) {
        (self.rows[0], &jacobian[self.column..][..self.rows[1] - self.rows[0]])
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Twist,
    /// Along this unit vector, in the parent's axes.
    Swing(DVec3),
    /// By this many lengths of the chain for a step of 1.
    Shift(DVec3),
}

pub struct Link {
    pub joint: usize,
    /// The joint's own, or narrower.
    pub range: JointLimits,
    /// A bit for each task that it moves.
    tasks: u64,
}

pub struct Chain {
    pub tasks: Vec<Task>,
    /// Parents first.
    pub links: Vec<Link>,
    /// The unit of length.
    pub length: f64,
    motions: Vec<Motion>,
    /// A column for each motion.
    jacobian: Vec<f64>,
    errors: Vec<f64>,
    normal: Vec<f64>,
    dual: Vec<f64>,
}

impl Chain {
    /// At most 64 tasks.
    pub fn new(pose: &Pose, tasks: Vec<Task>) -> Self {
        let rig = &pose.rig;
        let mut masks = vec![0; rig.joints.len()];
        let mut length = 0.0;
        for (number, task) in tasks.iter().enumerate() {
            task.movers.iter().for_each(|&joint| masks[joint] |= 1 << number);
            let bones = task.movers.iter().rev().skip(1).map(|&joint| rig.offset(joint).length());
            length = bones.sum::<f64>().max(length);
        }
        let moving = rig.order.iter().filter(|&&joint| masks[joint] != 0);
        Self {
            links: moving.map(|&joint| Link { joint, range: rig.joint_limits[joint], tasks: masks[joint] }).collect(),
            length: if length > 0.0 { length } else { 1.0 },
            tasks,
            motions: Vec::new(),
            jacobian: Vec::new(),
            errors: Vec::new(),
            normal: Vec::new(),
            dual: Vec::new(),
        }
    }

    pub fn settings(&self, pose: &Pose) -> Vec<Setting> {
        self.links.iter().map(|link| pose.settings[link.joint]).collect()
    }

    pub fn set(&self, pose: &mut Pose, settings: impl IntoIterator<Item = Setting>) {
        for (link, setting) in self.links.iter().zip(settings) {
            pose.settings[link.joint] = setting;
        }
        self.update(pose);
    }

    pub fn update(&self, pose: &mut Pose) {
        self.links.iter().for_each(|link| pose.update_joint(link.joint));
    }

    #[inline]
    fn miss(&self, pose: &Pose, task: &Task) -> DVec3 {
        let frame = &pose.frames[task.joint];
        match task.carried {
            Some(carried) => (task.target - frame.turn * carried) * task.weight,
            None => (task.target - frame.position) * (task.weight / self.length),
        }
    }

    pub fn error(&self, pose: &Pose) -> f64 {
        self.tasks.iter().map(|task| self.miss(pose, task).length_squared()).sum::<f64>().sqrt()
    }

    /// Goes downhill from the present pose, and gives the error that is left.
    pub fn descend(&mut self, pose: &mut Pose, options: SolverOptions) -> f64 {
        let (mut error, mut damping) = (self.error(pose), 1.0);
        let mut before = self.settings(pose);
        for _ in 0..options.steps {
            if error < MET {
                break;
            }
            self.linearise(pose, (error / FAR).max(1.0).sqrt());
            // Damping in proportion to the error is steady far away, and converges quadratically close by.
            let promised = error * error - self.plan_step(damping * error);
            self.take_step(pose);
            let new_error = self.error(pose);
            let gain = (error * error - new_error * new_error) / promised;
            if new_error < error && promised > 0.0 {
                error = new_error;
                before.iter_mut().zip(&self.links).for_each(|(kept, link)| *kept = pose.settings[link.joint]);
                let surplus = 2.0 * gain - 1.0;
                damping = (damping * (1.0 - surplus * surplus * surplus).max(0.5)).max(options.least_damping);
            } else {
                self.set(pose, before.iter().copied());
                damping *= 4.0;
            }
            if promised.abs() <= options.stall * error * error || damping > 1e6 {
                break;
            }
        }
        error
    }

    /// Finds the errors, the motions and the Jacobian. A step of 1 slides by `stride` lengths of the chain.
    fn linearise(&mut self, pose: &Pose, stride: f64) {
        let Self { tasks, links, motions, jacobian, length, .. } = self;
        motions.clear();
        jacobian.clear();
        for (number, Link { joint, range, tasks: mask }) in links.iter().enumerate() {
            let (setting, frame, above) = (&pose.settings[*joint], &pose.frames[*joint], pose.frame_above(*joint).turn);
            let [first, end] = [mask.trailing_zeros(), u64::BITS - mask.leading_zeros()].map(|bit| bit as usize);
            let mut add = |kind, room, spin: DVec3, drift: DVec3| {
                let (column, rows) = (jacobian.len(), [3 * first, 3 * end]);
                motions.push(Motion { link: number, kind, column, rows, room, step: 0.0, held: None });
                for (bit, task) in (first..).zip(&tasks[first..end]) {
                    let end = &pose.frames[task.joint];
                    let change = match task.carried {
                        _ if mask >> bit & 1 == 0 => DVec3::ZERO,
                        Some(carried) => spin.cross(end.turn * carried),
                        None => spin.cross(end.position - frame.position) / *length + drift,
                    };
                    jacobian.extend((change * task.weight).to_array());
                }
            };
            let (axis, anywhere) = (frame.turn * range.axis, [f64::NEG_INFINITY, f64::INFINITY]);
            if range.twists() {
                add(Kind::Twist, range.twist.map(|limit| limit - setting.twist), axis, DVec3::ZERO);
            }
            if range.swings() {
                // Outwards and around the cone, so that the limit bears on one motion alone.
                let angle = setting.swing.length();
                let outwards = if angle > 1e-7 { setting.swing / angle } else { range.axis.any_orthonormal_vector() };
                let around = range.axis.cross(outwards);
                let spin = if angle > 1e-7 { (above * range.axis - axis) / angle } else { above * around };
                add(Kind::Swing(outwards), [-range.swing - angle, range.swing - angle], above * outwards, DVec3::ZERO);
                add(Kind::Swing(around), anywhere, spin, DVec3::ZERO);
            }
            if range.slides() {
                let room = range.slide.map(|limit| (limit - setting.shift.dot(range.axis)) / (*length * stride));
                add(Kind::Shift(range.axis * stride), room, DVec3::ZERO, above * range.axis * stride);
            }
            if range.is_free {
                for across in <[DVec3; 2]>::from(range.axis.any_orthonormal_pair()) {
                    add(Kind::Shift(across * stride), anywhere, DVec3::ZERO, above * across * stride);
                }
            }
        }
        self.errors.clear();
        for task in &self.tasks {
            self.errors.extend(self.miss(pose, task).to_array());
        }
    }

    /// Finds the step that minimises `|J step - errors|² + damping |step|²` within the limits, and gives the first term.
    fn plan_step(&mut self, damping: f64) -> f64 {
        let Self { motions, jacobian, errors, normal, dual, .. } = self;
        let rows = errors.len();
        for _ in 0..8 {
            normal.clear();
            normal.resize(rows * rows, 0.0);
            dual.clone_from(errors);
            for motion in &*motions {
                let (first, column) = motion.effect(jacobian);
                match motion.held {
                    Some(end) => add_scaled(&mut dual[first..], column, -motion.room[end]),
                    None => {
                        for (row, &factor) in (first..).zip(column).filter(|&(_, &factor)| factor != 0.0) {
                            add_scaled(&mut normal[row * rows..][first..=row], column, factor);
                        }
                    }
                }
            }
            solve_symmetric(normal, damping, dual);
            let mut is_settled = true;
            for motion in &mut *motions {
                let (first, column) = motion.effect(jacobian);
                let (wish, [low, high]) = (dot(column, &dual[first..]), motion.room);
                let held = if wish < low { Some(0) } else { (wish > high).then_some(1) };
                is_settled &= held == motion.held;
                (motion.held, motion.step) = (held, wish.max(low).min(high));
            }
            if is_settled {
                break;
            }
        }
        for motion in &*motions {
            let (first, column) = motion.effect(jacobian);
            add_scaled(&mut errors[first..], column, -motion.step);
        }
        dot(errors, errors)
    }

    fn take_step(&self, pose: &mut Pose) {
        for motion in &self.motions {
            let setting = &mut pose.settings[self.links[motion.link].joint];
            match motion.kind {
                Kind::Twist => setting.twist += motion.step,
                Kind::Swing(direction) => setting.swing += direction * motion.step,
                Kind::Shift(direction) => setting.shift += direction * (motion.step * self.length),
            }
        }
        for link in &self.links {
            pose.settings[link.joint] = link.range.limited(pose.settings[link.joint]);
            pose.update_joint(link.joint);
        }
    }
}

#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[inline]
fn add_scaled(sums: &mut [f64], terms: &[f64], factor: f64) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor);
}

/// Solves `(matrix + damping I) x = values` in place by Cholesky's method. Only the lower triangle is used.
fn solve_symmetric(matrix: &mut [f64], damping: f64, values: &mut [f64]) {
    let size = values.len();
    for row in 0..size {
        let (done, entries) = matrix.split_at_mut(row * size);
        for (column, earlier) in done.chunks_exact(size).enumerate() {
            entries[column] = (entries[column] - dot(&entries[..column], earlier)) / earlier[column];
        }
        entries[row] = ((entries[row] - dot(&entries[..row], entries)).max(0.0) + damping).sqrt();
        values[row] = (values[row] - dot(&entries[..row], values)) / entries[row];
    }
    for (row, entries) in matrix.chunks_exact(size).enumerate().rev() {
        values[row] /= entries[row];
        let known = values[row];
        add_scaled(&mut values[..row], entries, -known);
    }
}
