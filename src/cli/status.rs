//! `skilltriage status`

use anyhow::Result;

use super::output::{Gate, Report};
use super::scope::Scope;
use super::{Exit, fix};
use crate::machine::{Extent, Inventory, Options};
use crate::report::status::{self, Typed};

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
    let libraries = args.scope.libraries()?;
    let options = Options { drift: true, extent: Extent::Verdict, ..Options::default() };
    let mut inventory = Inventory::of(&libraries, options)?.weighed();
    fix::note_if_due(&mut inventory.outcome, &libraries)?;
    let scope = Typed {
        whole: args.scope.as_typed(),
        flags: args.scope.machine.as_typed(),
        has_other_projects: args.scope.targets.is_empty()
            && libraries.iter().flat_map(|library| &library.loading).any(|loading| loading.has_other_projects),
    };
    args.report.write(|| status::text(&inventory, &scope), || status::to_json(&inventory, &scope))?;
    Ok(Exit::failing_if(args.gate.fail_on.is_met(&inventory.outcome)))
}
