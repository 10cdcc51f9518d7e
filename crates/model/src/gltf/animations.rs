//! glTF's animations.

use super::buffers::Buffers;
use super::json::{self, item};
use crate::animation::{Animation, Blend, Channel, Property};
use crate::error::{Result, invalid};
use crate::model::Node;

/// Reads the channels that move nodes of the model. `numbers` has the model's number for each node of the file.
pub fn read(
    source: &json::Animation,
    numbers: &[Option<usize>],
    nodes: &[Node],
    buffers: &Buffers,
) -> Result<Animation> {
    let mut channels = Vec::new();
    for json::Channel { sampler, target } in &source.channels {
        let sampler = item(&source.samplers, *sampler, "sampler")?;
        let Some(&Some(node)) = target.node.map(|node| item(numbers, node, "node")).transpose()? else { continue };
        let output = sampler.output;
        // z is reversed here, as it is in the nodes.
        let (property, width, values) = match &*target.path {
            "translation" => (Property::Translation, 3, buffers.read(output, |[x, y, z]| [x, y, -z])?.into_flattened()),
            "rotation" => {
                (Property::Rotation, 4, buffers.read(output, |[x, y, z, w]| [-x, -y, z, w])?.into_flattened())
            }
            "scale" => (Property::Scale, 3, buffers.read(output, |scale: [f64; 3]| scale)?.into_flattened()),
            "weights" if !nodes[node].weights.is_empty() => {
                (Property::Weights, nodes[node].weights.len(), buffers.read(output, |[weight]| weight)?)
            }
            _ => continue,
        };
        let blend = match &*sampler.interpolation {
            "STEP" => Blend::Step,
            "CUBICSPLINE" => Blend::Cubic,
            _ => Blend::Linear,
        };
        let times = buffers.read(sampler.input, |[time]| time)?;
        if values.len() != times.len() * width * blend.values_per_key() {
            return Err(invalid!("the {} keys of a `{}` have {} numbers", times.len(), target.path, values.len()));
        } else if !times.is_sorted() || !times.iter().chain(&values).all(|number| number.is_finite()) {
            return Err(invalid!("the keys of a `{}` are out of order, infinite or undefined", target.path));
        } else if !times.is_empty() {
            channels.push(Channel { node, property, blend, width, times, values });
        }
    }
    Ok(Animation { name: source.name.clone().unwrap_or_default(), channels })
}
