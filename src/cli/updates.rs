//! `skilltriage updates`

use anyhow::Result;

use super::Exit;
use super::output::{Gate, Report};
use super::scope::Scope;
use crate::machine::upstream::{UpdateChecker, Upstream};
use crate::machine::{Inventory, Options};
use crate::report::updates;
use crate::rules::security::drift;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Ask GitHub and ClawHub whether they have a newer version
    #[arg(long)]
    online: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    gate: Gate,
}

pub fn run(args: &Args) -> Result<Exit> {
    let libraries = args.scope.libraries()?;
    let mut inventory =
        Inventory::of(&libraries, Options { prober: None, drift: true, paths: args.report.paths(), judge: None })?;
    inventory.outcome.findings.retain(|finding| finding.rule == drift::RULE.id);
    inventory.skills.extend(inventory.plugins.extract_if(.., |plugin| plugin.drift.is_some()));
    let mut checker = args.online.then(UpdateChecker::new);
    let upstreams: Vec<Upstream> =
        inventory.skills.iter().map(|skill| Upstream::of(skill, &libraries[skill.library], checker.as_mut())).collect();
    args.report.write(|| updates::text(&inventory, &upstreams), || updates::to_json(&inventory, &upstreams))?;
    Ok(Exit::failing_if(args.gate.fail_on.is_met(&inventory.outcome)))
}
