//! Chooses the skills to do without: those that are not used, or as few as bring a client's list under its budget.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::plugins::Plugin;
use super::usage::Use;
use super::{Entry, Inventory, Library, Status};
use crate::catalog::clients::Client;
use crate::policy::config::ClientId;
use crate::rules::health::skill_idle;
use crate::text::paths;
use crate::unit::Metadata;
use crate::unit::listing::{self, Usage};

/// A skill's folder as people write it, and what is known of it.
pub type Skill<'a> = (&'a str, &'a Entry);

#[derive(Default)]
pub struct Pruning<'a> {
    /// To put in quarantine.
    pub skills: Vec<Skill<'a>>,
    /// For the user to switch off, since a client brings back what is taken out of a plugin.
    pub plugins: Vec<&'a Plugin>,
    /// The unused skills that stay, and why.
    pub left: Vec<(&'a str, String)>,
}

/// What a client's list of skills takes.
pub struct Figures {
    pub now: Usage,
    pub after_moving: Usage,
    /// With the plugins switched off too. If this is over, the budget cannot be met, and nothing is chosen.
    pub at_last: Usage,
}

/// What can go as one: a skill, or a plugin with all of its skills.
struct Candidate<'a> {
    skills: Vec<Skill<'a>>,
    plugin: Option<&'a Plugin>,
    usage: Use,
    /// What it takes of the list by itself.
    weight: usize,
}

/// Why skills must stay, by their folders.
struct Obstacles<'a> {
    inventory: &'a Inventory,
    why: BTreeMap<&'a str, String>,
}

impl<'a> Obstacles<'a> {
    fn of(inventory: &'a Inventory) -> Self {
        let (entries, mut why) = (&inventory.entries, BTreeMap::new());
        let holder = |path: &str| paths::ancestors(path).find_map(|above| entries.get_key_value(above));
        for unit in &inventory.outcome.skills {
            for (dir, _) in unit.outside.iter().filter_map(|file| holder(&file.path)) {
                why.insert(dir.as_str(), format!("{} uses its files", unit.path));
            }
        }
        let mut called_in_use: BTreeMap<&str, &str> = BTreeMap::new();
        for (dir, entry) in entries {
            if let Some((outer, _)) = holder(paths::parent(dir)).filter(|(outer, _)| *outer != dir) {
                why.insert(outer.as_str(), format!("{dir} is inside it"));
                why.insert(dir.as_str(), format!("it is a part of {outer}"));
            }
            for state in &entry.load_states {
                if let Status::Shadowed(winner) = &state.status {
                    why.insert(winner.as_str(), format!("{dir} would load in its place; `dedupe` sorts out copies"));
                }
            }
            if entry.usage.last().is_some() {
                called_in_use.extend(entry.metadata.hand_offs.iter().map(|it| (it.name.as_str(), dir.as_str())));
            }
        }
        for (dir, entry) in entries {
            if let Some(caller) = called_in_use.get(entry.metadata.name.as_str()).filter(|caller| **caller != dir) {
                why.insert(dir.as_str(), format!("{caller} is in use, and hands work to it"));
            }
        }
        Self { inventory, why }
    }

    fn of_skill(&self, (dir, entry): Skill<'_>) -> Option<String> {
        let is_tracked = entry.custody.is_tracked && !entry.custody.is_elsewhere;
        let is_here = std::env::current_dir().is_ok_and(|here| here.starts_with(&entry.folder));
        let reasons = [
            (entry.custody.is_managed, "its client manages it"),
            (is_tracked, "git tracks it"),
            (is_here, "you are inside it"),
        ];
        let own = reasons.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why.to_owned());
        own.or_else(|| self.why.get(dir).cloned())
    }

    /// The skills that the logs show as unused, and that neither a decision nor the rule itself spares.
    fn idle(&self) -> BTreeSet<&'a str> {
        let findings = self.inventory.outcome.findings.iter().chain(&self.inventory.warnings);
        let open = findings.filter(|found| found.rule == skill_idle::RULE.id && found.counts());
        let is_unused = |dir: &&str| self.inventory.entries.get(*dir).is_some_and(|entry| entry.usage == Use::Unused);
        open.filter_map(|found| Some(found.skill.as_ref()?.dir.as_str())).filter(is_unused).collect()
    }
}

fn skills(inventory: &Inventory) -> impl Iterator<Item = Skill<'_>> {
    inventory.entries.iter().map(|(dir, entry)| (dir.as_str(), entry))
}

/// `inventory` must cover every client, since a skill that one leaves unused may be another's daily tool.
pub fn unused(inventory: &Inventory, only: Option<ClientId>) -> Pruning<'_> {
    let (obstacles, mut pruning) = (Obstacles::of(inventory), Pruning::default());
    let idle = obstacles.idle();
    for (dir, entry) in skills(inventory).filter(|(_, entry)| entry.usage == Use::Unused) {
        if inventory.plugin_of(dir).is_some() || only.is_some_and(|client| entry.loaded_in(client).is_none()) {
            continue;
        }
        let spared = || (!idle.contains(dir)).then(|| "you accepted that, or something still needs it".to_owned());
        match obstacles.of_skill((dir, entry)).or_else(spared) {
            Some(why) => pruning.left.push((dir, why)),
            None => pruning.skills.push((dir, entry)),
        }
    }
    let is_idle = |plugin: &&Plugin| plugin.is_on && plugin.usage == Use::Unused && !plugin.runs_unasked;
    let of_client = inventory.plugins.iter().filter(|plugin| only.is_none_or(|client| client == plugin.client));
    pruning.plugins = of_client.filter(is_idle).collect();
    pruning
}

/// One client's list of skills.
struct List<'a> {
    client: ClientId,
    context_tokens: usize,
    cards: BTreeMap<&'a str, Metadata>,
}

impl List<'_> {
    fn measure<'m>(&self, cards: impl Iterator<Item = &'m Metadata>) -> Option<Usage> {
        listing::measure(&Vec::from_iter(cards), &[self.client], self.context_tokens).pop()
    }

    fn without<'c, 'a: 'c>(&self, gone: impl IntoIterator<Item = &'c Candidate<'a>>) -> Option<Usage> {
        let gone: BTreeSet<&str> = gone.into_iter().flat_map(|it| &it.skills).map(|(dir, _)| *dir).collect();
        self.measure(self.cards.iter().filter(|(dir, _)| !gone.contains(*dir)).map(|(_, card)| card))
    }
}

impl Candidate<'_> {
    /// The least is missed least: unused, then of unknown use, then new, and then by the day of its last use.
    fn worth(&self) -> (u8, Option<Timestamp>, bool, Reverse<usize>) {
        let has_hooks = self.plugin.is_some_and(|plugin| plugin.runs_unasked);
        let class = match self.usage {
            Use::Unused if !has_hooks => 0,
            Use::Unused | Use::Unknown => 1,
            Use::New => 2,
            Use::Used(_) => 3,
        };
        (class, self.usage.last(), self.plugin.is_some(), Reverse(self.weight))
    }
}

/// All that could go from `list`, the least missed first.
fn candidates<'a>(inventory: &'a Inventory, list: &List<'_>) -> Vec<Candidate<'a>> {
    let (obstacles, mut all) = (Obstacles::of(inventory), Vec::new());
    let (idle, mut of_plugins) = (obstacles.idle(), BTreeMap::<&str, Candidate<'a>>::new());
    for (dir, entry) in skills(inventory) {
        let Some(card) = list.cards.get(dir) else { continue };
        let weight = list.measure([card].into_iter()).map_or(0, |usage| usage.used);
        if let Some(plugin) = inventory.plugin_of(dir).filter(|plugin| plugin.client == list.client) {
            let empty = Candidate { skills: Vec::new(), plugin: Some(plugin), usage: plugin.usage, weight: 0 };
            let whole = of_plugins.entry(&plugin.path).or_insert(empty);
            whole.skills.push((dir, entry));
            whole.weight += weight;
        } else if obstacles.of_skill((dir, entry)).is_none() && (entry.usage != Use::Unused || idle.contains(dir)) {
            all.push(Candidate { skills: vec![(dir, entry)], plugin: None, usage: entry.usage, weight });
        }
    }
    all.extend(of_plugins.into_values());
    all.sort_by_key(Candidate::worth);
    all
}

/// Takes from the start of `all` until the list fits, and then spares whatever there is room for after all.
fn fewest<'a>(mut all: Vec<Candidate<'a>>, list: &List<'_>) -> Vec<Candidate<'a>> {
    let room = |usage: Option<Usage>| usage.and_then(|usage| usage.limit.checked_sub(usage.used));
    let counts: Vec<usize> = (0..all.len()).collect();
    all.truncate(counts.partition_point(|&count| room(list.without(&all[..count])).is_none()));
    let mut left = room(list.without(&all)).unwrap_or(0);
    for index in (0..all.len()).rev() {
        if all[index].weight <= left
            && let Some(less) = room(list.without(all[..index].iter().chain(&all[index + 1..])))
        {
            all.remove(index);
            left = less;
        }
    }
    all
}

pub fn to_budget<'a>(inventory: &'a Inventory, library: &Library, client: ClientId) -> Result<(Pruning<'a>, Figures)> {
    let cards = skills(inventory).filter_map(|(dir, entry)| Some((dir, entry.listed_in(client)?))).collect();
    let list = List { client, context_tokens: library.policy.config.budgets.context_tokens, cards };
    let known = |usage: Option<Usage>| {
        let name = Client::of(client).name;
        usage.with_context(|| format!("{name} has no known budget for its list of skills; try `--unused`"))
    };
    let (now, all) = (known(list.without([]))?, candidates(inventory, &list));
    let least = known(list.without(&all))?;
    if least.is_over() {
        return Ok((Pruning::default(), Figures { after_moving: now.clone(), now, at_last: least }));
    }
    let chosen = fewest(all, &list);
    let own = || chosen.iter().filter(|candidate| candidate.plugin.is_none());
    let figures = Figures { now, after_moving: known(list.without(own()))?, at_last: known(list.without(&chosen))? };
    let skills = own().flat_map(|candidate| candidate.skills.iter().copied()).collect();
    let plugins = chosen.iter().filter_map(|candidate| candidate.plugin).collect();
    Ok((Pruning { skills, plugins, left: Vec::new() }, figures))
}
