//! The value that each property of an element ends up with, in words that the SVG library knows.

use super::notes::Notes;
use super::sheets::{Declaration, Rules, bracketed};
use super::shorthands::{BORDERS, MARGINS, PADDINGS, SHORTHANDS, expanded};
use super::typography::{Typography, USUAL_FAMILIES};
use super::values::{self, Basis, MEDIUM, arguments, function, hex, unquoted, words};
use glam::DVec2;
use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::LazyLock;
use usvg::roxmltree::Node;

/// How many variables one value may call on, and how long it may grow by that.
const MAX_SUBSTITUTIONS: usize = 64;
const MAX_SUBSTITUTED: usize = 1 << 16;

/// How a property's value is read.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Paint,
    Length,
    /// A length of a shape, which CSS may set only for some elements.
    Geometry,
    Opacity,
    Keyword,
    /// The value goes to the SVG library as it is.
    Other,
    /// CSS alone can set it, and the SVG library does not know it.
    CssOnly,
}

static PROPERTIES: LazyLock<HashMap<&str, Kind>> = LazyLock::new(|| {
    let kinds = [
        (Kind::Paint, "fill stroke color stop-color flood-color lighting-color background-color"),
        (Kind::Length, "stroke-width stroke-dashoffset font-size letter-spacing word-spacing baseline-shift"),
        (Kind::Geometry, "x y width height cx cy r rx ry"),
        (Kind::Opacity, "opacity fill-opacity stroke-opacity stop-opacity flood-opacity"),
        (
            Kind::Keyword,
            "alignment-baseline clip-rule direction display dominant-baseline fill-rule font-optical-sizing \
             font-stretch font-style font-variant font-weight mask-type overflow paint-order stroke-linecap \
             stroke-linejoin text-anchor text-decoration transform-origin unicode-bidi vector-effect visibility \
             writing-mode",
        ),
        (
            Kind::Other,
            "clip-path color-interpolation-filters d filter font-family font-variation-settings image-rendering \
             marker-start marker-mid marker-end mask stroke-dasharray stroke-miterlimit transform",
        ),
        (
            Kind::CssOnly,
            "align-items align-self animation animation-name backdrop-filter background-image border-collapse \
             border-radius border-spacing bottom box-shadow box-sizing column-count flex-direction flex-grow flex-wrap \
             float font-kerning gap isolation justify-content left line-height list-style-image list-style-type \
             mask-image max-height max-width min-height min-width mix-blend-mode offset-path overflow-wrap position \
             right rotate scale text-align text-indent text-shadow text-transform text-wrap-mode top transform-box \
             translate vertical-align white-space-collapse word-break",
        ),
        (Kind::CssOnly, SHORTHANDS),
    ];
    let by_side = MARGINS.into_iter().chain(PADDINGS).chain(BORDERS.into_iter().flatten());
    let listed = kinds.into_iter().flat_map(|(kind, names)| names.split_whitespace().map(move |name| (name, kind)));
    listed.chain(by_side.map(|name| (name, Kind::CssOnly))).collect()
});

/// The custom properties that an element sets, and those of the elements around it.
struct Variables<'a> {
    own: HashMap<&'a str, &'a str>,
    outer: Option<Rc<Self>>,
}

/// An element's own properties, and what it hands down.
#[derive(Clone)]
pub(super) struct Computed<'a> {
    properties: Vec<(&'static str, Kind, Cow<'a, str>)>,
    variables: Option<Rc<Variables<'a>>>,
    pub basis: Basis,
    pub typography: Rc<Typography>,
}

/// Whether an attribute is a property too, and so takes part in the cascade.
pub(super) fn is_property(attribute: &str) -> bool {
    PROPERTIES.get(attribute).is_some_and(|&kind| kind != Kind::CssOnly)
}

impl<'a> Computed<'a> {
    /// What the outermost element inherits.
    pub fn initial() -> Self {
        let basis = Basis { em: MEDIUM, rem: MEDIUM, viewport: DVec2::new(300.0, 150.0) };
        Self { properties: Vec::new(), variables: None, basis, typography: Rc::default() }
    }

    /// The properties of something within this element that sets none.
    pub fn inherited(&self) -> Self {
        Self { properties: Vec::new(), variables: self.variables.clone(), typography: self.typography.clone(), ..*self }
    }

    /// The properties of an element within this one. `defaults` are declarations that all others override.
    pub fn child(
        &self,
        node: Node<'a, '_>,
        defaults: &[Declaration<'a>],
        rules: &Rules<'a>,
        notes: &mut Notes,
    ) -> Self {
        let styles = rules.of(node);
        let mut child = self.inherited();
        let variables = styles.iter().filter(|declaration| declaration.name.starts_with("--"));
        let own: HashMap<_, _> = variables.map(|declaration| (declaration.name, declaration.value)).collect();
        if !own.is_empty() {
            child.variables = Some(Rc::new(Variables { own, outer: child.variables.take() }));
        }
        defaults.iter().for_each(|declaration| child.declare(node, declaration.name, declaration.value, notes));
        for attribute in node.attributes().filter(|it| it.namespace().is_none() && is_property(it.name())) {
            child.declare(node, attribute.name(), attribute.value().trim(), notes);
        }
        // CSS sets the geometry of shapes and of HTML, but not that of text, gradients or the page.
        let tag = node.tag_name().name();
        let has_own_geometry =
            ["svg", "text", "tspan", "pattern", "mask", "filter"].contains(&tag) || tag.ends_with("Gradient");
        for declaration in styles {
            let name = if declaration.name.bytes().any(|byte| byte.is_ascii_uppercase()) {
                declaration.name.to_ascii_lowercase().into()
            } else {
                Cow::Borrowed(declaration.name)
            };
            if !has_own_geometry || PROPERTIES.get(&*name) != Some(&Kind::Geometry) {
                child.declare(node, &name, declaration.value, notes);
            }
        }
        child.basis.em =
            child.get("font-size").and_then(|size| self.basis.length(size, self.basis.em)).unwrap_or(self.basis.em);
        if let Some(changed) = self.typography.changed_by(&child, node) {
            child.typography = changed.into();
        }
        child
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|property| property.0 == name).map(|property| &*property.2)
    }

    pub fn set(&mut self, name: &str, value: impl Into<Cow<'a, str>>) {
        self.remove(name);
        if let Some((&name, &kind)) = PROPERTIES.get_key_value(name) {
            self.properties.push((name, kind, value.into()));
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.properties.retain(|property| property.0 != name);
    }

    /// The properties that can be written as attributes.
    pub fn attributes(&self) -> impl Iterator<Item = (&'static str, &str)> {
        self.properties.iter().filter(|property| property.1 != Kind::CssOnly).map(|property| (property.0, &*property.2))
    }

    /// Takes a declaration over those before it, unless its value is not valid.
    fn declare(&mut self, node: Node, name: &str, written: &'a str, notes: &mut Notes) {
        let Some(&kind) = PROPERTIES.get(name) else { return };
        let value = match written.contains("var(") || written.contains("light-dark(") {
            true => self.substituted(written, &mut { MAX_SUBSTITUTIONS }).map(Cow::Owned),
            false => Some(Cow::Borrowed(written)),
        };
        if written.contains("var(") && node.ancestors().any(|outer| outer.has_tag_name("symbol")) {
            notes.add(node, "has a `var()` in a symbol, which sees no values that a <use> sets");
        }
        let value = value.and_then(|value| match &*value {
            "initial" => inherited_initial(name),
            "unset" | "revert" => None,
            _ => Some(value),
        });
        let Some(value) = value else { return self.remove(name) };
        if value.is_empty() {
            return;
        } else if let Some(longhands) = (kind == Kind::CssOnly).then(|| expanded(name, &value)).flatten() {
            for (name, value) in longhands {
                if let Some(simpler) = self.simplified(name, PROPERTIES[name], value) {
                    self.set(name, simpler.unwrap_or_else(|| value.into()));
                }
            }
            return;
        }
        // Figma follows each sRGB colour with one for wider screens.
        if kind == Kind::Paint && value.starts_with("color(") && self.get(name).is_some() {
            return;
        }
        match self.simplified(name, kind, &value) {
            Some(Some(simpler)) => self.set(name, simpler),
            Some(None) => self.set(name, value),
            // Browsers pass over such a value too, but they may know more functions.
            None if value.contains('(') => notes.add(node, format!("has the {name} `{value}`, which is not read")),
            None => {}
        }
    }

    /// Fills in variables, and takes the light one of two colours. `None` if a variable has no value.
    fn substituted(&self, mut text: &str, budget: &mut usize) -> Option<String> {
        let mut done = String::new();
        while let Some((start, name)) =
            ["var(", "light-dark("].iter().filter_map(|name| Some((text.find(name)?, name))).min()
        {
            *budget = budget.checked_sub(1)?;
            let (inside, after) = bracketed(&text[start + name.len() - 1..])?;
            let first = *arguments(inside).first()?;
            let mut scopes = std::iter::successors(self.variables.as_deref(), |scope| scope.outer.as_deref());
            let value = match *name {
                "var(" => match scopes.find_map(|scope| scope.own.get(first)) {
                    Some(value) => value,
                    None => inside.split_once(',')?.1.trim(),
                },
                _ => first,
            };
            done.extend([&text[..start], &self.substituted(value, budget)?]);
            text = after;
        }
        Some(done + text).filter(|done| done.len() < MAX_SUBSTITUTED)
    }

    /// `None` if a value is not valid, and `Some(None)` if it will do as it is.
    fn simplified(&self, name: &str, kind: Kind, value: &str) -> Option<Option<String>> {
        match (kind, name) {
            _ if value == "inherit" => Some(None),
            (Kind::Paint, _) => paint(value).map(Some),
            (Kind::Length | Kind::Geometry, _) => self.length(name, value),
            (Kind::Opacity, _) => values::number(value).map(|share| Some(share.to_string())),
            (Kind::Keyword, _) => Some(Some(value.to_ascii_lowercase())),
            (_, "font-family") => {
                let names = arguments(value).into_iter().map(unquoted).filter(|name| !name.is_empty());
                let quoted: Vec<_> =
                    names.map(|name| format!("'{}'", name.replace(['\'', '"', '\\', ','], ""))).collect();
                (!quoted.is_empty()).then(|| Some(quoted.join(",")))
            }
            (_, "d") => Some(value.strip_prefix("path").and_then(bracketed).map(|(data, _)| unquoted(data).into())),
            (_, "transform") => {
                let is_valid =
                    value.parse::<svgtypes::Transform>().is_ok() || self.basis.transform(value, DVec2::ONE).is_some();
                is_valid.then_some(None)
            }
            (_, "filter") if value.contains("drop-shadow(") => {
                let shadow = |call: &str| match function(call).filter(|(name, _)| name == "drop-shadow") {
                    Some((name, inside)) => {
                        let parts: Vec<_> =
                            words(inside).iter().map(|&it| hex(it).unwrap_or_else(|| it.into())).collect();
                        format!("{name}({})", parts.join(" "))
                    }
                    None => call.into(),
                };
                Some(Some(words(value).into_iter().map(shadow).collect::<Vec<_>>().join(" ")))
            }
            _ => Some(None),
        }
    }

    fn length(&self, name: &str, value: &str) -> Option<Option<String>> {
        const SIZES: [(&str, &str); 10] = [
            ("xx-small", "9"),
            ("x-small", "10"),
            ("small", "13"),
            ("medium", "16"),
            ("large", "18"),
            ("x-large", "24"),
            ("xx-large", "32"),
            ("xxx-large", "48"),
            ("smaller", "0.833em"),
            ("larger", "1.2em"),
        ];
        let Basis { em, viewport, .. } = self.basis;
        let whole = match name {
            // Text has lists of places.
            "x" | "y" if !value.contains('(') && words(value).len() > 1 => return Some(None),
            _ if value.parse::<svgtypes::Length>().is_ok() => return Some(None),
            "letter-spacing" | "word-spacing" if value == "normal" => return Some(Some("0".into())),
            "width" if value.ends_with("-content") => return Some(None),
            "baseline-shift" if ["baseline", "sub", "super"].contains(&value) => return Some(None),
            "font-size" if let Some((_, size)) = SIZES.iter().find(|size| size.0 == value) => {
                return Some(Some((*size).into()));
            }
            "font-size" | "baseline-shift" => em,
            "x" | "cx" | "rx" | "width" => viewport.x,
            "y" | "cy" | "ry" | "height" => viewport.y,
            _ => viewport.length() / std::f64::consts::SQRT_2,
        };
        self.basis.length(value, whole).map(|pixels| Some(pixels.to_string()))
    }
}

/// The initial value of an inherited property. Any other property has its initial value when it is left out.
fn inherited_initial<'a>(name: &str) -> Option<Cow<'a, str>> {
    Some(Cow::Borrowed(match name {
        "font" => return Some(format!("{MEDIUM}px {USUAL_FAMILIES}").into()),
        "font-family" => USUAL_FAMILIES,
        "font-size" => "medium",
        "font-stretch" | "font-style" | "font-variant" | "font-variation-settings" | "font-weight" => "normal",
        "letter-spacing" | "line-height" | "paint-order" | "white-space" | "word-spacing" => "normal",
        "dominant-baseline" | "font-kerning" | "font-optical-sizing" | "image-rendering" => "auto",
        "marker" | "marker-start" | "marker-mid" | "marker-end" => "none",
        "stroke" | "stroke-dasharray" | "text-shadow" | "text-transform" => "none",
        "overflow-wrap" | "word-break" | "word-wrap" => "normal",
        "text-wrap" | "text-wrap-mode" => "wrap",
        "white-space-collapse" => "collapse",
        "color" | "fill" => "black",
        "clip-rule" | "fill-rule" => "nonzero",
        "fill-opacity" | "stroke-opacity" | "stroke-width" => "1",
        "stroke-dashoffset" | "text-indent" => "0",
        "stroke-linecap" => "butt",
        "stroke-linejoin" => "miter",
        "stroke-miterlimit" => "4",
        "text-align" | "text-anchor" => "start",
        "color-interpolation-filters" => "linearRGB",
        "direction" => "ltr",
        "list-style-type" => "disc",
        "visibility" => "visible",
        "writing-mode" => "horizontal-tb",
        _ => return None,
    }))
}

fn paint(value: &str) -> Option<String> {
    let value = value.split(" icc-color(").next()?.split(" device-cmyk(").next()?;
    let keywords = ["none", "currentColor", "context-fill", "context-stroke"];
    let plain = |value: &str| match keywords.into_iter().find(|word| word.eq_ignore_ascii_case(value)) {
        Some(keyword) => Some(keyword.into()),
        None => hex(value).or_else(|| value.parse::<svgtypes::Color>().is_ok().then(|| value.into())),
    };
    match value.get(..3).filter(|name| name.eq_ignore_ascii_case("url")).and_then(|_| bracketed(&value[3..])) {
        Some((link, fallback)) => {
            // Some editors write the file's own name before the id.
            let id = unquoted(link).rsplit('#').next()?;
            Some(format!("url('#{id}') {}", plain(fallback.trim()).unwrap_or_default()))
        }
        None => plain(value),
    }
}
