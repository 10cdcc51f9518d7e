//! Posing a drawing by a stick figure, which is a flat rig.

use super::Result;
use super::blends::same_points;
use super::bones::carried;
use super::context::{EffectContext, bulk};
use super::placement::shift;
use super::table::{Kind, Parameter, Sort, amount, figure, number, pair};
use crate::plane::{angle_between, direction};
use crate::{Drawing, EffectError, Matte, Paint};
use glam::{DVec2, DVec3};
use kinora_base::Shared;
use kinora_motion::rig::{Freedom, Goal, Joint, Pose, Rig, Skin};

const BONES: Parameter = figure(
    "bones",
    "a stick figure laid over the drawing at rest, which goes along with earlier effects and keyed moves; each line is a limb, and hangs from the nearest joint before it",
)
.required()
.shown("Bones");
const FALLOFF: Parameter =
    number("falloff", Skin::USUAL_FALLOFF, "the higher, the more each point follows its nearest bone alone")
        .within(1.0, 50.0);

pub(super) const SKELETON: Kind = Kind::new(
    "skeleton",
    "Poses the drawing by a stick figure. Poses are inbetweened by their joint angles, so bones keep their lengths.",
    &[
        amount("progress", 0.0, "0 is at rest, 1 the first pose, 2 the second, and so on").shown("2"),
        BONES,
        Parameter::new("poses", Sort::Figures, "the stick figure drawn again in each pose")
            .required()
            .shown("{ Raised, Lowered }"),
        FALLOFF,
    ],
    skeleton,
)
.historical();

pub(super) const REACH: Kind = Kind::new(
    "reach",
    "Bends a limb of a stick figure, and the drawing with it, so that its tip meets a point: a planted foot.",
    &[
        amount("weight", 0.0, "1 goes all the way").shown("1"),
        BONES,
        pair("target", [0.0, 0.0], "a point on the plane").required().shown("Target"),
        number("limb", 1.0, "which line of the stick figure reaches").at_least(1.0),
        Parameter::new(
            "side",
            Sort::Choice(&["drawn", "left", "right"]),
            "where the knee goes, seen from the limb's start",
        ),
        FALLOFF,
    ],
    reach,
);

/// Bone `n` turns about joint `2n` and ends at joint `2n + 1`, so that limbs which start together turn apart.
struct Skeleton {
    rig: Shared<Rig>,
    /// The bone that each hangs from.
    parents: Vec<Option<usize>>,
}

fn bones(sticks: &Drawing) -> impl Iterator<Item = (DVec2, DVec2)> {
    sticks.outlines().flat_map(|line| line.edges()).map(|(start, _, end)| (start, end))
}

impl Skeleton {
    fn new(fx: &EffectContext, sticks: &Drawing) -> Result<Self> {
        let bones: Vec<_> = bones(sticks).collect();
        if !(1..=Rig::MAX_JOINTS / 2).contains(&bones.len()) {
            return Err(fx.error(EffectError::BoneCount(bones.len())));
        }
        let parent = |bone: usize| {
            let distance = |point: DVec2| point.distance_squared(bones[bone].0);
            let nearest = (0..bone).rev().min_by(|&a, &b| distance(bones[a].1).total_cmp(&distance(bones[b].1)));
            nearest.filter(|&nearest| {
                nearest + 1 == bone && distance(bones[nearest].1) == 0.0
                    || distance(bones[nearest].1) < distance(bones[0].0)
            })
        };
        let parents: Vec<_> = (0..bones.len()).map(parent).collect();
        let joints = bones.iter().zip(&parents).enumerate().flat_map(|(bone, (&(start, end), parent))| {
            let hinge = Freedom::Hinge { axis: DVec3::Z, limits: Freedom::UNLIMITED };
            [(start, parent.map(|parent| 2 * parent + 1), hinge), (end, Some(2 * bone), Freedom::Fixed)]
        });
        let joints = joints.enumerate().map(|(number, (rest, parent, freedom))| Joint {
            name: (number + 1).to_string(),
            rest: rest.extend(0.0),
            parent,
            freedom,
        });
        Ok(Self { rig: Rig::new(joints.collect()).map_err(|error| fx.error(EffectError::Rig(error)))?.into(), parents })
    }

    /// Edges are cut short first, so that they can bend.
    fn deform(&self, fx: &EffectContext, drawing: &mut Drawing, pose: &Pose) -> Result<()> {
        let rest = drawing.rest;
        drawing.rest.max = rest.min.lerp(rest.max, 1.0 / 3.0);
        fx.bend(drawing, |point| point)?;
        drawing.rest = rest;
        fx.afford(bulk(drawing) * (1.0 + self.parents.len() as f64 / 16.0))?;
        self.skin(drawing, pose, fx.number("falloff"));
        Ok(())
    }

    fn skin(&self, drawing: &mut Drawing, pose: &Pose, falloff: f64) {
        let joints: Vec<usize> = (0..self.parents.len()).map(|bone| 2 * bone).collect();
        let carried = |places: Vec<DVec3>| {
            let skin = Skin::bound_to(&self.rig, &joints, &places, falloff);
            let motions = skin.apply(pose).zip(places);
            motions.map(|(motion, place)| motion.transform_point3(place).truncate()).collect::<Vec<_>>()
        };
        drawing.carry_gradients(&|place| carried(vec![place.extend(0.0)])[0]);
        drawing.change_mattes(|matte| {
            let mut drawing = matte.drawing();
            kinora_base::with_stack(|| self.skin(&mut drawing, pose, falloff));
            *matte = Matte::new(drawing, matte.shows, matte.soft);
        });
        let mut places: Vec<&mut DVec2> = Vec::new();
        for part in &mut drawing.parts {
            places.extend(part.outlines.iter_mut().flat_map(|outline| &mut outline.points));
            if let Some(Paint::Image(_, lattice)) = &mut part.fill {
                places.extend(&mut lattice.points);
            }
        }
        let moved = carried(places.iter().map(|place| place.extend(0.0)).collect());
        for (place, moved) in places.into_iter().zip(moved) {
            *place = moved;
        }
    }
}

fn skeleton(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let poses = [carried(fx, "bones")?, carried(fx, "poses")?].concat();
    if let Some(number) = poses.iter().position(|pose| !same_points(pose, &poses[0])) {
        return Err(fx.error(EffectError::UnlikePose(number)));
    }
    let (sticks, progress) = (Skeleton::new(fx, &poses[0])?, fx.number("progress"));
    let first = (progress as usize).min(poses.len().saturating_sub(2));
    let (share, pair) = (progress - first as f64, [&poses[first], poses.get(first + 1).unwrap_or(&poses[first])]);
    let [from, to] = pair.map(|pose| {
        let turns: Vec<f64> = bones(&poses[0])
            .zip(bones(pose))
            .map(|(rest, now)| angle_between(rest.1 - rest.0, now.1 - now.0))
            .collect();
        turns
            .iter()
            .zip(&sticks.parents)
            .map(|(turn, parent)| turn - parent.map_or(0.0, |parent| turns[parent]))
            .collect::<Vec<_>>()
    });
    let mut pose = Pose::rest(sticks.rig.clone());
    let mut posing = pose.posing();
    for (bone, (from, to)) in from.into_iter().zip(to).enumerate() {
        posing.turn(2 * bone, DVec3::Z * (from + angle_between(direction(from), direction(to)) * share).to_degrees());
    }
    drop(posing);
    sticks.deform(fx, drawing, &pose)?;
    let root = |pose: &Drawing| bones(pose).next().unwrap_or_default().0;
    shift(drawing, root(pair[0]).lerp(root(pair[1]), share) - root(&poses[0]))
}

fn reach(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (figure, limb, target) =
        (carried(fx, "bones")?.pop().unwrap_or_default(), fx.count("limb") - 1, fx.point("target"));
    let sticks = Skeleton::new(fx, &figure)?;
    let line = figure.outlines().nth(limb).filter(|line| line.edge_count() > 0);
    let line = line.ok_or_else(|| fx.error(EffectError::NoSuchLimb(limb + 1)))?;
    let first: usize = figure.outlines().take(limb).map(|line| line.edge_count()).sum();
    let (start, end) = (line.points[0], line.points[line.points.len() - 1]);
    let knee = line.edge_count() / 2;
    let is_left = match fx.choice("side") {
        "drawn" => (end - start).perp_dot(line.points[knee] - start) >= 0.0,
        side => side == "left",
    };
    // The limb is bent to its side and pointed at the target first, and the solver keeps to the side that it finds.
    let rest = Pose::rest(sticks.rig.clone());
    let mut pose = rest.clone();
    let mut posing = pose.posing();
    for (index, [a, b, c]) in line.points.array_windows().enumerate() {
        let bend = angle_between(b - a, c - b);
        let wanted = bend.abs().max(0.3) * if is_left { -1.0 } else { 1.0 };
        posing.turn(2 * (first + index + 1), DVec3::Z * (wanted - bend).to_degrees());
    }
    drop(posing);
    let tip = 2 * (first + line.edge_count()) - 1;
    let aside = angle_between(pose.position(tip).truncate() - start, target - start);
    pose.posing().turn(2 * first, DVec3::Z * aside.to_degrees());
    pose.reach(&[Goal { from: Some(2 * first), ..Goal::at(tip, target.extend(0.0)) }]);
    sticks.deform(fx, drawing, &rest.inbetween(&pose, fx.number("weight")).unwrap_or(pose))
}
