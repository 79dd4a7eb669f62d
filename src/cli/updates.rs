//! `skilltriage updates`

use anyhow::Result;

use super::Exit;
use super::output::{Gate, Report};
use super::scope::Scope;
use crate::machine::upstream::{UpdateChecker, Upstream};
use crate::machine::{Inventory, Options};
use crate::report::updates;
use crate::text::count;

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
        Inventory::of(&libraries, Options { drift: true, paths: args.report.paths(), ..Options::default() })?;
    let known = inventory.outcome.findings.clone();
    inventory.narrow_to_changes();
    let (mut checker, mut upstreams) = (args.online.then(UpdateChecker::new), Vec::new());
    for skill in &inventory.skills {
        let upstream = Upstream::of(skill, &libraries[skill.library], &known, checker.as_mut());
        inventory.outcome.findings.extend(upstream.findings(skill, &libraries[skill.library]));
        upstreams.push(upstream);
    }
    let unknown = upstreams.iter().filter(|upstream| upstream.is_unanswered).count();
    let unaudited = upstreams.iter().filter(|upstream| matches!(upstream.brings, Some(Err(_)))).count();
    inventory.outcome.unanswered = unknown + unaudited;
    if unknown > 0 {
        inventory
            .outcome
            .notices
            .push(format!("{} could not be looked up, and may have updates.", count(unknown, "skill")));
    }
    inventory.outcome = inventory.outcome.sorted();
    args.report.write(
        || updates::text(&inventory, &upstreams, &args.scope.as_typed()),
        || updates::to_json(&inventory, &upstreams),
    )?;
    Ok(Exit::failing_if(args.gate.fail_on.is_met(&inventory.outcome)))
}
