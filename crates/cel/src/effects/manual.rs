//! The table as text: a list, an effect's help, the reference in Markdown, and a reel that shows each effect moving.

use super::{GROUPS, Group, Kind, Parameter, Role, Sort};

/// Scene text that declares the drawings which showcase values name.
pub const PROPS: &str = include_str!("props.inc");
const REEL: &str = include_str!("reel.pov");
const LAST_SHOT: &str = include_str!("reel-solid.pov");

impl Kind {
    /// `fx name { .. }`, with the text that `value` gives for each parameter, or without the parameter if it is empty.
    pub fn call(&self, mut value: impl FnMut(&Parameter) -> String) -> String {
        let given = self.parameters.iter().map(|parameter| (parameter.name, value(parameter))).enumerate();
        let items = given.filter(|(_, (_, value))| !value.is_empty()).map(|(index, (name, value))| match index {
            0 => format!("{value} "),
            _ => format!("{name} {value} "),
        });
        format!("fx {} {{ {}}}", self.name, items.collect::<String>())
    }

    /// A call with values that show the effect well, as scene text.
    pub fn showcase(&self) -> String {
        self.call(|parameter| parameter.showcase.into())
    }

    /// The showcase, with its amounts going there and back, after some motion for an effect on time to work on.
    pub fn demonstration(&self) -> String {
        let is_steady = self.shifts_time || self.is_self_animated;
        let call = self.call(|parameter| match (parameter.role, parameter.default_text(), parameter.showcase) {
            (Role::Amount, Some(neutral), shown) if !shown.is_empty() && !is_steady => {
                format!("From (0, {neutral}) To_Using (1, {shown}, \"Oscillate\")")
            }
            (.., shown) => shown.into(),
        });
        let motion = "fx pan { 0, From (0, -0.3) To_Using (0.4, 0.3, \"smooth\") To_Using (0.8, -0.3, \"smooth\") } ";
        format!("{}{call}", if self.shifts_time { motion } else { "" })
    }

    /// The effect's help, for the terminal.
    pub fn description(&self) -> String {
        let width = self.parameters.iter().map(|parameter| parameter.name.len()).max().unwrap_or_default();
        let rows = self
            .parameters
            .iter()
            .map(|parameter| format!("  {:width$}  {} ({})\n", parameter.name, parameter.help, parameter.terms("")));
        format!("{}: {}\n\n{}\nFor example: {}\n", self.name, self.help, rows.collect::<String>(), self.showcase())
    }
}

impl Parameter {
    /// What it takes, its range and its default. Scene text goes between `quote`s.
    pub fn terms(&self, quote: &str) -> String {
        let sort = match self.sort {
            Sort::Choice(words) => Some(format!("{quote}{}{quote}", words.join(&format!("{quote}, {quote}")))),
            Sort::Numbers | Sort::Figures => Some("a list in braces".into()),
            _ => None,
        };
        let default = match (self.role, self.default_text()) {
            (Role::Required, _) => "required".into(),
            (_, None) => "optional".into(),
            (Role::Amount, Some(text)) => format!("neutral at {quote}{text}{quote}"),
            (Role::Optional, Some(text)) => format!("default {quote}{text}{quote}"),
        };
        [sort, self.range_text(), Some(default)].into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

/// One line for each effect, under the groups' titles.
pub fn list() -> String {
    let group = |group: &Group| {
        let rows: String = group.kinds.iter().map(|kind| format!("  {:11} {}\n", kind.name, kind.help)).collect();
        format!("{}\n{rows}", group.title)
    };
    GROUPS.iter().map(group).collect::<Vec<_>>().join("\n")
}

/// The reference of all effects, for the docs.
pub fn markdown() -> String {
    let effect = |kind: &Kind| {
        let row = |parameter: &Parameter| {
            format!("| `{}` | {} | {} |\n", parameter.name, parameter.help, parameter.terms("`"))
        };
        let (mark, rows) =
            (if kind.is_historical { " †" } else { "" }, kind.parameters.iter().map(row).collect::<String>());
        format!(
            "\n### {}{mark}\n\n{}\n\n`{}`\n\n| Parameter | Meaning | Values |\n|---|---|---|\n{rows}",
            kind.name,
            kind.help,
            kind.showcase()
        )
    };
    let group = |Group { name, title, kinds }: &Group| {
        format!(
            "\n## {title}\n\n![{title}](pictures/effects-{name}.gif)\n{}",
            kinds.iter().map(effect).collect::<String>()
        )
    };
    GROUPS.iter().map(group).collect()
}

/// A film with a shot for each group, which shows its effects side by side, and a last one with a solid.
pub fn reel() -> String {
    let tile = |kind: &Kind| {
        let tile = format!("Tile(\"{}\", drawing {{ Sample {} }})", kind.name, kind.demonstration());
        match kind.parameters.iter().find(|parameter| parameter.sort == Sort::Sound) {
            Some(sound) => format!("  #if (file_exists({})) {tile} #end\n", sound.showcase),
            None => format!("  {tile}\n"),
        }
    };
    let shots = GROUPS.iter().map(|Group { name, title, kinds }| {
        let (count, tiles) = (kinds.len(), kinds.iter().map(tile).collect::<String>());
        format!("\n#shot (\"{name}\", 2, clock 0, 1)\n  Page(\"{name}\", \"{title}\", {count})\n{tiles}#end\n")
    });
    REEL.replace("@PROPS", PROPS) + &shots.collect::<String>() + LAST_SHOT
}
