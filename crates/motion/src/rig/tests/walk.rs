//! Gaits on uneven ground.

use super::*;
use crate::Path;
use kinora_base::math;

fn hills(point: DVec3) -> f64 {
    0.25 * math::sin(point.x * 0.9) * math::cos(point.z * 0.7) + 0.04 * math::sin(point.z * 5.0) + 0.1 * point.z
}

/// Returns a body with so many pairs of legs, and its feet. A single pair is straight and has toes.
fn walker(pairs: usize) -> (Shared<Rig>, Vec<usize>) {
    let (mut joints, mut feet) = (vec![joint(0, [0.0, 0.6, 0.0], None, Freedom::BALL)], Vec::new());
    for (pair, side) in (0..pairs).flat_map(|pair| [(pair, -1.0), (pair, 1.0)]) {
        let (z, first) = (pair as f64 - (pairs - 1) as f64 / 2.0, joints.len());
        let (places, knee) = match pairs {
            1 => {
                (vec![[0.1, 1.0, 0.0], [0.1, 0.55, 0.0], [0.1, 0.1, 0.0], [0.1, 0.0, 0.2]], hinge(DVec3::X, 0.0, 160.0))
            }
            _ => (vec![[0.2, 0.6, z * 0.3], [0.8, 1.0, z * 0.6], [1.3, 0.0, z]], hinge(DVec3::Z, -80.0, 80.0)),
        };
        for (step, [x, y, z]) in places.into_iter().enumerate() {
            let parent = if step == 0 { 0 } else { first + step - 1 };
            joints.push(joint(
                first + step,
                [x * side, y, z],
                Some(parent),
                if step == 1 { knee } else { Freedom::BALL },
            ));
        }
        feet.push(first + 2);
    }
    (Rig::new(joints).unwrap().into(), feet)
}

/// Returns the fewest and the most feet that are down at once.
fn feet_down(gait: Gait, pairs: usize, duty: Option<f64>) -> (usize, usize) {
    let (rig, feet) = walker(pairs);
    let path = Path::smooth(&[DVec3::ZERO, DVec3::new(1.0, 0.0, 4.0), DVec3::new(5.0, 0.0, 6.0)]);
    let walk = Walk {
        feet: feet.clone(),
        gait,
        path,
        facing: DVec3::Z,
        stride: None,
        lift: None,
        duty,
        arms: Vec::new(),
        halts: false,
    };
    let (mut counts, mut last) = (Vec::new(), None::<(Pose, Vec<Footing>)>);
    for step in 0..800 {
        let mut pose = Pose::rest(rig.clone());
        let footings = walk.place(&mut pose, f64::from(step) / 100.0, Some(&|point| Some(hills(point)))).unwrap();
        pose.reach(&footings.iter().flat_map(|footing| footing.goals.clone()).collect::<Vec<_>>());
        assert_within_limits(&pose);
        let clearance = |foot: usize| pose.position(foot).y - hills(pose.position(foot)) - rig.joints[foot].rest.y;
        assert!(feet.iter().all(|&foot| clearance(foot) > -1e-3), "{gait:?} sinks at {step}");
        counts.push(feet.iter().filter(|&&foot| clearance(foot).abs() < 1e-6).count());
        if let Some((before, were)) = &last {
            let moved = |joint: usize| pose.position(joint).distance(before.position(joint));
            for ((&foot, now), was) in feet.iter().zip(&footings).zip(were) {
                assert!(!(now.is_planted && was.is_planted) || moved(foot) < 1e-6, "{gait:?} slides at {step}");
            }
            assert!((0..rig.joints.len()).all(|joint| moved(joint) < 0.15), "{gait:?} jumps at {step}");
        }
        last = Some((pose, footings));
    }
    (*counts.iter().min().unwrap(), *counts.iter().max().unwrap())
}

#[test]
fn a_tripod_always_has_three_feet_down_and_none_slides() {
    assert_eq!(feet_down(Gait::Tripod, 3, None), (3, 6));
    assert_eq!(feet_down(Gait::Tripod, 3, Some(0.5)).0, 3);
}

#[test]
fn other_gaits_keep_their_feet_down_and_only_a_run_flies() {
    assert_eq!(feet_down(Gait::Wave, 3, None).0, 5);
    assert_eq!(feet_down(Gait::Trot, 2, None), (2, 4));
    assert_eq!(feet_down(Gait::Biped, 1, None), (1, 2));
    assert_eq!(feet_down(Gait::Run, 1, None), (0, 1));
    assert_eq!(feet_down(Gait::Run, 3, None), (0, 3));
}

#[test]
fn the_body_lies_along_a_slope_and_tripods_alternate() {
    let (rig, feet) = walker(3);
    let path = Path::polyline(&[DVec3::ZERO, DVec3::X * 9.0]);
    let walk = Walk {
        feet,
        gait: Gait::Tripod,
        path,
        facing: DVec3::Z,
        stride: Some(1.0),
        lift: None,
        duty: None,
        arms: Vec::new(),
        halts: false,
    };
    let mut pose = Pose::rest(rig);
    let footings = walk.place(&mut pose, 4.25, Some(&|point| Some(point.x * 0.3))).unwrap();
    assert_near(pose.placement.shift, [4.25, 1.275, 0.0], 1e-3);
    assert_near(pose.placement.turn * DVec3::Z, DVec3::new(1.0, 0.3, 0.0).normalize(), 1e-3);
    let planted: Vec<_> = footings.iter().map(|footing| footing.is_planted).collect();
    assert_eq!(planted, [true, false, false, true, true, false]);
}
