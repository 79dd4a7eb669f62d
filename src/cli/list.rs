//! `skilltriage list`

use anyhow::Result;

use super::Exit;
use super::output::Report;
use super::scope::Scope;
use crate::machine::{Inventory, Options};
use crate::report::inventory::{self, Columns};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Score each skill on twelve points of routing, content and economy
    #[arg(long)]
    quality: bool,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> Result<Exit> {
    let inventory =
        Inventory::of(&args.scope.libraries()?, Options { paths: args.report.paths(), ..Options::default() })?;
    let columns = if args.quality { Columns::WithQuality } else { Columns::Usual };
    args.report.write(|| inventory::list(&inventory, columns), || inventory::list_json(&inventory, columns))?;
    Ok(Exit::Passed)
}
