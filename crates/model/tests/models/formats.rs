//! OBJ, STL and PLY.

use super::*;
use kinora_base::Rgb;
use kinora_model::Looks;
use kinora_scene::Finish;

fn ascii_ply() -> String {
    String::from_utf8(samples::ply("ascii")).unwrap()
}

#[test]
fn every_format_gives_a_closed_cube_with_z_reversed() {
    let texts = [("obj", samples::obj()), ("stl", samples::ascii_stl()), ("ply", ascii_ply())];
    let mut files = vec![("STL", samples::binary_stl())];
    files.extend(["binary_little_endian", "binary_big_endian"].map(|format| ("ply", samples::ply(format))));
    for (extension, text) in texts {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let spellings = [text.replace('\n', "\r\n"), text.replace('\n', "\r"), text.replace(' ', "\t "), text];
        files.extend(spellings.map(String::into_bytes).into_iter().chain([utf16]).map(|bytes| (extension, bytes)));
    }
    for (extension, bytes) in files {
        let cube = read(extension, bytes).assemble(WHOLE, None).unwrap();
        assert_bounds(&cube, [0.0, 0.0, -1.0], [1.0, 1.0, 0.0]);
        assert!(area(&cube) == 6.0 && is_closed(&cube), "{extension}");
    }
}

#[test]
fn groups_are_parts_and_materials_come_from_their_library() {
    let model = read("obj", samples::obj());
    assert_eq!(Vec::from_iter(model.part_names()), ["Cube", "Sides", "Lid"]);
    let lid = model.assemble(&["Lid"], None).unwrap();
    assert_bounds(&lid, [0.0, 1.0, -1.0], [1.0, 1.0, 0.0]);
    assert!(!is_closed(&lid));
    let Looks(looks) = Looks::of(&model, &Finish::default());
    assert_eq!(looks[0].components[0].picture.as_ref().unwrap().image.pixel(1, 0).rgb, Rgb::Y);
    assert_eq!(looks[1].components[0].colour.rgb, Rgb::X);
}

#[test]
fn names_in_a_windows_code_page_keep_their_letters() {
    let mut files = Files::default();
    files.0.push(("cube.mtl", b"newmtl \xe4\nKd 1 0 0\nnewmtl \xf6\nKd 0 0 1\n".to_vec()));
    let obj = b"mtllib cube.mtl\no T\xfcr\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl \xe4\nf 1 2 3\nusemtl \xf6\nf 3 2 1";
    let model = Model::read(obj, "obj", &mut files, &OPTIONS).unwrap();
    assert!(model.part_names().any(|name| name == "Tür"));
    let Looks(looks) = Looks::of(&model, &Finish::default());
    assert_eq!([0, 1].map(|number| looks[number].components[0].colour.rgb), [Rgb::X, Rgb::Z]);
}

#[test]
fn a_ply_file_of_triangles_alone_is_checked_like_any_other() {
    let mut bytes = samples::ply("binary_little_endian");
    bytes.truncate(bytes.len() - 6 * 17);
    let count = bytes.windows(6).position(|text| text == b"face 6").unwrap() + 5;
    bytes.splice(count..=count, *b"12");
    for triangle in samples::triangles() {
        bytes.extend([&[3], triangle.map(|index| (index as u32).to_le_bytes()).as_flattened()].concat());
    }
    let cube = read("ply", &bytes).assemble(WHOLE, None).unwrap();
    assert!(area(&cube) == 6.0 && is_closed(&cube) && cube.pieces[0].mesh.swatches.len() == 8);
    let last = bytes.len() - 4;
    bytes[last] = 8;
    assert_refused("ply", &bytes, "face 11: the vertex index 8 is out of range");
}

#[test]
fn rounding_at_a_seam_leaves_a_solid_closed() {
    for (corner, expected) in [("vertex -2.4e-16 0 1e-7", true), ("vertex 0 0 0.001", false)] {
        let text = samples::ascii_stl().replacen("vertex 0 0 0", corner, 1);
        assert_eq!(is_closed(&read("stl", text).assemble(WHOLE, None).unwrap()), expected);
    }
}

#[test]
fn concave_polygons_keep_their_outline() {
    // A fan from the first corner of this U would cover its gap.
    let vertices = "v 0 0 0\nv 3 0 0\nv 3 2 0\nv 2 2 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n";
    for face in ["f 1 2 3 4 5 6 7 8", "f -1 -2 -3 -4 \\\n -5 -6 -7 -8"] {
        assert_eq!(area(&read("obj", format!("{vertices}{face}")).assemble(WHOLE, None).unwrap()), 5.0);
    }
}

#[test]
fn indices_hold_across_the_chunks_of_a_long_file() {
    let triangle =
        |number: usize| format!("v {number} 0 0\nv {number} 1 0\nv {number} 0 1\n# {:999}\nf -3 -2 -1\n", "");
    let text = String::from_iter((0..3000).map(triangle));
    let all = triangles(&read("obj", &text).assemble(WHOLE, None).unwrap());
    assert!((0..3000).all(|number| all[number].iter().all(|corner| corner.x == number as f64)));
    assert_refused("obj", text + "f 1 2 9001", "line 15001: the vertex index 9001 is out of range");
}

#[test]
fn vertex_colours_are_those_of_a_screen() {
    let obj = "v 0 0 0 1 0 0\nv 1 0 0 0 0.5 0\nv 0 1 0 0 0 1\nf 1 2 3";
    for (model, expected) in
        [(read("obj", obj), 0.214), (read("ply", ascii_ply().replace(" 255 0 0", " 0 128 0")), 0.216)]
    {
        let mesh = &model.assemble(WHOLE, None).unwrap().pieces[0].mesh;
        assert!(mesh.swatches[1].colour.unwrap().abs_diff_eq(Rgb::Y * expected, 1e-3));
    }
}

#[test]
fn black_or_white_filler_leaves_a_part_its_material() {
    for filler in ["0 0 0", "1 1 1"] {
        let text =
            format!("mtllib cube.mtl\nusemtl Cap\nv 0 0 0 {filler}\nv 1 0 0 {filler}\nv 0 1 0 {filler}\nf 1 2 3");
        let mesh = &read("obj", text).assemble(WHOLE, None).unwrap().pieces[0].mesh;
        assert_eq!(mesh.swatches[..], [kinora_model::Swatch { material: Some(0), colour: None }]);
    }
}

#[test]
fn a_map_of_opacity_cuts_holes_in_the_colours() {
    let mut files = Files::default();
    files.0.push(("cube.mtl", samples::MTL.replace("Kd 1 1 1", "map_d holes.pgm").into()));
    files.0.push(("holes.pgm", b"P5 2 1 255 \xff\0".into()));
    let model = Model::read(samples::obj().as_bytes(), "obj", &mut files, &OPTIONS).unwrap();
    let image = Looks::of(&model, &Finish::default()).0[0].components[0].picture.clone().unwrap().image;
    assert_eq!([0, 1].map(|column| image.pixel(column, 1).transmit), [0.0, 1.0]);
    assert_eq!(image.pixel(0, 1).rgb, Rgb::Z);
}

#[test]
fn a_reference_is_sought_only_in_the_folder() {
    for reference in ["C:\\Users\\me\\maps\\dots.ppm", "../maps/dots.ppm", "/maps/dots.ppm", "..\\..\\lost.ppm"] {
        let mut files = Files::default();
        files.0.push(("cube.mtl", samples::MTL.replace("maps/dots.ppm", reference).into()));
        let model = Model::read(samples::obj().as_bytes(), "obj", &mut files, &OPTIONS).unwrap();
        assert_eq!(model.warnings.len(), usize::from(reference.contains("lost")), "{:?}", files.1);
    }
}

#[test]
fn a_texture_is_found_before_a_comment_and_through_escapes() {
    for (reference, expected) in [
        ("maps/dots.ppm # from old/b.ppm", "maps/dots.ppm"),
        ("\"a b.ppm\"\t#dots", "a b.ppm"),
        ("Map #2.ppm # dots", "Map #2.ppm"),
        ("a%20b.ppm", "a b.ppm"),
        ("c%20d.ppm", "c%20d.ppm"),
    ] {
        let mut files = Files::default();
        files.0.extend(["a b.ppm", "Map #2.ppm", "c d.ppm", "c%20d.ppm"].map(|name| (name, samples::PICTURE.to_vec())));
        files.0.push(("cube.mtl", samples::MTL.replace("maps/dots.ppm", reference).into()));
        let model = Model::read(samples::obj().as_bytes(), "obj", &mut files, &OPTIONS).unwrap();
        assert!(model.warnings.is_empty(), "{reference}");
        assert_eq!(files.1.last().unwrap(), expected);
    }
}

#[test]
fn nuls_may_pad_an_ascii_stl() {
    let tiny = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n";
    for (text, expected) in [(tiny.to_owned(), 0.5), (samples::ascii_stl(), 6.0)] {
        assert_eq!(area(&read("stl", format!("{text}\0\0\0")).assemble(WHOLE, None).unwrap()), expected);
    }
    assert_refused("stl", &samples::binary_stl()[..84], "it should have 12 triangles");
}

#[test]
fn faults_name_their_cause() {
    let (obj, stl, ply) = (samples::obj(), samples::ascii_stl(), ascii_ply());
    assert_refused("obj", "", "it is empty");
    assert_refused("obj", obj.replace("v 1 0 0", "v 1,5 0 0"), "line 9: expected a number, found `1,5`");
    assert_refused("obj", obj.replace("f 1/1 3", "f 0/1 3"), "the vertex index 0 is out of range");
    assert_refused("obj", obj.replace("/4\n", "/5\n"), "the texture vertex index 5 is out of range");
    assert_refused("obj", obj.replace("v 1 0 0", "v nan 0 0"), "infinite or undefined");
    assert_refused("obj", "v 0 0 0\nv 1 0 0", "2 points but no faces");
    assert_refused("stl", &stl[..stl.len() - 14], "cut short");
    assert_refused("stl", &samples::binary_stl()[..500], "it should have 12 triangles, but ends after 8");
    assert_refused("ply", ply.replace("4 0 2 3 1", "4 0 2 3 8"), "line 22: the vertex index 8 is out of range");
    assert_refused("ply", ply.replace("face 6", "face 7"), "cut short");
    assert_refused("ply", ply.replace("face 6", "face 5"), "more rows than its header says");
    assert_refused("ply", ply.replace("vertex 8", "vertex 4000000000"), "past the elements limit");
    assert_refused("fbx", "Kaydara", "has to be an OBJ, STL, PLY, glTF or GLB file");
}
