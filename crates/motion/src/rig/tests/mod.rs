//! Rigs that the tests share, and posing.

mod capture;
mod reach;
mod walk;

use super::*;
use kinora_base::{DAffine3, Shared};

fn hinge(axis: DVec3, low: f64, high: f64) -> Freedom {
    Freedom::Hinge { axis, limits: [low.to_radians(), high.to_radians()] }
}

fn joint(number: usize, rest: [f64; 3], parent: Option<usize>, freedom: Freedom) -> Joint {
    Joint { name: number.to_string(), rest: rest.into(), parent, freedom }
}

/// Each joint is the child of the one before.
fn chain(joints: &[([f64; 3], Freedom)]) -> Pose {
    let joints = joints.iter().enumerate().map(|(at, &(rest, freedom))| joint(at, rest, at.checked_sub(1), freedom));
    Pose::rest(Rig::new(joints.collect()).unwrap().into())
}

fn leg() -> Pose {
    chain(&[
        ([0.0, 1.0, 0.0], Freedom::BALL),
        ([0.6, 1.4, 0.0], hinge(DVec3::Z, -120.0, 120.0)),
        ([1.4, 0.0, 0.0], Freedom::BALL),
    ])
}

#[track_caller]
fn assert_near(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) < tolerance, "{found} is not {expected}");
}

/// The pose is judged from the matrices alone, which is all that a scene sees.
#[track_caller]
fn assert_within_limits(pose: &Pose) {
    for (number, joint) in pose.rig().joints().iter().enumerate() {
        let above = joint.parent.map_or(pose.placement.matrix(), |parent| pose.matrix(parent));
        let own = above.inverse() * pose.matrix(number);
        let (moved, bone) = (own.transform_point3(joint.rest) - joint.rest, pose.rig().bone(number));
        let is_within = |value: f64, [low, high]: [f64; 2]| value > low - 1e-9 && value < high + 1e-9;
        let is_allowed = match joint.freedom {
            Freedom::Ball { swing, .. } => own.transform_vector3(bone).angle_between(bone) < swing + 1e-7,
            Freedom::Hinge { axis, limits } => {
                let across = axis.any_orthonormal_vector();
                own.transform_vector3(axis).distance(axis) < 1e-9
                    && is_within(turn::angle_about(axis, across, own.transform_vector3(across)), limits)
            }
            Freedom::Slide { axis, limits } => is_within(moved.dot(axis), limits) && moved.cross(axis).length() < 1e-9,
            Freedom::Fixed => own.abs_diff_eq(DAffine3::IDENTITY, 1e-9),
            Freedom::Free => true,
        };
        assert!(is_allowed, "joint {number} is past its limits");
        assert!(moved.length() < 1e-9 || matches!(joint.freedom, Freedom::Slide { .. } | Freedom::Free));
    }
}

#[test]
fn turns_have_the_sign_of_rotate_and_stop_at_limits() {
    let mut pose = leg();
    pose.posing().turn(1, DVec3::Z * 90.0);
    assert_near(pose.position(2), [2.0, 2.2, 0.0], 1e-12);
    pose.posing().turn(1, DVec3::Z * 500.0);
    assert!((pose.angle(1) - 120.0).abs() < 1e-12);
    let (mut pose, degrees) = (leg(), DVec3::new(20.0, -130.0, 75.0));
    pose.posing().turn(0, degrees);
    assert_near(pose.position(2), kinora_base::rotation(degrees) * DVec3::new(1.4, -1.0, 0.0) + DVec3::Y, 1e-12);
}

#[test]
fn inbetweens_turn_bones_and_do_not_shorten_them() {
    let (rest, mut turned) = (leg(), leg());
    turned.posing().turn(0, DVec3::Y * 120.0);
    turned.posing().turn(1, DVec3::Z * -60.0);
    let mut expected = leg();
    expected.posing().turn(0, DVec3::Y * 30.0);
    expected.posing().turn(1, DVec3::Z * -15.0);
    assert_near(rest.inbetween(&turned, 0.25).unwrap().position(2), expected.position(2), 1e-12);
    assert!(rest.inbetween(&chain(&[([0.0; 3], Freedom::BALL)]), 0.5).is_none());
}

#[test]
fn skin_follows_its_bones_and_keeps_its_thickness_when_twisted() {
    let mut pose = chain(&[0.0, 1.0, 2.0].map(|x| ([x, 0.0, 0.0], Freedom::BALL)));
    let points: Vec<_> = (0..=20).map(|step| DVec3::new(f64::from(step) / 10.0, 0.1, 0.0)).collect();
    let skin = Skin::bound_to(pose.rig(), &Vec::from_iter(0..pose.rig().joints().len()), &points, Skin::USUAL_FALLOFF);
    let moved =
        |pose: &Pose| skin.apply(pose).zip(&points).map(|(by, &point)| by.transform_point3(point)).collect::<Vec<_>>();
    moved(&pose).into_iter().zip(&points).for_each(|(found, &point)| assert_near(found, point, 1e-12));
    pose.posing().turn(1, DVec3::X * 170.0);
    assert!(moved(&pose).iter().all(|point| (point.with_x(0.0).length() - 0.1).abs() < 1e-9));
    pose.posing().turn(1, DVec3::Z * 90.0);
    assert_near(moved(&pose)[2], points[2], 1e-4);
    assert_near(moved(&pose)[18], [0.9, 0.8, 0.0], 1e-4);
}
