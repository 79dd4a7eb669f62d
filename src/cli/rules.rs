//! `skilltriage rules`

use anyhow::{Context, Result};

use super::Exit;
use super::output::Destination;
use crate::report;
use crate::rules::{self, Rule};

#[derive(clap::Args)]
pub struct Args {
    /// The id of the rule to explain
    rule: Option<String>,
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
}

pub fn run(args: &Args) -> Result<Exit> {
    let chosen: Vec<&Rule> = match args.rule.as_deref() {
        // SARIF adds a tier after a slash.
        Some(id) => vec![
            rules::find(id.split('/').next().unwrap_or(id))
                .with_context(|| format!("there is no rule `{id}`; `skilltriage rules` lists them"))?,
        ],
        None => rules::all().collect(),
    };
    args.destination.write(&match args.format {
        Format::Json => report::rules::to_json(&chosen),
        Format::Text if args.rule.is_none() => report::rules::list(&chosen),
        Format::Text | Format::Markdown => report::rules::markdown(&chosen),
    })?;
    Ok(Exit::Passed)
}
