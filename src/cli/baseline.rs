//! `skilltriage baseline`

use anyhow::Result;

use super::scope::Scope;
use super::{Exit, output};
use crate::finding::Tier;
use crate::machine::Lock;
use crate::machine::baseline::{self, Baseline};
use crate::machine::{Inventory, Options};
use crate::policy::state::State;
use crate::report::headline;
use crate::rules::security::drift;
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (libraries, state) = (args.scope.libraries()?, State::locate()?);
    let before = Baseline::file(&state)
        .exists()
        .then(|| Inventory::of(&libraries, Options { drift: true, ..Options::default() }))
        .transpose()?;
    let outcomes = baseline::record(&Lock::take(&state)?, &libraries)?;
    let skills = outcomes.iter().map(|outcome| outcome.skill_count).sum();
    output::say(&format!("Recorded {} in {}.", count(skills, "skill"), Baseline::file(&state).display()));
    for change in
        before.iter().flat_map(|inventory| &inventory.outcome.findings).filter(|found| found.rule == drift::RULE.id)
    {
        output::say(&format!("Now counts as reviewed: {} · {}", change.tier.label(), headline(change)));
    }
    match outcomes.iter().map(|outcome| outcome.count(Tier::Must)).sum() {
        0 => {}
        open => output::say(&format!(
            "A baseline accepts nothing: `skilltriage check` still has {}.",
            count(open, "MUST item")
        )),
    }
    Ok(Exit::Passed)
}
