//! Rigs, their poses, and what follows them.

use super::models::FITTING;
use super::objects::{OBJECT_MODIFIERS, TRANSFORMS};
use super::{BlockSpec, Place, Value, Value::*, WHOLE, Word};

const JOINT_NAMES: Value = List(&[Repeated(&[Text])]);
/// A joint, by its name or its number.
pub(super) const ANY_JOINT: Value = Either(&[&[Text], &[WHOLE]]);
const LIMITS: Value = Optional(&[Float, Float]);

blocks! {
    /// A skeleton, and the words that pose it.
    pub RIG "rig" [RIG_SOURCE, TRANSFORMS, FOLLOW] {
        "turn" [Text, Either(&[&[Vector], &[Float]])] "Turns a joint, in degrees.";
        "slide" [Text, Either(&[&[Vector], &[Float]])] "Moves a sliding or free joint.";
        "morph" [Text, Float] "Sets the weight of a model's morph target, such as a smile.";
        "reach" [Text, Vector] "Bends the limb so that a joint gets to a point.";
        "aim" [Text, Vector] "Bends the limb so that a joint's bone points in a direction.";
        "pin" [Text] "Keeps a joint where it is while other goals are met.";
        "walk" [Block(&WALK)] "Walks the rig along a path.";
        "from" after ["reach", "aim", "pin"] [Text] "The highest joint that may move for the goal.";
        "pole" after ["reach", "aim", "pin"] [Text, Vector] "Turns a joint such as a knee towards a point.";
        "weight" after ["reach", "aim", "pin"] [Float] "How far the limb goes towards the goal, from 0 to 1.";
        "relative" after ["reach", "aim"] [] "Gives the goal around the rig at rest, so that the body carries it.";
    }

    RIG_SOURCE "" [FITTING] {
        Argument "base" [Optional(&[Either(&[&[Pose], &[File(&["bvh", "glb", "gltf"])]])])]
            "A rig, a motion capture or a model to start from.";
        "joint" [Text, Block(&JOINT)] "A named joint of a new rig.";
        "animation" [Either(&[&[Text], &[WHOLE]])] "The model's animation, by its name or its number from 0.";
        "time" [Float, Optional(&[Choice(&["loop"])])] "The second of the motion capture or the animation to take the pose from.";
    }

    /// One joint of a rig.
    pub JOINT "joint" [] {
        Argument "position" [Vector] "Where the joint is at rest.";
        "parent" [Text] "The joint that carries this one.";
        "hinge" [Vector, LIMITS] "Turns about one axis, between two angles.";
        "slide" [Vector, LIMITS] "Moves along one axis, between two distances.";
        "swing" [Float] "How many degrees a ball joint's bone may lean.";
        "twist" [Float, Float] "The angles between which a ball joint's bone may twist.";
        "ball" [] "Turns about any axis.";
        "free" [] "Turns and moves in any way.";
        "fixed" [] "Neither turns nor moves.";
    }

    /// A walk along a path.
    pub WALK "walk" [] {
        "feet" [JOINT_NAMES] "The joints that step.";
        "arms" [JOINT_NAMES] "The joints that swing against the legs.";
        "halt" [] "Starts and ends standing, with the feet together.";
        "path" [List(&[Repeated(&[Vector])])] "The points that the walker passes.";
        "ground" [Object] "The object that the feet stand on.";
        "gait" [Either(&[&[Choice(&["tripod", "wave", "biped", "trot", "run"])], &[Text]])] "The order in which the feet step.";
        "stride" [Float] "The distance between two footholds of one foot.";
        "lift" [Float] "How high a foot is raised.";
        "duty" [Float] "The share of the time that a foot is down.";
        "facing" [Vector] "The way that the rig faces at rest.";
        "distance" [Float] "How far along the path the walker is.";
        "progress" [Float] "The share of the path that has been walked.";
    }

    pub(super) FOLLOW "" [] {
        "follow" [Pose, ANY_JOINT] "Moves with a joint, from the rig's rest to this pose.";
    }

    pub(super) SKIN "skin" [OBJECT_MODIFIERS] {
        Argument "shape" [Object] "A mesh or B-spline surface around the rig at rest.";
        Argument "pose" [Pose] "The pose to bend it into.";
        "bones" [JOINT_NAMES] "The only joints that move the skin.";
        "falloff" [Float] "How sharply a bone's pull weakens with distance.";
    }
}
