//! The syntax crate's table of words and its reading of effects agree with the evaluator.

use crate::{Folder, Job, evaluate};
use kinora_base::Content;
use kinora_lang::{Diagnostic, Setup, Unsaved};
use kinora_syntax::schema::{self, BlockSpec, Place, Value, Word};
use kinora_syntax::{Keyword, SyntaxTree, apply};
use std::collections::BTreeSet;
use std::path::Path;

/// Declares a value of each kind that the table names.
const PRELUDE: &str = r#"
#declare A_object = bspline { size 2, 2 points { 0, x, y, x + y } } #declare A_texture = texture { }
#declare A_pigment = pigment { } #declare A_normal = normal { } #declare A_finish = finish { }
#declare A_material = material { } #declare A_interior = interior { } #declare A_media = media { }
#declare A_transform = transform { } #declare A_camera = camera { } #declare A_fog = fog { }
#declare A_rainbow = rainbow { color_map { [0 rgb 1] } } #declare A_sky_sphere = sky_sphere { pigment { } }
#declare A_color_map = color_map { [0 rgb 1] } #declare A_pigment_map = pigment_map { [0 rgb 1] }
#declare A_density_map = density_map { [0 rgb 1] } #declare A_normal_map = normal_map { [0 bozo] }
#declare A_slope_map = slope_map { [0 <0, 1>] } #declare A_texture_map = texture_map { [0 A_texture] }
#declare A_spline = spline { 0, x } #declare A_drawing = drawing { circle { 0, 1 } }
#declare A_stream = seed(1); #declare A_vector = x; #declare A_value = 1; #declare A_array = array[2] { x, y }
#declare A_grid = data { "a.npz" "rho" } #declare A_pair = array[2] { 0, 1 } #declare A_face = array[1] { <0, 1, 1> }
#declare A_bond = array[1] { <0, 1> } #declare A_rig = rig { joint "root" { y free } joint "knee" { <0, 0.5, 0.3> parent "root" } joint "foot" { 0 parent "knee" }
  joint "other knee" { <1, 0.5, 0.3> parent "root" } joint "other foot" { x parent "other knee" } }
"#;

const BVH: &str = "HIERARCHY ROOT root { OFFSET 0 0 0 CHANNELS 1 Xposition End Site { OFFSET 0 1 0 } }
MOTION\nFrames: 1\nFrame Time: 1\n0\n";

/// Blocks that need more than their arguments: what follows those, with `@` for the row under test. One has to do.
fn templates(block: &BlockSpec) -> &'static [&'static str] {
    match block.name {
        "" if std::ptr::eq(block, &schema::DECLARATION) => &["#declare Declared = @"],
        "pigment" | "density" | "pigment_pattern" => &["@", "@ color_map { [0 rgb 1] }"],
        "normal" => &["@", "@ normal_map { [0 bozo] }"],
        "texture" => &["@", "@ texture_map { [0 A_texture] }", "bozo @ texture_map { [0 A_texture] }"],
        "tiles" => &["texture { } tile2 texture { } @", "texture { } @ texture { }"],
        "material_map" => &["@ texture { }"],
        "sky_sphere" => &["@ pigment { }"],
        "rainbow" => &["@ color_map { [0 rgb 1] }"],
        "spline" => &["@ 0, x"],
        "camera" => &["@", "user_defined @"],
        "function" => &["x @", "@"],
        "bokeh" => &["pigment { } @", "@"],
        "contained_by" => &["box { 0, 1 } @", "@"],
        "object" | "looks_like" | "projected_through" => &["A_object @", "@"],
        "union" | "merge" | "intersection" | "difference" | "composite" | "light_group" => &["A_object @"],
        "mesh" => &["triangle { x, y, z } @"],
        "mesh2" => &["vertex_vectors { 3, x, y, z } normal_vectors { 3, x, y, z } face_indices { 1, <0, 1, 2> } @"],
        "blob" => &["sphere { 0, 1, 2 } @"],
        "polynomial" => &["xyz(2, 0, 0): 1 @"],
        "linear" | "radial" => &["[0 rgb 1] @"],
        "outline" => &["<0, 0> @ <9, 9>"],
        "rig" => &["A_rig @", "@", "\"a.bvh\" @", "\"a.glb\" @"],
        "walk" => &["feet { \"foot\", \"other foot\" } path { 0, z } @"],
        "contour" => &["level 1 @"],
        "joint" => &["@", "@ } joint \"root\" { y"],
        "bspline" => &[
            "A_object @",
            "size 2, 2 points { 0, x, y, x + y } @",
            "size 2, 2 @",
            "@",
            "size 3, 3 points { 0 x y z 0 x y z 0 } @",
        ],
        _ => &["@"],
    }
}

/// Values for the rows that not just any of their kind will suit. They still have to be of that kind.
fn special_values(block: &str, row: &str) -> Option<&'static [&'static str]> {
    Some(match (block, row) {
        (_, "matrix") => &["<1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0>"],
        (_, "follow") => &["A_rig, \"foot\"", "A_rig, 1"],
        ("model" | "rig", "up") => &["z"],
        ("model", "part") => &["\"Lid\""],
        ("model", "pose") => &["rig { \"a.glb\" }"],
        ("model", "material") => &["\"Cap\" { }", "{ }"],
        ("rig", "animation") => &["\"Wave\"", "1"],
        ("rig", "morph") => &["\"Bulge\", 0.5"],
        (_, "alpha" | "filter" | "transmit") if block.contains("map") || block == "image_pattern" => &["all 0.5"],
        ("height_field", "image") => &["function 2, 2 { x }", "png \"a.png\""],
        ("image_map", "interpolate") => &["2"],
        ("cel" | "drawing", "inbetween") => &["{ A_drawing, A_drawing, 0.5 }"],
        ("cel" | "drawing", "weight") => &["300"],
        ("cmap", "charset") => &["1252", "utf8", "ascii"],
        ("rig", "scale") => &["2"],
        ("", "array") => &["mixed [1] { 1 }", "[2][2]", ""],
        ("warp", "repeat") => &["x"],
        ("function", "formula") => &["x + 1"],
        ("function", "internal") => &["(1)"],
        (_, "potential") => &["{ blob { sphere { 0, 1, 2 } } } threshold on"],
        ("data", "source") => &["A_array", "\"a.npz\" \"pos\"", "data { A_array }"],
        ("contour" | "volume", "volume") => &["A_grid", "data { A_grid }"],
        ("triangles", "faces") => &["A_face"],
        ("tubes", "ends") => &["A_array", ""],
        ("tubes", "pairs") => &["A_bond"],
        ("volume", "range") => &["0, 1"],
        ("spheres" | "tubes", "radius") => &["0.5", "A_pair", "data { A_pair }"],
        ("contour", "colormap") => &["\"gray\", A_grid"],
        ("spheres" | "tubes" | "triangles", "colormap") => &["\"gray\", A_pair", "\"gray\", data { A_pair }, 0, 1"],
        ("spheres" | "tubes" | "triangles", "colors" | "colours") => &["A_array", "A_array, A_pair"],
        ("lemon", "arc radius") => &["9"],
        ("ovus", "radius") => &["9"],
        ("polygon", "points") => &["4, x, y, 0, x"],
        ("lathe" | "sor", "points") => &["4, <1, 0>, <2, 1>, <2, 2>, <1, 3>"],
        ("prism", "points") => &["8, <0, 0>, <1, 0>, <1, 1>, <0, 1>, <0, 1>, <0, 0>, <1, 0>, <0, 0>"],
        ("sphere_sweep", "spheres") => &["4, 0, 1, x, 1, y, 1, z, 1"],
        ("bicubic_patch", "points") => &["0 x y z 0 x y z 0 x y z 0 x y z"],
        ("cubic", "coefficients") => &["<1,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,1>"],
        ("quartic", "coefficients") => {
            &["<1,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,0, 0,0,0,0,1>"]
        }
        ("poly", "coefficients") => &["<1,0,0,0,0, 0,0,0,0,1>"],
        ("polynomial", "xyz") => &["(0, 1, 0): 2"],
        ("mesh2", "vertex_vectors" | "normal_vectors") => &["{ 3, x, y, z }"],
        ("mesh2", "face_indices" | "normal_indices") => &["{ 1, <0, 1, 2> }"],
        ("mesh2", "uv_vectors") => &["{ 3, u, v, u + v }"],
        ("mesh2", "uv_indices") => &["{ 1, <0, 0, 0> }"],
        ("mesh_camera", "meshes") => &["mesh { triangle { x, y, z } }"],
        ("cmap", "platform") => &["3"],
        ("inbetween", "first" | "second") => &["A_object", "A_drawing", "A_rig"],
        ("inbetween", "progress") => &["uv_mapping function { u }", "0.5"],
        ("rig", "turn" | "slide" | "aim") => &["\"root\", <1, 0, 0>"],
        ("rig", "reach") => &["\"foot\", <0, 0.1, 0>"],
        ("rig", "pin" | "from") => &["\"foot\""],
        ("rig", "pole") => &["\"knee\", z"],
        ("joint", "parent") => &["\"root\""],
        ("joint", "twist") => &["-9, 9"],
        ("joint", "hinge" | "slide") => &["x, -9, 9", "x"],
        ("walk", "feet" | "arms") | ("skin", "bones") => &["{ \"foot\", \"other foot\" }"],
        ("walk", "path") => &["{ 0, z }"],
        ("walk", "ground") => &["plane { y, 0 }"],
        ("walk", "gait") => &["wave", "\"wave\""],
        ("bspline", "size") => &["2, 2", "2"],
        ("bspline", "closed") => &["u", "v"],
        ("bspline", "u_knots" | "v_knots") => &["{ 0, 0, 1, 1 }"],
        ("bspline", "points" | "revolve") => &["{ z, x, y, x + y }"],
        ("bspline", "fit") => &["{ 0, x, y, x + y }", "2, 2 { 0, x, y, x + y }"],
        ("bspline", "loft") => &["{ section { 0, x } section { y, x + y } }"],
        ("bspline", "weights") => &["{ 1, 2, 1, 1 }"],
        ("bspline", "colours" | "colors") => &["{ rgb 1, rgb 1, rgb 1, rgb 0 }", "pigment { rgb 1 }"],
        _ => return None,
    })
}

/// Writes values of the table's kinds. The braces of the block `hole` get `@` for their contents.
struct Writer {
    hole: Option<&'static BlockSpec>,
    vectors: usize,
}

impl Writer {
    fn new(hole: Option<&'static BlockSpec>) -> Self {
        Self { hole, vectors: 0 }
    }

    fn row(&mut self, block: &BlockSpec, row: &Word) -> Vec<String> {
        let special = special_values(block.name, row.name).filter(|_| self.hole.is_none());
        let values = special.map_or_else(|| self.run(row.values), |all| all.iter().map(|&it| it.into()).collect());
        values.iter().map(|values| format!("{} {values}", if row.is_written() { row.name } else { "" })).collect()
    }

    /// Returns enough ways to write some values that each way to write each of them is among those.
    fn run(&mut self, values: &[Value]) -> Vec<String> {
        side_by_side(Vec::from_iter(values.iter().map(|value| self.value(value))))
    }

    fn arguments(&mut self, block: &BlockSpec) -> Vec<String> {
        let arguments = block.rows().filter(|row| row.place == Place::Argument && !is_base(row));
        side_by_side(Vec::from_iter(arguments.map(|row| self.row(block, row))))
    }

    fn value(&mut self, value: &Value) -> Vec<String> {
        let around = |texts: Vec<String>, open, close| texts.iter().map(|it| format!("{open} {it} {close}")).collect();
        self.vectors += usize::from(matches!(value, Value::Uv | Value::Vector));
        let n = self.vectors;
        vec![match *value {
            Value::Float => "0.5".into(),
            Value::Integer(least, most) => 1.clamp(least, most).to_string(),
            Value::Switch => return vec!["on".into(), String::new()],
            Value::Uv => format!("<{n}, {}>", n * n),
            Value::Vector => format!("<{n}, {}, {}>", n * n, n * n * n + 1),
            Value::Vector4 => "<0, 0, 0.5, 0.5>".into(),
            Value::Coefficients => "<1, 0, 0, 0, 0>".into(),
            Value::Colour => "rgb 0.5".into(),
            Value::Text => "\"foot\"".into(),
            Value::File(["ttf", ..]) => "\"crystal.ttf\"".into(),
            Value::File(extensions) => format!("\"a.{}\"", extensions.first().unwrap_or(&"txt")),
            // The scratch folder has an image in only one of the formats.
            Value::Choice(["png", ..]) => "png".into(),
            Value::Choice(words) => return words.iter().map(|&word| word.into()).collect(),
            Value::Declared(kind) => format!("A_{kind}"),
            Value::Object => "A_object".into(),
            Value::Drawing => "A_drawing".into(),
            Value::Pose => "A_rig".into(),
            Value::Function => "function { x + y }".into(),
            Value::Effect => "spin { 9 }".into(),
            Value::Any => "1".into(),
            Value::Colon => ":".into(),
            Value::Block(block) if self.hole.is_some_and(|hole| std::ptr::eq(hole, block)) => "{ @ }".into(),
            Value::Block(block) => {
                let arguments = Self::new(None).arguments(block).remove(0);
                format!("{{ {arguments} {} }}", templates(block)[0].replace('@', ""))
            }
            Value::List(values) => return around(self.run(values), "{", "}"),
            Value::Parenthesised(values) => return around(self.run(values), "(", ")"),
            Value::Entry(values, _) => return around(self.run(values), "[", "]"),
            Value::Optional(values) => return [self.run(values), vec![String::new()]].concat(),
            Value::Repeated(values) => return self.run(values),
            Value::Either(choices) => return choices.iter().flat_map(|values| self.run(values)).collect(),
        }]
    }
}

/// Returns whether a row is the declared value that a block may start from.
fn is_base(row: &Word) -> bool {
    row.place == Place::Argument && matches!(row.values, [Value::Optional(_)]) && matches!(row.name, "base" | "object")
}

fn side_by_side(columns: Vec<Vec<String>>) -> Vec<String> {
    let line = |at: usize| {
        let cells = columns.iter().map(|column| column[at.min(column.len() - 1)].trim()).filter(|it| !it.is_empty());
        // A comma stands between two values, but not after a word such as `albedo` that belongs to the second.
        let is_value = |cell: &str| cell.starts_with(|first: char| first.is_ascii_digit() || "<\"A".contains(first));
        cells.fold((String::new(), false), |(line, after_value), cell| {
            (
                format!("{line}{} {cell}", if after_value && is_value(cell) { "," } else { "" }),
                is_value(cell) || cell.contains(' ') || cell == "none",
            )
        })
    };
    (0..columns.iter().map(Vec::len).max().unwrap_or(1)).map(|at| line(at).0).collect()
}

/// One evaluator for all the scenes of a test.
struct Checker {
    folder: Folder,
    job: Job,
}

impl Checker {
    fn new() -> Self {
        let folder = Folder::new();
        folder
            .write("a.df3", [0, 1, 0, 1, 0, 1, 9])
            .write("a.bvh", BVH)
            .write("a.wav", crate::wav::mono_wav(100, &[0; 800]));
        // The table's strings are all "foot", so a material gets that name too.
        let (json, buffer) = crate::model_samples::gltf_parts();
        folder.write("a.glb", crate::model_samples::glb_of(json.replace("Paper", "foot").as_bytes(), &buffer));
        folder.write("a.png", include_bytes!("../../../kinora/tests/pictures/text/letters.png"));
        folder.write("a.npz", crate::data::sample());
        folder.write("a.svg", include_bytes!("../../../../examples/duck.svg"));
        Self { job: folder.job(Setup { dry_run: true, ..Setup::default() }), folder }
    }

    fn fault(&mut self, scene: &str) -> Option<Box<Diagnostic>> {
        let is_used =
            |declaration: &&str| declaration.split_once(" =").is_some_and(|(name, _)| scene.contains(name.trim()));
        let prelude = String::from_iter(PRELUDE.split("#declare").filter(is_used).map(|it| format!("#declare{it}")));
        let prelude = prelude.replace('\n', " ");
        let text = format!("#version 3.7; global_settings {{ assumed_gamma 1 }} {prelude}\n{scene}").into_bytes();
        self.job.evaluator.revise(Unsaved::from([(self.folder.path("scene.pov"), text.into())]), Default::default());
        self.job.at(0.0).result.err()
    }

    /// Finds a scene that evaluates with `text` written for a row, and returns it with `@` in that text's place.
    fn place(&mut self, context: &str, block: &BlockSpec, row: &Word, text: &str) -> Result<String, String> {
        let mut faults = String::new();
        // What the `object` pattern chooses between depends on the block that it stands in.
        let holder = match (block.name, row.name) {
            ("object", "pigment" | "density" | "normal") if block.own.len() > 1 => row.name,
            ("object", "colour") => "pigment",
            _ => "texture",
        };
        let context = context.replacen("texture ", &format!("{holder} "), 1);
        let earlier = row.after.first().and_then(|&word| block.word(word));
        let earlier = earlier.map_or(String::new(), |earlier| Writer::new(None).row(block, earlier).remove(0));
        for arguments in Writer::new(None).arguments(block) {
            for template in templates(block) {
                let body = match row.place {
                    Place::Leading | Place::Argument => format!("@ {arguments} {}", template.replace('@', "")),
                    _ => format!("{arguments} {}", template.replace('@', &format!("{earlier} @"))),
                };
                let scene = context.replace('@', &body);
                match self.fault(&scene.replace('@', text)) {
                    None => return Ok(scene),
                    Some(fault) => faults += &format!("\n  {}: {}", scene.replace('@', text), fault.message),
                }
            }
        }
        Err(faults)
    }

    /// Lists every block with a scene that has `@` for the block's contents.
    fn contexts(&mut self) -> Vec<(&'static BlockSpec, String)> {
        let (mut found, mut next) = (vec![(&schema::DECLARATION, "@".to_owned()), (&schema::SCENE, "@".into())], 0);
        while let Some((block, context)) = found.get(next).cloned() {
            for (&inner, row) in schema::blocks().iter().flat_map(|inner| block.rows().map(move |row| (inner, row))) {
                if found.iter().any(|(known, _)| std::ptr::eq(*known, inner)) || !holds(row.values, inner) {
                    continue;
                }
                let texts = Writer::new(Some(inner)).row(block, row);
                let text = texts.iter().find(|text| text.contains('@')).expect("a hole");
                let whole = text.replace("{ @ }", &Writer::new(None).value(&Value::Block(inner))[0]);
                let scene = match row.place {
                    Place::Argument => Ok(context.replace('@', "\"crystal.ttf\" @ \"a\" 1, 0")),
                    _ => self.place(&context, block, row, &whole),
                };
                found.extend(scene.map(|scene| (inner, scene.replace('@', text))));
            }
            next += 1;
        }
        found
    }
}

fn holds(values: &[Value], block: &BlockSpec) -> bool {
    values.iter().any(|value| match *value {
        Value::Block(inner) => std::ptr::eq(inner, block),
        Value::Optional(inner) | Value::Repeated(inner) => holds(inner, block),
        Value::Either(choices) => choices.iter().any(|inner| holds(inner, block)),
        _ => false,
    })
}

/// Returns whether the tree reads the text at the `@` of a scene as one item of this row.
fn is_one_item(scene: &str, text: &str, row: &Word) -> bool {
    let (tree, text) = (SyntaxTree::new(scene.replace('@', text.trim())), text.trim());
    let start = scene.find('@').unwrap_or_default();
    let Some(block) = tree.enclosing_block(start) else { return true };
    let is_it = |item: &kinora_syntax::Item| tree.bytes_of(item.tokens.clone()) == (start..start + text.len());
    tree.items(block).iter().any(|item| is_it(item) && item.name() == row.name)
}

/// Returns whether a row is a kind of curve that the evaluator reads for a shape only to say that the shape cannot use
/// it.
fn is_refused(block: &str, row: &str) -> bool {
    matches!((block, row), ("lathe" | "prism", "b_spline") | ("sphere_sweep", "quadratic_spline" | "bezier_spline"))
}

#[test]
fn every_row_of_every_block_is_evaluated_and_read_as_one_item() {
    let (mut checker, mut faults) = (Checker::new(), Vec::new());
    assert_eq!(checker.fault("A_object").map(|fault| fault.to_string()), None);
    let contexts = checker.contexts();
    for (block, context) in &contexts {
        for arguments in Writer::new(None).arguments(block).iter().filter(|_| !block.name.is_empty()) {
            let scene = context.replace('@', &format!("{arguments} {}", templates(block)[0].replace('@', "")));
            faults.extend(checker.fault(&scene).map(|fault| format!("{scene}: {}", fault.message)));
        }
        let rows = block.rows().filter(|row| row.place != Place::Argument || is_base(row));
        for row in rows.filter(|row| !is_refused(block.name, row.name)) {
            for text in Writer::new(None).row(block, row).iter().filter(|text| !text.trim().is_empty()) {
                match checker.place(context, block, row, text) {
                    Ok(scene) if is_one_item(&scene, text, row) => {}
                    Ok(scene) => faults.push(format!("the tree misreads `{text}` in {scene}")),
                    Err(fault) => faults.push(format!("`{}` in `{}`:{fault}", row.name, block.name)),
                }
            }
        }
    }
    let is_reached = |block: &&&BlockSpec| contexts.iter().any(|(known, _)| std::ptr::eq(*known, **block));
    faults.extend(schema::blocks().iter().filter(|block| !is_reached(block)).map(|block| format!("no {block:?}")));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_built_in_word_is_evaluated() {
    let (mut checker, mut faults) = (Checker::new(), Vec::new());
    for row in schema::BUILTINS.rows() {
        let texts = match row.name {
            "ease" => vec!["ease(\"smooth\", 0.5)".into()],
            "loop" => vec!["loop(2, \"mirror\", clock)".into()],
            "stagger" => vec!["stagger(0, 2, 0.5, clock)".into()],
            "colormap" => vec!["colormap(\"gray\", 0.5)".into()],
            "Using" => vec!["Using (\"smooth\", 1, 1, \"\") To (1, 1)".into()],
            "To_Using" => vec!["To_Using (1, 1, \"smooth\")".into()],
            _ => Writer::new(None).row(&schema::BUILTINS, row),
        };
        for text in texts {
            let scene = format!("#declare A_value = {} {text};", if row.after.is_empty() { "" } else { "From (0, 0)" });
            faults.extend(checker.fault(&scene).map(|fault| format!("{scene}: {}", fault.message)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Returns the keywords, and each word that stands in quotes in the evaluator's source or in the tables of shapes and
/// patterns.
fn candidate_words() -> BTreeSet<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut paths = ["src", "../shape/src", "../field/src/pattern"].map(|folder| root.join(folder)).to_vec();
    let mut words = BTreeSet::from_iter(Keyword::ALL.iter().map(|keyword| keyword.text().to_owned()));
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
        let is_word = |text: &&str| {
            text.starts_with(|first: char| first.is_ascii_lowercase())
                && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        };
        words.extend(std::fs::read_to_string(path).unwrap_or_default().split('"').filter(is_word).map(String::from));
    }
    words.retain(|word| Keyword::named(word).is_none_or(|keyword| keyword.text() == word));
    words
}

#[test]
fn no_block_takes_a_word_that_the_table_lacks() {
    // Directives that need no `#` stand anywhere, and so do values.
    let is_anywhere = |word: &str| {
        ["declare", "local", "include", "default", "undef"].contains(&word) || schema::builtin(word).is_some()
    };
    let (mut checker, mut words, mut faults) = (Checker::new(), candidate_words(), Vec::new());
    words.retain(|word| !is_anywhere(word));
    for (block, context) in checker.contexts() {
        let arguments = Writer::new(None).arguments(block).remove(0);
        let scene = context.replace('@', &format!("{arguments} {}", templates(block)[0].replace('@', "\n@\n")));
        // The error has to be at the word itself, which is alone on the third line.
        let mut is_refused = |word: &str| {
            let fault = checker.fault(&scene.replace('@', word));
            fault.is_some_and(|fault| fault.location.is_some_and(|at| at.line <= 3))
        };
        let takes_objects = block.rows().any(|row| matches!(row.values, [Value::Repeated([Value::Object])]));
        let is_listed = |word: &str| block.has(word) || (takes_objects && schema::OBJECTS.has(word));
        let taken = Vec::from_iter(words.iter().filter(|word| !is_listed(word) && !is_refused(word)));
        faults.extend((!taken.is_empty()).then(|| format!("{} takes {taken:?}", scene.replace('\n', ""))));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_tree_gives_an_effects_arguments_to_the_parameters_that_the_evaluator_does() {
    let declarations = "#declare D = drawing { circle { <500, 500>, 200 } } #declare Ds = array[1] { D } \
        #declare amount = 0.3; #declare axis = 0.2; #declare My_rgb = 0.4; #declare Red = rgb <1, 0, 0>;";
    let scene = |effect: &str| format!("{declarations} cel {{ D fill rgb 1 fx {effect} }}");
    for (written, by_name) in [
        // A variable may be named like a parameter.
        ("wave { axis }", "wave { 0.2 }"),
        ("fade { amount * 2 }", "fade { 0.6 }"),
        ("fade { amount amount }", "fade { 0.3 }"),
        // A name that holds "rgb" is no colour keyword, and a colour may have several.
        ("wave { My_rgb 3 }", "wave { 0.4, 3 }"),
        ("fade { 1 color Red transmit 0.5 }", "fade { amount 1 color Red transmit 0.5 }"),
        ("fade { 1 color red 1 green 0.5 }", "fade { amount 1 color rgb <1, 0.5, 0> }"),
        // A drawing may be an element, or a block that is its own label.
        ("matte { Ds[0] }", "matte { drawing D }"),
        ("matte { drawing { D } }", "matte { drawing D }"),
    ] {
        let digest = |text: &str| evaluate(text).frame().scene.digest();
        let tree = SyntaxTree::new(scene(written));
        let effect =
            tree.effect(tree.blocks().iter().position(|it| tree.word(it.keyword - 1) == "fx").unwrap()).unwrap();
        let read = effect.kind.parameters.iter().enumerate().filter_map(|(index, parameter)| {
            let (name, text) = (parameter.name, effect.text(index)?);
            let is_float = parameter.sort == kinora_cel::effects::Sort::Number;
            Some(if is_float { format!("{name} 1 * {text} ") } else { format!("{name} {text} ") })
        });
        let relabelled = format!("{} {{ {} }}", effect.kind.name, String::from_iter(read));
        assert_eq!(digest(&scene(&relabelled)), digest(tree.text()), "{written} is not {relabelled}");
        assert_eq!(digest(&scene(by_name)), digest(tree.text()), "{written} is not {by_name}");
        let same = effect.set(0, effect.text(0).unwrap()).unwrap();
        assert_eq!(digest(&apply(tree.text(), same)), digest(tree.text()), "{written}");
    }
    // No value may come by position after one that has come by name.
    let tree = SyntaxTree::new(scene("wave { axis 3, 0.1 }"));
    evaluate(tree.text()).error();
    assert!(!tree.effect(tree.blocks().len() - 1).unwrap().is_editable());
}
