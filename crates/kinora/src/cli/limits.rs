//! `--limit NAME=VALUE`.

use kinora_film::{Result, refuse};
use kinora_lang::Limits;

pub fn changed_by(changes: &[String]) -> Result<Limits> {
    let mut limits = Limits::default();
    let named = limits.by_name();
    for change in changes {
        let (name, value) = change.split_once('=').unwrap_or((change, ""));
        match (named.iter().position(|(known, _)| *known == name), value.parse::<f64>()) {
            (Some(at), Ok(value)) if value >= 1.0 => *named[at].1 = value as u64,
            _ => {
                let all: Vec<_> = named.iter().map(|(name, value)| format!("{name}={value}")).collect();
                refuse!("--limit {change} is not a limit's name and a number; they are {}", all.join(", "));
            }
        }
    }
    Ok(limits)
}
