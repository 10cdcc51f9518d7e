//! Values that POV-Ray 3.7.0.10 printed.

use crate::run;

fn rows(table: &str) -> impl Iterator<Item = Vec<&str>> {
    table.lines().filter(|line| !line.starts_with("# ")).skip(1).map(|line| line.split('\t').collect())
}

fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', ',']).map(|number| number.parse().expect("a number")).collect()
}

/// Returns whether the snippet prints the expected numbers, to within a part of their size.
fn agrees(snippet: &str, expected: &[&str], tolerance: f64) -> bool {
    let (found, expected) = (numbers(run(snippet).text()), numbers(&expected.join(" ")));
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs().max(1.0);
    let agrees = found.len() == expected.len() && found.iter().zip(&expected).all(is_near);
    if !agrees {
        eprintln!("{snippet}\n  gave {found:?}\n  not  {expected:?}");
    }
    agrees
}

/// Snippets that POV-Ray refuses, though their meaning is plain, each by a part of its text and with what it prints here.
const ACCEPTED: &[(&str, &str)] = &[
    ("#declare C=D filter 0.5;", "<1.00,1.00,1.00,0.50,0.00>"),
    ("#if(M(1)=1)", "1.0000 7.0000"),
    ("M(100)", "1.0000 2.0000"),
    ("#for(P,1,2)", "0.0000"),
    ("#switch(1) #else", "3.0000"),
    ("triangle{0,x,y}", "0.0000"),
    ("pattern{tiling 1}", "1.0000"),
    ("pattern{square}", "0.0000"),
    ("#version 3.8;", ""),
    ("#end #end S(M(1))", "1.0000"),
    (r#""a" #else "b""#, "a"),
    ("{M(),M()}", "4.0000"),
    ("{ #for(I,1,3) I, #end }", "2.0000"),
    ("{ 1, #if(1) 2 #end }", "2.0000"),
    ("texture{pigment{rgb 1}} texture{", "1.0000"),
    ("#declare W=t+1;", "1000.0000 -2000.0000 1000.0000 <1.00,1.00,1.00,2.00>"),
    ("#declare W=t;", "<0.00,0.00,0.00,1.00>"),
];

#[test]
fn snippets_print_what_they_do_in_povray() {
    let mut wrong = Vec::new();
    for row in rows(include_str!("golden/language.tsv")) {
        let accepted = ACCEPTED.iter().find(|(part, _)| row[1] == "ERROR" && row[0].contains(part));
        let expected = accepted.map_or(row[1], |(_, printed)| printed);
        let outcome = run(row[0]);
        let found = if outcome.result.is_ok() { outcome.text() } else { "ERROR" };
        // The signs of zero and of NaN differ between processors.
        let unsigned = |text: &str| text.replace("-0.00,", "0.00,").replace("-nan", "nan");
        if unsigned(found) != unsigned(expected) {
            wrong.push(format!("{}\n  gave {found}, not {expected}", row[0]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn random_streams_are_povrays() {
    for row in rows(include_str!("golden/rand.tsv")) {
        let snippet = format!(r#"#declare R = seed({}); #for (I, 1, 8) #debug str(rand(R), 20, 15) #end"#, row[0]);
        assert!(agrees(&snippet, &row[1..], 1e-12));
    }
}

#[test]
fn splines_are_povrays() {
    for row in rows(include_str!("golden/splines.tsv")) {
        let snippet = format!(r#"#declare P = spline {{ {} }} #debug vstr(3, P({}), " ", 0, 14)"#, row[0], row[1]);
        assert!(agrees(&snippet, &row[2..], 1e-11));
    }
}

/// Checks the table's rows for text, or all the others.
fn assert_extents_agree(of_text: bool) {
    let print = r#"#debug concat(vstr(3, min_extent(O), " ", 0, 9), " ", vstr(3, max_extent(O), " ", 0, 9))"#;
    let objects = rows(include_str!("golden/extents.tsv")).filter(|row| row[0].starts_with("text") == of_text);
    let results =
        Vec::from_iter(objects.map(|row| agrees(&format!("#declare O = {} {print}", row[0]), &row[1..], 2e-6)));
    assert!(!results.is_empty() && !results.contains(&false));
}

#[test]
fn extents_are_povrays() {
    assert_extents_agree(false);
}

#[test]
#[ignore = "needs povray"]
fn extents_of_text_in_povrays_own_fonts_are_povrays() {
    assert_extents_agree(true);
}
