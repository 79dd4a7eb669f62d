//! `skilltriage summary`, which shows a maintainer what the engine makes of one file.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::{Exit, output};
use crate::syntax::Format;
use crate::text::Text;
use crate::unit::Contents;

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    /// Read it as a client's settings, whatever its name
    #[arg(long)]
    settings: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let path = args.file.to_string_lossy();
    let bytes = std::fs::read(&args.file).with_context(|| format!("cannot read {path}"))?;
    let text = Text::decode(bytes).map_err(|_| anyhow!("{path} is not text"))?;
    let format = if args.settings { Format::Settings } else { Format::of(&path, text.as_str()) };
    let content = Contents::default().get(text, format);
    output::print(&format!("{}\n", serde_json::to_string_pretty(content.summary())?))?;
    Ok(Exit::Passed)
}
