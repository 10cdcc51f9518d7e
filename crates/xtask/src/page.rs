//! The README and the pages under docs/, taken apart for the tests that keep them true.

use crate::{Result, entries, workspace_root};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use std::path::PathBuf;

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    /// The language and text of each fenced block.
    blocks: Vec<(String, String)>,
    /// The targets of links and pictures.
    pub links: Vec<String>,
    /// What may follow `#` in a link to this page.
    pub anchors: Vec<String>,
}

impl Page {
    pub fn all() -> Result<Vec<Self>> {
        let root = workspace_root();
        let paths = entries(&root)?.into_iter().chain(entries(&root.join("docs"))?);
        paths.filter(|path| path.extension() == Some("md".as_ref())).map(Self::read).collect()
    }

    pub fn read(path: PathBuf) -> Result<Self> {
        let source = std::fs::read_to_string(&path)?;
        let (mut page, mut language, mut text) = (Self { path, ..Self::default() }, String::new(), String::new());
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))) => {
                    (language, text) = (name.into_string(), String::new());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Text(more) | Event::Code(more) => text += &more,
                Event::End(TagEnd::CodeBlock) => page.blocks.push((std::mem::take(&mut language), text.clone())),
                Event::End(TagEnd::Heading(_)) => {
                    let anchor = text.to_lowercase().replace(' ', "-");
                    page.anchors.push(anchor.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), ""));
                }
                _ => {}
            }
        }
        Ok(page)
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().display().to_string()
    }

    /// The text of the blocks that are fenced with this language.
    pub fn blocks(&self, language: &str) -> impl Iterator<Item = &str> {
        self.blocks.iter().filter(move |block| block.0 == language).map(|block| block.1.as_str())
    }

    /// The words of each command of the `sh` blocks that runs kinora. A variable stands for 1.
    pub fn kinora_commands(&self) -> Result<Vec<Vec<String>>> {
        let script = self.blocks("sh").collect::<String>().replace("\\\n", " ");
        let is_operator = |word: &String| ["&", "&&", "|", "||", ">", ">>", "<", "do", "then"].contains(&word.as_str());
        let expanded = |word: &String| match word.strip_prefix('$') {
            Some(rest) => format!("1{}", rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')),
            None => word.trim_end_matches(';').into(),
        };
        let mut commands = Vec::new();
        for line in script.lines().filter(|line| line.contains("kinora")) {
            let words = shlex::split(line).ok_or_else(|| format!("{}: a quote is left open in {line}", self.name()))?;
            for command in words.split(is_operator) {
                let settings = command.iter().take_while(|word| word.contains('=')).count();
                if command.get(settings).is_some_and(|program| program == "kinora") {
                    commands.push(command[settings..].iter().map(expanded).collect());
                }
            }
        }
        Ok(commands)
    }
}
