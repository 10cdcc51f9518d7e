//! The graphs, arrows and labels of `diagrams.inc`.

use crate::{glyphs, run};
use kinora_cel::{Drawing, Outline};

const START: &str = "#include \"diagrams.inc\" #declare G = Graph_Of(<-2, -2>, <2, 2>, <100, 100>, <900, 900>);";

fn drawn(items: &str) -> Drawing {
    let outcome = run(&format!("{START} cel {{ {items} }}"));
    assert_eq!(outcome.warnings, []);
    outcome.drawing()
}

fn letters(items: &str) -> String {
    glyphs(&drawn(items))
}

#[test]
fn ticks_are_round_at_any_scale() {
    for (range, ticks) in [
        ("300, 1500", "400600800100012001400"),
        ("-0.11, 0.1", "−0.10−0.0500.050.10"),
        ("1, 0", "00.20.40.60.81.0"),
        ("0, 2.5e7", "05×10⁶1.0×10⁷1.5×10⁷2.0×10⁷2.5×10⁷"),
        ("0, 4e-15", "01×10⁻¹⁵2×10⁻¹⁵3×10⁻¹⁵4×10⁻¹⁵"),
        ("7.5, 7.5", "7.50"),
        ("0, 0", "0"),
    ] {
        let bar = format!("Diagram_Map_Bar(color_map {{ [0 rgb 0] [1 rgb 1] }}, {range}, \"\")");
        assert_eq!(letters(&bar), ticks, "{range}");
    }
    assert_eq!(
        letters(r#"Graph_Axes(Graph_Of(<-2, 0>, <2, 1>, <0, 0>, <500, 200>), "$\theta$", "")"#),
        "−2−10120.51.0θ"
    );
}

#[test]
fn logarithmic_axes_mark_powers_of_ten() {
    for (range, ticks) in [
        ("<0, 1>, <1, 100>", "125102050100"),
        ("<0, 0.01>, <1, 1000>", "0.010.11101001000"),
        ("<0, 1e-20>, <1, 1e10>", "10⁻²⁰10⁻¹⁵10⁻¹⁰10⁻⁵10⁰10⁵10¹⁰"),
        ("<0, 2>, <1, 5>", "2.02.53.03.54.04.55.0"),
    ] {
        let axes = format!("Graph_Axes(Graph_Logarithmic(Graph_Of({range}, <0, 0>, <100, 700>), y), \"\", \"\")");
        assert_eq!(letters(&axes), format!("00.51.0{ticks}"), "{range}");
    }
    let around = "Graph_Around(array[3] { 0, 3, 70 }, array[3] { 0.2, 5, 900 }, <0, 0>, <100, 400>)";
    let scene = format!("{START} #declare L = Graph_Logarithmic({around}, x + y); V(Graph_Point(L, <10, 1>), 2)");
    assert_eq!(run(&scene).text(), "<50.00,100.00>");
    assert!(run(&format!("{START} #declare L = Graph_Logarithmic(G, x);")).error().to_string().contains("above 0"));
}

#[test]
fn a_plot_ends_at_the_edge_and_breaks_at_poles_and_gaps() {
    let ends = |items: &str| {
        let ends =
            |line: &Outline| [line.points[0], line.points[line.points.len() - 1]].map(|end| end.round().to_array());
        Vec::from_iter(drawn(items).outlines().map(ends))
    };
    assert_eq!(ends("Graph_Plot(G, function(x) { 2*x })"), [[[300.0, 100.0], [700.0, 900.0]]]);
    assert_eq!(
        ends("Graph_Plot(G, function(x) { 1/x })"),
        [[[100.0, 400.0], [400.0, 100.0]], [[600.0, 900.0], [900.0, 600.0]]]
    );
    assert_eq!(ends("Graph_Plot(G, function(x) { sqrt(x) })"), [[[500.0, 500.0], [900.0, 783.0]]]);
    assert_eq!(ends("Graph_Plot(G, function(x) { sqrt(1.01 - x*x) })"), [[[299.0, 500.0], [701.0, 500.0]]]);
    assert_eq!(
        ends("Graph_Plot(G, function(x) { select(x - 0.333, -1, 1) })"),
        [[[100.0, 300.0], [567.0, 300.0]], [[567.0, 700.0], [900.0, 700.0]]]
    );
    assert_eq!(ends("Graph_Plot(G, function(x) { 1e4*(x - 0.003) })"), [[[501.0, 100.0], [501.0, 900.0]]]);
    assert_eq!(ends("Graph_Line(G, array[2] { -9, 9 }, array[2] { 1, 1 })"), [[[100.0, 700.0], [900.0, 700.0]]]);
    assert_eq!(ends("Graph_Line(G, array[3] { -1, 0, 4 }, array[3] { 1, 0, 2 })"), [[[300.0, 700.0], [900.0, 700.0]]]);
    assert_eq!(ends("Graph_Tangent(G, function(x) { x*x }, 0.5, 200*sqrt(2))"), [[[500.0, 450.0], [700.0, 650.0]]]);
}

#[test]
fn a_graph_is_fitted_around_its_data() {
    let scene = "#declare G = Graph_Around(array[2] { 0.3, 9.2 }, array[2] { 5, 5 }, <0, 0>, <100, 100>); V(G[0], 2) V(G[1], 2)";
    assert_eq!(run(&format!("{START} {scene}")).text(), "<0.00,2.00> <10.00,8.00>");
    let data = "array[2] { 1, 2 }, array[2] { 25, 30 }";
    let bars = drawn(&format!("Graph_Bars(Graph_Around_Bars({data}, <0, 0>, <240, 300>), {data})"));
    let corners = |bar: &Outline| [bar.bounds().min, bar.bounds().max].map(|corner| corner.round().to_array());
    assert_eq!(
        Vec::from_iter(bars.outlines().map(corners)),
        [[[40.0, 0.0], [100.0, 250.0]], [[140.0, 0.0], [200.0, 300.0]]]
    );
}

#[test]
fn the_numbers_of_x_stand_below_negative_bars() {
    let graph = "Graph_Around_Bars(array[2] { 1, 2 }, array[2] { -30, 30 }, <0, 0>, <240, 300>)";
    let axis = format!("#declare A = Graph_Axis_({graph}, <1, 0>, false)");
    // The axis lies at 150, and the negative bar reaches down to 0.
    let scene = format!("{START} {axis} #debug str(min_extent(A).y, 0, 0)");
    assert_eq!(run(&scene).text(), "-34");
}

#[test]
fn plots_take_data_and_bars_take_named_maps() {
    let arrays = "data { array[3] { -1, 0, 1 } }, data { array[3] { 1, 0, 2 } }";
    let line = drawn(&format!("Graph_Line(G, {arrays})")).bounds();
    assert_eq!([line.min, line.max].map(|corner| corner.round().to_array()), [[300.0, 500.0], [700.0, 900.0]]);
    assert_eq!(letters("Diagram_Colour_Bar(\"viridis\", 0, 10, \"K\")"), "0246810K");
}

#[test]
fn words_with_formulas_break_into_lines() {
    let items = r#"Diagram_Text("$\nu$ a\nb", <0, 0>, <0, 0>)"#;
    assert_eq!(letters(items), "νab");
    assert!(drawn(items).bounds().size().y > 45.0);
    assert_eq!(letters(r#"Diagram_Text("$$\nu$$", <0, 0>, <0, 0>)"#), "ν");
}

#[test]
fn arrows_and_labels_start_and_end_where_they_are_told() {
    let arrow = drawn("Diagram_Arrow(<100, 100>, <100, 400>)").bounds();
    assert_eq!([arrow.min.y, arrow.max.y, arrow.centre().x].map(f64::round), [100.0, 400.0, 100.0]);
    assert_eq!(drawn("Diagram_Arrow(<1, 1>, <1, 1>)").bounds().size().length(), 0.0);

    let label = drawn("Diagram_Label(\"$5 a day\", <500, 500>, <-100, 50>)");
    let words = Drawing::new(label.parts.iter().filter(|part| part.glyph.is_some()).cloned().collect());
    assert_eq!((words.parts.len(), words.rest.max.x.round()), (6, 390.0));
    assert!(words.rest.min.y < 550.0 && words.rest.max.y > 550.0);
}
