//! Reuse across frames gives what a cold evaluation gives, and does share.

use crate::{Folder, Job, Outcome};
use fastrand::Rng;
use kinora_base::Content;
use kinora_lang::{FileRead, Limits, Setup};
use kinora_scene::{Body, Object};

fn reusing() -> Setup {
    Setup { reuse: true, ..Setup::default() }
}

/// `Busywork` makes the work around it long enough to be worth recording.
const PRELUDE: &str = r#"#version 3.7;
#declare A = 1; #declare B = 2; #declare C = 3; #declare R = seed(1); #declare Q = seed(2);
#declare List = array[3] { 1, 2, 3 } #declare Table = dictionary { .K: 1 };
#declare Thing = sphere { 0, 1 } #declare Skin = texture { pigment { rgb 1 } } #declare Curve = function(a) { a }
#macro Busywork() #for (Turn, 1, 300) #local Sum = sin(Turn); #end #end
"#;

/// Writes random valid scenes. Macro and include `n` use only those with lower numbers.
struct Generator {
    random: Rng,
    callable: usize,
    in_macro: bool,
}

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn variable(&mut self) -> &'static str {
        let names = ["A", "B", "C", "List[1]", "Table.K", "P", "P", "Other"];
        self.pick(&names[..if self.in_macro { 8 } else { 5 }])
    }

    fn float(&mut self) -> String {
        match self.random.u8(..40) {
            0..12 => self.variable().to_owned(),
            12..16 => format!("({} + {})/2", self.float(), self.float()),
            16..20 => self.pick(&["rand(R)", "rand(Q)", "List[2]"]).to_owned(),
            20 => self.pick(&["clock", "(clock > 0.5)", "From (0, 1) To (0.5, 2)"]).to_owned(),
            21..25 => self
                .pick(&["(max_extent(Thing).x)", "Curve(2)", "defined(Flag)", "version", r#"file_exists("flag")"#])
                .to_owned(),
            _ => self.random.u8(1..4).to_string(),
        }
    }

    fn items(&mut self, depth: u32, in_union: bool) -> String {
        (0..self.random.u32(1..3 + depth * 2)).map(|_| self.item(depth, in_union) + "\n").collect()
    }

    fn item(&mut self, depth: u32, in_union: bool) -> String {
        let (float, inner) = (self.float(), depth.saturating_sub(1));
        match self.random.u8(..if depth == 0 { 19 } else { 32 }) {
            0..3 => format!("#declare {} = {float};", self.variable()),
            3 => format!("#declare New = {float}; #local {} = New;", self.pick(&["A", "B", "Flag"])),
            4..7 => {
                format!(
                    "sphere {{ {float}, 1 Busywork() {} }}",
                    self.pick(&["", "texture { Skin }", "finish { phong 1 }"])
                )
            }
            7 => format!("object {{ Thing translate {float} }}"),
            8 => format!("#declare Skin = texture {{ pigment {{ rgb {float} }} }}"),
            9 => format!("#debug str({float}, 9, 5)"),
            10 => format!("#declare Q = seed({float});"),
            11 => self
                .pick(&[
                    "#ifdef (Flag) #undef Flag #end",
                    "#declare Flag = 1;",
                    "#version 3.6;",
                    "#version 3.7;",
                    "Busywork()",
                ])
                .to_owned(),
            12 => format!("#default {{ finish {{ ambient {float} }} }}"),
            13 => format!("#declare Frozen = {float}; #undef Curve #declare Curve = function(a) {{ a*Frozen }}"),
            14 if !in_union && self.callable == 3 => {
                format!("fog {{ distance 1 + {float} }} global_settings {{ assumed_gamma {float} + 1 }}")
            }
            14 => r#"#fopen F "data" read #read (F, C) #fclose F"#.to_owned(),
            15 if self.random.u8(..4) == 0 => format!(r#"#fopen F "data" write #write (F, {float}) #fclose F"#),
            15..18 if self.callable > 0 => {
                format!("M{}({}, {float})", self.random.usize(..self.callable), self.variable())
            }
            18 if self.callable > 0 => format!(r#"#include "{}.inc""#, self.random.usize(..self.callable)),
            15..19 => format!("#declare List[2] = {float};"),
            19..22 => format!("#for (I{depth}, 1, min({float}, 3)) {} #end", self.items(inner, in_union)),
            22 => format!("#while (1) {} #break #end", self.items(inner, in_union)),
            23..26 => format!(
                "#if ({float} > 1.5) {} #else {} #end",
                self.items(inner, in_union),
                self.items(inner, in_union)
            ),
            26 => format!("#if (clock > 0.5) {} #end", self.items(inner, in_union)),
            27 => format!("#declare Thing = union {{ box {{ 0, {float} }} sphere {{ 0, 1 Busywork() }} }}"),
            28 => format!("#if (clock < 0.3) union {{ #end {} #if (clock < 0.3) }} #end", self.items(inner, true)),
            _ => format!("union {{ {} rotate {} }}", self.items(inner, true), self.pick(&["1", "clock"])),
        }
    }

    fn write_include(&mut self, folder: &Folder, number: usize) {
        (self.callable, self.in_macro) = (number, true);
        let body = self.items(1, true);
        self.in_macro = false;
        let definition = format!("#macro M{number}(P, Other) {body} #end");
        folder.write(&format!("m{number}.inc"), definition).write(&format!("{number}.inc"), self.items(1, true));
    }

    fn write_scene(&mut self, folder: &Folder) {
        self.callable = 3;
        let includes = r#"#include "m0.inc" #include "m1.inc" #include "m2.inc""#;
        folder.write("scene.pov", format!("{PRELUDE}{includes}\n{}{}", self.items(3, false), self.items(2, false)));
    }
}

fn assert_same(warm: &Outcome, cold: &Outcome, case: &str) {
    assert_eq!(warm.text(), cold.text(), "{case}");
    let (warm, cold) = (warm.frame(), cold.frame());
    assert_eq!(warm.scene.digest(), cold.scene.digest(), "{case}");
    // Only a film knows that an earlier frame has emptied a file.
    let read =
        |files: &[FileRead]| Vec::from_iter(files.iter().map(|file| FileRead { is_own_output: false, ..file.clone() }));
    assert_eq!(
        (read(&warm.files_read), &warm.files_written, warm.read_clock),
        (read(&cold.files_read), &cold.files_written, cold.read_clock),
        "{case}"
    );
}

#[test]
fn random_films_with_edits_equal_cold_evaluations() {
    kinora_fuzz::run(150, |random| {
        let (folder, mut generator) =
            (Folder::new(), Generator { random: random.clone(), callable: 0, in_macro: false });
        (0..3).for_each(|number| generator.write_include(&folder, number));
        generator.write_scene(&folder);
        let (mut film, mut data) = (folder.job(reusing()), 1);
        for step in 0..10 {
            match generator.random.usize(..24) {
                number @ 0..3 => generator.write_include(&folder, number),
                3 => generator.write_scene(&folder),
                4 => data += 1,
                5 => drop(folder.write("flag", "")),
                _ => {}
            }
            let clock = f64::from(generator.random.u8(..5)) / 4.0;
            folder.write("data", data.to_string());
            let warm = film.at(clock);
            let cold = folder.write("data", data.to_string()).job(Setup::default()).at(clock);
            assert_same(&warm, &cold, &format!("step {step}"));
        }
    });
}

/// Returns which runs of the second frame are those of the first.
fn shared_runs(first: &Outcome, second: &Outcome) -> Vec<bool> {
    let earlier = &first.frame().scene.objects;
    second.frame().scene.objects.iter().map(|run| earlier.iter().any(|old| old.ptr_eq(run))).collect()
}

#[test]
fn work_that_does_not_depend_on_the_clock_is_shared() {
    let scene = "#declare Time = clock; camera { location -Time - 1 } #declare R = seed(1);
        #for (I, 1, 100) sphere { rand(R), 1 } #end
        sphere { Time, 1 }
        #macro Pair(A) box { 0, rand(R) + 1 } box { 0, A + 1 } #end Pair(Time)";
    let mut film = Job::of_text(scene, reusing());
    assert_eq!(shared_runs(&film.at(0.0), &film.at(1.0)), [true, false, true, false]);
}

#[test]
fn an_include_is_shared_across_an_edit_of_the_scene() {
    let folder = Folder::new();
    folder.write("forest.inc", "#for (I, 1, Count) sphere { I, 1 } #end");
    let mut film = folder.job(reusing());
    let [first, second, third] = [(5, 1), (5, 2), (6, 2)].map(|(count, size)| {
        folder.write("scene.pov", format!(r#"#declare Count = {count}; box {{ 0, {size} }} #include "forest.inc""#));
        film.at(0.0)
    });
    assert_eq!((shared_runs(&first, &second), shared_runs(&second, &third)), (vec![false, true], vec![false, false]));
}

#[test]
fn costly_parts_of_a_moving_union_in_a_loop_are_shared() {
    let scene = "#macro Wheel(N) union { #for (J, 1, 2000) sphere { J*N, 1 } #end } #end
        #for (I, 1, 2) union { Wheel(I) rotate clock } #end";
    let children =
        |object: &Object| if let Body::Csg(csg) = &object.body { csg.clone() } else { panic!("not a union") };
    let mut film = Job::of_text(scene, reusing());
    let [_, second, third] =
        [0.0, 0.5, 1.0].map(|clock| children(&children(&film.at(clock).frame().scene.objects[0][1]).children[0]));
    assert!(second.ptr_eq(&third));
}

#[test]
fn a_long_flat_file_is_shared_in_chunks() {
    let spheres: String = (0..20_000).map(|i| format!("sphere {{ {i}, 1 }}\n")).collect();
    let scene = format!("{spheres} sphere {{ clock, 1 }} {spheres}");
    let mut film = Job::of_text(scene.as_str(), reusing());
    let (first, second) = (film.at(0.0), film.at(1.0));
    let shared = shared_runs(&first, &second);
    assert!(shared.len() < 100 && shared.iter().filter(|is_shared| !**is_shared).count() == 1);
    assert_same(&second, &Job::of_text(scene, Setup::default()).at(1.0), "chunks");
}

#[test]
fn filling_an_array_within_a_container_keeps_no_copy_for_each_element() {
    let scene = "#declare D = dictionary { .List: array[20000] };
        #for (I, 0, 19999) #declare D.List[I] = 0; #end
        #for (I, 0, 19999) #declare D.List[I] = I; #declare Time = clock; #end #debug str(D.List[777], 0, 0)";
    let mut film = Job::of_text(scene, Setup { limits: Limits { memory: 1000, ..Limits::default() }, ..reusing() });
    [0.0, 0.5, 1.0].into_iter().for_each(|clock| assert_eq!(film.at(clock).text(), "777"));
}

#[test]
fn state_passes_from_frame_to_frame_through_a_file() {
    let folder = Folder::new();
    folder.write("state.inc", "#declare N = 0;").write(
        "scene.pov",
        r##"#include "state.inc" #debug str(N, 0, 0) #fopen F "state.inc" write #write (F, "#declare N = ", N + 1, ";")"##,
    );
    let mut film = folder.job(reusing());
    // Enough frames for the old versions of the file to be cleared out on the way.
    (0..1200).for_each(|frame| assert_eq!(film.at(0.0).text(), frame.to_string()));
}
