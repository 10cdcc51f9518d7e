//! Reading large models: binary ones beside the building of their BVH, and OBJ beside assimp's reader.

use super::measure::{Usage, kinora, measure_in};
use std::fs::File;
use std::io::{BufWriter, Write};
use xtask::Result;

/// The best of so many runs counts.
const RUNS: usize = 3;

type Writer = fn(&Sheet, &mut BufWriter<File>) -> std::io::Result<()>;

/// A rippled square.
struct Sheet {
    vertices: Vec<[f32; 3]>,
    faces: Vec<[u32; 3]>,
}

pub fn run(triangles: u32) -> Result<()> {
    let (kinora, folder, sheet) = (kinora()?, tempfile::tempdir()?, Sheet::new((triangles / 2).isqrt()));
    let best = |program: &std::ffi::OsStr, arguments: &str| -> Result<Usage> {
        let once = |_| measure_in(&folder, program, arguments);
        let runs = (0..RUNS).map(once).collect::<Result<Vec<_>>>()?;
        Ok(runs.into_iter().min_by(|one, other| one.wall.total_cmp(&other.wall)).ok_or("no run")?)
    };
    println!("{} triangles. Times are wall, CPU (s).\n", sheet.faces.len());
    println!("| format | file (MB) | reading | BVH | memory (MB) | assimp's reading |\n|---|---|---|---|---|---|");
    let writers: [(&str, Writer); 4] =
        [("stl", Sheet::stl), ("ply", Sheet::ply), ("glb", Sheet::glb), ("obj", Sheet::obj)];
    for (format, write) in writers {
        let path = folder.path().join(format!("sheet.{format}"));
        let mut file = BufWriter::new(File::create(&path)?);
        write(&sheet, &mut file)?;
        file.flush()?;
        std::fs::write(folder.path().join("sheet.pov"), format!("model {{ \"sheet.{format}\" translate 3 * z }}"))?;
        // Checking builds no BVH, and a picture of one pixel adds little else.
        let read = best(kinora.as_os_str(), "check sheet.pov")?;
        let whole = best(kinora.as_os_str(), "+Isheet.pov +W1 +H1 -F -D")?;
        // `--raw` leaves out all of assimp's steps after reading.
        let peer = best("assimp".as_ref(), &format!("info sheet.{format} --raw --silent"));
        let peer = peer.map_or_else(|cause| format!("not run: {cause}"), |usage| usage.to_string());
        let (size, [wall, cpu]) = (path.metadata()?.len() / 1_000_000, [whole.wall - read.wall, whole.cpu - read.cpu]);
        println!("| {format} | {size} | {read} | {wall:.2}, {cpu:.2} | {:.0} | {peer} |", whole.megabytes);
        std::fs::remove_file(path)?;
    }
    Ok(())
}

fn put_floats(file: &mut impl Write, floats: &[f32]) -> std::io::Result<()> {
    floats.iter().try_for_each(|float| file.write_all(&float.to_le_bytes()))
}

fn put_words(file: &mut impl Write, words: &[u32]) -> std::io::Result<()> {
    words.iter().try_for_each(|word| file.write_all(&word.to_le_bytes()))
}

impl Sheet {
    /// Makes one of `side` x `side` squares.
    fn new(side: u32) -> Self {
        let grid = |count: u32| (0..count).flat_map(move |row| (0..count).map(move |column| [column, row]));
        let vertex = |steps: [u32; 2]| {
            let [x, y] = steps.map(|step| 2.0 * step as f32 / side as f32 - 1.0);
            let ripple = (6.0 * (x * x + y * y)).fract();
            [x, y, 0.2 * ripple * (1.0 - ripple)]
        };
        let square = |[column, row]: [u32; 2]| {
            let (near, far) = (row * (side + 1) + column, (row + 1) * (side + 1) + column);
            [[near, near + 1, far], [near + 1, far + 1, far]]
        };
        Self { vertices: grid(side + 1).map(vertex).collect(), faces: grid(side).flat_map(square).collect() }
    }

    fn stl(&self, file: &mut BufWriter<File>) -> std::io::Result<()> {
        file.write_all(&[0; 80])?;
        put_words(file, &[self.faces.len() as u32])?;
        self.faces.iter().try_for_each(|face| {
            put_floats(file, &[0.0, 0.0, 1.0])?;
            put_floats(file, face.map(|vertex| self.vertices[vertex as usize]).as_flattened())?;
            file.write_all(&[0; 2])
        })
    }

    fn ply(&self, file: &mut BufWriter<File>) -> std::io::Result<()> {
        writeln!(file, "ply\nformat binary_little_endian 1.0\nelement vertex {}", self.vertices.len())?;
        writeln!(file, "property float x\nproperty float y\nproperty float z\nelement face {}", self.faces.len())?;
        writeln!(file, "property list uchar int vertex_indices\nend_header")?;
        put_floats(file, self.vertices.as_flattened())?;
        self.faces.iter().try_for_each(|face| file.write_all(&[3]).and_then(|()| put_words(file, face)))
    }

    fn glb(&self, file: &mut BufWriter<File>) -> std::io::Result<()> {
        let (vertices, faces) = (self.vertices.len() as u32, self.faces.len() as u32);
        let length = 12 * (vertices + faces);
        let document = serde_json::json!({
            "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "accessors": [
                { "bufferView": 0, "componentType": 5126, "type": "VEC3", "count": vertices },
                { "bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 3 * faces },
            ],
            "bufferViews": [
                { "buffer": 0, "byteLength": 12 * vertices },
                { "buffer": 0, "byteOffset": 12 * vertices, "byteLength": 12 * faces },
            ],
            "buffers": [{ "byteLength": length }],
        });
        let mut json = document.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let [magic, text, binary] = [*b"glTF", *b"JSON", *b"BIN\0"].map(u32::from_le_bytes);
        put_words(file, &[magic, 2, 28 + json.len() as u32 + length, json.len() as u32, text])?;
        file.write_all(&json)?;
        put_words(file, &[length, binary])?;
        put_floats(file, self.vertices.as_flattened())?;
        put_words(file, self.faces.as_flattened())
    }

    fn obj(&self, file: &mut BufWriter<File>) -> std::io::Result<()> {
        self.vertices.iter().try_for_each(|[x, y, z]| writeln!(file, "v {x:.6} {y:.6} {z:.6}"))?;
        self.faces.iter().try_for_each(|[a, b, c]| writeln!(file, "f {} {} {}", a + 1, b + 1, c + 1))
    }
}
