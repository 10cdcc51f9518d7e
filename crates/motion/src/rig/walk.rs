//! Gaits: where the body and the feet are after some distance along a path. Up is y.
//!
//! Each foothold is a function of its number alone, so a planted foot cannot slide and any moment can be found directly.

use super::joint::is_usable;
use super::{Freedom, Goal, Placement, Pose, turn};
use crate::Path;
use glam::{DMat2, DQuat, DVec2, Vec3Swizzles};
use kinora_base::{DVec3, math};
use std::f64::consts::PI;

/// A foot is raised less in a step that is shorter than this share of the stride.
const FULL_STEP: f64 = 0.5;

/// The order in which feet are lifted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    /// Six feet or more, in two alternating sets.
    Tripod,
    /// One foot at a time, from back to front on one side and then on the other.
    Wave,
    /// Left and right take turns.
    Biped,
    /// Four feet, in diagonal pairs.
    Trot,
    /// Two alternating sets, with a flight between them.
    Run,
}

impl Gait {
    /// Each gait with its name in scenes.
    pub const NAMES: [(&str, Self); 5] = [
        ("tripod", Self::Tripod),
        ("wave", Self::Wave),
        ("biped", Self::Biped),
        ("trot", Self::Trot),
        ("run", Self::Run),
    ];

    /// The default gait for a number of feet.
    pub fn usual_for(feet: usize) -> Self {
        match feet {
            2 => Self::Biped,
            4 => Self::Trot,
            _ if feet.is_multiple_of(2) => Self::Tripod,
            _ => Self::Wave,
        }
    }

    fn usual_duty(self, feet: usize) -> f64 {
        match self {
            Self::Tripod | Self::Trot => 0.55,
            Self::Wave => 1.0 - 1.0 / feet as f64,
            Self::Biped => 0.6,
            Self::Run => 0.35,
        }
    }

    fn check(self, feet: usize, duty: f64) -> Result<(), WalkError> {
        Err(WalkError::Setup(match self {
            _ if !(2..=Walk::MAX_FEET).contains(&feet) => "a walk needs 2 to 20 feet",
            Self::Tripod if feet < 6 => "a tripod gait needs six feet or more",
            Self::Biped if feet != 2 => "a biped gait needs two feet",
            Self::Trot if feet != 4 => "a trot needs four feet",
            Self::Run if duty > 0.0 && duty < 0.5 => return Ok(()),
            Self::Run => "a run needs a duty between 0 and 0.5, or it would have no flight",
            _ if (0.5..1.0).contains(&duty) => return Ok(()),
            _ => "the duty has to be at least 0.5 and below 1; for less, use the gait \"run\"",
        }))
    }
}

/// What is `None` follows from the legs and the gait.
#[derive(Clone, Debug)]
pub struct Walk {
    /// The indices of the feet's joints.
    pub feet: Vec<usize>,
    /// The order in which they are lifted.
    pub gait: Gait,
    /// A walker goes round and round one that ends where it starts, and straight on beyond the ends of any other.
    pub path: Path,
    /// The direction that the rig faces at rest.
    pub facing: DVec3,
    /// How far the body goes in one cycle.
    pub stride: Option<f64>,
    /// How high a foot is raised.
    pub lift: Option<f64>,
    /// The share of a cycle for which a foot is down.
    pub duty: Option<f64>,
    /// The joints that swing against the leg on their side, such as shoulders.
    pub arms: Vec<usize>,
    /// Whether the walker stands with its feet together at both ends of the path, and goes no further.
    pub halts: bool,
}

/// Where one foot belongs.
#[derive(Clone, Debug)]
pub struct Footing {
    /// Whether the foot is on the ground.
    pub is_planted: bool,
    /// Its position, and for an ankle, what keeps the sole level.
    pub goals: Vec<Goal>,
}

/// Why a walk cannot be posed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WalkError {
    /// The walk's settings do not suit the rig, for this reason.
    Setup(&'static str),
    /// There is no ground above or below this point.
    NoGround(DVec3),
}

struct Leg {
    foot: usize,
    hip: usize,
    /// The foot's place in the rig, to scale.
    home: DVec3,
    length: f64,
}

/// A leg at one moment.
struct Stance {
    /// On the ground, or on the way from one foothold to the next.
    support: DVec3,
    heading: DQuat,
    /// How far the foot is raised: from 0, when planted, to 1 in the middle of a swing.
    raised: f64,
    is_planted: bool,
}

impl Walk {
    /// The most feet that a walker may have.
    pub const MAX_FEET: usize = 20;

    /// Places the body, whose y = 0 is the ground, and says where the feet belong. `ground` gives the height of the
    /// surface that a point is above, or has sunk into.
    pub fn place(
        &self,
        pose: &mut Pose,
        distance: f64,
        ground: Option<&dyn Fn(DVec3) -> Option<f64>>,
    ) -> Result<Vec<Footing>, WalkError> {
        let duty = self.duty.unwrap_or(self.gait.usual_duty(self.feet.len()));
        self.gait.check(self.feet.len(), duty)?;
        let legs = self.legs(pose)?;
        let shortest = legs.iter().map(|leg| leg.length).fold(f64::INFINITY, f64::min);
        let stride = self.stride.unwrap_or(shortest * 0.4 / duty);
        let lift = self.lift.unwrap_or(shortest * 0.12);
        if stride <= 0.0 || lift < 0.0 || !is_usable(DVec3::new(stride, lift, distance / stride)) {
            return Err(WalkError::Setup("the stride has to be above 0, the lift 0 or more, and the distance finite"));
        }
        let on_ground = |point: DVec3| match ground {
            Some(ground) => {
                ground(point + DVec3::Y * (shortest / 2.0)).map(|y| point.with_y(y)).ok_or(WalkError::NoGround(point))
            }
            None => Ok(point),
        };
        let (distance, pace) = self.paced(distance, stride, duty);
        let mut stances = Vec::new();
        for (leg, phase) in legs.iter().zip(self.phases(&legs)) {
            let cycles = distance / stride - phase;
            let (step, within) = (cycles.floor(), cycles - cycles.floor());
            // The foot is put down where it will be at home in the middle of its stance.
            let along = |step: f64| pace((step + phase + duty / 2.0) * stride);
            let foothold = |step: f64| {
                let (point, heading) = self.course(along(step));
                on_ground(point + heading * leg.home.with_y(0.0)).map(|point| (point, heading))
            };
            let (support, heading) = foothold(step)?;
            let mut stance = Stance { support, heading, raised: 0.0, is_planted: within <= duty };
            if !stance.is_planted {
                let (swing, next) = ((within - duty) / (1.0 - duty), foothold(step + 1.0)?);
                let share = swing * swing * (3.0 - 2.0 * swing);
                stance.support = support.lerp(next.0, share);
                (stance.heading, stance.raised) = (turn::between(heading, next.1, share), math::sin(PI * swing));
                stance.raised *= ((along(step + 1.0) - along(step)) / (FULL_STEP * stride)).min(1.0);
            }
            stances.push(stance);
        }
        pose.placement = self.body(pose.placement.scale, pace(distance), &stances);
        self.swing_arms(pose, &legs, &stances);
        if self.gait == Gait::Run {
            let speed = (pace(distance + stride / 2.0) - pace(distance - stride / 2.0)) / (FULL_STEP * stride);
            pose.placement.shift.y += lift * bounce(distance / stride, duty) * speed.min(1.0);
        }
        let mut targets = Vec::new();
        for (leg, stance) in legs.iter().zip(&stances) {
            let bump = if stance.is_planted { None } else { on_ground(stance.support).ok() };
            let floor = bump.map_or(stance.support.y, |bump| bump.y.max(stance.support.y));
            targets.push(stance.support.with_y(floor + leg.home.y + lift * stance.raised));
        }
        let crouches = legs.iter().zip(&stances).zip(&targets).map(|((leg, stance), &target)| {
            let (span, length) = (pose.position(leg.hip) - target, leg.length * 0.995);
            let tallest = (length * length - span.xz().length_squared()).max(length * length / 4.0).sqrt();
            (span.y - tallest) * (1.0 - stance.raised)
        });
        pose.placement.shift.y -= crouches.fold(0.0, f64::max);
        Ok(legs
            .iter()
            .zip(&stances)
            .zip(targets)
            .map(|((leg, stance), target)| leg.footing(pose, stance, target))
            .collect())
    }

    /// Returns the distance that counts the steps, and the map from such distances to those along the path.
    ///
    /// A walker that halts steps from before the path's start to beyond its end, while the map holds its body and its
    /// footholds to the path. So its first and last steps are shorter, and bring its feet together.
    fn paced(&self, distance: f64, stride: f64, duty: f64) -> (f64, impl Fn(f64) -> f64) {
        let (halts, length, ease) = (self.halts, self.path.length(), stride / 4.0);
        let ramp = move |at: f64| if at < ease { (at + ease).max(0.0).powi(2) / (4.0 * ease) } else { at };
        let margin = ease + stride * (1.0 - duty / 2.0);
        let share = if length > 0.0 { (distance / length).clamp(0.0, 1.0) } else { 0.0 };
        let stepped = if halts { share * (length + 2.0 * margin) - margin } else { distance };
        (stepped, move |at| if halts { ramp(at) - ramp(at - length) } else { at })
    }

    /// Turns each arm back by the angle that the nearest leg is forward.
    fn swing_arms(&self, pose: &mut Pose, legs: &[Leg], stances: &[Stance]) {
        let (placement, sideways) = (pose.placement, DVec3::Y.cross(self.facing));
        for &arm in &self.arms {
            let apart = |leg: &Leg| (leg.home - pose.frames[arm].position * placement.scale).dot(sideways).abs();
            let Some((leg, stance)) = legs.iter().zip(stances).min_by(|a, b| apart(a.0).total_cmp(&apart(b.0))) else {
                continue;
            };
            let forward = (placement.to_rig(stance.support) * placement.scale - leg.home).dot(self.facing);
            pose.turn_by(arm, turn::about(sideways, forward / leg.length));
            pose.update();
        }
    }

    /// A leg reaches up to the last joint that it shares with no other.
    fn legs(&self, pose: &Pose) -> Result<Vec<Leg>, WalkError> {
        let (rig, scale) = (&pose.rig, pose.placement.scale);
        let leg = |(number, &foot): (usize, &usize)| {
            let others = || self.feet.iter().enumerate().filter(|(other, _)| *other != number);
            let is_own = |&joint: &usize| !others().any(|(_, &other)| rig.lineage(other).any(|above| above == joint));
            let own: Vec<_> = rig.lineage(foot).take_while(is_own).collect();
            let (&hip, bones) = own.split_last()?;
            let length = bones.iter().map(|&joint| rig.offset(joint).length()).sum::<f64>() * scale;
            (length > 0.0).then(|| Leg { foot, hip, home: pose.frames[foot].position * scale, length })
        };
        let legs = self.feet.iter().enumerate().map(leg).collect::<Option<_>>();
        legs.ok_or(WalkError::Setup("each foot needs a leg of its own, with at least one bone"))
    }

    /// When in the cycle each foot comes down. Sides and order are told from where the feet stand.
    fn phases(&self, legs: &[Leg]) -> Vec<f64> {
        let (count, sideways) = (legs.len(), DVec3::Y.cross(self.facing));
        let mut order: Vec<usize> = (0..count).collect();
        let sort = |order: &mut [usize], along: DVec3| {
            order.sort_by(|&a, &b| legs[a].home.dot(along).total_cmp(&legs[b].home.dot(along)));
        };
        sort(&mut order, sideways);
        let half = count.div_ceil(2);
        order.chunks_mut(half).for_each(|side| sort(side, self.facing));
        let mut phases = vec![0.0; count];
        for (place, leg) in order.into_iter().enumerate() {
            phases[leg] = match self.gait {
                Gait::Wave => place as f64 / count as f64,
                _ => ((place / half + place % half) % 2) as f64 / 2.0,
            };
        }
        phases
    }

    /// The point of the path, and the turn about y that makes the rig face along it.
    fn course(&self, distance: f64) -> (DVec3, DQuat) {
        let length = self.path.length();
        let is_loop = length > 0.0 && self.path.at(0.0).point.distance(self.path.at(1.0).point) < 1e-9 * length;
        let place = self.path.at_distance(if is_loop { distance.rem_euclid(length) } else { distance });
        (place.point, turn::about(DVec3::Y, turn::angle_about(DVec3::Y, self.facing, place.heading)))
    }

    /// On the plane that fits the feet best. A biped stays upright.
    fn body(&self, scale: f64, distance: f64, stances: &[Stance]) -> Placement {
        let (point, heading) = self.course(distance);
        let centre = stances.iter().map(|stance| stance.support).sum::<DVec3>() / stances.len() as f64;
        let (mut spread, mut rise) = (DMat2::ZERO, DVec2::ZERO);
        for offset in stances.iter().map(|stance| stance.support - centre) {
            spread += DMat2::from_cols(offset.xz() * offset.x, offset.xz() * offset.z);
            rise += offset.xz() * offset.y;
        }
        let steadying = DMat2::IDENTITY * (1e-4 * (spread.x_axis.x + spread.y_axis.y) + 1e-100);
        let slope = if stances.len() > 2 { (spread + steadying).inverse() * rise } else { DVec2::ZERO };
        let tilt = DQuat::from_rotation_arc(DVec3::Y, DVec3::new(-slope.x, 1.0, -slope.y).normalize());
        Placement { scale, turn: tilt * heading, shift: point.with_y(centre.y + slope.dot((point - centre).xz())) }
    }
}

impl Leg {
    fn footing(&self, pose: &Pose, stance: &Stance, target: DVec3) -> Footing {
        let mut goals = vec![Goal { from: Some(self.hip), ..Goal::at(self.foot, target) }];
        if matches!(pose.rig.joints[self.foot].freedom, Freedom::Ball { .. })
            && pose.rig.children(self.foot).count() > 0
        {
            goals.extend([DVec3::X, DVec3::Y].map(|axis| Goal {
                from: Some(self.foot),
                ..Goal::along(self.foot, axis, stance.heading * pose.frames[self.foot].turn * axis)
            }));
        }
        Footing { is_planted: stance.is_planted, goals }
    }
}

/// A runner's height: a parabola in flight, and one upside down on the ground that meets it without a kink.
fn bounce(cycles: f64, duty: f64) -> f64 {
    let (within, down) = ((2.0 * cycles).rem_euclid(1.0), 2.0 * duty);
    let arc = |time: f64, length: f64| 4.0 * time * (1.0 - time / length);
    if within < down { -arc(within, down) / 2.0 } else { arc(within - down, 1.0 - down) / 2.0 }
}
