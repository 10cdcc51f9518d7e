//! Writes an `AutoClck.mcr` that makes stock POV-Ray follow kinora's curves.

use crate::clock_type::ClockType;
use crate::easing::Curve;
use crate::number::{Number, Script};
use crate::timing::progress;
use crate::{Easing, FLATTENING_SCALE, VANISHING_SCALE};

const TRACK_MACROS: &str = include_str!("track_macros.inc");

/// The file's text. It knows ClockMod's letters and those of `names` that are easings, so pass every string of the
/// scene. A track in a declaration or a larger expression needs parentheses, and a `scale` with one in it needs
/// `Keyed_Scale( )` around it. Each of so many `custom` easings, which are functions, needs `Kinora_Custom_N( )` around
/// it, with N from 0.
pub fn clockmod_include<'a>(names: impl IntoIterator<Item = &'a str>, custom: usize) -> String {
    let mut named: Vec<(String, Curve)> = (names.into_iter())
        .filter(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -+.,()".contains(&byte)))
        .filter_map(|name| Some((name.to_ascii_lowercase(), name.parse::<Easing>().ok()?.0)))
        .filter(|(name, curve)| !name.is_empty() && !matches!(curve, Curve::Clock(_)))
        .collect();
    named.sort_by(|a, b| a.0.cmp(&b.0));
    named.dedup();
    let by_name = named.into_iter().map(|(name, curve)| (format!("strcmp(Kinora_Name, \"{name}\") = 0"), curve));
    let by_letter = (ClockType::LETTERS.into_iter())
        .map(|(letter, kind)| (format!("asc(Kinora_Name) = asc(\"{letter}\")"), Curve::Clock(kind)));

    let mut text = String::from("// Written by kinora: From, Using, To, To_Using and ease for POV-Ray.\n\n");
    let mut choices = String::new();
    for number in 0..custom {
        // A macro cannot tell a function from a string, so the function is put aside and given a name.
        let function = format!("Kinora_Function_{number}");
        text += &format!(
            "#macro Kinora_Custom_{number}(Kinora_F)\n  #ifdef ({function}) #undef {function} #end\n  \
             #declare {function} = function(x) {{ Kinora_F(x) }}\n  \"#{number}\"\n#end\n\n"
        );
        choices +=
            &format!("  #elseif (strcmp(Kinora_Name, \"#{number}\") = 0) #local Kinora_M = {function}(Kinora_U);\n");
    }
    for (number, (condition, curve)) in by_name.chain(by_letter).enumerate() {
        let script = Script::default();
        let body = script.body(curve.at(script.term("Kinora_U"), script.term("Kinora_S")));
        text += &format!("#macro Kinora_Curve_{number}(Kinora_U, Kinora_S)\n{body}#end\n\n");
        choices += &format!("  #elseif ({condition}) #local Kinora_M = Kinora_Curve_{number}(Kinora_U, Kinora_S);\n");
    }
    let script = Script::default();
    let [clock, from, to, repeat] = ["clock", "Kinora_From", "Kinora_To", "Kinora_R"].map(|name| script.term(name));
    let share = script.body(progress(clock, from, to, repeat).kept());
    text + &TRACK_MACROS
        .replace("@CHOICES\n", &choices)
        .replace("@PROGRESS\n", &share)
        .replace("@VANISHING", &format!("{VANISHING_SCALE:e}"))
        .replace("@FLATTENING", &format!("{FLATTENING_SCALE:e}"))
}
