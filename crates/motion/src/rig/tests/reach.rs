//! The solver: success, limits and smoothness.

use super::*;
use kinora_base::math;

fn reached(start: &Pose, goals: &[Goal]) -> Pose {
    let mut pose = start.clone();
    pose.reach(goals);
    assert_within_limits(&pose);
    pose
}

fn scattered(start: &Pose, rng: &mut fastrand::Rng) -> Pose {
    let mut pose = start.clone();
    for (setting, range) in pose.settings.iter_mut().zip(&start.rig.joint_limits) {
        let mut within = |[low, high]: [f64; 2]| low + (high - low) * rng.f64();
        let swing = turn::about(range.axis, within([0.0, 7.0])) * range.axis.any_orthonormal_vector();
        (setting.swing, setting.twist) = (swing * within([0.0, range.swing]), within(range.twist));
        setting.shift = range.axis * within(range.slide);
    }
    pose.update();
    pose
}

fn misses(start: &Pose, targets: usize, goals: impl Fn(&Pose) -> Vec<Goal>) -> usize {
    let (mut rng, tip) = (fastrand::Rng::with_seed(8), start.rig.joints.len() - 1);
    let length: f64 = (0..=tip).map(|joint| start.rig.offset(joint).length()).sum();
    let is_missed = |_: &usize| {
        let goals = goals(&scattered(start, &mut rng));
        let pose = reached(start, &goals);
        goals.iter().any(|goal| match goal.carried {
            Some(_) => pose.direction(goal.joint).distance(goal.target) > 1e-6,
            None => pose.position(goal.joint).distance(goal.target) > 1e-6 * length,
        })
    };
    (0..targets).filter(is_missed).count()
}

fn arm() -> Pose {
    chain(&[
        ([0.0, 0.0, 0.0], hinge(DVec3::Y, -160.0, 160.0)),
        ([0.0, 0.4, 0.0], hinge(DVec3::Z, -100.0, 60.0)),
        ([0.1, 1.2, 0.0], hinge(DVec3::Z, -130.0, 40.0)),
        ([0.6, 1.6, 0.0], hinge(DVec3::X, -90.0, 90.0)),
        ([1.0, 1.6, 0.1], hinge(DVec3::Z, -100.0, 100.0)),
        ([1.3, 1.6, 0.1], hinge(DVec3::Y, -60.0, 60.0)),
        ([1.5, 1.6, 0.1], Freedom::Fixed),
    ])
}

#[test]
fn random_targets_on_a_six_joint_limited_chain_are_met() {
    let missed = misses(&arm(), 10_000, |pose| vec![Goal::at(6, pose.position(6))]);
    assert!(missed <= 10, "{missed}");
}

#[test]
fn random_targets_on_a_chain_of_limited_balls_and_slides_are_met() {
    let ball = |swing| Freedom::Ball { swing, twist: [-0.3, 0.5] };
    let start = chain(&[
        ([0.0, 0.0, 0.0], ball(0.9)),
        ([0.0, 1.0, 0.0], hinge(DVec3::X, 0.0, 140.0)),
        ([0.0, 2.0, 0.0], Freedom::Slide { axis: DVec3::Y, limits: [-0.2, 0.4] }),
        ([0.0, 2.5, 0.0], ball(0.6)),
        ([0.3, 3.0, 0.0], hinge(DVec3::Z, -45.0, 45.0)),
        ([0.3, 3.5, 0.0], ball(1.2)),
        ([0.3, 4.0, 0.0], Freedom::Fixed),
    ]);
    let missed = misses(&start, 2000, |pose| vec![Goal::at(6, pose.position(6))]);
    assert!(missed <= 2, "{missed}");
}

#[test]
fn several_goals_are_met_at_once() {
    let with_direction = |pose: &Pose| vec![Goal::at(6, pose.position(6)), Goal::along(5, DVec3::X, pose.direction(5))];
    assert!(misses(&arm(), 300, with_direction) <= 1);
    assert!(misses(&arm(), 300, |pose| [3, 6].map(|joint| Goal::at(joint, pose.position(joint))).into()) <= 1);
}

#[test]
fn a_target_out_of_reach_is_pointed_at() {
    let (start, length) = (leg(), 0.52_f64.sqrt() + 2.6_f64.sqrt());
    for excess in [1e-4, 0.01, 1.0, 1e4] {
        let direction = DVec3::new(2.0, 1.0, -2.0) / 3.0;
        let pose = reached(&start, &[Goal::at(2, DVec3::Y + direction * (length + excess))]);
        assert_near(pose.position(2), DVec3::Y + direction * length, 1e-5);
    }
    assert_near(reached(&start, &[Goal::at(2, DVec3::NAN)]).position(2), start.position(2), 1e-12);
}

#[test]
fn a_short_limb_slides_any_distance() {
    for root in [Freedom::Slide { axis: DVec3::X, limits: Freedom::UNLIMITED }, Freedom::Free] {
        let crane =
            chain(&[([0.0; 3], root), ([0.0; 3], hinge(DVec3::X, -90.0, 90.0)), ([0.0, -0.1, 0.0], Freedom::Fixed)]);
        for target in [3.0, 5e3, -1e6].map(|x| DVec3::new(x, -0.08, 0.06)) {
            assert_near(reached(&crane, &[Goal::at(2, target)]).position(2), target, 1e-6);
        }
    }
}

/// Returns the largest move of any joint from one target to the next, over the move of the target.
fn roughness(start: &Pose, pole: Option<Pole>, target: impl Fn(f64) -> DVec3) -> f64 {
    let tip = start.rig.joints.len() - 1;
    let targets: Vec<_> = (0..=400).map(|step| target(f64::from(step) / 400.0)).collect();
    let poses: Vec<_> =
        targets.iter().map(|&target| reached(start, &[Goal { pole, ..Goal::at(tip, target) }])).collect();
    let moves = (1..poses.len()).flat_map(|step| (0..tip).map(move |joint| (step, joint)));
    let ratio = |(step, joint): (usize, usize)| {
        poses[step].position(joint).distance(poses[step - 1].position(joint))
            / targets[step].distance(targets[step - 1])
    };
    moves.map(ratio).fold(0.0, f64::max)
}

#[test]
fn poses_move_smoothly_in_and_out_of_reach() {
    let straight =
        |knee| chain(&[([0.0, 1.0, 0.0], Freedom::BALL), ([1.0, 1.0, 0.0], knee), ([2.3, 1.0, 0.0], Freedom::BALL)]);
    let tail = chain(&[0.0, 0.5, 1.0, 1.5, 2.0, 2.4].map(|x| ([x, 1.0, 0.0], Freedom::BALL)));
    let planar = chain(&[0.0, 0.8, 1.6, 2.4].map(|x| ([x, 1.0, 0.0], hinge(DVec3::Z, -170.0, 170.0))));
    let rigs = [leg(), straight(hinge(DVec3::Z, -150.0, 150.0)), straight(Freedom::BALL), tail, planar];
    for (number, start) in rigs.iter().enumerate() {
        for depth in [0.0, 0.7] {
            let target = |share: f64| {
                let (sin, cos) = math::sin_cos(share * std::f64::consts::TAU);
                DVec3::new(1.9 + 0.8 * cos, 1.0 + 1.3 * sin, depth * cos)
            };
            for pole in [None, Some(Pole { joint: 1, point: DVec3::new(0.0, 4.0, 3.0) })] {
                // A limb that straightens has to move its knee quickly, but a flip would be over 50.
                let found = roughness(start, pole.filter(|_| number < 4), target);
                assert!(found < 10.0, "rig {number}, depth {depth}, {pole:?}: {found}");
            }
        }
    }
}

#[test]
fn a_knee_points_at_its_pole() {
    let target = DVec3::new(1.5, 1.0, 0.0);
    for side in [DVec3::Z, -DVec3::Z, -DVec3::Y] {
        let pole = Some(Pole { joint: 1, point: DVec3::Y + side * 5.0 });
        let pose = reached(&leg(), &[Goal { pole, ..Goal::at(2, target) }]);
        assert_near(pose.position(2), target, 1e-8);
        assert_near((pose.position(1) - DVec3::Y).with_x(0.0).normalize(), side, 1e-6);
    }
    let planar = chain(&[0.0, 1.0, 2.0].map(|x| ([x, 0.0, 0.0], hinge(DVec3::Z, -170.0, 170.0))));
    for side in [1.0, -1.0] {
        let pole = Some(Pole { joint: 1, point: DVec3::new(0.6, side * 2.0, 0.0) });
        assert_near(
            reached(&planar, &[Goal { pole, ..Goal::at(2, DVec3::X * 1.2) }]).position(1),
            [0.6, side * 0.8, 0.0],
            1e-8,
        );
    }
}
