//! `skilltriage list`

use anyhow::Result;

use super::Exit;
use super::output::Report;
use super::scope::Scope;
use crate::audit::Detail;
use crate::machine::{Extent, Inventory, Options, Paths};
use crate::report::inventory::{self, Order, View};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Score each skill on twelve points of routing, content and economy
    #[arg(long)]
    quality: bool,
    #[arg(long, value_name = "BY", value_enum, default_value_t)]
    sort: Order,
    /// Only the skills that the logs show as unused for 30 days
    #[arg(long)]
    unused: bool,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: &Args) -> Result<Exit> {
    let paths = args.report.paths();
    let extent = if args.quality { Extent::Whole } else { Extent::Costs };
    // Only the JSON says whether everything could be analysed, which takes the rules.
    let detail = if paths == Paths::ForPrograms { Detail::Findings } else { Detail::NoFindings };
    let inventory = Inventory::of(&args.scope.libraries()?, Options { paths, extent, detail, ..Options::default() })?;
    let view = View { order: args.sort, only_unused: args.unused, with_quality: args.quality };
    args.report.write(|| inventory::list(&inventory, view), || inventory::list_json(&inventory, view))?;
    Ok(Exit::Passed)
}
