//! `--limit NAME=VALUE`.

use kinora_film::{Result, refuse};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub scene: kinora_lang::Limits,
    frames: u64,
}

impl Limits {
    pub fn with(changes: &[String]) -> Result<Self> {
        let mut limits = Self { scene: kinora_lang::Limits::default(), frames: 1_000_000 };
        let mut named = Vec::from(limits.scene.by_name());
        named.push(("frames", &mut limits.frames));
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

    pub fn check_frames(&self, count: f64) -> Result<()> {
        let most = self.frames.min(i32::MAX as u64);
        if count > most as f64 {
            refuse!("the film has {count} frames and the limit is {most} (--limit frames=N raises it)");
        }
        Ok(())
    }
}
