//! Times the solver: a walk cycle, and one chain beside ikpy. `PYTHON` may name a Python that has ikpy.

use kinora_base::DVec3;
use kinora_motion::Path;
use kinora_motion::rig::{Freedom, Gait, Goal, Joint, Pose, Rig, Walk};
use std::error::Error;
use std::process::Command;
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The offset of each hinge from the one before, its axis, and its limits in degrees.
const ARM: [([f64; 3], DVec3, [f64; 2]); 6] = [
    ([0.0, 0.0, 0.0], DVec3::Y, [-160.0, 160.0]),
    ([0.0, 0.4, 0.0], DVec3::Z, [-100.0, 60.0]),
    ([0.1, 0.8, 0.0], DVec3::Z, [-130.0, 40.0]),
    ([0.5, 0.4, 0.0], DVec3::X, [-90.0, 90.0]),
    ([0.4, 0.0, 0.1], DVec3::Z, [-100.0, 100.0]),
    ([0.3, 0.0, 0.0], DVec3::Y, [-60.0, 60.0]),
];
const HAND: [f64; 3] = [0.2, 0.0, 0.0];
const TARGETS: usize = 10_000;
/// ikpy gets only the first of them.
const SHARED_TARGETS: usize = 100;

/// Gives the number of the new joint.
fn add(joints: &mut Vec<Joint>, parent: Option<usize>, offset: DVec3, freedom: Freedom) -> Option<usize> {
    let rest = parent.map_or(offset, |parent| joints[parent].rest + offset);
    joints.push(Joint { name: joints.len().to_string(), rest, parent, freedom });
    Some(joints.len() - 1)
}

/// Returns the least of several runs, in seconds.
fn time(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..20).map(once).fold(f64::INFINITY, f64::min)
}

fn walk_cycle() -> Result<()> {
    let (mut joints, mut feet) = (Vec::new(), Vec::new());
    let body = add(&mut joints, None, DVec3::Y * 0.5, Freedom::Fixed);
    for out in [-1.0, 1.0].into_iter().flat_map(|x| [-0.9, 0.0, 0.9].map(|z| DVec3::new(x, 0.0, z))) {
        let hinge = |limits| Freedom::Hinge { axis: DVec3::Y.cross(out), limits };
        let hip = add(&mut joints, body, out * 0.15, Freedom::Ball { swing: 1.2, twist: [-0.5, 0.5] });
        let knee = add(&mut joints, hip, out * 0.36 + DVec3::Y * 0.3, hinge([-1.3, 0.9]));
        let ankle = add(&mut joints, knee, out * 0.26 - DVec3::Y * 0.6, hinge([-0.3, 0.3]));
        feet.extend(add(&mut joints, ankle, out * 0.16 - DVec3::Y * 0.2, Freedom::BALL));
    }
    let (rest, path) = (Pose::rest(Rig::new(joints)?.into()), Path::polyline(&[DVec3::ZERO, DVec3::Z]));
    let walk = Walk {
        feet,
        gait: Gait::Tripod,
        path,
        facing: DVec3::Z,
        stride: Some(0.8),
        lift: None,
        duty: None,
        arms: Vec::new(),
        halts: false,
    };
    let ground = |point: DVec3| Some(0.1 * kinora_base::math::sin(2.0 * point.x + 3.0 * point.z));
    let mut worst = 0.0_f64;
    let seconds = time(|| {
        for frame in 0..12 {
            let mut pose = rest.clone();
            let footings = walk.place(&mut pose, 0.8 * f64::from(frame) / 12.0, Some(&ground)).expect("a valid walk");
            let goals: Vec<_> = footings.into_iter().flat_map(|footing| footing.goals).collect();
            pose.reach(&goals);
            worst = goals.iter().map(|goal| pose.position(goal.joint).distance(goal.target)).fold(worst, f64::max);
        }
    });
    println!("six legs, 12 frames: {:.3} ms, worst miss {worst:.1e}", seconds * 1e3);
    Ok(())
}

fn arm() -> Result<()> {
    let (mut joints, mut last) = (Vec::new(), None);
    for (offset, axis, limits) in ARM {
        last = add(&mut joints, last, offset.into(), Freedom::Hinge { axis, limits: limits.map(f64::to_radians) });
    }
    add(&mut joints, last, HAND.into(), Freedom::Fixed);
    let (rest, hand, mut rng) = (Pose::rest(Rig::new(joints)?.into()), ARM.len(), fastrand::Rng::with_seed(1));
    let tolerance =
        1e-6 * ARM.iter().map(|link| link.0).chain([HAND]).map(|bone| DVec3::from(bone).length()).sum::<f64>();
    let target = |_| {
        let mut pose = rest.clone();
        for (joint, (_, axis, [low, high])) in ARM.into_iter().enumerate() {
            pose.posing().turn(joint, axis * (low + (high - low) * rng.f64()));
        }
        pose.position(hand)
    };
    let targets: Vec<_> = (0..TARGETS).map(target).collect();
    let is_met = |target: &&DVec3| {
        let mut pose = rest.clone();
        pose.reach(&[Goal::at(hand, **target)]);
        pose.position(hand).distance(**target) < tolerance
    };
    println!("kinora: {} of {TARGETS} targets met", targets.iter().filter(is_met).count());
    let (shared, mut met) = (&targets[..SHARED_TARGETS], 0);
    let ours = time(|| met = shared.iter().filter(is_met).count()) / SHARED_TARGETS as f64;
    println!("kinora: {met} of {SHARED_TARGETS} met, {:.1} us each", ours * 1e6);

    let links = ARM.map(|(offset, axis, limits)| (offset, axis.to_array(), limits));
    let problem = (links, HAND, shared.iter().map(DVec3::to_array).collect::<Vec<_>>(), tolerance);
    let python = std::env::var_os("PYTHON").unwrap_or_else(|| "python3".into());
    let output = Command::new(python).args(["-c", include_str!("ikpy_arm.py"), &format!("{problem:?}")]).output()?;
    let said = String::from_utf8_lossy(&output.stdout);
    let (met, seconds) =
        said.trim().split_once(' ').ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    let theirs = seconds.parse::<f64>()? / SHARED_TARGETS as f64;
    println!("ikpy: {met} of {SHARED_TARGETS} met, {:.1} us each, {:.0} times as long", theirs * 1e6, theirs / ours);
    Ok(())
}

fn main() -> Result<()> {
    walk_cycle()?;
    arm()
}
