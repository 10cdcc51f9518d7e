//! Small models in each format. The tests of the language and of the program use them too.

#![allow(dead_code, reason = "each test binary uses only some")]

/// Returns the corners of a unit cube: bit 0 of the number is x, bit 1 is y and bit 2 is z.
pub fn corner(number: usize) -> [f32; 3] {
    [0, 1, 2].map(|axis| (number >> axis & 1) as f32)
}

/// Its sides, with the top last.
pub const QUADS: [[usize; 4]; 6] = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3]];

pub fn triangles() -> impl Iterator<Item = [usize; 3]> {
    QUADS.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
}

/// Red and green above blue and white.
pub const PICTURE: &[u8] = b"P6\n2 2\n255\n\xff\0\0\0\xff\0\0\0\xff\xff\xff\xff";

pub const MTL: &str =
    "newmtl Paper\nKd 1 1 1\nmap_Kd -s 1 1 1 maps/dots.ppm\n\nnewmtl Cap\nKd 1 0 0\nKs 0.5 0.5 0.5\nNs 250\n";

/// Returns a cube whose sides are the group "Sides" in "Paper", and whose top is "Lid" in "Cap".
pub fn obj() -> String {
    let mut text = "# A cube\nmtllib cube.mtl\no Cube\nvt 0 0\nvt 0 1\nvt 1 1\nvt 1 0\n".to_owned();
    text.extend((0..8).map(corner).map(|[x, y, z]| format!("v {x} {y} {z}\n")));
    for (number, [a, b, c, d]) in QUADS.map(|quad| quad.map(|corner| corner + 1)).into_iter().enumerate() {
        text += ["g Sides\nusemtl Paper\n", "", "", "", "", "g Lid\nusemtl Cap\n"][number];
        text += &format!("f {a}/1 {b}/2 {c}/3 {d}/4\n");
    }
    text
}

pub fn ascii_stl() -> String {
    let facet = |triangle: [usize; 3]| {
        let vertices = triangle.map(corner).map(|[x, y, z]| format!("  vertex {x} {y} {z}\n"));
        format!("facet normal 0 0 0\n outer loop\n{} endloop\nendfacet\n", vertices.concat())
    };
    format!("solid Cube\n{}endsolid Cube\n", String::from_iter(triangles().map(facet)))
}

/// Returns a cube in binary STL. Like many such files, it starts with the word that marks an ASCII file.
pub fn binary_stl() -> Vec<u8> {
    let mut bytes = [format!("{:80}", "solid Cube").as_bytes(), &12_u32.to_le_bytes()].concat();
    for triangle in triangles() {
        bytes.extend([&[0; 12], &floats(triangle.map(corner).as_flattened())[..], &[0; 2]].concat());
    }
    bytes
}

/// Returns a cube of quads whose corners have their places as colours. `format` is the header's word.
pub fn ply(format: &str) -> Vec<u8> {
    let mut bytes = format!(
        "ply\nformat {format} 1.0\ncomment A cube\nelement vertex 8\nproperty float x\nproperty float y\n\
         property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nelement face 6\n\
         property list uchar int vertex_indices\nend_header\n"
    )
    .into_bytes();
    let word = |bits: u32| if format.contains("big") { bits.to_be_bytes() } else { bits.to_le_bytes() };
    for place @ [x, y, z] in (0..8).map(corner) {
        let colour @ [red, green, blue] = place.map(|part| 255 * part as u8);
        bytes.extend(match format {
            "ascii" => format!("{x} {y} {z} {red} {green} {blue}\n").into_bytes(),
            _ => [place.map(|part| word(part.to_bits())).as_flattened(), &colour].concat(),
        });
    }
    for quad @ [a, b, c, d] in QUADS {
        bytes.extend(match format {
            "ascii" => format!("4 {a} {b} {c} {d}\n").into_bytes(),
            _ => [&[4], quad.map(|index| word(index as u32)).as_flattened()].concat(),
        });
    }
    bytes
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// Returns the JSON and the buffer of a model with two cubes and a bending column.
///
/// "Lid" and "Spare" share a cube with a red top, at x = 2 and x = 4. "Arm" is 1 x 2 x 1, and its top follows the
/// joint "Elbow" at y = 1. "Wave" turns that by a right angle about z in a second. "Swell" brings in the morph target
/// "Bulge", which lifts the top by 1.
pub fn gltf_parts() -> (String, Vec<u8>) {
    let each = |values: &dyn Fn([f32; 3]) -> Vec<f32>| floats(&Vec::from_iter((0..8).map(corner).flat_map(values)));
    let indices = Vec::from_iter(triangles().flatten().map(|index| index as u8));
    let unbind = |y: f32| [1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -y, 0.0, 1.0];
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let accessors = [
        ("VEC3", 5126, 8, each(&|place| place.into())),
        ("VEC3", 5126, 8, each(&|[x, y, z]| vec![x, 2.0 * y, z])),
        ("VEC2", 5126, 8, each(&|[x, y, _]| vec![x, 1.0 - y])),
        ("SCALAR", 5121, 36, indices.clone()),
        ("SCALAR", 5121, 30, indices[..30].into()),
        ("SCALAR", 5121, 6, indices[30..].into()),
        ("VEC4", 5121, 8, [0, 1, 0, 0].repeat(8)),
        ("VEC4", 5126, 8, each(&|[_, y, _]| vec![1.0 - y, y, 0.0, 0.0])),
        ("VEC3", 5126, 8, each(&|[_, y, _]| vec![0.0, y, 0.0])),
        ("MAT4", 5126, 2, floats([0.0, 1.0].map(unbind).as_flattened())),
        ("SCALAR", 5126, 2, floats(&[0.0, 1.0])),
        ("VEC4", 5126, 2, floats(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half])),
    ];
    let (mut buffer, mut views) = (Vec::new(), Vec::new());
    for bytes in accessors.iter().map(|accessor| &accessor.3[..]).chain([PICTURE]) {
        views.push(format!(r#"{{"buffer":0,"byteOffset":{},"byteLength":{}}}"#, buffer.len(), bytes.len()));
        buffer.extend(bytes);
        buffer.resize(buffer.len().next_multiple_of(4), 0);
    }
    let accessors = accessors.iter().enumerate().map(|(view, (kind, component, count, _))| {
        format!(r#"{{"bufferView":{view},"type":"{kind}","componentType":{component},"count":{count}}}"#)
    });
    let json = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,2,3,4]}],
"nodes":[{"name":"root","children":[1]},{"name":"Elbow","translation":[0,1,0]},{"name":"Arm","mesh":0,"skin":0},
 {"name":"Lid","mesh":1,"translation":[2,0,0]},{"name":"Spare","mesh":1,"translation":[4,0,1]}],
"meshes":[{"extras":{"targetNames":["Bulge"]},"primitives":[{"indices":3,"material":0,"targets":[{"POSITION":8}],
  "attributes":{"POSITION":1,"TEXCOORD_0":2,"JOINTS_0":6,"WEIGHTS_0":7}}]},
 {"primitives":[{"attributes":{"POSITION":0,"TEXCOORD_0":2},"indices":4,"material":0},
  {"attributes":{"POSITION":0},"indices":5,"material":1}]}],
"skins":[{"joints":[0,1],"inverseBindMatrices":9}],
"animations":[{"name":"Wave","samplers":[{"input":10,"output":11}],
  "channels":[{"sampler":0,"target":{"node":1,"path":"rotation"}}]},
 {"name":"Swell","samplers":[{"input":10,"output":10}],"channels":[{"sampler":0,"target":{"node":2,"path":"weights"}}]}],
"materials":[{"name":"Paper","pbrMetallicRoughness":{"baseColorTexture":{"index":0},"metallicFactor":0}},
 {"name":"Cap","pbrMetallicRoughness":{"baseColorFactor":[1,0,0,1],"metallicFactor":1,"roughnessFactor":0.3}}],
"textures":[{"source":0}],"images":[{"bufferView":12}],"buffers":[{"byteLength":0}],"#;
    let lists =
        format!(r#""accessors":[{}],"bufferViews":[{}]}}"#, Vec::from_iter(accessors).join(","), views.join(","));
    (json.replace(r#""byteLength":0"#, &format!(r#""byteLength":{}"#, buffer.len())) + &lists, buffer)
}

/// Returns the JSON of [`gltf_parts`], with its buffer at this URI.
pub fn gltf(uri: &str) -> String {
    gltf_parts().0.replace(r#""buffers":[{"#, &format!(r#""buffers":[{{"uri":"{uri}","#))
}

pub fn glb() -> Vec<u8> {
    let (json, buffer) = gltf_parts();
    glb_of(json.as_bytes(), &buffer)
}

pub fn glb_of(json: &[u8], buffer: &[u8]) -> Vec<u8> {
    let (word, mut json) = (|number: usize| (number as u32).to_le_bytes(), json.to_vec());
    json.resize(json.len().next_multiple_of(4), b' ');
    let length = word(28 + json.len() + buffer.len());
    [b"glTF", &word(2)[..], &length, &word(json.len()), b"JSON", &json, &word(buffer.len()), b"BIN\0", buffer].concat()
}
