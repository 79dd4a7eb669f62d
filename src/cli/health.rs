//! `skilltriage health`

use anyhow::Result;

use super::Exit;
use super::output::Report;
use super::scope::{Namesakes, Online, Scope};
use crate::finding::Tier;
use crate::machine::health::{self, Health, Label};
use crate::machine::{Inventory, Options};
use crate::report::{self, FailOn};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    online: Online,
    #[command(flatten)]
    report: Report,
    /// The least tier that gives exit code 1: must is a FAIL, and should a WARN
    #[arg(long, value_name = "TIER", value_enum, default_value_t, ignore_case = true)]
    fail_on: FailOn,
}

pub fn run(args: &Args) -> Result<Exit> {
    let prober = args.online.prober()?;
    let libraries = args.scope.libraries_with(Namesakes::All)?;
    // As `check` does, it looks for drift only in what is installed.
    let drift = libraries.iter().all(|library| library.loading.is_some());
    let paths = args.report.paths();
    let options = Options { prober: prober.as_ref(), runtime: true, drift, paths, ..Options::default() };
    let inventory = Inventory::of(&libraries, options)?.weighed();
    let (all, scope) = (health::of(&inventory), args.scope.as_typed());
    args.report
        .write(|| report::health::text(&all, &inventory, &scope), || report::health::to_json(&all, &inventory))?;
    let tier = |health: &Health<'_>| match health.worst() {
        Label::Fail => Tier::Must,
        Label::Warn => Tier::Should,
        Label::Info => Tier::Could,
    };
    let harm = inventory.outcome.removals().next().map(|_| Tier::Must);
    Ok(Exit::failing_if(all.iter().map(tier).chain(harm).any(|tier| args.fail_on.fails(tier))))
}
