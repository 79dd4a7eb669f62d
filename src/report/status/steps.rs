//! What `status` tells the user to run.

use std::collections::BTreeSet;

use clap::ValueEnum;

use super::rollbacks::{self, Drifted};
use super::{Typed, in_need, is_drift};
use crate::finding::{Finding, Owner, Tier};
use crate::machine::advice::{WayOut, is_malware};
use crate::machine::pruning::{self, Pruning};
use crate::machine::{AuditedSkill, Inventory, plugins};
use crate::report::is_about_copies;
use crate::report::next::Steps;
use crate::rules::health::{program_missing, variable_unset};
use crate::rules::library::listing_over_budget;
use crate::text::{count, paths, shell_word};
use crate::unit::{AgentFile, UnitKind};

const ALL_PROJECTS: &str = " --all-projects";

/// What the steps are worked out from.
struct Situation<'a> {
    inventory: &'a Inventory,
    scope: &'a Typed,
    /// The findings that need attention.
    open: Vec<&'a Finding>,
    drifted: Vec<Drifted<'a>>,
    /// Each unit, with its own path or a script's.
    to_roll_back: Vec<(&'a AuditedSkill, &'a str)>,
    unused: Pruning<'a>,
}

pub fn of(inventory: &Inventory, scope: &Typed) -> Steps {
    let (situation, mut steps) = (Situation::of(inventory, scope), Steps::default());
    situation.remove_harm(&mut steps);
    situation.review(&mut steps);
    situation.keep_plugins_off(&mut steps);
    // What is put away needs no mending, and a skill that was just mended counts as new.
    situation.trim(&mut steps);
    situation.mend(&mut steps);
    situation.turn_away(&mut steps);
    let whole = &scope.whole;
    let others = format!("skilltriage status{whole}{ALL_PROJECTS}");
    steps.add_if(scope.has_other_projects, "Look at your other projects too", others);
    let record = format!("skilltriage baseline{whole}");
    steps.add_if(situation.is_to_record(), "Last, record what you have reviewed", record);
    steps
}

fn path_of(unit: &AuditedSkill) -> String {
    shell_word(paths::shown(&unit.path))
}

/// Of settings that are gone, it is not known whose they were.
fn may_switch_plugins(unit: &AuditedSkill) -> bool {
    let mut clients = unit.location.parts.iter().flat_map(AgentFile::clients);
    unit.location.kind == UnitKind::Settings && (unit.is_gone() || clients.any(|it| plugins::CLIENTS.contains(&it)))
}

impl<'a> Situation<'a> {
    fn of(inventory: &'a Inventory, scope: &'a Typed) -> Self {
        let findings = inventory.outcome.findings.iter();
        let open: Vec<&Finding> = findings.filter(|found| found.counts() && found.tier > Tier::Could).collect();
        let drifted = rollbacks::drifted(inventory, &open);
        let mut to_roll_back = Vec::new();
        for one in &drifted {
            to_roll_back.extend(one.to_roll_back(inventory).iter().map(|path| (one.unit, path.as_str())));
        }
        Self { inventory, scope, open, drifted, to_roll_back, unused: pruning::unused(inventory, None) }
    }

    fn remove_harm(&self, steps: &mut Steps) {
        let (mut to_run, mut to_see, mut to_pass_on) = (Vec::new(), Vec::new(), Vec::new());
        for way in &self.inventory.ways_out {
            match way {
                WayOut::Run(commands) => to_run.extend(commands.lines().map(str::to_owned)),
                WayOut::ByHand { command_to_see, .. } => to_see.push(command_to_see.clone()),
                WayOut::ByAdministrator { command_to_see, .. } => to_pass_on.push(command_to_see.clone()),
            }
        }
        to_see.dedup();
        to_pass_on.dedup();
        steps.add("Be rid of the harm", to_run);
        steps.add("See the harmful lines that no command can take out, and delete them yourself", to_see);
        steps.add("See the harmful lines that only an administrator can take out", to_pass_on);
    }

    fn review(&self, steps: &mut Steps) {
        let Typed { whole, flags, .. } = self.scope;
        let has_drift = self.open.iter().any(|found| is_drift(found));
        steps.add_if(has_drift, "Read what has changed", format!("skilltriage updates{whole}"));
        let restore = |(unit, path): &(&AuditedSkill, &str)| unit.rollback_command(path, flags);
        steps.add("Roll back a change that you did not make", self.to_roll_back.iter().map(restore));
    }

    /// A plugin is switched off in the settings, so to roll those back may switch it on again.
    fn keep_plugins_off(&self, steps: &mut Steps) {
        let harms = self.open.iter().filter(|found| is_malware(found));
        let harmful: BTreeSet<&str> = harms.filter_map(|found| Some(found.skill.as_ref()?.dir.as_str())).collect();
        let is_cured = |unit: &AuditedSkill| {
            self.inventory.ways_out.contains(&WayOut::Run(unit.rollback_command(&unit.path, &self.scope.flags)))
        };
        // The first step rolls harmful settings back before it switches off the plugins that are on.
        let go_back_first = self.inventory.units().any(|unit| may_switch_plugins(unit) && is_cured(unit));
        let go_back_later = self.to_roll_back.iter().any(|(unit, path)| unit.path == *path && may_switch_plugins(unit));
        let plugins = harmful.iter().filter_map(|dir| self.inventory.plugin_of(dir));
        let at_risk = plugins.filter(|plugin| go_back_later || go_back_first && !plugin.is_on);
        let mut commands: BTreeSet<&String> = at_risk.map(|plugin| &plugin.switch_off).collect();
        commands.extend(self.inventory.quarantined_plugins.iter().filter(|_| go_back_first || go_back_later));
        steps.add("Keep off a plugin that your former settings may switch on", commands.into_iter().cloned());
    }

    fn trim(&self, steps: &mut Steps) {
        let (inventory, Pruning { skills, plugins, .. }) = (self.inventory, &self.unused);
        // That command leaves other projects alone.
        let is_here = |dir: &str| inventory.skills.iter().any(|skill| skill.library == 0 && skill.path == dir);
        let skills = skills.iter().filter(|(dir, _)| is_here(dir)).count();
        let why = format!("Put away {}, which `restore` can undo", count(skills, "unused skill"));
        let flags = self.scope.flags.trim_end_matches(ALL_PROJECTS);
        steps.add_if(skills > 0, why, format!("skilltriage quarantine --unused{flags}"));
        let why = format!("Switch off {}", count(plugins.len(), "unused plugin"));
        steps.add(why, plugins.iter().map(|plugin| plugin.switch_off.clone()));
        let over = inventory.outcome.listings.iter().filter(|usage| usage.is_over() && !flags.is_empty());
        let clients = over.filter_map(|usage| usage.client.to_possible_value());
        steps.add(
            "Bring the list of skills under its budget",
            clients.map(|client| format!("skilltriage quarantine --to-budget {}", client.get_name())),
        );
    }

    fn is_fix_due(&self) -> bool {
        self.inventory.outcome.overview.as_ref().is_some_and(|overview| overview.is_fix_due)
    }

    fn mend(&self, steps: &mut Steps) {
        let Typed { whole, flags, .. } = self.scope;
        steps.add_if(self.is_fix_due(), "Mend what is mechanical", format!("skilltriage fix{whole}"));
        let has_copies = self.open.iter().any(|found| is_about_copies(found));
        steps.add_if(has_copies, "Sort out copies and rivals", format!("skilltriage dedupe{whole}"));
        let is_dealt_with = |found: &&Finding| is_drift(found) || found.rule == listing_over_budget::RULE.id;
        let rest: Vec<&Finding> = self.open.iter().copied().filter(|found| !is_dealt_with(found)).collect();
        steps.add_if(!rest.is_empty(), "See each item's line, and how to mend it", format!("skilltriage check{whole}"));
        steps.add("See where a program or a variable is needed", self.health_command());
        let accept = |found: &Finding| format!("skilltriage accept {}{flags} --reason TEXT", found.id.short());
        steps.add("Accept an item that is intended, by its id", self.example_to_accept(&rest).map(accept));
    }

    /// `None` if no skill lacks a program or a variable.
    fn health_command(&self) -> Option<String> {
        let needs = [program_missing::RULE.id, variable_unset::RULE.id].map(|rule| in_need(self.inventory, rule));
        let skills = needs.iter().flatten().filter_map(|found| found.skill.as_ref());
        let dirs: BTreeSet<&str> = skills.map(|skill| skill.dir.as_str()).collect();
        let first = shell_word(paths::shown(dirs.first()?));
        let which = if dirs.len() == 1 { format!(" {first}{}", self.scope.flags) } else { self.scope.whole.clone() };
        Some(format!("skilltriage health{which}"))
    }

    /// A security MUST is never handed over ready to be accepted. Nor is a finding whose unit an earlier step takes
    /// away, rolls back or mends, since its id may be gone by then.
    fn example_to_accept(&self, rest: &[&'a Finding]) -> Option<&'a Finding> {
        let has_step = |found: &Finding| found.is_security_must() || found.fix.is_some() && self.is_fix_due();
        let with_steps = self.open.iter().filter(|found| has_step(found)).filter_map(|found| found.skill.as_ref());
        let mut changing: Vec<&str> = with_steps.map(|unit| unit.dir.as_str()).collect();
        changing.extend(self.unused.skills.iter().map(|(dir, _)| *dir));
        changing.extend(self.unused.plugins.iter().map(|plugin| plugin.path.as_str()));
        changing.extend(self.to_roll_back.iter().map(|(unit, _)| unit.path.as_str()));
        let is_changing = |unit: &Owner| changing.iter().any(|dir| paths::within(dir, &unit.dir));
        rest.iter().copied().find(|found| !has_step(found) && !found.skill.as_ref().is_some_and(is_changing))
    }

    /// The other answer than `accept` to a new skill or plugin that is risky. Any other new file is rolled back.
    fn turn_away(&self, steps: &mut Steps) {
        let is_put_away =
            |unit: &AuditedSkill| unit.library == 0 && self.unused.skills.iter().any(|(dir, _)| *dir == unit.path);
        let new = self.drifted.iter().filter(|one| one.drift.is_new && one.is_risky() && !is_put_away(one.unit));
        let command = |Drifted { unit, .. }: &Drifted<'_>| match self.inventory.plugin_of(&unit.path) {
            Some(plugin) => plugin.is_on.then(|| plugin.switch_off.clone()),
            None => unit.location.is_skill().then(|| format!("skilltriage quarantine {}", path_of(unit))),
        };
        let commands: BTreeSet<String> = new.filter_map(command).collect();
        steps.add("Put away what is new and risky, unless you trust it", commands);
    }

    /// To record harm, or a change that cannot be read, would make it the state that `restore` goes back to.
    fn is_to_record(&self) -> bool {
        let Inventory { outcome, notes, .. } = self.inventory;
        let Some(overview) = outcome.overview.as_ref().filter(|_| !outcome.is_empty()) else { return false };
        let has_news = overview.drifted != Some(0)
            || !overview.no_baseline.is_empty()
            || !overview.gone.is_empty()
            || !notes.is_empty();
        let stays_unread = |one: &Drifted<'_>| one.drift.is_unread && !one.drift.can_roll_back;
        has_news && overview.removals.is_empty() && !self.drifted.iter().any(stays_unread)
    }
}
