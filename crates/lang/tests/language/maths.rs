//! `math`: formulas in TeX's notation.

use crate::{evaluate, glyphs};
use kinora_base::{Content, Rgb};
use kinora_cel::{Drawing, Paint};

fn drawn(scene: &str) -> Drawing {
    evaluate(scene).drawing()
}

fn set(tex: &str) -> Drawing {
    drawn(&format!("cel {{ math \"{tex}\" }}"))
}

#[test]
fn a_fraction_is_stacked_about_its_place() {
    let fraction = drawn(r#"cel { math "\frac{x^2}{4}" size 100 at <300, 200> }"#);
    assert_eq!(glyphs(&fraction), "x24─");
    let [x, two, four, bar] = [0, 1, 2, 3].map(|part| fraction.parts[part].bounds());
    assert!(x.min.y > bar.max.y && four.max.y < bar.min.y && two.min.y > x.centre().y && two.min.x > x.max.x);
    // The bar is 0.04 ems thick, and lies on the axis, a quarter of an em above the baseline.
    assert!((bar.size().y - 4.0).abs() < 0.01 && bar.centre().abs_diff_eq([300.0, 189.0].into(), 0.01), "{bar:?}");
}

#[test]
fn backslashes_are_tex_by_every_route() {
    let tex = r"\alpha\beta\frac\nabla\rho\theta\vec{v}\begin{matrix}a\\b\end{matrix}";
    let wanted = set(tex);
    assert!(glyphs(&wanted).starts_with("αβ∇ρ─θv"), "{}", glyphs(&wanted));
    let (start, end) = tex.split_at(11);
    for scene in [
        format!(r#"#declare F = "{tex}"; cel {{ math F }}"#),
        format!(r#"#macro Show(F) cel {{ math F }} #end Show("{tex}")"#),
        format!(r#"#declare F = array[1] {{ "{end}" }} cel {{ math concat("{start}", F[0]) }}"#),
        format!(r#"#declare F = concat("{start}", "{}"); cel {{ math F }}"#, end.replace(r"\\", r"\cr ")),
        format!(r#"cel {{ math "{}" }}"#, tex.replace('\\', r"\\")),
        format!(r#"cel {{ math "${tex}$" }}"#),
        format!("cel {{ math \" \\[\r\n{tex}\n\\] \" }}"),
    ] {
        assert_eq!(drawn(&scene).digest(), wanted.digest(), "{scene}");
    }
}

#[test]
fn words_around_dollar_signs_are_shown_as_they_are() {
    assert_eq!(glyphs(&set(r"Yield $\eta$ (%) & $x_1$ #_{}\$")), "Yieldη(%)&x1#_{}$");
    assert_eq!(set(r"$a$ and $b$").digest(), set(r"a\text{ and }b").digest());
    assert_eq!(glyphs(&set(r"\text{if $x$}")), "ifx");
}

#[test]
fn a_fill_spares_what_the_formula_has_coloured() {
    let drawing = drawn(r#"cel { math "\textcolor{red}{a} + \frac{b}{c}" fill rgb <0, 0, 1> }"#);
    let colour = |paint: &Paint| if let Paint::Colour(colour) = paint { colour.rgb } else { Rgb::ONE };
    let colours = Vec::from_iter(drawing.parts.iter().flat_map(|part| &part.fill).map(colour));
    assert_eq!(colours, [Rgb::X, Rgb::Z, Rgb::Z, Rgb::Z, Rgb::Z]);
}

#[test]
fn every_part_takes_the_default_paint() {
    let tex = r"\sqrt[3]{x} \overbrace{a}^b \boxed{c} \cancel{d} \left( \begin{array}{c|c} 1 & 2 \\ \hline 3 & 4 \end{array} \right)
                \xrightarrow{e} \widehat{fg} \not= \sum_0^1 \text{да 5°} \mathbb{R} \underline{h} \binom{1}{2} \fbox{i}";
    for part in &set(tex).parts {
        assert!(matches!(part.fill, Some(Paint::Plain)), "{:?} has {:?}", part.glyph, part.fill);
    }
}

#[test]
fn an_error_marks_its_place_in_the_string() {
    for (scene, line, column, marked) in [
        (r#"cel { math "x + \farc{1}{2}" }"#, 1, 17, r"\farc"),
        ("#declare F = \"é +\n  y^a^b\";\ncel { math F }", 2, 6, "^"),
        (r#"cel { math concat("x", "$\oops$") }"#, 1, 26, r"\oops"),
        (r#"cel { math "$\oops$" }"#, 1, 14, r"\oops"),
        (r#"cel { math "a \text{漢}" }"#, 1, 21, "漢"),
    ] {
        let outcome = evaluate(scene);
        let place = outcome.error().location.as_ref().expect("a place");
        assert_eq!((place.line, place.column, &place.excerpt[place.marked.clone()]), (line, column, marked), "{scene}");
    }
}

#[test]
fn equal_glyphs_travel_to_their_twins() {
    let ends = r#"drawing { math "a + b = c" }, drawing { math "c - b = a" }"#;
    let (from, half) = (set("a + b = c"), drawn(&format!("cel {{ inbetween {{ {ends}, 0.25 }} }}")));
    let place =
        |drawing: &Drawing, glyph| drawing.parts.iter().find(|part| part.glyph == Some(glyph)).map(|it| it.bounds());
    let [start, end, now] = [&from, &set("c - b = a"), &half].map(|drawing| place(drawing, 'a').expect("an a"));
    // The a changes places with the c, so it rises to pass over the letters between them.
    assert!((start.centre().x..start.centre().lerp(end.centre(), 0.25).x).contains(&now.centre().x), "{now:?}");
    assert!(now.centre().y > start.max.y, "{now:?}");
    assert!(now.size().abs_diff_eq(start.size(), 0.5), "{now:?}");
}

#[test]
fn glyphs_without_twins_stay_on_their_own_side_of_the_equals_sign() {
    let ends = r#"drawing { math "f(x) = \frac{x^3}{3}" align left }, drawing { math "f'(x) = x^2" align left }"#;
    let half = drawn(&format!("cel {{ inbetween {{ {ends}, 0.5 }} }}"));
    let left_of = |glyph| half.parts.iter().find(|part| part.glyph == Some(glyph)).expect("a glyph").bounds().min.x;
    assert!(left_of('′') < left_of('(') && left_of('─') > left_of('='), "{}", glyphs(&half));
    assert_eq!(half.parts.iter().filter(|part| part.bounds().min.x < left_of('=')).count(), 5);
}

#[test]
fn random_formulas_are_set_or_refused() {
    let pieces = r"\frac \sqrt [ ] { } ^ _ & \\ x é \left( \right) \middle| \begin{array}{c:c} \end{array} \hdashline \rule{1e9em}{2em}
                   \kern-3em \color{red} \text $ \def\a{\a\a} \a \over \char 99999999 \big \not \hat \overbrace \tag ' \cr % # \verb";
    let (pieces, mut random) = (Vec::from_iter(pieces.split_whitespace()), fastrand::Rng::with_seed(1));
    let is_set = |_: &u32| {
        let tex: String = (0..random.usize(1..7)).flat_map(|_| [pieces[random.usize(..pieces.len())], " "]).collect();
        evaluate(&format!("cel {{ math \"{tex}\" }}")).result.is_ok()
    };
    assert!((20..380).contains(&(0..400).filter(is_set).count()));
}
