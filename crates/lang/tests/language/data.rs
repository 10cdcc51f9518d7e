//! `data` blocks, and the shapes, colours and volumes that are made of arrays.

use crate::{Folder, Job, Outcome, PRINTERS, assert_prints, assert_says};
use kinora_base::Content;
use kinora_data::{Array, write_npz};
use kinora_lang::Setup;

fn npz(arrays: &[(&str, &[usize], Vec<f32>)]) -> Vec<u8> {
    let array = |(name, shape, numbers): &(&str, &[usize], Vec<f32>)| {
        (name.to_string(), Array::new(shape, numbers.clone()).expect("a full array"))
    };
    let mut file = Vec::new();
    write_npz(&mut file, &Vec::from_iter(arrays.iter().map(array))).expect("room in memory");
    file
}

/// Returns two steps of two points, one step of which has a NaN in `heat`, and a volume of x + 10 y + 100 z.
pub fn sample() -> Vec<u8> {
    npz(&[
        ("pos", &[2, 2, 3], vec![0., 0., 0., 4., 0., 0., 0., 2., 0., 4., 6., 8.]),
        ("heat", &[2, 6], vec![0., 1., 2., 3., 4., 5., 2., 3., 4., f32::NAN, 6., 7.]),
        ("size", &[2], vec![1., 0.5]),
        ("rho", &[2, 2, 2], vec![0., 100., 10., 110., 1., 101., 11., 111.]),
    ])
}

fn run(snippet: &str) -> Outcome {
    let folder = Folder::new();
    folder.write("run.npz", sample()).write("t.csv", "name,x,y,z\nFe,1,2,3\nO,4,5,6\n");
    let start = r#"#declare Pos = data { "run.npz" "pos" step 0.5 } #declare Rho = data { "run.npz" "rho" }"#;
    folder.run(&format!("{start} {snippet}"))
}

#[test]
fn a_subscript_into_an_empty_array_says_so() {
    let folder = Folder::new();
    folder.write("run.npz", npz(&[("none", &[0], Vec::new())]));
    folder.write("scene.pov", r#"#declare A = data { "run.npz" "none" } #declare B = A[0];"#);
    assert_says(folder.job(Setup::default()).at(0.0).error(), 1, "the subscript is 0, but the array is empty");
}

#[test]
fn data_is_an_ordinary_array() {
    for (snippet, expected) in [
        ("V(Pos[1], 3) S(dimensions(Pos)) S(dimension_size(Pos, 1))", "<4.00,3.00,4.00> 1.0000 2.0000"),
        (r#"#declare A = data { "run.npz" "pos" } V(A[1][0], 3)"#, "<0.00,2.00,0.00>"),
        (r#"#declare A = data { "run.npz" "size" }; S(A[1])"#, "0.5000"),
        (r#"#declare A = data { "run.npz" "size" step 0.5 }; S(A)"#, "0.7500"),
        (r#"#declare A = data { "run.npz" "heat" step 1 nan 9 } S(A[3])"#, "9.0000"),
        (r#"#declare A = data { "t.csv" "z", "x" } V(A[1], 2)"#, "<6.00,4.00>"),
        (r#"#declare A = data { "t.csv" "name" } #debug A[1]"#, "O"),
        ("#declare A = data { Pos column 2 } S(A[1])", "4.0000"),
        ("#declare A = Pos; #declare A[0] = x; V(A[0] + A[1], 3) V(Pos[0], 3)", "<5.00,3.00,4.00> <0.00,1.00,0.00>"),
        ("#declare T = 0; #for (I, 0, 99) #declare T = T + Pos[mod(I, 2)].y; #end S(T)", "200.0000"),
        ("S(path_length(Pos))", "6.0000"),
    ] {
        assert_eq!(run(snippet).text(), expected, "{snippet}");
    }
}

#[test]
fn shapes_lie_where_their_arrays_say() {
    for (shape, expected) in [
        (r#"spheres { Pos radius data { "run.npz" "size" } }"#, "<-1.00,0.00,-1.00> <4.50,3.50,4.50>"),
        ("spheres { array[1] { <1, 2> } translate z }", "<0.00,1.00,0.00> <2.00,3.00,2.00>"),
        ("tubes { Pos radius 1 }", "<-1.00,0.00,-1.00> <5.00,4.00,5.00>"),
        ("tubes { Pos, array[2] { -x, 9 * y } }", "<-1.10,-0.10,-0.10> <4.10,9.10,4.10>"),
        ("tubes { Pos pairs array[1] { <1, 1> } }", "<3.90,2.90,3.90> <4.10,3.10,4.10>"),
        ("triangles { array[3] { x, y, z }, array[1][3] { { 0, 1, 2 } } smooth }", "<0.00,0.00,0.00> <1.00,1.00,1.00>"),
        ("contour { Rho level 50 box { 1, <2, 3, 101> } }", "<1.00,1.00,40.00> <2.00,3.00,51.00>"),
    ] {
        let outcome = run(&format!("#declare O = {shape} V(min_extent(O) + 1e-4, 3) V(max_extent(O), 3)"));
        assert_eq!(outcome.text(), expected, "{shape}");
    }
    let probe = "#declare O = spheres { Pos } #declare N = x; V(trace(O, <4, 3, 9>, -z, N), 3) V(N, 3) S(inside(O, y))";
    assert_eq!(run(probe).text(), "<4.00,3.00,5.00> <0.00,0.00,1.00> 1.0000");
    run("contour { Rho level 999 colormap \"gray\", Rho } spheres { Pos radius 0 }").frame();
}

#[test]
fn a_volume_is_a_pattern_in_its_own_units() {
    let values = |items: &str| {
        let function = format!("#declare F = function {{ pattern {{ volume {{ Rho {items} }} }} }}");
        run(&format!("{function} S(F(1, 0, 0)) S(F(0.5, 1, 0.5)) S(F(1, 1, 1)) S(F(3, 1, 1))")).text().to_owned()
    };
    assert_eq!(values(""), "0.0090 0.5450 1.0000 0.0000");
    assert_eq!(values("box { 0, 2 } range 0, 50"), "0.0100 0.6050 1.0000 0.0000");
}

#[test]
fn faults_name_the_array() {
    for (snippet, words) in [
        (r#"#declare A = data { "run.npz" "heat" } S(A[1][3])"#, "`heat` in `run.npz` has NaN at [1][3]"),
        (r#"spheres { Pos radius data { "run.npz" "heat" step 0 } }"#, "(6,) at each step, but the 2 spheres need"),
        (r#"spheres { Pos colormap "gray", data { "run.npz" "heat" step 0 } }"#, "there are 2 spheres to colour"),
        (r#"spheres { Pos colormap "virdis", Pos }"#, "no colour map \"virdis\""),
        (r#"spheres { data { "run.npz" "pos" } }"#, "choose a `step`"),
        (r#"spheres { data { "run.npz" "Pos" } }"#, "it has \"pos\", \"heat\""),
        ("#declare B = array[1] { <0, 2> } tubes { Pos pairs B }", "`B` has the index 2 at [0][1]"),
        ("#declare B = array[2]; spheres { B }", "`B` needs numbers of one size"),
        ("tubes { Pos, array[1] { x } }", "`pos` in `run.npz` has 2 starts"),
        ("spheres { Pos radius -1 }", "a radius cannot be -1"),
        ("spheres { Pos scale 2 radius 1 }", "`radius` has to come before the object's modifiers"),
        ("contour { Rho level 1 colors Pos }", "takes its colours from `colormap`"),
        ("contour { Rho }", "runs from 0 to 111"),
        ("contour { Pos level 1 }", "a volume needs three axes"),
    ] {
        assert_says(run(snippet).error(), 4, words);
    }
}

#[test]
fn the_words_for_data_stay_free_as_names() {
    let names = "#declare data = 1; #declare volume = 2; #declare colormap = 3; #macro spheres() 4 #end";
    assert_prints(&[
        (&format!("{names} box {{ 0, 1 pigment {{ volume }} }} S(data + colormap + spheres())"), "8.0000"),
        ("#declare step = 1; #declare A = data { array[2] { 5, 6 } step step }; S(A)", "6.0000"),
        ("V(colormap(\"gray\", 0.5), 5)", "<0.21,0.21,0.21,0.00,0.00>"),
    ]);
}

#[test]
fn arrays_in_memory_are_declared() {
    let arrays = vec![("Pos".into(), Array::new(&[2, 1, 3], vec![0., 0., 0., 2., 4., f64::NAN]).unwrap())];
    let text = format!("{PRINTERS}#declare Now = data {{ Pos step clock }} spheres {{ Now }} V(Pos[0][0], 2)");
    let mut job = Job::of_text(text, Setup { arrays, reuse: true, ..Setup::default() });
    assert_eq!(job.at(0.0).text(), "<0.00,0.00>");
    assert_says(job.at(0.5).error(), 4, "`Pos` has NaN at [0][2] between steps 0 and 1");
}

#[test]
fn a_long_file_is_past_no_limit_and_its_numbers_are_in_the_scenes_digest() {
    let (folder, mut setup) = (Folder::new(), Setup { reuse: true, ..Setup::default() });
    setup.limits.file = 1;
    let write =
        |steps: usize, number: f32| _ = folder.write("a.npz", npz(&[("p", &[steps, 1, 3], vec![number; 3 * steps])]));
    let mut job = folder.write("scene.pov", r#"spheres { data { "a.npz" step 500000 } }"#).job(setup);
    let digests = [(700_000, 1.0), (700_001, 2.0), (9, 1.0)].map(|(steps, number)| {
        write(steps, number);
        job.at(0.0).frame().scene.digest()
    });
    assert!(digests[0] != digests[1] && digests[0] == digests[2]);
}
