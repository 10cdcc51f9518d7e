//! Models from other programs.

use super::objects::OBJECT_MODIFIERS;
use super::textures::{INTERIOR, MATERIAL, TEXTURE, TEXTURE_PARTS};
use super::{BlockSpec, Place, Value::*, Word};

blocks! {
    pub(super) MODEL "model" [FITTING, OBJECT_MODIFIERS] {
        Argument "file" [File(&["glb", "gltf", "obj", "ply", "stl"])] "The model's file.";
        "part" [Text] "Shows only the parts that are named, with all that hangs from them.";
        "pose" [Pose] "Bends and moves the model by a pose of its own rig.";
        "material" [Either(&[&[Text, Block(&MODEL_MATERIAL)], &[Block(&MATERIAL)]])]
            "Changes the model's material of this name, or without a name replaces them all.";
    }

    pub(super) FITTING "" [] {
        "fit" [Float] "Gives the model's longest side this length, centres it in x and z, and stands it on y = 0.";
        "up" [Vector] "The axis that points up in the model's file, such as z.";
    }

    MODEL_MATERIAL "material" [TEXTURE_PARTS] {
        Argument "base" [Optional(&[Declared("material")])] "A material to start from.";
        "texture" [Block(&TEXTURE)] "A layer of the surface, over those before it.";
        "interior" [Block(&INTERIOR)] "What light meets inside the parts of this material.";
    }
}
