//! `skilltriage health`

use anyhow::Result;

use super::Exit;
use super::output::Report;
use super::scope::{Online, Scope};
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
    let inventory = Inventory::of(
        &args.scope.libraries()?,
        Options { prober: prober.as_ref(), drift: false, paths: args.report.paths(), judge: None },
    )?;
    let (all, notices) = (health::of(&inventory), &inventory.outcome.notices);
    args.report.write(|| report::health::text(&all, notices), || report::health::to_json(&all, notices))?;
    let tier = |health: &Health<'_>| match health.worst() {
        Label::Fail => Tier::Must,
        Label::Warn => Tier::Should,
        Label::Info => Tier::Could,
    };
    Ok(Exit::failing_if(all.iter().any(|health| args.fail_on.fails(tier(health)))))
}
