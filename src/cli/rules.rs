//! `skilltriage rules`

use anyhow::{Context, Result};

use super::Exit;
use super::output::Destination;
use super::target::Target;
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
    // SARIF adds a tier after a slash.
    let id = args.rule.as_deref().and_then(|id| id.split('/').next());
    let custom = id.filter(|id| rules::find(id).is_none()).and_then(|id| {
        let config = Target::here(&[]).ok()?.policy().ok()?.config;
        rules::house::custom::all(&config).map(|(_, rule)| rule).find(|rule| rule.id == id)
    });
    let chosen: Vec<&Rule> = match id {
        Some(id) => vec![
            rules::find(id)
                .or(custom.as_ref())
                .with_context(|| format!("there is no rule `{id}`; `skilltriage rules` lists them"))?,
        ],
        None => rules::all().collect(),
    };
    args.destination.write(&match args.format {
        Format::Json => report::rules::to_json(&chosen),
        Format::Text if args.rule.is_none() => report::rules::list(&chosen),
        Format::Text => report::rules::explain(chosen[0]),
        Format::Markdown => report::rules::markdown(&chosen),
    })?;
    Ok(Exit::Passed)
}
