//! What `status` tells the user to run.

use std::collections::BTreeSet;

use clap::ValueEnum;

use super::{Typed, in_need, is_drift};
use crate::audit::Change;
use crate::finding::{Category, Finding, Owner, Tier};
use crate::machine::advice::{WayOut, is_malware};
use crate::machine::pruning::{self, Pruning};
use crate::machine::{AuditedSkill, Drift, Inventory};
use crate::report::next::Steps;
use crate::report::{changed, is_about_copies};
use crate::rules::health::{program_missing, variable_unset};
use crate::rules::library::listing_over_budget;
use crate::text::{count, paths, shell_word};

const ALL_PROJECTS: &str = " --all-projects";

pub fn of(inventory: &Inventory, scope: &Typed) -> Steps {
    let outcome = &inventory.outcome;
    let open: Vec<&Finding> = outcome.findings.iter().filter(|it| it.counts() && it.tier > Tier::Could).collect();
    let mut steps = Steps::default();
    remove_harm(&mut steps, &inventory.ways_out);
    review(&mut steps, inventory, &open, scope);
    // What is put away needs no mending, and a skill that was just mended counts as new.
    trim(&mut steps, inventory, scope);
    mend(&mut steps, inventory, &open, scope);
    turn_away(&mut steps, inventory, &open);
    let whole = &scope.whole;
    steps.add_if(
        scope.has_other_projects,
        "Look at your other projects too",
        format!("skilltriage status{whole}{ALL_PROJECTS}"),
    );
    // To record harm would make it the state that `restore` goes back to.
    if let Some(overview) = outcome.overview.as_ref().filter(|it| it.removals.is_empty() && !outcome.is_empty()) {
        let has_news = overview.drifted != Some(0) || !overview.no_baseline.is_empty() || !inventory.removed.is_empty();
        steps.add_if(has_news, "Last, record what you have reviewed", format!("skilltriage baseline{whole}"));
    }
    steps
}

fn remove_harm(steps: &mut Steps, ways_out: &[WayOut]) {
    let (mut to_run, mut to_see) = (Vec::new(), Vec::new());
    for way in ways_out {
        match way {
            WayOut::Run(commands) => to_run.extend(commands.lines().map(str::to_owned)),
            WayOut::ByHand { command_to_see, .. } => to_see.push(command_to_see.clone()),
        }
    }
    to_see.dedup();
    steps.add("Be rid of the harm", to_run);
    steps.add("See the harmful lines that no command can take out, and delete them yourself", to_see);
}

fn path_of(unit: &AuditedSkill) -> String {
    shell_word(paths::shown(&unit.path))
}

fn is_about(finding: &Finding, unit: &AuditedSkill) -> bool {
    finding.skill.as_ref().is_some_and(|owner| owner.dir == unit.path)
}

fn review(steps: &mut Steps, inventory: &Inventory, open: &[&Finding], Typed { whole, flags, .. }: &Typed) {
    steps.add_if(
        open.iter().any(|found| is_drift(found)),
        "Read what has changed",
        format!("skilltriage updates{whole}"),
    );
    let restore = |unit: &AuditedSkill| {
        let is_elsewhere = unit.library > 0 && flags.ends_with(ALL_PROJECTS);
        format!("skilltriage restore {} --to-baseline{}", path_of(unit), if is_elsewhere { ALL_PROJECTS } else { "" })
    };
    steps.add("Roll back a change that you did not make", to_roll_back(inventory, open).into_iter().map(restore));
}

/// The units that have drifted and need attention. Those with harm are left out, since that has its one step.
fn drifted<'a>(inventory: &'a Inventory, open: &[&Finding]) -> Vec<(&'a AuditedSkill, &'a Drift)> {
    let harmful: Vec<&Owner> =
        open.iter().filter(|found| is_malware(found)).filter_map(|found| found.skill.as_ref()).collect();
    let holds_harm = |unit: &AuditedSkill| harmful.iter().any(|owner| paths::within(&unit.path, &owner.dir));
    let all = inventory.units().filter_map(|unit| Some((unit, unit.drift.as_ref()?)));
    all.filter(|(unit, _)| open.iter().any(|found| is_about(found, unit)) && !holds_harm(unit)).collect()
}

/// Whether the drift is a MUST, or has brought a finding about security.
fn is_risky(unit: &AuditedSkill, drift: &Drift, open: &[&Finding]) -> bool {
    let is_brought = |found: &Finding| found.category == Category::Security && !is_drift(found) && drift.brings(found);
    open.iter().any(|found| is_about(found, unit) && (found.is_security_must() || is_brought(found)))
}

/// The units whose drift is risky, or has taken a file or a restraint away with nothing to explain it.
fn to_roll_back<'a>(inventory: &'a Inventory, open: &[&Finding]) -> Vec<&'a AuditedSkill> {
    let has_lost = |unit: &AuditedSkill, drift: &Drift| {
        let is_unexplained = drift.explanation.is_none() && open.iter().any(|it| is_drift(it) && is_about(it, unit));
        let has_lost_file = drift.files.iter().any(|file| file.change == Change::Removed);
        is_unexplained && (has_lost_file || changed::is_loosened(&inventory.outcome, &unit.path))
    };
    let mut all = drifted(inventory, open);
    all.retain(|(unit, drift)| drift.can_roll_back && !(drift.is_new && unit.location.is_skill()));
    all.retain(|(unit, drift)| is_risky(unit, drift, open) || has_lost(unit, drift));
    all.into_iter().map(|(unit, _)| unit).collect()
}

/// The other answer than `accept` to a new skill or plugin that is risky. Any other new file is rolled back.
fn turn_away(steps: &mut Steps, inventory: &Inventory, open: &[&Finding]) {
    let mut new = drifted(inventory, open);
    new.retain(|(unit, drift)| drift.is_new && is_risky(unit, drift, open));
    // An earlier step takes these away.
    let unused = pruning::unused(inventory, None).skills;
    new.retain(|(unit, _)| unit.library > 0 || unused.iter().all(|(dir, _)| *dir != unit.path));
    let command = |(unit, _): &(&AuditedSkill, &Drift)| match inventory.plugin_of(&unit.path) {
        Some(plugin) => plugin.is_on.then(|| plugin.switch_off.clone()),
        None => unit.location.is_skill().then(|| format!("skilltriage quarantine {}", path_of(unit))),
    };
    let commands: BTreeSet<String> = new.iter().filter_map(command).collect();
    steps.add("Put away what is new and risky, unless you trust it", commands);
}

fn is_fix_due(inventory: &Inventory) -> bool {
    inventory.outcome.overview.as_ref().is_some_and(|overview| overview.is_fix_due)
}

fn mend(steps: &mut Steps, inventory: &Inventory, open: &[&Finding], Typed { whole, flags, .. }: &Typed) {
    steps.add_if(is_fix_due(inventory), "Mend what is mechanical", format!("skilltriage fix{whole}"));
    steps.add_if(
        open.iter().any(|found| is_about_copies(found)),
        "Sort out copies and rivals",
        format!("skilltriage dedupe{whole}"),
    );
    let is_dealt_with = |found: &&Finding| is_drift(found) || found.rule == listing_over_budget::RULE.id;
    let rest: Vec<&Finding> = open.iter().copied().filter(|found| !is_dealt_with(found)).collect();
    steps.add_if(!rest.is_empty(), "See each item's line, and how to mend it", format!("skilltriage check{whole}"));
    let needs = [in_need(inventory, program_missing::RULE.id), in_need(inventory, variable_unset::RULE.id)].concat();
    let in_need: BTreeSet<&str> = needs.iter().filter_map(|found| Some(found.skill.as_ref()?.dir.as_str())).collect();
    let which = match in_need.first().filter(|_| in_need.len() == 1) {
        Some(dir) => format!(" {}{flags}", shell_word(paths::shown(dir))),
        None => whole.clone(),
    };
    steps.add_if(
        !in_need.is_empty(),
        "See where a program or a variable is needed",
        format!("skilltriage health{which}"),
    );
    let accept = |found: &Finding| format!("skilltriage accept {}{flags} --reason TEXT", found.id.short());
    steps.add("Accept an item that is intended, by its id", example_to_accept(inventory, open, &rest).map(accept));
}

/// A security MUST is never handed over ready to be accepted. Nor is a finding whose unit an earlier step takes away,
/// rolls back or mends, since its id may be gone by then.
fn example_to_accept<'a>(inventory: &Inventory, open: &[&Finding], rest: &[&'a Finding]) -> Option<&'a Finding> {
    let has_step = |found: &Finding| found.is_security_must() || found.fix.is_some() && is_fix_due(inventory);
    let Pruning { skills, plugins, .. } = pruning::unused(inventory, None);
    let with_steps = open.iter().filter(|found| has_step(found)).filter_map(|found| found.skill.as_ref());
    let mut changing: Vec<&str> = with_steps.map(|unit| unit.dir.as_str()).collect();
    changing.extend(skills.iter().map(|(dir, _)| *dir).chain(plugins.iter().map(|plugin| plugin.path.as_str())));
    changing.extend(to_roll_back(inventory, open).into_iter().map(|unit| unit.path.as_str()));
    let is_changing = |unit: &Owner| changing.iter().any(|dir| paths::within(dir, &unit.dir));
    rest.iter().copied().find(|found| !has_step(found) && !found.skill.as_ref().is_some_and(is_changing))
}

fn trim(steps: &mut Steps, inventory: &Inventory, Typed { flags, .. }: &Typed) {
    let Pruning { mut skills, plugins, .. } = pruning::unused(inventory, None);
    // That command leaves other projects alone.
    skills.retain(|(dir, _)| inventory.skills.iter().any(|skill| skill.library == 0 && skill.path == *dir));
    let why = format!("Put away {}, which `restore` can undo", count(skills.len(), "unused skill"));
    let flags = flags.trim_end_matches(ALL_PROJECTS);
    steps.add_if(!skills.is_empty(), why, format!("skilltriage quarantine --unused{flags}"));
    let why = format!("Switch off {}", count(plugins.len(), "unused plugin"));
    steps.add(why, plugins.iter().map(|plugin| plugin.switch_off.clone()));
    let over = inventory.outcome.listings.iter().filter(|usage| usage.is_over() && !flags.is_empty());
    let clients = over.filter_map(|usage| usage.client.to_possible_value());
    steps.add(
        "Bring the list of skills under its budget",
        clients.map(|client| format!("skilltriage quarantine --to-budget {}", client.get_name())),
    );
}
