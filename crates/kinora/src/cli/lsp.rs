//! `kinora lsp`.

use super::arguments::Evaluation;
use super::console::Console;
use kinora_film::{Error, Result};

/// A half-typed loop may make objects without end, while the user has other programs open.
const MEMORY_LIMIT: &str = "memory=1024";

#[derive(clap::Args)]
pub struct Lsp {
    /// Has no effect. Some editors pass it to every server
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    evaluation: Evaluation,
}

pub fn run(Lsp { mut evaluation, .. }: Lsp, console: &Console) -> Result<()> {
    evaluation.limit.insert(0, MEMORY_LIMIT.into());
    kinora_lsp::server::serve_standard_streams(evaluation.setup(console)?)
        .map_err(|why| Error::Refused(why.to_string()))
}
