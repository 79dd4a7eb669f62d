//! `skilltriage baseline`

use anyhow::Result;

use super::scope::Scope;
use super::{Exit, output};
use crate::finding::Tier;
use crate::machine::Lock;
use crate::machine::baseline::Baseline;
use crate::machine::{Inventory, Options, superseded};
use crate::policy::state::State;
use crate::report::headline;
use crate::rules::security::drift;
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scope: Scope,
    /// Show what would count as reviewed, and record nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (libraries, state) = (args.scope.libraries()?, State::locate()?);
    let outcome = Inventory::of(&libraries, Options { drift: true, is_dry_run: true, ..Options::default() })?.outcome;
    let earlier = if args.dry_run { None } else { superseded::record(&Lock::take(&state)?, &libraries)? };
    let (records, counts) = if args.dry_run { ("Would record", "Would count") } else { ("Recorded", "Now counts") };
    output::say(&format!("{records} {} in {}.", count(outcome.skill_count, "skill"), Baseline::file(&state).display()));
    for change in outcome.findings.iter().filter(|found| found.rule == drift::RULE.id) {
        output::say(&format!("{counts} as reviewed: {} · {}", change.tier.label(), headline(change)));
    }
    let open = outcome.items(|found| found.counts() && found.tier == Tier::Must && found.rule != drift::RULE.id).len();
    if open > 0 {
        output::say(&format!("A baseline accepts nothing, so `check` still has {}.", count(open, "MUST item")));
    }
    if let Some(id) = earlier {
        output::say(&format!("To bring back the baseline before: skilltriage restore {id}"));
    }
    Ok(Exit::Passed)
}
