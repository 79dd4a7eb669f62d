//! `skilltriage status`

use anyhow::Result;

use super::Exit;
use super::output::{Gate, Report};
use super::scope::Scope;
use crate::machine::{Inventory, Options};
use crate::report::inventory;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    gate: Gate,
}

pub fn run(args: &Args) -> Result<Exit> {
    let outcome = Inventory::of(&args.scope.libraries()?, Options { drift: true, ..Options::default() })?.triaged();
    args.report.write(|| inventory::status(&outcome), || inventory::status_json(&outcome))?;
    Ok(Exit::failing_if(args.gate.fail_on.is_met(&outcome)))
}
