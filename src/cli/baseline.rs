//! `skilltriage baseline`

use anyhow::Result;

use super::scope::Scope;
use super::{Exit, output};
use crate::finding::Tier;
use crate::machine::baseline::Baseline;
use crate::machine::{Extent, Inventory, Lock, Options, superseded};
use crate::policy::state::State;
use crate::report::{headline, layout};
use crate::rules::security::drift;
use crate::text::{count, join_and, paths};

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
    let is_recording = !args.dry_run;
    let options =
        Options { drift: true, is_dry_run: true, is_recording, extent: Extent::Verdict, ..Options::default() };
    let mut inventory = Inventory::of(&libraries, options)?;
    let taken = inventory.take_snapshots(libraries.len());
    let record = || superseded::record(&Lock::take(&state)?, &libraries, taken, &inventory.notes);
    let earlier = if is_recording { record()? } else { None };
    let (records, counts) = if args.dry_run { ("Would record", "Would count") } else { ("Recorded", "Now counts") };
    let others = inventory.other_units.iter().filter(|unit| !unit.is_gone()).count();
    let others = (others > 0).then(|| count(others, "other unit"));
    let units = join_and([count(inventory.skills.len(), "skill")].into_iter().chain(others));
    output::say(&format!("{records} {units} in {}.", Baseline::file(&state).display()));
    let outcome = inventory.triaged();
    let mut changes = Vec::new();
    for change in outcome.findings.iter().filter(|found| found.rule == drift::RULE.id) {
        let dir = change.skill.as_ref().map_or("", |unit| paths::shown(&unit.dir));
        changes.push((format!("{} · {}", change.tier.label(), headline(change)), dir));
    }
    for change in layout::told_apart(&changes) {
        output::say(&format!("{counts} as reviewed: {change}"));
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
