//! The release archive: the program, its man pages and shell completions, and the licences of all that is in it.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};
use xtask::{Result, entries, output, workspace_root};

const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "kinora.bash"),
    ("elvish", "kinora.elv"),
    ("fish", "kinora.fish"),
    ("powershell", "_kinora.ps1"),
    ("zsh", "_kinora"),
];

pub fn run() -> Result<()> {
    let (kinora, scratch) = (xtask::release_program()?, tempfile::tempdir()?);
    let name = format!("kinora-{}-{}-{}", env!("CARGO_PKG_VERSION"), env::consts::ARCH, env::consts::OS);
    let folder = scratch.path().join(&name);
    fs::create_dir_all(folder.join("completions"))?;
    fs::copy(&kinora, folder.join("kinora").with_extension(env::consts::EXE_EXTENSION))?;
    xtask::run(Command::new(&kinora).arg("manual").arg(folder.join("man/man1")))?;
    for (shell, file) in COMPLETIONS {
        fs::write(folder.join("completions").join(file), output(Command::new(&kinora).args(["completions", shell]))?)?;
    }
    for file in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(workspace_root().join(file), folder.join(file))?;
    }
    fs::write(folder.join("THIRD-PARTY-LICENSES.txt"), notices()?)?;

    let archive = xtask::target_folder()?.join(format!("{name}.tar.gz"));
    fs::create_dir_all(xtask::target_folder()?)?;
    xtask::run(Command::new("tar").arg("-czf").arg(&archive).arg(&name).current_dir(scratch.path()))?;
    println!("{}", archive.display());
    Ok(())
}

/// A list of the crates in the program, then each distinct licence text with the files that it came from.
fn notices() -> Result<String> {
    let mut list = String::from("kinora is built with these crates. They hold its embedded fonts too.\n\n");
    let mut sources = BTreeMap::<String, Vec<String>>::new();
    for package in dependencies()? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let name = format!("{} {}", field("name"), field("version"));
        let authors: Vec<_> = elements(&package["authors"]).filter_map(Value::as_str).collect();
        let licence = package["license"].as_str().ok_or_else(|| format!("{name} names no licence"))?;
        list += &format!("{name}: {licence}\n    {} {}\n", field("repository"), authors.join(", "));
        let folder = Path::new(field("manifest_path")).parent().ok_or("a manifest has no folder")?;
        for file in licence_files(folder)? {
            let text = String::from_utf8_lossy(&fs::read(&file)?).trim().to_owned();
            sources.entry(text).or_default().push(format!("{name}: {}", file.strip_prefix(folder)?.display()));
        }
    }
    let rule = "=".repeat(80);
    let texts = sources.iter().map(|(text, files)| format!("\n{rule}\n{}\n{rule}\n\n{text}\n", files.join("\n")));
    Ok(list + &texts.collect::<String>())
}

/// Cargo's description of each published crate that the program depends on, on this platform.
fn dependencies() -> Result<Vec<Value>> {
    let cargo =
        |arguments: &str| output(Command::new(env!("CARGO")).args(arguments.split(' ')).current_dir(workspace_root()));
    let tree = cargo("tree --locked --package kinora --edges normal,no-proc-macro --prefix none")?;
    let linked: BTreeSet<Vec<&str>> = tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
    let metadata = cargo("metadata --locked --format-version 1 --filter-platform host-tuple")?;
    let is_linked = |package: &&Value| {
        let [name, version] = ["name", "version"].map(|key| package[key].as_str().unwrap_or_default());
        !package["source"].is_null() && linked.contains(&vec![name, &format!("v{version}")])
    };
    Ok(elements(&serde_json::from_str::<Value>(&metadata)?["packages"]).filter(is_linked).cloned().collect())
}

fn elements(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().into_iter().flatten()
}

/// Also those of bundled C sources, and the text files that lie beside fonts.
fn licence_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in entries(folder)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_licence =
            ["licence", "license", "copying", "copyright", "notice"].iter().any(|word| name.contains(word));
        if path.is_dir() {
            files.extend(licence_files(&path)?);
        } else if (is_licence && !name.ends_with(".rs")) || (folder.ends_with("fonts") && name.ends_with(".txt")) {
            files.push(path);
        }
    }
    Ok(files)
}
