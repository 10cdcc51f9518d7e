//! Our own versions of the standard include files that are plain facts or documented maths.

macro_rules! files {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../includes/", $name)))),*]
    };
}

const EMBEDDED: &[(&str, &str)] = files! {
    "clockmod.inc" "colors.inc" "consts.inc" "finish.inc" "functions.inc" "math.inc" "rand.inc" "strings.inc"
    "studio.inc" "transforms.inc"
};

/// The other files that come with POV-Ray.
const INSTALLED: &str = "arrays.inc chars.inc debug.inc glass.inc glass_old.inc golds.inc ior.inc logo.inc \
    makegrass.inc meshmaker.inc metals.inc rad_def.inc screen.inc shapes.inc shapes2.inc shapes3.inc shapes_old.inc \
    shapesq.inc skies.inc stage1.inc stars.inc stdcam.inc stdinc.inc stoneold.inc stones.inc stones1.inc stones2.inc \
    sunpos.inc textures.inc woodmaps.inc woods.inc ash.map benediti.map bubinga.map cedar.map marbteal.map \
    orngwood.map pinkmarb.map rdgranit.map teak.map whiteash.map bumpmap_.png fract003.png mount1.png mount2.png \
    mtmand.pot mtmandj.png plasma2.png plasma3.png povmap.png spiral.df3 test.png";

/// Returns the text of the embedded include file of this (lower-case) name.
pub fn embedded(name: &str) -> Option<&'static str> {
    EMBEDDED.iter().find(|(embedded, _)| *embedded == name).map(|(_, text)| *text)
}

/// Lists the names of the include files and images that come with POV-Ray or kinora.
pub fn standard_names<'a>() -> impl Iterator<Item = &'a str> {
    EMBEDDED.iter().map(|&(name, _)| name).chain(INSTALLED.split(' '))
}

/// Whether a file of this name, in any capitals, comes with POV-Ray or kinora.
pub fn is_standard(name: &str) -> bool {
    standard_names().any(|standard| standard.eq_ignore_ascii_case(name))
}

/// Returns the embedded include file that declares a name.
pub fn declaring(name: &str) -> Option<&'static str> {
    let declares = |line: &str| {
        let mut words = line.split([' ', '=', '(']).filter(|word| !word.is_empty());
        matches!(words.next(), Some("#declare" | "#macro")) && words.next() == Some(name)
    };
    EMBEDDED.iter().find(|(_, text)| text.lines().any(declares)).map(|(file, _)| *file)
}
