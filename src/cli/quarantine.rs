//! `skilltriage quarantine`

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::consent::Consent;
use super::scope::Machine;
use super::target::current_folder;
use super::{Exit, output};
use crate::audit::{self, Detail, Selection};
use crate::finding::Tier;
use crate::machine::quarantine::{self, Record};
use crate::machine::{Inventory, Library, Lock, Options, Paths, advice};
use crate::policy::state::State;
use crate::report::{headline, layout, quoted};
use crate::text::{paths, visible};
use crate::unit::Location;

#[derive(clap::Args)]
pub struct Args {
    /// Skills, by name or folder
    #[arg(value_name = "NAME|PATH", required = true)]
    skills: Vec<PathBuf>,
    #[command(flatten)]
    machine: Machine,
    /// Why [default: its gravest finding]
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    #[command(flatten)]
    consent: Consent,
}

pub fn run(args: &Args) -> Result<Exit> {
    // Nothing moves until every name is known to mean one skill.
    let mut plans: Vec<(String, Record)> = args.skills.iter().map(|skill| plan(args, skill)).collect::<Result<_>>()?;
    let (mut seen, mut made) = (BTreeSet::new(), 0);
    plans.retain(|(_, record)| seen.insert(record.paths.clone()));
    for (text, record) in &plans {
        output::print(text)?;
        if args.consent.is_given("Move it?")? {
            let held = quarantine::hold(&Lock::take(&State::locate()?)?, record.clone())?;
            output::say(&format!("Moved. To bring it back: skilltriage restore {}", held.id));
            made += 1;
        }
    }
    args.consent.conclude(made, plans.len()).map(|()| Exit::Passed)
}

/// What to show, and what to record.
fn plan(args: &Args, skill: &PathBuf) -> Result<(String, Record)> {
    let libraries = args.machine.libraries(std::slice::from_ref(skill))?;
    let chosen = libraries.iter().flat_map(|library| {
        let units = library.selection.0.iter().filter_map(|dir| library.layout.skill(dir));
        units.map(move |location| (library, location))
    });
    let [(library, location)] = chosen.collect::<Vec<_>>()[..] else {
        bail!("{} is not one skill; give a name, or the folder that holds its SKILL.md", skill.display())
    };
    let (moving, shown, here) = (what_moves(library, location), library.shown(Paths::ForPeople), current_folder()?);
    let paths: Vec<PathBuf> = moving.iter().map(|path| library.root.join(path).components().collect()).collect();
    ensure!(
        !paths.iter().any(|path| here.starts_with(path)),
        "you are inside that skill; run this from a folder above it"
    );

    // A damaged baseline must not keep a harmful skill in place.
    let inventory = |options| Inventory::of(std::slice::from_ref(library), options);
    let Inventory { outcome, entries, .. } = inventory(Options { drift: true, is_dry_run: true, ..Options::default() })
        .or_else(|_| inventory(Options::default()))?;
    let dir = shown(&location.dir);
    let entry = entries.get(&dir);
    let name = entry.map_or("skill", |entry| &entry.metadata.name);
    let gravest = outcome.findings.iter().find(|finding| finding.counts() && finding.tier > Tier::Could).map(headline);
    let reason = args.reason.clone().filter(|reason| !reason.trim().is_empty()).or(gravest);
    let reason = reason.unwrap_or_else(|| "no reason was given".to_owned());
    let lines: String = moving.iter().map(|path| format!("  {}\n", visible(&shown(path)))).collect();
    let shadowed = entries.iter().filter(|(_, other)| other.is_shadowed_by(&dir)).map(|(dir, _)| dir);
    let mut notes = neighbours(library, location, &moving, shadowed.collect());
    let custody = entry.map(|entry| entry.custody.clone()).unwrap_or_default();
    if custody.is_tracked {
        notes.push("git tracks it, and will show it as deleted.".to_owned());
    }
    if custody.is_managed {
        notes.push("Its client may bring it back with the next update.".to_owned());
    }
    let text = format!(
        "Move {} to the quarantine:\n{lines}{}{}",
        quoted(name),
        layout::labelled("Reason: ", &visible(&reason)),
        layout::notes(&notes)
    );
    Ok((text, Record::new(name, &reason, paths, None)))
}

/// What the move does to the rest of the library. `shadowed` are the skills that would load instead.
fn neighbours(library: &Library, location: &Location, moving: &[&str], shadowed: Vec<&String>) -> Vec<String> {
    let (layout, config, shown) = (library.layout.clone(), &library.policy.config, library.shown(Paths::ForPeople));
    let (all, _) = audit::inspect(&library.tree, layout, config, &Selection::all(), Detail::Findings, |_| ());
    let is_moved = |path: &str| moving.iter().any(|moved| paths::within(moved, path));
    let is_harmful = |dir: &str| {
        let mut harms = all.findings.iter().filter(|found| advice::is_malware(found));
        harms.any(|found| found.skill.as_ref().is_some_and(|skill| shown(&skill.dir) == dir))
    };
    let successors = shadowed.into_iter().map(|dir| match is_harmful(dir) {
        true => format!("{dir} will load in its place, and harm is confirmed in it. Quarantine it too."),
        false => format!("{dir} will load in its place."),
    });
    let others = all.skills.iter().filter(|unit| unit.path != location.dir).filter_map(|unit| {
        if is_moved(&unit.path) {
            Some(format!("{} is inside it, and goes with it.", shown(&unit.path)))
        } else if unit.outside.iter().any(|file| is_moved(&file.path)) {
            Some(format!("{} uses its files, and will miss them.", shown(&unit.path)))
        } else {
            None
        }
    });
    successors.chain(others).map(|note| visible(&note)).collect()
}

/// The folder and each link to it. A folder that is only linked into the libraries stays where it is.
fn what_moves<'a>(library: &Library, location: &'a Location) -> Vec<&'a str> {
    let links: Vec<&str> = location
        .aliases
        .iter()
        .map(String::as_str)
        .filter(|alias| {
            library.tree.get(alias).is_some_and(|entry| matches!(entry.kind, crate::source::EntryKind::Link(_)))
        })
        .collect();
    let is_elsewhere = library
        .loading
        .as_ref()
        .is_some_and(|loading| !loading.machine.roots.iter().any(|root| paths::within(&root.path, &location.dir)));
    // A SKILL.md can lie at the root of a library, whose other skills are not part of it.
    if library.loading.iter().flat_map(|loading| &loading.machine.roots).any(|root| root.path == location.dir) {
        return vec![&location.file];
    }
    let stays = is_elsewhere && links.len() == location.aliases.len();
    let mut moved = if stays { Vec::new() } else { vec![location.dir.as_str()] };
    moved.extend(links);
    moved
}
